//! The one model of a body. Whatever needs to know a limb asks an [`Anatomy`].
//!
//! A humanoid's roles come from the file's VRM map, or else from its shape (`humanoid`), with names as evidence.
//! The scene may correct them. Anything else is a creature (`creature`), which has limbs but no roles. One that
//! stands on four legs (`quadruped`) also has a backbone, and a pair of arms (`arms_alone`) has an eye.

mod arms_alone;
mod branches;
mod build;
mod creature;
mod curling;
mod fingers;
mod fist;
mod followers;
mod frames;
mod hand;
mod holsters;
mod humanoid;
mod layout;
mod limb;
pub(crate) mod limits;
mod names;
mod person;
mod quadruped;
mod role;
mod root;
mod skeleton;
mod skin;
mod sole;
mod solids;
mod spot;
mod survey;
mod surveyed;
#[cfg(test)]
pub(crate) mod tests;
mod torso;
mod trunk;

use std::sync::OnceLock;

use glam::{Affine3A, Mat3, Quat, Vec3};

pub(crate) use self::arms_alone::{ArmsAlone, EYE_OVER_SHOULDERS};
pub(crate) use self::build::Build;
pub(crate) use self::curling::{FingerChain, Phalanx, Turn};
pub(crate) use self::fingers::Finger;
pub(crate) use self::fist::Fist;
pub(crate) use self::followers::Follower;
pub(crate) use self::frames::Frames;
pub(crate) use self::hand::Hand;
pub(crate) use self::holsters::{Berth, Carry};
pub(crate) use self::humanoid::spine_directions;
use self::layout::Layout;
pub(crate) use self::limb::{Leg, Limb};
pub(crate) use self::quadruped::{Backbone, LegBones, Quadruped};
pub(crate) use self::role::{Digit, Role, Roles};
use self::skeleton::Skeleton;
pub(crate) use self::skin::VertexBones;
pub(crate) use self::sole::{Sole, SolePoints, USUAL_FOOT, rolling_outline, underside};
pub(crate) use self::solids::{Bearer, CoarseSkin, Part, Patch, Solid, Solids, hangs};
pub(crate) use self::spot::Spot;
pub(crate) use self::survey::Survey;
pub(crate) use self::surveyed::{SurveyedArm, SurveyedLeg};
pub(crate) use self::torso::{PosedTorso, Torso};
pub(crate) use self::trunk::Trunk;
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::anim::mirror::bind_pose;
pub(crate) use crate::anim::mirror::sides::Side;
use crate::asset::{Asset, NodeId};
use crate::base::math::inverse;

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
    /// The rest pose; or, where that is a frame of some action or no body at all, the bind pose or a T.
    pub standing: Pose,
    /// Whether `standing` is a T that was made by straightening a bare skeleton, and has none of a spine's own curves.
    pub is_straightened: bool,
    /// Where `standing` puts the nodes.
    pub world: World,
    /// One of the model's axes, and nearly always +Y.
    pub up: Vec3,
    /// The unit direction in which the body looks, at right angles to `up`.
    pub facing: Vec3,
    /// How far along `up` the soles are.
    pub floor: f32,
    /// From the soles to the top of the head, without what the hands hold. Of arms alone: that of a person with such hands.
    pub height: f32,
    /// `None` for what is no humanoid.
    pub roles: Option<Roles>,
    /// `None` for what does not stand on four legs.
    pub quadruped: Option<Quadruped>,
    /// `None` for a rig that is more than a pair of arms, or less.
    pub arms_alone: Option<ArmsAlone>,
    pub trunk: Trunk,
    /// A humanoid's left leg and then its right; an animal's from front to back.
    pub legs: Vec<Leg>,
    /// The left arm before the right.
    pub arms: Vec<Limb>,
    /// The hand of each arm in turn, and then any others.
    pub hands: Vec<Hand>,
    /// The bones that go with a part of the body which they do not hang from. Parents come first.
    pub followers: Vec<Follower>,
    /// Whether any vertex follows the bones.
    pub has_mesh: bool,
    pub vertex_bones: VertexBones,
    /// For each bone, the vertices that follow it most.
    skin_points: Vec<Vec<Vec3>>,
    solids: OnceLock<Solids>,
}

impl Anatomy {
    pub fn new(asset: &Asset, corrections: &[RoleCorrection]) -> Self {
        let vertex_bones = VertexBones::new(asset);
        let (mut skeleton, found) = humanoid::find(asset, &vertex_bones);
        // A user who names a humanoid's bones means one.
        if corrections.iter().all(|correction| correction.bone.is_none()) {
            if let Some(arms) = arms_alone::find(&skeleton, &vertex_bones, found.as_ref()) {
                return Self::of_arms(arms, vertex_bones);
            }
            if let Some(animal) = quadruped::find(&skeleton, &vertex_bones, found.as_ref()) {
                return Self::of_animal(animal, vertex_bones);
            }
        }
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
        let layout = match humanoid::layout(&skeleton, roles) {
            Some(layout) => layout,
            None => creature.unwrap_or_else(|| creature::find(&skeleton, &vertex_bones)),
        };
        Self::measured(skeleton, layout, vertex_bones)
    }

    fn measured(skeleton: Skeleton, layout: Layout, vertex_bones: VertexBones) -> Self {
        let mut followers = followers::find(&skeleton, &layout, &vertex_bones.is_weighted);
        let Layout { up, facing, roles, trunk, legs, arms } = layout;
        let hands = hand::all(&skeleton, &arms, roles.as_ref(), up, facing);
        for (hand, leader) in hands.iter().filter_map(|hand| Some((hand, hand.wrist?))) {
            followers.retain(|follower| !hand.beside_wrist.contains(&follower.bone));
            let follower = |&bone| Follower { bone, leader, is_copy: false, is_weighted: true };
            followers.extend(hand.beside_wrist.iter().map(follower));
        }
        let floor = limb::floor(&skeleton, &legs, up);
        let height = trunk.top(&skeleton, &hands, up) - floor;
        let leg = |limb: Limb| {
            let toes = roles.as_ref().and_then(|roles| roles.get(Role::Toes(limb.side)));
            Leg::new(&skeleton, limb, toes, upright_from_model(up, facing, floor))
        };
        let legs = legs.into_iter().map(leg).collect();
        Self {
            has_mesh: skeleton.has_mesh,
            standing: skeleton.pose,
            is_straightened: skeleton.is_straightened,
            world: skeleton.world,
            skin_points: skeleton.points,
            solids: OnceLock::new(),
            up,
            facing,
            floor,
            height,
            roles,
            quadruped: None,
            arms_alone: None,
            trunk,
            legs,
            arms,
            hands,
            followers,
            vertex_bones,
        }
    }

    fn of_arms(found: arms_alone::Found, vertex_bones: VertexBones) -> Self {
        let arm_length = found.layout.arms[0].length(&found.skeleton);
        let mut anatomy = Self::measured(found.skeleton, found.layout, vertex_bones);
        anatomy.hands.truncate(anatomy.arms.len());
        anatomy.height = person::height_for_arms(&anatomy.hands, &anatomy.arms[0], arm_length);
        anatomy.floor = found.arms_alone.eye.dot(anatomy.up) - person::EYE_LEVEL * anatomy.height;
        Self { arms_alone: Some(found.arms_alone), ..anatomy }
    }

    fn of_animal(animal: quadruped::Found, vertex_bones: VertexBones) -> Self {
        let layout = animal.layout();
        let mut anatomy = Self::measured(animal.skeleton, layout, vertex_bones);
        for (leg, bones) in anatomy.legs.iter_mut().zip(&animal.quadruped.legs) {
            leg.toes = bones.toes.first().copied();
            if let Some(&last) = bones.toes.last() {
                for spot in &mut leg.sole.spots[1..] {
                    *spot = Spot::new(&anatomy.world, last, spot.position(&anatomy.world));
                }
            }
        }
        Self { quadruped: Some(animal.quadruped), ..anatomy }
    }

    /// The rest pose, unless some bone is far higher in it than its partner; then `standing` or the bind pose.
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
        let mut others = [self.standing.clone()].into_iter().chain(bind_pose(asset));
        others.find(|other| survey::is_more_level(asset, other, &rest, &pairs, self.height)).unwrap_or(rest)
    }

    /// Frees what is kept of each vertex.
    pub fn drop_skin(&mut self, asset: &Asset) {
        let mut solids = self.solids.take().unwrap_or_else(|| Solids::new(asset, self));
        solids.drop_skin();
        self.solids = solids.into();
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
        upright_from_model(self.up, self.facing, self.floor)
    }

    /// The body as a solid, which is worked out when it is first needed.
    pub fn solids(&self, asset: &Asset) -> &Solids {
        self.solids.get_or_init(|| Solids::new(asset, self))
    }

    /// A leg's sole, if `level` is the turn in the upright space that lays its standing foot flat.
    pub fn levelled_sole(&self, asset: &Asset, leg: &Leg, level: Quat) -> Sole {
        let is_flat = (level * Vec3::Y).y > 0.999;
        let Some(bone) = leg.limb.end.filter(|_| !self.has_mesh || !is_flat) else { return leg.sole.clone() };
        let upright = self.upright_from_model();
        let place = |bone: NodeId| upright.transform_point3(self.world.position(bone));
        let below = asset.subtree(bone).iter();
        let skin = below.clone().flat_map(|&bone| self.skin_points(bone)).map(|&point| upright.transform_point3(point));
        let foot = sole::Foot {
            world: &self.world,
            model_from_upright: upright.inverse(),
            bone,
            ankle: place(bone),
            toes: leg.toes.map(|toes| (toes, place(toes))),
            points: skin.chain(below.map(|&bone| place(bone))).collect(),
            has_mesh: self.has_mesh,
            leg_length: leg.length,
        };
        // Bare bones that do not say where their floor is have an adult's heel.
        let is_guessed = !self.has_mesh && (self.floor != 0.0 || !is_flat);
        let guessed = if is_guessed { USUAL_FOOT.y * leg.length } else { 0.0 };
        foot.levelled_sole(level, guessed.max(if is_flat { foot.ankle.y } else { 0.0 }))
    }

    /// The vertices at and below the first of some bones that has any, or else the origins at and below the first.
    pub fn skin_below(&self, asset: &Asset, tops: &[NodeId]) -> Vec<Spot> {
        for &top in tops {
            let mut points = Vec::new();
            for &node in asset.subtree(top) {
                let Some(node_from_model) = inverse(self.world.nodes[node]) else { continue };
                let spot = |&point: &Vec3| Spot { node, local: node_from_model.transform_point3(point) };
                points.extend(self.skin_points(node).iter().map(spot));
            }
            if !points.is_empty() {
                return points;
            }
        }
        tops.iter().take(1).flat_map(|&top| asset.subtree(top)).map(|&node| Spot { node, local: Vec3::ZERO }).collect()
    }

    pub fn arm(&self, side: Side) -> Option<&Limb> {
        self.arms.iter().find(|arm| arm.side == side)
    }

    pub fn hand(&self, side: Side) -> Option<&Hand> {
        self.hands.iter().find(|hand| hand.side == side)
    }

    /// The bone that was made to hold things in a hand, whether it hangs from that or only lies in it.
    pub fn prop_bone(&self, asset: &Asset, side: Side) -> Option<NodeId> {
        let hand = self.hand(side)?;
        let in_hand = self.followers.iter().filter(|follower| hand.includes(asset, follower.leader));
        let mut loose = in_hand.map(|follower| follower.bone).filter(|&bone| names::is_for_props(asset, bone));
        let weapons = self.arms_alone.iter().flat_map(|arms| &arms.weapons);
        let mut held = weapons.filter(|(_, holder)| *holder == side).map(|&(weapon, _)| weapon);
        hand.prop_bones.first().copied().or_else(|| loose.next()).or_else(|| held.next())
    }

    /// A bone beside the spine that carries both legs, as in Daz's, Character Creator's and MMD's rigs.
    pub fn pelvis(&self, asset: &Asset) -> Option<NodeId> {
        let hips = self.trunk.hips?;
        let [left, right] = self.roles.as_ref()?.pair(Role::UpperLeg)?;
        let fork = asset.lineage(left).find(|&above| asset.is_within(right, above))?;
        let is_of_spine = self.trunk.bones().iter().any(|&bone| asset.is_within(bone, fork));
        (asset.is_within(fork, hips) && !is_of_spine).then_some(fork)
    }

    /// The bone that a node goes with: its parent, unless it is one of the followers.
    pub fn carrier(&self, asset: &Asset, node: NodeId) -> Option<NodeId> {
        let follower = self.followers.iter().find(|follower| follower.bone == node);
        follower.map(|follower| follower.leader).or(asset.nodes[node].parent)
    }

    /// A node, the bone that it goes with, and so on up to the root.
    pub fn carriers<'a>(&'a self, asset: &'a Asset, node: NodeId) -> impl Iterator<Item = NodeId> + 'a {
        std::iter::successors(Some(node), move |&node| self.carrier(asset, node)).take(asset.nodes.len())
    }

    /// Whether a bone starts a branch of fingers that hangs from the forearm.
    pub fn is_beside_wrist(&self, bone: NodeId) -> bool {
        self.hands.iter().any(|hand| hand.beside_wrist.contains(&bone))
    }

    /// The hand that a node is a part of, or hangs from.
    pub fn hand_of(&self, asset: &Asset, node: NodeId) -> Option<&Hand> {
        self.hands.iter().find(|hand| hand.includes(asset, node))
    }

    /// The arm that a bone is of, hangs from or follows.
    pub fn arm_of(&self, asset: &Asset, bone: NodeId) -> Option<&Limb> {
        let of_arm = |bone: NodeId| self.arms.iter().find(|arm| arm.upper == bone || arm.end == Some(bone));
        let carrying = self.carriers(asset, bone).find_map(of_arm);
        carrying.or_else(|| self.arm(self.hand_of(asset, bone)?.side))
    }

    pub fn is_on_an_arm(&self, asset: &Asset, bone: NodeId) -> bool {
        self.arm_of(asset, bone).is_some()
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
        match self.arms.iter().filter(|_| self.roles.is_some() || self.arms_alone.is_some()).find_map(of_arm) {
            Some(joints) => Some(joints).filter(|&[shoulder, _]| !asset.is_within(fixed, shoulder)),
            None => {
                let wrist = self.hand_of(asset, end).filter(|hand| hand.wrist.is_some()).map(|hand| hand.bone);
                creature::bending_joints(asset, rest, wrist, end, point, fixed)
            }
        }
    }
}

fn upright_from_model(up: Vec3, facing: Vec3, floor: f32) -> Affine3A {
    let turn = Mat3::from_cols(up.cross(facing), up, facing).transpose();
    Affine3A::from_mat3_translation(turn, Vec3::NEG_Y * floor)
}
