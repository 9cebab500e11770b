//! Standing a bare skeleton up in a T, where its file holds it only in frames of an action.

use glam::{Affine3A, Quat, Vec3};

use super::super::frames::Frames;
use super::super::layout::Layout;
use super::super::limb::Limb;
use super::super::names;
use super::super::role::Role;
use super::super::skeleton::Skeleton;
use super::axes::{Bearing, axis_along, nearest_axis};
use super::feet::{self, Foot};
use super::hinges::{Hinges, PLAIN_BEND};
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::{Transform, angle_between, arc, inverse, laid};

/// In lengths of the trunk: shorter bones slope by anatomy, so the direction of the spine is taken over this much.
const SHORTEST_SPINE_STEP: f32 = 0.15;
/// In radians: the most that the line from between the hip joints to the spine slopes against the spine.
const MOST_PELVIS_SLOPE: f32 = 0.35;
/// In radians: in the pose that a rig is built in, the most that a leg points away from straight down, a foot from
/// straight ahead, and an arm from half way between out and down.
const WIDEST_SPLAY: f32 = 0.45;
const WIDEST_FOOT: f32 = 1.1;
const WIDEST_ARM: f32 = 1.0;
/// In radians: the most that a wrist is taken to be bent or rolled. Beyond that the hand has other axes.
const WIDEST_WRIST: f32 = 1.4;
/// In radians: the most that the hips' own axis slopes against the lower spine of a standing body.
const MOST_HIP_TILT: f32 = 0.3;
/// In lengths of a leg: how high an ankle usually is, and how thick a sole may be under the foot's lowest joint.
const USUAL_ANKLE: f32 = 0.09;
const THICKEST_SOLE: f32 = 0.12;

/// A skeleton upright along +Y, with straight limbs and flat feet, over its place at rest.
pub(super) struct Standing {
    pub pose: Pose,
    /// Whether its spine was straightened, and so has lost its own curves.
    pub is_straightened: bool,
}

pub(super) fn pose(skeleton: &Skeleton, layout: &Layout, facing: Vec3) -> Option<Standing> {
    let frames = Frames::new(skeleton.asset);
    let mut builder = Builder { skeleton, layout, frames: &frames, facing, placed: vec![None; skeleton.parent.len()] };
    let hips = layout.trunk.hips?;
    let unturned = builder.unturned_orientation(hips);
    match unturned {
        Some(orientation) => builder.unturn(hips, orientation),
        None => builder.straighten(hips),
    }
    // The lower foot bears the body, but neither may be under the floor.
    let rises: Vec<Rise> = layout.legs.iter().filter_map(|leg| builder.rise(leg)).collect();
    let lowest = rises.iter().map(|rise| rise.wanted).reduce(f32::min)?;
    let rise = rises.iter().map(|rise| rise.least).fold(lowest, f32::max);
    Some(Standing { pose: builder.finish(hips, rise)?, is_straightened: unturned.is_none() })
}

/// How far the body must rise for one foot to stand as it does in the clips, and to be above zero if it is so there.
struct Rise {
    wanted: f32,
    least: f32,
}

/// Where a bone goes, and its turn from how it lies in the skeleton.
#[derive(Clone, Copy)]
struct Placed {
    place: Vec3,
    turn: Quat,
}

struct Builder<'a> {
    skeleton: &'a Skeleton<'a>,
    layout: &'a Layout,
    frames: &'a Frames,
    facing: Vec3,
    /// `None` for a node that goes with its parent.
    placed: Vec<Option<Placed>>,
}

impl<'a> Builder<'a> {
    fn left(&self) -> Vec3 {
        Vec3::Y.cross(self.facing)
    }

    fn step(&self, from: NodeId, to: NodeId) -> Vec3 {
        self.skeleton.position(to) - self.skeleton.position(from)
    }

    fn turn(&self, bone: NodeId) -> Quat {
        self.placed[bone].map_or(Quat::IDENTITY, |placed| placed.turn)
    }

    /// Turns a bone, and puts it where `leader` carries it.
    fn place(&mut self, bone: NodeId, leader: NodeId, turn: Quat) {
        let origin = self.placed[leader].map_or(Vec3::ZERO, |placed| placed.place);
        self.placed[bone] = Some(Placed { place: origin + self.turn(leader) * self.step(leader, bone), turn });
    }

    /// How the hips lie when the rig stands, if it stands when no bone is turned against its parent.
    fn unturned_orientation(&self, hips: NodeId) -> Option<Quat> {
        let Self { skeleton, layout, .. } = *self;
        let own_step = |from: NodeId, to: NodeId| skeleton.rotation(from).conjugate() * self.step(from, to);
        let [left, right] = [0, 1].map(|side| &layout.legs[side]);
        let up = nearest_axis(-own_step(left.lower?, left.end?));
        let across = nearest_axis(skeleton.rotation(hips).conjugate() * self.step(right.upper, left.upper));
        let orientation = laid(up, across, Vec3::Y, self.left());
        let points = |from: NodeId, to: NodeId, direction: Vec3, most: f32| {
            (orientation * own_step(from, to)).angle_between(direction) < most
        };
        let stands = |leg: &'a Limb| {
            let [knee, ankle] = [leg.lower?, leg.end?];
            let is_ahead = |ball: NodeId| points(ankle, ball, self.facing, WIDEST_FOOT);
            let hangs =
                [[leg.upper, knee], [knee, ankle]].iter().all(|&[a, b]| points(a, b, Vec3::NEG_Y, WIDEST_SPLAY));
            Some(hangs && self.foot(leg).ball().is_none_or(is_ahead))
        };
        let reaches_out = |arm: &Limb| {
            let slanting = self.left() * arm.side.sign() - Vec3::Y;
            Some(points(arm.upper, arm.lower?, slanting, WIDEST_ARM))
        };
        let trunk = layout.trunk.bones();
        let mut steps = trunk.windows(2).map(|pair| orientation * own_step(pair[0], pair[1]));
        let is_whole = up.dot(across) == 0.0
            && steps.all(|step| step.y >= -0.5 * step.length())
            && layout.legs.iter().all(|leg| stands(leg) == Some(true) && skeleton.asset.is_within(leg.last(), hips))
            && layout.arms.iter().all(|arm| reaches_out(arm) == Some(true));
        is_whole.then_some(orientation)
    }

    /// Gives the hips and every bone below them one orientation.
    fn unturn(&mut self, hips: NodeId, orientation: Quat) {
        let skeleton = self.skeleton;
        for &bone in skeleton.asset.subtree(hips) {
            let leader = skeleton.asset.nodes[bone].parent.filter(|_| bone != hips).unwrap_or(hips);
            self.place(bone, leader, orientation * skeleton.rotation(bone).conjugate());
        }
    }

    fn straighten(&mut self, hips: NodeId) {
        let layout = self.layout;
        self.trunk(hips);
        let chest = layout.trunk.spine.last().copied().unwrap_or(hips);
        self.collar_bones(chest);
        for arm in &layout.arms {
            self.arm(arm, arm.girdle.unwrap_or(chest));
        }
        for leg in &layout.legs {
            self.limb(leg, hips, Vec3::NEG_Y, -self.facing);
        }
        self.feet();
    }

    fn trunk(&mut self, hips: NodeId) {
        let Self { skeleton, layout, .. } = *self;
        let trunk = &layout.trunk;
        let bearing = Bearing::new(skeleton, layout);
        let [hip_centre, shoulder_centre] =
            [&layout.legs, &layout.arms].map(|limbs| skeleton.middle([0, 1].map(|side| limbs[side].upper)));
        let bones: Vec<NodeId> = [&[hips], &trunk.spine[..], &trunk.neck[..]].concat();
        let marks: Vec<Vec3> = trunk.bones().into_iter().map(|bone| skeleton.position(bone)).collect();
        let mut directions = spine_directions(&marks, hip_centre, shoulder_centre);
        // Joints further up are moved by the pose too.
        if let Some(up) = bearing.hips_up().filter(|up| up.angle_between(directions[0]) > MOST_HIP_TILT) {
            directions[0] = up;
        }
        let mut leader = hips;
        for (place, &bone) in bones.iter().enumerate() {
            let share = (place as f32 / trunk.spine.len().max(1) as f32).min(1.0);
            let by_lines = bearing.hips_left.lerp(bearing.chest_left, share);
            let left = bearing.left_of(bone).filter(|_| bone != hips).unwrap_or(by_lines);
            self.place(bone, leader, laid(directions[place], left, Vec3::Y, self.left()));
            leader = bone;
        }
        if let Some(head) = trunk.head {
            let as_neck = |direction: Vec3| self.turn(leader).conjugate() * direction;
            let up = bearing.head_up().unwrap_or(as_neck(Vec3::Y));
            let left = bearing.head_left().unwrap_or(as_neck(self.left()));
            self.place(head, leader, laid(up, left, Vec3::Y, self.left()));
        }
    }

    /// Makes each the mirror image of the other.
    fn collar_bones(&mut self, chest: NodeId) {
        let arms = &self.layout.arms;
        let Some((left, right)) = arms[0].girdle.zip(arms[1].girdle) else { return };
        let turn = self.turn(chest);
        let steps = [(left, &arms[0]), (right, &arms[1])].map(|(girdle, arm)| turn * self.step(girdle, arm.upper));
        let mean = steps[0] + steps[1].reflect(self.left());
        self.place(left, chest, arc(steps[0], mean) * turn);
        self.place(right, chest, arc(steps[1], mean.reflect(self.left())) * turn);
    }

    /// Lays a limb along `straight`, with its hinge such that its end would swing towards `flex`.
    /// Gives its lower bone and its end.
    fn limb(&mut self, limb: &Limb, leader: NodeId, straight: Vec3, flex: Vec3) -> Option<[NodeId; 2]> {
        let [upper, lower, end] = [limb.upper, limb.lower?, limb.end?];
        let own = [self.step(upper, lower), self.step(lower, end)];
        let pair =
            if self.layout.arms.iter().any(|arm| arm.upper == upper) { &self.layout.arms } else { &self.layout.legs };
        let hinges = Hinges { skeleton: self.skeleton, frames: self.frames, pair };
        let common_hinge = straight.cross(flex);
        // A limb that never bends is taken to have come from the T by the shortest way.
        let carried = self.turn(leader);
        let usual = carried.conjugate() * arc(straight, carried * own[0]) * common_hinge;
        let hinge = hinges.hinge(limb, usual);

        let of_upper = laid(own[0], hinge, straight, common_hinge);
        self.place(upper, leader, of_upper);
        let untwist = Quat::from_axis_angle(straight, -hinges.posed_twist(limb));
        self.place(lower, upper, untwist * arc(of_upper * own[1], straight) * of_upper);
        self.place(end, lower, self.turn(lower));
        Some([lower, end])
    }

    fn arm(&mut self, arm: &Limb, leader: NodeId) {
        let skeleton = self.skeleton;
        let outwards = self.left() * arm.side.sign();
        let Some([forearm, wrist]) = self.limb(arm, leader, outwards, self.facing) else { return };
        if self.layout.roles.as_ref().is_some_and(|roles| roles.has_fingers(arm.side)) {
            return;
        }
        // Without fingers, a hand is straight where it has the forearm's axes, or else where it points as that does.
        let as_forearm = self.turn(forearm) * skeleton.rotation(forearm);
        let mut leader = forearm;
        for (place, bone) in skeleton.longest_chain(wrist).into_iter().take(2).enumerate() {
            let carried = self.turn(leader);
            let by_axes = as_forearm * skeleton.rotation(bone).conjugate();
            // One wrist may be bent further, if the other shows that the hands have those axes.
            let is_like_forearm = |arm: &Limb| {
                let bones = arm.lower.zip(skeleton.longest_chain(arm.last()).get(place).copied());
                bones.is_some_and(|(lower, hand)| {
                    angle_between(skeleton.rotation(lower), skeleton.rotation(hand)) < WIDEST_WRIST
                })
            };
            let is_near =
                angle_between(by_axes, carried) < WIDEST_WRIST || self.layout.arms.iter().any(is_like_forearm);
            let tip = skeleton.children[bone].iter().find(|&&child| !names::is_for_props(skeleton.asset, child));
            let turn = match tip.map(|&tip| self.step(bone, tip)) {
                Some(step) if !is_near || (by_axes * step).angle_between(outwards) > WIDEST_SPLAY + PLAIN_BEND => {
                    arc(carried * step, outwards) * carried
                }
                _ if is_near && axis_along(skeleton, forearm, wrist).is_some() || tip.is_some() => by_axes,
                _ => carried,
            };
            self.place(bone, leader, turn);
            leader = bone;
        }
    }

    fn foot(&self, leg: &'a Limb) -> Foot<'a> {
        let toes = self.layout.roles.as_ref().and_then(|roles| roles.get(Role::Toes(leg.side)));
        Foot { skeleton: self.skeleton, frames: self.frames, leg, toes, facing: self.facing }
    }

    fn feet(&mut self) {
        let layout = self.layout;
        let with_shin = |leg: &'a Limb| Some((self.foot(leg), self.turn(leg.lower.filter(|_| leg.end.is_some())?)));
        let feet: Vec<(Foot, Quat)> = layout.legs.iter().filter_map(with_shin).collect();
        for ((foot, _), turn) in feet.iter().zip(feet::flat_turns(&feet)) {
            let ankle = foot.leg.last();
            self.place(ankle, foot.leg.lower.unwrap_or(ankle), turn);
            if let Some(toes) = foot.toes {
                self.place(toes, ankle, foot.levelled(toes, turn).unwrap_or(turn));
            }
        }
    }

    fn rise(&self, leg: &'a Limb) -> Option<Rise> {
        let foot = leg.end?;
        let length = leg.length(self.skeleton);
        let ankle = self.placed[foot]?.place.y;
        let below = self.skeleton.asset.subtree(foot).iter().map(|&bone| match self.foot(leg).toes {
            Some(toes) if self.skeleton.asset.is_within(bone, toes) => {
                self.turn(foot) * self.step(foot, toes) + self.turn(toes) * self.step(toes, bone)
            }
            _ => self.turn(foot) * self.step(foot, bone),
        });
        let depth = below.map(|step| -step.y).fold(0.0, f32::max);
        // Feet that stand far under zero are of a file that has its hips at the origin.
        let is_stated = |height: &f32| {
            (depth..depth + THICKEST_SOLE * length).contains(height) || *height < -THICKEST_SOLE * length
        };
        let height =
            self.foot(leg).planted().height_of(foot).filter(is_stated).unwrap_or(depth.max(USUAL_ANKLE * length));
        Some(Rise { wanted: height - ankle, least: if height < 0.0 { f32::MIN } else { depth - ankle } })
    }

    fn finish(self, hips: NodeId, rise: f32) -> Option<Pose> {
        let asset = self.skeleton.asset;
        let mut pose = self.skeleton.pose.clone();
        for root in asset.lineage(hips) {
            pose.set(root, asset.nodes[root].rest);
        }
        let mut world = World::default();
        world.compose(asset, &pose, Affine3A::IDENTITY);
        let mut origin = world.position(hips).with_y(rise);
        // Travel counts from between the hip joints, so in a rest pose that is a body they keep their place.
        if self.skeleton.pose == Pose::rest(asset) {
            let thighs = [0, 1].map(|side| self.layout.legs[side].upper);
            let placed = self.placed[thighs[0]]?.place.midpoint(self.placed[thighs[1]]?.place);
            origin = (self.skeleton.middle(thighs) - placed).with_y(rise);
        }
        for &node in &asset.order {
            let above = world.above(asset, node);
            if let Some(Placed { place, turn }) = self.placed[node] {
                let mut wanted = Affine3A::from_quat(turn) * self.skeleton.world.nodes[node];
                wanted.translation = (origin + place).into();
                pose.set(node, Some(Transform::from_affine(inverse(above)? * wanted)).filter(|it| it.is_finite())?);
            }
            world.nodes[node] = above * pose.get(node).to_affine();
        }
        Some(pose)
    }
}

/// The direction of a spine at each of its joints. `marks` are those joints, from the hips to the head.
pub(crate) fn spine_directions(marks: &[Vec3], hip_centre: Vec3, shoulder_centre: Vec3) -> Vec<Vec3> {
    let least = SHORTEST_SPINE_STEP * hip_centre.distance(shoulder_centre);
    let step = |from: Vec3, place: usize, least: f32| {
        let far = marks[place + 1..].iter().copied().find(|mark| mark.distance(from) > least);
        far.map_or(marks[marks.len() - 1] - marks[place.saturating_sub(1)], |mark| mark - from)
    };
    let mut directions: Vec<Vec3> = (0..marks.len()).map(|place| step(marks[place], place, least)).collect();
    // The hips' own joint may lie anywhere in the pelvis, but some rigs have the hip joints far ahead of the spine.
    let [from_joint, from_centre] = [marks[0], hip_centre].map(|from| step(from, 0, 2.0 * least));
    directions[0] = if from_centre.angle_between(from_joint) < MOST_PELVIS_SLOPE { from_centre } else { from_joint };
    directions
}
