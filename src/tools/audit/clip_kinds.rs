//! What kind of clip is being judged: a loop, one in the air, one that travels, or a take of several moves.

use std::ops::RangeInclusive;

use super::point_cloud::PointCloud;
use crate::base::io::text;
use crate::base::words::Words;
use crate::scene::{ClipId, ClipOrigin, Moment, Scene};

/// A body that gets farther than this part of its size travels, rather than playing on the spot.
pub(super) const TRAVEL: f32 = 0.15;

/// Words in the names of clips that repeat.
const LOOPING: [&str; 17] = [
    "loop", "cycle", "idle", "walk", "run", "running", "jog", "jogging", "sprint", "strafe", "trot", "gallop", "swim",
    "fly", "flying", "crawl", "cruise",
];
/// Words that make such a clip a way into or out of the loop.
const ONCE: [&str; 15] = [
    "to", "start", "stop", "end", "enter", "exit", "in", "out", "turn", "land", "jump", "attack", "hit", "death",
    "break",
];
/// Words in the names of clips in which the game holds the character up, so that no floor is under it.
const OFF_THE_GROUND: [&str; 11] =
    ["jump", "air", "fall", "fly", "flying", "flap", "glide", "swim", "dive", "climb", "hang"];

pub(crate) fn loops(scene: &Scene, clip: ClipId) -> bool {
    let name = &scene.clips[clip].name;
    match &scene.document.check.loops {
        Some(patterns) => patterns.iter().any(|pattern| text::matches(pattern, name)),
        None if scene.export_settings(clip).loops || scene.clips[clip].is_closed() => true,
        None => {
            let words = Words::of(name);
            words.has_stem(&["loop"]) || words.has_stem(&LOOPING) && !words.has_stem(&ONCE)
        }
    }
}

pub(crate) fn is_off_the_ground(scene: &Scene, clip: ClipId) -> bool {
    let name = &scene.clips[clip].name;
    match &scene.document.check.airborne {
        Some(patterns) => patterns.iter().any(|pattern| text::matches(pattern, name)),
        None => {
            let words = Words::of(name);
            words.has_stem(&OFF_THE_GROUND) && !words.has_stem(&["land"])
        }
    }
}

pub(super) fn travels(scene: &Scene, body: &PointCloud, clip: ClipId) -> bool {
    scene.travel(clip, false).length() > TRAVEL * body.size
}

/// A cut, as a part of its take.
pub(super) struct Cut {
    pub clip: ClipId,
    /// In the take's time.
    pub times: RangeInclusive<f64>,
}

/// The cuts of the clip that plays.
pub(super) fn cuts(scene: &Scene, moment: Moment) -> Vec<Cut> {
    let cut = |clip: ClipId| match scene.clips[clip].origin {
        ClipOrigin::Cut { take, .. } if Some(take) == moment.clip_id() => {
            let [start, end] = scene.clips[clip].span_in(&scene.clips[take]);
            Some(Cut { clip, times: start..=end })
        }
        _ => None,
    };
    scene.clip_ids().filter_map(cut).collect()
}

/// Whether a step of a take enters or leaves one of its cuts. There one move ends and another begins.
pub(super) fn is_seam(cuts: &[Cut], from: f64, to: f64) -> bool {
    let slack = 0.25 * (to - from);
    cuts.iter().any(|cut| {
        (from + slack..to + slack).contains(cut.times.start()) || (from - slack..to - slack).contains(cut.times.end())
    })
}
