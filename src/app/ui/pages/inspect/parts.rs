//! A prop's meshes, and what its own parts do in the clip that plays.

use egui::Ui;

use super::fields::frame_range;
use super::grabs;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::widgets;
use crate::asset::{Asset, NodeId};
use crate::scene::document::{FrameNumber, Play, Prop, unique_name};
use crate::scene::{ClipId, PropId, hides};

const NO_CLIP: &str = "(nothing)";
/// More meshes than this are folded away.
const MOST_UNFOLDED: usize = 6;

pub(super) fn show(view: &View, edits: &mut Edits, id: PropId, ui: &mut Ui) {
    let prop = &view.scene.props[id];
    let count = prop.whole.model.asset.mesh_nodes().count();
    let has_clips = !prop.model.asset.clips.is_empty();
    let written = view.scene.written(id);
    let has_moving_part =
        written.is_bow() || written.kind.is_some_and(|kind| kind.is_gun()) || !written.grabs.is_empty();
    if count < 2 && !has_clips && !has_moving_part {
        return;
    }
    widgets::section(ui, "Parts");
    if count > MOST_UNFOLDED {
        ui.collapsing(format!("{count} meshes"), |ui| meshes(view, edits, id, ui));
    } else if count > 1 {
        meshes(view, edits, id, ui);
    }
    scabbard(view, edits, id, ui);
    match view.moment().clip_id() {
        Some(clip) => {
            if has_clips {
                own_clip(view, edits, id, clip, ui);
            }
            if has_moving_part {
                grabs::show(view, edits, id, clip, ui);
            }
        }
        None if has_clips || has_moving_part => widgets::hint(ui, "Play a clip to say what its parts do in it."),
        None => {}
    }
}

fn scabbard(view: &View, edits: &mut Edits, id: PropId, ui: &mut Ui) {
    let prop = &view.scene.props[id];
    let props = &mut edits.draft.props;
    let is_worn = props.values().any(|other| other.scabbard_of.as_ref() == Some(&prop.name));
    let may_wear = !is_worn && view.scene.written(id).scabbard_of.is_none();
    let has_one = || prop.whole.parts().scabbard.as_ref().is_some_and(|part| !part.meshes.is_empty());
    if may_wear && has_one() && ui.button("Wear the scabbard").on_hover_text("Where the sword is put away").clicked() {
        let name = unique_name(&format!("{}_scabbard", prop.name), |name| props.contains_key(name));
        props.insert(name, Prop { scabbard_of: Some(prop.name.clone()), ..Prop::default() });
    }
}

fn meshes(view: &View, edits: &mut Edits, id: PropId, ui: &mut Ui) {
    let prop = &view.scene.props[id];
    let asset = &prop.whole.model.asset;
    let is_shown = |node: NodeId| prop.geometry.model.asset.nodes[node].visible;
    let is_last = prop.geometry.model.asset.mesh_nodes().count() == 1;
    for (node, _) in asset.mesh_nodes() {
        let mut shown = is_shown(node);
        let checkbox = egui::Checkbox::new(&mut shown, asset.label(node));
        if ui.add_enabled(!(is_last && is_shown(node)), checkbox).changed() {
            let hide = view.scene.written(id).hide.clone().unwrap_or_default();
            let hide =
                if shown { showing(asset, hide, node) } else { [hide, vec![asset.label(node).to_owned()]].concat() };
            let entry = &mut edits.draft.props[&prop.name];
            // An empty list overrules what fitting would leave out.
            entry.hide = Some(hide).filter(|hide| !hide.is_empty() || entry.kind.is_some() || entry.source.is_some());
        }
    }
}

/// Patterns that hide the same meshes but one.
fn showing(asset: &Asset, patterns: Vec<String>, shown: NodeId) -> Vec<String> {
    let (dropped, mut kept): (Vec<String>, _) = patterns.into_iter().partition(|pattern| hides(asset, pattern, shown));
    for (node, _) in asset.mesh_nodes().filter(|&(node, _)| node != shown) {
        if dropped.iter().any(|pattern| hides(asset, pattern, node)) {
            kept.push(asset.label(node).to_owned());
        }
    }
    kept
}

fn own_clip(view: &View, edits: &mut Edits, id: PropId, clip_id: ClipId, ui: &mut Ui) {
    let prop = &view.scene.props[id];
    let clip = &view.scene.clips[clip_id];
    let pairing = prop.plays.pairing(clip_id);
    let own = pairing.map(|pairing| &prop.model.asset.clips[pairing.own]);
    let follows = prop.plays.moves_in(clip_id).then_some("(as in the clips that this is made of)");
    let current = own.map(|own| own.name.as_str()).or(follows);
    let names = prop.model.asset.clips.iter().map(|own| own.name.as_str());
    let chosen = widgets::optional_choice(ui, "Plays", current, NO_CLIP, names);
    let mut play = chosen.map(|own| Play { clip: clip.name.clone(), own: own.unwrap_or_default(), ..Play::default() });
    if let Some((pairing, own)) = pairing.zip(own) {
        let plain = Play { clip: clip.name.clone(), own: own.name.clone(), ..Play::default() };
        let mut frames = [pairing.start, pairing.start + own.duration / pairing.speed].map(|time| clip.frame_at(time));
        if frame_range(ui, "Its frames", clip, &mut frames) {
            play = Some(Play { frames: Some(frames.map(FrameNumber)), ..plain.clone() });
        }
        let whole = [0.0, clip.duration].map(|time| (clip.frame_at(time) * 100.0).round() / 100.0);
        if (frames[1] - whole[1]).abs() > 1.0 && widgets::row_button(ui, "Stretch it over the clip") {
            play = Some(Play { frames: Some(whole.map(FrameNumber)), ..plain });
        }
    }
    if let Some(play) = play {
        let plays = &mut edits.draft.props[&prop.name].plays;
        plays.retain(|other| view.scene.clip_named(&other.clip) != Ok(clip_id));
        plays.push(play);
    }
}
