//! Finding the stretches of a take that would loop.

use glam::Vec3;

use crate::asset::NodeId;
use crate::scene::{ClipId, Frame, Moment, Scene};

/// A difference in velocity counts as much as the distance that it opens in this many seconds.
const VELOCITY_SECONDS: f32 = 0.1;
const SHORTEST_LOOP_SECONDS: f64 = 0.3;
const LONGEST_SUGGESTED_SECONDS: f64 = 8.0;
/// An end is offered only if the body has been this many times as far from the start's pose in between.
const DEPARTURE: f32 = 1.6;
/// And if it has left that pose by this share of its height, so that standing still is no loop.
const LEAST_MOVEMENT: f32 = 0.002;
const MOST_OFFERS: usize = 5;
/// These bound the work on a take of hours.
const MOST_FRAMES: usize = 20_000;
const MOST_STARTS: usize = 600;

/// A frame at which a loop could end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LoopEnd {
    pub frame: f64,
    /// How far the main bones are from those of the start, in pose and in velocity: a root mean square, in metres.
    pub mismatch: f32,
}

/// The pose and the velocity in each whole frame of a take, apart from its travel along the floor.
#[derive(Debug)]
pub(crate) struct LoopFinder {
    first_frame: f64,
    fps: f64,
    height: f32,
    /// For each frame, where the main bones are.
    positions: Vec<Vec<Vec3>>,
    /// From each frame to the next, how far they would go in [`VELOCITY_SECONDS`].
    velocities: Vec<Vec<Vec3>>,
}

impl LoopFinder {
    pub fn new(scene: &Scene, take: ClipId) -> Self {
        let clip = &scene.clips[take];
        let anatomy = scene.anatomy();
        let bones = main_bones(scene);
        let mut frame = Frame::default();
        let mut positions: Vec<Vec<Vec3>> = Vec::new();
        for number in clip.whole_frames().take(MOST_FRAMES) {
            scene.evaluate_into(Moment::during(take, clip.time_of(number)), &mut frame);
            let under_hips = anatomy.trunk.hips.map_or(Vec3::ZERO, |hips| frame.world.position(hips).with_y(0.0));
            positions.push(bones.iter().map(|&bone| frame.world.position(bone) - under_hips).collect());
        }
        let scale = VELOCITY_SECONDS * clip.fps as f32;
        let velocity =
            |pair: &[Vec<Vec3>]| pair[0].iter().zip(&pair[1]).map(|(from, to)| (to - from) * scale).collect();
        let velocities = positions.windows(2).map(velocity).collect();
        let height = anatomy.height * scene.placement.matrix3.y_axis.length();
        Self { first_frame: clip.whole_frames().next().unwrap_or(0.0), fps: clip.fps, height, positions, velocities }
    }

    /// How well each frame from `start` on matches it.
    pub fn matches(&self, start: f64) -> Vec<LoopEnd> {
        self.matches_within((start - self.first_frame).round().max(0.0) as usize, usize::MAX)
    }

    fn matches_within(&self, start: usize, most_frames: usize) -> Vec<LoopEnd> {
        let end = |frame: usize| {
            let apart = mean_square(&self.positions[start], &self.positions[frame]);
            // Either frame may be the first or the last of its motion in the take, and then only one of its two
            // velocities means anything. So the steps out of both, into both, and over the seam are tried.
            let steps =
                [[start, frame], [start.wrapping_sub(1), frame.wrapping_sub(1)], [start, frame.wrapping_sub(1)]];
            let difference = |[a, b]: [usize; 2]| Some(mean_square(self.velocities.get(a)?, self.velocities.get(b)?));
            let swerve = steps.into_iter().filter_map(difference).reduce(f32::min).unwrap_or(0.0);
            LoopEnd { frame: self.first_frame + frame as f64, mismatch: (apart + swerve).sqrt() }
        };
        (start..self.positions.len()).take(most_frames).map(end).collect()
    }

    /// The ends among [`LoopFinder::matches`] that are worth offering, best first.
    pub fn best_ends(&self, matches: &[LoopEnd]) -> Vec<LoopEnd> {
        let mut ends: Vec<LoopEnd> = self.dips(matches).into_iter().map(|dip| dip.end).collect();
        // Of ends that match to a tenth of a millimetre, as the rounds of a cycle do, the first comes first.
        ends.sort_by_key(|end| (end.mismatch * 1e4).round() as u32);
        ends.truncate(MOST_OFFERS);
        ends
    }

    /// The frames that match better than those around them, after the body has been somewhere else.
    fn dips(&self, matches: &[LoopEnd]) -> Vec<Dip> {
        let shortest = ((SHORTEST_LOOP_SECONDS * self.fps) as usize).max(2);
        let mut dips = Vec::new();
        let mut farthest = 0.0_f32;
        for (place, &end) in matches.iter().enumerate() {
            farthest = farthest.max(end.mismatch);
            let around = &matches[place.saturating_sub(shortest / 2)..(place + shortest / 2 + 1).min(matches.len())];
            let has_left = farthest > (DEPARTURE * end.mismatch).max(LEAST_MOVEMENT * self.height);
            if place >= shortest && has_left && around.iter().all(|other| other.mismatch >= end.mismatch) {
                dips.push(Dip { start: matches[0].frame, end, share: end.mismatch / farthest });
                farthest = end.mismatch;
            }
        }
        dips
    }

    /// The best loops between two frames that do not overlap, in the order of their frames.
    pub fn suggest(&self, [first, last]: [f64; 2]) -> Vec<[f64; 2]> {
        let longest = (LONGEST_SUGGESTED_SECONDS * self.fps) as usize;
        let mut dips = Vec::new();
        for start in (0..self.positions.len()).step_by(self.positions.len() / MOST_STARTS + 1) {
            dips.extend(self.dips(&self.matches_within(start, longest.min(MOST_STARTS * 2))));
        }
        dips.retain(|dip| dip.start >= first && dip.end.frame <= last);
        dips.sort_by(|a, b| a.share.total_cmp(&b.share));
        let mut loops: Vec<[f64; 2]> = Vec::new();
        for Dip { start, end, .. } in dips {
            if loops.len() < MOST_OFFERS && loops.iter().all(|&[from, to]| end.frame <= from || start >= to) {
                loops.push([start, end.frame]);
            }
        }
        loops.sort_by(|a, b| a[0].total_cmp(&b[0]));
        loops
    }
}

fn mean_square(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance_squared(*b)).sum::<f32>() / a.len().max(1) as f32
}

struct Dip {
    start: f64,
    end: LoopEnd,
    /// Its mismatch, as a share of the largest one before it. Ranking by that keeps quiet stretches from winning.
    share: f32,
}

/// The rig's bones without fingers, of which there are so many that they would outvote the rest.
fn main_bones(scene: &Scene) -> Vec<NodeId> {
    let asset = scene.asset();
    let anatomy = scene.anatomy();
    let is_bone = asset.bones();
    let is_of_body = |node: NodeId| anatomy.trunk.hips.is_none_or(|hips| asset.is_within(node, hips));
    let is_finger = |node: NodeId| anatomy.hand_of(asset, node).is_some_and(|hand| hand.bone != node);
    asset.node_ids().filter(|&node| is_bone[node] && is_of_body(node) && !is_finger(node)).collect()
}
