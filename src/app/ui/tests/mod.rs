//! The panels, driven through egui_kittest by their labels.

mod browsing;
mod files;
mod finishing;
mod fixing;
mod handling;
mod panels;
mod picture;
mod props;
mod snapshots;
mod weapon_parts;
mod wielding;
mod workspaces;

use std::path::Path;

use crate::asset::NodeId;
use crate::scene::{PropId, SocketId};

use egui::{Event, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::{Start, Workbench};

/// A workbench at 1280×720 with a folder of its own, and no GPU.
pub(super) struct Desk {
    pub harness: Harness<'static, Option<Workbench>>,
    pub folder: std::rc::Rc<tempfile::TempDir>,
}

impl Desk {
    /// Opens a file, paused at its start.
    pub fn open(file: impl AsRef<Path>) -> Self {
        Self::open_in(std::rc::Rc::new(tempfile::tempdir().unwrap()), file)
    }

    pub fn open_in(folder: std::rc::Rc<tempfile::TempDir>, file: impl AsRef<Path>) -> Self {
        let home = folder.path().join("home");
        let show = move |ui: &mut egui::Ui, bench: &mut Option<Workbench>| {
            // The harness wraps its contents in a margin, which the real window does not have.
            let mut whole = ui.new_child(egui::UiBuilder::new().max_rect(ui.ctx().content_rect()));
            bench.get_or_insert_with(|| Workbench::new(ui.ctx(), home.clone()).unwrap()).show(&mut whole);
        };
        let harness = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.02).build_ui_state(show, None);
        let mut desk = Self { harness, folder };
        let mut start = Start { file: file.as_ref().to_owned(), ..Start::default() };
        start.moment.time = Some(0.0);
        desk.bench().start(start).recv().unwrap().unwrap();
        desk.settle();
        desk
    }

    pub fn bench(&mut self) -> &mut Workbench {
        self.harness.state_mut().as_mut().unwrap()
    }

    /// Runs frames until the background jobs are done.
    pub fn settle(&mut self) {
        self.harness.run_steps(2);
        while !self.bench().is_idle() {
            std::thread::sleep(std::time::Duration::from_millis(5));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    /// Clicks the last widget with this label, wherever it is scrolled.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.harness.get_all_by_label(label).last().unwrap().click_accesskit();
        self.settle();
    }

    #[track_caller]
    pub fn enter(&mut self, workspace: &str) {
        self.click(&format!("{workspace} workspace"));
    }

    #[track_caller]
    pub fn turn_to(&mut self, workspace: &str, tab: &str) {
        self.enter(workspace);
        self.click(tab);
    }

    /// Runs frames until something that other threads do has had its effect.
    #[track_caller]
    pub fn wait_until(&mut self, done: impl Fn(&mut Self) -> bool) {
        let happened = (0..3_000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.settle();
            done(self)
        });
        assert!(happened, "nothing happened; the status is {:?}", self.bench().status.message);
    }

    /// Whether some label contains this text.
    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Replaces the contents of a text or number field.
    #[track_caller]
    pub fn type_into(&mut self, label: &str, text: &str) {
        let is_field = |node: &egui_kittest::Node| {
            node.value().is_some_and(|value| value != label)
                || egui_kittest::kittest::NodeT::accesskit_node(node).numeric_value().is_some()
        };
        self.harness.get_all_by_label(label).rfind(is_field).unwrap().focus();
        self.settle();
        self.harness.key_press_modifiers(Modifiers::COMMAND, egui::Key::A);
        self.harness.event(Event::Text(text.to_owned()));
        self.press(Modifiers::NONE, egui::Key::Enter);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: egui::Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        self.harness.event(Event::PointerMoved(pos));
        self.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.step();
    }

    /// Presses, moves in several steps, and releases. With both ends the same, it is a click.
    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.button(from, true);
        for step in 1..=4 {
            self.harness.event(Event::PointerMoved(from.lerp(to, step as f32 / 4.0)));
        }
        self.button(to, false);
        self.settle();
    }
}
