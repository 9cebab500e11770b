//! Other people's clips on other people's characters.

use super::measure::Played;
use super::{character, clip_named, error_in_disguise, retargeted};
use crate::body::anatomy::tests::corpus::load;
use crate::body::anatomy::tests::disguise::Disguise;
use crate::body::retarget::Tuning;

const KNIGHT: &str = "corpus/kaykit/characters/Knight.glb";
const LIBRARY: &str = "corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf";
const MANNEQUIN: &str = "corpus/gdquest/mannequiny-0.3.0.glb";
const ROBOT: &str = "corpus/quaternius/robot/RobotExpressive.glb";
const LOOSE_FEET: &str = "samples/humanoids/quaternius/KnightCharacter.fbx";
const CESIUM: &str = "corpus/khronos/CesiumMan/glTF-Binary/CesiumMan.glb";

#[test]
#[ignore = "needs ../shared"]
fn rigs_in_disguise_play_their_own_clips() {
    let mut failures = Vec::new();
    let addon = "corpus/mesh2motion/human-addon-animations.glb";
    for path in [KNIGHT, LIBRARY, MANNEQUIN, ROBOT, LOOSE_FEET, CESIUM, addon, "corpus/ozz/locomotions.fbx"] {
        let source = character(load(path));
        for disguise in [Disguise::Plain, Disguise::APose] {
            let (error, place) = error_in_disguise(&source, disguise, 25);
            println!("{path} {disguise:?}: {:.2}% at {place}", error * 100.0);
            failures.extend((error > 0.015).then_some(path));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn every_walk_carries_over_to_every_character() {
    let walks = [
        (KNIGHT, "Walking_A"),
        (LIBRARY, "Walk_Loop"),
        (LOOSE_FEET, "Walking"),
        (CESIUM, ""),
        ("corpus/ozz/locomotions.fbx", "walk"),
        ("samples/bvh/cmu_12_01_walk.bvh", ""),
    ];
    let others = ["corpus/vrm/Crimsom.vrm", "corpus/ozz/arnaud.fbx", "samples/humanoids/rocketbox/Male_Adult_01.fbx"];
    let paths = [KNIGHT, LIBRARY, MANNEQUIN, ROBOT, LOOSE_FEET, CESIUM].into_iter().chain(others);
    let targets: Vec<_> = paths.map(|path| (path, character(load(path)))).collect();
    let mut failures = Vec::new();
    for (from, name) in walks {
        let source = character(load(from));
        let clip = clip_named(&source, name);
        let own = Played::new(&source, clip);
        for (to, target) in
            targets.iter().filter(|(to, _)| *to != from && !(to.contains("ozz") && from.contains("ozz")))
        {
            let played = retargeted(&source, clip, target, Tuning::default());
            // Arms then go round a belly, and a toy's walk is toned down for an adult. Other legs stay as they are.
            let angles = retargeted(&source, clip, target, Tuning { is_as_authored: true, ..Tuning::default() });
            let has_toy = [&source, target].iter().any(|body| body.solids().toy_share > 0.5);
            let legs = if has_toy { &angles } else { &played };
            let soles =
                played.sole_heights().into_iter().skip(1).fold(0.0_f32, |worst, height| worst.max(height.abs()));
            let errors = [
                angles.limb_error(&own).max(legs.leg_error(&own)),
                angles.palm_error(&own),
                played.stretch() * 100.0,
                soles * 100.0,
                played.extra_drift(&own) * 100.0,
            ];
            let file = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
            let row = format!("{:.14} on {:.14}: {errors:.2?}", file(from), file(to));
            println!("{row}");
            // Degrees, degrees, and per cent of a bone, of the height and of a leg.
            failures.extend(
                errors.iter().zip([8.0, 25.0, 0.2, 2.0, 2.0]).any(|(&error, most)| error > most).then_some(row),
            );
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
