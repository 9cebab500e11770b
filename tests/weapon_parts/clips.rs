//! A prop's own clips.

use std::process::Command;

use rigscope::{Moment, Scene};

use super::*;

fn slide(folder: &Folder, options: &str) -> f32 {
    in_model(&pose(folder, options)["props"]["gun"], "slide").z
}

/// How far the magazine has dropped, whichever way the gun is rolled.
fn drop_of(folder: &Folder, options: &str) -> f32 {
    in_model(&pose(folder, options)["props"]["gun"], "magazine").length()
}

#[track_caller]
fn assert_close(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 1e-5, "{actual} is not {expected}");
}

#[test]
fn clips_are_paired_by_their_names_without_prefixes() {
    for (of_character, of_gun, plays) in [
        ("Fire", "Fire", true),
        ("A_FP_Fire", "Armature|A_WEP_Fire", true),
        ("Arms|fire", "PistolArmature|Fire", true),
        ("Pistol_Fire", "Fire", true),
        ("Fire", "gun@Fire", true),
        ("Misfire", "Fire", false),
        ("Fire", "Fire_Last", false),
        ("Shoot", "Fire", false),
    ] {
        let folder = armed("");
        folder.write("figure.glb", shooter(&[of_character]).glb()).write("gun.glb", gun([of_gun, "Reload"]).glb());
        let found = slide(&folder, &format!("--clip {of_character} --time 0.11"));
        assert!((found - if plays { -0.04 } else { 0.0 }).abs() < 1e-5, "{of_character} and {of_gun}: {found}");
    }
    let folder = armed("kind = 'pistol'");
    folder.write("figure.glb", shooter(&["Pistol_Shoot"]).glb());
    assert_close(slide(&folder, "--clip Pistol_Shoot --time 0.11"), -0.04);
}

#[test]
fn the_scene_pairs_delays_stretches_and_silences_clips() {
    let folder = armed(
        "plays = [{ clip = 'wave', own = 'A_WEP_Fire', frame = 6 }, { clip = 'A_FP_Fire', own = '' },
                  { clip = 'A_FP_Reload', own = 'A_WEP_Reload', frames = [15, 30] }]",
    );
    assert_close(slide(&folder, "--clip wave --time 0.11"), 0.0);
    assert_close(slide(&folder, "--clip wave --time 0.31"), -0.04);
    assert_close(slide(&folder, "--clip A_FP_Fire --time 0.11"), 0.0);
    assert_close(drop_of(&folder, "--clip A_FP_Reload --time 0.75"), 0.05);
    let refuses = |keys: &str, words: &[&str]| armed(keys).run("pose scene.toml").refuses(words);
    refuses("plays = [{ clip = 'wave', own = 'Fyre' }]", &["line 12", "`Fyre`"]);
    refuses("plays = [{ clip = 'wave', own = 'A_WEP_Fire', frames = [9, 9] }]", &["no length"]);
    refuses("points.tip = { bone = 'slid' }", &["did you mean `slide`"]);
}

#[test]
fn a_prop_follows_cuts_blends_and_the_mirror() {
    let folder = armed(
        "[clips.end]\ntake = 'A_FP_Reload'\nframes = [15, 30]\n\
         [clips.round]\ntake = 'A_FP_Reload'\nframes = [6, 24]\nclose_loop = 6\n\
         [blends.fade]\nkind = 'crossfade'\nbase = 'A_FP_Reload'\nclip = 'wave'\nstart = 0.6\nfade = 0.4\n\
         [blends.over]\nkind = 'layer'\nbase = 'idle'\nclip = 'A_FP_Fire'\nstart = 0.5\nbones = ['upper_arm.R']\n\
         [blends.kick]\nkind = 'additive'\nbase = 'A_FP_Reload'\nclip = 'A_FP_Fire'\nweight = 0.5",
    );
    assert_close(drop_of(&folder, "--clip end --time 0.2"), 0.07);
    assert_close(drop_of(&folder, "--clip round --time 0.6"), 0.02);
    assert_close(drop_of(&folder, "--clip fade --time 0.8"), 0.04);
    assert_close(slide(&folder, "--clip over --time 0.61"), -0.04);
    assert_close(slide(&folder, "--clip kick --time 0.11"), -0.02);
    assert_close(drop_of(&folder, "--clip kick --time 0.11"), 0.011);
    let mirrored = pose(&folder, "--clip A_FP_Reload --time 0.5 --mirror");
    assert!(node(&mirrored["props"]["gun"], "magazine").determinant() > 0.0);
    assert!(origin(world(&mirrored["props"]["gun"])).x > 0.0);
    assert_close(in_model(&mirrored["props"]["gun"], "magazine").length(), 0.05);
}

#[test]
fn a_point_and_what_hangs_from_it_ride_on_a_bone() {
    let folder = armed(
        "points.post = { translation = [0, 0.12, 0.15], bone = 'slide' }\npoints.still = { translation = [0, 0.12, 0.15] }\n\
         [props.lamp]\nmodel = 'lamp.glb'\nsocket = 'gun.post'",
    );
    folder.write("lamp.glb", block([0.0; 3], [0.01; 3]));
    folder.run("export scene.toml -o out.glb").exits(0);
    let options = "--clip A_FP_Fire --time 0.11";
    let posed = pose(&folder, options);
    let gun = &posed["props"]["gun"];
    let post = world(gun).transform_point3(Vec3::new(0.0, 0.12, 0.11));
    assert_near(origin(world(&gun["points"]["post"])), post, 1e-5);
    assert_near(origin(world(&gun["points"]["still"])), world(gun).transform_point3(Vec3::new(0.0, 0.12, 0.15)), 1e-5);
    assert_near(origin(world(&posed["props"]["lamp"])), post, 1e-5);
    let exported = folder.run(&format!("pose out.glb --json {options}")).json();
    assert_near(origin(node(&exported, "gun_post")), post, 1e-4);
    assert_near(origin(node(&exported, "lamp")), post, 1e-4);
}

/// Moments of the scene, as (clip, the gun's clip, time, mirrored).
const MOMENTS: [(&str, usize, f64, bool); 4] = [
    ("A_FP_Fire", 0, 0.11, false),
    ("A_FP_Fire", 0, 0.9, true),
    ("A_FP_Reload", 1, 0.37, false),
    ("A_FP_Reload", 1, 0.81, true),
];

/// The gun's matrix in the scene, times its vertices when it is played alone.
fn expected(folder: &Folder, (clip, own, time, mirrored): (&str, usize, f64, bool)) -> Vec<Vec3> {
    let posed = pose(folder, &format!("--clip {clip} --time {time} {}", if mirrored { "--mirror" } else { "" }));
    let alone = vertices(folder, &format!("gun.glb --clip-index {own} --time {time}"));
    alone.into_iter().map(|vertex| world(&posed["props"]["gun"]).transform_point3(vertex)).collect()
}

#[test]
fn its_vertices_are_those_of_the_prop_played_alone_in_the_scene_and_in_the_export() {
    const FILES: [&str; 2] = ["out.glb", "out.fbx"];
    let folder = armed("");
    for file in FILES {
        folder.run(&format!("export scene.toml --with-mirrored -o {file}")).exits(0);
    }
    let scene = Scene::open(folder.path("scene.toml")).unwrap();
    let mesh = scene.meshes().pop().unwrap();
    for moment @ (clip, _, time, mirrored) in MOMENTS {
        let wanted = expected(&folder, moment);
        let frame = scene.evaluate(Moment::of(scene.find_clip(clip).unwrap(), time).mirrored(mirrored));
        let matrices: Vec<_> = mesh.matrices(&frame).collect();
        for (vertex, (&position, &wanted)) in mesh.positions().iter().zip(&wanted).enumerate() {
            let skinned =
                mesh.influences(vertex).map(|(joint, weight)| matrices[joint].transform_point3(position) * weight);
            assert_near(skinned.sum(), wanted, 1e-5);
        }
        let take = format!("{clip}{}", if mirrored { "_mirrored" } else { "" });
        for file in FILES {
            let gap = farthest(&wanted, &vertices(&folder, &format!("{file} --clip {take} --time {time}")));
            assert!(gap < 1e-4, "{gap} in {take} of {file}");
        }
    }
}

#[test]
#[ignore = "needs node"]
fn three_js_plays_it_as_the_viewer_does() {
    let folder = armed("");
    folder.run("export scene.toml --with-mirrored -o out.glb").exits(0);
    let cases = MOMENTS.map(|(_, own, time, mirrored)| {
        json!({ "file": "out.glb", "clip": 1 + own + if mirrored { 4 } else { 0 }, "time": time })
    });
    folder.write("cases.json", json!(cases).to_string());
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peers/three_play.mjs");
    Run::of(Command::new("node").current_dir(folder.path("")).args([script, "cases.json", "out.json"])).exits(0);
    let played: Vec<Value> = serde_json::from_str(&folder.read("out.json")).unwrap();
    for (moment, played) in MOMENTS.into_iter().zip(&played) {
        assert!(farthest(&expected(&folder, moment), &points(played)) < 1e-4, "{moment:?}");
    }
}

#[test]
fn a_suite_draws_the_moved_part_and_names_it_when_it_changes() {
    let folder = armed("");
    let shot = |name: &str, time: f64| {
        format!(
            "[[shots]]\nname = '{name}'\nfile = 'scene.toml'\nclip = 'A_FP_Reload'\ntime = {time}\nsize = [96, 96]\nquality = 'low'\nfocus = 'gun'\n"
        )
    };
    folder.write("suite.toml", format!("format = 1\n{}", shot("out", 1.0)));
    folder.run("test suite.toml --update").exits(0);
    folder.run("test suite.toml").exits(0);
    let before = folder.image("references/out.png");
    let mut changed = gun(["Fire", "Other"]);
    changed.keys("Reload", MAGAZINE, "translation", &[0.0, 1.0], &[[0.0; 3], [0.0, -0.08, 0.0]]);
    changed.keys("Reload", ROOT, "rotation", &[0.0, 1.0], &[turn(Vec3::Z, 0.0), turn(Vec3::Z, 40.0)]);
    folder.write("gun.glb", changed.glb());
    let report = folder.run("test suite.toml --json").exits(1).stdout;
    assert!(report.contains("part `gun/magazine` moved 30 mm"), "{report}");
    folder.run("test suite.toml --update").exits(0);
    assert!(folder.image("references/out.png") != before);
}

#[test]
fn check_finds_a_clip_of_another_length_until_it_is_stretched() {
    let found = findings(&armed(""), "", &["prop-clip-length"]);
    assert_eq!(found.len(), 1, "{found:?}");
    assert_eq!((&found[0]["clip"], &found[0]["subject"]), (&json!("A_FP_Fire"), &json!("gun")));
    let stretched = armed("plays = [{ clip = 'A_FP_Fire', own = 'A_WEP_Fire', frames = [0, 30] }]");
    assert!(findings(&stretched, "", &["prop-clip-length"]).is_empty());
}
