//! Other authors' characters, clips and weapons, each of which shows a kind of fault.

use rigscope::glam::{Vec3, vec3};
use rigscope::{Moment, Scene};

use super::Armed;
use super::acting::{self, Arm};
use super::clear::{assert_nothing_of, clippings};
use crate::support::{Folder, node, origin, points, shared, world};

/// A scene of a shared character with a shared library's clips and a shared weapon, as `a.toml`.
pub(super) fn write_shared(folder: &Folder, model: &str, weapon: &str) {
    let library = shared(ADULT);
    let [model, weapon] = [model, weapon].map(shared);
    let clips = if model == library { String::new() } else { format!("animations = [{library:?}]") };
    folder.write("a.toml", format!("format = 1\nmodel = {model:?}\n{clips}\nprops.weapon.use = {weapon:?}"));
}

pub(super) const ADULT: &str = "corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf";
pub(super) const ROBOT: &str = "corpus/quaternius/robot/RobotExpressive.glb";
pub(super) const RABBIT: &str = "harder/humanoids/mesh2motion/human-bunny.glb";
/// He has a large head and small hands, and faces −Z.
const BOY: &str = "corpus/vrm/Crimsom.vrm";
const BOYS_BONE: &str = "vis_char_001_fbx:mixamorig:";

#[test]
#[ignore = "needs ../shared"]
fn nothing_thin_goes_through_a_shield() {
    let folder = Folder::new();
    for (model, shield, clip) in [
        (ADULT, "kaykit/shield_square.gltf", "Jump_Start"),
        (ADULT, "quaternius/Shield_Heater.fbx", "Jump_Loop"),
        (RABBIT, "quaternius/Shield_Heater.fbx", "Punch_Jab"),
    ] {
        write_shared(&folder, model, &format!("samples/props/{shield}"));
        assert_eq!(clippings(&folder, &format!("a.toml --clip {clip}")), "", "{clip}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn an_arm_that_gives_way_stays_above_the_floor() {
    let folder = Folder::new();
    write_shared(&folder, ROBOT, "samples/props/base-mesh/sword.glb");
    for clip in ["Sword_Attack", "Fixing_Kneeling"] {
        assert_nothing_of("through-floor", &folder, &format!("a.toml --clip {clip}"));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_weapon_stays_above_the_floor_though_the_clip_has_the_head_in_it() {
    let folder = Folder::new();
    write_shared(&folder, ROBOT, "samples/props/quaternius/Shield_Heater.fbx");
    assert_eq!(super::faults(&folder, "a.toml --clip Death", "weapon"), [""; 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn a_weapon_stays_above_the_floor_though_its_bearer_falls_half_into_it() {
    let folder = Folder::new();
    for weapon in ["Shield_Heater.fbx", "assault-rifle.glb"] {
        write_shared(&folder, "corpus/kenney/blocky/character-a.glb", &format!("samples/props/quaternius/{weapon}"));
        assert_eq!(super::faults(&folder, "a.toml --clip die", "weapon"), [""; 0], "{weapon}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_thumb_that_hangs_beside_its_wrist_grips_where_the_hand_is() {
    let folder = Folder::new();
    write_shared(&folder, ROBOT, "samples/props/base-mesh/sword.glb");
    let scene = Scene::open(folder.path("a.toml")).unwrap();
    let moments = [Moment::default(), Moment::of(scene.find_clip("Sitting_Exit").unwrap(), 0.25)];
    let [rest, posed] = moments.map(|moment| {
        let frame = scene.evaluate(moment);
        let [thumb, wrist] = ["Thumb.R", "Palm3.R"].map(|name| frame.nodes()[scene.find_node(name).unwrap()]);
        (wrist.inverse() * thumb).to_scale_rotation_translation().1
    });
    assert!(rest.angle_between(posed) < 0.02, "{rest} {posed}");
}

#[test]
#[ignore = "needs ../shared"]
fn arms_do_not_twitch_in_a_calm_clip() {
    let folder = Folder::new();
    for (model, weapon, bone) in [(ADULT, "assault-rifle.glb", "DEF-upper_arm.R"), (RABBIT, "Spear.fbx", "upperarm_r")]
    {
        write_shared(&folder, model, &format!("samples/props/quaternius/{weapon}"));
        let scene = Scene::open(folder.path("a.toml")).unwrap();
        let clip = scene.find_clip("Pistol_Idle_Loop").unwrap();
        let turn = |frame: u8| {
            let pose = scene.evaluate(Moment::of(clip, f64::from(frame) / 24.0));
            pose.nodes()[scene.find_node(bone).unwrap()].to_scale_rotation_translation().1
        };
        let longest = (0..40).map(|frame| turn(frame).angle_between(turn(frame + 1))).fold(0.0, f32::max);
        assert!(longest.to_degrees() < 2.5, "{weapon}: {}°", longest.to_degrees());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn an_arm_of_one_piece_aims_a_long_gun_with_its_sights_up() {
    let folder = Folder::new();
    let armed = super::builds::armed(&folder, "corpus/kenney/blocky/character-a.glb", ADULT, "rifle");
    let frame = armed.at("Pistol_Aim_Neutral", 0.1, false);
    let [ahead, up] =
        [(Vec3::X, Vec3::Z), (Vec3::Y, Vec3::Y)].map(|(own, wanted)| super::degrees(armed.axis(&frame, own), wanted));
    assert!(ahead < 3.0 && up < 35.0, "{ahead}° off its line, and rolled by {up}°");
}

#[test]
#[ignore = "needs ../shared"]
fn the_forearm_passes_behind_the_rim_of_a_curved_shield() {
    let folder = Folder::new();
    let shield = shared("harder/props/apirozkov1988/shield.gltf");
    folder.write("a.toml", format!("format = 1\nmodel = 'demo:hero.glb'\nprops.shield.use = {shield:?}"));
    let scene = Scene::open(folder.path("a.toml")).unwrap();
    let frame = scene.evaluate(Moment::default());
    let [elbow, wrist] =
        ["forearm.L", "hand.L"].map(|name| Vec3::from(frame.nodes()[scene.find_node(name).unwrap()].translation));
    folder.run(&format!("export {} -o shield.glb", shield.display())).exits(0);
    let pose = folder.run("pose shield.glb --vertices --json").json();
    // The model faces +Z.
    let ahead = frame.prop(0).transform_vector3(Vec3::Z).normalize();
    let along = (elbow - wrist).normalize();
    let outwards = ahead.reject_from_normalized(along).normalize();
    let offsets = crate::support::points(&pose["meshes"][0]["positions"])
        .into_iter()
        .map(|point| frame.prop(0).transform_point3(point) - wrist);
    let over_forearm = offsets.filter(|offset| offset.dot(along.cross(outwards)).abs() < 0.04);
    let rim = over_forearm.max_by(|a, b| a.dot(along).total_cmp(&b.dot(along))).unwrap();
    assert!(rim.dot(along) > 0.1 && rim.dot(outwards) > 0.0, "{} {}", rim.dot(along), rim.dot(outwards));
}

#[test]
#[ignore = "needs ../shared"]
fn a_person_draws_a_toys_flat_bow_nearly_upright_with_hooked_fingers() {
    let folder = Folder::new();
    let clips = shared("harder/clips/kaykit/Med_CombatRanged.glb");
    let keys = format!("model = 'demo:hero.glb'\nanimations = [{clips:?}]\nprops.bow.use = 'demo:bow.glb'");
    folder.write("a.toml", format!("format = 1\n{keys}"));
    let armed = Armed { scene: Scene::open(folder.path("a.toml")).unwrap(), weapon: "bow" };
    let frame = armed.at("Rig_Medium|Ranged_Bow_Aiming_Idle", 0.9, false);
    assert!(armed.axis(&frame, Vec3::Y).y.abs() > 0.8, "{}", armed.axis(&frame, Vec3::Y));
    let span = |frame: &rigscope::Frame| armed.bone(frame, "index_3.R").distance(armed.bone(frame, "hand.R"));
    assert!(span(&frame) < 0.85 * span(&armed.scene.evaluate(Moment::default())));
}

#[test]
#[ignore = "needs ../shared"]
fn a_close_up_of_a_gun_leaves_out_what_its_file_has_parked_far_away() {
    let folder = Folder::new();
    let gun = shared("harder/rigged-props/quaternius/Revolver.fbx");
    let options = format!("--attach {} --focus Revolver --size 64x64 --view top", gun.display());
    folder.run(&format!("shot demo:hero.glb {options} -o a.png")).exits(0);
    let picture = image::open(folder.path("a.png")).unwrap().into_rgb8();
    let lit = picture.pixels().filter(|pixel| pixel.0.iter().all(|&part| part > 120)).count();
    assert!(lit > 100, "{lit} pixels");
}

#[test]
#[ignore = "needs ../shared"]
fn an_arm_does_not_jump_to_the_other_side_of_its_stance() {
    let [model, clips] =
        ["samples/humanoids/rocketbox/Male_Adult_01.fbx", "corpus/kaykit/characters/Knight.glb"].map(shared);
    for (weapon, clip) in [("Shield_Round", "2H_Melee_Attack_Spinning"), ("Scythe", "2H_Melee_Attack_Chop")] {
        let weapon = shared(&format!("samples/props/quaternius/{weapon}.fbx"));
        let scene = Scene::builder(&model).animations(&clips).fit(weapon).open().unwrap();
        let index = scene.find_clip(clip).unwrap();
        let (_, duration) = scene.clips().nth(index).unwrap();
        let turn = |frame: u32| {
            let pose = scene.evaluate(Moment::of(index, f64::from(frame) / 30.0));
            let [chest, arm] =
                ["Bip01 Spine2", "Bip01 L UpperArm"].map(|name| pose.nodes()[scene.find_node(name).unwrap()]);
            (chest.inverse() * arm).to_scale_rotation_translation().1
        };
        let longest =
            (0..(duration * 30.0) as u32).map(|frame| turn(frame).angle_between(turn(frame + 1))).fold(0.0, f32::max);
        assert!(longest.to_degrees() < 75.0, "{clip}: {}°", longest.to_degrees());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn no_leg_goes_between_the_limb_and_the_string_of_a_crossbow() {
    let [model, clips, crossbow] = [
        "corpus/gdquest/mannequiny-0.3.0.glb",
        "corpus/mesh2motion/human-addon-animations.glb",
        "harder/props/green-eyesman/crossbow.gltf",
    ]
    .map(shared);
    let folder = Folder::new();
    folder.write(
        "a.toml",
        format!("format = 1\nmodel = {model:?}\nanimations = [{clips:?}]\nprops.a.use = {crossbow:?}"),
    );
    let clip = Scene::open(folder.path("a.toml")).unwrap().find_clip("Idle Listening").unwrap();
    assert_eq!(clippings(&folder, &format!("a.toml --clip-index {clip}")), "");
}

#[test]
#[ignore = "needs ../shared"]
fn no_leg_goes_between_a_bow_and_its_string() {
    let folder = Folder::new();
    write_shared(&folder, "harder/clips/stride/mannequinModel.fbx", "samples/props/quaternius/Bow_Wooden.fbx");
    for clip in ["Fixing_Kneeling", "Swim_Fwd_Loop"] {
        assert_eq!(clippings(&folder, &format!("a.toml --clip {clip}")), "", "{clip}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_toy_that_aims_down_keeps_a_long_barrel_out_of_the_floor() {
    let folder = Folder::new();
    write_shared(&folder, "corpus/kaykit/characters/Knight.glb", "harder/props/britdawgmasterfunk/870_shotgun.glb");
    assert_nothing_of("through-floor", &folder, "a.toml --hide *Sword* --hide *Shield* --clip Pistol_Aim_Down");
    // This one has a bipod, which scrapes the floor even while it is level.
    write_shared(&folder, "corpus/kenney/platformer/character.glb", "harder/props/goldbergr/negev.glb");
    folder.write("a.toml", folder.read("a.toml") + "\ncheck.thresholds.through-floor = 0.05");
    assert_nothing_of("through-floor", &folder, "a.toml --clip Pistol_Aim_Down");
}

#[test]
#[ignore = "needs ../shared"]
fn a_launcher_that_kicks_up_stays_out_of_the_shoulder() {
    let folder = Folder::new();
    write_shared(
        &folder,
        "samples/humanoids/rocketbox/Male_Adult_01.fbx",
        "harder/props/kenney/rocketlauncherModern.obj",
    );
    let clips = shared("harder/clips/kaykit/Med_CombatRanged.glb");
    let arguments = format!("a.toml --animations {} --clip Rig_Medium|Ranged_1H_Shoot", clips.display());
    assert_eq!(clippings(&folder, &arguments), "");
}

#[test]
#[ignore = "needs ../shared"]
fn a_tall_shield_stands_on_edge_in_a_low_guard() {
    let folder = Folder::new();
    for model in [ADULT, ROBOT] {
        write_shared(&folder, model, "samples/props/kaykit/shield_square.gltf");
        let pose = folder.run("pose a.toml --clip Sword_Idle --time 0.3 --json").json();
        let face = world(&pose["props"]["weapon"]).transform_vector3(Vec3::Z).normalize();
        assert!(face.y.abs() < 0.25, "{model}: {face}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_string_is_drawn_beside_a_large_head_and_stays_drawn_until_it_is_loosed() {
    let folder = Folder::new();
    let anchored = Arm { upper: vec3(-0.5, 0.2, -1.0), forearm: vec3(0.3, 0.15, 1.0), thumb: Vec3::Y };
    let nocking = Arm { upper: vec3(-0.2, 0.0, 1.0), forearm: vec3(0.6, 0.1, 1.0), thumb: Vec3::Y };
    let flung = Arm { upper: vec3(0.0, 0.2, -1.0), forearm: vec3(-0.8, 0.3, 1.0), thumb: Vec3::Y };
    let drawing =
        |time: f32| nocking.lerp(anchored, (time / 0.5).min(1.0)).lerp(flung, ((time - 0.8) / 0.1).clamp(0.0, 1.0));
    folder
        .write("bow_shot.bvh", acting::turned_clip(-70.0, |_| 0.0, |time| [Arm::pointing(-8.0, 16.0), drawing(time)]));
    let keys = format!("model = {:?}\nanimations = ['bow_shot.bvh']\nprops.bow.use = 'demo:bow.glb'", shared(BOY));
    folder.write("a.toml", format!("format = 1\n{keys}"));
    let head = |pose: &serde_json::Value| origin(node(pose, &format!("{BOYS_BONE}Head")));

    let rest = folder.run("pose a.toml --as-authored --vertices --json").json();
    let skin = points(&rest["meshes"][0]["positions"]).into_iter().map(|point| point - head(&rest));
    let jaw = skin.filter(|offset| (0.04..0.08).contains(&offset.y)).map(|offset| offset.x).fold(0.0, f32::max);
    let pose = folder.run("pose a.toml --clip bow_shot --time 0.75 --json").json();
    let nock = super::nock(&pose) - head(&pose);
    assert!(nock.x > jaw && nock.z > -0.2, "{nock} beside {jaw}");
}

#[test]
#[ignore = "needs ../shared"]
fn fingers_curl_around_a_deep_stock() {
    let folder = Folder::new();
    write_shared(&folder, BOY, "samples/props/kenney/shotgun.obj");
    let [open, closed] = ["--bind-pose", "--clip Pistol_Aim_Neutral"].map(|moment| {
        let pose = folder.run(&format!("pose a.toml {moment} --json")).json();
        move |bone: &str| origin(node(&pose, &format!("{BOYS_BONE}{bone}")))
    });
    let span = |place: &dyn Fn(&str) -> Vec3| place("RightHandRing4").distance(place("RightHandRing1"));
    assert!(span(&closed) < 0.9 * span(&open), "{} {}", span(&closed), span(&open));
}
