//! The track of a clip's action, and the target in the viewport.

use egui::vec2;
use egui_kittest::kittest::Queryable;
use glam::Vec3;

use super::Desk;
use crate::picture::view::Subject;
use crate::props::wielding::Action;
use crate::scene::PropId;

fn running_with_a_rifle() -> Desk {
    let mut desk = Desk::open("demo:hero.glb");
    desk.enter("Weapons");
    desk.click("run");
    desk.bench().receive("demo:rifle.glb".into());
    desk.settle();
    desk
}

/// Where the muzzle is, and which way it points.
fn barrel(desk: &mut Desk) -> (Vec3, Vec3) {
    let scene = desk.bench().scene();
    let muzzle = scene.props[0].points.iter().find(|point| point.name == "muzzle").unwrap();
    let world = desk.bench().viewport.cast.lead().prop(0) * muzzle.prop_from_point;
    (world.translation.into(), world.z_axis.normalize().into())
}

#[test]
fn one_click_corrects_what_a_clip_does_and_another_takes_that_back() {
    let mut desk = running_with_a_rifle();
    let (_, carried) = barrel(&mut desk);
    desk.click("other");
    assert_eq!(desk.bench().draft.actions["run"].does, Some(Action::Other));
    assert!(barrel(&mut desk).1.angle_between(carried) > 0.3);
    desk.click("moves");
    assert!(desk.bench().draft.actions.is_empty() && barrel(&mut desk).1 == carried);
}

#[test]
fn the_end_of_the_off_hands_range_is_dragged() {
    let mut desk = running_with_a_rifle();
    let lane = desk.harness.get_by_label("Off hand ranges").rect().shrink2(vec2(14.0, 0.0));
    desk.drag(lane.right_center(), lane.center());
    let scene = desk.bench().scene();
    let run = scene.clip_named("run").unwrap();
    let [[from, to]] = scene.off_hand_ranges(PropId::new(0), run)[..] else { panic!("{:?}", scene.document.actions) };
    assert!(from == 0.0 && (to / scene.clips[run].duration - 0.5).abs() < 0.06, "{from} {to}");
    desk.click("Find again");
    assert!(desk.bench().draft.actions.is_empty());
}

#[test]
fn the_gun_follows_a_target_that_is_dragged() {
    let mut desk = running_with_a_rifle();
    desk.click("Target");
    let first = desk.bench().scene().target().unwrap();
    let handle = desk.harness.get_by_label("Aim target").rect().center();
    desk.drag(handle, handle + vec2(-40.0, 30.0));
    let target = desk.bench().scene().target().unwrap();
    let (muzzle, direction) = barrel(&mut desk);
    assert!(target.distance(first) > 0.05, "{first} {target}");
    assert!(direction.angle_between(target - muzzle) < 1_f32.to_radians(), "{direction} {muzzle} {target}");
}

#[test]
fn a_prop_that_is_only_used_stays_wielded_when_it_is_adjusted() {
    let mut desk = Desk::open("demo:hero.glb");
    desk.bench().draft.add_prop(crate::scene::document::Prop::using("demo:sword.glb".as_ref()));
    desk.settle();
    desk.bench().select(Some(Subject::Prop(PropId::new(0))));
    desk.settle();
    desk.type_into("Prop rotation X", "80");
    assert!(desk.bench().draft.props[0].rotation.is_some() && desk.bench().scene().props[0].is_wielded);
    desk.click("Wield it");
    assert!(!desk.bench().scene().props[0].is_wielded);
}
