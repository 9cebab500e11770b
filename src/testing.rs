//! Generated rigs and clips for unit tests.

use fastrand::Rng;
use glam::{Quat, Vec3, Vec4};

use crate::asset::{Asset, Clip, Interpolation, Node, NodeId, Parts, Property, Track};
use crate::base::math::Transform;

/// A point of the cube from -1 to 1.
pub(crate) fn random_vector(random: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0))
}

pub(crate) fn random_rotation(random: &mut Rng) -> Quat {
    Quat::from_vec4(random_vector(random).extend(random.f32() * 2.0 - 1.0).normalize_or(Vec4::W))
}

/// Up to 30 nodes with random transforms. Children come before their parents.
pub(crate) fn random_tree(random: &mut Rng) -> Asset {
    let count = random.usize(1..30);
    let node = |index: usize| {
        let parent = (index + 1 < count).then(|| NodeId::new(random.usize(index + 1..count)));
        let translation = random_vector(random);
        let rotation = random_rotation(random);
        Node::new("", parent, Transform { translation, rotation, scale: Vec3::ONE + random_vector(random) * 0.2 })
    };
    Asset::new(Parts { nodes: (0..count).map(node).collect(), ..Parts::default() }).unwrap()
}

/// Two seconds of tracks of every kind, with their own key times and wide steps between keys.
pub(crate) fn random_clip(asset: &Asset, random: &mut Rng) -> Clip {
    let mut tracks = Vec::new();
    for node in asset.node_ids() {
        for property in [Property::Translation, Property::Rotation, Property::Scale] {
            let mut times: Vec<f32> = (0..random.usize(0..6)).map(|_| random.u8(0..=60) as f32 / 30.0).collect();
            times.sort_by(f32::total_cmp);
            let kinds = [Interpolation::Step, Interpolation::Cubic, Interpolation::Linear];
            let interpolation = kinds[random.usize(0..8).min(2)];
            let count = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
            let value = |_| match property {
                Property::Rotation => random_rotation(random).to_array().to_vec(),
                Property::Scale => (Vec3::ONE + random_vector(random) * 0.2).to_array().to_vec(),
                _ => random_vector(random).to_array().to_vec(),
            };
            let values = (0..count).flat_map(value).collect();
            tracks.extend((count > 0).then(|| Track { node, property, interpolation, times: times.into(), values }));
        }
    }
    Clip { name: "random".into(), start: 0.0, duration: 2.0, tracks }
}
