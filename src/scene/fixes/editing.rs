//! The edits that write fixes: a drag, a pin and a bridge.

use super::curve::{Change, Curve};
use super::naming::{bone_key, find_bone};
use crate::asset::NodeId;
use crate::scene::clips::patterns::in_full;
use crate::scene::document::{Fix, FixKey};
use crate::scene::{ClipId, ClipOrigin, ClipPatterns, Moment, Scene};

/// In seconds: how long a pin takes to get hold, and to let go.
const PIN_EASING: f64 = 0.12;

/// Where a change holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scope {
    /// At the nearest frame, and fading out over some seconds on each side. In a loop it goes on across the seam.
    Around { seconds: f64, is_loop: bool },
    /// Throughout the clips that some patterns choose.
    Clips(Vec<String>),
}

fn frame_of(key: &FixKey) -> f64 {
    key.frame.map_or(f64::NAN, |frame| frame.0)
}

impl Scene {
    /// The places in the document of the fixes that count this clip's frames: its own, and those of its take.
    pub(crate) fn fixes_of(&self, clip: ClipId) -> Vec<usize> {
        let take = if let ClipOrigin::Cut { take, .. } = self.clips[clip].origin { take } else { clip };
        let verdict = |fix: &Fix, clip: ClipId| {
            let alone = std::slice::from_ref(&self.clips[clip]);
            ClipPatterns::new(&in_full(&fix.clips, alone), alone).verdicts()[0]
        };
        let applies = |fix: &Fix| verdict(fix, clip).or_else(|| verdict(fix, take)) == Some(true);
        (0..self.document.fixes.len()).filter(|&entry| applies(&self.document.fixes[entry])).collect()
    }

    /// The bone that a fix changes in a moment's pose.
    pub(crate) fn fixed_bone(&self, fix: &Fix, moment: Moment) -> Option<NodeId> {
        Some(self.as_mirrored(find_bone(&self.character, fix.bone.as_ref()?).ok()?, moment))
    }

    /// A fix without keys of a bone as a moment shows it.
    fn new_fix(&self, clips: Vec<String>, bone: Option<NodeId>, moment: Moment) -> Fix {
        let bone = bone.map(|bone| bone_key(&self.character, self.as_mirrored(bone, moment)));
        Fix { clips, bone, ..Fix::default() }
    }

    /// Adds a move or a turn of a bone as a moment shows it, which is given in the world, to some fixes.
    pub(crate) fn key_change(&self, fixes: &mut Vec<Fix>, moment: Moment, bone: NodeId, change: Change, scope: &Scope) {
        let Some(clip) = moment.clip_id().map(|clip| &self.clips[clip]) else { return };
        let change = self.fix_axes(moment).to_own(change);
        let frame = clip.nearest_frame(moment.time);
        let [first, last] = clip.end_frames();
        let (clips, falloff, is_loop) = match scope {
            Scope::Clips(patterns) => (patterns.clone(), None, false),
            Scope::Around { seconds, is_loop } => {
                (vec![clip.name.clone()], Some((seconds * clip.fps).round().max(1.0)), *is_loop)
            }
        };
        let wrap = is_loop && falloff.is_some_and(|falloff| frame - falloff < first || frame + falloff > last);
        let suits = |fix: &Fix| {
            let is_plain = fix.pin.is_none() && !fix.bridge && fix.ordered_keys().is_ok();
            let is_alike = is_plain && fix.keys[0].frame.is_some() == falloff.is_some() && (fix.wrap || !wrap);
            is_alike && fix.clips == clips && self.fixed_bone(fix, moment) == Some(bone)
        };
        let place = fixes.iter().rposition(suits).unwrap_or(fixes.len());
        if place == fixes.len() {
            fixes.push(Fix { wrap, ..self.new_fix(clips, Some(bone), moment) });
        }
        let fix = &mut fixes[place];
        match falloff {
            None => fix.keys = vec![fix.keys.first().map_or(Change::NONE, Change::of_key).then(change).as_key(None)],
            Some(falloff) => {
                let sides = [frame - falloff, frame + falloff];
                add_at(fix, frame, if fix.wrap { sides } else { sides.map(|side| side.clamp(first, last)) }, change);
            }
        }
    }

    /// A fix that holds a bone, as a moment shows it, to something from one frame to another.
    pub(crate) fn pin(&self, moment: Moment, bone: NodeId, anchor: String, [from, to]: [f64; 2]) -> Option<Fix> {
        let clip = &self.clips[moment.clip_id()?];
        let [first, last] = clip.end_frames();
        let easing = (PIN_EASING * clip.fps).round().max(1.0);
        let holding = |frame: f64| FixKey { hold: 1.0, ..FixKey::at(frame) };
        let mut keys = vec![holding(from), holding(to)];
        keys.dedup();
        keys.splice(..0, (from > first).then(|| FixKey::at((from - easing).max(first))));
        keys.extend((to < last).then(|| FixKey::at((to + easing).min(last))));
        Some(Fix { pin: Some(anchor), keys, ..self.new_fix(vec![clip.name.clone()], Some(bone), moment) })
    }

    /// A fix that replaces some frames of a bone, or of the whole body, by a passage between those on both sides.
    pub(crate) fn bridge(&self, moment: Moment, bone: Option<NodeId>, [from, to]: [f64; 2]) -> Option<Fix> {
        let name = self.clips[moment.clip_id()?].name.clone();
        let keys = vec![FixKey::at(from - 1.0), FixKey::at(to + 1.0)];
        Some(Fix { bridge: true, keys, ..self.new_fix(vec![name], bone, moment) })
    }
}

/// Adds a change at a frame. A new key gets one on each side, unless there is one already, so that nothing beyond moves.
fn add_at(fix: &mut Fix, frame: f64, sides: [f64; 2], change: Change) {
    fix.keys.sort_by(|a, b| frame_of(a).total_cmp(&frame_of(b)));
    let curve = Curve::new(fix.keys.iter().map(|key| (frame_of(key), Change::of_key(key))));
    let is_new = fix.keys.iter().all(|key| frame_of(key) != frame);
    for side in sides.into_iter().filter(|&side| is_new && side != frame) {
        if !fix.keys.iter().any(|key| (side.min(frame)..=side.max(frame)).contains(&frame_of(key))) {
            fix.keys.push(curve.at(side).as_key(Some(side)));
        }
    }
    fix.keys.retain(|key| frame_of(key) != frame);
    fix.keys.push(curve.at(frame).then(change).as_key(Some(frame)));
    fix.keys.sort_by(|a, b| frame_of(a).total_cmp(&frame_of(b)));
}
