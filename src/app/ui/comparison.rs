//! Another version of the scene that is shown with it, and the legend that says which is which.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::{Align2, Area, Color32, Frame, Id, Label, Margin, Pos2, Rect, RichText, Sense, Ui, vec2};

use super::{theme, widgets};
use crate::picture::view::{COMPARED, marks};
use crate::scene::{self, Scene};

/// Bones that are nearer to each other than this many metres are in the same place.
const SAME_PLACE: f32 = 1e-4;
const MARGIN: f32 = 10.0;

/// What the two versions are called.
#[derive(Clone, Debug, Default)]
pub(super) struct Legend {
    pub own: String,
    pub other: String,
    /// The other's file, if it is one.
    pub file: Option<PathBuf>,
}

/// One version as it is posed.
#[derive(Clone, Copy)]
pub(super) struct Posed<'a> {
    pub scene: &'a Scene,
    pub frame: &'a scene::Frame,
}

impl Legend {
    pub fn of_files(own: &Path, other: &Path) -> Self {
        // Two exports of one model often differ only in their folders.
        let parts = if own.file_name() == other.file_name() { 2 } else { 1 };
        let ending = |path: &Path| {
            let skipped = path.iter().count().saturating_sub(parts);
            path.iter().skip(skipped).collect::<PathBuf>().display().to_string()
        };
        Self { own: ending(own), other: ending(other), file: Some(other.to_owned()) }
    }

    /// For the open scene and an earlier state of it.
    pub fn of_state(other: &str) -> Self {
        Self { own: "Now".to_owned(), other: other.to_owned(), file: None }
    }

    /// Names each version in the corner of its half or, if they lie over each other, both in one corner.
    pub fn show(&self, own: Posed, other: Posed, own_half: Rect, other_half: Option<Rect>, ui: &Ui) {
        let width = own_half.width() - 4.0 * MARGIN;
        let name_own = |ui: &mut Ui| key(ui, theme::ACCENT, &self.own);
        let name_other = |ui: &mut Ui| {
            key(ui, theme::colour(COMPARED).to_opaque(), &self.other);
            ui.add(Label::new(RichText::new(difference(own, other)).small()).truncate());
        };
        match other_half {
            Some(other_half) => {
                card("own version", own_half.min, width, ui, name_own);
                card("other version", other_half.min, width, ui, name_other);
            }
            None => card("both versions", own_half.min, width, ui, |ui| {
                key(ui, ui.visuals().text_color(), &self.own);
                name_other(ui);
            }),
        }
    }
}

fn card(id: &str, corner: Pos2, width: f32, ui: &Ui, contents: impl FnOnce(&mut Ui)) {
    let area = Area::new(Id::unique(id)).pivot(Align2::LEFT_TOP).fixed_pos(corner + vec2(MARGIN, MARGIN));
    area.interactable(false).show(ui.ctx(), |ui| {
        Frame::NONE
            .fill(ui.visuals().window_fill)
            .stroke(ui.visuals().window_stroke)
            .corner_radius(6)
            .inner_margin(Margin::symmetric(8, 4))
            .show(ui, |ui| {
                ui.set_max_width(width);
                ui.spacing_mut().item_spacing.y = 0.0;
                contents(ui);
            })
    });
}

fn key(ui: &mut Ui, colour: Color32, name: &str) {
    ui.horizontal(|ui| {
        let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
        ui.painter().circle_filled(swatch.center(), 5.0, colour);
        ui.add(Label::new(RichText::new(name).strong()).truncate());
    });
}

/// How the other version's pose differs, in a few words.
fn difference(own: Posed, other: Posed) -> String {
    if let (Some(clip), None) = (own.frame.moment.clip_id(), other.frame.moment.clip) {
        return format!("It has no clip {}", own.scene.clips[clip].name);
    }
    let theirs = other.scene.asset();
    let by_name: HashMap<&str, _> = marks::drawn_bones(theirs).map(|bone| (theirs.label(bone), bone)).collect();
    let gaps = marks::drawn_bones(own.scene.asset()).filter_map(|bone| {
        let name = own.scene.asset().label(bone);
        Some((name, own.frame.world.position(bone).distance(other.frame.world.position(*by_name.get(name)?))))
    });
    match gaps.max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((name, gap)) if gap > SAME_PLACE => format!("{} apart at {name}", widgets::length(gap)),
        Some(_) => "The same pose in this frame".to_owned(),
        None => "It has no bone of the same name".to_owned(),
    }
}
