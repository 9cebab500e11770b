//! Seeded property tests on generated rigs.

mod corpus;
mod rig;

use fastrand::Rng;
use glam::{Quat, Vec3};

use self::rig::{FLIP, Rig, Sketch};
use super::{Corrections, Mirror, Reference};
use crate::anim::Pose;
use crate::anim::compose::{model_world, rest_world};
use crate::asset::{Asset, NodeId, Parts};
use crate::base::math::Transform;
use crate::testing::{random_rotation, random_vector};

/// In model sizes.
const TOLERANCE: f32 = 5e-4;

fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    (0..count).map(|seed| (seed, Rng::with_seed(seed)))
}

fn mirrored(mirror: &Mirror, asset: &Asset, pose: &Pose) -> Pose {
    let mut out = Pose::default();
    mirror.apply(asset, pose, &mut out);
    out
}

/// The farthest that a point near a node lies from the same point in another pose, in model sizes.
fn distance(asset: &Asset, a: &Pose, b: &Pose, size: f32) -> f32 {
    let a = model_world(asset, a);
    let b = model_world(asset, b);
    let rest = rest_world(asset);
    let apart = |node: NodeId, axis: Vec3| {
        let point = axis * 0.1 * size / rest.nodes[node].matrix3.x_axis.length();
        a.nodes[node].transform_point3(point).distance(b.nodes[node].transform_point3(point))
    };
    asset.node_ids().flat_map(|node| Vec3::AXES.map(|axis| apart(node, axis))).fold(0.0, f32::max) / size
}

/// Asserts that skin on each bone, bound in the skin's bind pose, lands on the reflection of its partner's.
#[track_caller]
fn assert_reflects(rig: &Rig, mirror: &Mirror, pose: &Pose, seed: u64) {
    let Rig { asset, plane, partners } = rig;
    let found: Vec<_> = asset.node_ids().map(|node| mirror.partner(node)).collect();
    let names = |partners: &[Option<NodeId>]| -> Vec<_> {
        let wrong = asset.node_ids().filter(|&node| found[node] != rig.partners[node]);
        wrong.map(|node| (asset.label(node), partners[node].map(|partner| asset.label(partner)))).collect()
    };
    assert_eq!(names(&found), names(partners), "seed {seed}");

    let image = mirrored(mirror, asset, pose);
    let before = model_world(asset, pose);
    let after = model_world(asset, &image);
    for (node, partner) in partners.iter().enumerate().filter_map(|(node, partner)| Some((node, (*partner)?))) {
        let joint = Vec3::from(asset.skins[0].joint_from_mesh[node].inverse().translation);
        for step in [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z] {
            let point = joint + step * 0.1 * mirror.size;
            let wanted = plane.reflect(before.palette[node].transform_point3(point));
            let error = after.palette[partner].transform_point3(plane.reflect(point)).distance(wanted) / mirror.size;
            assert!(error < TOLERANCE, "seed {seed}: `{}` is off by {error}", asset.label(partner));
        }
        assert!(after.nodes[node].matrix3.determinant() > 0.0, "seed {seed}: inside out");
    }
    let error = distance(asset, pose, &mirrored(mirror, asset, &image), mirror.size);
    assert!(error < TOLERANCE, "seed {seed}: mirroring twice is off by {error}");
}

/// Builds each sketch in many ways, and checks the mirror that is found with no help.
#[track_caller]
fn assert_mirrors(count: u64, sketch: impl Fn(&mut Rng) -> Sketch) {
    for (seed, mut random) in seeds(count) {
        let rig = sketch(&mut random).build(&mut random);
        let mirror = Mirror::new(&rig.asset, &Corrections::default());
        assert_reflects(&rig, &mirror, &rig.wild_pose(&mut random), seed);
        assert!(mirror.warning(&rig.asset).is_none(), "seed {seed}");
    }
}

#[test]
fn named_rigs_mirror_with_any_axes_heading_and_place() {
    assert_mirrors(150, Sketch::creature);
}

#[test]
fn numbered_rigs_pair_by_shape() {
    assert_mirrors(150, |random| Sketch::creature(random).numbered());
    assert_mirrors(20, |_| Sketch::biped().numbered());
}

#[test]
fn shape_overrules_wrong_names() {
    let exchanged = |a: &'static str, b: &'static str| {
        move |_: &mut Rng| {
            let mut sketch = Sketch::biped();
            let first = sketch.find(a);
            let second = sketch.find(b);
            (sketch.0[first].name, sketch.0[second].name) = (b.to_owned(), a.to_owned());
            sketch
        }
    };
    for (a, b) in [("hand.L", "hand.R"), ("hand.L", "foot.L"), ("arm.R", "forearm.R"), ("head", "shin.L")] {
        assert_mirrors(8, exchanged(a, b));
    }
}

#[test]
fn shape_overrules_fingers_that_are_named_in_another_order() {
    assert_mirrors(10, |_| {
        let mut sketch = Sketch::biped();
        let hands = ["hand.L", "hand.R"].map(|name| sketch.find(name));
        for (left, right, z) in [("index", "ring", 0.04), ("middle", "middle", 0.02), ("ring", "index", 0.0)] {
            let fingers = sketch.pair(left, hands, [0.8, 1.35, z]);
            sketch.0[fingers[1]].name = format!("{right}.R");
        }
        sketch
    });
}

#[test]
fn bones_in_one_place_pair_by_what_hangs_from_them() {
    assert_mirrors(20, |_| {
        let mut sketch = Sketch::biped();
        let hips = sketch.find("hips");
        let arms = ["arm.L", "arm.R"].map(|name| sketch.find(name));
        sketch.pair("twist", arms, [0.45, 1.4, -0.03]);
        sketch.centre("tail", Some(hips), [0.0, 1.0, 0.0]);
        for (name, z) in [("front", 0.2), ("back", -0.2)] {
            let skirts = sketch.pair(name, [hips; 2], [0.0, 1.0, 0.0]);
            sketch.pair(&format!("{name} hem"), skirts, [0.2, 0.6, z]);
        }
        sketch.numbered()
    });
}

#[test]
fn a_helper_on_one_side_is_passed_over() {
    let with_helpers = |_: &mut Rng| {
        let mut sketch = Sketch::biped();
        let [forearm, hand, hips] = ["forearm.L", "hand.L", "hips"].map(|name| sketch.find(name));
        sketch.0[hand].parent = Some(sketch.single("twist", Some(forearm), [0.6, 1.37, 0.0]));
        sketch.single("holster", Some(hips), [-0.25, 0.9, 0.05]);
        sketch
    };
    assert_mirrors(20, with_helpers);
    assert_mirrors(20, |random| with_helpers(random).numbered());

    let rig = with_helpers(&mut Rng::new()).build(&mut Rng::with_seed(0));
    let mirror = Mirror::new(&rig.asset, &Corrections::default());
    let mut unpaired: Vec<&str> = mirror.unpaired.iter().map(|&node| rig.asset.label(node)).collect();
    unpaired.sort_unstable();
    assert_eq!(unpaired, ["holster", "twist"]);
}

#[test]
fn limbs_that_differ_at_their_ends_still_pair() {
    let with_weapon = |_: &mut Rng| {
        let mut sketch = Sketch::biped();
        let grip = sketch.single("grip", Some(sketch.find("hand.R")), [-0.75, 1.35, 0.05]);
        sketch.single("tip", Some(grip), [-0.75, 1.35, 1.0]);
        sketch
    };
    assert_mirrors(20, with_weapon);
    assert_mirrors(20, |random| with_weapon(random).numbered());
}

#[test]
fn a_rig_without_pairs_mirrors_in_the_upright_plane_of_its_spine() {
    assert_mirrors(40, |random| {
        let mut sketch = Sketch::default();
        let mut parent = None;
        let is_straight = random.bool();
        for number in 0..random.usize(3..20) {
            let height = if is_straight { 0.1 } else { 0.1 + 0.1 * random.f32() };
            parent = Some(sketch.centre("", parent, [0.0, height, 1.0 - 0.2 * number as f32]));
        }
        sketch
    });
}

#[test]
fn the_bind_pose_is_the_reference_when_the_rest_pose_is_a_frame_of_an_action() {
    for (seed, mut random) in seeds(60) {
        let sketch = if seed % 2 == 0 { Sketch::biped() } else { Sketch::biped().numbered() };
        let rig = sketch.build(&mut random);
        let mut nodes = rig.asset.nodes.clone();
        for node in &mut nodes {
            node.rest.rotation *= Quat::IDENTITY.slerp(random_rotation(&mut random), 0.25);
        }
        let asset = Asset::new(Parts { nodes, skins: rig.asset.skins.clone(), ..Parts::default() }).unwrap();
        let rig = Rig { asset, ..rig };
        let mirror = Mirror::new(&rig.asset, &Corrections::default());
        assert_eq!(mirror.reference, Reference::Bind, "seed {seed}");
        assert_reflects(&rig, &mirror, &rig.wild_pose(&mut random), seed);
    }
}

#[test]
fn a_lopsided_rig_keeps_its_rest_pose_and_its_bone_lengths() {
    for (seed, mut random) in seeds(60) {
        let mut sketch = if seed % 2 == 0 { Sketch::biped() } else { Sketch::biped().numbered() };
        for bone in &mut sketch.0 {
            bone.position += random_vector(&mut random) * 0.008;
        }
        let rig = sketch.build(&mut random);
        let asset = &rig.asset;
        let rest = Pose::rest(&rig.asset);
        let mirror = Mirror::new(asset, &Corrections::default());
        assert!(asset.node_ids().all(|node| mirror.partner(node) == rig.partners[node]), "seed {seed}");
        assert!(distance(asset, &rest, &mirrored(&mirror, asset, &rest), mirror.size) < 1e-5, "seed {seed}");

        let pose = rig.turned_pose(&mut random);
        let image = mirrored(&mirror, asset, &pose);
        for node in asset.node_ids().filter(|&node| asset.nodes[node].parent.is_some()) {
            let stretch = image.get(node).translation.length() - rest.get(node).translation.length();
            assert!(stretch.abs() < 1e-5 * mirror.size, "seed {seed}");
        }
        assert!(distance(asset, &pose, &mirrored(&mirror, asset, &image), mirror.size) < TOLERANCE, "seed {seed}");
    }
}

#[test]
fn a_very_lopsided_rig_is_reported() {
    let mut sketch = Sketch::biped();
    let hand = sketch.find("hand.L");
    sketch.0[hand].position.x += 0.2;
    let rig = sketch.build(&mut Rng::with_seed(0));
    let warning = Mirror::new(&rig.asset, &Corrections::default()).warning(&rig.asset).unwrap();
    assert!(warning.message.contains("`hand.L`") && warning.message.contains("`hand.R`"), "{warning}");
}

/// A right side made by scaling a copy of the left by -1, and bones that stretch along one axis.
#[test]
fn negative_and_uneven_scales_are_mirrored() {
    let at = |translation: Vec3, rotation: Quat, scale: Vec3| Transform { translation, rotation, scale };
    let shoulder = Vec3::new(0.2, 0.4, 0.0);
    let roll = Quat::from_rotation_x(90_f32.to_radians());
    let nodes = [
        ("body", None, at(Vec3::Y, Quat::IDENTITY, Vec3::ONE)),
        ("arm.L", Some(0), at(shoulder, Quat::IDENTITY, Vec3::ONE)),
        ("hand.L", Some(1), at(Vec3::new(0.5, 0.0, 0.1), Quat::IDENTITY, Vec3::ONE)),
        ("arm.R", Some(0), at(shoulder * FLIP, Quat::IDENTITY, FLIP)),
        ("hand.R", Some(3), at(Vec3::new(0.5, 0.0, 0.1), roll, Vec3::ONE)),
    ];
    let nodes = nodes.map(|(name, parent, rest)| crate::asset::Node::new(name, parent.map(NodeId::new), rest)).to_vec();
    let asset = Asset::new(Parts { nodes, ..Parts::default() }).unwrap();
    let mirror = Mirror::new(&asset, &Corrections::default());
    let rest = rest_world(&asset);
    for (seed, mut random) in seeds(20) {
        let mut pose = Pose::rest(&asset);
        for node in asset.node_ids() {
            let own = pose.get(node);
            let scale = own.scale * (Vec3::ONE + random_vector(&mut random) * 0.5);
            pose.set(node, at(own.translation, random_rotation(&mut random), scale));
        }
        let before = model_world(&asset, &pose);
        let after = model_world(&asset, &mirrored(&mirror, &asset, &pose));
        let point = random_vector(&mut random);
        for (node, partner) in [0, 3, 4, 1, 2].into_iter().enumerate() {
            let wanted = (before.nodes[node] * rest.nodes[node].inverse()).transform_point3(point) * FLIP;
            let found = (after.nodes[partner] * rest.nodes[partner].inverse()).transform_point3(point * FLIP);
            assert!(found.distance(wanted) < 1e-4, "seed {seed}, node {node}");
        }
    }
}
