use std::fs;

use rigscope::glam::{Affine3A, Mat4, Vec3};
use rigscope::{Moment, Scene};
use serde_json::{Value, json};

use super::{read, scenes};
use crate::audit::figure::*;
use crate::support::fixture::Gltf;
use crate::support::*;

pub(super) fn bytes<'a>(gltf: &'a Gltf, owner: &Value) -> &'a [u8] {
    let view = &gltf.json["bufferViews"][owner["bufferView"].as_u64().unwrap() as usize];
    &gltf.binary[view["byteOffset"].as_u64().unwrap() as usize..][..view["byteLength"].as_u64().unwrap() as usize]
}

/// The interpolation, times and values of one channel.
fn keys<'a>(gltf: &'a Gltf, clip: &str, node: usize, path: &str) -> (&'a str, [&'a [u8]; 2]) {
    let clip = gltf.json["animations"].as_array().unwrap().iter().find(|other| other["name"] == clip).unwrap();
    let target = json!({ "node": node, "path": path });
    let channel = clip["channels"].as_array().unwrap().iter().find(|channel| channel["target"] == target).unwrap();
    let sampler = &clip["samplers"][channel["sampler"].as_u64().unwrap() as usize];
    let data =
        ["input", "output"].map(|key| bytes(gltf, &gltf.json["accessors"][sampler[key].as_u64().unwrap() as usize]));
    (sampler["interpolation"].as_str().unwrap_or("LINEAR"), data)
}

/// Asserts that an export with its mirrors plays as its scene does, on frames and between them.
fn assert_plays_alike(scene: &str, socket: &str, prop: &str, is_shown: fn(&str) -> bool) {
    let folder = scenes();
    let run = folder.run(&format!("export {scene} -o out.glb --with-mirrored")).exits(0);
    assert!(!run.stderr.contains("is not exact"), "{}", run.stderr);
    let [source, export] = [scene, "out.glb"].map(|file| Scene::open(folder.path(file)).unwrap());
    let count = source.clips().len();
    assert_eq!(export.clips().len(), 2 * count);
    assert!(source.nodes().zip(export.nodes()).all(|(old, new)| old.0 == new.0));
    for (index, (name, duration)) in export.clips().enumerate() {
        let (original, length) = source.clips().nth(index % count).unwrap();
        assert!((duration - length).abs() < 1e-5, "{name}");
        let [own, other] = if index < count { ["", "_mirrored"] } else { ["_mirrored", ""] };
        for time in (0..=41).map(|step| duration * f64::from(step) / 41.0) {
            let wanted = source.evaluate(Moment::of(index % count, time).mirrored(index >= count));
            let played = export.evaluate(Moment::of(index, time));
            let added =
                |name: &str, suffix: &str| played.nodes()[export.find_node(&format!("{name}{suffix}")).unwrap()];
            let mut pairs: Vec<(Affine3A, Affine3A)> =
                wanted.nodes().iter().copied().zip(played.nodes().iter().copied()).collect();
            pairs.push((wanted.socket(source.find_socket(socket).unwrap()), added(socket, own)));
            let put_away = |suffix| added(prop, suffix).transform_vector3(Vec3::ONE) == Vec3::ZERO;
            assert!(put_away(other) && put_away(own) != is_shown(original), "{name}");
            pairs.extend(is_shown(original).then(|| (wanted.prop(source.find_prop(prop).unwrap()), added(prop, own))));
            for (place, (wanted, played)) in pairs.into_iter().enumerate() {
                assert!(wanted.abs_diff_eq(played, 1e-3), "{name} at {time}, node {place}: {wanted} against {played}");
            }
        }
    }
}

#[test]
fn cuts_blends_grips_ik_and_mirrors_are_baked_in() {
    assert_plays_alike("hero.toml", "right_hand", "club", |clip| ["bat_swing", "wind_up", "set_off"].contains(&clip));
}

#[test]
fn scaled_bones_and_stepped_and_cubic_keys_are_baked_in() {
    assert_plays_alike("awkward.toml", "grip", "sword", |_| true);
}

#[test]
fn keys_that_need_no_change_keep_their_bytes() {
    let folder = scenes();
    folder.run("export awkward.toml -o out.glb").exits(0);
    let [old, new] = ["figure.glb", "out.glb"].map(|file| read(&folder, file));
    for (clip, node, path) in [("idle", HEAD, "rotation"), ("reach", ARM_R, "rotation"), ("reach", HEAD, "translation")]
    {
        assert_eq!(keys(&old, clip, node, path), keys(&new, clip, node, path), "{clip} {node}");
    }
    let (interpolation, [times, _]) = keys(&new, "middle", ARM_R, "rotation");
    assert_eq!((interpolation, times.len() / 4), ("STEP", 3));
    assert_eq!(
        new.json["animations"][0]["channels"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|channel| channel["target"]["node"] == HEAD)
            .count(),
        1
    );

    assert!(folder.run("export figure.glb -o plain.glb").exits(0).stderr.contains("wide turns of `reach`"));
    folder.run("diff figure.glb plain.glb").exits(0);

    assert!(!folder.run("export figure.glb --resample -o dense.glb").exits(0).stderr.contains("warning"));
    let dense = read(&folder, "dense.glb");
    assert_eq!(keys(&dense, "reach", HEAD, "translation").0, "LINEAR");
    assert_eq!(keys(&dense, "reach", ARM_R, "rotation"), keys(&old, "reach", ARM_R, "rotation"));
    folder.run("diff figure.glb dense.glb --tolerance 0.001").exits(0);
}

#[test]
fn a_mirror_takes_the_swapped_name_if_that_is_free() {
    let mut gltf = figure();
    for clip in ["kick_left", "punch_left", "punch_right", "idle_mirrored"] {
        shift(&mut gltf, clip, HEAD, &[(0.0, [0.1, 0.0, 0.0])]);
    }
    let folder = Folder::new();
    folder.write("figure.glb", gltf.glb()).run("export figure.glb -o out.glb --with-mirrored").exits(0);
    let export = Scene::open(folder.path("out.glb")).unwrap();
    assert_eq!(
        export.clips().skip(5).map(|(name, _)| name).collect::<Vec<_>>(),
        ["idle_mirrored_2", "kick_right", "punch_left_mirrored", "punch_right_mirrored", "idle_mirrored_mirrored"]
    );
    let pose = folder.run("pose out.glb --clip kick_right --json").json();
    assert_near(origin(node(&pose, "head")), [-0.1, 1.6, 0.0], 1e-5);
}

#[test]
fn options_choose_the_clip_the_side_and_the_meshes() {
    let mut gltf = figure();
    shift(&mut gltf, "walk", HIPS, &[(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 2.0])]);
    let folder = scenes();
    folder.write("walker.glb", gltf.glb());
    folder
        .run("export walker.glb --clip walk --in-place --mirror --hide body --attach sword.glb@hand.R -o out.glb")
        .exits(0);
    let json = read(&folder, "out.glb").json;
    assert_eq!((json["animations"].as_array().unwrap().len(), json["meshes"].as_array().unwrap().len()), (1, 1));
    let pose = folder.run("pose out.glb --clip walk --time 0.7 --json").json();
    assert_near(origin(node(&pose, "sword")), [0.75, 1.2, 0.0], 1e-4);
    // The socket is named after its bone, which must stay the only node of that name.
    assert_near(origin(node(&pose, "hand.R_socket")), [0.75, 1.2, 0.0], 1e-4);
}

#[test]
fn materials_textures_and_morphs_are_carried() {
    let encoded = |format| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::RgbaImage::from_pixel(2, 2, image::Rgba([10, 200, 30, 255])).write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    };
    let mut gltf = figure();
    let transform =
        json!({ "KHR_texture_transform": { "offset": [0.25, 0.5], "rotation": 0.5, "scale": [2.0, -3.0] } });
    gltf.json["images"] = json!([{ "uri": "a.png" }, { "uri": "b.bmp" }, { "uri": "lost.png" }]);
    gltf.json["textures"] = json!([{ "source": 0 }, { "source": 1 }, { "source": 2 }]);
    gltf.json["materials"] = json!([{
        "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.25, 1.0, 1.0], "baseColorTexture": { "index": 0, "extensions": transform } },
        "normalTexture": { "index": 1 }, "emissiveTexture": { "index": 2 }, "alphaMode": "MASK", "alphaCutoff": 0.25,
    }]);
    let mut offsets = [[0.0; 3]; 360];
    offsets[7] = [0.0, 0.0, 0.5];
    gltf.primitive(0)["targets"] = json!([{ "POSITION": gltf.floats(&offsets) }]);
    gltf.primitive(0)["material"] = 0.into();
    gltf.keys("idle", MESH, "weights", &[0.0, 1.0], &[[0.0], [1.0]]);
    let folder = Folder::new();
    folder
        .write("figure.glb", gltf.glb())
        .write("a.png", encoded(image::ImageFormat::Png))
        .write("b.bmp", encoded(image::ImageFormat::Bmp));
    assert!(folder.run("export figure.glb -o away/out.glb").exits(0).stderr.contains("`lost.png` is left out"));

    let export = read(&folder, "away/out.glb");
    let material = &export.json["materials"][0];
    let images = &export.json["images"];
    assert_eq!(material["pbrMetallicRoughness"]["baseColorFactor"], json!([0.5, 0.25, 1.0, 1.0]));
    assert_eq!((&material["alphaCutoff"], &material["emissiveTexture"]), (&json!(0.25), &Value::Null));
    let transform = &material["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"];
    assert_near(
        point(&json!([transform["scale"][0], transform["scale"][1], transform["rotation"]])),
        [2.0, -3.0, 0.5],
        1e-6,
    );
    assert_eq!(bytes(&export, &images[0]), encoded(image::ImageFormat::Png));
    let converted = image::load_from_memory_with_format(bytes(&export, &images[1]), image::ImageFormat::Png).unwrap();
    assert_eq!(converted.into_rgba8()[(1, 1)].0, [10, 200, 30, 255]);
    let [old, new] = ["figure.glb", "away/out.glb"]
        .map(|file| folder.run(&format!("pose {file} --clip idle --time 0.5 --vertices --json")).json());
    assert_eq!(old["meshes"], new["meshes"]);
}

#[test]
fn what_a_player_cannot_carry_is_a_warning() {
    let folder = scenes();
    let warnings =
        |count| folder.write("wide.glb", spread_over(count).glb()).run("export wide.glb -o out.glb").exits(0).stderr;
    assert!(!warnings(4).contains("lossy-export"));
    assert!(warnings(6).contains("three.js and Bevy read only four"));
    assert!(read(&folder, "out.glb").json["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_1"].is_number());

    let mut stretched = figure();
    let binds = stretched.floats(
        &[1, 1, 1, 1, 2, 1, 1, 1, 1, 1].map(|x| Mat4::from_scale(Vec3::new(x as f32, 1.0, 1.0)).to_cols_array()),
    );
    stretched.json["skins"][0]["inverseBindMatrices"] = binds.into();
    let run = folder.write("stretched.glb", stretched.glb()).run("export stretched.glb -o out.glb");
    assert!(run.exits(0).stderr.contains("to scaled bones"));

    let mut sheared = figure();
    sheared.json["nodes"][ARM_R]["scale"] = json!([2, 1, 1]);
    sheared.json["nodes"][HAND_R]["rotation"] = json!(turn(Vec3::Z, 45.0));
    sheared.json["nodes"][HAND_R]["scale"] = json!([1, 2, 1]);
    let run = folder.write("sheared.glb", sheared.glb()).run("export sheared.glb --attach sword.glb@hand.R -o out.glb");
    assert!(run.exits(0).stderr.contains("socket `hand.R` is not exact"));
}

#[test]
fn a_prop_keeps_its_shape_on_a_hand_that_turns_under_a_stretched_arm() {
    let folder = scenes();
    let mut model = figure();
    model.json["nodes"][ARM_R]["scale"] = json!([1.0, 1.3, 0.8]);
    model.keys("twist", HAND_R, "rotation", &[0.0, 1.0], &[turn(Vec3::Z, 20.0), turn(Vec3::ONE.normalize(), 80.0)]);
    folder.write("a.glb", model.glb());
    assert!(!folder.run("export a.glb --attach sword.glb@hand.R -o out.glb").exits(0).stderr.contains("not exact"));
    let pose = |file: &str| folder.run(&format!("pose {file} --clip twist --time 0.37 --json")).json();
    let wanted = world(&pose("a.glb --attach sword.glb@hand.R")["props"]["sword"]);
    assert!(node(&pose("out.glb"), "sword").abs_diff_eq(wanted, 1e-3));
}

#[test]
fn no_input_is_overwritten_and_a_failure_leaves_the_old_file() {
    let folder = scenes();
    folder.write("moves.glb", figure().glb()).write("out.glb", "old");
    let inputs = ["figure.glb", "sword.glb", "moves.glb", "awkward.toml"];
    let contents = || inputs.map(|file| fs::read(folder.path(file)).unwrap());
    let before = contents();
    let links = [("link.glb", "sword.glb"), ("scene.glb", "awkward.toml")];
    #[cfg(unix)]
    for (link, target) in links {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    let links = links.map(|(link, _)| link).into_iter().filter(|_| cfg!(unix));
    for output in inputs.into_iter().chain(["./figure.glb"]).chain(links) {
        folder.run(&format!("export awkward.toml --animations moves.glb -o {output}")).refuses(&["is an input"]);
    }
    folder.run("export awkward.toml -o out.usd").refuses(&["out.usd", ".glb, .fbx or .bvh"]);
    folder.run("export awkward.toml").refuses(&["--output", "--engine"]);
    folder.run("export awkward.toml --clip nothing -o out.glb").refuses(&["no clip named"]);
    assert!(contents() == before && folder.read("out.glb") == "old");
}

#[test]
fn an_export_keeps_its_frame_rate_though_ik_adds_keys_between_frames() {
    let folder = scenes();
    folder.run("export hero.toml --fps 25 -o out.glb").exits(0);
    assert_eq!(folder.run("info out.glb --json").json()["fps"], 25.0);
}
