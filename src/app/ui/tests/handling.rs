//! Picking, the gizmo, and undo.

use egui::Key;
use glam::Vec3;

use super::*;
use crate::picture::view::Subject;

/// The hero at rest, seen from the front.
fn hero() -> Desk {
    let mut desk = Desk::open("demo:hero");
    desk.enter("Rig");
    desk.click("Rest pose");
    desk.press(Modifiers::NONE, Key::Num1);
    desk.press(Modifiers::NONE, Key::A);
    desk
}

pub(super) fn pixel(desk: &mut Desk, point: Vec3) -> Pos2 {
    let viewport = &desk.bench().viewport;
    viewport.rect.unwrap().min + egui::Vec2::from(viewport.projector.project(point).unwrap().to_array())
}

fn socket(desk: &mut Desk) -> Vec3 {
    desk.bench().viewport.cast.lead().socket(0).translation.into()
}

fn click_at(desk: &mut Desk, point: Vec3) {
    let at = pixel(desk, point);
    desk.drag(at, at);
    // Long enough for the next click not to make a double one.
    desk.harness.run_steps(30);
}

/// Selects the right hand's socket, with handles along the world's axes. Gives a point on the X handle.
fn grab_socket(desk: &mut Desk) -> Pos2 {
    desk.bench().select(Some(Subject::Socket(SocketId::new(0))));
    desk.click("World");
    let origin = socket(desk);
    pixel(desk, origin) + egui::vec2(50.0, 0.0)
}

#[test]
fn clicks_select_bones_props_and_sockets() {
    let mut desk = hero();
    let scene = desk.bench().scene();
    let frame = desk.bench().viewport.cast.lead().clone();
    let [knee, ankle] = ["shin.L", "foot.L"].map(|bone| scene.asset().find_node(bone).unwrap());
    click_at(&mut desk, frame.world.position(knee).midpoint(frame.world.position(ankle)));
    assert_eq!(desk.bench().look.subject, Some(Subject::Bone(knee)));
    assert!(desk.shows("%   shin.L"), "the vertex's weights are listed");

    desk.press(Modifiers::NONE, Key::Num7);
    desk.press(Modifiers::NONE, Key::A);
    click_at(&mut desk, frame.props[0].world.transform_point3(Vec3::Y * 0.7));
    assert_eq!(desk.bench().look.subject, Some(Subject::Prop(PropId::new(0))));
    desk.click("Sockets");
    click_at(&mut desk, frame.sockets[1].world.translation.into());
    assert_eq!(desk.bench().look.subject, Some(Subject::Socket(SocketId::new(1))));
    click_at(&mut desk, Vec3::new(0.5, 1.0, 0.6));
    assert_eq!(desk.bench().look.subject, None);
}

#[test]
fn the_move_handle_follows_the_pointer_also_when_mirrored_and_is_one_undo_step() {
    for mirrored in [false, true] {
        let mut desk = hero();
        desk.bench().player.chosen.mirror = mirrored;
        let handle = grab_socket(&mut desk);
        let before = socket(&mut desk);
        let document = desk.bench().draft.clone();
        let step = pixel(&mut desk, before + Vec3::X * 0.1) - pixel(&mut desk, before);
        desk.drag(handle, handle + step);
        let after = socket(&mut desk);
        assert!(after.abs_diff_eq(before + Vec3::X * 0.1, 2e-3), "mirrored {mirrored}: {before} to {after}");

        desk.press(Modifiers::COMMAND, Key::Z);
        assert!(desk.bench().draft == document && !desk.bench().session.can_undo());
        desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert_eq!(socket(&mut desk), after);
    }
}

#[test]
fn a_drag_goes_on_while_the_clip_plays_snaps_and_is_cancelled_by_escape() {
    let mut desk = hero();
    desk.click("idle");
    desk.click("Snap");
    let handle = grab_socket(&mut desk);
    let before = desk.bench().draft.clone();
    desk.button(handle, true);
    desk.bench().player.is_playing = true;
    desk.harness.event(Event::PointerMoved(handle + egui::vec2(33.0, 0.0)));
    desk.harness.run_steps(10);
    let [from, to] =
        [&before, &desk.bench().draft].map(|document| crate::scene::document::vector(document.sockets[0].translation));
    let centimetres = from.distance(to) * 100.0;
    assert!(centimetres > 5.0 && (centimetres - centimetres.round()).abs() < 0.03, "{centimetres}");
    assert!(desk.bench().player.chosen.time > 0.1);

    desk.press(Modifiers::NONE, Key::Escape);
    desk.button(handle, false);
    assert!(desk.bench().draft == before && !desk.bench().session.can_undo());
}

#[test]
fn the_rotate_and_scale_handles_leave_the_pivot_in_the_hand() {
    let mut desk = hero();
    desk.bench().select(Some(Subject::Prop(PropId::new(0))));
    desk.click("World");
    let hand = socket(&mut desk);
    let before = desk.bench().viewport.cast.lead().prop(0);
    let on_ring = |desk: &mut Desk, degrees: f32, radius: f32| {
        pixel(desk, hand) + egui::Vec2::angled(-degrees.to_radians()) * radius
    };
    desk.press(Modifiers::NONE, Key::E);
    let from = on_ring(&mut desk, 30.0, 70.0);
    let to = on_ring(&mut desk, 60.0, 70.0);
    desk.drag(from, to);
    let turn =
        glam::Quat::from_affine3a(&(desk.bench().viewport.cast.lead().prop(0) * before.inverse())).to_scaled_axis();
    assert!((turn.z.to_degrees() - 30.0).abs() < 3.0, "{turn}");

    desk.press(Modifiers::NONE, Key::R);
    let from = on_ring(&mut desk, 45.0, 78.0);
    let to = on_ring(&mut desk, 45.0, 117.0);
    desk.drag(from, to);
    assert!(
        (desk.bench().draft.props[0].scale.unwrap() - 1.5).abs() < 0.05,
        "{}",
        desk.bench().draft.props[0].scale.unwrap()
    );
    assert!(desk.bench().viewport.cast.lead().prop(0).transform_point3(Vec3::Y * 0.185).abs_diff_eq(hand, 1e-5));
}

#[test]
fn arrow_keys_step_wherever_the_pointer_is_and_nudge_with_alt() {
    let mut desk = hero();
    let handle = grab_socket(&mut desk);
    let before = socket(&mut desk);
    desk.harness.hover_at(handle + egui::vec2(0.0, 120.0));
    desk.press(Modifiers::ALT, Key::ArrowUp);
    desk.press(Modifiers::ALT | Modifiers::SHIFT, Key::ArrowRight);
    assert!(desk.shows("Nudged right_hand"));
    assert!(socket(&mut desk).abs_diff_eq(before + Vec3::new(0.01, 0.001, 0.0), 2e-4));
    desk.click("walk");
    desk.harness.hover_at(handle + egui::vec2(0.0, 120.0));
    let nudged = desk.bench().draft.clone();
    desk.press(Modifiers::NONE, Key::ArrowRight);
    assert!(desk.bench().player.chosen.time > 0.03 && desk.bench().draft == nudged);
}

#[test]
fn a_picked_grip_point_is_in_the_middle_of_the_handle() {
    let mut desk = hero();
    desk.press(Modifiers::NONE, Key::Num7);
    desk.enter("Weapons");
    desk.press(Modifiers::NONE, Key::F);
    desk.click("Pick the grip point");
    let point = desk.bench().viewport.cast.lead().prop(0).transform_point3(Vec3::new(0.004, 0.35, 0.004));
    click_at(&mut desk, point);
    let pivot = crate::scene::document::vector(desk.bench().draft.props[0].pivot.unwrap());
    assert!(pivot.abs_diff_eq(Vec3::Y * 0.35, 3e-3), "{pivot}");
}

#[test]
fn following_the_selection_keeps_the_hand_still_on_the_screen() {
    let mut desk = hero();
    desk.click("bat_swing");
    desk.bench().select(Some(Subject::Socket(SocketId::new(0))));
    desk.click("Camera");
    desk.click("Follow the selection");
    let places = [0.0, 0.6, 1.0].map(|time| {
        desk.bench().player.chosen.time = time;
        desk.settle();
        let tip = desk.bench().viewport.cast.lead().socket(0).transform_point3(Vec3::new(0.03, 0.05, 0.0));
        (tip, pixel(&mut desk, tip))
    });
    assert!(places[0].0.distance(places[1].0) > 0.2);
    assert!(places.iter().all(|place| place.1.distance(places[0].1) < 0.5), "{places:?}");
}

#[test]
fn a_dropped_prop_gets_a_grip_and_an_off_hand_and_each_step_is_undone() {
    let mut desk = Desk::open("demo:hero.glb");
    desk.click("bat_swing");
    desk.bench().receive("demo:bat.glb".into());
    desk.settle();
    desk.click("Let go");
    assert_eq!(desk.bench().draft.grips.len(), 1, "the off hand's grip goes with it");
    desk.click("Hold it with both hands");
    let frame = desk.bench().viewport.cast.lead().clone();
    assert!(frame.props[0].off_hand.unwrap().gap < 1e-3 && desk.shows("On the prop"));
    assert_eq!(desk.bench().draft.grips["bat"].bones.len(), 15);
    for _ in 0..3 {
        assert!(desk.bench().session.is_modified());
        desk.press(Modifiers::COMMAND, Key::Z);
    }
    assert!(!desk.bench().session.is_modified());
}

#[test]
fn rotate_bends_a_bone_until_escape_or_another_clip_and_is_no_edit() {
    let mut desk = hero();
    let scene = desk.bench().scene();
    let [elbow, wrist] = ["forearm.L", "hand.L"].map(|bone| scene.asset().find_node(bone).unwrap());
    let forearm = |desk: &mut Desk| {
        let world = &desk.bench().viewport.cast.lead().world;
        world.position(wrist) - world.position(elbow)
    };
    let bend = |desk: &mut Desk| {
        let at = desk.bench().viewport.cast.lead().world.position(elbow);
        let [from, to] =
            [30_f32, 60.0].map(|degrees| pixel(desk, at) + egui::Vec2::angled(-degrees.to_radians()) * 70.0);
        desk.drag(from, to);
    };
    let straight = forearm(&mut desk);
    desk.bench().select(Some(Subject::Bone(elbow)));
    desk.click("World");
    desk.press(Modifiers::NONE, Key::E);
    for total in [30.0, 60.0] {
        bend(&mut desk);
        let turn = straight.truncate().angle_to(forearm(&mut desk).truncate()).to_degrees();
        assert!((turn - total).abs() < 4.0, "{turn}");
    }
    assert!(!desk.bench().session.is_modified() && !desk.bench().session.can_undo());

    desk.press(Modifiers::NONE, Key::Escape);
    assert_eq!((forearm(&mut desk), desk.bench().look.subject), (straight, Some(Subject::Bone(elbow))));
    bend(&mut desk);
    assert_eq!(desk.bench().look.bends.len(), 1);
    desk.click("idle");
    assert!(desk.bench().look.bends.is_empty());
}
