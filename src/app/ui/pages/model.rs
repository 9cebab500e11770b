//! The Model page: its size, what it wears, its placement, its morphs, and what is wrong.

use egui::Ui;
use indexmap::IndexMap;

use super::Page;
use crate::app::ui::actions::Action;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::purpose::Purpose;
use crate::app::ui::{status, widgets};
use crate::base::io::paths;
use crate::scene::Scene;

pub(in crate::app::ui) struct ModelPage;

impl Page for ModelPage {
    fn title(&self) -> &'static str {
        "Model"
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        if !view.session.is_empty() {
            overview(view, edits, ui);
        }
    }
}

fn overview(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let scene = view.scene;
    let asset = scene.asset();
    let size = scene.model().bounds().size();
    widgets::title(ui, &paths::stem(&scene.model().path), "Model");
    widgets::fact(ui, "Size", format!("{:.2} × {:.2} × {:.2} m", size.x, size.y, size.z));
    let counts = [
        (asset.nodes.len(), "node", "s"),
        (asset.mesh_nodes().count(), "mesh", "es"),
        (scene.clips.len(), "clip", "s"),
    ];
    let counts = counts.map(|(count, what, plural)| format!("{count} {what}{}", if count == 1 { "" } else { plural }));
    widgets::fact(ui, "Has", counts.join(", "));
    widgets::hint(ui, "Click the character or a prop to select it.");
    disabled_sockets(scene, edits, ui);
    texture_folders(scene, edits, ui);
    garments(view, edits, ui);

    widgets::section(ui, "Placement");
    let placement = &mut edits.draft.placement;
    widgets::triple(ui, "Position", "Placement position", &mut placement.translation, widgets::METRES);
    widgets::triple(ui, "Rotation", "Placement rotation", &mut placement.rotation, widgets::DEGREES);
    widgets::number(ui, "Scale", &mut placement.scale, widgets::FACTOR, 1e-4..=1e4);
    morphs(view, edits, ui);
    if scene.problems.len() + scene.warnings.len() > 0 {
        widgets::section(ui, "Warnings");
        status::list_warnings(scene, ui);
    }
}

fn texture_folders(scene: &Scene, edits: &mut Edits, ui: &mut Ui) {
    let is_lacking = scene.models().any(|model| model.asset.lacks_textures());
    if !is_lacking && edits.draft.textures.is_empty() {
        return;
    }
    widgets::section(ui, "Textures");
    edits.draft.textures.retain(|folder| !widgets::removable(ui, "Remove", format!("from {}", paths::stem(folder))));
    if is_lacking {
        ui.horizontal(|ui| {
            ui.colored_label(ui.visuals().warn_fg_color, "Some are missing.");
            if ui.button("Locate…").on_hover_text("Name a folder to look in. The scene remembers it.").clicked() {
                edits.browse(Purpose::LocateTextures);
            }
        });
    }
}

/// Shown only for a character that wears something.
fn garments(view: &View, edits: &mut Edits, ui: &mut Ui) {
    if edits.draft.wear.is_empty() {
        return;
    }
    widgets::section(ui, "Wears");
    edits.draft.wear.retain(|path| !widgets::removable(ui, "Take off", paths::stem(path)));
    let tip = "Leave out the triangles that stay covered in every clip, here and in exports. They cannot poke through";
    ui.checkbox(&mut edits.draft.hide_covered, "Hide the skin that is always covered").on_hover_text(tip);
    Action::Wear.button(view, edits, ui, "Wear a garment…");
}

/// A socket whose bone has vanished stays in the file, and can be given another.
fn disabled_sockets(scene: &Scene, edits: &mut Edits, ui: &mut Ui) {
    for (name, socket) in edits.draft.sockets.iter_mut().filter(|(name, _)| scene.socket_named(name).is_err()) {
        widgets::section(ui, &format!("Socket {name} is disabled"));
        let bones = widgets::bone_names(scene.asset());
        if let Some(bone) = ui.push_id(name, |ui| widgets::choice(ui, "Bone", &socket.bone, bones)).inner {
            socket.bone = bone;
        }
    }
}

fn morphs(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let asset = view.scene.asset();
    let weights = &view.frame.pose.weights;
    let channels = asset.mesh_nodes().flat_map(|(node, mesh)| mesh.channels.iter().zip(asset.weight_range(node)));
    let by_name: IndexMap<&str, f32> =
        channels.map(|(channel, place)| (channel.name.as_str(), weights[place])).collect();
    if by_name.is_empty() {
        return;
    }
    widgets::section(ui, "Morph targets");
    for (name, shown) in by_name {
        let mut weight = edits.draft.morphs.get(name).copied().unwrap_or(shown.into());
        let label = name.rsplit('.').next().unwrap_or(name);
        if ui.push_id(name, |ui| widgets::slider(ui, label, &mut weight, 0.0..=1.0)).inner {
            edits.draft.morphs.insert(name.to_owned(), weight);
        }
    }
    if !edits.draft.morphs.is_empty() && ui.button("Let the clips drive them again").clicked() {
        edits.draft.morphs.clear();
    }
}
