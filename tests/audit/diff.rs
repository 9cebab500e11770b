use rigscope::glam::Vec3;
use serde_json::{Value, json};

use super::figure::*;
use super::{assert_number, findings, summary};
use crate::support::fixture::Gltf;
use crate::support::*;

/// The figure with a second clip, in which the left arm rises by `degrees` at 0.4 s.
fn waving(degrees: f32) -> Gltf {
    let mut gltf = figure();
    gltf.keys("wave", ARM_L, "rotation", &[0.0, 0.4, 1.0], &[0.0, degrees, 0.0].map(|degrees| turn(Vec3::Z, degrees)));
    gltf
}

fn run(a: &Gltf, b: &Gltf, options: &str) -> Run {
    Folder::new().write("a.glb", a.glb()).write("b.glb", b.glb()).run(&format!("diff a.glb b.glb {options}"))
}

#[track_caller]
fn changes(edit: impl FnOnce(&mut Gltf)) -> Vec<Value> {
    let mut edited = waving(30.0);
    edit(&mut edited);
    findings(run(&waving(30.0), &edited, "--json"), 1)
}

#[test]
fn equal_files_have_no_differences() {
    assert!(findings(run(&waving(30.0), &waving(30.0), "--json"), 0).is_empty());
    assert_eq!(Folder::new().run("diff demo:hero demo:hero").exits(0).stdout, "no differences\n");

    // The same motion with other keys, opposite quaternions and its clips in another order.
    let mut rekeyed = figure();
    let turns = [0.0, 15.0, 30.0, 0.0].map(|degrees| turn(Vec3::Z, degrees).map(|part| -part));
    rekeyed.keys("wave", ARM_L, "rotation", &[0.0, 0.2, 0.4, 1.0], &turns);
    rekeyed.json["animations"].as_array_mut().unwrap().reverse();
    run(&waving(30.0), &rekeyed, "").exits(0);
}

#[test]
fn only_the_changed_clip_is_listed_with_the_bone_that_moved_most() {
    let found = findings(run(&waving(30.0), &waving(90.0), "--json"), 1);
    assert_eq!(summary(&found), ["clip-changed hand.L"]);
    assert_eq!(found[0]["clip"], "wave");
    assert_number(&found[0], "time", 0.4, 1e-6);
    // The chord of 60° is as long as the arm.
    assert_number(&found[0], "metres", 0.5, 1e-4);
    assert!(found[0]["message"].as_str().unwrap().contains("`upper_arm.L` turned 60.0°"));

    run(&waving(30.0), &waving(90.0), "--clip idle").exits(0);
    run(&waving(30.0), &waving(90.0), "--tolerance 0.6").exits(0);
    run(&waving(30.0), &waving(90.0), "--tolerance -1").refuses(&["tolerance"]);
    run(&waving(30.0), &waving(90.0), "--clip wav").refuses(&["did you mean `wave`"]);
}

#[test]
fn a_bone_that_only_turns_and_a_new_interpolation_are_changes() {
    let found = changes(|gltf| _ = gltf.keys("wave", HEAD, "rotation", &[0.0], &[turn(Vec3::Y, 25.0)]));
    assert_eq!(summary(&found), ["clip-changed head"]);
    assert!(found[0]["message"].as_str().unwrap().contains("turned 25.0°"));
    let found = changes(|gltf| gltf.json["animations"][1]["samplers"][0]["interpolation"] = "STEP".into());
    assert_eq!(summary(&found), ["clip-changed hand.L"]);
}

#[test]
fn clips_are_added_removed_renamed_and_lengthened() {
    assert_eq!(summary(&findings(run(&figure(), &waving(30.0), "--json"), 1)), ["clip-added wave"]);
    assert_eq!(summary(&findings(run(&waving(30.0), &figure(), "--json --clip wave"), 1)), ["clip-removed wave"]);
    assert_eq!(summary(&changes(|gltf| gltf.json["animations"][1]["name"] = "greet".into())), ["clip-renamed wave"]);
    let mut other = waving(80.0);
    other.json["animations"][1]["name"] = "greet".into();
    assert_eq!(summary(&findings(run(&waving(30.0), &other, "--json"), 1)), ["clip-removed wave", "clip-added greet"]);
    let found = changes(|gltf| shift(gltf, "wave", HIPS, &[(2.0, [0.0; 3])]));
    assert!(found.len() == 1 && found[0]["message"].as_str().unwrap().contains("lasts 2.000 s, and lasted 1.000 s"));
}

#[test]
fn bones_and_meshes_are_added_removed_and_renamed() {
    let found = changes(|gltf| {
        gltf.json["nodes"][ARM_L]["name"] = "LeftArm".into();
        gltf.json["nodes"][MESH]["name"] = "skin".into();
    });
    assert_eq!(summary(&found), ["bone-renamed upper_arm.L", "mesh-renamed body"]);
    assert!(found[0]["message"].as_str().unwrap().contains("`LeftArm`"));

    let mut dressed = waving(30.0);
    let mesh = dressed.mesh(&cuboid([0.0; 3], [0.1; 3]));
    let added =
        [json!({ "name": "tail" }), json!({ "name": "hat", "mesh": mesh })].map(|node| dressed.add("nodes", node));
    dressed.json["nodes"][HEAD]["children"] = json!(added);
    assert_eq!(summary(&findings(run(&waving(30.0), &dressed, "--json"), 1)), ["bone-added tail", "mesh-added hat"]);
    assert_eq!(
        summary(&findings(run(&dressed, &waving(30.0), "--json"), 1)),
        ["bone-removed tail", "mesh-removed hat"]
    );
}

#[test]
fn changes_of_the_rest_pose_the_tree_and_the_skin_are_listed() {
    let found = changes(|gltf| gltf.json["nodes"][FOOT_L]["translation"] = json!(moved(FOOT_L, [0.03, 0.0, 0.0])));
    assert_eq!(summary(&found), ["rest-changed foot.L", "clip-changed foot.L", "clip-changed foot.L"]);
    assert_number(&found[0], "metres", 0.03, 1e-5);

    let found = changes(|gltf| {
        gltf.json["nodes"][HIPS]["children"].as_array_mut().unwrap().retain(|child| child != FOOT_R);
        gltf.json["nodes"][FOOT_R]["translation"] = json!([-0.1, 0.05, 0.0]);
    });
    assert_eq!(summary(&found), ["bone-reparented foot.R"]);
    assert_eq!(summary(&findings(run(&figure(), &spread_over(2), "--json"), 1)), ["mesh-changed body"]);
    let found = changes(|gltf| gltf.binary[..4].copy_from_slice(&(-0.25_f32).to_le_bytes()));
    assert_eq!(summary(&found), ["mesh-changed body"]);
    assert_number(&found[0], "metres", 0.1, 1e-5);
}

#[test]
fn other_triangles_and_morph_targets_are_changes_but_their_order_is_not() {
    let square = |indices: [u16; 6], bulge: f32| {
        let mut gltf = Gltf::new(json!([{ "name": "square", "mesh": 0, "scale": [2, 2, 2] }]));
        gltf.mesh(&[[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]]);
        gltf.primitive(0)["indices"] = gltf.accessor(5123, &indices.map(|index| [index])).into();
        gltf.primitive(0)["targets"] = json!([{ "POSITION": gltf.floats(&[[0.0, 0.0, bulge]; 4]) }]);
        gltf
    };
    let first = square([0, 1, 2, 0, 2, 3], 0.0);
    run(&first, &square([2, 3, 0, 1, 2, 0], 0.0), "").exits(0);
    assert!(run(&first, &square([0, 1, 3, 1, 2, 3], 0.0), "").exits(1).stdout.contains("other triangles"));
    let found = findings(run(&first, &square([0, 1, 2, 0, 2, 3], 0.25), "--json"), 1);
    assert_eq!(summary(&found), ["mesh-changed square"]);
    assert_number(&found[0], "metres", 0.5, 1e-6);
}

#[test]
fn sockets_and_props_are_added_removed_and_changed() {
    const SCENE: &str = "format = 1\nmodel = 'a.glb'\nsockets.back.bone = 'hips'\nsockets.palm.bone = 'hand.R'\n\
                         props.club = { model = 'small.glb', socket = 'palm' }";
    let folder = Folder::new();
    folder.write("a.glb", waving(30.0).glb()).write("a.toml", SCENE);
    folder.write("small.glb", block([0.0; 3], [0.1; 3])).write("large.glb", block([0.0; 3], [0.2; 3]));
    for (from, to, expected) in [
        ("props.club", "props.bat", &["prop-removed club", "prop-added bat"][..]),
        ("small.glb", "large.glb", &["prop-changed club"]),
        ("socket = 'palm'", "socket = 'palm', clips = ['wave']", &["prop-changed club"]),
        ("sockets.back", "sockets.belt", &["socket-removed back", "socket-added belt"]),
        ("'hips'", "'head'", &["socket-changed back"]),
        ("'hips'", "'hips'\nsockets.back.translation = [0, 0.01, 0]", &["socket-changed back"]),
    ] {
        let run = folder.write("b.toml", SCENE.replace(from, to)).run("diff a.toml b.toml --json");
        assert_eq!(summary(&findings(run, 1)), expected);
    }
}

/// A tent of two faces with normals, UVs and two morph targets, which `edit` may change as lists of its six corners.
fn tent(edit: impl FnOnce(&mut Tent)) -> Gltf {
    let positions = vec![[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [0., 0., 0.], [0., 1., 0.], [0., 0., 1.]];
    let mut tent = Tent {
        normals: vec![[0.6, 0.0, 0.8]; 6],
        uvs: positions.iter().map(|&[x, y, z]| [0.5 + 0.3 * (x - z), 0.1 + 0.7 * y]).collect(),
        morphs: vec![("lean", [0.1, 0.0, 0.0]), ("rise", [0.0, 0.2, 0.0])],
        indices: vec![0, 1, 2, 3, 4, 5],
        positions,
    };
    edit(&mut tent);
    let mut gltf = Gltf::new(json!([{ "name": "tent", "mesh": 0 }]));
    gltf.mesh(&tent.positions);
    gltf.primitive(0)["attributes"]["NORMAL"] = gltf.floats(&tent.normals).into();
    gltf.primitive(0)["attributes"]["TEXCOORD_0"] = gltf.floats(&tent.uvs).into();
    gltf.primitive(0)["indices"] = gltf.accessor(5123, tent.indices.as_chunks::<1>().0).into();
    let targets = tent.morphs.iter().map(|&(_, by)| json!({ "POSITION": gltf.floats(&[by; 6]) })).collect();
    gltf.primitive(0)["targets"] = targets;
    gltf.json["meshes"][0]["extras"] =
        json!({ "targetNames": tent.morphs.iter().map(|morph| morph.0).collect::<Vec<_>>() });
    gltf
}

type Edit = fn(&mut Tent);

struct Tent {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    morphs: Vec<(&'static str, [f32; 3])>,
    indices: Vec<u16>,
}

#[test]
fn what_happened_to_a_mesh_is_named_for_the_character_and_for_a_prop() {
    let edits: [(Edit, &str); 6] = [
        (|tent| tent.uvs = tent.uvs.iter().map(|&[u, v]| [u, 1.0 - v]).collect(), "has flipped UVs on 6 vertices"),
        (|tent| tent.normals = vec![[-0.6, 0.0, -0.8]; 6], "has inverted normals on 6 vertices"),
        (|tent| tent.indices.reverse(), "is inside out"),
        (|tent| tent.indices.truncate(3), "lost 1 of its 2 triangles"),
        (|tent| tent.morphs.truncate(1), "lost the morph target `rise`"),
        (
            |tent| (tent.morphs[0].0, tent.morphs[1].0) = ("rise", "lean"),
            "has the morph target `lean` under the name `rise`; has the morph target `rise` under the name `lean`",
        ),
    ];
    for (edit, says) in edits {
        let folder = Folder::new();
        folder.write("a.glb", tent(|_| {}).glb()).write("b.glb", tent(edit).glb()).write("figure.glb", figure().glb());
        let found = findings(folder.run("diff a.glb b.glb --json"), 1);
        assert_eq!(summary(&found), ["mesh-changed tent"]);
        assert_eq!(found[0]["message"], format!("mesh `tent` {says}"));
        for side in ["a", "b"] {
            let prop = format!("sockets.s.bone = 'head'\nprops.hat = {{ model = '{side}.glb', socket = 's' }}");
            folder.write(&format!("{side}.toml"), format!("format = 1\nmodel = 'figure.glb'\n{prop}"));
        }
        let found = findings(folder.run("diff a.toml b.toml --json"), 1);
        assert_eq!(found[0]["message"], format!("prop `hat` has a model that {says}"));
    }
    let found = changes(|gltf| _ = gltf.json["nodes"][MESH].as_object_mut().unwrap().remove("skin"));
    assert_eq!(found[0]["message"], "mesh `body` lost its skin");
}

#[test]
fn the_order_of_vertices_and_morph_targets_and_the_splitting_of_seams_are_no_changes() {
    let edits: [Edit; 3] = [
        |tent| tent.indices = vec![2, 5, 0, 0, 1, 2],
        |tent| tent.morphs.reverse(),
        |tent| {
            tent.positions.reverse();
            tent.uvs.reverse();
            tent.indices.reverse();
        },
    ];
    for edit in edits {
        run(&tent(|_| {}), &tent(edit), "").exits(0);
        run(&tent(edit), &tent(|_| {}), "").exits(0);
    }
}

#[test]
fn accents_that_are_stored_apart_and_an_idle_holder_are_no_change() {
    let named = |name: &str| {
        let mut gltf = waving(30.0);
        gltf.json["animations"][1]["name"] = name.into();
        gltf.json["nodes"][ARM_L]["name"] = name.into();
        gltf
    };
    let mut wrapped = named("cafe\u{301}");
    let nodes = wrapped.json["nodes"].as_array().unwrap();
    let is_child = |node: usize| {
        nodes.iter().any(|other| other["children"].as_array().is_some_and(|all| all.contains(&node.into())))
    };
    let roots: Vec<usize> = (0..nodes.len()).filter(|&node| !is_child(node)).collect();
    let holder = wrapped.add("nodes", json!({ "name": "Armature", "children": roots }));
    run(&named("caf\u{e9}"), &wrapped, "").exits(0);
    wrapped.json["nodes"][holder]["scale"] = json!([2, 2, 2]);
    run(&named("caf\u{e9}"), &wrapped, "").exits(1);
}

#[test]
fn a_point_or_an_event_that_moved_is_a_change() {
    let scene = |height: f32, frame: u32| {
        format!(
            "format = 1\nmodel = 'demo:hero.glb'\nsockets.hand.bone = 'hand.R'\nevents = [{{ clip = 'walk', name = 'step', frame = {frame} }}]\n\
             props.bat = {{ model = 'demo:bat.glb', socket = 'hand', points.tip.translation = [0, {height}, 0] }}"
        )
    };
    let folder = Folder::new();
    folder.write("a.toml", scene(0.8, 3)).write("b.toml", scene(0.5, 6));
    let found = findings(folder.run("diff a.toml b.toml --json"), 1);
    assert_eq!(summary(&found), ["prop-changed bat", "clip-changed walk"]);
    assert!(found[0]["message"].as_str().unwrap().contains("`tip` 300 mm"), "{found:?}");
}

#[test]
fn doubled_triangles_are_a_change() {
    let faces = cuboid([0.0; 3], [0.1; 3]);
    let [plain, doubled] = [faces.clone(), [&faces[..], &faces[..6]].concat()].map(|corners| {
        let mut gltf = Gltf::new(json!([{ "name": "box", "mesh": 0 }]));
        gltf.mesh(&corners);
        gltf
    });
    assert!(run(&plain, &doubled, "").exits(1).stdout.contains("mesh `box` gained 2 doubled triangles"));
    assert!(run(&doubled, &plain, "").exits(1).stdout.contains("mesh `box` lost 2 doubled triangles"));
    run(&doubled, &doubled, "").exits(0);
}

#[test]
fn other_export_settings_and_an_event_that_fires_twice_are_changes() {
    let folder = Folder::new();
    let scene = "format = 1\nmodel = 'a.glb'\nfps = 30\n[[events]]\nclip = 'wave'\nname = 'hi'\nframe = 3\n";
    folder.write("a.glb", waving(30.0).glb()).write("a.toml", scene);
    let diff = |added: &str| folder.write("b.toml", format!("{scene}{added}")).run("diff a.toml b.toml --json");
    for (added, code, expected) in [
        ("[export]\nonly = ['idle']", "export-changed", "is no longer exported"),
        ("[export.clips.wave]\nname = 'greet'", "export-changed", "is exported as `greet` instead of `wave`"),
        ("[export.clips.wave]\nloop = true", "export-changed", "is now exported as a loop"),
        ("[export.clips.wave]\nin_place = true", "export-changed", "is now exported in place"),
        ("[export.clips.wave]\nmirror = true", "export-changed", "is now exported with its mirror image"),
        ("[[events]]\nclip = 'wave'\nname = 'hi'\nframe = 3", "clip-changed", "gained the event `hi` at 0.100 s"),
    ] {
        let found = findings(diff(added), 1);
        assert_eq!(summary(&found), [format!("{code} wave")]);
        assert_eq!(found[0]["message"], format!("clip `wave` {expected}"));
    }
    diff("[export]\nonly = ['*']\nclips.wave.name = 'wave'").exits(0);
}

#[test]
fn an_export_keeps_its_loops_for_a_later_diff() {
    let folder = Folder::new();
    folder
        .write("a.glb", waving(30.0).glb())
        .write("a.toml", "format = 1\nmodel = 'a.glb'\nexport.clips.wave.loop = true");
    folder.run("export a.toml -o looping.glb").exits(0);
    folder.run("diff a.toml looping.glb").exits(0);
    assert_eq!(summary(&findings(folder.run("diff looping.glb a.glb --json"), 1)), ["export-changed wave"]);
}
