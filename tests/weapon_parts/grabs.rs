//! Parts that the other hand takes: a magazine, and a bow's string.

use super::*;

fn shooter_with(more: &str) -> Folder {
    let folder = Folder::new();
    folder.write("scene.toml", format!("{}\n{more}", demo_scene()));
    folder
}

#[test]
fn a_magazine_goes_with_the_hand_and_returns() {
    let folder = shooter_with("[clips.late]\ntake = 'reload'\nframes = [20, 60]");
    folder.run("export scene.toml --only reload -o out.glb").exits(0);
    let seat = in_model(&pose(&folder, "")["props"]["carbine"], "magazine");
    for (mirror, hand) in [("", "hand.L"), ("--mirror", "hand.R")] {
        let at = |clip: &str, frame: u32| pose(&folder, &format!("--clip {clip} --frame {frame} {mirror}"));
        let in_hand = |posed: &Value| node(posed, hand).inverse() * node(&posed["props"]["carbine"], "magazine");
        let taken = in_hand(&at("reload", 18));
        assert!(in_hand(&at("reload", 14)).abs_diff_eq(taken, 0.02), "it is taken as it lies");
        for (clip, frame) in [("reload", 28), ("late", 28), ("reload", 40)] {
            assert!(in_hand(&at(clip, frame)).abs_diff_eq(taken, 1e-4), "{clip} {frame} {mirror}");
        }
        assert!(in_model(&at("reload", 28)["props"]["carbine"], "magazine").distance(seat) > 0.25);
        for frame in [10, 44, 50] {
            assert_near(in_model(&at("reload", frame)["props"]["carbine"], "magazine"), seat, 1e-5);
        }
    }
    let played = folder.run("pose out.glb --clip reload --time 0.72 --json").json();
    let shown = pose(&folder, "--clip reload --time 0.72");
    assert_near(origin(node(&played, "magazine")), origin(node(&shown["props"]["carbine"], "magazine")), 1e-4);
    let authored = pose(&folder, "--clip reload --frame 28 --as-authored");
    assert_near(in_model(&authored["props"]["carbine"], "magazine"), seat, 1e-5);
}

#[test]
fn the_keys_of_a_grab_are_checked() {
    let refuses = |keys: &str, words: &[&str]| {
        armed(&format!("grabs = [{{ clip = 'wave', {keys} }}]")).run("pose scene.toml").refuses(words);
    };
    refuses("frames = [2, 9], part = 'magasine'", &["line 12", "did you mean `magazine`"]);
    refuses("frames = [9, 2], part = 'magazine'", &["no length"]);
    refuses("frames = [2, 90], part = 'magazine'", &["outside clip `wave`"]);
    refuses("frames = [2, 9], part = 'gun'", &["would move no vertex"]);
}

/// The export's vertices in a clip, without the first `count`, which are the character's.
fn of_props(folder: &Folder, options: &str, count: usize) -> Vec<Vec3> {
    vertices(folder, &format!("out.glb {options}")).split_off(count)
}

#[test]
fn a_magazine_that_is_only_a_piece_of_the_mesh_goes_too() {
    let folder = Folder::new();
    let scene = demo_scene();
    let (before_the_prop, _) = scene.split_once("[props.carbine]").unwrap();
    let prop = "[props.rifle]\nuse = 'demo:rifle.glb'\ngrabs = [{ clip = 'reload', frames = [14, 44] }]";
    folder.write("scene.toml", format!("{before_the_prop}{prop}"));
    folder.run("export scene.toml --only reload -o out.glb").exits(0);
    let arms = vertices(&folder, "demo:arms.glb").len();
    let in_its_model = |frame: u32| {
        let model_from_world =
            world(&pose(&folder, &format!("--clip reload --frame {frame}"))["props"]["rifle"]).inverse();
        let posed = of_props(&folder, &format!("--clip reload --frame {frame}"), arms);
        posed.into_iter().map(|vertex| model_from_world.transform_point3(vertex)).collect::<Vec<_>>()
    };
    let seated = in_its_model(5);
    assert!(farthest(&seated, &vertices(&folder, "demo:rifle.glb")) < 1e-3);
    let gone: Vec<Vec3> =
        seated.iter().zip(in_its_model(28)).filter(|(a, b)| a.distance(*b) > 0.01).map(|it| *it.0).collect();
    // In its model the rifle is five times life size, and its magazine hangs between these.
    assert!(!gone.is_empty() && gone.iter().all(|vertex| (0.4..0.9).contains(&vertex.x) && vertex.y < 0.8), "{gone:?}");
    assert!(gone.iter().any(|vertex| vertex.y < 0.1));
}

/// The figure with a bow upright in its left hand, whose string is at `STRING` in the world. In `Bow_Shoot` the right
/// hand comes to the string by 0.3 s, draws it 40 cm by 0.8 s, holds it until 1.2 s, and flicks back.
fn archer(bow: &str, more: &str) -> Folder {
    const STRING: Vec3 = Vec3::new(0.75, 1.2, -0.15);
    let mut gltf = figure();
    let at = |back: f32| (STRING - Vec3::new(-0.75, 1.2, back)).to_array();
    let path = [(0.0, [0.0; 3]), (0.3, at(0.0)), (0.8, at(0.4)), (1.2, at(0.4)), (1.3, at(0.55)), (1.6, at(0.55))];
    shift(&mut gltf, "Bow_Shoot", HAND_R, &path);
    shift(&mut gltf, "wave", HAND_R, &path);
    shift(&mut gltf, "Bow_Idle", HAND_R, &[(0.0, at(0.3)), (1.6, at(0.3))]);
    let folder = Folder::new();
    let prop = format!(
        "model = '{bow}'\nkind = 'bow'\nsocket = 'hand'\npivot = [0, 2.5, 0]\nrotation = [0, 90, 0]\nscale = 0.25"
    );
    let scene = format!(
        "format = 1\nmodel = 'figure.glb'\nfps = 30\nsockets.hand.bone = 'hand.L'\n[props.bow]\n{prop}\n{more}"
    );
    folder.write("figure.glb", gltf.glb()).write("scene.toml", scene);
    folder
}

/// How far behind the grip the bow reaches in the export.
fn draw_length(folder: &Folder, options: &str) -> f32 {
    of_props(folder, options, 360).iter().map(|vertex| -vertex.z).fold(0.0, f32::max)
}

#[test]
fn a_string_without_a_bone_follows_the_hand_and_is_let_go() {
    let folder = archer("demo:bow.glb", "");
    folder.run("export scene.toml -o out.glb").exits(0);
    let braced = draw_length(&folder, "");
    assert!((0.14..0.17).contains(&braced), "{braced}");
    for (options, wanted) in [("0.2", braced), ("0.55", 0.35), ("1.1", 0.55), ("1.3", braced), ("1.6", braced)] {
        let found = draw_length(&folder, &format!("--clip Bow_Shoot --time {options}"));
        assert!((found - wanted).abs() < 0.03, "{found} at {options} s");
    }
    for clip in ["wave", "Bow_Idle"] {
        assert_eq!(draw_length(&folder, &format!("--clip {clip} --time 1.1")), braced);
    }
    let moved = |options: &str| of_props(&folder, options, 360).into_iter().zip(of_props(&folder, "", 360));
    for (drawn, resting) in
        moved("--clip Bow_Shoot --time 1.1").filter(|(drawn, resting)| drawn.distance(*resting) > 0.01)
    {
        assert!((resting.y - 1.2).abs() < 1e-3, "only the middle of the string moves, not {resting} to {drawn}");
    }
    for (keys, clip, is_drawn) in [
        ("draws = false", "Bow_Shoot", false),
        ("[actions.wave]\ndoes = 'fire'", "wave", true),
        ("grabs = [{ clip = 'wave', frames = [9, 36] }]", "wave", true),
        ("[[events]]\nclip = 'Bow_Shoot'\nname = 'release'\nframe = 27", "Bow_Shoot", false),
    ] {
        let folder = archer("demo:bow.glb", keys);
        folder.run("export scene.toml -o out.glb").exits(0);
        assert_eq!(draw_length(&folder, &format!("--clip {clip} --time 1.1")) > 0.5, is_drawn, "{keys}");
    }
}

#[test]
fn a_string_with_a_bone_is_drawn_by_that_bone() {
    let mut bow = Gltf::new(json!([
        { "name": "grip", "children": [1] },
        { "name": "String", "translation": [0.6, 2.5, 0] },
        { "name": "bow", "mesh": 0, "skin": 0 },
    ]));
    let limb =
        |step: i8| cuboid([0.006 * f32::from(step * step), 2.5 + 0.24 * f32::from(step), 0.0], [0.07, 0.13, 0.06]);
    let halves = [1.3, 3.7].map(|y| cuboid([0.6, y, 0.0], [0.006, 1.2, 0.006]));
    let corners = [(-10..=10).flat_map(limb).collect(), halves.concat()].concat();
    let joint = |&[x, y, _]: &[f32; 3]| [u16::from(x > 0.5 && (y - 2.5).abs() < 0.01), 0, 0, 0];
    bow.mesh(&corners);
    bow.influences(0, 0, &corners.iter().map(joint).collect::<Vec<_>>(), &vec![[1.0, 0.0, 0.0, 0.0]; corners.len()]);
    let binds =
        bow.floats(&[Vec3::ZERO, Vec3::new(-0.6, -2.5, 0.0)].map(|by| Mat4::from_translation(by).to_cols_array()));
    bow.add("skins", json!({ "joints": [0, 1], "inverseBindMatrices": binds }));
    let folder = archer("bow.glb", "");
    folder.write("bow.glb", bow.glb());
    let drawn = pose(&folder, "--clip Bow_Shoot --time 1.1");
    assert_eq!(drawn["props"]["bow"]["nodes"].as_array().unwrap().len(), 3, "no joint is added");
    assert_near(origin(node(&drawn["props"]["bow"], "String")), origin(node(&drawn, "hand.R")), 0.03);
}
