//! The skeleton tree, the meshes, and the sockets with their props.

use std::collections::BTreeSet;

use egui::{RichText, Ui, vec2};

use super::actions::Action;
use super::panel::{Edits, Request, View};
use super::widgets;
use crate::anim::mirror::sides;
use crate::app::session::desktop;
use crate::asset::{Asset, NodeId};
use crate::base::words;
use crate::picture::view::Subject;
use crate::props::shape::Kind;
use crate::scene::document::Prop;
use crate::scene::fit::edits;
use crate::scene::{Scene, hides};

const INDENT: f32 = 9.0;
const PROP_INDENT: f32 = 14.0;
/// The most of the panel's width that indentation can take.
const DEEPEST_SHARE: f32 = 0.45;
const FOLDED: &[[f32; 2]] = &[[-0.6, -1.0], [1.0, 0.0], [-0.6, 1.0]];
const UNFOLDED: &[[f32; 2]] = &[[-1.0, -0.6], [1.0, -0.6], [0.0, 1.0]];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Bones,
    Meshes,
    Props,
}

#[derive(Default)]
pub(super) struct Outliner {
    tab: Tab,
    search: String,
    folded: BTreeSet<NodeId>,
    reveal: Option<NodeId>,
}

#[derive(Clone, Copy)]
struct BoneLine {
    node: NodeId,
    depth: usize,
}

impl Outliner {
    /// Turns to the tab that lists a subject, and scrolls to it.
    pub fn reveal(&mut self, subject: Option<Subject>) {
        match subject {
            Some(Subject::Bone(bone)) => {
                self.tab = Tab::Bones;
                self.reveal = Some(bone);
            }
            Some(Subject::Socket(_) | Subject::Prop(_)) => self.tab = Tab::Props,
            None => {}
        }
    }

    pub fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        widgets::tabs(ui, &mut self.tab, &[(Tab::Bones, "Bones"), (Tab::Meshes, "Meshes"), (Tab::Props, "Props")]);
        match self.tab {
            Tab::Bones => self.bones(view, edits, ui),
            Tab::Meshes => meshes(view, edits, ui),
            Tab::Props => props(view, edits, ui),
        }
    }

    fn bones(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let asset = view.scene.asset();
        let matches = widgets::search(ui, &mut self.search, "Search bones");
        let reveal = self.reveal.take().filter(|&node| node.index() < asset.nodes.len());
        for above in reveal.into_iter().flat_map(|node| asset.lineage(node).skip(1)) {
            self.folded.remove(&above);
        }
        let mut lines = self.bone_lines(asset);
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
                let is_selected = view.selection == Some(Subject::Bone(node));
                // A scale is said where it begins, and not again on all that inherits it.
                let own = widgets::scale_note(view.frame.nodes()[node]);
                let above = asset.lineage(node).skip(1).find(|&above| !asset.nodes[above].helper);
                let inherited = above.and_then(|above| widgets::scale_note(view.frame.nodes()[above]));
                let scale = if own == inherited { String::new() } else { own.unwrap_or_else(|| "×1".to_owned()) };
                if widgets::item(ui, is_selected, self.bone_name(asset, node, prefix), &scale)
                    .on_hover_text(asset.label(node))
                    .clicked()
                {
                    edits.select(Subject::Bone(node));
                }
            });
        });
    }

    /// The nodes that are not folded away. During a search that is all of them, with no indentation.
    fn bone_lines(&self, asset: &Asset) -> Vec<BoneLine> {
        let mut depths: Vec<Option<usize>> = vec![None; asset.nodes.len()];
        let mut lines = Vec::new();
        for &node in &asset.order {
            let data = &asset.nodes[node];
            depths[node] = match data.parent.filter(|_| self.search.is_empty()) {
                None => Some(0),
                Some(parent) if self.folded.contains(&parent) => None,
                Some(parent) => depths[parent].map(|depth| depth + usize::from(!asset.nodes[parent].helper)),
            };
            let is_bare_skin = data.skin.is_some() && asset.children[node].is_empty() && !data.joint;
            if let Some(depth) = depths[node].filter(|_| !data.helper && !is_bare_skin) {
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
        let is_folded = self.folded.contains(&node);
        let shape = if is_folded { FOLDED } else { UNFOLDED };
        if widgets::icon(ui, &format!("Fold {}", asset.label(node)), &[shape], size).clicked() {
            if is_folded {
                self.folded.remove(&node);
            } else {
                self.folded.insert(node);
            }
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

/// The longest run of whole words with which most of the names begin, such as `Bip01 ` or `DEF-`.
fn shared_prefix<'a>(names: &[&'a str]) -> &'a str {
    const FEWEST_NAMES: usize = 5;
    let mut sorted = names.to_vec();
    sorted.sort_unstable();
    // What more than half of them begin with, the middle one does.
    let Some(middle) = sorted.get(sorted.len() / 2).filter(|_| names.len() >= FEWEST_NAMES) else { return "" };
    let starts = words::ranges(middle).into_iter().map(|word| word.start);
    let prefixes =
        starts.filter(|&start| middle[start..].starts_with(char::is_alphabetic)).map(|start| &middle[..start]);
    let is_shared = |prefix: &&str| {
        sides::side(prefix).is_none()
            && 3 * names.iter().filter(|name| name.starts_with(prefix)).count() > 2 * names.len()
    };
    prefixes.rev().find(is_shared).unwrap_or_default()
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

#[cfg(test)]
mod tests {
    use super::shared_prefix;

    #[test]
    fn only_whole_words_that_most_bones_share_are_dropped() {
        for (names, prefix) in [
            ("Bip01,Bip01 Pelvis,Bip01 L Thigh,Bip01 L Calf,Bip01 L Foot,Bip01 R Thigh", "Bip01 "),
            ("root,DEF-hips,DEF-spine,DEF-shin.L,DEF-shin.R", "DEF-"),
            ("mixamorigHips,mixamorigHead,mixamorigHand,mixamorigHeel,mixamorigSpine", "mixamorig"),
            ("joint1,joint2,joint3,joint4,joint5", ""),
            ("hips,head,hand.L,hand.R,heel.L", ""),
        ] {
            assert_eq!(shared_prefix(&names.split(',').collect::<Vec<_>>()), prefix);
        }
    }
}
