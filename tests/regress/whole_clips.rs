//! The poses of whole clips, clips that go, missing textures, other adapters, and failures that share a cause.

use super::*;

/// The arm's `attack`, 30 frames long, whose shoulder is bent by `degrees` from frame 18 on, most at frame 24.
fn attacking(degrees: f32, clips: &[&str]) -> Vec<u8> {
    let mut model = arm(&[], 0.0);
    let times: Vec<f32> = (0..=30).map(|frame| frame as f32 / 30.0).collect();
    let turn = |frame: i32| {
        let bend = degrees * (1.0 - (frame - 24).abs() as f32 / 7.0).max(0.0);
        rigscope::glam::Quat::from_rotation_z((frame as f32 + bend).to_radians()).to_array()
    };
    for clip in clips {
        model.keys(clip, 1, "rotation", &times, &(0..=30).map(turn).collect::<Vec<_>>());
    }
    model.glb()
}

/// A project with the suite that `--init` writes, in small pictures, and its references.
fn initialised(clips: &[&str], flags: &str) -> Folder {
    let folder = project(&[]);
    std::fs::remove_file(folder.path("suite.toml")).unwrap();
    folder.write("arm.glb", attacking(0.0, clips)).run("test --init arm.rig.toml").exits(0);
    edit(&folder, "suite.toml", "[512, 512]", "[64, 64]");
    results(&folder, &format!("--update {flags}"), 0);
    folder
}

#[test]
fn a_change_after_the_shots_moment_fails_at_its_worst_frame() {
    let folder = initialised(&["attack"], "");
    folder.write("arm.glb", attacking(70.0, &["attack"]));
    for flags in ["clip --report out", "clip --poses-only"] {
        let results = results(&folder, flags, 1);
        let expected = "bone `shoulder` turned 70° at frame 24 of clip `attack`, and differs from frame 18 to 30";
        assert_eq!(column(&results, "cause"), [expected]);
        assert_eq!(results["shots"][0]["worst_time"], 0.8);
    }
    assert!(folder.read("out/index.html").contains("the worst frame"));
    results(folder.write("arm.glb", attacking(0.05, &["attack"])), "", 0);
    results(folder.write("arm.glb", attacking(0.2, &["attack"])), "", 1);
    results(&folder, "--update", 0);
    results(&folder, "", 0);
}

#[test]
fn a_clip_that_goes_fails_until_an_update() {
    let folder = initialised(&["attack", "parry"], "--poses-only");
    folder.write("arm.glb", attacking(0.0, &["attack"]));
    assert_eq!(cause(&folder, "--poses-only parry"), "clip `parry` is missing");
    results(&folder, "--poses-only", 1);
    results(&folder, "--poses-only --update", 0);
    assert_eq!(results(&folder, "--poses-only", 0)["stale"].as_array().unwrap().len(), 1);

    // A clip that the suite no longer asks for has not gone.
    let folder = initialised(&["attack", "parry"], "--poses-only");
    edit(&folder, "suite.toml", "\"*\"", "\"attack\"");
    results(&folder, "--poses-only", 0);
}

#[test]
fn a_reference_without_the_whole_clip_or_with_a_damaged_one_does_not_pass_for_it() {
    let folder = recorded(&[WAVE]);
    write_suite(&folder, &[&format!("{WAVE}\nwhole_clip = true")]);
    assert_eq!(column(&results(&folder, "", 1), "status"), ["missing"]);
    results(&folder, "--update", 0);
    edit(
        &folder,
        "references/wave.pose.toml",
        "[whole_clip.bones]\nshoulder = \"",
        "[whole_clip.bones]\nshoulder = \"!",
    );
    assert!(cause(&folder, "").contains("the numbers of `shoulder` are damaged"));
}

#[test]
fn a_missing_texture_becomes_a_reference_only_if_the_suite_says_so() {
    let folder = project(&[WAVE]);
    let mut truncated = skin(|x, y| [(x * y) as u8, x as u8, y as u8, 255]);
    truncated.truncate(80);
    assert!(cause(folder.write("skin.png", truncated), "--update").starts_with("texture `skin.png` is missing"));
    std::fs::remove_file(folder.path("skin.png")).unwrap();
    assert!(cause(&folder, "--update").starts_with("texture `skin.png` is missing; `missing_textures = true`"));
    assert!(!folder.path("references").exists());
    write_suite(&folder, &[&format!("{WAVE}\nmissing_textures = true")]);
    results(&folder, "--update", 0);
    write_suite(&folder, &[WAVE]);
    results(&folder, "", 0);
}

#[test]
fn another_driver_excuses_only_surfaces_that_lie_in_one_plane() {
    let folder = project(&[&format!("{WAVE}\nview = 'front'")]);
    let mut model = arm(&["wave"], 0.0);
    let mesh = square(&mut model, [0.5, 0.3]);
    model.add("nodes", json!({ "name": "apron", "mesh": mesh }));
    results(folder.write("arm.glb", model.glb()), "--update", 0);
    edit(&folder, "references/wave.pose.toml", "adapter = \"", "adapter = \"older ");
    let reference = folder.image("references/wave.png");
    // The body is the orange that is leftmost, and the apron lies on its lowest 30%.
    let is_orange = |pixel: &Rgba<u8>| pixel[0] > pixel[2].saturating_add(40);
    let (left, top, _) =
        reference.enumerate_pixels().filter(|(.., pixel)| is_orange(pixel)).min_by_key(|&(x, y, _)| (x, y)).unwrap();
    let blotted = |down: u32| {
        let mut image = reference.clone();
        for index in 0..64 {
            image.put_pixel(left + 8 + index % 8, top + down + index / 8, Rgba([255, 0, 255, 255]));
        }
        folder.write("references/wave.png", png(&image))
    };
    assert!(cause(blotted(10), "").contains("64 pixels differ"));
    let covered = |y: &u32| reference[(left + 8, *y)][0] > 90;
    let height = (top + 2..128).take_while(covered).count() as u32;
    results(blotted(height - 10), "", 0);
}

#[test]
fn the_first_person_camera_is_part_of_the_pose() {
    let folder = project(&["file = 'view.rig.toml'"]);
    let scene = include_str!("../../assets/demos/first-person.rig.toml").replace("model = \"", "model = \"demo:");
    let scene: Vec<&str> = scene.lines().filter(|line| !line.starts_with("near")).collect();
    let with_near = |near: f32| scene.join("\n").replace("[first_person]", &format!("[first_person]\nnear = {near}"));
    results(folder.write("view.rig.toml", with_near(0.05)), "--update --poses-only", 0);
    let cause = cause(folder.write("view.rig.toml", with_near(0.3)), "--poses-only");
    assert_eq!(cause, "the first-person camera's `near` went from 50 mm to 300 mm");
}

#[test]
fn failures_with_one_cause_are_told_once() {
    let clips: Vec<String> = (0..20).map(|number| format!("attack{number}")).collect();
    let folder = initialised(&clips.iter().map(String::as_str).collect::<Vec<_>>(), "");
    edit(&folder, "arm.rig.toml", "[0.0, 0.0, 0.1]", "[0.02, 0.0, 0.1]");
    let summary = folder.run("test suite.toml clip --report out").exits(1).stdout;
    assert!(summary.contains("clip-attack0 and 19 more: socket `palm` moved 20 mm"), "{summary}");
    assert_eq!(summary.matches("socket `palm`").count(), 1);
    assert_eq!(folder.read("out/index.html").matches("base64,").count(), 3);
    assert_eq!(results(&folder, "clip --poses-only", 1)["groups"][0]["shots"].as_array().unwrap().len(), 20);
}

#[test]
fn no_output_replaces_the_suite_or_what_it_reads() {
    let folder = recorded(&[WAVE]);
    for input in ["suite.toml", "arm.rig.toml", "new/../sword.glb", "skin.png", "references/wave.pose.toml"] {
        let path = folder.path(&input.replace("new/../", ""));
        let before = std::fs::read(&path).unwrap();
        folder.run(&format!("test --poses-only --junit {input}")).refuses(&["is not overwritten"]);
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
}
