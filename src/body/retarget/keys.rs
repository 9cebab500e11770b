//! From postures to the keys of the character's own bones.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::anim::rebind::Rebind;
use crate::asset::{Asset, Clip, Interpolation, NodeId, Property, Track};
use crate::base::math::{angle_between, inverse, nearest_rotation};
use crate::body::posture::{Physique, Posture};

/// A bone that never turns by more than this many radians, or moves by this share of a leg, gets no such keys.
const LEAST_TURN: f32 = 2e-5;
const LEAST_SLIDE: f32 = 2e-5;

pub(super) fn tracks(body: &Physique, postures: &[Posture], times: Arc<[f32]>) -> Vec<Track> {
    let asset = body.asset();
    let anatomy = body.anatomy();
    let mut tracks = Vec::new();
    let mut add = |node: NodeId, property: Property, mut values: Vec<f32>, is_constant: bool| {
        let times = if is_constant { Arc::from([0.0]) } else { times.clone() };
        values.truncate(times.len() * property.width());
        tracks.push(Track { node, property, interpolation: Interpolation::Linear, times, values: values.into() });
    };
    for node in asset.node_ids() {
        let parent = asset.nodes[node].parent;
        let standing = anatomy.standing.get(node);
        let rest = asset.nodes[node].rest;
        let upright_from_parent = body.upright_from_model * anatomy.world.above(asset, node);
        let axes = nearest_rotation(upright_from_parent.matrix3).unwrap_or_default();
        let parent_turn = |posture: &Posture| parent.map_or(Quat::IDENTITY, |parent| posture.turns[parent]);

        let after = axes * standing.rotation;
        let mut rotations: Vec<Quat> = Vec::with_capacity(postures.len());
        for posture in postures {
            let rotation = ((parent_turn(posture) * axes).conjugate() * posture.turns[node] * after).normalize();
            rotations.push(if rotations.last().is_some_and(|last| last.dot(rotation) < 0.0) {
                -rotation
            } else {
                rotation
            });
        }
        let is_constant = rotations.iter().all(|&rotation| (rotation - rotations[0]).length() < LEAST_TURN / 2.0);
        if !is_constant || angle_between(rotations[0], rest.rotation) > LEAST_TURN {
            add(node, Property::Rotation, rotations.iter().flat_map(Quat::to_array).collect(), is_constant);
        }

        let slide = |posture: &Posture| {
            let carried = parent.map_or(body.places[node], |parent| body.carried(posture, parent, body.places[node]));
            parent_turn(posture).conjugate() * (posture.places[node] - carried)
        };
        let slides: Vec<Vec3> = postures.iter().map(slide).collect();
        // Rounding grows with the distance that a clip has travelled.
        let is_still = |(slide, posture): (&Vec3, &Posture)| {
            slide.length() < LEAST_SLIDE * body.leg_length + 4.0 * f32::EPSILON * posture.places[node].length()
        };
        let parent_from_upright = inverse(upright_from_parent).filter(|_| !slides.iter().zip(postures).all(is_still));
        if let Some(matrix) = parent_from_upright {
            let values =
                slides.iter().flat_map(|&slide| (standing.translation + matrix.transform_vector3(slide)).to_array());
            add(node, Property::Translation, values.collect(), false);
        } else if standing.translation != rest.translation {
            add(node, Property::Translation, standing.translation.to_array().to_vec(), true);
        }
        if !standing.scale.abs_diff_eq(rest.scale, 1e-4 * rest.scale.abs().max_element()) {
            add(node, Property::Scale, standing.scale.to_array().to_vec(), true);
        }
    }
    tracks
}

/// Morph targets have no roles, so they go by name, or by VRM's expressions.
pub(super) fn morph_tracks(source: &Asset, target: &Asset, clip: &Clip) -> Vec<Track> {
    let is_morph = |property: Property| matches!(property, Property::Weights { .. });
    if source.face.drivers.is_empty() && !clip.tracks.iter().any(|track| is_morph(track.property)) {
        return Vec::new();
    }
    let mut tracks = Rebind::new(source, target).clip(clip).tracks;
    tracks.retain(|track| is_morph(track.property));
    tracks
}
