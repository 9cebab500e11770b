//! Playing one file's clips on another file's copy of the same rig.
//!
//! Bones are matched by name. Two exports of a rig often differ above the skeleton, in their unit and up axis,
//! so the keys are carried from each bone's parent space in the source to its parent space in the model.

mod axes;
pub(crate) mod expressions;
mod names;
mod scale_helpers;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use glam::{Affine3A, Mat3A, Quat, Vec3};

use self::axes::{Export, Link};
pub(crate) use self::names::partners;
use super::Pose;
use super::compose::{World, rest_world};
use crate::asset::{Asset, Clip, Interpolation, NodeId, Property, Track};
use crate::base::math::{Transform, angle_between, inverse};

/// Bones are as long as each other if they differ by less than this share.
const SAME_LENGTH: f32 = 0.02;
/// In radians: a bone that rests within this of the model's needs no key.
const SAME_TURN: f32 = 1e-3;

pub(crate) struct Rebind<'a> {
    source: &'a Asset,
    model: &'a Asset,
    /// Whether the bones could be made to point the same way in both. If not, the clips will look wrong.
    pub is_same_rig: bool,
    /// How many times larger the model is than the source, where that is a slip of units. Otherwise 1.
    pub unit: f32,
    /// Whether most bones are as long in both, so that where one differs, that is pose.
    has_same_lengths: bool,
    /// For each node of the source, the model's node and how to carry its keys over.
    matches: Vec<Option<(NodeId, Carry)>>,
}

/// new local = `before` · old local · `after`, where both are similarities.
#[derive(Clone, Copy)]
struct Carry {
    before: Transform,
    after: Transform,
}

impl<'a> Rebind<'a> {
    pub fn new(source: &'a Asset, model: &'a Asset) -> Self {
        let partners = names::partners(source, model);
        let mut from = rest_world(source);
        let to = rest_world(model);
        let links = Link::all([Export { asset: source, rest: &from }, Export { asset: model, rest: &to }], &partners);
        if let Some(root) = displacement([source, model], [&from, &to], &partners, size_ratio(&links, [&from, &to])) {
            from.compose(source, &Pose::rest(source), root);
        }
        let exports = [Export { asset: source, rest: &from }, Export { asset: model, rest: &to }];
        let unit = size_ratio(&links, [&from, &to]);
        let turns = axes::turns(exports, &partners, &links);
        let is_same_rig = axes::agree([&from, &to], &links, &turns);
        // The matrix from a source node's space to its partner's.
        let bridge = |node: NodeId, partner: NodeId| {
            let scale = unit * mean_scale(from.nodes[node].matrix3) / mean_scale(to.nodes[partner].matrix3);
            Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turns[node], Vec3::ZERO)
        };
        let carry = |node: NodeId, partner: NodeId| {
            let shared = source.lineage(node).skip(1).find_map(|above| Some((above, partners[above]?)));
            let through = match shared.filter(|&(_, above)| model.is_within(partner, above)) {
                Some((a, b)) => to.nodes[b] * bridge(a, b) * inverse(from.nodes[a])?,
                None => Affine3A::from_scale(Vec3::splat(unit)),
            };
            let before = inverse(to.above(model, partner))? * through * from.above(source, node);
            Some(Carry {
                before: Transform::from_affine(before),
                after: Transform::from_affine(inverse(bridge(node, partner))?),
            })
        };
        let unchanged = Carry { before: Transform::IDENTITY, after: Transform::IDENTITY };
        let matched =
            |(node, partner): (NodeId, &Option<NodeId>)| partner.map(|to| (to, carry(node, to).unwrap_or(unchanged)));
        let matches = NodeId::enumerate(&partners).map(matched).collect();
        let lengths = links.iter().map(|link| link.steps([&from, &to]).map(Vec3::length));
        let alike = lengths.filter(|[from, to]| (from * unit / to - 1.0).abs() < SAME_LENGTH).count();
        Self { source, model, is_same_rig, unit, has_same_lengths: alike * 4 >= links.len() * 3, matches }
    }

    /// The model's node that has the name of a node of the source.
    pub fn partner(&self, node: NodeId) -> Option<NodeId> {
        self.matches[node].map(|(partner, _)| partner)
    }

    /// The rotation from the axes of a node of the source to those of its partner.
    pub fn axes(&self, node: NodeId) -> Option<Quat> {
        self.matches[node].map(|(_, carry)| carry.after.rotation.conjugate())
    }

    /// The keyed nodes of the source that the model lacks.
    pub fn unmatched(&self) -> Vec<&str> {
        let has_joints = self.source.nodes.iter().any(|node| node.joint);
        // Exporters also key the armature and other plain nodes, which matter only if they move.
        let is_missed = |track: &&Track| {
            let node = &self.source.nodes[track.node];
            self.matches[track.node].is_none() && !node.helper && (node.joint || !has_joints || !track.is_constant())
        };
        let tracks = self.source.clips.iter().flat_map(|clip| &clip.tracks);
        let mut nodes: Vec<NodeId> = tracks.filter(is_missed).map(|track| track.node).collect();
        nodes.retain(|&node| self.source.face.drivers.iter().all(|driver| driver.node != node));
        nodes.sort_unstable();
        nodes.dedup();
        nodes.into_iter().map(|node| self.source.label(node)).collect()
    }

    pub fn clip(&self, clip: &Clip) -> Clip {
        let mut tracks = Vec::new();
        for track in &scale_helpers::folded(self.source, clip, |node| self.matches[node].is_none()) {
            let Some((node, carry)) = self.matches[track.node] else { continue };
            match track.property {
                Property::Weights { first, count } => {
                    tracks.extend(self.morph_tracks(track, first..first + count, node))
                }
                _ => tracks.push(Track { node, values: carried(track, carry).into(), ..track.clone() }),
            }
        }
        let keyed: HashSet<(NodeId, Property)> = tracks.iter().map(|track| (track.node, track.property)).collect();
        let held = self.held_tracks().filter(|track| !keyed.contains(&(track.node, track.property)));
        tracks.extend(held);
        tracks.extend(expressions::morph_tracks(self.source, clip, self.model));
        Clip { name: clip.name.clone(), tracks, ..*clip }
    }

    /// What has no keys stays as the clip's own file has it, which may not be how the model rests.
    fn held_tracks(&self) -> impl Iterator<Item = Track> {
        let has_joints = self.model.nodes.iter().any(|node| node.joint);
        let is_bone = move |&node: &NodeId| {
            let partner = self.partner(node).map(|partner| &self.model.nodes[partner]);
            partner.is_some_and(|partner| if has_joints { partner.joint } else { partner.parent.is_some() })
        };
        let bones = self.source.node_ids().filter(is_bone).filter(|_| self.is_same_rig);
        let differing = |track: Track| {
            let (node, carry) = self.matches[track.node]?;
            let values = carried(&track, carry);
            let rest = self.model.nodes[node].rest;
            let differs = match track.property {
                Property::Rotation => angle_between(Quat::from_slice(&values).normalize(), rest.rotation) > SAME_TURN,
                _ => {
                    let step = Vec3::from_slice(&values).distance(rest.translation);
                    self.has_same_lengths && step > SAME_LENGTH * rest.translation.length() + 1e-5
                }
            };
            differs.then(|| Track { node, values: values.into(), ..track })
        };
        bones.flat_map(|bone| rest_tracks(self.source, bone)).filter_map(differing)
    }

    /// One track for each keyed morph channel that the model has too.
    fn morph_tracks(&self, track: &Track, keyed: std::ops::Range<usize>, node: NodeId) -> Vec<Track> {
        let channels = |asset: &'a Asset, node: NodeId| {
            asset.nodes[node].mesh.map_or(&[][..], |mesh| &asset.meshes[mesh].channels)
        };
        let from = channels(self.source, track.node);
        let to = channels(self.model, node);
        let single = |(column, channel): (usize, usize)| {
            let first = to.iter().position(|other| other.name == from[channel].name)?;
            let values = track.values.iter().skip(column).step_by(keyed.len()).copied().collect();
            Some(Track { node, property: Property::Weights { first, count: 1 }, values, ..track.clone() })
        };
        keyed.clone().enumerate().filter_map(single).collect()
    }
}

/// One key of a node's rotation at rest, and one of its translation.
fn rest_tracks(asset: &Asset, node: NodeId) -> [Track; 2] {
    let Transform { rotation, translation, .. } = asset.nodes[node].rest;
    let track = |property: Property, value: &[f32]| Track {
        node,
        property,
        interpolation: Interpolation::Linear,
        times: [0.0].into(),
        values: value.into(),
    };
    [track(Property::Rotation, &rotation.to_array()), track(Property::Translation, &translation.to_array())]
}

fn carried(track: &Track, Carry { before, after }: Carry) -> Vec<f32> {
    let matrix = before.to_affine();
    let axes = Mat3A::from_quat(after.rotation.conjugate());
    let mut values = track.values.to_vec();
    for (slot, value) in values.chunks_exact_mut(track.property.width()).enumerate() {
        let is_tangent = track.interpolation == Interpolation::Cubic && slot % 3 != 1;
        match track.property {
            Property::Translation if is_tangent => {
                matrix.transform_vector3(Vec3::from_slice(value)).write_to_slice(value)
            }
            Property::Translation => matrix.transform_point3(Vec3::from_slice(value)).write_to_slice(value),
            Property::Rotation => (before.rotation * Quat::from_slice(value) * after.rotation).write_to_slice(value),
            Property::Scale => {
                let shares = Mat3A::from_cols_array(&axes.to_cols_array().map(|part| part * part));
                (shares * Vec3::from_slice(value) * before.scale * after.scale).write_to_slice(value);
            }
            Property::Weights { .. } => {}
        }
    }
    values
}

/// What brings the source onto the model, if it has the same skeleton under an armature that is turned or moved.
/// Its clips then play where the model stands and face as it does.
fn displacement(
    [source, model]: [&Asset; 2],
    [from, to]: [&World; 2],
    partners: &[Option<NodeId>],
    unit: f32,
) -> Option<Affine3A> {
    let matched = source.order.iter().filter_map(|&node| Some((node, partners[node]?)));
    let joints = matched.filter(|&(node, partner)| source.nodes[node].joint || model.nodes[partner].joint);
    let (top, partner) = joints.clone().next()?;
    let root = to.above(model, partner) * inverse(from.above(source, top))?;
    let misfit = |root: Affine3A| -> f32 {
        joints.clone().map(|(a, b)| root.transform_point3(from.position(a)).distance(to.position(b))).sum()
    };
    (misfit(root) < 0.5 * misfit(Affine3A::from_scale(Vec3::splat(unit)))).then_some(root)
}

fn mean_scale(linear: Mat3A) -> f32 {
    (linear.x_axis.length() + linear.y_axis.length() + linear.z_axis.length()) / 3.0
}

/// How many times larger the model is than the source, where that is a slip of units. Otherwise 1.
fn size_ratio(links: &[Link], rests: [&World; 2]) -> f32 {
    let ratios = links.iter().map(|link| link.steps(rests)).map(|[from, to]| to.length() / from.length());
    let mut ratios: Vec<f32> = ratios.filter(|ratio| ratio.is_normal()).collect();
    ratios.sort_by(f32::total_cmp);
    ratios.get(ratios.len() / 2).copied().filter(|ratio| !(0.5..2.0).contains(ratio)).unwrap_or(1.0)
}
