//! The workspaces, comparing, curves, and what is within reach everywhere.

use egui::Key;
use glam::Vec3;

use super::handling::pixel;
use super::*;
use crate::scene::document::SceneFile;

fn fix(desk: &mut Desk, keys: &str) {
    let text =
        format!("format = 1\nmodel = 'm.glb'\n[[fixes]]\nclips = ['idle']\nbone = 'hips'\nwhole_body = true\n{keys}");
    desk.bench().draft.fixes = SceneFile::parse("s.toml".as_ref(), text).unwrap().document.fixes;
    desk.settle();
}

#[test]
fn the_clips_the_mirror_and_the_pivot_are_in_every_workspace() {
    let mut desk = Desk::open("demo:hero");
    for (place, workspace) in ["Preview", "Rig", "Weapons", "Edit", "Check", "Ship"].into_iter().enumerate() {
        desk.enter(workspace);
        let clip = ["walk", "run"][place % 2];
        desk.harness.get_all_by_label(clip).next().unwrap().click_accesskit();
        desk.click("Mirror");
        desk.harness.get_by_role_and_label(egui::accesskit::Role::Button, "Pivot").click_accesskit();
        desk.settle();
        desk.type_into("Pivot of bat Y", &format!("0.{}", place + 1));
        desk.press(Modifiers::NONE, Key::Escape);
        let scene = desk.bench().scene();
        assert_eq!(desk.bench().player.clip(&scene).unwrap().name, clip, "{workspace}");
        assert_eq!(desk.bench().player.chosen.mirror, place % 2 == 0);
        assert_eq!(desk.bench().draft.props[0].pivot.unwrap()[1], (place + 1) as f64 / 10.0);
        assert!(!desk.shows("Goofy"));
    }
}

#[test]
fn a_selection_is_inspected_without_moving_the_view_and_the_page_comes_back() {
    let mut desk = Desk::open("demo:hero");
    desk.turn_to("Edit", "Blend");
    let viewport = desk.bench().viewport.rect;
    desk.click("spine");
    assert!(desk.shows("Moved by") && !desk.shows("New layer") && desk.bench().viewport.rect == viewport);
    desk.press(Modifiers::NONE, Key::Escape);
    assert!(desk.shows("New layer") && !desk.shows("Inspect"));
}

#[test]
fn a_fix_is_compared_with_before_it_through_one_camera() {
    let mut desk = Desk::open("demo:hero");
    fix(&mut desk, "keys = [{ move = [0, 0.05, 0] }]");
    desk.turn_to("Edit", "Fix");
    desk.click("Compare with before");
    assert!(desk.shows("Before the fixes") && desk.shows("50.0 mm apart"));
    desk.press(Modifiers::NONE, Key::ArrowRight);
    let [own, other] = &desk.bench().viewport.panes;
    assert!(own.camera() == other.camera() && own.moment() == other.moment() && own.moment().unwrap().time > 0.0);
    let half = desk.bench().viewport.rect.unwrap().width();
    desk.click("Overlaid");
    assert!(desk.shows("Before the fixes") && desk.bench().viewport.rect.unwrap().width() > 1.9 * half);
    desk.click("Stop");
    assert!(!desk.shows("Before the fixes"));
}

#[test]
fn the_curves_are_of_every_selected_bone_and_scrub() {
    let mut desk = Desk::open("demo:hero");
    desk.click("walk");
    desk.enter("Edit");
    desk.press(Modifiers::NONE, Key::C);
    desk.click("spine");
    desk.harness.get_by_label("chest").click_modifiers(Modifiers::COMMAND);
    desk.settle();
    assert!(desk.shows("Curves of spine") && desk.shows("Curves of chest"));
    let plot = desk.harness.get_by_label("Curves of the bones").rect();
    let timeline = desk.harness.get_by_label("Timeline").rect();
    assert!(plot.top() > timeline.bottom() && plot.x_range() == timeline.x_range());
    desk.drag(plot.center(), plot.center());
    assert!((desk.bench().player.chosen.time - 0.5).abs() < 1e-6);
    desk.click("hips");
    assert!(!desk.shows("Curves of spine"));
}

#[test]
fn bones_without_weights_can_be_left_out() {
    let mut desk = Desk::open("demo:hero");
    desk.enter("Rig");
    let is_listed = |desk: &Desk, bone: &str| desk.harness.query_all_by_label(bone).next().is_some();
    assert!(is_listed(&desk, "root"));
    desk.click("Weighted");
    assert!(!is_listed(&desk, "root") && is_listed(&desk, "spine"));
}

#[test]
fn a_pause_lands_on_the_frame_that_was_shown() {
    let mut desk = Desk::open("demo:hero");
    let scene = desk.bench().scene();
    let player = &mut desk.bench().player;
    player.chosen.time = 12.7 / 30.0;
    player.is_playing = true;
    player.toggle(&scene);
    assert!(!player.is_playing && (player.chosen.time * 30.0 - 12.0).abs() < 1e-6);
}

#[test]
fn the_camera_follows_a_body_that_dives_away_and_comes_back_but_not_one_that_sways() {
    let mut desk = Desk::open("demo:hero");
    fix(&mut desk, "keys = [{ frame = 30 }, { frame = 45, move = [3, 0, 1] }, { frame = 60 }]");
    let scene = desk.bench().scene();
    let hips = scene.asset().find_node("hips").unwrap();
    let start = desk.bench().viewport.shown_camera();
    for frame in [20.0, 38.0, 45.0] {
        desk.bench().player.seek(&scene, frame / 30.0);
        desk.settle();
        let place: Vec3 = desk.bench().viewport.cast.lead().world.position(hips);
        let viewport = desk.bench().viewport.rect.unwrap();
        assert!((pixel(&mut desk, place).x - viewport.center().x).abs() < viewport.width() / 4.0, "{frame}");
        assert_eq!(desk.bench().viewport.shown_camera().eye.distance(start.eye) < 1e-3, frame < 30.0);
    }
}

#[test]
fn an_engines_text_is_copied_by_a_job_and_the_review_report_is_written() {
    let mut desk = Desk::open("demo:bird");
    desk.enter("Ship");
    desk.click("Copy for…");
    desk.harness.get_by_label("Godot 4").click_accesskit();
    let copied = (0..3_000).find_map(|_| {
        desk.harness.step();
        std::thread::sleep(std::time::Duration::from_millis(5));
        desk.harness.output().platform_output.commands.first().cloned()
    });
    assert!(matches!(copied, Some(egui::OutputCommand::CopyText(text)) if text.contains("skateboard")));

    desk.click("Export");
    desk.click("Review report…");
    let folder = desk.folder.path().join("bird");
    desk.type_into("File name", folder.to_str().unwrap());
    let page = std::fs::read_to_string(folder.with_extension("review").join("index.html")).unwrap();
    assert!(page.contains("clips checked"));
}

#[test]
fn the_grid_is_dragged_wider_and_keeps_its_share_of_a_window_that_shrinks_meanwhile() {
    let mut desk = Desk::open("demo:hero");
    let edge = |desk: &mut Desk| desk.bench().viewport.rect.unwrap().left();
    let from = Pos2::new(edge(&mut desk) - 2.0, 300.0);
    desk.harness.hover_at(from);
    desk.settle();
    desk.drag(from, Pos2::new(512.0, 300.0));
    assert!((edge(&mut desk) - 512.0).abs() <= 2.0);
    desk.enter("Ship");
    desk.harness.set_size(egui::vec2(1000.0, 640.0));
    desk.settle();
    desk.enter("Preview");
    assert!((edge(&mut desk) - 400.0).abs() <= 2.0);
}

#[test]
fn a_chain_that_is_no_part_of_the_body_starts_folded() {
    let folder = std::rc::Rc::new(tempfile::tempdir().unwrap());
    let demo = String::from_utf8(crate::base::io::demo::file("slash.bvh").unwrap().to_vec()).unwrap();
    let (hips, below) = demo.split_at(demo.find("JOINT").unwrap());
    let link = |name: &str| format!("JOINT {name} {{ OFFSET 0 -5 -9 CHANNELS 0\n");
    let skirt = ["Skirt1", "Skirt2", "Skirt3"].map(link).concat() + "End Site { OFFSET 0 -5 0 } } } }\n";
    let path = folder.path().join("skirt.bvh");
    std::fs::write(&path, format!("{hips}{skirt}{below}")).unwrap();
    let mut desk = Desk::open_in(folder, path);
    desk.enter("Rig");
    assert!(desk.shows("Skirt1") && !desk.shows("Skirt2") && desk.shows("Thorax"));
    desk.click("Fold Skirt1");
    assert!(desk.shows("Skirt3"));
}
