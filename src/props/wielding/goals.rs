//! What the solver is to keep of a stance while it clears the weapon of the body.

use glam::Vec3;

use super::cue::Cue;
use super::posing::Posed;
use super::weapon::Weapon;
use crate::body::anatomy::Side;
use crate::body::posture::{Physique, Posture};
use crate::body::solver::{Along, Anchor, Axis, Goal};
use crate::props::shape::Armament;

/// The weights of the goals.
const ON_THE_LINE: f32 = 300.0;
const FACES: f32 = 20.0;
const LANDS: f32 = 6.0;
const KEEPS_ITS_TURN: f32 = 2.0;
const KEEPS_ITS_PLACE: f32 = 60.0;
const IN_THE_SHOULDER: f32 = 400.0;
const ELBOW_DOWN: f32 = 100.0;
const HOLDS_ON: f32 = 6000.0;
const GOES_ALONG: f32 = 600.0;
const AT_THE_HOLSTER: f32 = 3000.0;
const WRIST_IN_RANGE: f32 = 8.0;
const BEHIND_THE_SHIELD: f32 = 100.0;
/// A gun that is raised is rolled no further than this to clear the body.
const MOST_CANT: f32 = 25.0_f32.to_radians();
/// The upper arm that has a long gun leaves its stance by no more than this.
const MOST_ELBOW_SWING: f32 = 20.0_f32.to_radians();
/// A wrist bends this far, or as far as the clip has it.
const MOST_WRIST_BEND: f32 = 50.0_f32.to_radians();

pub(super) fn keep_stance(
    body: &Physique,
    weapon: &Weapon,
    cue: &Cue,
    posed: &Posed,
    posture: &Posture,
    goals: &mut Vec<Goal>,
) {
    let bone = weapon.frame.bone;
    let now = weapon.frame.in_posture(body, posture);
    let mut align = |axis: Vec3, weight: f32| {
        let with = Axis::fixed(posed.frame.turn * axis);
        goals.extend((weight > 0.0).then_some(Goal::Align {
            axis: Axis::on(bone, now.turn * axis),
            with,
            within: 0.0,
            weight,
        }));
    };
    let kept = KEEPS_ITS_TURN * cue.posed().max(2.0 * cue.twist());
    let pinned = ON_THE_LINE * cue.handover.powi(4);
    align(
        Vec3::Z,
        kept + pinned + LANDS * cue.striking + cue.raised.powi(4) * if weapon.shoots() { ON_THE_LINE } else { FACES },
    );
    align(Vec3::Y, kept + pinned);
    if weapon.is(Armament::Gun) && cue.raised > 0.0 {
        let [axis, with] = [Axis::on(bone, now.turn * Vec3::Y), Axis::fixed(posed.frame.turn * Vec3::Y)];
        goals.push(Goal::Align { axis, with, within: MOST_CANT, weight: ON_THE_LINE * cue.raised.powi(4) });
    }
    // Or the elbow would go up and over a stock that presses on the arm.
    if weapon.seating.is_some() && cue.posed() > 0.0 {
        let upper = body.arm(weapon.side).upper;
        let axis = Axis::on(upper, posture.turns[upper] * body.upper_arm(weapon.side));
        let weight = ELBOW_DOWN * cue.posed();
        goals.push(Goal::Align { axis, with: Axis::fixed(posed.upper_arm), within: MOST_ELBOW_SWING, weight });
    }

    let mut pin = |point: Vec3, weight: f32| {
        let goal = Goal::meet(Anchor::on(bone, now.point(point)), Anchor::fixed(now.point(point)), Along::All, weight);
        goals.extend((weight > 0.0).then_some(goal));
    };
    pin(Vec3::ZERO, KEEPS_ITS_PLACE * cue.posed() + AT_THE_HOLSTER * cue.handover.powi(4));
    if let Some(seating) = weapon.seating {
        pin(seating.of_gun, IN_THE_SHOULDER * cue.raised * cue.placed);
    }
}

/// The other hand stays on the weapon, or beside it where the stance has it.
pub(super) fn keep_other_hand(
    body: &Physique,
    weapon: &Weapon,
    cue: &Cue,
    posed: &Posed,
    posture: &Posture,
    goals: &mut Vec<Goal>,
) {
    let bone = weapon.frame.bone;
    let side = weapon.side.other();
    let (hand, point, place, weight) = match weapon.second.filter(|_| cue.off_hand > 0.0) {
        Some(second) => {
            let palm = second.palm.in_posture(body, posture).place;
            let place = weapon.frame.in_posture(body, posture).point(posed.second_place);
            let firmness = cue.off_hand.powi(8);
            (second.palm.bone, palm, palm.lerp(place, firmness), HOLDS_ON * firmness)
        }
        None if posed.nearness > 0.0 => {
            let palm = body.palm(posture, side);
            let weight = if weapon.is(Armament::Bow) { HOLDS_ON } else { GOES_ALONG };
            (body.arm(side).last(), palm, palm, weight * posed.nearness.powi(2))
        }
        None => return,
    };
    goals.push(Goal::meet(Anchor::on(hand, point), Anchor::on(bone, place), Along::All, weight));
    for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
        let weight = KEEPS_ITS_TURN * weight / HOLDS_ON;
        goals.push(Goal::Align { axis: Axis::on(hand, axis), with: Axis::on(bone, axis), within: 0.0, weight });
    }
}

/// The directions of a forearm and of its hand, which are the same while the wrist is straight.
fn wrist_axes(body: &Physique, posture: &Posture, side: Side) -> Option<[Axis; 2]> {
    let arm = body.arm(side);
    let along = body.forearm(side);
    Some([arm.lower?, arm.end?].map(|bone| Axis::on(bone, posture.turns[bone] * along)))
}

/// How far a wrist may bend in a frame that the clip has like this.
pub(super) fn range_of_wrist(body: &Physique, posture: &Posture, side: Side) -> f32 {
    let bend =
        wrist_axes(body, posture, side).map_or(0.0, |[forearm, hand]| forearm.direction.angle_between(hand.direction));
    MOST_WRIST_BEND.max(1.01 * bend)
}

pub(super) fn spare_wrist(body: &Physique, posture: &Posture, side: Side, within: f32, goals: &mut Vec<Goal>) {
    if let Some([with, axis]) = wrist_axes(body, posture, side) {
        goals.push(Goal::Align { axis, with, within, weight: WRIST_IN_RANGE });
    }
}

pub(super) fn keep_arm_behind_shield(body: &Physique, weapon: &Weapon, posture: &Posture, goals: &mut Vec<Goal>) {
    for (bone, along, within) in weapon.arm_behind(body) {
        let axis = Axis::on(weapon.frame.bone, weapon.frame.in_posture(body, posture).heading());
        let with = Axis::on(bone, posture.turns[bone] * along);
        goals.push(Goal::Align { axis, with, within, weight: BEHIND_THE_SHIELD });
    }
}
