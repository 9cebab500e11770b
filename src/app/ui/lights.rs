//! The menu of lights.

use egui::{Slider, Ui};

use super::panel::{Edits, Request, View};
use super::purpose::Purpose;
use super::widgets;
use crate::base::io::paths;
use crate::picture::view::LightSource;

fn title(source: &LightSource) -> String {
    source.file().map_or_else(|| format!("{source:?}"), paths::stem)
}

pub(super) fn menu(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let current = &view.look.light.source;
    for source in LightSource::BUILT_IN.iter().chain(current.file().map(|_| current)) {
        if ui.radio(source == current, title(source)).clicked() {
            edits.ask(Request::Light(source.clone()));
        }
    }
    if ui.button("Your own panorama…").on_hover_text("An .hdr file, which can also be dropped on the window").clicked()
    {
        edits.browse(Purpose::Panorama);
    }
    ui.separator();
    let mut degrees = view.look.light_turn;
    let slider = Slider::new(&mut degrees, -180.0..=180.0).integer().suffix("°").clamping(egui::SliderClamping::Edits);
    let turn = widgets::named(ui.add_enabled(*current != LightSource::Studio, slider), "Turn the light");
    if turn.on_hover_text("Turns the light").on_disabled_hover_text("The studio turns with the camera").changed() {
        edits.ask(Request::TurnLight(degrees));
    }
}
