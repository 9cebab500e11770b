//! The Springs page: which hair, tails and capes swing, and how.

use std::collections::BTreeSet;

use egui::Ui;

use super::Page;
use crate::anim::springs::top_joints;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::widgets;
use crate::asset::{NodeId, SpringJoint};
use crate::body::dangling;
use crate::picture::view::Subject;
use crate::scene::document::{Document, Spring};
use crate::scene::{Scene, Section};

/// The ends of the sliders, in sizes of the body: of a stiffness or a gravity a second, and of a radius.
const STRONGEST_PULL: f64 = 3.0;
const WIDEST_RADIUS: f64 = 0.1;

pub(in crate::app::ui) struct Springs;

impl Page for Springs {
    fn title(&self) -> &'static str {
        "Springs"
    }

    fn uses_selection(&self) -> bool {
        true
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        if view.scene.document.as_authored {
            return widgets::hint(ui, "Clips are played as authored, so nothing swings.");
        }
        let mut plays = !edits.draft.no_springs;
        ui.checkbox(&mut plays, "Play springs, and bake them into exports");
        edits.draft.no_springs = !plays;
        if view.scene.document.no_springs {
            return;
        }
        for problem in view.scene.problems.iter().filter(|problem| problem.section == Section::Springs) {
            widgets::notice(ui, ui.visuals().error_fg_color, problem.error.message());
            if let Some(name) = problem.entry().filter(|name| widgets::removable(ui, "Forget", *name)) {
                edits.draft.springs.shift_remove(name);
            }
        }
        match view.selection {
            Some(Subject::Bone(bone)) => selected(view.scene, edits.draft, bone, ui),
            _ => widgets::hint(ui, "Tick a chain below, or select the first bone of any other."),
        }
        chains(view, edits, ui);
    }
}

fn joint_of(scene: &Scene, bone: NodeId) -> Option<&SpringJoint> {
    scene.spring_joints().iter().find(|joint| joint.node == bone)
}

/// Whether a bone, or one below it, swings.
fn swings(scene: &Scene, top: NodeId) -> bool {
    scene.spring_joints().iter().any(|joint| scene.asset().is_within(joint.node, top))
}

fn selected(scene: &Scene, draft: &mut Document, bone: NodeId, ui: &mut Ui) {
    let label = scene.asset().label(bone);
    widgets::section(ui, label);
    let Some(joint) = joint_of(scene, bone) else {
        match scene.can_swing(bone) {
            Ok(()) if ui.button("Give it springs").clicked() => switch_on(draft, label),
            Ok(()) => {}
            Err(error) => widgets::hint(ui, format!("It cannot swing: {}.", error.message())),
        }
        return;
    };
    let size = f64::from(dangling::size(&scene.character));
    let mut keys = draft.springs.get(label).copied().unwrap_or_default();
    let before = keys;
    for (name, key, current, most) in [
        ("Stiffness", &mut keys.stiffness, joint.stiffness, STRONGEST_PULL * size),
        ("Drag", &mut keys.drag, joint.drag, 1.0),
        ("Gravity", &mut keys.gravity, joint.gravity.length(), STRONGEST_PULL * size),
        ("Radius", &mut keys.radius, joint.radius, WIDEST_RADIUS * size),
    ] {
        let mut value = key.unwrap_or(current.into());
        if widgets::slider(ui, name, &mut value, 0.0..=most) {
            *key = Some(value);
        }
    }
    if keys != before {
        draft.springs.insert(label.to_owned(), keys);
    }
    widgets::hint(ui, "These hold for the bone and all below it. Play a clip to see them.");
}

fn chains(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let scene = view.scene;
    let asset = scene.asset();
    let mut tops: BTreeSet<NodeId> = top_joints(asset, &asset.springs).into_iter().collect();
    tops.extend(scene.spring_tops());
    let is_apart =
        |&named: &NodeId| !tops.iter().any(|&top| asset.is_within(top, named) || asset.is_within(named, top));
    let offered: Vec<NodeId> = dangling::chains(&scene.character).into_iter().filter(is_apart).collect();
    tops.extend(offered);
    widgets::section(ui, "Chains");
    if tops.is_empty() {
        widgets::hint(ui, "No bone is called hair, a tail or a cape.");
    }
    for top in tops {
        let label = asset.label(top);
        ui.horizontal(|ui| {
            let mut is_on = swings(scene, top);
            if widgets::named(ui.checkbox(&mut is_on, ""), &format!("{label} swings")).changed() {
                if is_on { switch_on(edits.draft, label) } else { switch_off(scene, edits.draft, top) }
            }
            if widgets::item(ui, view.selection == Some(Subject::Bone(top)), label, "").clicked() {
                edits.select(Subject::Bone(top));
            }
        });
    }
}

/// A chain that was only switched off gets back what it had.
fn switch_on(draft: &mut Document, label: &str) {
    if draft.springs.shift_remove(label).is_none_or(|old| old.enabled != Some(false)) {
        draft.springs.insert(label.to_owned(), Spring::default());
    }
}

fn switch_off(scene: &Scene, draft: &mut Document, top: NodeId) {
    let asset = scene.asset();
    draft.springs.retain(|name, _| !asset.find_node(name).is_ok_and(|bone| asset.is_within(bone, top)));
    let is_models = asset.springs.joints.iter().any(|joint| asset.is_within(joint.node, top));
    if is_models || draft.springs.keys().any(|name| name.contains('*')) {
        draft.springs.insert(asset.label(top).to_owned(), Spring { enabled: Some(false), ..Spring::default() });
    }
}
