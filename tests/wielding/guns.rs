//! Guns aim, and are carried in both hands.

use rigscope::glam::{Vec3, vec3};
use rigscope::{Frame, Moment, Scene};

use super::acting::{self, Arm};
use super::{Armed, degrees, faults};
use crate::support::{Folder, assert_near, node, origin};

/// How far the off hand's palm is from the underside of the rifle's barrel.
fn off_the_fore_end(armed: &Armed, frame: &Frame) -> f32 {
    let palm = frame.socket(armed.scene.find_socket("left_hand").unwrap()).translation;
    let on_rifle = armed.weapon(frame).inverse().transform_point3(palm.into());
    on_rifle.distance(vec3(on_rifle.x.clamp(0.05, 0.4), 0.035, 0.0))
}

#[test]
fn a_barrel_points_ahead_in_a_clip_that_aims_ahead_and_check_tells_when_it_does_not() {
    let folder = Folder::new();
    for gun in ["pistol", "rifle"] {
        let armed = Armed::new(&folder, gun, &[("nameless", acting::aim())], "", "");
        for frame in [false, true].into_iter().flat_map(|mirror| armed.through("nameless", mirror)) {
            assert!(degrees(armed.axis(&frame, Vec3::X), Vec3::Z) < 1.0, "{gun}: {}", armed.axis(&frame, Vec3::X));
        }
        assert_eq!(faults(&folder, "a.toml --clip nameless", gun), [""; 0]);
        assert!(faults(&folder, "a.toml --clip nameless --as-authored", gun).contains(&"aim-error".to_owned()));
    }
}

#[test]
fn a_stock_sits_in_the_shoulder_unless_the_scene_says_no() {
    let folder = Folder::new();
    let gap = |keys: &str| {
        let armed = Armed::new(&folder, "rifle", &[("aim", acting::aim())], "", keys);
        let frame = armed.at("aim", 0.5, false);
        armed.weapon(&frame).transform_point3(vec3(-0.25, 0.01, 0.0)).distance(armed.bone(&frame, "upper_arm.R"))
    };
    assert!(gap("") < 0.14 && gap("shoulder = false") > gap("") + 0.03, "{} {}", gap(""), gap("shoulder = false"));
}

#[test]
fn recoil_stays_and_a_clip_that_aims_up_still_does_unless_the_scene_gives_its_direction() {
    let folder = Folder::new();
    let clips = [("shoot", acting::shot()), ("aim", acting::right_arm(|_| Arm::pointing(6.0, 40.0)))];
    let armed = Armed::new(&folder, "pistol", &clips, "", "");
    let barrel = |armed: &Armed, clip: &str, time: f64| armed.axis(&armed.at(clip, time, false), Vec3::X);
    for time in [0.0, 0.25, 0.7] {
        assert!(degrees(barrel(&armed, "shoot", time), Vec3::Z) < 1.0, "{time}");
    }
    assert!(
        (barrel(&armed, "shoot", 0.4).y.asin().to_degrees() - 20.0).abs() < 2.0,
        "{}",
        barrel(&armed, "shoot", 0.4)
    );
    let up = barrel(&armed, "aim", 0.5);
    assert!(up.x.abs() < 0.02 && (up.y.asin().to_degrees() - 40.0).abs() < 12.0, "{up}");

    let armed = Armed::new(&folder, "pistol", &clips, "", "[actions.aim]\ndirection = [30, 0]");
    assert!(degrees(barrel(&armed, "aim", 0.5), vec3(0.5, 0.0, 0.866)) < 1.0, "{}", barrel(&armed, "aim", 0.5));
}

#[test]
fn a_gun_or_a_bow_points_at_a_target_from_any_clip_on_any_side_and_the_feet_stay() {
    let folder = Folder::new();
    let placement = "[placement]\ntranslation = [1, 0, -1]\nrotation = [0, 20, 0]\nscale = 1.1";
    for (weapon, bore, target, clip) in [
        ("pistol", vec3(0.0, 0.03, 0.0), vec3(3.5, 2.6, 2.0), "aim"),
        ("rifle", vec3(0.0, 0.044, 0.0), vec3(0.0, 0.4, 3.0), "run"),
        ("bow", Vec3::ZERO, vec3(4.0, 4.0, 9.0), "idle"),
        ("rifle", vec3(0.0, 0.044, 0.0), vec3(1.0, 1.5, -7.0), "idle"),
    ] {
        let clips = [("aim", acting::aim())];
        let plain = Armed::new(&folder, weapon, &clips, "", placement);
        let armed = Armed::new(&folder, weapon, &clips, &format!("aim = {:?}", target.to_array()), placement);
        for mirror in [false, true] {
            for (frame, unaimed) in armed.through(clip, mirror).iter().zip(plain.through(clip, mirror)) {
                let miss = degrees(armed.axis(frame, Vec3::X), target - armed.weapon(frame).transform_point3(bore));
                assert!(miss < 1.0, "{weapon} in {clip}, {mirror}: {miss}");
                if target.z > 0.0 {
                    assert_near(armed.bone(frame, "foot.L"), plain.bone(&unaimed, "foot.L"), 1e-5);
                }
            }
        }
    }
}

#[test]
fn an_export_has_the_aim_that_pose_shows_and_as_authored_leaves_it_out() {
    let folder = Folder::new();
    let armed = "demo:hero.glb --attach demo:rifle.glb --clip walk --aim -2,2,4";
    folder.run(&format!("export {armed} -o aimed.glb")).exits(0);
    let pose = |scene: &str| folder.run(&format!("pose {scene} --time 0.31 --json")).json();
    let [shown, exported] = [pose(armed), pose("aimed.glb --clip walk")];
    let [authored, bare] = [pose(&format!("{armed} --as-authored")), pose("demo:hero.glb --clip walk")];
    for bone in ["hand.R", "hand.L", "head"] {
        assert_near(origin(node(&exported, bone)), origin(node(&shown, bone)), 1e-3);
        assert_eq!(node(&authored, bone), node(&bare, bone));
    }
    assert!(origin(node(&shown, "hand.R")).y > origin(node(&bare, "hand.R")).y + 0.3);
}

#[test]
fn a_pose_that_is_layered_on_a_run_stays_on_its_line() {
    let layer = "[blends.both]\nkind = 'layer'\nbase = 'run'\nclip = 'aim'\nbones = ['spine']";
    let folder = Folder::new();
    let worst = |top: &str| {
        let armed =
            Armed::new(&folder, "pistol", &[("aim", acting::right_arm(|_| Arm::pointing(0.0, 0.0)))], top, layer);
        armed
            .through("both", false)
            .iter()
            .map(|frame| degrees(armed.axis(frame, Vec3::X), Vec3::Z))
            .fold(0.0, f32::max)
    };
    assert!(worst("") < 1.0 && worst("as_authored = true") > 6.0, "{} {}", worst(""), worst("as_authored = true"));
}

#[test]
fn a_rifle_is_carried_in_both_hands_in_clips_that_were_made_with_none_and_the_mirror_is_its_image() {
    let folder = Folder::new();
    let armed = Armed::new(&folder, "rifle", &[], "", "");
    for clip in ["idle", "walk", "run"] {
        for (frame, mirrored) in armed.through(clip, false).iter().zip(armed.through(clip, true)) {
            assert!(off_the_fore_end(&armed, frame) < 0.05, "{clip}: {}", off_the_fore_end(&armed, frame));
            for [own, other] in [["hand.R", "hand.L"], ["forearm.L", "forearm.R"]] {
                assert_near(armed.bone(&mirrored, other), armed.bone(frame, own) * vec3(-1.0, 1.0, 1.0), 1e-3);
            }
        }
        assert_eq!(faults(&folder, &format!("a.toml --clip {clip}"), "rifle"), [""; 0], "{clip}");
    }
}

#[test]
fn the_off_hand_lets_go_in_a_reload_and_the_scene_can_say_when() {
    let folder = Folder::new();
    let holds = |tables: &str| {
        let armed = Armed::new(&folder, "rifle", &[("reload", acting::reload())], "", tables);
        [0.05, 0.5, 0.95].map(|time| off_the_fore_end(&armed, &armed.at("reload", time, false)) < 0.05)
    };
    assert_eq!(holds(""), [true, false, true]);
    let info = folder.run("info a.toml --actions --json").json();
    let reload = info["clips"].as_array().unwrap().last().unwrap();
    assert_eq!((&reload["does"], reload["off_hand"]["rifle"].as_array().unwrap().len()), (&"reload".into(), 2));
    assert_eq!(holds("[actions.reload]\noff_hand = [[0, 20]]")[..2], [true, true]);
}

#[test]
fn the_order_in_which_moments_are_asked_for_changes_nothing() {
    let folder = Folder::new();
    folder.write("a.toml", "format = 1\nmodel = 'demo:hero.glb'\nprops.rifle.use = 'demo:rifle.glb'");
    let [first, second] = [(); 2].map(|()| Scene::open(folder.path("a.toml")).unwrap());
    let moment = Moment::of(first.find_clip("run").unwrap(), 0.21);
    second.evaluate(moment.mirrored(true).at(0.5));
    assert_eq!(first.evaluate(moment).nodes(), second.evaluate(moment).nodes());
}

#[test]
fn a_long_gun_leaves_no_hand_for_a_sword() {
    let folder = Folder::new();
    let pose =
        |gun: &str| folder.run(&format!("pose demo:hero.glb --attach demo:{gun}.glb --attach demo:sword.glb --json"));
    assert!(pose("rifle").exits(0).stderr.contains("not-equipped"));
    assert!(!pose("pistol").exits(0).stderr.contains("not-equipped"));
}

#[test]
fn the_off_hand_leaves_a_rifle_in_the_clips_in_which_it_has_a_prop_of_its_own() {
    let folder = Folder::new();
    let sword = |own: &str, other: &str| {
        let moves = format!("moves = [{{ clip = 'walk', socket = '{other}' }}]");
        format!("[props.sword]\nmodel = 'demo:sword.glb'\nsocket = '{own}'\n{moves}")
    };
    for (keys, [busy, free]) in
        [(sword("left_hip", "left_hand"), ["walk", "run"]), (sword("left_hand", "left_hip"), ["run", "walk"])]
    {
        let armed = Armed::new(&folder, "rifle", &[], "", &keys);
        let [busy, free] = [busy, free].map(|clip| off_the_fore_end(&armed, &armed.at(clip, 0.2, false)));
        assert!(free < 0.05 && busy > 0.15, "{keys}: {free} {busy}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_cheek_goes_to_the_stock_and_the_head_looks_where_it_did() {
    let folder = Folder::new();
    let armed = super::builds::armed(&folder, "corpus/gdquest/mannequiny-0.3.0.glb", super::real::ADULT, "rifle");
    let rest = armed.scene.evaluate(Moment::default());
    let head = armed.scene.find_node("head").unwrap();
    let moved = |frame: &Frame| frame.nodes()[head] * rest.nodes()[head].inverse();
    let frame = armed.at("Pistol_Aim_Neutral", 0.1, false);
    let eye = moved(&frame).transform_point3(armed.bone(&rest, "head") + vec3(-0.035, 0.08, 0.09));
    let beside = armed.weapon(&frame).inverse().transform_point3(eye).z.abs();
    assert!(beside < 0.05, "{beside}");

    folder.write("b.toml", folder.read("a.toml") + "\nprops.rifle.shoulder = false");
    let unshouldered = Scene::open(folder.path("b.toml")).unwrap();
    let own = unshouldered.evaluate(Moment::of(unshouldered.find_clip("Pistol_Aim_Neutral").unwrap(), 0.1));
    let [look, own_look] = [&frame, &own].map(|frame| moved(frame).transform_vector3(Vec3::Z));
    assert!(degrees(look, own_look) < 8.0, "{look} {own_look}");
}
