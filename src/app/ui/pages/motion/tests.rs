//! The Motion page, driven by its labels.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::{By, Queryable};

use crate::anim::procedural::Action;
use crate::app::ui::tests::Desk;
use crate::scene::document::procedural_keys::{Procedural, Timer};

fn open(file: &str) -> Desk {
    let mut desk = Desk::open(file);
    desk.turn_to("Edit", "Motion");
    desk
}

fn table(desk: &mut Desk, name: &str) -> Procedural {
    desk.bench().scene().document.procedural[name].clone()
}

/// The name and the duration of the clip that is playing.
fn playing(desk: &mut Desk) -> (String, f64) {
    let scene = desk.bench().scene();
    desk.bench().player.clip(&scene).map(|clip| (clip.name.clone(), clip.duration)).unwrap()
}

/// Drags a slider's handle from the middle past its right end.
fn slide_to_the_end(desk: &mut Desk, label: &str) {
    let rect = desk.harness.get(By::new().role(egui::accesskit::Role::Slider).label(label)).rect();
    desk.drag(rect.center(), rect.right_center() + vec2(40.0, 0.0));
}

#[test]
fn a_walk_is_added_tuned_and_undone() {
    let mut desk = open("demo:figure.glb");
    desk.click("New walk");
    assert_eq!(playing(&mut desk).0, "walk");
    assert!(desk.shows("Phase of leg.L") && desk.shows("Leg 1 °"));

    slide_to_the_end(&mut desk, "Walked");
    assert!((desk.bench().player.chosen.time - 1.8 * 0.65 / 1.2).abs() < 0.01 && !desk.bench().player.is_playing);
    slide_to_the_end(&mut desk, "Speed");
    assert_eq!(table(&mut desk, "walk").speed, Some(6.0));
    assert!((playing(&mut desk).1 - 1.8 * 0.65 / 6.0).abs() < 1e-6);
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(table(&mut desk, "walk").speed, None);

    desk.click("Phase of leg.L");
    let legs = table(&mut desk, "walk").legs.unwrap();
    assert_eq!(legs.iter().map(|leg| leg.phase).collect::<Vec<_>>(), [Some(-1.0); 2]);
    desk.click("Leave upper_arm.L out");
    assert_eq!(table(&mut desk, "walk").arms.unwrap(), ["upper_arm.R"]);
    desk.click("Remove the clip");
    assert!(desk.bench().scene().clips.is_empty());
}

#[test]
fn the_top_of_a_swing_stops_short_of_its_bottom() {
    let mut desk = open("demo:figure.glb");
    desk.click("New swing");
    slide_to_the_end(&mut desk, "Top at");
    assert_eq!(table(&mut desk, "swing").swing_top, Some(0.54));
    assert!(desk.bench().scene().problems.is_empty());
}

#[test]
fn a_button_fires_a_timer_at_the_playhead() {
    let mut desk = open("demo:figure.glb");
    desk.click("New hand");
    assert!(desk.bench().look.first_person);
    let scene = desk.bench().scene();
    desk.bench().player.seek(&scene, 1.25);
    desk.click("Fire Land");
    assert_eq!(table(&mut desk, "hand").timers, [Timer { action: Action::Land, start: 1.25, hold: 0.0 }]);
    assert!(desk.bench().player.is_playing);
    assert_eq!(playing(&mut desk).1, 4.0);

    desk.type_into("Timer 1 start", "6");
    assert!((playing(&mut desk).1 - 6.4).abs() < 1e-6);
    desk.click("Remove timer 1");
    assert_eq!(table(&mut desk, "hand").timers, []);
}

#[test]
fn the_first_person_camera_is_moved() {
    let mut desk = open("demo:first-person");
    desk.type_into("Eye Y", "1.7");
    let scene = desk.bench().scene();
    let view = scene.first_person_view(&scene.evaluate(crate::Moment::of(0, 0.0))).unwrap();
    assert!((view.world_from_eye.translation.y - 1.7).abs() < 1e-5);
}

#[test]
fn renaming_a_clip_keeps_its_props() {
    let mut desk = open("demo:rower");
    desk.type_into("Name", "scull");
    assert_eq!(playing(&mut desk).0, "scull");
    assert_eq!(desk.bench().scene().document.props["boat"].clips, Some(vec!["scull".to_owned()]));
}

#[test]
fn a_clip_that_cannot_be_played_says_why_and_can_be_removed() {
    let mut desk = open("demo:creature.glb");
    desk.click("New row");
    assert!(desk.shows("no arms were found"));
    desk.click("Remove row, which cannot be played");
    assert!(desk.bench().scene().document.procedural.is_empty());
}
