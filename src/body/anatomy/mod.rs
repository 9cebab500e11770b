//! The one model of a body. Whatever needs to know a limb asks an [`Anatomy`].
//!
//! A humanoid's roles come from the file's VRM map, or else from its shape (`humanoid`), with names as evidence.
//! The scene may correct them. Anything else is a creature (`creature`), which has limbs but no roles.

mod creature;
mod fingers;
mod hand;
mod humanoid;
mod limb;
pub(crate) mod limits;
mod names;
mod role;
mod root;
mod skeleton;
mod skin;
mod survey;
#[cfg(test)]
pub(crate) mod tests;
mod torso;
mod trunk;

use glam::{Affine3A, Mat3, Vec3};

pub(crate) use self::fingers::Finger;
pub(crate) use self::hand::Hand;
pub(crate) use self::limb::{Leg, Limb, Spot};
pub(crate) use self::role::{Digit, Role, Roles};
use self::skeleton::Skeleton;
pub(crate) use self::skin::VertexBones;
pub(crate) use self::survey::Survey;
pub(crate) use self::torso::{PosedTorso, Torso};
pub(crate) use self::trunk::Trunk;
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::anim::mirror::bind_pose;
pub(crate) use crate::anim::mirror::sides::Side;
use crate::asset::{Asset, NodeId};

/// What the user says of one role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RoleCorrection {
    pub role: Role,
    /// `None` where the rig has no such bone.
    pub bone: Option<NodeId>,
}

/// What a character's bones are. Points and directions are in the model's space, in the `standing` pose.
#[derive(Debug)]
pub(crate) struct Anatomy {
    /// The rest pose; or, where that is lopsided or no body at all, the bind pose or a frame of a clip.
    pub standing: Pose,
    /// Where `standing` puts the nodes.
    pub world: World,
    /// One of the model's axes, and nearly always +Y.
    pub up: Vec3,
    /// The unit direction in which the body looks, at right angles to `up`.
    pub facing: Vec3,
    /// How far along `up` the soles are.
    pub floor: f32,
    /// From the soles to the top of the head, without what the hands hold.
    pub height: f32,
    /// `None` for what is no humanoid.
    pub roles: Option<Roles>,
    pub trunk: Trunk,
    /// A humanoid's left leg and then its right; an animal's from front to back.
    pub legs: Vec<Leg>,
    /// The left arm before the right.
    pub arms: Vec<Limb>,
    /// The hand of each arm in turn, and then any others.
    pub hands: Vec<Hand>,
    /// Whether any vertex follows the bones.
    pub has_mesh: bool,
    pub vertex_bones: VertexBones,
    /// For each bone, the vertices that follow it most.
    skin_points: Vec<Vec<Vec3>>,
}

impl Anatomy {
    pub fn new(asset: &Asset, corrections: &[RoleCorrection]) -> Self {
        let vertex_bones = VertexBones::new(asset);
        let (mut skeleton, found) = humanoid::find(asset, &vertex_bones);
        if found.is_none()
            && let Some(pose) = creature::level_bind_pose(&skeleton)
        {
            skeleton = Skeleton::new(asset, &vertex_bones, pose);
        }
        let mut creature = None;
        let mut roles =
            found.unwrap_or_else(|| creature.insert(creature::find(&skeleton, &vertex_bones)).roles(&skeleton));
        for &RoleCorrection { role, bone } in corrections {
            roles.correct(role, bone);
        }
        let body = match humanoid::body(&skeleton, roles) {
            Some(body) => body,
            None => creature.unwrap_or_else(|| creature::find(&skeleton, &vertex_bones)),
        };
        Self::measured(skeleton, body, vertex_bones)
    }

    fn measured(skeleton: Skeleton, body: Body, vertex_bones: VertexBones) -> Self {
        let Body { up, facing, roles, trunk, legs, arms } = body;
        let hands = hand::all(&skeleton, &arms, roles.as_ref(), up, facing);
        let floor = limb::floor(&skeleton, &legs, up);
        let height = trunk.top(&skeleton, &hands, up) - floor;
        let leg = |limb: Limb| {
            let toes = roles.as_ref().and_then(|roles| roles.get(Role::Toes(limb.side)));
            Leg::new(&skeleton, limb, toes, floor, [up, facing])
        };
        let legs = legs.into_iter().map(leg).collect();
        Self {
            has_mesh: skeleton.has_mesh,
            standing: skeleton.pose,
            world: skeleton.world,
            skin_points: skeleton.points,
            up,
            facing,
            floor,
            height,
            roles,
            trunk,
            legs,
            arms,
            hands,
            vertex_bones,
        }
    }

    /// The rest pose, unless some bone is far higher in it than its partner; then the bind pose or `standing`.
    pub fn level_pose(&self, asset: &Asset) -> Pose {
        let limbs = || self.arms.iter().chain(self.legs.iter().map(|leg| &leg.limb));
        let of_side = |side: Side| limbs().filter(move |limb| limb.side == side);
        let mut pairs = Vec::new();
        for (left, right) in of_side(Side::Left).zip(of_side(Side::Right)) {
            pairs.push([left.last(), right.last()]);
            pairs.extend(left.lower.zip(right.lower).map(<[NodeId; 2]>::from));
        }
        pairs.extend(names::pairs(asset));
        let rest = Pose::rest(asset);
        let mut others = bind_pose(asset).into_iter().chain([self.standing.clone()]);
        others.find(|other| survey::is_more_level(asset, other, &rest, &pairs, self.height)).unwrap_or(rest)
    }

    /// Frees what is kept of each vertex.
    pub fn drop_skin(&mut self) {
        self.skin_points.fill(Vec::new());
        self.vertex_bones.drop_meshes();
    }

    /// The bone that has a role, if this is a humanoid with such a bone.
    pub fn bone(&self, role: Role) -> Option<NodeId> {
        self.roles.as_ref()?.get(role)
    }

    /// The unit direction from the body's right to its left.
    pub fn left(&self) -> Vec3 {
        self.up.cross(self.facing)
    }

    /// To the upright space, in which the standing body faces +Z with its soles at y = 0 and +Y up.
    pub fn upright_from_model(&self) -> Affine3A {
        let turn = Mat3::from_cols(self.left(), self.up, self.facing).transpose();
        Affine3A::from_mat3_translation(turn, Vec3::NEG_Y * self.floor)
    }

    pub fn arm(&self, side: Side) -> Option<&Limb> {
        self.arms.iter().find(|arm| arm.side == side)
    }

    pub fn hand(&self, side: Side) -> Option<&Hand> {
        self.hands.iter().find(|hand| hand.side == side)
    }

    /// The hand that a node is a part of, or hangs from.
    pub fn hand_of(&self, asset: &Asset, node: NodeId) -> Option<&Hand> {
        self.hands.iter().find(|hand| hand.includes(asset, node))
    }

    /// The last bone of the leg that a node lies below the knee of, or else the foot that the rig says it is of.
    pub fn foot_of(&self, asset: &Asset, node: NodeId) -> Option<NodeId> {
        let is_of_leg = |limb: &&Limb| asset.is_within(node, limb.last()) || limb.lower == Some(node);
        let is_named =
            |&bone: &NodeId| [names::FOOT, names::PAW].iter().any(|parts| names::is_called(asset, bone, parts));
        let of_leg = self.legs.iter().map(|leg| &leg.limb).find(is_of_leg).map(Limb::last);
        of_leg.or_else(|| asset.lineage(node).filter(is_named).last())
    }

    /// The first bone on the way from the hips to the head or the arms that carries no leg.
    pub fn upper_body(&self, asset: &Asset) -> Option<NodeId> {
        let hips = self.trunk.hips?;
        let top = self.trunk.head.or(self.arms.first().map(|arm| arm.upper))?;
        let hind_legs = &self.legs[self.legs.len().saturating_sub(2)..];
        let is_upper =
            |&bone: &NodeId| bone != hips && !hind_legs.iter().any(|leg| asset.is_within(leg.limb.upper, bone));
        asset.lineage(top).take_while(is_upper).last()
    }

    /// The vertices that follow a bone more than any other, with those of the rigid meshes that it carries.
    pub fn skin_points(&self, bone: NodeId) -> &[Vec3] {
        &self.skin_points[bone]
    }

    /// Whether a node only helps a limb to deform or to be controlled, or marks a place for a prop.
    pub fn is_auxiliary(&self, asset: &Asset, node: NodeId) -> bool {
        let mut limbs = self.arms.iter().chain(self.legs.iter().map(|leg| &leg.limb));
        names::is_auxiliary(asset, node)
            || limbs.any(|limb| limb.twists.iter().any(|twist| twist.bone == node && !twist.is_in_chain))
            || self.hands.iter().any(|hand| hand.prop_bones.contains(&node))
    }

    /// The shoulder and the elbow that bring a point on `end` to a target without moving `fixed`.
    /// `point` is where that point is in `rest`.
    pub fn bending_joints(
        &self,
        asset: &Asset,
        rest: &World,
        end: NodeId,
        point: Vec3,
        fixed: NodeId,
    ) -> Option<[NodeId; 2]> {
        let of_arm = |arm: &Limb| Some([arm.upper, arm.lower.filter(|&elbow| asset.is_within(end, elbow))?]);
        match self.arms.iter().filter(|_| self.roles.is_some()).find_map(of_arm) {
            Some(joints) => Some(joints).filter(|&[shoulder, _]| !asset.is_within(fixed, shoulder)),
            None => {
                let wrist = self.hand_of(asset, end).filter(|hand| hand.wrist.is_some()).map(|hand| hand.bone);
                creature::bending_joints(asset, rest, wrist, end, point, fixed)
            }
        }
    }
}

/// The bones of a body, before it is measured.
struct Body {
    up: Vec3,
    facing: Vec3,
    roles: Option<Roles>,
    trunk: Trunk,
    legs: Vec<Limb>,
    arms: Vec<Limb>,
}
