use std::path::Path;

use super::*;
use crate::anim::compose::model_world;
use crate::anim::{Pose, Sampler};
use crate::asset::Parts;

fn posed(asset: &Asset, clip: Clip, time: f32) -> Pose {
    let mut pose = Pose::default();
    Sampler::new(clip.into()).sample(asset, time, &mut pose);
    pose
}

/// Exports the hero's swing with other bone axes, standing in a frame of it, and plays that on the hero again.
#[track_caller]
fn assert_comes_back(with_skin: bool, axes: impl Fn(&str) -> Quat) {
    let hero = crate::asset::import::load(Path::new("demo:hero.glb")).unwrap();
    let swing = hero.clips.iter().find(|clip| clip.name == "bat_swing").unwrap();
    let axes: Vec<Quat> =
        hero.nodes.iter().map(|node| if node.joint { axes(&node.name) } else { Quat::IDENTITY }).collect();
    let standing = posed(&hero, Clip::clone(swing), 0.2);
    let wanted = posed(&hero, Clip::clone(swing), 0.6);

    let mut parts = Parts::default();
    let mut clip = Clip { tracks: Vec::new(), ..Clip::clone(swing) };
    for (node, original) in hero.node_ids().zip(&hero.nodes) {
        let before = original.parent.map_or(Quat::IDENTITY, |parent| axes[parent].conjugate());
        let turned = |Transform { translation, rotation, scale }| Transform {
            translation: before * translation,
            rotation: before * rotation * axes[node],
            scale,
        };
        parts.nodes.push(crate::asset::Node::new(&original.name, original.parent, turned(standing.get(node))));
        let key = turned(wanted.get(node));
        for (property, values) in
            [(Property::Translation, &key.translation.to_array()[..]), (Property::Rotation, &key.rotation.to_array())]
        {
            let interpolation = Interpolation::Step;
            let times = [0.0].into();
            clip.tracks.push(Track { node, property, interpolation, times, values: values.into() });
        }
    }
    parts.skins.extend(hero.skins.iter().filter(|_| with_skin).cloned());
    for (&joint, matrix) in parts.skins.iter_mut().flat_map(|skin| skin.joints.iter().zip(&mut skin.joint_from_mesh)) {
        *matrix = Affine3A::from_quat(axes[joint].conjugate()) * *matrix;
    }
    let source = Asset::new(parts).unwrap();

    let found = posed(&hero, Rebind::new(&source, &hero).clip(&clip), 0.0);
    let found = model_world(&hero, &found);
    let wanted = model_world(&hero, &wanted);
    for node in hero.node_ids() {
        assert!(found.nodes[node].abs_diff_eq(wanted.nodes[node], 1e-4), "{}", hero.label(node));
    }
}

#[test]
fn a_rest_pose_in_mid_action_is_not_taken_for_other_axes() {
    for with_skin in [true, false] {
        assert_comes_back(with_skin, |_| Quat::IDENTITY);
    }
}

#[test]
fn an_exporters_choice_of_axes_is_undone() {
    for (with_skin, turn) in [(true, Vec3::Z), (false, Vec3::Z), (false, Vec3::X), (false, Vec3::Y)] {
        assert_comes_back(with_skin, |_| Quat::from_axis_angle(turn, std::f32::consts::FRAC_PI_2));
    }
}

#[test]
fn one_reoriented_bone_is_undone() {
    for with_skin in [true, false] {
        assert_comes_back(with_skin, |name| {
            Quat::from_rotation_x(if name == "hips" { std::f32::consts::PI } else { 0.0 })
        });
    }
}

#[test]
fn any_axes_are_undone_if_both_files_have_a_bind_pose() {
    let seed = |name: &str| name.bytes().fold(0_u64, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    assert_comes_back(true, |name| crate::testing::random_rotation(&mut fastrand::Rng::with_seed(seed(name))));
}
