//! FBX exports as ufbx reads them. `fbx_peers` has the stricter judges.

use rigscope::glam::{Mat4, Vec3};
use rigscope::{Moment, Scene};
use serde_json::json;

use super::{apart, names, read, scenes, vertices};
use crate::audit::figure::*;
use crate::support::fixture::picture;
use crate::support::*;

pub(super) fn load(folder: &Folder, name: &str) -> ufbx::SceneRoot {
    ufbx::load_memory(&std::fs::read(folder.path(name)).unwrap(), ufbx::LoadOpts::default()).unwrap()
}

fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    rigscope::glam::Affine3A::from_cols_array(&columns.map(|number| number as f32)).into()
}

/// A node's world matrix in the file's own space, at a time of its first take.
fn evaluated(scene: &ufbx::Scene, name: &str, time: f64) -> Mat4 {
    let posed = ufbx::evaluate_scene(scene, &scene.anim_stacks[0].anim, time, ufbx::EvaluateOpts::default()).unwrap();
    matrix(&posed.find_node(name).unwrap().node_to_world)
}

#[test]
fn an_fbx_has_the_takes_sockets_props_and_events_in_centimetres() {
    let folder = Folder::new();
    folder.run("export demo:hero --only bat_swing --only walk -o out.fbx").exits(0);
    let fbx = load(&folder, "out.fbx");
    assert!(!fbx.metadata.ascii && fbx.settings.unit_meters == 0.01 && fbx.settings.frames_per_second == 30.0);
    assert!(matches!(fbx.settings.axes.up, ufbx::CoordinateAxis::PositiveY));
    assert!(fbx.find_node("hand.R").unwrap().bone.is_some() && fbx.find_node("right_hand").unwrap().bone.is_none());

    let [source, export] = [Scene::open("demo:hero").unwrap(), Scene::open(folder.path("out.fbx")).unwrap()];
    for (index, (name, duration)) in export.clips().enumerate() {
        for time in (0..=(duration * 30.0).round() as u32).map(|frame| f64::from(frame) / 30.0) {
            let wanted = source.evaluate(Moment::of(source.find_clip(name).unwrap(), time));
            let played = export.evaluate(Moment::of(index, time));
            let node = |name: &str| played.nodes()[export.find_node(name).unwrap()];
            assert!(node("bat").abs_diff_eq(wanted.prop(0), 1e-4), "{name} at {time}");
            assert!(node("foot.L").abs_diff_eq(wanted.nodes()[source.find_node("foot.L").unwrap()], 1e-4));
        }
    }
    let clips = &folder.run("info out.fbx --json").json()["clips"];
    assert_eq!((clips.as_array().unwrap().len(), &clips[1]["events"][0]["name"]), (2, &json!("hit")));
}

#[test]
fn angles_stay_near_the_arc_between_frames_though_a_bone_turns_past_a_pole() {
    let mut gltf = weighted(1.0);
    let axis = Vec3::new(0.05, 1.0, 0.02).normalize();
    let times: Vec<f32> = (0..=10).map(|frame| frame as f32 / 30.0).collect();
    let keys: Vec<_> = (0..=10).map(|frame| turn(axis, 40.0 * frame as f32)).collect();
    gltf.keys("spin", HIPS, "rotation", &times, &keys);
    let folder = Folder::new();
    folder.write("a.glb", gltf.glb()).run("export a.glb -o out.fbx").exits(0);
    let fbx = load(&folder, "out.fbx");
    for step in 0..100 {
        let wanted = rigscope::glam::Quat::from_axis_angle(axis, (4.0 * step as f32).to_radians()) * Vec3::X;
        let played = evaluated(&fbx, "hips", f64::from(step) / 300.0).transform_vector3(Vec3::X);
        assert!(played.distance(wanted) < 0.2_f32.to_radians(), "{played} against {wanted}");
    }
}

#[test]
fn materials_textures_morphs_and_seams_are_carried() {
    let mut gltf = figure();
    gltf.json["images"] = json!([{ "uri": "a.png" }]);
    gltf.json["textures"] = json!([{ "source": 0 }]);
    let surface = json!({ "baseColorFactor": [1, 0.214, 0, 1], "baseColorTexture": { "index": 0 }, "metallicFactor": 0.25, "roughnessFactor": 0.5 });
    gltf.json["materials"] = json!([{ "name": "coat", "pbrMetallicRoughness": surface }]);
    let mut offsets = [[0.0; 3]; 360];
    offsets[7] = [0.0, 0.0, 0.5];
    gltf.primitive(0)["targets"] = json!([{ "POSITION": gltf.floats(&offsets) }]);
    gltf.primitive(0)["attributes"]["TEXCOORD_0"] = gltf.floats(&[[0.25, 0.125]; 360]).into();
    gltf.primitive(0)["material"] = 0.into();
    gltf.keys("idle", MESH, "weights", &[0.0, 1.0], &[[0.0], [1.0]]);
    let folder = Folder::new();
    folder.write("a.glb", gltf.glb()).write("a.png", picture(1, &[[255; 3]], "png"));
    folder.run("export a.glb -o away/out.fbx").exits(0);

    let fbx = load(&folder, "away/out.fbx");
    let texture = fbx.materials[0].fbx.diffuse_color.texture.as_ref().unwrap();
    assert_eq!(image::load_from_memory(&texture.content).unwrap().into_rgba8()[(0, 0)].0, [255, 127, 0, 255]);
    let mesh = &fbx.meshes[0];
    // Ten boxes have eight corners each, and the morph target parts one more from its fellows.
    assert_eq!((mesh.num_vertices, mesh.vertex_uv[0].x, mesh.vertex_uv[0].y), (81, 0.25, 0.875));
    let [old, new] = ["a.glb", "away/out.fbx"]
        .map(|file| folder.run(&format!("pose {file} --clip idle --time 0.5 --vertices --json")).json());
    assert!(apart(&vertices(&old), &vertices(&new)) < 1e-5);
    folder.run("export away/out.fbx -o back.glb").exits(0);
    let surface = &read(&folder, "back.glb").json["materials"][0]["pbrMetallicRoughness"];
    assert_eq!((&surface["metallicFactor"], &surface["roughnessFactor"]), (&json!(0.25), &json!(0.5)));
}

/// Inches with +Z up. The arm has a joint orientation, and ignores the scale that the take gives to the hips.
const Z_UP: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: {
 FBXVersion: 7400
}
GlobalSettings: {
 Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "UpAxisSign", "int", "Integer", "",1
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "CoordAxis", "int", "Integer", "",0
  P: "CoordAxisSign", "int", "Integer", "",1
  P: "UnitScaleFactor", "double", "Number", "",2.54
  P: "TimeMode", "enum", "", "",6
 }
}
Objects: {
 Model: 1, "Model::rig:hips", "LimbNode" {
  Properties70: {
   P: "Lcl Translation", "Lcl Translation", "", "A",1,2,40
  }
 }
 Model: 2, "Model::rig:arm", "LimbNode" {
  Properties70: {
   P: "RotationActive", "bool", "", "",1
   P: "InheritType", "enum", "", "",2
   P: "PreRotation", "Vector3D", "Vector", "",10,20,30
   P: "Lcl Translation", "Lcl Translation", "", "A",10,0,5
   P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,45
  }
 }
 NodeAttribute: 3, "NodeAttribute::", "LimbNode" {
 }
 NodeAttribute: 4, "NodeAttribute::", "LimbNode" {
 }
 AnimationStack: 5, "AnimStack::grow", "" {
 }
 AnimationLayer: 6, "AnimLayer::", "" {
 }
 AnimationCurveNode: 7, "AnimCurveNode::S", "" {
  Properties70: {
   P: "d|Y", "Number", "", "A",1
   P: "d|Z", "Number", "", "A",1
  }
 }
 AnimationCurve: 8, "AnimCurve::", "" {
  KeyVer: 4009
  KeyTime: *2 { a: 0,46186158000 }
  KeyValueFloat: *2 { a: 1,2 }
  KeyAttrFlags: *1 { a: 260 }
  KeyAttrDataFloat: *4 { a: 0,0,218434821,0 }
  KeyAttrRefCount: *1 { a: 2 }
 }
}
Connections: {
 C: "OO",1,0
 C: "OO",2,1
 C: "OO",3,1
 C: "OO",4,2
 C: "OO",6,5
 C: "OO",7,6
 C: "OP",7,1,"Lcl Scaling"
 C: "OP",8,7,"d|X"
}
"#;

#[test]
fn a_clip_for_an_fbx_keeps_its_names_axes_unit_and_tree() {
    let folder = Folder::new();
    folder.write("rig.fbx", Z_UP).run("export rig.fbx --no-meshes -o clip.fbx").exits(0);
    let [source, clip] = ["rig.fbx", "clip.fbx"].map(|file| load(&folder, file));
    assert!(matches!(clip.settings.axes.up, ufbx::CoordinateAxis::PositiveZ));
    assert!((clip.settings.unit_meters - 0.0254).abs() < 1e-9);
    assert_eq!(clip.nodes.iter().map(|node| &*node.element.name).collect::<Vec<_>>(), ["", "rig:hips", "rig:arm"]);
    assert!((clip.find_node("rig:arm").unwrap().euler_rotation.z - 45.0).abs() < 1e-4);
    for bone in ["rig:hips", "rig:arm"] {
        assert!(evaluated(&source, bone, 0.5).abs_diff_eq(evaluated(&clip, bone, 0.5), 1e-4), "{bone}");
    }

    for options in ["", "--no-meshes --space standard"] {
        folder.run(&format!("export rig.fbx -o whole.fbx {options}")).exits(0);
        let whole = load(&folder, "whole.fbx");
        assert!(
            whole.settings.unit_meters == 0.01 && matches!(whole.settings.axes.up, ufbx::CoordinateAxis::PositiveY)
        );
        assert_near(origin(evaluated(&whole, "rig:arm", 0.5)), Vec3::new(16.0, 45.0, -2.0) * 2.54, 1e-3);
    }
}

#[test]
fn only_an_export_is_replaced_and_it_is_the_same_each_time() {
    let folder = scenes();
    folder.write("rig.fbx", Z_UP).run("export figure.glb -o rig.fbx").refuses(&["not an FBX that rigscope exported"]);
    let export = || {
        folder.run("export awkward.toml -o OUT.FBX").exits(0);
        std::fs::read(folder.path("OUT.FBX")).unwrap()
    };
    assert!(export() == export() && folder.read("rig.fbx") == Z_UP);
}

#[test]
fn an_fbx_without_meshes_gives_a_glb_with_a_skin() {
    let folder = Folder::new();
    folder.write("rig.fbx", Z_UP).run("export rig.fbx -o out.glb").exits(0);
    let export = read(&folder, "out.glb");
    let joints = export.json["skins"][0]["joints"].as_array().unwrap();
    let joints: Vec<_> =
        joints.iter().map(|joint| names(&export, "nodes").remove(joint.as_u64().unwrap() as usize)).collect();
    assert_eq!(joints, ["rig:hips", "rig:arm"]);
}
