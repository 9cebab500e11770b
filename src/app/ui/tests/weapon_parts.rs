//! A gun's parts and sights in the window.

use egui::{Key, Modifiers};

use super::Desk;
use crate::picture::view::{Overlay, Subject};
use crate::scene::PropId;

fn arms_with(prop: &str) -> Desk {
    let mut desk = Desk::open("demo:arms.glb");
    desk.bench().receive(prop.into());
    desk.settle();
    desk.bench().select(Some(Subject::Prop(PropId::new(0))));
    desk.settle();
    desk
}

#[test]
fn arms_open_in_the_first_person_and_one_click_lines_the_sights_up() {
    let mut desk = arms_with("demo:carbine.glb");
    assert!(desk.bench().look.first_person);
    desk.click("Line up the sights");
    let scene = desk.bench().scene();
    assert_eq!(scene.document.props[0].sights.as_ref().unwrap().clip.as_deref(), Some("idle"));
    assert!(desk.bench().look.shows(Overlay::Crosshair));
    let viewport = &desk.bench().viewport;
    for sight in scene.sight_line(viewport.cast.lead(), PropId::new(0)).unwrap() {
        assert!(viewport.projector.project(sight).unwrap().distance(viewport.projector.size / 2.0) < 0.5);
    }
    desk.press(Modifiers::NONE, Key::Num6);
    assert!(desk.bench().viewport.panes[1].take_picture().is_some() && !desk.bench().look.first_person);
}

#[test]
fn the_frames_of_a_reload_are_proposed_from_where_the_hand_goes() {
    let scene = crate::Scene::open("demo:shooter").unwrap();
    let part = scene.props[0].grabs.all[0].part;
    let [first, last] = scene.likely_grab(PropId::new(0), scene.clip_named("reload").unwrap(), part).unwrap();
    assert!((11.0..=16.0).contains(&first) && (40.0..=46.0).contains(&last), "{first} to {last}");
}
