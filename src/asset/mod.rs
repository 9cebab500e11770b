//! A loaded model: plain, validated data that never changes and does not depend on the file's format.

mod clip;
mod face;
mod image;
pub(crate) mod import;
mod kept;
mod material;
mod mesh;
mod names;
mod springs;
mod texture;
mod toon;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use glam::Affine3A;

pub(crate) use self::image::Image;
pub(crate) use clip::{Clip, ClipEvent, ClipMarks, Interpolation, Property, Track};
pub(crate) use face::{Expression, ExpressionDriver, Face, MorphBind, Override};
pub(crate) use kept::{FbxSpace, KeptOfNode, Levels, Provenance, RotationSpace};
pub(crate) use material::{AlphaMode, KeptOfMaterial, Material, MaterialExtension, TextureRole};
pub(crate) use mesh::{InfluenceBuilder, Influences, Mesh, MorphChannel, MorphTarget, Primitive, Topology};
pub(crate) use names::unnumbered;
pub(crate) use springs::{Collider, ColliderShape, SpringJoint, Springs};
pub(crate) use texture::{Minification, Texture, Wrap};
#[cfg(feature = "render")]
pub(crate) use toon::ToonRole;
pub(crate) use toon::{Outline, Rim, Toon};

use crate::base::diagnostic::{Result, Warning, bail};
use crate::base::id::{Ids, id};
use crate::base::limits;
use crate::base::math::Transform;

id! {
    /// A node's place in its model, in the file's order.
    NodeId
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// As in the file: it may be empty or repeat. [`Asset::label`] is unique.
    pub name: String,
    pub parent: Option<NodeId>,
    pub rest: Transform,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    /// One default weight for each morph channel of the mesh.
    pub morph_weights: Vec<f32>,
    /// Part of a skin, or marked as a bone by the file.
    pub joint: bool,
    /// Added by the importer to express something that a plain transform cannot.
    pub helper: bool,
    /// Whether the file shows this node's mesh.
    pub visible: bool,
    /// Its mesh is a collision hull or a coarser level of detail, which is exported though it is not shown.
    pub stand_in: bool,
    pub kept: Option<Arc<KeptOfNode>>,
}

impl Node {
    pub fn new(name: impl Into<String>, parent: Option<NodeId>, rest: Transform) -> Self {
        let name = name.into();
        let morph_weights = Vec::new();
        Self {
            name,
            parent,
            rest,
            mesh: None,
            skin: None,
            morph_weights,
            joint: false,
            helper: false,
            visible: true,
            stand_in: false,
            kept: None,
        }
    }
}

/// The nodes that deform a mesh. A vertex's joint numbers are places in these lists.
#[derive(Clone, Debug, Default)]
pub(crate) struct Skin {
    pub joints: Vec<NodeId>,
    /// The inverse bind matrices.
    pub joint_from_mesh: Vec<Affine3A>,
}

/// What an importer read. Its indices must be in range; [`Asset::new`] checks what spans several parts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    /// In the file's order, so a child may come before its parent.
    pub nodes: Vec<Node>,
    pub skins: Vec<Skin>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    pub clips: Vec<Arc<Clip>>,
    /// For each clip. Empty for a format that has none.
    pub marks: Vec<ClipMarks>,
    /// The humanoid bones that a VRM or a VRM animation lists, by their names in VRM 1.0. Empty for other files.
    pub humanoid_map: Vec<(String, NodeId)>,
    pub face: Face,
    pub springs: Springs,
    /// VRM 0.x, which Unity converts otherwise than every other glTF.
    pub is_vrm_0: bool,
    /// A raw capture, whose floor is wherever the studio's was.
    pub has_unknown_floor: bool,
    /// The frame rate that the file states, if it does.
    pub declared_fps: Option<f64>,
    pub provenance: Provenance,
    /// `None` unless the file is an FBX.
    pub fbx_space: Option<FbxSpace>,
    pub warnings: Vec<Warning>,
    /// The files that were read, or looked for, to load the model.
    pub sources: Vec<PathBuf>,
}

/// A node and its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub node: NodeId,
    pub parent: Option<NodeId>,
}

#[derive(Debug)]
pub(crate) struct Asset {
    parts: Parts,
    /// Every node, depth first, so parents come before their children.
    pub order: Vec<NodeId>,
    pub children: Vec<Vec<NodeId>>,
    /// Every node, level by level. Neighbours then rarely wait for each other, so a processor composes several at once.
    pub levels: Vec<Link>,
    /// Where each node and its descendants lie in `order`.
    subtrees: Vec<Range<usize>>,
    /// Where each node's morph weights start in a pose, and then their total.
    weight_starts: Vec<usize>,
    /// Where each skin starts in the palette, and then the palette's length.
    palette_starts: Vec<usize>,
    labels: OnceLock<Vec<String>>,
}

impl std::ops::Deref for Asset {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.parts
    }
}

impl Asset {
    pub fn new(mut parts: Parts) -> Result<Self> {
        limits::NODES.check(parts.nodes.len())?;
        for &joint in parts.skins.iter().flat_map(|skin| &skin.joints) {
            // A helper stands in for its parent, and a skinned mesh may be its own skin's last resort.
            let Node { helper, parent, skin, .. } = parts.nodes[joint];
            let bone = &mut parts.nodes[parent.filter(|_| helper).unwrap_or(joint)];
            bone.joint |= !bone.helper && skin.is_none();
        }
        for &(_, bone) in &parts.humanoid_map {
            parts.nodes[bone].joint = true;
        }
        limits::CLIPS.check(parts.clips.len())?;
        for clip in &parts.clips {
            limits::SECONDS
                .check(clip.duration as u64)
                .map_err(|error| error.about(format!("clip `{}`", clip.name)))?;
        }
        let channels = |node: &Node| node.mesh.map_or(0, |mesh| parts.meshes[mesh].channels.len());
        let weight_starts = running_total(parts.nodes.iter().map(channels));
        let palette_starts = running_total(parts.skins.iter().map(|skin| skin.joints.len()));
        limits::MORPH_WEIGHTS.check(weight_starts[parts.nodes.len()])?;
        limits::PALETTE.check(palette_starts[parts.skins.len()])?;
        let vertices =
            |mesh: usize| parts.meshes[mesh].primitives.iter().map(|part| part.positions.len()).sum::<usize>();
        limits::VERTICES.check(parts.nodes.iter().filter_map(|node| node.mesh).map(vertices).sum::<usize>())?;

        let mut children = vec![Vec::new(); parts.nodes.len()];
        for (index, node) in parts.nodes.iter_mut().enumerate() {
            if !node.rest.is_finite() {
                bail!("node {index} `{}`: its transform holds a value that is not a finite number", node.name);
            }
            node.morph_weights.resize(weight_starts[index + 1] - weight_starts[index], 0.0);
            if let Some(parent) = node.parent {
                children[parent].push(NodeId::new(index));
            }
            if let (Some(mesh), Some(skin)) = (node.mesh, node.skin) {
                let needed = parts.meshes[mesh].joints_needed();
                let joints = parts.skins[skin].joints.len();
                if needed > joints {
                    bail!(
                        "node {index} `{}`: its mesh uses joint {}, but its skin has {joints}",
                        node.name,
                        needed - 1
                    );
                }
            }
        }
        let (order, subtrees) = depth_first(&parts.nodes, &children)?;
        let levels = breadth_first(&parts.nodes, &children);
        Ok(Self { parts, order, children, levels, subtrees, weight_starts, palette_starts, labels: OnceLock::new() })
    }

    /// Every node, in the file's order.
    pub fn node_ids(&self) -> Ids<NodeId> {
        NodeId::all(&self.nodes)
    }

    /// Frees the vertices and the textures. What the meshes and their morph channels are called stays.
    pub fn drop_geometry(&mut self) {
        for mesh in &mut self.parts.meshes {
            mesh.primitives = Vec::new();
        }
        self.parts.materials = Vec::new();
        self.parts.images = Vec::new();
    }

    /// A node and its descendants, parents first.
    pub fn subtree(&self, node: NodeId) -> &[NodeId] {
        &self.order[self.subtrees[node].clone()]
    }

    /// Whether `node` is `ancestor` or lies below it.
    pub fn is_within(&self, node: NodeId, ancestor: NodeId) -> bool {
        self.subtrees[ancestor].contains(&self.subtrees[node].start)
    }

    /// The nodes that pass a test and lie below no other that does.
    pub fn topmost(&self, test: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let mut tops: Vec<NodeId> = Vec::new();
        for &node in &self.order {
            if tops.last().is_none_or(|&top| !self.is_within(node, top)) && test(node) {
                tops.push(node);
            }
        }
        tops
    }

    /// A node, its parent, and so on up to a root.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Where a node's morph weights lie in a pose.
    pub fn weight_range(&self, node: NodeId) -> Range<usize> {
        self.weight_starts[node]..self.weight_starts[node.index() + 1]
    }

    /// Where a skin's matrices lie in the palette.
    pub fn palette_range(&self, skin: usize) -> Range<usize> {
        self.palette_starts[skin]..self.palette_starts[skin + 1]
    }

    pub fn palette_len(&self) -> usize {
        self.palette_starts[self.skins.len()]
    }

    /// The nodes whose meshes the file shows, in the file's order.
    pub fn mesh_nodes(&self) -> impl Iterator<Item = (NodeId, &Mesh)> {
        let shown = NodeId::enumerate(&self.nodes).filter(|(_, node)| node.visible);
        shown.filter_map(|(index, node)| Some((index, &self.meshes[node.mesh?])))
    }

    /// Whether a node only gathers the model at its top and moves nothing, as the `Armature` that Blender adds does.
    pub fn is_idle_holder(&self, node: NodeId) -> bool {
        let Node { parent, joint, mesh, rest, .. } = self.nodes[node];
        let is_bare = parent.is_none() && !joint && mesh.is_none() && !self.children[node].is_empty();
        is_bare && rest.to_affine().abs_diff_eq(Affine3A::IDENTITY, 1e-6)
    }

    /// Which nodes make up the rig: the joints, what is keyed, and everything above those.
    /// In a model without joints that is every node.
    pub fn bones(&self) -> Vec<bool> {
        if !self.nodes.iter().any(|node| node.joint) {
            return self.nodes.iter().map(|node| !node.helper).collect();
        }
        let mut bones: Vec<bool> = self.nodes.iter().map(|node| node.joint).collect();
        for track in self.clips.iter().flat_map(|clip| &clip.tracks) {
            if !bones[track.node] && !matches!(track.property, Property::Weights { .. }) {
                bones[track.node] = !track.is_constant();
            }
        }
        for &node in self.order.iter().rev() {
            if let Some(parent) = self.nodes[node].parent {
                bones[parent] |= bones[node];
            }
        }
        bones
    }
}

fn running_total(counts: impl Iterator<Item = usize>) -> Vec<usize> {
    let totals = counts.scan(0, |total, count| {
        *total += count;
        Some(*total)
    });
    std::iter::once(0).chain(totals).collect()
}

fn breadth_first(nodes: &[Node], children: &[Vec<NodeId>]) -> Vec<Link> {
    let roots = NodeId::all(nodes).filter(|&node| nodes[node].parent.is_none());
    let mut links: Vec<Link> = roots.map(|node| Link { node, parent: None }).collect();
    let mut done = 0;
    while let Some(&Link { node: parent, .. }) = links.get(done) {
        links.extend(children[parent].iter().map(|&node| Link { node, parent: Some(parent) }));
        done += 1;
    }
    links
}

fn depth_first(nodes: &[Node], children: &[Vec<NodeId>]) -> Result<(Vec<NodeId>, Vec<Range<usize>>)> {
    let mut order = Vec::with_capacity(nodes.len());
    let mut subtrees = vec![0..0; nodes.len()];
    let roots = NodeId::all(nodes).rev().filter(|&node| nodes[node].parent.is_none());
    let mut pending: Vec<(NodeId, usize)> = roots.map(|root| (root, 1)).collect();
    while let Some((node, depth)) = pending.pop() {
        limits::DEPTH.check(depth)?;
        subtrees[node] = order.len()..order.len() + 1;
        order.push(node);
        pending.extend(children[node].iter().rev().map(|&child| (child, depth + 1)));
    }
    if let Some(lost) = subtrees.iter().position(Range::is_empty) {
        bail!("node {lost} `{}` is part of a cycle of parents and children", nodes[lost].name);
    }
    for &node in order.iter().rev() {
        if let Some(&last) = children[node].last() {
            subtrees[node].end = subtrees[last].end;
        }
    }
    Ok((order, subtrees))
}
