//! What is done to a take or a cut as a whole: cleaning it, bridging bad frames, turning it, and changing its speed.

mod bridge;
mod filters;
mod placing;
mod stepping;

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use self::bridge::Bridge;
use self::filters::Filters;
use self::placing::{Placement, Placing};
use self::stepping::Steps;
use super::clip::{Computed, Motion, find};
use super::patterns::{ClipPatterns, in_full};
use super::scratch::Scratch;
use crate::anim::{Pose, Sampler};
use crate::asset::Asset;
use crate::base::diagnostic::{Error, Result};
use crate::body::character::Character;
use crate::scene::document::{Cleaning, Document};
use crate::scene::fixes::find_bone;
use crate::scene::problem::Notes;
use crate::scene::{ClipOrigin, SceneClip, Section};

/// In seconds.
pub(crate) const SMOOTHINGS: RangeInclusive<f64> = 0.0..=0.5;

#[derive(Debug)]
enum Treatment {
    /// A stretch of a take, from a time of it on, at a speed.
    Excerpt {
        from: f64,
        speed: f64,
    },
    Bridges(Vec<Bridge>),
    Filters(Filters, OnceLock<Sampler>),
    Placing(Placing, OnceLock<Placement>),
    Stepping(OnceLock<Steps>),
}

#[derive(Debug)]
struct Treated {
    before: SceneClip,
    treatment: Treatment,
    character: Arc<Character>,
}

impl Computed for Treated {
    fn heading(&self, clips: &[SceneClip]) -> f32 {
        match &self.treatment {
            Treatment::Placing(placing, placement) => {
                placement.get_or_init(|| placing.measure(&self.character, clips, &self.before)).angle
            }
            Treatment::Stepping(_) => self.before.heading(clips),
            _ => 0.0,
        }
    }

    fn sample(&self, asset: &Asset, clips: &[SceneClip], time: f64, pose: &mut Pose, scratch: &mut Scratch) {
        let Self { before, character, .. } = self;
        match &self.treatment {
            Treatment::Excerpt { from, speed } => before.sample(asset, clips, from + time * speed, pose, scratch),
            Treatment::Bridges(bridges) => {
                before.sample(asset, clips, time, pose, scratch);
                for bridge in bridges {
                    bridge.apply(asset, clips, before, time, pose);
                }
            }
            Treatment::Filters(filters, keys) => {
                let filter =
                    || Sampler::new(Arc::new(filters.apply(character, before.baked(asset, clips), before.fps)));
                keys.get_or_init(filter).sample(asset, time as f32, pose);
            }
            Treatment::Placing(placing, placement) => {
                before.sample(asset, clips, time, pose, scratch);
                placement.get_or_init(|| placing.measure(character, clips, before)).apply(asset, pose);
            }
            Treatment::Stepping(steps) => {
                before.sample(asset, clips, time, pose, scratch);
                let steps = steps.get_or_init(|| Steps::find(character, clips, before));
                steps.apply(asset, character, time * before.fps, pose, &mut scratch.world);
            }
        }
    }
}

impl SceneClip {
    fn treated(self, treatment: Treatment, character: &Arc<Character>) -> Self {
        let treated = Treated { before: self.clone(), treatment, character: character.clone() };
        Self { motion: Motion::computed(treated), ..self }
    }

    /// What a cut of this take plays, which starts at a time of it.
    pub(super) fn excerpt(&self, from: f64, speed: f64, character: &Arc<Character>) -> Motion {
        match &self.motion {
            Motion::Keys { sampler, offset } if speed == 1.0 => {
                Motion::Keys { sampler: sampler.clone(), offset: offset + from }
            }
            _ => self.clone().treated(Treatment::Excerpt { from, speed }, character).motion,
        }
    }

    /// The clip with each foot lifted where it would drag.
    pub(super) fn stepping(self, character: &Arc<Character>) -> Self {
        self.treated(Treatment::Stepping(OnceLock::new()), character)
    }

    /// The take or the cut with all that the document has done to it, but for a cut's own keys.
    pub(super) fn cleaned(mut self, document: &Document, character: &Arc<Character>, notes: &mut Notes) -> Self {
        let (name, cleaning) = self.entry(document.clean.iter()).filter(|_| !document.as_authored).unzip();
        let Cleaning { despike, smooth, ground, close_loop } = cleaning.copied().unwrap_or_default();
        let name = name.map_or("", String::as_str);
        let bridges = self.bridges(document, character);
        if !bridges.is_empty() && !document.as_authored && self.moves() {
            self = self.treated(Treatment::Bridges(bridges), character);
        }
        if (despike || smooth != 0.0)
            && notes.keep(Section::Clean, &[name], self.ensure_filterable(character.asset(), smooth)).is_some()
        {
            self = self.treated(Treatment::Filters(Filters { despike, smooth }, OnceLock::new()), character);
        }
        let heading = self.entry(document.root_motion.iter()).and_then(|(_, motion)| motion.heading);
        for placing in ground.then_some(Placing::OnFloor).into_iter().chain(heading.map(Placing::Heading)) {
            self = self.treated(Treatment::Placing(placing, OnceLock::new()), character);
        }
        let closed = self.clone().closed(close_loop.map_or(0.0, |frames| frames.0), character);
        notes.keep(Section::Clean, &[name, "close_loop"], closed).unwrap_or(self)
    }

    /// This clip's entry in a table of clips by name.
    fn entry<'a, T>(&self, mut table: impl Iterator<Item = (&'a String, &'a T)>) -> Option<(&'a String, &'a T)> {
        table.find(|(name, _)| find(std::slice::from_ref(self), name).is_ok())
    }

    fn ensure_filterable(&self, asset: &Asset, smooth: f64) -> Result<()> {
        if !SMOOTHINGS.contains(&smooth) {
            let message = format!("`smooth` lies between {} and {} seconds", SMOOTHINGS.start(), SMOOTHINGS.end());
            return Err(Error::new(message).with_hint("0.08 suits most captures"));
        }
        self.ensure_bakeable(asset, "to be filtered")
    }

    /// [`check`] reports those that cannot be used.
    fn bridges(&self, document: &Document, character: &Character) -> Vec<Bridge> {
        let alone = std::slice::from_ref(self);
        let mut bridges = Vec::new();
        for fix in document.fixes.iter().filter(|fix| fix.bridge) {
            if !ClipPatterns::new(&in_full(&fix.clips, alone), alone).by_name()[0] {
                continue;
            }
            let bone = fix.bone.as_ref().map(|name| find_bone(character, name)).transpose();
            let (Ok(bone), Ok(keys)) = (bone, fix.ordered_keys()) else { continue };
            let times: Vec<f64> = keys.iter().filter_map(|key| Some(key.frame?.0 / self.fps - self.start)).collect();
            bridges.extend(times.windows(2).filter_map(|pair| Bridge::new(bone, [pair[0], pair[1]], self)));
        }
        bridges
    }
}

/// Reports the cleaning, the bridges and the headings that no clip has taken.
pub(super) fn check(document: &Document, character: &Character, clips: &[SceneClip], notes: &mut Notes) {
    let is_computed = |clip: &SceneClip| matches!(clip.origin, ClipOrigin::Blend | ClipOrigin::Procedural);
    let refusal = |clip: &SceneClip| {
        Error::new(format!("`{}` is neither a take nor a cut", clip.name))
            .with_hint("name the clips that it is made of instead")
    };
    let keyed = |name: &str| {
        let clip = &clips[find(clips, name)?];
        if is_computed(clip) { Err(refusal(clip)) } else { Ok(()) }
    };
    for name in document.clean.keys() {
        notes.keep(Section::Clean, &[name], keyed(name));
    }
    for (name, motion) in &document.root_motion {
        if motion.heading.is_some() && find(clips, name).is_ok() {
            notes.keep(Section::RootMotion, &[name, "heading"], keyed(name));
        }
    }
    for (entry, fix) in document.fixes.iter().enumerate().filter(|(_, fix)| fix.bridge) {
        let usable = || {
            fix.ordered_keys()?;
            fix.bone.as_ref().map(|name| find_bone(character, name)).transpose()?;
            let computed = clips.iter().find(|clip| is_computed(clip) && fix.clips.contains(&clip.name));
            computed.map_or(Ok(()), |clip| Err(refusal(clip)))
        };
        notes.keep(Section::Fixes, &[&entry.to_string()], usable().map_err(|error| error.about(fix.title())));
    }
}
