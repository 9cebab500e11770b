//! One clip of a scene, whatever it is made from.

use std::any::Any;
use std::collections::HashSet;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

use super::scratch::Scratch;
use crate::anim::{Pose, Sampler};
use crate::asset::{Asset, Clip, ClipEvent, ClipMarks, Track};
use crate::base::diagnostic::{Error, Result, bail};
use crate::base::io::text;
use crate::base::limits;
use crate::scene::document::definitions::Definition;
use crate::scene::{AddedFile, ClipId};

/// How far a frame number may lie outside a take, to allow for rounded key times.
pub(super) const FRAME_SLACK: f64 = 0.02;
/// Each level of blends samples up to three clips, so depth has to be bounded.
const DEEPEST_BLEND: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ClipOrigin {
    Model,
    /// `place` is the clip's among those of the file.
    Added {
        file: Arc<AddedFile>,
        place: usize,
    },
    /// A part of another clip, named in a definitions file or in the scene.
    Cut {
        take: ClipId,
        definitions: Option<PathBuf>,
    },
    Procedural,
    Blend,
}

impl ClipOrigin {
    pub fn added_file(&self) -> Option<&Arc<AddedFile>> {
        if let Self::Added { file, .. } = self { Some(file) } else { None }
    }
}

/// What a clip plays.
#[derive(Clone, Debug)]
pub(in crate::scene) enum Motion {
    /// `offset` is the time in the keys at which the clip starts.
    Keys {
        sampler: Arc<Sampler>,
        offset: f64,
    },
    Computed(Arc<dyn Computed>),
}

impl Motion {
    pub fn computed(motion: impl Computed) -> Self {
        Self::Computed(Arc::new(motion))
    }
}

/// A motion that is worked out, by a formula or from other clips.
pub(in crate::scene) trait Computed: Any + Debug + Send + Sync + RefUnwindSafe {
    /// Writes the local pose at a time within the clip.
    fn sample(&self, asset: &Asset, clips: &[SceneClip], time: f64, pose: &mut Pose, scratch: &mut Scratch);

    /// How many blends and layers lie under it.
    fn depth(&self) -> usize {
        0
    }

    /// How far the clip's own `heading` turns it, in radians.
    fn heading(&self, _clips: &[SceneClip]) -> f32 {
        0.0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SceneClip {
    pub name: String,
    pub duration: f64,
    /// Where the clip starts on its file's timeline, in seconds.
    pub start: f64,
    pub fps: f64,
    pub origin: ClipOrigin,
    pub(in crate::scene) motion: Motion,
    /// What its file or its definitions file says of it. [`super::Scene::events`] has all its events.
    pub(in crate::scene) marks: ClipMarks,
}

impl SceneClip {
    pub(super) fn keyed(name: String, sampler: &Arc<Sampler>, fps: f64, origin: ClipOrigin) -> Self {
        let motion = Motion::Keys { sampler: sampler.clone(), offset: 0.0 };
        Self { start: sampler.original.start, ..Self::computed(name, sampler.original.duration, fps, origin, motion) }
    }

    pub(in crate::scene) fn computed(
        name: String,
        duration: f64,
        fps: f64,
        origin: ClipOrigin,
        motion: Motion,
    ) -> Self {
        Self { name, duration, start: 0.0, fps, origin, motion, marks: ClipMarks::default() }
    }

    /// The animator's frame number at a time of the clip.
    pub fn frame_at(&self, time: f64) -> f64 {
        (self.start + time) * self.fps
    }

    /// The time of the clip at the animator's frame number.
    pub fn time_of(&self, frame: f64) -> f64 {
        (frame / self.fps - self.start).max(0.0)
    }

    /// As [`SceneClip::time_of`], for a frame that has to lie in the clip.
    pub fn time_within(&self, frame: f64) -> Result<f64> {
        let first = self.frame_at(0.0);
        let last = self.frame_at(self.duration);
        if frame < first - FRAME_SLACK || frame > last + FRAME_SLACK {
            let [first, last, fps] = [first, last, self.fps].map(|number| (number * 100.0).round() / 100.0);
            let message = format!(
                "frame {frame} lies outside clip `{}`, which has frames {first} to {last} at {fps} fps",
                self.name
            );
            return Err(
                Error::new(message).with_hint("count frames as on the timeline, where a cut keeps its take's numbers")
            );
        }
        Ok(self.time_of(frame).min(self.duration))
    }

    /// How many times as fast as its take it plays.
    pub fn speed(&self, clips: &[Self]) -> f64 {
        if let ClipOrigin::Cut { take, .. } = self.origin { self.fps / clips[take].fps } else { 1.0 }
    }

    /// The times of its take at which a cut starts and ends.
    pub fn span_in(&self, take: &Self) -> [f64; 2] {
        let speed = self.fps / take.fps;
        let from = self.start * speed - take.start;
        [from, from + self.duration * speed]
    }

    /// Its first and last frame, to a hundredth.
    pub fn end_frames(&self) -> [f64; 2] {
        [0.0, self.duration].map(|time| (self.frame_at(time) * 100.0).round() / 100.0)
    }

    /// The whole frame of it that is nearest to a time.
    pub fn nearest_frame(&self, time: f64) -> f64 {
        let [first, last] = self.end_frames();
        self.frame_at(time).round().min(last.floor()).max(first.ceil().min(last))
    }

    /// The whole frame numbers that lie in the clip.
    pub fn whole_frames(&self) -> impl Iterator<Item = f64> + use<> {
        let first = (self.frame_at(0.0) - FRAME_SLACK).ceil() as i64;
        let last = (self.frame_at(self.duration) + FRAME_SLACK).floor() as i64;
        (first..=last).map(|frame| frame as f64)
    }

    /// The number of steps of one frame from the start to the end, the last of which may be short.
    pub fn steps(&self) -> usize {
        (self.duration * self.fps - FRAME_SLACK).ceil().max(0.0) as usize
    }

    /// The time after some steps of one frame.
    pub fn time_at_step(&self, step: usize) -> f64 {
        (step as f64 / self.fps).min(self.duration)
    }

    /// The keys that the clip plays, and the time in them at which it starts. `None` for a computed clip.
    pub fn keys(&self) -> Option<(&Clip, f64)> {
        match &self.motion {
            Motion::Keys { sampler, offset } => Some((&sampler.clip, *offset)),
            _ => None,
        }
    }

    /// Whether any key differs from another. Exporters often write a take even for a model that stands still.
    pub fn moves(&self) -> bool {
        match &self.motion {
            Motion::Keys { sampler, .. } => !sampler.original.tracks.iter().all(Track::is_constant),
            _ => true,
        }
    }

    /// Writes the clip's local pose. Outside the clip, its nearest end holds.
    pub(in crate::scene) fn sample(
        &self,
        asset: &Asset,
        clips: &[Self],
        time: f64,
        pose: &mut Pose,
        scratch: &mut Scratch,
    ) {
        let time = time.max(0.0).min(self.duration);
        match &self.motion {
            Motion::Keys { sampler, offset } => sampler.sample(asset, (offset + time) as f32, pose),
            Motion::Computed(motion) => motion.sample(asset, clips, time, pose, scratch),
        }
    }

    fn computation(&self) -> Option<&dyn Computed> {
        if let Motion::Computed(motion) = &self.motion { Some(motion.as_ref()) } else { None }
    }

    /// What works the clip out, if that is of this kind.
    pub(super) fn computed_by<T: Computed>(&self) -> Option<&T> {
        (self.computation()? as &dyn Any).downcast_ref()
    }

    /// How far its own `heading` turns it, in radians.
    pub(in crate::scene) fn heading(&self, clips: &[Self]) -> f32 {
        self.computation().map_or(0.0, |motion| motion.heading(clips))
    }

    /// The time of the clip that shows when it repeats under a longer layer, as a run goes on under an attack.
    pub(in crate::scene) fn repeated(&self, time: f64) -> f64 {
        if time > self.duration && self.duration > 0.0 { time % self.duration } else { time }
    }

    /// Whether these are the clip's first and last frames.
    pub(super) fn spans(&self, [first, last]: [f64; 2]) -> bool {
        (first - self.frame_at(0.0)).abs() <= FRAME_SLACK && (last - self.frame_at(self.duration)).abs() <= FRAME_SLACK
    }

    /// Takes on what a definitions file says of it besides its frames.
    pub(super) fn mark(&mut self, definition: &Definition) {
        self.marks.loops |= definition.loops;
        // A model that was exported with its events has them already.
        let own: HashSet<String> = self.marks.events.iter().map(|event| event.name.clone()).collect();
        for event in definition.events.iter().filter(|event| !own.contains(&event.name)) {
            self.marks.events.push(ClipEvent {
                name: event.name.clone(),
                time: event.phase * self.duration,
                until: None,
            });
        }
    }
}

pub(in crate::scene) fn find(clips: &[SceneClip], name: &str) -> Result<ClipId> {
    // Blender's FBX takes are called `Armature|Walk`; the part after the bar will do where it is unique.
    let mut by_ending = ClipId::all(clips)
        .filter(|&clip| clips[clip].name.rsplit('|').next().is_some_and(|ending| text::same(ending, name)));
    crate::scene::position("clip", name, clips.iter().map(|clip| clip.name.as_str()))
        .map(ClipId::new)
        .or_else(|error| by_ending.next().filter(|_| by_ending.next().is_none()).ok_or(error))
}

/// Fails unless one more clip, of this name, can be added.
pub(in crate::scene) fn ensure_free(clips: &[SceneClip], name: &str) -> Result<()> {
    limits::CLIPS.check(clips.len() + 1)?;
    match clips.iter().any(|clip| clip.name == name) {
        true => Err(Error::new(format!("there is already a clip named `{name}`")).with_hint("choose another name")),
        false => Ok(()),
    }
}

/// The depth of a motion that samples these clips.
pub(super) fn depth_above(clips: &[SceneClip], sampled: impl IntoIterator<Item = ClipId>) -> Result<usize> {
    let above = |clip: ClipId| 1 + clips[clip].computation().map_or(0, Computed::depth);
    let depth = sampled.into_iter().map(above).max().unwrap_or(0);
    if depth > DEEPEST_BLEND {
        bail!("blends of blends may be {DEEPEST_BLEND} deep");
    }
    Ok(depth)
}
