//! When a weapon that a clip does not hold well is carried as a person would.

use glam::Vec3;

use super::aiming::Views;
use super::cue::Cue;
use super::off_hand;
use super::purpose::{Action, Purpose};
use super::sighting::Sighting;
use super::weapon::Weapon;
use crate::base::math::{fade, percentile};
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;
use crate::props::shape::{Armament, Carried};

/// In heights: a blade of this length is carried with care.
const LONG: f32 = 0.3;
/// A shield whose face mostly has more than this along the vertical is carried like a tray.
const TRAY: f32 = 0.45;
/// A blade that has less than this along the front is upright, or lies over a shoulder.
const AHEAD: f32 = 0.5;
/// An empty arm swings a tall one too far if its top leans by more than this.
const SWAYING: f32 = 30.0_f32.to_radians();
/// It swings a blade too far if that strays this far from its usual way.
const SWUNG_ABOUT: f32 = 18.0_f32.to_radians();

/// In arms above the shoulder: a hand hangs up to the first, and is busy from the second.
const HANGING: [f32; 2] = [-0.4, -0.1];
/// A toy has little room between its chin and its belly to take a shield up and down.
const HANGING_OF_TOY: [f32; 2] = [-0.7, -0.3];
/// The sines of the chest's slope from which a body is down, and from which it only stoops.
const STOOPING: [f32; 2] = [0.45, 0.65];
/// The same for the shares of their standing height at which its shoulders are.
const SUNK: [f32; 2] = [0.5, 0.62];
/// In seconds on each side: over how long a weapon is taken up or let go.
const TAKING_UP: f32 = 0.12;

/// What the hands do in a clip.
pub(super) struct Hands<'a> {
    /// For each frame, whether the clip has both on the weapon.
    pub found: &'a [bool],
    /// Whether they have nothing else to do, and whether both are then to take a long gun.
    pub is_free: bool,
    pub takes_both: bool,
    /// Whether they have a weapon where this body has its head.
    pub is_crowded: bool,
}

/// `cues` say already when the weapon is raised.
pub(super) fn cue(
    body: &Physique,
    weapon: &Weapon,
    timeline: Timeline,
    sightings: &[Sighting],
    (purpose, hands): (&Purpose, Hands),
    cues: &mut [Cue],
) {
    let is_lowered = |(_, cue): &(&Sighting, &Cue)| cue.raised < 0.5;
    let lowered: Vec<Sighting> = sightings.iter().zip(&*cues).filter(is_lowered).map(|(seen, _)| *seen).collect();
    // Hands that are together on a hilt would have a pole between the legs.
    let is_levelled = purpose.action == Action::Move
        && !body.is_cramped()
        && !hands.found.contains(&false)
        && off_hand::is_moved_up_a_pole(body, weapon, sightings);
    let is_carried = match weapon.carried {
        _ if is_levelled || hands.is_crowded => true,
        Carried::Across if !weapon.has_an_elbow() => hands.is_free,
        Carried::Across => hands.takes_both && !is_held_already(body, weapon, &lowered, purpose),
        Carried::OnEdge => is_carried_badly(weapon, &lowered, purpose.is_empty_handed() && purpose.made_for.is_empty()),
        Carried::Freely => false,
        Carried::Lowered | Carried::Upright if !weapon.has_an_elbow() => false,
        Carried::Lowered | Carried::Upright => {
            let is_long = weapon.bounds.size().z > LONG * body.height();
            // A blade is carried where its hand mostly is, and a wrist cannot level one that is overhead.
            let has_room = weapon.carried == Carried::Upright || cues.iter().all(|cue| cue.usual_hand.y < 0.0);
            // A toy's own clips are made to hold things.
            let needs_it = !body.is_cramped() || is_swung_about(sightings);
            purpose.is_empty_handed() && is_long && has_room && needs_it && !hands.found.contains(&true)
        }
    };
    if is_carried {
        for (cue, weight) in cues.iter_mut().zip(weights(body, weapon, timeline, sightings, purpose)) {
            cue.levelled = f32::from(is_levelled);
            cue.carrying = if weight > 0.999 { 1.0 } else { weight };
        }
    }
}

/// Whether a person's walk or run has a weapon upright in both hands, which a toy has no room for.
pub(super) fn is_crowded(body: &Physique, weapon: &Weapon, views: Views, purpose: &Purpose) -> bool {
    // The clip's own body is seen by its fist, which has a blade along +Y.
    let blade = views.meant.iter().map(|seen| seen.frame.turn * Vec3::Y).sum::<Vec3>().normalize_or_zero();
    body.is_cramped()
        && views.is_retargeted
        && weapon.has_an_elbow()
        && weapon.is(Armament::Melee)
        && purpose.action == Action::Move
        && purpose.is_two_handed == Some(true)
        && blade.y > 0.0
        && blade.z < AHEAD
}

/// Whether a clip has both hands on a long gun while that is not raised.
fn is_held_already(body: &Physique, weapon: &Weapon, lowered: &[Sighting], purpose: &Purpose) -> bool {
    // In between, a shot may have the off hand load the gun.
    let ends: Vec<Sighting> = lowered.first().into_iter().chain(lowered.last()).copied().collect();
    let telling = if purpose.action == Action::Fire { &ends } else { lowered };
    purpose.action != Action::Reload && !purpose.is_melee() && off_hand::is_near_the_handle(body, weapon, telling)
}

/// For each frame, how far it is carried.
fn weights(
    body: &Physique,
    weapon: &Weapon,
    timeline: Timeline,
    sightings: &[Sighting],
    purpose: &Purpose,
) -> Vec<f32> {
    let of_each = |weight: &dyn Fn(&Sighting) -> f32| sightings.iter().map(weight).collect::<Vec<f32>>();
    match purpose.action {
        // A reload that starts with the arms down takes the gun from where it is carried.
        Action::Reload if weapon.shoots() && purpose.suits(weapon.armament) => {
            let is_at_start =
                |seen: &Sighting| fade(seen.reach.distance(sightings[0].reach) / body.arm_length, 0.05, 0.4);
            timeline.smoothed(&of_each(&is_at_start), TAKING_UP)
        }
        // An arm that has something else to do is left to it, and so is that of a body that is going down.
        Action::Other | Action::Reload if !weapon.shoots() => {
            let [low, high] = if body.is_cramped() { HANGING_OF_TOY } else { HANGING };
            let hangs = of_each(&|seen| fade(seen.reach.y / body.arm_length, low, high));
            let standing = body.places[body.arm(weapon.side).upper].y;
            let is_low = |seen: &Sighting| fade((seen.frame.place - seen.reach).y / standing, SUNK[0], SUNK[1]);
            let is_down = of_each(&|seen| fade((seen.chest * Vec3::Y).y, STOOPING[0], STOOPING[1]).min(is_low(seen)));
            let both = timeline.smoothed(&hangs, TAKING_UP).into_iter().zip(timeline.envelope(&is_down, TAKING_UP));
            both.map(|(hangs, is_down)| hangs * (1.0 - is_down).max(0.0)).collect()
        }
        _ => vec![1.0; sightings.len()],
    }
}

/// Whether a shield lies like a tray, or on its side, while it is not raised. An empty arm swings it about.
fn is_carried_badly(weapon: &Weapon, lowered: &[Sighting], is_empty_handed: bool) -> bool {
    let has_a_top = weapon.has_a_top();
    let tilt = |seen: &Sighting| {
        let on_its_side = if has_a_top { 1.0 - (seen.frame.turn * Vec3::Y).y } else { 0.0 };
        seen.frame.heading().y.abs().max(on_its_side)
    };
    let leaning = lowered.iter().map(|seen| (seen.frame.turn * Vec3::Y).angle_between(Vec3::Y));
    let sways = weapon.is_tall() && is_empty_handed && percentile(leaning, 0.9).is_some_and(|angle| angle > SWAYING);
    sways || percentile(lowered.iter().map(tilt), 0.7).is_some_and(|tilt| tilt > TRAY)
}

fn is_swung_about(sightings: &[Sighting]) -> bool {
    let headings = sightings.iter().map(|seen| seen.frame.heading());
    let usual = headings.clone().sum::<Vec3>();
    percentile(headings.map(|heading| heading.angle_between(usual)), 0.9).is_some_and(|angle| angle > SWUNG_ABOUT)
}
