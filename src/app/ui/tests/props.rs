//! Fitting props, correcting them and sharing the corrections.

use std::collections::BTreeSet;
use std::fs;
use std::rc::Rc;

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::Vec3;

use super::Desk;
use crate::app::ui::panel::FileRequest;
use crate::app::ui::purpose::Purpose;
use crate::picture::view::Subject;
use crate::scene::document::{FrameNumber, Move};
use crate::scene::{Holster, Library, Moment, PropId, Scene};

fn dropped(props: &[&str]) -> Desk {
    let mut desk = Desk::open("demo:hero.glb");
    desk.enter("Weapons");
    for prop in props {
        desk.bench().receive(prop.into());
        desk.settle();
    }
    desk
}

fn shown(desk: &mut Desk) -> Vec<bool> {
    desk.bench().viewport.cast.lead().props.iter().map(|prop| prop.shown).collect()
}

#[test]
fn a_correction_that_is_saved_to_a_prop_file_reaches_other_scenes_and_keeps_the_comments() {
    let folder = Rc::new(tempfile::tempdir().unwrap());
    let [prop_file, scene] = ["axe.prop.toml", "a.rig.toml"].map(|name| folder.path().join(name));
    fs::write(&prop_file, "# Dwarven\nformat = 1\nmodel = 'demo:axe.glb'\n").unwrap();
    fs::write(&scene, "format = 1\nmodel = 'demo:hero.glb'\nprops.axe.use = 'axe.prop.toml'\n").unwrap();
    let from_disk = || Scene::open(&scene).unwrap().evaluate(Default::default()).prop(0);
    let before = from_disk();
    let mut desk = Desk::open_in(folder.clone(), &scene);
    desk.bench().select(Some(Subject::Prop(PropId::new(0))));
    desk.settle();
    desk.click("Roll 90°");
    let rolled = desk.bench().scene().evaluate(Default::default()).prop(0);
    assert!(!rolled.abs_diff_eq(before, 0.02) && from_disk() == before);
    desk.click("Save for every character");
    assert!(from_disk().abs_diff_eq(rolled, 5e-3), "{} {rolled}", from_disk());
    assert!(fs::read_to_string(&prop_file).unwrap().starts_with("# Dwarven\n"));
    assert_eq!(desk.bench().draft.props[0].rotation, None, "the scene no longer overrules the file");
}

#[test]
fn saving_for_every_character_leaves_in_the_scene_what_a_prop_file_cannot_say() {
    let folder = Rc::new(tempfile::tempdir().unwrap());
    let [prop_file, scene] = ["sword.prop.toml", "a.rig.toml"].map(|name| folder.path().join(name));
    fs::write(&prop_file, "format = 1\nmodel = 'demo:sword.glb'\n").unwrap();
    let tuned = "grip = 'tuned'\nwrist_bend = 7.0\nmirror_axis = 'z'\noff_hand = { socket = 'left_hand', point = [0, 0, -48] }\n\n\
                 # Clear of the ring\n[grips.tuned.bones]\n'index_1.R' = [40, 0, 0]\n";
    let start = "format = 1\nmodel = 'demo:hero.glb'\n[props.sword]\nuse = 'sword.prop.toml'\nsocket = 'right_hand'\n";
    fs::write(&scene, format!("{start}pivot = [0, 0, -38]\n{tuned}")).unwrap();
    let mut desk = Desk::open_in(folder.clone(), &scene);
    desk.bench().select(Some(Subject::Prop(PropId::new(0))));
    desk.settle();
    desk.click("Save for every character");
    desk.press(Modifiers::COMMAND, Key::S);
    assert!(fs::read_to_string(&prop_file).unwrap().contains("handle = [0.0, 0.0, -38.0]"));
    let saved = fs::read_to_string(&scene).unwrap();
    assert!(saved.contains(&format!("{start}{tuned}")), "{saved}");
}

#[test]
fn the_next_guess_is_still_unsure_and_leaves_the_buttons_where_they_are() {
    let folder = Rc::new(tempfile::tempdir().unwrap());
    let [prop_file, scene] = ["axe.prop.toml", "a.rig.toml"].map(|name| folder.path().join(name));
    fs::write(&prop_file, "format = 1\nmodel = 'demo:axe.glb'\nsure = false\n").unwrap();
    fs::write(&scene, "format = 1\nmodel = 'demo:hero.glb'\nprops.axe.use = 'axe.prop.toml'\n").unwrap();
    let mut desk = Desk::open_in(folder.clone(), &scene);
    desk.bench().select(Some(Subject::Prop(PropId::new(0))));
    desk.settle();
    let button = desk.harness.get_by_label("Next guess").rect();
    let first_guess = desk.bench().scene().evaluate(Moment::default()).prop(0);
    desk.click("Next guess");
    assert_ne!(desk.bench().scene().evaluate(Moment::default()).prop(0), first_guess);
    assert!(desk.harness.query_by_label_contains("Unsure").is_some() && desk.bench().scene().warnings.len() == 1);
    assert_eq!(desk.harness.get_by_label("Next guess").rect(), button);
    desk.click("It is held rightly");
    assert!(desk.harness.query_by_label_contains("Unsure").is_none() && desk.bench().scene().warnings.is_empty());
    assert_eq!(desk.harness.get_by_label("Next guess").rect(), button);
}

#[test]
fn a_dropped_garment_is_worn_and_can_hide_the_skin_under_it() {
    let mut desk = Desk::open("demo:hero.glb");
    let path = desk.folder.path().join("jacket.glb");
    let mut jacket = desk.bench().draft.clone();
    jacket.hide = ["Face", "Cap", "Gloves", "Jeans", "Sneakers"].map(str::to_owned).to_vec();
    jacket.export.only = Some(Vec::new());
    let jacket = Scene::resolve(&jacket, &mut Library::default()).unwrap();
    crate::tools::export::write(&jacket, &Library::default(), &path, &Default::default()).unwrap();
    desk.bench().draft.hide.push("Jacket".into());
    desk.bench().receive(path.clone());
    desk.settle();
    assert!(desk.bench().draft.wear == [path] && desk.bench().draft.props.is_empty());
    let triangles =
        |desk: &mut Desk| desk.bench().scene().meshes().iter().map(|it| it.triangles().len()).sum::<usize>();
    let all = triangles(&mut desk);
    desk.click("Model");
    desk.click("Hide the skin that is always covered");
    assert!(triangles(&mut desk) < all);
    desk.click("Take off");
    assert!(desk.bench().draft.wear.is_empty());
}

#[test]
fn framing_a_held_prop_shows_the_hand() {
    let mut desk = dropped(&["demo:spear.glb"]);
    desk.press(Modifiers::NONE, Key::F);
    let fist = Vec3::from(desk.bench().viewport.cast.lead().socket(0).translation);
    assert!(desk.bench().viewport.shown_camera().target.distance(fist) < 0.1);
}

#[test]
fn a_dropped_weapon_takes_the_hand_and_the_list_brings_the_other_back() {
    let mut desk = dropped(&["demo:axe.glb", "demo:shield.glb", "demo:pistol.glb"]);
    assert_eq!(shown(&mut desk), [false, true, true]);
    desk.click("Equip axe");
    assert_eq!(shown(&mut desk), [true, true, false]);
}

#[test]
fn a_swapped_model_stays_in_the_hand_and_a_removed_prop_takes_its_grip_along() {
    let mut desk = dropped(&["demo:sword.glb"]);
    let swap = FileRequest::Use { path: "demo:pistol.glb".into(), purpose: Purpose::Swap("sword".into()) };
    desk.bench().handle_file(swap);
    desk.settle();
    let scene = desk.bench().scene();
    let bounds = scene.props[0].model.bounds().transformed(desk.bench().viewport.cast.lead().prop(0));
    let fist = Vec3::from(desk.bench().viewport.cast.lead().socket(0).translation);
    assert!((0.15..0.45).contains(&bounds.diagonal()) && bounds.centre().distance(fist) < 0.12);
    desk.press(Modifiers::NONE, Key::Delete);
    assert!(desk.bench().draft.props.is_empty() && desk.bench().draft.grips.is_empty());
}

#[test]
fn moving_a_prop_on_the_back_moves_its_socket_and_an_off_hand_has_handles_of_its_own() {
    let mut desk = dropped(&["demo:sword.glb"]);
    let held = desk.bench().draft.props[0].clone();
    desk.click("Drag it");
    desk.press(Modifiers::ALT | Modifiers::SHIFT, Key::ArrowUp);
    let moved = desk.bench().draft.props[0].clone();
    assert!(moved.pivot == held.pivot && moved.off_hand.unwrap().point[2] > held.off_hand.unwrap().point[2] + 0.5);
    desk.click("Drag it");

    let scene = desk.bench().scene();
    let to_back = crate::scene::fit::edits::Correction::Socket("back".into());
    crate::scene::fit::edits::correct(&scene, &mut desk.bench().draft, PropId::new(0), to_back).unwrap();
    desk.settle();
    let before = desk.bench().draft.clone();
    desk.press(Modifiers::ALT, Key::ArrowUp);
    assert_eq!(desk.bench().draft.props, before.props);
    assert_ne!(desk.bench().draft.sockets["back"], before.sockets["back"]);
}

#[test]
fn a_length_can_be_typed_a_key_at_a_time() {
    let mut desk = dropped(&["demo:sword.glb"]);
    desk.harness.get_by_label("Prop length").focus();
    desk.settle();
    desk.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    for key in ["0", ".", "7", "5"] {
        desk.harness.event(egui::Event::Text(key.to_owned()));
        desk.settle();
    }
    desk.press(Modifiers::NONE, Key::Enter);
    let scene = desk.bench().scene();
    let length =
        scene.props[0].model.bounds().size().max_element() * scene.written(PropId::new(0)).scale.unwrap() as f32;
    assert!((length - 0.75).abs() < 0.01, "{length}");
}

#[test]
fn a_correction_in_the_hand_keeps_its_socket_and_leaves_the_holster_alone() {
    let mut desk = dropped(&["demo:sword.glb"]);
    let scene = desk.bench().scene();
    let holster = Holster::Back.socket(&scene, PropId::new(0), scene.props[0].socket).unwrap();
    let draft = &mut desk.bench().draft;
    draft.sockets.insert("holster".into(), holster);
    draft.props[0].moves = vec![
        Move { clip: "idle".into(), socket: "holster".into(), ..Move::default() },
        Move { clip: "idle".into(), socket: "right_hand".into(), frame: Some(FrameNumber(30.0)), ..Move::default() },
    ];
    desk.settle();
    let sockets = |desk: &mut Desk| desk.bench().draft.sockets.keys().cloned().collect::<BTreeSet<_>>();
    let holstered = |desk: &mut Desk| desk.bench().scene().evaluate(Moment::of(0, 0.0)).prop(0);
    let sockets_before = sockets(&mut desk);
    let place_before = holstered(&mut desk);
    for correction in ["Roll 90°", "Flip"] {
        desk.click(correction);
        assert!(holstered(&mut desk).abs_diff_eq(place_before, 1e-4), "{correction}");
        assert!(sockets(&mut desk).is_subset(&sockets_before) && desk.bench().draft.props[0].socket == "right_hand");
    }
}

#[test]
fn a_shouldered_rifle_can_go_on_the_back() {
    let mut desk = dropped(&["demo:rifle.glb"]);
    desk.bench().draft.props[0].shoulder = Some(true);
    desk.settle();
    let scene = desk.bench().scene();
    let to_back = crate::scene::fit::edits::Correction::Socket("back".into());
    crate::scene::fit::edits::correct(&scene, &mut desk.bench().draft, PropId::new(0), to_back).unwrap();
    desk.settle();
    assert!(desk.bench().scene().problems.is_empty());
}

#[test]
fn a_sword_that_is_dropped_on_a_rifle_replaces_it() {
    let mut desk = dropped(&["demo:rifle.glb", "demo:sword.glb"]);
    assert!(desk.shows("in place of rifle"));
    let props = &desk.bench().draft.props;
    assert!(!props["rifle"].is_equipped() && props["sword"].socket.starts_with("right_hand"));
}
