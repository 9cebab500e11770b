//! A bone: its transforms, what moved it, and the vertex that was clicked.

use egui::{Label, RichText, Ui};
use glam::{Affine3A, Mat4, Vec3};

use crate::app::ui::actions::Action;
use crate::app::ui::panel::{Edits, Request, View, Wanted};
use crate::app::ui::purpose::Purpose;
use crate::app::ui::widgets;
use crate::asset::NodeId;
use crate::base::math::{Transform, angle_between, degrees_from_rotation};
use crate::picture::view::Subject;
use crate::scene::fit::edits;
use crate::scene::{ClipOrigin, Frame, Scene, Stage, Staging};

#[derive(Clone, Copy, Default, PartialEq)]
enum Space {
    #[default]
    Local,
    World,
    InverseBind,
    Palette,
}

#[derive(Default)]
pub(super) struct BoneSheet {
    space: Space,
}

impl BoneSheet {
    pub fn show(&mut self, view: &View, edits: &mut Edits, bone: NodeId, ui: &mut Ui) {
        let scene = view.scene;
        let asset = scene.asset();
        widgets::title(ui, asset.label(bone), if asset.nodes[bone].joint { "Bone" } else { "Node" });
        ui.horizontal(|ui| {
            if ui.button("Attach a prop here…").clicked() {
                edits.browse(Purpose::Attach(Some(Subject::Bone(bone))));
            }
            if ui.button("Add a socket").clicked() {
                let name = edits::add_socket(scene, edits.draft, edits::socket_for(scene, bone));
                match scene.socket_named(&name) {
                    Ok(existing) => edits.select(Subject::Socket(existing)),
                    Err(_) => edits.want(Wanted::Socket(name)),
                }
            }
        });
        vertex(view, edits, ui);
        transforms(scene, view.frame, bone, &mut self.space, ui);
        stages(scene, view.frame, bone, ui);
        ui.add_space(6.0);
        Action::Curves.button(view, edits, ui, "Its curves");
    }
}

/// The weights of the vertex that was clicked.
fn vertex(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let asset = view.scene.asset();
    let Some(vertex) = view.viewport.vertex else { return };
    let Some(influences) = vertex.influences(view.scene) else { return };
    widgets::section(ui, &format!("Vertex {} of {}", vertex.vertex, asset.label(vertex.node)));
    for (bone, weight) in influences {
        let subject = Subject::Bone(bone);
        let text = format!("{:.1} %   {}", weight * 100.0, asset.label(bone));
        if widgets::item(ui, view.selection == Some(subject), text, "").clicked() {
            edits.ask(Request::SelectVertex { subject, vertex });
        }
    }
}

fn transforms(scene: &Scene, frame: &Frame, bone: NodeId, space: &mut Space, ui: &mut Ui) {
    let asset = scene.asset();
    let in_skin = asset
        .skins
        .iter()
        .enumerate()
        .find_map(|(index, skin)| Some((index, skin.joints.iter().position(|&joint| joint == bone)?)));
    widgets::section(ui, "Transform");
    let spaces = [
        (Space::Local, "Local"),
        (Space::World, "World"),
        (Space::InverseBind, "Inverse bind"),
        (Space::Palette, "Palette"),
    ];
    ui.horizontal(|ui| widgets::segmented(ui, space, &spaces[..if in_skin.is_some() { 4 } else { 2 }]));
    let of_matrix = |matrix: Affine3A| (Transform::from_affine(matrix), matrix);
    let (transform, matrix) = match (*space, in_skin) {
        (Space::World, _) => of_matrix(frame.nodes()[bone]),
        (Space::InverseBind, Some((skin, joint))) => of_matrix(asset.skins[skin].joint_from_mesh[joint]),
        (Space::Palette, Some((skin, joint))) => of_matrix(frame.palette()[asset.palette_range(skin).start + joint]),
        _ => (frame.pose.get(bone), frame.pose.get(bone).to_affine()),
    };
    let degrees = degrees_from_rotation(transform.rotation);
    for (label, value, decimals) in
        [("Position", transform.translation, 4), ("Rotation", degrees, 2), ("Scale", transform.scale, 4)]
    {
        let [x, y, z] = crate::scene::document::rounded(value, decimals as i32);
        let text = RichText::new(format!("{x:>9.decimals$} {y:>9.decimals$} {z:>9.decimals$}")).monospace();
        widgets::row(ui, label, |ui| ui.add(Label::new(text).selectable(true).truncate()));
    }
    widgets::row(ui, "Copy", |ui| {
        let list = |vector: Vec3| format!("{:?}", vector.to_array());
        if ui.button("Values").on_hover_text("Position, degrees, quaternion and scale").clicked() {
            let position = list(transform.translation);
            let scale = list(transform.scale);
            let quaternion = transform.rotation.to_array();
            ui.ctx().copy_text(format!(
                "translation = {position}\nrotation = {}\nquaternion = {quaternion:?}\nscale = {scale}\n",
                list(degrees)
            ));
        }
        if ui.button("Matrix").on_hover_text("16 numbers, column by column").clicked() {
            ui.ctx().copy_text(format!("{:?}", Mat4::from(matrix).to_cols_array()));
        }
    });
    if let Some(scale) = widgets::scale_note(frame.nodes()[bone]) {
        widgets::hint(ui, format!("Its world scale is {scale}. A socket ignores that unless it inherits scale."));
    }
}

/// How much each stage of the evaluation changed the bone's local transform.
fn stages(scene: &Scene, frame: &Frame, bone: NodeId, ui: &mut Ui) {
    widgets::section(ui, "Moved by");
    let is_procedural = frame.moment.clip_id().is_some_and(|clip| scene.clips[clip].origin == ClipOrigin::Procedural);
    let mut before = scene.asset().nodes[bone].rest;
    let mut lines = Vec::new();
    scene.evaluate_staged(frame.moment, Staging::default(), &mut Frame::default(), |stage, pose| {
        let after = pose.get(bone);
        let unit = frame.world.above(scene.asset(), bone).matrix3.x_axis.length();
        let turn = angle_between(before.rotation, after.rotation).to_degrees();
        let shift = before.translation.distance(after.translation) * unit;
        let is_scaled = !before.scale.abs_diff_eq(after.scale, 1e-3 * before.scale.length());
        let changes = [
            (turn > 0.05).then(|| format!("{turn:.1}°")),
            (shift > 5e-5).then(|| widgets::length(shift)),
            is_scaled.then(|| "scaled".to_owned()),
        ];
        let name = match stage {
            Stage::Clip if is_procedural => "Procedural",
            Stage::Clip => "Clip",
            Stage::Grip => "Grip",
            Stage::Mirror => "Mirror",
            Stage::Wield => "Wield",
            Stage::Fix => "Fix",
            Stage::Ik => "IK",
            Stage::Spring => "Spring",
        };
        lines.push((name, changes.into_iter().flatten().collect::<Vec<_>>().join(", ")));
        before = after;
    });
    // Every stage keeps its place, so that the page does not jump while the clip plays.
    ui.columns(lines.len(), |columns| {
        for (ui, (name, change)) in columns.iter_mut().zip(lines) {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.label(if change.is_empty() { RichText::new(name).weak() } else { RichText::new(name).strong() });
            ui.add(Label::new(RichText::new(if change.is_empty() { "–" } else { &change }).small()).truncate());
        }
    });
}
