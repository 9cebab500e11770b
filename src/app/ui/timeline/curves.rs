//! The local transforms of the selected bones over the clip, as they are shown: after the mirror, grips and IK.

use std::sync::{Arc, Weak};

use egui::{Align2, Button, FontId, Painter, Pos2, Rangef, Rect, RichText, Sense, Shape, Stroke, Ui, pos2, vec2};
use egui_plot::GridInput;
use glam::Vec3;

use super::scale::Scale;
use crate::app::session::desktop;
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::{plots, theme, widgets};
use crate::asset::NodeId;
use crate::base::math::degrees_from_rotation;
use crate::picture::view::AXIS_COLOURS;
use crate::scene::document::rounded;
use crate::scene::{Frame, Moment, Scene, SceneClip};

const MOST_SAMPLES: usize = 600;
const SAMPLES_PER_FRAME: f64 = 3.0;
/// The lengths of a dash and of a gap, by which the curves of the second bone and the next are told from the first's.
const DASHES: [[f32; 2]; 3] = [[9.0, 5.0], [2.0, 4.0], [18.0, 4.0]];
/// The room above the highest value and below the lowest, and the least between two numbers of the axis.
const HEADROOM: f32 = 10.0;
const NUMBER_GAP: f32 = 16.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Channel {
    Position,
    #[default]
    Rotation,
    Scale,
}

impl Channel {
    /// A curve that varies by less than this is drawn as flat as it is.
    fn least_span(self) -> f32 {
        if self == Self::Rotation { 2.0 } else { 0.01 }
    }

    fn text(self, value: f32) -> String {
        let (decimals, unit) = if self == Self::Rotation { (1, "°") } else { (3, "") };
        let [rounded, ..] = rounded(Vec3::splat(value), decimals as i32);
        format!("{rounded:.decimals$}{unit}")
    }
}

/// What the curves are of.
#[derive(Clone, PartialEq)]
struct Tracks {
    /// At the clip's start.
    moment: Moment,
    seconds: [f64; 2],
    bones: Vec<NodeId>,
    channel: Channel,
}

/// Kept from frame to frame, since it takes hundreds of evaluations.
#[derive(Default)]
pub(super) struct Curves {
    channel: Channel,
    hidden_axes: [bool; 3],
    scene: Weak<Scene>,
    tracks: Option<Tracks>,
    times: Vec<f64>,
    /// For each bone, its value at each of those times.
    values: Vec<Vec<Vec3>>,
}

/// Of all the angles that give one rotation, those nearest to the ones before, so that a curve does not jump.
fn continuing(angles: Vec3, previous: Option<Vec3>) -> Vec3 {
    let Some(previous) = previous else { return angles };
    let other = Vec3::new(angles.x + 180.0, 180.0 - angles.y, angles.z + 180.0);
    let [first, second] = [angles, other].map(|angles| angles + ((previous - angles) / 360.0).round() * 360.0);
    if first.distance(previous) <= second.distance(previous) { first } else { second }
}

/// The selected bones or, with none, the hips.
fn plotted_bones(view: &View) -> Vec<NodeId> {
    let selected = view.selection.map(|subject| subject.bone(view.frame));
    let first = selected.or(view.scene.anatomy().trunk.hips);
    first.into_iter().chain(view.more_bones.iter().rev().copied()).take(1 + DASHES.len()).collect()
}

impl Curves {
    /// Fills the panel. `scale` is the timeline's, so that a frame lies under its number.
    pub fn show(&mut self, view: &View, edits: &mut Edits, clip: &SceneClip, scale: &Scale, ui: &mut Ui) {
        let bones = plotted_bones(view);
        let moment = view.moment();
        let tracks = Tracks { moment: moment.at(0.0), seconds: scale.seconds, bones, channel: self.channel };
        if self.tracks.as_ref() != Some(&tracks) || self.scene.as_ptr() != Arc::as_ptr(view.scene) {
            self.sample(view.scene, clip, &tracks);
            self.scene = Arc::downgrade(view.scene);
            self.tracks = Some(tracks.clone());
        }
        ui.horizontal(|ui| self.header(view, &tracks, ui));

        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 5.0, ui.visuals().extreme_bg_color);
        let range = self.range(tracks.channel);
        let heights = rect.y_range().shrink(HEADROOM);
        let y = |value: f32| egui::remap(value, range, heights.flipped());
        grid(&painter, range, rect, y, ui);
        for (place, values) in self.values.iter().enumerate() {
            for axis in (0..3).filter(|&axis| !self.hidden_axes[axis]) {
                let points = self.times.iter().zip(values).map(|(&time, value)| pos2(scale.x(time), y(value[axis])));
                curve(&painter, points.collect(), place, Stroke::new(1.8, theme::colour(AXIS_COLOURS[axis])));
            }
        }
        painter.vline(scale.x(moment.time.min(clip.duration)), rect.y_range(), Stroke::new(2.0, theme::ACCENT));
        if let Some(pointer) = widgets::named(response, "Curves of the bones").interact_pointer_pos() {
            edits.cue(Cue::Seek(clip.time_of(clip.nearest_frame(scale.time(pointer.x)))));
        }
    }

    fn sample(&mut self, scene: &Scene, clip: &SceneClip, tracks: &Tracks) {
        let [from, to] = tracks.seconds;
        let count = (((to - from) * clip.fps * SAMPLES_PER_FRAME).round() as usize).clamp(1, MOST_SAMPLES);
        self.times = (0..=count).map(|step| from + (to - from) * step as f64 / count as f64).collect();
        self.values = vec![Vec::new(); tracks.bones.len()];
        let mut frame = Frame::default();
        for &time in &self.times {
            scene.evaluate_into(tracks.moment.at(time), &mut frame);
            for (&bone, values) in tracks.bones.iter().zip(&mut self.values) {
                let local = frame.pose.get(bone);
                values.push(match tracks.channel {
                    Channel::Position => local.translation,
                    Channel::Scale => local.scale,
                    Channel::Rotation => continuing(degrees_from_rotation(local.rotation), values.last().copied()),
                });
            }
        }
    }

    /// The values that the plot has room for.
    fn range(&self, channel: Channel) -> Rangef {
        let axes = || (0..3).filter(|&axis| !self.hidden_axes[axis]);
        let shown = || self.values.iter().flatten().flat_map(|value| axes().map(|axis| value[axis]));
        let low = shown().reduce(f32::min).unwrap_or_default();
        let high = shown().reduce(f32::max).unwrap_or_default();
        Rangef::new(low, high).expand((channel.least_span() - (high - low)).max(0.0) / 2.0)
    }

    /// The channel, the first bone's values at the playhead, which switch their axes on and off, and the legend.
    fn header(&mut self, view: &View, tracks: &Tracks, ui: &mut Ui) {
        let channels = [(Channel::Position, "Position"), (Channel::Rotation, "Rotation"), (Channel::Scale, "Scale")];
        widgets::segmented(ui, &mut self.channel, &channels);
        ui.add_space(10.0);
        let time = view.moment().time;
        let nearest = (0..self.times.len())
            .min_by(|&a, &b| (self.times[a] - time).abs().total_cmp(&(self.times[b] - time).abs()));
        let now = self.values.first().zip(nearest).map_or(Vec3::ZERO, |(values, sample)| values[sample]);
        for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            let is_hidden = self.hidden_axes[axis];
            let ink = if is_hidden { ui.visuals().weak_text_color() } else { theme::colour(AXIS_COLOURS[axis]) };
            let text = RichText::new(format!("{name} {:>7}", tracks.channel.text(now[axis]))).monospace().color(ink);
            let button =
                widgets::named(ui.add(Button::new(text).frame_when_inactive(!is_hidden)), &format!("Curve {name}"));
            self.hidden_axes[axis] ^= button.on_hover_text("Show or hide this axis").clicked();
        }
        for (place, &bone) in tracks.bones.iter().enumerate() {
            ui.add_space(10.0);
            let (swatch, response) = ui.allocate_exact_size(vec2(24.0, 10.0), Sense::hover());
            let stroke = Stroke::new(1.8, ui.visuals().text_color());
            curve(ui.painter(), vec![swatch.left_center(), swatch.right_center()], place, stroke);
            ui.add_space(3.0);
            let name = view.scene.asset().label(bone);
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, format!("Curves of {name}")));
            ui.add(egui::Label::new(name).truncate());
        }
        if tracks.bones.len() <= 1 {
            ui.add_space(14.0);
            let hint = format!("{}-click a bone to add its curves", desktop::COMMAND_KEY);
            ui.add(egui::Label::new(RichText::new(hint).small().weak()).truncate());
        }
    }
}

/// A line through points, in the style of the bone at `place`.
fn curve(painter: &Painter, points: Vec<Pos2>, place: usize, stroke: Stroke) {
    match place.checked_sub(1).map(|place| DASHES[place]) {
        Some([dash, gap]) => painter.extend(Shape::dashed_line(&points, stroke, dash, gap)),
        None => _ = painter.add(Shape::line(points, stroke)),
    }
}

/// Lines at round values, with their numbers.
fn grid(painter: &Painter, range: Rangef, rect: Rect, y: impl Fn(f32) -> f32, ui: &Ui) {
    let marks = plots::round_marks(GridInput { bounds: (range.min.into(), range.max.into()), base_step_size: 0.0 });
    let mut last_numbered = f32::INFINITY;
    for mark in marks {
        let height = y(mark.value as f32);
        painter.hline(rect.x_range(), height, ui.visuals().widgets.noninteractive.bg_stroke);
        if last_numbered - height >= NUMBER_GAP {
            last_numbered = height;
            let number = (widgets::significant(mark.value, 6) + 0.0).to_string();
            let at = pos2(rect.left() + 18.0, height - 1.0);
            painter.text(at, Align2::LEFT_BOTTOM, number, FontId::proportional(11.0), ui.visuals().weak_text_color());
        }
    }
}
