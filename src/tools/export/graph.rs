//! The nodes of an export. The character's come first, in their order; sockets and props follow.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::{Affine3A, Quat, Vec3};

use super::Take;
use crate::anim::Pose;
use crate::asset::{Asset, Mesh, Node, NodeId, Primitive, Property, Skin};
use crate::base::io::paths;
use crate::base::math::{Transform, inverse};
use crate::scene::document::{RootMode, unique_name};
use crate::scene::{Frame, Moment, PropId, Scene, SocketId, hides};

/// The share of its size that a prop which is put away has at rest. With none, Godot would lose its rotation.
const PUT_AWAY_AT_REST: f32 = 1e-4;

/// A node that shows a model's mesh.
pub(super) struct Shape<'a> {
    pub node: NodeId,
    pub asset: &'a Asset,
    pub mesh: usize,
}

/// The nodes of one socket on one side. A glTF node cannot change its parent, so a socket that is
/// also used mirrored has a second mount on the other hand, with its own copies of the props.
struct Mount {
    socket: SocketId,
    mirrored: bool,
    /// A node between the bone and the socket that undoes an uneven scale, and the bone that has that scale.
    unscale: Option<(NodeId, NodeId)>,
    node: NodeId,
    props: Vec<PropNodes>,
}

/// One copy of a prop: the node that holds it, which those of its model follow in their order.
#[derive(Clone, Copy)]
struct PropNodes {
    prop: PropId,
    holder: NodeId,
    /// How many of its model's nodes are keyed: all if its parts move in some clip, else none.
    keyed: usize,
}

impl PropNodes {
    fn in_graph(self, node: NodeId) -> NodeId {
        NodeId::new(self.holder.index() + 1 + node.index())
    }

    /// The nodes of its model that are keyed.
    fn parts(self) -> impl Iterator<Item = NodeId> {
        (0..self.keyed).map(NodeId::new)
    }
}

#[derive(Default)]
pub(super) struct Graph<'a> {
    /// Their skins index `skins`, and they have one morph weight for each target.
    pub nodes: Vec<Node>,
    pub skins: Vec<Skin>,
    pub shapes: Vec<Shape<'a>>,
    /// The sockets that are not exact at rest.
    pub strayed: BTreeSet<SocketId>,
    /// The node above the character, which holds its placement.
    root: Option<NodeId>,
    mounts: Vec<Mount>,
    names: HashSet<String>,
}

impl<'a> Graph<'a> {
    pub fn new(scene: &'a Scene, takes: &[Take]) -> Self {
        let asset = scene.asset();
        let mut graph = Self::default();
        let mut sides: Vec<bool> =
            [false, true].into_iter().filter(|&side| takes.iter().any(|take| take.moment.mirror == side)).collect();
        sides.extend(takes.is_empty().then_some(false));
        // Engines rebind from the rest pose, so grips and IK stay out of it unless there is no clip to hold them.
        let held = scene.evaluate(Moment::default());
        let mut pose = if takes.is_empty() { held.pose.clone() } else { scene.model().rest_pose.clone() };
        pose.weights.clone_from(&held.pose.weights);

        graph.names.extend(asset.nodes.iter().map(|node| node.name.clone()));
        graph.add_model(asset, &pose, None, |node| is_exported_mesh(scene, node));
        let top = |&joint: &NodeId| std::iter::successors(Some(joint), |&node| graph.nodes[node].parent).last();
        let is_split = |skin: &Skin| skin.joints.iter().map(top).collect::<HashSet<_>>().len() > 1;
        let travels = |take: &Take| take.moment.clip_id().is_some_and(|clip| scene.root_mode(clip) == RootMode::Root);
        let lacks_root_bone = takes.iter().any(travels) && scene.root_bone().is_none();
        if lacks_root_bone
            || scene.placement != Affine3A::IDENTITY
            || graph.skins.iter().any(is_split)
            || takes.iter().any(|take| take.moment.in_place)
        {
            let name = if lacks_root_bone { "root".to_owned() } else { paths::stem(&scene.model().path) };
            let root = graph.add(&name, "root", None);
            for node in &mut graph.nodes[..root.index()] {
                node.parent = node.parent.or(Some(root));
            }
            graph.nodes[root].joint = lacks_root_bone && asset.nodes.iter().any(|node| node.joint);
            graph.root = Some(root);
        }
        let frames: Vec<Frame> = sides.iter().map(|&side| scene.evaluate(Moment::default().mirrored(side))).collect();
        for (frame, suffix) in frames.iter().zip(["", "_mirrored"]) {
            for socket in scene.socket_ids() {
                graph.add_mount(scene, socket, frame, suffix);
            }
        }
        // The first side comes last, so that at rest it is the one whose props show.
        for frame in frames.iter().rev() {
            let mut locals: Vec<Transform> = graph.nodes.iter().map(|node| node.rest).collect();
            let strayed = graph.place_at_rest(scene, frame, &mut locals);
            graph.strayed.extend(strayed);
            for (node, local) in graph.nodes.iter_mut().zip(locals) {
                node.rest = local;
            }
        }
        graph
    }

    /// The added nodes that a clip can move.
    pub fn movable(&self) -> impl Iterator<Item = NodeId> {
        let mounted = self.mounts.iter().flat_map(|mount| {
            mount
                .unscale
                .map(|(node, _)| node)
                .into_iter()
                .chain([mount.node])
                .chain(mount.props.iter().map(|copy| copy.holder))
        });
        let parts = self.prop_copies().flat_map(|copy| copy.parts().map(move |node| copy.in_graph(node)));
        self.root.into_iter().chain(mounted).chain(parts)
    }

    fn prop_copies(&self) -> impl Iterator<Item = PropNodes> {
        self.mounts.iter().flat_map(|mount| mount.props.iter().copied())
    }

    /// A node's scale at rest or, if it holds a prop that may be put away there, that prop's own.
    pub fn scale_when_shown(&self, scene: &Scene, node: NodeId) -> Vec3 {
        match self.prop_copies().find(|copy| copy.holder == node) {
            Some(copy) => Transform::from_affine(scene.props[copy.prop].socket_from_pivot).scale,
            None => self.nodes[node].rest.scale,
        }
    }

    /// The prop and the node of its model that a keyed node stands for, if it is a prop's.
    pub fn prop_part(&self, node: NodeId) -> Option<(PropId, NodeId)> {
        self.prop_copies().find_map(|copy| {
            let place = node.index().checked_sub(copy.holder.index() + 1).filter(|&place| place < copy.keyed)?;
            Some((copy.prop, NodeId::new(place)))
        })
    }

    /// The weights of a node's morph targets in a frame.
    pub fn morph_weights(&self, scene: &Scene, frame: &Frame, node: NodeId) -> Vec<f32> {
        let (asset, pose, own) = match self.prop_part(node) {
            Some((prop, own)) => (&scene.props[prop].model.asset, &frame.prop_poses[prop].pose, own),
            None => (scene.asset(), &frame.pose, node),
        };
        let of_mesh = |mesh: usize| target_weights(&asset.meshes[mesh], &pose.weights[asset.weight_range(own)]);
        asset.nodes[own].mesh.map(of_mesh).unwrap_or_default()
    }

    /// As [`Graph::place_added`], but a prop that is put away keeps a trace of its size.
    fn place_at_rest(&self, scene: &Scene, frame: &Frame, locals: &mut [Transform]) -> Vec<SocketId> {
        let strayed = self.place_added(scene, frame, locals);
        for copy in self.prop_copies() {
            if locals[copy.holder].scale != Vec3::ZERO {
                continue;
            }
            let own = Transform::from_affine(scene.props[copy.prop].socket_from_pivot).scale;
            locals[copy.holder].scale = own * PUT_AWAY_AT_REST;
        }
        strayed
    }

    /// Writes the local transforms of the movable nodes in a frame, and gives the sockets that they miss.
    /// A prop that is not shown, or is in the other hand, is scaled to nothing.
    pub fn place_added(&self, scene: &Scene, frame: &Frame, locals: &mut [Transform]) -> Vec<SocketId> {
        let mut strayed = Vec::new();
        if let Some(root) = self.root {
            locals[root] = Transform::from_affine(frame.world.root);
        }
        for mount in &self.mounts {
            let placed = frame.sockets[mount.socket];
            let is_active = mount.mirrored == frame.moment.mirror;
            if is_active {
                let mut above = frame.nodes()[placed.bone];
                if let Some((node, stretched)) = mount.unscale {
                    // The node turns back to the axes along which the stretch lies.
                    let below = scene.asset().lineage(placed.bone).take_while(|&bone| bone != stretched);
                    let back = below.fold(Quat::IDENTITY, |back, bone| back * frame.pose.rotation(bone).conjugate());
                    let scale = Transform::from_affine(above * Affine3A::from_quat(back)).scale.abs().recip();
                    locals[node].rotation = back;
                    locals[node].scale = if scale.is_finite() { scale } else { Vec3::ONE };
                    above *= locals[node].to_affine();
                }
                let local = inverse(above)
                    .map_or(scene.sockets[mount.socket].bone_from_socket, |inverted| inverted * placed.world);
                locals[mount.node] = Transform::from_affine(local);
                let reached = (above * locals[mount.node].to_affine()).matrix3;
                let wanted = placed.world.matrix3;
                if !reached.abs_diff_eq(wanted, 1e-3 * wanted.x_axis.length().max(wanted.y_axis.length())) {
                    strayed.push(mount.socket);
                }
            }
            for &copy in &mount.props {
                let PropNodes { prop, holder: node, .. } = copy;
                if is_active {
                    for part in copy.parts() {
                        locals[copy.in_graph(part)] = frame.prop_poses[prop].pose.get(part);
                    }
                    // An inherited scale may be flat, but then it cancels out.
                    let source = &scene.props[prop];
                    let plain = source.socket_from_pivot * Affine3A::from_translation(-source.pivot);
                    let local = inverse(placed.world).map_or(plain, |inverted| inverted * frame.props[prop].world);
                    locals[node] = Transform::from_affine(local);
                }
                if !is_active || !frame.props[prop].shown {
                    locals[node].scale = Vec3::ZERO;
                }
            }
        }
        strayed
    }

    /// Adds a node under a name that no other has, so that no importer renames a bone to make room for it.
    fn add(&mut self, name: &str, kind: &str, parent: Option<NodeId>) -> NodeId {
        let name = self.claim(name, kind);
        self.nodes.push(Node::new(name, parent, Transform::IDENTITY));
        NodeId::new(self.nodes.len() - 1)
    }

    fn claim(&mut self, name: &str, kind: &str) -> String {
        let wanted = if self.names.contains(name) { format!("{name}_{kind}") } else { name.to_owned() };
        let name = unique_name(&wanted, |name| self.names.contains(name));
        self.names.insert(name.clone());
        name
    }

    fn add_mount(&mut self, scene: &'a Scene, socket: SocketId, frame: &Frame, suffix: &str) {
        let name = format!("{}{suffix}", scene.sockets[socket].name);
        let bone = frame.sockets[socket].bone;
        // A mirrored clip gives a bone its partner's scale.
        let partner = |bone: NodeId| if frame.moment.mirror { scene.mirror().partner(bone) } else { None };
        let is_stretched =
            |&bone: &NodeId| [bone].into_iter().chain(partner(bone)).any(|b| is_scaled_unevenly(scene, b));
        let stretched = scene.asset().lineage(bone).find(is_stretched).filter(|_| !scene.sockets[socket].inherit_scale);
        let unscale = stretched.map(|stretched| (self.add(&format!("{name}_unscale"), "node", Some(bone)), stretched));
        let node = self.add(&name, "socket", Some(unscale.map_or(bone, |(node, _)| node)));
        let mut props = Vec::new();
        for (index, prop) in PropId::enumerate(&scene.props).filter(|(_, prop)| prop.socket == socket) {
            let holder = self.add(&format!("{}{suffix}", prop.name), "prop", Some(node));
            self.add_model(&prop.model.asset, &prop.model.rest_pose, Some(holder), |_| true);
            let keyed = if scene.moves_parts_of(index) { prop.model.asset.nodes.len() } else { 0 };
            let copy = PropNodes { prop: index, holder, keyed };
            for point in &prop.points {
                let parent = point.rider.map_or(holder, |rider| copy.in_graph(rider.bone));
                let node = self.add(&format!("{}_{}{suffix}", prop.name, point.name), "point", Some(parent));
                let local = point.rider.map_or(point.prop_from_point, |rider| rider.bone_from_point);
                self.nodes[node].rest = Transform::from_affine(local);
            }
            props.push(copy);
        }
        self.mounts.push(Mount { socket, mirrored: frame.moment.mirror, unscale, node, props });
    }

    fn add_model(&mut self, asset: &'a Asset, pose: &Pose, holder: Option<NodeId>, shown: impl Fn(NodeId) -> bool) {
        let first = self.nodes.len();
        for (index, node) in NodeId::enumerate(&asset.nodes) {
            let keeps_name = holder.is_none() || node.name.is_empty();
            let name = if keeps_name {
                node.name.clone()
            } else {
                self.claim(&node.name, if node.joint { "joint" } else { "mesh" })
            };
            let parent = node.parent.map(|parent| NodeId::new(first + parent.index())).or(holder);
            let plain = Node::new(name, parent, pose.get(index));
            let has_other_use = node.stand_in || node.joint || !asset.children[index].is_empty();
            let visible = node.visible || node.mesh.is_none() || has_other_use;
            self.nodes.push(Node { joint: node.joint, helper: node.helper, kept: node.kept.clone(), visible, ..plain });
        }
        let mut skins = HashMap::new();
        let meshes = NodeId::enumerate(&asset.nodes).filter(|(_, node)| node.visible || node.stand_in);
        let meshes = meshes.filter_map(|(index, node)| Some((index, &asset.meshes[node.mesh?])));
        for (index, mesh) in meshes.filter(|&(index, mesh)| shown(index) && drawn(mesh).next().is_some()) {
            let source = &asset.nodes[index];
            let node = NodeId::new(first + index.index());
            self.shapes.extend(source.mesh.map(|mesh| Shape { node, asset, mesh }));
            self.nodes[node].morph_weights = target_weights(mesh, &pose.weights[asset.weight_range(index)]);
            let weighted = drawn(mesh).filter(|primitive| primitive.influences.is_some()).count();
            if let Some(skin) = source.skin.filter(|_| weighted > 0) {
                let rigid = (weighted < drawn(mesh).count()).then_some(node);
                let written = skins
                    .entry((skin, rigid))
                    .or_insert_with(|| self.add_skin(asset, &asset.skins[skin], first, rigid));
                self.nodes[node].skin = Some(*written);
            }
        }
        // Importers make bones only of a skin's joints, so a skeleton without a mesh keeps its skin.
        if skins.is_empty() {
            for skin in asset.skins.iter().filter(|skin| !skin.joints.is_empty()) {
                _ = self.add_skin(asset, skin, first, None);
            }
        }
    }

    /// `rigid` is a node that becomes the last joint, for the parts of its mesh that have no weights.
    fn add_skin(&mut self, asset: &Asset, source: &Skin, first: usize, rigid: Option<NodeId>) -> usize {
        let mut skin = source.clone();
        let mut seen = HashSet::new();
        // Where an FBX is bound to the helper that holds a bone's scale, importers need the bone as a joint too.
        for (&joint, &bind) in source.joints.iter().zip(&source.joint_from_mesh) {
            let helper = Some(&asset.nodes[joint]).filter(|node| node.helper && node.mesh.is_none());
            if let Some(bone) = helper.and_then(|helper| helper.parent).filter(|bone| !skin.joints.contains(bone)) {
                skin.joints.push(bone);
                skin.joint_from_mesh.push(bind);
            }
        }
        for joint in &mut skin.joints {
            *joint = NodeId::new(first + joint.index());
        }
        skin.joints.extend(rigid);
        skin.joint_from_mesh.extend(rigid.map(|_| Affine3A::IDENTITY));
        // glTF lists a joint once, so a child at the same place stands in for each repeat.
        for joint in skin.joints.iter_mut().filter(|joint| !seen.insert(**joint)) {
            *joint = self.add(&self.nodes[*joint].name.clone(), "joint", Some(*joint));
        }
        self.skins.push(skin);
        self.skins.len() - 1
    }
}

/// Whether a mesh of the character is exported. A hull or a coarser level is, unless `hide` names it.
pub(super) fn is_exported_mesh(scene: &Scene, node: NodeId) -> bool {
    let Node { visible, stand_in, .. } = scene.asset().nodes[node];
    let is_named = || scene.outfit.document.hide.iter().any(|pattern| hides(scene.asset(), pattern, node));
    visible && !scene.hidden[node] || stand_in && !is_named()
}

/// Whether a bone has a scale that differs between its axes, at rest or in any keys.
fn is_scaled_unevenly(scene: &Scene, bone: NodeId) -> bool {
    let is_uneven = |scale: Vec3| scale.abs().min_element() < 0.9995 * scale.abs().max_element();
    let tracks = scene.clips.iter().filter_map(|clip| clip.keys()).flat_map(|(keys, _)| &keys.tracks);
    let mut scales = tracks.filter(|track| track.property == Property::Scale && track.node == bone);
    is_uneven(scene.asset().nodes[bone].rest.scale)
        || scales.any(|track| (0..track.times.len()).any(|key| is_uneven(Vec3::from_slice(track.value(key)))))
}

/// glTF has no in-between shapes, so each shape is a target with a weight of its own.
pub(super) fn target_weights(mesh: &Mesh, channel_weights: &[f32]) -> Vec<f32> {
    let mut weights = vec![0.0; mesh.target_count()];
    mesh.visit_targets(channel_weights, |target, weight| weights[target] = weight);
    weights
}

/// The primitives that have something to draw.
pub(super) fn drawn(mesh: &Mesh) -> impl Iterator<Item = &Primitive> {
    mesh.primitives.iter().filter(|primitive| !primitive.indices.is_empty())
}
