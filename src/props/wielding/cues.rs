//! Working out a weapon's cues from a clip.

use glam::{Quat, Vec2, Vec3};

use super::aiming::Views;
use super::cue::Cue;
use super::off_hand::{self, Holding};
use super::purpose::{Action, Purpose};
use super::rigid::{wrapped, yaw_of};
use super::sighting::{Original, Sighting};
use super::still::Still;
use super::weapon::Weapon;
use super::{aiming, edge, front, support};
use crate::base::math::{fade, percentile};
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;
use crate::props::shape::{Armament, Carried};

/// In heights: a blade of this length is carried with care.
const LONG: f32 = 0.3;
/// A shield whose face mostly has more than this along the vertical is carried like a tray.
const TRAY: f32 = 0.45;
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
/// In seconds on each side: over how long the chest's twist evens out, and a weapon is taken up or let go.
const A_STRIDE: f32 = 0.7;
const TAKING_UP: f32 = 0.12;
/// In arms: a first frame is stray if the hand goes further than the first from it, and then less than the second.
const STRAY: [f32; 2] = [0.6, 0.15];

/// What is asked of a weapon in a clip.
pub(crate) struct Brief<'a> {
    pub purpose: &'a Purpose,
    /// The bearing that the scene gives the clip's aim.
    pub bearing: Option<Vec2>,
    pub holding: Holding,
    pub has_target: bool,
    /// For each frame, how the clip's own weapon is turned in its hand, on this one's axes. Empty if it never is.
    pub flourishes: Vec<Quat>,
    /// Of a retargeted clip that does more with a weapon than to carry it.
    pub original: Option<Original>,
}

pub(crate) fn cues(body: &Physique, weapon: &Weapon, timeline: Timeline, stills: &[Still], brief: &Brief) -> Vec<Cue> {
    let purpose = brief.purpose;
    let action = purpose.action;
    let suits = weapon.armament.is_some_and(|armament| purpose.is_for(armament));
    let is_empty_handed = purpose.is_empty_handed();
    let is_swung = suits && weapon.is(Armament::Melee) && !is_empty_handed;
    let is_a_blow = action == Action::Strike && weapon.is(Armament::Melee);
    let restorings = brief.original.as_ref().and_then(|it| it.restorings(body, weapon, stills)).unwrap_or_default();
    let flourish = |frame: usize| {
        let [restoring, own] =
            [&restorings, &brief.flourishes].map(|turns| turns.get(frame).copied().unwrap_or_default());
        if is_swung { restoring * own } else { Quat::IDENTITY }
    };
    let sighting = |(frame, still)| Sighting::of_weapon(body, weapon, still, flourish(frame));
    let sightings: Vec<Sighting> = stills.iter().enumerate().map(sighting).collect();
    let mean = |of: fn(&Sighting) -> Vec3| sightings.iter().map(of).sum::<Vec3>() / sightings.len() as f32;
    let usual = Cue {
        usual_hand: mean(|seen| seen.reach),
        usual_forearm: mean(|seen| seen.forearm),
        striking: f32::from(is_a_blow),
        is_repeated: action == Action::Move && timeline.is_loop,
        ..Cue::default()
    };
    let mut cues: Vec<Cue> = (0..stills.len()).map(|frame| Cue { flourish: flourish(frame), ..usual }).collect();
    let facings: Vec<Vec2> = sightings.iter().map(|seen| Vec2::from_angle(yaw_of(seen.chest))).collect();
    for ((cue, own), usual) in cues.iter_mut().zip(&facings).zip(timeline.smoothed(&facings, A_STRIDE)) {
        cue.untwist = own.perp_dot(usual).atan2(own.dot(usual));
    }
    let depths: Vec<f32> = stills.iter().map(|still| -still.shoulder(body, weapon.side).y).collect();
    for ((cue, own), deepest) in cues.iter_mut().zip(&depths).zip(timeline.envelope(&depths, A_STRIDE / 2.0)) {
        cue.dip = deepest - own;
    }

    let original = brief.original.as_ref().and_then(|original| original.sightings(weapon.side, body.arm_length));
    let fronts = front::fronts(body, timeline, stills);
    let views = Views {
        played: &sightings,
        meant: original.as_deref().unwrap_or(&sightings),
        is_retargeted: original.is_some(),
        fronts: &fronts,
    };
    // In a guard that was made for a shield, it faces the enemy however far the chest is turned away.
    if weapon.is(Armament::Shield) && purpose.made_for.contains(&Armament::Shield) {
        for ((cue, seen), front) in cues.iter_mut().zip(&sightings).zip(&fronts) {
            cue.untwist = wrapped(front - yaw_of(seen.chest));
        }
    }
    if suits && (action.raises() || !purpose.made_for.is_empty()) {
        support::cue(body, weapon, timeline, views, &mut cues);
    }
    let is_raised = match action {
        Action::Block if weapon.is(Armament::Shield) => aiming::block(body, weapon, views, &mut cues),
        _ if suits && weapon.shoots() && action.raises() => {
            aiming::aim(body, weapon, timeline, views, (purpose, brief.bearing), &mut cues)
        }
        _ => false,
    };
    if is_a_blow && weapon.has_edge {
        edge::lead(body, weapon, timeline, &sightings, &mut cues);
    }
    let is_aimed = brief.has_target && weapon.shoots() && !(action == Action::Reload && suits && !is_raised);
    if is_aimed {
        aiming::at_target(action, is_raised, &mut cues);
    }

    let found = off_hand::found(body, weapon, timeline, (&sightings, original.as_deref()), purpose);
    let lowered: Vec<Sighting> =
        sightings.iter().zip(&cues).filter(|(_, cue)| cue.raised < 0.5).map(|(seen, _)| *seen).collect();
    // In between, a shot may have the off hand load the gun.
    let ends: Vec<Sighting> = lowered.first().into_iter().chain(lowered.last()).copied().collect();
    let telling = if action == Action::Fire { &ends } else { &lowered };
    let is_held_already =
        action != Action::Reload && !purpose.is_melee() && off_hand::is_near_the_handle(body, weapon, telling);
    let is_free = action == Action::Move || action.aims() || action == Action::Reload;
    let takes_both = weapon.is_long_gun() && (is_free || is_aimed) && !matches!(brief.holding, Holding::Never);
    // Hands that are together on a hilt would have a pole between the legs.
    let is_levelled = action == Action::Move
        && !body.is_cramped()
        && !found.contains(&false)
        && off_hand::is_moved_up_a_pole(body, weapon, &sightings);
    let is_carried = match weapon.carried {
        _ if is_levelled => true,
        Carried::Across if !weapon.has_an_elbow() => is_free || is_aimed,
        Carried::Across => takes_both && !is_held_already,
        Carried::OnEdge => is_carried_badly(weapon, &lowered, is_empty_handed && purpose.made_for.is_empty()),
        Carried::Freely => false,
        Carried::Lowered | Carried::Upright if !weapon.has_an_elbow() => false,
        Carried::Lowered | Carried::Upright => {
            let is_long = weapon.bounds.size().z > LONG * body.height();
            // A blade is carried where its hand mostly is, and a wrist cannot level one that is overhead.
            let has_room = weapon.carried == Carried::Upright || usual.usual_hand.y < 0.0;
            // A toy's own clips are made to hold things.
            let needs_it = !body.is_cramped() || is_swung_about(&sightings);
            is_empty_handed && is_long && has_room && needs_it && !found.contains(&true)
        }
    };
    if is_carried {
        for (cue, weight) in cues.iter_mut().zip(carrying(body, weapon, timeline, &sightings, purpose)) {
            cue.levelled = f32::from(is_levelled);
            cue.carrying = if weight > 0.999 { 1.0 } else { weight };
        }
    }

    let is_throughout = takes_both && !(action == Action::Reload && suits);
    let holds = match &brief.holding {
        Holding::Found if is_throughout => off_hand::throughout(body, weapon, timeline, &sightings, action),
        Holding::Found => found,
        stated => stated.frames(timeline),
    };
    for (cue, weight) in cues.iter_mut().zip(off_hand::eased(timeline, &holds)).filter(|_| weapon.second.is_some()) {
        cue.off_hand = weight;
    }
    if starts_in_a_stray_pose(body, &sightings) && !is_aimed && brief.holding == Holding::Found {
        cues[0] = Cue::default();
    }
    cues
}

/// Whether the first frame is no part of the motion, as the T is with which many captures begin.
fn starts_in_a_stray_pose(body: &Physique, sightings: &[Sighting]) -> bool {
    let [first, second, third, ..] = sightings else { return false };
    let step = |from: &Sighting, to: &Sighting| from.reach.distance(to.reach) / body.arm_length;
    step(first, second) > STRAY[0] && step(second, third) < STRAY[1]
}

/// For each frame, how far a weapon that the clip does not hold well is carried.
fn carrying(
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
            let is_down = of_each(&|seen| fade((seen.chest * Vec3::Y).y, STOOPING[0], STOOPING[1]));
            let both = timeline.smoothed(&hangs, TAKING_UP).into_iter().zip(timeline.envelope(&is_down, TAKING_UP));
            both.map(|(hangs, is_down)| hangs * (1.0 - is_down).max(0.0)).collect()
        }
        _ => vec![1.0; sightings.len()],
    }
}

/// Gives the cues of a blend what the scene says of the blend itself.
pub(crate) fn overrule(cues: &mut [Cue], timeline: Timeline, bearing: Option<Vec2>, holding: &Holding) {
    let weights = (*holding != Holding::Found).then(|| off_hand::eased(timeline, &holding.frames(timeline)));
    for (frame, cue) in cues.iter_mut().enumerate() {
        cue.bearing = bearing.unwrap_or(cue.bearing);
        cue.off_hand = weights.as_ref().map_or(cue.off_hand, |weights| weights[frame]);
    }
}

/// Whether a shield lies like a tray, or a tall one on its side, while it is not raised. An empty arm swings it about.
fn is_carried_badly(weapon: &Weapon, lowered: &[Sighting], is_empty_handed: bool) -> bool {
    let is_tall = weapon.is_tall();
    let tilt = |seen: &Sighting| {
        let on_its_side = if is_tall { 1.0 - (seen.frame.turn * Vec3::Y).y } else { 0.0 };
        seen.frame.heading().y.abs().max(on_its_side)
    };
    let leaning = lowered.iter().map(|seen| (seen.frame.turn * Vec3::Y).angle_between(Vec3::Y));
    let sways = is_tall && is_empty_handed && percentile(leaning, 0.9).is_some_and(|angle| angle > SWAYING);
    sways || percentile(lowered.iter().map(tilt), 0.7).is_some_and(|tilt| tilt > TRAY)
}

fn is_swung_about(sightings: &[Sighting]) -> bool {
    let headings = sightings.iter().map(|seen| seen.frame.heading());
    let usual = headings.clone().sum::<Vec3>();
    percentile(headings.map(|heading| heading.angle_between(usual)), 0.9).is_some_and(|angle| angle > SWUNG_ABOUT)
}
