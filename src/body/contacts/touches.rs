//! When a hand lies on the head, the trunk or a leg, and where.

use std::ops::Range;

use glam::Vec3;

use super::contact::{Contact, Touched, lasts, runs_below};
use crate::base::math::fade;
use crate::body::anatomy::{Bearer, Part, Patch, Side, Solid};
use crate::body::posture::{Physique, Posture};
use crate::body::timeline::Timeline;

/// In statures: a hand that is nearer than this touches. Guessed flesh may be further out.
const NEAR: f32 = 0.016;
const NEAR_GUESSED: f32 = 0.024;
const LIFTING: f32 = 1.6;
/// It may be further out still under a palm whose normal has less than the first along its own, but not the second.
const UNDER_A_PALM: f32 = 0.022;
const TURNED_TO: [f32; 2] = [-0.7, -0.4];
/// In statures: a hand that is this near to the face touches that, whatever else it does.
const ON_THE_FACE: f32 = 0.005;
/// In statures: a touch that seems to leave less than this open is meant to be closed.
const CLOSED: f32 = 0.01;
/// In statures: the points of a hand that are this much further away than its nearest have little part in a touch.
const SPREAD: f32 = 0.006;
/// In statures a second: a hand that goes faster over the body only passes by.
const FASTEST: f32 = 0.22;
/// In seconds. A toy figure's hands are never far from its head and belly, so there a touch has to last longer.
const BRIEFEST: f32 = 0.12;
const BRIEFEST_OF_TOY: f32 = 0.4;
/// In radians: an arm hangs if it is bent by less than the first, and it and its thigh are within the second of the trunk's line.
const HANGING_BEND: f32 = 0.95;
const HANGING_ANGLE: f32 = 0.75;

/// Where a hand touches in one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// From the wrist to the skin that touches, on the axes of the upright space.
    pub from_wrist: Vec3,
    /// From the middle of the touched solid to the place, in halves of the solid's size, on the same axes.
    pub from_middle: Vec3,
    /// The solid's place among those of its part, and how many those are.
    pub solid: usize,
    pub solids: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Touch {
    pub contact: Contact,
    /// For each of its frames.
    pub places: Vec<Place>,
}

/// A hand against the nearest solid.
#[derive(Clone, Copy)]
struct Approach {
    part: Part,
    distance: f32,
    place: Place,
}

fn is_touchable(part: Part) -> bool {
    matches!(part, Part::Trunk | Part::Head | Part::Thigh(_) | Part::Shin(_))
}

/// `togetherness` says for each frame how much the hands hold one thing.
pub(crate) fn touches(body: &Physique, postures: &[Posture], timeline: Timeline, togetherness: &[f32]) -> Vec<Touch> {
    let solids = body.solids();
    let is_toy = solids.toy_share > 0.5;
    // Bare bones do not say how large a toy figure's head and belly are.
    if solids.are_guessed && is_toy {
        return Vec::new();
    }
    let near = solids.stature * if solids.are_guessed { NEAR_GUESSED } else { NEAR };
    let closed = if solids.are_guessed { near } else { CLOSED * solids.stature };
    let mut touches = Vec::new();
    for side in Side::BOTH {
        let bearer = Bearer::Hand(side);
        let Some(hand) = solids.patch(bearer) else { continue };
        let approaches: Vec<Option<Approach>> =
            postures.iter().map(|posture| nearest(body, posture, side, hand, LIFTING * near)).collect();
        let distance = |frame: usize| {
            let stays =
                |approach: &Approach| speed(body, postures, timeline, side, approach, frame) < FASTEST * solids.stature;
            approaches[frame].filter(stays).map_or(f32::INFINITY, |approach| approach.distance)
        };
        let distances: Vec<f32> = (0..postures.len()).map(distance).collect();
        let on_skin: Vec<bool> = approaches.iter().map(|it| it.is_some_and(|it| it.distance < closed)).collect();
        let mut runs = runs_below(&distances, near, LIFTING * near);
        runs.retain(|frames| {
            let holds_something = is_toy && togetherness[frames.clone()].iter().any(|&weight| weight > 0.5);
            // A slap is at rest for only a moment of its time on the skin.
            let (frames, briefest) =
                if is_toy { (frames.clone(), BRIEFEST_OF_TOY) } else { (slide(frames, &on_skin), BRIEFEST) };
            !holds_something && lasts(timeline.times, &frames, briefest) && frames.len() >= postures.len().min(3)
        });
        for frames in with_slides(&runs, &on_skin) {
            let run: Vec<Approach> = approaches[frames.clone()].iter().flatten().copied().collect();
            let mut start = frames.start;
            for stretch in run.chunk_by(|a, b| a.part == b.part) {
                let gaps = stretch.iter().map(|approach| (approach.distance - closed).max(0.0)).collect();
                let contact =
                    Contact { bearer, on: Touched::Body(stretch[0].part), frames: start..start + stretch.len(), gaps };
                touches.push(Touch { contact, places: stretch.iter().map(|approach| approach.place).collect() });
                start += stretch.len();
            }
        }
    }
    touches
}

/// A hand that has come to lie on the body touches it for as long as it slides over the skin, however fast.
fn slide(run: &Range<usize>, on_skin: &[bool]) -> Range<usize> {
    let before = on_skin[..run.start].iter().rev().take_while(|&&is_on| is_on).count();
    let after = on_skin[run.end..].iter().take_while(|&&is_on| is_on).count();
    run.start - before..run.end + after
}

fn with_slides(runs: &[Range<usize>], on_skin: &[bool]) -> Vec<Range<usize>> {
    let mut longer: Vec<Range<usize>> = Vec::new();
    for run in runs.iter().map(|run| slide(run, on_skin)) {
        match longer.last_mut() {
            Some(last) if last.end >= run.start => last.end = run.end,
            _ => longer.push(run),
        }
    }
    longer
}

/// How fast a hand goes over the solid that it is near.
fn speed(
    body: &Physique,
    postures: &[Posture],
    timeline: Timeline,
    side: Side,
    approach: &Approach,
    frame: usize,
) -> f32 {
    /// In seconds on each side, so that a capture's jitter does not count.
    const SPAN: f32 = 0.05;
    let Some(solid) = body.solids().of(approach.part).nth(approach.place.solid) else { return 0.0 };
    let span = timeline.radius(SPAN).max(1);
    let place = |step: isize| {
        let posture = &postures[timeline.frame(frame as isize + step)];
        let bone = solid.patch.bone;
        posture.turns[bone].conjugate() * (body.palm(posture, side) - posture.places[bone])
    };
    place(-span).distance(place(span)) / (2.0 * span as f32 * timeline.step()).max(f32::MIN_POSITIVE)
}

/// Hands that hang beside the thighs are near them, and do not touch them on purpose.
fn hangs(body: &Physique, posture: &Posture, side: Side) -> bool {
    let arm = body.arm(side);
    let leg = body.leg(side);
    let shoulder = posture.places[arm.upper];
    let wrist = body.posed_wrist(posture, side);
    let elbow = arm.lower.map_or(shoulder.midpoint(wrist), |elbow| posture.places[elbow]);
    let down = posture.places[leg.upper] - shoulder;
    let thigh = posture.turns[leg.upper] * (body.ankle(side) - body.places[leg.upper]);
    (elbow - shoulder).angle_between(wrist - elbow) < HANGING_BEND
        && [wrist - shoulder, thigh].iter().all(|limb| limb.angle_between(down) < HANGING_ANGLE)
}

/// How much further out than guessed flesh the skin is taken to be, for a palm that is turned to it.
fn doubt(body: &Physique, posture: &Posture, side: Side, solid: &Solid, normal: Vec3) -> f32 {
    if !body.solids().are_guessed || !matches!(solid.part, Part::Head | Part::Trunk) {
        return 0.0;
    }
    let palm = posture.turns[body.arm(side).last()] * body.direction(body.anatomy().hands[side as usize].facing);
    let away = palm.dot(posture.turns[solid.patch.bone] * normal);
    UNDER_A_PALM * body.solids().stature * fade(away, TURNED_TO[0], TURNED_TO[1])
}

/// A solid that a hand is near: how far from it each point of the hand is, and the nearest of them.
struct Near<'a> {
    solid: &'a Solid,
    distances: Vec<f32>,
    distance: f32,
}

/// The one that a hand means. Around the neck the solids span hollows, so being deep in one counts for nothing there,
/// and a hand on the face comes before a wrist on the chest.
fn touched<'a>(body: &Physique, near: Vec<Near<'a>>) -> Option<Near<'a>> {
    let solids = body.solids();
    let is_at_the_neck = !solids.are_guessed && near.len() > 1 && near.iter().any(|near| near.solid.part == Part::Head);
    let gap = |near: &Near| {
        if !is_at_the_neck {
            return near.distance;
        }
        let close = near.distances.iter().filter(|&&distance| distance < NEAR * solids.stature);
        let gap = close.map(|distance| distance.abs()).fold(f32::INFINITY, f32::min);
        if near.solid.part == Part::Head && gap < ON_THE_FACE * solids.stature { 0.0 } else { gap }
    };
    near.into_iter().map(|near| (gap(&near), near)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, near)| near)
}

fn nearest(body: &Physique, posture: &Posture, side: Side, hand: &Patch, reach: f32) -> Option<Approach> {
    if hangs(body, posture, side) {
        return None;
    }
    let solids = body.solids();
    let middle = body.carried(posture, hand.bone, hand.centre);
    let standing = |solid: &Solid, point: Vec3| body.uncarried(posture, solid.patch.bone, point);
    let mut points = Vec::new();
    let mut near = Vec::new();
    for solid in solids.all.iter().filter(|solid| is_touchable(solid.part)) {
        let middle = standing(solid, middle);
        let screen = solid.face_at(middle);
        let doubt = doubt(body, posture, side, solid, screen.normal);
        if screen.distance(middle) - doubt > hand.loose_radius() + reach {
            continue;
        }
        if points.is_empty() {
            points.extend(body.skin(posture, hand));
        }
        let distance = |&point: &Vec3| {
            let point = standing(solid, point);
            let face = if screen.distance(point) > 2.0 * reach { screen } else { solid.face_at(point) };
            face.distance(point) - doubt
        };
        let distances: Vec<f32> = points.iter().map(distance).collect();
        let distance = distances.iter().copied().fold(f32::INFINITY, f32::min);
        if distance < reach {
            near.push(Near { solid, distances, distance });
        }
    }

    let Near { solid, distances, distance } = touched(body, near)?;
    let weights = distances.iter().map(|other| ((distance - other) / (SPREAD * solids.stature)).exp());
    let point =
        points.iter().zip(weights.clone()).map(|(&point, weight)| point * weight).sum::<Vec3>() / weights.sum::<f32>();
    let in_halves = solid.axes.conjugate() * (standing(solid, point) - solid.centre) / solid.half_size;
    let place = Place {
        from_wrist: point - body.posed_wrist(posture, side),
        from_middle: posture.turns[solid.patch.bone] * solid.axes * in_halves,
        solid: solids.of(solid.part).position(|other| std::ptr::eq(other, solid))?,
        solids: solids.of(solid.part).count(),
    };
    Some(Approach { part: solid.part, distance, place })
}
