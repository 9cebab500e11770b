//! The Blend page: crossfades and layers, which are then listed as clips.

use egui::Ui;

use super::Page;
use super::renaming::rename_clip;
use crate::app::ui::panel::{Edits, View, Wanted};
use crate::app::ui::player::Cue;
use crate::app::ui::widgets;
use crate::picture::view::Subject;
use crate::scene::Scene;
use crate::scene::document::{self, BlendKind, unique_name};

#[derive(Default)]
pub(super) struct Blend;

impl Page for Blend {
    fn title(&self) -> &'static str {
        "Blend"
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let Some(clip) = view.player.chosen.clip_id() else {
            return widgets::hint(ui, "Play a clip to fade from it, or to layer another over it.");
        };
        let playing = &view.scene.clips[clip].name;
        ui.horizontal(|ui| {
            if ui.button("New crossfade").on_hover_text("Fade from this clip into another").clicked() {
                create(view.scene, edits, BlendKind::Crossfade, playing);
            }
            if ui.button("New layer").on_hover_text("Play another clip on part of the body").clicked() {
                create(view.scene, edits, BlendKind::Layer, playing);
            }
        });
        if edits.draft.blends.contains_key(playing) {
            editor(view, edits, playing, ui);
        } else {
            let text =
                format!("A new blend starts from {playing}. It is saved in the scene, and plays like any other clip.");
            widgets::hint(ui, text);
        }
        list(view.scene, edits, playing, ui);
    }
}

fn kind_name(kind: BlendKind) -> &'static str {
    match kind {
        BlendKind::Crossfade => "crossfade",
        BlendKind::Layer => "layer",
        BlendKind::Additive => "additive",
    }
}

fn list(scene: &Scene, edits: &mut Edits, playing: &str, ui: &mut Ui) {
    if !scene.document.blends.is_empty() {
        widgets::section(ui, "Blends");
    }
    for (name, blend) in &scene.document.blends {
        if let Ok(clip) = scene.clip_named(name) {
            if widgets::item(ui, name == playing, name, kind_name(blend.kind)).clicked() {
                edits.cue(Cue::Play(Some(clip)));
            }
        } else if ui.button(format!("Remove {name}, which cannot be played")).clicked() {
            edits.draft.blends.shift_remove(name);
        }
    }
}

fn create(scene: &Scene, edits: &mut Edits, kind: BlendKind, playing: &str) {
    let blends = &mut edits.draft.blends;
    let base = blends.get(playing).map_or(playing, |blend| &blend.base).to_owned();
    let next = scene.clip_named(&base).map_or(0, |clip| (clip.index() + 1) % scene.clips.len());
    let name = unique_name(kind_name(kind), |name| scene.clip_named(name).is_ok() || blends.contains_key(name));
    let mask = scene.anatomy().upper_body(scene.asset()).filter(|_| kind != BlendKind::Crossfade);
    let blend = document::Blend {
        kind,
        base,
        clip: scene.clips[next].name.clone(),
        start: None,
        fade: None,
        bones: mask.map(|bone| scene.asset().label(bone).to_owned()).into_iter().collect(),
        figure_space: false,
        weight: 1.0,
    };
    blends.insert(name.clone(), blend);
    edits.want(Wanted::Clip(name));
}

fn editor(view: &View, edits: &mut Edits, name: &str, ui: &mut Ui) {
    let scene = view.scene;
    widgets::section(ui, name);
    let Ok(own) = scene.clip_named(name) else { return };
    if let Some(new) = widgets::text(ui, "Name", name, "")
        && scene.clip_named(&new).is_err()
        && rename_clip(edits.draft, name, &new)
    {
        return edits.want(Wanted::Clip(new));
    }
    let blend = &mut edits.draft.blends[name];
    let is_crossfade = blend.kind == BlendKind::Crossfade;
    let earlier = || scene.clips[..own.index()].iter().map(|clip| clip.name.as_str());
    if let Some(base) = widgets::choice(ui, if is_crossfade { "From" } else { "Under" }, &blend.base, earlier()) {
        blend.base = base;
    }
    if let Some(clip) = widgets::choice(ui, if is_crossfade { "To" } else { "Over" }, &blend.clip, earlier()) {
        blend.clip = clip;
    }
    let length = scene.clip_named(&blend.base).map_or(1.0, |base| scene.clips[base].duration);
    let [mut start, mut fade] = blend.timing(length);
    if widgets::number(ui, "Starts at", &mut start, widgets::SECONDS, 0.0..=3600.0) {
        blend.start = Some(start);
    }
    if widgets::number(ui, "Fades for", &mut fade, widgets::SECONDS, 0.0..=60.0) {
        blend.fade = Some(fade);
    }
    if !is_crossfade {
        layer(view, blend, ui);
    }
    if widgets::row_button(ui, "Remove the blend")
        && let Some(removed) = edits.draft.blends.shift_remove(name)
    {
        edits.draft.remove_finishing(name);
        edits.want(Wanted::Clip(removed.base));
    }
}

fn layer(view: &View, blend: &mut document::Blend, ui: &mut Ui) {
    let asset = view.scene.asset();
    widgets::row(ui, "Mode", |ui| {
        widgets::segmented(ui, &mut blend.kind, &[(BlendKind::Layer, "Replace"), (BlendKind::Additive, "Add")])
    });
    if blend.kind == BlendKind::Layer {
        let tip = "The bones face as they do in their own clip, however the hips sway";
        widgets::row(ui, "", |ui| ui.checkbox(&mut blend.figure_space, "In the figure's space").on_hover_text(tip));
    }
    widgets::slider(ui, "Weight", &mut blend.weight, 0.0..=1.0);
    widgets::row(ui, "From bones", |ui| {
        ui.horizontal_wrapped(|ui| {
            blend.bones.retain(|bone| {
                !ui.button(format!("{bone}  ×")).on_hover_text("Take this bone and those below it out").clicked()
            });
            if blend.bones.is_empty() {
                ui.weak("the whole body");
            }
        })
    });
    let mut bones = asset.order.clone();
    bones.sort_by_key(|&bone| view.selection != Some(Subject::Bone(bone)));
    if let Some(added) = widgets::choice(ui, "Add a bone", "", bones.into_iter().map(|bone| asset.label(bone)))
        && !blend.bones.contains(&added)
    {
        blend.bones.push(added);
    }
}
