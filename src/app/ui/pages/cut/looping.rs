//! How well each frame would end a loop, and what is done to a cut to finish it.

use std::sync::{Arc, Weak};

use egui::Ui;
use egui_plot::{AxisHints, Line, Points, VLine};

use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::{Cue, End};
use crate::app::ui::{plots, theme, widgets};
use crate::scene::document::{self, FrameNumber};
use crate::scene::{ClipId, LoopEnd, LoopFinder, Scene};

/// Long enough to hide a gap of a few centimetres, and shorter than a step.
const USUAL_EASING_SECONDS: f64 = 0.2;

/// The take that was measured, since that poses every frame of it.
struct Measured {
    scene: Weak<Scene>,
    take: ClipId,
    finder: LoopFinder,
    start: f64,
    matches: Vec<LoopEnd>,
    best: Vec<LoopEnd>,
}

#[derive(Default)]
pub(super) struct LoopPlot(Option<Measured>);

impl LoopPlot {
    fn measure(&mut self, scene: &Arc<Scene>, take: ClipId, start: f64) -> &Measured {
        self.0.take_if(|known| known.scene.as_ptr() != Arc::as_ptr(scene) || known.take != take);
        let measured = self.0.get_or_insert_with(|| Measured {
            scene: Arc::downgrade(scene),
            take,
            finder: LoopFinder::new(scene, take),
            start: f64::NAN,
            matches: Vec::new(),
            best: Vec::new(),
        });
        if measured.start != start {
            measured.start = start;
            measured.matches = measured.finder.matches(start);
            measured.best = measured.finder.best_ends(&measured.matches);
        }
        measured
    }

    /// For the range of the take that has these frames.
    pub fn show(&mut self, view: &View, edits: &mut Edits, take: ClipId, [first, last]: [f64; 2], ui: &mut Ui) {
        let measured = self.measure(view.scene, take, first);
        if measured.matches.len() < 2 {
            return;
        }
        widgets::hint(ui, format!("How far each frame is from frame {first}, in pose and velocity, in mm:"));
        let points = |ends: &[LoopEnd]| -> Vec<[f64; 2]> {
            ends.iter().map(|end| [end.frame, f64::from(end.mismatch) * 1000.0]).collect()
        };
        let good = theme::good(ui);
        let handle = ui.visuals().warn_fg_color;
        let drawn = plots::fixed("loop", 96.0)
            .custom_x_axes(vec![AxisHints::new_x().label_spacing(16.0..=20.0)])
            .custom_y_axes(vec![AxisHints::new_y().label_spacing(10.0..=14.0).min_thickness(26.0)])
            .x_grid_spacer(plots::round_marks)
            .y_grid_spacer(plots::round_marks)
            .grid_color(ui.visuals().widgets.active.bg_fill)
            .include_y(0.0)
            .show(ui, |plot| {
                plot.line(Line::new("", points(&measured.matches)).color(theme::ACCENT).width(1.5));
                plot.points(Points::new("", points(&measured.best)).color(good).radius(3.5));
                plot.vline(VLine::new("", last).color(handle).width(1.5));
                plot.pointer_coordinate()
            });
        let mut end =
            drawn.inner.filter(|_| drawn.response.is_pointer_button_down_on()).map(|point| point.x.round().max(first));
        widgets::named(drawn.response, "Loop plot");
        widgets::row(ui, "Best ends", |ui| {
            widgets::set_gaps(ui, 2.0, 5.0);
            for best in &measured.best {
                let tip = format!("End the loop here, {} from its start", widgets::length(best.mismatch));
                if widgets::toggle(ui, best.frame == last, &best.frame.to_string(), &tip) {
                    end = Some(best.frame);
                    edits.cue(Cue::Resume);
                }
            }
            if measured.best.is_empty() {
                ui.weak("none; try a later first frame");
            }
        });
        if let Some(frame) = end {
            let clip = &view.scene.clips[take];
            edits.cue(Cue::RangeEnd { end: End::Last, time: clip.time_of(frame).min(clip.duration) });
        }
    }
}

/// The switches that finish a cut.
pub(super) fn finishing(scene: &Scene, cut: &mut document::Cut, fps: f64, ui: &mut Ui) {
    let length = (cut.frames[1].0 - cut.frames[0].0).max(0.0);
    let mut is_closed = cut.close_loop.is_some();
    widgets::row(ui, "Finish", |ui| {
        let tip = "Ease its last frames so that the end meets the start. Its travel is kept.";
        if ui.checkbox(&mut is_closed, "Close the loop").on_hover_text(tip).changed() {
            cut.close_loop = is_closed.then_some(FrameNumber((USUAL_EASING_SECONDS * fps).round().min(length.floor())));
        }
        if let Some(FrameNumber(frames)) = &mut cut.close_loop {
            widgets::field(ui, "Frames that close the loop", frames, widgets::FRAMES, 1.0..=length.max(1.0), 72.0);
        }
    });
    if cut.plant || scene.anatomy().roles.is_some() {
        widgets::row(ui, "", |ui| {
            ui.checkbox(&mut cut.plant, "Plant the feet").on_hover_text("Hold each foot still while it is on the floor")
        });
    }
}
