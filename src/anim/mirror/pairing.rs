//! Pairs the nodes of a rig across a given plane, from the roots down.
//!
//! Only the children of a pair, or of a centre node, compete with each other. Each possible match has a cost
//! in model sizes; names lower it, so they decide wherever the geometry does not clearly disagree.

use std::collections::HashMap;

use super::plane::Plane;
use super::shape::Shape;
use super::sides::Side;

/// The most that a match by shape alone may cost, for bones and for other nodes.
const BONE_TOLERANCE: f32 = 0.06;
const OTHER_TOLERANCE: f32 = 0.004;
/// What is left of the cost of a match that the names agree with.
const NAME_DISCOUNT: f32 = 0.25;
/// In a large family, each node is compared with this many of those nearest to it in the plane.
const NEIGHBOURS: usize = 24;

/// Each node's partner: itself on the centre line, and `None` for a node on one side only.
pub(super) type Partners = Vec<Option<usize>>;

pub(super) fn pair(shape: &Shape, plane: Plane, forced: &[[usize; 2]]) -> Partners {
    let mut pairing = Pairing { shape, plane, partners: vec![None; shape.positions.len()] };
    for &[a, b] in forced {
        pairing.join(a, b);
    }
    let namesakes = namesakes(shape);
    let mut done = vec![false; shape.positions.len()];
    pairing.match_families(None, None);
    for &node in &shape.asset.order {
        if let (None, Some(other)) = (pairing.partners[node], namesakes[node])
            && pairing.partners[other].is_none()
            && pairing.opposite(node, other)
        {
            pairing.join(node, other);
        }
        if let Some(partner) = pairing.partners[node].filter(|_| !done[node]) {
            done[partner] = true;
            pairing.match_families(Some(node), Some(partner));
        }
    }
    pairing.partners
}

/// For each node, the one node that has the same name on the other side, wherever it is in the tree.
pub(super) fn namesakes(shape: &Shape) -> Partners {
    let mut partners = vec![None; shape.positions.len()];
    for exact in [true, false] {
        let mut groups: HashMap<&str, [Vec<usize>; 2]> = HashMap::new();
        for (node, stem) in shape.stems.iter().enumerate().filter(|&(node, _)| partners[node].is_none()) {
            if let Some(stem) = stem.as_ref().filter(|_| shape.asset.nodes[node].skin.is_none()) {
                let key = if exact { &stem.text } else { stem.unnumbered() };
                groups.entry(key).or_default()[usize::from(stem.side == Side::Right)].push(node);
            }
        }
        for [left, right] in groups.into_values() {
            if let (&[a], &[b]) = (&left[..], &right[..])
                && !shape.asset.is_within(a, b)
                && !shape.asset.is_within(b, a)
            {
                (partners[a], partners[b]) = (Some(b), Some(a));
            }
        }
    }
    partners
}

struct Pairing<'a> {
    shape: &'a Shape<'a>,
    plane: Plane,
    partners: Partners,
}

impl Pairing<'_> {
    fn join(&mut self, a: usize, b: usize) {
        for old in [self.partners[a], self.partners[b]].into_iter().flatten() {
            self.partners[old] = None;
        }
        (self.partners[a], self.partners[b]) = (Some(b), Some(a));
    }

    /// Matches the children of two partners. `None` stands for the model itself, whose children are the roots.
    fn match_families(&mut self, a: Option<usize>, b: Option<usize>) {
        let shape = self.shape;
        let open = |parent| -> Vec<usize> {
            shape.below(parent).into_iter().filter(|&node| self.partners[node].is_none()).collect()
        };
        let (first, mut second, is_centre) = (open(a), open(b), a == b);
        let key = |node: usize| self.plane.project(shape.positions[node]).dot(glam::Vec3::new(0.37, 0.81, 0.45));
        if second.len() > 2 * NEIGHBOURS {
            second.sort_by(|&x, &y| key(x).total_cmp(&key(y)));
        }
        let mut options = Vec::new();
        for &x in &first {
            let near = if second.len() > 2 * NEIGHBOURS { second.partition_point(|&y| key(y) < key(x)) } else { 0 };
            for &y in second
                .iter()
                .skip(near.saturating_sub(NEIGHBOURS))
                .take(2 * NEIGHBOURS)
                .filter(|&&y| !is_centre || x <= y)
            {
                let skipping = [self.past_helper(x, y).map(|x| (x, y)), self.past_helper(y, x).map(|y| (x, y))];
                for (inner_x, inner_y) in skipping.into_iter().flatten().chain([(x, y)]) {
                    options
                        .extend(self.cost(inner_x, inner_y, is_centre).map(|cost| (cost, [x, y], [inner_x, inner_y])));
                }
            }
        }
        // Costs are rounded so that, among bones that coincide, the first pairs with the first.
        options.sort_by_key(|&(cost, ..)| (cost * 1e5).round() as i64);
        let mut used = std::collections::HashSet::new();
        for (_, outer, [x, y]) in options {
            if !outer.iter().any(|node| used.contains(node)) && self.partners[x].is_none() && self.partners[y].is_none()
            {
                used.extend(outer);
                self.join(x, y);
            }
        }
        for node in first.into_iter().filter(|node| is_centre && !used.contains(node)) {
            if self.continues_centre(node) {
                self.join(node, node);
            }
        }
    }

    /// The only child of `node`, if `node` looks like a helper that `other`'s side lacks.
    fn past_helper(&self, node: usize, other: usize) -> Option<usize> {
        let counts = &self.shape.counts;
        let surplus = counts[node].checked_sub(counts[other]).filter(|surplus| (1..=3).contains(surplus))?;
        let only_child = |node: usize| {
            self.shape.asset.children[node].iter().copied().find(|&child| counts[child] + 1 == counts[node])
        };
        (0..surplus).try_fold(node, |node, _| only_child(node)).filter(|_| counts[other] > 0)
    }

    /// Whether two nodes are not plainly on the same side.
    fn opposite(&self, a: usize, b: usize) -> bool {
        let side = |node: usize| self.plane.distance(self.shape.positions[node].midpoint(self.shape.reach[node]));
        side(a) * side(b) <= 0.0 || self.mismatch(a, b) < BONE_TOLERANCE
    }

    /// How far two nodes are from being each other's reflection, in model sizes.
    fn mismatch(&self, a: usize, b: usize) -> f32 {
        let shape = self.shape;
        let apart = |points: &[glam::Vec3]| self.plane.reflect(points[a]).distance(points[b]);
        (apart(&shape.positions) + apart(&shape.reach)) / shape.size
    }

    /// The cost of pairing two nodes, or of putting one on the centre line. `None` if that is implausible.
    fn cost(&self, a: usize, b: usize, under_centre: bool) -> Option<f32> {
        let shape = self.shape;
        let nodes = [&shape.asset.nodes[a], &shape.asset.nodes[b]];
        let flesh = shape.flesh[a].zip(shape.flesh[b]).map(|(a, b)| self.plane.reflect(a).distance(b) / shape.size);
        // Where nothing else decides, the flesh does; a rigid part has little else to go by.
        let flesh = flesh.unwrap_or(0.0) * if nodes[0].joint { 0.01 } else { 0.1 };
        let cost = self.mismatch(a, b) + flesh + 0.002 * shape.counts[a].abs_diff(shape.counts[b]).min(4) as f32;
        let are_bones = shape.is_bone[a] && shape.is_bone[b];
        let tolerance = if are_bones { BONE_TOLERANCE } else { OTHER_TOLERANCE };
        if a == b {
            return (cost < tolerance).then_some(cost);
        }
        if nodes.iter().any(|node| node.skin.is_some() && !node.joint) {
            return None;
        }
        if let (Some(x), Some(y)) = (&shape.stems[a], &shape.stems[b])
            && x.side != y.side
            && x.unnumbered() == y.unnumbered()
            && (!under_centre || self.opposite(a, b))
        {
            return Some(cost * NAME_DISCOUNT - if x.text == y.text { 2e-4 } else { 1e-4 });
        }
        if !are_bones && nodes.iter().any(|node| node.mesh.is_some() && !node.helper) {
            return None;
        }
        // In a lopsided pose, limbs are still known by being built alike.
        let lengths = [a, b].map(|node| shape.offset(node).length());
        let alike = are_bones
            && shape.counts[a] == shape.counts[b]
            && (lengths[0] - lengths[1]).abs() <= 0.1 * lengths[0].max(lengths[1]) + 1e-3 * shape.size
            && (!under_centre
                || shape.counts[a] > 1
                    && self.opposite(a, b)
                    && self.plane.reflect(shape.positions[a]).distance(shape.positions[b])
                        < BONE_TOLERANCE * shape.size);
        (cost < tolerance || alike).then_some(cost + 1e-4)
    }

    /// Whether a node off the plane still belongs to the centre: it carries most of the rig, or it is a
    /// curved tail or spine that runs mostly along the plane.
    fn continues_centre(&self, node: usize) -> bool {
        let shape = self.shape;
        let whole = shape.asset.lineage(node).last().map_or(0, |root| shape.counts[root]);
        let offset = shape.offset(node);
        let is_only_child =
            shape.asset.nodes[node].parent.is_none_or(|parent| shape.counts[parent] == shape.counts[node] + 1);
        let runs_along = offset.dot(self.plane.normal).abs() <= 0.3 * offset.length() && shape.stems[node].is_none();
        shape.is_bone[node] && (shape.counts[node] * 2 > whole || is_only_child || runs_along)
    }
}
