//! The skeleton tree, the meshes, and the sockets with their props.

use std::collections::BTreeSet;

use egui::{RichText, Ui, vec2};

use super::actions::Action;
use super::names::shared_prefix;
use super::panel::{Edits, Request, View};
use super::widgets;
use super::workspace::{Outline, Workspace};
use crate::app::session::desktop;
use crate::asset::{Asset, NodeId};
use crate::picture::view::Subject;
use crate::props::shape::Kind;
use crate::scene::document::Prop;
use crate::scene::fit::edits;
use crate::scene::{Scene, hides};

const INDENT: f32 = 9.0;
const PROP_INDENT: f32 = 14.0;
/// The most of the panel's width that indentation can take.
const DEEPEST_SHARE: f32 = 0.45;
/// A chain beside the body's own bones is folded at first if it has this many bones.
const SHORTEST_FOLDED: usize = 2;

#[derive(Default)]
pub(super) struct Outliner {
    /// For each workspace, the list that was last turned to.
    tabs: [Option<Outline>; Workspace::ALL.len()],
    search: String,
    only_weighted: bool,
    /// `None` until the tree is first shown.
    folded: Option<BTreeSet<NodeId>>,
    reveal: Option<NodeId>,
}

#[derive(Clone, Copy)]
struct BoneLine {
    node: NodeId,
    depth: usize,
}

impl Outliner {
    /// Turns to the tab that lists a subject, and scrolls to it.
    pub fn reveal(&mut self, subject: Option<Subject>, workspace: Workspace) {
        let tab = &mut self.tabs[workspace as usize];
        match subject {
            Some(Subject::Bone(bone)) => {
                *tab = Some(Outline::Bones);
                self.reveal = Some(bone);
            }
            Some(Subject::Socket(_) | Subject::Prop(_)) => *tab = Some(Outline::Props),
            None => {}
        }
    }

    pub fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let outlines = view.workspace.outlines();
        let chosen = &mut self.tabs[view.workspace as usize];
        let Some(mut tab) = chosen.filter(|tab| outlines.contains(tab)).or(outlines.first().copied()) else { return };
        let titles = [(Outline::Props, "Props"), (Outline::Bones, "Bones"), (Outline::Meshes, "Meshes")];
        let titles: Vec<_> = titles.into_iter().filter(|(tab, _)| outlines.contains(tab)).collect();
        if titles.len() > 1 {
            widgets::tabs(ui, &mut tab, &titles);
        }
        *chosen = Some(tab);
        match tab {
            Outline::Bones => self.bones(view, edits, ui),
            Outline::Meshes => meshes(view, edits, ui),
            Outline::Props => props(view, edits, ui),
        }
    }

    fn bones(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let asset = view.scene.asset();
        let filters = |ui: &mut Ui| {
            self.only_weighted ^=
                widgets::toggle(ui, self.only_weighted, "Weighted", "Only the bones that move the skin");
            widgets::search(ui, &mut self.search, "Search bones")
        };
        let matches =
            ui.horizontal(|ui| ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), filters).inner).inner;
        let reveal = self.reveal.take().filter(|&node| node.index() < asset.nodes.len());
        let folded = self.folded.get_or_insert_with(|| dangling_chains(view.scene));
        for above in reveal.into_iter().flat_map(|node| asset.lineage(node).skip(1)) {
            folded.remove(&above);
        }
        let mut lines = self.bone_lines(view.scene);
        lines.retain(|line| matches(asset.label(line.node)));
        let joints = asset.nodes.iter().filter(|node| node.joint);
        let prefix = shared_prefix(&joints.map(|node| without_namespace(&node.name)).collect::<Vec<_>>());
        let deepest = ui.available_width() * DEEPEST_SHARE;
        let revealed = lines.iter().position(|line| Some(line.node) == reveal);
        widgets::list(ui, "bones", lines.len(), revealed, |ui, place| {
            let BoneLine { node, depth } = lines[place];
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                ui.add_space((depth as f32 * INDENT).min(deepest));
                self.fold_arrow(asset, node, ui);
                let is_selected = view.selection == Some(Subject::Bone(node)) || view.more_bones.contains(&node);
                // A scale is said where it begins, and not again on all that inherits it.
                let own = widgets::scale_note(view.frame.nodes()[node]);
                let above = asset.lineage(node).skip(1).find(|&above| !asset.nodes[above].helper);
                let inherited = above.and_then(|above| widgets::scale_note(view.frame.nodes()[above]));
                let scale = if own == inherited { String::new() } else { own.unwrap_or_else(|| "×1".to_owned()) };
                let note = if self.is_folded(node) { format!("+{}", asset.subtree(node).len() - 1) } else { scale };
                if widgets::item(ui, is_selected, self.bone_name(asset, node, prefix), &note)
                    .on_hover_text(asset.label(node))
                    .clicked()
                {
                    edits.select(Subject::Bone(node));
                }
            });
        });
    }

    fn is_folded(&self, node: NodeId) -> bool {
        self.search.is_empty() && self.folded.as_ref().is_some_and(|folded| folded.contains(&node))
    }

    /// The nodes that are not folded away. During a search that is all of them, with no indentation.
    fn bone_lines(&self, scene: &Scene) -> Vec<BoneLine> {
        let asset = scene.asset();
        let is_weighted = &scene.anatomy().vertex_bones.is_weighted;
        let is_listed = |node: NodeId| !asset.nodes[node].helper && (!self.only_weighted || is_weighted[node]);
        let mut depths: Vec<Option<usize>> = vec![None; asset.nodes.len()];
        let mut lines = Vec::new();
        for &node in &asset.order {
            let data = &asset.nodes[node];
            depths[node] = match data.parent.filter(|_| self.search.is_empty()) {
                None => Some(0),
                Some(parent) if self.is_folded(parent) && is_listed(parent) => None,
                Some(parent) => depths[parent].map(|depth| depth + usize::from(is_listed(parent))),
            };
            let is_bare_skin = data.skin.is_some() && asset.children[node].is_empty() && !data.joint;
            if let Some(depth) = depths[node].filter(|_| is_listed(node) && !is_bare_skin) {
                lines.push(BoneLine { node, depth });
            }
        }
        lines
    }

    fn fold_arrow(&mut self, asset: &Asset, node: NodeId, ui: &mut Ui) {
        let size = vec2(14.0, widgets::ROW_HEIGHT);
        if asset.children[node].is_empty() || !self.search.is_empty() {
            return ui.add_space(size.x);
        }
        let shape = if self.is_folded(node) { widgets::FOLDED } else { widgets::UNFOLDED };
        if widgets::icon(ui, &format!("Fold {}", asset.label(node)), &[shape], size).clicked() {
            widgets::flip(self.folded.get_or_insert_default(), node);
        }
    }

    fn bone_name(&self, asset: &Asset, node: NodeId, prefix: &str) -> RichText {
        let name = without_namespace(&asset.nodes[node].name);
        let short = name.strip_prefix(prefix).filter(|rest| !rest.is_empty()).unwrap_or(name);
        let name = RichText::new(if short.is_empty() || !self.search.is_empty() { asset.label(node) } else { short });
        if asset.nodes[node].joint || asset.skins.is_empty() { name } else { name.weak() }
    }
}

/// A namespace such as `mixamorig:` would leave no room for the name.
fn without_namespace(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or_default()
}

/// The first bones of a humanoid's hair, skirt, cape and the like: of each chain that holds no part of the body.
fn dangling_chains(scene: &Scene) -> BTreeSet<NodeId> {
    let asset = scene.asset();
    let Some(roles) = &scene.anatomy().roles else { return BTreeSet::new() };
    let body: BTreeSet<NodeId> = roles.iter().flat_map(|(_, bone)| asset.lineage(bone)).collect();
    // A bone that has no weights gives way to its children when only weighted ones are listed.
    let is_weighted = &scene.anatomy().vertex_bones.is_weighted;
    let is_first = |node: NodeId| {
        asset.nodes[node].parent.is_some_and(|above| body.contains(&above) || is_weighted[node] && !is_weighted[above])
    };
    let is_chain = |&node: &NodeId| {
        !body.contains(&node)
            && !asset.nodes[node].helper
            && is_first(node)
            && asset.subtree(node).len() >= SHORTEST_FOLDED
    };
    asset.node_ids().filter(is_chain).collect()
}

fn meshes(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let asset = view.scene.asset();
    let nodes: Vec<NodeId> = asset.mesh_nodes().map(|(node, _)| node).collect();
    if nodes.is_empty() {
        widgets::hint(ui, "This file has a skeleton and no mesh.");
    }
    let labels = |wanted: &dyn Fn(NodeId) -> bool| -> Vec<String> {
        nodes.iter().filter(|&&node| wanted(node)).map(|&node| asset.label(node).to_owned()).collect()
    };
    if nodes.len() > 1 {
        ui.horizontal(|ui| {
            if ui.small_button("Show all").clicked() {
                edits.draft.hide.clear();
            }
            if ui.small_button("Hide all").clicked() {
                edits.draft.hide = vec!["*".to_owned()];
            }
        });
    }
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    widgets::list(ui, "meshes", nodes.len(), None, |ui, line| {
        let node = nodes[line];
        let mut is_shown = !view.scene.hidden[node];
        let size = vec2(ui.available_width(), widgets::ROW_HEIGHT);
        ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let is_alone = nodes.iter().all(|&other| view.scene.hidden[other] != (other == node));
            let solo = egui::Button::new(RichText::new("solo").small())
                .small()
                .selected(is_alone)
                .frame_when_inactive(is_alone);
            if nodes.len() > 1 && widgets::named(ui.add(solo), &format!("Solo {}", asset.label(node))).clicked() {
                edits.draft.hide = labels(&|other| other != node && !is_alone);
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                if ui.checkbox(&mut is_shown, asset.label(node)).changed() {
                    set_shown(asset, &mut edits.draft.hide, node, is_shown);
                }
            });
        });
    });
}

/// Shows or hides one mesh. A pattern that also hides others gives way to their names.
fn set_shown(asset: &Asset, patterns: &mut Vec<String>, node: NodeId, is_shown: bool) {
    let is_hidden_by = |patterns: &[String], mesh| patterns.iter().any(|pattern| hides(asset, pattern, mesh));
    let lifted: Vec<String> = patterns.extract_if(.., |pattern| hides(asset, pattern, node)).collect();
    for (mesh, _) in asset.mesh_nodes() {
        let should_hide = if mesh == node { !is_shown } else { is_hidden_by(&lifted, mesh) };
        if should_hide && !is_hidden_by(patterns, mesh) {
            patterns.push(asset.label(mesh).to_owned());
        }
    }
}

struct PropLine<'a> {
    name: &'a str,
    note: &'a str,
    indent: f32,
    /// `None` for what is disabled. It is listed too, since it stays in the file.
    subject: Option<Subject>,
    /// `None` for a socket.
    is_equipped: Option<bool>,
}

/// Ticking a prop puts away what is in its place. With Alt, all others are put away.
fn equip_box(scene: &Scene, edits: &mut Edits, name: &str, mut is_equipped: bool, ui: &mut Ui) {
    let response = widgets::named(ui.checkbox(&mut is_equipped, ""), &format!("Equip {name}"));
    if !response.on_hover_text("Equip it, or put it away. Alt-click to show it alone").changed() {
        return;
    }
    if ui.input(|input| input.modifiers.alt) {
        edits.draft.solo(name);
    } else if is_equipped {
        edits::equip(scene, edits.draft, name);
    } else if let Some(prop) = edits.draft.props.get_mut(name) {
        prop.set_equipped(false);
    }
}

fn props(view: &View, edits: &mut Edits, ui: &mut Ui) {
    let scene = view.scene;
    Action::Attach.button(view, edits, ui, Action::Attach.name());
    let outfit = &scene.outfit.document;
    if outfit.sockets.is_empty() {
        let hint = desktop::invitation(
            "Drop a model on the window to put it in a hand, or select a bone and attach a prop to it.",
            "Attach a prop to put it in a hand, or select a bone first to put it there.",
        );
        widgets::hint(ui, hint);
    }
    let mut lines = Vec::new();
    for (socket_name, socket) in &outfit.sockets {
        let subject = scene.socket_named(socket_name).ok().map(Subject::Socket);
        lines.push(PropLine { name: socket_name, note: &socket.bone, indent: 0.0, subject, is_equipped: None });
        let is_here = |name: &str, prop: &Prop| match scene.prop_named(name) {
            Ok(id) => scene.sockets[scene.props[id].socket].name == *socket_name,
            Err(_) => prop.socket == *socket_name,
        };
        for (name, prop) in outfit.props.iter().filter(|(name, prop)| is_here(name, prop)) {
            let subject = scene.prop_named(name).ok().map(Subject::Prop);
            let note = prop.kind.map_or("prop", Kind::name);
            let indent = if prop.socket == *socket_name { PROP_INDENT } else { 2.0 * PROP_INDENT };
            lines.push(PropLine { name, note, indent, subject, is_equipped: Some(prop.is_equipped()) });
        }
    }
    for name in scene.document.props.keys() {
        if !lines.iter().any(|line| line.name == name && line.is_equipped.is_some()) {
            lines.push(PropLine { name, note: "", indent: 0.0, subject: None, is_equipped: None });
        }
    }
    widgets::list(ui, "props", lines.len(), None, |ui, place| {
        let line = &lines[place];
        ui.horizontal(|ui| {
            ui.add_space(line.indent);
            if let Some(is_equipped) = line.is_equipped {
                equip_box(scene, edits, line.name, is_equipped, ui);
            }
            let name = RichText::new(line.name);
            let response = match line.subject {
                Some(_) => widgets::item(ui, view.selection == line.subject, name, line.note),
                None => widgets::item(ui, false, name.color(ui.visuals().error_fg_color), "disabled"),
            };
            if response.clicked() {
                edits.ask(Request::Inspect(line.subject));
            }
        });
    });
}
