//! The first-person view of arms alone, and looking down a gun's sights.

use std::process::Command;

use rigscope::glam::Quat;

use super::*;

const SIDE: u32 = 200;
/// The tip of the front post and the top of the notch, in a gun that points along +Z.
const FRONT: Vec3 = Vec3::new(0.0, 0.11, 0.42);
const REAR: Vec3 = Vec3::new(0.0, 0.11, 0.02);

/// A rifle of boxes with a red front post and a blue notch, placed in its model by a matrix.
fn rifle(model_from_gun: Mat4) -> Gltf {
    let body = [
        ([0.0, 0.04, 0.08], [0.02, 0.035, 0.13]),
        ([0.0, 0.045, 0.33], [0.011, 0.011, 0.14]),
        ([0.0, 0.025, -0.16], [0.016, 0.04, 0.11]),
        ([0.0, -0.045, -0.01], [0.014, 0.05, 0.02]),
        ([0.0, -0.05, 0.12], [0.011, 0.06, 0.03]),
    ];
    let post = [([0.0, 0.083, FRONT.z], [0.003, 0.027, 0.003])];
    let ears = [-0.01, 0.01].map(|x| ([x, 0.104, REAR.z], [0.004, 0.006, 0.004]));
    let notch = [ears[0], ears[1], ([0.0, 0.0865, REAR.z], [0.014, 0.0115, 0.004])];
    let mut gltf = Gltf::new(json!([]));
    for (boxes, colour) in
        [(&body[..], [0.3, 0.3, 0.3, 1.0]), (&post, [1.0, 0.0, 0.0, 1.0]), (&notch, [0.0, 0.0, 1.0, 1.0])]
    {
        let corners = boxes.iter().flat_map(|&(centre, half)| cuboid(centre, half));
        let mesh =
            gltf.mesh(&corners.map(|it| model_from_gun.transform_point3(it.into()).to_array()).collect::<Vec<_>>());
        let unlit = json!({ "pbrMetallicRoughness": { "baseColorFactor": colour }, "extensions": { "KHR_materials_unlit": {} } });
        gltf.primitive(mesh)["material"] = gltf.add("materials", unlit).into();
        gltf.add("nodes", json!({ "name": format!("part {mesh}"), "mesh": mesh }));
    }
    gltf
}

/// How many pixels the tip of the red post is from the middle of a view down the sights.
fn miss(folder: &Folder, options: &str) -> f32 {
    let look = format!("--view sights --size {SIDE}x{SIDE} --quality low --background transparent");
    folder.run(&format!("shot scene.toml {options} {look} -o out.png")).exits(0);
    let image = folder.image("out.png");
    let is_red = |pixel: &image::Rgba<u8>| pixel[0] > 240 && pixel[1] < 10 && pixel[2] < 10;
    let red: Vec<(u32, u32)> = image.enumerate_pixels().filter(|it| is_red(it.2)).map(|(x, y, _)| (x, y)).collect();
    let top = red.first().expect("the post is not in view").1;
    let tip: Vec<f32> = red.iter().filter(|&&(_, y)| y == top).map(|&(x, _)| x as f32 + 0.5).collect();
    let middle = SIDE as f32 / 2.0;
    (tip.iter().sum::<f32>() / tip.len() as f32 - middle).hypot(top as f32 - middle)
}

/// The demo's arms with the rifle, whose sights are stated. `more` goes on in its table.
fn sighted(more: &str) -> Folder {
    let scene = demo_scene();
    let (before_the_prop, _) = scene.split_once("[props.carbine]").unwrap();
    let points = format!("points = {{ sight_rear.translation = {REAR}, sight_front.translation = {FRONT} }}");
    let prop =
        format!("[props.rifle]\nmodel = 'rifle.glb'\nsocket = 'right_hand'\nrotation = [3, -5, 0]\n{points}\n{more}");
    let folder = Folder::new();
    folder.write("rifle.glb", rifle(Mat4::IDENTITY).glb()).write("scene.toml", format!("{before_the_prop}{prop}"));
    folder
}

#[test]
fn the_post_of_a_fitted_gun_is_within_a_pixel_of_the_middle_however_it_lies_in_its_model() {
    let folder = Folder::new();
    folder.write("scene.toml", "format = 1\nmodel = 'demo:arms.glb'\n[props.rifle]\nuse = 'rifle.glb'");
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..6 {
        let mut number = || random.f32() * 2.0 - 1.0;
        let turn = Quat::from_xyzw(number(), number(), number(), number()).normalize();
        let scale = Vec3::splat(30_f32.powf(number()));
        let placed =
            Mat4::from_scale_rotation_translation(scale, turn, Vec3::new(number(), number(), number()) * scale);
        folder.write("rifle.glb", rifle(placed).glb());
        let pixels = miss(&folder, "--clip idle --fov 20");
        assert!(pixels <= 1.0, "{pixels} pixels in round {round}");
    }
}

#[test]
fn one_line_up_serves_all_clips_and_the_mirror() {
    let folder = sighted("sights = { clip = 'idle', frame = 20, fov = 20 }");
    assert!(miss(&folder, "--clip idle --frame 20") <= 1.0);
    assert!(miss(&folder, "--clip idle --frame 20 --mirror") <= 1.0);
    assert!(miss(&folder, "--clip fire --frame 1") > 5.0, "the gun still kicks");
}

#[test]
fn the_exported_offset_brings_the_sights_to_the_axis_of_each_engines_camera() {
    let folder = sighted("sights = { clip = 'idle', relief = 0.2 }");
    let posed = pose(&folder, "--clip idle");
    let sights = ["sight_rear", "sight_front"].map(|name| origin(world(&posed["props"]["rifle"]["points"][name])));
    let text = |engine: &str| folder.run(&format!("export scene.toml --engine {engine}")).exits(0).stdout;
    let assert_ahead = |camera_from_world: Mat4, ahead: Vec3| {
        for (sight, distance) in sights.into_iter().zip([0.2, 0.6]) {
            assert_near(camera_from_world.transform_point3(sight), ahead * distance, 1e-4 * ahead.length());
        }
    };
    let rigid =
        |place: &[f32], turn: &[f32]| Mat4::from_rotation_translation(Quat::from_slice(turn), Vec3::from_slice(place));
    let numbers_in = |line: &str| -> Vec<f32> {
        let words = line.split(|c: char| "(),= ".contains(c));
        words.filter_map(|word| word.trim_end_matches('f').parse().ok()).collect()
    };
    let line = |text: &str, word: &str| numbers_in(text.lines().rfind(|line| line.contains(word)).unwrap());

    let json: Value = serde_json::from_str(&text("json")).unwrap();
    let stated = |key: &str| {
        let place = &json["props"]["rifle"]["sights"][key];
        rigid(&numbers(&place["translation"]), &numbers(&place["rotation"]))
    };
    assert_ahead(stated("aiming"), Vec3::NEG_Z);
    assert_ahead(stated("offset") * stated("hip"), Vec3::NEG_Z);
    for (engine, [place, turn]) in
        [("godot", ["arms.position", "arms.quaternion"]), ("bevy", ["arms.translation", "arms.rotation"])]
    {
        assert_ahead(rigid(&line(&text(engine), place)[3..], &line(&text(engine), turn)[4..]), Vec3::NEG_Z);
    }
    let reversed = Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    for (engine, [place, turn]) in
        [("unity", ["arms.localPosition", "arms.localRotation"]), ("babylon", ["arms.position", "arms.rotationQ"])]
    {
        assert_ahead(rigid(&line(&text(engine), place)[3..], &line(&text(engine), turn)[4..]) * reversed, Vec3::Z);
    }
    // Unreal's roll and pitch turn against the right-hand rule.
    let unreal = line(&text("unreal"), "Down the sights");
    let [pitch, yaw, roll] = [3, 4, 5].map(|place| unreal[place].to_radians());
    let turn = Quat::from_rotation_z(yaw) * Quat::from_rotation_y(-pitch) * Quat::from_rotation_x(-roll);
    let imported =
        Mat4::from_cols_array(&[100.0, 0.0, 0.0, 0.0, 0.0, 0.0, 100.0, 0.0, 0.0, 100.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    assert_ahead(rigid(&unreal, &turn.to_array()) * imported, Vec3::X * 100.0);
}

#[test]
#[ignore = "needs node"]
fn three_js_sees_the_post_of_the_export_in_the_middle() {
    let folder = sighted("sights = { clip = 'idle' }");
    folder.run("export scene.toml -o out.glb").exits(0);
    folder.write("aim.js", folder.run("export scene.toml --engine three").exits(0).stdout);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peers/three_aim.mjs");
    let arguments = [script, "out.glb", "aim.js", "aimRifle", "rifle_sight_rear", "rifle_sight_front"];
    for seen in points(&Run::of(Command::new("node").current_dir(folder.path("")).args(arguments)).json()) {
        assert!(seen.truncate().length() < 1e-4 && seen.z < -0.05, "{seen}");
    }
}

#[test]
fn check_finds_sights_that_are_off_centre_or_blocked_and_arms_that_are_cut() {
    let found =
        |folder: &Folder| findings(folder, "--clip fire", &["sight-off-centre", "sight-blocked", "near-plane-cut"]);
    let only = |folder: &Folder, code: &str| match &found(folder)[..] {
        [finding] if finding["code"] == code => finding.clone(),
        others => panic!("{others:?} is not one {code}"),
    };
    assert_eq!(found(&sighted("sights = { clip = 'fire' }")), [] as [Value; 0]);
    let typed = sighted("sights = { clip = 'fire', translation = [-0.1, 0.05, 0] }");
    assert!(only(&typed, "sight-off-centre")["degrees"].as_f64().unwrap() > 2.0);

    let folder = sighted("sights = { clip = 'fire' }\n[props.lamp]\nmodel = 'lamp.glb'\nsocket = 'rifle.sight_front'");
    folder.write("lamp.glb", block([0.0, 0.0, -0.1], [0.02; 3]));
    assert!(only(&folder, "sight-blocked")["message"].as_str().unwrap().contains("`block`"));

    let folder = sighted("");
    folder.write("scene.toml", folder.read("scene.toml").replace("fov = 60.0", "near = 0.48"));
    assert!(only(&folder, "near-plane-cut")["subject"].as_str().unwrap().ends_with(".L"));
}

#[test]
fn a_split_picture_has_the_first_person_view_on_its_right() {
    let folder = Folder::new();
    let shot = |options: &str| {
        folder
            .run(&format!("shot demo:shooter --clip idle --quality low --overlay crosshair {options} -o out.png"))
            .exits(0);
        folder.image("out.png")
    };
    let alone = shot("--view sights --size 80x60");
    let both = shot("--view sights --size 160x60 --split-view");
    assert!(image::imageops::crop_imm(&both, 80, 0, 80, 60).to_image() == alone);
    assert!(alone.get_pixel(50, 30)[1] > 200, "the crosshair is green");
    folder.run("shot demo:hero --view sights -o out.png").refuses(&["no prop has sights"]);
}

#[test]
fn the_keys_of_sights_are_checked() {
    sighted("sights = { relief = 0 }").run("pose scene.toml").refuses(&["`relief`", "above zero"]);
    sighted("sights = { frame = 3 }").run("pose scene.toml").refuses(&["`frame` needs a `clip`"]);
    armed("sights = {}").run("pose scene.toml").refuses(&["line 12", "`sight_rear`"]);
}
