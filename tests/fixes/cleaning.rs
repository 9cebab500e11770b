use super::capture::{Pose, capture, dragging};
use super::*;

/// Glides from (2, 1) towards −97° at 1.5 m/s, facing 30° to the left of that.
fn astray(frame: f32, pose: &mut Pose) {
    pose.lower_arms();
    pose.hips = Vec3::new(2.0, 0.0, 1.0) + Quat::from_rotation_y(-97_f32.to_radians()) * Vec3::Z * frame * 0.05;
    pose.turn("Hips").y = -67.0;
}

#[test]
fn a_heading_turns_a_clip_to_the_front_and_starts_it_at_the_origin() {
    for (heading, travels, faces) in [("'travel'", 0.0_f32, 30.0_f32), ("'body'", -30.0, 0.0), ("7", -90.0, -60.0)] {
        let keys = format!(
            "clips.part = {{ frames = [10, 30] }}\nroot_motion.part = {{ mode = 'keep', heading = {heading} }}"
        );
        let folder = capture("take", &keys, 40, astray);
        for (options, sign) in [("", 1.0), ("--mirror", -1.0)] {
            let [start, end] = [10.0, 30.0].map(|frame| pose(&folder, "part", frame, options));
            assert_near(place(&start, "Hips"), Vec3::Y * 0.98, 1e-4);
            let way = Quat::from_rotation_y((sign * travels).to_radians()) * Vec3::Z;
            assert_near(place(&end, "Hips"), Vec3::Y * 0.98 + way, 1e-4);
            assert!(angle(rotation(node(&end, "Hips")), Quat::from_rotation_y((sign * faces).to_radians())) < 0.01);
        }
    }
    capture("take", "root_motion.take.heading = 'north'", 4, astray)
        .run("info s.toml")
        .refuses(&["\"travel\"", "s.toml, line 4"]);
}

#[test]
fn a_fix_of_a_take_does_the_same_to_the_body_in_a_cut_that_is_turned() {
    let keys = "clips.part = { frames = [10, 30] }\nroot_motion.part.heading = 'travel'
        fixes = [{ clips = ['take'], bone = 'leftHand', keys = [{ move = [0.05, 0.2, 0.1] }] }]";
    let folder = capture("take", keys, 40, astray);
    let [in_take, in_cut] = ["take", "part"].map(|clip| {
        let pose = pose(&folder, clip, 20.0, "");
        origin(node(&pose, "Hips").inverse() * node(&pose, "LeftHand"))
    });
    assert_near(in_cut, in_take, 1e-4);
}

/// How far the head nods in a frame, in degrees.
fn nod(folder: &Folder, clip: &str, frame: f32) -> f32 {
    rotation(node(&pose(folder, clip, frame, ""), "Head")).to_scaled_axis().x.to_degrees()
}

#[test]
fn smoothing_takes_jitter_away_and_leaves_a_hit_sharp() {
    let hit = |frame: f32| if frame < 30.0 { 0.0 } else { 60.0 * (-(frame - 30.0) / 3.0).exp() };
    let jitter = |frame: f32| (frame * 2.4).sin() + (frame * 2.9).cos();
    let folder =
        capture("take", "clean.take.smooth = 0.1", 60, |frame, pose| pose.turn("Head").x = hit(frame) + jitter(frame));
    let calm = (8..20).map(|frame| frame as f32);
    let left: f32 = calm.clone().map(|frame| nod(&folder, "take", frame).abs()).sum();
    assert!(left < 0.2 * calm.map(|frame| jitter(frame).abs()).sum::<f32>(), "{left}");
    let [before, peak] = [29.0, 30.0].map(|frame| nod(&folder, "take", frame));
    assert!(peak - before > 52.0, "{before} {peak}");
}

#[test]
fn spikes_go_and_a_sudden_move_that_stays_does_not() {
    let spiked = |frame: f32, pose: &mut Pose| {
        pose.turn("Head").x = match frame as i32 {
            10 => 50.0,
            20 | 21 => -170.0,
            30.. => 70.0,
            _ => frame,
        };
        pose.hips.x = if frame == 15.0 { 0.4 } else { 0.0 };
    };
    let folder = capture("take", "clean.take.despike = true\nclips.part.frames = [5, 25]", 40, spiked);
    for (frame, degrees) in [(9.0, 9.0), (10.0, 10.0), (20.0, 20.0), (21.0, 21.0), (29.0, 29.0), (30.0, 70.0)] {
        assert!((nod(&folder, "take", frame) - degrees).abs() < 0.05, "{frame}");
    }
    assert_near(place(&pose(&folder, "part", 15.0, ""), "Hips"), Vec3::Y * 0.98, 1e-4);
}

#[test]
fn a_bridge_replaces_the_frames_between_its_keys() {
    let broken = |frame: f32, pose: &mut Pose| {
        pose.turn("Head").x = if (11.0..20.0).contains(&frame) || frame == 0.0 { -80.0 } else { frame };
        pose.turn("LeftArm").z = frame * frame / 10.0;
    };
    let keys = "fixes = [{ clips = ['take'], bone = 'head', bridge = true, keys = [{ frame = 10 }, { frame = 20 }] },
        { clips = ['take'], bridge = true, keys = [{ frame = -1 }, { frame = 1 }] }]";
    let [folder, plain] = [keys, ""].map(|keys| capture("take", keys, 30, broken));
    for (frame, degrees) in [(0.0, 1.0), (11.0, 11.0), (14.5, 14.5), (19.0, 19.0)] {
        assert!((nod(&folder, "take", frame) - degrees).abs() < 0.05, "{frame}");
    }
    assert_eq!(node(&pose(&folder, "take", 15.0, ""), "LeftHand"), node(&pose(&plain, "take", 15.0, ""), "LeftHand"));
    assert_eq!(pose(&folder, "take", 25.0, ""), pose(&plain, "take", 25.0, ""));
}

#[test]
fn a_floating_take_is_set_on_the_floor_and_keeps_its_jump() {
    let hover = |frame: f32, pose: &mut Pose| pose.hips.y = 0.12 + (0.3 - (frame - 15.0).powi(2) * 0.01).max(0.0);
    let folder = capture("take", "clean.take.ground = true", 30, hover);
    for (frame, height) in [(2.0, 0.0), (15.0, 0.3)] {
        assert!((place(&pose(&folder, "take", frame, ""), "LeftToeBase").y - height).abs() < 1e-3, "{frame}");
    }
}

#[test]
fn a_faster_cut_keeps_its_frames_and_events() {
    let keys =
        "clips.fast = { frames = [10, 40], speed = 2.0 }\nevents = [{ clip = 'take', name = 'hit', frame = 25 }]";
    let folder = capture("take", keys, 40, |frame, pose| pose.turn("Head").x = frame);
    let fast = &folder.run("info s.toml --json").json()["clips"][1];
    assert!((fast["duration"].as_f64().unwrap() - 0.5).abs() < 1e-6);
    assert!((fast["events"][0]["time"].as_f64().unwrap() - 0.25).abs() < 1e-6);
    assert!((nod(&folder, "fast", 31.0) - 31.0).abs() < 0.01);
    capture("take", &keys.replace("2.0", "0"), 40, |_, _| {}).run("info s.toml").refuses(&["`speed` lies between"]);
}

#[test]
fn planting_makes_a_step_of_a_drag() {
    let folder =
        capture("take", "clips.part = { frames = [0, 50], plant = true }\nclips.raw.frames = [0, 50]", 50, dragging);
    assert_eq!(codes(&folder, "s.toml --clip raw"), ["foot-slide"]);
    assert_eq!(codes(&folder, "s.toml --clip part"), [""; 0]);
    let toe = |frame: f32| place(&pose(&folder, "part", frame, ""), "LeftToeBase");
    assert!(toe(25.0).y > 0.03 && toe(2.0).y < 0.005 && toe(48.0).y < 0.005);
    assert!(toe(48.0).z - toe(2.0).z > 0.5);
}
