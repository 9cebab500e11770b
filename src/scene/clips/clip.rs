//! One clip of a scene, whatever it is made from.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::motion::{Motion, Scratch};
use crate::anim::{Pose, Sampler};
use crate::asset::{Asset, Clip, ClipEvent, ClipMarks, Track};
use crate::base::diagnostic::{Error, Result};
use crate::base::io::text;
use crate::base::limits;
use crate::body::character::Character;
use crate::scene::document::Cut;
use crate::scene::document::definitions::Definition;
use crate::scene::{AddedFile, ClipId};

/// How far a frame number may lie outside a take, to allow for rounded key times.
const FRAME_SLACK: f64 = 0.02;
/// How many times as fast as its take a cut may play.
pub(crate) const SPEEDS: RangeInclusive<f64> = 0.05..=20.0;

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
        self.motion.sample(asset, clips, time.max(0.0).min(self.duration), pose, scratch);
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

    /// A cut that is faster has more frames a second, and so keeps its take's numbers.
    pub(super) fn cut(&self, name: &str, cut: &Cut, origin: ClipOrigin, character: &Arc<Character>) -> Result<Self> {
        let [first, last] = cut.frames.map(|frame| frame.0);
        let speed = cut.speed.unwrap_or(1.0);
        let start = self.frame_at(0.0);
        let end = self.frame_at(self.duration);
        if first > last {
            return Err(Error::new(format!("the range {first} to {last} runs backwards"))
                .with_hint("put the first frame first"));
        }
        if !SPEEDS.contains(&speed) {
            return Err(Error::new(format!("`speed` lies between {} and {}", SPEEDS.start(), SPEEDS.end()))
                .with_hint("2.0 plays it twice as fast"));
        }
        if first < start - FRAME_SLACK || last > end + FRAME_SLACK {
            let [start, end, fps] = [start, end, self.fps].map(|number| (number * 100.0).round() / 100.0);
            let message = format!(
                "frames {first} to {last} lie outside take `{}`, which has frames {start} to {end} at {fps} fps",
                self.name
            );
            return Err(Error::new(message).with_hint("correct the range, or set the frame rate with `--fps` or `fps`"));
        }
        let motion = self.excerpt(first / self.fps - self.start, speed, character);
        let fps = self.fps * speed;
        Ok(Self { start: first / fps, ..Self::computed(name.to_owned(), (last - first) / fps, fps, origin, motion) })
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
