use super::*;
use crate::damage::character::Character;
use crate::support::shared;

/// A folder with `bad/model.glb`: the hero after an edit of each of its skinned primitives.
fn damaged(edit: impl Fn(&mut Character, usize, usize)) -> Folder {
    let mut hero = Character::of("demo:hero.glb", "idle", "walk");
    for node in hero.skinned_nodes() {
        for part in 0..hero.parts(node) {
            edit(&mut hero, node, part);
        }
    }
    let folder = Folder::new();
    hero.write(&folder, "bad");
    folder
}

/// Gives half of each vertex in a box to a bone.
fn repainted(role: &'static str, low: [f32; 3], high: [f32; 3]) -> Folder {
    damaged(|hero, node, part| {
        let mut joints = hero.attribute(node, part, "JOINTS_0");
        let mut weights = hero.attribute(node, part, "WEIGHTS_0");
        let joint = hero.joint(node, hero.bone(role)).unwrap();
        for (vertex, place) in hero.positions(node, part).into_iter().enumerate() {
            if place.cmpge(low.into()).all() && place.cmple(high.into()).all() {
                joints[vertex] = vec![joints[vertex][0], joint, 0.0, 0.0];
                weights[vertex] = vec![0.5, 0.5, 0.0, 0.0];
            }
        }
        hero.set_attribute(node, part, "JOINTS_0", &joints);
        hero.set_attribute(node, part, "WEIGHTS_0", &weights);
    })
}

fn ribs_on_the_arm() -> Folder {
    repainted("leftUpperArm", [0.06, 1.0, -1.0], [0.22, 1.4, 1.0])
}

#[test]
fn weights_that_bleed_or_differ_between_the_sides_are_found_and_sound_ones_are_not() {
    assert_eq!(codes(&ribs_on_the_arm(), "bad/model.glb --clip idle"), ["bleeding-weights", "uneven-weights"]);
    let loose_calf = repainted("rightUpperLeg", [-0.3, 0.15, -1.0], [-0.01, 0.45, 1.0]);
    assert_eq!(codes(&loose_calf, "bad/model.glb --clip idle"), ["uneven-weights"]);
    assert_eq!(codes(&Folder::new(), "demo:hero.glb --clip idle"), [""; 0]);
}

#[test]
fn scrambled_normals_are_found() {
    let folder = damaged(|hero, node, part| {
        let mut normals = hero.attribute(node, part, "NORMAL");
        fastrand::Rng::with_seed(1).shuffle(&mut normals);
        hero.set_attribute(node, part, "NORMAL", &normals);
    });
    assert_eq!(codes(&folder, "bad/model.glb --clip idle"), ["scrambled-normals"]);
}

#[test]
fn the_range_of_motion_raises_the_arms_and_squats_on_feet_that_stay() {
    let folder = scene("demo:hero.glb", "");
    let at = |second: f32| pose(&folder, "range_of_motion", second * 30.0, "--range-of-motion");
    let [standing, raised, squatting] = [0.0, 0.5, 13.5].map(at);
    for hand in ["hand.L", "hand.R"] {
        assert!(place(&raised, hand).y > place(&standing, "head").y + 0.15);
    }
    assert!(place(&squatting, "hips").y < place(&standing, "hips").y - 0.3);
    assert_near(place(&squatting, "foot.L"), place(&standing, "foot.L"), 1e-4);
    folder.run("info demo:bat.glb --range-of-motion").refuses(&["only a humanoid"]);
}

#[test]
fn the_heat_map_and_a_report_show_bad_weights_in_a_pose_that_pulls_them() {
    let folder = ribs_on_the_arm();
    let red = |model: &str| {
        let view = "--size 200x200 --quality low --view front --overlay stretch -o out.png";
        folder.run(&format!("shot {model} --range-of-motion --clip range_of_motion --time 0.5 {view}")).exits(0);
        folder.image("out.png").pixels().filter(|pixel| pixel[0] > 120 && pixel[0] / 2 > pixel[1]).count()
    };
    let [sound, bad] = ["demo:hero.glb", "bad/model.glb"].map(red);
    assert!(bad > sound + 30, "{sound} {bad}");

    Character::of("demo:hero.glb", "idle", "walk").write(&folder, "good");
    folder.run("diff good/model.glb bad/model.glb --report report").exits(1);
    let page = folder.read("report/index.html");
    assert!(page.contains("that moves them by up to") && page.contains("range_of_motion, frame"));
}

#[test]
#[ignore = "needs ../shared"]
fn of_two_real_exports_only_the_badly_weighted_one_has_findings_of_its_weights() {
    let of_weights = |name: &str| {
        let file = shared(&format!("harder/humanoids/rigify/{name}.glb"));
        let mut codes = codes(&Folder::new(), file.to_str().unwrap());
        codes.retain(|code| code.ends_with("-weights"));
        codes
    };
    assert_eq!(of_weights("bad_weights"), ["bleeding-weights", "uneven-weights"]);
    assert_eq!(of_weights("full"), [""; 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn hair_a_round_belly_and_feet_that_hang_from_the_root_are_no_faults_of_the_skin() {
    for model in [
        "samples/humanoids/rocketbox/Male_Adult_01.fbx",
        "harder/humanoids/mesh2motion/human-bunny.glb",
        "samples/humanoids/quaternius/KnightCharacter.fbx",
    ] {
        let codes = codes(&Folder::new(), shared(model).to_str().unwrap());
        for code in ["scrambled-normals", "bleeding-weights", "uneven-weights"] {
            assert!(!codes.iter().any(|found| found == code), "{model}: {code}");
        }
    }
}
