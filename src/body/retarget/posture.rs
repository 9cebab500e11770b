//! Bodies and their poses in one space: upright along +Y, facing +Z, with the soles at y = 0.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::asset::{Asset, NodeId};
use crate::body::anatomy::{Anatomy, Limb, Role, Side};
use crate::body::character::Character;

/// A humanoid as it stands.
#[derive(Debug)]
pub(super) struct Physique {
    pub character: Arc<Character>,
    pub upright_from_model: Affine3A,
    /// Where each node is.
    pub places: Vec<Vec3>,
    pub hips: NodeId,
    /// The mean of both sides, from the top joint to the ankle or the wrist.
    pub leg_length: f32,
    pub arm_length: f32,
    /// The point on the floor that the body stands over.
    pub standing_place: Vec3,
}

impl Physique {
    pub fn new(character: &Arc<Character>) -> Option<Self> {
        let anatomy = character.anatomy();
        let hips = anatomy.bone(Role::Hips)?;
        let turn = Mat3::from_cols(anatomy.left(), anatomy.up, anatomy.facing).transpose();
        let upright_from_model = Affine3A::from_mat3_translation(turn, Vec3::NEG_Y * anatomy.floor);
        let place = |node: NodeId| upright_from_model.transform_point3(anatomy.world.position(node));
        let mut physique = Self {
            character: character.clone(),
            upright_from_model,
            places: character.asset().node_ids().map(place).collect(),
            hips,
            leg_length: (anatomy.legs[0].length + anatomy.legs[1].length) / 2.0,
            arm_length: 0.0,
            standing_place: Vec3::ZERO,
        };
        let arm_length = |side: Side| {
            let arm = physique.arm(side);
            let shoulder = physique.places[arm.upper];
            let elbow = arm.lower.map_or(shoulder, |lower| physique.places[lower]);
            shoulder.distance(elbow) + elbow.distance(physique.wrist(side))
        };
        physique.arm_length = (arm_length(Side::Left) + arm_length(Side::Right)) / 2.0;
        physique.standing_place = physique.standing_hip_centre().with_y(0.0);
        (physique.leg_length.is_normal() && physique.arm_length.is_normal()).then_some(physique)
    }

    pub fn asset(&self) -> &Asset {
        self.character.asset()
    }

    pub fn anatomy(&self) -> &Anatomy {
        self.character.anatomy()
    }

    pub fn bone(&self, role: Role) -> Option<NodeId> {
        self.anatomy().bone(role)
    }

    pub fn arm(&self, side: Side) -> &Limb {
        &self.anatomy().arms[side as usize]
    }

    pub fn leg(&self, side: Side) -> &Limb {
        &self.anatomy().legs[side as usize].limb
    }

    pub fn point(&self, in_model: Vec3) -> Vec3 {
        self.upright_from_model.transform_point3(in_model)
    }

    pub fn direction(&self, in_model: Vec3) -> Vec3 {
        self.upright_from_model.transform_vector3(in_model)
    }

    pub fn wrist(&self, side: Side) -> Vec3 {
        self.point(self.anatomy().hands[side as usize].base)
    }

    /// The ankle, or the sole of a leg that has none.
    pub fn ankle(&self, side: Side) -> Vec3 {
        let leg = self.leg(side);
        leg.end.map_or(self.places[leg.last()].with_y(0.0), |foot| self.places[foot])
    }

    /// The highest bone of the trunk, which the arms go with.
    pub fn chest(&self) -> NodeId {
        self.anatomy().trunk.spine.last().copied().unwrap_or(self.hips)
    }

    pub fn standing_hip_centre(&self) -> Vec3 {
        self.places[self.leg(Side::Left).upper].midpoint(self.places[self.leg(Side::Right).upper])
    }

    pub fn hip_centre(&self, posture: &Posture) -> Vec3 {
        posture.places[self.leg(Side::Left).upper].midpoint(posture.places[self.leg(Side::Right).upper])
    }

    /// Where a posture puts a point of the standing body that rides on a bone.
    pub fn carried(&self, posture: &Posture, bone: NodeId, point: Vec3) -> Vec3 {
        posture.places[bone] + posture.turns[bone] * (point - self.places[bone])
    }
}

/// A pose as each node's turn away from standing, and its place. Bone axes play no part in it.
#[derive(Clone, Debug)]
pub(super) struct Posture {
    pub turns: Vec<Quat>,
    pub places: Vec<Vec3>,
}

/// The shortest turn from one direction to another. They need not have unit length.
pub(super) fn arc(from: Vec3, to: Vec3) -> Quat {
    let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) else { return Quat::IDENTITY };
    // Unlike glam's, this is exact for the tiny angles of a correction.
    let halfway = (from + to).normalize_or(from.any_orthonormal_vector());
    Quat::from_vec4(from.cross(halfway).extend(from.dot(halfway))).normalize()
}

/// Bends a limb so that its end, which is now at `end`, comes as near to `target` as it can. The end keeps its turn.
/// `bulge` is the direction in which the joint of a straight limb goes. Only the limb's own three bones are moved.
pub(super) fn reach(posture: &mut Posture, limb: &Limb, end: Vec3, target: Vec3, bulge: Vec3) {
    let top = posture.places[limb.upper];
    let Some(lower) = limb.lower else {
        posture.turns[limb.upper] = arc(end - top, target - top) * posture.turns[limb.upper];
        return;
    };
    let joint = posture.places[lower];
    let upper_length = top.distance(joint);
    let lower_length = joint.distance(end);
    let Some(along) = (target - top).try_normalize() else { return };
    let span = top.distance(target).clamp((upper_length - lower_length).abs().max(1e-9), upper_length + lower_length);
    let swing = arc(end - top, along);
    let own_bulge = (joint - top).reject_from(end - top);
    let side = (swing * (own_bulge + bulge.normalize_or_zero() * 0.05 * upper_length)).reject_from_normalized(along);

    let ahead = (upper_length.powi(2) - lower_length.powi(2) + span.powi(2)) / (2.0 * span);
    let aside = (upper_length.powi(2) - ahead.powi(2)).max(0.0).sqrt();
    let new_joint = top + along * ahead + side.normalize_or(along.any_orthonormal_vector()) * aside;
    let new_end = top + along * span;
    posture.turns[limb.upper] = arc(swing * (joint - top), new_joint - top) * swing * posture.turns[limb.upper];
    posture.turns[lower] = arc(swing * (end - joint), new_end - new_joint) * swing * posture.turns[lower];
    posture.places[lower] = new_joint;
    if let Some(bone) = limb.end {
        posture.places[bone] = new_end;
    }
}
