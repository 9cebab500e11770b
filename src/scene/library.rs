//! Loaded files and what is derived from them, kept so that editing a scene does not load anything again.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::AddedFile;
use super::clips::added_file::Settings;
use super::fit::FitCache;
use super::hiding::hidden_meshes;
use crate::anim::model::Model;
use crate::asset::{Asset, NodeId, import};
use crate::base::diagnostic::{Error, Result};
use crate::base::io::{paths, text};
use crate::body::anatomy::RoleCorrection;
use crate::body::character::{Character, Corrections};
use crate::body::garments::Dressed;
use crate::props::PropGeometry;
use crate::scene::document::definitions::{self, Definition};
use crate::scene::document::{Document, PropFile, SceneFile};

/// Resolving one scene may ask for a model with two sets of corrections, and an undo for those before.
const CHARACTERS_PER_MODEL: usize = 4;
/// The outfit that is worn, and the one that an undo brings back.
const OUTFITS_PER_BODY: usize = 2;

/// A dressed model without its covered skin, with what that was worked out from.
#[derive(Debug)]
struct Trimmed {
    character: Arc<Character>,
    document: Document,
    model: Arc<Model>,
}

/// Cheap to clone, so that a copy can load in the background.
#[derive(Clone, Debug, Default)]
pub(crate) struct Library {
    models: HashMap<PathBuf, Arc<Model>>,
    /// Where the models' textures were looked for, besides near each model.
    texture_folders: Vec<PathBuf>,
    definitions: HashMap<PathBuf, Arc<[Definition]>>,
    prop_files: HashMap<PathBuf, Arc<PropFile>>,
    /// By the model, and the nodes whose meshes are left out.
    geometries: HashMap<(PathBuf, Vec<NodeId>), Arc<PropGeometry>>,
    pub(super) fits: FitCache,
    /// For each body, the outfits last put on it, the newest last.
    outfits: HashMap<PathBuf, Vec<Arc<Dressed>>>,
    trimmed: Option<Arc<Trimmed>>,
    /// By the model and the file of clips.
    added: HashMap<[PathBuf; 2], Arc<AddedFile>>,
    /// The files that may hold clips in and below each folder that was named for its clips.
    clip_folders: HashMap<PathBuf, Vec<PathBuf>>,
    /// For each file of clips, its body as found, and then as last corrected.
    clip_sources: HashMap<PathBuf, Vec<Arc<Character>>>,
    /// If set, resolving reads at most this many more files of clips, and leaves the others out of the scene.
    pub clip_allowance: Option<usize>,
    /// The files of clips that were tried under an allowance, and are damaged.
    unreadable: HashMap<PathBuf, Error>,
    /// For each model, the characters last made of it, the newest last.
    characters: HashMap<PathBuf, Vec<Arc<Character>>>,
}

impl Library {
    pub fn model(&mut self, path: &Path) -> Result<Arc<Model>> {
        if let Some(model) = self.models.get(path) {
            return Ok(model.clone());
        }
        Ok(self.insert(self.read_model(path)?))
    }

    /// Reads a model without keeping it.
    pub fn read_model(&self, path: &Path) -> Result<Model> {
        Ok(Model::new(path, load_model(path, &self.texture_folders)?))
    }

    /// Says where else to look for textures. Models that this may give others are dropped, to be read again.
    pub fn look_for_textures_in(&mut self, folders: &[PathBuf]) {
        if self.texture_folders == folders {
            return;
        }
        let before = std::mem::replace(&mut self.texture_folders, folders.to_vec());
        let is_from_there = |file: &PathBuf| before.iter().any(|folder| file.starts_with(folder));
        let mut stale = BTreeSet::new();
        for model in self.models.values() {
            if model.asset.lacks_textures() || model.asset.sources.iter().skip(1).any(is_from_there) {
                stale.insert(model.path.clone());
            }
        }
        self.forget(|path| stale.contains(path));
    }

    /// Adds a model, unless its file is loaded already. Gives the one that the library has.
    pub fn insert(&mut self, model: impl Into<Arc<Model>>) -> Arc<Model> {
        let model = model.into();
        self.models.entry(model.path.clone()).or_insert(model).clone()
    }

    /// A model as a prop. Copies of the library that are made afterwards share what is worked out about it.
    pub fn prop_geometry(&mut self, path: &Path) -> Result<Arc<PropGeometry>> {
        self.prop_geometry_without(path, &[])
    }

    /// The same, without the meshes that some `hide` patterns leave out.
    pub fn prop_geometry_without(&mut self, path: &Path, hide: &[String]) -> Result<Arc<PropGeometry>> {
        let whole = self.model(path)?;
        let key = (path.to_owned(), hidden_meshes(&whole.asset, hide));
        if !self.geometries.contains_key(&key) {
            let model = if key.1.is_empty() { whole } else { Arc::new(whole.without(&key.1)?) };
            self.geometries.insert(key.clone(), Arc::new(PropGeometry::new(model)));
        }
        Ok(self.geometries[&key].clone())
    }

    pub fn prop_file(&mut self, path: &Path) -> Result<Arc<PropFile>> {
        if !self.prop_files.contains_key(path) {
            self.prop_files.insert(path.to_owned(), Arc::new(PropFile::open(path)?));
        }
        Ok(self.prop_files[path].clone())
    }

    pub(super) fn definitions(&mut self, path: &Path) -> Result<Arc<[Definition]>> {
        if !self.definitions.contains_key(path) {
            let parsed = definitions::parse_list_or_unity(&text::read(path)?).map_err(|error| error.in_file(path))?;
            self.definitions.insert(path.to_owned(), parsed.into());
        }
        Ok(self.definitions[path].clone())
    }

    /// The body of a file of clips. Unless the file is loaded as a model too, its meshes are not kept.
    pub(super) fn clip_source(&mut self, path: &Path, body: &[RoleCorrection]) -> Result<Arc<Character>> {
        if let Some(model) = self.models.get(path).cloned() {
            return Ok(self.character(&model, Corrections { body: body.to_vec(), ..Corrections::default() }));
        }
        let kept = self.clip_sources.get(path).into_iter().flatten().find(|source| source.role_corrections() == body);
        if let Some(source) = kept {
            return Ok(source.clone());
        }
        if let Some(error) = self.unreadable.get(path) {
            return Err(error.clone());
        }
        let source = Arc::new(Character::of_clips(path, load_model(path, &self.texture_folders)?, body));
        let kept = self.clip_sources.entry(path.to_owned()).or_default();
        // The first is as the file has it, and corrections are looked up in that.
        kept.truncate(1);
        kept.push(source.clone());
        Ok(source)
    }

    /// The files that an entry of `animations` stands for: a file for itself, and a folder for those in and below it.
    pub fn clip_files(&mut self, entry: &Path) -> Vec<PathBuf> {
        if self.has(entry) || !entry.is_dir() {
            return vec![entry.to_owned()];
        }
        let list = || paths::files_below(entry).filter(|file| import::may_hold_clips(file)).collect();
        self.clip_folders.entry(entry.to_owned()).or_insert_with(list).clone()
    }

    /// Loads files of clips on all cores, the first ones first. One that fails is left for resolving to report.
    /// Gives those that the allowance leaves unread.
    pub fn load_clip_files<'a>(&mut self, paths: impl IntoIterator<Item = &'a PathBuf>) -> HashSet<PathBuf> {
        let is_fresh = |path: &&PathBuf| !self.has(path) && !self.unreadable.contains_key(*path);
        let mut fresh: IndexSet<&PathBuf> = paths.into_iter().filter(is_fresh).collect();
        let unread = fresh.split_off(fresh.len().min(self.clip_allowance.unwrap_or(usize::MAX)));
        self.clip_allowance = self.clip_allowance.map(|allowance| allowance - fresh.len());
        if fresh.len() > 1 || self.clip_allowance.is_some() {
            let load = |path: &PathBuf| {
                let source = load_model(path, &self.texture_folders).map(|asset| Character::of_clips(path, asset, &[]));
                (path.clone(), source)
            };
            for (path, source) in Vec::from_iter(fresh).into_par_iter().map(load).collect::<Vec<_>>() {
                match source {
                    Ok(source) => _ = self.clip_sources.insert(path, vec![Arc::new(source)]),
                    Err(error) => self.unreadable.extend(self.clip_allowance.map(|_| (path, error))),
                }
            }
        }
        unread.into_iter().cloned().collect()
    }

    /// Takes the files of clips that a copy of the library has read, and this one has not.
    #[cfg(feature = "app")]
    pub fn take_clip_files_of(&mut self, copy: &Self) {
        fn fill<K: Clone + Eq + std::hash::Hash, V: Clone>(own: &mut HashMap<K, V>, other: &HashMap<K, V>) {
            for (key, value) in other {
                if !own.contains_key(key) {
                    own.insert(key.clone(), value.clone());
                }
            }
        }
        fill(&mut self.clip_sources, &copy.clip_sources);
        fill(&mut self.unreadable, &copy.unreadable);
        fill(&mut self.added, &copy.added);
        self.trimmed = None;
    }

    #[cfg(feature = "app")]
    pub fn take_fits_of(&mut self, copy: &Self) {
        self.fits = copy.fits.clone();
    }

    /// Drops what was worked out from all the clips together: the props' holds, and the covered skin.
    pub fn forget_what_clips_decide(&mut self) {
        self.fits = FitCache::default();
        self.trimmed = None;
    }

    pub(super) fn added(
        &mut self,
        source: &Arc<Character>,
        target: &Arc<Character>,
        settings: Settings,
    ) -> Arc<AddedFile> {
        let paths = [target.model.path.clone(), source.model.path.clone()];
        if let Some(kept) = self.added.get(&paths).filter(|kept| kept.is_made_from(source, target, &settings)) {
            return kept.clone();
        }
        let added = Arc::new(AddedFile::new(source, target, settings));
        self.added.insert(paths, added.clone());
        added
    }

    /// The character that a model makes with these corrections. What was worked out about it before is kept.
    pub fn character(&mut self, model: &Arc<Model>, corrections: Corrections) -> Arc<Character> {
        let kept = self.characters.entry(model.path.clone()).or_default();
        let character = match kept.iter().position(|character| character.is_made_from(model, &corrections)) {
            Some(place) => kept.remove(place),
            None => Arc::new(Character::new(model.clone(), corrections)),
        };
        if kept.len() == CHARACTERS_PER_MODEL {
            kept.remove(0);
        }
        kept.push(character.clone());
        character
    }

    /// A body with garments on it. The same files give the same model, so what was worked out about it is kept.
    pub(super) fn dressed(&mut self, body: &Arc<Model>, garments: &[Arc<Model>]) -> Arc<Dressed> {
        let kept = self.outfits.entry(body.path.clone()).or_default();
        let known = kept.iter().position(|dressed| dressed.is_made_from(body, garments));
        let dressed = known.map_or_else(|| Arc::new(Dressed::new(body, garments)), |place| kept.remove(place));
        kept.drain(..kept.len().saturating_sub(OUTFITS_PER_BODY - 1));
        kept.push(dressed.clone());
        dressed
    }

    /// What [`Library::keep_trimmed`] was last given, if that was for this character and this document.
    pub(super) fn trimmed(&self, character: &Arc<Character>, document: &Document) -> Option<Arc<Model>> {
        let kept = self.trimmed.as_ref()?;
        (Arc::ptr_eq(&kept.character, character) && kept.document == *document).then(|| kept.model.clone())
    }

    pub(super) fn keep_trimmed(&mut self, character: &Arc<Character>, document: Document, model: Arc<Model>) {
        self.trimmed = Some(Arc::new(Trimmed { character: character.clone(), document, model }));
    }

    /// Every file that what is loaded was read from.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        let of_clips = self.clip_sources.values().map(|sources| &sources[0].model);
        self.models
            .values()
            .chain(of_clips)
            .flat_map(|model| &model.asset.sources)
            .chain(self.definitions.keys())
            .chain(self.prop_files.keys())
    }

    /// Whether a model or a definitions file is loaded.
    pub fn has(&self, path: &Path) -> bool {
        self.models.contains_key(path)
            || self.clip_sources.contains_key(path)
            || self.definitions.contains_key(path)
            || self.prop_files.contains_key(path)
    }

    /// Drops all that was read from the files that `changed` accepts.
    pub fn forget(&mut self, changed: impl Fn(&Path) -> bool) {
        self.models.retain(|_, model| !model.asset.sources.iter().any(|source| changed(source)));
        self.clip_folders.retain(|folder, files| !changed(folder) && !files.iter().any(|file| changed(file)));
        self.definitions.retain(|path, _| !changed(path));
        self.prop_files.retain(|path, _| !changed(path));
        self.geometries.retain(|(path, _), _| self.models.contains_key(path));
        self.outfits.retain(|path, _| self.models.contains_key(path));
        self.forget_what_clips_decide();
        self.unreadable.clear();
        self.clip_sources.retain(|_, sources| !sources[0].asset().sources.iter().any(|source| changed(source)));
        let is_loaded = |path: &PathBuf| self.models.contains_key(path) || self.clip_sources.contains_key(path);
        self.added.retain(|paths, _| paths.iter().all(is_loaded));
        self.characters.retain(|path, _| self.models.contains_key(path));
    }
}

fn load_model(path: &Path, texture_folders: &[PathBuf]) -> Result<Asset> {
    if SceneFile::is_scene(path) {
        let error = Error::new("is a scene, where a model is needed").in_file(path);
        return Err(error.with_hint(format!("name a {} file", import::endings(import::is_model))));
    }
    import::load_with(path, texture_folders)
}
