//! Which way a creature faces.

use glam::Vec3;

use super::super::skeleton::Skeleton;
use super::super::{Side, humanoid, names};
use crate::anim::mirror::{self, Mirror, sides};
use crate::asset::NodeId;
use crate::base::math::Bounds;

/// A creature that faces within this many radians of an axis is taken to face along it.
const ROUGH_FACING: f32 = 0.15;
/// In parts of the height: how far the paws must point one way to say where the front is.
const PLAIN_PAWS: f32 = 0.08;

/// +Z, unless the names, or else the plane of symmetry, say otherwise.
pub(in crate::body::anatomy) fn facing(skeleton: &Skeleton, is_of_groups: bool) -> Vec3 {
    let asset = skeleton.asset;
    let on_side = |side: Side| {
        let bones = skeleton.bones.iter().filter(|&&bone| sides::side(&asset.nodes[bone].name) == Some(side));
        let places: Vec<Vec3> = bones.map(|&bone| skeleton.position(bone)).collect();
        (!places.is_empty()).then(|| places.iter().sum::<Vec3>() / places.len() as f32)
    };
    let named_left = on_side(Side::Left).zip(on_side(Side::Right)).map(|(left, right)| left - right);
    let symmetry = Mirror::new(asset, &mirror::Corrections::default());
    let across = if symmetry.pairs.is_empty() { Vec3::X } else { symmetry.plane.normal };
    let axis = across.cross(Vec3::Y).try_normalize().unwrap_or(Vec3::Z);
    // The plane of a rig that was modelled in a curve is a little off the axis that its author meant.
    let nearest = humanoid::nearest_axis(axis);
    let axis = if axis.angle_between(nearest) < ROUGH_FACING { nearest } else { axis };
    let axis = axis * if axis.z.abs() > 0.1 { axis.z.signum() } else { axis.x.signum() };

    let called =
        |parts: &'static [&str]| skeleton.bones.iter().copied().filter(|&bone| names::is_called(asset, bone, parts));
    let step = |bone: NodeId| skeleton.position(bone) - skeleton.position(skeleton.parent[bone].unwrap_or(bone));
    let toes: f32 = called(names::TOES).map(|toe| step(toe).dot(axis)).sum();
    // Without names: the lowest bones of the legs point ahead.
    let bounds = Bounds::of(skeleton.bones.iter().map(|&bone| skeleton.position(bone)));
    let is_low = |bone: NodeId| skeleton.position(bone).y < bounds.min.y + 0.1 * bounds.size().y;
    let lowest = symmetry.pairs.iter().map(|pair| pair.left).filter(|&bone| is_low(bone));
    let paws: f32 = lowest.map(|bone| step(bone).dot(axis)).sum();
    let has_paws_behind = named_left.is_none() && paws < -PLAIN_PAWS * bounds.size().y;
    let spine = called(names::HEAD).next().zip(called(names::TAIL).next());
    let head = spine.map_or(0.0, |(head, tail)| (skeleton.position(head) - skeleton.position(tail)).dot(axis));
    let sides = named_left.map_or(0.0, |left| left.cross(Vec3::Y).dot(axis));
    // Some artists name the sides as the viewer sees them, so those alone do not turn a model that may face +Z.
    // But the tools that make rigs of groups have the front at -Z.
    let is_turned = sides <= 0.0 && (toes < 0.0 || head < 0.0)
        || sides < 0.0 && (axis.z < 0.5 || is_of_groups)
        || has_paws_behind && head <= 0.0;
    axis * if is_turned { -1.0 } else { 1.0 } + Vec3::ZERO
}
