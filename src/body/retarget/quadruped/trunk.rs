//! Where the character's trunk goes, and keeping it, the head and the tail above the floor.

use glam::{Quat, Vec3};

use super::build::{Build, End};
use crate::asset::NodeId;
use crate::base::math::{arc, fade};
use crate::body::anatomy::Part;
use crate::body::posture::Posture;
use crate::body::timeline::Timeline;

/// In parts of its standing height: an end of the body that has risen by less than the first is borne by its legs,
/// and by more than the second is in the air.
const LEAVING_FLOOR: [f32; 2] = [0.1, 0.5];
/// What an end in the air still counts for, so that in a leap both count alike.
const AIRBORNE_WEIGHT: f32 = 0.02;
/// The sines of the slopes over which a trunk gets too steep to be tilted for the sake of its ends' heights.
const STEEP: [f32; 2] = [0.7, 0.95];
/// In parts of its standing height: a body that is this far under the floor swims or falls, and the floor does not stop it.
const SUBMERGED: f32 = 0.2;
/// In lengths of a leg: the least that a joint of a tail or a hock is off the floor.
const JOINT_RADIUS: f32 = 0.04;
/// The sines of the slopes up to which a shank lies, and from which it stands.
const LYING_SHANK: [f32; 2] = [0.5, 0.8];
/// In parts of its standing height: an end of the body that is below the first crouches, and above the second stands.
const CROUCHING: [f32; 2] = [0.75, 0.9];
/// Skin lies about a joint of a tail if it is less than this share of a bone beyond it.
const AT_JOINT: f32 = 0.75;
/// The body rises by this many times as much as a lying shank does, whose foot stays on the floor.
const SHANK_LEVER: f32 = 1.6;
/// In seconds on each side: how gradually a head is raised off the floor.
const RAISING: f32 = 0.1;
/// In radians: the most that a neck is raised.
const HIGHEST_RAISE: f32 = 1.0;

/// A value for the front and one for the hind end.
pub(super) type Ends<T> = [T; 2];

/// The character's whole body, which can be moved as one piece.
#[derive(Debug)]
pub(super) struct Trunk {
    nodes: Vec<NodeId>,
}

/// The source's trunk in one frame.
pub(super) struct Carriage {
    pub bearing: Quat,
    /// From the place that travel counts from, with the floor at y = 0.
    pub ends: Ends<Vec3>,
}

impl Carriage {
    /// For each end, from 0 while it stands to 1 while it is low.
    pub fn crouching(&self, source: &Build) -> Ends<f32> {
        End::BOTH.map(|end| fade(self.ends[end as usize].y / source.standing_end(end).y, CROUCHING[0], CROUCHING[1]))
    }
}

impl Trunk {
    pub fn new(target: &Build) -> Self {
        Self { nodes: target.led_by(target.backbone.spine[0].bone) }
    }

    /// Puts the body where the source's is. An end that stands on its legs is as high for its legs as the source's;
    /// one that rears follows the other. `travel` is the character's lengths for one of the source's along the floor.
    pub fn place(&self, source: &Build, target: &Build, carriage: &Carriage, travel: f32, posture: &mut Posture) {
        let aim = arc(target.trunk(posture), carriage.bearing * target.standing_trunk());
        turn_about(posture, &self.nodes, target.middle(posture), aim);

        let mut weights = [0.0; 2];
        let mut misses = [Vec3::ZERO; 2];
        // Where the head points or, if that is up, where the belly does.
        let [ahead, up] = [Vec3::Z, Vec3::Y].map(|axis| carriage.bearing * axis);
        let front = ahead - up * ahead.y;
        let heading = Quat::from_rotation_y(front.x.atan2(front.z));
        for end in End::BOTH {
            let of_source = carriage.ends[end as usize];
            let height = of_source.y / source.standing_end(end).y;
            let overhang = |build: &Build| build.standing_end(end) - build.standing_middle();
            let place = target.standing_middle()
                + of_source * travel
                + heading * (overhang(target) - overhang(source) * travel);
            misses[end as usize] = place.with_y(height * target.standing_end(end).y) - target.end(posture, end);
            weights[end as usize] = fade(height - 1.0, LEAVING_FLOOR[0], LEAVING_FLOOR[1]);
        }
        let [front, hind] = weights.map(|weight| weight + AIRBORNE_WEIGHT);
        let common = misses[0].lerp(misses[1], hind / (front + hind));
        for &node in &self.nodes {
            posture.places[node] += common;
        }
        let is_level = fade(ahead.y.abs(), STEEP[0], STEEP[1]);
        self.lift(target, posture, [0, 1].map(|end| (misses[end].y - common.y) * weights[end] * is_level));
    }

    /// Raises each end by its own height, as far as the trunk's length allows.
    pub fn lift(&self, target: &Build, posture: &mut Posture, [front, hind]: Ends<f32>) {
        let trunk = target.trunk(posture);
        let slope = ((trunk.y + front - hind) / trunk.length()).clamp(-1.0, 1.0);
        let lifted = trunk.with_y(0.0).normalize_or_zero() * (1.0 - slope * slope).sqrt() + Vec3::Y * slope;
        if front != hind {
            turn_about(posture, &self.nodes, target.middle(posture), arc(trunk, lifted));
        }
        for &node in &self.nodes {
            posture.places[node].y += front.midpoint(hind);
        }
    }
}

pub(super) fn turn_about(posture: &mut Posture, nodes: &[NodeId], pivot: Vec3, turn: Quat) {
    for &node in nodes {
        posture.places[node] = pivot + turn * (posture.places[node] - pivot);
        posture.turns[node] = (turn * posture.turns[node]).normalize();
    }
}

/// 1 for a body that is above the floor, and 0 for one that is well under it.
pub(super) fn is_above_floor(target: &Build, posture: &Posture) -> f32 {
    fade(-target.middle(posture).y / target.standing_middle().y, 0.0, SUBMERGED)
}

/// How far each end has to rise for the belly, the back and the rump to be out of the floor.
pub(super) fn sinking(target: &Build, posture: &Posture) -> Ends<f32> {
    let solids = target.body.solids();
    let mut depths = [0.0; 2];
    for solid in solids.of(Part::Trunk).filter(|_| !solids.are_guessed) {
        let depth = -target.body.lowest(posture, &solid.patch, 0.0) * is_above_floor(target, posture);
        let along = (solid.patch.centre.z - target.standing_end(End::Hind).z) / target.standing_trunk().z;
        for (own, nearness) in depths.iter_mut().zip([along, 1.0 - along]) {
            *own = f32::max(*own, depth * (2.0 * nearness).clamp(0.0, 1.0));
        }
    }
    depths
}

/// How far each end has to rise for its thighs, knees, hocks and lying shanks to be out of the floor.
pub(super) fn kneeling(target: &Build, posture: &Posture, crouching: Ends<f32>) -> Ends<f32> {
    let depth = |leg: usize| match target.legs[leg].bones.segments[..] {
        [_, .., last] => {
            let of_joint = posture.places[last].y - JOINT_RADIUS * target.body.leg_length;
            // A shank that stands is raised by its foot, and not by the body.
            let shank = (target.ankle(posture, leg) - posture.places[last]).normalize_or_zero();
            let lies = fade(-shank.y, LYING_SHANK[0], LYING_SHANK[1]) * crouching[End::of_leg(leg) as usize];
            let of_shank = target.bottom_of(posture, Part::Shin(leg)).unwrap_or(0.0).min(0.0) * lies * SHANK_LEVER;
            -target.bottom_of(posture, Part::Thigh(leg)).unwrap_or(0.0).min(of_joint).min(of_shank)
        }
        _ => 0.0,
    };
    End::BOTH.map(|end| end.legs().map(depth).into_iter().fold(0.0, f32::max) * is_above_floor(target, posture))
}

/// Raises the neck of an animal whose head would go into the floor where the source's grazes or sniffs.
pub(super) fn raise_head(target: &Build, timeline: Timeline, postures: &mut [Posture]) {
    let neck = &target.backbone.neck;
    let (Some(&base), Some(&head)) = (neck.first(), neck.last()) else { return };
    let nodes = target.led_by(base);
    let Some(face) = target.body.solids().of(Part::Head).next().map(|solid| solid.patch.centre) else { return };
    let lever = |posture: &Posture| target.body.carried(posture, head, face) - posture.places[base];
    // The skin that is lowest changes as the neck rises, so the first turn may fall short.
    for _ in 0..2 {
        let angle = |posture: &Posture| {
            let depth =
                -target.bottom_of(posture, Part::Head).unwrap_or(0.0).min(0.0) * is_above_floor(target, posture);
            (depth / lever(posture).length().max(f32::MIN_POSITIVE)).min(HIGHEST_RAISE / 2.0)
        };
        let angles: Vec<f32> = postures.iter().map(angle).collect();
        for (posture, angle) in postures.iter_mut().zip(timeline.envelope(&angles, RAISING)) {
            let ahead = lever(posture).normalize_or_zero() + target.trunk(posture).normalize_or_zero();
            let turn = Quat::from_scaled_axis(ahead.cross(Vec3::Y).normalize_or_zero() * angle);
            turn_about(posture, &nodes, posture.places[base], turn);
        }
    }
}

/// Lays on the floor what there is of a tail below it.
pub(super) fn lay_tail(target: &Build, postures: &mut [Posture]) {
    let body = &target.body;
    let tail = &target.backbone.tail;
    let skin = |bone: NodeId| body.anatomy().skin_points(bone).iter().map(|&point| body.point(point));
    for (place, &bone) in tail.iter().enumerate() {
        let joint = body.places[bone];
        let next = tail.get(place + 1).copied();
        let far_end = || skin(bone).max_by(|a, b| a.distance(joint).total_cmp(&b.distance(joint)));
        let Some(tip) = next.map(|next| body.places[next]).or_else(far_end) else { continue };
        // The next bone cannot lift the skin about its own joint.
        let is_at_tip = |point: &Vec3| (*point - tip).dot(tip - joint) < AT_JOINT * tip.distance_squared(joint);
        let around = skin(bone).chain(next.into_iter().flat_map(skin).filter(is_at_tip));
        let radius = around.map(|point| (point - joint).reject_from(tip - joint).length()).fold(0.0, f32::max);
        // A tail that lies on the floor as the animal stands may stay that low.
        let lowest = radius.max(JOINT_RADIUS * body.leg_length).min(tip.y);
        let nodes = target.led_by(bone);
        for posture in postures.iter_mut() {
            let pivot = posture.places[bone];
            let step = body.carried(posture, bone, tip) - pivot;
            let rise = (lowest - pivot.y - step.y) * is_above_floor(target, posture);
            if rise > 0.0 {
                let slope = ((step.y + rise) / step.length()).clamp(-1.0, 1.0);
                let behind = step - target.trunk(posture).normalize_or_zero() * rise;
                let laid = behind.with_y(0.0).normalize_or_zero() * (1.0 - slope * slope).sqrt() + Vec3::Y * slope;
                turn_about(posture, &nodes, pivot, arc(step, laid));
            }
        }
    }
}
