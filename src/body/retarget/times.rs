//! The times at which a retargeted clip has its keys.

use crate::asset::Clip;
use crate::body::posture::Physique;

/// Keys are at least this many to a second, on the source's own frames where it has as many.
const LEAST_RATE: f64 = 30.0;
/// Times that are less than this share of a frame apart are one.
const SAME_FRAME: f64 = 0.05;
/// The most poses of single bones that one clip is worked out in. A longer clip gets fewer keys to a second.
const MOST_BONE_POSES: f64 = 8e6;

/// The source's frames, or parts of them, and the times of any keys that lie between those.
pub(super) fn of_keys(source: &Physique, target: &Physique, clip: &Clip) -> Vec<f32> {
    let duration = clip.duration;
    let file = source.character.model.frame_rate;
    let own_rate = file.keyed_at.unwrap_or(file.rate.fps);
    // A foot that hangs from the root goes straight from key to key, while its leg swings in an arc.
    let has_loose_feet =
        target.anatomy().legs.iter().any(|leg| !target.asset().is_within(leg.limb.last(), leg.limb.upper));
    let least_rate = if has_loose_feet { 3.0 * LEAST_RATE } else { LEAST_RATE };
    let most_keys = MOST_BONE_POSES / (source.places.len() + target.places.len()) as f64;
    let rate = (own_rate * (least_rate / own_rate - 0.01).ceil().max(1.0)).min(most_keys / duration);
    // The last step may be short, but not so short that rounding decides it.
    let steps = (duration * rate - SAME_FRAME).ceil().max(0.0) as usize;
    let mut times: Vec<f32> = (0..steps).map(|step| (step as f64 / rate) as f32).chain([duration as f32]).collect();

    let densest = clip.tracks.iter().map(|track| &track.times).max_by_key(|times| times.len());
    let is_between = |&&time: &&f32| {
        let frame = f64::from(time) * rate;
        (frame - frame.round()).abs() > SAME_FRAME && frame > 0.0 && frame < duration * rate - SAME_FRAME
    };
    let between: Vec<f32> = densest.into_iter().flat_map(|times| times.iter()).filter(is_between).copied().collect();
    if ((times.len() + between.len()) as f64) < most_keys {
        times.extend(between);
        times.sort_by(f32::total_cmp);
        times.dedup();
    }
    times
}
