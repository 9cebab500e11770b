//! The pose that two bodies have in common: upright, with straight limbs, level feet and flat hands.
//!
//! Limbs are measured by where they point and how they bend. A trunk that stands upright is left as it is, because
//! its curves are anatomy and no pose.

use glam::{Quat, Vec3};

use crate::anim::rebind::Rebind;
use crate::asset::NodeId;
use crate::base::math::{angle_between, arc, laid, nearest_rotation};
use crate::body::anatomy::{Frames, Hand, Limb, Side, spine_directions};
use crate::body::posture::Physique;

/// In radians: a limb that is bent more than this shows its hinge, and a straighter one may show it.
const PLAIN_BEND: f32 = 0.35;
const SLIGHT_BEND: f32 = 0.06;
/// In radians: the most that a bone of a standing trunk slopes. A namesake that differs by more has other axes.
const MOST_CURVE: f32 = 0.7;
/// In radians: bare bones whose shins are further than this from plumb do not say how the feet stand.
const MOST_SPLAY: f32 = 0.2;
/// In radians: a hand without fingers that points this near to its forearm is straight.
const STRAIGHT_HAND: f32 = 0.5;

/// For each node, the turn from the standing pose to the common one.
#[derive(Debug)]
pub(super) struct Alignment(pub Vec<Quat>);

impl Alignment {
    /// The source's, and then the character's.
    pub fn of_pair(source: &Physique, target: &Physique, rebind: &Rebind) -> [Self; 2] {
        let as_target = trunk_as_target(source, target, rebind);
        // A trunk that was stood up has lost its curves, so the other must lose them too.
        let is_straight = as_target.is_none() && [source, target].iter().any(|body| body.anatomy().is_straightened);
        let trunk =
            |body: &Physique| if is_straight && body.has_legs() { straightened_trunk(body) } else { Vec::new() };
        [Self::new(source, as_target.unwrap_or_else(|| trunk(source))), Self::new(target, trunk(target))]
    }

    fn new(body: &Physique, trunk: Vec<(NodeId, Quat)>) -> Self {
        let mut builder = Builder { body, turns: vec![None; body.places.len()] };
        for (bone, turn) in trunk {
            builder.turns[bone] = Some(turn);
        }
        for side in Side::BOTH {
            builder.arm(side);
            if body.has_legs() {
                builder.leg(side);
            }
        }
        let asset = body.asset();
        let mut turns = vec![Quat::IDENTITY; body.places.len()];
        for &node in &asset.order {
            let above = asset.nodes[node].parent.map_or(Quat::IDENTITY, |parent| turns[parent]);
            turns[node] = builder.turns[node].unwrap_or(above);
        }
        Self(turns)
    }
}

/// The turns that make a source which was stood up hold its trunk as the character does, if it is the same make of rig.
fn trunk_as_target(source: &Physique, target: &Physique, rebind: &Rebind) -> Option<Vec<(NodeId, Quat)>> {
    if !source.anatomy().is_straightened || !rebind.is_same_rig {
        return None;
    }
    let orientation = |body: &Physique, bone: NodeId| {
        nearest_rotation((body.upright_from_model * body.anatomy().world.nodes[bone]).matrix3)
    };
    let turn = |bone: NodeId| {
        let turn =
            orientation(target, rebind.partner(bone)?)? * rebind.axes(bone)? * orientation(source, bone)?.conjugate();
        (angle_between(turn, Quat::IDENTITY) < MOST_CURVE).then_some((bone, turn))
    };
    let mut turns: Vec<_> = source.anatomy().trunk.bones().into_iter().map(turn).collect::<Option<_>>()?;
    turns.extend(source.anatomy().arms.iter().filter_map(|arm| turn(arm.girdle?)));
    Some(turns)
}

fn straightened_trunk(body: &Physique) -> Vec<(NodeId, Quat)> {
    let trunk = &body.anatomy().trunk;
    let bones = trunk.bones();
    let marks: Vec<Vec3> = bones.iter().map(|&bone| body.places[bone]).collect();
    let [left, right] = Side::BOTH.map(|side| body.places[body.arm(side).upper]);
    let directions = spine_directions(&marks, body.standing_hip_centre(), left.midpoint(right));
    let turn = |(bone, direction): (NodeId, Vec3)| match Some(bone) == trunk.head {
        true => (bone, Quat::IDENTITY),
        false => (bone, arc(direction, Vec3::Y)),
    };
    bones.into_iter().zip(directions).map(turn).collect()
}

struct Builder<'a> {
    body: &'a Physique,
    /// `None` for a node that goes with its parent.
    turns: Vec<Option<Quat>>,
}

impl Builder<'_> {
    /// Lays a limb along `straight`, with its hinge such that its end would swing towards `flex`.
    /// Gives the turn of its lower bone.
    fn limb(&mut self, limb: &Limb, end: Vec3, straight: Vec3, flex: Vec3) -> Quat {
        let top = self.body.places[limb.upper];
        let joint = limb.lower.map_or(top.midpoint(end), |lower| self.body.places[lower]);
        let upper = joint - top;
        let lower = end - joint;
        let common_hinge = straight.cross(flex);
        // A straight limb is taken to have come from the common pose by the shortest way.
        let usual = arc(straight, upper) * common_hinge;
        let shown = upper.cross(lower);
        let bend = upper.angle_between(lower);
        // Arms alone rest in any pose.
        let is_shown = bend > PLAIN_BEND && (shown.angle_between(usual) < 2.2 || !self.body.has_legs())
            || bend > SLIGHT_BEND && shown.angle_between(usual) < 0.5;
        let hinge = if is_shown { shown } else { usual };
        let of_upper = laid(upper, hinge, straight, common_hinge);
        let of_lower = arc(of_upper * lower, straight) * of_upper;
        self.turns[limb.upper] = Some(of_upper);
        if let Some(bone) = limb.lower {
            self.turns[bone] = Some(of_lower);
        }
        of_lower
    }

    fn arm(&mut self, side: Side) {
        let body = self.body;
        let arm = body.arm(side);
        let outwards = Vec3::X * side.sign();
        if let Some(girdle) = arm.girdle {
            self.turns[girdle] = self.turns[girdle].or(self.turns[body.chest()]).or(Some(Quat::IDENTITY));
        }
        let forearm = self.limb(arm, body.wrist_in_line(side), outwards, Vec3::Z);
        let hand = &body.anatomy().hands[side as usize];
        let along = body.direction(hand.along);
        let palm = match hand.fingers.is_empty() {
            true if (forearm * along).angle_between(outwards) < STRAIGHT_HAND => forearm,
            true => arc(forearm * along, outwards) * forearm,
            false => laid(along, body.direction(hand.across), outwards, Vec3::Z),
        };
        if let Some(wrist) = arm.end {
            self.turns[wrist] = Some(palm);
        }
        self.fingers(hand, palm, outwards);
    }

    fn fingers(&mut self, hand: &Hand, palm: Quat, outwards: Vec3) {
        let body = self.body;
        for finger in &hand.fingers {
            let mut turn = palm;
            for (place, &joint) in finger.joints.iter().enumerate() {
                let tip = body.asset().children[joint].iter().find(|&&child| body.asset().nodes[child].mesh.is_none());
                if let Some(&next) = finger.joints.get(place + 1).or(tip) {
                    turn = arc(turn * (body.places[next] - body.places[joint]), outwards) * turn;
                }
                self.turns[joint] = Some(turn);
            }
        }
    }

    fn leg(&mut self, side: Side) {
        let body = self.body;
        let leg = body.leg(side);
        let shin = self.limb(leg, body.ankle(side), Vec3::NEG_Y, Vec3::NEG_Z);
        let Some(foot) = leg.end else { return };
        let is_level = |side: Side| {
            let knee = body.places[body.leg(side).lower.unwrap_or(body.leg(side).upper)];
            (knee - body.ankle(side)).angle_between(Vec3::Y) < MOST_SPLAY
        };
        let are_even = (body.ankle(Side::Left).y - body.ankle(Side::Right).y).abs() < 0.01 * body.leg_length;
        let stands = body.anatomy().is_straightened
            || are_even && (body.anatomy().has_mesh || Side::BOTH.into_iter().all(is_level));
        let planted_up = || {
            let anatomy = body.anatomy();
            let frames = Frames::new(body.asset());
            let up = frames.planted([leg.upper, foot], body.leg_length, anatomy.up).up_of(foot, &anatomy.world)?;
            Some(body.direction(up))
        };
        let level = match stands {
            true => Quat::IDENTITY,
            false => planted_up().map_or(shin, |up| arc(shin * up, Vec3::Y) * shin),
        };
        // A standing foot keeps its slope, and is only turned to point ahead.
        let toes = body.anatomy().legs[side as usize].toes;
        let ahead = toes.map_or(Vec3::ZERO, |toes| (level * (body.places[toes] - body.places[foot])).with_y(0.0));
        let has_heading = ahead.length() > 0.08 * body.leg_length && ahead.z > 0.0;
        self.turns[foot] = Some(if has_heading { arc(ahead, Vec3::Z) * level } else { level });
    }
}
