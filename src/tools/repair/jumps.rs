//! Bridges over pops and flips, and the closing of a loop.

use std::collections::BTreeMap;

use super::case::{Case, Proposal};
use crate::asset::NodeId;
use crate::scene::ClipOrigin;
use crate::scene::document::{Fix, FixKey};
use crate::tools::audit::{self, Jump};

/// In seconds: a bone that flips back within this time was wrong in between.
const LONGEST_FLIP: f64 = 0.6;
/// In seconds on each side: over how long a flip that stays is spread, and by how much each attempt widens a bridge.
const SPREADING: f64 = 0.1;
/// A jump within this many frames of an end of its clip leaves a stray pose there, such as a T.
const STRAY_FRAMES: usize = 2;
/// If so many bones jump in the same frame or two, the whole pose is wrong.
const FEWEST_OF_A_POSE: usize = 8;
/// Over how many seconds each attempt closes a loop.
const CLOSINGS: [f64; 3] = [0.3, 0.8, 0.12];

fn is_keyed(case: &Case) -> bool {
    !matches!(case.clip().origin, ClipOrigin::Blend | ClipOrigin::Procedural)
}

pub(super) fn bridges(case: &Case, attempt: usize) -> Option<Proposal> {
    let jumps = audit::all_jumps(case.scene, case.body, case.moment(0), &case.times);
    let mut bones_of = BTreeMap::<[isize; 2], Vec<NodeId>>::new();
    for of_bone in jumps.chunk_by(|a, b| a.bone == b.bone).filter(|_| is_keyed(case)) {
        for ends in sound_ends(case, of_bone, (attempt * case.steps_in(SPREADING)) as isize) {
            bones_of.entry(ends).or_default().push(of_bone[0].bone);
        }
    }
    let mut fixes = Vec::new();
    for (ends, bones) in bones_of {
        let keys = ends.map(|step| {
            let within = step.clamp(0, case.last() as isize);
            FixKey::at(case.frame_number(within as usize) + (step - within) as f64)
        });
        let bridge = |bone: Option<NodeId>| Fix { bridge: true, ..case.fix(bone, keys.to_vec()) };
        let is_at_an_end = ends[0] < 0 || ends[1] > case.last() as isize;
        let is_brief = ends[1] - ends[0] <= 1 + STRAY_FRAMES as isize;
        if is_at_an_end && bones.len() > 1 || is_brief && bones.len() >= FEWEST_OF_A_POSE {
            fixes.push(bridge(None));
        } else {
            fixes.extend(bones.into_iter().map(Some).map(bridge));
        }
    }
    Proposal::of(fixes)
}

/// The steps on both sides of each bad stretch of one bone. A step beyond the clip means that it has no such side.
fn sound_ends(case: &Case, jumps: &[Jump], widening: isize) -> Vec<[isize; 2]> {
    let last = case.last() as isize;
    let spread = case.steps_in(SPREADING) as isize;
    let mut jumps = jumps.to_vec();
    jumps.sort_by_key(|jump| jump.frame);
    let mut stretches: Vec<[isize; 2]> = Vec::new();
    for jump in &jumps {
        let arrival = jump.frame as isize;
        if stretches.last().is_some_and(|&[_, end]| arrival <= end) {
            continue;
        }
        let later = jump.frame + 1..=jump.frame + case.steps_in(LONGEST_FLIP);
        let way_back = jumps.iter().find(|other| later.contains(&other.frame) && !other.comes_back);
        let [start, end] = match way_back {
            _ if jump.comes_back => [arrival - 1, arrival + 1],
            Some(back) => [arrival - 1, back.frame as isize],
            None if jump.frame <= STRAY_FRAMES => [-1, arrival],
            None if jump.frame + STRAY_FRAMES > case.last() => [arrival - 1, last + 1],
            None => [(arrival - 1 - spread).max(0), (arrival + spread).min(last)],
        };
        let start = (start - widening).max(start.min(0));
        let end = (end + widening).min(end.max(last));
        match stretches.last_mut() {
            Some([_, before]) if start < *before => *before = end,
            _ => stretches.push([start, end]),
        }
    }
    stretches
}

pub(super) fn closed_loop(case: &Case, attempt: usize) -> Option<Proposal> {
    let length = (case.clip().duration * case.clip().fps).floor();
    let frames = (case.steps_in(*CLOSINGS.get(attempt)?) as f64).min(length);
    // The end must not be eased into a capture's opening T.
    let opening = Some(case.scene.stray_opening(case.id)).filter(|&steps| steps > 0);
    let keys = opening.map(|steps| vec![FixKey::at(case.frame_number(0) - 1.0), FixKey::at(case.frame_number(steps))]);
    let fixes = keys.map(|keys| Fix { bridge: true, ..case.fix(None, keys) }).into_iter().collect();
    (is_keyed(case) && frames > 0.0).then_some(Proposal { fixes, close_loop: Some(frames), offset: None })
}
