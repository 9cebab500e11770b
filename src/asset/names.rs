//! Finding nodes by name, where names may be missing or shared.

use std::collections::HashMap;

use super::{Asset, NodeId};
use crate::base::diagnostic::{Error, Result, listing, unknown_name};
use crate::base::io::text;

/// The longest `parent/child` path that a label uses before it falls back on the node's index.
const LONGEST_PATH: usize = 8;

/// A name without the `_NUMBER` at its end, if it has one. Sketchfab gives one to every node.
pub(crate) fn unnumbered(name: &str) -> Option<&str> {
    let (stem, number) = name.rsplit_once('_')?;
    (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())).then_some(stem)
}

impl Asset {
    /// A name that stands for this node alone: its own, else a `parent/child` path, else `name#index`.
    pub fn label(&self, node: NodeId) -> &str {
        &self.labels.get_or_init(|| self.make_labels())[node]
    }

    /// The node with this name, label or `parent/child` path.
    pub fn find_node(&self, name: &str) -> Result<NodeId> {
        let all = || self.node_ids();
        let mut found: Vec<NodeId> = all().filter(|&node| !name.is_empty() && self.nodes[node].name == name).collect();
        if found.is_empty() && !name.is_empty() {
            found.extend(all().filter(|&node| text::same(&self.nodes[node].name, name)));
        }
        if found.is_empty() {
            found.extend(all().find(|&node| text::same(self.label(node), name)));
        }
        if found.is_empty() && name.contains('/') {
            found.extend(all().filter(|&node| self.path_ends_with(node, name)));
        }
        match found[..] {
            [node] => Ok(node),
            [] => Err(unknown_name("bone", name, all().map(|node| self.label(node)))),
            _ => {
                let paths = listing(found.iter().map(|&node| self.label(node)), 40);
                Err(Error::new(format!("{} nodes are named `{name}`: {paths}", found.len()))
                    .with_hint("name one of them by its path"))
            }
        }
    }

    /// The names by which an artist knows a node's mesh. Importers and converters move a mesh to a new child of its
    /// node, and that child then answers to its parent's name too.
    pub fn mesh_names(&self, node: NodeId) -> Vec<&str> {
        let owner = self.lineage(node).find(|&node| !self.nodes[node].helper).unwrap_or(node);
        let own = &self.nodes[owner];
        let mut names = vec![self.nodes[node].name.as_str(), own.name.as_str()];
        // gltfpack leaves the child without a name, and Sketchfab calls it `Object_7` or `PARENT_MATERIAL_0`.
        let is_nameless =
            matches!(&*own.name, "" | "defaultMaterial") || matches!(unnumbered(&own.name), Some("Object" | "mesh"));
        if is_nameless {
            names.extend(own.mesh.map(|mesh| self.meshes[mesh].name.as_str()).filter(|name| !name.is_empty()));
        }
        let Some(parent) = own.parent.filter(|&parent| self.nodes[parent].mesh.is_none()) else { return names };
        let parent_name = self.nodes[parent].name.as_str();
        let is_named_after_it =
            own.name.ends_with("_0") && own.name.strip_prefix(parent_name).is_some_and(|rest| rest.starts_with('_'));
        // A skinned mesh beside its skeleton is not the armature's mesh.
        let is_held = own.skin.is_none() || self.children[parent].iter().all(|&child| self.nodes[child].mesh.is_some());
        if (is_nameless || is_named_after_it) && is_held {
            names.push(parent_name);
            names.extend(unnumbered(parent_name).filter(|_| !own.name.is_empty()));
        }
        names
    }

    fn path_ends_with(&self, node: NodeId, path: &str) -> bool {
        let mut left = path;
        for ancestor in self.lineage(node) {
            match left.strip_suffix(self.nodes[ancestor].name.as_str()) {
                Some("") => return true,
                Some("/") if self.nodes[ancestor].parent.is_none() => return true,
                Some(rest) if rest.ends_with('/') => left = &rest[..rest.len() - 1],
                _ => return false,
            }
        }
        false
    }

    fn path(&self, node: NodeId, length: usize) -> String {
        let mut parts: Vec<&str> = self.lineage(node).take(length).map(|node| self.nodes[node].name.as_str()).collect();
        parts.reverse();
        // A root that shares its name with deeper nodes is told from them by a leading slash.
        if parts.len() < length { format!("/{}", parts.join("/")) } else { parts.join("/") }
    }

    fn make_labels(&self) -> Vec<String> {
        let mut labels: Vec<String> = vec![String::new(); self.nodes.len()];
        let mut open: Vec<NodeId> = self.node_ids().filter(|&node| !self.nodes[node].name.is_empty()).collect();
        for length in 1..=LONGEST_PATH {
            let mut sharing: HashMap<String, Vec<NodeId>> = HashMap::new();
            for node in open.drain(..) {
                sharing.entry(self.path(node, length)).or_default().push(node);
            }
            for (path, nodes) in sharing {
                match nodes[..] {
                    [node] => labels[node] = path,
                    _ => open.extend(nodes),
                }
            }
        }
        for (node, label) in self.node_ids().zip(&mut labels).filter(|(_, label)| label.is_empty()) {
            *label = format!("{}#{node}", self.path(node, if self.nodes[node].name.is_empty() { 1 } else { 2 }));
        }
        labels
    }
}
