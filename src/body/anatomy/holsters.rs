//! Places on a body for what is not in use.

use glam::{Affine3A, Mat3, Vec3};

use super::{Anatomy, Side, Torso};
use crate::asset::NodeId;

/// How far from the upright a weapon hangs on the back, and at the hip.
const BACK_SLANT: f32 = 30.0_f32.to_radians();
const HIP_SLANT: f32 = 35.0_f32.to_radians();
/// As shares of the body's height: the room that a holster leaves, and how far its handle is from the nearest joint.
const CLEARANCE: f32 = 0.012;
const WITHIN_REACH: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Carry {
    Back,
    Hip(Side),
}

/// A frame that rides on a bone, in the standing pose. Its +Z points away from the body, and its +Y down along a
/// sheathed blade.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Berth {
    pub bone: NodeId,
    pub frame: Affine3A,
}

impl Berth {
    fn new(bone: NodeId, place: Vec3, down: Vec3, outwards: Vec3) -> Self {
        let axes = Mat3::from_cols(down.cross(outwards), down, outwards);
        Self { bone, frame: Affine3A::from_mat3_translation(axes, place) }
    }
}

impl Carry {
    /// How far its place on the skin is turned from the upright, about the direction away from the body.
    pub fn slant(self) -> f32 {
        match self {
            Self::Back => -BACK_SLANT,
            Self::Hip(side) => HIP_SLANT * side.sign(),
        }
    }

    /// Its place on the skin. `None` if the body has no such place.
    pub fn on_skin(self, anatomy: &Anatomy) -> Option<Berth> {
        let torso = Torso::new(anatomy)?;
        let [low, high] = [torso.low, torso.high].map(|spot| spot.position(&anatomy.world));
        let (bone, level, outwards, slant) = match self {
            Self::Back => (torso.high.node, low.lerp(high, 0.62), -anatomy.facing, anatomy.left() * BACK_SLANT.tan()),
            Self::Hip(side) => {
                (torso.low.node, low.lerp(high, 0.08), anatomy.left() * side.sign(), -anatomy.facing * HIP_SLANT.tan())
            }
        };
        // Armour, a cape or a belt may stand out further than the torso's tube does.
        let legs = anatomy.legs.iter().map(|leg| leg.limb.upper);
        let bones = anatomy.trunk.hips.into_iter().chain(anatomy.trunk.spine.iter().copied()).chain(legs);
        let offsets = bones.flat_map(|bone| anatomy.skin_points(bone)).map(|&point| point - level);
        let near = offsets.filter(|offset| offset.reject_from_normalized(outwards).length() < 0.9 * torso.radii.x);
        let least = if self == Self::Back { torso.radii.y } else { torso.radii.x };
        let depth = near.map(|offset| offset.dot(outwards)).fold(least, f32::max).min(1.8 * least);
        Some(Berth::new(bone, level + outwards * depth, (slant - anatomy.up).normalize(), outwards))
    }

    /// How high its place on the skin is above the floor.
    pub fn height(self, anatomy: &Anatomy) -> f32 {
        let height = |berth: Berth| anatomy.upright_from_model().transform_point3(berth.frame.translation.into()).y;
        self.on_skin(anatomy).map_or(anatomy.height, height)
    }

    /// Where the handle is of a weapon that a hand draws from here: behind its shoulder, or at the belt.
    pub fn within_reach(self, anatomy: &Anatomy, hand: Side) -> Option<Berth> {
        let Anatomy { up, facing, height, .. } = *anatomy;
        let hips = anatomy.trunk.hips?;
        let clear_of = |bones: &[NodeId], from: Vec3, outwards: Vec3| {
            let points = bones.iter().chain([&hips]).flat_map(|&bone| anatomy.skin_points(bone));
            let depth = points.map(|&point| (point - from).dot(outwards)).fold(WITHIN_REACH * height, f32::max);
            from + outwards * (depth + CLEARANCE * height)
        };
        Some(match self {
            Self::Back => {
                let shoulder = anatomy.world.position(anatomy.arm(hand)?.upper) + up * WITHIN_REACH * height;
                let down = (-up - anatomy.left() * hand.sign() * 0.5).normalize();
                let spine = &anatomy.trunk.spine;
                Berth::new(*spine.last()?, clear_of(spine, shoulder, -facing), down, -facing)
            }
            Self::Hip(side) => {
                let outwards = anatomy.left() * side.sign();
                let belt = anatomy.world.position(hips) + (up + facing) * WITHIN_REACH * height;
                let thighs: Vec<NodeId> = anatomy.legs.iter().map(|leg| leg.limb.upper).collect();
                Berth::new(hips, clear_of(&thighs, belt, outwards), (-up - facing * 0.9).normalize(), outwards)
            }
        })
    }

    /// Which of these a point is on that rides on a bone, if it is on the trunk.
    pub fn at(anatomy: &Anatomy, bone: NodeId, point: Vec3) -> Option<Self> {
        let hips = anatomy.trunk.hips?;
        let aside = (point - anatomy.world.position(hips)).dot(anatomy.left());
        let is_low = bone == hips || anatomy.legs.iter().any(|leg| leg.limb.upper == bone);
        if is_low && aside.abs() > 0.04 * anatomy.height {
            Some(Self::Hip(if aside > 0.0 { Side::Left } else { Side::Right }))
        } else {
            (bone == hips || anatomy.trunk.spine.contains(&bone)).then_some(Self::Back)
        }
    }
}
