//! A bone's local transform over the clip, as it is shown: after the mirror, grips and IK.

use std::sync::{Arc, Weak};

use egui::Ui;
use egui_plot::{AxisHints, Line, VLine};
use glam::Vec3;

use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::{plots, theme, widgets};
use crate::asset::NodeId;
use crate::base::math::degrees_from_rotation;
use crate::picture::view::AXIS_COLOURS;
use crate::scene::{Frame, Moment, Scene, SceneClip};

const MOST_SAMPLES: usize = 600;

#[derive(Clone, Copy, Default, PartialEq)]
enum Channel {
    Position,
    #[default]
    Rotation,
    Scale,
}

/// What the curves are of.
#[derive(Clone, Copy, PartialEq)]
struct Track {
    /// At the clip's start.
    moment: Moment,
    bone: NodeId,
    channel: Channel,
}

struct Sample {
    frame: f64,
    value: Vec3,
}

/// Kept from frame to frame, since it takes hundreds of evaluations.
#[derive(Default)]
pub(super) struct Curves {
    channel: Channel,
    scene: Weak<Scene>,
    track: Option<Track>,
    samples: Vec<Sample>,
}

fn sample(scene: &Scene, clip: &SceneClip, track: Track) -> Vec<Sample> {
    let mut frame = Frame::default();
    let mut samples: Vec<Sample> = Vec::new();
    let count = clip.steps().saturating_mul(3).clamp(1, MOST_SAMPLES);
    for step in 0..=count {
        let time = clip.duration * step as f64 / count as f64;
        scene.evaluate_into(track.moment.at(time), &mut frame);
        let local = frame.pose.get(track.bone);
        let previous = samples.last().map(|sample| sample.value);
        let value = match track.channel {
            Channel::Position => local.translation,
            Channel::Scale => local.scale,
            Channel::Rotation => continuing(degrees_from_rotation(local.rotation), previous),
        };
        samples.push(Sample { frame: clip.frame_at(time), value });
    }
    samples
}

/// Of all the angles that give one rotation, those nearest to the ones before, so that a curve does not jump.
fn continuing(angles: Vec3, previous: Option<Vec3>) -> Vec3 {
    let Some(previous) = previous else { return angles };
    let other = Vec3::new(angles.x + 180.0, 180.0 - angles.y, angles.z + 180.0);
    let [first, second] = [angles, other].map(|angles| angles + ((previous - angles) / 360.0).round() * 360.0);
    if first.distance(previous) <= second.distance(previous) { first } else { second }
}

impl Curves {
    pub fn show(&mut self, view: &View, edits: &mut Edits, bone: NodeId, ui: &mut Ui) {
        let Some(clip) = view.clip() else { return };
        let moment = view.moment();
        widgets::section(ui, "Curves");
        let channels = [(Channel::Position, "Position"), (Channel::Rotation, "Rotation"), (Channel::Scale, "Scale")];
        ui.push_id("curves", |ui| ui.horizontal(|ui| widgets::segmented(ui, &mut self.channel, &channels)));
        let track = Track { moment: moment.at(0.0), bone, channel: self.channel };
        if self.track != Some(track) || self.scene.as_ptr() != Arc::as_ptr(view.scene) {
            self.samples = sample(view.scene, clip, track);
            self.scene = Arc::downgrade(view.scene);
            self.track = Some(track);
        }
        let playhead = VLine::new("", clip.frame_at(moment.time.min(clip.duration))).color(ui.visuals().text_color());
        let drawn = plots::fixed("bone curves", 150.0)
            .custom_x_axes(vec![AxisHints::new_x().label_spacing(16.0..=20.0)])
            .custom_y_axes(vec![AxisHints::new_y().label_spacing(10.0..=14.0).min_thickness(26.0)])
            .x_grid_spacer(plots::round_marks)
            .y_grid_spacer(plots::round_marks)
            .grid_color(ui.visuals().widgets.active.bg_fill)
            .show(ui, |plot| {
                for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
                    let points: Vec<[f64; 2]> =
                        self.samples.iter().map(|sample| [sample.frame, f64::from(sample.value[axis])]).collect();
                    plot.line(Line::new(name, points).color(theme::colour(AXIS_COLOURS[axis])).width(1.5));
                }
                plot.vline(playhead.width(1.5));
                plot.pointer_coordinate()
            });
        if let Some(point) = drawn.inner.filter(|_| drawn.response.is_pointer_button_down_on()) {
            edits.cue(Cue::Seek(clip.time_of(point.x.round())));
        }
        widgets::named(drawn.response, "Curves of the bone");
    }
}
