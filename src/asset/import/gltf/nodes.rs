//! The tree of nodes, which of them are shown, and skins.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::{self, Root};

use super::accessor::Reader;
use super::lists::{at, checked, each, extension, parsed};
use crate::asset::{KeptOfNode, Node, NodeId, Skin};
use crate::base::diagnostic::{Result, WarningCode, Warnings, bail};
use crate::base::math::Transform;

pub(super) fn read(root: &Root, warnings: &mut Warnings) -> Result<Vec<Node>> {
    let mut nodes = each(&root.nodes, "node", |source| node(source, root, warnings))?;
    for (parent, source) in NodeId::enumerate(&root.nodes) {
        for &child in source.children.iter().flatten() {
            let child =
                checked(&root.nodes, child, "child node").map_err(|error| error.about(format!("node {parent}")))?;
            if let Some(other) = nodes[child].parent.replace(parent).filter(|&other| other != parent) {
                bail!("node {child} has two parents, {other} and {parent}; nodes must form a tree, with no cycle");
            }
        }
    }
    let mut pending = scene_roots(root, &nodes)?;
    while let Some(index) = pending.pop() {
        let source = &root.nodes[index];
        let is_hidden = extension!(source, "KHR_node_visibility").is_some_and(|found| found["visible"] == false);
        if !is_hidden && !nodes[index].visible {
            nodes[index].visible = true;
            pending.extend(source.children.iter().flatten().map(|child| child.value()));
        }
    }
    Ok(nodes)
}

/// The roots of the default scene. Without one, every tree is shown.
fn scene_roots(root: &Root, nodes: &[Node]) -> Result<Vec<usize>> {
    let scene = match root.scene {
        Some(scene) => Some(at(&root.scenes, scene.value(), "scene")?),
        None => root.scenes.first(),
    };
    let Some(scene) = scene.filter(|scene| !scene.nodes.is_empty()) else {
        return Ok((0..nodes.len()).filter(|&index| nodes[index].parent.is_none()).collect());
    };
    let roots: Result<Vec<usize>> = scene.nodes.iter().map(|&node| checked(&root.nodes, node, "node")).collect();
    roots.map_err(|error| error.about("the scene"))
}

/// A node without its parent, and not yet shown.
fn node(source: &json::Node, root: &Root, warnings: &mut Warnings) -> Result<Node> {
    let mut node = Node::new(source.name.clone().unwrap_or_default(), None, transform(source, warnings)?);
    node.visible = false;
    node.kept = parsed(&source.extras).map(|extras| KeptOfNode { extras: Some(extras), ..Default::default() }.into());
    node.mesh = source.mesh.map(|mesh| checked(&root.meshes, mesh, "mesh")).transpose()?;
    node.skin = source.skin.map(|skin| checked(&root.skins, skin, "skin")).transpose()?;
    let mesh_weights = node.mesh.and_then(|mesh| root.meshes[mesh].weights.as_ref());
    node.morph_weights = source.weights.as_ref().or(mesh_weights).cloned().unwrap_or_default();
    if !node.morph_weights.iter().all(|weight| weight.is_finite()) {
        bail!("a morph weight is not a finite number");
    }
    Ok(node)
}

fn transform(node: &json::Node, warnings: &mut Warnings) -> Result<Transform> {
    let name = node.name.as_deref().unwrap_or_default();
    if let Some(matrix) = node.matrix.filter(|matrix| *matrix != Mat4::IDENTITY.to_cols_array()) {
        let affine = affine(&matrix);
        if !affine.is_finite() {
            bail!("its matrix holds a value that is not a finite number");
        }
        let transform = Transform::from_affine(affine);
        if !transform.to_affine().abs_diff_eq(affine, 1e-3 * transform.scale.abs().max_element()) {
            warnings.add(WarningCode::RepairedData, format!("node `{name}`: the shear in its matrix is dropped"));
        }
        return Ok(transform);
    }
    let mut rotation = node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0));
    if rotation.length_squared() < 1e-12 {
        warnings.add(WarningCode::RepairedData, format!("node `{name}`: its rotation is all zeros, and is ignored"));
        rotation = Quat::IDENTITY;
    }
    Ok(Transform {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: rotation.normalize(),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    })
}

pub(super) fn skin(skin: &json::Skin, reader: &Reader) -> Result<Skin> {
    let mut joints = Vec::with_capacity(skin.joints.len());
    for &joint in &skin.joints {
        joints.push(NodeId::new(checked(&reader.root.nodes, joint, "joint node")?));
    }
    let Some(accessor) = skin.inverse_bind_matrices else {
        return Ok(Skin { joint_from_mesh: vec![Affine3A::IDENTITY; joints.len()], joints });
    };
    let numbers = reader.floats(accessor, 16)?;
    let matrices = numbers.as_chunks::<16>().0;
    if matrices.len() < joints.len() {
        bail!("it has {} joints but {} inverse bind matrices", joints.len(), matrices.len());
    }
    Ok(Skin { joint_from_mesh: matrices[..joints.len()].iter().map(affine).collect(), joints })
}

fn affine(matrix: &[f32; 16]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array(matrix))
}
