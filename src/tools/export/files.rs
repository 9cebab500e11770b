//! Writing an export: from the takes to one file, or to one for each clip.

use std::path::{Path, PathBuf};

use super::assembling::{assemble, warn_of_unread};
use super::assembly::{Animation, Assembly};
use super::options::{Format, Options, Space};
use super::{Request, Take, additive, bvh, fbx, glb, godot_names, variants};
use crate::asset::{FbxSpace, import};
use crate::base::diagnostic::{Error, Result, Warning, WarningCode, Warnings, counted};
use crate::base::io::{FileKind, paths};
use crate::base::limits;
use crate::scene::document::unique_name;
use crate::scene::{Library, Scene};

/// File systems allow 255 bytes in a name.
const LONGEST_CLIP_NAME: usize = 120;

/// What an export has done.
pub(crate) struct Written {
    pub files: Vec<PathBuf>,
    pub clips: usize,
    /// What could not be carried exactly.
    pub warnings: Vec<Warning>,
}

impl Written {
    /// Such as "walk.fbx" or "hero@idle.fbx and 11 more files".
    pub fn summary(&self) -> String {
        match &self.files[..] {
            [] => String::new(),
            [only] => only.display().to_string(),
            [first, others @ ..] => format!("{} and {}", first.display(), counted(others.len(), "more file")),
        }
    }
}

/// Writes a scene that was resolved with `library`. Nothing is replaced unless every file could be made.
pub(crate) fn write(scene: &Scene, library: &Library, path: &Path, request: &Request) -> Result<Written> {
    let options = &request.options;
    let guard = scene.guard();
    let is_whole = !options.each_clip || options.with_model;
    if is_whole {
        guard.check(path, FileKind::KNOWN)?;
    }
    let format = Format::of(path)?;
    let kind = match format {
        Format::Glb => glb::EXPORT,
        Format::Fbx => fbx::EXPORT,
        Format::Bvh => bvh::EXPORT,
    };
    options.check(format)?;
    if is_whole {
        guard.check(path, kind)?;
    }
    let arsenal = variants::arsenal(scene, library, options)?;
    let scene = arsenal.as_ref().unwrap_or(scene);
    let takes = &variants::takes(scene, library, request)?;
    limits::CLIPS.check(takes.len()).map_err(|error| unreadable(&error, path))?;
    if takes.is_empty() && (options.each_clip || format == Format::Bvh) {
        return Err(Error::new("it has no clip to export")
            .in_file(&scene.model().path)
            .with_hint("add --animations FILE"));
    }

    let mut warnings = Warnings::default();
    let in_model = |error: Error| error.in_file(&scene.model().path);
    let assembly = finished(scene, takes, options, &mut warnings).map_err(in_model)?;
    let clips = assembly.animations.len();
    let mut files = Vec::new();
    if options.each_clip {
        let clip_paths = clip_paths(path, &assembly.animations);
        for clip_path in &clip_paths {
            guard.check(clip_path, kind)?;
        }
        files.extend(clip_paths.into_iter().enumerate().map(|(clip, path)| (path, clip..clip + 1)));
    } else if format == Format::Bvh && clips > 1 {
        return Err(Error::new(format!("a BVH holds one clip, and {clips} are chosen"))
            .in_file(path)
            .with_hint("choose one with --clip, or write a file for each with --each-clip"));
    } else {
        files.push((path.to_owned(), 0..clips));
    }

    let job = Job { scene, format, options };
    let mut contents = Vec::new();
    if options.each_clip && options.with_model {
        let model = job.encode(assembly.clone(), false, &[(path.to_owned(), 0..0)], &mut warnings);
        contents.extend(model.map_err(in_model)?);
    }
    contents.extend(job.encode(assembly, options.no_meshes, &files, &mut warnings).map_err(in_model)?);
    if format != Format::Bvh && (!options.no_meshes || options.with_model) {
        warn_of_unread(scene, &mut warnings);
    }
    for (index, (path, bytes)) in contents.iter().enumerate() {
        limits::FILE_BYTES.check(bytes.len()).map_err(|error| unreadable(&error, path))?;
        // Baking adds nodes and keys, so the result may be over any of the limits that its inputs were under.
        if format == Format::Glb && index == 0 {
            import::from_bytes(bytes, path).map_err(|error| unreadable(&error, path))?;
        }
    }
    for (path, bytes) in &contents {
        guard.write(path, kind, bytes)?;
    }
    Ok(Written { files: contents.into_iter().map(|(path, _)| path).collect(), clips, warnings: warnings.into_vec() })
}

fn unreadable(error: &Error, path: &Path) -> Error {
    Error::new(format!("is not written, since it could not be read again: {}", error.message()))
        .in_file(path)
        .with_hint("export fewer clips at a time, with `--only`")
}

/// The assembly with its animations as they are to be, but for dropped keys.
fn finished<'a>(scene: &'a Scene, takes: &[Take], options: &Options, warnings: &mut Warnings) -> Result<Assembly<'a>> {
    let reference = options.reference.text(scene)?;
    let mut all = takes.to_vec();
    if options.additive.is_some() {
        all.extend(takes.iter().filter_map(|take| additive::reference_take(take, options.reference)));
    }
    let mut assembly = assemble(scene, &all, warnings)?;
    if let Some(rate) = options.rate {
        assembly.rekey(rate)?;
    }
    if let Some(engine) = options.additive {
        assembly.make_additive(takes.len(), engine, &reference);
    }
    for animation in assembly.animations.iter_mut().filter(|it| options.name_loops && it.extras["loop"] == true) {
        animation.name = godot_names::marked_as_loop(&animation.name);
    }
    Ok(assembly)
}

/// `OUT@CLIP`, with OUT's ending. The names differ on any file system.
fn clip_paths(path: &Path, animations: &[Animation]) -> Vec<PathBuf> {
    let mut taken = std::collections::HashSet::new();
    let mut all = Vec::new();
    for animation in animations {
        let plain = animation.name.replace(|letter: char| letter.is_control() || r#"<>:"/\|?*"#.contains(letter), "_");
        let short = &plain[..plain.floor_char_boundary(LONGEST_CLIP_NAME)];
        let clip = unique_name(short, |name| taken.contains(&paths::folded(name)));
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("@{clip}."));
        name.push(path.extension().unwrap_or_default());
        all.push(path.with_file_name(name));
        taken.insert(paths::folded(&clip));
    }
    all
}

/// A file, and which of the animations it has.
type Planned = (PathBuf, std::ops::Range<usize>);

struct Job<'a> {
    scene: &'a Scene,
    format: Format,
    options: &'a Options,
}

impl Job<'_> {
    fn encode(
        &self,
        mut assembly: Assembly,
        no_meshes: bool,
        files: &[Planned],
        warnings: &mut Warnings,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        // An FBX's angles stray from the keys that are left, so each step has half of the error.
        let share = if self.format == Format::Fbx { 0.5 } else { 1.0 };
        if let Some(metres) = self.options.tolerance {
            assembly.drop_keys((metres * share) as f32);
        }
        if no_meshes {
            assembly.drop_meshes(warnings);
        } else if assembly.parts.is_empty() || self.format == Format::Bvh {
            assembly.ensure_joints();
        }
        let each = |write: &mut dyn FnMut(std::ops::Range<usize>) -> Result<Vec<u8>>| {
            files.iter().map(|(path, clips)| Ok((path.clone(), write(clips.clone())?))).collect()
        };
        match self.format {
            Format::Glb => {
                glb::prepare(&mut assembly);
                each(&mut |clips| glb::write(&assembly, &assembly.animations[clips], warnings))
            }
            Format::Bvh => each(&mut |clips| bvh::write(&assembly, &assembly.animations[clips.start], warnings)),
            Format::Fbx => {
                let settings = self.fbx_settings(no_meshes, warnings);
                let prepared = fbx::Prepared::new(assembly, settings, warnings)?;
                each(&mut |clips| prepared.write(&prepared.assembly.animations[clips], warnings))
            }
        }
    }

    /// A file of clips has to land on the skeleton that an engine has made of the character's own FBX.
    fn fbx_settings(&self, no_meshes: bool, warnings: &mut Warnings) -> fbx::Settings {
        let Options { space, each_clip, with_model, rate, .. } = *self.options;
        let source = self.scene.asset().fbx_space;
        let kept = source.filter(|source| match space {
            Some(space) => space == Space::Source,
            None => no_meshes || each_clip || source.has_standard_axes_and_unit(),
        });
        if space == Some(Space::Source) && source.is_none() {
            let message = "the character is no FBX with right-handed axes, so the export has centimetres and +Y up";
            warnings.add(WarningCode::LossyExport, message);
        }
        fbx::Settings {
            space: kept.unwrap_or(FbxSpace::STANDARD),
            folds_helpers: kept.is_some() && no_meshes && !with_model,
            has_chosen_rate: rate.is_some(),
        }
    }
}
