//! The Motion page: procedural clips.

use super::Workbench;

#[derive(Default)]
pub(super) struct State {}

pub(super) fn panel(_: &mut Workbench, _: &mut egui::Ui) {}
