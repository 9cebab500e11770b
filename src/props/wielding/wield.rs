//! Correcting a whole clip for the weapons in its hands.

use glam::{Quat, Vec3};

use super::cue::Cue;
use super::dodging::{self, Dodge, Passing};
use super::posing::{MOST_YAW, Posed, Poser};
use super::rigid::wrapped;
use super::stance::line_of_fire;
use super::still::Still;
use super::weapon::Wielded;
use super::{clearance, goals, off_hand};
use crate::body::anatomy::Side;
use crate::body::posture::{Physique, Posture};
use crate::body::solver::{Finish, Rigging, bake};
use crate::body::timeline::Timeline;

/// In heights: an off hand that the solver leaves this far from its place cannot reach it.
const OUT_OF_REACH: f32 = 0.015;
/// In heights: a weapon that the solver leaves this deep has to pass the body on another side.
const BURIED: f32 = 0.01;
/// A hand that could hold on for less than this share of the time does not try.
const WORTH_HOLDING: f32 = 0.4;

/// What a frame's clip allows, before anything is changed.
struct Allowance {
    floor: f32,
    depths: [f32; 2],
    wrists: [f32; 2],
}

/// A clip in its stances, and after the solver.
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
    allowances: Vec<Allowance>,
}

/// Corrects the frames of a clip. Where an off hand has to let go, its cues say so afterwards.
pub(crate) fn wield(
    body: &Physique,
    timeline: Timeline,
    stills: &mut [Still],
    wielded: &mut [Wielded],
    targets: &[Vec3],
) {
    let allowance = |still: &Still| {
        let posture = body.posture(&still.world);
        Allowance {
            floor: clearance::floor_under(body, &posture),
            depths: Side::BOTH.map(|side| clearance::depth_of_arm(body, &posture, side)),
            wrists: Side::BOTH.map(|side| goals::range_of_wrist(body, &posture, side)),
        }
    };
    let job = Job { body, timeline, targets, allowances: stills.iter().map(allowance).collect() };
    let mut dodges = vec![vec![Dodge::default(); stills.len()]; wielded.len()];
    let mut attempt = job.attempt(stills, wielded, &dodges);
    let depths = job.depths(&attempt.solved, wielded);
    if depths.iter().any(|&depth| depth > BURIED) {
        let mut others = dodges.clone();
        for ((others, one), _) in others.iter_mut().zip(&*wielded).zip(&depths).filter(|(_, depth)| **depth > BURIED) {
            *others = dodging::dodges(timeline, &job.passings(&attempt.posed, one));
        }
        let another = job.attempt(stills, wielded, &others);
        if job.depths(&another.solved, wielded).iter().sum::<f32>() < depths.iter().sum::<f32>() {
            attempt = another;
            dodges = others;
        }
    }
    let mut corrected = attempt.stills;
    let mut has_let_go = false;
    for one in wielded.iter_mut().filter(|one| one.may_let_go) {
        has_let_go |= job.let_go_out_of_reach(&corrected, one);
    }
    if has_let_go {
        corrected = job.attempt(stills, wielded, &dodges).stills;
    }
    for (frame, still) in corrected.iter_mut().enumerate() {
        for one in wielded.iter().filter(|one| one.cues[frame].is_in_hand && !one.cues[frame].is_steady) {
            clearance::lift_off_floor(body, one.weapon, job.allowances[frame].floor, still);
        }
    }
    stills.swap_with_slice(&mut corrected);
}

impl Job<'_> {
    fn passings<'p>(&'p self, postures: &'p [Posture], wielded: &'p Wielded) -> Vec<Passing<'p>> {
        let frames = postures.iter().zip(&wielded.cues).zip(&self.allowances);
        let passing = |((posture, cue), allowance): ((&'p Posture, &'p Cue), &Allowance)| Passing {
            body: self.body,
            weapon: wielded.weapon,
            posture,
            cue,
            floor: allowance.floor,
        };
        frames.map(passing).collect()
    }

    /// For each weapon, the deepest that it gets.
    fn depths(&self, postures: &[Posture], wielded: &[Wielded]) -> Vec<f32> {
        let deepest =
            |one| self.passings(postures, one).iter().map(|frame| frame.depth(Dodge::default())).fold(0.0, f32::max);
        wielded.iter().map(deepest).collect()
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
        let mut postures = before.clone();
        let linkage = Rigging::of(body).arms(false);
        bake(&linkage, self.timeline, &mut postures, Finish::Exact, |frame, posture, goals| {
            let allowance = &self.allowances[frame];
            for (Wielded { weapon, cues, .. }, posed) in wielded.iter().zip(&posed[frame]) {
                let Some(posed) = posed else { continue };
                let cue = &cues[frame];
                let is_handled = cue.off_hand > 0.0 || posed.nearness > 0.0;
                goals::keep_stance(body, weapon, cue, posed, posture, goals);
                goals::keep_other_hand(body, weapon, cue, posed, posture, goals);
                clearance::keep_clear(body, weapon, (cue, is_handled), allowance.floor, goals);
                for side in Side::BOTH.into_iter().filter(|&side| side == weapon.side || is_handled) {
                    clearance::keep_arm_clear(body, side, allowance.depths[side as usize], goals);
                    goals::spare_wrist(body, posture, side, allowance.wrists[side as usize], goals);
                }
            }
        });
        // The solver gets an arm ready for what is to come, but an empty hand has no reason to leave the clip.
        for frame in (0..stills.len()).filter(|&frame| wielded.iter().any(|one| one.cues[frame].is_in_hand)) {
            self.take_over(&mut stills[frame], &before[frame], &postures[frame]);
        }
        Attempt { stills, posed: before, solved: postures }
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
            let poser = Poser { body, weapon, cue, target: self.targets.get(frame).copied(), is_other_hand_full };
            if cue.is_in_hand && weapon.shoots() && cue.raised > 0.0 && !has_turned {
                poser.turn_trunk(still, about_turn);
                has_turned = true;
            }
            posed.push(cue.is_in_hand.then_some(poser));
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
