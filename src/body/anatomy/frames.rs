//! What a rig's own clips tell of its body, where its rest pose does not.

use glam::{Quat, Vec3};

use crate::anim::compose::World;
use crate::anim::{Pose, sample};
use crate::asset::{Asset, Clip, NodeId};
use crate::base::math::{angle_between, nearest_rotation};

/// How many frames of how many clips are looked at.
const FRAMES_SEEN: usize = 120;
const CLIPS_SEEN: usize = 3;
/// The share of a clip's frames in which a foot is taken to be on the floor, at the least.
const PLANTED_SHARE: f32 = 0.15;
/// In lengths of a leg: a foot bears the body only while the hip is this far above it.
const LEAST_HIP_HEIGHT: f32 = 0.6;
/// In radians.
const SAME_TURN: f32 = 0.01;

/// Poses at even steps from a clip's start to its end.
pub(super) fn poses(asset: &Asset, clip: &Clip, count: usize) -> Vec<Pose> {
    let rest = Pose::rest(asset);
    let pose = |step: usize| {
        let time = clip.duration as f32 * step as f32 / (count - 1).max(1) as f32;
        let mut pose = rest.clone();
        for track in &clip.tracks {
            sample::apply(asset, track, time, &mut pose);
        }
        pose
    };
    (0..count).map(pose).collect()
}

/// The clips that have any keys.
pub(super) fn keyed_clips(asset: &Asset) -> impl Iterator<Item = &Clip> {
    asset.clips.iter().map(|clip| &**clip).filter(|clip| !clip.tracks.is_empty())
}

/// Whether the first clip starts in the rest pose, and that has turned bones, as a file has that was saved in its clip.
pub(super) fn starts_at_rest(asset: &Asset) -> bool {
    let Some(clip) = keyed_clips(asset).next() else { return false };
    let start = poses(asset, clip, 1).remove(0);
    let is_near = |node: NodeId, other: Quat| angle_between(asset.nodes[node].rest.rotation, other) < SAME_TURN;
    asset.node_ids().all(|node| is_near(node, start.rotation(node)))
        && clip.tracks.iter().any(|track| !is_near(track.node, Quat::IDENTITY))
}

/// A bone's turn from one pose to another.
pub(super) fn turn_between(from: &World, to: &World, bone: NodeId) -> Quat {
    nearest_rotation(to.nodes[bone].matrix3 * from.nodes[bone].matrix3.inverse()).unwrap_or_default()
}

/// Frames from all over a rig's first clips, in the model's space.
pub(crate) struct Frames {
    by_clip: Vec<Vec<World>>,
}

impl Frames {
    pub fn new(asset: &Asset) -> Self {
        let world = |pose: Pose| {
            let mut world = World::default();
            world.compose(asset, &pose, glam::Affine3A::IDENTITY);
            world
        };
        let worlds = |clip: &Clip| poses(asset, clip, FRAMES_SEEN).into_iter().map(world).collect();
        Self { by_clip: keyed_clips(asset).take(CLIPS_SEEN).map(worlds).collect() }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &World> {
        self.by_clip.iter().flatten()
    }

    /// The frames in which a foot is lowest while the body stands on it.
    pub fn planted(&self, [hip, foot]: [NodeId; 2], leg_length: f32, up: Vec3) -> Planted<'_> {
        let mut frames = Vec::new();
        for worlds in &self.by_clip {
            let is_standing =
                |world: &&World| (world.position(hip) - world.position(foot)).dot(up) > LEAST_HIP_HEIGHT * leg_length;
            let mut standing: Vec<&World> = worlds.iter().filter(is_standing).collect();
            standing.sort_by(|a, b| a.position(foot).dot(up).total_cmp(&b.position(foot).dot(up)));
            standing.truncate((FRAMES_SEEN as f32 * PLANTED_SHARE) as usize);
            frames.append(&mut standing);
        }
        Planted { frames, up }
    }
}

/// The frames in which one foot is flat on the floor. There may be none.
pub(crate) struct Planted<'a> {
    frames: Vec<&'a World>,
    up: Vec3,
}

impl Planted<'_> {
    pub(super) fn frames(&self) -> impl Iterator<Item = &World> {
        self.frames.iter().copied()
    }

    /// The direction of a bone, as it lies in `world`, that points up in these frames.
    pub fn up_of(&self, bone: NodeId, world: &World) -> Option<Vec3> {
        self.frames.iter().map(|frame| turn_between(frame, world, bone) * self.up).sum::<Vec3>().try_normalize()
    }

    /// A bone's mean height in these frames.
    pub(super) fn height_of(&self, bone: NodeId) -> Option<f32> {
        let heights = self.frames.iter().map(|frame| frame.position(bone).dot(self.up));
        (!self.frames.is_empty()).then(|| heights.sum::<f32>() / self.frames.len() as f32)
    }
}
