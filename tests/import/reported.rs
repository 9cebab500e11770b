//! Faults from public bug reports of other tools, each on a small file in `tests/fixtures/faults`.

use std::path::{Path, PathBuf};

use rigscope::glam::Quat;

use super::*;
use crate::support::fixture::{FLAG_FBX, picture};

/// Runs the program in the folder of a fault. It must write nothing there.
fn run_in(fault: &str, arguments: &str) -> Run {
    Run::of(command(&fixture(fault)).args(arguments.split(' ')))
}

pub(super) fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/faults").join(path)
}

/// A folder with a copy of a fault's file, under its own name.
fn with_copy(path: &str) -> Folder {
    let folder = Folder::new();
    folder.write(path.rsplit('/').next().unwrap(), std::fs::read(fixture(path)).unwrap());
    folder
}

/// The JSON of a model's export.
pub(super) fn exported(folder: &Folder, file: &str) -> Value {
    folder.run(&format!("export {file} -o out.glb")).exits(0);
    let bytes = std::fs::read(folder.path("out.glb")).unwrap();
    let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&bytes[20..end]).unwrap()
}

fn shown_meshes(info: &Value) -> Vec<&str> {
    let shown = info["meshes"].as_array().unwrap().iter().filter(|mesh| mesh["hidden"] != true);
    shown.map(|mesh| info["nodes"][mesh["node"].as_u64().unwrap() as usize]["name"].as_str().unwrap()).collect()
}

#[test]
fn frame_lists_are_read_as_people_write_them() {
    let cuts = |file: &str| {
        let info = run_in("cuts", &format!("info take.glb --split {file} --json")).json();
        let cut = |clip: &Value| format!("{} {:?}", clip["name"].as_str().unwrap(), numbers(&clip["frames"]));
        info["clips"].as_array().unwrap()[1..].iter().map(cut).collect::<Vec<_>>()
    };
    assert_eq!(cuts("name-litter.txt"), ["Idle [0.0, 40.0]", "Walk [41.0, 80.0]", "Get hit [81.0, 95.0]"]);
    assert_eq!(cuts("wide-colon.txt"), ["idle [0.0, 40.0]", "run [41.0, 80.0]"]);
    assert_eq!(cuts("take.glb.meta"), ["Idle [0.0, 40.0]", "Walk [41.0, 80.0]"]);
    let range_first = cuts("range-first.txt");
    assert_eq!([&range_first[0], &range_first[3]], ["March (slow) [1.0, 16.0]", "Fall 1 - onto the back [49.0, 60.0]"]);
    run_in("cuts", "info take.glb --split extra-numbers.txt").refuses(&["line 2", "more than two numbers"]);

    let folder = with_copy("cuts/take.glb");
    let info =
        folder.write("cuts.txt", "Attack 1 10 20\nWalk 21 40").run("info take.glb --split cuts.txt --json").json();
    assert_eq!(warning_codes(&info), ["ambiguous-line"]);
}

#[test]
fn a_unity_file_cuts_the_takes_that_it_names() {
    let mut model = triangle();
    model.keys("Out", 0, "translation", &[0.0, 1.0], &[[0.0; 3], [3.0, 0.0, 0.0]]);
    model.keys("Up", 0, "translation", &[0.0, 1.0], &[[0.0; 3], [0.0, 3.0, 0.0]]);
    let clip =
        |name, take, first| format!("- name: {name}\n  takeName: {take}\n  firstFrame: {first}\n  lastFrame: 30\n");
    let meta = format!("fileFormatVersion: 2\nclipAnimations:\n{}{}", clip("Out", "Out", 0), clip("Rise", "Up", 10));
    let folder = Folder::new();
    let pose =
        folder.write("a.glb", model.glb()).write("a.meta", meta).run("pose a.glb --split a.meta --clip Rise --json");
    assert_near(origin(world(&pose.json()["nodes"][0])), [0.0, 1.0, 0.0], 1e-5);
}

#[test]
fn a_name_is_found_however_its_accents_are_stored() {
    let mut model = triangle();
    model.json["nodes"][0]["name"] = "e\u{301}pe\u{301}e".into();
    model.keys("cafe\u{301}", 0, "translation", &[0.0], &[[1.0, 0.0, 0.0]]);
    let pose = run(&model, "pose", "--clip caf\u{e9} --attach a.glb@\u{e9}p\u{e9}e --hide \u{e9}p* --vertices");
    assert_near(origin(world(&pose["props"]["a"])), Vec3::X, 1e-6);
    assert_eq!(pose["meshes"], json!([]));
}

#[test]
fn sketchfabs_resampling_is_not_the_frame_rate() {
    let info = run_in("sketchfab-rate", "info take.glb --json").json();
    assert_eq!(info["fps"], 24);
    let pose = run_in("sketchfab-rate", "pose take.glb --split cuts.txt --clip climb --time 0 --json").json();
    assert_near(origin(node(&pose, "Marker")), [0.49, 0.0, 0.0], 1e-4);
}

#[test]
fn sketchfabs_numbers_do_not_hide_a_bones_name() {
    let pose =
        run_in("sketchfab-bone-suffix", "pose hero.glb --animations wave.glb --clip wave --time 1 --json").json();
    let is_hand = |node: &&Value| node["name"].as_str().unwrap().starts_with("mixamorig:RightHand_");
    assert_near(
        origin(world(pose["nodes"].as_array().unwrap().iter().find(is_hand).unwrap())),
        [-0.2, 1.89, 0.0],
        1e-3,
    );

    // A tail whose own names end in numbers, uploaded twice.
    let tail = |first: &str, second: &str| {
        Gltf::new(json!([{ "name": first, "children": [1] }, { "name": second, "translation": [0, 0, -1] }]))
    };
    let folder = Folder::new();
    folder.write("fox.glb", tail("tail_1_03", "tail_2_04").glb());
    for mut clip in [tail("tail_1", "tail_2"), tail("tail_1_011", "tail_2_012")] {
        clip.keys("wag", 1, "translation", &[0.0], &[[0.5, 0.0, -1.0]]);
        let pose =
            folder.write("wag.glb", clip.glb()).run("pose fox.glb --animations wag.glb --clip wag --json").json();
        assert_near(origin(node(&pose, "tail_2_04")), [0.5, 0.0, -1.0], 1e-5);
    }
}

#[test]
fn a_rig_saved_in_a_pose_under_a_still_root_has_an_upright_bind_pose() {
    let bind = run_in("root-joint-bind", "pose hero.glb --bind-pose --json").json();
    let mirrored = run_in("root-joint-bind", "pose hero.glb --clip step --time 1 --mirror --json").json();
    assert_near(origin(node(&bind, "Head")), [0.0, 1.6, 0.0], 1e-3);
    assert_near(origin(node(&mirrored, "Head")), [0.0, 1.6, 1.0], 1e-3);
    assert_near(origin(node(&mirrored, "LeftHand")), [0.2, 1.99, 1.0], 1e-3);

    let turn = |axis: Vec3, degrees: f32| json!(Quat::from_axis_angle(axis, degrees.to_radians()).to_array());
    for (node, key, value) in [
        (1, "rotation", turn(Vec3::Y, 70.0)),
        (1, "rotation", turn(Vec3::Y, 90.0)),
        (1, "rotation", turn(Vec3::Y, 180.0)),
        (1, "rotation", turn(Vec3::X, 90.0)),
        (1, "rotation", turn(Vec3::Z, 90.0)),
        (0, "translation", json!([0, 0, 0.01])),
    ] {
        let mut model = Gltf::from_glb(&std::fs::read(fixture("root-joint-bind/hero.glb")).unwrap());
        model.json["nodes"][node][key] = value;
        let folder = Folder::new();
        folder.write("a.glb", model.glb());
        let [plain, mirrored] =
            ["", "--mirror"].map(|flag| folder.run(&format!("pose a.glb --clip step --time 1 --json {flag}")).json());
        let head = |pose: &Value| origin(crate::support::node(pose, "Head"));
        assert_near(head(&mirrored), head(&plain) * Vec3::new(-1.0, 1.0, 1.0), 1e-3);
    }
}

#[test]
fn hide_finds_a_name_on_the_meshs_parent() {
    let info = run_in("hide-named-parent", "info hero.glb --hide *Shield* --json").json();
    assert_eq!(shown_meshes(&info), ["Body"]);
    let mut sketchfab = triangle();
    sketchfab.json["nodes"] = json!([{ "name": "Cape_3", "children": [1] }, { "name": "Object_7", "mesh": 0 }]);
    assert!(shown_meshes(&run(&sketchfab, "info", "--hide Cape")).is_empty());
    sketchfab.json["nodes"][1]["name"] = "Clasp".into();
    assert_eq!(shown_meshes(&run(&sketchfab, "info", "--hide Cape*")), ["Clasp"]);
}

#[test]
fn what_an_engine_would_not_draw_is_left_out() {
    let info = run_in("node-visibility", "info hero.glb --json").json();
    assert_eq!((shown_meshes(&info), warning_codes(&info)), (vec!["Body"], vec![]));

    let mut model = triangle();
    model.json["nodes"] =
        ["Axe_LOD1", "Axe_LOD0", "UCX_Axe_00", "Gem_LOD2"].map(|name| json!({ "name": name, "mesh": 0 })).into();
    assert_eq!(shown_meshes(&run(&model, "info", "")), ["Axe_LOD0", "Gem_LOD2"]);
    model.json["nodes"] = json!([{ "name": "UCX_Axe", "mesh": 0 }]);
    assert_eq!(shown_meshes(&run(&model, "info", "")), ["UCX_Axe"]);

    let fbx = "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n FBXVersion: 7400\n}\nObjects: {\n\
         Geometry: 1, \"Geometry::\", \"Mesh\" {\n Vertices: *9 {\n a: 0,0,0,1,0,0,0,1,0\n }\n\
         PolygonVertexIndex: *3 {\n a: 0,1,-3\n }\n }\n\
         NodeAttribute: 2, \"NodeAttribute::\", \"LodGroup\" {\n }\n Model: 3, \"Model::Axe\", \"LodGroup\" {\n }\n\
         Model: 4, \"Model::fine\", \"Mesh\" {\n }\n Model: 5, \"Model::far\", \"Null\" {\n }\n\
         Model: 6, \"Model::coarse\", \"Mesh\" {\n }\n}\nConnections: {\n\
         C: \"OO\",3,0\n C: \"OO\",2,3\n C: \"OO\",4,3\n C: \"OO\",5,3\n C: \"OO\",6,5\n C: \"OO\",1,4\n C: \"OO\",1,6\n}\n";
    assert_eq!(shown_meshes(&Folder::new().write("a.fbx", fbx).run("info a.fbx --json").json()), ["fine"]);
}

#[test]
fn fbx_vertex_colours_are_srgb() {
    let folder = with_copy("fbx-vertex-colour/cube.fbx");
    folder.run("shot cube.fbx --view front --size 64x64 -o a.png").exits(0);
    let pixel = folder.image("a.png")[(32, 32)].0;
    assert!(pixel.iter().zip([176, 112, 46]).all(|(got, wanted)| got.abs_diff(wanted) < 8), "{pixel:?}");
}

#[test]
fn an_fbx_transparency_factor_alone_is_an_opacity() {
    let text = std::fs::read_to_string(fixture("fbx-transparency-factor/visor.fbx")).unwrap();
    let alpha = |text: &str| {
        let json = exported(Folder::new().write("a.fbx", text), "a.fbx");
        let visor =
            json["materials"].as_array().unwrap().iter().find(|material| material["name"] == "Visor_mat").unwrap();
        (numbers(&visor["pbrMetallicRoughness"]["baseColorFactor"])[3], visor["alphaMode"] == "BLEND")
    };
    assert!(matches!(alpha(&text), (0.299..0.301, true)));
    // As Maya writes an opaque material.
    assert_eq!(
        alpha(&text.replace("\"\",0.7", "\"\",1\nP: \"TransparentColor\", \"Color\", \"\", \"A\",0,0,0")),
        (1.0, false)
    );
}

#[test]
fn mtoon_takes_no_notice_of_vertex_colours() {
    let folder = with_copy("mtoon-vertex-colour/hero.vrm");
    folder.run("shot hero.vrm --view front --focus Head --size 64x64 --background transparent -o a.png").exits(0);
    let pixel = folder.image("a.png")[(32, 32)].0;
    assert!(pixel.iter().zip([231, 188, 149]).all(|(got, wanted)| got.abs_diff(wanted) < 4), "{pixel:?}");
}

#[test]
fn old_univrms_minus_one_means_absent() {
    let info = run_in("vrm-minus-one", "info hero.vrm --json").json();
    assert_eq!((&info["meshes"][0]["vertices"], &info["meshes"][0]["morphs"]), (&json!(432), &json!(["LongNose"])));
}

#[test]
fn a_texture_is_found_in_a_packs_folders_and_in_another_format() {
    for (fault, model) in [("texture-folder", "hero"), ("texture-other-extension", "crate")] {
        assert_eq!(
            warning_codes(&run_in(fault, &format!("info Models/{model}.fbx --json")).json()),
            ["relocated-file"]
        );
    }
    let folder = Folder::new();
    folder.write("Models/FBX/a.fbx", FLAG_FBX).write("TEXTURE/Cloth.png", picture(1, &[[0; 3]], "png"));
    assert_eq!(warning_codes(&folder.run("info Models/FBX/a.fbx --json").json()), ["relocated-file"]);
}

#[test]
fn a_texture_reads_any_uv_set_and_keeps_its_filter() {
    let mut model = triangle();
    model.texture(0, json!({ "uri": "a.png" }));
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 2.into();
    model.json["textures"][0]["sampler"] = model.add("samplers", json!({ "minFilter": 9728 })).into();
    for (set, u) in [0.25, 0.25, 0.75].into_iter().enumerate() {
        model.primitive(0)["attributes"][format!("TEXCOORD_{set}")] = model.floats(&[[u, 0.5]; 3]).into();
    }
    let folder = Folder::new();
    folder.write("a.glb", model.glb()).write("a.png", picture(2, &[[255, 0, 0], [0, 255, 0]], "png"));
    assert_eq!(exported(&folder, "a.glb")["samplers"][0]["minFilter"], 9728);
    for file in ["a.glb", "out.glb"] {
        folder.run(&format!("shot {file} -o b.png --size 8x8 --eye 0.3,0.3,0.3 --target 0.3,0.3,0")).exits(0);
        assert_eq!(folder.image("b.png")[(4, 4)].0, [0, 255, 0, 255]);
    }
}

/// Each cut of the take, with a star if it is exported as a loop.
fn cuts_and_loops(folder: &Folder, list: &str) -> Vec<String> {
    let export = exported(folder.write("cuts.txt", list), "take.glb --split cuts.txt");
    let star = |clip: &Value| if clip["extras"]["loop"] == true { "*" } else { "" };
    let cuts = export["animations"].as_array().unwrap()[1..].iter();
    cuts.map(|clip| format!("{}{}", clip["name"].as_str().unwrap(), star(clip))).collect()
}

#[test]
fn a_frame_list_says_which_cuts_loop_and_its_total_is_no_cut() {
    let folder = with_copy("cuts/take.glb");
    for list in [
        "0-40 loop Stroll\n41-80 Hit\n0-80 Total",
        "0-40 (Looping) Stroll\n41-80 no loop Hit\nTotal: 81 frames",
        "0-40 loop: \"Stroll\"\n41-80 once - Hit",
        "0-40 Stroll (loop)\n41-80 Hit [no loop]",
        "0-40\tloop\tStroll\n41-80\t\tHit\n\t\tTOTAL",
        "0,40,loop,Stroll\n41,80,once,Hit",
        "Stroll 0-40 loop\nHit 41-80 (does not loop)\nTotal 0-80",
        "\"Stroll\" 0 40 looped\n\"Hit\" 41 80",
        "Stroll,0,40,loop\nHit,41,80,\nTotal,41,120,",
        "name;start;end;loop\nStroll;0;40;yes\nHit;41;80;no\nGrand total;;81;",
    ] {
        assert_eq!(cuts_and_loops(&folder, list), ["Stroll*", "Hit"], "{list}");
    }
    let names = "0-9 Loop\n10-19 Idle loop\n20-29 loop 2\nTotal recall 30 39\n\"Total\" 40 49\nloops,50,59";
    assert_eq!(cuts_and_loops(&folder, names), ["Loop", "Idle loop", "loop 2", "Total recall", "Total", "loops"]);
}

#[test]
fn a_unity_file_gives_its_events_and_loops() {
    let mut model = triangle();
    model.keys("Take", 0, "translation", &[0.0, 2.0], &[[0.0; 3], [3.0, 0.0, 0.0]]);
    model.keys("Whole", 0, "translation", &[0.0, 1.0], &[[0.0; 3], [0.0, 3.0, 0.0]]);
    let meta = "fileFormatVersion: 2
ModelImporter:
  animations:
    clipAnimations:
    - serializedVersion: 16
      name: Walk
      takeName: Take
      firstFrame: 30
      lastFrame: 45
      loop: 0
      loopTime: 1
      curves: []
      events:
      - time: 0.5
        functionName: Footstep
        data: left
        objectReferenceParameter: {instanceID: 0}
      - time: 1
        functionName: OnAnimationEvent
        data: dust
      transformMask:
      - path: Hips
        weight: 1
    - name: Still
      takeName: Take
      firstFrame: 0
      lastFrame: 9
      events: []
      loopTime: 0
    - name: Whole
      takeName: Whole
      firstFrame: 0
      lastFrame: 30
      loopTime: 1
      events:
      - time: 0.25
        functionName: Hit
    isReadable: 0
";
    let folder = Folder::new();
    let export = exported(folder.write("a.glb", model.glb()).write("a.meta", meta), "a.glb --split a.meta --fps 30");
    let extras =
        |name: &str| &export["animations"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["extras"];
    let event = |name: &str, time: f64| json!({ "name": name, "time": time, "until": null });
    assert_eq!(*extras("Walk"), json!({ "events": [event("Footstep", 0.25), event("dust", 0.5)], "loop": true }));
    assert_eq!(*extras("Still"), json!({ "events": [] }));
    assert_eq!(*extras("Whole"), json!({ "events": [event("Hit", 0.25)], "loop": true }));
}

#[test]
fn a_toon_material_is_unlit_without_saying_so() {
    let version_0 = json!({ "VRM": { "materialProperties": [{ "shader": "VRM/MToon" }] } });
    let version_1 = json!({ "extensions": { "VRMC_materials_mtoon": { "specVersion": "1.0" } } });
    for (material, extensions) in [(json!({}), version_0), (version_1, json!({}))] {
        let mut model = triangle();
        model.primitive(0)["material"] = model.add("materials", material).into();
        model.json["materials"][0]["pbrMetallicRoughness"] = json!({ "baseColorFactor": [0.8, 0.5, 0.3, 1.0] });
        model.json["extensions"] = extensions;
        let folder = Folder::new();
        folder
            .write("a.vrm", model.glb())
            .run("shot a.vrm -o a.png --size 8x8 --eye 0.2,0.2,0.1 --target 0.2,0.2,0")
            .exits(0);
        let seen = folder.image("a.png")[(4, 4)].0;
        assert!(seen.iter().zip([231, 188, 149]).all(|(seen, wanted)| seen.abs_diff(wanted) <= 1), "{seen:?}");
    }
}

#[test]
fn an_ascii_fbx_may_end_its_lines_in_any_way_and_a_zero_in_it_is_told_of() {
    let info = |text: String| Folder::new().write("a.fbx", text).run("info a.fbx --json").json();
    assert_eq!(info(FLAG_FBX.replace('\n', "\r")), info(FLAG_FBX.to_owned()));
    assert_eq!(warning_codes(&info(FLAG_FBX.replacen("\n", "\n;\0\n", 1))), ["repaired-data"]);
}
