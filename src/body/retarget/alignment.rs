//! The pose that two bodies have in common: upright, with straight limbs, level feet and flat hands.
//!
//! Limbs are measured by where they point and how they bend. A trunk that stands upright is left as it is, because
//! its curves are anatomy and no pose.

use glam::{Mat3, Quat, Vec3};

use super::source;
use super::twins::Twins;
use crate::asset::NodeId;
use crate::base::math::arc;
use crate::body::anatomy::{Hand, Limb, Side};
use crate::body::posture::Physique;

/// In radians: a limb that is bent more than this shows its hinge, and a straighter one may show it.
const PLAIN_BEND: f32 = 0.35;
const SLIGHT_BEND: f32 = 0.06;
/// In radians: a trunk is in some action if it is twisted or tilted by this, or leans by that.
const MOST_TWIST: f32 = 0.06;
const MOST_LEAN: f32 = 0.3;
/// In radians: bare bones whose shins are further than this from plumb do not say how the feet stand.
const MOST_SPLAY: f32 = 0.2;
/// In radians: a hand without fingers that points this near to its forearm is straight.
const STRAIGHT_HAND: f32 = 0.5;

/// For each node, the turn from the standing pose to the common one.
#[derive(Debug)]
pub(super) struct Alignment(pub Vec<Quat>);

impl Alignment {
    pub fn of_pair(source: &Physique, target: &Physique, twins: Option<&Twins>) -> [Self; 2] {
        let straighten = is_posed(source) || is_posed(target);
        let of_source = Self::new(source, straighten);
        let of_target = match twins {
            Some(twins) => twins.align(source, target, &of_source, Self::new(target, straighten)),
            None => Self::new(target, straighten),
        };
        [of_source, of_target]
    }

    fn new(body: &Physique, straighten: bool) -> Self {
        let mut builder = Builder { body, turns: vec![None; body.places.len()] };
        builder.trunk(straighten);
        for side in Side::BOTH {
            builder.arm(side);
            builder.leg(side);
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

fn across(body: &Physique, limb: fn(&Physique, Side) -> &Limb) -> Vec3 {
    (body.places[limb(body, Side::Left).upper] - body.places[limb(body, Side::Right).upper]).normalize_or(Vec3::X)
}

fn shoulder_centre(body: &Physique) -> Vec3 {
    body.places[body.arm(Side::Left).upper].midpoint(body.places[body.arm(Side::Right).upper])
}

/// Whether the trunk is in a frame of some action.
fn is_posed(body: &Physique) -> bool {
    let lean = (shoulder_centre(body) - body.standing_hip_centre()).angle_between(Vec3::Y);
    let is_twisted = |limb: fn(&Physique, Side) -> &Limb| across(body, limb).angle_between(Vec3::X) > MOST_TWIST;
    // What a mesh was bound in, or a VRM's T-pose, is how its author meant it to stand.
    !body.anatomy().has_mesh && (is_twisted(Physique::arm) || is_twisted(Physique::leg) || lean > MOST_LEAN)
}

/// The turn that takes `along` to `onto`, and `side` as near as it can to `side_onto`, which is at right angles.
fn laid(along: Vec3, side: Vec3, onto: Vec3, side_onto: Vec3) -> Quat {
    let Some((along, side)) = along.try_normalize().zip(side.reject_from(along).try_normalize()) else {
        return arc(along, onto);
    };
    let from = Mat3::from_cols(along, side, along.cross(side));
    Quat::from_mat3(&(Mat3::from_cols(onto, side_onto, onto.cross(side_onto)) * from.transpose())).normalize()
}

struct Builder<'a> {
    body: &'a Physique,
    /// `None` for a node that goes with its parent.
    turns: Vec<Option<Quat>>,
}

impl Builder<'_> {
    fn trunk(&mut self, straighten: bool) {
        if !straighten {
            return;
        }
        let body = self.body;
        let trunk = &body.anatomy().trunk;
        let hips = across(body, Physique::leg);
        let shoulders = across(body, Physique::arm);
        let base = body.standing_hip_centre();
        let height = base.distance(shoulder_centre(body));
        let bones: Vec<NodeId> = [&[body.hips], &trunk.spine[..], &trunk.neck[..]].concat();
        let marks: Vec<Vec3> = bones.iter().chain(&trunk.head).map(|&bone| body.places[bone]).collect();
        for (place, &bone) in bones.iter().enumerate() {
            let from = if place == 0 { base } else { marks[place] };
            // Short bones slope by anatomy, so the direction is taken over a longer way.
            let far = marks[place + 1..].iter().copied().find(|mark| mark.distance(from) > 0.3 * height);
            let along = far.map_or(marks[marks.len() - 1] - marks[place.saturating_sub(1)], |mark| mark - from);
            let share = (place as f32 / trunk.spine.len().max(1) as f32).min(1.0);
            self.turns[bone] = Some(laid(along, hips.lerp(shoulders, share), Vec3::Y, Vec3::X));
        }
        if let Some(head) = trunk.head {
            let crown = body.asset().children[head].iter().map(|&child| body.places[child] - body.places[head]);
            let crown = crown.max_by(|a, b| a.y.total_cmp(&b.y)).filter(|step| step.angle_between(Vec3::Y) < 0.8);
            let posed = || laid(crown.unwrap_or(Vec3::Y), shoulders, Vec3::Y, Vec3::X);
            self.turns[head] = Some(if is_posed(body) { posed() } else { Quat::IDENTITY });
        }
    }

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
        let is_shown = bend > PLAIN_BEND && shown.angle_between(usual) < 2.2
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
            self.turns[girdle] = Some(self.turns[body.chest()].unwrap_or_default());
        }
        let forearm = self.limb(arm, body.wrist(side), outwards, Vec3::Z);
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
        let stands = are_even && (body.anatomy().has_mesh || Side::BOTH.into_iter().all(is_level));
        let level = match stands {
            true => Quat::IDENTITY,
            false => source::planted_up(body, foot).map_or(shin, |up| arc(shin * up, Vec3::Y) * shin),
        };
        // A standing foot keeps its slope, and is only turned to point ahead.
        let toes = body.anatomy().legs[side as usize].toes;
        let ahead = toes.map_or(Vec3::ZERO, |toes| (level * (body.places[toes] - body.places[foot])).with_y(0.0));
        let has_heading = ahead.length() > 0.08 * body.leg_length && ahead.z > 0.0;
        self.turns[foot] = Some(if has_heading { arc(ahead, Vec3::Z) * level } else { level });
    }
}
