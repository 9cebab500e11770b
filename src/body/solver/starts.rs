//! Solving one frame from several starts.
//!
//! Small steps stop at the first thing that is in the way, as a hand does at a shin on its way to the thigh. From
//! another start they may get there.

use glam::Vec3;

use super::dodge::Dodge;
use super::goal::Goal;
use super::linkage::{Joint, Linkage};
use super::steps::Stepper;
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
    /// For each joint, on its own axes.
    corrections: Vec<Vec3>,
}

/// The outcomes of starting with the arms of `sides` in various places, and in the `likely` ones. The first starts from
/// the posture as it is.
pub(crate) fn outcomes<'a>(
    linkage: &'a Linkage<'a>,
    posture: &'a Posture,
    sides: &'a [Side],
    goals: &'a [Goal<'a>],
    likely: Vec<Dodge>,
) -> impl Iterator<Item = Outcome> + 'a {
    let mut stepper = Stepper::new(linkage);
    let none = vec![Vec3::ZERO; linkage.joints.len()];
    let starts = [Dodge::default()].into_iter().chain(likely).chain(Dodge::mixed(STARTS));
    starts.map(move |dodge| {
        let mut corrections = corrections_for(linkage, posture, sides, dodge);
        stepper.solve(posture, goals, &none, &mut corrections, STEPS);
        let mut outcome = Outcome { posture: posture.clone(), effort: 0.0, corrections: Vec::new() };
        linkage.correct(&mut outcome.posture, &corrections);
        for (joint, correction) in linkage.joints.iter().zip(corrections) {
            outcome.effort += joint.stiffness * correction.length_squared();
            outcome.corrections.push(joint.own_axes(posture).conjugate() * correction);
        }
        outcome
    })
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
            let correction = |(joint, &own): (&Joint, &Vec3)| joint.own_axes(posture) * own * share;
            let corrections: Vec<Vec3> = linkage.joints.iter().zip(&self.corrections).map(correction).collect();
            linkage.correct(posture, &corrections);
        }
    }
}
