//! The status bar: progress, messages, warnings and counts.

use std::time::{Duration, Instant};

use egui::{Align, Button, Label, Layout, Popup, ProgressBar, RichText, Ui};

use super::jobs::Progress;
use super::widgets;
use crate::app::session::Session;
use crate::picture::view::Look;
use crate::scene::{ClipId, Scene};

const MESSAGE_TIME: Duration = Duration::from_secs(8);
/// How much of each new frame's time goes into the one that is shown.
const SMOOTHING: f32 = 0.15;

#[derive(Debug)]
pub(super) enum Message {
    Note {
        text: String,
        until: Instant,
    },
    /// It stays until the next message.
    Warning(String),
}

#[derive(Default)]
pub(super) struct Status {
    pub adapter: String,
    pub message: Option<Message>,
    frame_ms: Option<f32>,
}

impl Status {
    pub fn say(&mut self, text: impl Into<String>) {
        self.message = Some(Message::Note { text: text.into(), until: Instant::now() + MESSAGE_TIME });
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.message = Some(Message::Warning(text.into()));
    }

    pub fn count_frame(&mut self, time: Duration) {
        let now = time.as_secs_f32() * 1000.0;
        let before = self.frame_ms.unwrap_or(now);
        // Frames that build pipelines are far slower than the rest, and are soon forgotten.
        self.frame_ms = Some((before + (now - before) * SMOOTHING).min(now * 1.5));
    }

    pub fn show(&self, session: &Session, clip: Option<ClipId>, look: &Look, progress: Option<Progress>, ui: &mut Ui) {
        let scene = &session.scene;
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        ui.spacing_mut().interact_size.y = 17.0;
        ui.horizontal(|ui| {
            warnings(scene, ui);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 14.0;
                if let Some(milliseconds) = self.frame_ms {
                    let tip = format!("The time of a frame, on {}", self.adapter);
                    ui.weak(format!("{milliseconds:.1} ms")).on_hover_text(tip);
                }
                if !session.is_empty() {
                    ui.weak(counts(scene, look.instances.max(1)));
                    let own_rate = clip.map(|clip| scene.clips[clip].fps).filter(|&fps| fps != scene.frame_rate.fps);
                    ui.weak(own_rate.map_or(scene.frame_rate.to_string(), |fps| format!("{fps:.0} fps in this clip")));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.activity(progress, ui));
            });
        });
    }

    fn activity(&self, progress: Option<Progress>, ui: &mut Ui) {
        if let Some(Progress { doing, share }) = progress {
            let bar = ProgressBar::new(share.max(0.06)).desired_width(110.0).desired_height(6.0);
            widgets::named(ui.add(bar), "Progress");
            ui.label(format!("{doing}…"));
            ui.ctx().request_repaint_after(Duration::from_millis(100));
            return;
        }
        match &self.message {
            Some(Message::Note { text, until }) => {
                if let Some(left) = until.checked_duration_since(Instant::now()) {
                    ui.add(Label::new(text).truncate());
                    ui.ctx().request_repaint_after(left);
                }
            }
            Some(Message::Warning(text)) => {
                ui.add(Label::new(RichText::new(text).color(ui.visuals().warn_fg_color)).truncate());
            }
            None => {}
        }
    }
}

/// Of the character's shown meshes and its props.
pub(super) fn triangles(scene: &Scene) -> usize {
    let own = scene.asset().mesh_nodes().filter(|&(node, _)| !scene.hidden[node]);
    let meshes = own.chain(scene.props.iter().flat_map(|prop| prop.model.asset.mesh_nodes()));
    meshes.flat_map(|(_, mesh)| &mesh.primitives).map(|primitive| primitive.triangles().len()).sum()
}

fn counts(scene: &Scene, instances: usize) -> String {
    let triangles = triangles(scene);
    match scene.asset().nodes.iter().filter(|node| node.joint).count() {
        0 => format!("{} nodes · {} triangles", scene.asset().nodes.len(), triangles * instances),
        joints => format!("{joints} joints · {} triangles", triangles * instances),
    }
}

fn warnings(scene: &Scene, ui: &mut Ui) {
    let problems = scene.problems.len();
    let warnings = scene.warnings.len();
    let (count, what, colour) = match (problems, warnings) {
        (0, 0) => return,
        (0, _) => (warnings, "warning", ui.visuals().warn_fg_color),
        _ => (problems, "problem", ui.visuals().error_fg_color),
    };
    let text = RichText::new(format!("{count} {what}{}", if count == 1 { "" } else { "s" })).color(colour);
    Popup::menu(&ui.add(Button::new(text).small())).show(|ui| {
        ui.set_width(520.0);
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| list_warnings(scene, ui));
    });
}

pub(super) fn list_warnings(scene: &Scene, ui: &mut Ui) {
    for problem in &scene.problems {
        widgets::notice(ui, ui.visuals().error_fg_color, problem.error.to_string());
    }
    for warning in &scene.warnings {
        widgets::notice(ui, ui.visuals().warn_fg_color, warning.to_string());
    }
}
