//! A skinned figure of boxes, 1.8 m tall, whose measures make expected values easy to work out.

use rigscope::glam::{Mat4, Quat, Vec3};
use serde_json::json;

use crate::support::fixture::Gltf;

pub const HIPS: usize = 0;
pub const HEAD: usize = 1;
pub const ARM_L: usize = 2;
pub const ARM_R: usize = 5;
pub const HAND_R: usize = 7;
pub const FOOT_L: usize = 8;
pub const FOOT_R: usize = 9;
pub const MESH: usize = 10;

/// A bone's name, parent, place in the model, and the half size of the box around that place.
type Bone = (&'static str, Option<usize>, [f32; 3], [f32; 3]);

const BONES: [Bone; 10] = [
    ("hips", None, [0.0, 1.0, 0.0], [0.15, 0.3, 0.1]),
    ("head", Some(HIPS), [0.0, 1.6, 0.0], [0.2, 0.2, 0.2]),
    ("upper_arm.L", Some(HIPS), [0.25, 1.2, 0.0], [0.04; 3]),
    ("forearm.L", Some(2), [0.5, 1.2, 0.0], [0.04; 3]),
    ("hand.L", Some(3), [0.75, 1.2, 0.0], [0.05; 3]),
    ("upper_arm.R", Some(HIPS), [-0.25, 1.2, 0.0], [0.04; 3]),
    ("forearm.R", Some(5), [-0.5, 1.2, 0.0], [0.04; 3]),
    ("hand.R", Some(6), [-0.75, 1.2, 0.0], [0.05; 3]),
    ("foot.L", Some(HIPS), [0.1, 0.05, 0.0], [0.05, 0.05, 0.1]),
    ("foot.R", Some(HIPS), [-0.1, 0.05, 0.0], [0.05, 0.05, 0.1]),
];

/// The corners of a box's twelve triangles.
pub fn cuboid(centre: [f32; 3], half: [f32; 3]) -> Vec<[f32; 3]> {
    let face = |(axis, side): (usize, f32)| {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(u, v): (f32, f32)| {
            let unit = Vec3::AXES[axis] * side + Vec3::AXES[(axis + 1) % 3] * u * side + Vec3::AXES[(axis + 2) % 3] * v;
            (Vec3::from(centre) + unit * Vec3::from(half)).to_array()
        })
    };
    (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]).flat_map(face).collect()
}

/// A model of one box.
pub fn block(centre: [f32; 3], half: [f32; 3]) -> Vec<u8> {
    let mut gltf = Gltf::new(json!([{ "name": "block", "mesh": 0 }]));
    gltf.mesh(&cuboid(centre, half));
    gltf.glb()
}

/// A bone's translation from its parent at rest, moved by `by`.
pub fn moved(bone: usize, by: [f32; 3]) -> [f32; 3] {
    let (_, parent, place, _) = BONES[bone];
    (Vec3::from(place) - parent.map_or(Vec3::ZERO, |parent| BONES[parent].2.into()) + Vec3::from(by)).to_array()
}

pub fn turn(axis: Vec3, degrees: f32) -> [f32; 4] {
    Quat::from_axis_angle(axis, degrees.to_radians()).to_array()
}

/// The figure, with `weight` as the only weight of each vertex.
pub fn weighted(weight: f32) -> Gltf {
    let mut gltf = Gltf::new(json!([]));
    for (bone, (name, ..)) in BONES.iter().enumerate() {
        let children: Vec<usize> = (0..BONES.len()).filter(|&child| BONES[child].1 == Some(bone)).collect();
        gltf.add("nodes", json!({ "name": name, "translation": moved(bone, [0.0; 3]), "children": children }));
    }
    gltf.add("nodes", json!({ "name": "body", "mesh": 0, "skin": 0 }));
    let positions: Vec<_> = BONES.iter().flat_map(|&(_, _, place, half)| cuboid(place, half)).collect();
    let joints: Vec<_> = (0..positions.len() as u16).map(|vertex| [vertex / 36, 0, 0, 0]).collect();
    gltf.mesh(&positions);
    gltf.influences(0, 0, &joints, &vec![[weight, 0.0, 0.0, 0.0]; positions.len()]);
    let binds = gltf.floats(&BONES.map(|(_, _, place, _)| Mat4::from_translation(-Vec3::from(place)).to_cols_array()));
    gltf.add("skins", json!({ "joints": (0..BONES.len()).collect::<Vec<_>>(), "inverseBindMatrices": binds }));
    gltf
}

/// The figure with one sound clip, `idle`, in which it nods.
pub fn figure() -> Gltf {
    let mut gltf = weighted(1.0);
    gltf.keys("idle", HEAD, "rotation", &[0.0, 0.5, 1.0], &[0.0, 20.0, 0.0].map(|degrees| turn(Vec3::X, degrees)));
    gltf
}

/// The figure with this many equal influences on each vertex, from the first bone on.
pub fn spread_over(count: usize) -> Gltf {
    let mut gltf = figure();
    for set in 0..count.div_ceil(4) {
        let joints = [0, 1, 2, 3].map(|slot| Some(set * 4 + slot).filter(|&joint| joint < count));
        let weights = joints.map(|joint| joint.map_or(0.0, |_| 1.0 / count as f32));
        gltf.influences(0, set, &[joints.map(|joint| joint.unwrap_or(0) as u16); 360], &[weights; 360]);
    }
    gltf
}

/// Adds keys that move a bone from where it rests.
pub fn shift(gltf: &mut Gltf, clip: &str, bone: usize, keys: &[(f32, [f32; 3])]) {
    let (times, places): (Vec<f32>, Vec<_>) = keys.iter().map(|&(time, by)| (time, moved(bone, by))).unzip();
    gltf.keys(clip, bone, "translation", &times, &places);
}
