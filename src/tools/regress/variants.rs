//! Multiplying a suite's entry by its lists.

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::entry::{Entry, Lists};
use super::listing::{self, List};
use super::schema::SuiteFile;
use crate::base::diagnostic::{Error, Result};
use crate::base::io::paths;
use crate::picture::view::NamedView;
use crate::scene::{ClipId, Scene};

/// An entry with one value for some of its lists.
#[derive(Clone)]
pub(super) struct Variant {
    /// It has no lists.
    pub entry: Entry,
    /// What those values add to its name.
    pub parts: Vec<String>,
    pub members: Vec<Member>,
}

/// A variant's value of a list that may have a `*`.
#[derive(Clone)]
pub(super) struct Member {
    pub list: List,
    pub value: String,
    /// How many words of its name come before the value's: the base name, and then the parts.
    pub place: usize,
}

/// A file of a list.
struct Listed {
    /// As a suite would write it.
    path: PathBuf,
    /// See [`listing::ending`].
    ending: String,
}

impl Variant {
    pub fn plain(entry: &Entry) -> Self {
        Self { entry: Entry { lists: Lists::default(), ..entry.clone() }, parts: Vec::new(), members: Vec::new() }
    }
}

/// Makes each variant into one for each value. `apply` sets the value, and gives what it adds to the name.
fn multiply<T>(variants: &mut Vec<Variant>, values: &[T], apply: impl Fn(&mut Entry, &T) -> String) {
    if values.is_empty() {
        return;
    }
    for before in std::mem::take(variants) {
        for value in values {
            let mut variant = before.clone();
            let part = apply(&mut variant.entry, value);
            if !part.is_empty() {
                variant.parts.push(part);
            }
            variants.push(variant);
        }
    }
}

/// Notes which value of a list each variant has, just after they were multiplied by it.
fn enlist<'a>(variants: &mut [Variant], list: List, values: impl Iterator<Item = &'a String> + Clone) {
    for (variant, value) in variants.iter_mut().zip(values.cycle()) {
        variant.members.push(Member { list, value: value.clone(), place: variant.parts.len() });
    }
}

/// One variant for each scene that an entry shows: each of its files with each of its props.
pub(super) fn scenes(suite: &SuiteFile, entry: &Entry) -> Result<Vec<Variant>> {
    let files = matching_files(suite, &entry.lists.files)?;
    let props = matching_files(suite, &entry.lists.props)?;
    crate::base::limits::SHOTS.check(files.len().saturating_mul(props.len()))?;
    let mut variants = vec![Variant::plain(entry)];
    multiply(&mut variants, &files, |entry, Listed { path: file, .. }| {
        entry.file = Some(file.clone());
        // A shot with no other name is called after its file already.
        if entry.given_name().is_some() { paths::stem(file) } else { String::new() }
    });
    enlist(&mut variants, List::Files, files.iter().map(|file| &file.ending));
    multiply(&mut variants, &props, |entry, Listed { path: prop, .. }| {
        entry.scene.attach.push(prop.clone());
        // What follows an `@` is a bone, whose name may have a dot in it.
        let written = prop.to_string_lossy();
        paths::stem(
            written.rsplit_once('@').filter(|_| !suite.find(prop).is_file()).map_or(prop, |(file, _)| file.as_ref()),
        )
    });
    enlist(&mut variants, List::Props, props.iter().map(|prop| &prop.ending));
    Ok(variants)
}

/// How many variants [`moments`] gives.
pub(super) fn count_moments(lists: &Lists, scene: &Scene) -> usize {
    let lengths = [
        scene.clips_matching(&lists.clips).map_or(0, |clips| clips.len()),
        lists.times.len(),
        lists.frames.len(),
        lists.phases.len(),
        lists.cameras.len(),
        lists.mirrors.len(),
        lists.stances.len(),
    ];
    lengths.into_iter().fold(1, |count, length| count.saturating_mul(length.max(1)))
}

/// One variant for each shot of one scene.
pub(super) fn moments(of_scene: &Variant, lists: &Lists, scene: &Scene) -> Result<Vec<Variant>> {
    let mut variants = vec![of_scene.clone()];
    let clips = scene.clips_matching(&lists.clips)?;
    multiply(&mut variants, &clips, |entry, &clip: &ClipId| {
        entry.moment.clip_index = Some(clip.index());
        scene.clips[clip].name.clone()
    });
    enlist(&mut variants, List::Clips, clips.iter().map(|&clip| &scene.clips[clip].name));
    multiply(&mut variants, &lists.times, |entry, &time| format!("{}s", entry.moment.time.insert(time)));
    multiply(&mut variants, &lists.frames, |entry, &frame| format!("f{}", entry.moment.frame.insert(frame)));
    multiply(&mut variants, &lists.phases, |entry, &phase| format!("p{}", entry.phase.insert(phase)));
    multiply(&mut variants, &lists.cameras, |entry, camera| {
        aim(entry, camera);
        camera.clone()
    });
    multiply(&mut variants, &lists.mirrors, |entry, &mirror| {
        entry.moment.mirror = mirror;
        if mirror { "mirrored" } else { "" }.to_owned()
    });
    multiply(&mut variants, &lists.stances, |entry, stances| {
        entry.moment.stance.clone_from(&stances.0);
        stances.0.join("+")
    });
    Ok(variants)
}

/// One of `cameras` is the name of a view, or else of something to take a close-up of.
fn aim(entry: &mut Entry, camera: &str) {
    let look = &mut entry.shot.look;
    match NamedView::deserialize(IntoDeserializer::<serde::de::value::Error>::into_deserializer(camera)) {
        Ok(side) => look.view = Some(side),
        Err(_) => look.focus = Some(camera.to_owned()),
    }
    look.eye = None;
    look.target = None;
}

/// The paths as they are written, with each that has a `*` replaced by the files that fit it.
fn matching_files(suite: &SuiteFile, written: &[PathBuf]) -> Result<Vec<Listed>> {
    let mut files = Vec::new();
    for path in written {
        let pattern = [suite.find(path)];
        if !path.to_string_lossy().contains('*') || pattern[0].exists() {
            files.push(Listed { path: path.clone(), ending: listing::ending(path, path) });
            continue;
        }
        let found = paths::expanded(&pattern);
        if found == pattern {
            let error = Error::new(format!("no file matches `{}`", path.display()));
            return Err(error.with_hint("paths are relative to the suite"));
        }
        for file in &found {
            files.push(Listed { path: paths::relative_to(&suite.path, file), ending: listing::ending(file, path) });
        }
    }
    Ok(files)
}
