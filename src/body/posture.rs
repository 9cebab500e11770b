//! Bodies and their poses in one space: upright along +Y, facing +Z, with the soles at y = 0.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use crate::anim::compose::World;
use crate::asset::{Asset, NodeId};
use crate::base::math::nearest_rotation;
use crate::body::anatomy::{Anatomy, Hand, Limb, Patch, Role, Side, Sole, SolePoints, Solid, Solids};
use crate::body::character::Character;

/// A person's leg, from the hip to the ankle, as a share of the height.
const LEG_OF_HEIGHT: f32 = 0.47;

/// A body as it stands. Whatever takes a [`Side`] is for humanoids.
#[derive(Debug)]
pub(crate) struct Physique {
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
    /// `None` for a body without hips and two legs.
    pub fn new(character: &Arc<Character>) -> Option<Self> {
        let anatomy = character.anatomy();
        let hips = anatomy.bone(Role::Hips).or(anatomy.trunk.hips).filter(|_| anatomy.legs.len() >= 2)?;
        let leg_length = anatomy.legs.iter().map(|leg| leg.length).sum::<f32>() / anatomy.legs.len() as f32;
        let physique = Self::measured(character, hips, leg_length)?;
        Some(Self { standing_place: physique.standing_hip_centre().with_y(0.0), ..physique })
    }

    /// Of a humanoid, or of arms alone. Those have what carries them for hips, and may be asked nothing about legs.
    pub fn of_either(character: &Arc<Character>) -> Option<Self> {
        let anatomy = character.anatomy();
        let Some(arms) = &anatomy.arms_alone else { return Self::of_humanoid(character) };
        let hub = arms.hub.unwrap_or(anatomy.arms[0].upper);
        Self::measured(character, hub, LEG_OF_HEIGHT * anatomy.height)
    }

    fn measured(character: &Arc<Character>, hips: NodeId, leg_length: f32) -> Option<Self> {
        let anatomy = character.anatomy();
        let upright_from_model = anatomy.upright_from_model();
        let place = |node: NodeId| upright_from_model.transform_point3(anatomy.world.position(node));
        let arm_length = |(arm, hand): (&Limb, &Hand)| {
            let shoulder = anatomy.world.position(arm.upper);
            let elbow = arm.lower.map_or(shoulder, |lower| anatomy.world.position(lower));
            shoulder.distance(elbow) + elbow.distance(hand.base)
        };
        let arm_lengths: f32 = anatomy.arms.iter().zip(&anatomy.hands).map(arm_length).sum();
        leg_length.is_normal().then(|| Self {
            character: character.clone(),
            upright_from_model,
            places: character.asset().node_ids().map(place).collect(),
            hips,
            leg_length,
            arm_length: arm_lengths / anatomy.arms.len().max(1) as f32,
            standing_place: Vec3::ZERO,
        })
    }

    /// `None` for any other body.
    pub fn of_humanoid(character: &Arc<Character>) -> Option<Self> {
        character.anatomy().roles.as_ref()?;
        Self::new(character).filter(|physique| physique.arm_length.is_normal())
    }

    pub fn asset(&self) -> &Asset {
        self.character.asset()
    }

    pub fn anatomy(&self) -> &Anatomy {
        self.character.anatomy()
    }

    pub fn solids(&self) -> &Solids {
        self.character.solids()
    }

    pub fn has_legs(&self) -> bool {
        !self.anatomy().legs.is_empty()
    }

    pub fn height(&self) -> f32 {
        self.solids().height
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

    /// The bone that turns the hip joints: the hips, or a bone of their own beside the spine.
    pub fn pelvis(&self) -> NodeId {
        self.anatomy().pelvis(self.asset()).unwrap_or(self.hips)
    }

    /// The node that has whatever travel is keyed under this body, and the joint of `other` that is to get it.
    pub fn roots_with(&self, other: &Self) -> Option<(NodeId, NodeId)> {
        self.anatomy().roots(self.asset()).next().zip(other.anatomy().root_joint(other.asset()))
    }

    /// The top joints of the last pair of legs.
    fn hip_joints(&self) -> [NodeId; 2] {
        let legs = &self.anatomy().legs;
        [legs.len() - 2, legs.len() - 1].map(|leg| legs[leg].limb.upper)
    }

    pub fn standing_hip_centre(&self) -> Vec3 {
        let [left, right] = self.hip_joints();
        self.places[left].midpoint(self.places[right])
    }

    pub fn hip_centre(&self, posture: &Posture) -> Vec3 {
        let [left, right] = self.hip_joints();
        posture.places[left].midpoint(posture.places[right])
    }

    /// How far a bone has turned from standing, in a pose that is composed in the upright space.
    pub fn turn(&self, world: &World, bone: NodeId) -> Quat {
        nearest_rotation(self.solids().world_from_upright(world, bone).matrix3).unwrap_or_default()
    }

    /// Such a pose as a posture.
    pub fn posture(&self, world: &World) -> Posture {
        let nodes = || self.asset().node_ids();
        Posture {
            turns: nodes().map(|node| self.turn(world, node)).collect(),
            places: nodes().map(|node| world.position(node)).collect(),
        }
    }

    /// Where a posture puts a point of the standing body that rides on a bone.
    #[inline]
    pub fn carried(&self, posture: &Posture, bone: NodeId, point: Vec3) -> Vec3 {
        posture.places[bone] + posture.turns[bone] * (point - self.places[bone])
    }

    /// The reverse of [`Physique::carried`].
    #[inline]
    pub fn uncarried(&self, posture: &Posture, bone: NodeId, point: Vec3) -> Vec3 {
        self.places[bone] + posture.turns[bone].conjugate() * (point - posture.places[bone])
    }

    /// [`Physique::carried`] as a matrix.
    #[inline]
    pub fn carrier(&self, posture: &Posture, bone: NodeId) -> Affine3A {
        Affine3A::from_rotation_translation(posture.turns[bone], self.carried(posture, bone, Vec3::ZERO))
    }

    /// [`Physique::uncarried`] as a matrix.
    #[inline]
    pub fn uncarrier(&self, posture: &Posture, bone: NodeId) -> Affine3A {
        Affine3A::from_rotation_translation(posture.turns[bone].conjugate(), self.uncarried(posture, bone, Vec3::ZERO))
    }

    pub fn posed_wrist(&self, posture: &Posture, side: Side) -> Vec3 {
        self.carried(posture, self.arm(side).last(), self.wrist(side))
    }

    pub fn posed_ankle(&self, posture: &Posture, side: Side) -> Vec3 {
        self.carried(posture, self.leg(side).last(), self.ankle(side))
    }

    /// The middle of a closed hand.
    pub fn palm(&self, posture: &Posture, side: Side) -> Vec3 {
        let hand = &self.anatomy().hands[side as usize];
        self.carried(posture, self.arm(side).last(), self.point(hand.base + hand.along * 0.9))
    }

    pub fn sole(&self, posture: &Posture, sole: &Sole) -> SolePoints {
        [0, 1, 2].map(|point| self.carried(posture, sole.spots[point].node, sole.points[point]))
    }

    /// Where a posture puts a patch's probes, as skinning would.
    pub fn skin<'a>(&'a self, posture: &'a Posture, patch: &'a Patch) -> impl Iterator<Item = Vec3> + 'a {
        patch.skinned(|bone| self.carrier(posture, bone))
    }

    /// [`Solid::drift`] near a posed point. `None` if the solid is plainly more than `reach` from there.
    pub fn drift(&self, posture: &Posture, solid: &Solid, near: Vec3, reach: f32) -> Option<Vec3> {
        let near = self.uncarried(posture, solid.patch.bone, near);
        let is_near = near.distance(solid.patch.centre) < solid.patch.radius + reach;
        is_near.then(|| self.drift_at(posture, solid, near))
    }

    /// The same near a point of the standing body.
    pub fn drift_at(&self, posture: &Posture, solid: &Solid, near: Vec3) -> Vec3 {
        let standing = |point: Vec3| self.uncarried(posture, solid.patch.bone, point);
        solid.drift(near, |probe| standing(probe.posed(|bone, point| self.carried(posture, bone, point))))
    }

    /// The height of a patch's lowest point. If that is above `at_most`, some height between the two.
    pub fn lowest(&self, posture: &Posture, patch: &Patch, at_most: f32) -> f32 {
        let at_least = self.carried(posture, patch.bone, patch.centre).y - patch.loose_radius();
        if at_least > at_most {
            at_least
        } else {
            self.skin(posture, patch).map(|point| point.y).fold(f32::INFINITY, f32::min)
        }
    }
}

/// A pose as each node's turn away from standing, and its place. Bone axes play no part in it.
#[derive(Clone, Debug)]
pub(crate) struct Posture {
    pub turns: Vec<Quat>,
    pub places: Vec<Vec3>,
}
