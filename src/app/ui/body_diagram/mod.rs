//! A figure of a humanoid's roles, on which each is clicked and given another bone.
//!
//! It knows only a rig, its anatomy and the table of corrections, so it serves the character and a file of clips alike.

mod casting;
mod creature;
mod figure;

use egui::Ui;

pub(super) use self::casting::Rig;
use self::casting::{Casting, Origin, title};
use super::widgets;
use crate::asset::{Asset, NodeId};
use crate::body::anatomy::{Anatomy, Role};
use crate::scene::document::BodyTable;

#[derive(Default)]
pub(super) struct BodyDiagram {
    /// The role that was last clicked.
    role: Option<Role>,
}

impl BodyDiagram {
    /// Shows the figure, and under it the editor of the role that was clicked. `more` adds buttons to that editor.
    /// `selected` is marked on the figure. Gives the bone that was just clicked.
    pub fn show(
        &mut self,
        body: Rig,
        table: &mut BodyTable,
        selected: Option<NodeId>,
        ui: &mut Ui,
        more: impl FnOnce(&mut Ui),
    ) -> Option<NodeId> {
        if body.anatomy.roles.is_some() {
            return self.roles(body, table, selected, ui, more);
        }
        let of_creature = creature::show(body, selected, ui);
        let header =
            egui::CollapsingHeader::new("Make it a humanoid by naming its bones").default_open(!table.is_empty());
        let shown = header.show_unindented(ui, |ui| {
            widgets::hint(ui, "It becomes one when it has hips, both upper arms and both thighs.");
            self.roles(body, table, selected, ui, more)
        });
        of_creature.or(shown.body_returned.flatten())
    }

    /// Gives the role that is being edited this bone, which gives up any other role that the table gave it.
    pub fn assign(&self, asset: &Asset, table: &mut BodyTable, bone: NodeId) {
        let Some(role) = self.role.map(|role| role.to_string()) else { return };
        table.retain(|other, name| *other == role || asset.find_node(name) != Ok(bone) || name.is_empty());
        table.insert(role, asset.label(bone).to_owned());
    }

    /// Turns to the role of a bone, if it has one.
    pub fn turn_to(&mut self, anatomy: &Anatomy, bone: NodeId) {
        self.role = anatomy.roles.as_ref().and_then(|roles| roles.of_bone(bone)).or(self.role);
    }

    fn roles(
        &mut self,
        body: Rig,
        table: &mut BodyTable,
        selected: Option<NodeId>,
        ui: &mut Ui,
        more: impl FnOnce(&mut Ui),
    ) -> Option<NodeId> {
        let clicked = figure::show(body, table, self.role, selected, ui);
        self.role = clicked.or(self.role);
        match self.role {
            Some(role) => self.editor(body, table, role, ui, more),
            None => widgets::hint(ui, "Click a joint to see its bone, or to give it another."),
        }
        corrections(table, ui);
        clicked.and_then(|role| body.casting(table, role).bone)
    }

    fn editor(&self, body: Rig, table: &mut BodyTable, role: Role, ui: &mut Ui, more: impl FnOnce(&mut Ui)) {
        let asset = body.asset;
        let key = role.to_string();
        let Casting { bone, origin } = body.casting(table, role);
        widgets::section(ui, &format!("{}: {}", title(role), origin.words()));
        let current = match bone {
            Some(bone) => asset.label(bone),
            None if origin == Origin::Broken => &table[&key],
            None => "(none)",
        };
        let bones = asset.order.iter().map(|&bone| (bone, asset.label(bone)));
        if let Some(chosen) = widgets::choice_of(ui, "Bone", current, bones) {
            self.assign(asset, table, chosen);
        }
        widgets::row(ui, "", |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            more(ui);
            let none = ui.add_enabled(origin != Origin::Denied, egui::Button::new("None"));
            if none.on_hover_text("Say that this rig has no such bone").clicked() {
                table.insert(key.clone(), String::new());
            }
            let automatic = ui.add_enabled(table.contains_key(&key), egui::Button::new("Automatic"));
            if automatic.on_hover_text("Take the correction back, and use what is found").clicked() {
                table.shift_remove(&key);
            }
        });
    }
}

/// Every line of the table, including those whose role is misspelt.
fn corrections(table: &mut BodyTable, ui: &mut Ui) {
    if !table.is_empty() {
        widgets::section(ui, "Corrections");
    }
    table.retain(|key, bone| {
        let role = Role::named(key).map_or_else(|_| key.clone(), title);
        !widgets::removable(ui, "Forget", format!("{role}: {}", if bone.is_empty() { "none" } else { bone }))
    });
}
