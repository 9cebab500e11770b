//! The flesh that a bare skeleton is taken to have.

use glam::{Quat, Vec2, Vec3};

use super::flesh::Flesh;
use super::part::{Part, Piece, Pieces};
use super::probe::{Probe, directions};
use crate::base::math::{Bounds, arc, fade};
use crate::body::anatomy::{Anatomy, Side};

/// An adult's leg and trunk, from the ankle to the shoulders, as a share of the height.
const LEG_AND_TRUNK: f32 = 0.77;
/// An adult's leg is over the second of these many trunks long. One of under the first belongs to a toy figure.
const TOY_LEGS: [f32; 2] = [0.8, 1.35];
/// How many times as thick a toy figure's trunk, limbs and head are.
const TOY_TRUNK: f32 = 3.0;
const TOY_LIMBS: f32 = 2.6;
const TOY_HEAD: f32 = 5.0;

// An adult's measures, as shares of the height.
/// Half the width and half the depth.
const TRUNK: Vec2 = Vec2::new(0.088, 0.062);
/// How far the seat is below the hip joints, and the top of the shoulders above theirs.
const SEAT: f32 = 0.05;
const SHOULDER_TOP: f32 = 0.025;
const HEAD: Vec3 = Vec3::new(0.046, 0.066, 0.058);
/// How far the chin is above the shoulder joints.
const CHIN: f32 = 0.055;
/// Radii, at the start and at the end.
const NECK: [f32; 2] = [0.032, 0.03];
const UPPER_ARM: [f32; 2] = [0.028, 0.023];
const FOREARM: [f32; 2] = [0.023, 0.015];
const THIGH: [f32; 2] = [0.046, 0.032];
const SHIN: [f32; 2] = [0.032, 0.02];
const PALM: f32 = 0.009;
const FINGER: f32 = 0.005;
const SOLE_WIDTH: f32 = 0.025;

/// How many points stand for a ball, and for a ring.
const BALL_POINTS: usize = 40;
const RING_POINTS: usize = 12;

/// From 0 for an adult's proportions to 1 for a toy figure's.
pub(super) fn toy_share(anatomy: &Anatomy, trunk: &Piece) -> f32 {
    let leg = anatomy.legs.first().filter(|_| anatomy.roles.is_some()).map(|leg| leg.length);
    leg.map_or(0.0, |leg| fade(leg / trunk.line[0].distance(trunk.line[1]), TOY_LEGS[0], TOY_LEGS[1]))
}

/// The height of an adult with such legs and such a trunk.
pub(super) fn stature(anatomy: &Anatomy, trunk: &Piece) -> f32 {
    (anatomy.legs.first().map_or(0.0, |leg| leg.length) + trunk.line[0].distance(trunk.line[1])) / LEG_AND_TRUNK
}

/// For each piece.
pub(super) fn flesh(anatomy: &Anatomy, pieces: &Pieces) -> Vec<Flesh> {
    let trunk = pieces.all[0];
    let figure = Figure { anatomy, trunk, height: stature(anatomy, &trunk), toy_share: toy_share(anatomy, &trunk) };
    pieces.all.iter().map(|piece| Flesh { vertices: figure.skin(piece), triangles: Vec::new() }).collect()
}

struct Figure<'a> {
    anatomy: &'a Anatomy,
    trunk: Piece,
    /// Its stature.
    height: f32,
    toy_share: f32,
}

fn ball(centre: Vec3, radii: Vec3, count: usize) -> impl Iterator<Item = Vec3> {
    directions(count).map(move |direction| centre + direction * radii)
}

impl Figure<'_> {
    /// What an adult's measures are multiplied by, where a toy figure's are `of_toy` times as large.
    fn scale(&self, of_toy: f32) -> f32 {
        self.height * (1.0 + (of_toy - 1.0) * self.toy_share)
    }

    fn skin(&self, piece: &Piece) -> Vec<Probe> {
        let points = match piece.part {
            Part::Trunk => return self.trunk(),
            Part::Hand(side) => return self.hand(piece, side),
            Part::Head => self.head(piece),
            Part::Foot(leg) => self.foot(piece, leg),
            Part::Neck => self.limb(piece, NECK),
            Part::UpperArm(_) => self.limb(piece, UPPER_ARM),
            Part::Forearm(_) => self.limb(piece, FOREARM),
            Part::Thigh(_) => self.limb(piece, THIGH),
            Part::Shin(_) => self.limb(piece, SHIN),
        };
        points.into_iter().map(|point| Probe::rigid(piece.bone, point)).collect()
    }

    fn limb(&self, piece: &Piece, radii: [f32; 2]) -> Vec<Vec3> {
        let ends = piece.line.into_iter().zip(radii);
        ends.flat_map(|(end, radius)| ball(end, Vec3::splat(radius * self.scale(TOY_LIMBS)), BALL_POINTS)).collect()
    }

    /// Rings about the centre line, each on the bone of the spine that is at its height.
    fn trunk(&self) -> Vec<Probe> {
        const RINGS: usize = 40;
        /// The lowest and the highest ring are this much smaller.
        const ROUNDING: f32 = 0.7;
        let Self { anatomy, trunk, .. } = *self;
        let bottom = trunk.line[0] - trunk.axis() * SEAT * self.scale(TOY_LIMBS);
        let top = trunk.line[1] + trunk.axis() * SHOULDER_TOP * self.scale(TOY_LIMBS);
        let lean = arc(Vec3::Y, trunk.axis());
        let radii = TRUNK * self.scale(TOY_TRUNK);
        let mut probes = Vec::new();
        for ring in 0..=RINGS {
            let centre = bottom.lerp(top, ring as f32 / RINGS as f32);
            let bone = trunk.trunk_bone_at(anatomy, trunk.share_at(centre));
            let size = if ring == 0 || ring == RINGS { ROUNDING } else { 1.0 };
            for step in 0..RING_POINTS {
                let around = Quat::from_rotation_y(std::f32::consts::TAU * step as f32 / RING_POINTS as f32) * Vec3::X;
                probes.push(Probe::rigid(bone, centre + lean * (around * Vec3::new(radii.x, 0.0, radii.y) * size)));
            }
        }
        probes
    }

    /// Rigs put the head's joint anywhere from the nape to the ears, so its height goes by the shoulders.
    fn head(&self, piece: &Piece) -> Vec<Vec3> {
        let radii = HEAD * self.scale(TOY_HEAD);
        let axis = self.trunk.axis();
        let joint = piece.line[0];
        let rise = CHIN * self.height + radii.y - (joint - self.trunk.line[1]).dot(axis);
        let centre = joint + axis * rise.max(0.0) + Vec3::Z * (HEAD.z - HEAD.x) * self.height;
        ball(centre, radii, 2 * BALL_POINTS).collect()
    }

    fn hand(&self, piece: &Piece, side: Side) -> Vec<Probe> {
        const FEW_POINTS: usize = 12;
        /// A hand without fingers ends this many palms from the wrist.
        const WHOLE_HAND: f32 = 1.7;
        let upright = self.anatomy.upright_from_model();
        let Some(hand) = self.anatomy.hand(side) else { return Vec::new() };
        let [wrist, knuckles] = piece.line;
        let far_end = if hand.fingers.is_empty() { wrist.lerp(knuckles, WHOLE_HAND) } else { knuckles };
        let aside = upright.transform_vector3(hand.across) * hand.width / 2.0;
        let thickness = Vec3::splat(PALM * self.scale(TOY_HEAD));
        let corners = [wrist + aside / 2.0, wrist - aside / 2.0, far_end + aside, far_end - aside];
        let palm = corners.into_iter().flat_map(|corner| ball(corner, thickness, FEW_POINTS));
        let mut probes: Vec<Probe> = palm.map(|point| Probe::rigid(piece.bone, point)).collect();
        for finger in &hand.fingers {
            let mut before = wrist;
            for (place, &joint) in finger.joints.iter().enumerate() {
                let at = upright.transform_point3(self.anatomy.world.position(joint));
                let is_last = place + 1 == finger.joints.len();
                let end = if is_last { at + (at - before).clamp_length_max(hand.along.length() / 3.0) } else { at };
                let points = ball(end, Vec3::splat(FINGER * self.height), FEW_POINTS);
                probes.extend(points.map(|point| Probe::rigid(joint, point)));
                before = at;
            }
        }
        probes
    }

    fn foot(&self, piece: &Piece, leg: usize) -> Vec<Vec3> {
        let [heel, _, tip] = self.anatomy.legs[leg].sole.points;
        let aside = Vec3::X * SOLE_WIDTH * self.scale(TOY_LIMBS);
        let sole = Bounds::of([heel - aside, tip + aside + Vec3::Y * PALM * self.height]);
        sole.corners().into_iter().chain([piece.line[0] - aside, piece.line[0] + aside]).collect()
    }
}
