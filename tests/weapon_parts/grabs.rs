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
