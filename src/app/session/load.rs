//! The slow part of opening and reloading, which the window does on another thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::diagnostic::{Error, Result, Warning, WarningCode};
use crate::base::io::paths;
use crate::picture::options::SceneOptions;
use crate::picture::render::DecodedTextures;
use crate::scene::document::{Document, SceneFile};
use crate::scene::{Library, Problem, Scene, Section, Source};

/// Hears what is being done, and what share of the work is behind.
pub(crate) type Report<'a> = &'a (dyn Fn(&str, f32) + Sync);

/// With no more files of clips to read than this, they are read at once. Of more, so many are read at first.
const FEW_CLIP_FILES: usize = 16;
const FIRST_CLIP_FILES: usize = 2;

/// When the files of clips are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    AtOnce,
    /// If they are many, most are left for later.
    Gradually,
}

pub(crate) struct Loaded {
    pub scene: Scene,
    pub(super) library: Library,
    /// The scene file, if one was read.
    pub(super) file: Option<SceneFile>,
    /// Of the models that were not loaded before.
    pub(super) textures: Vec<DecodedTextures>,
}

impl Loaded {
    /// A flag that cannot be followed is an error. What the scene file names is only a problem of the scene, since it
    /// can be mended in the window.
    pub fn open(path: &Path, options: &SceneOptions, pace: Pace, report: Report) -> Result<Self> {
        let loaded = Self::new(options.open(path)?, Library::default(), pace, report)?;
        for problem in &loaded.scene.problems {
            if !loaded.file.as_ref().is_some_and(|file| is_in_file(&file.document, problem)) {
                return Err(problem.error.clone());
            }
        }
        Ok(loaded)
    }

    /// Loads what `source` needs and `library` lacks.
    pub(super) fn new(source: Source, mut library: Library, pace: Pace, report: Report) -> Result<Self> {
        let document = &source.document;
        library.look_for_textures_in(&document.textures);
        let mut fresh = vec![&document.model];
        fresh.extend(&document.wear);
        fresh.extend(document.props.values().map(|prop| &prop.model).filter(|model| !model.as_os_str().is_empty()));
        let known = library.clone();
        fresh.retain(|path| !library.has(path));
        let steps = (fresh.len() + 1) as f32;
        for (place, path) in fresh.iter().enumerate() {
            report(&format!("Reading {}", paths::stem(path)), place as f32 / steps);
            // Resolving reports the failure, with its place in the scene file.
            if library.model(path).is_err() {
                break;
            }
        }
        report("Reading clips", fresh.len() as f32 / steps);
        let clip_files: Vec<PathBuf> = document.animations.iter().flat_map(|entry| library.clip_files(entry)).collect();
        let are_many = clip_files.iter().filter(|file| !library.has(file)).count() > FEW_CLIP_FILES;
        let may_wait = pace == Pace::Gradually && are_many;
        library.clip_allowance = Some(if may_wait { FIRST_CLIP_FILES } else { usize::MAX });
        let mut scene = source.resolve_leniently(&mut library)?;
        // The window's thread reads none.
        library.clip_allowance = Some(0);
        report("Decoding textures", fresh.len() as f32 / steps);
        let mut models: Vec<_> = scene.models().filter(|model| !known.has(&model.path)).collect();
        models.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let textures = DecodedTextures::of_each(models);
        scene.warnings.extend(textures.iter().flat_map(|decoded| decoded.warnings.clone()));
        // These are worked out when first needed, which should not be during a frame.
        scene.mirror();
        scene.anatomy();
        scene.model().posed_bounds(&scene.model().rest_meshes);
        scene.model().bounds();
        Ok(Self { scene, library, file: source.file, textures })
    }

    /// Loads again after the `changed` files have changed. Fails if one that was sound no longer is, as when it
    /// is still being written.
    pub(super) fn again(
        before: &Scene,
        source: Source,
        mut library: Library,
        changed: &[PathBuf],
        report: Report,
    ) -> Result<Self> {
        library.forget(|path| changed.contains(&paths::settled(path)));
        let loaded = Self::new(source, library, Pace::AtOnce, report)?.unless_worse_than(before)?;
        let is_newly_broken =
            |warning: &Warning| warning.code == WarningCode::BrokenTexture && !before.warnings.contains(warning);
        if loaded.scene.warnings.iter().any(is_newly_broken) {
            let names: Vec<_> = changed.iter().filter_map(|path| path.file_name()?.to_str()).collect();
            return Err(Error::new(format!("a texture cannot be decoded since {} changed", names.join(", "))));
        }
        Ok(loaded)
    }

    /// Fails if a file cannot be read that could before, or that was not named before.
    pub(super) fn unless_worse_than(self, before: &Scene) -> Result<Self> {
        for Problem { error, .. } in &self.scene.problems {
            if error.file().is_some() && !before.problems.iter().any(|known| known.error == *error) {
                return Err(error.clone());
            }
        }
        Ok(self)
    }
}

/// While clips are still to be read, a scene that names one of them has no problem yet. A damaged file is one.
pub(super) fn without_early_problems(mut scene: Scene) -> Scene {
    if scene.unread_clip_files > 0 {
        scene.problems.retain(|problem| problem.error.file().is_some());
    }
    scene
}

/// Whether what a problem is about comes from the scene file, rather than from a flag.
fn is_in_file(file: &Document, problem: &Problem) -> bool {
    let Some(entry) = problem.entry() else { return true };
    let is_listed = |length: usize| entry.parse().is_ok_and(|place: usize| place < length);
    match problem.section {
        Section::Sockets => file.sockets.contains_key(entry),
        Section::Props => file.props.contains_key(entry),
        Section::Animations => is_listed(file.animations.len()),
        Section::Textures => is_listed(file.textures.len()),
        Section::Wear => is_listed(file.wear.len()),
        Section::Splits => is_listed(file.splits.len()),
        _ => true,
    }
}
