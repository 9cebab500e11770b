//! The corrections of a whole clip.
//!
//! Each frame is solved, the corrections (and not the motion) are smoothed, and each frame is solved again from
//! there, over ever shorter times. So a limb gets ready for a contact before it comes. Where the clip is calm, the
//! result is smoothed once more.

use glam::Vec3;

use super::calm::calmness;
use super::goal::Goal;
use super::linkage::{Joint, Linkage};
use super::steps::Stepper;
use crate::base::math::angle_between;
use crate::body::posture::Posture;
use crate::body::timeline::Timeline;

/// In seconds on each side: the first smoothing. Each later one is shorter by a factor.
const WIDEST_SMOOTHING: f32 = 0.2;
const NARROWING: f32 = 0.3;
/// In seconds: the first pass is smoothed so widely that it needs a frame only this often.
const FIRST_SPACING: f32 = 0.065;
/// How many steps a frame gets with nothing to start from, in the first pass, and in each later one.
const COLD_STEPS: usize = 12;
const FIRST_STEPS: usize = 4;
const LATER_STEPS: usize = 3;
/// In radians a second: a correction that changes faster than this is a jerk.
const FASTEST: f32 = 6.5;
/// The same across the seam of a loop, where it comes again and again.
const FASTEST_AT_SEAM: f32 = 2.0;
/// In seconds on each side: over how long a jerk is spread.
const SPREADING: f32 = 0.07;
/// How often it is spread and solved again, and how often at most it is spread in all. If the goals keep asking for
/// it, as when an arm is caught between the floor and the head, they are given up for those few frames.
const SOLVED_SPREADS: usize = 4;
const MOST_SPREADS: usize = 10;
/// In seconds on each side: how far corrections are smoothed while it is calm.
const STEADYING: f32 = 0.25;
/// About how many goals a frame has, and for how many frames they are kept from one pass to the next.
const USUAL_GOALS: usize = 80;
const MOST_KEPT_LISTS: usize = 4096;
/// In radians: a smaller correction is none.
const NEGLIGIBLE: f32 = 1e-4;
/// In radians: a loop whose joints end nearer than this to where they began ends on its first frame.
const SAME_TURN: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finish {
    /// Smooth, and only near the goals. Enough to see where limbs will come to lie.
    Rough,
    Exact,
    /// Exact, for postures that are on the right side of everything already, and have to stay there.
    InPlace,
    /// Exact even where that takes a jerk, as it may when cloth strikes the floor.
    Limp,
}

/// Corrects a clip's postures. `goals` adds those of a frame to a list.
pub(crate) fn bake<'a>(
    linkage: &'a Linkage<'a>,
    timeline: Timeline,
    postures: &mut [Posture],
    finish: Finish,
    goals: impl Fn(usize, &Posture, &mut Vec<Goal<'a>>),
) {
    let joints = linkage.joints.len();
    let mut stepper = Stepper::new(linkage);
    let mut lists: Vec<Option<Vec<Goal>>> = vec![None; postures.len()];
    let mut solve = |frame: usize, wanted: &[Vec3], corrections: &mut [Vec3], steps: usize| {
        let list = lists[frame].get_or_insert_with(|| {
            let mut list = Vec::with_capacity(USUAL_GOALS);
            goals(frame, &postures[frame], &mut list);
            list
        });
        stepper.solve(&postures[frame], list, wanted, corrections, steps);
        if frame >= MOST_KEPT_LISTS {
            lists[frame] = None;
        }
        for correction in corrections.iter_mut().filter(|correction| correction.length() < NEGLIGIBLE) {
            *correction = Vec3::ZERO;
        }
    };

    // Each frame starts from the one before, and so stays on that side of what it has to go around.
    let spacing = timeline.radius(FIRST_SPACING).max(1) as usize;
    let none = vec![Vec3::ZERO; joints];
    let mut corrections = vec![none.clone(); postures.len()];
    for frame in 0..postures.len() {
        let is_solved = frame % spacing == 0 || frame + 1 == postures.len();
        if frame > 0 && !(is_solved && finish == Finish::InPlace) {
            corrections[frame] = corrections[frame - 1].clone();
        }
        if is_solved {
            solve(frame, &none, &mut corrections[frame], if frame == 0 { COLD_STEPS } else { FIRST_STEPS });
        }
    }
    if corrections.iter().all(|frame| *frame == none) {
        return;
    }

    let calmness = calmness(linkage.body, timeline, postures);
    let later_steps = if finish == Finish::Limp { COLD_STEPS } else { LATER_STEPS };
    let mut seconds = WIDEST_SMOOTHING;
    loop {
        corrections = smoothed(linkage, timeline, postures, &corrections, seconds);
        if finish == Finish::Rough {
            break;
        }
        for frame in 0..postures.len() {
            // What is calm is smoothed widely in the end, and so needs no more frames than the first pass.
            if calmness[frame] == 1.0 && frame % spacing != 0 {
                corrections[frame] = corrections[frame - 1].clone();
            } else {
                solve(frame, &corrections[frame].clone(), &mut corrections[frame], later_steps);
            }
        }
        seconds *= NARROWING;
        if seconds < timeline.step() || postures.len() < 2 {
            break;
        }
    }

    let spreads = if finish == Finish::Limp { 0 } else { MOST_SPREADS };
    for round in 0..spreads {
        let frames = frames_near_jerks(linkage, timeline, postures, &corrections);
        if frames.is_empty() {
            break;
        }
        let spread = smoothed(linkage, timeline, postures, &corrections, SPREADING);
        for frame in frames {
            corrections[frame].clone_from(&spread[frame]);
            if round < SOLVED_SPREADS {
                solve(frame, &spread[frame], &mut corrections[frame], 2);
            }
        }
    }

    steady(linkage, timeline, postures, &calmness, &mut corrections);
    close_loop(linkage, timeline, postures, &mut corrections);

    for (posture, corrections) in postures.iter_mut().zip(&corrections).filter(|(_, frame)| **frame != none) {
        linkage.correct(posture, corrections);
    }
}

/// Frames that are alike may end in different places, if several are about as good. In a calm passage that is a twitch.
fn steady(
    linkage: &Linkage,
    timeline: Timeline,
    postures: &[Posture],
    calmness: &[f32],
    corrections: &mut [Vec<Vec3>],
) {
    if calmness.iter().all(|&share| share == 0.0) {
        return;
    }
    let steady = smoothed(linkage, timeline, postures, corrections, STEADYING);
    for ((own, steady), &share) in corrections.iter_mut().zip(steady).zip(calmness) {
        for (own, steady) in own.iter_mut().zip(steady) {
            *own = own.lerp(steady, share);
        }
    }
}

/// A loop's two ends are solved apart, and may have come to lie on different sides of something. One that ends a step
/// short of its start keeps its own last frame, unless that makes a jerk.
fn close_loop(linkage: &Linkage, timeline: Timeline, postures: &[Posture], corrections: &mut [Vec<Vec3>]) {
    let last = postures.len() - 1;
    let is_alike =
        |joint: &Joint| angle_between(postures[0].turns[joint.bone], postures[last].turns[joint.bone]) < SAME_TURN;
    let ends_on_its_start = linkage.joints.iter().all(is_alike);
    if timeline.is_loop
        && (ends_on_its_start || speed(linkage, timeline, postures, corrections, [last, 0]) > FASTEST_AT_SEAM)
    {
        for (place, joint) in linkage.joints.iter().enumerate() {
            let turn = joint.own_axes(&postures[last]) * joint.own_axes(&postures[0]).conjugate();
            corrections[last][place] = turn * corrections[0][place];
        }
    }
}

/// In radians a second: the fastest that a correction changes from one frame to another.
fn speed(
    linkage: &Linkage,
    timeline: Timeline,
    postures: &[Posture],
    corrections: &[Vec<Vec3>],
    frames: [usize; 2],
) -> f32 {
    let change = |(place, joint): (usize, &Joint)| {
        let [from, to] = frames.map(|at| joint.own_axes(&postures[at]).conjugate() * corrections[at][place]);
        from.distance(to)
    };
    linkage.joints.iter().enumerate().map(change).fold(0.0, f32::max) / timeline.step()
}

fn smoothed(
    linkage: &Linkage,
    timeline: Timeline,
    postures: &[Posture],
    corrections: &[Vec<Vec3>],
    seconds: f32,
) -> Vec<Vec<Vec3>> {
    let mut smoothed = corrections.to_vec();
    for (place, joint) in linkage.joints.iter().enumerate() {
        let own = |(posture, frame): (&Posture, &Vec<Vec3>)| joint.own_axes(posture).conjugate() * frame[place];
        let values: Vec<Vec3> = postures.iter().zip(corrections).map(own).collect();
        for ((frame, posture), value) in smoothed.iter_mut().zip(postures).zip(timeline.smoothed(&values, seconds)) {
            frame[place] = joint.own_axes(posture) * value;
        }
    }
    smoothed
}

fn frames_near_jerks(
    linkage: &Linkage,
    timeline: Timeline,
    postures: &[Posture],
    corrections: &[Vec<Vec3>],
) -> Vec<usize> {
    let jerks = |frame: usize| {
        f32::from(
            speed(linkage, timeline, postures, corrections, [timeline.frame(frame as isize - 1), frame]) > FASTEST,
        )
    };
    let jerks: Vec<f32> = (0..postures.len()).map(jerks).collect();
    let near = timeline.smoothed(&jerks, SPREADING);
    (0..postures.len()).filter(|&frame| near[frame] > 0.0).collect()
}
