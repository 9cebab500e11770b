//! The one sole: the points of a foot that meet the floor.

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::spot::Spot;
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::Bounds;

/// In lengths of a leg: an adult's foot from the ankle to the tip, and from the sole to the ankle.
pub(crate) const USUAL_FOOT: Vec2 = Vec2::new(0.24, 0.1);
/// How far a heel reaches behind the ankle, against how far it is below it.
const USUAL_HEEL: f32 = 0.6;
/// Vertices within this share of a leg's length from the lowest are of the sole.
const THICKNESS: f32 = 0.03;

/// The heel, the ball and the tip of a foot, in a space whose up is +Y.
pub(crate) type SolePoints = [Vec3; 3];

#[derive(Clone, Debug)]
pub(crate) struct Sole {
    /// On the standing body, in the upright space.
    pub points: SolePoints,
    /// The same points on the bones that carry them.
    pub spots: [Spot; 3],
    /// How high the ankle is when the foot is flat on the floor.
    pub ankle_height: f32,
    /// How far ahead of the ankle the tip is.
    reach: f32,
    /// The direction of the standing foot that points up when it is flat.
    pub up: Vec3,
}

/// A standing foot, in the upright space.
pub(super) struct Foot<'a> {
    pub world: &'a World,
    pub model_from_upright: Affine3A,
    pub bone: NodeId,
    pub ankle: Vec3,
    /// Their bone, and where it is.
    pub toes: Option<(NodeId, Vec3)>,
    /// Its vertices, or else the origins of its bones.
    pub points: Vec<Vec3>,
    pub has_mesh: bool,
    pub leg_length: f32,
}

/// The box around those of a foot's points that are of its sole.
pub(crate) fn underside(points: &[Vec3], leg_length: f32) -> Bounds {
    let lowest = Bounds::of(points.iter().copied()).min.y;
    Bounds::of(points.iter().copied().filter(|point| point.y <= lowest + THICKNESS * leg_length))
}

impl Foot<'_> {
    /// The sole of a foot that stands flat on the floor.
    pub fn flat_sole(&self) -> Sole {
        let outline = if self.has_mesh {
            underside(&self.points, self.leg_length)
        } else {
            Bounds::of(self.points.iter().copied())
        };
        let [heel, tip] =
            [outline.min.z.min(self.ankle.z), outline.max.z.max(self.ankle.z)].map(|z| Vec3::new(self.ankle.x, 0.0, z));
        let ball = self.toes.map_or(tip, |(_, toes)| toes.with_y(0.0));
        self.sole([heel, ball, tip], Quat::IDENTITY)
    }

    /// The sole of a foot that `level` would lay flat. It is as low as its lowest point then, and no less than
    /// `least_depth` below the ankle.
    pub fn levelled_sole(&self, level: Quat, least_depth: f32) -> Sole {
        let outline = Bounds::of(self.points.iter().map(|&point| level * (point - self.ankle)).chain([Vec3::ZERO]));
        let depth = least_depth.max(-outline.min.y);
        let back = outline.min.z.min(if self.has_mesh { 0.0 } else { -USUAL_HEEL * depth });
        let ball = self.toes.map_or(outline.max.z, |(_, toes)| (level * (toes - self.ankle)).z);
        let points =
            [back, ball, outline.max.z].map(|ahead| self.ankle + level.conjugate() * Vec3::new(0.0, -depth, ahead));
        self.sole(points, level)
    }

    fn sole(&self, points: SolePoints, level: Quat) -> Sole {
        let bones = [self.bone, self.bone, self.toes.map_or(self.bone, |(toes, _)| toes)];
        let spot =
            |place: usize| Spot::new(self.world, bones[place], self.model_from_upright.transform_point3(points[place]));
        let to_tip = level * (points[2] - self.ankle);
        Sole {
            points,
            spots: [0, 1, 2].map(spot),
            ankle_height: -to_tip.y,
            reach: to_tip.z,
            up: level.conjugate() * Vec3::Y,
        }
    }
}

impl Sole {
    /// From the ankle to the tip, and from the sole to the ankle.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.reach, self.ankle_height).max(Vec2::splat(f32::MIN_POSITIVE))
    }
}

/// For each bone, the few of a foot's points that are lowest at some pitch and some lean to the side.
pub(crate) fn rolling_outline(points: &[Spot], places: &[Vec3]) -> Vec<Spot> {
    let mut chosen = Vec::new();
    let mut first = 0;
    for bone in points.chunk_by(|a, b| a.node == b.node) {
        for pitch in (-16..=16).map(|step| (step as f32 * 5.0).to_radians()) {
            for lean in [-0.15, 0.0, 0.15] {
                let height = |&point: &usize| places[point].dot(Vec3::new(lean, pitch.cos(), pitch.sin()));
                chosen.extend((first..first + bone.len()).min_by(|a, b| height(a).total_cmp(&height(b))));
            }
        }
        first += bone.len();
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen.into_iter().map(|point| points[point]).collect()
}
