//! A scene's clips as the browser lists them: in folders, and under names without what those share.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::app::ui::names::{shared_prefix, without_owner};
use crate::base::io::{demo, paths};
use crate::scene::{ClipId, ClipOrigin, Scene};

pub(super) struct Entry {
    pub clip: ClipId,
    pub name: String,
    /// What tells it from the others in its folder.
    pub short: String,
    /// What a search looks through.
    pub lower_case: String,
    /// What it is among the favourites, whichever scene shows it.
    pub key: String,
}

pub(super) struct Folder {
    /// From the folder that was added, downwards. A file of several clips counts as a folder.
    pub path: PathBuf,
    /// What was dropped from most of its names.
    pub prefix: String,
    pub entries: Vec<Entry>,
}

#[derive(Default)]
pub(super) struct Catalogue {
    pub folders: Vec<Folder>,
}

impl Catalogue {
    pub fn new(scene: &Scene) -> Self {
        let mut places = Places { scene, known: HashMap::new() };
        let mut folders: IndexMap<PathBuf, Vec<Entry>> = IndexMap::new();
        for (id, clip) in ClipId::enumerate(&scene.clips) {
            let (folder, key) = places.of(id);
            let short = clip.telling_name().to_owned();
            let lower_case = format!("{} {short}", clip.name).to_lowercase();
            let entry = Entry { clip: id, name: clip.name.clone(), short, lower_case, key };
            folders.entry(folder).or_default().push(entry);
        }
        // Some packs give each clip a folder of its own.
        let mut merged: IndexMap<PathBuf, Vec<Entry>> = IndexMap::new();
        for (path, entries) in folders {
            let above = path.parent().filter(|above| entries.len() == 1 && !above.as_os_str().is_empty());
            merged.entry(above.unwrap_or(&path).to_owned()).or_default().extend(entries);
        }
        Self { folders: merged.into_iter().map(|(path, entries)| Folder::new(path, entries)).collect() }
    }

    /// Whether a scene has the same clips as the one that it was made from.
    pub fn lists(&self, scene: &Scene) -> bool {
        let is_there = |entry: &Entry| scene.clips.get(entry.clip.index()).is_some_and(|clip| clip.name == entry.name);
        self.entries().count() == scene.clips.len() && self.entries().all(is_there)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.folders.iter().flat_map(|folder| &folder.entries)
    }

    /// Each folder and each above one, with the number of clips in and below it.
    pub fn tree(&self) -> BTreeMap<&Path, usize> {
        let mut tree = BTreeMap::new();
        for folder in &self.folders {
            for path in folder.path.ancestors().filter(|path| !path.as_os_str().is_empty()) {
                *tree.entry(path).or_default() += folder.entries.len();
            }
        }
        tree
    }
}

impl Folder {
    fn new(path: PathBuf, mut entries: Vec<Entry>) -> Self {
        let names: Vec<&str> = entries.iter().map(|entry| without_owner(&entry.short)).collect();
        let prefix = shared_prefix(&names);
        let shorten =
            |name: &&str| name.strip_prefix(prefix).filter(|rest| !rest.is_empty()).unwrap_or(name).to_owned();
        let shorts: Vec<String> = names.iter().map(shorten).collect();
        let prefix = prefix.to_owned();
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for short in &shorts {
            *uses.entry(short).or_default() += 1;
        }
        for (entry, short) in entries.iter_mut().zip(&shorts) {
            entry.short.clone_from(if uses[short.as_str()] == 1 { short } else { &entry.name });
        }
        Self { path, prefix, entries }
    }
}

/// A folder on the disk.
struct Place {
    listed_as: PathBuf,
    settled: PathBuf,
}

/// Tells where clips come from. It asks the disk once for each folder.
struct Places<'a> {
    scene: &'a Scene,
    known: HashMap<&'a Path, Place>,
}

impl<'a> Places<'a> {
    /// A clip's folder in the browser, and its key among the favourites.
    fn of(&mut self, clip: ClipId) -> (PathBuf, String) {
        let scene = self.scene;
        let clip = &scene.clips[clip];
        let model = &scene.character.model.path;
        match &clip.origin {
            ClipOrigin::Added { file, place } => {
                let clips = &file.source.asset().clips;
                let mut folder = self.folder_of(file.path()).listed_as.clone();
                // Exporters often put a still take beside the one clip.
                if clips.len() > 2 {
                    folder.push(paths::stem(file.path()));
                }
                (folder, self.key(file.path(), &clips[*place].name))
            }
            ClipOrigin::Model => (paths::stem(model).into(), self.key(model, &clip.name)),
            ClipOrigin::Cut { .. } => ("Cuts".into(), self.key(model, &clip.name)),
            ClipOrigin::Procedural => ("Procedural".into(), self.key(model, &clip.name)),
            ClipOrigin::Blend => ("Blends".into(), self.key(model, &clip.name)),
        }
    }

    fn key(&mut self, file: &'a Path, clip: &str) -> String {
        if demo::name(file).is_some() {
            return format!("{}#{clip}", file.display());
        }
        format!("{}#{clip}", self.folder_of(file).settled.join(file.file_name().unwrap_or_default()).display())
    }

    fn folder_of(&mut self, file: &'a Path) -> &Place {
        let folder = if demo::name(file).is_some() { Path::new("demos") } else { paths::folder(file) };
        self.known.entry(folder).or_insert_with(|| {
            let mut added = self.scene.document.animations.iter().map(PathBuf::as_path);
            let top = added.find(|entry| folder.starts_with(entry)).unwrap_or(folder);
            let mut listed_as = PathBuf::from(paths::settled(top).file_name().unwrap_or("Added".as_ref()));
            listed_as.extend(folder.strip_prefix(top).into_iter().flatten());
            Place { listed_as, settled: paths::settled(folder) }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shortened(names: &[&str]) -> Vec<String> {
        let entry = |name: &&str| Entry {
            clip: ClipId::new(0),
            name: (*name).to_owned(),
            short: (*name).to_owned(),
            lower_case: String::new(),
            key: String::new(),
        };
        let folder = Folder::new(PathBuf::new(), names.iter().map(entry).collect());
        folder.entries.into_iter().map(|entry| entry.short).collect()
    }

    #[test]
    fn names_lose_what_they_share_unless_two_would_then_be_the_same() {
        let pack = ["Idle", "Roll-Left", "Run", "Jump", "Attack-L1"];
        let bought = pack.map(|name| format!("RPG-Character@Unarmed-{name}"));
        assert_eq!(shortened(&bought.each_ref().map(String::as_str)), pack);
        assert_eq!(shortened(&["Armature|Walk", "Armature|Run"]), ["Walk", "Run"]);
        let mixed = ["Sword_Idle", "Sword_Run", "Sword_Cut", "Sword_Block", "Idle"];
        assert_eq!(shortened(&mixed), ["Sword_Idle", "Run", "Cut", "Block", "Idle"]);
    }
}
