//! A plot of what the library gives over a clip.

use egui::Ui;
use egui_plot::{AxisHints, Line, VLine};

use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::{plots, theme, widgets};
use crate::picture::view::AXIS_COLOURS;
use crate::scene::SceneClip;
use crate::scene::clips::generator::Driver;
use crate::scene::document::procedural_keys::Kind;

const SAMPLES: usize = 240;

/// Which of a hand's curves are plotted.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum HandPlot {
    #[default]
    Turn,
    Offset,
}

/// The names of a clip's curves, and their values at a time. Forward and up are positive.
fn values(driver: &Driver, kind: Kind, hand_plot: HandPlot, time: f64) -> Vec<(&'static str, f32)> {
    let body = match driver {
        Driver::Body(body) => body,
        Driver::Range(range) => return vec![("Of its range, %", 100.0 * range.progress(time).1)],
        Driver::Hand(hand) => {
            let pose = hand.pose(time);
            let (names, values) = match hand_plot {
                HandPlot::Offset => (["Right, cm", "Up, cm", "Back, cm"], pose.item * 100.0),
                HandPlot::Turn => (["Pitch °", "Yaw °", "Roll °"], pose.rotation),
            };
            return names.into_iter().zip(values.to_array()).collect();
        }
    };
    let pose = body.pose(time);
    let has_arms = body.figure.arm.is_some();
    let [left, right] = pose.arms;
    let head = ("Head °", -pose.head.x);
    match (kind, pose.paddles) {
        (_, Some([_, paddle])) => {
            let grip = (paddle.grip - body.figure.paddle.map_or(paddle.grip, |paddle| paddle.oarlock)) * 100.0;
            vec![("Grip ahead, cm", grip.z), ("Grip up, cm", grip.y), ("Lean °", pose.torso.x)]
        }
        (Kind::Walk, _) => {
            let legs = ["Leg 1 °", "Leg 2 °"].into_iter().zip(pose.legs.iter().map(|leg| -leg.upper.x));
            legs.chain(has_arms.then_some(("Left arm °", -left.upper.x))).collect()
        }
        (Kind::Swing, _) => {
            let lift = body.figure.swing.swing_lift((time / body.duration) as f32);
            vec![("Lift %", 100.0 * lift), if has_arms { ("Arm °", -right.upper.x) } else { head }]
        }
        _ if has_arms => vec![("Arm out °", left.upper.z), ("Arm ahead °", -left.upper.x), ("Lean °", pose.torso.x)],
        _ => vec![head, ("Tail °", pose.tail.y)],
    }
}

pub(super) fn show(
    view: &View,
    edits: &mut Edits,
    clip: &SceneClip,
    driver: &Driver,
    hand_plot: &mut HandPlot,
    ui: &mut Ui,
) {
    let kind = view.scene.document.procedural[&clip.name].kind;
    if kind == Kind::Hand {
        ui.horizontal(|ui| {
            widgets::segmented(ui, hand_plot, &[(HandPlot::Turn, "Turn"), (HandPlot::Offset, "Offset")])
        });
    }
    let now = view.player.chosen.time.min(clip.duration);
    let times = (0..=SAMPLES).map(|step| clip.duration * step as f64 / SAMPLES as f64);
    let samples: Vec<_> = times.map(|time| (time, values(driver, kind, *hand_plot, time))).collect();
    let current = values(driver, kind, *hand_plot, now);

    let plot = plots::fixed("procedural curves", 120.0).include_y(-1.0).include_y(1.0);
    // The timeline below is the time axis.
    let scale = AxisHints::new_y().label_spacing(9.0..=12.0).min_thickness(24.0);
    let plot = plot
        .custom_y_axes(vec![scale])
        .y_grid_spacer(plots::round_marks)
        .show_axes([false, true])
        .show_grid([false, true]);
    let shown = plot.show_x(false).show_y(false).show(ui, |plot| {
        for (curve, ((name, _), colour)) in current.iter().zip(AXIS_COLOURS).enumerate() {
            let points: Vec<[f64; 2]> = samples.iter().map(|(time, values)| [*time, values[curve].1.into()]).collect();
            plot.line(Line::new(*name, points).color(theme::colour(colour)).width(1.5));
        }
        plot.vline(VLine::new("Now", now).color(theme::ACCENT).width(1.5));
        plot.pointer_coordinate()
    });
    if let Some(point) = shown.inner.filter(|_| shown.response.is_pointer_button_down_on()) {
        edits.cue(Cue::Seek(point.x));
    }
    // Each reading has a column of its own, so that the row keeps still while the numbers change.
    ui.columns(AXIS_COLOURS.len(), |columns| {
        for ((ui, (name, value)), colour) in columns.iter_mut().zip(current).zip(AXIS_COLOURS) {
            widgets::notice(ui, theme::colour(colour), format!("{name}\n{:.1}", (value * 10.0).round() / 10.0 + 0.0));
        }
    });
}
