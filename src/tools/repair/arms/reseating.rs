//! Shifting a prop a little in its hand, for a clip in which it lies in the very arm that holds it.

use std::cell::OnceCell;

use glam::{Affine3A, Vec3};

use super::candidates::directions;
use super::obstacles::{Skin, Trouble, crosses};
use crate::asset::NodeId;
use crate::body::anatomy::Limb;
use crate::scene::document::{Move, rounded};
use crate::scene::{Frame, Moment, PropId};
use crate::tools::repair::case::Case;

/// In palms. Any further, and the hand would not hold it.
const SHIFTS: [f32; 5] = [0.12, 0.25, 0.4, 0.55, 0.7];
/// How many frames a shift is tried at.
const SAMPLES: usize = 12;
/// It may leave this share of what `check` lets pass.
const STRICTNESS: f32 = 0.8;
/// The same: a prop that is deeper than the first in a straight arm leaves the wrist no room, and is brought to the second.
const IN_A_STRAIGHT_ARM: [f32; 2] = [0.6, 0.25];

/// The way that a prop faces in its model, if it is a shield.
fn face(case: &Case, prop: PropId) -> Option<Vec3> {
    let shape = case.scene.props[prop].geometry.readings().ok()?.best(case.scene.written(prop).kind);
    shape.is_shield().then_some(shape.front)
}

/// The shifts in its model that a prop may be given in a clip, the least first. None if it has moves there or a second
/// hand on it.
fn shifts(case: &Case, prop: PropId) -> Vec<Vec3> {
    let scene = case.scene;
    let source = &scene.props[prop];
    let is_two_handed = !scene.off_hand_ranges(prop, case.id).is_empty();
    let is_free = !is_two_handed && source.carrier.is_none() && source.moves.of(Some(case.id)).is_empty();
    let hand = scene.anatomy().hand_of(scene.asset(), scene.sockets[source.socket].bone).filter(|_| is_free);
    let Some(fist) = hand.and_then(|hand| scene.anatomy().fist(scene.asset(), hand.side)) else { return Vec::new() };
    let palm = fist.palm * scene.scale() / scene.evaluate(case.moment(0)).props[prop].world.matrix3.x_axis.length();
    // A plate is clear of an arm on either side of it, but a shield belongs in front.
    let ways: Vec<Vec3> = face(case, prop).map_or_else(|| directions().collect(), |front| vec![front]);
    SHIFTS.into_iter().flat_map(|palms| ways.iter().map(move |&way| way * palms * palm)).collect()
}

fn with_shift(frame: &mut Frame, prop: PropId, shift: Vec3, test: impl FnOnce(&Frame) -> bool) -> bool {
    let before = frame.props[prop].world;
    frame.props[prop].world = before * Affine3A::from_translation(shift);
    let passes = test(frame);
    frame.props[prop].world = before;
    passes
}

/// The least shift that takes a prop clear of everything in the whole clip.
pub(super) fn clear_of_all(case: &Case, prop: PropId) -> Option<Vec3> {
    let scene = case.scene;
    let name = &scene.props[prop].name;
    let worst = case.findings.iter().filter(|finding| finding.subject == *name).map(|finding| finding.moment);
    let spread = (0..=case.last()).step_by(case.last() / SAMPLES + 1).map(|step| case.moment(step));
    let mut samples: Vec<(Frame, OnceCell<Skin>)> =
        worst.chain(spread).map(|moment| (scene.evaluate(moment), OnceCell::new())).collect();
    let clears = |&shift: &Vec3| {
        samples.iter_mut().all(|(frame, skin)| {
            let skin = skin.get_or_init(|| Skin::new(case, frame));
            with_shift(frame, prop, shift, |frame| !Trouble::Clipping(prop).shows(case, frame, || skin, STRICTNESS))
        })
    };
    shifts(case, prop).into_iter().find(clears)
}

/// The least shift that takes a prop out of the arm that holds it, if it lies in that even at rest. It is the same
/// in every clip, so the prop does not jump between them.
pub(super) fn clear_of_its_arm(case: &Case, prop: PropId, arm: &Limb) -> Option<Vec3> {
    let mut rest = case.scene.evaluate(Moment::default());
    let skin = Skin::new(case, &rest);
    let is_of_arm = |bone: NodeId| case.scene.asset().is_within(bone, arm.lower.unwrap_or(arm.upper));
    let mut clears = |shift: Vec3, share: f32| {
        with_shift(&mut rest, prop, shift, |frame| !crosses(case, frame, &skin, prop, share, is_of_arm))
    };
    if clears(Vec3::ZERO, IN_A_STRAIGHT_ARM[0]) {
        return None;
    }
    let shifts = shifts(case, prop);
    // A shield's straps stay in a stout arm however far it goes.
    let farthest = || face(case, prop).and(shifts.last().copied());
    shifts.iter().copied().find(|&shift| clears(shift, IN_A_STRAIGHT_ARM[1])).or_else(farthest)
}

/// A shift as the prop's name and its move for the whole clip.
pub(super) fn as_move(case: &Case, prop: PropId, shift: Vec3) -> (String, Move) {
    let source = &case.scene.props[prop];
    let socket = case.scene.sockets[source.socket].name.clone();
    let pivot = Some(rounded(source.pivot - shift, 5));
    (source.name.clone(), Move { clip: case.clip().name.clone(), socket, pivot, ..Move::default() })
}
