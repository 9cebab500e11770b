//! The Fix page: correcting the clip that plays, by hand.

mod cleaning;
mod list;

use egui::{Button, Ui};

use super::compare;
use super::page::Page;
use crate::app::ui::edits::Request;
use crate::app::ui::keying::Extent;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::widgets;
use crate::asset::NodeId;
use crate::body::anatomy::{Role, Side};
use crate::body::solver::Control;
use crate::picture::view::Subject;
use crate::scene::document::Fix;
use crate::scene::fixes::bone_key;
use crate::scene::{ClipId, ClipOrigin, Scene, Section};

/// What a hand may be pinned to, besides the floor and the props.
const ANCHORS: [Role; 9] = [
    Role::Hips,
    Role::Chest,
    Role::Head,
    Role::LowerLeg(Side::Left),
    Role::LowerLeg(Side::Right),
    Role::UpperLeg(Side::Left),
    Role::UpperLeg(Side::Right),
    Role::Hand(Side::Left),
    Role::Hand(Side::Right),
];

#[derive(Default)]
pub(super) struct FixPage {
    /// `None` for the floor.
    anchor: Option<String>,
}

impl Page for FixPage {
    fn title(&self) -> &'static str {
        "Fix"
    }

    fn uses_selection(&self) -> bool {
        true
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let scene = view.scene;
        for problem in
            scene.problems.iter().filter(|problem| matches!(problem.section, Section::Fixes | Section::Clean))
        {
            widgets::notice(ui, ui.visuals().error_fg_color, problem.error.message());
            let entry = problem.entry().and_then(|entry| entry.parse::<usize>().ok());
            if let Some(entry) =
                entry.filter(|&entry| problem.section == Section::Fixes && entry < edits.draft.fixes.len())
                && ui.small_button("Remove that fix").clicked()
            {
                edits.draft.fixes.remove(entry);
            }
        }
        let Some(clip) = view.moment().clip_id() else {
            return widgets::hint(ui, "Play a clip to correct it. Fixes are saved in the scene, and not in the model.");
        };
        widgets::title(ui, &scene.clips[clip].name, "Clip");
        controls(view, edits, ui);
        keying(view, edits, ui);
        self.range(view, edits, clip, ui);
        list::show(view, edits, clip, ui);
        if compare::has_fixes(&scene.document) && ui.button("Compare with before").clicked() {
            edits.ask(compare::before_the_fixes(&scene.document));
        }
        if is_keyed(scene, clip) {
            cleaning::show(scene, edits, clip, ui);
        }
    }
}

fn is_keyed(scene: &Scene, clip: ClipId) -> bool {
    !matches!(scene.clips[clip].origin, ClipOrigin::Blend | ClipOrigin::Procedural)
}

fn selected_bone(view: &View) -> Option<NodeId> {
    if let Some(Subject::Bone(bone)) = view.selection { Some(bone) } else { None }
}

/// Buttons that select the bones which can be dragged.
fn controls(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let anatomy = view.scene.anatomy();
    widgets::hint(ui, "Select a hand, a foot, an elbow, a knee or the hips and drag it. Rotate (E) turns any bone.");
    let mut row = |label: &str, roles: &[(Role, &str)]| {
        let bones: Vec<_> = roles.iter().filter_map(|&(role, text)| Some((anatomy.bone(role)?, text))).collect();
        if bones.is_empty() {
            return;
        }
        widgets::row(ui, label, |ui| {
            widgets::set_gaps(ui, 2.0, 5.0);
            for (bone, text) in bones {
                let button = ui.add(Button::new(text).selected(selected_bone(view) == Some(bone)));
                if widgets::named(button, &format!("{label} {}", text.to_lowercase())).clicked() {
                    edits.select(Subject::Bone(bone));
                }
            }
        });
    };
    for (side, label) in [(Side::Left, "Left"), (Side::Right, "Right")] {
        let arm = [(Role::Hand(side), "Hand"), (Role::LowerArm(side), "Elbow")];
        let leg = [(Role::Foot(side), "Foot"), (Role::LowerLeg(side), "Knee")];
        row(label, &[arm, leg].concat());
    }
    row("Trunk", &[(Role::Hips, "Hips"), (Role::Spine, "Spine"), (Role::Chest, "Chest"), (Role::Head, "Head")]);
}

fn keying(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let mut keying = view.viewport.gizmo.keying.clone();
    let extents = [(Extent::AroundFrame, "This frame"), (Extent::WholeClip, "The clip"), (Extent::ManyClips, "Many")];
    widgets::row(ui, "Keep for", |ui| widgets::segmented(ui, &mut keying.extent, &extents));
    match keying.extent {
        Extent::AroundFrame => _ = widgets::number(ui, "Falloff", &mut keying.falloff, widgets::SECONDS, 0.0..=10.0),
        Extent::WholeClip => {}
        Extent::ManyClips => {
            let typed = widgets::text(ui, "In clips", &keying.patterns, "Walk*, Run*");
            keying.patterns = typed.filter(|text| !text.trim().is_empty()).unwrap_or(keying.patterns);
        }
    }
    if keying != view.viewport.gizmo.keying {
        edits.ask(Request::Keying(keying));
    }
}

impl FixPage {
    /// What can be done to the range that plays.
    fn range(&mut self, view: &View, edits: &mut Edits, id: ClipId, ui: &mut Ui) {
        let scene = view.scene;
        let frames = view.player.span(scene).map(|time| scene.clips[id].nearest_frame(time));
        widgets::section(ui, &format!("Frames {} to {}", frames[0], frames[1]));
        if view.player.range.is_none() {
            widgets::hint(ui, "Shift-drag on the timeline, or press I and O, to choose the frames.");
        }
        let bone = selected_bone(view);
        let end = bone.filter(|&bone| scene.control(bone) == Control::End);
        let is_other = |&other: &NodeId| end.is_none_or(|end| !scene.asset().is_within(other, end));
        let bones = ANCHORS.into_iter().filter_map(|role| scene.anatomy().bone(role)).filter(is_other);
        let mut anchors: Vec<String> =
            bones.map(|bone| bone_key(&scene.character, scene.as_mirrored(bone, view.moment()))).collect();
        let is_free = |socket: NodeId| is_other(&scene.as_mirrored(socket, view.moment()));
        anchors.extend(
            scene.props.iter().filter(|prop| is_free(scene.sockets[prop.socket].bone)).map(|prop| prop.name.clone()),
        );
        let is_a_foot = |foot: NodeId| scene.anatomy().legs.iter().any(|leg| leg.limb.end == Some(foot));
        anchors.extend(end.is_some_and(is_a_foot).then(|| Fix::FOOTPRINTS.to_owned()));
        self.anchor.take_if(|anchor| !anchors.contains(anchor));
        let names = anchors.iter().map(String::as_str);
        if let Some(anchor) = widgets::optional_choice(ui, "Pin to", self.anchor.as_deref(), Fix::FLOOR, names) {
            self.anchor = anchor;
        }
        let mut fix = None;
        widgets::row(ui, "", |ui| {
            let button =
                ui.add_enabled(end.is_some(), Button::new("Pin")).on_disabled_hover_text("Select a hand or a foot");
            if let Some(end) = end.filter(|_| button.on_hover_text("Hold it where it is in the first frame").clicked())
            {
                fix = scene.pin(view.moment(), end, self.anchor.clone().unwrap_or(Fix::FLOOR.to_owned()), frames);
            }
        });
        let can_bridge = view.player.range.is_some() && is_keyed(scene, id);
        widgets::row(ui, "Replace", |ui| {
            let tip = "Put a smooth passage between the frames on both sides in the place of these";
            for (text, bone, is_possible) in [("All bones", None, true), ("Selected bone", bone, bone.is_some())] {
                if ui.add_enabled(can_bridge && is_possible, Button::new(text)).on_hover_text(tip).clicked() {
                    fix = scene.bridge(view.moment(), bone, frames);
                }
            }
        });
        if let Some(fix) = fix {
            edits.draft.fixes.push(fix);
            edits.cue(Cue::Range(None));
        }
    }
}
