//! The clip browser, and a library of clips that fills in.

use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use egui::Key;

use super::*;
use crate::app::session::{Loaded, Pace, Session};
use crate::base::io::demo;

/// More than are read at once.
const PACK: usize = 40;

fn playing(desk: &mut Desk) -> String {
    let scene = desk.bench().scene();
    scene.clips[desk.bench().player.chosen.clip_id().unwrap()].name.clone()
}

/// The demo's capture, with each of its first frames' hips moved by some centimetres more than the last's.
fn capture(step: usize) -> String {
    let demo = String::from_utf8(demo::file("slash.bvh").unwrap().to_vec()).unwrap();
    let (skeleton, _) = demo.split_once("Frames:").unwrap();
    let (_, pose) = demo.lines().last().unwrap().split_once(' ').unwrap();
    let frames: String = (0..6).map(|frame| format!("{} {pose}\n", frame * step)).collect();
    format!("{skeleton}Frames: 6\nFrame Time: 0.0333333\n{frames}")
}

/// A scene whose folder `pack` has the folders `guard` and `moves`. Only the last clip travels.
fn library(more: &str) -> (Rc<tempfile::TempDir>, PathBuf) {
    let folder = Rc::new(tempfile::tempdir().unwrap());
    for number in 0..PACK {
        let below = folder.path().join("pack").join(if number < 10 { "guard" } else { "moves" });
        fs::create_dir_all(&below).unwrap();
        let step = if number + 1 == PACK { 20 } else { 0 };
        fs::write(below.join(format!("RPG@Step{number:02}.bvh")), capture(step)).unwrap();
    }
    let scene = folder.path().join("s.rig.toml");
    fs::write(&scene, format!("format = 1\nmodel = 'demo:hero.glb'\nanimations = ['pack']\n{more}")).unwrap();
    (folder, scene)
}

#[test]
fn a_large_folder_opens_with_a_few_clips_and_ends_as_the_commands_have_it() {
    let (folder, file) = library("[[events]]\nclip = 'RPG@Step39'\nname = 'hit'\nframe = 2\n");
    let whole = crate::Scene::open(&file).unwrap();
    let mut desk = Desk::open_in(folder, "demo:hero.glb");
    desk.bench().start(Start { file, ..Start::default() }).recv().unwrap().unwrap();
    while !desk.bench().is_idle() {
        desk.bench().finish_jobs();
    }
    let early = desk.bench().scene();
    assert!(early.unread_clip_files > PACK / 2 && early.problems.is_empty());

    desk.bench().draft.placement.scale = 2.0;
    let exported = desk.bench().session.finished_scene()().unwrap().scene;
    desk.settle();
    let filled = desk.bench().scene();
    assert!(filled.clips().eq(whole.clips()) && exported.clips().eq(whole.clips()) && filled.problems.is_empty());
    assert_eq!(filled.events(crate::Moment::of(filled.find_clip("RPG@Step39").unwrap(), 0.0)).len(), 1);
    desk.press(Modifiers::COMMAND, Key::Z);
    assert!(!desk.bench().session.is_modified() && !desk.bench().session.can_undo());
}

#[test]
fn a_late_clip_can_be_asked_for_and_a_late_mistake_is_still_told() {
    let (folder, file) = library("[[events]]\nclip = 'absent'\nname = 'hit'\nframe = 2\n");
    let mut desk = Desk::open_in(folder, &file);
    assert_eq!(desk.bench().scene().problems.len(), 1);
    let mut start = Start { file, ..Start::default() };
    start.moment.clip = Some("RPG@Step38".into());
    desk.bench().start(start).recv().unwrap().unwrap();
    desk.settle();
    assert_eq!(playing(&mut desk), "RPG@Step38");
}

#[test]
fn the_keyboard_searches_and_goes_through_what_is_found() {
    let (folder, file) = library("");
    let mut desk = Desk::open_in(folder, file);
    desk.press(Modifiers::COMMAND, Key::F);
    desk.harness.event(Event::Text("moves 3".into()));
    desk.settle();
    // Step13, Step23 and Step30 to Step39, but not Step03, which is in the other folder.
    assert!(desk.shows("12 of 48"));
    for (key, clip) in [(Key::ArrowDown, 13), (Key::ArrowDown, 23), (Key::ArrowDown, 30), (Key::ArrowUp, 23)] {
        desk.press(Modifiers::NONE, key);
        assert_eq!(playing(&mut desk), format!("RPG@Step{clip}"));
    }
    desk.press(Modifiers::NONE, Key::Escape);
    assert!(desk.shows("48 clips"));
}

#[test]
fn a_folder_and_a_filter_narrow_the_clips() {
    let (folder, file) = library("");
    let mut desk = Desk::open_in(folder, file);
    desk.click("Folder");
    desk.click("Folder moves");
    assert!(desk.shows("30 of 48"));
    desk.harness.get_by_role_and_label(egui::accesskit::Role::Button, "Travels").click_accesskit();
    desk.wait_until(|desk| desk.shows("1 of 48"));
    assert!(desk.shows("RPG@Step39"));
}

#[test]
fn the_filters_tell_cycles_and_faulty_clips() {
    let mut desk = Desk::open("demo:hero");
    let is_listed = |desk: &mut Desk, clip: &str| {
        desk.harness.query_by_role_and_label(egui::accesskit::Role::Button, clip).is_some()
    };
    desk.click("Loops");
    desk.wait_until(|desk| desk.shows(" of 8"));
    assert_eq!(
        ["walk", "run", "punch_left", "jump"].map(|clip| is_listed(&mut desk, clip)),
        [true, true, false, false]
    );
    desk.click("Loops");
    let sinking = "format = 1\nmodel = 'm.glb'\n[[fixes]]\nclips = ['walk']\nbone = 'hips'\nwhole_body = true\n\
                   keys = [{ move = [0, -0.2, 0] }]";
    let file = crate::scene::document::SceneFile::parse("s.toml".as_ref(), sinking.into()).unwrap();
    desk.bench().draft.fixes = file.document.fixes;
    desk.click("Has findings");
    desk.wait_until(|desk| desk.shows("1 of 8"));
    assert!(is_listed(&mut desk, "walk"));
}

#[test]
fn a_favourite_outlasts_the_window_and_another_that_closes_later() {
    let mut first = Desk::open("demo:hero");
    let mut second = Desk::open_in(first.folder.clone(), "demo:hero");
    first.click("jump");
    first.press(Modifiers::COMMAND, Key::D);
    second.bench().shut_down();
    let mut third = Desk::open_in(first.folder.clone(), "demo:hero.glb");
    third.click("Favourites");
    assert!(third.shows("1 of 8") && third.shows("Star of jump") && !third.bench().session.is_modified());
}

#[test]
fn many_dropped_files_are_added_as_one_edit_and_removed_together() {
    let (folder, _) = library("");
    let files = crate::base::io::paths::files_below(&folder.path().join("pack")).collect();
    let mut desk = Desk::open_in(folder, "demo:hero.glb");
    desk.bench().receive_all(files);
    desk.settle();
    assert!(desk.shows("48 clips") && playing(&mut desk) == "RPG@Step00" && !desk.shows("Remove"));
    desk.click("40 files and folders");
    desk.harness.run_steps(10);
    desk.click("Remove them all");
    assert!(desk.bench().draft.animations.is_empty());
    for _ in 0..2 {
        desk.press(Modifiers::COMMAND, Key::Z);
    }
    assert!(!desk.bench().session.can_undo());
}

#[test]
fn an_edit_that_loads_for_longer_than_the_clips_do_keeps_them() {
    let (folder, file) = library("");
    let mut session = Session::empty(folder.path(), || ()).unwrap();
    let loaded = Loaded::open(&file, &Default::default(), Pace::Gradually, &|_, _| {}).unwrap();
    session.open(file, Default::default(), loaded);
    let mut edited = session.document().clone();
    edited.animations.push("demo:slash.bvh".into());
    let late = session.plan_edit(&edited).unwrap().run(&|_, _| {}).unwrap();
    while session.is_filling() {
        let filled = session.plan_to_fill(Default::default())().unwrap();
        session.take_filled(filled).unwrap();
    }
    session.take_over(late).unwrap();
    assert!(session.scene.find_clip("RPG@Step39").is_ok() && session.document().animations.len() == 2);
}
