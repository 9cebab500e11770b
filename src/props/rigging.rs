//! Gives a part of a prop's mesh a joint of its own, so that it is drawn and exported as any skin is.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{Affine3A, Vec3};

use super::parts::Piece;
use crate::anim::model::Model;
use crate::anim::skinning;
use crate::asset::{Asset, InfluenceBuilder, Node, NodeId, Parts, Primitive};
use crate::base::diagnostic::{Error, Result, Warnings};
use crate::base::math::{Stretch, Transform, inverse};

/// How a part follows its joint.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    Rigid,
    /// It is fast at both ends, and straight from each to the joint in its middle.
    String(Stretch),
}

impl Binding {
    /// Where a point of the model is along a string: -1 and 1 at its ends.
    fn along(self, point: Vec3) -> f32 {
        match self {
            Self::Rigid => 0.0,
            Self::String(line) => 2.0 * (point - line.at(0.5)).dot(line.direction()) / line.length(),
        }
    }
}

/// A model that looks the same at rest, and the joint at `place` that moves these pieces in it. Its other nodes keep
/// their ids.
pub(super) fn with_joint(
    model: &Model,
    name: &str,
    place: Vec3,
    pieces: &[Piece],
    binding: Binding,
) -> Result<(Model, NodeId)> {
    let flat = || Error::new(format!("its {name} is scaled to nothing"));
    let mut parts = Parts::clone(&model.asset);
    let (parent, _) = pieces.iter().find_map(|piece| carrier(model, piece)).ok_or_else(flat)?;
    let translation = inverse(model.rest.nodes[parent]).ok_or_else(flat)?.transform_point3(place);
    let joint = add_node(&mut parts, name, parent, Transform { translation, ..Transform::IDENTITY });
    let joint_from_model =
        inverse(model.rest.nodes[parent] * Affine3A::from_translation(translation)).ok_or_else(flat)?;

    let mut by_node: BTreeMap<NodeId, Vec<&Piece>> = BTreeMap::new();
    for piece in pieces {
        by_node.entry(piece.node).or_default().push(piece);
    }
    for (node, pieces) in by_node {
        let Some((_, model_from_mesh)) = pieces.iter().find_map(|piece| carrier(model, piece)) else { continue };
        bind(model, &mut parts, &pieces, (joint, joint_from_model * model_from_mesh), binding);
        // Importers do not expect a mesh to be a joint of its own skin.
        if model.asset.nodes[node].skin.is_none() && model.asset.weight_range(node).is_empty() {
            let holder =
                add_node(&mut parts, &format!("{}_mesh", model.asset.nodes[node].name), node, Transform::IDENTITY);
            parts.nodes[holder].mesh = parts.nodes[node].mesh.take();
            parts.nodes[holder].skin = parts.nodes[node].skin.take();
        }
    }
    Ok((Model::new(&model.path, Asset::new(parts)?), joint))
}

/// The node that moves a piece's first vertex most, and the matrix from its mesh's space to the model at rest.
fn carrier(model: &Model, piece: &Piece) -> Option<(NodeId, Affine3A)> {
    let asset = &model.asset;
    let node = &asset.nodes[piece.node];
    let primitive = &asset.meshes[node.mesh?].primitives[piece.primitive];
    let vertex = primitive.triangles()[*piece.triangles.first()?][0] as usize;
    let Some((skin, influences)) = node.skin.zip(primitive.influences.as_ref()) else {
        return Some((piece.node, model.rest.nodes[piece.node]));
    };
    let (joint, _) = influences.of(vertex).next()?;
    Some((asset.skins[skin].joints[joint], model.rest.palette[asset.palette_range(skin)][joint]))
}

fn add_node(parts: &mut Parts, name: &str, parent: NodeId, rest: Transform) -> NodeId {
    let mut name = name.to_owned();
    while parts.nodes.iter().any(|node| node.name == name) {
        name += "_joint";
    }
    parts.nodes.push(Node::new(name, Some(parent), rest));
    NodeId::new(parts.nodes.len() - 1)
}

/// Gives the node of some pieces a mesh and a skin of its own, in which they follow a joint with this inverse bind matrix.
fn bind(model: &Model, parts: &mut Parts, pieces: &[&Piece], joint: (NodeId, Affine3A), binding: Binding) {
    let node = pieces[0].node;
    let source = &model.asset.nodes[node];
    let Some(mut mesh) = source.mesh.map(|mesh| model.asset.meshes[mesh].clone()) else { return };
    let mut skin = source.skin.map(|skin| model.asset.skins[skin].clone()).unwrap_or_default();
    let is_weighted = |primitive: &Primitive| source.skin.is_some() && primitive.influences.is_some();
    // What has no weights goes on following its node.
    let unweighted = skin.joints.len() as u16;
    let own = (!mesh.primitives.iter().all(is_weighted)).then_some((node, Affine3A::IDENTITY));
    for (joint, joint_from_mesh) in own.into_iter().chain([joint]) {
        skin.joints.push(joint);
        skin.joint_from_mesh.push(joint_from_mesh);
    }
    for (index, primitive) in mesh.primitives.iter_mut().enumerate() {
        let weights_of = |vertex: usize| match primitive.influences.as_ref().filter(|_| is_weighted(primitive)) {
            Some(influences) => influences.of(vertex).map(|(joint, weight)| (joint as u16, weight)).collect(),
            None => vec![(unweighted, 1.0)],
        };
        let weights = (0..primitive.positions.len()).map(weights_of).collect();
        let in_model = skinning::positions(&model.asset, &model.rest_pose, &model.rest, node, index);
        let along = in_model.into_iter().map(|point| binding.along(point)).collect();
        let chosen = pieces.iter().filter(|piece| piece.primitive == index).flat_map(|piece| &piece.triangles);
        Surgery { primitive, weights, along }.bind(&chosen.copied().collect(), (skin.joints.len() - 1) as u16);
    }
    parts.meshes.push(mesh);
    parts.skins.push(skin);
    parts.nodes[node].mesh = Some(parts.meshes.len() - 1);
    parts.nodes[node].skin = Some(parts.skins.len() - 1);
}

/// A primitive that is being given more vertices and other weights.
struct Surgery<'a> {
    primitive: &'a mut Primitive,
    weights: Vec<Vec<(u16, f32)>>,
    /// See [`Binding::along`].
    along: Vec<f32>,
}

impl Surgery<'_> {
    fn bind(mut self, chosen: &HashSet<usize>, joint: u16) {
        let moved = if chosen.is_empty() { Vec::new() } else { self.cut_free(chosen) };
        for vertex in moved.into_iter().collect::<HashSet<u32>>() {
            let share = (1.0 - self.along[vertex as usize].abs()).max(0.0);
            let weights = &mut self.weights[vertex as usize];
            for (_, weight) in weights.iter_mut() {
                *weight *= 1.0 - share;
            }
            weights.push((joint, share));
        }
        let mut builder = InfluenceBuilder::default();
        for weights in &mut self.weights {
            builder.push(weights, joint);
        }
        self.primitive.influences = Some(builder.finish("", &mut Warnings::default()));
    }

    /// Parts some triangles from the others, and splits those that span a string's middle. Gives their new corners.
    fn cut_free(&mut self, chosen: &HashSet<usize>) -> Vec<u32> {
        let triangles = self.primitive.triangles().to_vec();
        let others = triangles.iter().enumerate().filter(|(place, _)| !chosen.contains(place));
        let mut indices: Vec<u32> = others.flat_map(|(_, &corners)| corners).collect();
        let staying: HashSet<u32> = indices.iter().copied().collect();
        let mut added: HashMap<[u32; 2], u32> = HashMap::new();
        let mut freed = Vec::new();
        for (_, corners) in triangles.iter().enumerate().filter(|(place, _)| chosen.contains(place)) {
            // The outline of what lies below the middle, and of what lies above.
            let mut halves = [Vec::new(), Vec::new()];
            for (place, &from) in corners.iter().enumerate() {
                let to = corners[(place + 1) % 3];
                let [side, next_side] = [from, to].map(|vertex| usize::from(self.along[vertex as usize] > 0.0));
                let mut between = |ends: [u32; 2]| *added.entry(ends).or_insert_with(|| self.add_vertex(ends));
                halves[side].push(if staying.contains(&from) { between([from; 2]) } else { from });
                if side != next_side {
                    let middle = between([from.min(to), from.max(to)]);
                    halves[0].push(middle);
                    halves[1].push(middle);
                }
            }
            for outline in halves.iter().filter(|outline| !outline.is_empty()) {
                freed.extend(outline[1..].windows(2).flat_map(|pair| [outline[0], pair[0], pair[1]]));
            }
        }
        indices.extend(&freed);
        self.primitive.indices = indices;
        freed
    }

    /// Adds a copy of a vertex, or the point of an edge that is at a string's middle.
    fn add_vertex(&mut self, ends: [u32; 2]) -> u32 {
        let [from, to] = ends.map(|vertex| vertex as usize);
        let share = if from == to { 0.0 } else { self.along[from] / (self.along[from] - self.along[to]) };
        fn extend<T: Copy>(list: &mut Vec<T>, [from, to]: [usize; 2], lerp: impl Fn(T, T) -> T) {
            if !list.is_empty() {
                list.push(lerp(list[from], list[to]));
            }
        }
        let Primitive { positions, normals, uvs, colours, .. } = &mut *self.primitive;
        extend(positions, [from, to], |a, b| a.lerp(b, share));
        extend(normals, [from, to], |a, b| a.lerp(b, share).normalize_or(a));
        extend(colours, [from, to], |a, b| a.lerp(b, share));
        for set in uvs {
            extend(set, [from, to], |a, b| a.lerp(b, share));
        }
        extend(&mut self.along, [from, to], |a, b| a + (b - a) * share);
        self.weights.push(self.weights[from].clone());
        (self.weights.len() - 1) as u32
    }
}
