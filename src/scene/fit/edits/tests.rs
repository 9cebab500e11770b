//! The tools, against what the hero's author set by eye and what the built-in weapons are known to be.

use std::path::Path;

use glam::{Quat, Vec3};

use super::*;
use crate::base::math::{Ray, angle_between};
use crate::body::anatomy::Side;
use crate::props::shape::Kind;
use crate::scene::document::{self, Document, Grip};
use crate::scene::{Library, Moment, PropId, Scene};

const FIRST: PropId = PropId::new(0);

fn hero() -> Scene {
    Scene::open("demo:hero").unwrap()
}

fn resolved(document: &Document) -> Scene {
    let scene = Scene::resolve(document, &mut Library::default()).unwrap();
    assert!(scene.problems.is_empty(), "{:?}", scene.problems);
    scene
}

/// A character with props added one after the other, as by dropping them on the window.
struct Bench {
    document: Document,
    library: Library,
}

impl Bench {
    fn new(character: &str, props: &[&str]) -> Self {
        let mut bench = Self { document: Document::of_model(Path::new(character)), library: Library::default() };
        for prop in props {
            add(&mut bench.document, Request::new(Path::new(prop)), &mut bench.library).unwrap();
        }
        bench
    }

    fn scene(&mut self) -> Scene {
        let scene = Scene::resolve(&self.document, &mut self.library).unwrap();
        assert!(scene.problems.is_empty(), "{:?}", scene.problems);
        scene
    }

    /// Gives the matrix from the first prop's socket to its model afterwards.
    fn correct(&mut self, correction: Correction) -> glam::Affine3A {
        correct(&self.scene(), &mut self.document, FIRST, correction).unwrap();
        let frame = self.scene().evaluate(Moment::default());
        frame.props[FIRST].world.inverse() * frame.sockets[frame.props[FIRST].socket].world
    }
}

#[test]
fn a_dropped_prop_goes_into_the_right_palm_and_the_next_into_the_left() {
    let authored = hero();
    let scene = Bench::new("demo:hero.glb", &["demo:bat.glb"; 2]).scene();
    let ours = scene.evaluate(Moment::default());
    let theirs = authored.evaluate(Moment::default());
    for (prop, name) in ["right_hand", "left_hand"].into_iter().enumerate() {
        assert_eq!(scene.sockets[scene.props[prop].socket].name, name);
        let ours = ours.sockets[scene.props[prop].socket].world;
        let theirs = theirs.socket(authored.find_socket(name).unwrap());
        assert!(ours.translation.distance(theirs.translation) < 0.015, "{name}: {ours} {theirs}");
        assert!(ours.y_axis.angle_between(theirs.y_axis) < 20_f32.to_radians(), "{name}: {ours} {theirs}");
    }
    assert!((0.08..0.25).contains(&scene.props[0].pivot.y), "the bat is held by its handle, not its knob");
}

#[test]
fn a_socket_duplicated_to_the_other_side_is_its_mirror_image() {
    let scene = hero();
    let image = sockets::mirrored_socket(&scene, scene.socket_named("right_hand").unwrap()).unwrap();
    let left = &scene.document.sockets["left_hand"];
    assert_eq!((&image.bone, image.translation), (&left.bone, left.translation));
    assert!(angle_between(document::rotation(image.rotation), document::rotation(left.rotation)) < 2e-3);
}

#[test]
fn a_click_on_the_skin_of_a_handle_finds_its_middle() {
    let scene = hero();
    let surface = scene.props[0].geometry.surface();
    let glancing = Ray { origin: Vec3::new(0.009, 0.15, 1.0), direction: Vec3::NEG_Z };
    assert!(middle_of_handle(surface, glancing).unwrap().abs_diff_eq(Vec3::Y * 0.15, 1e-3));
    assert_eq!(middle_of_handle(surface, Ray { origin: Vec3::new(0.2, 0.15, 1.0), ..glancing }), None);
}

#[test]
fn fingers_close_until_they_touch_and_less_far_on_a_thicker_prop() {
    let curl_on = |scale: f64| {
        let mut document = hero().document.clone();
        document.props[0].scale = Some(scale);
        document.grips[0] = Grip::default();
        let open = resolved(&document);
        let fingers = open.fitter().fingers(Side::Right);
        assert_eq!(
            fingers.iter().map(|finger| open.asset().label(finger.joints[0].bone)).collect::<Vec<_>>(),
            ["thumb_1.R", "index_1.R", "middle_1.R", "ring_1.R", "pinky_1.R"]
        );
        document.grips[0] = close_fingers(&open, FIRST).unwrap();

        // The bat is a cylinder along its own Y, so a bone's distance from it is known without the triangles.
        let frame = resolved(&document).evaluate(Moment::default());
        let last = |finger: usize| {
            frame.socket(0).inverse().transform_point3(frame.world.position(fingers[finger].joints[2].bone))
        };
        for (place, finger) in fingers.iter().enumerate() {
            let clearance = last(place).with_y(0.0).length() - 0.016 * scale as f32;
            assert!((0.003..0.022).contains(&clearance), "{} at scale {scale}: {clearance}", finger.name());
        }
        let [thumb, index] = [0, 1].map(|finger| frame.world.position(fingers[finger].joints[1].bone));
        let [thumb, index] = [thumb, index].map(|joint| frame.socket(0).inverse().transform_point3(joint));
        let wrist = frame.world.position(open.sockets[0].bone);
        let towards_wrist = frame.socket(0).inverse().transform_point3(wrist).with_y(0.0).with_z(0.0);
        assert!(
            thumb.dot(towards_wrist) > 0.0 && index.dot(towards_wrist) < 0.0,
            "they come round the handle from opposite sides"
        );
        fingers[2].curl(|bone| document.grips[0].bones.get(open.asset().label(bone)).copied().map(document::rotation))
    };
    assert!(curl_on(1.0) > curl_on(1.4) + 0.03);
}

#[test]
fn the_curl_slider_reads_back_what_it_set() {
    for finger in hero().fitter().fingers(Side::Right) {
        let turn_of = |bone| {
            finger.curled(0.8).find(|turn| turn.bone == bone).map(|turn| document::rotation(angles(turn.rotation)))
        };
        assert!((finger.curl(turn_of) - 0.8).abs() < 5e-3, "{}", finger.name());
    }
}

#[test]
fn a_thick_handle_is_noticed_and_can_be_scaled_to_fit() {
    let scene = hero();
    let shape = described(&scene, FIRST).unwrap().shape;
    let sizing = scene.fitter().sizing(Side::Right);
    assert_eq!(sizing.shrinking(&shape, 1.0), None);
    assert!((0.8..1.3).contains(&(4.0 * sizing.shrinking(&shape, 4.0).unwrap())));
}

#[test]
fn the_off_hand_reaches_the_bat_in_the_swing_but_not_in_a_punch() {
    let mut document = hero().document.clone();
    document.props[0].off_hand.as_mut().unwrap().clips = Some(vec!["bat_swing".into(), "punch_right".into()]);
    document.props[0].clips = None;
    assert_eq!(clips_in_reach(&resolved(&document), FIRST), ["bat_swing"]);
}

#[test]
fn angles_stay_plain_at_a_quarter_turn_about_y() {
    for y in [90.0, -90.0] {
        let turn = document::rotation([0.0, y, 0.0]) * Quat::from_rotation_x(2_f32.to_radians());
        assert_eq!(angles(turn), [0.0, y, -2.0 * y.signum()]);
    }
}

/// The sword runs along +Z from its pommel at −53 to its tip at 53, and its edges are on X.
#[test]
fn each_correction_does_what_it_says_and_leaves_nothing_behind() {
    let mut bench = Bench::new("demo:hero.glb", &["demo:sword.glb"]);
    let first = bench.document.clone();
    let axis = |matrix: glam::Affine3A, axis: Vec3| matrix.transform_vector3(axis).normalize();
    assert!(axis(bench.correct(Correction::Flip), Vec3::Y).z < -0.99);
    let flipped_back = bench.correct(Correction::Flip);
    assert!(axis(flipped_back, Vec3::Y).z > 0.99 && (-50.0..-29.0).contains(&flipped_back.translation.z));
    assert_eq!(bench.document.props[0].points, first.props[0].points);
    assert!(bench.document.props[0].off_hand.is_some());
    assert!(axis(bench.correct(Correction::Roll), Vec3::Z).y.abs() > 0.99);
    let by_the_tip = bench.correct(Correction::Ends([Vec3::Z * 52.0, Vec3::Z * -52.0]));
    assert!(axis(by_the_tip, Vec3::Y).z < -0.99 && by_the_tip.translation.z > 15.0);
    assert_eq!(
        bench.correct(Correction::Ends([Vec3::Z * -52.0, Vec3::Z * 52.0])).translation,
        flipped_back.translation
    );
    let grip = bench.document.grips["sword"].clone();
    assert!((1.07 * 100.0 / bench.correct(Correction::Length(1.6)).x_axis.length() - 1.6).abs() < 0.02);
    assert_ne!(bench.document.grips["sword"], grip, "the fingers close again");
    bench.correct(Correction::Kind(Kind::Shield));
    assert_eq!(bench.scene().fitter().side_of(&bench.document, &bench.document.props[0].socket), Some(Side::Left));
    bench.correct(Correction::Refit);
    assert_eq!(bench.document, first);
    remove_prop(&mut bench.document, "sword");
    assert_eq!(bench.document, Document::of_model(Path::new("demo:hero.glb")));
}

#[test]
fn a_swapped_model_is_fitted_anew() {
    let mut bench = Bench::new("demo:hero.glb", &["demo:sword.glb"]);
    let pistol = bench.library.prop_geometry(Path::new("demo:pistol.glb")).unwrap();
    bench.correct(Correction::Model(pistol));
    let dropped = Bench::new("demo:hero.glb", &["demo:pistol.glb"]).document;
    let keys =
        |prop: &document::Prop| (prop.pivot, prop.rotation, prop.scale, prop.points.clone(), prop.off_hand.clone());
    assert_eq!(keys(&bench.document.props[0]), keys(&dropped.props[0]));
}

#[test]
fn a_figure_of_boxes_holds_a_prop_at_the_end_of_its_arm() {
    let scene = Bench::new("demo:figure.glb", &["demo:sword.glb"]).scene();
    let frame = scene.evaluate(Moment::default());
    let socket = frame.sockets[scene.props[0].socket];
    let lowest = scene.anatomy().skin_points(socket.bone).iter().map(|point| point.y).fold(f32::MAX, f32::min);
    assert!(socket.world.translation.x < 0.0 && (0.0..0.15).contains(&(socket.world.translation.y - lowest)));
    assert!(frame.prop(0).z_axis.normalize().z > 0.95, "the blade points forward from a hanging arm");
}

#[test]
fn the_off_hand_is_fitted_again_when_a_clip_keeps_its_name_and_length_but_not_its_poses() {
    let mut bench = Bench::new("demo:hero.glb", &[]);
    bench
        .document
        .add_prop(document::Prop { wield: Some(false), ..document::Prop::using(Path::new("demo:sword.glb")) });
    let mut holds_in_a_cut_of = |take: &str| {
        bench.document.clips.insert("cut".into(), document::Cut::new(Some(take.into()), [2.0, 12.0]));
        let clips = bench.scene().written(FIRST).off_hand.clone().unwrap().clips.unwrap();
        clips.contains(&"cut".to_owned())
    };
    assert!(holds_in_a_cut_of("bat_swing"));
    assert!(!holds_in_a_cut_of("walk"));
}

impl Bench {
    /// Moves the first prop's hold into a prop file, as the window does.
    fn share(&mut self, folder: &Path) {
        let path = folder.join("shared.prop.toml");
        let description = use_prop_file(&self.scene(), &mut self.document, FIRST, &path).unwrap();
        std::fs::write(&path, document::PropFile::render(&description, &path, None).unwrap()).unwrap();
        self.library.forget(|known| known == path);
    }
}

#[test]
fn a_prop_file_takes_over_all_that_was_only_fitted() {
    for prop in ["demo:sword.glb", "demo:rifle.glb", "demo:shield.glb"] {
        let folder = tempfile::tempdir().unwrap();
        let mut bench = Bench::new("demo:hero.glb", &[prop]);
        bench.share(folder.path());
        let entry = &bench.document.props[0];
        let bare = document::Prop { socket: entry.socket.clone(), ..document::Prop::using(entry.file()) };
        assert!(*entry == bare && bench.document.grips.is_empty(), "{entry:?}");
    }
}

#[test]
fn a_scene_poses_as_before_when_a_hold_that_was_made_by_hand_goes_to_a_prop_file() {
    let mut on_the_back = Bench::new("demo:hero.glb", &["demo:sword.glb"]);
    on_the_back.correct(Correction::Socket("back".into()));
    on_the_back.document.props[0].rotation = Some([10.0, 20.0, 30.0]);
    let mut let_go = Bench::new("demo:hero.glb", &["demo:rifle.glb"]);
    remove_off_hand(&mut let_go.document, "rifle");
    let by_hand = Bench { document: hero().document.clone(), library: Library::default() };
    for mut bench in [on_the_back, let_go, by_hand] {
        let folder = tempfile::tempdir().unwrap();
        let swing = Moment::of(bench.scene().find_clip("bat_swing").unwrap(), 0.4).mirrored(true);
        let before = bench.scene().evaluate(swing);
        bench.share(folder.path());
        let after = bench.scene().evaluate(swing);
        let entry = &bench.document.props[0];
        assert!(after.prop(0).translation.distance(before.prop(0).translation) < 2e-3, "{entry:?}");
        for (after, before) in after.nodes().iter().zip(before.nodes()) {
            assert!(after.translation.distance(before.translation) < 3e-3, "{entry:?}");
        }
    }
}

fn shared(path: &str) -> String {
    format!("{}/../shared/{path}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
#[ignore = "needs ../shared"]
fn the_knights_props_go_to_its_slots_and_not_to_the_weapons_in_them() {
    let document = Bench::new(&shared("corpus/kaykit/characters/Knight.glb"), &["demo:bat.glb"; 2]).document;
    for (prop, slot) in document.props.values().zip(["handslot.r", "handslot.l"]) {
        assert_eq!(document.sockets[&prop.socket].bone, slot);
    }
}
