//! A socket: its bone and its offset.

use egui::Ui;

use crate::app::ui::actions::Action;
use crate::app::ui::pages::renaming::rename_socket;
use crate::app::ui::panel::{Edits, View, Wanted};
use crate::app::ui::purpose::Purpose;
use crate::app::ui::widgets;
use crate::picture::view::Subject;
use crate::scene::fit::edits;
use crate::scene::{PropId, SocketId};

pub(super) fn show(view: &View, edits: &mut Edits, id: SocketId, ui: &mut Ui) {
    let scene = view.scene;
    let name = &scene.sockets[id].name;
    widgets::title(ui, name, "Socket");
    let renamed = widgets::text(ui, "Name", name, "");
    let shown = &scene.outfit.document.sockets[name];
    if let Some(bone) = widgets::choice(ui, "Bone", &shown.bone, widgets::bone_names(scene.asset()))
        && let Some(socket) = edits::keep_socket(scene, edits.draft, name)
    {
        socket.bone = bone;
    }
    offset(view, edits, id, ui);

    widgets::section(ui, "Holds");
    for (prop, held) in PropId::enumerate(&scene.props).filter(|(_, prop)| prop.socket == id) {
        if widgets::item(ui, false, format!("Adjust {}", held.name), "prop").clicked() {
            edits.select(Subject::Prop(prop));
        }
    }
    if ui.button("Attach a prop here…").clicked() {
        edits.browse(Purpose::Attach(Some(Subject::Socket(id))));
    }
    ui.add_space(10.0);
    ui.horizontal(|ui| {
        if ui.button("Duplicate to the other side").on_hover_text("Add this socket's mirror image").clicked()
            && let Some(added) = edits::add_mirrored_socket(scene, edits.draft, id)
        {
            edits.want(Wanted::Socket(added));
        }
        Action::Remove.button(view, edits, ui, "Remove");
    });
    if let Some(new) = renamed
        && edits::keep_socket(scene, edits.draft, name).is_some()
        && rename_socket(edits.draft, name, &new)
    {
        edits.want(Wanted::Socket(new));
    }
}

pub(super) fn offset(view: &View, edits: &mut Edits, id: SocketId, ui: &mut Ui) {
    let resolved = &view.scene.sockets[id];
    let shown = &view.scene.outfit.document.sockets[&resolved.name];
    let mut socket = shown.clone();
    widgets::section(ui, &format!("Socket on {}", socket.bone));
    widgets::triple(ui, "Offset", "Socket offset", &mut socket.translation, widgets::METRES);
    widgets::triple(ui, "Rotation", "Socket rotation", &mut socket.rotation, widgets::DEGREES);
    let scale = widgets::scale_note(view.frame.nodes()[resolved.bone]);
    if scale.is_some() || socket.inherit_scale || view.selection == Some(Subject::Socket(id)) {
        let text = format!("Inherit the bone's scale {}", scale.unwrap_or_default());
        widgets::row(ui, "", |ui| {
            ui.checkbox(&mut socket.inherit_scale, text.trim_end())
                .on_hover_text("As engines do. Otherwise a metre stays a metre.")
        });
    }
    if socket != *shown
        && let Some(kept) = edits::keep_socket(view.scene, edits.draft, &resolved.name)
    {
        *kept = socket;
    }
}
