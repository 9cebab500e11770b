//! An output replaces only a file of its own kind, and a report does not tell where files lie.

use std::fs;

use serde_json::json;

use crate::support::fixture::{Gltf, TRIANGLE, picture};
use crate::support::*;

const SUITE: &str = "format = 1\n[[shots]]\nname = 'rest'\nfile = 'demo:bird'\nsize = [32, 32]\n";
const SWEEP: &str = "sweep demo:hero --props demo:axe.glb --clips idle";

fn flag() -> Gltf {
    let mut model = Gltf::new(json!([{ "name": "flag", "mesh": 0 }]));
    model.mesh(&TRIANGLE);
    model.keys("wave", 0, "translation", &[0.0, 0.1], &[[0.0; 3], [1.0; 3]]);
    model
}

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let folder = Folder::new();
    let page = b"<!doctype html>\n<html lang=\"en\">\n<title>All about rigscope</title>".to_vec();
    let junit = br#"<?xml version="1.0"?><testsuites name="pytest"/>"#.to_vec();
    folder.write("suite.toml", SUITE).write("flag.glb", flag().glb());
    for (command, file, contents) in [
        (format!("{SWEEP} --junit a.glb"), "a.glb", flag().glb()),
        (format!("{SWEEP} --report site"), "site/index.html", page.clone()),
        ("test --update --junit unit.xml".into(), "unit.xml", junit),
        ("test --update --report site".into(), "site/index.html", page.clone()),
        ("check flag.glb --report site".into(), "site/index.html", page.clone()),
        ("diff flag.glb flag.glb --report site".into(), "site/index.html", page),
        ("export flag.glb -o a.glb".into(), "a.glb", flag().glb()),
        ("shot flag.glb --size 8x8 -o photo.png".into(), "photo.png", picture(1, &[[9; 3]], "jpg")),
        ("shot flag.glb --size 8x8 --clip wave -o notes.gif".into(), "notes.gif", b"notes".to_vec()),
        ("shot flag.glb --size 8x8 --clip wave -o f##.png".into(), "f01.png", b"notes".to_vec()),
    ] {
        let name = file.rsplit('/').next().unwrap();
        folder.write(file, &contents).run(&command).refuses(&[name, "is not overwritten"]);
        assert!(fs::read(folder.path(file)).unwrap() == contents, "{command}");
    }
    assert!(!folder.path("references").exists() && !folder.path("f00.png").exists());
}

#[test]
fn an_output_replaces_an_empty_file_and_its_own_kind_from_any_release() {
    let folder = Folder::new();
    let mut exported = flag();
    exported.json["asset"]["generator"] = "rigscope 0.1.1".into();
    folder.write("suite.toml", SUITE).write("flag.glb", flag().glb());
    let page = include_bytes!("../fixtures/format-1/outputs/index.html");
    let junit = include_bytes!("../fixtures/format-1/outputs/junit.xml");
    for (command, file, released) in [
        ("check flag.glb --report out", "out/index.html", page.to_vec()),
        ("test --update --poses-only --junit a.xml", "a.xml", junit.to_vec()),
        ("export flag.glb -o a.glb", "a.glb", exported.glb()),
        ("shot flag.glb --size 8x8 -o a.png", "a.png", picture(1, &[[9; 3]], "png")),
    ] {
        for old in [Vec::new(), released] {
            folder.write(file, &old).run(command).exits(0);
            assert!(fs::read(folder.path(file)).unwrap() != old, "{command}");
        }
        folder.run(command).exits(0);
    }
}

#[test]
fn an_update_leaves_a_picture_that_is_no_reference() {
    let folder = Folder::new();
    let sketch = picture(32, &[[200, 100, 0]; 32 * 32], "png");
    folder.write("suite.toml", SUITE).write("references/rest.png", &sketch);
    assert!(folder.run("test --update").exits(1).stdout.contains("is not overwritten"));
    assert!(fs::read(folder.path("references/rest.png")).unwrap() == sketch);
}

#[test]
fn no_report_or_reference_has_an_absolute_path() {
    let art = Folder::new();
    let place = |name: &str| art.path(&format!("secret game/{name}")).display().to_string();
    let [model, broken, suite] = ["flag.glb", "broken.rig.toml", "suite.toml"].map(place);
    let mut textured = flag();
    textured.texture(0, json!({ "uri": r"C:\Users\secret name\skin.png" }));
    art.write("secret game/flag.glb", textured.glb());
    art.write("secret game/broken.rig.toml", format!("format = 1\nmodel = '{}'", place("gone.glb")));
    let shots = format!(
        "[[shots]]\nfiles = '{}'\nclips = '*'\nwhole_clip = true\ncompare = '{model}'\n[[shots]]\nfile = '{broken}'",
        place("*.glb")
    );
    art.write(
        "secret game/suite.toml",
        format!("format = 1\n[defaults]\nsize = [32, 32]\nmissing_textures = true\n{shots}"),
    );
    art.write("secret game/references/stale.png", "");

    let folder = Folder::new();
    for (command, code) in [
        (&["test", &suite, "--update", "--junit", "a.xml"][..], 1),
        (&["sweep", "demo:hero", &broken, "--props", &model, "--clips", "idle", "--junit", "a.xml"], 1),
        (&["check", &model], 0),
        (&["diff", &model, &model], 0),
    ] {
        let json = folder.run_with(command.iter().chain(&["--json", "--report", "out"])).exits(code).stdout;
        let record = art.read("secret game/references/flag-wave.pose.toml");
        for text in [json, folder.read("out/index.html"), folder.read("a.xml"), record] {
            assert_eq!(text.lines().find(|line| line.contains("secret")), None, "{}", command[0]);
        }
    }
    let info = folder.run_with(["info", "demo:hero", "--animations", &model, "--json"]).exits(0).stdout;
    assert!(info.contains("flag.glb") && !info.contains("secret"));
    assert!(folder.read("a.xml").contains("gone.glb: no such file"));
}
