//! Other people's rigs. The expected roles are read from their authors' names.

use std::path::Path;

use fastrand::Rng;
use glam::Vec3;

use super::disguise::Disguise;
use super::mistakes_in_disguise;
use crate::asset::Asset;
use crate::body::anatomy::Anatomy;

pub(crate) fn load(path: &str) -> Asset {
    crate::asset::import::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)).unwrap()
}

/// `role=name` pairs from names in the order of these roles. `?` leaves a role out, and `-` says that there is none.
fn roles(names: &str) -> String {
    const ORDER: &str = "hips neck head leftShoulder leftUpperArm leftLowerArm leftHand leftUpperLeg leftLowerLeg \
        leftFoot leftToes leftThumbDistal leftIndexProximal leftMiddleProximal leftLittleDistal";
    let pairs = ORDER.split_whitespace().zip(names.split_whitespace()).filter(|&(_, name)| name != "?");
    pairs.map(|(role, name)| format!("{role}={} ", if name == "-" { "" } else { name })).collect()
}

const MIXAMO: &str = "Neck Head LeftShoulder LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot";
const UNREAL: &str = "pelvis neck_01 head clavicle_l upperarm_l lowerarm_l hand_l thigh_l calf_l foot_l ball_l \
    thumb_03_l index_01_l middle_01_l pinky_03_l";
const ROBOT: &str =
    "Body Neck Head Shoulder.L UpperArm.L LowerArm.L ? UpperLeg.L LowerLeg.L Foot.L ? ? Index.L Middle1.L";

fn humanoids() -> Vec<(&'static str, String)> {
    let ozz = format!("? {MIXAMO} LeftFootThumb1 LeftHandThumb3 LeftHandIndex1 LeftHandMiddle1");
    let khronos = "leg_joint_L_1 leg_joint_L_2 leg_joint_L_3 leg_joint_L_5";
    let boy = MIXAMO.split(' ').map(|name| format!("HIKCharacterNode1_{name} ")).collect::<String>();
    let maya = MIXAMO.split(' ').map(|name| format!("Character1_{name} ")).collect::<String>();
    vec![
        ("corpus/gameplay3d/scene.fbx", format!("HIKCharacterNode1_Hips {boy}")),
        ("corpus/gdquest/mannequiny-0.3.0.glb", UNREAL.replace("pinky_03_l", "-").replace("_l", ".l")),
        ("corpus/kaykit/characters/Knight.glb", "hips - head - upperarm.l lowerarm.l wrist.l upperleg.l lowerleg.l foot.l toes.l - -".into()),
        (
            "corpus/khronos/CesiumMan/glTF-Binary/CesiumMan.glb",
            format!("Skeleton_torso_joint_1 Skeleton_neck_joint_1 Skeleton_neck_joint_2 - ? ? ? {khronos}"),
        ),
        (
            "corpus/khronos/RiggedFigure/glTF-Binary/RiggedFigure.glb",
            format!("torso_joint_1 neck_joint_1 neck_joint_2 - arm_joint_L_1 arm_joint_L_2 arm_joint_L_3 {khronos}"),
        ),
        ("corpus/mesh2motion/human-male.glb", UNREAL.into()),
        ("corpus/mesh2motion/human-addon-animations.glb", UNREAL.into()),
        ("corpus/mesh2motion/rig-human.glb", UNREAL.into()),
        ("corpus/ozz/arnaud.fbx", ozz.clone()),
        ("corpus/ozz/locomotions.fbx", ozz),
        ("corpus/quaternius/robot/Robot.fbx", ROBOT.into()),
        ("corpus/quaternius/robot/RobotExpressive.glb", ROBOT.into()),
        (
            "corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf",
            "DEF-hips DEF-neck DEF-head DEF-shoulder.L DEF-upper_arm.L DEF-forearm.L DEF-hand.L DEF-thigh.L DEF-shin.L \
             DEF-foot.L DEF-toe.L DEF-thumb.03.L DEF-f_index.01.L DEF-f_middle.01.L DEF-f_pinky.03.L"
                .into(),
        ),
        ("corpus/ufbx/maya_human_ik_7400_ascii.fbx", format!("Character1_Hips {maya}")),
        ("corpus/vrm/Crimsom.vrm", format!("Hips {MIXAMO} LeftToeBase LeftHandThumb3 LeftHandIndex1 LeftHandMiddle1 LeftHandPinky3")),
        (
            "corpus/vrm/test.vrma",
            "hips neck head leftShoulder leftUpperArm leftLowerArm leftHand leftUpperLeg leftLowerLeg leftFoot leftToes \
             leftThumbDistal leftIndexProximal leftMiddleProximal leftLittleDistal"
                .into(),
        ),
        ("samples/vrma/idle_loop.vrma", "root neck_1 ? l_shoulder l_up_arm l_low_arm l_hand l_up_leg l_low_leg l_foot l_toes".into()),
        (
            "samples/humanoids/quaternius/KnightCharacter.fbx",
            "Body Neck Head Shoulder.L UpperArm.L LowerArm.L Palm.L UpperLeg.L LowerLeg.L Foot.L".into(),
        ),
        (
            "samples/humanoids/rocketbox/Male_Adult_01.fbx",
            "Bip01_Pelvis Bip01_Neck Bip01_Head Bip01_L_Clavicle Bip01_L_UpperArm Bip01_L_Forearm Bip01_L_Hand \
             Bip01_L_Thigh Bip01_L_Calf Bip01_L_Foot Bip01_L_Toe0 Bip01_L_Finger02 Bip01_L_Finger1 Bip01_L_Finger2 \
             Bip01_L_Finger42"
                .into(),
        ),
        (
            "samples/bvh/arms_down_yxz_crlf.bvh",
            "Hips Neck Head LeftCollar LeftShoulder LeftElbow LeftWrist LeftHip LeftKnee LeftAnkle LeftToe".into(),
        ),
        ("samples/bvh/cmu_12_01_walk.bvh", format!("Hips {MIXAMO} LeftToeBase ? LeftHandIndex1")),
        ("samples/bvh/yup_rest_zup_motion.bvh", format!("Hips {MIXAMO} ? LeftHandThumb3 LeftHandIndex1 LeftHandMiddle1 LeftHandPinky3")),
    ]
}

#[test]
#[ignore = "needs ../shared"]
fn every_humanoid_is_found_as_shipped_and_in_disguise() {
    let mut mistakes = Vec::new();
    for (path, names) in humanoids() {
        let facing = if path.ends_with(".vrm") { Vec3::NEG_Z } else { Vec3::Z };
        let found = mistakes_in_disguise(&load(path), &roles(&names), facing, &Disguise::ALL);
        mistakes.extend(found.into_iter().map(|mistake| format!("{path}: {mistake}")));
    }
    assert!(mistakes.is_empty(), "{mistakes:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn figures_of_boxes_are_humanoids_with_limbs_of_one_piece() {
    for path in ["corpus/kenney/blocky/character-a.glb", "corpus/kenney/platformer/character.glb"] {
        let expected = "leftUpperArm=arm-left leftLowerArm= leftUpperLeg=leg-left leftFoot=";
        let mistakes = mistakes_in_disguise(&load(path), expected, Vec3::Z, &[]);
        assert!(mistakes.is_empty(), "{path}: {mistakes:#?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn animals_have_their_legs_and_no_roles() {
    for (path, legs) in [
        ("corpus/khronos/Fox/glTF-Binary/Fox.glb", 4),
        ("corpus/mesh2motion/bird-animations.glb", 2),
        ("corpus/mesh2motion/snake-animations.glb", 0),
        ("samples/bvh/rotation_first_root.bvh", 0),
    ] {
        let asset = load(path);
        let disguised =
            [Disguise::Plain, Disguise::NoMesh].map(|disguise| disguise.of(&asset, &mut Rng::with_seed(1)).0);
        for (place, asset) in [&asset].into_iter().chain(&disguised).enumerate() {
            let anatomy = Anatomy::new(asset, &[]);
            assert!(anatomy.roles.is_none(), "{path} {place}");
            assert_eq!(anatomy.legs.len(), legs, "{path} {place}");
            assert!(legs == 0 || anatomy.trunk.tail.is_some(), "{path} {place}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn an_animal_in_disguise_has_the_same_legs_and_front() {
    let mut wrong = Vec::new();
    for path in [
        "corpus/khronos/Fox/glTF-Binary/Fox.glb",
        "harder/animals/mesh2motion/fox-animations.glb",
        "harder/animals/mesh2motion/fox-panda.glb",
        "harder/animals/quaternius/Cat.fbx",
        "harder/animals/quaternius/Cow.fbx",
        "harder/animals/quaternius/Triceratops.fbx",
    ] {
        let asset = load(path);
        let tops = |anatomy: &Anatomy| -> Vec<_> {
            anatomy.quadruped.iter().flat_map(|animal| &animal.legs).map(|leg| (leg.top(), leg.foot)).collect()
        };
        let named = tops(&Anatomy::new(&asset, &[]));
        assert_eq!(named.len(), 4, "{path}");
        for disguise in [Disguise::Plain, Disguise::NoMesh] {
            for seed in 0..4 {
                let found = tops(&Anatomy::new(&disguise.of(&asset, &mut Rng::with_seed(seed)).0, &[]));
                wrong.extend((found != named).then(|| format!("{path} {disguise:?} {seed}: {found:?} for {named:?}")));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
