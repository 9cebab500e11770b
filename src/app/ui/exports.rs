//! The Export menu: pictures of the view, suites, and the scene for a game.

use egui::Ui;

use super::export_kind::Export;
use super::modes::Follow;
use super::panel::{Edits, Request, View};
use super::purpose::Purpose;
use crate::base::diagnostic::Warning;
use crate::picture::options::{LookOptions, Point, ShotOptions, Size};
use crate::picture::view::following::travel_until;
use crate::picture::view::{Background, LightSource, NamedView, Overlay, Quality};
use crate::scene::PropId;
use crate::scene::document::rounded;
use crate::tools::export::{Engine, Format, Options};

pub(super) const SHEET_CELLS: usize = 8;
/// The longer side of the pictures in a suite, and of an animation.
pub(super) const SMALL_SIDE: f32 = 512.0;
const VIDEO_SIDE: f32 = 1280.0;

/// Says in the status bar that something is done, with its warnings.
pub(super) fn announcement(done: String, warnings: &[Warning]) -> Request {
    let messages: Vec<&str> = warnings.iter().map(|warning| warning.message.as_str()).collect();
    if messages.is_empty() { Request::Say(done) } else { Request::Warn(format!("{done}. {}", messages.join("; "))) }
}

impl Export {
    /// Why it cannot be written just now, if it cannot.
    fn obstacle(self, view: &View) -> Option<&'static str> {
        match self {
            Self::Suite if !view.session.is_all_on_disk() => {
                Some("A suite names a scene file, so save the scene first")
            }
            Self::Sheet | Self::Gif | Self::Frames | Self::Playblast { .. } if view.player.chosen.clip.is_none() => {
                Some("Play a clip first")
            }
            _ => None,
        }
    }

    /// The options of `shot` that give what the viewport shows.
    pub fn shot_options(self, view: &View, pixels_per_point: f32) -> ShotOptions {
        let look = view.look;
        let mut camera = view.viewport.shown_camera();
        let is_moving = matches!(self, Self::Gif | Self::Frames | Self::Playblast { .. });
        let follow = is_moving && view.viewport.follow != Follow::Nothing;
        if follow {
            camera.shift(-travel_until(view.scene, view.moment()));
        }
        let points = view.viewport.projector.size
            * glam::Vec2::new(if look.split || look.compare_beside { 2.0 } else { 1.0 }, 1.0);
        let pixels = match self {
            Self::Gif | Self::Turntable | Self::Suite => points * SMALL_SIDE / points.max_element(),
            Self::Playblast { .. } => points * VIDEO_SIDE / points.max_element(),
            _ => points * pixels_per_point.max(2.0),
        };
        // A sheet and a turntable are framed on all that they show.
        let keeps_camera = !look.first_person && !matches!(self, Self::Sheet | Self::Turntable);
        // A picture takes what is compared from the window, and a suite can only name a file.
        let compared = look.compare.as_ref().and(view.viewport.legend.file.clone()).filter(|_| self == Self::Suite);
        // A playblast is for others to see, so what happens to be selected is marked only for an overlay's sake.
        let is_of_floor = |overlay: &Overlay| matches!(overlay, Overlay::Treadmill | Overlay::Buried);
        let marks_subject = match self {
            Self::Playblast { .. } => !look.overlays.iter().all(is_of_floor),
            _ => !look.overlays.is_empty(),
        };
        let look = LookOptions {
            eye: keeps_camera.then(|| Point(rounded(camera.eye, 4))),
            target: keeps_camera.then(|| Point(rounded(camera.target, 4))),
            fov: keeps_camera.then_some(camera.fov.into()),
            view: if look.down_sights && (look.first_person || look.split) {
                Some(NamedView::Sights)
            } else if look.first_person {
                Some(NamedView::FirstPerson)
            } else {
                (!keeps_camera).then_some(NamedView::ThreeQuarter)
            },
            orthographic: camera.orthographic,
            focus: None,
            background: Some(if self == Self::Cutout { Background::Transparent } else { look.background }),
            instances: Some(look.instances).filter(|&count| count > 1),
            overlay: look.overlays.iter().copied().collect(),
            bone: look.subject.filter(|_| marks_subject).map(|subject| subject.name(view.scene).to_owned()),
            shading: Some(look.shading),
            quality: Some(look.quality).filter(|&quality| quality == Quality::High && self != Self::Suite),
            light: Some(look.light.source.clone()).filter(|source| *source != LightSource::Studio),
            light_turn: Some(f64::from(look.light_turn)).filter(|&degrees| degrees != 0.0),
            split_view: look.split,
            side_by_side: look.beside_mirror,
            compare_beside: look.compare_beside && (compared.is_some() || self != Self::Suite),
            compare: compared,
        };
        let size = Size(pixels.round().max(glam::Vec2::ONE).as_uvec2().to_array());
        ShotOptions {
            size: (self != Self::Sheet).then_some(size),
            sheet: (self == Self::Sheet).then_some(SHEET_CELLS),
            turntable: self == Self::Turntable,
            follow,
            burn_in: self == Self::Playblast { burn_in: true },
            look,
        }
    }
}

pub(super) fn menu(view: &View, edits: &mut Edits, ui: &mut Ui) {
    use Export::*;
    for group in [
        &[Picture, Cutout, Sheet, Gif, Frames, Turntable][..],
        &[Playblast { burn_in: false }, Playblast { burn_in: true }],
        &[Suite, Review],
        &[
            Game(Format::Glb, Options::default()),
            Game(Format::Glb, Options { with_mirrored: true, ..Options::default() }),
            Game(Format::Fbx, Options::default()),
            Game(Format::Bvh, Options { each_clip: true, ..Options::default() }),
        ],
    ] {
        for &export in group {
            let obstacle = export.obstacle(view);
            let button = ui.add_enabled(obstacle.is_none(), egui::Button::new(format!("{}…", export.title())));
            if button.on_disabled_hover_text(obstacle.unwrap_or_default()).clicked() {
                edits.browse(Purpose::Export(export));
            }
        }
        ui.separator();
    }
    ui.add_enabled_ui(!view.scene.props.is_empty(), |ui| {
        ui.menu_button("Copy the props' offsets for", |ui| engines(edits, ui, None))
    });
}

/// A menu of engines, each of which copies the offsets of one prop or of all.
pub(super) fn engines(edits: &mut Edits, ui: &mut Ui, prop: Option<PropId>) {
    for engine in Engine::ALL {
        if ui.button(engine.to_string()).clicked() {
            edits.ask(Request::CopyFor { engine, prop });
        }
    }
}
