//! A smooth passage in place of a range of bad frames.

use std::sync::OnceLock;

use glam::{Quat, Vec3};

use crate::anim::Pose;
use crate::asset::{Asset, NodeId};
use crate::base::math::{Transform, short_way, smoothstep};
use crate::scene::SceneClip;
use crate::scene::clips::scratch::Scratch;

/// The speed at either end is at most this many times the passage's mean, so that noise there makes no swing.
const FASTEST_END: f32 = 2.0;
/// An end that is this share of a frame outside its clip is beyond it.
const BEYOND: f64 = 0.25;

#[derive(Debug)]
pub(super) struct Bridge {
    /// `None` for all.
    bone: Option<NodeId>,
    /// Either may lie beyond the clip, and the other's pose then holds.
    times: [f64; 2],
    /// The poses a frame before it, at its two ends, and a frame after it.
    ends: OnceLock<[Pose; 4]>,
}

impl Bridge {
    /// `None` if it covers nothing of the clip, or has no end in it.
    pub fn new(bone: Option<NodeId>, times: [f64; 2], clip: &SceneClip) -> Option<Self> {
        let covers = times[0] < clip.duration && times[1] > 0.0;
        (covers && times.iter().any(|&time| is_in(clip, time))).then(|| Self { bone, times, ends: OnceLock::new() })
    }

    pub fn apply(&self, asset: &Asset, clips: &[SceneClip], clip: &SceneClip, time: f64, pose: &mut Pose) {
        let [from, to] = self.times;
        if time <= from || time >= to {
            return;
        }
        let ends = self.ends.get_or_init(|| {
            let step = clip.fps.recip();
            let times = match [from, to].map(|time| is_in(clip, time)) {
                [false, _] => [to; 4],
                [_, false] => [from; 4],
                _ => [from - step, from, to, to + step],
            };
            times.map(|time| {
                let mut pose = Pose::default();
                clip.sample(asset, clips, time, &mut pose, &mut Scratch::default());
                pose
            })
        });
        let share = ((time - from) / (to - from)) as f32;
        let frames = ((to - from) * clip.fps) as f32;
        for node in asset.node_ids().filter(|&node| self.bone.is_none_or(|bone| bone == node)) {
            let locals = ends.each_ref().map(|pose| pose.get(node));
            let first = locals[1];
            let places = [0, 1, 2].map(|step| locals[step + 1].translation - locals[step].translation);
            let turns = [0, 1, 2].map(|step| short_way(locals[step].rotation.conjugate() * locals[step + 1].rotation));
            let local = Transform {
                translation: first.translation + passage(places, frames, share),
                rotation: first.rotation * Quat::from_scaled_axis(passage(turns, frames, share)),
                scale: first.scale.lerp(locals[2].scale, share),
            };
            pose.set(node, local);
            for weight in asset.weight_range(node) {
                let [first, last] = [1, 2].map(|end| ends[end].weights[weight]);
                pose.weights[weight] = first + (last - first) * share;
            }
        }
    }
}

fn is_in(clip: &SceneClip, time: f64) -> bool {
    (-BEYOND / clip.fps..=clip.duration + BEYOND / clip.fps).contains(&time)
}

/// How far a value has come after a share of a passage that sets out and arrives at the speeds of the frames beside it.
fn passage([step_before, whole, step_after]: [Vec3; 3], frames: f32, share: f32) -> Vec3 {
    let [leaving, arriving] =
        [step_before, step_after].map(|step| (step * frames).clamp_length_max(FASTEST_END * whole.length()));
    let rest = 1.0 - share;
    whole * smoothstep(share) + (leaving * rest - arriving * share) * share * rest
}
