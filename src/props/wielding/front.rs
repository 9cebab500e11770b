//! Which way a clip faces.

use glam::Vec2;

use super::rigid::yaw_of;
use super::still::Still;
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;

/// A stance may turn the hips further than this from the front, and a glance the head, but not both.
const TURNED_AWAY: f32 = 45.0_f32.to_radians();
/// In seconds on each side: how long a glance lasts.
const GLANCE: f32 = 0.2;

/// For each frame, in radians to the left. A clip that was made for a game faces the front throughout, whatever its
/// stance. One that turns, or was captured facing elsewhere, faces where its head does.
pub(super) fn fronts(body: &Physique, timeline: Timeline, stills: &[Still]) -> Vec<f32> {
    let timeline = Timeline { is_loop: false, ..timeline };
    let [of_head, of_hips] = [body.anatomy().trunk.head.unwrap_or(body.chest()), body.hips].map(|bone| {
        let way = |still: &Still| Vec2::from_angle(yaw_of(body.turn(&still.world, bone)));
        let ways: Vec<Vec2> = stills.iter().map(way).collect();
        timeline.smoothed(&ways, GLANCE).into_iter().map(Vec2::to_angle).collect::<Vec<f32>>()
    });
    let turns_away = of_head.iter().zip(&of_hips).any(|(head, hips)| head.abs().min(hips.abs()) > TURNED_AWAY);
    if turns_away { of_head } else { vec![0.0; stills.len()] }
}
