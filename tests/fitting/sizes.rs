//! How large props are made.

use super::demo_model;
use crate::support::{Folder, shared};

fn lengths<const N: usize>(folder: &Folder, character: &str, props: [&str; N]) -> [f64; N] {
    _ = std::fs::remove_file(folder.path("a.rig.toml"));
    let report = folder.run_with(["fit", character, "-o", "a.rig.toml", "--json"].into_iter().chain(props)).json();
    let fits: Vec<_> = report["props"].as_object().unwrap().values().collect();
    std::array::from_fn(|place| fits[place]["length"].as_f64().unwrap())
}

#[test]
fn stated_life_sizes_win_over_the_models_and_stay_in_proportion_on_any_character() {
    let folder = Folder::new();
    // The spear and the shield are modelled at sizes that are plausible too.
    let stated = [("spear", 1.5), ("shield", 0.5), ("sword", 0.42), ("pistol", 0.2)];
    for (name, metres) in stated {
        folder.write(
            &format!("{name}.prop.toml"),
            format!("format = 1\nmodel = 'demo:{name}.glb'\nlife_size = {metres}"),
        );
    }
    let files = stated.map(|(name, _)| format!("{name}.prop.toml"));
    let height = folder.run("info demo:hero.glb --json").json()["body"]["height"].as_f64().unwrap();
    for character in ["demo:hero.glb", "demo:figure.glb"] {
        let lengths = lengths(&folder, character, files.each_ref().map(String::as_str));
        let factor = if character == "demo:hero.glb" { height / 1.8 } else { lengths[0] / stated[0].1 };
        for (length, (name, metres)) in lengths.into_iter().zip(stated) {
            assert!((length / (metres * factor) - 1.0).abs() < 0.01, "{name} on {character}: {length} m");
        }
    }
}

#[test]
fn letters_inside_a_word_of_its_name_suggest_nothing() {
    let folder = Folder::new();
    folder.write("dagger.glb", demo_model("sword")).write("windshield_dagger.glb", demo_model("sword"));
    let [dagger, windshield] = lengths(&folder, "demo:hero.glb", ["dagger.glb", "windshield_dagger.glb"]);
    assert!(dagger < 0.5 && windshield == dagger, "{dagger} {windshield}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_cartoons_weapons_are_in_proportion_and_its_own_keep_their_size() {
    let folder = Folder::new();
    let path = |name: &str| shared(name).to_str().unwrap().to_owned();
    let knight = path("corpus/kaykit/characters/Knight.glb");
    let adult = path("corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf");
    let foreign = ["quaternius/knife.glb", "base-mesh/sword.glb", "quaternius/Spear.fbx", "kenney/pistol.obj"]
        .map(|name| path(&format!("samples/props/{name}")));
    let [large, usual] = [&knight, &adult].map(|it| lengths(&folder, it, foreign.each_ref().map(String::as_str)));
    for place in 1..foreign.len() {
        assert!((large[place] / large[0] / (usual[place] / usual[0]) - 1.0).abs() < 0.1, "{large:?} {usual:?}");
    }
    let own = ["samples/props/kaykit/dagger.gltf", "corpus/kaykit/weapons/gltf/sword_1handed.gltf"].map(path);
    let [dagger, sword] = lengths(&folder, &knight, own.each_ref().map(String::as_str));
    assert!((dagger - 1.21).abs() < 0.01 && (sword - 1.77).abs() < 0.01, "{dagger} {sword}");
}

/// The model is 2.56 m long, which is by chance near to what suits a large cartoon.
#[test]
#[ignore = "needs ../shared"]
fn outsize_hands_do_not_make_a_shield_half_as_high_as_its_bearer() {
    let folder = Folder::new();
    let path = |name: &str| shared(name).to_str().unwrap().to_owned();
    let rabbit = path("harder/humanoids/mesh2motion/human-bunny.glb");
    let height = folder.run_with(["info", &rabbit, "--json"]).json()["body"]["height"].as_f64().unwrap();
    let [length] = lengths(&folder, &rabbit, [&path("samples/props/quaternius/Shield_Heater.fbx")]);
    assert!((0.3..0.5).contains(&(length / height)), "{length} of {height}");
}

/// The model is 0.91 m long, with a grip that would be too thick for a person.
#[test]
#[ignore = "needs ../shared"]
fn a_hand_without_fingers_gets_no_larger_gun_for_hiding_its_grip() {
    let folder = Folder::new();
    let path = |name: &str| shared(name).to_str().unwrap().to_owned();
    let man = path("corpus/khronos/CesiumMan/glTF-Binary/CesiumMan.glb");
    let [length] = lengths(&folder, &man, [&path("samples/props/kenney/blaster-d.glb")]);
    assert!((0.45..0.65).contains(&length), "{length} m on a man of 1.5 m");
}

/// The man is 4.8 m tall in his file, and has large hands.
#[test]
#[ignore = "needs ../shared"]
fn a_rifle_that_is_by_chance_as_long_as_its_bearer_was_not_made_for_him() {
    let folder = Folder::new();
    // That makes it 4.45 m long.
    let keys = "format = 1\nmodel = 'demo:carbine.glb'\nplacement.scale = 5.85";
    folder.write("long.toml", keys).run("export long.toml -o rifle.glb").exits(0);
    let man = shared("harder/clips/quaternius/Male_Casual.fbx");
    let [length] = lengths(&folder, man.to_str().unwrap(), ["rifle.glb"]);
    assert!((2.0..3.6).contains(&length), "{length} m");
}
