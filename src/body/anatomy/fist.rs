//! Where in a hand a handle lies.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::curling::FingerChain;
use super::{Anatomy, Digit, Hand, Side};
use crate::asset::{Asset, NodeId};
use crate::base::math::{Bounds, percentile};

/// A handle runs from the heel of the hand to the root of the index finger, and so leans forward by this angle.
const HANDLE_LEAN: f32 = 12.0_f32.to_radians();
/// In palm lengths: how far out the middle of a fist is, the radius of a handle that fills it, and the thickest
/// that fingers close on.
const FIST_ALONG: f32 = 0.9;
const SNUG_RADIUS: f32 = 0.165;
pub(super) const THICKEST_HANDLE: f32 = 0.55;
/// In palm lengths: how far the skin of the knuckles goes on beyond their joints.
const KNUCKLES: f32 = 0.2;
/// How many times as far from its bone the back of a bent finger is as its pad.
const FINGERS_BACK: f32 = 1.3;
/// A hand without fingers has the handle through it, and hides one of up to this share of its own size.
const THICKEST_THROUGH: f32 = 0.85;
/// In palm lengths from the middle of a hand without fingers: where its cuff ends.
const CUFF: f32 = 1.5;

/// A closed hand. Points and sizes are in the model, in the standing pose.
#[derive(Clone, Debug)]
pub(crate) struct Fist {
    pub side: Side,
    /// The bone that a prop hangs from: one that was made for props, or else the palm's.
    pub bone: NodeId,
    /// Its middle, with +Y along a handle towards the thumb and +Z towards the knuckles.
    pub frame: Affine3A,
    /// From the wrist to the knuckles; of a hand without fingers, its thickness if that is more.
    pub palm: f32,
    /// How much of a handle it covers.
    pub width: f32,
    /// How far its back and its knuckles are from its middle.
    back: f32,
    reach: f32,
    /// The same for the knuckles of a hand that is closed on nothing.
    empty_reach: f32,
    pub has_fingers: bool,
    /// The skin that stays as it is when the hand closes, in the fist's own axes.
    pub skin: Vec<Vec3>,
}

impl Anatomy {
    pub fn fist(&self, asset: &Asset, side: Side) -> Option<Fist> {
        Some(Fist::new(asset, self, self.hand(side)?))
    }

    /// A bone's position and rotation, as a socket on it counts them.
    pub fn bone_frame(&self, asset: &Asset, bone: NodeId) -> Affine3A {
        let rotation = self.world.rotation(asset, &self.standing, bone);
        Affine3A::from_rotation_translation(rotation, self.world.position(bone))
    }
}

impl Fist {
    fn new(asset: &Asset, anatomy: &Anatomy, hand: &Hand) -> Self {
        let has_fingers = hand.fingers.iter().any(|finger| finger.digit != Digit::Thumb);
        let straightened = (!has_fingers).then(|| in_line_with_forearm(anatomy, hand)).flatten();
        let hand = straightened.as_ref().unwrap_or(hand);
        let along = hand.along.normalize_or(Vec3::Z);
        let across = hand.across.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
        let axes = Mat3::from_cols(across.cross(along), across, along);
        let mut fist = if has_fingers {
            Self::of_fingers(asset, anatomy, hand, axes)
        } else {
            Self::of_lump(asset, anatomy, hand, axes)
        };
        let distance = |bone: NodeId| anatomy.world.position(bone).distance(fist.centre());
        let nearest = hand.prop_bones.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        if let Some(bone) = nearest.filter(|&bone| distance(bone) < 1.5 * fist.palm) {
            fist.bone = bone;
            // Fingers show where the handle is. Without them, the rig's author knows best.
            if !has_fingers {
                fist.frame = squared_to(anatomy.bone_frame(asset, bone), fist.frame);
            }
        }
        if !has_fingers {
            fist.skin = fist.skin_of_lump(anatomy, hand);
        }
        fist
    }

    /// With that of its cuff, which may be thicker.
    fn skin_of_lump(&self, anatomy: &Anatomy, hand: &Hand) -> Vec<Vec3> {
        let forearm = anatomy.arm(hand.side).and_then(|arm| arm.lower);
        let bones = [Some(hand.bone), hand.wrist.filter(|&wrist| wrist != hand.bone), forearm].into_iter().flatten();
        let fist_from_model = self.frame.inverse();
        let points =
            bones.flat_map(|bone| anatomy.skin_points(bone)).map(|&point| fist_from_model.transform_point3(point));
        points.filter(|point| point.length() < CUFF * self.palm).collect()
    }

    fn of_fingers(asset: &Asset, anatomy: &Anatomy, hand: &Hand, axes: Mat3) -> Self {
        let palm = hand.along.length();
        let knuckles = hand.base + hand.along;
        let near_knuckles = |point: &&Vec3| {
            let offset = axes.transpose() * (**point - knuckles) / palm;
            (-0.35..0.1).contains(&offset.z) && offset.y.abs() < 0.3
        };
        let bones = asset.subtree(hand.bone).iter();
        let points = bones.flat_map(|&bone| anatomy.skin_points(bone)).filter(near_knuckles);
        let skin = percentile(points.map(|&point| (point - knuckles).dot(hand.facing) / palm), 0.85);
        let depth = skin.unwrap_or(0.16).clamp(0.08, 0.26) + SNUG_RADIUS;
        let mut others = FingerChain::all(asset, anatomy, hand);
        others.retain(|finger| finger.digit != Digit::Thumb);
        let largest_bone =
            others.iter().map(|finger| finger.joints[0].head.distance(finger.joints[0].tail)).fold(0.0, f32::max);
        let centre = hand.base + hand.along * FIST_ALONG + hand.facing * depth * palm;
        let frame = Affine3A::from_mat3_translation(axes * Mat3::from_rotation_x(HANDLE_LEAN), centre);
        let fist_from_model = frame.inverse();
        let is_of_palm = |point: &&Vec3| (**point - hand.base).dot(axes.z_axis) < (1.0 + KNUCKLES) * palm;
        let parts = [hand.bone].into_iter().chain(hand.fingers.iter().map(|finger| finger.joints[0]));
        let of_palm = parts.flat_map(|bone| anatomy.skin_points(bone)).filter(is_of_palm);
        let foremost = |finger: &FingerChain| {
            let turns: Vec<Quat> =
                finger.joints.iter().map(|joint| Quat::from_axis_angle(joint.axis, joint.bend)).collect();
            let ends = finger.posed(&turns).into_iter().flatten().map(|end| fist_from_model.transform_point3(end).z);
            ends.fold(0.0, f32::max) + FINGERS_BACK * finger.joints[0].radius
        };
        Self {
            side: hand.side,
            bone: hand.bone,
            frame,
            empty_reach: others.iter().map(foremost).fold(0.0, f32::max),
            skin: of_palm.map(|&point| fist_from_model.transform_point3(point)).collect(),
            palm,
            width: 1.4 * hand.width,
            back: (depth + 0.17) * palm,
            reach: (0.25 * palm + 0.8 * largest_bone).max(0.52 * palm),
            has_fingers: true,
        }
    }

    /// A ball, a box or a paddle.
    fn of_lump(asset: &Asset, anatomy: &Anatomy, hand: &Hand, axes: Mat3) -> Self {
        let is_held = |bone: NodeId| hand.prop_bones.iter().any(|&slot| asset.is_within(bone, slot));
        let bones = asset.subtree(hand.bone).iter().filter(|&&bone| !is_held(bone));
        let points = bones.flat_map(|&bone| anatomy.skin_points(bone));
        let mut bounds = Bounds::of(points.map(|&point| axes.transpose() * (point - hand.base)));
        let palm = hand.along.length().max(0.01 * anatomy.height).max(1e-6);
        if bounds.is_empty() || bounds.max.z <= 0.0 {
            bounds = Bounds { min: Vec3::new(-0.15, -0.45, 0.0) * palm, max: Vec3::new(0.15, 0.45, 1.8) * palm };
        }
        bounds.min.z = 0.0;
        let size = bounds.size();
        let mut centre = hand.base + axes * bounds.centre();
        let is_open = size.x < 0.4 * size.z;
        if is_open {
            centre += hand.facing * (0.3 * size.x + 0.5 * SNUG_RADIUS * palm);
        } else if hand.wrist.is_none() {
            // The end of a bare arm would swallow a pistol.
            centre += axes.z_axis * 0.3 * size.z;
        }
        let reach = if is_open { 0.5 * palm } else { bounds.max.z - (centre - hand.base).dot(axes.z_axis) };
        Self {
            side: hand.side,
            bone: hand.bone,
            frame: Affine3A::from_mat3_translation(axes, centre),
            palm: palm.max(size.x.min(size.y)),
            width: size.y.max(0.6 * palm),
            back: 0.5 * size.x + (centre - hand.base - axes * bounds.centre()).dot(hand.facing),
            reach,
            empty_reach: reach,
            has_fingers: false,
            skin: Vec::new(),
        }
    }

    /// How far a handle in it leans forward from square to the hand.
    pub fn lean(&self) -> f32 {
        if self.has_fingers { HANDLE_LEAN } else { 0.0 }
    }

    pub fn centre(&self) -> Vec3 {
        self.frame.translation.into()
    }

    /// The direction that the palm faces, in the fist's own axes.
    pub fn facing(&self) -> Vec3 {
        if self.side == Side::Left { Vec3::NEG_X } else { Vec3::X }
    }

    /// How far it stands out from its middle, towards its knuckles or its back.
    pub fn extent(&self, direction: Vec3) -> f32 {
        if direction.z.abs() > direction.x.abs() { self.reach } else { self.back }
    }

    /// The same with no handle in it.
    pub fn extent_when_empty(&self, direction: Vec3) -> f32 {
        if direction.z.abs() > direction.x.abs() { self.empty_reach } else { self.back }
    }

    /// The radius of the handle for which `frame` is exact.
    pub fn snug_radius(&self) -> f32 {
        SNUG_RADIUS * self.palm
    }

    pub fn thickest_handle(&self) -> f32 {
        self.palm * if self.has_fingers { THICKEST_HANDLE } else { THICKEST_THROUGH }
    }
}

/// A cube has no long side to show which way it points. `None` if the hand follows its forearm already.
fn in_line_with_forearm(anatomy: &Anatomy, hand: &Hand) -> Option<Hand> {
    let arm = anatomy.arm(hand.side)?;
    let forearm = (hand.base - anatomy.world.position(arm.lower.unwrap_or(arm.upper))).try_normalize()?;
    let across = Quat::from_rotation_arc(anatomy.left() * hand.side.sign(), forearm) * anatomy.facing;
    let facing = forearm.cross(across) * hand.side.sign();
    let is_askew = hand.along.normalize_or_zero().dot(forearm) < 0.5;
    is_askew.then(|| Hand { along: forearm * hand.along.length(), across, facing, ..hand.clone() })
}

/// A bone's frame with its axes renamed, so that each is the nearest to that of `wanted`. If the bone is askew to
/// the hand, its axes say nothing, and only its place is kept.
fn squared_to(bone: Affine3A, wanted: Affine3A) -> Affine3A {
    const ASKEW: f32 = 0.8;
    let axes = Mat3::from(bone.matrix3);
    let nearest = |direction: Vec3| {
        let local = axes.transpose() * direction;
        let axis = local.abs().max_position();
        (local[axis].abs() > ASKEW).then(|| axes.col(axis) * local[axis].signum())
    };
    let named = nearest(wanted.y_axis.into()).zip(nearest(wanted.z_axis.into()));
    let axes = named.map_or(wanted.matrix3.into(), |(y, z)| Mat3::from_cols(y.cross(z), y, z));
    Affine3A::from_mat3_translation(axes, bone.translation.into())
}
