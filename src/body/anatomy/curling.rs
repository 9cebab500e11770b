//! Fingers as chains of capsules that can be curled.

use glam::{Affine3A, Quat, Vec3};

use super::{Anatomy, Digit, Finger, Hand};
use crate::asset::{Asset, NodeId};
use crate::base::math::{handedness, inverse, percentile};

/// How far each joint turns in a fist, in degrees, from the palm outwards.
const FINGER_BENDS: [f32; 3] = [85.0, 100.0, 70.0];
const THUMB_BENDS: [f32; 3] = [35.0, 45.0, 65.0];

/// A bone's rotation from its rest, as a grip gives it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    pub bone: NodeId,
    pub rotation: Quat,
}

pub(crate) struct FingerChain {
    pub digit: Digit,
    pub joints: Vec<Phalanx>,
}

/// One bone of a finger, in the standing pose.
pub(crate) struct Phalanx {
    pub bone: NodeId,
    pub head: Vec3,
    pub tail: Vec3,
    /// From the bone to the skin, on the side that touches.
    pub radius: f32,
    /// The axis that curls it.
    pub axis: Vec3,
    /// Its turn in a fist, in radians.
    pub bend: f32,
    /// Takes an axis in the model to the bone's own space.
    local_from_model: Affine3A,
    /// From its rest to the standing pose.
    standing: Quat,
}

impl FingerChain {
    pub fn all(asset: &Asset, anatomy: &Anatomy, hand: &Hand) -> Vec<Self> {
        hand.fingers.iter().map(|finger| Self::new(asset, anatomy, hand, finger)).collect()
    }

    fn new(asset: &Asset, anatomy: &Anatomy, hand: &Hand, finger: &Finger) -> Self {
        let world = &anatomy.world;
        let is_thumb = finger.digit == Digit::Thumb;
        let towards = if is_thumb { hand.facing - 0.9 * hand.across } else { hand.facing };
        let bends = if is_thumb { THUMB_BENDS } else { FINGER_BENDS };
        let mut joints: Vec<Phalanx> = Vec::new();
        for (place, &bone) in finger.joints.iter().enumerate() {
            let head = world.position(bone);
            let before = joints.last().map_or(0.5 * hand.along, |joint| joint.tail - joint.head);
            let tail = finger
                .joints
                .get(place + 1)
                .map_or_else(|| tip(asset, anatomy, bone, before), |&next| world.position(next));
            let direction = (tail - head).normalize_or(hand.along.normalize_or(Vec3::Z));
            // All joints of a finger hinge about one axis, however curled it already is.
            let axis = joints.first().map_or(direction.cross(towards).normalize_or(hand.across), |first| first.axis);
            let inwards = axis.cross(direction);
            let depths = anatomy.skin_points(bone).iter().map(|&point| (point - head).dot(inwards));
            let palm = hand.along.length();
            let radius = percentile(depths, 0.85).unwrap_or(0.1 * palm).clamp(0.05 * palm, 0.2 * palm);
            let mirroring = Affine3A::from_scale(Vec3::splat(handedness(world.nodes[bone].matrix3)));
            joints.push(Phalanx {
                bone,
                head,
                tail,
                radius,
                axis,
                bend: bends[place].to_radians(),
                local_from_model: mirroring * inverse(world.nodes[bone]).unwrap_or_default(),
                standing: asset.nodes[bone].rest.rotation.conjugate() * anatomy.standing.rotation(bone),
            });
        }
        Self { digit: finger.digit, joints }
    }

    pub fn name(&self) -> &'static str {
        self.digit.name()
    }

    /// Its joints at a curl, from 0 when open to 1 in a fist.
    pub fn curled(&self, curl: f32) -> impl Iterator<Item = Turn> {
        self.joints.iter().map(move |joint| joint.turn(Quat::from_axis_angle(joint.axis, joint.bend * curl)))
    }

    /// The curl that comes nearest to the turns of its bones.
    pub fn curl(&self, turn_of: impl Fn(NodeId) -> Option<Quat>) -> f32 {
        let turned = |joint: &Phalanx| {
            let turn = turn_of(joint.bone).map_or(Quat::IDENTITY, |turn| joint.standing.conjugate() * turn);
            2.0 * (turn.xyz().dot(joint.local(joint.axis)) / turn.w).atan()
        };
        self.joints.iter().map(turned).sum::<f32>() / self.joints.iter().map(|joint| joint.bend).sum::<f32>()
    }

    /// The ends of each bone, when each has made a turn about axes of the model.
    pub fn posed(&self, turns: &[Quat]) -> Vec<[Vec3; 2]> {
        let mut rotation = Quat::IDENTITY;
        let mut head = self.joints[0].head;
        let mut bones = Vec::new();
        for (joint, &turn) in self.joints.iter().zip(turns) {
            rotation *= turn;
            let tail = head + rotation * (joint.tail - joint.head);
            bones.push([head, tail]);
            head = tail;
        }
        bones
    }
}

impl Phalanx {
    fn local(&self, axis: Vec3) -> Vec3 {
        self.local_from_model.transform_vector3(axis).normalize_or_zero()
    }

    /// A turn about an axis of the model, as a grip gives it.
    pub fn turn(&self, rotation: Quat) -> Turn {
        let (axis, angle) = rotation.to_axis_angle();
        Turn { bone: self.bone, rotation: self.standing * Quat::from_scaled_axis(self.local(axis) * angle) }
    }
}

/// The middle of the pad of a finger's last bone. `before` is the bone above it.
fn tip(asset: &Asset, anatomy: &Anatomy, bone: NodeId, before: Vec3) -> Vec3 {
    let head = anatomy.world.position(bone);
    let marker = asset.children[bone].first().map(|&child| anatomy.world.position(child) - head);
    let step = marker.filter(|step| step.length() > 0.1 * before.length()).unwrap_or(before);
    let direction = step.normalize_or_zero();
    let points = asset.subtree(bone).iter().flat_map(|&below| anatomy.skin_points(below));
    let length = percentile(points.map(|&point| (point - head).dot(direction)), 1.0).filter(|&length| length > 0.0);
    head + direction * 0.75 * length.unwrap_or(step.length())
}
