//! The Ship page: which clips go into the game, in what files, under what names, and what happens to their travel.

use egui::Ui;

use super::Page;
use super::shipment::Shipment;
use crate::app::ui::names::without_owner;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::takes::key_for;
use crate::app::ui::widgets;
use crate::scene::document::{ClipExport, Document, RootMode};
use crate::scene::{ClipId, Scene, Section};

/// The list shows at least this many clips before it scrolls, the last by half so that one sees that it does.
const LINES: usize = 10;
/// In a tall window the list takes this share of the height.
const SHARE_OF_WINDOW: f32 = 0.33;

#[derive(Default)]
pub(super) struct Ship {
    search: String,
    shipment: Shipment,
}

impl Page for Ship {
    fn title(&self) -> &'static str {
        "Ship"
    }

    fn needs_every_clip(&self) -> bool {
        true
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        if view.session.is_empty() {
            return;
        }
        let scene = view.scene;
        for problem in &scene.problems {
            if matches!(problem.section, Section::Export | Section::RootMotion) {
                widgets::notice(ui, ui.visuals().error_fg_color, problem.error.message());
            }
        }
        self.shipment.show(view, edits, ui);
        self.list(view, edits, ui);
        match view.player.chosen.clip_id() {
            Some(clip) => editor(scene, edits.draft, clip, ui),
            None => widgets::hint(ui, "Play a clip to rename it, mirror it, or say what happens to its travel."),
        }
    }
}

impl Ship {
    fn list(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let scene = view.scene;
        widgets::section(ui, "Clips");
        let mut chosen: Vec<bool> = scene.clip_ids().map(|clip| scene.is_exported(clip)).collect();
        let mut shown: Vec<ClipId> = scene.clip_ids().collect();
        if scene.clips.len() > LINES {
            let matches = widgets::search(ui, &mut self.search, "Search the clips to export");
            shown.retain(|&clip| matches(&scene.clips[clip].name));
        }
        ui.horizontal(|ui| {
            for (text, is_chosen) in [("All", true), ("None", false)] {
                if widgets::named(ui.small_button(text), &format!("Export {}", text.to_lowercase())).clicked() {
                    for &clip in &shown {
                        chosen[clip] = is_chosen;
                    }
                }
            }
            if let Some(playing) = view.player.chosen.clip_id()
                && ui.small_button("Only the one that plays").clicked()
            {
                chosen.fill(false);
                chosen[playing] = true;
            }
        });
        let lines =
            (SHARE_OF_WINDOW * ui.ctx().content_rect().height() / widgets::ROW_HEIGHT).floor().max(LINES as f32);
        let size = egui::vec2(ui.available_width(), (shown.len() as f32).min(lines - 0.5) * widgets::ROW_HEIGHT);
        ui.allocate_ui(size, |ui| {
            widgets::list(ui, "exported", shown.len(), None, |ui, line| {
                let clip = shown[line];
                let name = &scene.clips[clip].name;
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    widgets::named(ui.checkbox(&mut chosen[clip], ""), &format!("Export {name}"));
                    if widgets::item(
                        ui,
                        view.player.chosen.clip_id() == Some(clip),
                        without_owner(name),
                        &summary(scene, clip),
                    )
                    .on_hover_text(name)
                    .clicked()
                    {
                        edits.cue(Cue::Play(Some(clip)));
                    }
                });
            });
        });
        if scene.clip_ids().any(|clip| chosen[clip] != scene.is_exported(clip)) {
            let names = scene.clip_ids().filter(|&clip| chosen[clip]).map(|clip| scene.clips[clip].name.clone());
            edits.draft.export.only = chosen.contains(&false).then(|| names.collect());
        }
    }
}

/// What is special about a clip's export, in a few words.
fn summary(scene: &Scene, clip: ClipId) -> String {
    let settings = scene.export_settings(clip);
    let renamed = settings.name.as_ref().map(|name| format!("as {name}"));
    let flags = [
        (settings.loops || scene.clips[clip].is_closed(), "loop"),
        (settings.mirror, "mirror"),
        (settings.in_place || scene.root_mode(clip) == RootMode::Remove, "in place"),
        (scene.root_mode(clip) == RootMode::Root, "on the root"),
    ];
    let flags = flags.into_iter().filter(|&(is_on, _)| is_on).map(|(_, word)| word);
    renamed.as_deref().into_iter().chain(flags).collect::<Vec<_>>().join(", ")
}

fn editor(scene: &Scene, document: &mut Document, clip: ClipId, ui: &mut Ui) {
    let name = &scene.clips[clip].name;
    widgets::section(ui, name);
    let mut settings = scene.export_settings(clip).clone();
    if let Some(new) = widgets::text(ui, "Export as", settings.name.as_deref().unwrap_or_default(), name) {
        settings.name = Some(new).filter(|new| !new.is_empty() && new != name);
    }
    widgets::row(ui, "", |ui| {
        if scene.clips[clip].is_closed() {
            ui.add_enabled(false, egui::Checkbox::new(&mut true, "Loops")).on_disabled_hover_text("Its loop is closed");
        } else {
            ui.checkbox(&mut settings.loops, "Loops").on_hover_text("Tell the game to play it in a loop");
        }
        ui.checkbox(&mut settings.mirror, "Mirror too").on_hover_text("Also export its mirror image");
    });
    widgets::row(ui, "", |ui| {
        ui.checkbox(&mut settings.in_place, "Export in place")
            .on_hover_text("Take its steady travel away in the export alone")
    });
    if settings != *scene.export_settings(clip) {
        let key = key_for(scene, clip, document.export.clips.keys());
        if settings == ClipExport::default() {
            document.export.clips.shift_remove(&key);
        } else {
            document.export.clips.insert(key, settings);
        }
    }
    root_motion(scene, document, clip, ui);
}

fn root_motion(scene: &Scene, document: &mut Document, clip: ClipId, ui: &mut Ui) {
    let key = key_for(scene, clip, document.root_motion.keys());
    let before = document.root_motion.get(&key).copied().unwrap_or_default();
    let mut motion = before;
    widgets::row(ui, "Root motion", |ui| {
        let modes = [(RootMode::Keep, "Keep"), (RootMode::Remove, "Take out"), (RootMode::Root, "On the root")];
        widgets::segmented(ui, &mut motion.mode, &modes);
    });
    if motion.mode != RootMode::Keep {
        widgets::row(ui, "", |ui| ui.checkbox(&mut motion.turn, "With its turn"));
    }
    if motion.mode == RootMode::Root {
        match scene.root_bone() {
            Some(bone) => {
                widgets::hint(ui, format!("`{}` travels, and the body stays over it.", scene.asset().label(bone)))
            }
            None => widgets::hint(ui, "The rig has no bone above its hips, so the export adds a node called `root`."),
        }
    }
    if motion != before && motion.mode == RootMode::Keep && motion.heading.is_none() {
        document.root_motion.shift_remove(&key);
    } else if motion != before {
        document.root_motion.insert(key, motion);
    }
}
