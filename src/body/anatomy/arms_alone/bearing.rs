//! Which way a pair of arms faces, and where its eye would be.

use glam::Vec3;

use crate::anim::compose::{World, model_world};
use crate::anim::mirror::sides::{self, Side};
use crate::asset::NodeId;
use crate::body::anatomy::humanoid::nearest_axis;
use crate::body::anatomy::limb::Limb;
use crate::body::anatomy::role::Digit;
use crate::body::anatomy::skeleton::{Skeleton, best_by};
use crate::body::anatomy::{fingers, frames, names};

/// In lengths of an arm: hands that are this far from the shoulders along the floor are held out ahead.
const PLAIN_REACH: f32 = 0.3;
/// How many clips say where the hands are held.
const CLIPS_SEEN: usize = 8;
/// What each sign of the front is worth, where the arms are spread or hang.
const NAMES: f32 = 2.0;
const THUMBS: f32 = 1.0;
const HABIT: f32 = 0.5;
/// In lengths of an arm: how far an eye usually is above the shoulders.
pub(crate) const EYE_OVER_SHOULDERS: f32 = 0.35;
/// In lengths of an arm: the most that an eye is above the shoulders, and beside or behind them.
const HIGHEST_EYE: f32 = 0.8;
const FARTHEST_EYE: f32 = 0.6;

fn shoulders(skeleton: &Skeleton, arms: &[Limb; 2]) -> Vec3 {
    skeleton.middle(arms.each_ref().map(|arm| arm.upper))
}

/// The level axis along which the hands are held out, in the clips or else at rest.
pub(super) fn facing(skeleton: &Skeleton, arms: &[Limb; 2]) -> Vec3 {
    let asset = skeleton.asset;
    let reach = |world: &World| -> Vec3 {
        arms.iter().map(|arm| (world.position(arm.last()) - world.position(arm.upper)).with_y(0.0) / 2.0).sum()
    };
    let starts = frames::keyed_clips(asset).take(CLIPS_SEEN).flat_map(|clip| frames::poses(asset, clip, 1));
    let mut reaches: Vec<Vec3> = starts.map(|pose| reach(&model_world(asset, &pose))).collect();
    reaches.push(reach(&skeleton.world));
    reaches.retain(|reach| reach.length() > PLAIN_REACH * arms[0].length(skeleton));
    let across = skeleton.position(arms[0].upper) - skeleton.position(arms[1].upper);
    // Where the rig faces if the first arm is the left.
    let square = nearest_axis(across.cross(Vec3::Y).normalize_or(Vec3::Z));
    let Some(held_out) = reaches.iter().sum::<Vec3>().try_normalize() else {
        return square * vote_for(skeleton, arms, square).signum() + Vec3::ZERO;
    };
    // Hands that are far to one side, as at the start of a swing, leave the shoulders to say which axis it is.
    let by_hands = nearest_axis(held_out);
    let is_doubtful = held_out.dot(by_hands) < 0.85 && held_out.dot(square).abs() > 0.5;
    if is_doubtful { square * held_out.dot(square).signum() + Vec3::ZERO } else { by_hands }
}

/// Above zero if the rig faces `ahead`, where its first arm would be the left.
fn vote_for(skeleton: &Skeleton, arms: &[Limb; 2], ahead: Vec3) -> f32 {
    let mut votes = HABIT * ahead.z;
    for (arm, side) in arms.iter().zip(Side::BOTH) {
        votes += named_side(skeleton, arm).map_or(0.0, |named| NAMES * named.sign() * side.sign());
        let fingers = fingers::find(skeleton, arm.last(), Some(arm));
        if let Some(thumb) = fingers.iter().find(|finger| finger.digit == Digit::Thumb) {
            let to_thumb = skeleton.tip(thumb.joints[0]) - skeleton.position(arm.last());
            votes += THUMBS * to_thumb.normalize_or_zero().dot(ahead);
        }
    }
    votes
}

fn named_side(skeleton: &Skeleton, arm: &Limb) -> Option<Side> {
    [arm.upper, arm.last()].into_iter().find_map(|bone| sides::side(&skeleton.asset.nodes[bone].name))
}

/// The left arm and then the right. A rifle may bring one shoulder before the other, and then the names decide.
pub(super) fn left_and_right(skeleton: &Skeleton, [first, second]: [Limb; 2], facing: Vec3) -> [Limb; 2] {
    let place = |arm: &Limb| skeleton.position(arm.upper) + skeleton.position(arm.lower.unwrap_or(arm.upper));
    let leftward = (place(&first) - place(&second)).normalize_or_zero().dot(Vec3::Y.cross(facing));
    let named = named_side(skeleton, &first).map_or(0.0, Side::sign);
    let [left, right] = if leftward + 0.5 * named >= 0.0 { [first, second] } else { [second, first] };
    [Limb { side: Side::Left, ..left }, Limb { side: Side::Right, ..right }]
}

/// Whether an eye could be at a point.
fn could_be_eye(skeleton: &Skeleton, arms: &[Limb; 2], point: Vec3) -> bool {
    let length = arms[0].length(skeleton) * if arms[0].lower.is_some() { 1.0 } else { 2.0 };
    let offset = (point - shoulders(skeleton, arms)) / length;
    (0.3 * EYE_OVER_SHOULDERS..HIGHEST_EYE).contains(&offset.y) && offset.with_y(0.0).length() < FARTHEST_EYE
}

/// The node that is called a camera, or else an eye or a head, and lies where one could.
pub(super) fn camera(skeleton: &Skeleton, arms: &[Limb; 2]) -> Option<NodeId> {
    let asset = skeleton.asset;
    let is_camera = |node: NodeId| names::has_word(asset, node, names::CAMERA);
    let candidates = asset.node_ids().filter(|&node| {
        let is_named = is_camera(node) || names::has_word(asset, node, &["eye", "eyes", "head"]);
        is_named && !names::is_end(asset, node) && could_be_eye(skeleton, arms, skeleton.position(node))
    });
    best_by(candidates, |&node| f32::from(is_camera(node)))
}

/// The model's origin, which most such rigs are made to be seen from, or else a point above the shoulders.
pub(super) fn eye(skeleton: &Skeleton, arms: &[Limb; 2]) -> Vec3 {
    if could_be_eye(skeleton, arms, Vec3::ZERO) {
        return Vec3::ZERO;
    }
    // An elbow is further below the eye than a shoulder is, and a forearm is half an arm.
    let rise = if arms[0].lower.is_some() { EYE_OVER_SHOULDERS } else { 3.0 * EYE_OVER_SHOULDERS };
    shoulders(skeleton, arms) + Vec3::Y * rise * arms[0].length(skeleton)
}
