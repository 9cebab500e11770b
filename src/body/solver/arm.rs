//! Bringing an arm to a prop as a person would: within its joints' ranges, and around the body.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};

use crate::anim::ik::Posing;
use crate::asset::NodeId;
use crate::base::math::Stretch;
use crate::base::math::nearest_rotation;
use crate::body::anatomy::limits::{LEAST_BEND, MOST_BEND, MOST_SHRUG};
use crate::body::anatomy::{Limb, PosedTorso, Side};

/// The arm's radius as a share of its length.
const ARM_RADIUS: f32 = 0.07;
/// How much of the hand's twist the forearm takes.
const FOREARM_TWIST: f32 = 0.5;

/// Where a hand may take hold, in the world.
pub(crate) struct Slide {
    /// Where it would rather be, and how its socket is turned there.
    pub point: Vec3,
    pub rotation: Quat,
    /// Where else it may be.
    pub stretch: Stretch,
    /// How far it may turn about the handle to keep its wrist straight, in radians.
    pub roll: f32,
}

/// Where an elbow is to point.
#[derive(Clone, Copy)]
pub(crate) struct Elbow {
    pub pole: Vec3,
    /// How far it goes there at the least from where the animator had it, from 0 to 1.
    pub share: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arm {
    pub side: Side,
    pub girdle: Option<NodeId>,
    pub shoulder: NodeId,
    pub elbow: NodeId,
    /// The bone that is turned to aim the hand.
    pub wrist: NodeId,
}

impl Arm {
    /// `None` unless the limb has an elbow, with a wrist below it.
    pub fn new(asset: &crate::asset::Asset, limb: &Limb) -> Option<Self> {
        let elbow = limb.lower?;
        let wrist = limb.end.filter(|&wrist| asset.is_within(wrist, elbow))?;
        Some(Self { side: limb.side, girdle: limb.girdle, shoulder: limb.upper, elbow, wrist })
    }

    /// Its bones, from the trunk outwards.
    pub fn bones(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.girdle.into_iter().chain([self.shoulder, self.elbow, self.wrist])
    }

    /// Puts the socket that `palm` finds in a pose on the slide, or as near as the arm reaches.
    pub fn take_hold(
        &self,
        posing: &mut Posing,
        torso: Option<&PosedTorso>,
        palm: impl Fn(&Posing) -> Affine3A,
        slide: &Slide,
    ) {
        let pole = torso.map_or(Vec3::new(0.0, -1.0, -0.3), |torso| self.rest_of_elbow(torso));
        self.take_hold_with(posing, torso, Elbow { pole, share: 0.0 }, palm, slide);
    }

    /// As [`Arm::take_hold`], with the elbow where a stance has it.
    pub fn take_hold_with(
        &self,
        posing: &mut Posing,
        torso: Option<&PosedTorso>,
        Elbow { pole, share }: Elbow,
        palm: impl Fn(&Posing) -> Affine3A,
        slide: &Slide,
    ) {
        let rotation_of = |posing: &Posing| nearest_rotation(palm(posing).matrix3).unwrap_or_default();
        let [shoulder, elbow, wrist] = [self.shoulder, self.elbow, self.wrist].map(|bone| posing.world.position(bone));
        let to_wrist = rotation_of(posing).conjugate() * (wrist - Vec3::from(palm(posing).translation));
        let [upper, lower] = [shoulder.distance(elbow), elbow.distance(wrist)];
        let span = |bend: f32| (upper * upper + lower * lower + 2.0 * upper * lower * bend.cos()).sqrt();
        let [nearest, farthest] = [span(MOST_BEND), span(LEAST_BEND)];

        // The forearm will come from an elbow that hangs between the shoulder and the hand.
        let likely_elbow = shoulder.midpoint(slide.point) + pole.normalize() * 0.2 * farthest;
        let rotation = slide.rolled_towards(slide.point - likely_elbow, -to_wrist);
        let wrist_at = |point: Vec3| point + rotation * to_wrist;
        let place = slide.place_within(|point| wrist_at(point).distance(shoulder), nearest, farthest);
        if let Some(girdle) = self.girdle {
            let root = posing.world.position(girdle);
            posing.turn(girdle, swing_within(shoulder - root, wrist_at(place) - root, farthest, MOST_SHRUG));
        }
        // If that is not enough, the hand tips back to meet the arm.
        let shoulder = posing.world.position(self.shoulder);
        let rotation = swing_within(rotation * to_wrist, shoulder - place, farthest, slide.roll) * rotation;
        let wanted = place + rotation * to_wrist;
        let target =
            shoulder + (wanted - shoulder).normalize_or(pole) * wanted.distance(shoulder).clamp(nearest, farthest);
        posing.reach([self.shoulder, self.elbow], |posing| posing.world.position(self.wrist), target, pole);

        // The animator's elbow counts for less the further the hand has been taken from the animator's.
        let departure = (target.distance(wrist) / (0.6 * farthest)).min(1.0).max(share);
        self.swivel(posing, torso, pole, departure, ARM_RADIUS * farthest);
        let forearm = (posing.world.position(self.wrist) - posing.world.position(self.elbow)).normalize_or_zero();
        let remaining = rotation * rotation_of(posing).conjugate();
        let twist = 2.0 * (remaining.xyz().dot(forearm) / remaining.w).atan();
        if twist.is_finite() {
            // Near half a turn the twist could go either way, so it fades out there.
            let share = FOREARM_TWIST * ((PI - twist.abs()) / (PI / 3.0)).min(1.0);
            posing.turn(self.elbow, Quat::from_scaled_axis(forearm * twist * share));
        }
        posing.turn(self.wrist, rotation * rotation_of(posing).conjugate());
    }

    /// The direction in which a relaxed elbow points: down, and a little out and back.
    fn rest_of_elbow(&self, torso: &PosedTorso) -> Vec3 {
        0.55 * self.side.sign() * torso.left - torso.up - 0.15 * torso.facing
    }

    /// Turns the elbow about the line from the shoulder to the wrist: a share of the way to where it would hang, and
    /// then outwards until the arm is clear of the torso.
    fn swivel(&self, posing: &mut Posing, torso: Option<&PosedTorso>, pole: Vec3, share: f32, radius: f32) {
        const STEP: f32 = 4.0_f32.to_radians();
        const STEPS: usize = 22;
        let [shoulder, elbow, wrist] = [self.shoulder, self.elbow, self.wrist].map(|bone| posing.world.position(bone));
        let Some(axis) = (wrist - shoulder).try_normalize() else { return };
        let out = (elbow - shoulder).reject_from_normalized(axis);
        let angle_to = |direction: Vec3| out.cross(direction).dot(axis).atan2(out.dot(direction));
        let mut angle = share * angle_to(pole);
        if let Some(torso) = torso {
            let depth = |angle: f32| {
                let elbow = shoulder + Quat::from_axis_angle(axis, angle) * (elbow - shoulder);
                torso.depth(elbow, radius).max(torso.depth(elbow.midpoint(wrist), radius))
            };
            // The elbow is lifted sideways, and never through the body.
            let outwards = (self.side.sign() * torso.left + 0.6 * torso.facing).reject_from_normalized(axis);
            let step = STEP * axis.dot(pole.cross(outwards)).signum();
            for _ in 0..STEPS {
                // The steps shrink as the arm comes clear, so that it does not jump from frame to frame.
                let gain = depth(angle) - depth(angle + step);
                angle += step * (depth(angle) / 0.04).min(gain / 0.004).clamp(0.0, 1.0);
            }
        }
        posing.turn(self.shoulder, Quat::from_axis_angle(axis, angle));
    }
}

/// The least turn, up to `most`, that brings the end of `lever` within `reach` of `target`. Both start at its pivot.
fn swing_within(lever: Vec3, target: Vec3, reach: f32, most: f32) -> Quat {
    let cosine =
        (lever.length_squared() + target.length_squared() - reach * reach) / (2.0 * lever.length() * target.length());
    let angle = lever.angle_between(target) - cosine.clamp(-1.0, 1.0).acos();
    let axis = lever.cross(target).try_normalize().filter(|_| angle > 0.0);
    axis.map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, angle.min(most)))
}

impl Slide {
    /// Its rotation, turned about the handle so that the hand, which is `hand` in the socket's axes, follows `forearm`.
    fn rolled_towards(&self, forearm: Vec3, hand: Vec3) -> Quat {
        let axis = (self.stretch.high - self.stretch.low).normalize_or(self.rotation * Vec3::Y);
        let [from, to] = [self.rotation * hand, forearm].map(|direction| direction.normalize_or_zero());
        // The sine fades where the way round is in doubt: behind the hand, and along the handle.
        let sine = from.cross(to).dot(axis);
        Quat::from_axis_angle(axis, (1.4 * sine).clamp(-self.roll, self.roll)) * self.rotation
    }

    /// The place nearest to `point` at which `distance` is within a range, or else where it comes closest to that.
    fn place_within(&self, distance: impl Fn(Vec3) -> f32, least: f32, most: f32) -> Vec3 {
        const ROUNDS: usize = 24;
        let cost = |point: Vec3| {
            let distance = distance(point);
            20.0 * (distance - most).max(least - distance).max(0.0) + point.distance(self.point)
        };
        // The cost has one minimum on each side of `point`.
        let search = |end: Vec3| {
            let mut range = Stretch { low: self.point, high: end };
            for _ in 0..ROUNDS {
                let is_near_better = cost(range.at(1.0 / 3.0)) <= cost(range.at(2.0 / 3.0));
                range = if is_near_better { range.part(0.0, 2.0 / 3.0) } else { range.part(1.0 / 3.0, 1.0) };
            }
            range.low
        };
        let [low, high] = [self.stretch.low, self.stretch.high].map(search);
        if cost(low) <= cost(high) { low } else { high }
    }
}
