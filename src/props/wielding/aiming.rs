//! When a clip has its weapon raised, where it means to point it, and what of its motion is recoil.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3};

use super::archery::DrawingHand;
use super::cue::Cue;
use super::off_hand::is_near_the_handle;
use super::purpose::{Action, Purpose};
use super::rigid::{bearing_of, facing, part_of, wrapped};
use super::sighting::Sighting;
use super::stance::{GIVE, OFF_THE_FLOOR};
use super::weapon::Weapon;
use crate::base::math::{angle_between, arc, fade, percentile, short_way};
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;
use crate::props::shape::{Armament, hangs_from_its_grip};

/// In arms: a hand that is less than the first short of its farthest up and ahead is raised, and by the second lowered.
const RAISED: [f32; 2] = [0.17, 0.55];
/// The same for how far the hand on a long gun is below where it aims.
const AT_THE_WAIST: [f32; 2] = [0.2, 0.42];
/// In arms: a hand has no part in a clip if it is this far above its shoulder, below the other hand, and away from it.
const HANGING: f32 = -0.5;
const BELOW_THE_OTHER: f32 = 0.35;
const APART: f32 = 0.6;
/// A barrel that strays by less than the first only wobbles, and is steadied. By the second, the clip means it.
const WOBBLE: [f32; 2] = [12.0_f32.to_radians(), 40.0_f32.to_radians()];
const ON_LINE: f32 = 0.4_f32.to_radians();
/// A clip aims ahead unless it is further round than this, or sweeps its barrel over as wide an angle as the next.
const WIDEST_AHEAD: f32 = 60.0_f32.to_radians();
const SWEEP: f32 = 30.0_f32.to_radians();
/// A hand that was animated with another gun in it may have this one so far off its line.
const NEARLY_SQUARE: f32 = 20.0_f32.to_radians();
/// Beyond this pitch a barrel is nearly upright, and its yaw says nothing.
const STEEP: f32 = 65.0_f32.to_radians();
const STEEPEST: f32 = 88.0_f32.to_radians();
/// A pistol that is canted by more than this is held so on purpose.
const MEANT_CANT: f32 = 45.0_f32.to_radians();
/// A person cants a bow by no more than the first, unless it is so far round that its other end is up.
const MOST_BOW_CANT: f32 = 30.0_f32.to_radians();
const UPSIDE_DOWN: f32 = 130.0_f32.to_radians();
/// A toy cants it by at least this, away from its head.
const TOYS_BOW_CANT: f32 = 45.0_f32.to_radians();
/// The share of a person's recoil that has room under a toy's chin.
const TOYS_RECOIL: f32 = 0.4;
/// In radians a second: a barrel this slow is at rest.
const AT_REST: f32 = 0.5;
/// One that is slower than this only drifts, as it waits for the shot.
const DRIFTING: f32 = 0.2;
/// In seconds: the least time in which a weapon is raised or lowered, or a hand comes to a string.
const RAISING: f32 = 0.3;
/// A shield that is within this of facing the front and of standing upright is only turned, and else the arm is moved too.
const NEARLY_FACING: f32 = 50.0_f32.to_radians();
/// How many frames are compared to find the usual one.
const MOST_CANDIDATES: usize = 48;

/// A clip's frames on the character, and on the body that it was made for, which may be the same.
#[derive(Clone, Copy)]
pub(super) struct Views<'a> {
    pub played: &'a [Sighting],
    pub meant: &'a [Sighting],
    pub is_retargeted: bool,
    /// Which way each faces.
    pub fronts: &'a [f32],
}

/// For each frame, how far the hand is raised. One on a long gun that `may_be_loaded` is not while it is at the waist,
/// where it is nearly as far from the shoulder as when it aims.
fn raising(body: &Physique, Views { meant, fronts, .. }: Views, action: Action, may_be_loaded: bool) -> Vec<f32> {
    let reach = |(seen, &front): (&Sighting, &f32)| Quat::from_rotation_y(-front) * seen.reach / body.arm_length;
    let reaches: Vec<Vec3> = meant.iter().zip(fronts).map(reach).collect();
    let advance = |reach: &Vec3| ((reach.y + reach.with_y(0.0).length()) / 2_f32.sqrt()).min(reach.y + reach.z + 0.3);
    let height = |reach: &Vec3| reach.y;
    let farthest =
        |reaches: &[Vec3], measure: fn(&Vec3) -> f32| percentile(reaches.iter().map(measure), 0.85).unwrap_or(0.0);

    // In a shot that starts up and level, it is the recoil that tips the barrel and takes the hand higher.
    let is_level = |frame: usize| meant[frame].frame.heading().y.abs() < WOBBLE[0].sin();
    let starts_up = farthest(&reaches, advance) - advance(&reaches[0]) < RAISED[1];
    let recoils = action == Action::Fire && starts_up && is_level(0);
    let steady: Vec<Vec3> =
        (0..meant.len()).filter(|&frame| !recoils || is_level(frame)).map(|frame| reaches[frame]).collect();
    let [foremost, highest] = [farthest(&steady, advance), farthest(&steady, height)];
    let weight = |reach: &Vec3| {
        let is_high = if may_be_loaded { fade(highest - reach.y, AT_THE_WAIST[0], AT_THE_WAIST[1]) } else { 1.0 };
        fade(foremost - advance(reach), RAISED[0], RAISED[1]).min(is_high)
    };
    reaches.iter().map(weight).collect()
}

/// The frame of these in which the weapon is turned most like it is in the others.
fn usual_frame(sightings: &[Sighting], frames: &[usize]) -> usize {
    let some = || frames.iter().copied().step_by(frames.len() / MOST_CANDIDATES + 1);
    let spread = |own: usize| {
        some().map(|other| angle_between(sightings[own].frame.turn, sightings[other].frame.turn)).sum::<f32>()
    };
    some().min_by(|&a, &b| spread(a).total_cmp(&spread(b))).unwrap_or(0)
}

/// The frame before the first shot: the one of these in which the barrel ends its first rest, or slows down before it kicks.
fn frame_before_the_shot(timeline: Timeline, sightings: &[Sighting], frames: &[usize]) -> usize {
    let speed = |frame: usize| {
        let next = (frame + 1).min(sightings.len() - 1);
        sightings[frame].frame.heading().angle_between(sightings[next].frame.heading()) / timeline.step()
    };
    let pauses = |&frame: &usize| frame == 0 || speed(frame - 1) < AT_REST || speed(frame) > 1.2 * speed(frame - 1);
    // A capture may start with a pose that is no part of it.
    let leads_on = |&frame: &usize| speed(frame) * timeline.step() < WOBBLE[1];
    let Some(first) = frames.iter().copied().filter(leads_on).find(pauses) else {
        return usual_frame(sightings, frames);
    };
    (first..sightings.len())
        .find(|&frame| speed(frame) > DRIFTING)
        .filter(|frame| frames.contains(frame))
        .unwrap_or(first)
}

/// Cues a gun or a bow in a clip that aims, fires or reloads. False if the clip does not raise this hand.
pub(super) fn aim(
    body: &Physique,
    weapon: &Weapon,
    timeline: Timeline,
    views: Views,
    (purpose, stated): (&Purpose, Option<Vec2>),
    cues: &mut [Cue],
) -> bool {
    let Views { played, meant: sightings, .. } = views;
    let action = purpose.action;
    let may_be_loaded = action == Action::Fire && weapon.is_long_gun() && !body.is_cramped();
    let raised =
        if action == Action::Reload { vec![1.0; cues.len()] } else { raising(body, views, action, may_be_loaded) };
    let frames: Vec<usize> = (0..cues.len()).filter(|&frame| raised[frame] == 1.0).collect();
    let drawing_hand = DrawingHand::new(body, timeline, sightings);
    let release = if weapon.is(Armament::Bow) && action == Action::Fire { drawing_hand.release() } else { None };
    let telling = match action {
        Action::Fire => release.unwrap_or_else(|| frame_before_the_shot(timeline, sightings, &frames)),
        Action::Reload => 0,
        _ => usual_frame(sightings, &frames),
    };
    let reference = sightings[telling];
    let own = bearing_of(reference.frame.heading());
    let hangs = reference.reach.y < HANGING * body.arm_length;
    let is_the_idle_hand = hangs
        && reference.other_reach.y - reference.reach.y > BELOW_THE_OTHER * body.arm_length
        && reference.other_hand.length() > APART * body.arm_length;
    if is_the_idle_hand && !weapon.is_long_gun() || action == Action::Reload && (hangs || own.length() > WOBBLE[1]) {
        return false;
    }
    let is_lowered_already = action == Action::Reload && own.y < -0.8 * WOBBLE[0];
    let meant = if is_lowered_already { own.with_x(0.0) } else { meant_bearing(body, &reference, purpose) };
    let limits = frames.iter().map(|&frame| steepest_pitch(body, weapon, &played[frame]));
    let steepest = if meant.y < 0.0 { limits.fold(meant.y, f32::max) } else { meant.y };
    let bearing = stated.unwrap_or(meant.with_y(steepest));

    let yaw = |frame: usize| wrapped(bearing_of(sightings[frame].frame.heading()).x - own.x);
    let [least, most] = [0.1, 0.9].map(|share| percentile(frames.iter().map(|&frame| yaw(frame)), share));
    let turns = views.fronts.iter().any(|&front| front != 0.0);
    let may_sweep = (action == Action::Aim || action == Action::Fire && turns) && own.y.abs() < STEEP;
    let sweeps = may_sweep && most.zip(least).is_some_and(|(most, least)| most - least > SWEEP);
    // A sweep is as far off its line throughout as it is where it starts.
    let start = own.x + frames.first().map_or(0.0, |&first| yaw(first));
    let middle = own.x + squared(start) - start;
    let level = facing(if own.y.abs() < STEEP { own } else { meant });
    let cant = level.conjugate() * arc(reference.frame.heading(), level * Vec3::Z) * reference.frame.turn;
    let cant = kept_cant(body, weapon, cant);
    // A long gun that is too large to shoulder stays where a clip for long guns has it, unless a toy's head has parted the hands.
    let keeps_its_hands = !body.is_cramped() || !views.is_retargeted;
    let is_made_for_it =
        keeps_its_hands && (purpose.is_two_handed == Some(true) || is_near_the_handle(body, weapon, played));
    let has_a_place = weapon.seating.is_some() || hangs_from_its_grip(weapon.tip);
    let is_shouldered = weapon.is_long_gun() && weapon.may_be_shouldered && (has_a_place || !is_made_for_it);
    let is_held_out = weapon.is_for_a_supporting_hand() && cues.iter().any(|cue| cue.off_hand > 0.0);
    let is_placed = (is_shouldered || is_held_out) && !purpose.is_from_the_hip;
    let unhurried = timeline.unhurried(&raised, RAISING);
    let drawing = timeline.unhurried(&drawing_hand.weights(release), RAISING);
    for (frame, (cue, seen)) in cues.iter_mut().zip(sightings).enumerate() {
        let swept = Quat::from_rotation_y(if sweeps { yaw(frame) } else { 0.0 });
        let stray = (swept * reference.frame.turn).conjugate() * seen.frame.turn;
        let off_line = (stray * Vec3::Z).angle_between(Vec3::Z);
        let keeps_all = matches!(action, Action::Fire | Action::Reload) && frame >= telling;
        let kept = if keeps_all { 1.0 } else { 1.0 - fade(off_line, WOBBLE[0], WOBBLE[1]) };
        // A gun that is on its way to the shoulder before the clip's own goes there straight.
        let kept = if is_placed { kept * raised[frame] / unhurried[frame].max(f32::EPSILON) } else { kept };
        cue.raised = unhurried[frame];
        cue.placed = f32::from(is_placed || !weapon.has_an_elbow());
        cue.bearing = if sweeps && stated.is_none() { bearing.with_x(middle + yaw(frame)) } else { bearing };
        cue.sway = cant * part_of(stray, kept);
        cue.kick = facing(cue.bearing).conjugate() * (seen.reach - swept * reference.reach) * kept;
        if is_placed && body.is_cramped() && weapon.has_an_elbow() && action == Action::Fire {
            cue.sway = part_of(cue.sway, TOYS_RECOIL);
            cue.kick *= TOYS_RECOIL;
        }
        if let Some(seating) = weapon.seating.filter(|_| is_placed && action == Action::Fire) {
            // The gun rocks about the place where it rests, and not about its grip.
            let rocking = cue.sway * seating.of_gun - seating.of_gun;
            cue.kick = (cue.kick + rocking).clamp_length_max(GIVE * body.arm_length) - rocking;
        }
        cue.authored = played[frame].frame.heading();
        cue.drawing = drawing[frame];
        cue.is_release = release == Some(frame) && frame + 1 < sightings.len();
        cue.is_steady = action != Action::Reload && cue.raised == 1.0 && off_line * kept < ON_LINE;
    }
    true
}

/// How far down a weapon can point before it meets the floor. An arm of one piece cannot draw it back, nor
/// can one under a toy's head.
fn steepest_pitch(body: &Physique, weapon: &Weapon, seen: &Sighting) -> f32 {
    let shoulder = seen.frame.place - seen.reach;
    let room = shoulder.y - OFF_THE_FLOOR * body.height();
    let can_draw_back = weapon.has_an_elbow() && !body.is_cramped();
    let behind_grip = if can_draw_back { -weapon.bounds.min.z } else { seen.reach.length() };
    let pitch = |point: Vec3| {
        let lever = Vec2::new(behind_grip + point.z, point.y);
        let meets_the_floor = (0.0..lever.length()).contains(&room);
        if meets_the_floor { -(room / lever.length()).asin() - lever.to_angle() } else { -FRAC_PI_2 }
    };
    // A bipod or a magazine may get there before the muzzle does. A bow's limb can be canted away.
    let under_barrel = weapon.points().filter(|point| weapon.is(Armament::Gun) && point.z > 0.0);
    under_barrel.map(pitch).fold(pitch(Vec3::Z * weapon.bounds.max.z), f32::max).min(0.0)
}

/// What is kept of a turn about the line of fire.
fn kept_cant(body: &Physique, weapon: &Weapon, cant: Quat) -> Quat {
    let angle = short_way(cant).z;
    match weapon.armament {
        Some(Armament::Bow) if !weapon.has_an_elbow() || angle.abs() > UPSIDE_DOWN => cant,
        // A toy tips its bow away from its head, or holds it flat. That would take the string through a person's arm.
        Some(Armament::Bow) if body.is_cramped() && angle.abs() > TOYS_BOW_CANT => cant,
        Some(Armament::Bow) if body.is_cramped() => Quat::from_rotation_z(TOYS_BOW_CANT * weapon.side.sign()),
        Some(Armament::Bow) => Quat::from_rotation_z(angle.clamp(-MOST_BOW_CANT, MOST_BOW_CANT)),
        _ if weapon.has_an_elbow() && !weapon.is_long_gun() && angle.abs() > MEANT_CANT => cant,
        _ => Quat::IDENTITY,
    }
}

/// Straight ahead and level, unless the arm or the name agrees with a barrel that points elsewhere.
fn meant_bearing(body: &Physique, reference: &Sighting, purpose: &Purpose) -> Vec2 {
    let heading = reference.frame.heading();
    let own = bearing_of(heading);
    if own.y.abs() > STEEP {
        return Vec2::new(0.0, heading.y.atan2(heading.z).clamp(-STEEPEST, STEEPEST));
    }
    let pitch = own.y.to_degrees();
    let height = reference.reach.y / body.arm_length;
    let is_pitched = purpose.aims_high_or_low && pitch.abs() > 10.0
        || pitch > 18.0 && height > 0.15
        || pitch < -25.0 && height < -0.5;
    let is_aside = own.x.abs() > WIDEST_AHEAD || purpose.aims_aside && own.x.abs() > 2.0 * WOBBLE[0];
    Vec2::new(if is_aside { squared(own.x) } else { 0.0 }, if is_pitched { own.y } else { 0.0 })
}

/// Straight ahead, aside or back, if a yaw is nearly that.
fn squared(yaw: f32) -> f32 {
    let square = (yaw / FRAC_PI_2).round() * FRAC_PI_2;
    if (yaw - square).abs() < NEARLY_SQUARE { square } else { yaw }
}

/// Has a weapon point at the scene's target throughout. Only a shot's recoil and a reload take it off.
pub(super) fn at_target(action: Action, has_own_aim: bool, cues: &mut [Cue]) {
    let steady = cues.iter().find(|cue| cue.is_steady).copied().unwrap_or_default();
    for cue in cues {
        cue.at_target = 1.0;
        if action == Action::Reload && has_own_aim {
            continue;
        }
        let is_off_line = action == Action::Fire && has_own_aim;
        let kept = if is_off_line { cue.raised * fade(-(cue.sway * Vec3::Z).y, 0.0, 0.1) } else { 0.0 };
        cue.sway = steady.sway.slerp(cue.sway, kept);
        cue.kick *= kept;
        cue.placed = cue.placed.max(1.0 - cue.raised);
        cue.is_steady = (cue.sway * Vec3::Z).angle_between(Vec3::Z) < ON_LINE;
        cue.raised = 1.0;
    }
}

/// Cues a shield in a clip that blocks.
pub(super) fn block(body: &Physique, weapon: &Weapon, views: Views, cues: &mut [Cue]) -> bool {
    let Views { played: sightings, fronts, .. } = views;
    let raised = raising(body, views, Action::Block, false);
    let frames: Vec<usize> = (0..cues.len()).filter(|&frame| raised[frame] == 1.0).collect();
    let usual = usual_frame(sightings, &frames);
    let reference = sightings[usual];
    let ahead = Quat::from_rotation_y(fronts[usual]) * Vec3::Z;
    let is_on_its_side = weapon.has_a_top() && (reference.frame.turn * Vec3::Y).angle_between(Vec3::Y) > NEARLY_FACING;
    let is_askew = is_on_its_side || reference.frame.heading().angle_between(ahead) > NEARLY_FACING;
    for (frame, (cue, seen)) in cues.iter_mut().zip(sightings).enumerate() {
        cue.raised = raised[frame];
        cue.placed = f32::from(is_askew);
        cue.bearing = Vec2::X * fronts[frame];
        cue.kick = seen.reach - Quat::from_rotation_y(fronts[frame] - fronts[usual]) * reference.reach;
        cue.is_steady = cue.raised == 1.0;
    }
    true
}
