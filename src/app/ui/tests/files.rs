//! Saving, recovery and hot reload: nothing of the user's is lost.

use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use egui::Key;

use super::*;
use crate::app::ui::export_kind::Export;
use crate::app::ui::purpose::Purpose;
use crate::base::io::demo;

const SCENE: &str = "# The hero.\nformat = 1\nmodel = \"hero.glb\"\n\n[sockets.hand]\nbone = \"hand.R\"\n\n\
                     [props.bat]\nmodel = \"bat.glb\"\nsocket = \"hand\"\npivot = [0.00, 0.10, 0]   # on the tape\n";

fn project() -> (Desk, PathBuf) {
    let folder = Rc::new(tempfile::tempdir().unwrap());
    for name in ["hero.glb", "bat.glb"] {
        fs::write(folder.path().join(name), demo::file(name).unwrap()).unwrap();
    }
    let file = folder.path().join("hero.rig.toml");
    fs::write(&file, SCENE).unwrap();
    (Desk::open_in(folder, &file), file)
}

fn edited_project() -> (Desk, PathBuf) {
    let (mut desk, file) = project();
    desk.enter("Weapons");
    desk.type_into("Pivot Y", "0.25");
    (desk, file)
}

fn after_a_crash(crashed: Desk, file: &Path) -> Desk {
    let folder = crashed.folder.clone();
    drop(crashed);
    Desk::open_in(folder, file)
}

#[test]
fn saving_changes_only_the_number_that_was_edited() {
    let (mut desk, file) = edited_project();
    assert!(desk.bench().title().starts_with('•'));
    desk.press(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(file).unwrap(), SCENE.replace("0.10", "0.25"));
    assert!(!desk.bench().session.is_modified());
}

#[test]
fn a_file_that_is_added_to_a_folder_of_clips_is_listed() {
    let (desk, file) = project();
    let clips = file.with_file_name("clips");
    let add = |name: &str| {
        fs::create_dir_all(clips.join(name).parent().unwrap()).unwrap();
        fs::write(clips.join(name), demo::file("slash.bvh").unwrap()).unwrap();
    };
    add("first.bvh");
    fs::write(&file, "format = 1\nmodel = 'hero.glb'\nanimations = ['clips']").unwrap();
    let mut desk = after_a_crash(desk, &file);
    for (name, clip) in [("second.bvh", "second"), ("new/below/third.bvh", "third"), ("new/fourth.bvh", "fourth")] {
        add(name);
        desk.wait_until(|desk| desk.bench().session.scene.find_clip(clip).is_ok());
    }
}

#[test]
fn covered_skin_is_found_after_the_edit_that_asks_for_it() {
    let (desk, file) = project();
    fs::write(file.with_file_name("coat.glb"), demo::file("hero.glb").unwrap()).unwrap();
    fs::write(&file, "format = 1\nmodel = 'hero.glb'\nwear = ['coat.glb']").unwrap();
    let mut desk = after_a_crash(desk, &file);
    desk.bench().draft.hide_covered = true;
    let draft = desk.bench().draft.clone();
    desk.bench().session.edit(&draft, None).unwrap();
    assert!(desk.bench().session.scene.has_skin_to_hide());
    desk.wait_until(|desk| !desk.bench().session.scene.has_skin_to_hide());
    assert!(desk.bench().session.document().hide_covered);
}

#[test]
fn a_demo_is_saved_as_a_scene_that_opens_again() {
    let mut desk = Desk::open("demo:hero");
    desk.press(Modifiers::COMMAND, Key::S);
    let stem = desk.folder.path().join("mine");
    desk.type_into("File name", stem.to_str().unwrap());
    assert_eq!(crate::Scene::open(stem.with_extension("rig.toml")).unwrap().document, desk.bench().draft);
}

#[test]
fn closing_with_unsaved_changes_asks() {
    let (mut desk, file) = edited_project();
    for (answer, quits) in [("Cancel", false), ("Save", true)] {
        desk.press(Modifiers::COMMAND, Key::Q);
        assert!(!desk.bench().has_quit());
        desk.click(answer);
        assert_eq!((desk.bench().has_quit(), fs::read_to_string(&file).unwrap() != SCENE), (quits, quits));
    }
}

#[test]
fn edits_are_offered_back_after_a_crash() {
    let (crashed, file) = edited_project();
    let mut desk = after_a_crash(crashed, &file);
    desk.click("Restore");
    desk.press(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(&file).unwrap(), SCENE.replace("0.10", "0.25"));
    assert!(!after_a_crash(desk, &file).shows("Restore"));
}

#[test]
fn restoring_names_what_was_also_changed_since_and_saving_then_asks() {
    let (crashed, file) = edited_project();
    let theirs = SCENE.replace("0.10", "0.4").replace("hand.R", "hand.L");
    fs::write(&file, &theirs).unwrap();
    let mut desk = after_a_crash(crashed, &file);
    assert!(desk.shows("props.bat.pivot"));
    desk.click("Restore");
    desk.press(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(&file).unwrap(), theirs);
    desk.click("Overwrite");
    assert_eq!(fs::read_to_string(&file).unwrap(), theirs.replace("0.4", "0.25"));
}

#[test]
fn someone_elses_change_is_not_overwritten_without_asking() {
    let (mut desk, file) = edited_project();
    let theirs = SCENE.replace("0.10", "0.4");
    fs::write(&file, &theirs).unwrap();
    desk.press(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(&file).unwrap(), theirs);
    desk.click("Load theirs");
    assert_eq!(desk.bench().draft.props[0].pivot.unwrap()[1], 0.4);
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.bench().draft.props[0].pivot.unwrap()[1], 0.25);
}

#[test]
fn a_file_that_fails_to_load_shows_its_error_and_leaves_the_open_one() {
    let (mut desk, file) = project();
    let broken = file.with_file_name("broken.glb");
    fs::write(&broken, &demo::file("bat.glb").unwrap()[..500]).unwrap();
    desk.press(Modifiers::COMMAND, Key::O);
    desk.type_into("File name", "broken.glb");
    assert!(desk.shows("broken.glb: the file is truncated"));
    assert_eq!(desk.bench().session.path, file);
}

#[test]
fn changed_files_reload_and_keep_the_camera_the_clip_and_the_time() {
    let (mut desk, file) = project();
    desk.click("run");
    desk.press(Modifiers::NONE, Key::ArrowRight);
    desk.drag(Pos2::new(480.0, 120.0), Pos2::new(560.0, 140.0));
    let view = |desk: &mut Desk| (desk.bench().viewport.camera, desk.bench().player.chosen);
    let before = view(&mut desk);
    let bat = file.with_file_name("bat.glb");
    let length = |desk: &mut Desk| desk.bench().scene().props[0].model.bounds().size().y;

    fs::write(&file, SCENE.replace("0.10", "0.4")).unwrap();
    desk.wait_until(|desk| desk.bench().draft.props[0].pivot.unwrap()[1] == 0.4);
    assert!(!desk.bench().session.is_modified());

    let board = demo::file("skateboard.glb").unwrap();
    fs::write(&bat, &board[..board.len() / 2]).unwrap();
    desk.wait_until(|desk| desk.shows("Kept the last good state"));
    assert!(length(&mut desk) > 0.8);
    fs::write(&bat, board).unwrap();
    desk.wait_until(|desk| length(desk) < 0.3);
    assert_eq!(view(&mut desk), before);
}

#[test]
fn a_bone_that_vanishes_disables_its_socket_which_stays_in_the_file() {
    let (mut desk, file) = edited_project();
    fs::write(file.with_file_name("hero.glb"), demo::file("bird.glb").unwrap()).unwrap();
    desk.turn_to("Rig", "Model");
    desk.wait_until(|desk| desk.shows("Socket hand is disabled"));
    assert!(desk.shows("no bone named `hand.R`"));
    desk.press(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(file).unwrap(), SCENE.replace("0.10", "0.25"));
}

#[test]
fn dropped_clips_are_added_and_exports_are_written() {
    let (mut desk, file) = project();
    desk.bench().receive("demo:take.glb".into());
    desk.settle();
    desk.click("Add its clips");
    assert_eq!(desk.bench().scene().clips().last().unwrap().0, "take");

    desk.click("run");
    desk.click("Export");
    desk.click("Contact sheet…");
    desk.type_into("File name", "sheet");
    assert_eq!(image::image_dimensions(file.with_file_name("sheet.png")).unwrap(), (1280, 640));
}

#[test]
fn numbered_pictures_are_finished_before_quitting_and_are_not_replaced_unasked() {
    let mut desk = Desk::open("demo:creature");
    let folder = desk.folder.clone();
    let pattern = folder.path().join("a_####.png");
    let first = folder.path().join("a_0000.png");
    let scene = desk.bench().scene();
    let count = || std::fs::read_dir(folder.path()).unwrap().count();
    desk.click("bite");
    std::fs::write(&first, b"\x89PNG of mine").unwrap();
    desk.bench().browse(Purpose::Export(Export::Frames));
    desk.settle();
    desk.type_into("File name", folder.path().join("a.png").to_str().unwrap());
    assert!(desk.shows("Replace the pictures?"));
    desk.click("Cancel");
    assert_eq!(std::fs::read(&first).unwrap(), b"\x89PNG of mine");

    let before = count();
    desk.bench().export(Export::Frames, pattern);
    desk.bench().ask_to_quit();
    assert!(!desk.bench().has_quit());
    desk.settle();
    assert!(desk.bench().has_quit());
    assert_eq!(count() - before, scene.clips[scene.clip_named("bite").unwrap()].steps());
}

#[test]
fn a_view_of_unsaved_edits_is_not_added_to_a_suite() {
    let mut desk = Desk::open("demo:hero");
    desk.bench().draft.props[0].scale = Some(4.0);
    desk.settle();
    let suite = desk.folder.path().join("suite.toml");
    desk.bench().export(Export::Suite, suite.clone());
    desk.settle();
    assert!(desk.shows("has not been saved") && !suite.exists());
}

#[test]
fn an_ending_that_we_add_to_the_system_dialogs_name_replaces_nothing_unasked() {
    let (_desk, file) = project();
    let folder = crate::base::io::paths::folder(&file);
    let mut browser = crate::app::ui::browser::Browser::new(Purpose::SaveScene(None), folder, "other");
    assert_eq!(browser.confirm(folder.join("new")), Some(folder.join("new.rig.toml")));
    assert_eq!(browser.confirm(file.clone()), Some(file.clone()));
    assert_eq!(browser.confirm(folder.join("hero")), None);
}

#[test]
fn edits_are_kept_while_a_key_stays_down() {
    let (mut desk, file) = project();
    desk.harness.key_down(Key::F9);
    desk.settle();
    desk.bench().draft.placement.scale = 2.0;
    desk.wait_until(|desk| desk.bench().session.is_modified() && desk.bench().session.recovery_due_in().is_none());
    assert!(after_a_crash(desk, &file).shows("Restore"));
}

#[test]
fn edits_are_kept_after_leaving_has_failed() {
    let (mut desk, file) = edited_project();
    desk.bench().receive(file.with_file_name("absent.rig.toml"));
    desk.settle();
    desk.click("Don't save");
    assert!(desk.shows("no such file"));
    assert!(after_a_crash(desk, &file).shows("Restore"));
}

#[test]
fn missing_textures_are_located_and_the_scene_remembers_where() {
    let folder = Rc::new(tempfile::tempdir().unwrap());
    let [models, far] = ["a/b/c", "far"].map(|name| folder.path().join(name));
    for place in [&models, &far] {
        fs::create_dir_all(place).unwrap();
    }
    fs::write(models.join("flag.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl cloth\nf 1 2 3\n").unwrap();
    fs::write(models.join("flag.mtl"), "newmtl cloth\nmap_Kd C:/art/cloth.png\n").unwrap();
    image::RgbImage::new(1, 1).save(far.join("cloth.png")).unwrap();
    let mut desk = Desk::open_in(folder, models.join("flag.obj"));
    desk.click("Locate…");
    desk.type_into("File name", far.to_str().unwrap());
    assert!(!desk.bench().scene().asset().lacks_textures() && !desk.shows("Locate…"));
    assert_eq!(desk.bench().draft.textures, [crate::base::io::paths::settled(&far)]);
    desk.press(Modifiers::COMMAND, Key::Z);
    assert!(desk.shows("Locate…"));
}

#[test]
fn a_dropped_folder_adds_its_clips_and_a_frame_number_pins_one() {
    let (mut desk, file) = project();
    let folder = desk.folder.path().join("moves");
    fs::create_dir_all(folder.join("fights")).unwrap();
    fs::write(folder.join("fights/slash.bvh"), demo::file("slash.bvh").unwrap()).unwrap();
    desk.bench().receive(folder);
    desk.settle();
    let scene = desk.bench().scene();
    let clip = desk.bench().player.clip(&scene).unwrap();
    assert_eq!(clip.name, "slash");

    let cut = crate::scene::document::Cut::new(Some("slash".into()), [2.0, 9.0]);
    desk.bench().draft.clips.insert("start".into(), cut);
    desk.settle();
    desk.press(Modifiers::COMMAND, Key::S);
    let pin = format!("[pinned.slash]\nfps = {:?}\nfile = \"moves/fights/slash.bvh\"\n", clip.fps);
    assert!(fs::read_to_string(&file).unwrap().contains(&pin));
    desk.press(Modifiers::COMMAND, Key::Z);
    assert!(desk.bench().draft.pinned.is_empty());
}
