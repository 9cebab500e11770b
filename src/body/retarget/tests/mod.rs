mod corpus;
mod measure;

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Quat, Vec3};

use self::measure::Played;
use super::{Retargeter, Tuning};
use crate::anim::model::Model;
use crate::asset::{Asset, Clip, Interpolation, Property, Track};
use crate::body::anatomy::tests::disguise::Disguise;
use crate::body::anatomy::tests::rigs::Rig;
use crate::body::anatomy::{Digit, Role, Side};
use crate::body::character::{Character, Corrections};

fn character(asset: Asset) -> Arc<Character> {
    Arc::new(Character::new(Arc::new(Model::new(Path::new("test"), asset)), Corrections::default()))
}

fn demo(name: &str) -> Arc<Character> {
    character(crate::asset::import::load(Path::new(name)).unwrap())
}

fn clip_named<'a>(character: &'a Character, name: &str) -> &'a Arc<Clip> {
    character.asset().clips.iter().find(|clip| clip.name.ends_with(name)).unwrap()
}

fn retargeted<'a>(source: &Arc<Character>, clip: &Arc<Clip>, target: &'a Arc<Character>, tuning: Tuning) -> Played<'a> {
    let result = Retargeter::new(source, target).unwrap().clip(clip, tuning, &[]).clip;
    assert_eq!(result.duration, clip.duration);
    Played::new(target, &Arc::new(result))
}

/// As a share of the height: how far any joint of a rig in disguise gets from where the rig's own clips put it.
fn error_in_disguise(source: &Arc<Character>, disguise: Disguise, most_clips: usize) -> (f32, String) {
    let (asset, turn) = disguise.of(source.asset(), &mut Rng::with_seed(7));
    let target = character(asset);
    let clips = &source.asset().clips;
    let joints: Vec<_> = source.asset().node_ids().filter(|&node| source.asset().nodes[node].joint).collect();
    let mut worst = (0.0, String::new());
    for clip in clips.iter().step_by(clips.len().div_ceil(most_clips)) {
        let found = retargeted(source, clip, &target, Tuning::default());
        for (frame, (world, wanted)) in found.worlds.iter().zip(&Played::new(source, clip).worlds).enumerate() {
            for &node in &joints {
                let error = turn.inverse().transform_point3(world.position(node)).distance(wanted.position(node))
                    / source.anatomy().height;
                if error > worst.0 {
                    worst = (error, format!("`{}` in frame {frame} of `{}`", source.asset().label(node), clip.name));
                }
            }
        }
    }
    worst
}

/// The adult with legs of half the length, a longer trunk and broader shoulders.
fn dwarf() -> Rig {
    Rig::adult().with_fingers().reshaped(|place| {
        let height = if place.y < 0.93 { place.y * 0.5 } else { 0.465 + (place.y - 0.93) * 1.2 };
        let outwards = if place.y > 1.4 && place.x > 0.1 { place.x + 0.12 } else { place.x * 1.6 };
        Vec3::new(outwards, height, place.z)
    })
}

/// Two seconds in which these bones keep these turns.
fn held(asset: &Asset, turns: &[(&str, Quat)]) -> Arc<Clip> {
    let track = |&(bone, turn): &(&str, Quat)| Track {
        node: asset.find_node(bone).unwrap(),
        property: Property::Rotation,
        interpolation: Interpolation::Linear,
        times: [0.0].into(),
        values: turn.to_array().into(),
    };
    Arc::new(Clip { name: "held".into(), start: 0.0, duration: 2.0, tracks: turns.iter().map(track).collect() })
}

#[test]
fn a_rig_in_disguise_plays_its_own_clips() {
    let hero = demo("demo:hero.glb");
    for disguise in Disguise::ALL {
        let (error, place) = error_in_disguise(&hero, disguise, 20);
        assert!(error < 0.015, "{disguise:?}: {error} at {place}");
    }
}

#[test]
fn a_walk_carries_over_to_rigs_of_every_make() {
    let hero = demo("demo:hero.glb");
    let walk = clip_named(&hero, "walk");
    let source = Played::new(&hero, walk);
    let split = Rig::adult().split_above("hand.L", "a.L").split_above("shin.L", "b.L").split_above("chest", "c");
    let biped = Rig::adult().reparent("thigh.L", "spine").reparent("collar.L", "neck");
    for (place, rig) in [dwarf(), split, biped, Rig::adult().reparent("foot.L", "root")].iter().enumerate() {
        let target = character(Disguise::APose.of(&rig.build(), &mut Rng::with_seed(3)).0);
        let played = retargeted(&hero, walk, &target, Tuning::default());
        let errors =
            [played.limb_error(&source), played.palm_error(&source), played.stretch(), played.extra_drift(&source)];
        assert!(
            errors.iter().zip([8.0, 5.0, 0.002, 0.02]).all(|(&error, most)| error < most),
            "rig {place}: {errors:?}"
        );
    }
}

#[test]
fn a_loop_stays_a_loop() {
    let hero = demo("demo:hero.glb");
    let target = character(dwarf().build());
    let played = retargeted(&hero, clip_named(&hero, "run"), &target, Tuning::default());
    let last = played.worlds.len() - 1;
    for role in [Role::Foot(Side::Left), Role::LowerLeg(Side::Right), Role::Hand(Side::Left)] {
        let from_hips = |frame: usize| played.at(frame, role) - played.at(frame, Role::Hips);
        assert!(from_hips(0).distance(from_hips(last)) < 1e-3, "{role}");
    }
}

#[test]
fn hands_that_are_together_stay_together_on_broader_shoulders() {
    let source = character(Rig::adult().with_fingers().build());
    let inwards = |angle: f32| [Quat::from_rotation_y(-angle), Quat::from_rotation_y(angle)];
    let [arms, forearms] = [inwards(1.2), inwards(1.0)];
    let clip = held(
        source.asset(),
        &[("arm.L", arms[0]), ("arm.R", arms[1]), ("forearm.L", forearms[0]), ("forearm.R", forearms[1])],
    );
    let gap = |played: &Played| {
        let [left, right] = Side::BOTH.map(|side| played.at(10, Role::Finger { side, digit: Digit::Middle, joint: 0 }));
        left.distance(right)
    };
    let wanted = gap(&Played::new(&source, &clip));
    let target = character(dwarf().build());
    let found = gap(&retargeted(&source, &clip, &target, Tuning::default()));
    assert!(wanted < 0.2 && (found - wanted).abs() < 0.01, "{found} {wanted}");
}

#[test]
fn a_forearm_helper_takes_its_share_of_the_twist_and_missing_fingers_follow_the_others() {
    let mitten = [("m1.L", [0.82, 1.44, -0.02]), ("m2.L", [0.86, 1.44, -0.02]), ("m3.L", [0.89, 1.44, -0.02])];
    let source = character(Rig::adult().chain("hand.L", &mitten).build());
    let clip = held(source.asset(), &[("hand.L", Quat::from_rotation_x(1.2)), ("m1.R", Quat::from_rotation_z(1.0))]);
    let target = character(dwarf().split_above("hand.L", "cuff.L").build());
    let played = retargeted(&source, &clip, &target, Tuning::default());
    let turn = |bone: &str| played.poses[0].rotation(target.asset().find_node(bone).unwrap()).to_scaled_axis();
    assert!((turn("cuff.L").x - 0.6).abs() < 0.03 && (turn("hand.L").x - 0.6).abs() < 0.03, "{}", turn("cuff.L"));
    assert!(["index1.R", "little1.R"].iter().all(|bone| (turn(bone).z - 1.0).abs() < 0.03), "{}", turn("little1.R"));
}

#[test]
fn a_figure_of_boxes_swings_its_legs_and_stays_on_the_floor() {
    let hero = demo("demo:hero.glb");
    let figure = demo("demo:figure.glb");
    let played = retargeted(&hero, clip_named(&hero, "walk"), &figure, Tuning::default());
    assert!(played.sole_heights().iter().all(|height| height.abs() < 0.02), "{:?}", played.sole_heights());
    let leg = figure.anatomy().legs[0].limb.upper;
    let swings = played.worlds.iter().map(|world| world.nodes[leg].transform_vector3(Vec3::NEG_Y).z);
    assert!(swings.clone().any(|swing| swing > 0.25) && swings.clone().any(|swing| swing < -0.25));
}

#[test]
fn tuning_spreads_the_arms_and_lengthens_the_steps() {
    let hero = demo("demo:hero.glb");
    let target = character(Rig::adult().build());
    let play = |tuning: Tuning| retargeted(&hero, clip_named(&hero, "walk"), &target, tuning);
    let widest = |played: &Played, role: fn(Side) -> Role, axis: usize| {
        let apart = |frame: usize| (played.at(frame, role(Side::Left)) - played.at(frame, role(Side::Right)))[axis];
        (0..played.worlds.len()).map(apart).fold(0.0, f32::max)
    };
    let usual = play(Tuning::default());
    let tuned = play(Tuning { arm_spacing: 20.0, stride: 0.6, ..Tuning::default() });
    assert!(widest(&tuned, Role::Hand, 0) > widest(&usual, Role::Hand, 0) + 0.2);
    assert!((widest(&tuned, Role::Foot, 2) / widest(&usual, Role::Foot, 2) - 0.6).abs() < 0.08);
}

#[test]
fn fingers_of_other_lengths_move_on_a_rig_that_is_otherwise_the_same() {
    let source = character(Rig::adult().with_fingers().build());
    let clip = held(source.asset(), &[("index2.L", Quat::from_rotation_z(-1.0))]);
    let longer = |place: Vec3| place.with_x(place.x + 0.3 * (place.x - 0.73).max(0.0));
    let target = character(Rig::adult().with_fingers().reshaped(longer).build());
    let played = retargeted(&source, &clip, &target, Tuning::default());
    let turn = played.poses[0].rotation(target.asset().find_node("index2.L").unwrap());
    assert!(turn.to_scaled_axis().abs_diff_eq(Vec3::NEG_Z, 0.03), "{turn}");
}
