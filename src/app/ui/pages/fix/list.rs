//! The fixes of a clip, with the numbers of each key that is under the playhead.

use egui::Ui;

use crate::app::ui::panel::{Edits, View};
use crate::app::ui::widgets;
use crate::base::diagnostic::counted;
use crate::body::solver::Control;
use crate::picture::view::Subject;
use crate::scene::ClipId;
use crate::scene::document::{Fix, FixKey};

pub(super) fn show(view: &View, edits: &mut Edits, id: ClipId, ui: &mut Ui) {
    let scene = view.scene;
    let clip = &scene.clips[id];
    let entries = scene.fixes_of(id);
    if entries.is_empty() || edits.draft.fixes.len() != scene.document.fixes.len() {
        return;
    }
    widgets::section(ui, "Fixes");
    let frame = clip.nearest_frame(view.moment().time);
    let mut removed = None;
    for entry in entries {
        let fix = &mut edits.draft.fixes[entry];
        if widgets::removable(ui, "Remove", summary(fix, &clip.name)) {
            removed = Some(entry);
        }
        let bone = scene.fixed_bone(fix, view.moment()).filter(|&bone| view.selection == Some(Subject::Bone(bone)));
        let Some(bone) = bone.filter(|_| !fix.bridge) else { continue };
        ui.push_id(entry, |ui| {
            if let Some(key) = fix.keys.iter_mut().find(|key| key.frame.is_none_or(|own| own.0 == frame)) {
                numbers(key, fix.pin.is_some(), ui);
            }
            if scene.control(bone) == Control::Hips {
                widgets::row(ui, "", |ui| ui.checkbox(&mut fix.whole_body, "The feet go along"));
            }
        });
    }
    if let Some(entry) = removed {
        edits.draft.fixes.remove(entry);
    }
}

/// Such as `rightHand: 3 keys`.
fn summary(fix: &Fix, clip: &str) -> String {
    let frames: Vec<f64> = fix.keys.iter().filter_map(|key| key.frame).map(|frame| frame.0).collect();
    let what = match (&fix.pin, &frames[..]) {
        (Some(anchor), _) => format!("pinned to {anchor}"),
        (None, [first, .., last]) if fix.bridge => format!("bridged from {first} to {last}"),
        (None, []) => "throughout".to_owned(),
        (None, _) => counted(frames.len(), "key"),
    };
    let elsewhere = if fix.clips == [clip] { String::new() } else { format!(", in {}", fix.clips.join(", ")) };
    format!("{}: {what}{elsewhere}", fix.bone.as_deref().unwrap_or("All bones"))
}

fn numbers(key: &mut FixKey, is_pinned: bool, ui: &mut Ui) {
    widgets::triple(ui, "Move", "Fix move", &mut key.shift, widgets::METRES);
    widgets::triple(ui, "Turn", "Fix turn", &mut key.turn, widgets::DEGREES);
    if is_pinned {
        widgets::slider(ui, "Hold", &mut key.hold, 0.0..=1.0);
    }
}
