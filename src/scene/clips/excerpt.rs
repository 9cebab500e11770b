//! A range of a take's frames as a clip of its own.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::clip::{ClipOrigin, FRAME_SLACK, SceneClip};
use crate::base::diagnostic::{Error, Result};
use crate::body::character::Character;
use crate::scene::document::Cut;

/// How many times as fast as its take a cut may play.
pub(crate) const SPEEDS: RangeInclusive<f64> = 0.05..=20.0;

impl SceneClip {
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
