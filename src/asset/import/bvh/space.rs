//! A BVH file states neither its unit nor its up axis, so both are worked out from the skeleton.
//!
//! Lengths here are shares of the skeleton's *span*: the longest way along its bones from one tip to another. That
//! does not depend on the pose. A person's runs from the toes to the fingers.

use std::ops::{Range, RangeInclusive};

use glam::{Quat, Vec3};

use super::motion::Motion;
use super::syntax::Joint;
use crate::asset::NodeId;

/// The span of an adult, in metres.
const USUAL_SPAN: f32 = 2.4;
/// From a child's to a giant's.
const BELIEVABLE_SPANS: RangeInclusive<f32> = 1.3..=3.6;
/// Metres and centimetres, which are taken whenever they give a believable size.
const USUAL_UNITS: [f32; 2] = [1.0, 0.01];
/// Millimetres, inches, the unit of Carnegie Mellon's database, decimetres and feet.
const OTHER_UNITS: [f32; 5] = [0.001, 0.0254, 0.0254 / 0.45, 0.1, 0.3048];

/// In the order in which they are believed.
const UP_AXES: [Vec3; 6] = [Vec3::Y, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X, Vec3::NEG_X];
const FRAMES_LOOKED_AT: usize = 64;
/// The cosine of the most that an upright trunk leans.
const UPRIGHT: f32 = 0.7;
/// Legs reach at least this far below the hips.
const SHORTEST_LEGS: f32 = 0.2;
/// How far from the floor the lowest joint of a standing body may be.
const STANDING_GAP: f32 = 0.1;
/// The height of the lowest joint of a body that lies on the floor. Narrow, or a body beside the origin would fit.
const LYING_GAP: RangeInclusive<f32> = -0.02..=0.05;
/// Even lying down, the flesh holds the hips this far off the floor.
const LOWEST_HIPS: f32 = 0.02;

/// How to bring a file to metres and +Y up.
pub(super) struct Space {
    /// Metres in the file's unit.
    pub unit: f32,
    /// Stands the offsets up.
    pub rest_turn: Quat,
    /// Stands the motion up. Some files have offsets with +Y up, and turn the root into a world with +Z up.
    pub motion_turn: Quat,
    /// How far the zero pose reaches below the floor, in metres, if it is a standing body.
    pub sunk_by: f32,
}

impl Space {
    /// Our own exports are in centimetres with +Y up, whatever their size.
    pub fn of_export(motion: &Motion) -> Self {
        const UNIT: f32 = 0.01;
        let lowest = motion.zero_pose().iter().map(|place| place.y).fold(0.0, f32::min);
        Self { unit: UNIT, rest_turn: Quat::IDENTITY, motion_turn: Quat::IDENTITY, sunk_by: -lowest * UNIT }
    }

    pub fn of(motion: &Motion) -> Self {
        let joints = &motion.bvh.joints;
        let zero_pose = motion.zero_pose();
        let frames = motion.bvh.frames;
        let poses: Vec<Vec<Vec3>> = (0..frames)
            .step_by(frames.div_ceil(FRAMES_LOOKED_AT).max(1))
            .map(|frame| motion.positions(frame))
            .collect();
        // Where every offset is zero, the position channels give the bones their lengths.
        let mut spans = [&zero_pose].into_iter().chain(poses.first()).map(|pose| span(joints, pose));
        let span = spans.find(|span| span.is_normal()).unwrap_or(USUAL_SPAN);
        let unit = unit(span);

        let body = Outline::of(joints, span);
        let rest_up = body.as_ref().and_then(|body| UP_AXES.into_iter().find(|&up| body.is_erect(&zero_pose, up)));
        let expected_up = rest_up.unwrap_or(Vec3::Y);
        let motion_up = body.as_ref().map_or(expected_up, |body| body.up_in(&poses, expected_up));
        let lowest = body.zip(rest_up).map_or(0.0, |(body, up)| body.lowest(&zero_pose, up));
        Self {
            unit,
            rest_turn: Quat::from_rotation_arc(rest_up.unwrap_or(motion_up), Vec3::Y),
            motion_turn: Quat::from_rotation_arc(motion_up, Vec3::Y),
            sunk_by: (-lowest * span * unit).max(0.0),
        }
    }
}

fn span(joints: &[Joint], pose: &[Vec3]) -> f32 {
    // The longest way from each joint down to a tip.
    let mut reach = vec![0.0_f32; joints.len()];
    let mut between_tips = 0.0_f32;
    for (id, joint) in NodeId::enumerate(joints).rev() {
        let Some(parent) = joint.parent else { continue };
        let through = reach[id] + pose[id].distance(pose[parent]);
        if reach[parent] > 0.0 {
            between_tips = between_tips.max(reach[parent] + through);
        }
        reach[parent] = reach[parent].max(through);
    }
    if between_tips > 0.0 { between_tips } else { reach[0] }
}

fn unit(span: f32) -> f32 {
    let misfit = |unit: &f32| (span * unit / USUAL_SPAN).ln().abs();
    let usual = USUAL_UNITS.into_iter().find(|unit| BELIEVABLE_SPANS.contains(&(span * unit)));
    let nearest = || USUAL_UNITS.into_iter().chain(OTHER_UNITS).min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
    usual.or_else(nearest).unwrap_or(1.0)
}

/// As much of a body as tells which way is up. An importer runs before there is a character to ask.
struct Outline {
    /// The first fork of the tree.
    hips: NodeId,
    /// The last fork on the way through the larger part of the tree.
    chest: NodeId,
    /// The hips and the joints below them, which follow them in the list.
    joints: Range<usize>,
    /// The same for each large branch at the hips other than the trunk.
    legs: Vec<Range<usize>>,
    span: f32,
}

impl Outline {
    fn of(joints: &[Joint], span: f32) -> Option<Self> {
        let mut sizes = vec![1_usize; joints.len()];
        let mut children = vec![Vec::new(); joints.len()];
        for (id, joint) in NodeId::enumerate(joints).rev() {
            if let Some(parent) = joint.parent {
                sizes[parent] += sizes[id];
                children[parent].push(id);
            }
        }
        let largest_child = |&joint: &NodeId| children[joint].iter().copied().max_by_key(|&child| sizes[child]);
        let root = NodeId::all(joints).filter(|&id| joints[id].parent.is_none()).max_by_key(|&id| sizes[id]);
        // A marker or a prop beside the hips is too small to be a limb.
        let is_fork = |&joint: &NodeId| children[joint].iter().filter(|&&child| sizes[child] > 2).count() > 1;
        let mut forks = std::iter::successors(root, largest_child).filter(is_fork);
        let hips = forks.next()?;
        let above_hips = forks.next()?;
        let chest = forks.take_while(|&fork| 2 * sizes[fork] > sizes[hips]).last().unwrap_or(above_hips);
        let below = |top: NodeId| top.index()..top.index() + sizes[top];
        let branches = children[hips].iter().filter(|&&child| sizes[child] > 2).map(|&child| below(child));
        let legs = branches.filter(|branch| !branch.contains(&chest.index())).collect();
        Some(Self { hips, chest, joints: below(hips), legs, span })
    }

    /// The height of the lowest joint.
    fn lowest(&self, pose: &[Vec3], up: Vec3) -> f32 {
        pose[self.joints.clone()].iter().map(|position| position.dot(up)).fold(f32::INFINITY, f32::min) / self.span
    }

    fn is_upright(&self, pose: &[Vec3], up: Vec3) -> bool {
        (pose[self.chest] - pose[self.hips]).normalize_or_zero().dot(up) > UPRIGHT
    }

    /// Whether the trunk points up and the legs down.
    fn is_erect(&self, pose: &[Vec3], up: Vec3) -> bool {
        let depth = |joint: usize| (pose[self.hips] - pose[joint]).dot(up) / self.span;
        // Where the offsets lie along the bones, one leg may point down and the other up.
        let points_up = |leg: &Range<usize>| leg.clone().any(|joint| depth(joint) < -SHORTEST_LEGS);
        let legs = pose[self.hips].dot(up) / self.span - self.lowest(pose, up);
        self.is_upright(pose, up) && legs > SHORTEST_LEGS && !self.legs.iter().any(points_up)
    }

    /// The motion's up: the expected one, unless the body never rests on that floor and stands on another.
    /// So a swimmer or a sleeper is not stood up.
    fn up_in(&self, poses: &[Vec<Vec3>], expected: Vec3) -> Vec3 {
        let standing = |up: Vec3| {
            let stands = |pose: &&Vec<Vec3>| self.is_upright(pose, up) && self.lowest(pose, up).abs() < STANDING_GAP;
            poses.iter().filter(stands).count()
        };
        let lies = |up: Vec3| {
            let is_down = |pose: &Vec<Vec3>| {
                LYING_GAP.contains(&self.lowest(pose, up)) && pose[self.hips].dot(up) > LOWEST_HIPS * self.span
            };
            poses.iter().all(is_down)
        };
        // One frame proves nothing, as converters put a T-pose in front.
        if standing(expected) > 1 || lies(expected) {
            return expected;
        }
        let stood_on = UP_AXES.into_iter().find(|&up| 2 * standing(up) >= poses.len());
        stood_on.or_else(|| [Vec3::Y, Vec3::Z].into_iter().find(|&up| lies(up))).unwrap_or(expected)
    }
}
