//! The character's trunk as a stack of ellipses, which arms and the floor are kept out of.

use glam::{Vec2, Vec3};

use crate::asset::NodeId;
use crate::base::math::Bounds;
use crate::body::anatomy::Side;
use crate::body::posture::{Physique, Posture};

const SLICES: usize = 6;
/// The share of a slice's points that may lie outside its ellipse: belts, straps and the edges of a cape.
const OUTLIERS: f32 = 0.08;
/// How much of its own thickness an arm keeps clear of the trunk. Flesh and cloth give way to the rest.
const ARM_CLEARANCE: f32 = 0.4;

#[derive(Debug)]
struct Slice {
    bone: NodeId,
    /// On the standing body.
    centre: Vec3,
    /// Half the width and half the depth.
    radii: Vec2,
}

/// Empty for a character without a mesh.
#[derive(Debug, Default)]
pub(super) struct Torso {
    slices: Vec<Slice>,
    thickness: f32,
    arm_radius: f32,
}

impl Torso {
    pub fn new(body: &Physique) -> Self {
        let anatomy = body.anatomy();
        let bones = [&[body.hips], &anatomy.trunk.spine[..]].concat();
        let skin = |bone: NodeId| anatomy.skin_points(bone).iter().map(|&point| body.point(point));
        let points: Vec<Vec3> = bones.iter().flat_map(|&bone| skin(bone)).collect();
        let bottom = body.standing_hip_centre().y - 0.1 * body.leg_length;
        let thickness = (body.places[body.arm(Side::Left).upper].y - bottom) / SLICES as f32;
        let mut slices = Vec::new();
        for level in 0..SLICES {
            let height = bottom + thickness * (level as f32 + 0.5);
            // A mesh of few vertices has none at some heights.
            let near = |reach: f32| {
                points.iter().filter(|point| (point.y - height).abs() < reach).copied().collect::<Vec<_>>()
            };
            let ring = [0.6, 1.5, 4.0].into_iter().map(|reach| near(reach * thickness)).find(|ring| ring.len() >= 4);
            let Some(ring) = ring else { continue };
            let [[right, left], [back, front]] = [0, 2].map(|axis| extent(ring.iter().map(|point| point[axis])));
            let bone = bones.iter().copied().rfind(|&bone| body.places[bone].y <= height).unwrap_or(body.hips);
            let centre = Vec3::new((left + right) / 2.0, height, (front + back) / 2.0);
            slices.push(Slice { bone, centre, radii: Vec2::new(left - right, front - back) / 2.0 });
        }
        let arm = body.arm(Side::Left);
        let arm_radius = Bounds::of(skin(arm.lower.unwrap_or(arm.upper))).size().min_element() / 2.0;
        Self { slices, thickness, arm_radius }
    }

    /// How far inside the trunk an arm is at a point of its middle line. Zero or less if it is clear.
    pub fn depth(&self, body: &Physique, posture: &Posture, point: Vec3) -> f32 {
        let depth = |slice: &Slice| {
            let local =
                posture.turns[slice.bone].conjugate() * (point - body.carried(posture, slice.bone, slice.centre));
            let radii = slice.radii + ARM_CLEARANCE * self.arm_radius;
            let inside = (1.0 - (Vec2::new(local.x, local.z) / radii).length()) * radii.min_element();
            inside.min(self.thickness - local.y.abs())
        };
        self.slices.iter().map(depth).fold(0.0, f32::max)
    }

    /// How far the trunk is below the floor.
    pub fn sinking(&self, body: &Physique, posture: &Posture) -> f32 {
        let sinking = |slice: &Slice| {
            let down = posture.turns[slice.bone].conjugate() * Vec3::NEG_Y;
            (Vec2::new(down.x, down.z) * slice.radii).length() - body.carried(posture, slice.bone, slice.centre).y
        };
        self.slices.iter().map(sinking).fold(0.0, f32::max)
    }
}

/// The least and the greatest of some values, without the outliers.
fn extent(values: impl Iterator<Item = f32>) -> [f32; 2] {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    let skipped = (values.len() as f32 * OUTLIERS / 2.0) as usize;
    [values[skipped], values[values.len() - 1 - skipped]]
}
