//! A clip means the same on a body of any build, wherever that has had to put its arms.

use rigscope::Scene;
use rigscope::glam::Vec3;

use super::real::{ADULT, RABBIT, ROBOT};
use super::{Armed, acting, degrees};
use crate::support::{Folder, shared};

const KNIGHT: &str = "corpus/kaykit/characters/Knight.glb";
/// Its arms are boxes that hang from their inner edges.
const BOXES: &str = "corpus/kenney/blocky/character-a.glb";
/// Its head and its trunk are one piece.
const PLATFORMER: &str = "corpus/kenney/platformer/character.glb";

/// A shared character with a shared library's clips, and a built-in weapon.
fn armed(folder: &Folder, model: &str, library: &str, weapon: &'static str) -> Armed {
    let [model, library] = [model, library].map(shared);
    let keys = format!("model = {model:?}\nanimations = [{library:?}]\nprops.{weapon}.use = 'demo:{weapon}.glb'");
    folder.write("a.toml", format!("format = 1\n{keys}"));
    Armed { scene: Scene::open(folder.path("a.toml")).unwrap(), weapon }
}

#[test]
fn a_figure_of_boxes_aims_ahead_in_a_nameless_clip() {
    let folder = Folder::new();
    folder.write("nameless.bvh", acting::aim());
    for gun in ["pistol", "rifle"] {
        let keys =
            format!("model = 'demo:figure.glb'\nanimations = ['nameless.bvh']\nprops.gun.use = 'demo:{gun}.glb'");
        folder.write("a.toml", format!("format = 1\n{keys}"));
        let armed = Armed { scene: Scene::open(folder.path("a.toml")).unwrap(), weapon: gun };
        for mirror in [false, true] {
            let barrel = armed.axis(&armed.at("nameless", 0.5, mirror), Vec3::X);
            assert!(degrees(barrel, Vec3::Z) < 3.0, "{gun}: {barrel}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_gun_points_where_it_does_on_the_body_that_the_clip_was_made_for() {
    let folder = Folder::new();
    let barrel = |armed: &Armed, clip: &str| armed.axis(&armed.at(clip, 0.1, false), Vec3::X);
    for model in [KNIGHT, BOXES, PLATFORMER, ROBOT, RABBIT] {
        let armed = armed(&folder, model, ADULT, "pistol");
        for clip in ["Pistol_Aim_Neutral", "Pistol_Idle_Loop"] {
            assert!(degrees(barrel(&armed, clip), Vec3::Z) < 3.0, "{model} {clip}: {}", barrel(&armed, clip));
        }
        // The source's forearms are within 10° of the vertical in these.
        for (clip, way) in [("Pistol_Aim_Up", Vec3::Y), ("Pistol_Aim_Down", Vec3::NEG_Y)] {
            assert!(degrees(barrel(&armed, clip), way) < 15.0, "{model} {clip}: {}", barrel(&armed, clip));
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_clip_does_the_same_on_every_body() {
    let folder = Folder::new();
    let actions = |arguments: String| -> Vec<serde_json::Value> {
        let info = folder.run(&format!("info {arguments} --actions --json")).json();
        info["clips"].as_array().unwrap().iter().rev().map(|clip| clip["does"].clone()).collect()
    };
    let library = shared(ADULT).display().to_string();
    let own = actions(library.clone());
    assert!(own.iter().any(|action| action == "aim"), "{own:?}");
    for model in [KNIGHT, BOXES, PLATFORMER] {
        let added = actions(format!("{} --animations {library}", shared(model).display()));
        assert_eq!(added[..own.len()], own, "{model}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_gun_lies_along_an_arm_that_hangs_from_its_edge() {
    let folder = Folder::new();
    let armed = armed(&folder, BOXES, ADULT, "pistol");
    // At rest the arms hang straight down.
    let barrel = armed.axis(&armed.scene.evaluate(rigscope::Moment::default()), Vec3::X);
    assert!(degrees(barrel, Vec3::NEG_Y) < 3.0, "{barrel}");
}
