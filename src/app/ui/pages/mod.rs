//! The pages of the right-hand panel. A new page is a type that implements [`Page`], and a line in [`all`].

mod blend;
mod body;
mod check;
mod clip;
mod clip_files;
mod compare;
mod cut;
mod events;
mod fix;
mod inspect;
mod model;
mod motion;
mod page;
mod renaming;
mod ship;
mod shipment;
mod springs;
mod sweep;
mod symmetry;

use std::any::Any;

use egui::{ScrollArea, Ui};

#[cfg(test)]
pub(super) use self::body::BodyPage;
#[cfg(test)]
pub(super) use self::cut::Cut;
pub(super) use self::inspect::{Inspect, pivot_menu, remove_selection};
pub(super) use self::model::ModelPage;
pub(super) use self::page::Page;
pub(super) use self::sweep::Sweep;
#[cfg(test)]
pub(super) use self::symmetry::Symmetry;
use super::panel::{Edits, View};
use super::widgets;
use super::workspace::Workspace;

struct Placed {
    page: Box<dyn Page>,
    /// Those that have a tab for it.
    workspaces: &'static [Workspace],
}

/// Every page in its first state, in the order of the tabs.
fn all() -> Vec<Placed> {
    use Workspace::*;
    let placed = |page: Box<dyn Page>, workspaces| Placed { page, workspaces };
    vec![
        placed(Box::<clip::ClipPage>::default(), &[Preview]),
        placed(Box::new(ModelPage), &[Preview, Rig]),
        placed(Box::<body::BodyPage>::default(), &[Rig]),
        placed(Box::<symmetry::Symmetry>::default(), &[Rig]),
        placed(Box::new(springs::Springs), &[Rig]),
        placed(Box::<fix::FixPage>::default(), &[Edit]),
        placed(Box::<cut::Cut>::default(), &[Edit]),
        placed(Box::new(events::Events), &[Edit]),
        placed(Box::<blend::Blend>::default(), &[Edit]),
        placed(Box::<motion::Motion>::default(), &[Edit]),
        placed(Box::<check::Check>::default(), &[Check]),
        placed(Box::new(compare::Compare), &[Check]),
        placed(Box::<ship::Ship>::default(), &[Ship]),
        // The other workspaces have it too while something is selected.
        placed(Box::<Inspect>::default(), &[Weapons]),
        placed(Box::<Sweep>::default(), &[Weapons]),
    ]
}

pub(super) struct Pages {
    pages: Vec<Placed>,
    workspace: Workspace,
    /// For each workspace, the one of its own pages that was last turned to.
    chosen: [usize; Workspace::ALL.len()],
    /// Whether the Inspect page lies over that one.
    is_inspecting: bool,
}

impl Default for Pages {
    fn default() -> Self {
        let pages = all();
        let first = |workspace| pages.iter().position(|placed| placed.workspaces.contains(&workspace));
        let chosen = Workspace::ALL.map(|workspace| first(workspace).unwrap_or_default());
        Self { pages, workspace: Workspace::default(), chosen, is_inspecting: false }
    }
}

impl Pages {
    /// Forgets what the pages know of the open file. The same one stays open.
    pub fn reset(&mut self) {
        self.is_inspecting = false;
        for (placed, fresh) in self.pages.iter_mut().zip(all()) {
            if !placed.page.outlives_the_file() {
                *placed = fresh;
            }
        }
    }

    pub fn workspace(&self) -> Workspace {
        self.workspace
    }

    pub fn enter(&mut self, workspace: Workspace) {
        self.workspace = workspace;
        self.is_inspecting = false;
    }

    fn place_of<P: Page>(&self) -> usize {
        self.iter().position(|page| (page as &dyn Any).is::<P>()).unwrap_or_default()
    }

    fn open_place(&self) -> usize {
        if self.is_inspecting { self.place_of::<Inspect>() } else { self.chosen[self.workspace as usize] }
    }

    pub fn open(&self) -> &dyn Page {
        &*self.pages[self.open_place()].page
    }

    pub fn open_mut(&mut self) -> &mut dyn Page {
        let place = self.open_place();
        &mut *self.pages[place].page
    }

    pub fn iter(&self) -> impl Iterator<Item = &dyn Page> {
        self.pages.iter().map(|placed| &*placed.page)
    }

    /// Opens a page, in another workspace if this one cannot show it.
    pub fn turn_to<P: Page>(&mut self) {
        self.turn_to_place(self.place_of::<P>());
    }

    fn turn_to_place(&mut self, place: usize) {
        let workspaces = self.pages[place].workspaces;
        let is_here = workspaces.contains(&self.workspace);
        self.is_inspecting = !is_here && place == self.place_of::<Inspect>();
        if !self.is_inspecting {
            self.workspace = if is_here { self.workspace } else { workspaces[0] };
            self.chosen[self.workspace as usize] = place;
        }
    }

    pub fn get_mut<P: Page>(&mut self) -> Option<&mut P> {
        self.pages.iter_mut().find_map(|placed| (&mut *placed.page as &mut dyn Any).downcast_mut())
    }

    #[cfg(test)]
    pub fn get<P: Page>(&self) -> &P {
        self.iter().find_map(|page| (page as &dyn Any).downcast_ref()).unwrap()
    }

    pub fn update(&mut self) {
        for placed in &mut self.pages {
            placed.page.update();
        }
    }

    pub fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        self.is_inspecting &= view.selection.is_some();
        let inspect = view.selection.map(|_| self.place_of::<Inspect>());
        let has_tab = |&place: &usize| self.pages[place].workspaces.contains(&self.workspace) || Some(place) == inspect;
        let tabs: Vec<_> = (0..self.pages.len()).filter(has_tab).map(|at| (at, self.pages[at].page.title())).collect();
        let mut open = self.open_place();
        widgets::tabs(ui, &mut open, &tabs);
        self.turn_to_place(open);
        if self.open().needs_every_clip() && view.session.is_filling() {
            return widgets::hint(ui, "This page opens when all the files of clips have been read.");
        }
        let area = ScrollArea::vertical().id_salt(open).auto_shrink(false);
        area.show(ui, |ui| self.open_mut().show(view, edits, ui));
    }
}
