//! What moves each bone of the character, and the pose that comes of it.

mod builder;
mod step;
mod twist;

use glam::{Quat, Vec3};

use self::step::{Drive, Slide, Step};
use super::pairing::Pairing;
use crate::asset::NodeId;
use crate::base::math::arc;
use crate::body::anatomy::Side;
use crate::body::posture::{Physique, Posture};

/// In parts of the height: a clip that moves a joint further than this along the bones stretches the rig on purpose.
const PLAIN_STRETCH: f32 = 0.01;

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
    /// How many times as long the character's legs are as the source's.
    scale: f32,
}

impl Plan {
    pub fn new(pairing: &Pairing) -> Self {
        let target = pairing.target;
        let steps = builder::steps(pairing);
        let mut partners = vec![None; steps.len()];
        let mut is_on_hips = vec![false; steps.len()];
        for step in &steps {
            if let Drive::Copies(partner) = step.drive {
                partners[step.node] = Some(partner.bone);
            }
            is_on_hips[step.node] = step.node == target.hips || step.leader.is_some_and(|leader| is_on_hips[leader]);
        }
        let mut is_of_limb = vec![false; steps.len()];
        for limb in target.anatomy().arms.iter().chain(target.anatomy().legs.iter().map(|leg| &leg.limb)) {
            for bone in [Some(limb.upper), limb.lower, limb.end].into_iter().flatten() {
                is_of_limb[bone] = true;
            }
        }
        for toes in target.anatomy().legs.iter().filter_map(|leg| leg.toes) {
            is_of_limb[toes] = true;
        }
        let on_hips = target.asset().node_ids().filter(|&node| is_on_hips[node]).collect();
        Self { steps, partners, on_hips, is_of_limb, scale: target.leg_length / pairing.source.leg_length }
    }

    /// The character in the source's pose, with the point between its hip joints at `hips`, or where it stands.
    pub fn pose(
        &self,
        [body, target]: [&Physique; 2],
        source: &Posture,
        hips: Option<Vec3>,
        stretches: bool,
    ) -> Posture {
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
                    arc(turn * direction, chord(body, source, side, is_arm)) * turn
                }
                Drive::Rides { bone, anchor } => {
                    carried * anchor.turn(source).conjugate() * source.turns[bone] * anchor.offset
                }
            };
            if let Some(leader) = step.leader {
                posture.places[node] = target.carried(&posture, leader, target.places[node]);
            }
            if let Drive::Rides { bone, anchor } = step.drive {
                let slide = source.places[bone] - body.carried(source, anchor.bone, body.places[bone]);
                posture.places[node] += carried * anchor.turn(source).conjugate() * slide * self.scale;
            }
            if step.slide == Slide::Always || step.slide == Slide::WhenStretched && stretches {
                posture.places[node] += self.slide(body, source, step) * self.scale;
            }
            if let Some(hips) = hips.filter(|_| node == target.hips) {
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
    pub fn needs_stretching(&self, [body, target]: [&Physique; 2], source: &Posture, posture: &Posture) -> bool {
        let origins = [source.places[body.hips], posture.places[target.hips]];
        self.steps.iter().filter(|step| step.slide == Slide::WhenStretched).any(|step| {
            let wanted = self.partners[step.node].map(|bone| (source.places[bone] - origins[0]) * self.scale);
            wanted.is_some_and(|wanted| {
                wanted.distance(posture.places[step.node] - origins[1]) > PLAIN_STRETCH * target.anatomy().height
            })
        })
    }

    /// Each bone that has a leader, with that leader. Leaders come first.
    pub fn leaders(&self) -> impl Iterator<Item = (NodeId, NodeId)> + '_ {
        self.steps.iter().filter_map(|step| Some((step.node, step.leader?)))
    }

    /// Moves the root with what hangs from it, but not the body.
    pub fn shift_root(&self, target: &Physique, posture: &mut Posture, shift: Vec3) {
        let Some(root) = target.anatomy().root_joint(target.asset()).filter(|_| shift != Vec3::ZERO) else { return };
        for &node in target.asset().subtree(root).iter().filter(|node| self.on_hips.binary_search(node).is_err()) {
            posture.places[node] += shift;
        }
    }

    /// Moves a bone and all that it leads.
    pub fn shift(&self, posture: &mut Posture, top: NodeId, shift: Vec3) {
        let mut is_led = vec![false; self.steps.len()];
        for step in &self.steps {
            is_led[step.node] = step.node == top || step.leader.is_some_and(|leader| is_led[leader]);
            if is_led[step.node] {
                posture.places[step.node] += shift;
            }
        }
    }

    /// Raises the body, but not the root below it.
    pub fn lift(&self, posture: &mut Posture, height: f32) {
        for &node in &self.on_hips {
            posture.places[node].y += height;
        }
    }

    /// Turns the twist bones in each frame of a clip, and brings all that the limbs carry up to date after those were
    /// corrected. `before` has the frames without the corrections.
    pub fn finish(&self, target: &Physique, postures: &mut [Posture], before: &[Posture]) {
        for step in &self.steps {
            let node = step.node;
            let Some(leader) = step.leader else { continue };
            for (posture, before) in postures.iter_mut().zip(before) {
                let correction = posture.turns[leader] * before.turns[leader].conjugate();
                if node != target.hips {
                    posture.places[node] =
                        posture.places[leader] + correction * (before.places[node] - before.places[leader]);
                }
                if !self.is_of_limb[node] {
                    posture.turns[node] = correction * before.turns[node];
                }
            }
            if let Drive::Twists { near, far, axis, share } = step.drive {
                let turns: Vec<Quat> = postures.iter().map(|it| it.turns[near].conjugate() * it.turns[far]).collect();
                for (posture, roll) in postures.iter_mut().zip(twist::rolls(&turns, axis)) {
                    posture.turns[node] = posture.turns[leader] * Quat::from_axis_angle(axis, roll * share);
                }
            }
        }
    }
}

/// From the top of one of the source's limbs to its end.
fn chord(body: &Physique, posture: &Posture, side: Side, is_arm: bool) -> Vec3 {
    let (limb, end) =
        if is_arm { (body.arm(side), body.wrist_in_line(side)) } else { (body.leg(side), body.ankle(side)) };
    body.carried(posture, limb.last(), end) - posture.places[limb.upper]
}
