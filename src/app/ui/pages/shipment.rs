//! The top of the Ship page: the format of the export and its options, which are the flags of `export`.

use egui::{CollapsingHeader, Ui};

use crate::app::ui::export_kind::Export;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::purpose::Purpose;
use crate::app::ui::{exports, widgets};
use crate::base::diagnostic::counted;
use crate::base::io::paths;
use crate::scene::Scene;
use crate::tools::export::{Engine, Format, Options, Reference, Request, Space};

const MILLIMETRES: f64 = 1000.0;
const ENGINES: [Engine; 6] =
    [Engine::Unity, Engine::Unreal, Engine::Godot, Engine::Bevy, Engine::Three, Engine::Babylon];

#[derive(Default)]
pub(super) struct Shipment {
    format: Format,
    options: Options,
    /// The preset that was last chosen.
    engine: Option<Engine>,
}

impl Shipment {
    pub fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        self.preset(ui);
        widgets::row(ui, "Format", |ui| {
            widgets::segmented(ui, &mut self.format, &Format::ALL.map(|it| (it, it.name())))
        });
        CollapsingHeader::new("Files and keys").show(ui, |ui| self.files_and_keys(view.scene, ui));
        CollapsingHeader::new("Aim offsets and additive clips").show(ui, |ui| self.differences(view, ui));
        let options = self.applicable();
        let takes =
            options.check(self.format).and_then(|()| Request { options, ..Request::default() }.takes(view.scene));
        match takes {
            Ok(takes) => self.buttons(view, edits, takes.len(), ui),
            Err(error) => widgets::notice(ui, ui.visuals().error_fg_color, error.message()),
        }
    }

    /// The options without those that the format has no use for, which are kept for when it changes again.
    fn applicable(&self) -> Options {
        let Options { each_clip, with_model, tolerance, space, .. } = self.options;
        let is_bvh = self.format == Format::Bvh;
        Options {
            each_clip: each_clip || is_bvh,
            with_model: with_model && each_clip && !is_bvh,
            tolerance: tolerance.filter(|_| !is_bvh),
            space: space.filter(|_| self.format == Format::Fbx),
            ..self.options
        }
    }

    fn preset(&mut self, ui: &mut Ui) {
        let names = ENGINES.map(|engine| engine.to_string());
        let current = match self.engine {
            Some(engine) if Options::preset(engine) == (self.format, self.options) => engine.to_string(),
            Some(engine) => format!("{engine}, changed"),
            None => "None".to_owned(),
        };
        let presets = ENGINES.into_iter().zip(names.iter().map(String::as_str));
        if let Some(engine) = widgets::choice_of(ui, "Preset", &current, presets) {
            self.engine = Some(engine);
            (self.format, self.options) = Options::preset(engine);
        }
    }

    fn files_and_keys(&mut self, scene: &Scene, ui: &mut Ui) {
        let options = &mut self.options;
        if self.format != Format::Bvh {
            ui.checkbox(&mut options.no_meshes, "No meshes").on_hover_text("The skeleton and the clips alone");
            ui.checkbox(&mut options.each_clip, "A file for each clip").on_hover_text("Called NAME@CLIP");
            let model = egui::Checkbox::new(&mut options.with_model, "And one for the model");
            ui.add_enabled(options.each_clip, model).on_hover_text("With the meshes and no clip");
        }
        ui.checkbox(&mut options.each_prop, "The clips for each prop")
            .on_hover_text("Called PROP_CLIP, equipped or not");
        ui.checkbox(&mut options.with_mirrored, "Every clip mirrored too");
        ui.checkbox(&mut options.name_loops, "Name the loops").on_hover_text("End in -loop, by which Godot knows them");
        optional(ui, "Frame rate", &mut options.rate, scene.frame_rate.fps, |ui, rate| {
            widgets::field(ui, "Frames a second", rate, widgets::WHOLE, Options::RATES, 56.0);
        });
        if self.format != Format::Bvh {
            optional(ui, "Drop keys", &mut options.tolerance, 0.5 / MILLIMETRES, |ui, metres| {
                let mut millimetres = *metres * MILLIMETRES;
                if widgets::field(ui, "Millimetres", &mut millimetres, widgets::FACTOR, 0.001..=100.0, 56.0).changed() {
                    *metres = widgets::significant(millimetres / MILLIMETRES, 3);
                }
                ui.weak("mm").on_hover_text("No vertex moves further than this");
            });
        }
        if self.format == Format::Glb {
            let tip = "Cubic keys and wide turns get a key on each frame";
            ui.checkbox(&mut options.resample, "Keys for Blender").on_hover_text(tip);
        }
        if self.format == Format::Fbx && scene.asset().fbx_space.is_some() {
            let spaces =
                [(None, "As needed"), (Some(Space::Source), "The character's"), (Some(Space::Standard), "cm, +Y up")];
            pick(ui, "Axes and unit", &mut options.space, spaces.map(|(space, name)| (space, name.to_owned())));
        }
    }

    fn differences(&mut self, view: &View, ui: &mut Ui) {
        let options = &mut self.options;
        let none = || "None".to_owned();
        let grids = Options::AIM_GRIDS.map(|side| (Some(side), format!("{side} × {side} poses")));
        pick(ui, "Aim offsets", &mut options.aim_offsets, [(None, none())].into_iter().chain(grids));
        let engines = ENGINES.map(|engine| (Some(engine), engine.to_string()));
        pick(ui, "Additive for", &mut options.additive, [(None, none())].into_iter().chain(engines));
        if options.additive.is_none() {
            return;
        }
        let mut references = vec![(Reference::First, "Each clip's first frame".to_owned())];
        references.push((Reference::Rest, "The rest pose".to_owned()));
        let moment = view.player.moment(view.scene);
        let on_frame = |clip| {
            let shown = &view.scene.clips[clip];
            Reference::Frame { clip, time: shown.time_of(shown.frame_at(moment.time).round()).min(shown.duration) }
        };
        for frame in [Some(options.reference), moment.clip_id().map(on_frame)].into_iter().flatten() {
            let is_new = !references.iter().any(|(other, _)| *other == frame);
            references.extend(frame.text(view.scene).ok().filter(|_| is_new).map(|text| (frame, text)));
        }
        pick(ui, "Taken away", &mut options.reference, references);
    }

    fn buttons(&self, view: &View, edits: &mut Edits, count: usize, ui: &mut Ui) {
        let options = self.applicable();
        let export = Export::Game(self.format, options);
        let format = self.format.name();
        let clips = counted(count, "clip");
        let text = match self.format {
            _ if options.each_clip => format!("Write {clips} as {format} files…"),
            Format::Fbx => format!("Write an FBX with {clips}…"),
            _ => format!("Write a {format} with {clips}…"),
        };
        if widgets::primary(ui, &text).clicked() {
            edits.browse(Purpose::Export(export));
        }
        ui.horizontal(|ui| self.copy_buttons(view, edits, ui));
    }

    fn copy_buttons(&self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let options = self.applicable();
        let export = Export::Game(self.format, options);
        let copy = ui.menu_button("Copy for…", |ui| exports::engines(edits, ui, None));
        copy.response.on_hover_text("The props' offsets and holds and the clips' events, as an engine's text");

        let opened = &view.session.path;
        let output = format!("{}{}", paths::stem(opened), export.ending());
        let mut words = vec![opened.display().to_string(), "-o".to_owned(), output];
        words.extend(options.flags(view.scene));
        let command =
            format!("rigscope export {}", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" "));
        if ui.button("Copy the command").on_hover_text(&command).clicked() {
            ui.ctx().copy_text(command);
        }
    }
}

/// A checkbox, with a number beside it while it is on.
fn optional(ui: &mut Ui, label: &str, value: &mut Option<f64>, usual: f64, field: impl FnOnce(&mut Ui, &mut f64)) {
    ui.horizontal(|ui| {
        let mut is_on = value.is_some();
        if ui.checkbox(&mut is_on, label).changed() {
            *value = is_on.then_some(usual);
        }
        if let Some(number) = value {
            field(ui, number);
        }
    });
}

fn pick<T: Copy + PartialEq>(ui: &mut Ui, label: &str, value: &mut T, choices: impl IntoIterator<Item = (T, String)>) {
    let choices: Vec<(T, String)> = choices.into_iter().collect();
    let current = choices.iter().find(|(choice, _)| choice == value).map_or("", |(_, name)| name);
    let named = choices.iter().map(|(choice, name)| (*choice, name.as_str()));
    if let Some(chosen) = widgets::choice_of(ui, label, current, named) {
        *value = chosen;
    }
}

/// A word that a shell, or PowerShell, passes on as it is.
fn quoted(word: &str) -> String {
    match word.chars().all(|letter| letter.is_alphanumeric() || "-_./:@".contains(letter)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" })),
    }
}
