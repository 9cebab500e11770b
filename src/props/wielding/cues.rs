//! Working out a weapon's cues from a clip.

use glam::{Quat, Vec2, Vec3};

use super::aiming::Views;
use super::carrying::{self, Hands};
use super::cue::Cue;
use super::off_hand::{self, Holding};
use super::purpose::{Action, Purpose};
use super::rigid::{wrapped, yaw_of};
use super::sighting::{Original, Sighting};
use super::still::Still;
use super::weapon::Weapon;
use super::{aiming, edge, front, support};
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;
use crate::props::shape::Armament;

/// In seconds on each side: over how long the chest's twist evens out.
const A_STRIDE: f32 = 0.7;
/// A chest that is turned further than this from where it mostly faces is not twisting, but going round.
const MOST_TWIST: f32 = 45.0_f32.to_radians();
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
    let is_swung = suits && weapon.is(Armament::Melee) && !purpose.is_empty_handed();
    let is_a_blow = action == Action::Strike && weapon.is(Armament::Melee);
    let restorings = brief.original.as_ref().filter(|_| is_swung).and_then(|it| it.restorings(body, weapon, stills));
    let flourish = |frame: usize| {
        let restoring = restorings.as_ref().map_or(Quat::IDENTITY, |turns| turns[frame]);
        restoring * brief.flourishes.get(frame).copied().filter(|_| is_swung).unwrap_or_default()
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
    follow_the_trunk(timeline, &sightings, &mut cues);

    let original = brief.original.as_ref().and_then(|original| original.sightings(weapon.side, body.arm_length));
    let fronts = front::fronts(body, timeline, stills);
    let views = Views {
        played: &sightings,
        meant: original.as_deref().unwrap_or(&sightings),
        is_retargeted: original.is_some(),
        fronts: &fronts,
    };
    // A run that is named for a two-handed weapon may have it in one.
    let is_belied = action == Action::Move && weapon.is(Armament::Melee) && off_hand::is_idle(body, views.meant);
    let is_crowded = !matches!(brief.holding, Holding::During(_)) && carrying::is_crowded(body, weapon, views, purpose);
    let said = purpose.is_two_handed.filter(|&said| !(said && is_belied));
    let purpose = &Purpose { is_two_handed: if is_crowded { Some(false) } else { said }, ..purpose.clone() };
    // In a guard that was made for a shield, it faces the enemy however far the chest is turned away.
    if weapon.is(Armament::Shield) && purpose.made_for.contains(&Armament::Shield) {
        for ((cue, seen), front) in cues.iter_mut().zip(&sightings).zip(&fronts) {
            cue.untwist = wrapped(front - yaw_of(seen.chest));
        }
    }
    let may_take_both = match weapon.armament {
        Some(Armament::Melee) => is_swung && purpose.is_two_handed != Some(false),
        _ => suits && (action.raises() || !purpose.made_for.is_empty()),
    };
    // A pistol is aimed from elsewhere in both hands, so this comes first.
    if weapon.is_for_a_supporting_hand() {
        let holds = match &brief.holding {
            Holding::Found if may_take_both => support::found(body, weapon, timeline, views, purpose),
            other => other.frames(timeline),
        };
        hold_on(timeline, &holds, &mut cues);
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
    let is_free = action == Action::Move || action.aims() || action == Action::Reload;
    let takes_both = weapon.is_long_gun() && (is_free || is_aimed) && !matches!(brief.holding, Holding::Never);
    let hands = Hands { found: &found, is_free: is_free || is_aimed, takes_both, is_crowded };
    carrying::cue(body, weapon, timeline, &sightings, (purpose, hands), &mut cues);

    let is_throughout = takes_both && !(action == Action::Reload && suits);
    if weapon.own_second_hold().is_some() {
        let holds = match &brief.holding {
            Holding::Found if is_throughout => off_hand::throughout(body, weapon, timeline, &sightings, action),
            Holding::Found => found,
            stated => stated.frames(timeline),
        };
        hold_on(timeline, &holds, &mut cues);
    }
    if starts_in_a_stray_pose(body, &sightings) && !is_aimed && brief.holding == Holding::Found {
        cues[0] = Cue::default();
    }
    cues
}

fn hold_on(timeline: Timeline, holds: &[bool], cues: &mut [Cue]) {
    for (cue, weight) in cues.iter_mut().zip(off_hand::eased(timeline, holds)) {
        cue.off_hand = weight;
    }
}

/// Notes how the chest twists and the shoulder bobs with the steps.
fn follow_the_trunk(timeline: Timeline, sightings: &[Sighting], cues: &mut [Cue]) {
    let facings: Vec<Vec2> = sightings.iter().map(|seen| Vec2::from_angle(yaw_of(seen.chest))).collect();
    for ((cue, own), usual) in cues.iter_mut().zip(&facings).zip(timeline.smoothed(&facings, A_STRIDE)) {
        cue.untwist = own.perp_dot(usual).atan2(own.dot(usual)).clamp(-MOST_TWIST, MOST_TWIST);
    }
    let depths: Vec<f32> = sightings.iter().map(|seen| seen.reach.y - seen.frame.place.y).collect();
    for ((cue, own), deepest) in cues.iter_mut().zip(&depths).zip(timeline.envelope(&depths, A_STRIDE / 2.0)) {
        cue.dip = deepest - own;
    }
}

/// Whether the first frame is no part of the motion, as the T is with which many captures begin.
fn starts_in_a_stray_pose(body: &Physique, sightings: &[Sighting]) -> bool {
    let [first, second, third, ..] = sightings else { return false };
    let step = |from: &Sighting, to: &Sighting| from.reach.distance(to.reach) / body.arm_length;
    step(first, second) > STRAY[0] && step(second, third) < STRAY[1]
}

/// Gives the cues of a blend what the scene says of the blend itself.
pub(crate) fn overrule(cues: &mut [Cue], timeline: Timeline, bearing: Option<Vec2>, holding: &Holding) {
    for cue in cues.iter_mut() {
        cue.bearing = bearing.unwrap_or(cue.bearing);
    }
    if *holding != Holding::Found {
        hold_on(timeline, &holding.frames(timeline), cues);
    }
}
