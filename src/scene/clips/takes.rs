//! The clips that files hold: the model's own and the added ones, with their names and frame rates.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::added;
use crate::anim::frame_rate::{FrameRate, RateSource};
use crate::anim::model::Model;
use crate::asset::{Clip, Track, import};
use crate::base::diagnostic::{Error, Result, WarningCode};
use crate::base::io::paths;
use crate::base::limits;
use crate::body::character::Character;
use crate::scene::document::{Document, unique_name};
use crate::scene::problem::Notes;
use crate::scene::{AddedFile, ClipOrigin, Library, SceneClip, Section};

pub(super) const RATES: RangeInclusive<f64> = 0.1..=10_000.0;
/// Keys that differ by less than this are one value, rounded twice.
const SAME_VALUE: f32 = 1e-5;
/// What an added file's import may warn of that matters to its clips.
const ABOUT_CLIPS: [WarningCode; 3] =
    [WarningCode::KeyTimes, WarningCode::RepairedData, WarningCode::UnsupportedFeature];

pub(super) struct Takes {
    pub clips: Vec<SceneClip>,
    /// The rate of the scene, in which clips that have no keys count their frames.
    pub rate: FrameRate,
    /// The rate that the user has set for all clips.
    chosen: Option<FrameRate>,
    names: HashSet<String>,
    /// Whether any of the clips so far moves.
    has_motion: bool,
}

pub(super) fn unusable_rate(fps: f64) -> Error {
    Error::new(format!("a frame rate of {fps} is not usable")).with_hint(format!(
        "use a number from {} to {}",
        RATES.start(),
        RATES.end()
    ))
}

impl Takes {
    pub fn new(document: &Document, character: &Arc<Character>, library: &mut Library, notes: &mut Notes) -> Self {
        let chosen = document.fps.and_then(|fps| {
            let usable = RATES.contains(&fps).then_some(FrameRate { fps, source: RateSource::Chosen });
            notes.keep(Section::Fps, &[], usable.ok_or_else(|| unusable_rate(fps)))
        });
        let model = &*character.model;
        let rate = chosen.unwrap_or(model.frame_rate.rate);
        let mut takes = Self { clips: Vec::new(), rate, chosen, names: HashSet::new(), has_motion: false };
        takes.doubt_rate(model, notes);
        for (place, sampler) in model.samplers.iter().enumerate() {
            let fps = chosen.unwrap_or(model.clip_rates[place]).fps;
            let clip = SceneClip::keyed(sampler.original.name.clone(), sampler, fps, ClipOrigin::Model);
            takes.push(SceneClip { marks: model.asset.marks.get(place).cloned().unwrap_or_default(), ..clip });
        }
        added::check_tables(document, notes);
        for Listed { entry, path } in listed_files(document, library, notes) {
            if let Some(file) = added::resolve(document, entry, &path, character, library, notes) {
                takes.add_file(entry, &file, notes);
            }
        }
        takes
    }

    fn push(&mut self, clip: SceneClip) {
        self.names.insert(clip.name.clone());
        self.has_motion = self.has_motion || clip.moves();
        self.clips.push(clip);
    }

    fn doubt_rate(&self, file: &Model, notes: &mut Notes) {
        let Some(keyed) = file.frame_rate.keyed_at.filter(|_| self.chosen.is_none()) else { return };
        let name = paths::stem(&file.path);
        let fps = file.frame_rate.rate.fps;
        let message = format!(
            "{name} declares {fps} fps but is keyed at {keyed}; frame numbers use {fps} unless `--fps` or `fps` says otherwise"
        );
        notes.warnings.add(WarningCode::FrameRateMismatch, message);
    }

    fn add_file(&mut self, entry: usize, file: &Arc<AddedFile>, notes: &mut Notes) {
        let source = &file.source.model;
        self.doubt_rate(source, notes);
        if !self.has_motion && source.frame_rate.rate.source != RateSource::Assumed {
            self.rate = self.chosen.unwrap_or(source.frame_rate.rate);
        }
        let is_added = notes.keep(Section::Animations, &[&entry.to_string()], self.add_clips(file)).is_some();
        let of_import = source.asset.warnings.iter().filter(|warning| ABOUT_CLIPS.contains(&warning.code));
        for warning in of_import.chain(file.warnings.iter().filter(|_| is_added)) {
            notes.warnings.add(warning.code, format!("{}: {}", paths::stem(file.path()), warning.message));
        }
    }

    fn add_clips(&mut self, file: &Arc<AddedFile>) -> Result<()> {
        let path = file.path();
        let source = &file.source.model;
        let clips = &source.asset.clips;
        if clips.is_empty() {
            return Err(Error::new("has no clips to add").in_file(path).with_hint("export it with its animation"));
        }
        limits::CLIPS.check(self.clips.len() + clips.len()).map_err(|error| error.in_file(path))?;
        let stem = paths::stem(path);
        for place in worth_adding(clips) {
            let taken = |name: &str| self.names.contains(name);
            let own = &clips[place].name;
            let name = match (says_nothing(own), taken(own)) {
                (false, false) => own.clone(),
                (false, true) if taken(&stem) => unique_name(&format!("{stem}_{own}"), taken),
                _ => unique_name(&stem, taken),
            };
            let fps = self.chosen.unwrap_or(source.clip_rates[place].or(self.rate)).fps;
            let clip =
                SceneClip::keyed(name, &file.samplers[place], fps, ClipOrigin::Added { file: file.clone(), place });
            self.push(SceneClip { marks: source.asset.marks.get(place).cloned().unwrap_or_default(), ..clip });
        }
        Ok(())
    }
}

impl SceneClip {
    /// Its name or, if it was given its file's only because another clip has its own, its own.
    pub fn telling_name(&self) -> &str {
        self.name_in_file().filter(|own| !says_nothing(own)).unwrap_or(&self.name)
    }
}

/// A file of clips, and the place in `animations` of the entry that names it or its folder.
struct Listed {
    entry: usize,
    path: PathBuf,
}

/// The files that `animations` stands for, loaded.
fn listed_files(document: &Document, library: &mut Library, notes: &mut Notes) -> Vec<Listed> {
    let mut files = Vec::new();
    for (entry, path) in document.animations.iter().enumerate() {
        files.extend(library.clip_files(path).into_iter().map(|path| Listed { entry, path }));
    }
    if notes.keep(Section::Animations, &[], limits::CLIP_FILES.check(files.len())).is_none() {
        return Vec::new();
    }
    let unread = library.load_clip_files(files.iter().map(|file| &file.path));
    let postponed: Vec<Listed> = files.extract_if(.., |file| unread.contains(&file.path)).collect();
    notes.unread_clip_files = unread.len();
    // A pack's folder also holds its characters and props.
    files.retain(|file| file.path == document.animations[file.entry] || adds_clips(&file.path, document, library));
    let fruitful: HashSet<usize> = files.iter().chain(&postponed).map(|file| file.entry).collect();
    for (entry, folder) in document.animations.iter().enumerate().filter(|(entry, _)| !fruitful.contains(entry)) {
        let error = Error::new("is a folder with no files of clips").in_file(folder);
        let hint = format!("clips are in {} files", import::endings(import::may_hold_clips));
        notes.keep::<()>(Section::Animations, &[&entry.to_string()], Err(error.with_hint(hint)));
    }
    files
}

/// Whether a file that was found in a folder has clips that the model has not. A damaged one may, and is reported.
fn adds_clips(path: &Path, document: &Document, library: &mut Library) -> bool {
    let model = &document.model;
    if path.file_name() == model.file_name() && paths::settled(path) == paths::settled(model) {
        return false;
    }
    let Ok(source) = library.clip_source(path, &[]) else { return true };
    source.asset().clips.iter().any(|clip| !clip.tracks.is_empty())
}

/// The places of a file's clips, without the placeholders that exporters put beside the real ones: takes with no keys,
/// and a still `Take 001` that would get the file's name in place of Mixamo's motion.
fn worth_adding(clips: &[Arc<Clip>]) -> Vec<usize> {
    if clips.len() == 1 {
        return vec![0];
    }
    let has_keys = |clip: &Clip| !clip.tracks.is_empty();
    // A pose from Mixamo is as still as the take beside it.
    let merit = |clip: &Clip| (!clip.tracks.iter().all(is_still), !clip.name.contains("Take 001"));
    let best_nameless =
        clips.iter().filter(|clip| has_keys(clip) && says_nothing(&clip.name)).map(|clip| merit(clip)).max();
    let is_placeholder =
        |clip: &Clip| says_nothing(&clip.name) && clip.tracks.iter().all(is_still) && Some(merit(clip)) < best_nameless;
    let any_has_keys = clips.iter().any(|clip| has_keys(clip));
    (0..clips.len())
        .filter(|&place| !any_has_keys || has_keys(&clips[place]) && !is_placeholder(&clips[place]))
        .collect()
}

fn is_still(track: &Track) -> bool {
    let is_as_first = |key: usize| track.value(key).iter().zip(track.value(0)).all(|(a, b)| (a - b).abs() < SAME_VALUE);
    (1..track.times.len()).all(is_as_first)
}

/// Whether a clip's name is one that exporters give to everything.
fn says_nothing(name: &str) -> bool {
    const STOCK: [&str; 14] = [
        "",
        "take",
        "mixamo.com",
        "animation",
        "anim",
        "unreal take",
        "default take",
        "scene",
        "baselayer",
        "layer",
        "animstack",
        "action",
        "armatureaction",
        "armature",
    ];
    // Blender joins the names of the object, the action and the layer with bars.
    let is_stock = |part: &str| {
        STOCK.contains(&part.to_lowercase().trim_end_matches(|c: char| c.is_ascii_digit() || " ._".contains(c)))
    };
    name.split('|').skip(usize::from(name.contains('|'))).all(is_stock)
}
