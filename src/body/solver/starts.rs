//! Solving one frame from several starts.
//!
//! Small steps stop at the first thing that is in the way, as a hand does at a shin on its way to the thigh. From
//! another start they may get there.

use glam::Vec3;

use super::dodge::Dodge;
use super::goal::Goal;
use super::linkage::Linkage;
use super::steps::Stepper;
use super::turns::Turns;
use crate::body::anatomy::Side;
use crate::body::posture::Posture;

/// How many starts there are besides the posture itself, and how many steps each gets.
const STARTS: usize = 12;
const STEPS: usize = 16;

/// Where the steps from one start have led.
pub(crate) struct Outcome {
    pub posture: Posture,
    /// What its turns cost, where turning a shoulder by a radian costs 1.
    pub effort: f32,
    turns: Turns,
}

/// The outcomes of starting with the arms of `sides` in various places, and from the `likely` postures. The first starts from
/// the posture as it is.
pub(crate) fn outcomes<'a>(
    linkage: &'a Linkage<'a>,
    posture: &'a Posture,
    sides: &'a [Side],
    goals: &'a [Goal<'a>],
    likely: Vec<Posture>,
) -> impl Iterator<Item = Outcome> + 'a {
    let mut stepper = Stepper::new(linkage);
    let none = vec![Vec3::ZERO; linkage.joints.len()];
    let likely = likely.into_iter().map(|start| corrections_to(linkage, posture, &start));
    let mixed = Dodge::mixed(STARTS).map(move |dodge| corrections_for(linkage, posture, sides, dodge));
    let starts = [none].into_iter().chain(likely).chain(mixed);
    starts.map(move |corrections| settled(&mut stepper, linkage, posture, goals, corrections))
}

/// The outcome of one start.
pub(crate) fn outcome_from<'a>(
    linkage: &'a Linkage<'a>,
    posture: &Posture,
    goals: &[Goal<'a>],
    start: &Posture,
) -> Outcome {
    settled(&mut Stepper::new(linkage), linkage, posture, goals, corrections_to(linkage, posture, start))
}

fn settled<'a>(
    stepper: &mut Stepper<'a>,
    linkage: &Linkage,
    posture: &Posture,
    goals: &[Goal<'a>],
    mut corrections: Vec<Vec3>,
) -> Outcome {
    stepper.solve(posture, goals, &vec![Vec3::ZERO; corrections.len()], &mut corrections, STEPS);
    let mut corrected = posture.clone();
    linkage.correct(&mut corrected, &corrections);
    let turns = Turns::of(linkage, posture, &corrections);
    Outcome { posture: corrected, effort: turns.effort(linkage), turns }
}

fn corrections_to(linkage: &Linkage, posture: &Posture, start: &Posture) -> Vec<Vec3> {
    Turns::between(linkage, posture, start).corrections(linkage, posture)
}

fn corrections_for(linkage: &Linkage, posture: &Posture, sides: &[Side], dodge: Dodge) -> Vec<Vec3> {
    let body = linkage.body;
    let mut corrections = vec![Vec3::ZERO; linkage.joints.len()];
    for &side in sides {
        let bones = body.arm(side).joints();
        let turns = dodge.turns(posture.turns[body.chest()], side, bones.map(|bone| posture.places[bone]));
        for (joint, correction) in linkage.joints.iter().zip(&mut corrections) {
            if let Some(place) = bones.iter().position(|&bone| bone == joint.bone) {
                *correction = [turns.shoulder, turns.elbow, turns.wrist][place].to_scaled_axis();
            }
        }
    }
    corrections
}

impl Outcome {
    /// Makes its turns in other frames, each by its share.
    pub fn spread(&self, linkage: &Linkage, shares: &[f32], postures: &mut [Posture]) {
        for (posture, &share) in postures.iter_mut().zip(shares).filter(|(_, share)| **share > 0.0) {
            self.turns.make(linkage, share, posture);
        }
    }
}
