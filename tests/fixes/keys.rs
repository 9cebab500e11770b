use super::*;
use crate::support::world;

const HAND: &str = "[[fixes]]\nclips = ['walk']\nbone = 'rightHand'
    keys = [{ frame = 6 }, { frame = 12, move = [-0.05, 0.12, 0.04], turn = [0.0, 20.0, 0.0] }, { frame = 18 }]\n";
const MOVE: Vec3 = Vec3::new(-0.05, 0.12, 0.04);

fn hero(keys: &str) -> Folder {
    scene("demo:hero.glb", keys)
}

/// How far the scene's fixes move a bone.
fn moved(folder: &Folder, clip: &str, frame: f32, options: &str, bone: &str) -> Vec3 {
    let plain = pose(folder, clip, frame, &format!("{options} --as-authored"));
    place(&pose(folder, clip, frame, options), bone) - place(&plain, bone)
}

#[test]
fn a_fix_is_exact_at_its_key_eases_to_the_others_and_changes_nothing_beyond() {
    let (folder, plain) = (hero(HAND), hero(""));
    let [fixed, before] = [&folder, &plain].map(|folder| pose(folder, "walk", 12.0, ""));
    assert_near(place(&fixed, "hand.R") - place(&before, "hand.R"), MOVE, 1e-5);
    let turned = Quat::from_rotation_y(20_f32.to_radians()) * rotation(node(&before, "hand.R"));
    assert!(angle(rotation(node(&fixed, "hand.R")), turned) < 0.01);
    for [from, to] in [["upper_arm.R", "forearm.R"], ["forearm.R", "hand.R"]] {
        let length = |pose: &Value| place(pose, from).distance(place(pose, to));
        assert!((length(&fixed) - length(&before)).abs() < 1e-5);
    }
    assert_eq!(node(&fixed, "shoulder.R"), node(&before, "shoulder.R"));

    assert_near(moved(&folder, "walk", 9.0, "", "hand.R"), MOVE / 2.0, 1e-5);
    // The elbow does not jump as the fix sets in.
    assert!(moved(&folder, "walk", 6.1, "", "forearm.R").length() < 1e-3);
    for (clip, frame) in [("walk", 3.0), ("walk", 6.0), ("walk", 18.0), ("walk", 22.5), ("run", 12.0)] {
        assert_eq!(pose(&folder, clip, frame, ""), pose(&plain, clip, frame, ""), "{clip} {frame}");
    }
    assert_eq!(pose(&folder, "walk", 12.0, "--as-authored"), before);
}

#[test]
fn a_lone_key_holds_for_its_frame_or_without_one_for_every_clip_that_is_named() {
    let folder = hero(
        "[[fixes]]\nclips = ['*', '!run']\nbone = 'hand.L'\nkeys = [{ move = [0, 0.1, 0] }]
        [[fixes]]\nclips = 'run'\nbone = 'leftFoot'\nkeys = [{ frame = 5, move = [0, 0.1, 0] }]",
    );
    for (clip, frame) in [("walk", 0.0), ("walk", 99.0), ("idle", 7.5)] {
        assert_near(moved(&folder, clip, frame, "", "hand.L"), Vec3::Y * 0.1, 1e-5);
    }
    assert_eq!(moved(&folder, "run", 5.0, "", "hand.L"), Vec3::ZERO);
    for (frame, rise) in [(4.0, 0.0), (5.0, 0.1), (6.0, 0.0)] {
        assert_near(moved(&folder, "run", frame, "", "foot.L"), Vec3::Y * rise, 1e-5);
    }
}

#[test]
fn a_fix_is_on_the_characters_own_axes_and_follows_the_mirror() {
    let turned = hero(&format!("placement = {{ rotation = [0, 90, 0], scale = 2 }}\n{HAND}"));
    assert_near(moved(&turned, "walk", 12.0, "", "hand.R"), [0.04, 0.12, 0.05], 1e-5);

    let folder = hero(HAND);
    let [own, mirrored] = ["", "--mirror"].map(|options| pose(&folder, "walk", 12.0, options));
    for bone in ["forearm", "hand", "index_3"] {
        let image = place(&own, &format!("{bone}.R")) * Vec3::new(-1.0, 1.0, 1.0);
        assert_near(place(&mirrored, &format!("{bone}.L")), image, 1e-4);
    }
}

#[test]
fn cuts_and_blends_have_the_fixes_of_what_they_play() {
    let folder = hero(&format!(
        "clips.late = {{ take = 'walk', frames = [9, 20] }}
        clips.fast = {{ take = 'walk', frames = [9, 20], speed = 2.0 }}
        blends.half = {{ kind = 'crossfade', base = 'idle', clip = 'walk', start = 0.0, fade = 0.8 }}
        blends.legs = {{ kind = 'layer', base = 'idle', clip = 'walk', bones = ['thigh.L'] }}
        blends.over = {{ kind = 'layer', base = 'walk', clip = 'idle', bones = ['thigh.L'] }}\n{HAND}"
    ));
    for (clip, share) in [("late", 1.0), ("fast", 1.0), ("half", 0.5), ("legs", 0.0), ("over", 1.0)] {
        assert_near(moved(&folder, clip, 12.0, "", "hand.R"), MOVE * share, 1e-5);
    }
    // A pattern that fits both a take and its cut counts once.
    let both = hero(&format!(
        "clips.walk_late = {{ take = 'walk', frames = [9, 20] }}\n{}",
        HAND.replace("'walk'", "'walk*'")
    ));
    assert_near(moved(&both, "walk_late", 12.0, "", "hand.R"), MOVE, 1e-5);
}

#[test]
fn a_closed_loop_stays_closed_whatever_fixes_its_take_has() {
    let folder = hero(&format!("clips.loop = {{ take = 'walk', frames = [0, 12], close_loop = 4 }}\n{HAND}"));
    let [first, last] = [0.0, 12.0].map(|frame| place(&pose(&folder, "loop", frame, ""), "hand.R"));
    assert_near(last, first, 1e-4);
}

#[test]
fn the_feet_stay_when_the_hips_move_and_the_hand_when_its_elbow_does() {
    let hips = |extra: &str| {
        hero(&format!(
            "[[fixes]]\nclips = ['idle']\nbone = 'hips'\n{extra}\nkeys = [{{ move = [0.03, -0.2, 0], turn = [0, 15, 0] }}]"
        ))
    };
    let folder = hips("");
    assert_near(moved(&folder, "idle", 3.0, "", "hips"), [0.03, -0.2, 0.0], 1e-5);
    for bone in ["foot.L", "toe.L", "foot.R", "toe.R"] {
        assert_near(moved(&folder, "idle", 3.0, "", bone), Vec3::ZERO, 1e-4);
    }
    assert!(moved(&folder, "idle", 3.0, "", "shin.L").z > 0.1, "the knee bends forwards");
    assert!((moved(&hips("whole_body = true"), "idle", 3.0, "", "foot.L").y + 0.2).abs() < 1e-4);

    let finger = hero("[[fixes]]\nclips = ['run']\nbone = 'index_1.L'\nkeys = [{ move = [0, 0.05, 0] }]");
    assert_near(moved(&finger, "run", 3.0, "", "hand.L"), Vec3::Y * 0.05, 1e-5);

    let elbow = hero("[[fixes]]\nclips = ['run']\nbone = 'leftLowerArm'\nkeys = [{ move = [0.1, 0, 0] }]");
    assert!(moved(&elbow, "run", 3.0, "", "forearm.L").x > 0.05);
    assert_near(moved(&elbow, "run", 3.0, "", "index_3.L"), Vec3::ZERO, 1e-4);
}

#[test]
fn a_pin_holds_a_hand_in_the_world_or_on_another_bone() {
    let pinned = |anchor: &str| {
        hero(&format!(
            "[[fixes]]\nclips = ['run']\nbone = 'leftHand'\npin = '{anchor}'
            keys = [{{ frame = 1 }}, {{ frame = 4, hold = 1 }}, {{ frame = 8, hold = 1 }}, {{ frame = 11 }}]"
        ))
    };
    let folder = pinned("chest");
    assert!(moved(&folder, "run", 8.0, "", "hand.L").length() > 0.05);
    assert_near(moved(&folder, "run", 4.0, "", "hand.L"), Vec3::ZERO, 1e-5);
    assert_eq!(moved(&folder, "run", 11.0, "", "hand.L"), Vec3::ZERO);
    let on_chest = |frame: f32| {
        let pose = pose(&folder, "run", frame, "");
        node(&pose, "chest").inverse() * node(&pose, "hand.L")
    };
    for frame in [5.0, 6.5, 8.0] {
        assert!(on_chest(frame).abs_diff_eq(on_chest(4.0), 1e-3), "{frame}");
    }

    let keys = "[[fixes]]\nclips = ['drag']\nbone = 'leftFoot'\npin = 'floor'\nkeys = [{ frame = 20, hold = 1 }, { frame = 35, hold = 1 }]";
    let folder = capture::capture("drag", keys, 50, capture::dragging);
    let foot = |frame: f32| place(&pose(&folder, "drag", frame, ""), "LeftFoot");
    assert_near(foot(35.0), foot(20.0), 1e-4);
    assert!(foot(40.0).z > foot(20.0).z + 0.35);
}

#[test]
fn an_off_hand_stays_on_a_prop_whose_hand_is_fixed_and_the_export_is_what_is_shown() {
    let folder = Folder::new();
    let demo = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demos/hero.rig.toml")).unwrap();
    let demo = demo.replace("model = \"", "model = \"demo:");
    folder.write("plain.toml", &demo).write("s.toml", format!("{demo}\n{}", HAND.replace("'walk'", "'bat_swing'")));
    let plain = folder.run("pose plain.toml --clip bat_swing --frame 12 --json").json();
    let fixed = pose(&folder, "bat_swing", 12.0, "");
    assert_near(place(&fixed, "hand.R") - place(&plain, "hand.R"), MOVE, 1e-5);
    let on_bat = |pose: &Value| origin(world(&pose["props"]["bat"]).inverse() * world(&pose["sockets"]["left_hand"]));
    assert_near(on_bat(&fixed), on_bat(&plain), 2e-3);

    folder.run("export s.toml --clip bat_swing -o out.glb").exits(0);
    let exported = folder.run("pose out.glb --clip bat_swing --time 0.4 --json").json();
    for bone in ["hand.R", "forearm.R", "hand.L"] {
        assert_near(place(&exported, bone), place(&fixed, bone), 1e-4);
    }
}

#[test]
fn a_fix_that_makes_no_sense_is_refused_at_its_line() {
    for (keys, message) in [
        ("bone = 'hand.X'\nkeys = [{ frame = 1 }]", "did you mean"),
        ("bone = 'jaw'\nkeys = [{ frame = 1 }]", "this rig has no `jaw`"),
        ("keys = [{ frame = 1 }]", "`bone` is missing"),
        ("bone = 'head'\nkeys = []", "no keys"),
        ("bone = 'head'\nkeys = [{ frame = 1 }, { turn = [1, 0, 0] }]", "has no `frame`"),
        ("bone = 'head'\nkeys = [{ frame = 1 }, { frame = 1 }]", "two keys at frame 1"),
        ("bone = 'head'\nkeys = [{ frame = 1, hold = 1 }]", "no `pin`"),
        ("bone = 'leftHand'\npin = 'index_1.L'\nkeys = [{ hold = 1 }]", "what it carries"),
        ("bridge = true\nkeys = [{ frame = 1 }]", "two keys or more"),
    ] {
        hero(&format!("[[fixes]]\nclips = ['walk']\n{keys}")).run("info s.toml").refuses(&[message, "s.toml, line 4"]);
    }
    let idle = hero(&HAND.replace("'walk'", "'wlak', 'run'").replace("= 6", "= 106").replace("= 1", "= 21"));
    let warnings = idle.run("pose s.toml").exits(0).stderr;
    assert!(warnings.contains("`wlak` matches no clip") && warnings.contains("lie outside clip `run`"), "{warnings}");
}

#[test]
#[ignore = "needs ../shared"]
fn limbs_that_hang_from_a_control_rig_go_with_the_hips() {
    let model = crate::support::shared("harder/humanoids/rigify/full.glb");
    let folder =
        scene(model.to_str().unwrap(), "fixes = [{ clips = ['*'], bone = 'hips', keys = [{ move = [0, -0.3, 0] }] }]");
    let [fixed, plain] =
        ["", "--as-authored"].map(|options| folder.run(&format!("pose s.toml --json --clip-index 0 {options}")).json());
    for (bone, drop) in
        [("DEF-spine.006", 0.3), ("DEF-hand.L", 0.3), ("DEF-thigh.R", 0.3), ("DEF-pelvis.L", 0.3), ("DEF-foot.L", 0.0)]
    {
        assert_near(place(&plain, bone) - place(&fixed, bone), Vec3::Y * drop, 1e-3);
    }
}
