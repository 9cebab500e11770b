//! Springs and lights.

use super::*;
use crate::app::ui::panel::FileRequest;
use crate::app::ui::purpose::Purpose;
use crate::picture::view::{LightSource, Subject};
use crate::scene::Scene;

fn swinging(scene: &Scene) -> Vec<String> {
    scene.spring_joints().iter().map(|joint| scene.asset().label(joint.node).to_owned()).collect()
}

#[test]
fn a_click_gives_a_chain_springs_which_are_saved() {
    let mut desk = Desk::open("demo:bird");
    desk.turn_to("Rig", "Springs");
    desk.click("scarf_1 swings");
    assert_eq!(swinging(&desk.bench().scene()), ["scarf_1", "scarf_2"]);

    let crest = desk.bench().scene().asset().find_node("crest").unwrap();
    desk.bench().select(Some(Subject::Bone(crest)));
    desk.settle();
    desk.click("Give it springs");
    desk.type_into("Drag", "0.6");
    let file = desk.folder.path().join("bird.rig.toml");
    desk.bench().handle_file(FileRequest::Use { path: file.clone(), purpose: Purpose::SaveScene(None) });
    desk.settle();
    let saved = Scene::open(&file).unwrap();
    assert_eq!(swinging(&saved), ["crest", "scarf_1", "scarf_2"]);
    assert_eq!(saved.spring_joints()[0].drag, 0.6);

    desk.click("scarf_1 swings");
    assert_eq!(swinging(&desk.bench().scene()), ["crest"]);
}

#[test]
fn a_light_is_chosen_in_the_menu_and_a_broken_panorama_leaves_it() {
    let mut desk = Desk::open("demo:hero");
    desk.click("View");
    desk.click("Light");
    desk.click("Dusk");
    assert_eq!(desk.bench().look.light.source, LightSource::Dusk);
    let file = desk.folder.path().join("sky.hdr");
    std::fs::write(&file, "no picture").unwrap();
    desk.bench().receive(file);
    desk.settle();
    assert!(desk.shows("not a Radiance panorama"));
    assert_eq!(desk.bench().look.light.source, LightSource::Dusk);
}
