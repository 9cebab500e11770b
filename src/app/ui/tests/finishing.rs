//! Events, moves, loops and the choice of what is exported.

use egui::Key;

use super::*;
use crate::scene::Moment;
use crate::scene::document::{FrameNumber, RootMode};

/// The place of a frame of the playing clip on the event track.
fn on_track(desk: &mut Desk, frame: f64) -> Pos2 {
    let scene = desk.bench().scene();
    let clip = desk.bench().player.clip(&scene).unwrap();
    let track = desk.harness.get_by_label("Event track").rect().shrink2(egui::vec2(14.0, 0.0));
    track.left_center().lerp(track.right_center(), (clip.time_of(frame) / clip.duration) as f32)
}

fn drag_frames(desk: &mut Desk, from: f64, to: f64) {
    let [from, to] = [from, to].map(|frame| on_track(desk, frame));
    desk.drag(from, to);
}

/// The events of the scene's file, each as its name and its frames.
fn events(desk: &mut Desk) -> Vec<(String, Vec<f64>)> {
    let frames = |event: &crate::scene::document::Event| {
        event.frames.into_iter().flatten().chain(event.frame).map(|frame| frame.0).collect()
    };
    desk.bench().scene().document.events.iter().map(|event| (event.name.clone(), frames(event))).collect()
}

fn type_name(desk: &mut Desk, name: &str) {
    desk.harness.event(Event::Text(name.to_owned()));
    desk.press(Modifiers::NONE, Key::Enter);
}

#[test]
fn events_are_added_dragged_renamed_and_undone_on_the_track() {
    let mut desk = Desk::open("demo:hero.glb");
    desk.click("jump");
    drag_frames(&mut desk, 13.0, 29.0);
    type_name(&mut desk, "flight");
    let place = on_track(&mut desk, 35.0);
    for pressed in [true, false, true, false] {
        desk.button(place, pressed);
    }
    desk.settle();
    type_name(&mut desk, "thud");
    assert_eq!(events(&mut desk), [("flight".into(), vec![13.0, 29.0]), ("thud".into(), vec![35.0])]);

    drag_frames(&mut desk, 35.0, 40.0);
    drag_frames(&mut desk, 20.0, 2.0);
    drag_frames(&mut desk, 16.0, 19.0);
    assert_eq!(events(&mut desk), [("flight".into(), vec![0.0, 19.0]), ("thud".into(), vec![40.0])]);
    for _ in 0..3 {
        desk.press(Modifiers::COMMAND, Key::Z);
    }
    assert_eq!(events(&mut desk), [("flight".into(), vec![13.0, 29.0]), ("thud".into(), vec![35.0])]);

    desk.turn_to("Edit", "Events");
    desk.type_into("Name of thud", "land");
    desk.click("Remove flight");
    assert_eq!(events(&mut desk), [("land".into(), vec![35.0])]);
}

#[test]
fn a_move_is_given_the_frame_or_the_holster_at_which_its_prop_does_not_jump() {
    let mut desk = Desk::open("demo:hero");
    desk.click("draw");
    desk.turn_to("Edit", "Events");
    let jump = |desk: &mut Desk| {
        let scene = desk.bench().scene();
        let clip = scene.clip_named("draw").unwrap();
        let time = scene.props[0].moves.of(Some(clip))[1].time;
        let frame = scene.evaluate(Moment::during(clip, time));
        let [back, hand] = ["back", "right_hand"].map(|name| frame.sockets[scene.socket_named(name).unwrap()].world);
        [glam::Vec3::ZERO, glam::Vec3::Y, glam::Vec3::X]
            .map(|point| back.transform_point3(point).distance(hand.transform_point3(point)))
            .into_iter()
            .fold(0.0, f32::max)
    };
    desk.type_into("Frame of the move", "6");
    assert!(jump(&mut desk) > 0.3);
    desk.click("Best frame");
    assert!(jump(&mut desk) < 0.005);
    desk.type_into("Frame of the move", "11");
    assert!(jump(&mut desk) > 0.05);
    desk.click("Fit back");
    assert!(jump(&mut desk) < 0.005);
}

#[test]
fn a_prop_is_drawn_from_a_new_holster_behind_the_back() {
    let mut desk = Desk::open("demo:hero");
    desk.click("idle");
    desk.turn_to("Edit", "Events");
    let place = on_track(&mut desk, 20.0);
    desk.drag(place, place);
    desk.click("Draw it from");
    desk.click("A new holster on the back");
    let scene = desk.bench().scene();
    let tip = |frame: f64| {
        let posed = scene.evaluate(Moment::during(scene.clip_named("idle").unwrap(), frame / 30.0));
        (scene.sockets[posed.props[0].socket].name.as_str(), posed.props[0].world.transform_point3(glam::Vec3::Y * 0.8))
    };
    assert_eq!([tip(19.0).0, tip(24.0).0], ["back_2", "right_hand"]);
    let (_, holstered) = tip(0.0);
    assert!((-0.3..-0.1).contains(&holstered.z) && holstered.y < 1.0 && holstered.x > 0.0, "{holstered}");
}

#[test]
fn the_best_end_of_a_loop_is_one_cycle_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("s.toml");
    std::fs::write(&path, "format = 1\nmodel = 'demo:take.glb'").unwrap();
    let walk = crate::Scene::open("demo:take").unwrap();
    let first = walk.clips[walk.clip_named("walk").unwrap()].frame_at(0.0).round();
    let mut desk = Desk::open(&path);
    desk.turn_to("Edit", "Cut");
    desk.type_into("First frame of the cut", &first.to_string());
    let finder = crate::scene::LoopFinder::new(&walk, crate::scene::ClipId::new(0));
    let best = finder.best_ends(&finder.matches(first))[0].frame;
    assert_eq!(best, first + 30.0);
    desk.click(&best.to_string());
    desk.click("Close the loop");
    desk.type_into("Name of the cut", "stride");
    let cut = desk.bench().scene().document.clips["stride"].clone();
    assert_eq!((cut.frames.map(|frame| frame.0), cut.close_loop), ([first, best], Some(FrameNumber(6.0))));
}

#[test]
fn a_new_frame_rate_can_keep_cuts_and_events_on_their_motion() {
    let mut desk = Desk::open("demo:take");
    desk.click("walk");
    let scene = desk.bench().scene();
    let walk = scene.clip_named("walk").unwrap();
    let frame = scene.clips[walk].frame_at(0.5).round();
    crate::app::ui::timeline::add_event(&scene, &mut desk.bench().draft, walk, "step", frame);
    desk.turn_to("Edit", "Cut");
    desk.type_into("Frame rate", "60");
    desk.click("Keep them on the same motion");
    let after = desk.bench().scene();
    assert!(after.problems.is_empty() && after.frame_rate.fps == 60.0);
    for (old, new) in scene.clips.iter().zip(&after.clips) {
        assert!(
            old.name == new.name && (old.start - new.start).abs() < 1e-6 && (old.duration - new.duration).abs() < 1e-6
        );
    }
    assert!((after.events(Moment::during(walk, 0.0))[0].time - 0.5).abs() < 1e-6);
    assert!(!desk.shows("Keep them on the same motion"));
}

#[test]
fn the_ship_page_saves_its_choices_in_the_scene() {
    let mut desk = Desk::open("demo:hero");
    desk.click("run");
    desk.enter("Ship");
    desk.click("Export none");
    desk.click("Export run");
    desk.click("Export draw");
    desk.type_into("Export as", "Sprint");
    desk.click("Mirror too");
    desk.click("On the root");
    let scene = desk.bench().scene();
    let takes = crate::tools::export::Request::default().takes(&scene).unwrap();
    assert_eq!(takes.iter().map(|take| &take.name).collect::<Vec<_>>(), ["Sprint", "draw", "Sprint_mirrored"]);
    assert_eq!(scene.document.root_motion["run"].mode, RootMode::Root);
}

#[test]
fn a_preset_of_the_ship_page_writes_its_files() {
    let mut desk = Desk::open("demo:hero");
    desk.enter("Ship");
    desk.click("Export none");
    desk.click("Export run");
    desk.click("Preset");
    desk.click("Unreal");
    desk.click("Write 1 clip as FBX files…");
    let model = desk.folder.path().join("hero.fbx");
    desk.type_into("File name", model.to_str().unwrap());
    desk.settle();
    let clips = |file: &std::path::Path| crate::Scene::open(file).unwrap().clips().len();
    assert_eq!([clips(&model), clips(&model.with_file_name("hero@run.fbx"))], [0, 1]);
}

#[test]
fn a_mesh_is_shown_alone_and_all_are_hidden() {
    let mut desk = Desk::open("demo:hero");
    let shown = |desk: &mut Desk| {
        let scene = desk.bench().scene();
        let nodes = scene.asset().mesh_nodes().filter(|&(node, _)| !scene.hidden[node]);
        nodes.map(|(node, _)| scene.asset().label(node).to_owned()).collect::<Vec<_>>()
    };
    desk.turn_to("Rig", "Meshes");
    desk.click("Solo Cap");
    assert_eq!(shown(&mut desk), ["Cap"]);
    desk.click("Solo Cap");
    assert_eq!(shown(&mut desk).len(), 6);
    desk.click("Hide all");
    assert!(shown(&mut desk).is_empty());
}
