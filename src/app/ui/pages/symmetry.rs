//! The Symmetry page: how well the rig mirrors, corrections, and stances.

use egui::{RichText, Ui};
use glam::Vec3;

use super::Page;
use crate::app::ui::actions::Action;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::{stances, theme, widgets};
use crate::asset::NodeId;
use crate::picture::view::{Overlay, Subject};
use crate::scene::document::{FrameNumber, NamedPose, PlaneSetting, ReferenceSetting, StanceRule, rounded};

/// The most pairs that are listed, worst first, unless the user asks for all.
const FEW_PAIRS: usize = 60;
/// Errors of a pair, as shares of the rig's size: one that nobody would see, and one that is warned of.
const EXACT: f32 = 1e-3;
const LOPSIDED: f32 = 0.01;
const CENTRE: &str = "(on the centre line)";

#[derive(Default)]
pub(in crate::app::ui) struct Symmetry {
    lists_all: bool,
}

impl Page for Symmetry {
    fn title(&self) -> &'static str {
        "Symmetry"
    }

    fn uses_selection(&self) -> bool {
        true
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        ui.horizontal(|ui| {
            Action::SideBySide.button(view, edits, ui, "Side by side");
            Action::Show(Overlay::MirrorPlane).button(view, edits, ui, "Show the plane");
        });
        stance_rules(view, edits, ui);
        plane(view, edits, ui);
        reference(view, edits, ui);
        widgets::section(ui, "Correct a pair");
        match view.selection {
            Some(Subject::Bone(bone)) => partner(view, edits, bone, ui),
            _ => widgets::hint(ui, "Select a bone, here or in the viewport, to give it another partner."),
        }
        edits.draft.mirror.pairs.retain(|[a, b]| !widgets::removable(ui, "Forget", format!("{a} and {b}")));
        unpaired(view, edits, ui);
        self.pairs(view, edits, ui);
    }
}

fn stance_rules(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let settings = &mut edits.draft.mirror;
    widgets::section(ui, "Stances");
    let rules = [(StanceRule::Auto, "Either"), (StanceRule::Names, "Twin only"), (StanceRule::Pose, "Mirror only")];
    widgets::row(ui, "A flip plays", |ui| widgets::segmented(ui, &mut settings.stance, &rules));
    if let Some(names) = widgets::text(ui, "More", &settings.stances.join(", "), "nollie, fakie") {
        settings.stances = widgets::comma_separated(&names);
    }
    if !stances::are_in_use(view) {
        widgets::row(ui, "Try one", |ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| stances::switches(view, edits, ui))
        });
    }
    let summary = stances::summary(view.player, view.scene);
    widgets::hint(ui, summary.as_deref().unwrap_or("A stance flips sides, as a skater's does. None is on."));
    let lonely = if stances::are_in_use(view) { view.scene.missing_twins() } else { Vec::new() };
    for (clip, twin) in lonely {
        widgets::notice(ui, ui.visuals().warn_fg_color, format!("{} has no twin {twin}", view.scene.clips[clip].name));
    }
}

fn plane(view: &View, edits: &mut Edits, ui: &mut Ui) {
    widgets::section(ui, "Plane");
    let found = &view.scene.mirror().plane;
    let setting = &mut edits.draft.mirror.plane;
    let mut plane = setting.clone().unwrap_or_else(|| PlaneSetting {
        normal: rounded(found.normal, 4),
        offset: rounded(Vec3::splat(found.offset), 4)[0],
    });
    let is_turned = widgets::triple(ui, "Normal", "Plane normal", &mut plane.normal, widgets::FACTOR);
    let is_moved = widgets::number(ui, "Offset", &mut plane.offset, widgets::METRES, -1e6..=1e6);
    if is_turned || is_moved {
        *setting = Some(plane);
    }
    if setting.is_some() && widgets::row_button(ui, "Find it again") {
        *setting = None;
    }
}

/// The pose that is taken to be symmetric.
fn reference(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let found = &view.scene.mirror().reference;
    let setting = &mut edits.draft.mirror.reference;
    let current = match setting {
        None => format!("Automatic: {found}"),
        Some(ReferenceSetting::Clip { clip, frame }) => format!("{clip}, frame {}", frame.map_or(0.0, |frame| frame.0)),
        Some(_) => found.to_string(),
    };
    let mut options = vec![
        (None, "Automatic"),
        (Some(ReferenceSetting::Pose(NamedPose::Rest)), "rest pose"),
        (Some(ReferenceSetting::Pose(NamedPose::Bind)), "bind pose"),
    ];
    if let Some(clip) = view.clip() {
        let frame = FrameNumber(clip.frame_at(view.player.chosen.time).round());
        options.push((Some(ReferenceSetting::Clip { clip: clip.name.clone(), frame: Some(frame) }), "this frame"));
    }
    if let Some(chosen) = widgets::choice_of(ui, "Symmetric in", &current, options) {
        *setting = chosen;
    }
}

fn partner(view: &View, edits: &mut Edits, bone: NodeId, ui: &mut Ui) {
    let asset = view.scene.asset();
    let name_of = |other: NodeId| if other == bone { CENTRE } else { asset.label(other) };
    let current = view.scene.mirror().partner(bone).map_or("(none)", name_of);
    let is_unrelated = |&other: &NodeId| !asset.is_within(bone, other) && !asset.is_within(other, bone);
    let candidates = [bone].into_iter().chain(asset.order.iter().copied().filter(is_unrelated));
    widgets::fact(ui, "Bone", asset.label(bone));
    if let Some(other) = widgets::choice_of(ui, "Partner", current, candidates.map(|other| (other, name_of(other)))) {
        let pair = [bone, other].map(|bone| asset.label(bone).to_owned());
        let pairs = &mut edits.draft.mirror.pairs;
        pairs.retain(|old| !old.iter().any(|name| pair.contains(name)));
        pairs.push(pair);
    }
}

fn unpaired(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let bones = &view.scene.mirror().unpaired;
    if bones.is_empty() {
        return;
    }
    widgets::section(ui, &format!("{} unpaired", bones.len()));
    widgets::hint(ui, "These keep their own motion.");
    for &bone in bones.iter().take(FEW_PAIRS) {
        let subject = Subject::Bone(bone);
        if widgets::item(ui, view.selection == Some(subject), view.scene.asset().label(bone), "").clicked() {
            edits.select(subject);
        }
    }
}

impl Symmetry {
    fn pairs(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let asset = view.scene.asset();
        let mirror = view.scene.mirror();
        widgets::section(ui, &format!("{} pairs", mirror.pairs.len()));
        let mut pairs = mirror.pairs.clone();
        pairs.sort_by_key(|pair| std::cmp::Reverse((pair.error * 1e4).round() as u64));
        if pairs.first().is_some_and(|worst| worst.error < EXACT * mirror.size) {
            widgets::notice(ui, theme::good(ui), "The rig is symmetric, so the mirror is exact.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for pair in pairs.iter().take(if self.lists_all { usize::MAX } else { FEW_PAIRS }) {
            let mut text = RichText::new(format!("{}  ·  {}", asset.label(pair.left), asset.label(pair.right)));
            if pair.error > LOPSIDED * mirror.size {
                text = text.color(ui.visuals().warn_fg_color);
            }
            let is_selected = [pair.left, pair.right].iter().any(|&bone| view.selection == Some(Subject::Bone(bone)));
            if widgets::item(ui, is_selected, text, &format!("{:.1} mm", pair.error * 1000.0)).clicked() {
                edits.select(Subject::Bone(pair.left));
            }
        }
        if pairs.len() > FEW_PAIRS {
            ui.checkbox(&mut self.lists_all, "List them all");
        }
    }
}
