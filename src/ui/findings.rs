//! The Check page: what the audit finds.

use super::Workbench;

#[derive(Default)]
pub(super) struct State {}

pub(super) fn panel(_: &mut Workbench, _: &mut egui::Ui) {}

/// The times in a clip to mark on the timeline, each with its colour.
pub(super) fn marks(_: &Workbench, _: &egui::Ui, _clip: usize) -> Vec<(f64, egui::Color32)> {
    Vec::new()
}

/// The place to ring in the viewport at the current moment.
pub(super) fn highlight(_: &Workbench) -> Option<glam::Vec3> {
    None
}
