//! Lining a gun's sights up with the first-person camera.

use egui::Ui;
use glam::Vec3;

use crate::app::ui::actions::Action;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::widgets;
use crate::base::math::{Transform, degrees_from_rotation};
use crate::picture::view::{NamedView, Overlay};
use crate::scene::document::{FrameNumber, Sights, rounded};
use crate::scene::fit::Described;
use crate::scene::{LineUp, PropId};
use crate::tools::export::{self, Engine};

/// In lengths of the line of sight: a point this near to where it was proposed has not been moved.
const UNMOVED: f32 = 1e-3;

pub(super) fn show(view: &View, edits: &mut Edits, id: PropId, described: Option<&Described>, ui: &mut Ui) {
    let scene = view.scene;
    let prop = &scene.props[id];
    let Some(viewpoint) = prop.sights.as_ref().and_then(|_| scene.viewpoint()) else { return };
    widgets::section(ui, "Sights");
    let guessed = described.and_then(|described| described.shape.sights).filter(|found| !found.kind.is_sure());
    let rear = prop.sights.as_ref().map(|sights| Vec3::from(prop.points[sights.points[0]].prop_from_point.translation));
    if guessed
        .zip(rear)
        .is_some_and(|(found, rear)| found.rear.distance(rear) < UNMOVED * found.rear.distance(found.front))
    {
        let doubt = "No sights were found on it, so its top edge stands in. Move the points sight_rear and sight_front if it has some.";
        widgets::notice(ui, ui.visuals().warn_fg_color, doubt);
    }
    let mut table = edits.draft.props[&prop.name].sights.clone();
    ui.horizontal(|ui| {
        let button = ui.button("Line up the sights");
        if button
            .on_hover_text("Brings them to the middle of the first-person view, as they are in this frame")
            .clicked()
        {
            table = Some(lined_up_now(view, table.take().unwrap_or_default()));
            edits.perform(Action::View(NamedView::Sights));
            if !view.look.shows(Overlay::Crosshair) {
                edits.perform(Action::Show(Overlay::Crosshair));
            }
        }
        Action::SplitView.button(view, edits, ui, "Both views");
        Action::Show(Overlay::Crosshair).button(view, edits, ui, "Crosshair");
    });
    let moment = view.moment().mirrored(false);
    if let Some((sights, line_up)) = table.as_mut().zip(prop.sights.as_ref().and_then(|_| scene.line_up(id, moment))) {
        numbers(sights, &line_up, viewpoint.fov.into(), ui);
        let mut near = viewpoint.near.into();
        if widgets::number(ui, "Near plane", &mut near, widgets::METRES, 0.001..=1000.0) {
            edits.draft.first_person.get_or_insert_default().near = Some(near);
        }
        ui.horizontal(|ui| {
            ui.menu_button("Copy the offset for…", |ui| engines(view, edits, id, ui));
            if ui.button("Forget it").clicked() {
                table = None;
            }
        });
    }
    edits.draft.props[&prop.name].sights = table;
}

fn lined_up_now(view: &View, table: Sights) -> Sights {
    let frame = view.clip().map(|clip| FrameNumber(clip.frame_at(view.moment().time.min(clip.duration)).round()));
    let frame = frame.filter(|frame| view.clip().is_some_and(|clip| clip.whole_frames().any(|whole| whole == frame.0)));
    Sights { clip: view.clip().map(|clip| clip.name.clone()), frame, translation: None, rotation: None, ..table }
}

/// Shows what is worked out, and writes only what the user changes.
fn numbers(table: &mut Sights, line_up: &LineUp, hip_fov: f64, ui: &mut Ui) {
    let place = match (&table.clip, table.frame) {
        _ if table.translation.or(table.rotation).is_some() => "by the numbers below".to_owned(),
        (Some(clip), Some(frame)) => format!("in {clip}, frame {}", frame.0),
        (Some(clip), None) => format!("in {clip}"),
        (None, _) => "at the start of each clip".to_owned(),
    };
    widgets::fact(ui, "Lined up", place);
    let offset = Transform::from_affine(line_up.offset);
    let mut translation = table.translation.unwrap_or(rounded(offset.translation, 5));
    let mut rotation = table.rotation.unwrap_or(rounded(degrees_from_rotation(offset.rotation), 3));
    let is_moved = widgets::triple(ui, "Offset", "Sight offset", &mut translation, widgets::METRES);
    if widgets::triple(ui, "Turn", "Sight turn", &mut rotation, widgets::DEGREES) || is_moved {
        table.translation = Some(translation);
        table.rotation = Some(rotation);
    }
    let mut relief = table.relief.unwrap_or(line_up.relief.into());
    if widgets::number(ui, "Eye relief", &mut relief, widgets::METRES, 0.001..=1000.0) {
        *table = Sights { relief: Some(relief), translation: None, rotation: None, ..table.clone() };
    }
    let mut fov = table.fov.unwrap_or(hip_fov);
    if widgets::slider_in(ui, "Field of view", &mut fov, 5.0..=130.0, "°") {
        table.fov = Some(fov.round());
    }
    let patterns = table.clips.as_deref().unwrap_or_default().join(", ");
    if let Some(text) = widgets::text(ui, "Checked in", &patterns, "clips named aim or ADS") {
        table.clips = Some(widgets::comma_separated(&text)).filter(|list| !list.is_empty());
    }
}

fn engines(view: &View, edits: &mut Edits, id: PropId, ui: &mut Ui) {
    for engine in Engine::ALL {
        if ui.button(engine.to_string()).clicked()
            && let Some(text) = export::sights_text(view.scene, engine, id, view.moment())
        {
            ui.ctx().copy_text(text);
            edits.say(format!("Copied for {engine}"));
        }
    }
}
