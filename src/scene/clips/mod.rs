//! The scene's list of clips: the model's own, those of other files, cuts of takes, and blends.

pub(super) mod added;
pub(super) mod added_file;
pub(super) mod blend;
pub(super) mod carried;
pub(super) mod clip;
pub(super) mod closed_loop;
pub(super) mod cuts;
pub(super) mod events;
mod excerpt;
pub(super) mod footfalls;
pub(crate) mod generator;
pub(super) mod loops;
pub(super) mod passages;
pub(super) mod path;
pub(super) mod patterns;
mod pinning;
mod pins;
pub(super) mod planted_cut;
mod playing;
pub(super) mod provenance;
pub(super) mod retime;
pub(super) mod root_motion;
mod root_path;
pub(super) mod scratch;
pub(super) mod stance;
pub(super) mod steps;
mod takes;
pub(super) mod times;
pub(super) mod travel;
pub(super) mod treated;

use std::borrow::Cow;
use std::sync::Arc;

use self::blend::Blend;
use self::clip::Motion;
pub(crate) use self::clip::{ClipOrigin, SceneClip};
pub(super) use self::clip::{ensure_free, find};
pub(crate) use self::excerpt::SPEEDS;
use self::takes::Takes;
use super::problem::Notes;
use super::{ClipId, Library, Section};
use crate::anim::frame_rate::FrameRate;
use crate::base::diagnostic::{Error, WarningCode, listing};
use crate::base::limits;
use crate::body::character::Character;
use crate::scene::document::definitions::Definition;
use crate::scene::document::{Cut, Document};

/// A document's clips.
pub(super) struct Resolved<'a> {
    /// The document, with each clip under the name that it has here.
    pub document: Cow<'a, Document>,
    pub clips: Vec<SceneClip>,
    pub frame_rate: FrameRate,
}

pub(super) fn resolve<'a>(
    document: &'a Document,
    character: &Arc<Character>,
    library: &mut Library,
    notes: &mut Notes,
) -> Resolved<'a> {
    let Takes { mut clips, rate, .. } = Takes::new(document, character, library, notes);
    let document = pins::followed(document, &clips, notes);
    for take in &mut clips {
        take.take_pinned_rate(&document);
        *take = take.clone().cleaned(&document, character, notes);
    }
    add_cuts(&document, character, &mut clips, library, notes);
    let keyed = clips.len();
    self::generator::add_clips(&document, character, rate.fps, &mut clips, notes);
    for (name, blend) in &document.blends {
        let resolved = ensure_free(&clips, name).and_then(|()| {
            let blend = Blend::resolve(blend, character.asset(), &clips)?;
            limits::SECONDS.check(blend.duration(&clips) as u64).map(|()| blend)
        });
        let Some(blend) = notes.keep(Section::Blends, &[name], resolved) else { continue };
        let duration = blend.duration(&clips);
        let motion = Motion::computed(blend);
        clips.push(SceneClip::computed(name.clone(), duration, rate.fps, ClipOrigin::Blend, motion));
    }
    for computed in &mut clips[keyed..] {
        computed.take_pinned_rate(&document);
    }
    treated::check(&document, character, &clips, notes);
    Resolved { document, clips, frame_rate: rate }
}

fn add_cuts(
    document: &Document,
    character: &Arc<Character>,
    clips: &mut Vec<SceneClip>,
    library: &mut Library,
    notes: &mut Notes,
) {
    let takes = clips.len();
    let find_take = |clips: &[SceneClip], name: &Option<String>| {
        let moving: Vec<ClipId> = ClipId::all(&clips[..takes]).filter(|&take| clips[take].moves()).collect();
        match (name, &moving[..]) {
            (Some(name), _) => find(&clips[..takes], name),
            (None, &[only]) => Ok(only),
            (None, []) if takes == 1 => Ok(ClipId::new(0)),
            (None, []) => {
                Err(Error::new("there is no take to cut").with_hint("add one with `--animations` or `animations`"))
            }
            (None, _) => {
                let names = listing(moving.iter().map(|&take| &clips[take].name), 12);
                Err(Error::new(format!("there are several takes: {names}"))
                    .with_hint("say which to cut with `--take` or `take`"))
            }
        }
    };
    for (place, split) in document.splits.iter().enumerate() {
        let place = place.to_string();
        let path = &split.definitions;
        let Some(definitions) = notes.keep(Section::Splits, &[&place, "definitions"], library.definitions(path)) else {
            continue;
        };
        for definition in definitions.iter() {
            let named = definition.take.clone().filter(|take| find(&clips[..takes], take).is_ok());
            let found = find_take(clips, &named.or(split.take.clone()));
            let Some(take) = notes.keep(Section::Splits, &[&place, "take"], found) else { break };
            let Definition { name, frames, line, .. } = definition;
            if let Some(other) = &definition.other_reading {
                let message = format!("{}, line {line}: read as `{name}`, but it could be {other}", path.display());
                notes.warnings.add(WarningCode::AmbiguousLine, format!("{message}; put the name in quotes"));
            }
            // Unity also lists the takes that were left whole, under their own names.
            let is_namesake = definition.take.is_some() && clips[take].name == *name;
            if is_namesake && clips[take].spans(*frames) {
                clips[take].mark(definition);
                continue;
            }
            let name = if is_namesake { format!("{name}_cut") } else { name.clone() };
            let origin = ClipOrigin::Cut { take, definitions: Some(path.clone()) };
            let whole = Cut::new(None, *frames);
            let cut = ensure_free(clips, &name).and_then(|()| clips[take].cut(&name, &whole, origin, character));
            let placed = |error: Error| error.about(format!("cut `{name}`")).at_line(*line).in_file(path);
            if let Some(mut cut) = notes.keep(Section::Splits, &[&place, "definitions"], cut.map_err(placed)) {
                cut.mark(definition);
                clips.push(cut.cleaned(document, character, notes));
            }
        }
    }
    for (name, cut) in &document.clips {
        let Some(take) = notes.keep(Section::Clips, &[name, "take"], find_take(clips, &cut.take)) else { continue };
        let origin = ClipOrigin::Cut { take, definitions: None };
        let clip = ensure_free(clips, name).and_then(|()| clips[take].cut(name, cut, origin, character));
        let Some(clip) = notes.keep(Section::Clips, &[name, "frames"], clip) else { continue };
        clips.push(finished(clip.cleaned(document, character, notes), cut, character, notes));
    }
}

/// A cut with its loop closed and its feet planted, as far as that is asked for and can be done.
fn finished(mut clip: SceneClip, cut: &Cut, character: &Arc<Character>, notes: &mut Notes) -> SceneClip {
    let name = clip.name.clone();
    let eased = cut.close_loop.map_or(0.0, |frames| frames.0);
    if let Some(closed) = notes.keep(Section::Clips, &[&name, "close_loop"], clip.clone().closed(eased, character)) {
        clip = closed;
    }
    // Easing makes feet slide, so they are planted after it. What little that opens is then closed again.
    if cut.plant
        && let Some(planted) = notes.keep(Section::Clips, &[&name, "plant"], clip.clone().planted(character))
    {
        let planted = planted.stepping(character);
        clip = planted.clone().closed(eased, character).unwrap_or(planted);
    }
    clip
}
