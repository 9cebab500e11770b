//! Loading a suite's scenes, and expanding its entries into single shots.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};

use super::contents::{self, Contents, Fingerprint};
use super::entry::{Entry, Limits, Lists};
use super::keys::Keys;
use super::listing::{List, Listing, Origin};
use super::names;
use super::schema::SuiteFile;
use super::variants::{self, Variant};
use crate::base::diagnostic::{Error, Result, Warning};
use crate::base::io::{self, Guard, paths};
use crate::base::limits;
use crate::picture::options::SceneOptions;
use crate::picture::view::{Light, open_compared};
use crate::scene::{Library, Moment, Scene};

/// A scene that any number of shots show.
pub(super) struct Loaded {
    pub scene: Scene,
    /// The model or the scene file that the suite names.
    file: PathBuf,
    files: OnceLock<Fingerprint>,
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
    /// What `light` names.
    pub light: Light,
    pub moment: Moment,
    /// With one value for each key that expands.
    pub entry: Entry,
}

impl Setup {
    pub fn is_of_whole_clip(&self) -> bool {
        self.entry.whole_clip && self.moment.clip.is_some()
    }

    /// A fingerprint of all that the user has a say in: the shot's keys, apart from its limits, and its files.
    pub fn inputs(&self) -> String {
        let Loaded { scene, file, files, .. } = &*self.loaded;
        let mut print = *files.get_or_init(|| with_files(with_file(Fingerprint::default(), file), scene));
        if let Some(compared) = &self.compared {
            print = with_files(print, compared);
        }
        if let Some(panorama) = self.light.source.file() {
            print = with_file(print, panorama);
        }
        let keys = Keys::of(&Entry { limits: Limits::default(), ..self.entry.clone() }).unwrap_or_default();
        print.add(&serde_json::to_vec(&keys).unwrap_or_default()).to_string()
    }
}

fn with_files(print: Fingerprint, scene: &Scene) -> Fingerprint {
    let added = scene.clips.iter().filter_map(|clip| clip.origin.added_file()).map(|file| &file.source.model);
    let mut files: IndexSet<PathBuf> = scene.document.clone().paths_mut().map(|path| path.clone()).collect();
    files.extend(scene.models().chain(added).flat_map(|model| model.asset.sources.iter().cloned()));
    files.iter().fold(print, |print, file| with_file(print, file))
}

fn with_file(print: Fingerprint, file: &Path) -> Fingerprint {
    let mut bytes = io::read(file, limits::FILE_BYTES).unwrap_or_default();
    // Git may end the lines of text otherwise on each system.
    bytes.retain(|&byte| byte != b'\r');
    print.add(&bytes)
}

pub(super) struct Case {
    pub name: String,
    /// `None` unless it comes from a list of files or clips.
    pub origin: Option<Origin>,
    /// A shot that cannot be set up fails alone.
    pub setup: Result<Setup>,
}

/// An entry's place in the suite, one of its lists, and the values of the lists before that.
type ListingKey = (usize, List, Origin);

#[derive(Default)]
pub(super) struct Plan {
    pub cases: Vec<Case>,
    pub listings: IndexMap<ListingKey, Listing>,
    pub warnings: Vec<Warning>,
    /// Knows the suite and all that it names, also what could not be loaded.
    pub guard: Guard,
    warned: HashSet<String>,
    library: Library,
    lights: Vec<Light>,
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
        for (place, entry) in suite.entries.iter().enumerate() {
            let first = wanted.len();
            for Expanded { variant, mut setup } in plan.expand(suite, entry) {
                let mut words = vec![variant.entry.base_name()];
                let text = [&words[..], &variant.parts].concat().join("-");
                words.extend(variant.parts.iter().map(|part| part.replace(' ', "_")));
                let name = names::safe(&words.join("-"));
                let origin = plan.enlist(place, entry, &variant, &words);
                if earlier.contains(&text) {
                    let repeated = Error::new(format!("an earlier shot is named `{name}` too"));
                    setup = Err(repeated.with_hint("give each a `name`"));
                }
                plan.cases.push(Case { name: String::new(), origin, setup });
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

    /// Adds a variant of the entry at `place` to the listings that it is in, and gives its origin. Its name is made of `words`.
    fn enlist(&mut self, place: usize, entry: &Entry, variant: &Variant, words: &[String]) -> Option<Origin> {
        // The clips of a lone file are told from those of another by the name that its shots have after it.
        let name = if entry.lists.files.is_empty() { words.first() } else { entry.given_name() };
        let mut origin = Origin::of_entry(name);
        for member in &variant.members {
            let listing = self.listings.entry((place, member.list, origin.clone())).or_insert_with(|| {
                let before = &words[..member.place];
                Listing {
                    list: member.list,
                    patterns: member.list.patterns(&entry.lists),
                    above: origin.clone(),
                    start: if before.is_empty() { String::new() } else { names::safe(&(before.join("-") + "-")) },
                    values: IndexSet::new(),
                }
            });
            listing.values.insert(member.value.clone());
            origin = origin.with(member.list, member.value.clone());
        }
        (!variant.members.is_empty()).then_some(origin)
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
            Ok(Arc::new(Loaded {
                scene,
                file: file.clone(),
                files: OnceLock::new(),
                contents: OnceLock::new(),
                missing_textures: OnceLock::new(),
            }))
        });
        self.scenes.push((file, options, loaded.clone()));
        loaded
    }

    fn light(&mut self, suite: &SuiteFile, entry: &Entry) -> Result<Light> {
        let source = entry.shot.look.light.clone().unwrap_or_default().with_path(|file| suite.find(file));
        if let Some(known) = self.lights.iter().find(|known| known.source == source) {
            return Ok(known.clone());
        }
        Ok(self.lights.push_mut(Light::open(source)?).clone())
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
        let light = self.light(suite, &of_scene.entry)?;

        let mut set_up = |entry: &Entry| {
            let (mut moment, warning) = entry.moment.resolve(scene)?;
            self.warn(warning);
            if let Some((phase, clip)) = entry.phase.zip(moment.clip) {
                moment.time = phase * scene.clips[clip].duration;
            }
            Ok(Setup {
                loaded: loaded.clone(),
                compared: compared.clone(),
                light: light.clone(),
                moment,
                entry: entry.clone(),
            })
        };
        let variants = variants::moments(of_scene, lists, scene)?;
        Ok(variants.into_iter().map(|variant| Expanded { setup: set_up(&variant.entry), variant }).collect())
    }
}
