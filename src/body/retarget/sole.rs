//! The points of a foot that meet the floor.

use glam::{Vec2, Vec3};

use super::alignment::Alignment;
use crate::asset::NodeId;
use crate::body::anatomy::Side;
use crate::body::contacts::{SolePoints, lowest};
use crate::body::posture::{Physique, Posture};

/// In lengths of a leg: an adult's foot from the ankle to the tip, and from the sole to the ankle.
pub(super) const USUAL_FOOT: Vec2 = Vec2::new(0.24, 0.1);
/// How far a heel reaches behind the ankle, against how far it is below it.
const USUAL_HEEL: f32 = 0.6;

#[derive(Debug)]
pub(super) struct Sole {
    /// The bones that carry the heel, the ball and the tip.
    bones: [NodeId; 3],
    /// Those points on the standing body.
    points: SolePoints,
    /// How high the ankle is when the foot is flat on the floor.
    pub ankle_height: f32,
    /// How far ahead of the ankle the tip is.
    reach: f32,
    /// The direction of the standing foot that points up when it is flat.
    pub up: Vec3,
    /// The outermost vertices of the foot and the toes, with their bones. A foot that is turned far lands on these.
    outline: Vec<(NodeId, Vec3)>,
}

impl Sole {
    pub fn both(body: &Physique, alignment: &Alignment) -> [Self; 2] {
        Side::BOTH.map(|side| Self::new(body, alignment, side))
    }

    fn new(body: &Physique, alignment: &Alignment, side: Side) -> Self {
        let anatomy = body.anatomy();
        let leg = &anatomy.legs[side as usize];
        let foot = leg.limb.last();
        let toes = leg.toes.unwrap_or(foot);
        let ankle = body.ankle(side);
        let bones = [foot, foot, toes];
        let level = alignment.0[foot];
        if anatomy.has_mesh && (level * Vec3::Y).y > 0.999 || leg.limb.end.is_none() {
            let [heel, tip] = [leg.heel, leg.toe_tip].map(|spot| body.point(spot.position(&anatomy.world)));
            let ball = leg.toes.map_or(tip, |toes| body.places[toes].with_y(0.0));
            return Self {
                bones,
                points: [heel, ball, tip],
                ankle_height: ankle.y,
                reach: tip.z - ankle.z,
                up: Vec3::Y,
                outline: outermost(body, foot),
            };
        }

        // The foot is laid level, and its sole is then as low as its lowest point.
        let asset = body.asset();
        let below = asset.subtree(foot).iter();
        let skin = below.clone().flat_map(|&bone| anatomy.skin_points(bone)).map(|&point| body.point(point));
        let outline: Vec<Vec3> =
            skin.chain(below.map(|&bone| body.places[bone])).map(|point| level * (point - ankle)).collect();
        let mut depth = outline.iter().map(|point| -point.y).fold(0.0, f32::max);
        if (level * Vec3::Y).y > 0.999 {
            depth = depth.max(ankle.y);
        }
        // Bare bones that do not say where their floor is have an adult's heel.
        let is_guessed = !anatomy.has_mesh && (anatomy.floor != 0.0 || (level * Vec3::Y).y <= 0.999);
        if is_guessed {
            depth = depth.max(USUAL_FOOT.y * body.leg_length);
        }
        let heel = if anatomy.has_mesh { 0.0 } else { -USUAL_HEEL * depth };
        let front = outline.iter().map(|point| point.z).fold(0.0, f32::max);
        let back = outline.iter().map(|point| point.z).fold(heel, f32::min);
        let ball = leg.toes.map_or(front, |toes| (level * (body.places[toes] - ankle)).z);
        let points = [back, ball, front].map(|ahead| ankle + level.conjugate() * Vec3::new(0.0, -depth, ahead));
        Self {
            bones,
            points,
            ankle_height: depth,
            reach: front,
            up: level.conjugate() * Vec3::Y,
            outline: outermost(body, foot),
        }
    }

    /// From the ankle to the tip, and from the sole to the ankle.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.reach, self.ankle_height).max(Vec2::splat(f32::MIN_POSITIVE))
    }

    /// The height of the lowest part of the foot.
    pub fn bottom(&self, body: &Physique, posture: &Posture) -> f32 {
        let heights = self.outline.iter().map(|&(bone, point)| body.carried(posture, bone, point).y);
        heights.fold(lowest(&self.points(body, posture)), f32::min)
    }

    pub fn points(&self, body: &Physique, posture: &Posture) -> SolePoints {
        [0, 1, 2].map(|point| body.carried(posture, self.bones[point], self.points[point]))
    }
}

/// For the foot and the toes, the vertex that lies furthest in each of 26 directions.
fn outermost(body: &Physique, foot: NodeId) -> Vec<(NodeId, Vec3)> {
    let toes = body.anatomy().legs.iter().filter(|leg| leg.limb.end == Some(foot)).filter_map(|leg| leg.toes);
    let mut outline = Vec::new();
    for bone in toes.chain([foot]) {
        for corner in (0..27).filter(|&corner| corner != 13) {
            let direction = Vec3::from([corner % 3, corner / 3 % 3, corner / 9].map(|step| step as f32 - 1.0));
            let points = body.anatomy().skin_points(bone).iter().map(|&point| body.point(point));
            let farthest =
                points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).map(|point| (bone, point));
            outline.extend(farthest.filter(|found| !outline.contains(found)));
        }
    }
    outline
}
