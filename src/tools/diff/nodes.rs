//! How the tree of nodes and its rest pose differ.

use super::{Comparison, Fate, Kind, Versions};
use crate::asset::{Asset, NodeId};
use crate::base::io::text;
use crate::scene::{Moment, Scene};
use crate::tools::audit::Finding;

impl Comparison<'_> {
    pub(super) fn nodes(&self) -> Vec<Finding> {
        let Versions { old, new } = self.scenes.map(Scene::asset);
        let mut is_kept = vec![false; new.nodes.len()];
        for node in &self.matched {
            is_kept[node.new] = true;
        }
        let mut findings = Vec::new();
        for &node in old.order.iter().filter(|&&node| self.partners[node].is_none() && !old.is_idle_holder(node)) {
            findings.push(at_node(self.scenes.old, node, kind(old, node).came_or_went(Fate::Removed, old.label(node))));
        }
        for &node in new.order.iter().filter(|&&node| !is_kept[node] && !new.is_idle_holder(node)) {
            findings.push(at_node(self.scenes.new, node, kind(new, node).came_or_went(Fate::Added, new.label(node))));
        }
        for &node in &self.matched {
            let finding = |fate: Fate, what: String| {
                at_node(self.scenes.old, node.old, kind(old, node.old).finding(fate, old.label(node.old), &what))
            };
            if !text::same(&old.nodes[node.old].name, &new.nodes[node.new].name) {
                findings.push(finding(Fate::Renamed, format!("is now called `{}`", new.label(node.new))));
            }
            let old_parent =
                old.nodes[node.old].parent.filter(|&it| self.partners[it].is_some() || !old.is_idle_holder(it));
            let parent = new.nodes[node.new].parent.filter(|&it| is_kept[it] || !new.is_idle_holder(it));
            if old_parent.map(|parent| self.partners[parent]) != parent.map(Some) {
                let parent = parent.map_or("nothing".to_owned(), |parent| format!("`{}`", new.label(parent)));
                findings.push(finding(Fate::Reparented, format!("now hangs from {parent}")));
            }
        }
        findings.extend(self.movement(Versions { old: Moment::default(), new: Moment::default() }));
        findings
    }
}

fn kind(asset: &Asset, node: NodeId) -> Kind {
    if asset.nodes[node].mesh.is_some() && !asset.nodes[node].joint { Kind::Mesh } else { Kind::Bone }
}

fn at_node(scene: &Scene, node: NodeId, finding: Finding) -> Finding {
    finding.at(scene, Moment::default(), scene.placement.transform_point3(scene.model().rest.position(node)))
}
