//! A second try for the hands that the least turns have left short of what they should touch.
//!
//! One frame of the touch is solved from several starts, with more effort. If any gets much nearer, the whole touch makes
//! that move, and is also solved again from there. The best of those is kept.

use super::arms::{Effort, Handwork};
use crate::base::math::angle_between;
use crate::body::anatomy::{Bearer, Part, Side};
use crate::body::contacts::{self, Contact, Touched, hovering, is_buried};
use crate::body::posture::Posture;
use crate::body::solver::{self, Linkage, Outcome, outcome_from, outcomes};

/// In heights: a hand that is further than this from the skin has missed it.
const MISSED: f32 = 0.012;
/// In heights: one that touches further than this from its place, as on the other side of the body, has missed that.
const SAME_GESTURE: f32 = 0.03;
/// Nearer than that, being off its place counts for this share of being off the skin.
const OFF_ITS_PLACE: f32 = 0.3;
/// In heights: how far a touch may give way for the hands to meet.
const GIVING_WAY: f32 = 0.05;
/// In heights: the most that the solids are taken to stand out from the skin.
const MOST_PRESSING: f32 = 0.04;
/// In heights: how much further out an arm tries to stay, if all starts have left it under the skin.
const CAUTIONS: [f32; 2] = [0.006, 0.012];
/// In heights: how far beyond its place a hand starts.
const BEYOND: [f32; 2] = [0.03, 0.1];
/// The effort that closing a gap of one height is worth, where turning a shoulder by a radian costs 1.
const WORTH: f32 = 60.0;
/// A try is kept if it leaves less than this share of the miss, which is measured in about so many frames.
const BETTER: f32 = 0.8;
const MEASURED_FRAMES: usize = 8;
/// In radians a second: nor may it turn an arm faster than this, unless the clip does.
const FASTEST: f32 = 13.0;
/// In seconds: a briefer touch is not worth a large move.
const BRIEFEST: f32 = 0.3;
/// In seconds on each side: how long the arm takes to make one, quickly and slowly.
const MOVING: [f32; 2] = [0.25, 0.45];

pub(super) fn try_harder(handwork: &Handwork, postures: &mut [Posture]) {
    for contact in handwork.touches.iter().map(|touch| &touch.contact).chain(handwork.clasps) {
        if let Some(mut trial) = (Reach { handwork, contact }).second_try(postures) {
            postures.swap_with_slice(&mut trial);
        }
    }
}

/// A touch or a clasp.
struct Reach<'a> {
    handwork: &'a Handwork<'a>,
    contact: &'a Contact,
}

/// How a hand misses, in heights.
#[derive(Clone, Copy, Default)]
struct Miss {
    off_solid: f32,
    off_skin: f32,
    off_place: f32,
}

impl Miss {
    fn size(self) -> f32 {
        self.off_solid.max(self.off_skin).max(self.off_place - SAME_GESTURE) + OFF_ITS_PLACE * self.off_place
    }

    fn shows(self) -> bool {
        self.off_solid.max(self.off_skin).max(self.off_place) > MISSED
    }
}

impl<'a> Reach<'a> {
    /// The arms that take part.
    fn sides(&self) -> &'static [Side] {
        match (self.contact.on, self.contact.bearer) {
            (Touched::Body(Part::Hand(_)), _) => &Side::BOTH,
            (_, Bearer::Hand(Side::Left)) => &[Side::Left],
            _ => &[Side::Right],
        }
    }

    fn miss(&self, frame: usize, posture: &Posture) -> Miss {
        let body = self.handwork.rigging.body;
        let in_heights = |length: f32| length.max(0.0) / body.height();
        let &[side] = self.sides() else {
            let scale = body.solids().stature / self.handwork.ground.source.solids().stature;
            let gap = contacts::gap(body, posture) - self.contact.gap_at(frame).unwrap_or(0.0) * scale;
            return Miss { off_solid: in_heights(gap), ..Miss::default() };
        };
        let Some(landing) = self.handwork.landing(frame, posture, side) else { return Miss::default() };
        let nearest = landing.where_the_hand_is(body, posture, side);
        let hovering = hovering(body, posture, side, MOST_PRESSING * body.height());
        Miss {
            off_solid: in_heights(nearest.map_or(0.0, |nearest| nearest.off_skin(body, posture, side))),
            off_skin: in_heights(hovering.map_or(0.0, |gap| gap - landing.gap)),
            off_place: in_heights(landing.miss(body, posture, side)),
        }
    }

    fn mean_miss(&self, postures: &[Posture]) -> f32 {
        let frames = self.contact.frames.clone().step_by(self.contact.frames.len().div_ceil(MEASURED_FRAMES));
        frames.clone().map(|frame| self.miss(frame, &postures[frame]).size()).sum::<f32>() / frames.len() as f32
    }

    /// `None` if there is no need for one, or it leads nowhere.
    fn second_try(&self, postures: &[Posture]) -> Option<Vec<Posture>> {
        let timeline = self.handwork.ground.timeline;
        let frames = &self.contact.frames;
        let middle = frames.start.midpoint(frames.end);
        let lasts = frames.len() as f32 * timeline.step() >= BRIEFEST || frames.len() == postures.len();
        let miss = lasts.then(|| self.miss(middle, &postures[middle])).filter(|miss| miss.shows())?;
        let linkage = self.handwork.rigging.arms(self.sides());
        let pressing = (miss.off_skin - miss.off_solid).max(0.0);
        let (handwork, outcome) = self.best_outcome(&linkage, pressing, middle, &postures[middle])?;
        self.best_trial(&handwork, &linkage, &outcome, postures)
    }

    /// The clip with an outcome's move made during the whole touch, if that is better.
    fn best_trial(
        &self,
        handwork: &Handwork,
        linkage: &Linkage,
        outcome: &Outcome,
        postures: &[Posture],
    ) -> Option<Vec<Posture>> {
        let timeline = handwork.ground.timeline;
        let frames = &self.contact.frames;
        let during: Vec<bool> = (0..postures.len()).map(|frame| frames.contains(&frame)).collect();
        let shares: Vec<f32> = during.iter().map(|&is_during| f32::from(is_during)).collect();
        let fastest = (FASTEST * timeline.step()).max(self.longest_step(postures));
        let hoped_for = self.miss(frames.start.midpoint(frames.end), &outcome.posture).size() + MISSED / 2.0;
        let mut least = self.acceptable(self.mean_miss(postures));
        let mut best = None;
        for seconds in MOVING {
            let mut was_too_fast = false;
            for solves_again in [false, true] {
                let mut trial = postures.to_vec();
                outcome.spread(linkage, &timeline.envelope(&shares, seconds), &mut trial);
                let around = timeline.widened(&during, 2.0 * seconds);
                match solves_again {
                    true => handwork.correct(linkage, &around, Effort::Strained, &mut trial),
                    false => handwork.free(&around, &mut trial),
                };
                let miss = self.mean_miss(&trial) + self.spoilt(postures, &trial);
                if miss >= least {
                    continue;
                }
                if self.longest_step(&trial) > fastest {
                    was_too_fast = true;
                } else if miss < hoped_for {
                    return Some(trial);
                } else {
                    least = BETTER * miss;
                    best = Some(trial);
                }
            }
            if !was_too_fast {
                break;
            }
        }
        best
    }

    /// How much further the hands of a clasp are from the body in a trial, where they should touch that too.
    fn spoilt(&self, before: &[Posture], trial: &[Posture]) -> f32 {
        let own = &self.contact.frames;
        let overlaps = |other: &&Contact| other.frames.start < own.end && own.start < other.frames.end;
        let touches = self.handwork.touches.iter().map(|touch| &touch.contact).filter(|_| self.sides().len() == 2);
        let growth = |contact: &Contact| {
            let other = Reach { contact, ..*self };
            (other.mean_miss(trial) - other.mean_miss(before) - GIVING_WAY).max(0.0)
        };
        touches.filter(overlaps).map(growth).sum()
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

    /// Postures with the hand beyond its place, from which it comes back to the skin from outside.
    fn beyond_its_place(&self, frame: usize, posture: &Posture) -> Vec<Posture> {
        let rigging = self.handwork.rigging;
        let body = rigging.body;
        let &[side] = self.sides() else { return Vec::new() };
        let Some(landing) = self.handwork.landing(frame, posture, side) else { return Vec::new() };
        let arm = body.arm(side);
        let wrist = body.posed_wrist(posture, side);
        let bulge = posture.turns[arm.upper] * rigging.elbow_directions[side as usize];
        let outwards = posture.turns[landing.solid.patch.bone] * landing.skin.normal * body.height();
        let reached = |beyond: f32| {
            let mut reached = posture.clone();
            solver::reach(&mut reached, arm, wrist, wrist + landing.way + outwards * beyond, bulge);
            reached
        };
        BEYOND.map(reached).to_vec()
    }

    /// The handwork with arms that may go deeper into the solids by some heights.
    fn pressing(&self, heights: f32) -> Handwork<'a> {
        Handwork { pressing: heights * self.handwork.rigging.body.height(), ..*self.handwork }
    }

    /// Of the outcomes that come near enough and leave no arm in the body, the one that is most worth its effort, with
    /// the handwork that has led to it.
    fn best_outcome(
        &self,
        linkage: &Linkage,
        pressing: f32,
        frame: usize,
        posture: &Posture,
    ) -> Option<(Handwork<'a>, Outcome)> {
        let body = self.handwork.rigging.body;
        let before = self.miss(frame, posture).size();
        let costed = |outcome: Outcome| {
            let miss = (outcome.effort < WORTH * before).then(|| self.miss(frame, &outcome.posture).size())?;
            let cost = outcome.effort + WORTH * miss;
            (cost < WORTH * before && miss < self.acceptable(before)).then_some((cost, outcome))
        };
        let is_free = |outcome: &Outcome| !self.sides().iter().any(|&side| is_buried(body, &outcome.posture, side));

        let handwork = self.pressing(pressing);
        let goals = handwork.goals(frame, posture, Effort::Strained);
        let likely = self.beyond_its_place(frame, posture);
        let mut all: Vec<(f32, Outcome)> =
            outcomes(linkage, posture, self.sides(), &goals, likely).filter_map(costed).collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(place) = all.iter().position(|(_, outcome)| is_free(outcome)) {
            return Some((handwork, all.swap_remove(place).1));
        }
        let (_, buried) = all.first()?;
        CAUTIONS.into_iter().find_map(|caution| {
            let handwork = self.pressing(pressing - caution);
            let goals = handwork.goals(frame, posture, Effort::Strained);
            let (_, outcome) = costed(outcome_from(linkage, posture, &goals, &buried.posture))?;
            is_free(&outcome).then_some((handwork, outcome))
        })
    }
}
