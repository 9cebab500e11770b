//! The changes to the tree of nodes that FBX and its importers ask for.

use glam::{Quat, Vec3};

use crate::anim::sample::value_at;
use crate::asset::{FbxSpace, Node, NodeId, Property, Track};
use crate::base::math::Transform;
use crate::scene::document::unique_name;
use crate::tools::export::assembly::Assembly;
use crate::tools::export::keys::{change_values, sampled, still};

/// A name that no node has.
pub(super) fn free_name(assembly: &Assembly, wanted: &str) -> String {
    unique_name(wanted, |name| assembly.nodes.iter().any(|node| node.name == name))
}

/// Marks as joints the nodes that have to be bones. Blender and Unreal make one skeleton of the bones under one node,
/// with nothing else between them, and bind a mesh to one skeleton.
pub(super) fn mark_bones(assembly: &mut Assembly) {
    let order = assembly.order();
    for joint in assembly.skins.iter().flat_map(|skin| &skin.joints) {
        assembly.nodes[*joint].joint = true;
    }
    for skin in 0..assembly.skins.len() {
        let joints = &assembly.skins[skin].joints;
        let mut joints_below = vec![0; assembly.nodes.len()];
        for above in joints.iter().flat_map(|&joint| assembly.lineage(joint)) {
            joints_below[above] += 1;
        }
        let count = joints.len();
        for (node, below) in assembly.nodes.iter_mut().zip(joints_below) {
            node.joint |= below > 0 && below < count;
        }
    }
    let mut leads_to_bone: Vec<bool> = assembly.nodes.iter().map(|node| node.joint).collect();
    assembly.mark_ancestors(&mut leads_to_bone);
    let children = assembly.children();
    let moving = assembly.moving();
    for node in order {
        let Some(parent) = assembly.nodes[node].parent else { continue };
        let is_bone = |node: &NodeId| assembly.nodes[*node].joint;
        let is_inside = leads_to_bone[node] && (is_bone(&parent) || children[parent].iter().any(is_bone));
        // Blender 5.0 misplaces any other keyed node that hangs from a bone, by that bone's length.
        let moves_on_a_bone = moving[node] && is_bone(&parent) && assembly.nodes[node].skin.is_none();
        assembly.nodes[node].joint |= is_inside || moves_on_a_bone;
    }
}

/// Gives a mesh a node of its own wherever the node that it has cannot be a mesh in FBX, or would not play as one.
pub(super) fn separate_meshes(assembly: &mut Assembly) {
    let children = assembly.children();
    let moving = assembly.moving();
    let world = assembly.rest_world();
    let is_bone: Vec<bool> = assembly.nodes.iter().map(|node| node.joint).collect();
    let holds_bone = |node: NodeId| children[node].iter().any(|&child| is_bone[child]);
    for index in 0..assembly.parts.len() {
        let node = assembly.parts[index].node;
        let is_skinned = assembly.nodes[node].skin.is_some();
        // Maya moves a skinned mesh twice if its node moves too.
        let is_carried = is_skinned
            && (assembly.lineage(node).any(|above| moving[above] || is_bone[above])
                || crate::base::math::inverse(world[node]).is_none());
        // Blender does not play the keys of a mesh that hangs from a skeleton.
        let hangs = assembly.nodes[node].parent.is_some_and(|parent| is_bone[parent] || holds_bone(parent));
        let has_children = !children[node].is_empty();
        if is_carried && !has_children && !is_bone[node] {
            assembly.nodes[node].parent = None;
            assembly.nodes[node].rest = Transform::IDENTITY;
            for animation in &mut assembly.animations {
                animation.tracks.retain(|track| track.node != node || is_morph(track));
            }
        } else if is_bone[node] || holds_bone(node) || is_skinned && has_children || hangs && moving[node] {
            move_mesh(assembly, index, Some(node).filter(|_| !is_carried));
        }
    }
}

fn is_morph(track: &Track) -> bool {
    matches!(track.property, Property::Weights { .. })
}

/// Moves a part's mesh, with its morph targets, to a new node.
fn move_mesh(assembly: &mut Assembly, part: usize, parent: Option<NodeId>) {
    let old = assembly.parts[part].node;
    let name = free_name(assembly, &format!("{}_mesh", assembly.nodes[old].name));
    let skin = assembly.nodes[old].skin.take();
    let morph_weights = std::mem::take(&mut assembly.nodes[old].morph_weights);
    let new = assembly.add(Node { skin, morph_weights, ..Node::new(name, parent, Transform::IDENTITY) });
    assembly.parts[part].node = new;
    for track in assembly.animations.iter_mut().flat_map(|animation| &mut animation.tracks) {
        if track.node == old && is_morph(track) {
            track.node = new;
        }
    }
}

/// Takes back what loading an FBX did to its nodes, or brings any other model to centimetres.
pub(super) fn convert(assembly: &mut Assembly, space: &FbxSpace) {
    let lengths = space.length_scale.recip() as f32;
    let turn = space.turn.conjugate();
    let scale = space.top_scale.recip();
    let in_file = |value: &mut [f32], property: Property, is_top: bool| match (property, is_top) {
        (Property::Translation, false) => (Vec3::from_slice(value) * lengths).write_to_slice(value),
        (Property::Translation, true) => (turn * Vec3::from_slice(value) * lengths * scale).write_to_slice(value),
        (Property::Rotation, true) => (turn * Quat::from_slice(value)).write_to_slice(value),
        (Property::Scale, true) => (Vec3::from_slice(value) * scale).write_to_slice(value),
        _ => {}
    };
    for track in assembly.animations.iter_mut().flat_map(|animation| &mut animation.tracks) {
        let property = track.property;
        let is_top = assembly.nodes[track.node].parent.is_none();
        if is_top || property == Property::Translation {
            change_values(track, |value| in_file(value, property, is_top));
        }
    }
    for Node { rest, parent, .. } in &mut assembly.nodes {
        rest.translation *= lengths;
        if parent.is_none() {
            let Transform { translation, rotation, scale: own } = *rest;
            *rest =
                Transform { translation: turn * translation * scale, rotation: turn * rotation, scale: own * scale };
        }
    }
    for bind in assembly.skins.iter_mut().flat_map(|skin| &mut skin.joint_from_mesh) {
        bind.translation *= lengths;
    }
    assembly.size *= lengths * scale;
}

/// Loading an FBX gives a bone's scale to a helper below it, if some children do not inherit it. This gives it back,
/// so that the tree is the file's again, and says for each node that is left whether it ignores its parent's scale.
pub(super) fn fold_scale_helpers(assembly: &mut Assembly) -> Vec<bool> {
    let children = assembly.children();
    let mut ignores_scale = vec![false; assembly.nodes.len()];
    let mut is_kept = vec![true; assembly.nodes.len()];
    for helper in assembly.order() {
        let Node { parent: Some(bone), helper: true, rest, .. } = assembly.nodes[helper] else { continue };
        if rest.translation != Vec3::ZERO || rest.rotation != Quat::IDENTITY {
            continue;
        }
        let others: Vec<NodeId> = children[bone].iter().copied().filter(|&child| child != helper).collect();
        for animation in 0..assembly.animations.len() {
            fold_tracks(assembly, animation, [bone, helper], &others);
        }
        assembly.nodes[bone].rest.scale *= rest.scale;
        for &child in &others {
            ignores_scale[child] = true;
            assembly.nodes[child].rest.translation = unscaled(assembly.nodes[child].rest.translation, rest.scale);
        }
        for &child in &children[helper] {
            assembly.nodes[child].parent = Some(bone);
        }
        is_kept[helper] = false;
    }
    assembly.keep_only(&is_kept);
    ignores_scale.into_iter().zip(is_kept).filter(|&(_, is_kept)| is_kept).map(|(ignores, _)| ignores).collect()
}

/// A child that ignores its parent's scale is still moved by it.
fn unscaled(translation: Vec3, scale: Vec3) -> Vec3 {
    Some(translation / scale).filter(|unscaled| unscaled.is_finite()).unwrap_or(translation)
}

fn fold_tracks(assembly: &mut Assembly, animation: usize, [bone, helper]: [NodeId; 2], others: &[NodeId]) {
    let played = &assembly.animations[animation];
    let times: std::sync::Arc<[f32]> = played.frames(played.fps).map(|time| time as f32).collect();
    let track_of = |node: NodeId, property: Property| {
        let own = played.tracks.iter().find(|track| (track.node, track.property) == (node, property));
        own.cloned().unwrap_or_else(|| still(node, property, &assembly.rest_value(node, property)))
    };
    let scales = track_of(helper, Property::Scale);
    let combined = |node: NodeId, property: Property, combine: fn(Vec3, Vec3) -> Vec3| {
        let mut track = sampled(&track_of(node, property), times.clone());
        let mut values = track.values.to_vec();
        for (&time, value) in times.iter().zip(values.chunks_mut(3)) {
            let mut scale = [0.0; 3];
            value_at(&scales, time, &mut scale);
            combine(Vec3::from_slice(value), scale.into()).write_to_slice(value);
        }
        track.values = values.into();
        track
    };
    let mut folded = vec![combined(bone, Property::Scale, |own, scale| own * scale)];
    folded.extend(others.iter().map(|&child| combined(child, Property::Translation, unscaled)));
    let tracks = &mut assembly.animations[animation].tracks;
    tracks.retain(|track| !folded.iter().any(|new| (new.node, new.property) == (track.node, track.property)));
    tracks.extend(folded);
}
