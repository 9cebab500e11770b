//! The joints that the solver may turn, and how readily each gives way.

use glam::{Affine3A, Quat, Vec3};

use super::equations::JointSet;
use crate::asset::NodeId;
use crate::body::anatomy::{Limb, Side, limits};
use crate::body::leaders::with_roots;
use crate::body::posture::{Physique, Posture};

/// The cost of turning a joint by one radian, and of moving the hips by one height.
const SHOULDER: f32 = 1.0;
const COLLAR: f32 = 5.0;
const HINGE: f32 = 0.7;
const WRIST: f32 = 1.0;
const THIGH: f32 = 1.0;
const ANKLE: f32 = 1.0;
const NECK: f32 = 3.0;
const SPINE: f32 = 7.0;
const HIPS: f32 = 3.0;
const HIPS_SHIFT: f32 = 25.0;
const STRAND: f32 = 0.3;
/// The cost for a spine that only leans to help the arms.
const HELPING_SPINE: f32 = 25.0;

#[derive(Clone, Copy, Debug)]
pub(super) enum Motion {
    /// It moves the whole body.
    Shift,
    Ball,
    /// The middle joint of the limb from `top` to the standing point `end`, which goes towards `bulge` as it bends.
    Hinge {
        top: NodeId,
        end: Vec3,
        bulge: Vec3,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Joint {
    pub bone: NodeId,
    pub parent: Option<usize>,
    /// It and all above it.
    pub chain: JointSet,
    pub motion: Motion,
    pub stiffness: f32,
    /// The largest correction.
    pub limit: f32,
}

impl Joint {
    /// The axes on which its correction stays the same while the body rolls.
    pub fn own_axes(&self, posture: &Posture) -> Quat {
        match self.motion {
            Motion::Shift => Quat::IDENTITY,
            _ => posture.turns[self.bone],
        }
    }
}

/// A humanoid's bones as the solver needs them.
pub(crate) struct Rigging<'a> {
    pub body: &'a Physique,
    /// Each bone that another carries, with that one. Those come first.
    pub leaders: Vec<(NodeId, NodeId)>,
    /// Which way the standing body's knees and elbows go when it bends them.
    pub knee_directions: [Vec3; 2],
    pub elbow_directions: [Vec3; 2],
}

pub(crate) struct Linkage<'a> {
    pub(super) body: &'a Physique,
    /// Parents first.
    pub(super) joints: Vec<Joint>,
    /// For each node, the nearest joint that moves it.
    joint_of: Vec<Option<usize>>,
}

/// A joint before it has its place in a linkage.
fn joint(bone: NodeId, motion: Motion, stiffness: f32, limit: f32) -> Joint {
    Joint { bone, parent: None, chain: 0, motion, stiffness, limit }
}

impl<'a> Rigging<'a> {
    /// For a body that plays clips of its own. Its bones go with those that they hang from, or follow.
    pub fn of(body: &'a Physique) -> Self {
        let asset = body.asset();
        let carrier = |&node: &NodeId| body.anatomy().carrier(asset, node);
        let mut leaders: Vec<_> = asset.node_ids().filter_map(|node| Some((node, carrier(&node)?))).collect();
        leaders.sort_by_cached_key(|&(node, _)| body.anatomy().carriers(asset, node).count());
        Self { body, leaders, knee_directions: [Vec3::Z; 2], elbow_directions: [Vec3::NEG_Z; 2] }
    }

    /// The hips, the spine, the neck and all four limbs.
    pub fn whole_body(&self) -> Linkage<'a> {
        let trunk = &self.body.anatomy().trunk;
        let hips = self.body.hips;
        let mut joints =
            vec![joint(hips, Motion::Shift, HIPS_SHIFT, f32::INFINITY), joint(hips, Motion::Ball, HIPS, limits::HIPS)];
        joints.extend(self.spine(SPINE));
        for &bone in trunk.neck.first().into_iter().chain(&trunk.head) {
            joints.push(joint(bone, Motion::Ball, NECK, limits::NECK));
        }
        for side in Side::BOTH {
            joints.extend(self.arm(side));
            let leg = self.body.leg(side);
            joints.push(joint(leg.upper, Motion::Ball, THIGH, limits::THIGH));
            joints.extend(hinge(leg, self.body.ankle(side), self.knee_directions[side as usize]));
            joints.extend(leg.end.map(|foot| joint(foot, Motion::Ball, ANKLE, limits::ANKLE)));
        }
        self.linked(joints)
    }

    /// The arms, and a spine that leans to help them.
    pub fn upper_body(&self) -> Linkage<'a> {
        let spine = self.spine(HELPING_SPINE).into_iter();
        self.linked(spine.chain(Side::BOTH.into_iter().flat_map(|side| self.arm(side))).collect())
    }

    /// One arm or both, and nothing else.
    pub fn arms(&self, sides: &[Side]) -> Linkage<'a> {
        self.linked(sides.iter().flat_map(|&side| self.arm(side)).collect())
    }

    /// The bones of a cape, a tail or a lock of hair. Of more than a linkage can have, some stay stiff.
    pub fn strand(&self, bones: &[NodeId]) -> Linkage<'a> {
        let some = bones.iter().step_by(bones.len().div_ceil(JointSet::BITS as usize).max(1));
        self.linked(some.map(|&bone| joint(bone, Motion::Ball, STRAND, limits::STRAND)).collect())
    }

    /// A spine of any number of bones is bent at its base and in its middle.
    fn spine(&self, stiffness: f32) -> Vec<Joint> {
        let spine = &self.body.anatomy().trunk.spine;
        let bones = spine.iter().step_by(spine.len().div_ceil(2).max(1));
        bones.map(|&bone| joint(bone, Motion::Ball, stiffness, limits::SPINE)).collect()
    }

    fn arm(&self, side: Side) -> Vec<Joint> {
        let arm = self.body.arm(side);
        let joints = [
            arm.girdle.map(|collar| joint(collar, Motion::Ball, COLLAR, limits::MOST_SHRUG)),
            Some(joint(arm.upper, Motion::Ball, SHOULDER, limits::SHOULDER)),
            hinge(arm, self.body.wrist(side), self.elbow_directions[side as usize]),
            arm.end.map(|wrist| joint(wrist, Motion::Ball, WRIST, limits::WRIST)),
        ];
        joints.into_iter().flatten().collect()
    }

    fn linked(&self, wanted: Vec<Joint>) -> Linkage<'a> {
        let nodes = self.body.places.len();
        let mut linkage = Linkage { body: self.body, joints: Vec::new(), joint_of: vec![None; nodes] };
        for (node, leader) in with_roots(&self.leaders, nodes) {
            let mut parent = leader.and_then(|leader| linkage.joint_of[leader]);
            for joint in wanted.iter().filter(|joint| joint.bone == node) {
                let place = linkage.joints.len();
                let chain = linkage.chain(parent) | 1 << place;
                linkage.joints.push(Joint { parent, chain, ..*joint });
                parent = Some(place);
            }
            linkage.joint_of[node] = parent;
        }
        linkage
    }
}

fn hinge(limb: &Limb, end: Vec3, bulge: Vec3) -> Option<Joint> {
    Some(joint(limb.lower?, Motion::Hinge { top: limb.upper, end, bulge }, HINGE, limits::MOST_BEND))
}

/// Where the corrections take what a joint carries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Displacement {
    pub turn: Quat,
    pub matrix: Affine3A,
}

impl Displacement {
    pub const NONE: Self = Self { turn: Quat::IDENTITY, matrix: Affine3A::IDENTITY };
}

impl Linkage<'_> {
    pub(super) fn joint_of(&self, bone: Option<NodeId>) -> Option<usize> {
        self.joint_of[bone?]
    }

    pub(super) fn chain(&self, joint: Option<usize>) -> JointSet {
        joint.map_or(0, |joint| self.joints[joint].chain)
    }

    /// A correction is a turn as a scaled axis, or a shift in heights, on the axes of the uncorrected posture.
    pub(super) fn displace(&self, posture: &Posture, corrections: &[Vec3], displacements: &mut Vec<Displacement>) {
        displacements.clear();
        for (joint, &correction) in self.joints.iter().zip(corrections) {
            let above = joint.parent.map_or(Displacement::NONE, |parent| displacements[parent]);
            let pivot = posture.places[joint.bone];
            let (turn, shift) = match joint.motion {
                Motion::Shift => (Quat::IDENTITY, correction * self.body.height()),
                _ => (Quat::from_scaled_axis(correction), Vec3::ZERO),
            };
            let own = Affine3A::from_rotation_translation(turn, pivot - turn * pivot + shift);
            displacements.push(Displacement { turn: above.turn * turn, matrix: above.matrix * own });
        }
    }

    /// Turns each joint of a posture by its correction.
    pub(super) fn correct(&self, posture: &mut Posture, corrections: &[Vec3]) {
        let mut displacements = Vec::with_capacity(self.joints.len());
        self.displace(posture, corrections, &mut displacements);
        for (node, joint) in NodeId::enumerate(&self.joint_of) {
            if let Some(Displacement { turn, matrix }) = joint.map(|joint| displacements[joint]) {
                posture.turns[node] = (turn * posture.turns[node]).normalize();
                posture.places[node] = matrix.transform_point3(posture.places[node]);
            }
        }
    }
}
