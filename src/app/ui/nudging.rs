//! Moving the selection with the arrow keys.

use egui::{Key, Modifiers, Ui};
use glam::{Quat, Vec3};

use super::modes::Tool;
use super::panel::{Edits, View};
use crate::scene::fit::edits::Movement;

/// What one press of an arrow key does.
const NUDGE_METRES: f32 = 0.001;

const NUDGE_DEGREES: f32 = 1.0;

const NUDGE_GROWTH: f64 = 1.01;

/// How many presses one with Shift counts as.
const LONG_NUDGE: usize = 10;

/// With Alt, the arrow keys and Page Up and Down nudge whatever has the handles along X, Y and Z.
pub(super) fn nudge(view: &View, edits: &mut Edits, ui: &Ui) {
    let gizmo = &view.viewport.gizmo;
    let Some(subject) = view.selection else { return };
    let Some(grabbed) = gizmo.grab(view.scene, view.frame, subject, &view.look.bends) else { return };
    let presses = |key: Key| {
        let long = ui.input_mut(|input| input.count_and_consume_key(Modifiers::ALT | Modifiers::SHIFT, key));
        let short = ui.input_mut(|input| input.count_and_consume_key(Modifiers::ALT, key));
        (LONG_NUDGE * long + short) as f32
    };
    let steps = Vec3::new(
        presses(Key::ArrowRight) - presses(Key::ArrowLeft),
        presses(Key::ArrowUp) - presses(Key::ArrowDown),
        presses(Key::PageUp) - presses(Key::PageDown),
    );
    if steps == Vec3::ZERO {
        return;
    }
    let along = if gizmo.has_world_axes(subject) { steps } else { grabbed.rotation() * steps };
    let movement = match gizmo.tool_for(grabbed.subject) {
        Tool::Move => Movement::Shift(along * NUDGE_METRES),
        Tool::Rotate => Movement::Turn(Quat::from_scaled_axis(along * NUDGE_DEGREES.to_radians())),
        Tool::Scale => Movement::Growth(NUDGE_GROWTH.powf(steps.element_sum().into())),
    };
    grabbed.apply(view.scene, edits, movement, &gizmo.keying);
    edits.say(format!("Nudged {}", subject.name(view.scene)));
}
