//! Which stretches of other clips a cut, a blend or a layered procedural clip plays. Events and moves follow these.

use crate::scene::document::BlendKind;
use crate::scene::{ClipId, ClipOrigin, SceneClip};

/// A clip of a few frames under a layer of an hour would otherwise repeat its events without end.
const MOST_REPEATS: usize = 256;

/// A stretch of an earlier clip, as a later one plays it. All times are seconds.
#[derive(Clone, Copy, Debug)]
pub(in crate::scene) struct Passage {
    pub source: ClipId,
    /// The stretch, in the source's time.
    pub from: f64,
    pub to: f64,
    /// When `from` plays.
    pub at: f64,
    pub speed: f64,
    /// How long it takes to replace what played before.
    pub fade: f64,
    /// Whether what played before goes on beneath it.
    pub is_layer: bool,
}

impl Passage {
    fn opening(source: ClipId, to: f64) -> Self {
        Self { source, from: 0.0, to, at: 0.0, speed: 1.0, fade: 0.0, is_layer: false }
    }

    /// When a time of the source plays.
    pub fn played(&self, time: f64) -> f64 {
        (time - self.from) / self.speed + self.at
    }
}

impl SceneClip {
    /// In the order in which they take over.
    pub(in crate::scene) fn passages(&self, clips: &[Self]) -> Vec<Passage> {
        if let ClipOrigin::Cut { take, .. } = self.origin {
            let [from, to] = self.span_in(&clips[take]);
            return vec![Passage { from, speed: self.speed(clips), ..Passage::opening(take, to) }];
        }
        let Some(blend) = self.blend() else {
            let base = self.generator().and_then(|generator| generator.base);
            return base.map_or(Vec::new(), |base| self.repeats(clips, base));
        };
        let is_layer = blend.kind != BlendKind::Crossfade;
        let mut passages = if is_layer || blend.weight < 1.0 {
            self.repeats(clips, blend.base)
        } else {
            vec![Passage::opening(blend.base, blend.start + blend.fade)]
        };
        // A crossfade's base holds its last pose instead of repeating.
        passages.truncate(if is_layer { usize::MAX } else { 1 });
        if blend.weight > 0.0 {
            let whole = Passage::opening(blend.clip, clips[blend.clip].duration);
            passages.push(Passage { at: blend.start, fade: blend.fade, is_layer, ..whole });
        }
        passages
    }

    /// A base clip, played again and again for as long as this one lasts.
    fn repeats(&self, clips: &[Self], base: ClipId) -> Vec<Passage> {
        let length = clips[base].duration;
        let count = if length > 0.0 { (self.duration / length - 1e-6).ceil() as usize } else { 1 };
        let repeat = |round: usize| {
            let at = round as f64 * length;
            Passage { at, ..Passage::opening(base, length.min(self.duration - at)) }
        };
        (0..count.clamp(1, MOST_REPEATS)).map(repeat).collect()
    }
}
