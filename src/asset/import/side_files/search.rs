//! Looking for a file that a model names, which is seldom quite where the artist's machine had it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::reach::{self, Kind, LEVELS_ABOVE, Reach};
use crate::base::io::paths;

/// Where asset packs keep their textures, beside the models or above them.
const TEXTURE_FOLDERS: [&str; 3] = ["textures", "texture", "images"];
/// How many parts from the end of a path are tried.
const LONGEST_ENDING: usize = 8;

pub(super) struct Search<'a> {
    model: &'a Path,
    named: &'a [PathBuf],
    reach: Reach,
    /// The files in and below the named folders, by [`paths::folded`] name.
    listed: OnceCell<HashMap<String, Vec<PathBuf>>>,
}

impl<'a> Search<'a> {
    pub fn new(model: &'a Path, named: &'a [PathBuf]) -> Self {
        Self { model, named, reach: Reach::new(model, named), listed: OnceCell::new() }
    }

    /// The first of the likely places that holds a regular file which may be read.
    pub fn find(&self, written: &str, kind: Kind) -> Option<PathBuf> {
        let base = paths::folder(self.model);
        let is_usable = |path: &PathBuf| path.is_file() && self.reach.allows(path, kind);
        if let Some(exact) = self.as_written(written).filter(is_usable) {
            return Some(exact);
        }
        let parts: Vec<&str> = written.split(['/', '\\']).filter(|part| is_name(part)).collect();
        let ending = &parts[parts.len().saturating_sub(LONGEST_ENDING)..];
        let mut places = Vec::from_iter((!is_absolute(written)).then(|| written.to_owned()));
        places.extend(self.likely_places(ending));
        let near = places.iter().find_map(|place| paths::ignoring_case(base, place).filter(is_usable));
        near.or_else(|| self.in_named_folders(ending).into_iter().find(is_usable))
    }

    /// Whether a path leads to a place that may not be read. That says nothing of what is there.
    pub fn is_out_of_reach(&self, written: &str, kind: Kind) -> bool {
        self.as_written(&written.replace('\\', "/")).is_some_and(|path| !self.reach.allows(&path, kind))
    }

    fn as_written(&self, written: &str) -> Option<PathBuf> {
        (!is_absolute(written)).then(|| paths::folder(self.model).join(written))
    }

    /// Paths from the model's folder for a file whose path ends in these parts.
    fn likely_places(&self, ending: &[&str]) -> Vec<String> {
        let Some(name) = ending.last() else { return Vec::new() };
        let endings: Vec<String> = (0..ending.len()).map(|start| ending[start..].join("/")).collect();
        let mut places = endings.clone();
        places.push(format!("{}.fbm/{name}", paths::stem(self.model)));
        for level in 0..=LEVELS_ABOVE {
            let above = "../".repeat(level);
            let from_textures = ending.iter().zip(&endings).filter(|(start, _)| reach::is_for_textures(start));
            places.extend(from_textures.map(|(_, ending)| format!("{above}{ending}")));
            places.extend(TEXTURE_FOLDERS.map(|folder| format!("{above}{folder}/{name}")));
        }
        places
    }

    /// The files of that name, those first whose paths end most alike.
    fn in_named_folders(&self, ending: &[&str]) -> Vec<PathBuf> {
        let wanted: Vec<String> = ending.iter().rev().map(|part| paths::folded(part)).collect();
        let listed = self.listed.get_or_init(|| by_name(self.named));
        let mut files = wanted.first().and_then(|name| listed.get(name)).cloned().unwrap_or_default();
        files.sort_by_cached_key(|file| {
            let parts = file.iter().rev().map(|part| paths::folded(&part.to_string_lossy()));
            std::cmp::Reverse(parts.zip(&wanted).take_while(|(part, wanted)| part == *wanted).count())
        });
        files
    }
}

fn by_name(folders: &[PathBuf]) -> HashMap<String, Vec<PathBuf>> {
    let mut files: HashMap<String, Vec<PathBuf>> = HashMap::new();
    for file in folders.iter().flat_map(|folder| paths::files_below(folder)) {
        let name = paths::folded(&file.file_name().unwrap_or_default().to_string_lossy());
        files.entry(name).or_default().push(file);
    }
    files
}

/// On any system, since the model may come from any. Network paths count.
fn is_absolute(written: &str) -> bool {
    written.starts_with(['/', '\\']) || written.split(['/', '\\']).any(is_drive)
}

/// On Windows, joining such a part to a path replaces the path.
fn is_drive(part: &str) -> bool {
    matches!(part.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

fn is_name(part: &str) -> bool {
    !["", ".", ".."].contains(&part) && !is_drive(part)
}
