//! Loading a suite's scenes, and expanding its entries into single shots.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::contents::{self, Contents};
use super::names;
use super::schema::{Entry, Lists, SuiteFile};
use super::variants::{self, Variant};
use crate::base::diagnostic::{Error, Result, Warning};
use crate::base::io::{Guard, paths};
use crate::base::limits;
use crate::picture::options::SceneOptions;
use crate::picture::view::open_compared;
use crate::scene::{Library, Moment, Scene};

/// A scene that any number of shots show.
pub(super) struct Loaded {
    pub scene: Scene,
    contents: OnceLock<Contents>,
    missing_textures: OnceLock<Vec<String>>,
}

impl Loaded {
    pub fn contents(&self) -> &Contents {
        self.contents.get_or_init(|| Contents::of(&self.scene))
    }

    /// See [`contents::missing_textures`]. All the shots of one run ask in the same way.
    pub fn missing_textures(&self, decoding: bool) -> &[String] {
        self.missing_textures.get_or_init(|| contents::missing_textures(&self.scene, decoding))
    }
}

/// What one shot shows.
pub(super) struct Setup {
    pub loaded: Arc<Loaded>,
    /// The scene that `compare` names.
    pub compared: Option<Arc<Scene>>,
    pub moment: Moment,
    /// With one value for each key that expands.
    pub entry: Entry,
}

impl Setup {
    pub fn is_of_whole_clip(&self) -> bool {
        self.entry.whole_clip && self.moment.clip.is_some()
    }
}

pub(super) struct Case {
    pub name: String,
    /// A shot that cannot be set up fails alone.
    pub setup: Result<Setup>,
}

#[derive(Default)]
pub(super) struct Plan {
    pub cases: Vec<Case>,
    pub warnings: Vec<Warning>,
    /// Knows the suite and all that it names, also what could not be loaded.
    pub guard: Guard,
    warned: HashSet<String>,
    library: Library,
    scenes: Vec<(PathBuf, SceneOptions, Result<Arc<Loaded>>)>,
    /// The first spelling of each file's path, so that the library knows it again.
    spellings: HashMap<PathBuf, PathBuf>,
}

/// A variant that is one shot, or that stands for all those that could not be made of it.
struct Expanded {
    variant: Variant,
    setup: Result<Setup>,
}

impl Plan {
    pub fn new(suite: &SuiteFile) -> Result<Self> {
        let mut plan = Self { guard: Guard::of([&suite.path]), ..Self::default() };
        let mut wanted = Vec::new();
        let mut earlier = HashSet::new();
        let count = suite.entries.iter().map(|entry| plan.count(suite, entry)).fold(0, usize::saturating_add);
        limits::SHOTS.check(count).map_err(|error| error.in_file(&suite.path))?;
        for entry in &suite.entries {
            let first = wanted.len();
            for Expanded { variant, mut setup } in plan.expand(suite, entry) {
                let joined = |parts: Vec<String>| [vec![base_name(&variant.entry)], parts].concat().join("-");
                let name = names::safe(&joined(variant.parts.iter().map(|part| part.replace(' ', "_")).collect()));
                let text = joined(variant.parts);
                if earlier.contains(&text) {
                    let repeated = Error::new(format!("an earlier shot is named `{name}` too"));
                    setup = Err(repeated.with_hint("give each a `name`"));
                }
                plan.cases.push(Case { name: String::new(), setup });
                wanted.push((name, text));
            }
            earlier.extend(wanted[first..].iter().map(|(_, text)| text.clone()));
        }
        for (case, name) in plan.cases.iter_mut().zip(names::distinct(&wanted)) {
            case.name = name;
        }
        plan.guard.add(plan.library.sources());
        Ok(plan)
    }

    /// How many shots an entry expands to.
    fn count(&mut self, suite: &SuiteFile, entry: &Entry) -> usize {
        let mut count: usize = 0;
        for variant in variants::scenes(suite, entry).unwrap_or_default() {
            let loaded = self.load(suite, &variant.entry);
            count =
                count.saturating_add(loaded.map_or(1, |loaded| variants::count_moments(&entry.lists, &loaded.scene)));
        }
        count
    }

    fn load(&mut self, suite: &SuiteFile, entry: &Entry) -> Result<Arc<Loaded>> {
        let file = suite.find(&entry.file.clone().unwrap_or_default());
        let options = entry.scene.written_in(&suite.path);
        if let Some((.., loaded)) = self.scenes.iter().find(|known| known.0 == file && known.1 == options) {
            return loaded.clone();
        }
        self.guard.add([&file]);
        let loaded = options.open(&file).and_then(|mut source| {
            self.guard.add(source.document.paths_mut());
            for path in source.document.paths_mut() {
                let place = paths::settled(paths::folder(path)).join(path.file_name().unwrap_or_default());
                *path = self.spellings.entry(place).or_insert_with(|| path.clone()).clone();
            }
            let scene = source.resolve(&mut self.library)?;
            self.warn(scene.warnings.iter().cloned());
            Ok(Arc::new(Loaded { scene, contents: OnceLock::new(), missing_textures: OnceLock::new() }))
        });
        self.scenes.push((file, options, loaded.clone()));
        loaded
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        self.warnings.extend(warnings.into_iter().filter(|warning| self.warned.insert(warning.message.clone())));
    }

    fn expand(&mut self, suite: &SuiteFile, entry: &Entry) -> Vec<Expanded> {
        let scenes = match variants::scenes(suite, entry) {
            Ok(scenes) => scenes,
            Err(error) => {
                let mut variant = Variant::plain(entry);
                // With no file to be called after, it is called after the suite.
                variant.entry.file.get_or_insert_with(|| suite.path.clone());
                return vec![Expanded { variant, setup: Err(error) }];
            }
        };
        let mut expanded = Vec::new();
        for variant in scenes {
            match self.expand_scene(suite, &variant, &entry.lists) {
                Ok(shots) => expanded.extend(shots),
                Err(error) => expanded.push(Expanded { variant, setup: Err(error) }),
            }
        }
        expanded
    }

    fn expand_scene(&mut self, suite: &SuiteFile, of_scene: &Variant, lists: &Lists) -> Result<Vec<Expanded>> {
        let loaded = self.load(suite, &of_scene.entry)?;
        let scene = &loaded.scene;
        let compare = of_scene.entry.shot.look.compare.as_ref().map(|file| suite.find(file));
        self.guard.add(&compare);
        let compared = compare.map(|file| open_compared(&file, scene)).transpose()?;
        if let Some(compared) = &compared {
            self.guard.merge(compared.guard());
        }

        let mut set_up = |entry: &Entry| {
            let (mut moment, warning) = entry.moment.resolve(scene)?;
            self.warn(warning);
            if let Some((phase, clip)) = entry.phase.zip(moment.clip) {
                moment.time = phase * scene.clips[clip].duration;
            }
            Ok(Setup { loaded: loaded.clone(), compared: compared.clone(), moment, entry: entry.clone() })
        };
        let variants = variants::moments(of_scene, lists, scene)?;
        Ok(variants.into_iter().map(|variant| Expanded { setup: set_up(&variant.entry), variant }).collect())
    }
}

/// What the names of an entry's shots start with.
pub(super) fn base_name(entry: &Entry) -> String {
    let given = entry.name.as_ref().or(entry.moment.clip.as_ref());
    given.cloned().unwrap_or_else(|| paths::stem(&entry.file.clone().unwrap_or_default()))
}
