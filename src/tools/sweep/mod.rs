//! Fitting every prop to every character, and auditing each pair's clips.

mod pictures;
mod report;
mod request;
mod results;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub(crate) use self::request::Sweep;
pub(crate) use self::results::{Pair, Results, Trial, Verdict};
use crate::base::diagnostic::{Error, Result, Warning, WarningCode, listing, unknown_name};
use crate::base::io::{Guard, paths};
use crate::base::limits;
use crate::picture::headless::Headless;
use crate::scene::document::{Document, Prop, PropFile};
use crate::scene::fit::edits::Fit;
use crate::scene::{ClipPatterns, Library, Moment, Scene, Source};
use crate::tools::audit;

/// A character that is ready for any prop. All that is worked out about it lies in its library.
struct Wearer {
    source: Source,
    library: Library,
    bare: Scene,
    clips: Vec<Moment>,
    /// Whether the user has said which clips to play.
    are_clips_chosen: bool,
}

/// A pair with its scene, which is kept only until it has been drawn.
struct Dressed {
    pair: Pair,
    scene: Option<Scene>,
}

/// One character's pairs.
struct Row {
    character: usize,
    wearer: Result<Wearer>,
    dressed: Vec<Dressed>,
}

impl Sweep {
    /// A file that cannot be used fails only its own pairs. With `headless`, each pair is drawn too.
    /// `progress` hears how many pairs of how many are done.
    pub fn run(&self, mut headless: Option<&mut Headless>, progress: impl Fn(usize, usize) + Sync) -> Result<Results> {
        let all = self.characters.len().saturating_mul(self.props.len());
        limits::PAIRS.check(all)?;
        let total = (0..all).filter(|&place| self.shard.has(place)).count();
        let done = AtomicUsize::new(0);
        let advance = || progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
        progress(0, total);

        let characters: Vec<usize> = (0..self.characters.len()).filter(|&row| self.props_of(row).count() > 0).collect();
        let library = self.shared_library(characters.iter().flat_map(|&row| self.props_of(row)).collect());
        let mut guard = Guard::of(self.characters.iter().chain(&self.props));
        guard.add(library.sources());
        let mut results = Results { sweep: self.clone(), pairs: Vec::new(), warnings: Vec::new(), guard };
        // Only as many characters as there are cores are in memory at once.
        for batch in characters.chunks(rayon::current_num_threads()) {
            let rows: Vec<Row> = batch.par_iter().map(|&character| self.row(character, &library, &advance)).collect();
            for row in rows {
                row.finish(&mut results, headless.as_deref_mut())?;
            }
        }
        Ok(results)
    }

    /// The props that this shard tries on a character.
    fn props_of(&self, character: usize) -> impl Iterator<Item = usize> {
        (0..self.props.len()).filter(move |prop| self.shard.has(character * self.props.len() + prop))
    }

    /// Loads and measures what every character uses. What fails here is reported by the pairs that need it.
    fn shared_library(&self, props: BTreeSet<usize>) -> Library {
        let mut library = Library::default();
        let mut models = BTreeSet::new();
        for path in props.into_iter().map(|prop| &self.props[prop]) {
            if !PropFile::is_prop_file(path) {
                models.insert(path.clone());
            } else if let Ok(file) = library.prop_file(path) {
                models.insert(file.description.model.clone());
            }
        }
        library.look_for_textures_in(&self.scene.textures);
        let clips: Vec<PathBuf> = self.scene.animations.iter().flat_map(|entry| library.clip_files(entry)).collect();
        let load = |path: &PathBuf| library.read_model(path).ok();
        for model in models.par_iter().chain(&clips).filter_map(load).collect::<Vec<_>>() {
            library.insert(model);
        }
        models.retain(|path| library.has(path));
        let geometries: Vec<_> = models.iter().filter_map(|path| library.prop_geometry(path).ok()).collect();
        geometries.par_iter().for_each(|geometry| _ = geometry.readings());
        library
    }

    fn row(&self, character: usize, library: &Library, advance: &(impl Fn() + Sync)) -> Row {
        let wearer = self.wearer(&self.characters[character], library.clone());
        let dress = |prop: usize| {
            let tried = wearer.as_ref().map_err(Error::clone).and_then(|wearer| wearer.try_on(&self.props[prop]));
            advance();
            match tried {
                Ok((trial, scene)) => Dressed { pair: Pair { character, prop, trial: Ok(trial) }, scene: Some(scene) },
                Err(error) => Dressed { pair: Pair { character, prop, trial: Err(error) }, scene: None },
            }
        };
        let props: Vec<usize> = self.props_of(character).collect();
        let dressed = props.into_par_iter().map(dress).collect();
        Row { character, wearer, dressed }
    }

    fn wearer(&self, path: &Path, mut library: Library) -> Result<Wearer> {
        let source = self.scene.open(path)?;
        let bare = source.resolve(&mut library)?;
        let clips = self.clips_of(&bare).map_err(|error| error.in_file(path))?;
        // These are worked out when first needed. Doing so now keeps the pairs from waiting for each other.
        bare.anatomy();
        bare.mirror();
        clips.par_iter().for_each(|&clip| _ = bare.evaluate(clip));
        let are_clips_chosen = !self.clips.is_empty() || self.moment.chosen_clip(&bare)?.is_some();
        Ok(Wearer { source, library, bare, clips, are_clips_chosen })
    }

    fn clips_of(&self, scene: &Scene) -> Result<Vec<Moment>> {
        let mut clips = self.moment.whole_clips(scene)?;
        if !self.clips.is_empty() {
            let is_chosen = ClipPatterns::new(&self.clips, &scene.clips).by_name();
            clips.retain(|&(clip, _)| is_chosen[clip]);
            if clips.is_empty() {
                let error = Error::new(format!("no clip matches {}", listing(&self.clips, 8)));
                let names = scene.clips().map(|(name, _)| name);
                let unknown = unknown_name("clip", self.clips[0].trim_matches('*'), names);
                return Err(
                    error.with_hint(format!("{}; `--animations FILE` adds more", unknown.hint().unwrap_or_default()))
                );
            }
        }
        Ok(clips.into_iter().map(|(_, moment)| moment).collect())
    }
}

impl Row {
    /// Draws its pairs, and adds them to the results with the warnings about their files.
    fn finish(self, results: &mut Results, mut headless: Option<&mut Headless>) -> Result<()> {
        let mut own: &[Warning] = &[];
        if let Ok(wearer) = &self.wearer {
            results.guard.add(wearer.library.sources());
            own = &wearer.bare.warnings;
        }
        let name = results.character_name(self.character);
        // Of several characters, few have the meshes that one `--hide` is meant for.
        let is_alone = results.sweep.characters.len() == 1;
        for warning in own.iter().filter(|warning| is_alone || warning.code != WarningCode::UnmatchedPattern) {
            results.warn(Warning::new(warning.code, format!("{name}: {}", warning.message)));
        }
        for Dressed { mut pair, scene } in self.dressed {
            if let (Some(scene), Ok(trial)) = (&scene, &mut pair.trial) {
                // A doubtful fit is its pair's verdict already.
                let is_new = |warning: &&Warning| warning.code != WarningCode::UnsureFit && !own.contains(warning);
                for warning in scene.warnings.iter().filter(is_new) {
                    results.warn(warning.clone());
                }
                if let Some(headless) = &mut headless {
                    trial.pictures = Some(pictures::draw(scene, trial, headless)?);
                }
            }
            results.pairs.push(pair);
        }
        Ok(())
    }
}

impl Wearer {
    fn try_on(&self, prop: &Path) -> Result<(Trial, Scene)> {
        let mut source = self.source.clone();
        let mut library = self.library.clone();
        let name = self.put_in(&mut source.document, prop, &mut library);
        source.document.choose_loadout(std::slice::from_ref(&name), &[], None)?;
        let scene = source.resolve(&mut library)?;
        let fit = Fit::of(&scene, &name).ok_or_else(|| Error::new("could not be fitted").in_file(prop))?;
        let played = self.clips_for(&scene, &name);
        let findings = audit::check(&scene, &played, || {});
        let in_use = scene.showcase(&name, &played);
        let clips = played.iter().filter_map(|moment| Some(scene.clips[moment.clip_id()?].name.clone())).collect();
        Ok((Trial { fit, findings, in_use, clips, pictures: None }, scene))
    }

    /// The clips that were asked for, or else those that suit a prop. If none does, all are tried.
    fn clips_for(&self, scene: &Scene, prop: &str) -> Vec<Moment> {
        let Some(prop) = scene.prop_named(prop).ok().filter(|_| !self.are_clips_chosen) else {
            return self.clips.clone();
        };
        let suits = |moment: &&Moment| moment.clip_id().is_some_and(|clip| scene.suits(prop, clip));
        let suiting: Vec<Moment> = self.clips.iter().filter(suits).copied().collect();
        if suiting.is_empty() { self.clips.clone() } else { suiting }
    }

    /// Adds a prop to the character's document, and gives its name. If the scene has that model already, it stays the
    /// scene's prop, so that what the scene says of it by name still applies.
    fn put_in(&self, document: &mut Document, file: &Path, library: &mut Library) -> String {
        let described = PropFile::is_prop_file(file).then(|| library.prop_file(file).ok()).flatten();
        let model = paths::settled(described.as_ref().map_or(file, |described| &described.description.model));
        let uses_file = |prop: &Prop| prop.source.as_deref().map(paths::settled) == Some(paths::settled(file));
        let same_model = self.bare.props.iter().filter(|prop| paths::settled(&prop.model.path) == model);
        let names = same_model.map(|prop| &prop.name).filter(|&name| document.props.contains_key(name));
        let Some(name) = names.min_by_key(|&name| (!uses_file(&document.props[name]), *name != paths::stem(file)))
        else {
            return document.add_prop(Prop::using(file));
        };
        let own = &mut document.props[name];
        if !uses_file(own) {
            // Other props may hang from its points.
            *own = Prop { points: std::mem::take(&mut own.points), ..Prop::using(file) };
        }
        name.clone()
    }
}
