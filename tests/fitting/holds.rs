//! The built-in weapons on the hero. Their handles are known from assets/source/armoury.py.

use rigscope::glam::{Affine3A, EulerRot, Quat, Vec3, vec3};
use rigscope::{Moment, Scene};

use super::{Hand, Label, demo_model, prop};
use crate::support::{Folder, assert_near, node, origin, world};

/// From the frame in which a weapon was built to the one in which it is shipped.
fn shipped(origin: [f32; 3], [x, y, z]: [f32; 3], metre: f32) -> Affine3A {
    let turn = Quat::from_euler(EulerRot::ZYX, z.to_radians(), y.to_radians(), x.to_radians());
    Affine3A::from_scale_rotation_translation(Vec3::splat(metre), turn, origin.into())
}

/// [`shipped`], for a built-in weapon.
pub fn shipped_frame(name: &str) -> Affine3A {
    match name {
        "sword" => shipped([0.0, 0.0, -50.0], [90.0, 0.0, 0.0], 100.0),
        "axe" => shipped([0.4, 0.1, 0.0], [20.0, 35.0, 70.0], 4.0),
        "spear" => shipped([0.0; 3], [0.0, 0.0, -90.0], 1.0),
        "bow" => shipped([0.0, 2.5, 0.0], [0.0, 180.0, 0.0], 4.0),
        "shield" => shipped([0.0, 0.04, 0.0], [0.0; 3], 1.0),
        "pistol" => shipped([0.0; 3], [0.0, 90.0, 0.0], 0.2),
        _ => shipped([0.0, 0.7, 0.0], [0.0; 3], 5.0),
    }
}

fn label(name: &str) -> Label {
    let upright = |from: f32, to: f32| [Vec3::Y * from, Vec3::Y * to];
    let gun_grip = [vec3(-0.028, -0.095, 0.0), Vec3::ZERO];
    let frame = shipped_frame(name);
    let (handle, front) = match name {
        "sword" => (upright(0.0, 0.21), Some(Vec3::X)),
        "axe" => (upright(0.03, 0.2), Some(Vec3::X)),
        "spear" => (upright(0.55, 0.8), None),
        "bow" => (upright(-0.06, 0.06), Some(Vec3::X)),
        "shield" => ([Vec3::Z * -0.045, Vec3::Z * 0.045], Some(Vec3::Y)),
        "pistol" => (gun_grip, Some(Vec3::X)),
        _ => (gun_grip, Some(Vec3::X)),
    };
    Label {
        handle: handle.map(|end| frame.transform_point3(end)),
        front: front.map(|front| frame.transform_vector3(front)),
        is_two_edged: name == "sword",
        is_reversible: ["bow", "shield"].contains(&name),
    }
}

#[test]
fn each_kind_is_held_by_its_handle_at_a_believable_size_and_so_is_its_mirror_image() {
    let folder = Folder::new();
    for (name, kind, hand, lengths) in [
        ("sword", "blade", "right", 0.7..1.2),
        ("axe", "hafted", "right", 0.45..0.9),
        ("spear", "pole", "right", 1.919..1.921),
        ("bow", "bow", "left", 1.0..1.6),
        ("shield", "shield", "left", 0.619..0.621),
        ("pistol", "pistol", "right", 0.17..0.3),
        ("rifle", "rifle", "right", 0.65..1.1),
    ] {
        // Under a name that says nothing.
        folder.write("thing.glb", demo_model(name));
        let fit =
            &folder.run(&format!("fit demo:hero.glb thing.glb -o {name}.rig.toml --json")).json()["props"]["thing"];
        assert_eq!((&fit["kind"], &fit["hand"], &fit["sure"]), (&kind.into(), &hand.into(), &true.into()), "{name}");
        assert!(lengths.contains(&fit["length"].as_f64().unwrap()), "{name}: {fit}");
        for (flag, side) in [("", hand), ("--mirror", if hand == "left" { "right" } else { "left" })] {
            let pose = folder.run(&format!("pose {name}.rig.toml --clip run --time 0.2 --json {flag}")).json();
            let hand = Hand::of_hero(&pose, &side[..1].to_uppercase());
            assert_eq!(hand.fault(prop(&pose, "thing"), &label(name)), None, "{name} {flag}");
        }
    }
}

#[test]
fn attach_without_a_bone_and_a_prop_file_give_what_fit_writes() {
    let folder = Folder::new();
    folder.run("fit demo:hero.glb demo:sword.glb -o hero.rig.toml").exits(0);
    folder.run("fit demo:sword.glb -o sword.prop.toml").exits(0);
    let pose = |scene: &str| folder.run(&format!("pose {scene} --clip bat_swing --time 0.4 --json")).json();
    let written = pose("hero.rig.toml");
    assert_eq!(pose("demo:hero.glb --attach demo:sword.glb"), written);
    let described = pose("demo:hero.glb --attach sword.prop.toml");
    assert!(prop(&described, "sword").abs_diff_eq(prop(&written, "sword"), 3e-3));
    assert_near(origin(node(&described, "thumb_3.L")), origin(node(&written, "thumb_3.L")), 3e-3);
}

#[test]
fn the_index_finger_is_at_the_trigger_and_the_barrel_follows_the_forearm() {
    let pose = Folder::new().run("pose demo:hero.glb --attach demo:pistol.glb --json").json();
    let pistol = prop(&pose, "pistol") * shipped([0.0; 3], [0.0, 90.0, 0.0], 0.2);
    let forearm = origin(node(&pose, "hand.R")) - origin(node(&pose, "forearm.R"));
    assert!(pistol.transform_vector3(Vec3::X).angle_between(forearm) < 12_f32.to_radians());
    let fingertip = node(&pose, "index_3.R").transform_point3(Vec3::Y * 0.014);
    assert_near(fingertip, pistol.transform_point3(vec3(0.048, -0.014, 0.0)), 0.02);
}

#[test]
fn the_off_hand_holds_on_in_the_two_handed_clip_alone_with_a_human_elbow_that_stays_out_of_the_body() {
    let folder = Folder::new();
    for (name, handle) in
        [("sword", [vec3(0.0, 0.0, -52.0), vec3(0.0, 0.0, -29.0)]), ("spear", [Vec3::ZERO, Vec3::X * 1.5])]
    {
        let fit = folder.run(&format!("fit demo:hero.glb demo:{name}.glb -o {name}.rig.toml --json")).json();
        assert_eq!(fit["props"][name]["two_handed_clips"], serde_json::json!(["bat_swing"]));
        let scene = Scene::open(folder.path(&format!("{name}.rig.toml"))).unwrap();
        let swing = scene.find_clip("bat_swing").unwrap();
        let mut last_elbow = None;
        for step in 0..=120 {
            let frame = scene.evaluate(Moment::of(swing, f64::from(step) / 120.0));
            let at = |bone: &str| Vec3::from(frame.nodes()[scene.find_node(bone).unwrap()].translation);
            let [low, high] = handle.map(|end| frame.prop(0).transform_point3(end));
            let palm = Vec3::from(frame.socket(scene.find_socket("left_hand").unwrap()).translation);
            let on_handle = low.lerp(high, ((palm - low).dot(high - low) / low.distance_squared(high)).clamp(0.0, 1.0));
            assert_near(palm, on_handle, 0.01);
            let [shoulder, elbow, wrist] = ["upper_arm.L", "forearm.L", "hand.L"].map(at);
            let bend = (elbow - shoulder).angle_between(wrist - elbow).to_degrees();
            assert!((5.0..150.0).contains(&bend), "{name} at {step}: {bend}");
            let from_spine = (elbow - at("hips")).reject_from(at("neck") - at("hips")).length();
            assert!(from_spine > 0.13, "{name} at {step}: {from_spine}");
            assert!(last_elbow.replace(elbow).is_none_or(|last| elbow.distance(last) < 0.08), "{name} jumps at {step}");
        }
    }
}

#[test]
fn a_shouldered_stock_is_at_the_shoulder_and_the_gun_keeps_its_aim() {
    let folder = Folder::new();
    let pose = |shoulder: bool| {
        let off_hand = "socket = 'left_hand', point = [1.2, 0.85, 0], slide = [[-0.5, 0, 0], [0, 0, 0]]";
        let keys = format!("use = 'demo:rifle.glb'\nshoulder = {shoulder}\noff_hand = {{ {off_hand} }}");
        folder.write("a.toml", format!("format = 1\nmodel = 'demo:hero.glb'\n[props.rifle]\n{keys}"));
        folder.run("pose a.toml --clip punch_right --time 0.3 --json").json()
    };
    let [loose, shouldered] = [false, true].map(pose);
    let gap = |pose: &serde_json::Value| {
        origin(world(&pose["props"]["rifle"]["points"]["stock"])).distance(origin(node(pose, "upper_arm.R")))
    };
    assert!(gap(&shouldered) < 0.13 && gap(&loose) > 0.15, "{} {}", gap(&shouldered), gap(&loose));
    assert_near(prop(&shouldered, "rifle").x_axis.truncate(), prop(&loose, "rifle").x_axis.truncate(), 1e-3);
}

#[test]
fn ready_made_sockets_lie_behind_the_back_and_beside_the_hip() {
    let folder = Folder::new();
    let props = "[props.shield]\nuse = 'demo:shield.glb'\nsocket = 'back'\n[props.sword]\nuse = 'demo:sword.glb'\nsocket = 'left_hip'";
    let pose = folder
        .write("a.toml", format!("format = 1\nmodel = 'demo:hero.glb'\n{props}"))
        .run("pose a.toml --json")
        .json();
    let shield = prop(&pose, "shield");
    assert!(shield.transform_vector3(Vec3::Y).z < -0.95, "it faces away from the back");
    assert!((-0.3..-0.1).contains(&shield.transform_point3(Vec3::Y * 0.1).z));
    let [base, tip] = ["blade_base", "blade_tip"].map(|point| origin(world(&pose["props"]["sword"]["points"][point])));
    assert!((0.1..0.25).contains(&base.x) && tip.y < base.y - 0.4 && tip.z < base.z, "{base} {tip}");
}

#[test]
fn flags_overrule_what_is_found() {
    let folder = Folder::new();
    let fit =
        folder.run("fit demo:hero.glb demo:axe.glb -o a.rig.toml --hand left --kind pole --length 1.5 --json").json();
    let fit = &fit["props"]["axe"];
    assert_eq!((&fit["kind"], &fit["hand"], &fit["length"]), (&"pole".into(), &"left".into(), &1.5.into()));
    let pose = folder.run("pose a.rig.toml --json").json();
    assert_eq!(pose["sockets"].as_object().unwrap().values().next().unwrap()["bone"], "hand.L");
    // The axe is 0.64 m long as it was built, and is shipped four times as large.
    assert!((prop(&pose, "axe").x_axis.length() * 4.0 * 0.64 - 1.5).abs() < 0.03);
}

#[test]
fn what_has_no_handle_is_fitted_and_called_unsure() {
    let folder = Folder::new();
    folder.write("lump.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    let run = folder.run("fit demo:hero.glb lump.obj -o a.rig.toml --json");
    assert!(run.stderr.contains("unsure of `lump`"), "{}", run.stderr);
    assert_eq!(run.json()["props"]["lump"]["sure"], false);
}

#[test]
fn only_the_file_itself_is_replaced_and_it_keeps_all_that_it_had() {
    let folder = Folder::new();
    let mine = "# Mine\nformat = 1\nmodel = \"demo:hero.glb\"\nfps = 30.00 # sic\n";
    folder.write("a.rig.toml", mine).write("b.rig.toml", mine);
    folder.run("fit a.rig.toml demo:axe.glb -o b.rig.toml").refuses(&["b.rig.toml", "exists"]);
    assert_eq!(folder.read("b.rig.toml"), mine);
    folder.run("fit a.rig.toml demo:axe.glb -o ./a.rig.toml").exits(0);
    assert!(folder.read("a.rig.toml").starts_with(mine) && folder.read("a.rig.toml").contains("[grips.axe.bones]"));
}

#[test]
fn bad_input_is_a_clear_error_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("empty.gltf", r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{}]}"#);
    folder.run("fit demo:hero.glb empty.gltf -o a.rig.toml").refuses(&["empty.gltf", "no triangles"]);
    folder.run("pose demo:hero.glb --attach empty.gltf").refuses(&["empty.gltf", "no triangles"]);
    folder.run("fit demo:boat.glb demo:axe.glb -o a.rig.toml").refuses(&["no hand", "PROP@BONE"]);
    folder.run("fit demo:hero.glb demo:axe.glb -o a.rig.toml --length -1").refuses(&["length"]);
    folder.run("fit demo:hero.glb -o a.rig.toml").refuses(&["a character and a prop"]);
    assert!(!folder.path("a.rig.toml").exists());
}
