//! The bones that a body clip moves, and how a [`BodyPose`] is put on them.
//!
//! Every turn is made in the figure's space, children before parents, so the bones' own axes do not matter.

use glam::{Affine3A, Quat, Vec3};

use super::reader::Reader;
use crate::anim::ik::Posing;
use crate::anim::procedural::{Arm, BodyPose, Figure, quaternion};
use crate::asset::{Asset, NodeId};
use crate::base::diagnostic::Error;
use crate::base::math::{Transform, inverse};
use crate::body::anatomy::{Anatomy, Survey};
use crate::body::anatomy::{SurveyedArm, SurveyedLeg};

/// A foot that is not its leg's child, the end of that leg, and where the foot is in that bone's frame.
pub(super) type LooseFoot = (NodeId, NodeId, Affine3A);

#[derive(Debug)]
pub(super) struct Rig {
    pub legs: Vec<SurveyedLeg>,
    pub arms: Vec<SurveyedArm>,
    pub head: Option<NodeId>,
    pub tail: Option<NodeId>,
    /// The lowest node that carries the arms and the head but no leg.
    torso: Option<NodeId>,
    /// The node that carries all the rest, or several roots.
    body: Vec<NodeId>,
}

impl Rig {
    /// Takes the bones that the table names and finds the others. Also gives the figure that they make.
    pub fn new(anatomy: &Anatomy, survey: &Survey, reader: &mut Reader) -> Option<(Self, Figure)> {
        let asset = survey.asset;
        let source = reader.source;
        let hips = match &source.legs {
            Some(legs) => limbs(asset, reader, "legs", legs.iter().map(|leg| &leg.bone))?,
            None => anatomy.legs.iter().map(|leg| leg.limb.upper).collect(),
        };
        let given_phase = |place: usize| source.legs.as_ref()?[place].phase;
        if let Some(place) = (0..hips.len()).find(|&place| given_phase(place).is_some_and(|phase| phase.abs() > 1.0)) {
            let error = Error::new("`phase` lies between -1 and 1").with_hint("1 steps forward first, and -1 back");
            return reader.keep(&["legs", &place.to_string()], Err(error));
        }
        let phase = |place: usize| given_phase(place).map_or_else(|| survey.phase(hips[place], &hips), |p| p as f32);
        let (legs, measures) = (0..hips.len()).map(|place| survey.leg(anatomy, hips[place], phase(place))).unzip();

        let head = reader.node_or(asset, ("head", &source.head), || anatomy.trunk.head)?;
        // Only a tail that the rig calls one wags unasked.
        let named_tail = || anatomy.trunk.tail.filter(|tail| tail.is_named).map(|tail| tail.bone);
        let tail = reader.node_or(asset, ("tail", &source.tail), named_tail)?;
        let shoulders = match &source.arms {
            Some(arms) => limbs(asset, reader, "arms", arms.iter())?,
            None => free_arms(anatomy, survey, &hips),
        };
        let arms: Vec<SurveyedArm> = shoulders.iter().map(|&shoulder| survey.arm(anatomy, shoulder)).collect();
        let arm = arms.iter().min_by(|a, b| a.side.total_cmp(&b.side)).map(|arm| {
            let top = survey.position(arm.shoulder);
            let palm = arm.palm.position(&survey.world);
            let elbow = arm.elbow.map(|elbow| survey.position(elbow));
            let length = elbow.map_or(top.distance(palm), |elbow| top.distance(elbow) + elbow.distance(palm));
            Arm { shoulder: top.with_x(-top.x.abs()), length, elbow: elbow.map(|elbow| top.distance(elbow)) }
        });

        let upper: Vec<NodeId> = shoulders.iter().copied().chain(head).collect();
        let has_no_leg = |node: &NodeId| !hips.iter().any(|&hip| asset.is_within(hip, *node));
        let torso = holder(asset, &upper).and_then(|chest| asset.lineage(chest).take_while(has_no_leg).last());
        let body = match holder(asset, &[&hips[..], &upper].concat()) {
            Some(body) => vec![body],
            None => survey.bones().filter(|&node| asset.nodes[node].parent.is_none()).collect(),
        };
        // Without legs the torso would be the root, which has to stay where it is.
        let torso = if hips.is_empty() { holder(asset, &upper) } else { torso };
        Some((Self { legs, arms, head, tail, torso, body }, Figure::new(measures, arm)))
    }

    /// The least room between two feet that swing towards each other, if any do.
    pub fn foot_gap(&self, figure: &Figure) -> Option<f32> {
        let legs = || self.legs.iter().zip(&figure.legs);
        let pairs = legs().flat_map(|front| legs().map(move |hind| (front, hind)));
        let gaps = pairs.filter_map(|((front_bones, front), (hind_bones, hind))| {
            let apart = front.hip - hind.hip;
            let same_side = front.hip.x * hind.hip.x > 0.0 || apart.x.abs() < 0.01 * apart.z;
            let is_in_line = same_side && apart.z > apart.x.abs();
            let gap = front_bones.foot.min.z - hind_bones.foot.max.z;
            // Feet whose boxes overlap already can only be kept from crossing.
            (is_in_line && front.phase != hind.phase).then_some(if gap > 0.0 { gap } else { apart.z })
        });
        gaps.reduce(f32::min)
    }

    pub fn shift_body(&self, posing: &mut Posing, offset: Vec3) {
        for &node in &self.body {
            carry(posing, node, Quat::IDENTITY, Vec3::ZERO, offset);
        }
    }

    /// `hips` is the pivot of the whole body. `loose_feet` is working memory, and empty.
    pub fn apply(&self, posing: &mut Posing, pose: &BodyPose, hips: Vec3, loose_feet: &mut Vec<LooseFoot>) {
        let asset = posing.asset;
        let end = |leg: &SurveyedLeg| leg.knee.unwrap_or(leg.hip);
        let loose = |leg: &SurveyedLeg| {
            let foot = leg.loose_foot?;
            Some((foot, end(leg), inverse(posing.world.nodes[end(leg)])? * posing.world.nodes[foot]))
        };
        loose_feet.extend(self.legs.iter().filter_map(loose));

        let mut turn = |node: Option<NodeId>, degrees: Vec3| {
            if let Some(node) = node.filter(|_| degrees != Vec3::ZERO) {
                posing.turn(node, quaternion(degrees));
            }
        };
        for (bones, leg) in self.legs.iter().zip(&pose.legs) {
            turn(bones.ankle, leg.foot);
            turn(bones.knee, leg.lower);
            turn(Some(bones.hip), leg.upper);
        }
        for bones in &self.arms {
            let arm = pose.arms[bones.place()];
            turn(bones.elbow, arm.lower);
            turn(Some(bones.shoulder), arm.upper);
        }
        turn(self.head, pose.head);
        turn(self.tail, pose.tail);
        turn(self.torso, pose.torso);

        let mut whole = quaternion(pose.body);
        if self.torso.is_none() && pose.torso != Vec3::ZERO {
            // The legs hang from the torso, so it leans with the whole body and they are turned back.
            let lean = quaternion(pose.torso);
            for leg in &self.legs {
                carry(posing, leg.hip, lean.conjugate(), hips, Vec3::ZERO);
            }
            whole *= lean;
        }
        if whole != Quat::IDENTITY || pose.offset != Vec3::ZERO {
            for &node in &self.body {
                carry(posing, node, whole, hips, pose.offset);
            }
        }
        for (foot, leg, leg_from_foot) in loose_feet.drain(..) {
            let Some(inverted) = inverse(posing.world.above(asset, foot)) else { continue };
            posing.pose.set(foot, Transform::from_affine(inverted * posing.world.nodes[leg] * leg_from_foot));
        }
    }
}

impl SurveyedArm {
    /// The arm's index in a [`BodyPose`].
    pub fn place(&self) -> usize {
        usize::from(self.side < 0.0)
    }
}

/// Turns a node about a pivot, and then moves it.
pub(super) fn carry(posing: &mut Posing, node: NodeId, rotation: Quat, pivot: Vec3, offset: Vec3) {
    let lever = posing.world.position(node) - pivot;
    if let Some(inverted) = inverse(posing.world.above(posing.asset, node)) {
        let local = posing.pose.get(node);
        let translation = local.translation + inverted.transform_vector3(rotation * lever - lever + offset);
        posing.pose.set(node, Transform { translation, ..local });
    }
    posing.turn(node, rotation);
}

/// The shoulders of the arms that are not walked on. Front legs that are left out of `legs` are free to be arms.
fn free_arms(anatomy: &Anatomy, survey: &Survey, hips: &[NodeId]) -> Vec<NodeId> {
    let asset = survey.asset;
    let is_free = |&top: &NodeId| !hips.iter().any(|&hip| asset.is_within(hip, top) || asset.is_within(top, hip));
    let front_legs = anatomy.legs.iter().take(if anatomy.arms.is_empty() && hips.len() == 2 { 2 } else { 0 });
    let limbs = anatomy.arms.iter().chain(front_legs.map(|leg| &leg.limb));
    limbs.map(|limb| limb.upper).filter(is_free).collect()
}

/// The lowest node that is above all these.
fn holder(asset: &Asset, nodes: &[NodeId]) -> Option<NodeId> {
    let holds = |&above: &NodeId| nodes.iter().all(|&node| node != above && asset.is_within(node, above));
    asset.lineage(*nodes.first()?).find(holds)
}

/// Resolves a list of limbs, none of which may lie within another.
fn limbs<'n>(
    asset: &Asset,
    reader: &mut Reader,
    key: &str,
    names: impl Iterator<Item = &'n String>,
) -> Option<Vec<NodeId>> {
    let mut nodes: Vec<NodeId> = Vec::new();
    for (place, name) in names.enumerate() {
        let node = asset.find_node(name).and_then(|node| {
            match nodes.iter().find(|&&other| asset.is_within(node, other) || asset.is_within(other, node)) {
                Some(&other) => Err(Error::new(format!("`{name}` and `{}` are the same limb", asset.label(other)))
                    .with_hint("name each limb once, by its top bone")),
                None => Ok(node),
            }
        });
        nodes.push(reader.keep(&[key, &place.to_string()], node)?);
    }
    Some(nodes)
}
