//! What a clip does to its own animal.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::build::{Build, End};
use super::trunk::Carriage;
use crate::asset::Clip;
use crate::base::math::percentile;
use crate::body::anatomy::SolePoints;
use crate::body::contacts::{Steps, lowest};
use crate::body::posture::Posture;
use crate::body::retarget::source::{FAR_START, NEAR_FLOOR, PLANTED_SHARE, postures};
use crate::body::timeline::{self, Timeline};

pub(super) struct Reading<'a> {
    pub timeline: Timeline<'a>,
    pub postures: Vec<Posture>,
    /// The point on the clip's floor from which travel counts.
    pub origin: Vec3,
    pub carriages: Vec<Carriage>,
    /// For each foot and each frame: its sole, with the clip's floor at y = 0, and whether it is down.
    pub soles: Vec<Vec<SolePoints>>,
    pub is_down: Vec<Vec<bool>>,
}

impl<'a> Reading<'a> {
    pub fn new(source: &Build, clip: &Arc<Clip>, times: &'a [f32]) -> Self {
        let body = &source.body;
        let postures = postures(body, clip, times);
        // A hoof that is tipped stands on its edge, and not on the line from its heel to its tip.
        let sole = |posture: &Posture, leg: usize| {
            let points = source.sole(posture, leg);
            points.map(|point| point + Vec3::Y * (source.bottom(posture, leg) - lowest(&points)))
        };
        let mut soles: Vec<Vec<SolePoints>> =
            (0..4).map(|leg| postures.iter().map(|posture| sole(posture, leg)).collect()).collect();
        let lowest_foot = |frame: usize| soles.iter().map(|sole| lowest(&sole[frame])).fold(f32::INFINITY, f32::min);
        // Toes that dig in and a leap say nothing of the floor, so it is the standing body's unless most frames disagree.
        let [low, high] = [PLANTED_SHARE, 1.0 - PLANTED_SHARE]
            .map(|share| percentile((0..times.len()).map(lowest_foot), share).unwrap_or(0.0));
        let level = low.max(0.0).min(high);
        let floor = if level.abs() < NEAR_FLOOR * body.leg_length { level } else { 0.0 };
        for point in soles.iter_mut().flatten().flatten() {
            point.y -= floor;
        }

        let middles: Vec<Vec3> = postures.iter().map(|posture| source.middle(posture)).collect();
        let is_far = (middles[0] - source.standing_middle()).with_y(0.0).length() > FAR_START * body.leg_length;
        let origin =
            if is_far && !body.anatomy().has_mesh { middles[0] } else { source.standing_middle() }.with_y(floor);
        let carriage = |posture: &Posture| Carriage {
            bearing: source.bearing(posture),
            ends: End::BOTH.map(|end| source.end(posture, end) - origin),
        };
        let comes_back = |sole: &Vec<SolePoints>| {
            timeline::comes_back(times, body.leg_length, |frame| sole[frame][1] - middles[frame].with_y(0.0))
        };
        let stances = Steps { times, soles: &soles, hips: &middles, leg_length: body.leg_length }.contacts();
        let is_down = |runs: &[Range<usize>]| {
            let mut is_down = vec![false; times.len()];
            for run in runs {
                is_down[run.clone()].fill(true);
            }
            is_down
        };
        Self {
            timeline: Timeline { times, is_loop: soles.iter().all(comes_back) },
            carriages: postures.iter().map(carriage).collect(),
            postures,
            origin,
            soles,
            is_down: stances.runs.iter().map(|runs| is_down(runs)).collect(),
        }
    }
}
