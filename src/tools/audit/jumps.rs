//! Bones that jump from one frame to the next, judged against the frames around.

use std::collections::BTreeMap;

use super::Finding;
use super::clip_kinds::{self, is_seam};
use super::fault::Fault;
use super::finding::length;
use super::point_cloud::PointCloud;
use super::rules::threshold;
use crate::asset::NodeId;
use crate::base::diagnostic::counted;
use crate::base::math::{Transform, angle_between};
use crate::picture::view::Evidence;
use crate::scene::document::check::Rule;
use crate::scene::{Frame, Moment, Scene};

/// How many steps on each side give the usual step.
const NEIGHBOURS: usize = 2;
/// A pop leaves and comes back. Each of its two steps is this many times the longest around them.
const POP_SUDDENNESS: f32 = 2.5;
/// A pop that moves less than this part of the character's size is a blink or a twitch.
const VISIBLE_POP: f32 = 0.01;
/// A flip, which may stay, is this many times the usual step. A fast swing builds up and dies down.
const FLIP_SUDDENNESS: f32 = 5.0;
/// Animators snap limbs by up to this many degrees on purpose.
const LARGEST_SNAP: f32 = 130.0;
/// A smaller turn is a flip only in the midst of slow motion: this many times any bone's step before and after.
const SNAP_SUDDENNESS: f32 = 10.0;
/// And only if it moves something by this part of the character's size.
const VISIBLE_SNAP: f32 = 0.08;
/// A pose in which no bone turns by more degrees than this is held.
const HELD: f32 = 0.01;

/// How far a bone goes against its parent to come to one frame.
#[derive(Clone, Copy, Default)]
struct Stride {
    /// From the frame before.
    step: f32,
    /// From the frame before that.
    skip: f32,
}

/// One bone through a clip. Each list has an item for each frame.
struct Course {
    bone: NodeId,
    /// How many metres a unit of its parent's space has.
    unit: f32,
    /// Its last two poses, the latest first.
    recent: Option<[Transform; 2]>,
    degrees: Vec<Stride>,
    metres: Vec<Stride>,
}

/// A jump of one bone.
#[derive(Clone, Copy)]
pub(crate) struct Jump {
    rule: Rule,
    pub bone: NodeId,
    /// The frame that it arrives in.
    pub frame: usize,
    /// Degrees for a turn, and else metres.
    size: f32,
    pub comes_back: bool,
}

/// Every jump of a clip, bone by bone. A finding tells only of each bone's worst.
pub(crate) fn all_jumps(scene: &Scene, body: &PointCloud, moment: Moment, times: &[f64]) -> Vec<Jump> {
    let mut steps = Steps::new(scene, body);
    let mut frame = Frame::default();
    for &time in times {
        scene.evaluate_into(moment.at(time), &mut frame);
        steps.add(&frame);
    }
    steps.within_moves(moment, times).concat()
}

/// How far each bone goes from frame to frame.
pub(super) struct Steps<'a> {
    scene: &'a Scene,
    body: &'a PointCloud,
    courses: Vec<Course>,
}

impl<'a> Steps<'a> {
    pub fn new(scene: &'a Scene, body: &'a PointCloud) -> Self {
        let asset = scene.asset();
        let course = |bone: NodeId| {
            let above = asset.nodes[bone].parent.map(|parent| scene.model().rest.nodes[parent]).unwrap_or_default();
            let unit = Transform::from_affine(scene.placement * above).scale.abs().max_element();
            Course { bone, unit, recent: None, degrees: Vec::new(), metres: Vec::new() }
        };
        // Controls and IK targets may do as they like, unless something hangs on them.
        let bones = asset.node_ids().filter(|&bone| body.carries[bone] || holds_a_socket(scene, bone));
        Self { scene, body, courses: bones.map(course).collect() }
    }

    pub fn add(&mut self, frame: &Frame) {
        for course in &mut self.courses {
            let now = frame.pose.get(course.bone);
            let [last, before] = course.recent.unwrap_or([now; 2]);
            let turn = |from: Transform| angle_between(from.rotation, now.rotation).to_degrees();
            let travel = |from: Transform| from.translation.distance(now.translation) * course.unit;
            course.degrees.push(Stride { step: turn(last), skip: turn(before) });
            course.metres.push(Stride { step: travel(last), skip: travel(before) });
            course.recent = Some([now, last]);
        }
    }

    /// For each bone, its turns and then its moves, but for those at the seams of a take.
    fn within_moves(&self, moment: Moment, times: &[f64]) -> Vec<Vec<Jump>> {
        let cuts = clip_kinds::cuts(self.scene, moment);
        let is_within_a_move = |jump: &Jump| !is_seam(&cuts, times[jump.frame - 1], times[jump.frame]);
        let lists = self.courses.iter().flat_map(|course| [self.turns(course), self.moves(course)]);
        lists.map(|jumps| jumps.into_iter().filter(is_within_a_move).collect()).collect()
    }

    /// Each bone's worst jump. Bones that jump in the same frame make one finding.
    pub fn jumps(&self, moment: Moment, times: &[f64]) -> Vec<Finding> {
        let mut by_frame = BTreeMap::<_, Vec<Jump>>::new();
        for worst in self.within_moves(moment, times).into_iter().filter_map(|jumps| largest(jumps.into_iter())) {
            by_frame.entry((worst.rule, worst.frame)).or_default().push(worst);
        }
        let finding =
            |jumps: Vec<Jump>| Some(self.finding(moment, times, largest(jumps.iter().copied())?, jumps.len() - 1));
        by_frame.into_values().filter_map(finding).collect()
    }

    fn turns(&self, course: &Course) -> Vec<Jump> {
        let Self { scene, body, .. } = *self;
        let rule = Rule::BoneFlip;
        let least = threshold(scene, body, rule);
        let strides = &course.degrees;
        // In parts of the character's size. A prop makes any turn of its hand plain to see.
        let reach = if holds_a_prop(scene, course.bone) { 1.0 } else { body.reach[course.bone] / body.size };
        let mut jumps = Vec::new();
        for frame in (1..strides.len()).filter(|&frame| strides[frame].step > least) {
            let size = strides[frame].step;
            let swing = size.to_radians() * reach;
            let usual = usual_step(strides, frame);
            let comes_back = is_pop(strides, frame, least) && swing > VISIBLE_POP;
            let is_flip = size > LARGEST_SNAP && size > FLIP_SUDDENNESS * usual;
            let is_snap = swing > VISIBLE_SNAP && self.is_amid_slow_motion(size, frame);
            if comes_back || is_flip || is_snap {
                jumps.push(Jump { rule, bone: course.bone, frame, size, comes_back });
            }
        }
        jumps
    }

    /// Whether the body moves before and after a step, but far more slowly. Between held poses, a snap is a style.
    fn is_amid_slow_motion(&self, degrees: f32, frame: usize) -> bool {
        [frame - 1, frame + 1].into_iter().all(|beside| {
            let steps = self.courses.iter().filter_map(|course| course.degrees.get(beside));
            let fastest = steps.map(|stride| stride.step).fold(0.0, f32::max);
            fastest > HELD && degrees > SNAP_SUDDENNESS * fastest
        })
    }

    fn moves(&self, course: &Course) -> Vec<Jump> {
        let rule = Rule::BoneJump;
        let least = threshold(self.scene, self.body, rule);
        let strides = &course.metres;
        let jump = |frame: usize| Jump { rule, bone: course.bone, frame, size: strides[frame].step, comes_back: true };
        (1..strides.len()).filter(|&frame| is_pop(strides, frame, least)).map(jump).collect()
    }

    fn finding(&self, moment: Moment, times: &[f64], jump: Jump, others: usize) -> Finding {
        let scene = self.scene;
        let after = moment.at(times[jump.frame]);
        let before = moment.at(times[jump.frame - 1]);
        let subject = scene.asset().label(jump.bone);
        let mut message = match jump.rule {
            Rule::BoneFlip => format!("`{subject}` turns {:.0}° in one frame", jump.size),
            _ => format!("`{subject}` moves {} in one frame", length(jump.size)),
        };
        if jump.comes_back {
            message += ", and back in the next";
        }
        if others > 0 {
            message += &format!(", with {}", counted(others, "other bone"));
        }
        let fault = Fault::new(jump.rule, subject, jump.size, scene.evaluate(after).world.position(jump.bone), message);
        Fault { evidence: Evidence::OtherPose(before), ..fault }.at(scene, after, [before.time, after.time])
    }
}

fn holds_a_socket(scene: &Scene, bone: NodeId) -> bool {
    scene.sockets.iter().any(|socket| scene.asset().is_within(socket.bone, bone))
}

fn holds_a_prop(scene: &Scene, bone: NodeId) -> bool {
    scene.props.iter().any(|prop| scene.asset().is_within(scene.sockets[prop.socket].bone, bone))
}

/// Of equals but for rounding, the first. The way back from a pop is not counted as a jump of its own.
fn largest(jumps: impl Iterator<Item = Jump>) -> Option<Jump> {
    jumps.reduce(|worst, next| {
        let is_way_back = worst.comes_back && next.bone == worst.bone && next.frame == worst.frame + 1;
        if next.size > worst.size * 1.001 && !is_way_back { next } else { worst }
    })
}

/// The steps around some frames, longest first.
fn steps_around(strides: &[Stride], first: usize, last: usize) -> Vec<f32> {
    let around = first.saturating_sub(NEIGHBOURS).max(1)..strides.len().min(last + NEIGHBOURS + 1);
    let mut steps: Vec<f32> =
        around.filter(|other| !(first..=last).contains(other)).map(|other| strides[other].step).collect();
    steps.sort_by(|a, b| b.total_cmp(a));
    steps
}

/// The longest step around is left out, because a bone that flips often flips back.
fn usual_step(strides: &[Stride], frame: usize) -> f32 {
    steps_around(strides, frame, frame).get(1).copied().unwrap_or(0.0)
}

/// Whether one frame lies more than `least` off the way from the frame before it to the frame after.
fn is_pop(strides: &[Stride], frame: usize, least: f32) -> bool {
    let Some(next) = strides.get(frame + 1) else { return false };
    let there = strides[frame].step;
    let detour = (there + next.step - next.skip) / 2.0;
    let longest_around = || steps_around(strides, frame, frame + 1).first().copied();
    detour > least && longest_around().is_some_and(|longest| there.min(next.step) > POP_SUDDENNESS * longest)
}
