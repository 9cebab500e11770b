//! What is kept in `references/`, and when it is written.

use super::*;

#[test]
fn a_missing_reference_fails_and_only_an_update_writes_it() {
    let folder = project(&[WAVE]);
    assert_eq!(column(&results(&folder, "", 1), "status"), ["missing"]);
    assert_eq!(column(&results(&folder, "--poses-only", 1), "status"), ["missing"]);
    assert!(!folder.path("references").exists());
    for lost in ["wave.png", "wave.pose.toml"] {
        assert_eq!(column(&results(&folder, "--update", 0), "status"), ["updated"]);
        assert_eq!(snapshot(&folder).into_keys().collect::<Vec<_>>(), ["wave.png", "wave.pose.toml"]);
        assert_eq!(column(&results(&folder, "", 0), "status"), ["passed"]);
        std::fs::remove_file(folder.path("references").join(lost)).unwrap();
        assert_eq!(column(&results(&folder, "", 1), "status"), ["missing"]);
    }
}

#[test]
fn an_update_writes_only_what_changed() {
    let folder = recorded(&[WAVE, "name = 'bare'\nfile = 'arm.glb'"]);
    let before = snapshot(&folder);
    edit(&folder, "arm.rig.toml", "[0.0, 0.0, 0.1]", "[0.01, 0.0, 0.1]");
    results(&folder, "", 1);
    assert!(snapshot(&folder) == before);
    assert_eq!(column(&results(&folder, "--update", 0), "status"), ["updated", "passed"]);
    let after = snapshot(&folder);
    let written: Vec<&String> = after.keys().filter(|&file| after[file] != before[file]).collect();
    assert_eq!(written, ["wave.png", "wave.pose.toml"]);
    let [old, new] = [&before, &after].map(|files| str::from_utf8(&files["wave.pose.toml"].0).unwrap().lines());
    let changed: Vec<&str> = old.zip(new).filter(|(old, new)| old != new).map(|(_, new)| new).collect();
    assert!(changed[0].starts_with("inputs = ") && changed[1].starts_with("picture = "));
    // Half a metre and a centimetre from the shoulder, at 45°.
    let place = "[860.62, 1160.62, 150,  0, 0, 45]";
    assert_eq!(changed[2..], [format!("palm = {place}"), format!("sword = {place}")]);
    results(&folder, "", 0);
}

#[test]
fn a_picture_that_was_replaced_beside_its_record_is_compared_and_not_trusted() {
    let folder = recorded(&[WAVE]);
    let path = folder.path("references/wave.png");
    let mut picture = image::open(&path).unwrap().into_rgba8();
    picture.save(&path).unwrap();
    assert_eq!(column(&results(&folder, "", 0), "status"), ["passed"]);
    image::imageops::flip_vertical_in_place(&mut picture);
    picture.save(&path).unwrap();
    assert_eq!(column(&results(&folder, "", 1), "status"), ["failed"]);
}

#[test]
fn two_runs_give_the_same_bytes_as_shot() {
    let shot = "name = 'a'\nclip = 'wave'\nframe = 9\nfps = 30\nview = 'front'\noverlay = ['skeleton', 'sockets']\n\
                attach = 'sword.glb@body'\nhide = 'shoulder'\nbackground = 'light'\nfov = 40";
    let folders = [(); 2].map(|()| recorded(&[shot]));
    let [first, second] = folders.each_ref().map(|folder| snapshot(folder).into_values().map(|(bytes, _)| bytes));
    assert!(first.eq(second));
    let flags = "--clip wave --frame 9 --fps 30 --view front --overlay skeleton,sockets --attach sword.glb@body \
                 --hide shoulder --background light --fov 40";
    folders[0].run(&format!("shot arm.rig.toml --size 128x128 {flags} -o a.png")).exits(0);
    assert!(folders[0].image("a.png") == folders[0].image("references/a.png"));
    assert_eq!(results(&folders[0], "", 0)["shots"][0]["pixels"], 0);
}

#[test]
fn the_kept_camera_does_not_follow_a_moved_prop_until_an_update() {
    let folder = recorded(&[&format!("{WAVE}\nbackground = 'transparent'")]);
    let covered = || folder.image("references/wave.png").pixels().filter(|pixel| pixel[3] > 0).count() as u64;
    let before = covered();
    edit(&folder, "arm.rig.toml", "[0.0, 0.0, 0.1]", "[1.0, 0.0, 0.1]");
    // The sword has left the picture. It has 0.025 m² of the 0.575 m² that show, and an edge.
    let differing = results(&folder, "", 1)["shots"][0]["pixels"].as_u64().unwrap();
    assert!((before / 40..before / 8).contains(&differing), "{differing} of {before}");
    results(&folder, "--update", 0);
    assert!(covered() < before * 3 / 4, "the update did not step back to show the sword");
}

#[test]
fn a_wrong_size_fails() {
    let folder = recorded(&[WAVE]);
    edit(&folder, "suite.toml", "[128, 128]", "[128, 96]");
    assert_eq!(cause(&folder, ""), "the picture's size is 128x96, and its reference's 128x128");
}

#[test]
fn an_empty_picture_fails_and_never_becomes_a_reference() {
    let floor_only = "name = 'away'\neye = [0, 1, 3]\ntarget = [0, 0, 5]";
    let folder = project(&[floor_only, "name = 'hidden'\nfile = 'sword.glb'\nhide = '*'\nbackground = 'transparent'"]);
    let results = results(&folder, "--update", 1);
    assert_eq!(column(&results, "status"), ["failed"; 2]);
    assert!(column(&results, "cause").iter().all(|cause| cause.starts_with("the picture is empty")), "{results}");
    assert!(!folder.path("references").exists());
}

#[test]
fn a_blot_on_the_reference_fails_at_the_local_limit() {
    let folder = recorded(&[&format!("{WAVE}\nbudget = 0.5")]);
    let mut image = folder.image("references/wave.png");
    for index in 0..25 {
        image.put_pixel(10 + index % 5, 10 + index / 5, Rgba([255; 4]));
    }
    let cause = cause(folder.write("references/wave.png", png(&image)), "");
    assert_eq!(cause, "same pose, different shading; 25 pixels differ, 25 of them close to (10, 10)");
}

#[test]
fn a_damaged_reference_fails_and_an_update_mends_it() {
    let folder = recorded(&[WAVE]);
    for (file, contents, expected) in [
        ("wave.png", "no picture", "wave.png"),
        ("wave.png", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("wave.pose.toml", "format = 1\n<<<<<<< HEAD\n", "wave.pose.toml, line 2"),
    ] {
        let cause = cause(folder.write(&format!("references/{file}"), contents), "");
        assert!(cause.starts_with("the reference cannot be read") && cause.contains(expected), "{cause}");
        results(&folder, "--update", 0);
    }
    edit(&folder, "references/wave.pose.toml", "\n", "\r\n");
    results(&folder, "", 0);
}

#[test]
fn stale_references_are_listed_and_kept() {
    let folder = recorded(&[WAVE, "name = 'old'", "name = 'other'"]);
    write_suite(&folder, &[WAVE, "name = 'other'"]);
    let stale = ["old.png", "old.pose.toml"].map(|file| Path::new("references").join(file));
    assert_eq!(results(&folder, "--update wave", 0)["stale"], json!(stale));
    assert!(folder.run("test suite.toml").exits(0).stdout.contains("old.png"));
    assert_eq!(snapshot(&folder).len(), 6);
}

#[test]
fn clip_names_become_distinct_files_inside_the_folder() {
    let long = "long".repeat(100);
    let clips =
        ["../../up", "/root", "a/b", "a\\b", "a_b", "Walk", "walk", "NUL", "", "..", "q\"\n\0", "歩く", &long, "x"];
    let folder = project(&["clips = '*'\nsize = [32, 32]"]);
    let mut model = arm(&clips, 0.0);
    model.json["animations"][13]["name"] = "walk".into();
    let results = results(folder.write("arm.glb", model.glb()), "--update", 0);
    let names = column(&results, "name");
    let files = snapshot(&folder);
    let folded: std::collections::BTreeSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
    assert_eq!((folded.len(), files.len()), (clips.len(), 2 * clips.len()), "{names:?}");
    assert!(names.iter().all(|name| files.contains_key(&format!("{name}.png"))), "{names:?}");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 6);
    assert!(folder.run("test suite.toml").exits(0).stdout.contains("14 passed"));
}

#[test]
fn a_long_suite_keeps_its_order_and_draws_what_short_ones_do() {
    let names: Vec<String> = (0..60).map(|frame| format!("frame-{frame}")).collect();
    let shot =
        |(frame, name)| format!("name = '{name}'\nclip = 'wave'\nframe = {frame}\nfps = 60\ntolerance = 0\nbudget = 0");
    let shots: Vec<String> = names.iter().enumerate().map(shot).collect();
    let folder = recorded(&shots.iter().map(String::as_str).collect::<Vec<_>>());
    for shard in 1..=6 {
        assert_eq!(column(&results(&folder, &format!("--shard {shard}/6"), 0), "status"), ["passed"; 10]);
    }
    folder.write("references/frame-47.png", std::fs::read(folder.path("references/frame-3.png")).unwrap());
    let results = results(&folder, "", 1);
    assert_eq!(column(&results, "name"), names);
    let statuses: Vec<&str> = (0..60).map(|frame| if frame == 47 { "failed" } else { "passed" }).collect();
    assert_eq!(column(&results, "status"), statuses);
}
