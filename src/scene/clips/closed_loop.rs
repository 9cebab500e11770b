//! A cut whose end is eased into its start.

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::clip::{Computed, Motion};
use super::scratch::Scratch;
use crate::anim::Pose;
use crate::anim::compose::model_world;
use crate::anim::looping::{Ends, Seam};
use crate::asset::Asset;
use crate::base::diagnostic::{Error, Result};
use crate::base::math::smoothstep;
use crate::body::character::Character;
use crate::scene::SceneClip;

/// A body that ends within this share of its height from its start has only drifted, and is brought back.
const LARGEST_DRIFT: f32 = 0.02;

#[derive(Debug)]
struct ClosedLoop {
    open: SceneClip,
    /// How many of the last frames are eased.
    frames: f64,
    character: Arc<Character>,
    seam: OnceLock<Seam>,
}

impl SceneClip {
    /// Whether its end is eased into its start.
    pub fn is_closed(&self) -> bool {
        self.computed_by::<ClosedLoop>().is_some()
    }

    /// How much of the gap between its end and its start is closed by some time.
    pub(in crate::scene) fn closing_share(&self, time: f64) -> f32 {
        let Some(closed) = self.computed_by::<ClosedLoop>() else { return 0.0 };
        smoothstep(1.0 - ((self.duration - time) * self.fps / closed.frames) as f32)
    }

    /// The clip with its last `frames` frames eased so that its end meets its start. Zero changes nothing.
    pub(in crate::scene) fn closed(self, frames: f64, character: &Arc<Character>) -> Result<Self> {
        let length = (self.duration * self.fps * 100.0).round() / 100.0;
        if !(0.0..=length).contains(&frames) {
            return Err(Error::new(format!("`close_loop` cannot be {frames} in a clip that lasts {length} frames"))
                .with_hint(format!("ease from 0 to {length} frames")));
        }
        if frames == 0.0 {
            return Ok(self);
        }
        let closed = ClosedLoop { open: self.clone(), frames, character: character.clone(), seam: OnceLock::new() };
        Ok(Self { motion: Motion::computed(closed), ..self })
    }
}

impl Computed for ClosedLoop {
    fn sample(&self, asset: &Asset, clips: &[SceneClip], time: f64, pose: &mut Pose, scratch: &mut Scratch) {
        self.open.sample(asset, clips, time, pose, scratch);
        let left = (self.open.duration - time) * self.open.fps;
        if left < self.frames {
            self.seam.get_or_init(|| self.measure(asset, clips)).close(pose, left as f32, self.frames as f32);
        }
    }

    fn heading(&self, clips: &[SceneClip]) -> f32 {
        self.open.heading(clips)
    }
}

impl ClosedLoop {
    fn measure(&self, asset: &Asset, clips: &[SceneClip]) -> Seam {
        let pose_at = |time: f64| {
            let mut pose = Pose::default();
            self.open.sample(asset, clips, time, &mut pose, &mut Scratch::default());
            pose
        };
        let step = 1.0 / self.open.fps;
        let end = self.open.duration;
        let ends =
            Ends { first: pose_at(0.0), second: pose_at(step), last_but_one: pose_at(end - step), last: pose_at(end) };
        let anatomy = self.character.anatomy();
        let travel = anatomy.trunk.hips.map_or(Vec3::ZERO, |hips| {
            let moved = model_world(asset, &ends.last).position(hips) - model_world(asset, &ends.first).position(hips);
            moved.reject_from(anatomy.up)
        });
        Seam::new(asset, &ends, if travel.length() > LARGEST_DRIFT * anatomy.height { travel } else { Vec3::ZERO })
    }
}
