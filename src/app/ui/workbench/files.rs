//! What is done with a file that the user drops on the window or chooses in a dialog.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Workbench;
use crate::anim::model::Model;
use crate::anim::rebind::Rebind;
use crate::app::session::{Changes, Report, Session};
use crate::app::ui::browser::Browser;
use crate::app::ui::dialogs::Dialog;
use crate::app::ui::panel::{FileRequest, Leaving, Wanted};
use crate::app::ui::purpose::{DEFINITIONS_EXTENSIONS, Purpose};
use crate::app::ui::takes;
use crate::asset::{NodeId, import};
use crate::base::diagnostic::Result;
use crate::base::io::{demo, paths};
use crate::body::anatomy::Anatomy;
use crate::body::character::Character;
use crate::body::garments::looks_like_a_garment;
use crate::body::retarget::Transfer;
use crate::picture::render::DecodedTextures;
use crate::picture::view::{Light, LightSource};
use crate::props::is_a_rigged_weapon;
use crate::scene::document::{PropFile, SceneFile, Split, definitions};

/// A system dialog that gives up faster than a person could has failed to open.
const QUICKEST_ANSWER: Duration = Duration::from_millis(400);

const SMALLEST_PACK: usize = 5;

/// What a dropped model is to the open character.
enum Dropped {
    Clips,
    CharacterWithClips,
    Garment,
    Prop,
    Character,
}

impl Dropped {
    fn of(model: &Model, character: &Character) -> Self {
        let asset = &model.asset;
        let open = character.asset();
        if looks_like_a_garment(asset, open, character.anatomy()) {
            return Self::Garment;
        }
        if !character.anatomy().hands.is_empty() && is_a_rigged_weapon(model) {
            return Self::Prop;
        }
        let has_mesh = asset.mesh_nodes().next().is_some();
        let keyed: BTreeSet<NodeId> =
            asset.clips.iter().flat_map(|clip| &clip.tracks).map(|track| track.node).collect();
        let moves = !keyed.is_empty();
        let are_akin = || Transfer::is_possible(&Anatomy::new(asset, &[]), character.anatomy());
        let fits = moves && (Rebind::new(asset, open).unmatched().len() * 2 < keyed.len() || are_akin());
        match (has_mesh, fits) {
            (false, true) => Self::Clips,
            (true, true) => Self::CharacterWithClips,
            (true, false) if !moves && asset.skins.is_empty() && !open.nodes.is_empty() => Self::Prop,
            _ => Self::Character,
        }
    }
}

impl Workbench {
    pub(in crate::app::ui) fn handle_file(&mut self, request: FileRequest) {
        match request {
            FileRequest::Browse(purpose) => self.browse(purpose),
            FileRequest::Use { path, purpose } => self.use_file(path, purpose),
            FileRequest::Leave(leaving) => self.leave(leaving),
            FileRequest::LeaveUnsaved(leaving) => {
                self.session.discard_recovery();
                self.leave_now(leaving);
            }
            FileRequest::Save { then } => self.save(then),
            FileRequest::TakeTheirs => self.load("Reloading", self.session.plan_to_take_theirs()),
            FileRequest::Restore => {
                if let Some(reload) = self.session.plan_to_restore() {
                    self.load("Restoring", reload);
                }
            }
            FileRequest::DiscardRecovered => self.session.discard_recovered_edits(),
            FileRequest::Export { export, path } => self.export(export, path),
            FileRequest::Redefine { path, old, name, frames } => {
                let redefine = |text: String| definitions::with_definition(&text, Some(&old), &name, frames);
                match self.rewrite_definitions(&path, redefine) {
                    Ok(()) => self.change(Session::refresh),
                    failed => self.report(failed),
                }
            }
        }
    }

    pub(super) fn open_light(&mut self, source: LightSource) {
        let open = move |_: crate::app::session::Report| Light::open(source);
        self.jobs.spawn("Preparing the light", open, |bench, light| {
            bench.look.light = light;
            Ok(())
        });
    }

    /// Takes in dropped files, and files that have changed on disk.
    pub(super) fn notice_files(&mut self, ui: &egui::Ui) {
        let dropped: Vec<PathBuf> =
            ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        self.receive_all(dropped);
        if self.is_idle() {
            match self.session.take_changes() {
                Changes::None => {}
                Changes::Unsettled(wait) => ui.ctx().request_repaint_after(wait),
                Changes::Files(changed) => self.reload(changed),
            }
        }
    }

    /// Many models at once are taken for a pack of clips if the first has clips for the character.
    pub(in crate::app::ui) fn receive_all(&mut self, mut dropped: Vec<PathBuf>) {
        let may_be_a_pack = dropped.len() >= SMALLEST_PACK
            && dropped.iter().all(|path| import::may_hold_clips(path))
            && !self.session.is_empty()
            && !self.panels.pages.open().outlives_the_file();
        let one_by_one = |bench: &mut Self, paths: Vec<PathBuf>| {
            for path in paths {
                bench.receive(path);
            }
        };
        if !may_be_a_pack {
            return one_by_one(self, dropped);
        }
        dropped.sort();
        self.with_model(dropped[0].clone(), move |bench, first| {
            match Dropped::of(first, &bench.session.scene.character) {
                Dropped::Clips | Dropped::CharacterWithClips => {
                    bench.wanted = Some(Wanted::ClipsOf(first.path.clone()));
                    bench.status.say(format!("Added the clips of {} files", dropped.len()));
                    dropped.retain(|path| !bench.draft.animations.contains(path));
                    bench.draft.animations.extend(dropped);
                }
                _ => one_by_one(bench, dropped),
            }
        });
    }

    /// Does the likely thing with a dropped file, and asks where there are several.
    pub(in crate::app::ui) fn receive(&mut self, path: PathBuf) {
        if self.panels.pages.open_mut().take_file(&path) {
            return;
        }
        if path.is_dir() && !self.session.is_empty() {
            self.receive_folder(path);
        } else if ["hdr", "exr"].contains(&paths::extension(&path).as_str()) {
            self.open_light(LightSource::File(path));
        } else if PropFile::is_named_as_one(&path) && !self.session.is_empty() {
            self.load_prop(path, None);
        } else if SceneFile::is_scene(&path) || self.session.is_empty() {
            self.leave(Leaving::Open(path));
        } else if DEFINITIONS_EXTENSIONS.contains(&paths::extension(&path).as_str()) {
            self.add_definitions(path);
        } else {
            self.with_model(path, |bench, model| match Dropped::of(model, &bench.session.scene.character) {
                Dropped::Clips => bench.add_clips(model.path.clone()),
                // The welcome asks for a character, and the demo behind it is nobody's work.
                Dropped::CharacterWithClips if bench.welcomes && !bench.session.is_modified() => {
                    bench.leave(Leaving::Open(model.path.clone()));
                }
                Dropped::CharacterWithClips => bench.dialog = Some(Dialog::Dropped(model.path.clone())),
                Dropped::Garment => bench.wear(model.path.clone()),
                Dropped::Prop => bench.add_prop(&model.path, None),
                Dropped::Character => bench.leave(Leaving::Open(model.path.clone())),
            });
        }
    }

    /// A folder holds clips or, failing that, the textures that are missing.
    fn receive_folder(&mut self, folder: PathBuf) {
        let lacks_textures = self.session.scene.models().any(|model| model.asset.lacks_textures());
        if lacks_textures && !paths::files_below(&folder).any(|file| import::may_hold_clips(&file)) {
            self.locate_textures(&folder);
        } else {
            self.add_clips(folder);
        }
    }

    /// Asks for a file: with the system's dialog where there is one, and otherwise with our own.
    pub(in crate::app::ui) fn browse(&mut self, purpose: Purpose) {
        let opened = &self.session.path;
        let folder = if demo::name(opened).is_some() { Path::new(".") } else { paths::folder(opened) };
        let stem = match purpose {
            Purpose::Export(export) => export.stem(opened, self.player.clip(&self.session.scene)),
            Purpose::SaveProp(ref prop) => prop.clone(),
            _ => paths::stem(opened),
        };
        let mut browser = Browser::new(purpose, &paths::settled(folder), &stem);
        if !Browser::has_system_dialog() {
            self.dialog = Some(Dialog::Browse(browser));
            return;
        }
        let label = browser.purpose.title();
        let asked = Instant::now();
        let ask = move |_: Report| {
            let answer = browser.ask_the_system();
            let has_failed = answer.is_none() && asked.elapsed() < QUICKEST_ANSWER;
            Ok(move |bench: &mut Self| match answer {
                Some(named) => match browser.confirm(named) {
                    Some(path) => bench.use_file(path, browser.purpose),
                    None => bench.dialog = Some(Dialog::Browse(browser)),
                },
                None if has_failed => bench.dialog = Some(Dialog::Browse(browser)),
                None => {}
            })
        };
        self.jobs.spawn(label, ask, |bench, go_on| {
            go_on(bench);
            Ok(())
        });
    }

    fn use_file(&mut self, path: PathBuf, purpose: Purpose) {
        match purpose {
            Purpose::Open => self.leave(Leaving::Open(path)),
            Purpose::Attach(at) => self.load_prop(path, at),
            Purpose::Swap(prop) => self.with_model(path, move |bench, model| bench.swap_prop(&prop, &model.path)),
            Purpose::SaveProp(prop) => {
                let saved = self.save_prop(&prop, &path);
                self.report(saved);
            }
            Purpose::AddClips | Purpose::AddFolder => self.add_clips(path),
            Purpose::LocateTextures => self.locate_textures(&path),
            Purpose::Wear => self.with_model(path, |bench, model| bench.wear(model.path.clone())),
            Purpose::ForPage => _ = self.panels.pages.open_mut().take_file(&path),
            Purpose::Panorama => self.open_light(LightSource::File(path)),
            Purpose::Compare => self.compare_with_file(path),
            Purpose::ReadDefinitions => self.add_definitions(path),
            Purpose::WriteDefinitions => {
                let written = self.move_cuts_to(path);
                self.report(written);
            }
            Purpose::SaveScene(then) => self.save_as(&path, then),
            Purpose::Export(export) => self.ask_to_export(export, path),
        }
    }

    /// Loads a model in the background, adds it to the session, and hands it to `then`.
    pub(super) fn with_model(&mut self, path: PathBuf, then: impl FnOnce(&mut Self, &Model) + Send + 'static) {
        let label = format!("Reading {}", paths::stem(&path));
        let library = self.session.library.clone();
        let load = move |report: Report| {
            let model = Arc::new(library.read_model(&path)?);
            report("Decoding textures", 0.5);
            Ok((DecodedTextures::new(&model), model))
        };
        self.jobs.spawn(&label, load, |bench, (textures, model)| {
            let model = bench.session.add_model(model, textures);
            then(bench, &model);
            Ok(())
        });
    }

    fn add_clips(&mut self, path: PathBuf) {
        self.wanted = Some(Wanted::ClipsOf(path.clone()));
        if !self.draft.animations.contains(&path) {
            let source = if path.is_dir() { "in the folder" } else { "of" };
            self.status.say(format!("Added the clips {source} {}", paths::stem(&path)));
            self.draft.animations.push(path);
        }
    }

    /// Takes the folder, or any file in it.
    fn locate_textures(&mut self, path: &Path) {
        let folder = if path.is_file() { paths::folder(path) } else { path }.to_owned();
        if !self.draft.textures.contains(&folder) {
            self.draft.textures.push(folder);
        }
    }

    fn wear(&mut self, path: PathBuf) {
        if !self.draft.wear.contains(&path) {
            self.status.say(format!("Put on {}", paths::stem(&path)));
            self.draft.wear.push(path);
        }
    }

    fn add_definitions(&mut self, definitions: PathBuf) {
        let scene = &self.session.scene;
        let take = self.player.take(scene).map(|take| scene.clips[take].name.clone());
        let settled = paths::settled(&definitions);
        if !self.draft.splits.iter().any(|split| paths::settled(&split.definitions) == settled) {
            self.draft.splits.push(Split { take, definitions });
        }
    }

    /// Moves the scene's own cuts of the playing take into a definitions file.
    fn move_cuts_to(&mut self, path: PathBuf) -> Result<()> {
        let scene = self.scene();
        let Some(take) = self.player.take(&scene) else { return Ok(()) };
        let cuts = takes::cuts_of(&scene, take).map(|cut| &scene.clips[cut]);
        let own: Vec<_> = cuts.filter(|cut| self.draft.clips.contains_key(&cut.name)).collect();
        self.rewrite_definitions(&path, |mut text| {
            for cut in &own {
                text = definitions::with_definition(&text, None, &cut.name, cut.end_frames());
            }
            text
        })?;
        for cut in own {
            self.draft.clips.shift_remove(&cut.name);
        }
        self.add_definitions(path);
        Ok(())
    }

    fn rewrite_definitions(&mut self, path: &Path, change: impl FnOnce(String) -> String) -> Result<()> {
        self.session.rewrite_definitions(path, change)?;
        self.status.say(format!("Wrote {}", path.display()));
        Ok(())
    }
}
