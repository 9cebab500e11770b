//! What moves each bone of the character, and the pose that comes of it.

mod builder;

use glam::{Quat, Vec3};

use super::Retargeter;
use crate::asset::NodeId;
use crate::base::math::arc;
use crate::body::anatomy::Side;
use crate::body::posture::{Physique, Posture};

/// In parts of the height: a clip that moves a joint further than this along the bones stretches the rig on purpose.
const PLAIN_STRETCH: f32 = 0.01;

/// A bone of the source, and the turn from how one of the character's bones stands to how that one does.
#[derive(Clone, Copy, Debug)]
struct Partner {
    bone: NodeId,
    offset: Quat,
}

impl Partner {
    fn turn(self, source: &Posture) -> Quat {
        source.turns[self.bone] * self.offset
    }
}

#[derive(Clone, Copy, Debug)]
enum Drive {
    /// It goes with its leader.
    Carried,
    Copies(Partner),
    /// A bone of a spine that has another number of them.
    Between {
        below: Partner,
        above: Partner,
        share: f32,
    },
    /// A limb of one piece points as the source's does from its top to its end.
    Points {
        partner: Partner,
        direction: Vec3,
        side: Side,
        is_arm: bool,
    },
    /// A twist bone rolls about `axis` by a share of how `far` is twisted against `near`.
    Twists {
        near: NodeId,
        far: NodeId,
        axis: Vec3,
        share: f32,
    },
}

#[derive(Clone, Copy, Debug)]
struct Step {
    node: NodeId,
    /// The bone that carries this one in the body. It is the parent, but for a loose foot and the like.
    leader: Option<NodeId>,
    drive: Drive,
    slide: Slide,
}

/// Whether a bone also takes its partner's movement along its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Slide {
    Never,
    /// Only in a clip that stretches the same rig on purpose.
    WhenStretched,
    Always,
}

#[derive(Debug)]
pub(super) struct Plan {
    /// Leaders first.
    steps: Vec<Step>,
    /// For each node of the character, the source's bone that it copies.
    partners: Vec<Option<NodeId>>,
    /// The hips, and all that they lead.
    on_hips: Vec<NodeId>,
    /// For each node, whether it is one of a limb's own bones, which corrections turn.
    is_of_limb: Vec<bool>,
}

impl Plan {
    /// The character in the source's pose, with the point between its hip joints at `hips`.
    pub fn pose(&self, retargeter: &Retargeter, source: &Posture, hips: Vec3, stretches: bool) -> Posture {
        let target = &retargeter.target;
        let mut posture = Posture { turns: vec![Quat::IDENTITY; target.places.len()], places: target.places.clone() };
        for step in &self.steps {
            let node = step.node;
            let carried = step.leader.map_or(Quat::IDENTITY, |leader| posture.turns[leader]);
            posture.turns[node] = match step.drive {
                Drive::Carried | Drive::Twists { .. } => carried,
                Drive::Copies(partner) => partner.turn(source),
                Drive::Between { below, above, share } => below.turn(source).slerp(above.turn(source), share),
                Drive::Points { partner, direction, side, is_arm } => {
                    let turn = partner.turn(source);
                    arc(turn * direction, chord(&retargeter.source, source, side, is_arm)) * turn
                }
            };
            if let Some(leader) = step.leader {
                posture.places[node] = target.carried(&posture, leader, target.places[node]);
            }
            if step.slide == Slide::Always || step.slide == Slide::WhenStretched && stretches {
                posture.places[node] += self.slide(&retargeter.source, source, step) * retargeter.scale();
            }
            if node == target.hips {
                posture.places[node] =
                    hips - posture.turns[node] * (target.standing_hip_centre() - target.places[node]);
            }
        }
        posture
    }

    /// How far a step's partner is from where the partner of its leader would carry it.
    fn slide(&self, body: &Physique, source: &Posture, step: &Step) -> Vec3 {
        let Some(bone) = self.partners[step.node] else { return Vec3::ZERO };
        let leader = step.leader.and_then(|leader| self.partners[leader]);
        source.places[bone] - leader.map_or(body.places[bone], |leader| body.carried(source, leader, body.places[bone]))
    }

    /// Whether a pose of the same rig, made without stretching, leaves a joint far from where the source has it.
    pub fn needs_stretching(&self, retargeter: &Retargeter, source: &Posture, posture: &Posture) -> bool {
        let target = &retargeter.target;
        let origins = [source.places[retargeter.source.hips], posture.places[target.hips]];
        self.steps.iter().filter(|step| step.slide == Slide::WhenStretched).any(|step| {
            let wanted = self.partners[step.node].map(|bone| (source.places[bone] - origins[0]) * retargeter.scale());
            wanted.is_some_and(|wanted| {
                wanted.distance(posture.places[step.node] - origins[1]) > PLAIN_STRETCH * target.anatomy().height
            })
        })
    }

    /// Each bone that has a leader, with that leader. Leaders come first.
    pub fn leaders(&self) -> impl Iterator<Item = (NodeId, NodeId)> + '_ {
        self.steps.iter().filter_map(|step| Some((step.node, step.leader?)))
    }

    /// Raises the body, but not the root below it.
    pub fn lift(&self, posture: &mut Posture, height: f32) {
        for &node in &self.on_hips {
            posture.places[node].y += height;
        }
    }

    /// Turns the twist bones, and brings all that the limbs carry up to date after those were corrected.
    pub fn finish(&self, target: &Physique, posture: &mut Posture, before: &Posture) {
        for step in &self.steps {
            let node = step.node;
            let Some(leader) = step.leader else { continue };
            let correction = posture.turns[leader] * before.turns[leader].conjugate();
            if node != target.hips {
                posture.places[node] =
                    posture.places[leader] + correction * (before.places[node] - before.places[leader]);
            }
            match step.drive {
                Drive::Twists { near, far, axis, share } => {
                    let between = posture.turns[near].conjugate() * posture.turns[far];
                    let twist = 2.0 * (between.xyz().dot(axis) * between.w.signum()).atan2(between.w.abs());
                    posture.turns[node] = posture.turns[leader] * Quat::from_axis_angle(axis, twist * share);
                }
                _ if self.is_of_limb[node] => {}
                _ => posture.turns[node] = correction * before.turns[node],
            }
        }
    }
}

/// From the top of one of the source's limbs to its end.
fn chord(body: &Physique, posture: &Posture, side: Side, is_arm: bool) -> Vec3 {
    let (limb, end) = if is_arm { (body.arm(side), body.wrist(side)) } else { (body.leg(side), body.ankle(side)) };
    body.carried(posture, limb.last(), end) - posture.places[limb.upper]
}
