//! Keys that take an arm, and what it holds, out of the body and the floor.

mod candidates;
mod obstacles;
mod reseating;
mod search;

use glam::Vec3;

use self::candidates::Handle;
use self::obstacles::Trouble;
use self::search::{Plan, Search};
use super::case::{Case, Proposal};
use crate::asset::NodeId;
use crate::body::anatomy::{Limb, Side};
use crate::body::solver::Control;
use crate::scene::document::Fix;
use crate::scene::document::check::Rule;
use crate::scene::{Frame, PropId, Scene};
use crate::tools::audit::Finding;

#[derive(Clone, Copy)]
enum Way {
    /// With the share of what `check` lets pass that the keys may leave.
    Keys(Handle, f32),
    Reseating,
}

/// For each attempt.
const WAYS: [Way; 4] =
    [Way::Keys(Handle::Hand, 0.45), Way::Keys(Handle::Arm, 0.85), Way::Keys(Handle::Shoulder, 0.6), Way::Reseating];

fn arm_with(scene: &Scene, bone: NodeId) -> Option<Side> {
    scene.anatomy().arm_of(scene.asset(), bone).map(|arm| arm.side)
}

/// The arm that holds a prop in a frame.
pub(super) fn holder(scene: &Scene, frame: &Frame, prop: PropId) -> Option<Side> {
    arm_with(scene, frame.sockets[frame.props[prop].socket].bone)
}

fn trouble(scene: &Scene, finding: &Finding) -> Option<Trouble> {
    let prop = || scene.prop_named(&finding.subject).ok();
    match finding.rule? {
        Rule::OffHandGap => prop().map(Trouble::Gap),
        Rule::ThroughFloor => prop().map(Trouble::Sunk),
        Rule::PropClipping => prop().map(Trouble::Clipping),
        Rule::SelfClipping => arm_with(scene, scene.asset().find_node(&finding.subject).ok()?).map(Trouble::Arm),
        _ => None,
    }
}

/// The arm that has to move to clear a finding, if one can.
pub(super) fn side_of(scene: &Scene, finding: &Finding) -> Option<Side> {
    let trouble = trouble(scene, finding)?;
    let frame = scene.evaluate(finding.moment);
    let holder = |prop: PropId| holder(scene, &frame, prop);
    match trouble {
        Trouble::Gap(prop) | Trouble::Sunk(prop) => holder(prop),
        // What is worn stays where it is, so the arm that meets it has to give way.
        Trouble::Clipping(prop) => holder(prop).or_else(|| {
            let place = Vec3::from(finding.place?);
            let distance = |arm: &&Limb| frame.world.position(arm.lower.unwrap_or(arm.upper)).distance(place);
            scene.anatomy().arms.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|arm| arm.side)
        }),
        // An off hand goes where its prop does.
        Trouble::Arm(side) => {
            let two_handed = scene.prop_ids().find(|&prop| frame.props[prop].off_hand.is_some());
            two_handed.and_then(holder).or(Some(side))
        }
    }
}

pub(super) fn cleared(case: &Case, side: Side, attempt: usize) -> Option<Proposal> {
    let scene = case.scene;
    let anatomy = scene.anatomy();
    let arm = anatomy.arm(side)?;
    let mut targets: Vec<Trouble> = case.findings.iter().filter_map(|finding| trouble(scene, finding)).collect();
    let clipping =
        targets.iter().find_map(|&target| if let Trouble::Clipping(prop) = target { Some(prop) } else { None });
    let Way::Keys(handle, strictness) = *WAYS.get(attempt)? else {
        let offset = reseating::as_move(case, clipping?, reseating::clear_of_all(case, clipping?)?);
        return Some(Proposal { offset: Some(offset), ..Proposal::default() });
    };
    let shifted = clipping.and_then(|prop| Some((prop, reseating::clear_of_its_arm(case, prop, arm)?)));
    let reseated = shifted.map(|(prop, shift)| case.with_shifted(prop, shift));
    let case = reseated.as_ref().unwrap_or(case);
    // The shift itself may take it into the floor.
    let sunk = shifted.map(|(prop, _)| Trouble::Sunk(prop));
    targets.extend(sunk.filter(|sunk| !targets.contains(sunk) && Trouble::all(case).contains(sunk)));
    let bone = match handle {
        Handle::Hand | Handle::Arm => arm.end.filter(|&wrist| scene.control(wrist) == Control::End)?,
        Handle::Shoulder => arm.upper,
    };
    let arm_length = (anatomy.arm_length(side)? * scene.scale()).max(1e-6);
    let keeps_aim = attempt == 0 && !scene.misses(case.moment(0)).is_empty();
    let plan = Plan { bone, shoulder: arm.upper, handle, arm_length, strictness, keeps_aim };
    let keys = Search::new(case, plan, &targets).keys()?;
    let fixes: Vec<Fix> = (!keys.is_empty()).then(|| case.keyed(bone, &keys)).into_iter().collect();
    let offset = shifted.map(|(prop, shift)| reseating::as_move(case, prop, shift));
    (offset.is_some() || !fixes.is_empty()).then_some(Proposal { fixes, offset, close_loop: None })
}
