//! How a camera that follows the body moves.

use glam::Vec3;

use super::scene_size;
use crate::scene::{Frame, Moment, Scene};

/// In parts of the character's size: how far the hips sway, and how high they hop, before the camera goes along.
const SWAY: f32 = 0.08;
const HOP: f32 = 0.15;

/// How far the camera has gone with the body. It goes with the clip's steady travel, so that a walk does not shake
/// it, and besides with hips that stray far from that, as in a roll or a leap.
pub(crate) fn body_shift(scene: &Scene, frame: &Frame) -> Vec3 {
    let moment = frame.moment;
    let Some(clip) = moment.clip_id() else { return Vec3::ZERO };
    let share = (moment.time / scene.clips[clip].duration.max(1e-9)).min(1.0) as f32;
    let steady = if moment.in_place { Vec3::ZERO } else { scene.travel(clip, moment.mirror) * share };
    let anatomy = scene.anatomy();
    let Some(hips) = anatomy.trunk.hips.filter(|_| anatomy.arms_alone.is_none()) else { return steady };
    let standing = scene.placement.transform_point3(anatomy.world.position(hips));
    let start = scene.evaluate(moment.at(0.0)).world.position(hips);
    let now = frame.world.position(hips);
    let size = scene_size(scene);
    let along_floor = |stray: Vec3| beyond(stray.with_y(0.0), SWAY * size);
    let rise = beyond(Vec3::Y * (now.y - standing.y).max(0.0), HOP * size);
    along_floor(start - standing) + steady + along_floor(now - start - steady) + rise
}

/// How far the camera has gone with the body since the start of a moment's clip.
pub(crate) fn travel_until(scene: &Scene, moment: Moment) -> Vec3 {
    let shift = |moment: Moment| body_shift(scene, &scene.evaluate(moment));
    shift(moment) - shift(moment.at(0.0))
}

/// The soles and the top of the head of a humanoid that stands at a place, for a camera to leave room for.
pub(crate) fn standing_at(scene: &Scene, place: Vec3) -> impl Iterator<Item = Vec3> + use<> {
    let standing = scene.model().bounds().transformed(scene.placement);
    let is_known = !standing.is_empty() && scene.anatomy().roles.is_some();
    [standing.min.y, standing.max.y].into_iter().filter(move |_| is_known).map(move |height| place.with_y(height))
}

/// Nothing of an offset within `slack`, and after a gentle start all that is added to it.
fn beyond(offset: Vec3, slack: f32) -> Vec3 {
    let excess = (offset.length() - slack).max(0.0);
    let eased = if excess < slack { excess * excess / (2.0 * slack) } else { excess - slack / 2.0 };
    offset.normalize_or_zero() * eased
}
