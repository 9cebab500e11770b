//! One attempt at a clip: the stances, and then the solver.

use glam::{Quat, Vec3};

use super::hindrances::Surroundings;
use super::posing::{Posed, Poser};
use super::rigid::wrapped;
use super::stance::line_of_fire;
use super::still::Still;
use super::trunk::MOST_YAW;
use super::weapon::Wielded;
use super::{clearance, goals, off_hand};
use crate::anim::Pose;
use crate::body::anatomy::{Side, Solid};
use crate::body::posture::{Physique, Posture};
use crate::body::solver::{Allowed, Dodge, Finish, Goal, Rigging, bake, floors_under, spread_jumps};
use crate::body::timeline::Timeline;
use crate::props::shape::Armament;

/// In heights: an off hand that the solver leaves this far from its place cannot reach it.
const OUT_OF_REACH: f32 = 0.015;
/// In seconds: how far it may lag in a swing besides, since the solver spreads a sudden correction.
const LAG: f32 = 0.03;
/// How often the solver goes over a clip at most. It spreads a sudden correction, and so leaves some of a fast move.
const MOST_PASSES: usize = 3;
/// A further pass is kept if it leaves no more than this share of what was buried.
const WORTH_A_PASS: f32 = 0.7;
/// A hand that could hold on for less than this share of the time does not try.
const WORTH_HOLDING: f32 = 0.4;
/// A free hand that goes this far with a gun or a bow is at work on it, and may touch it.
const AT_THE_WEAPON: f32 = 0.3;
/// In heights: how deep a toy's arms may press into its belly, so that both hands get to one weapon.
const AROUND_THE_BELLY: f32 = 0.018;

/// What a frame's clip allows, before anything is changed.
pub(super) struct Allowance {
    pub floor: f32,
    pub arms: [Allowed; 2],
    wrists: [f32; 2],
}

/// A clip in its stances, and after the solver.
#[derive(Clone)]
pub(super) struct Attempt {
    /// For each frame and weapon.
    pub stances: Vec<Vec<Option<Posed>>>,
    pub posed: Vec<Posture>,
    pub solved: Vec<Posture>,
    pub stills: Vec<Still>,
}

pub(super) struct Job<'a> {
    pub body: &'a Physique,
    pub timeline: Timeline<'a>,
    /// Empty, or one for each frame.
    targets: &'a [Vec3],
    gear: &'a [&'a Solid],
    pub allowances: Vec<Allowance>,
    /// The frames as the clip has them.
    plain: Vec<Posture>,
    /// The frame in which the hands hang lowest.
    calmest: Pose,
}

impl<'a> Job<'a> {
    /// `None` without frames.
    pub fn new(
        body: &'a Physique,
        timeline: Timeline<'a>,
        stills: &[Still],
        wielded: &[Wielded],
        targets: &'a [Vec3],
        gear: &'a [&'a Solid],
    ) -> Option<Self> {
        let plain: Vec<Posture> = stills.iter().map(|still| body.posture(&still.world)).collect();
        let floors = floors_under(body, &plain);
        let allowance = |(frame, posture): (usize, &Posture)| {
            let reaching = wielded.iter().map(|one| one.cues[frame].off_hand);
            let pressing = if body.is_cramped() { AROUND_THE_BELLY * reaching.fold(0.0, f32::max) } else { 0.0 };
            let floor = floors[frame];
            Allowance {
                floor,
                arms: Side::BOTH.map(|side| Allowed::by(body, posture, side, floor).at_least(body, pressing)),
                wrists: Side::BOTH.map(|side| goals::range_of_wrist(body, posture, side)),
            }
        };
        let calmest = stills.iter().min_by(|a, b| a.rise_of_hands(body).total_cmp(&b.rise_of_hands(body)))?;
        let allowances = plain.iter().enumerate().map(allowance).collect();
        Some(Self { body, timeline, targets, gear, allowances, plain, calmest: calmest.pose.clone() })
    }

    pub fn surroundings<'p>(
        &'p self,
        frame: usize,
        all: &'p [Wielded],
        one: &'p Wielded,
        posed: Option<&Posed>,
    ) -> Surroundings<'p> {
        let is_in_other_hand = |other: &&Wielded| other.weapon.side != one.weapon.side && other.cues[frame].is_in_hand;
        let other = all.iter().find(is_in_other_hand).map(|other| other.weapon);
        let is_handled = one.cues[frame].off_hand > 0.0
            || posed.map_or(one.weapon.shoots() && other.is_none(), |posed| posed.nearness > AT_THE_WEAPON);
        let is_drawn = other.is_none() && one.cues[frame].drawing * one.cues[frame].raised > 0.5;
        Surroundings {
            is_raised_bow: one.weapon.is(Armament::Bow) && one.cues[frame].raised > 0.5,
            string: one.weapon.string.as_ref().filter(|_| is_drawn),
            body: self.body,
            gear: self.gear,
            other,
            floor: self.allowances[frame].floor,
            is_handled,
        }
    }

    /// `dodges` are for each weapon and frame.
    pub fn attempt(&self, stills: &[Still], wielded: &[Wielded], dodges: &[Vec<Dodge>]) -> Attempt {
        let body = self.body;
        let mut stills = stills.to_vec();
        let about_turn = self.about_turn(&stills, wielded);
        let posed: Vec<Vec<Option<Posed>>> = stills
            .iter_mut()
            .enumerate()
            .map(|(frame, still)| self.pose(frame, still, wielded, dodges, about_turn))
            .collect();
        let before: Vec<Posture> = stills.iter().map(|still| body.posture(&still.world)).collect();
        let mut even = before.clone();
        spread_jumps(&Rigging::of(body).arms(&Side::BOTH), self.timeline, &self.plain, &mut even);
        let mut postures = self.solved(even.clone(), wielded, &posed);
        let mut burial = self.burial(&postures, wielded);
        for _ in 1..MOST_PASSES {
            let again = (burial > 0.0).then(|| self.solved(postures.clone(), wielded, &posed));
            let again = again.map(|again| (self.burial(&again, wielded), again));
            let Some((less, again)) = again.filter(|(less, _)| *less < WORTH_A_PASS * burial) else { break };
            burial = less;
            postures = again;
        }
        for frame in (0..stills.len()).filter(|&frame| wielded.iter().any(|one| one.cues[frame].moves_the_arm())) {
            self.take_over(&mut stills[frame], &before[frame], &postures[frame]);
        }
        Attempt { stances: posed, stills, posed: even, solved: postures }
    }

    /// One pass of the solver. `posed` is for each frame and weapon.
    fn solved(&self, mut postures: Vec<Posture>, all: &[Wielded], posed: &[Vec<Option<Posed>>]) -> Vec<Posture> {
        let linkage = Rigging::of(self.body).arms(&Side::BOTH);
        bake(&linkage, self.timeline, &mut postures, Finish::Exact, |frame, posture, goals| {
            self.add_goals(frame, posture, all, &posed[frame], goals);
        });
        postures
    }

    /// Those of one frame. `posed` is for each weapon.
    pub fn add_goals<'g>(
        &'g self,
        frame: usize,
        posture: &Posture,
        all: &'g [Wielded],
        posed: &[Option<Posed>],
        goals: &mut Vec<Goal<'g>>,
    ) {
        let body = self.body;
        let allowance = &self.allowances[frame];
        for (one, posed) in all.iter().zip(posed) {
            let Some(posed) = posed else { continue };
            let weapon = one.weapon;
            let cue = &one.cues[frame];
            let around = self.surroundings(frame, all, one, Some(posed));
            goals::keep_stance(body, weapon, cue, posed, posture, goals);
            goals::keep_other_hand(body, weapon, cue, posed, posture, goals);
            goals::keep_arm_behind_shield(body, weapon, posture, goals);
            if cue.is_in_hand {
                clearance::keep_clear(weapon, cue, around, posture, goals);
            }
            // The other arm may give way to the weapon too. If it has one of its own, that keeps it clear.
            for side in Side::BOTH.into_iter().filter(|&side| side == weapon.side || around.other.is_none()) {
                allowance.arms[side as usize].add_goals(body, goals);
                goals::spare_wrist(body, posture, side, allowance.wrists[side as usize], goals);
            }
        }
    }

    /// How far the whole body turns to a target that the spine alone cannot face. It is one turn for the whole clip,
    /// so the feet do not slide.
    fn about_turn(&self, stills: &[Still], wielded: &[Wielded]) -> f32 {
        let middle = stills.len() / 2;
        let Some(Wielded { cues, .. }) = wielded.iter().find(|one| one.cues[middle].at_target > 0.0) else {
            return 0.0;
        };
        let from = stills[middle].world.position(self.body.hips);
        let yaw =
            wrapped(line_of_fire(&cues[middle], self.targets.get(middle).copied(), from).x - cues[middle].bearing.x);
        yaw - yaw.clamp(-MOST_YAW, MOST_YAW)
    }

    fn pose(
        &self,
        frame: usize,
        still: &mut Still,
        wielded: &[Wielded],
        dodges: &[Vec<Dodge>],
        about_turn: f32,
    ) -> Vec<Option<Posed>> {
        let body = self.body;
        if about_turn != 0.0 {
            still.change(body, |posing| posing.turn(body.hips, Quat::from_rotation_y(about_turn)));
        }
        let held = || wielded.iter().filter(|one| one.cues[frame].is_in_hand);
        let mut has_turned = false;
        let mut posed = Vec::new();
        for Wielded { weapon, cues, .. } in wielded {
            let cue = &cues[frame];
            let is_other_hand_full = held().any(|other| other.weapon.side != weapon.side);
            let target = self.targets.get(frame).copied();
            let poser = Poser { body, weapon, cue, target, is_other_hand_full, calmest: &self.calmest };
            if weapon.is_long_gun() && cue.carrying > 0.0 {
                poser.steady_chest(still);
            }
            if cue.is_in_hand && weapon.shoots() && cue.raised > 0.0 && !has_turned {
                poser.turn_trunk(still, about_turn);
                has_turned = true;
            }
            posed.push(cue.moves_the_arm().then_some(poser));
        }
        posed.into_iter().zip(dodges).map(|(poser, dodges)| Some(poser?.move_arms(still, dodges[frame]))).collect()
    }

    /// Gives an attempt other postures of the arms.
    pub fn revise(&self, attempt: &mut Attempt, postures: Vec<Posture>) {
        for ((still, before), after) in attempt.stills.iter_mut().zip(&attempt.solved).zip(&postures) {
            if before.turns != after.turns {
                self.take_over(still, before, after);
            }
        }
        attempt.solved = postures;
    }

    /// Turns the arms of a frame as the solver has turned those of its posture.
    fn take_over(&self, still: &mut Still, before: &Posture, after: &Posture) {
        still.change(self.body, |posing| {
            for arm in Side::BOTH.map(|side| self.body.arm(side)) {
                let bones: Vec<_> = [arm.girdle, Some(arm.upper), arm.lower, arm.end].into_iter().flatten().collect();
                if bones.iter().all(|&bone| after.turns[bone] == before.turns[bone]) {
                    continue;
                }
                let change = |place: usize| after.turns[bones[place]] * before.turns[bones[place]].conjugate();
                for place in (0..bones.len()).rev() {
                    let above = place.checked_sub(1).map_or(Quat::IDENTITY, change);
                    posing.turn(bones[place], above.conjugate() * change(place));
                }
            }
        });
    }

    /// Whether the hand had to let go anywhere.
    pub fn let_go_out_of_reach(&self, corrected: &[Still], wielded: &mut Wielded) -> bool {
        let body = self.body;
        let Some(second) = wielded.weapon.second else { return false };
        let grip = |frame: isize| wielded.weapon.frame.in_world(body, &corrected[self.timeline.frame(frame)].world);
        let reaches = |frame: usize| {
            let [before, now, after] = [-1, 0, 1].map(|step| grip(frame as isize + step));
            let speed = before.place.distance(after.place) / (2.0 * self.timeline.step()).max(f32::EPSILON);
            let lag = if wielded.cues[frame].posed() == 0.0 { LAG * speed } else { 0.0 };
            second.gap(now, second.palm.in_world(body, &corrected[frame].world)) < OUT_OF_REACH * body.height() + lag
        };
        let wanted: Vec<bool> = wielded.cues.iter().map(|cue| cue.off_hand == 1.0).collect();
        let holds: Vec<bool> = (0..wanted.len()).map(|frame| wanted[frame] && reaches(frame)).collect();
        let mut holds = off_hand::settled(self.timeline, holds);
        if holds.iter().zip(&wanted).all(|(&holds, &wanted)| holds || !wanted) {
            return false;
        }
        let count = |frames: &[bool]| frames.iter().filter(|&&holds| holds).count() as f32;
        if count(&holds) < WORTH_HOLDING * count(&wanted) {
            holds.fill(false);
        }
        for (cue, weight) in wielded.cues.iter_mut().zip(off_hand::eased(self.timeline, &holds)) {
            cue.off_hand = cue.off_hand.min(weight);
        }
        true
    }
}
