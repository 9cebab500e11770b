//! The body, as the commands show it.

mod arms_alone;

use rigscope::glam::Vec3;
use serde_json::{Value, json};

use crate::support::{Folder, assert_near, point};

fn bone_name<'a>(info: &'a Value, role: &str) -> Option<&'a str> {
    info["nodes"][info["body"]["bones"].get(role)?.as_u64()? as usize]["name"].as_str()
}

#[test]
fn info_gives_a_humanoid_its_roles_and_an_animal_none() {
    let folder = Folder::new();
    let info = folder.run("info demo:hero --json").json();
    for (role, bone) in [
        ("hips", "hips"),
        ("chest", "chest"),
        ("head", "head"),
        ("leftShoulder", "shoulder.L"),
        ("rightLowerArm", "forearm.R"),
        ("leftThumbMetacarpal", "thumb_1.L"),
        ("rightLittleDistal", "pinky_3.R"),
        ("leftToes", "toe.L"),
    ] {
        assert_eq!(bone_name(&info, role), Some(bone), "{role}");
    }
    assert_near(point(&info["body"]["facing"]), Vec3::Z, 0.0);
    let pose = folder.run("pose demo:hero.glb --json --vertices").json();
    let vertices = pose["meshes"].as_array().unwrap().iter().flat_map(|mesh| mesh["positions"].as_array().unwrap());
    let top = vertices.map(|vertex| point(vertex).y).fold(0.0, f32::max);
    assert!((info["body"]["height"].as_f64().unwrap() as f32 - top).abs() < 0.01);

    let animal = folder.run("info demo:creature --json").json();
    assert_eq!(animal["body"], json!(null));
    assert_eq!(animal["limbs"]["legs"].as_array().unwrap().len(), 4);
    assert!(animal["limbs"]["tail"].is_u64());
}

#[test]
fn a_scene_corrects_the_body() {
    let folder = Folder::new();
    let scene = |body: &str| folder.write("s.toml", format!("format = 1\nmodel = 'demo:hero.glb'\n[body]\n{body}"));
    let info = scene("upperChest = 'neck'\nleftToes = ''").run("info s.toml --json").json();
    assert_eq!(bone_name(&info, "upperChest"), Some("neck"));
    assert_eq!([bone_name(&info, "neck"), bone_name(&info, "leftToes")], [None, None]);

    scene("lefthand = 'hand.L'").run("info s.toml").refuses(&["line 4", "did you mean `leftHand`"]);
    scene("leftHand = 'hand.X'").run("info s.toml").refuses(&["line 4", "no bone named `hand.X`"]);
    scene("neck = 'neck'\nhead = 'neck'").run("info s.toml").refuses(&["line 5", "`neck` already"]);
}

#[test]
fn the_camera_shows_the_face_of_a_character_that_faces_backwards() {
    let folder = Folder::new();
    for (name, turn) in [("ahead", 0), ("behind", 180)] {
        folder.write("s.toml", format!("format = 1\nmodel = 'demo:hero.glb'\nplacement.rotation = [0, {turn}, 0]"));
        folder.run(&format!("export s.toml -o {name}.glb")).exits(0);
        folder
            .run(&format!("shot {name}.glb --view front --size 96x96 --background transparent -o {name}.png"))
            .exits(0);
    }
    assert_near(point(&folder.run("info behind.glb --json").json()["body"]["facing"]), Vec3::NEG_Z, 1e-6);
    let ahead = folder.image("ahead.png");
    let behind = folder.image("behind.png");
    let differ = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 40);
    assert!(ahead.pixels().zip(behind.pixels()).filter(differ).count() < 20);
}
