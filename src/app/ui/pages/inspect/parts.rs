//! A prop's meshes, and what its own parts do in the clip that plays.

use egui::Ui;

use crate::app::ui::panel::{Edits, View};
use crate::app::ui::widgets;
use crate::asset::{Asset, NodeId};
use crate::scene::document::{FrameNumber, Play};
use crate::scene::{ClipId, PropId, SceneClip, hides};

const NO_CLIP: &str = "(nothing)";
/// More meshes than this are folded away.
const MOST_UNFOLDED: usize = 6;

pub(super) fn show(view: &View, edits: &mut Edits, id: PropId, ui: &mut Ui) {
    let prop = &view.scene.props[id];
    widgets::section(ui, "Parts");
    let count = prop.whole.asset.mesh_nodes().count();
    if count > MOST_UNFOLDED {
        ui.collapsing(format!("{count} meshes"), |ui| meshes(view, edits, id, ui));
    } else {
        meshes(view, edits, id, ui);
    }
    let Some(clip) = view.moment().clip_id() else {
        if !prop.model.asset.clips.is_empty() {
            widgets::hint(ui, "Play one of the character's clips to choose what the prop plays in it.");
        }
        return;
    };
    if !prop.model.asset.clips.is_empty() {
        own_clip(view, edits, id, clip, ui);
    }
}

fn meshes(view: &View, edits: &mut Edits, id: PropId, ui: &mut Ui) {
    let prop = &view.scene.props[id];
    let asset = &prop.whole.asset;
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
            // An empty list overrules a prop file's.
            entry.hide = Some(hide).filter(|hide| !hide.is_empty() || entry.source.is_some());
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

/// Fields for a first and a last frame. Once either is edited, both are whole, in order and within the clip.
fn frame_range(ui: &mut Ui, label: &str, clip: &SceneClip, frames: &mut [f64; 2]) -> bool {
    let mut whole = clip.whole_frames();
    let Some((first, last)) = whole.next().zip(whole.last()) else { return false };
    let is_edited = widgets::row(ui, label, |ui| {
        let mut is_edited = false;
        for (frame, end) in frames.iter_mut().zip(["from", "to"]) {
            let name = format!("{label} {end}");
            is_edited |= widgets::field(ui, &name, frame, widgets::WHOLE, f64::MIN..=f64::MAX, 56.0).changed();
        }
        is_edited
    });
    if is_edited {
        frames[0] = frames[0].round().clamp(first, last - 1.0);
        frames[1] = frames[1].round().clamp(frames[0] + 1.0, last);
    }
    is_edited
}
