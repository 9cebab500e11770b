//! What a file had besides what is drawn, and what importers need to make a skeleton.

use rigscope::glam::Vec3;
use serde_json::json;

use super::{names, read, scenes};
use crate::audit::figure::*;
use crate::support::fixture::{Gltf, picture};
use crate::support::*;

fn joints(gltf: &Gltf) -> Vec<String> {
    let all = names(gltf, "nodes");
    let joints = gltf.json["skins"][0]["joints"].as_array().into_iter().flatten();
    joints.map(|joint| all[joint.as_u64().unwrap() as usize].clone()).collect()
}

#[test]
fn a_capture_has_a_skin_and_an_added_root_is_a_joint() {
    let folder = Folder::new();
    folder.run("export demo:slash.bvh -o capture.glb").exits(0);
    let capture = read(&folder, "capture.glb");
    assert_eq!(joints(&capture), names(&capture, "nodes"));

    let mut walker = figure();
    shift(&mut walker, "walk", HIPS, &[(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 2.0])]);
    folder.write("a.glb", walker.glb()).write("a.toml", "format = 1\nmodel = 'a.glb'\nroot_motion.walk.mode = 'root'");
    folder.run("export a.toml -o out.glb").exits(0);
    assert!(joints(&read(&folder, "out.glb")).contains(&"root".to_owned()));
    let [old, new] = ["a.toml", "out.glb"]
        .map(|file| folder.run(&format!("pose {file} --clip walk --time 0.5 --vertices --json")).json());
    assert!(super::apart(&super::vertices(&old), &super::vertices(&new)) < 1e-5);
}

#[test]
fn hulls_levels_of_detail_and_credits_stay() {
    let nodes =
        ["Rock_LOD0", "Rock_LOD1", "UCX_Rock"].map(|name| json!({ "name": name, "mesh": 0, "extras": { "mass": 2 } }));
    let mut gltf = Gltf::new(json!(nodes));
    gltf.mesh(&cuboid([0.0; 3], [0.5; 3]));
    gltf.json["asset"]["copyright"] = "2026 A. Mason".into();
    gltf.json["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 1.0, "znear": 0.1 } }]);
    gltf.json["extensionsUsed"] = json!(["VRMC_vrm"]);
    gltf.json["extensions"] =
        json!({ "VRMC_vrm": { "meta": { "name": "Rock", "authors": ["Ann"], "licenseUrl": "CC0" } } });
    let folder = scenes();
    folder.write("rock.glb", gltf.glb());
    let warnings = folder.run("export rock.glb -o out.fbx").exits(0).stderr;
    assert!(warnings.contains("not exported: VRMC_vrm, cameras"), "{warnings}");
    for source in ["rock.glb", "out.fbx", "figure.glb --attach rock.glb@hand.R"] {
        folder.run(&format!("export {source} -o out.glb")).exits(0);
        let export = read(&folder, "out.glb").json;
        assert_eq!(export["asset"]["copyright"], "2026 A. Mason\nRock. By Ann. Licence: CC0");
        let is_whole = |node: &&serde_json::Value| node["mesh"].is_number() && node["extras"]["mass"] == 2;
        assert_eq!(export["nodes"].as_array().unwrap().iter().filter(is_whole).count(), 3, "{source}");
    }
    folder.run("export rock.glb --hide UCX_* -o out.glb").exits(0);
    let export = read(&folder, "out.glb");
    assert_eq!(names(&export, "nodes"), ["Rock_LOD0", "Rock_LOD1"]);
    assert_eq!(export.json["asset"]["extras"]["vrm"]["authors"][0], "Ann");
}

#[test]
fn glass_stays_glass() {
    let mut gltf = figure();
    gltf.json["images"] = json!([{ "uri": "unused.png" }, { "uri": "a.png" }]);
    gltf.json["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
    let extensions = |texture: usize| {
        let glass = json!({ "transmissionFactor": 0.9, "transmissionTexture": { "index": texture, "texCoord": 0 } });
        json!({ "KHR_materials_transmission": glass, "KHR_materials_ior": { "ior": 1.4 } })
    };
    gltf.json["materials"] = json!([{ "extensions": extensions(1) }]);
    gltf.primitive(0)["material"] = 0.into();
    let folder = Folder::new();
    folder
        .write("a.glb", gltf.glb())
        .write("a.png", picture(1, &[[9; 3]], "png"))
        .run("export a.glb -o out.glb")
        .exits(0);
    let export = read(&folder, "out.glb");
    let material = &export.json["materials"][0];
    assert_eq!(material["extensions"], extensions(0));
    assert!(material["alphaMode"] != "BLEND" && material["pbrMetallicRoughness"]["baseColorFactor"][3] == 1.0);
    assert_eq!(names(&export, "images"), ["a.png"]);
    assert!(folder.run("export a.glb -o out.fbx").exits(0).stderr.contains("no place for KHR_materials_transmission"));
}

/// Godot keeps a node's rest as a matrix.
#[test]
fn a_mirrored_prop_keeps_its_rotation_in_its_matrix_at_rest() {
    let folder = scenes();
    folder.run("export hero.toml --only bat_swing --with-mirrored -o out.glb").exits(0);
    let [at_rest, shown] = ["", "--clip bat_swing_mirrored"].map(|clip| {
        let pose = folder.run(&format!("pose out.glb --json {clip}")).json();
        node(&pose, "right_hand_mirrored")
            .inverse()
            .transform_vector3(node(&pose, "club_mirrored").transform_vector3(Vec3::Y))
    });
    assert!(at_rest.length() < 1e-3);
    assert_near(at_rest.normalize(), shown.normalize(), 1e-3);
}

#[test]
fn godots_script_has_the_imported_names_and_sets_the_loops() {
    let mut gltf = figure();
    for clip in ["Walk_Loop", "rig:Run.001", "Swim-cycle_2"] {
        shift(&mut gltf, clip, HEAD, &[(0.0, [0.0; 3]), (1.0, [0.1, 0.0, 0.0])]);
    }
    let events = ["Walk_Loop", "rig:Run.001", "Swim-cycle_2"]
        .map(|clip| format!("{{ clip = '{clip}', name = 'step', frame = 0 }}"));
    let scene = format!("format = 1\nmodel = 'a.glb'\nexport.clips.idle.loop = true\nevents = [{}]", events.join(", "));
    let folder = Folder::new();
    let text =
        folder.write("a.glb", gltf.glb()).write("a.toml", scene).run("export a.toml --engine godot").exits(0).stdout;
    for part in [r#"["Walk", "step""#, r#"["rig_Run_001", "step""#, r#"["Swim_2", "step""#, r#"loops := ["idle"]"#] {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
    folder.run("export a.toml --name-loops -o out.glb").exits(0);
    assert_eq!(names(&read(&folder, "out.glb"), "animations")[..2], ["idle-loop", "Walk_Loop"]);
}
