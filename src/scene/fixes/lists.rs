//! Which fixes each clip has: those that name it, and those of the clips that it is made of.

use std::sync::{Arc, OnceLock};

use super::curve::Curve;
use super::fix::Fix;
use crate::base::diagnostic::WarningCode;
use crate::body::character::Character;
use crate::body::solver::Controls;
use crate::scene::clips::patterns::in_full;
use crate::scene::document::{self, Document};
use crate::scene::problem::Notes;
use crate::scene::{ClipId, ClipOrigin, ClipPatterns, Prop, SceneClip, Section};

/// How a clip plays another.
#[derive(Clone, Copy, Debug)]
pub(super) enum Link {
    /// It is cut from it.
    Take(ClipId),
    /// It is a blend or a procedural clip that lies over it.
    Base(ClipId),
    /// It is a blend that fades to it, or lays it on top.
    Second(ClipId),
}

impl Link {
    pub fn all(clip: &SceneClip) -> Vec<Self> {
        match (&clip.origin, clip.blend()) {
            (&ClipOrigin::Cut { take, .. }, _) => vec![Self::Take(take)],
            (_, Some(blend)) => vec![Self::Base(blend.base), Self::Second(blend.clip)],
            _ => clip.generator().and_then(|generator| generator.base).map(Self::Base).into_iter().collect(),
        }
    }

    pub fn source(self) -> ClipId {
        let (Self::Take(source) | Self::Base(source) | Self::Second(source)) = self;
        source
    }
}

/// A fix as one clip has it.
#[derive(Clone, Debug)]
pub(super) struct Applied {
    pub fix: Arc<Fix>,
    /// The way down to the clip that the fix names.
    pub route: Vec<Link>,
    /// What holds a pinned bone fast in that clip, once it has been played.
    pub pinning: Arc<OnceLock<Curve>>,
}

#[derive(Debug, Default)]
pub(in crate::scene) struct Fixes {
    /// For each clip, in the order in which they are applied: from the hips outwards, and pins last.
    pub(super) lists: Vec<Vec<Applied>>,
    /// Made when it is first needed, since a scene without fixes may need no anatomy.
    pub(super) controls: OnceLock<Controls>,
}

impl Fixes {
    pub fn resolve(
        document: &Document,
        character: &Character,
        clips: &[SceneClip],
        props: &[Prop],
        notes: &mut Notes,
    ) -> Self {
        let mut fixes = Self { lists: vec![Vec::new(); clips.len()], controls: OnceLock::new() };
        let mut verdicts = Vec::new();
        for (entry, source) in document.fixes.iter().enumerate() {
            let names = in_full(&source.clips, clips);
            let patterns = ClipPatterns::new(&names, clips);
            verdicts.push(patterns.verdicts());
            let named = || ClipId::all(clips).filter(|&clip| verdicts[entry][clip] == Some(true));
            warn_if_idle(source, &patterns, named().map(|clip| &clips[clip]), notes);
            // A bridge is a part of the clip's own motion.
            if source.bridge {
                continue;
            }
            let fix = Fix::new(source, entry, character, props).map_err(|error| error.about(source.title()));
            let Some(fix) = notes.keep(Section::Fixes, &[&entry.to_string()], fix).map(Arc::new) else { continue };
            for clip in named() {
                fixes.lists[clip].push(Applied { fix: fix.clone(), route: Vec::new(), pinning: Arc::default() });
            }
        }
        for (id, clip) in ClipId::enumerate(clips) {
            let mut list = Vec::new();
            for link in Link::all(clip) {
                let inherited = fixes.lists[link.source()].iter();
                for applied in inherited.filter(|applied| verdicts[applied.fix.entry][id].is_none()) {
                    list.push(Applied { route: [&[link], &applied.route[..]].concat(), ..applied.clone() });
                }
            }
            list.append(&mut fixes.lists[id]);
            let depth = |applied: &Applied| fixes.controls(character).depth(applied.fix.bone);
            list.sort_by_cached_key(|applied| (applied.fix.pin.is_some(), depth(applied)));
            fixes.lists[id] = list;
        }
        fixes
    }

    pub fn controls(&self, character: &Character) -> &Controls {
        self.controls.get_or_init(|| Controls::new(character.asset(), character.anatomy()))
    }
}

/// A new export may have renamed a clip or shortened it, and the fix would then quietly do nothing.
fn warn_if_idle<'a>(
    source: &document::Fix,
    patterns: &ClipPatterns,
    named: impl Iterator<Item = &'a SceneClip>,
    notes: &mut Notes,
) {
    let mut warn =
        |text: String| notes.warnings.add(WarningCode::UnmatchedPattern, format!("{}: {text}", source.title()));
    for pattern in patterns.unmatched() {
        warn(format!("`{pattern}` matches no clip"));
    }
    if source.clips.is_empty() {
        warn("`clips` is empty".to_owned());
    }
    let frames = || source.keys.iter().filter_map(|key| key.frame).map(|frame| frame.0);
    let Some((first, last)) = frames().reduce(f64::min).zip(frames().reduce(f64::max)) else { return };
    let named: Vec<&SceneClip> = named.collect();
    let is_beyond = |clip: &&SceneClip| first > clip.frame_at(clip.duration) + 0.5 || last < clip.frame_at(0.0) - 0.5;
    if let Some(clip) = named.first().filter(|_| named.iter().all(is_beyond)) {
        warn(format!("its keys, from frame {first} to {last}, lie outside clip `{}`", clip.name));
    }
}
