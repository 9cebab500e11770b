//! Keys that bring a gun or a bow onto its line, and a shield to the front.

use glam::Vec3;

use super::arms;
use super::case::{Case, Proposal};
use crate::scene::Miss;
use crate::scene::document::check::Rule;
use crate::scene::fixes::Change;

/// For each attempt, the share of the turn that the shoulder takes. The wrist takes the rest.
const AT_THE_SHOULDER: [f32; 3] = [0.0, 0.5, 1.0];
/// No joint is turned further than this. A prop that needs more lies askew in the hand.
const WIDEST_TURN: f32 = 45.0_f32.to_radians();
/// The share of what `check` lets pass that a shield is left turned away by.
const SHIELDS_LEEWAY: f32 = 0.6;
/// The same: how far the keys may leave a weapon from where it is wanted.
const TOLERANCE: f32 = 0.15;

pub(super) fn pointed(case: &Case, attempt: usize) -> Option<Proposal> {
    let scene = case.scene;
    let finding = case.findings.first()?;
    let prop = scene.prop_named(&finding.subject).ok()?;
    let arm = scene.anatomy().arm(arms::holder(scene, &scene.evaluate(finding.moment), prop)?)?;
    let rule = finding.rule?;
    let allowed = case.threshold(rule).to_radians();
    let leeway = if rule == Rule::ShieldFacing { SHIELDS_LEEWAY * allowed } else { 0.0 };
    let misses: Vec<Miss> = scene.misses_by_frame(case.moment(0)).into_iter().filter(|it| it.prop == prop).collect();
    let needed = |&time: &f64| turn_at(&misses, time).map(|turn| turn - turn.clamp_length_max(leeway));
    let turns: Vec<Vec3> = case.times.iter().map(needed).collect::<Option<_>>()?;

    let share = *AT_THE_SHOULDER.get(attempt)?;
    let mut fixes = Vec::new();
    for (bone, share) in [(arm.upper, share), (arm.last(), 1.0 - share)] {
        if turns.iter().any(|turn| share * turn.length() > WIDEST_TURN) {
            return None;
        }
        let changes: Vec<Change> = turns.iter().map(|&turn| Change::turning(turn * share)).collect();
        fixes.extend(case.fitted(bone, &changes, TOLERANCE * allowed * case.reach(bone)));
    }
    Proposal::of(fixes)
}

/// Between the frames that are judged the turn goes evenly, and beyond them it stays, so that a recoil is kept.
fn turn_at(misses: &[Miss], time: f64) -> Option<Vec3> {
    let next = misses.partition_point(|miss| miss.moment.time <= time);
    let before = misses.get(next.saturating_sub(1))?;
    let after = misses.get(next).unwrap_or(before);
    let span = after.moment.time - before.moment.time;
    let share = if span > 0.0 { (time - before.moment.time) / span } else { 0.0 };
    Some(before.turn.lerp(after.turn, share as f32))
}
