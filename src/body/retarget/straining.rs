//! A second try for the hands that the least turns have left short of what they should touch.
//!
//! One frame of the touch is solved from several starts, with more effort. If any gets much nearer, the whole touch is
//! solved again from that.

use super::arms::{Effort, Handwork};
use crate::base::math::{angle_between, arc};
use crate::body::anatomy::{Bearer, Part, Side};
use crate::body::contacts::{self, Contact, Touched, is_buried};
use crate::body::posture::Posture;
use crate::body::solver::{Dodge, Linkage, Outcome, outcomes};

/// In heights: a hand that is further than this from the skin has missed it.
const MISSED: f32 = 0.012;
/// In heights: one that touches further than this from its place, as on the other side of the body, has missed that.
const SAME_GESTURE: f32 = 0.03;
/// In heights: how far beyond its place a hand starts.
const BEYOND: [f32; 2] = [0.03, 0.1];
/// The effort that closing a gap of one height is worth, where turning a shoulder by a radian costs 1.
const WORTH: f32 = 60.0;
/// A try is kept if it leaves less than this share of the miss, which is measured in about so many frames.
const BETTER: f32 = 0.8;
const MEASURED_FRAMES: usize = 8;
/// In radians a second: nor may it turn an arm faster than this, unless the clip does.
const FASTEST: f32 = 13.0;
/// In seconds: a briefer touch is not worth a large move, and the arm takes the second on each side to make one.
const BRIEFEST: f32 = 0.3;
const MOVING: f32 = 0.25;

pub(super) fn try_harder(handwork: &Handwork, postures: &mut [Posture]) {
    for contact in handwork.touches.iter().map(|touch| &touch.contact).chain(handwork.clasps) {
        let reach = Reach { handwork, contact };
        if let Some(mut trial) = reach.second_try(postures).filter(|trial| reach.is_better(trial, postures)) {
            postures.swap_with_slice(&mut trial);
        }
    }
}

/// A touch or a clasp.
struct Reach<'a> {
    handwork: &'a Handwork<'a>,
    contact: &'a Contact,
}

impl Reach<'_> {
    /// The arms that take part.
    fn sides(&self) -> &'static [Side] {
        match (self.contact.on, self.contact.bearer) {
            (Touched::Body(Part::Hand(_)), _) => &Side::BOTH,
            (_, Bearer::Hand(Side::Left)) => &[Side::Left],
            _ => &[Side::Right],
        }
    }

    /// In heights: how far from touching a posture is.
    fn miss(&self, frame: usize, posture: &Posture) -> f32 {
        let body = self.handwork.rigging.body;
        let miss = if let &[side] = self.sides() {
            let Some(landing) = self.handwork.landing(frame, posture, side) else { return 0.0 };
            let nearest = landing.where_the_hand_is(body, posture, side);
            let astray = landing.miss(body, posture, side) - SAME_GESTURE * body.height();
            nearest.map_or(0.0, |nearest| nearest.off_skin(body, posture, side)).max(astray)
        } else {
            let scale = body.solids().stature / self.handwork.ground.source.solids().stature;
            contacts::gap(body, posture) - self.contact.gap_at(frame).unwrap_or(0.0) * scale
        };
        miss.max(0.0) / body.height()
    }

    /// `None` if there is no need for one, or no start leads anywhere.
    fn second_try(&self, postures: &[Posture]) -> Option<Vec<Posture>> {
        let timeline = self.handwork.ground.timeline;
        let frames = &self.contact.frames;
        let middle = frames.start.midpoint(frames.end);
        let lasts = frames.len() as f32 * timeline.step() >= BRIEFEST || frames.len() == postures.len();
        if !lasts || self.miss(middle, &postures[middle]) < MISSED {
            return None;
        }
        let linkage = self.handwork.rigging.arms(self.sides());
        let outcome = self.best_outcome(&linkage, middle, &postures[middle])?;
        let during: Vec<bool> = (0..postures.len()).map(|frame| frames.contains(&frame)).collect();
        let shares: Vec<f32> = during.iter().map(|&is_during| f32::from(is_during)).collect();
        let mut trial = postures.to_vec();
        outcome.spread(&linkage, &timeline.envelope(&shares, MOVING), &mut trial);
        self.handwork.correct(&linkage, &timeline.widened(&during, 2.0 * MOVING), Effort::Strained, &mut trial);
        Some(trial)
    }

    fn is_better(&self, trial: &[Posture], before: &[Posture]) -> bool {
        let frames = self.contact.frames.clone().step_by(self.contact.frames.len().div_ceil(MEASURED_FRAMES));
        let mean_miss = |postures: &[Posture]| {
            frames.clone().map(|frame| self.miss(frame, &postures[frame])).sum::<f32>() / frames.len() as f32
        };
        let fastest = (FASTEST * self.handwork.ground.timeline.step()).max(self.longest_step(before));
        mean_miss(trial) < self.acceptable(mean_miss(before)) && self.longest_step(trial) <= fastest
    }

    /// The miss that a try may leave of one. Hands that do not meet had better stay as the clip has them.
    fn acceptable(&self, miss: f32) -> f32 {
        if self.sides().len() == 2 { MISSED.min(BETTER * miss) } else { BETTER * miss }
    }

    /// In radians: the most that a joint of its arms turns from one frame to the next.
    fn longest_step(&self, postures: &[Posture]) -> f32 {
        let bones = self.sides().iter().flat_map(|&side| self.handwork.rigging.body.arm(side).joints());
        let steps = |bone| postures.windows(2).map(move |pair| angle_between(pair[0].turns[bone], pair[1].turns[bone]));
        bones.flat_map(steps).fold(0.0, f32::max)
    }

    /// Swings of the arm that take a hand to its place and beyond, so that it comes back to the skin from outside.
    fn swings_to_place(&self, frame: usize, posture: &Posture) -> Vec<Dodge> {
        let body = self.handwork.rigging.body;
        let &[side] = self.sides() else { return Vec::new() };
        let Some(landing) = self.handwork.landing(frame, posture, side) else { return Vec::new() };
        let hand = landing.point - posture.places[body.arm(side).upper];
        let outwards = posture.turns[landing.solid.patch.bone] * landing.skin.normal * body.height();
        let swing = |beyond: f32| arc(hand, hand + landing.way + outwards * beyond);
        BEYOND.map(|beyond| Dodge::swing(posture.turns[body.chest()], swing(beyond))).to_vec()
    }

    /// Of the outcomes that come near enough and leave no arm in the body, the one that is most worth its effort.
    fn best_outcome(&self, linkage: &Linkage, frame: usize, posture: &Posture) -> Option<Outcome> {
        let body = self.handwork.rigging.body;
        let goals = self.handwork.goals(frame, posture, Effort::Strained);
        let before = self.miss(frame, posture);
        let mut least = WORTH * before;
        let mut best = None;
        for outcome in outcomes(linkage, posture, self.sides(), &goals, self.swings_to_place(frame, posture)) {
            let miss = self.miss(frame, &outcome.posture);
            let cost = outcome.effort + WORTH * miss;
            let is_free = || !self.sides().iter().any(|&side| is_buried(body, &outcome.posture, side));
            if cost < least && miss < self.acceptable(before) && is_free() {
                least = cost;
                best = Some(outcome);
            }
        }
        best
    }
}
