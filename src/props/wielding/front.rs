//! Which way a clip faces.

use glam::Vec2;

use super::rigid::{wrapped, yaw_of};
use super::still::Still;
use crate::base::math::percentile;
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;

/// A stance may turn the hips further than this from the front, and a glance the head, but not both.
const TURNED_AWAY: f32 = 45.0_f32.to_radians();
/// Hips that stay within this of their usual way do not turn.
const IN_ONE_STANCE: f32 = 20.0_f32.to_radians();
/// In seconds on each side: how long a glance lasts.
const GLANCE: f32 = 0.2;

/// For each frame, in radians to the left. A clip that was made for a game faces the front throughout, whatever its
/// stance. One that turns faces where its head does, and one that was captured facing elsewhere where that mostly does.
pub(super) fn fronts(body: &Physique, timeline: Timeline, stills: &[Still]) -> Vec<f32> {
    let timeline = Timeline { is_loop: false, ..timeline };
    let [of_head, of_hips] = [body.anatomy().trunk.head.unwrap_or(body.chest()), body.hips].map(|bone| {
        let way = |still: &Still| Vec2::from_angle(yaw_of(body.turn(&still.world, bone)));
        let ways: Vec<Vec2> = stills.iter().map(way).collect();
        timeline.smoothed(&ways, GLANCE).into_iter().map(Vec2::to_angle).collect::<Vec<f32>>()
    });
    let is_turned_away = |head: f32, hips: f32| head.abs().min(hips.abs()) > TURNED_AWAY;
    let [usual_head, usual_hips] = [&of_head, &of_hips].map(|yaws| usual(yaws));
    let turns = of_hips.iter().any(|yaw| wrapped(yaw - usual_hips).abs() > IN_ONE_STANCE);
    if turns && of_head.iter().zip(&of_hips).any(|(&head, &hips)| is_turned_away(head, hips)) {
        return of_head;
    }
    vec![if is_turned_away(usual_head, usual_hips) { usual_head } else { 0.0 }; stills.len()]
}

/// The median of some yaws.
fn usual(yaws: &[f32]) -> f32 {
    let mean = yaws.iter().map(|&yaw| Vec2::from_angle(yaw)).sum::<Vec2>().to_angle();
    wrapped(mean + percentile(yaws.iter().map(|yaw| wrapped(yaw - mean)), 0.5).unwrap_or(0.0))
}
