//! Shifting a prop a little in its hand, for a clip in which it lies in the very arm that holds it.

use std::cell::OnceCell;

use glam::{Affine3A, Vec3};

use super::candidates::directions;
use super::obstacles::{Skin, Trouble};
use crate::scene::document::{Move, rounded};
use crate::scene::{Frame, PropId};
use crate::tools::repair::case::Case;

/// In palms. Any further, and the hand would not hold it.
const SHIFTS: [f32; 5] = [0.12, 0.25, 0.4, 0.55, 0.7];
/// How many frames a shift is tried at.
const SAMPLES: usize = 12;
/// It may leave this share of what `check` lets pass.
const STRICTNESS: f32 = 0.8;

/// The least offset for the whole clip that takes a prop clear, unless it has moves there or a second hand on it.
pub(super) fn reseated(case: &Case, prop: PropId) -> Option<Move> {
    let scene = case.scene;
    let source = &scene.props[prop];
    let socket = &scene.sockets[source.socket];
    let palm = scene.anatomy().hand_of(scene.asset(), socket.bone)?.along.length() * scene.scale();
    let worst = case.findings.iter().filter(|finding| finding.subject == source.name).map(|finding| finding.moment);
    let spread = (0..=case.last()).step_by(case.last() / SAMPLES + 1).map(|step| case.moment(step));
    let mut samples: Vec<(Frame, OnceCell<Skin>)> =
        worst.chain(spread).map(|moment| (scene.evaluate(moment), OnceCell::new())).collect();
    let is_two_handed = samples.iter().any(|(frame, _)| frame.props[prop].off_hand.is_some());
    if is_two_handed || source.carrier.is_some() || !source.moves.of(Some(case.id)).is_empty() {
        return None;
    }
    let unit = samples[0].0.props[prop].world.matrix3.x_axis.length();
    let mut clears = |shift: &Vec3| {
        samples.iter_mut().all(|(frame, skin)| {
            let skin = skin.get_or_init(|| Skin::new(case, frame));
            let before = frame.props[prop].world;
            frame.props[prop].world = before * Affine3A::from_translation(*shift);
            let shows = Trouble::Clipping(prop).shows(case, frame, || skin, STRICTNESS);
            frame.props[prop].world = before;
            !shows
        })
    };
    let mut shifts = SHIFTS.into_iter().flat_map(|palms| directions().map(move |way| way * palms * palm / unit));
    let pivot = rounded(source.pivot - shifts.find(&mut clears)?, 5);
    Some(Move { clip: case.clip().name.clone(), socket: socket.name.clone(), pivot: Some(pivot), ..Move::default() })
}
