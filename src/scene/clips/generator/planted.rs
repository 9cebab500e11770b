//! A walk whose feet stand still on the floor. Each foot is put where its step has it, and the leg bends to it.
//!
//! Everything is in the figure's space, in which the body faces +Z and walks on the spot while the floor slides back.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::rig::{Rig, carry};
use crate::anim::compose::World;
use crate::anim::ik::Posing;
use crate::anim::procedural::Figure;
use crate::asset::NodeId;
use crate::base::math::nearest_rotation;
use crate::base::math::smoothstep;
use crate::body::anatomy::SurveyedLeg;
use crate::body::anatomy::rolling_outline;
use crate::body::anatomy::{Anatomy, Spot, Survey, underside};

const GRAVITY: f32 = 9.81;
/// Alexander's rule for walking animals: a stride covers 2.3 leg lengths times the Froude number to the power of 0.3.
const STRIDE_FACTOR: f32 = 2.3;
const STRIDE_POWER: f32 = 0.3;
/// Between these Froude numbers a walk becomes a run.
const RUNNING: [f32; 2] = [0.35, 1.2];
/// The share of a stride for which a foot is down: walking in two beats, in four, and running.
const DOWN_WALKING: f32 = 0.62;
const DOWN_IN_FOUR_BEATS: f32 = 0.72;
const DOWN_RUNNING: f32 = 0.33;
/// The farthest that the floor carries a foot, in leg lengths. A foot that rolls from heel to toe adds to the reach.
const SWEEP_OF_FOOT: f32 = 0.88;
const SWEEP_OF_HOOF: f32 = 0.65;
/// How high a foot is lifted, in leg lengths: walking and running.
const LIFT: [f32; 2] = [0.07, 0.24];
/// In parts of the height: a swinging foot stays this far above the floor, but for this share of the swing at each end.
const CLEARANCE: f32 = 0.011;
const CLEARING: f32 = 0.12;
/// A foot lands with its toes this many degrees up, and leaves with its heel this many up.
const HEEL_STRIKE: f32 = 16.0;
const TOE_OFF: f32 = 48.0;
/// A hoof or a paw rolls by this share of those angles.
const HOOF_ROLL: f32 = 0.4;
/// The shares of its time on the floor between which a foot is flat.
const FLAT: [f32; 2] = [0.15, 0.6];
/// A knee that locks straight would snap.
const STRAIGHTEST: f32 = 0.995;
/// A leg that is nearly straight has no side to bend to, and is first bent forwards by this many degrees.
const FIRST_BEND: f32 = 40.0;
/// The body's height is worked out at this many points of a stride, and smoothed over this many on each side.
const SAMPLES: usize = 64;
const SMOOTHING: usize = 3;

#[derive(Debug)]
struct Leg {
    hip: NodeId,
    knee: NodeId,
    /// `None` where the shin itself stands on the floor.
    foot: Option<Joint>,
    toes: Option<Joint>,
    /// The ankle, or the end of the shin.
    end: Spot,
    /// From the hip over the knee to `end`.
    length: f32,
    is_straight: bool,
    /// Where `end` is when the foot is flat under the body, and the points that the foot then rolls over.
    home: Vec3,
    heel: Vec3,
    ball: Vec3,
    /// 1 for a foot, and less for a hoof.
    roll: f32,
    /// The vertices that are lowest at some angle of the foot.
    outline: Vec<Spot>,
    /// The share of the stride at which it lands.
    lands: f32,
}

/// A bone, and how it is turned when the body stands.
#[derive(Clone, Copy, Debug)]
struct Joint {
    node: NodeId,
    standing: Quat,
}

/// Where a foot is in its step.
struct Step {
    end: Vec3,
    /// In radians; positive raises the heel.
    pitch: f32,
    toe_pitch: f32,
    /// The height that no part of it may be below.
    floor: f32,
}

#[derive(Debug)]
pub(super) struct PlantedWalk {
    legs: Vec<Leg>,
    /// The height of the soles.
    ground: f32,
    /// The distance that a whole cycle covers.
    pub stride: f32,
    /// The share of a cycle for which a foot is down.
    down: f32,
    lift: f32,
    clearance: f32,
    /// How far the body sinks so that every foot is in reach, at even steps of the cycle.
    sinking: Vec<f32>,
}

impl PlantedWalk {
    /// `None` if a leg has no knee. `lift` scales how high the feet are raised.
    pub fn new(
        anatomy: &Anatomy,
        survey: &Survey,
        rig: &Rig,
        figure: &Figure,
        speed: f32,
        in_four_beats: bool,
        lift: f32,
    ) -> Option<Self> {
        let points: Vec<_> = rig.legs.iter().map(|bones| foot_points(anatomy, survey, bones)).collect();
        let ground = points.iter().flatten().map(|spot| spot.position(&survey.world).y).reduce(f32::min)?;
        let mut legs = Vec::new();
        for ((bones, points), measured) in rig.legs.iter().zip(&points).zip(&figure.legs) {
            let is_hind = measured.hip.z < figure.hips().z;
            // The leg of phase 1 is farthest ahead a quarter into the cycle, as in the library's walk.
            let lands = (2.0 - measured.phase) / 4.0 + if in_four_beats && is_hind { 0.25 } else { 0.0 };
            legs.push(Leg::new(anatomy, survey, bones, points, ground, lands)?);
        }
        let froude = speed * speed / (GRAVITY * figure.leg_length);
        let running = smoothstep((froude - RUNNING[0]) / (RUNNING[1] - RUNNING[0]));
        let walking = if in_four_beats { DOWN_IN_FOUR_BEATS } else { DOWN_WALKING };
        let down = walking + (DOWN_RUNNING - walking) * running;
        let widest = |leg: &Leg| {
            (survey.position(leg.hip).y - ground).min(leg.length + leg.home.y - ground)
                * if leg.roll < 1.0 { SWEEP_OF_HOOF } else { SWEEP_OF_FOOT }
        };
        let widest = legs.iter().map(widest).reduce(f32::min).filter(|&widest| widest > 0.0)?;
        // Front and hind feet that swing towards each other have only the room between them.
        let widest =
            figure.gait.foot_gap.filter(|_| !in_four_beats).map_or(widest, |gap| gap.clamp(widest / 2.0, widest));
        let stride = (STRIDE_FACTOR * froude.powf(STRIDE_POWER) * figure.leg_length).min(widest / down);
        let shortest = legs.iter().map(|leg| leg.length).fold(f32::INFINITY, f32::min);
        let lift = lift * shortest * (LIFT[0] + (LIFT[1] - LIFT[0]) * running);
        Some(Self {
            legs,
            ground,
            stride,
            down,
            lift,
            clearance: (CLEARANCE * survey.height).min(lift),
            sinking: Vec::new(),
        })
    }

    /// The shares of the cycle at which [`PlantedWalk::measure`] needs the body.
    pub fn cycles() -> impl Iterator<Item = f32> {
        (0..SAMPLES).map(|sample| sample as f32 / SAMPLES as f32)
    }

    /// Works out how far the body has to sink, given its poses before planting.
    pub fn measure(&mut self, bodies: &[World]) {
        let mut needed = Vec::new();
        for (cycle, world) in Self::cycles().zip(bodies) {
            let short_by = |leg: &Leg| {
                let down_to_end = world.position(leg.hip) - self.step(leg, cycle).end;
                let upright = (STRAIGHTEST * leg.length).powi(2) - down_to_end.with_y(0.0).length_squared();
                down_to_end.y - upright.max(0.0).sqrt()
            };
            needed.push(self.legs.iter().map(short_by).fold(0.0, f32::max));
        }
        // A mean of the largest values around each sample is smooth, and nowhere less than what is needed.
        let around =
            |sample: usize| (0..=2 * SMOOTHING).map(move |offset| (sample + SAMPLES + offset - SMOOTHING) % SAMPLES);
        let largest: Vec<f32> =
            (0..SAMPLES).map(|sample| around(sample).map(|other| needed[other]).fold(0.0, f32::max)).collect();
        let mean = |sample: usize| around(sample).map(|other| largest[other]).sum::<f32>() / (2 * SMOOTHING + 1) as f32;
        self.sinking = (0..SAMPLES).map(mean).collect();
    }

    /// Lowers the body, and bends each leg to its foot.
    pub fn apply(&self, posing: &mut Posing, rig: &Rig, cycle: f32) {
        let place = cycle.rem_euclid(1.0) * SAMPLES as f32;
        let [before, after] = [0, 1].map(|next| self.sinking[(place as usize + next) % SAMPLES]);
        rig.shift_body(posing, Vec3::NEG_Y * (before + (after - before) * place.fract()));
        for leg in &self.legs {
            if leg.is_straight {
                posing.turn(leg.knee, Quat::from_rotation_x(FIRST_BEND.to_radians()));
            }
            let mut step = self.step(leg, cycle);
            // A foot is no box, and a shin without one tilts, so what is lowest is only known once it is there.
            for _ in 0..4 {
                leg.put(posing, &step);
                let lowest = leg.outline.iter().map(|spot| spot.position(posing.world).y).fold(f32::INFINITY, f32::min);
                if lowest >= step.floor - 1e-5 * leg.length {
                    break;
                }
                step.end.y += step.floor - lowest;
            }
        }
    }

    fn step(&self, leg: &Leg, cycle: f32) -> Step {
        let since_landing = (cycle - leg.lands).rem_euclid(1.0);
        let sweep = self.stride * self.down;
        // Short steps roll less.
        let roll = leg.roll * (sweep / (SWEEP_OF_HOOF * leg.length)).min(1.0);
        let heel_strike = -HEEL_STRIKE.to_radians() * roll;
        let toe_off = TOE_OFF.to_radians() * roll;
        // The heel rises sooner than the toes fall, so a foot reaches farther back than ahead.
        let front = sweep * (0.5 - 0.05 * roll);
        let (ahead, lift, pitch, toes_flat) = if since_landing < self.down {
            let share = since_landing / self.down;
            let landing = 1.0 - smoothstep(share / FLAT[0]);
            let leaving = ((share - FLAT[1]) / (1.0 - FLAT[1])).max(0.0).powi(2);
            (front - sweep * share, 0.0, heel_strike * landing + toe_off * leaving, 1.0)
        } else {
            let share = (since_landing - self.down) / (1.0 - self.down);
            // Seen from the floor, the foot starts and ends at rest.
            let ahead = front - sweep + self.stride * (smoothstep(share) - (1.0 - self.down) * share);
            let overshoot = 0.35 * (TAU * share).sin().max(0.0) * (1.0 - share);
            let pitch = toe_off * (1.0 + overshoot) + (heel_strike - toe_off) * smoothstep(share);
            (ahead, self.lift * (PI * share.powf(0.8)).sin().max(0.0).powf(1.5), pitch, 1.0 - smoothstep(share * 2.5))
        };
        let pivot = if pitch > 0.0 { leg.ball } else { leg.heel };
        let rolled = pivot + Quat::from_rotation_x(pitch) * (leg.home - pivot);
        let toe_pitch = pitch - pitch.max(0.0) * toes_flat;
        let from_floor = (since_landing - self.down).min(1.0 - since_landing) / (1.0 - self.down);
        let floor = self.ground + self.clearance * smoothstep(from_floor / CLEARING);
        Step { end: rolled + Vec3::new(0.0, lift, ahead), pitch, toe_pitch, floor }
    }
}

impl Leg {
    fn new(
        anatomy: &Anatomy,
        survey: &Survey,
        bones: &SurveyedLeg,
        points: &[Spot],
        ground: f32,
        lands: f32,
    ) -> Option<Self> {
        let world = &survey.world;
        let knee = bones.knee?;
        let foot = bones.ankle.or(bones.loose_foot);
        let hip_place = survey.position(bones.hip);
        let knee_place = survey.position(knee);
        let places: Vec<Vec3> = points.iter().map(|spot| spot.position(world)).collect();
        let lowest = places.iter().map(|place| place.y).reduce(f32::min)?;
        let sole = underside(&places, (hip_place.y - lowest).abs());
        let end = foot.map_or(sole.centre().with_y(lowest), |foot| survey.position(foot));
        // The joints of a bare skeleton have no heel.
        let heel = end.with_y(lowest).with_z(if places.len() > 8 { sole.min.z } else { sole.min.z.min(end.z) });
        let is_foot = foot.is_some() && sole.max.z - heel.z > 0.8 * (end.y - lowest);
        let toes = anatomy.legs.iter().find(|leg| leg.limb.upper == bones.hip).and_then(|leg| leg.toes);
        let toes = toes.filter(|&toes| is_foot && survey.position(toes).z > end.z && survey.position(toes).y < end.y);
        let ball = toes.map_or(heel.with_z(sole.max.z), |toes| survey.position(toes));

        // A person stands with the feet apart and walks with them under the hips. An animal walks as it stands.
        let is_humanoid = anatomy.roles.is_some();
        let narrowed = if is_humanoid && end.x.abs() > hip_place.x.abs() { 0.7 } else { 0.0 };
        let centred = if is_humanoid { 1.0 } else { 0.5 };
        let shift = Vec3::new((hip_place.x - end.x) * narrowed, ground - lowest, (hip_place.z - end.z) * centred);
        let joint =
            |node: NodeId| Joint { node, standing: nearest_rotation(world.nodes[node].matrix3).unwrap_or_default() };
        let bend = (knee_place - hip_place).angle_between(end - knee_place).to_degrees();
        Some(Self {
            hip: bones.hip,
            knee,
            foot: foot.map(joint),
            toes: toes.map(joint),
            end: Spot::new(world, bones.ankle.unwrap_or(knee), end),
            length: hip_place.distance(knee_place) + knee_place.distance(end),
            is_straight: is_humanoid || bend < FIRST_BEND / 4.0,
            home: end + shift,
            heel: heel + shift,
            ball: ball + shift,
            roll: if is_foot {
                1.0
            } else if foot.is_some() {
                HOOF_ROLL
            } else {
                0.0
            },
            outline: rolling_outline(points, &places),
            lands,
        })
    }

    fn put(&self, posing: &mut Posing, step: &Step) {
        posing.reach([self.hip, self.knee], |posing| self.end.position(posing.world), step.end, Vec3::Z);
        for (joint, pitch) in [(self.foot, step.pitch), (self.toes, step.toe_pitch)] {
            let Some(Joint { node, standing }) = joint else { continue };
            let now = nearest_rotation(posing.world.nodes[node].matrix3).unwrap_or_default();
            posing.turn(node, Quat::from_rotation_x(pitch) * standing * now.conjugate());
        }
        if let Some(foot) = self.foot.filter(|foot| foot.node != self.end.node) {
            let offset = self.end.position(posing.world) - posing.world.position(foot.node);
            carry(posing, foot.node, Quat::IDENTITY, Vec3::ZERO, offset);
        }
    }
}

/// The vertices of the end of a leg, or the origins of its last bones if it has none.
fn foot_points(anatomy: &Anatomy, survey: &Survey, bones: &SurveyedLeg) -> Vec<Spot> {
    let tops: Vec<NodeId> =
        [bones.ankle.or(bones.loose_foot), bones.knee, Some(bones.hip)].into_iter().flatten().collect();
    anatomy.skin_below(survey.asset, &tops)
}
