//! The contacts that retargeting has carried over to a clip, and the switching off of one.

use std::path::PathBuf;

use crate::body::retarget::CarriedContact;
use crate::scene::document::{Document, Release, Retargeting};
use crate::scene::{AddedFile, ClipId, ClipOrigin, Scene};

/// In parts of the height: a contact that is missed by more than this shows.
const VISIBLE_MISS: f32 = 0.015;
/// A clip with no more poses of bones than this is retargeted in about the time of a frame or two.
const QUICK_BONE_POSES: f64 = 15_000.0;

/// A contact in a clip or in a cut of it.
#[derive(Clone, Debug)]
pub(crate) struct ClipContact {
    pub carried: CarriedContact,
    /// In seconds from that clip's start.
    pub time: f64,
    pub until: f64,
    /// In metres, if the character stays visibly short of it.
    pub miss: Option<f32>,
    file: PathBuf,
    clip_in_file: String,
}

impl Scene {
    /// The added take that a clip is, or is cut from: its file, its place there, and when in it the clip starts.
    pub(in crate::scene) fn added_take(&self, clip: ClipId) -> Option<(&AddedFile, usize, f64)> {
        let clip = &self.clips[clip];
        let take = if let ClipOrigin::Cut { take, .. } = clip.origin { &self.clips[take] } else { clip };
        let ClipOrigin::Added { file, place } = &take.origin else { return None };
        Some((file, *place, clip.span_in(take)[0]))
    }

    /// Empty unless the clip is retargeted.
    pub(crate) fn carried_contacts(&self, clip: ClipId) -> Vec<ClipContact> {
        let Some((file, place, start)) = self.added_take(clip) else { return Vec::new() };
        let duration = self.clips[clip].duration;
        let scale = self.placement.matrix3.x_axis.length();
        let speed = self.clips[clip].speed(&self.clips);
        let within = |carried: &CarriedContact| {
            let [time, until] =
                [carried.span.start(), carried.span.end()].map(|&time| (f64::from(time) - start) / speed);
            (until >= 0.0 && time <= duration).then(|| ClipContact {
                time: time.max(0.0),
                until: until.min(duration),
                miss: (carried.miss > VISIBLE_MISS * self.anatomy().height).then_some(carried.miss * scale),
                carried: carried.clone(),
                file: file.path().clone(),
                clip_in_file: file.source.asset().clips[place].name.clone(),
            })
        };
        file.contacts(place).iter().filter_map(within).collect()
    }

    /// Whether a clip has been retargeted, or needs not be.
    #[cfg(feature = "app")]
    pub(crate) fn is_retargeted_already(&self, clip: ClipId) -> bool {
        self.added_take(clip).is_none_or(|(file, place, _)| file.is_baked(place))
    }

    /// Whether playing a clip would first take a noticeable time, because it is long and has yet to be retargeted.
    pub(crate) fn is_slow_to_start(&self, clip: ClipId) -> bool {
        self.added_take(clip).is_some_and(|(file, place, _)| {
            let source = &file.source.model;
            let frames = source.asset.clips[place].duration * source.frame_rate.rate.fps;
            !file.is_baked(place) && frames * self.asset().nodes.len() as f64 > QUICK_BONE_POSES
        })
    }
}

impl ClipContact {
    /// Switches it off in a document, or on again.
    pub fn toggle(&self, document: &mut Document) {
        let mut table = match document.retargeting_place(Some(&self.file)) {
            Some(place) => document.retargeting[place].clone(),
            None => Retargeting { file: Some(self.file.clone()), ..Retargeting::default() },
        };
        let CarriedContact { bearer, span, is_released, .. } = &self.carried;
        let part = bearer.to_string();
        if *is_released {
            let is_within = |time: f64| self.carried.includes(time as f32);
            table.release.retain(|other| {
                other.clip != self.clip_in_file || other.part != part || !other.time.is_none_or(is_within)
            });
        } else {
            let middle = f64::from(span.start().midpoint(*span.end()));
            table.release.push(Release {
                clip: self.clip_in_file.clone(),
                part,
                time: Some((middle * 1000.0).round() / 1000.0),
            });
        }
        document.set_retargeting(table);
    }
}
