//! Feet that slide while they are on the floor.
//!
//! That needs the ground's speed. It is zero where a clip travels, and a procedural walk states it. Where any other
//! clip plays on the spot it is unknown, except while one foot stands still.

use glam::Vec3;

use super::Finding;
use super::clip_kinds::{self, Cut, TRAVEL, is_seam, loops};
use super::fault::Fault;
use super::finding::length;
use super::point_cloud::PointCloud;
use super::rules::threshold;
use crate::asset::NodeId;
use crate::body::contacts::{Feet, RestingSkin, Slip};
use crate::picture::view::Evidence;
use crate::scene::document::check::Rule;
use crate::scene::{Frame, Moment, Scene};

/// In sizes a second: a foot that is slower than this stands.
const STILL: f32 = 0.03;
/// In seconds: a foot that touches for less than this only brushes the floor as it swings.
const BRIEFEST: f64 = 0.12;
/// The hips of a character that falls, sits or lies are below this part of their height, and its feet may drag.
const UPRIGHT: f32 = 0.65;
/// In seconds: in a longer clip, each frame is judged by this much of it, since a take holds many moves.
const LONGEST_MOVE: f64 = 4.0;

/// The skin of a character's feet.
pub(super) fn skin_of(scene: &Scene, body: &PointCloud) -> Feet {
    let PointCloud { bones, rest, floor, size, .. } = body;
    let at_rest = RestingSkin { bones, points: rest, floor: *floor, size: *size, is_bare: body.parts.is_empty() };
    Feet::new(&scene.character, at_rest)
}

/// The hips and the feet in one frame.
struct Stance {
    hips: Vec3,
    /// For each foot, the middle of its points.
    middles: Vec<Vec3>,
    slips: Vec<Option<Slip>>,
}

/// The frames of one unbroken slide of a foot.
#[derive(Clone, Default)]
struct Skid {
    first: usize,
    slips: Vec<Slip>,
    /// The sum of the slips.
    slid: Vec3,
}

/// The worst slide of a foot so far.
struct Slide {
    /// The frames in which it is over the threshold.
    span: [usize; 2],
    frame: usize,
    skid: Skid,
}

/// What the feet do through one clip.
pub(super) struct Footwork<'a> {
    scene: &'a Scene,
    body: &'a PointCloud,
    feet: &'a Feet,
    last_points: Vec<Vec3>,
    last_time: f64,
    stances: Vec<Stance>,
}

impl<'a> Footwork<'a> {
    pub fn new(scene: &'a Scene, body: &'a PointCloud, feet: &'a Feet) -> Self {
        Self { scene, body, feet, last_points: Vec::new(), last_time: 0.0, stances: Vec::new() }
    }

    pub fn add(&mut self, frame: &Frame, points: Vec<Vec3>) {
        let scroll = self.scene.floor_scroll(frame.moment, frame.moment.time - self.last_time);
        self.stances.push(Stance {
            hips: self.scene.anatomy().trunk.hips.map_or(Vec3::ZERO, |hips| frame.world.position(hips)),
            middles: self.feet.middles(&points),
            slips: self.feet.slips(&self.last_points, &points, scroll),
        });
        self.last_points = points;
        self.last_time = frame.moment.time;
    }

    /// The longest slide of each foot.
    pub fn slides(&self, moment: Moment, times: &[f64]) -> Vec<Finding> {
        let Self { scene, body, .. } = *self;
        // Stiff legs that swing brush the floor by design.
        if scene.only_swings_legs(moment) {
            return Vec::new();
        }
        let least = threshold(scene, body, Rule::FootSlide);
        let cuts = clip_kinds::cuts(scene, moment);
        let mut findings = Vec::new();
        for (index, foot) in self.feet.bones().enumerate() {
            let mut skid = Skid::default();
            let mut worst = None::<Slide>;
            let mut over_since = None;
            for frame in 1..times.len() {
                let Some(slip) = self.sliding(index, frame, moment, times, &cuts) else {
                    skid = Skid { first: frame, ..Skid::default() };
                    over_since = None;
                    continue;
                };
                skid.slips.push(slip);
                skid.slid += slip.by;
                if skid.slid.length() <= least || times[frame] - times[skid.first] <= BRIEFEST {
                    continue;
                }
                let span = [*over_since.get_or_insert(frame), frame];
                match &mut worst {
                    Some(worst) if worst.skid.slid.length() >= skid.slid.length() => {
                        if worst.skid.first == skid.first {
                            worst.span = span;
                        }
                    }
                    _ => worst = Some(Slide { span, frame, skid: skid.thinned() }),
                }
            }
            findings.extend(worst.map(|slide| slide.finding(scene, foot, moment, times)));
        }
        findings
    }

    /// How a foot slips into a frame, if that counts as sliding.
    fn sliding(&self, foot: usize, frame: usize, moment: Moment, times: &[f64], cuts: &[Cut]) -> Option<Slip> {
        let Self { scene, body, .. } = *self;
        let stance = &self.stances[frame];
        let still = STILL * body.size * (times[frame] - times[frame - 1]) as f32;
        let slip = stance.slips[foot].filter(|slip| slip.by.length() > still)?;
        if !self.is_upright(stance) || is_seam(cuts, times[frame - 1], times[frame]) {
            return None;
        }
        // The frames of a take that are in a cut are judged as that cut's are.
        let middle = times[frame - 1].midpoint(times[frame]);
        let cut = cuts.iter().find(|cut| cut.times.contains(&middle));
        let [start, end] = cut.map_or([0.0, times[times.len() - 1]], |cut| [*cut.times.start(), *cut.times.end()]);
        let from = (middle - LONGEST_MOVE / 2.0).min(end - LONGEST_MOVE).max(start);
        let stance_at =
            |time: f64| &self.stances[times.partition_point(|&other| other < time - 1e-4).min(times.len() - 1)];
        let [first, last] = [from, (from + LONGEST_MOVE).min(end)].map(stance_at);
        let travels = !moment.in_place && (last.hips - first.hips).with_y(0.0).length() > TRAVEL * body.size;
        if travels || scene.floor_scroll(moment, 1.0) != Vec3::ZERO {
            return Some(slip);
        }
        // On the spot, a foot that skims out and back is a lunge. One that is left elsewhere, or moves in a loop, slides.
        let is_left = first.middles[foot].distance(last.middles[foot]) > threshold(scene, body, Rule::FootSlide);
        let is_in_loop = || cut.map(|cut| cut.clip).or(moment.clip_id()).is_some_and(|clip| loops(scene, clip));
        let has_standing_foot = stance.slips.iter().flatten().any(|slip| slip.by.length() <= still);
        let share_of_move = (times[frame] - times[frame - 1]) / (end - from).min(LONGEST_MOVE);
        let hips_step = (last.hips - first.hips) * share_of_move as f32;
        let skates_with_the_body = !moment.in_place && hips_step.dot(slip.by) > 0.5 * slip.by.length_squared();
        (has_standing_foot && (is_left || is_in_loop()) || skates_with_the_body && is_left).then_some(slip)
    }

    fn is_upright(&self, stance: &Stance) -> bool {
        let Self { scene, body, .. } = *self;
        scene.anatomy().trunk.hips.is_none_or(|hips| {
            let at_rest = scene.placement.transform_point3(scene.model().rest.position(hips)).y - body.floor;
            stance.hips.y - body.floor >= UPRIGHT * at_rest
        })
    }
}

impl Skid {
    /// With few enough slips to draw, and its first and last.
    fn thinned(&self) -> Self {
        let slips = self.slips.iter().step_by(self.slips.len().div_ceil(32)).chain(self.slips.last());
        Self { first: self.first, slips: slips.copied().collect(), slid: self.slid }
    }
}

impl Slide {
    fn finding(self, scene: &Scene, foot: NodeId, moment: Moment, times: &[f64]) -> Finding {
        let subject = scene.asset().label(foot);
        let Skid { slips, slid, .. } = self.skid;
        let path: Vec<Vec3> =
            slips.first().map(|slip| slip.to - slip.by).into_iter().chain(slips.iter().map(|slip| slip.to)).collect();
        let message = format!("`{subject}` slides {} while it is on the floor", length(slid.length()));
        let fault =
            Fault::new(Rule::FootSlide, subject, slid.length(), path.last().copied().unwrap_or_default(), message);
        let span = self.span.map(|frame| times[frame]);
        Fault { evidence: Evidence::Skid(path), ..fault }.at(scene, moment.at(times[self.frame]), span)
    }
}
