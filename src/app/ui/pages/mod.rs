//! The pages of the right-hand panel. A new page is a type that implements [`Page`], and a line in [`all`].

mod blend;
mod body;
mod check;
mod cut;
mod events;
mod inspect;
mod motion;
mod renaming;
mod retarget;
mod ship;
mod sweep;
mod symmetry;

use std::any::Any;
use std::path::Path;

use egui::{Color32, ScrollArea, Ui};

#[cfg(test)]
pub(super) use self::body::BodyPage;
#[cfg(test)]
pub(super) use self::cut::Cut;
pub(super) use self::inspect::{Inspect, correct, remove_selection};
pub(super) use self::sweep::Sweep;
#[cfg(test)]
pub(super) use self::symmetry::Symmetry;
use super::panel::{Edits, View};
use super::widgets;
use crate::asset::NodeId;
use crate::picture::view::Highlight;
use crate::scene::ClipId;

/// Every page in its first state, in the order of the tabs.
fn all() -> Vec<Box<dyn Page>> {
    vec![
        Box::<Inspect>::default(),
        Box::<body::BodyPage>::default(),
        Box::<retarget::Retarget>::default(),
        Box::<symmetry::Symmetry>::default(),
        Box::<cut::Cut>::default(),
        Box::<blend::Blend>::default(),
        Box::<motion::Motion>::default(),
        Box::new(events::Events),
        Box::<check::Check>::default(),
        Box::<Sweep>::default(),
        Box::<ship::Ship>::default(),
    ]
}

pub(super) trait Page: Any {
    /// The text of its tab.
    fn title(&self) -> &'static str;

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui);

    /// Called at the start of each frame, whether the page is open or not, to take in the results of its tasks.
    fn update(&mut self) {}

    /// Whether its state stays when another file is opened.
    fn outlives_the_file(&self) -> bool {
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

#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub time: f64,
    pub colour: Color32,
}

pub(super) struct Pages {
    pages: Vec<Box<dyn Page>>,
    open: usize,
}

impl Default for Pages {
    fn default() -> Self {
        Self { pages: all(), open: 0 }
    }
}

impl Pages {
    /// Forgets what the pages know of the open file. The same one stays open.
    pub fn reset(&mut self) {
        for (page, fresh) in self.pages.iter_mut().zip(all()) {
            if !page.outlives_the_file() {
                *page = fresh;
            }
        }
    }

    pub fn open(&self) -> &dyn Page {
        &*self.pages[self.open]
    }

    pub fn open_mut(&mut self) -> &mut dyn Page {
        &mut *self.pages[self.open]
    }

    pub fn iter(&self) -> impl Iterator<Item = &dyn Page> {
        self.pages.iter().map(|page| &**page)
    }

    pub fn turn_to<P: Page>(&mut self) {
        let place = self.iter().position(|page| (page as &dyn Any).is::<P>());
        self.open = place.unwrap_or(self.open);
    }

    pub fn get_mut<P: Page>(&mut self) -> Option<&mut P> {
        self.pages.iter_mut().find_map(|page| (&mut **page as &mut dyn Any).downcast_mut())
    }

    #[cfg(test)]
    pub fn get<P: Page>(&self) -> &P {
        self.iter().find_map(|page| (page as &dyn Any).downcast_ref()).unwrap()
    }

    pub fn update(&mut self) {
        for page in &mut self.pages {
            page.update();
        }
    }

    pub fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let tabs: Vec<_> = self.iter().map(Page::title).enumerate().collect();
        widgets::tabs(ui, &mut self.open, &tabs);
        let area = ScrollArea::vertical().id_salt(self.open).auto_shrink(false);
        area.show(ui, |ui| self.open_mut().show(view, edits, ui));
    }
}
