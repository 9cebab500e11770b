//! Keeping the character's own soles on the floor, and in place, while the source's are.
//!
//! A planted point of the sole moves as the source's does, scaled to the legs. That holds it still in a clip that
//! travels, and carries it with the floor in one that plays on the spot.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::carried::Release;
use super::source::Reading;
use super::{Retargeter, Tuning};
use crate::base::math::arc;
use crate::base::math::fade;
use crate::body::anatomy::{Bearer, Part, Side, SolePoints, USUAL_FOOT};
use crate::body::contacts::{Contact, Touched};
use crate::body::contacts::{Steps, lowest};
use crate::body::posture::Physique;
use crate::body::posture::Posture;
use crate::body::solver::{Swings, reach};
use crate::body::timeline::Timeline;

/// In seconds: how long a foot takes to settle, and the hips to follow.
const SETTLING: f32 = 0.05;
/// In lengths of a leg: the height of a foot is corrected in full below the first, and not at all above the second.
const LOW_FOOT: f32 = 0.1;
const HIGH_FOOT: f32 = 0.45;
/// In lengths of a leg: hips below the first height are on the floor, and above the second on the feet.
const LOW_HIPS: [f32; 2] = [0.3, 0.6];
/// In lengths of a leg: the most that a foot is moved along the floor, and that the hips sink to let it reach.
const FARTHEST_SHIFT: f32 = 0.3;
const DEEPEST_SINK: f32 = 0.15;
/// In lengths of a leg: points of a sole that are this much higher than its lowest take little of its weight.
const BEARING: f32 = 0.01;
/// The share of its length that a leg is stretched to, unless the clip stretches it further. A knee snaps near 1.
const STRAIGHTEST: f32 = 0.995;

/// In legs a second: how fast the lower foot goes by under a body that walks.
const WALKING_SPEEDS: Range<f32> = 0.4..2.8;
/// In lengths of a leg: a body that ends nearer than this to where it began plays on the spot.
const LEAST_TRAVEL: f32 = 0.25;
/// In lengths of a leg: a walk that leaves the floor by more than this jumps.
const HIGHEST_BOUNCE: f32 = 0.2;
/// A foot must be too large by this share before it rolls less.
const LEAST_EXCESS: f32 = 0.15;

/// The sines of the slopes up to which a foot is flat, and from which it rolls on its heel or its ball.
const FLAT_FOOT: [f32; 2] = [0.2, 0.4];
/// In lengths of a leg: a foot whose joint is lower than this has it in its sole, and so has no ankle to follow.
const LOW_ANKLE: f32 = 0.03;

/// In seconds, and in lengths of a leg: within about a step, the hips are corrected by no more than this.
const STEP_TIME: f32 = 0.4;
const MOST_BOB: f32 = 0.025;

/// How a foot that is down moves along the floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Footing {
    AsSource,
    /// Not at all, however the source's slides.
    Firm,
}

/// How a clip's feet are treated.
#[derive(Clone, Copy)]
pub(super) struct Gait<'a> {
    pub footing: Footing,
    /// The share of the feet's lift and roll that is left out.
    pub calming: f32,
    /// The steps that are not to be planted.
    pub releases: &'a [Release],
}

/// What is to be done to one foot in each frame.
struct Correction {
    /// From where the leg's swing puts the ankle to where it belongs.
    shifts: Vec<Vec3>,
    /// From 0 in the air to 1 near the floor.
    nearness: Vec<f32>,
}

/// Gives the steps that it has found.
pub(super) fn plant(
    retargeter: &Retargeter,
    reading: &Reading,
    floor: f32,
    tuning: Tuning,
    gait: Gait,
    postures: &mut [Posture],
) -> Vec<Contact> {
    let footing = gait.footing;
    let body = &retargeter.target;
    let timeline = reading.timeline();
    let on_floor =
        |soles: &Vec<SolePoints>| soles.iter().map(|sole| sole.map(|point| point - Vec3::Y * floor)).collect();
    let mut source_soles: [Vec<SolePoints>; 2] = reading.soles.each_ref().map(on_floor);
    let hips: Vec<Vec3> = reading.postures.iter().map(|posture| retargeter.source.hip_centre(posture)).collect();
    if !retargeter.is_same_build {
        ground_walk(reading.times, &hips, retargeter.source.leg_length, &mut source_soles);
        for side in Side::BOTH {
            limit_roll(retargeter, side, &source_soles[side as usize], gait.calming, postures);
        }
    }
    let steps =
        Steps { times: reading.times, soles: &source_soles, hips: &hips, leg_length: retargeter.source.leg_length };
    let mut contacts = steps.contacts();
    let mut found = Vec::new();
    for (side, runs) in Side::BOTH.into_iter().zip(&mut contacts.runs) {
        let step = |frames: &Range<usize>| Contact {
            bearer: Bearer::Foot(side),
            on: Touched::Floor,
            frames: frames.clone(),
            gaps: Vec::new(),
        };
        found.extend(runs.iter().map(step));
        runs.retain(|run| !gait.releases.iter().any(|release| release.covers(&step(run), reading.times)));
    }
    for side in Side::BOTH.into_iter().filter(|_| gait.calming > 0.0) {
        lower_swing(retargeter, side, &mut source_soles[side as usize], gait.calming, postures);
    }
    // The floor goes by under a walk on the spot. Under a clip that travels, feet that move with it are sliding.
    let travels = (hips[hips.len() - 1] - hips[0]).with_y(0.0).length() > LEAST_TRAVEL * retargeter.source.leg_length;
    let floor_velocity = if travels { Vec3::ZERO } else { contacts.floor_velocity };
    let corrections = Side::BOTH.map(|side| {
        let foot = Foot {
            retargeter,
            timeline,
            side,
            source: &source_soles[side as usize],
            postures: &reading.postures,
            runs: &contacts.runs[side as usize],
            floor_velocity: (footing == Footing::Firm).then_some(floor_velocity),
        };
        foot.correction(postures, tuning)
    });

    let swings = Side::BOTH.map(|side| Swings::new(body.leg(side), postures));
    let lifts = hip_lifts(retargeter, timeline, gait, postures, &corrections);
    for (frame, posture) in postures.iter_mut().enumerate() {
        let targets =
            Side::BOTH.map(|side| ankle(retargeter, posture, side) + corrections[side as usize].shifts[frame]);
        retargeter.plan.lift(posture, lifts[frame]);
        for side in Side::BOTH {
            let leg = body.leg(side);
            if leg.lower.is_some() {
                let in_air = 1.0 - corrections[side as usize].nearness[frame];
                let mut target = targets[side as usize] + Vec3::Y * lifts[frame] * in_air;
                let depth = ankle(retargeter, posture, side).y - bottom(retargeter, posture, side);
                target.y += (depth - target.y).max(0.0) * is_on_floor(retargeter, posture);
                let knee = posture.turns[leg.upper] * retargeter.knee_directions[side as usize];
                reach(posture, leg, ankle(retargeter, posture, side), target, knee);
            }
        }
    }
    if footing == Footing::AsSource {
        for swings in swings {
            swings.remove_lurches(timeline, postures);
        }
    }
    found
}

/// Whether the lower foot goes by under the body at the pace of a walk, or of a slow run.
fn has_walking_pace(times: &[f32], hips: &[Vec3], leg_length: f32, soles: &[Vec<SolePoints>; 2]) -> bool {
    let passed = |frame: usize| {
        let lower_side = usize::from(lowest(&soles[1][frame]) < lowest(&soles[0][frame]));
        let from_hips = |at: usize| soles[lower_side][at][1] - hips[at];
        (from_hips(frame + 1) - from_hips(frame)).with_y(0.0).length() / (times[frame + 1] - times[frame])
    };
    let mut speeds: Vec<f32> = (0..times.len() - 1).map(passed).collect();
    speeds.sort_by(f32::total_cmp);
    speeds.get(speeds.len() / 2).is_some_and(|speed| WALKING_SPEEDS.contains(&(speed / leg_length)))
}

/// Whether a clip is a walk: upright throughout, at that pace, and with each foot lifted in turn.
pub(super) fn is_walk(source: &Physique, reading: &Reading, floor: f32) -> bool {
    let hips: Vec<Vec3> = reading.postures.iter().map(|posture| source.hip_centre(posture)).collect();
    let [left, right] = &reading.soles;
    let leads = left.iter().zip(right).map(|(left, right)| (lowest(left) - lowest(right)) / source.leg_length);
    let is_on_feet = |((hips, left), right): ((&Vec3, &SolePoints), &SolePoints)| {
        hips.y - floor > LOW_HIPS[1] * source.leg_length
            && lowest(left).min(lowest(right)) - floor < HIGHEST_BOUNCE * source.leg_length
    };
    leads.clone().any(|lead| lead > LOW_ANKLE)
        && leads.clone().any(|lead| lead < -LOW_ANKLE)
        && hips.iter().zip(left).zip(right).all(is_on_feet)
        && reading.timeline().is_loop
        && has_walking_pace(reading.times, &hips, source.leg_length, &reading.soles)
}

/// A walk always has a foot on the floor. Where a stylised or a sloppy one has not, the lower foot is put there,
/// since longer legs would make a hop of it.
fn ground_walk(times: &[f32], hips: &[Vec3], leg_length: f32, soles: &mut [Vec<SolePoints>; 2]) {
    let heights: Vec<f32> =
        soles[0].iter().zip(&soles[1]).map(|(left, right)| lowest(left).min(lowest(right))).collect();
    let is_walk = has_walking_pace(times, hips, leg_length, soles);
    let frames: Vec<usize> = (0..times.len()).filter(|_| is_walk).collect();
    for flight in frames.split(|&frame| heights[frame] <= 0.0) {
        if flight.iter().all(|&frame| heights[frame] < HIGHEST_BOUNCE * leg_length) {
            for &frame in flight {
                for sole in soles.iter_mut() {
                    sole[frame] = sole[frame].map(|point| point - Vec3::Y * heights[frame]);
                }
            }
        }
    }
}

/// Takes a share of a foot's lift away, on the source's soles and on the character, and centres its swing under the hip.
fn lower_swing(retargeter: &Retargeter, side: Side, source: &mut [SolePoints], share: f32, postures: &mut [Posture]) {
    let body = &retargeter.target;
    let leg = body.leg(side);
    let ahead = postures.iter().map(|posture| body.posed_ankle(posture, side).z - posture.places[leg.upper].z);
    let off_centre = Vec3::Z * ahead.clone().fold(f32::MIN, f32::max).midpoint(ahead.fold(f32::MAX, f32::min));
    for (sole, posture) in source.iter_mut().zip(postures) {
        let excess = Vec3::Y * lowest(sole).max(0.0) * share;
        *sole = sole.map(|point| point - excess);
        let ankle = body.posed_ankle(posture, side);
        let knee = posture.turns[leg.upper] * retargeter.knee_directions[side as usize];
        reach(posture, leg, ankle, ankle - excess * retargeter.scale() - off_centre, knee);
    }
}

/// A foot that is large for its leg rolls less near the floor, so that it moves the ankle no more than the source's.
fn limit_roll(retargeter: &Retargeter, side: Side, source: &[SolePoints], calming: f32, postures: &mut [Posture]) {
    let body = &retargeter.target;
    let sole = &retargeter.target_soles[side as usize];
    let own_size = sole.size() / body.leg_length;
    let source_size = (retargeter.source_soles[side as usize].size() / retargeter.source.leg_length).max(USUAL_FOOT);
    let excess = (1.0 - (source_size / own_size).min_element()).max(calming);
    let Some(foot) = body.leg(side).end.filter(|_| excess > LEAST_EXCESS) else { return };
    let toes = body.anatomy().legs[side as usize].toes;
    for (posture, source) in postures.iter_mut().zip(source) {
        let is_standing = 1.0 - fade(body.hip_centre(posture).y / body.leg_length, LOW_HIPS[0], LOW_HIPS[1]);
        let share =
            excess * is_standing * fade(lowest(source).abs() / retargeter.source.leg_length, LOW_FOOT, HIGH_FOOT);
        let levelling = |turn: Quat| Quat::IDENTITY.slerp(arc(turn * sole.up, Vec3::Y), share);
        let of_foot = levelling(posture.turns[foot]);
        posture.turns[foot] = of_foot * posture.turns[foot];
        if let Some(toes) = toes {
            posture.turns[toes] = levelling(posture.turns[toes]) * posture.turns[toes];
            posture.places[toes] = body.carried(posture, foot, body.places[toes]);
        }
    }
}

/// 1 for a body that is above the floor, and 0 for one whose hips are under it, as they are where it swims or climbs.
fn is_on_floor(retargeter: &Retargeter, posture: &Posture) -> f32 {
    fade(-retargeter.target.hip_centre(posture).y / retargeter.target.leg_length, 0.0, LOW_FOOT)
}

/// The height of the lowest part of a foot. One that is turned far lands on more than its sole.
fn bottom(retargeter: &Retargeter, posture: &Posture, side: Side) -> f32 {
    let body = &retargeter.target;
    let of_sole = lowest(&body.sole(posture, &retargeter.target_soles[side as usize]));
    let skins = body.solids().of(Part::Foot(side as usize)).filter(|_| !body.solids().are_guessed);
    skins.map(|solid| body.lowest(posture, &solid.patch, of_sole)).fold(of_sole, f32::min)
}

fn ankle(retargeter: &Retargeter, posture: &Posture, side: Side) -> Vec3 {
    retargeter.target.posed_ankle(posture, side)
}

/// How far the hips are raised in each frame. They take the correction of the foot that bears the body, since a
/// straight leg would have to bend a long way to take it, and they sink where a leg could not reach otherwise.
fn hip_lifts(
    retargeter: &Retargeter,
    timeline: Timeline,
    gait: Gait,
    postures: &[Posture],
    corrections: &[Correction; 2],
) -> Vec<f32> {
    let body = &retargeter.target;
    let is_stiff = body.leg(Side::Left).lower.is_none();
    let mut lifts = Vec::new();
    for (frame, posture) in postures.iter().enumerate() {
        let rises = corrections.each_ref().map(|foot| foot.shifts[frame].y);
        let heights = [0, 1].map(|side| lowest(&body.sole(posture, &retargeter.target_soles[side])) + rises[side]);
        let on_left = fade(heights[0] - heights[1], -0.04 * body.leg_length, 0.04 * body.leg_length);
        // A body that lies or sits is borne by its trunk.
        let is_standing = 1.0 - fade(body.hip_centre(posture).y / body.leg_length, LOW_HIPS[0], LOW_HIPS[1]);
        let borne = (rises[0] * on_left + rises[1] * (1.0 - on_left)) * is_standing;
        // A leg without a knee cannot give way, so neither foot may be under the floor.
        lifts.push(if is_stiff { borne.max(rises[0] - heights[0]).max(rises[1] - heights[1]) } else { borne });
    }
    if is_stiff {
        return lifts;
    }
    // More than a little from step to step would be a bob that the source does not have, so the knees take that.
    let mut lifts = timeline.smoothed(&lifts, SETTLING);
    let steady = timeline.smoothed(&lifts, STEP_TIME);
    for (lift, steady) in lifts.iter_mut().zip(steady) {
        *lift = lift.max(steady - MOST_BOB * body.leg_length).min(steady + MOST_BOB * body.leg_length);
    }

    let straightening = |(frame, posture): (usize, &Posture)| {
        let ankles =
            Side::BOTH.map(|side| ankle(retargeter, posture, side).y + corrections[side as usize].shifts[frame].y);
        let nearness = corrections[0].nearness[frame].max(corrections[1].nearness[frame]);
        retargeter.moderation.rise(body, posture, ankles[0].min(ankles[1]) - lifts[frame], gait.calming > 0.0)
            * nearness
    };
    let rises: Vec<f32> = postures.iter().enumerate().map(straightening).collect();
    for (lift, rise) in lifts.iter_mut().zip(timeline.smoothed(&rises, SETTLING)) {
        *lift += rise;
    }

    let mut sinks = vec![0.0; postures.len()];
    for (frame, posture) in postures.iter().enumerate() {
        for side in Side::BOTH {
            let foot = &corrections[side as usize];
            let hip = posture.places[body.leg(side).upper];
            let swung = ankle(retargeter, posture, side);
            let longest = hip.distance(swung).max(STRAIGHTEST * body.anatomy().legs[side as usize].length);
            let wanted = hip + Vec3::Y * lifts[frame] - (swung + foot.shifts[frame]);
            let highest = (longest.powi(2) - wanted.with_y(0.0).length_squared()).max(0.0).sqrt();
            let sink = (wanted.y - highest).min(DEEPEST_SINK * body.leg_length) * foot.nearness[frame];
            sinks[frame] = sink.max(sinks[frame]);
        }
    }
    for (lift, sink) in lifts.iter_mut().zip(timeline.envelope(&sinks, SETTLING)) {
        *lift -= sink;
    }
    lifts
}

struct Foot<'a> {
    retargeter: &'a Retargeter,
    timeline: Timeline<'a>,
    side: Side,
    /// The source's soles and its poses.
    source: &'a [SolePoints],
    postures: &'a [Posture],
    runs: &'a [Range<usize>],
    /// What a planted foot moves with, if not with the source's.
    floor_velocity: Option<Vec3>,
}

impl Foot<'_> {
    fn correction(&self, postures: &[Posture], tuning: Tuning) -> Correction {
        let retargeter = self.retargeter;
        let body = &retargeter.target;
        let lengthening = |posture: &Posture| {
            let step = ankle(retargeter, posture, self.side) - posture.places[body.leg(self.side).upper];
            step.with_y(0.0) * (tuning.stride - 1.0)
        };
        let strides: Vec<Vec3> = postures.iter().map(lengthening).collect();
        let sole = |(posture, &stride): (&Posture, &Vec3)| {
            body.sole(posture, &retargeter.target_soles[self.side as usize]).map(|point| point + stride)
        };
        let soles: Vec<SolePoints> = postures.iter().zip(&strides).map(sole).collect();
        let mut is_down = vec![false; postures.len()];
        for run in self.runs {
            is_down[run.clone()].fill(true);
        }
        let down: Vec<f32> = is_down.iter().map(|&is_down| f32::from(is_down)).collect();
        let settled = self.timeline.smoothed(&down, SETTLING);
        let ankle = |(posture, &stride): (&Posture, &Vec3)| ankle(retargeter, posture, self.side) + stride;
        let ankles: Vec<Vec3> = postures.iter().zip(&strides).map(ankle).collect();
        // Following the source does no harm while a foot settles and lifts, but holding it to the floor would.
        let is_held: Vec<bool> =
            if self.floor_velocity.is_some() { is_down } else { settled.iter().map(|&share| share > 0.2).collect() };
        let slips = self.slips(&soles, &ankles, &is_held, tuning.stride);

        let mut correction = Correction { shifts: Vec::new(), nearness: Vec::new() };
        for frame in 0..postures.len() {
            let height = lowest(&self.source[frame]) * retargeter.scale();
            let nearness =
                fade(height.abs() / body.leg_length, LOW_FOOT, HIGH_FOOT) * is_on_floor(retargeter, &postures[frame]);
            let wanted = height.max(0.0) * (1.0 - settled[frame] * tuning.planting);
            let rise = (wanted - lowest(&soles[frame])) * nearness;
            correction.shifts.push(strides[frame] + slips[frame] * tuning.planting + Vec3::Y * rise);
            correction.nearness.push(nearness);
        }
        correction
    }

    /// How far the foot must be moved along the floor so that it slips no more than the source's.
    fn slips(&self, soles: &[SolePoints], ankles: &[Vec3], is_down: &[bool], stride: f32) -> Vec<Vec3> {
        let leg = self.retargeter.target.leg_length;
        let scale = self.retargeter.scale() * stride;
        let slip = |frame: usize| {
            let height = |point: usize| soles[frame][point].y.max(soles[frame + 1][point].y);
            let floor = (0..3).map(height).fold(f32::INFINITY, f32::min);
            let weights = [0, 1, 2].map(|point| ((floor - height(point)) / (BEARING * leg)).exp());
            let excess = |point: usize| {
                let seconds = self.timeline.times[frame + 1] - self.timeline.times[frame];
                let as_source = self.source[frame + 1][point] - self.source[frame][point];
                let wanted = self.floor_velocity.map_or(as_source, |velocity| velocity * seconds) * scale;
                (wanted - (soles[frame + 1][point] - soles[frame][point])) * weights[point]
            };
            let of_sole = (0..3).map(excess).sum::<Vec3>() / weights.iter().sum::<f32>();
            // A captured foot that lies flat wobbles about its ankle, and the ankle is what stands.
            let slope = |[heel, ball, _]: SolePoints| (ball - heel).normalize_or_zero().y.abs();
            let is_flat = fade(slope(self.source[frame]).min(slope(soles[frame])), FLAT_FOOT[0], FLAT_FOOT[1]);
            let source = &self.retargeter.source;
            let [from, to] = [frame, frame + 1]
                .map(|at| source.carried(&self.postures[at], source.leg(self.side).last(), source.ankle(self.side)));
            let of_ankle = (to - from) * scale - (ankles[frame + 1] - ankles[frame]);
            let follows_ankle = self.floor_velocity.is_none()
                && self.retargeter.target_soles[self.side as usize].ankle_height > LOW_ANKLE * leg;
            of_sole.lerp(of_ankle, is_flat * f32::from(follows_ankle)).with_y(0.0)
        };

        let mut shifts = self.timeline.steadied(is_down, slip, FARTHEST_SHIFT * leg);
        // A foot that is held firm and never lifted has no swing in which to get back to where the loop began.
        let is_pinned = self.floor_velocity.is_some() && !is_down.contains(&false);
        if !is_pinned {
            self.timeline.close(&mut shifts);
        }
        shifts
    }
}
