//! The pages of the right-hand panel. A new page is a type that implements [`Page`], and a line in [`all`].

mod blend;
mod body;
mod check;
mod cut;
mod events;
mod fix;
mod inspect;
mod motion;
mod page;
mod renaming;
mod retarget;
mod ship;
mod shipment;
mod sweep;
mod symmetry;

use std::any::Any;

use egui::{ScrollArea, Ui};

#[cfg(test)]
pub(super) use self::body::BodyPage;
#[cfg(test)]
pub(super) use self::cut::Cut;
pub(super) use self::inspect::{Inspect, remove_selection};
pub(super) use self::page::{Mark, Page};
pub(super) use self::sweep::Sweep;
#[cfg(test)]
pub(super) use self::symmetry::Symmetry;
use super::panel::{Edits, View};
use super::widgets;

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
        Box::<fix::FixPage>::default(),
        Box::<check::Check>::default(),
        Box::<Sweep>::default(),
        Box::<ship::Ship>::default(),
    ]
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
