//! Which part of one export is which part of another.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};

use super::Versions;
use crate::asset::{Asset, NodeId};
use crate::base::io::text::{self, composed};
use crate::base::math::angle_between;
use crate::scene::Scene;

/// A renamed node lies within this part of the model's diagonal from where it was.
const SAME_PLACE: f32 = 0.01;
/// And it has turned by less than this, in radians.
const SAME_TURN: f32 = 0.1;
/// Of siblings with one name, so many are searched for the nearest.
const MOST_NAMESAKES: usize = 64;

/// For each old name, the place of the same name among the new. Names that repeat are paired in order.
pub(super) fn by_name<'a>(names: Versions<impl IntoIterator<Item = &'a str>>) -> Vec<Option<usize>> {
    let mut places = HashMap::<Cow<str>, VecDeque<usize>>::new();
    for (place, name) in names.new.into_iter().enumerate() {
        places.entry(composed(name)).or_default().push_back(place);
    }
    names.old.into_iter().map(|name| places.get_mut(&composed(name))?.pop_front()).collect()
}

/// The places in a list of `count` things that are nobody's partner.
pub(super) fn left_over(partners: &[Option<usize>], count: usize) -> Vec<usize> {
    let mut is_taken = vec![false; count];
    for &partner in partners.iter().flatten() {
        is_taken[partner] = true;
    }
    (0..count).filter(|&place| !is_taken[place]).collect()
}

/// For each old node, the new one: by name, or else by having the same parent and place.
pub(super) fn nodes(scenes: Versions<&Scene>) -> Vec<Option<NodeId>> {
    let Versions { old, new } = scenes.map(Scene::asset);
    let new_names = nodes_by_name(new);
    let mut partners = vec![None; old.nodes.len()];
    let mut is_taken = vec![false; new.nodes.len()];
    for (name, nodes) in nodes_by_name(old).iter().filter(|(name, _)| !name.is_empty()) {
        if let (&[node], Some(&[other])) = (&nodes[..], new_names.get(name).map(Vec::as_slice)) {
            partners[node] = Some(other);
            is_taken[other] = true;
        }
    }
    let new_roots: Vec<NodeId> = new.node_ids().filter(|&node| new.nodes[node].parent.is_none()).collect();
    let near = SAME_PLACE * scenes.old.model().bounds().diagonal();
    for &node in &old.order {
        if partners[node].is_some() {
            continue;
        }
        let own = &old.nodes[node];
        let siblings = match own.parent.map(|parent| partners[parent]) {
            None => &new_roots,
            Some(Some(parent)) => &new.children[parent],
            Some(None) => continue,
        };
        let free = || siblings.iter().copied().filter(|&other| !is_taken[other]);
        let place = scenes.old.model().rest.position(node);
        let apart = |other: NodeId| place.distance(scenes.new.model().rest.position(other));
        let is_alike = |&other: &NodeId| {
            let turn = angle_between(own.rest.rotation, new.nodes[other].rest.rotation);
            let is_in_place = apart(other) <= near && turn < SAME_TURN;
            let mut children = old.children[node].iter().filter_map(|&child| partners[child]);
            let has_same_child = children.any(|child| new.nodes[child].parent == Some(other));
            triangle_count(old, node) == triangle_count(new, other) && (is_in_place || has_same_child)
        };
        let namesakes = free().filter(|&other| text::same(&new.nodes[other].name, &own.name));
        let nearest = |a: &NodeId, b: &NodeId| apart(*a).total_cmp(&apart(*b));
        partners[node] =
            namesakes.take(MOST_NAMESAKES).min_by(nearest).or_else(|| free().filter(is_alike).min_by(nearest));
        if let Some(other) = partners[node] {
            is_taken[other] = true;
        }
    }
    partners
}

fn triangle_count(asset: &Asset, node: NodeId) -> Option<usize> {
    let mesh = &asset.meshes[asset.nodes[node].mesh?];
    Some(mesh.primitives.iter().map(|part| part.triangles().len()).sum())
}

fn nodes_by_name(asset: &Asset) -> HashMap<Cow<'_, str>, Vec<NodeId>> {
    let mut names = HashMap::<_, Vec<_>>::new();
    for (index, node) in NodeId::enumerate(&asset.nodes) {
        names.entry(composed(&node.name)).or_default().push(index);
    }
    names
}
