//! Fixing a clip by hand, and repairing it.

use egui::Key;
use glam::Vec3;

use super::handling::pixel;
use super::*;
use crate::scene::Moment;
use crate::scene::document::{Heading, NamedHeading};

/// The hero from the front, paused on a frame of `idle`, with its left hand selected.
fn at_frame(frame: f64) -> Desk {
    let mut desk = Desk::open("demo:hero");
    desk.click("idle");
    let scene = desk.bench().scene();
    desk.bench().player.seek(&scene, frame / 30.0);
    desk.press(Modifiers::NONE, Key::Num1);
    desk.press(Modifiers::NONE, Key::A);
    desk.turn_to("Edit", "Fix");
    desk.click("Left hand");
    desk
}

fn hand_at(desk: &mut Desk, frame: f64) -> Vec3 {
    let scene = desk.bench().scene();
    let moment = Moment::during(scene.clip_named("idle").unwrap(), frame / 30.0);
    scene.evaluate(moment).world.position(scene.asset().find_node("hand.L").unwrap())
}

/// Drags the selected hand's upward arrow by 40 points.
fn raise(desk: &mut Desk, frame: f64) {
    let hand = hand_at(desk, frame);
    let arrow = pixel(desk, hand) - egui::vec2(0.0, 50.0);
    desk.drag(arrow, arrow - egui::vec2(0.0, 40.0));
}

fn key_frames(desk: &mut Desk) -> Vec<Option<f64>> {
    desk.bench().draft.fixes.iter().flat_map(|fix| &fix.keys).map(|key| key.frame.map(|frame| frame.0)).collect()
}

#[test]
fn a_drag_writes_three_keys_which_can_be_moved_and_undone() {
    let mut desk = at_frame(20.0);
    let before = [10.0, 20.0].map(|frame| hand_at(&mut desk, frame));
    raise(&mut desk, 20.0);
    assert_eq!(key_frames(&mut desk), [14.0, 20.0, 26.0].map(Some));
    let hand = hand_at(&mut desk, 20.0);
    let risen = pixel(&mut desk, before[1]) - pixel(&mut desk, hand);
    assert!((risen.y - 40.0).abs() < 3.0 && (hand - before[1]).with_y(0.0).length() < 1e-4, "{risen}");
    assert_eq!(hand_at(&mut desk, 10.0), before[0]);

    let [key, next] =
        [20, 26].map(|frame| desk.harness.get_by_label(&format!("Key of leftHand at frame {frame}")).rect());
    desk.drag(key.center(), key.center().lerp(next.center(), 0.5));
    assert_eq!(key_frames(&mut desk), [14.0, 23.0, 26.0].map(Some));
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(hand_at(&mut desk, 20.0), hand);
    desk.press(Modifiers::COMMAND, Key::Z);
    assert!(!desk.bench().session.is_modified());
}

#[test]
fn a_drag_at_the_seam_keeps_a_loop_closed_and_one_for_the_clip_holds_throughout() {
    let mut desk = at_frame(0.0);
    let before = hand_at(&mut desk, 0.0);
    raise(&mut desk, 0.0);
    let [first, last] = [0.0, 9999.0].map(|frame| hand_at(&mut desk, frame));
    assert!(first.y > before.y + 0.05 && first.distance(last) < 1e-4);

    desk.press(Modifiers::COMMAND, Key::Z);
    desk.click("The clip");
    raise(&mut desk, 0.0);
    assert_eq!(key_frames(&mut desk), [None]);
}

#[test]
fn a_pin_holds_the_selected_hand_for_the_range() {
    let mut desk = at_frame(10.0);
    desk.bench().player.range = Some([10.0 / 30.0, 1.0]);
    assert!(hand_at(&mut desk, 30.0).distance(hand_at(&mut desk, 10.0)) > 2e-3);
    desk.settle();
    desk.click("Pin");
    assert!(hand_at(&mut desk, 30.0).distance(hand_at(&mut desk, 10.0)) < 1e-4);
}

#[test]
fn repair_beside_a_finding_clears_it_as_one_edit() {
    let mut desk = at_frame(20.0);
    let sinking = "[[fixes]]\nclips = ['idle']\nbone = 'hips'\nwhole_body = true\nkeys = [{ move = [0, -0.2, 0] }]";
    let text = format!("format = 1\nmodel = 'm.glb'\n{sinking}");
    desk.bench().draft.fixes =
        crate::scene::document::SceneFile::parse("s.toml".as_ref(), text).unwrap().document.fixes;
    desk.settle();
    desk.enter("Check");
    assert!(desk.shows("through-floor"));
    desk.harness.get_by_label_contains("Repair idle").click_accesskit();
    desk.settle();
    desk.settle();
    assert!(desk.shows("1 finding cleared") && !desk.shows("through-floor"));
    desk.click("Show before");
    assert!(desk.bench().look.compare.is_some());
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.bench().draft.fixes.len(), 1);
    assert!(!desk.shows("1 finding cleared"));
}

#[test]
fn a_new_cut_that_travels_astray_is_turned_to_the_front() {
    let folder = std::rc::Rc::new(tempfile::tempdir().unwrap());
    let demo = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demos/slash.bvh")).unwrap();
    let (skeleton, motion) = demo.split_at(demo.find("Frame Time").unwrap());
    // The hips go 3 cm further to the side in each frame.
    let drifting = |(frame, line): (usize, &str)| match line.split_once(' ').filter(|_| frame > 0) {
        Some((_, rest)) => format!("{} {rest}\n", 3 * frame + 100),
        None => format!("{line}\n"),
    };
    let path = folder.path().join("capture.bvh");
    std::fs::write(&path, skeleton.to_owned() + &motion.lines().enumerate().map(drifting).collect::<String>()).unwrap();
    let mut desk = Desk::open_in(folder, path);
    desk.turn_to("Edit", "Cut");
    desk.type_into("Name of the cut", "part");
    assert_eq!(desk.bench().draft.root_motion["part"].heading, Some(Heading::Named(NamedHeading::Travel)));
}
