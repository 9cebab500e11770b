pub(crate) mod corpus;
pub(crate) mod disguise;
pub(crate) mod rigs;

use fastrand::Rng;
use glam::Vec3;

use self::disguise::Disguise;
use self::rigs::Rig;
use super::{Anatomy, Role, RoleCorrection};
use crate::anim::mirror::sides;
use crate::asset::Asset;

const ADULT: &str = "hips=hips spine=spine neck=neck head=head leftShoulder=collar.L leftUpperArm=arm.L \
    leftLowerArm=forearm.L leftHand=hand.L leftUpperLeg=thigh.L leftLowerLeg=shin.L leftFoot=foot.L leftToes=toe.L";
const FINGERS: &str = "leftThumbMetacarpal=thumb1.L leftThumbDistal=thumb3.L leftIndexProximal=index1.L \
    leftMiddleIntermediate=middle2.L leftRingDistal=ring3.L leftLittleProximal=little1.L";

/// How a body differs from `role=name` pairs, which also stand for the right side. No name means no bone.
/// The names are those of `named`, whose nodes have the same numbers.
fn mistakes(anatomy: &Anatomy, named: &Asset, expected: &str) -> Vec<String> {
    let mut mistakes = Vec::new();
    for pair in expected.split_whitespace() {
        let (role, name) = pair.split_once('=').unwrap();
        let right = role.strip_prefix("left").map(|part| format!("right{part}"));
        let right = right.zip(if name.is_empty() { Some(String::new()) } else { sides::swapped(name) });
        for (role, name) in [(role.to_owned(), name.to_owned())].into_iter().chain(right) {
            let bone = anatomy.bone(Role::named(&role).unwrap());
            let found = bone.map_or("", |bone| named.nodes.get(bone.index()).map_or("the new root", |node| &node.name));
            let plain = found.rsplit(':').next().unwrap().replace(' ', "_");
            if !plain.eq_ignore_ascii_case(&name) {
                mistakes.push(format!("{role} is `{found}`, not `{name}`"));
            }
        }
    }
    mistakes
}

/// What is wrong with a humanoid as it is and in these disguises.
fn mistakes_in_disguise(asset: &Asset, expected: &str, facing: Vec3, disguises: &[Disguise]) -> Vec<String> {
    let anatomy = Anatomy::new(asset, &[]);
    let mut all = mistakes(&anatomy, asset, expected);
    if anatomy.facing.distance(facing) > 0.01 {
        all.push(format!("it faces {}", anatomy.facing));
    }
    for seed in 0..2 {
        for &disguise in disguises {
            let (disguised, turn) = disguise.of(asset, &mut Rng::with_seed(seed));
            let anatomy = Anatomy::new(&disguised, &[]);
            let mut found = mistakes(&anatomy, asset, expected);
            if anatomy.facing.angle_between(turn.transform_vector3(facing)) > 0.25 {
                found.push(format!("it faces {}, not {}", anatomy.facing, turn.transform_vector3(facing).normalize()));
            }
            all.extend(found.first().map(|first| format!("{disguise:?} {seed}: {first} ({} in all)", found.len())));
        }
    }
    all
}

#[track_caller]
fn assert_found(rig: &Rig, expected: &str) {
    let mistakes = mistakes_in_disguise(&rig.build(), expected, Vec3::Z, &Disguise::ALL);
    assert!(mistakes.is_empty(), "{mistakes:#?}");
}

#[test]
fn a_bare_skeleton_is_known_by_its_shape() {
    assert_found(&Rig::adult(), ADULT);
    assert_found(&Rig::adult().with_fingers(), &format!("{ADULT} {FINGERS}"));
}

#[test]
fn split_limbs_bend_at_their_real_joints() {
    let mut rig = Rig::adult().with_fingers();
    for (joint, half) in [("forearm.L", "a.L"), ("hand.L", "b.L"), ("shin.L", "c.L"), ("foot.L", "d.L")] {
        rig = rig.split_above(joint, half);
    }
    assert_found(&rig, &format!("{ADULT} {FINGERS}"));
    let anatomy = Anatomy::new(&rig.build(), &[]);
    let shares: Vec<f32> = anatomy.arms[0].twists.iter().map(|twist| twist.share).collect();
    assert!(shares.len() == 2 && shares.iter().all(|share| (share - 0.5).abs() < 1e-4), "{shares:?}");
}

#[test]
fn a_finger_whose_first_bone_is_split_curls_at_its_three_real_joints() {
    let joints = ["index.01.L", "index.01.L.001", "index.02.L", "index.03.L"];
    let places = [0.82, 0.84, 0.86, 0.885].map(|x| [x, 1.44, 0.015]);
    let thumb = [("thumb1.L", [0.755, 1.43, 0.005]), ("thumb2.L", [0.78, 1.42, 0.035])];
    let index: Vec<_> = joints.into_iter().zip(places).collect();
    let asset = Rig::adult().chain("hand.L", &index).chain("hand.L", &thumb).build();
    let anatomy = Anatomy::new(&asset, &[]);
    let found = anatomy.hands[0].fingers[1].joints.iter().map(|&joint| asset.label(joint));
    assert_eq!(found.collect::<Vec<_>>(), [joints[0], joints[2], joints[3]]);
}

#[test]
fn twist_bones_beside_a_limb_are_no_joints() {
    let rig = Rig::adult()
        .chain("arm.L", &[("a.L", [0.2, 1.44, -0.02])])
        .chain("forearm.L", &[("b.L", [0.66, 1.44, -0.023])])
        .chain("thigh.L", &[("c.L", [0.1, 0.72, 0.0])]);
    assert_found(&rig, ADULT);
    let anatomy = Anatomy::new(&rig.build(), &[]);
    assert_eq!([anatomy.arms[1].twists.len(), anatomy.legs[1].limb.twists.len()], [2, 1]);
}

#[test]
fn thighs_may_hang_from_the_spine_and_collar_bones_from_the_neck() {
    assert_found(&Rig::adult().reparent("thigh.L", "spine").reparent("collar.L", "neck"), ADULT);
}

#[test]
fn feet_may_hang_from_the_root() {
    let pole = [("pole.L", [0.1, 0.5, 0.5]), ("pole_tip.L", [0.1, 0.6, 0.5])];
    assert_found(&Rig::adult().reparent("foot.L", "root").chain("root", &pole), ADULT);
}

#[test]
fn hair_skirts_and_wings_are_no_limbs() {
    let hair = [
        ("h1.L", [0.08, 1.72, -0.05]),
        ("h2.L", [0.15, 1.45, -0.12]),
        ("h3.L", [0.17, 1.15, -0.14]),
        ("h4.L", [0.17, 0.9, -0.14]),
    ];
    let skirt = [
        ("s1.L", [0.15, 1.0, 0.05]),
        ("s2.L", [0.2, 0.8, 0.08]),
        ("s3.L", [0.25, 0.6, 0.1]),
        ("s4.L", [0.3, 0.4, 0.12]),
    ];
    let wing = [
        ("w1.L", [0.06, 1.38, -0.12]),
        ("w2.L", [0.5, 1.7, -0.3]),
        ("w3.L", [1.1, 1.6, -0.4]),
        ("w4.L", [1.6, 1.2, -0.4]),
    ];
    assert_found(&Rig::adult().with_fingers().chain("head", &hair).chain("hips", &skirt).chain("chest", &wing), ADULT);
}

/// It faces -Z, as such figures do, so its left is at -X.
#[test]
fn a_figure_of_grouped_boxes_bends_at_its_groups_and_not_at_the_boxes_origins() {
    let rig = Rig::default()
        .chain("", &[("body", [0.0, 0.55, 0.0]), ("head", [0.0, 1.0, 0.0]), ("ear.L", [-0.2, 1.2, 0.0])])
        .chain("body", &[("arm.L", [-0.25, 0.95, 0.0]), ("hand.L", [-0.25, 0.6, 0.0]), ("grip.L", [-0.25, 0.47, 0.0])])
        .chain("body", &[("leg.L", [-0.1, 0.52, 0.0]), ("foot.L", [-0.1, 0.12, 0.0])]);
    let asset = rig.build_of_boxes(&[
        ("body", [[0.18, 0.5, 0.1], [-0.18, 1.0, -0.1]]),
        ("head", [[0.2, 1.0, 0.2], [-0.2, 1.4, -0.2]]),
        ("ear.L", [[-0.6, 1.1, 0.0], [-0.2, 1.3, 0.02]]),
        ("arm.L", [[-0.32, 0.6, 0.07], [-0.18, 1.0, -0.07]]),
        ("hand.L", [[-0.32, 0.42, 0.07], [-0.18, 0.6, -0.07]]),
        ("leg.L", [[-0.18, 0.12, 0.08], [-0.02, 0.52, -0.08]]),
        ("foot.L", [[-0.18, 0.0, 0.08], [-0.02, 0.12, -0.16]]),
    ]);
    let expected =
        "hips=body head=head leftUpperArm=arm.L leftLowerArm= leftHand=hand.L leftUpperLeg=leg.L leftLowerLeg=";
    let mistakes = mistakes_in_disguise(&asset, expected, Vec3::NEG_Z, &[]);
    assert!(mistakes.is_empty(), "{mistakes:#?}");
}

#[test]
fn a_horse_has_legs_and_a_tail_but_no_roles() {
    let horse = Rig::horse().build();
    for disguise in [Disguise::Plain, Disguise::NoMesh] {
        let anatomy = Anatomy::new(&disguise.of(&horse, &mut Rng::with_seed(4)).0, &[]);
        assert!(anatomy.roles.is_none());
        assert_eq!(anatomy.legs.len(), 4);
        assert_eq!(anatomy.trunk.tail.map(|tail| tail.bone), horse.find_node("dock").ok());
    }
}

#[test]
fn corrections_replace_and_remove_roles() {
    let asset = Rig::adult().split_above("hand.L", "cuff.L").build();
    let correct =
        |role: &str, bone: &str| RoleCorrection { role: Role::named(role).unwrap(), bone: asset.find_node(bone).ok() };
    let anatomy = Anatomy::new(&asset, &[correct("leftHand", "cuff.L"), correct("neck", "")]);
    assert_eq!(anatomy.hands[0].wrist, asset.find_node("cuff.L").ok());
    assert_eq!(anatomy.hands[1].wrist, asset.find_node("hand.R").ok());
    assert_eq!(anatomy.bone(Role::Neck), None);
    assert!(Anatomy::new(&asset, &[correct("hips", "")]).roles.is_none());
}

#[test]
fn a_palm_faces_down_in_a_t_with_the_thumb_ahead() {
    for rig in [Rig::adult(), Rig::adult().with_fingers()] {
        for hand in Anatomy::new(&rig.build(), &[]).hands {
            assert!(hand.facing.distance(Vec3::NEG_Y) < 0.05 && hand.across.distance(Vec3::Z) < 0.1, "{hand:?}");
        }
    }
}

#[test]
fn random_trees_have_a_body_of_finite_size() {
    for seed in 0..200 {
        let anatomy = Anatomy::new(&crate::testing::random_tree(&mut Rng::with_seed(seed)), &[]);
        assert!(anatomy.height.is_finite() && anatomy.facing.is_normalized(), "seed {seed}");
    }
}
