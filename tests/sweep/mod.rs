//! `rigscope sweep`, and suites of characters by props.

use serde_json::{Value, json};

use crate::support::*;

const SWEEP: &str = "sweep a.glb b.rig.toml --props sword.prop.toml demo:axe.glb --clips punch_right";

/// Two characters, the second twice as large, and a sword with a prop file.
fn arsenal() -> Folder {
    let folder = Folder::new();
    let demo = |name: &str| std::fs::read(format!("{}/assets/demos/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    folder.write("a.glb", demo("hero.glb")).write("sword.glb", demo("sword.glb"));
    folder.write("b.rig.toml", "format = 1\nmodel = 'a.glb'\n[placement]\nscale = 2.0\n");
    folder.run("fit sword.glb -o sword.prop.toml").exits(0);
    folder
}

fn pairs(results: &Value) -> Vec<String> {
    let name = |pair: &Value| format!("{} {}", pair["character"].as_str().unwrap(), pair["prop"].as_str().unwrap());
    results["pairs"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn each_pair_has_the_findings_that_check_gives_it_and_shards_share_the_pairs_out() {
    let folder = arsenal();
    // At this height the floor cuts through the character, so there is something to find.
    folder.write("b.rig.toml", folder.read("b.rig.toml") + "[check]\nfloor = 1.0\n");
    let results = folder.run(&format!("{SWEEP} --json")).json();
    let all = ["a.glb sword.prop.toml", "a.glb demo:axe.glb", "b.rig.toml sword.prop.toml", "b.rig.toml demo:axe.glb"];
    assert_eq!(pairs(&results), all);
    assert_eq!((&results["pairs"][0]["sure"], &results["pairs"][0]["kind"]), (&json!(true), &json!("blade")));
    let checked = folder.run("check b.rig.toml --attach demo:axe.glb --clip punch_right --json").json();
    assert!(checked["findings"] != json!([]) && checked["findings"] == results["pairs"][3]["findings"]);
    assert_eq!(pairs(&folder.run(&format!("{SWEEP} --json --shard 2/3")).json()), [all[1]]);
}

#[test]
fn a_bad_file_fails_its_own_pairs_and_comes_first_in_the_report() {
    let folder = arsenal();
    folder.write("b&d.glb", "no model");
    let flags = "--props sword.prop.toml --clips idle --json --junit junit.xml --report report";
    let results = folder.run(&format!("sweep a.glb b&d.glb {flags}")).exits(1).stdout.parse::<Value>().unwrap();
    assert_eq!(results["pairs"][0]["sure"], true);
    let finding = &results["pairs"][1]["findings"][0];
    assert_eq!((&finding["code"], &finding["severity"]), (&json!("broken-pair"), &json!("error")));
    let junit = folder.read("junit.xml");
    assert!(
        junit.contains(r#"tests="2" skipped="0" failures="1""#) && junit.contains(r#"classname="b&amp;d""#),
        "{junit}"
    );
    let page = folder.read("report/index.html");
    assert!(page.find(">b&amp;d</th>").unwrap() < page.find(">a</th>").unwrap());
    assert!(
        page.contains("href=\"#pair-0-0\"") && page.contains("id=\"pair-0-0\"") && page.contains("data:image/jpeg")
    );
}

#[test]
fn a_sweep_that_cannot_start_is_refused() {
    let folder = arsenal();
    folder.run("sweep gone.glb --props sword.glb").refuses(&["gone.glb", "no such file"]);
    folder.run("sweep a.glb --props sword.glb --clips dance*").refuses(&["no clip matches", "dance*"]);
    folder.run("sweep a.glb --props sword.prop.toml --clips idle --junit sword.prop.toml").refuses(&["is an input"]);
}

#[test]
fn a_changed_prop_file_fails_exactly_its_own_pairs() {
    let folder = arsenal();
    let shots =
        "name = 'held'\nfiles = ['a.glb', 'b.rig.toml']\nprops = ['*.prop.toml', 'demo:axe.glb']\nclip = 'idle'";
    folder.write("suite.toml", format!("format = 1\n[[shots]]\n{shots}"));
    folder.run("test --update --poses-only").exits(0);
    folder.run("fit sword.glb -o shorter.prop.toml --length 0.6").exits(0);
    std::fs::rename(folder.path("shorter.prop.toml"), folder.path("sword.prop.toml")).unwrap();
    let results = folder.run("test --poses-only --json").exits(1).stdout.parse::<Value>().unwrap();
    let failed = results["shots"].as_array().unwrap().iter().filter(|shot| shot["status"] == "failed");
    assert_eq!(failed.map(|shot| shot["name"].as_str().unwrap()).collect::<Vec<_>>(), ["held-a-sword", "held-b-sword"]);
}

#[test]
fn init_shoots_each_prop_alone_in_a_clip_that_holds_it() {
    let folder = arsenal();
    let prop = |name: &str, clip: &str| {
        format!("[props.{name}]\nmodel = 'demo:{name}.glb'\nsocket = 'hand'\nclips = ['{clip}', 'jump']\n")
    };
    let socket = "format = 1\nmodel = 'a.glb'\n[sockets.hand]\nbone = 'hand.R'\n";
    folder.write("two.rig.toml", [socket.to_owned(), prop("sword", "idle"), prop("axe", "bat_swing")].concat());
    folder.run("test --init two.rig.toml").exits(0);
    folder.run("test suite.toml grip --update --poses-only").exits(0);
    for (prop, other, clip) in [("sword", "axe", "idle"), ("axe", "sword", "bat_swing")] {
        let pose = folder.read(&format!("references/grip-{prop}-hand.pose.toml"));
        let held = pose.split("[poses.props]").nth(1).unwrap().split("\n\n").next().unwrap();
        assert!(pose.contains(&format!("clip = \"{clip}\"")) && held.contains(prop) && !held.contains(other), "{pose}");
    }
}

#[test]
fn a_shard_does_not_write_over_the_files_of_another() {
    let folder = arsenal();
    let sword = std::fs::read(folder.path("sword.glb")).unwrap();
    folder
        .run("sweep a.glb --props demo:axe.glb sword.prop.toml --shard 1/2 --junit sword.glb")
        .refuses(&["is not overwritten"]);
    folder
        .run("sweep demo:hero b.rig.toml --props demo:axe.glb --shard 1/2 --junit a.glb")
        .refuses(&["is not overwritten"]);
    assert_eq!(std::fs::read(folder.path("sword.glb")).unwrap(), sword);
}

#[test]
fn a_file_that_is_never_replaced_is_not_reached_through_a_missing_folder() {
    let folder = arsenal();
    folder.write("mine.toml", "# mine");
    folder.run("fit a.glb sword.glb -o no/../mine.toml").refuses(&["exists already"]);
    folder.run("test no/../mine.toml --init a.glb").exits(2);
    assert_eq!(folder.read("mine.toml"), "# mine");
}

#[test]
fn a_prop_that_the_scene_has_keeps_its_name_and_its_exceptions() {
    let folder = arsenal();
    folder.write("sword.prop.toml", "format = 1\nmodel = 'sword.glb'\nlength = 9.0\n");
    let strict = "[check.severities]\nodd-size = 'error'\n";
    let exception = "[[check.exceptions]]\nsubject = 'blade'\n";
    for held in ["use = 'sword.prop.toml'", "use = 'sword.glb'", "model = 'sword.glb'\nsocket = 'hand'"] {
        let scene =
            format!("format = 1\nmodel = 'a.glb'\nsockets.hand.bone = 'hand.R'\n[props.blade]\n{held}\n{strict}");
        let sweep = "sweep c.rig.toml --props sword.prop.toml --clips idle";
        assert!(folder.write("c.rig.toml", &scene).run(sweep).exits(1).stdout.contains("`blade`"));
        folder.write("c.rig.toml", scene + exception).run(sweep).exits(0);
    }
}

#[test]
fn a_props_missing_texture_is_the_props_warning() {
    let folder = arsenal();
    let mut sword = fixture::Gltf::from_glb(&std::fs::read(folder.path("sword.glb")).unwrap());
    sword.texture(0, json!({ "uri": "steel.png" }));
    let summary =
        folder.write("sword.glb", sword.glb()).run("sweep a.glb --props sword.glb --clips idle").exits(0).stdout;
    assert!(
        summary.starts_with("a with sword: 1 warning\n  missing-texture") && !summary.contains("any prop"),
        "{summary}"
    );
}

#[test]
fn good_pairs_are_passed_in_silence_and_bad_ones_are_caught() {
    let folder = Folder::new();
    let props = "--props demo:sword.glb demo:spear.glb demo:shield.glb demo:rifle.glb demo:bow.glb";
    let summary = folder.run(&format!("sweep demo:hero.glb {props} --clips run --clips jump")).exits(0).stdout;
    assert!(summary.contains("5 pairs: 5 ok"), "{summary}");

    // A wall of a shield, and a spear that the scene turns through the leg.
    folder.run("fit demo:shield.glb -o wall.prop.toml --length 3.5").exits(0);
    folder.write(
        "a.toml",
        "format = 1\nmodel = 'demo:hero.glb'\nprops.spear = { use = 'demo:spear.glb', rotation = [90, 0, 0] }",
    );
    for (pair, code) in
        [("demo:hero.glb --props wall.prop.toml", "odd-size"), ("a.toml --props demo:spear.glb", "prop-clipping")]
    {
        let summary = folder.run(&format!("sweep {pair} --clips run")).exits(0).stdout;
        assert!(summary.contains("1 with warnings") && summary.contains(code), "{summary}");
    }
}
