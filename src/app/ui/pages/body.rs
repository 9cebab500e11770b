//! The Body page: which bone is which part of the character, and corrections to that.

use egui::Ui;

use super::Page;
use crate::app::ui::body_diagram::{self, BodyDiagram};
use crate::app::ui::modes::Picking;
use crate::app::ui::panel::{Edits, Request, View};
use crate::app::ui::widgets;
use crate::asset::NodeId;
use crate::picture::view::Subject;
use crate::scene::Section;

#[derive(Default)]
pub(in crate::app::ui) struct BodyPage {
    diagram: BodyDiagram,
    /// The bone that was selected when the page was last shown.
    selected: Option<NodeId>,
}

impl Page for BodyPage {
    fn title(&self) -> &'static str {
        "Body"
    }

    fn uses_selection(&self) -> bool {
        true
    }

    fn bone_picked(&mut self, view: &View, edits: &mut Edits, bone: NodeId) {
        self.diagram.assign(view.scene.asset(), &mut edits.draft.body, bone);
        self.selected = Some(bone);
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        if view.session.is_empty() {
            return;
        }
        let scene = view.scene;
        let anatomy = scene.anatomy();
        let selected = match view.selection {
            Some(Subject::Bone(bone)) => Some(bone),
            _ => None,
        };
        if let Some(bone) = selected.filter(|_| selected != self.selected) {
            self.diagram.turn_to(anatomy, bone);
        }
        self.selected = selected;
        for problem in scene.problems.iter().filter(|problem| problem.section == Section::Body) {
            widgets::notice(ui, ui.visuals().error_fg_color, problem.error.message());
        }

        let body = body_diagram::Rig { asset: scene.asset(), anatomy };
        let is_picking = view.viewport.picking == Some(Picking::Bone);
        let mut toggles_picking = false;
        let clicked = self.diagram.show(body, &mut edits.draft.body, selected, ui, |ui| {
            toggles_picking = widgets::toggle(ui, is_picking, "Pick", "Then click a bone in the viewport or the tree");
        });
        if toggles_picking {
            edits.ask(Request::Pick(if is_picking { None } else { Some(Picking::Bone) }));
        }
        if let Some(bone) = clicked {
            // A click on the figure chooses a role. It is not the bone that picking waits for.
            edits.ask(Request::Pick(None));
            edits.select(Subject::Bone(bone));
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::{Key, Modifiers};

    use crate::app::ui::tests::Desk;
    use crate::body::anatomy::{Digit, Role, Side};

    fn bone_of(desk: &mut Desk, role: Role) -> Option<String> {
        let scene = desk.bench().scene();
        scene.anatomy().bone(role).map(|bone| scene.asset().label(bone).to_owned())
    }

    fn table(desk: &mut Desk) -> Vec<(String, String)> {
        desk.bench().scene().document.body.clone().into_iter().collect()
    }

    #[test]
    fn a_role_is_given_a_bone_from_the_list_or_the_tree_or_none_and_is_found_again() {
        let mut desk = Desk::open("demo:hero");
        let role = Role::Finger { side: Side::Left, digit: Digit::Index, joint: 2 };
        desk.turn_to("Rig", "Body");
        desk.click("Left index finger 3");
        assert!(desk.shows("Left index finger 3: found") && desk.bench().title().contains("index_3.L"));

        desk.click("None");
        assert_eq!(table(&mut desk), [("leftIndexDistal".to_owned(), String::new())]);
        assert_eq!(bone_of(&mut desk, role), None);
        desk.click("Automatic");
        assert_eq!((table(&mut desk).len(), bone_of(&mut desk, role).as_deref()), (0, Some("index_3.L")));

        desk.click("Jaw");
        desk.click("Bone");
        desk.click("neck");
        assert_eq!(table(&mut desk), [("jaw".to_owned(), "neck".to_owned())]);

        // A bone has one role, so the jaw gives it up.
        desk.click("Upper chest");
        desk.click("Pick");
        desk.click("neck");
        assert_eq!(table(&mut desk), [("upperChest".to_owned(), "neck".to_owned())]);
        assert!(desk.shows("Upper chest: corrected") && desk.bench().scene().problems.is_empty());
        desk.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(table(&mut desk)[0].0, "jaw");
    }

    #[test]
    fn escape_calls_picking_off() {
        let mut desk = Desk::open("demo:hero");
        desk.turn_to("Rig", "Body");
        desk.click("Head");
        desk.click("Pick");
        desk.press(Modifiers::NONE, Key::Escape);
        desk.click("neck");
        assert!(table(&mut desk).is_empty() && desk.shows("Neck: found"));
    }

    #[test]
    fn an_animal_lists_its_legs_and_its_tail() {
        let mut desk = Desk::open("demo:creature");
        desk.turn_to("Rig", "Body");
        assert!(desk.shows("no humanoid") && desk.shows("Left front leg") && desk.shows("Right hind leg"));
        desk.click("Tail");
        assert!(desk.bench().title().contains("tail"));
    }
}
