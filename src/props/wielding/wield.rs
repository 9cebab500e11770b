//! Correcting a whole clip for the weapons in its hands.

use glam::{Quat, Vec3};

use super::hindrances::Surroundings;
use super::passing::Passing;
use super::posing::{MOST_YAW, Posed, Poser};
use super::rigid::wrapped;
use super::stance::line_of_fire;
use super::still::Still;
use super::weapon::Wielded;
use super::{clearance, goals, off_hand};
use crate::anim::Pose;
use crate::base::math::angle_between;
use crate::body::anatomy::{Side, Solid};
use crate::body::posture::{Physique, Posture};
use crate::body::solver::{self, Dodge, Finish, Passage, Rigging, bake, depth_of_arm, floor_under, keep_arm_clear};
use crate::body::timeline::Timeline;

/// In heights: an off hand that the solver leaves this far from its place cannot reach it.
const OUT_OF_REACH: f32 = 0.015;
/// In heights: a weapon that the solver leaves this deep has to pass the body on another side.
const BURIED: f32 = 0.006;
/// How often the solver goes over a clip at most. It spreads a sudden correction, and so leaves some of a fast move.
const MOST_PASSES: usize = 3;
/// A further pass is kept if it leaves no more than this share of what was buried.
const WORTH_A_PASS: f32 = 0.7;
/// In radians a second: an arm that turns faster than this jerks. Each radian too many counts as this depth in heights.
const FASTEST: f32 = 18.0;
const JERK: f32 = 0.06;
/// A hand that could hold on for less than this share of the time does not try.
const WORTH_HOLDING: f32 = 0.4;

/// What a frame's clip allows, before anything is changed.
struct Allowance {
    floor: f32,
    depths: [f32; 2],
    wrists: [f32; 2],
}

/// A clip in its stances, and after the solver.
#[derive(Clone)]
struct Attempt {
    posed: Vec<Posture>,
    solved: Vec<Posture>,
    stills: Vec<Still>,
}

struct Job<'a> {
    body: &'a Physique,
    timeline: Timeline<'a>,
    /// Empty, or one for each frame.
    targets: &'a [Vec3],
    gear: &'a [&'a Solid],
    allowances: Vec<Allowance>,
    /// The frame in which the hands hang lowest.
    calmest: Pose,
}

/// Corrects the frames of a clip. `gear` is what the body wears and carries. Where an off hand has to let go, its cues say so afterwards.
pub(crate) fn wield(
    body: &Physique,
    timeline: Timeline,
    stills: &mut [Still],
    wielded: &mut [Wielded],
    targets: &[Vec3],
    gear: &[&Solid],
) {
    let allowance = |still: &Still| {
        let posture = body.posture(&still.world);
        Allowance {
            floor: floor_under(body, &posture),
            depths: Side::BOTH.map(|side| depth_of_arm(body, &posture, side)),
            wrists: Side::BOTH.map(|side| goals::range_of_wrist(body, &posture, side)),
        }
    };
    let Some(calmest) = stills.iter().min_by(|a, b| a.rise_of_hands(body).total_cmp(&b.rise_of_hands(body))) else {
        return;
    };
    let allowances = stills.iter().map(allowance).collect();
    let job = Job { body, timeline, targets, gear, allowances, calmest: calmest.pose.clone() };
    let mut dodges = vec![vec![Dodge::default(); stills.len()]; wielded.len()];
    let mut attempt = job.attempt(stills, wielded, &dodges);
    // One weapon at a time, so that the second sees where the first has gone.
    for (place, one) in wielded.iter().enumerate() {
        if job.is_buried(&attempt, wielded, one) {
            let mut others = dodges.clone();
            others[place] = solver::dodges(timeline, &job.passings(&attempt.posed, wielded, one));
            let another = job.attempt(stills, wielded, &others);
            if job.harm(&another, wielded) < job.harm(&attempt, wielded) {
                attempt = another;
                dodges = others;
            }
        }
    }
    let mut has_let_go = false;
    for one in wielded.iter_mut().filter(|one| one.may_let_go) {
        has_let_go |= job.let_go_out_of_reach(&attempt.stills, one);
    }
    if has_let_go {
        attempt = job.attempt(stills, wielded, &dodges);
    }
    // The solver may have taken a weapon back in. One that needs no second hand and no aim can be moved once more.
    for one in wielded.iter().filter(|one| one.cues.iter().all(|cue| cue.off_hand == 0.0 && cue.raised == 0.0)) {
        if job.is_buried(&attempt, wielded, one) {
            let another = job.dodged(&attempt, wielded, one);
            if job.harm(&another, wielded) < job.harm(&attempt, wielded) {
                attempt = another;
            }
        }
    }
    let mut corrected = attempt.stills;
    for (frame, still) in corrected.iter_mut().enumerate() {
        for one in wielded.iter().filter(|one| one.cues[frame].is_in_hand && !one.cues[frame].is_steady) {
            clearance::lift_off_floor(body, one.weapon, job.allowances[frame].floor, still);
        }
    }
    stills.swap_with_slice(&mut corrected);
}

impl Job<'_> {
    fn surroundings<'p>(&'p self, frame: usize, all: &'p [Wielded], one: &Wielded) -> Surroundings<'p> {
        let is_in_other_hand = |other: &&Wielded| other.weapon.side != one.weapon.side && other.cues[frame].is_in_hand;
        let other = all.iter().find(is_in_other_hand).map(|other| other.weapon);
        let is_handled = one.cues[frame].off_hand > 0.0 || one.weapon.shoots() && other.is_none();
        Surroundings { body: self.body, gear: self.gear, other, floor: self.allowances[frame].floor, is_handled }
    }

    fn passings<'p>(&'p self, postures: &'p [Posture], all: &'p [Wielded], one: &'p Wielded) -> Vec<Passing<'p>> {
        let passing =
            |(frame, posture)| Passing::new(one.weapon, &one.cues[frame], self.surroundings(frame, all, one), posture);
        postures.iter().enumerate().map(passing).collect()
    }

    /// For each frame, how deep a weapon is.
    fn depths<'p>(
        &'p self,
        postures: &'p [Posture],
        all: &'p [Wielded],
        one: &'p Wielded,
    ) -> impl Iterator<Item = f32> {
        self.passings(postures, all, one).into_iter().map(|frame| frame.depth(Dodge::default()))
    }

    /// How badly the weapons are buried in a whole clip. It is zero if none shows.
    fn burial(&self, postures: &[Posture], all: &[Wielded]) -> f32 {
        let depths = all.iter().flat_map(|one| self.depths(postures, all, one));
        depths.map(|depth| (depth - BURIED / 2.0).max(0.0).powi(2)).sum()
    }

    fn is_buried(&self, attempt: &Attempt, all: &[Wielded], one: &Wielded) -> bool {
        self.depths(&attempt.solved, all, one).any(|depth| depth > BURIED)
    }

    /// The burial, and what it counts as that the arms jerk.
    fn harm(&self, attempt: &Attempt, all: &[Wielded]) -> f32 {
        let mut harm = self.burial(&attempt.solved, all);
        for bone in all.iter().flat_map(|one| self.body.arm(one.weapon.side).joints()) {
            for pair in attempt.solved.windows(2) {
                let excess = angle_between(pair[0].turns[bone], pair[1].turns[bone]) - FASTEST * self.timeline.step();
                harm += (JERK * excess.max(0.0)).powi(2);
            }
        }
        harm
    }

    /// An attempt with a weapon's arm moved clear afterwards.
    fn dodged(&self, attempt: &Attempt, all: &[Wielded], one: &Wielded) -> Attempt {
        let mut dodged = attempt.clone();
        let dodges = solver::dodges(self.timeline, &self.passings(&attempt.solved, all, one));
        for (frame, dodge) in dodges.into_iter().enumerate() {
            if dodge != Dodge::default() && one.cues[frame].moves_the_arm() {
                dodged.stills[frame].dodge(self.body, one.weapon.side, dodge);
                dodged.solved[frame] = self.body.posture(&dodged.stills[frame].world);
            }
        }
        dodged
    }

    /// `dodges` are for each weapon and frame.
    fn attempt(&self, stills: &[Still], wielded: &[Wielded], dodges: &[Vec<Dodge>]) -> Attempt {
        let body = self.body;
        let mut stills = stills.to_vec();
        let about_turn = self.about_turn(&stills, wielded);
        let posed: Vec<Vec<Option<Posed>>> = stills
            .iter_mut()
            .enumerate()
            .map(|(frame, still)| self.pose(frame, still, wielded, dodges, about_turn))
            .collect();
        let before: Vec<Posture> = stills.iter().map(|still| body.posture(&still.world)).collect();
        let mut postures = self.solved(before.clone(), wielded, &posed);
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
        Attempt { stills, posed: before, solved: postures }
    }

    /// One pass of the solver. `posed` is for each frame and weapon.
    fn solved(&self, mut postures: Vec<Posture>, all: &[Wielded], posed: &[Vec<Option<Posed>>]) -> Vec<Posture> {
        let body = self.body;
        let linkage = Rigging::of(body).arms(false);
        bake(&linkage, self.timeline, &mut postures, Finish::Exact, |frame, posture, goals| {
            let allowance = &self.allowances[frame];
            for (one, posed) in all.iter().zip(&posed[frame]) {
                let Some(posed) = posed else { continue };
                let weapon = one.weapon;
                let cue = &one.cues[frame];
                let is_handled = cue.off_hand > 0.0 || posed.nearness > 0.0;
                let around = Surroundings { is_handled, ..self.surroundings(frame, all, one) };
                goals::keep_stance(body, weapon, cue, posed, posture, goals);
                goals::keep_other_hand(body, weapon, cue, posed, posture, goals);
                goals::keep_arm_behind_shield(body, weapon, posture, goals);
                if cue.is_in_hand {
                    clearance::keep_clear(weapon, cue, around, posture, goals);
                }
                // The other arm may give way to the weapon too. If it has one of its own, that keeps it clear.
                for side in Side::BOTH.into_iter().filter(|&side| side == weapon.side || around.other.is_none()) {
                    keep_arm_clear(body, side, allowance.depths[side as usize], goals);
                    goals::spare_wrist(body, posture, side, allowance.wrists[side as usize], goals);
                }
            }
        });
        postures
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
            if cue.is_in_hand && weapon.shoots() && cue.raised > 0.0 && !has_turned {
                poser.turn_trunk(still, about_turn);
                has_turned = true;
            }
            posed.push(cue.moves_the_arm().then_some(poser));
        }
        posed.into_iter().zip(dodges).map(|(poser, dodges)| Some(poser?.move_arms(still, dodges[frame]))).collect()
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
    fn let_go_out_of_reach(&self, corrected: &[Still], wielded: &mut Wielded) -> bool {
        let body = self.body;
        let Some(second) = wielded.weapon.second else { return false };
        let reaches = |still: &Still| {
            let [weapon, palm] = [wielded.weapon.frame, second.palm].map(|rider| rider.in_world(body, &still.world));
            second.stretch.distance(weapon.inverse().point(palm.place)) < OUT_OF_REACH * body.height()
        };
        let wanted: Vec<bool> = wielded.cues.iter().map(|cue| cue.off_hand == 1.0).collect();
        let holds: Vec<bool> = corrected.iter().zip(&wanted).map(|(still, &wanted)| wanted && reaches(still)).collect();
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
