//! Parts of a prop that the other hand takes hold of: a magazine that it carries, or a string that it draws.

use std::sync::{Arc, OnceLock};

use glam::Affine3A;

use crate::base::math::smoothstep;
use crate::body::anatomy::Spot;
use crate::props::MovingPart;
use crate::props::drawing::Archery;
use crate::scene::document::BlendKind;
use crate::scene::{ClipId, ClipOrigin, SceneClip};

/// In seconds: how long a string takes to fly home.
const RELEASE: f64 = 0.04;

/// One part in the hand, during one clip.
#[derive(Clone, Debug)]
pub(crate) struct Grab {
    pub part: MovingPart,
    pub clip: ClipId,
    /// When the hand has it, in seconds. Empty until it is needed, unless the scene says.
    pub(super) spans: OnceLock<Vec<[f64; 2]>>,
    /// What the clip does with the string, if its name or the scene says. Else its motion tells.
    pub(super) archery: Option<Archery>,
    /// In seconds.
    pub(super) blend: f64,
    /// The middle of the hand, and the same in a mirrored pose.
    pub(super) palms: [Spot; 2],
    /// Where a carried part lies in the frame of the palm's bone, for either. Empty until it is needed.
    pub(super) seats: [OnceLock<Affine3A>; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grabs {
    pub all: Arc<[Grab]>,
    /// For each clip, whether it plays any. Empty if there are none.
    by_clip: Vec<bool>,
}

impl Grabs {
    pub(super) fn new(all: Vec<Grab>, clips: &[SceneClip]) -> Self {
        let mut by_clip = Vec::new();
        for (id, clip) in ClipId::enumerate(clips).filter(|_| !all.is_empty()) {
            let inherits = clip.passages(clips).iter().any(|passage| by_clip[passage.source]);
            by_clip.push(inherits || all.iter().any(|grab| grab.clip == id));
        }
        Self { all: all.into(), by_clip }
    }

    /// Whether the hand is away with a part during a clip.
    pub(super) fn carries_in(&self, clip: ClipId) -> bool {
        self.moves_in(clip) && self.all.iter().any(|grab| grab.part.string.is_none())
    }

    pub fn moves_in(&self, clip: ClipId) -> bool {
        self.by_clip.get(clip.index()) == Some(&true)
    }
}

impl Grab {
    /// How much the hand has the part at a time of any clip, from 0 to 1. `spans` is asked only if that plays this one.
    pub(super) fn share<'a>(
        &self,
        clips: &[SceneClip],
        id: ClipId,
        time: f64,
        spans: &impl Fn() -> &'a [[f64; 2]],
    ) -> f32 {
        let clip = &clips[id];
        let time = time.max(0.0).min(clip.duration);
        if id == self.clip {
            return spans().iter().map(|&span| self.share_of(span, time)).fold(0.0, f32::max);
        }
        let of = |source: ClipId, time: f64| self.share(clips, source, time, spans);
        match (&clip.origin, clip.blend()) {
            (&ClipOrigin::Cut { take, .. }, _) => of(take, clips[take].time_of(clip.frame_at(time))),
            (_, Some(blend)) => {
                let amount = blend.amount(clips, time);
                let base = of(blend.base, blend.base_time(clips, time));
                let over = amount * of(blend.clip, time - blend.start);
                if blend.kind == BlendKind::Crossfade { (1.0 - amount) * base + over } else { base.max(over) }
            }
            _ => clip.generator().and_then(|it| it.base).map_or(0.0, |base| of(base, clips[base].repeated(time))),
        }
    }

    /// A magazine is back in its place by the last frame. A string leaves the hand only then, and may be held from the
    /// clip's start.
    fn share_of(&self, [first, last]: [f64; 2], time: f64) -> f32 {
        let ramp = |elapsed: f64, over: f64| {
            if over > 0.0 { smoothstep((elapsed / over) as f32) } else { f32::from(elapsed >= 0.0) }
        };
        if self.part.string.is_none() {
            return ramp(time - first, self.blend).min(ramp(last - time, self.blend));
        }
        ramp(time - first, if first > 0.0 { self.blend } else { 0.0 }).min(ramp(last + RELEASE - time, RELEASE))
    }
}
