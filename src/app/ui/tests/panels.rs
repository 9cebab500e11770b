//! Browsing, playing, cutting and blending.

use egui::Key;

use super::*;
use crate::picture::view::Subject;

fn playing(desk: &mut Desk) -> (String, bool) {
    let scene = desk.bench().scene();
    let moment = desk.bench().viewport.cast.lead().moment;
    (scene.clips[moment.clip_id().unwrap()].name.clone(), moment.mirror)
}

fn timeline(desk: &Desk, share: f32) -> Pos2 {
    desk.harness.get_by_label("Timeline").rect().shrink2(egui::vec2(14.0, 0.0)).lerp_inside([share, 0.7])
}

#[test]
fn clips_are_searched_and_picked() {
    let mut desk = Desk::open("demo:hero");
    assert_eq!(playing(&mut desk).0, "idle");
    desk.type_into("Search clips", "PUNCH r");
    assert!(!desk.shows("punch_left") && !desk.shows("walk"));
    desk.click("punch_right");
    assert_eq!(playing(&mut desk).0, "punch_right");
}

#[test]
fn the_playhead_steps_scrubs_loops_and_stops() {
    let mut desk = Desk::open("demo:hero");
    desk.click("walk");
    let frame = |desk: &mut Desk| (desk.bench().player.chosen.time * 30.0 * 100.0).round() / 100.0;
    for (key, expected) in
        [(Key::ArrowRight, 1.0), (Key::End, 30.0), (Key::ArrowLeft, 29.0), (Key::Home, 0.0), (Key::ArrowLeft, 30.0)]
    {
        desk.press(Modifiers::NONE, key);
        assert_eq!(frame(&mut desk), expected, "{key:?}");
    }
    desk.drag(timeline(&desk, 0.1), timeline(&desk, 0.5));
    assert_eq!(frame(&mut desk), 15.0);

    desk.press(Modifiers::NONE, Key::Space);
    desk.harness.run_steps(60);
    assert!(desk.bench().player.is_playing && desk.bench().player.laps >= 1.0);
    desk.click("Loop");
    desk.harness.run_steps(60);
    assert_eq!((desk.bench().player.is_playing, frame(&mut desk)), (false, 30.0));
}

#[test]
fn a_paused_window_asks_for_no_frames_and_draws_nothing_again() {
    let mut desk = Desk::open("demo:hero");
    assert!(desk.bench().viewport.panes[0].take_picture().is_some());
    // This panics if egui keeps asking for frames.
    desk.harness.run_steps(20);
    desk.harness.run();
    assert!(desk.bench().viewport.panes[0].take_picture().is_none());
}

#[test]
fn stances_play_the_twin_or_the_mirror_and_cancel() {
    let mut desk = Desk::open("demo:bird");
    desk.turn_to("Rig", "Symmetry");
    desk.click("grab_left");
    desk.click("Switch");
    assert!(playing(&mut desk) == ("grab_right".into(), false) && desk.shows("the authored twin grab_right"));
    desk.click("kickflip");
    assert!(playing(&mut desk) == ("kickflip".into(), true) && desk.shows("the mirrored pose"));
    desk.click("Goofy");
    assert!(playing(&mut desk) == ("kickflip".into(), false) && desk.shows("cancel"));
    desk.click("Mirror");
    assert!(playing(&mut desk).1);
}

#[test]
fn a_pair_and_the_plane_are_corrected_in_the_document() {
    let mut desk = Desk::open("demo:hero");
    desk.turn_to("Rig", "Symmetry");
    desk.click("neck");
    desk.click("Partner");
    desk.click("shoulder.L");
    desk.type_into("Offset", "0.01");
    let scene = desk.bench().scene();
    assert_eq!(scene.document.mirror.pairs, [["neck", "shoulder.L"]]);
    assert_eq!(
        scene.mirror().partner(scene.asset().find_node("neck").unwrap()),
        scene.asset().find_node("shoulder.L").ok()
    );
    assert_eq!(scene.mirror().plane.offset, 0.01);
}

#[test]
fn showing_one_mesh_keeps_the_others_of_its_pattern_hidden() {
    let mut desk = Desk::open("demo:hero");
    desk.bench().draft.hide = vec!["*".into()];
    desk.turn_to("Rig", "Meshes");
    let scene = desk.bench().scene();
    let meshes: Vec<NodeId> = scene.asset().mesh_nodes().map(|(node, _)| node).collect();
    desk.click(scene.asset().label(meshes[1]));
    let shown: Vec<NodeId> = meshes.iter().copied().filter(|&node| !desk.bench().scene().hidden[node]).collect();
    assert_eq!(shown, [meshes[1]]);
}

#[test]
fn a_cut_is_dragged_named_and_written_to_a_definitions_file() {
    let mut desk = Desk::open("demo:take.glb");
    desk.turn_to("Edit", "Cut");
    desk.drag(timeline(&desk, 0.0), timeline(&desk, 92.0 / 219.0));
    desk.drag(timeline(&desk, 1.0), timeline(&desk, 110.0 / 219.0));
    assert!(!desk.shows("it loops"));
    desk.drag(timeline(&desk, 110.0 / 219.0), timeline(&desk, 122.0 / 219.0));
    assert!(desk.shows("it loops"));
    desk.type_into("Name of the cut", "slow walk");
    assert!(playing(&mut desk).0 == "slow walk" && desk.bench().player.is_playing);
    desk.click("Write definitions");
    let file = desk.folder.path().join("cuts.txt");
    desk.type_into("File name", file.to_str().unwrap());
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "\"slow walk\" 92 122\n");
    assert!(desk.bench().draft.clips.is_empty() && desk.bench().draft.splits.len() == 1);

    desk.click("slow walk");
    desk.type_into("Last frame of the cut", "107");
    desk.click("Write it back");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "\"slow walk\" 92 107\n");
    assert_eq!(desk.bench().scene().clips().last().unwrap(), ("slow walk", 0.5));

    desk.click("Suggest cuts");
    assert!(desk.shows("Frames 148 to 194"));
}

#[test]
fn a_new_layer_is_listed_and_played_as_a_clip() {
    let mut desk = Desk::open("demo:hero");
    desk.click("run");
    desk.turn_to("Edit", "Blend");
    desk.click("New layer");
    desk.click("Over");
    desk.click("punch_left");
    assert_eq!(playing(&mut desk).0, "layer");
    let blend = &desk.bench().draft.blends["layer"];
    assert_eq!((&*blend.base, &*blend.clip, &blend.bones[..]), ("run", "punch_left", &["spine".to_owned()][..]));
}

#[test]
fn the_inspector_says_which_stage_moved_a_bone() {
    let mut desk = Desk::open("demo:hero");
    let bone = desk.bench().scene().asset().find_node("middle_2.R").unwrap();
    desk.click("Rest pose");
    desk.bench().select(Some(Subject::Bone(bone)));
    desk.settle();
    // The grip turns it by 78° about X, and nothing else touches it.
    assert!(desk.shows("78.0°"));
    assert_eq!(desk.harness.get_all_by_label("–").count(), 6);
}

#[test]
fn the_notice_of_a_thick_handle_follows_the_props_scale() {
    let mut desk = Desk::open("demo:hero");
    desk.enter("Weapons");
    assert!(!desk.shows("too thick"));
    desk.type_into("Prop scale", "4");
    assert!(desk.shows("too thick"));
    desk.click("Scale it to fit");
    assert!(!desk.shows("too thick"));
}

#[test]
fn a_start_without_a_file_says_what_to_try_until_something_is_opened() {
    let mut desk = Desk::open("demo:hero");
    assert!(!desk.shows("Drop a weapon"));
    let start = Start { file: "demo:hero".into(), welcomes: true, ..Start::default() };
    desk.bench().start(start);
    desk.settle();
    assert!(["Drop a character", "Drop a clip", "Drop a weapon"].iter().all(|text| desk.shows(text)));
    desk.click("rower");
    assert!(desk.bench().title().contains("rower") && !desk.shows("Drop a weapon"));
}
