//! What every page has.

use std::any::Any;
use std::path::Path;

use egui::Ui;

use crate::app::ui::panel::{Edits, View};
use crate::app::ui::timeline::Mark;
use crate::asset::NodeId;
use crate::picture::view::Highlight;
use crate::scene::ClipId;

pub(in crate::app::ui) trait Page: Any {
    /// The text of its tab.
    fn title(&self) -> &'static str;

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui);

    /// Called at the start of each frame, whether the page is open or not, to take in the results of its tasks.
    fn update(&mut self) {}

    /// Whether its state stays when another file is opened.
    fn outlives_the_file(&self) -> bool {
        false
    }

    /// Whether it waits while files of clips are still being read.
    fn needs_every_clip(&self) -> bool {
        false
    }

    /// Offers the open page a file that was dropped, or chosen for it. Says whether it took the file.
    fn take_file(&mut self, _path: &Path) -> bool {
        false
    }

    /// Whether it works with the selection, and so stays open when something is selected.
    fn uses_selection(&self) -> bool {
        false
    }

    /// Called on the open page with the bone that the user selects while [`Picking::Bone`] is on.
    ///
    /// [`Picking::Bone`]: super::viewport::Picking::Bone
    fn bone_picked(&mut self, _view: &View, _edits: &mut Edits, _bone: NodeId) {}

    /// Whether the timeline always shows the handles of the range while it is open.
    fn uses_range(&self) -> bool {
        false
    }

    /// The times of a clip to mark on the timeline, whether the page is open or not.
    fn marks(&self, _view: &View, _clip: ClipId, _ui: &Ui) -> Vec<Mark> {
        Vec::new()
    }

    /// A place to ring in the viewport, whether the page is open or not.
    fn highlight(&self, _view: &View) -> Option<Highlight> {
        None
    }
}
