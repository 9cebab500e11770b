//! Widgets that several sections of a prop's inspector have.

use std::mem::discriminant;

use egui::Ui;

use crate::app::ui::modes::{Picking, PropPick};
use crate::app::ui::panel::{Edits, Request, View};
use crate::app::ui::widgets;
use crate::scene::SceneClip;

/// A switch that makes the next click in the viewport set a point of the prop.
pub(super) fn pick_button(view: &View, edits: &mut Edits, pick: PropPick, text: &str, ui: &mut Ui) {
    let is_on = matches!(view.viewport.picking, Some(Picking::OnProp(on)) if discriminant(&on) == discriminant(&pick));
    if widgets::toggle(ui, is_on, text, pick.prompt()) {
        edits.ask(Request::Pick(if is_on { None } else { Some(Picking::OnProp(pick)) }));
    }
}

/// A field of patterns for clips' names. `None` stands for every clip.
pub(super) fn clip_patterns(ui: &mut Ui, label: &str, patterns: &mut Option<Vec<String>>) {
    let current = patterns.as_deref().unwrap_or_default().join(", ");
    let placeholder = if patterns.is_some() { "no clip yet; try: attack*" } else { "every clip, or: attack*, !swim" };
    if let Some(text) = widgets::text(ui, label, &current, placeholder) {
        *patterns = Some(widgets::comma_separated(&text)).filter(|list| !list.is_empty());
    }
}

/// Fields for a first and a last frame. Once either is edited, both are whole, in order and within the clip.
pub(super) fn frame_range(ui: &mut Ui, label: &str, clip: &SceneClip, frames: &mut [f64; 2]) -> bool {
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
