//! Playing a whole clip through the springs, once.

use glam::{Quat, Vec3};

use super::SceneSprings;
use crate::anim::springs::{STEP_RATE, Simulation};
use crate::asset::NodeId;
use crate::base::math::{angle_between, detour, slerp, smoothstep};
use crate::body::dangling::{self, Dangling, Obstacles};
use crate::scene::wielding::corrections::{Corrections, Steps};
use crate::scene::{ClipId, Frame, Moment, Scene};

/// The springs come to rest in a clip's first pose for this many steps before it starts.
const SETTLING_STEPS: usize = 90;
/// A loop is played for at least this many steps before the round that is kept.
const WARMING_STEPS: usize = 180;
/// Over this many of a loop's last steps, the swing is led into that of its start.
const CLOSING_STEPS: usize = 30;
/// A clip that would have more steps, or more turns of all joints in all steps, is played in longer steps.
const MOST_STEPS: usize = 100_000;
const MOST_TURNS: usize = 8_000_000;
/// A clip is a loop if no bone is further from its first pose at the end than this many of its own frames' steps,
const LONGEST_SEAM: f32 = 1.5;
/// and this many radians, or this share of the body's height.
const SEAM_SLACK: f32 = 0.02;
/// In radians: how much longer than its straight way a joint's way through one frame may be. A frame has so many steps.
const LONGEST_WHIP: f32 = 0.8;
const FRAME_STEPS: [usize; 2] = [2, 3];

/// For each step, the turn of each joint.
type Round = Vec<Vec<Quat>>;

impl SceneSprings {
    pub(super) fn steps(&self, duration: f64) -> Steps {
        let most = MOST_STEPS.min(MOST_TURNS / self.springs.joints.len());
        Steps::even(duration, ((duration * STEP_RATE).round() as usize).min(most))
    }

    /// The clip is played with its travel, so that hair trails behind even where that is taken away.
    pub(super) fn bake(&self, scene: &Scene, clip: ClipId, mirror: bool) -> Corrections {
        let start = Moment::during(clip, 0.0).mirrored(mirror);
        let steps = self.steps(scene.clips[clip].duration);
        let step = if steps.count == 0 { STEP_RATE.recip() } else { steps.duration / steps.count as f64 };
        let first = scene.probe(start);
        let mut run = Run {
            scene,
            dangling: self
                .dangling
                .get_or_init(|| Dangling::new(&scene.character, &self.springs.joints, &self.meets_body)),
            simulation: Simulation::new(scene.asset(), &self.springs, &first.world, step),
            floor: scene.anatomy().arms_alone.is_none().then(|| scene.floor()),
            frame: first.clone(),
            pushed: Vec::new(),
        };
        let mut settled = Vec::new();
        for _ in 0..SETTLING_STEPS {
            settled = run.step(start);
        }
        let mut round = run.round(start, steps, settled);
        let is_loop = steps.count > 0 && self.is_loop(scene, clip, start);
        if is_loop {
            let mut before = Round::new();
            for _ in 0..WARMING_STEPS.div_ceil(steps.count) {
                run.simulation.jump_to(&first.world);
                before = round;
                round = run.round(start, steps, before[steps.count].clone());
            }
            close(&mut round, &before);
        }
        tame_whips(&mut round, &run.pushed[run.pushed.len() - steps.count - 1..]);
        self.steady(&mut round, is_loop);
        let bones: Vec<NodeId> = self.springs.joints.iter().map(|joint| joint.node).collect();
        let changes = |turns: Vec<Quat>| turns.into_iter().map(|turn| (turn, Vec3::ZERO)).collect();
        Corrections::new(steps, &bones, &round.into_iter().map(changes).collect::<Vec<_>>())
    }

    /// Takes out the chatter of joints that rub on the body, which goes one way in one step and back in the next.
    fn steady(&self, round: &mut Round, is_loop: bool) {
        let last = round.len() - 1;
        let rough = round.clone();
        for (step, turns) in round.iter_mut().enumerate() {
            let [before, after] = match step {
                _ if step > 0 && step < last => [step - 1, step + 1],
                _ if is_loop => [last - 1, 1],
                _ => continue,
            };
            for (joint, turn) in turns.iter_mut().enumerate().filter(|&(joint, _)| self.meets_body[joint]) {
                *turn = slerp(*turn, slerp(rough[before][joint], rough[after][joint], 0.5), 0.5);
            }
        }
    }

    /// Whether a clip is marked as a loop, or the body and the chains end as they start, wherever they have gone.
    fn is_loop(&self, scene: &Scene, clip: ClipId, start: Moment) -> bool {
        let played = &scene.clips[clip];
        if played.is_closed() || scene.export_settings(clip).loops {
            return true;
        }
        let frame = played.fps.recip();
        let frames = [0.0, frame, played.duration - frame, played.duration].map(|time| scene.probe(start.at(time)));
        let [first, second, last_but_one, last] = &frames;
        let meets = |apart: &dyn Fn(&Frame, &Frame) -> f32| {
            apart(first, last) <= LONGEST_SEAM * apart(first, second).max(apart(last_but_one, last)) + SEAM_SLACK
        };
        let height = dangling::size(&scene.character) * scene.scale();
        let is_level = |top: NodeId| meets(&|a, b| (a.world.position(top).y - b.world.position(top).y).abs() / height);
        let is_turned_alike = |node: NodeId| meets(&|a, b| angle_between(a.pose.rotation(node), b.pose.rotation(node)));
        let mut ends = self.tops.iter().copied().chain(dangling::body_joints(scene.anatomy()));
        ends.all(|end| is_level(end) && scene.asset().lineage(end).all(is_turned_alike))
    }
}

/// A jolt can fling a short lock out and back within a frame or two, which looks like a fault. That is toned down,
/// unless the joint is among those that are `pushed` in one of the steps.
fn tame_whips(round: &mut Round, pushed: &[Vec<usize>]) {
    for joint in 0..round[0].len() {
        for radius in FRAME_STEPS {
            for first in 0..round.len().saturating_sub(2 * radius) {
                let last = first + 2 * radius;
                let [from, middle, to] = [first, first + radius, last].map(|step| round[step][joint]);
                let whip = detour([from, middle, to]);
                if whip <= LONGEST_WHIP || pushed[first..=last].iter().any(|joints| joints.contains(&joint)) {
                    continue;
                }
                for (step, turns) in round[first..last].iter_mut().enumerate().skip(1) {
                    let straight = slerp(from, to, step as f32 / (2 * radius) as f32);
                    turns[joint] = slerp(straight, turns[joint], LONGEST_WHIP / whip);
                }
            }
        }
    }
}

/// Leads the end of a round into the end of the round before, which is where it started.
fn close(round: &mut Round, before: &Round) {
    let steps = CLOSING_STEPS.min(round.len() - 1);
    for (left, (turns, earlier)) in round.iter_mut().zip(before).rev().enumerate().take(steps) {
        let share = smoothstep(1.0 - left as f32 / steps as f32);
        for (turn, &earlier) in turns.iter_mut().zip(earlier) {
            *turn = slerp(*turn, earlier, share);
        }
    }
}

struct Run<'a> {
    scene: &'a Scene,
    dangling: &'a Dangling,
    simulation: Simulation<'a>,
    floor: Option<f32>,
    /// A probe, and so without springs.
    frame: Frame,
    /// For each step so far, the joints that the floor or the body has turned.
    pushed: Vec<Vec<usize>>,
}

impl Run<'_> {
    fn step(&mut self, moment: Moment) -> Vec<Quat> {
        self.scene.evaluate_into(moment, &mut self.frame);
        let Frame { pose, world, .. } = &mut self.frame;
        let obstacles = Obstacles::new(self.dangling, &self.scene.character, world, self.floor);
        let mut pushed = Vec::new();
        let turns = self.simulation.step(pose, world, |joint, posed, way| {
            let cleared = obstacles.clear(joint, posed, way);
            pushed.extend((cleared != way).then_some(joint));
            cleared
        });
        self.pushed.push(pushed);
        turns
    }

    /// Plays the clip once. `first` has the turns that the joints have at its start.
    fn round(&mut self, start: Moment, steps: Steps, first: Vec<Quat>) -> Round {
        [first].into_iter().chain(steps.times().skip(1).map(|time| self.step(start.at(time)))).collect()
    }
}
