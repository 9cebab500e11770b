//! The few points at which the skin of a swinging bone is felt.

use glam::{Affine3A, Quat, Vec3};

use super::shape::{size, skin};
use crate::asset::SpringJoint;
use crate::body::anatomy::{Part, Solid};
use crate::body::character::Character;

/// Skin nearer to a joint than this share of its bone is hardly moved by it, and is left to the joint above.
const NEAR_JOINT: f32 = 0.35;
/// The skin of a bone is felt at its outermost points in this many directions around it.
const FEELERS_AROUND: usize = 8;
/// Between those it is felt at points this share of the body's size apart, so that no leg slips through a cape,
const FEELER_SPACING: f32 = 0.025;
/// but at no more points than this in all.
const MOST_FEELERS: usize = 48;
/// How far the skin stays from what it meets, as a share of the body's size.
const MARGIN: f32 = 0.003;
/// Skin is a sheet if it is this share of the body's size wide, and this many times as wide as it is thick.
const SHEET_WIDTH: f32 = 0.05;
const SHEET_FLATNESS: f32 = 2.0;
/// What is thicker than this share of the body's size is flesh, as the base of an animal's tail is. Legs brush past it,
/// so only its middle meets the body.
const STOUT: f32 = 0.12;
/// The sine of the angle by which a sheet bends in its own plane at one joint, unless it is pushed.
const SHEET_GIVE: f32 = 0.12;

/// A point of a swinging bone's skin. Its gaps are never more than it has on the standing body, so that what is
/// modelled against the skin, or under it, stays there.
#[derive(Debug)]
pub(super) struct Feeler {
    /// In the bone's space.
    pub point: Vec3,
    pub floor_gap: f32,
    /// For each of the body's solids. Empty for a bone that takes no notice of them.
    pub solid_gaps: Vec<f32>,
}

/// The skin that one joint swings, in the joint's space.
#[derive(Debug)]
pub(super) struct Felt {
    pub tail: Vec3,
    pub feelers: Vec<Feeler>,
    /// The direction across it, if it is a sheet.
    across: Option<Vec3>,
    pub meets_body: bool,
}

/// The skin of some spring joints.
#[derive(Debug)]
pub(crate) struct Dangling {
    pub(super) joints: Vec<Felt>,
}

impl Dangling {
    /// `meets_body` says for each joint whether it has to stay out of the body's solids.
    pub fn new(character: &Character, joints: &[SpringJoint], meets_body: &[bool]) -> Self {
        let mut tails = vec![None; character.asset().nodes.len()];
        for joint in joints {
            tails[joint.node] = Some(joint.tail);
        }
        let anatomy = character.anatomy();
        let margin = MARGIN * size(character);
        let mut all = Vec::new();
        for (joint, &meets_body) in joints.iter().zip(meets_body) {
            let solids = if meets_body { &character.solids().all[..] } else { &[] };
            let upright_from_bone = anatomy.upright_from_model() * anatomy.world.nodes[joint.node];
            let body_size = size(character) / upright_from_bone.x_axis.length();
            let mut points = outline(character, joint, &tails);
            let section = Section::of(&points, joint.tail);
            let is_sheet = section.width > (SHEET_WIDTH * body_size).max(SHEET_FLATNESS * section.thickness);
            let is_stout = !is_sheet && section.thickness > STOUT * body_size;
            let solids_of_skin = if is_stout { &[] } else { solids };
            if !solids_of_skin.is_empty() {
                fill_in(&mut points, joint.tail, FEELER_SPACING * body_size);
            }
            let mut feelers = vec![Feeler::new(joint.tail, upright_from_bone, margin.max(joint.radius), solids)];
            feelers
                .extend(points.into_iter().map(|point| Feeler::new(point, upright_from_bone, margin, solids_of_skin)));
            let across = (meets_body && is_sheet).then_some(section.across);
            all.push(Felt { tail: joint.tail, feelers, across, meets_body });
        }
        Self { joints: all }
    }
}

impl Felt {
    /// The way to its tail, bent no further sideways than a sheet can be.
    pub fn flattened(&self, posed: Affine3A, way: Vec3) -> Vec3 {
        let Some(across) = self.across else { return way };
        let across = posed.transform_vector3(across).normalize_or_zero();
        let too_far = (way.dot(across).abs() - SHEET_GIVE * way.length()).max(0.0).copysign(way.dot(across));
        (way - across * too_far).normalize_or_zero() * way.length()
    }
}

/// The outermost points of the skin that a joint swings, in its space. `tails` has the tail of each node that swings.
fn outline(character: &Character, joint: &SpringJoint, tails: &[Option<Vec3>]) -> Vec<Vec3> {
    let asset = character.asset();
    let is_near = |point: Vec3, tail: Vec3| point.dot(tail) < NEAR_JOINT * tail.length_squared();
    let mut points = skin(character, joint.node);
    for &child in &asset.children[joint.node] {
        let placed = character.anatomy().standing.get(child).to_affine();
        let is_left_to_parent = |&point: &Vec3| tails[child].is_none_or(|tail| is_near(point, tail));
        points
            .extend(skin(character, child).into_iter().filter(is_left_to_parent).map(|at| placed.transform_point3(at)));
    }
    points.retain(|&point| !is_near(point, joint.tail));

    let axis = joint.tail.normalize();
    let mut outline: Vec<Vec3> = Vec::new();
    for step in 0..FEELERS_AROUND {
        let angle = std::f32::consts::TAU * step as f32 / FEELERS_AROUND as f32;
        let outwards = Quat::from_axis_angle(axis, angle) * axis.any_orthonormal_vector();
        for direction in [outwards, outwards + axis] {
            let farthest = points.iter().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
            outline.extend(farthest.filter(|point| !outline.contains(point)));
        }
    }
    outline
}

/// An outline as it is seen along its bone.
struct Section {
    /// The direction in which it is widest.
    across: Vec3,
    width: f32,
    thickness: f32,
}

impl Section {
    fn of(outline: &[Vec3], tail: Vec3) -> Self {
        let spans = outline.iter().flat_map(|&one| outline.iter().map(move |&other| (one - other).reject_from(tail)));
        let widest = spans.clone().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        let across = widest.normalize_or(Vec3::X);
        let thickness = spans.map(|span| span.reject_from_normalized(across).length()).fold(0.0, f32::max);
        Self { across, width: widest.length(), thickness }
    }
}

/// Adds points between those of an outline, and from it back towards its joint, each in the widest gap.
fn fill_in(points: &mut Vec<Vec3>, tail: Vec3, spacing: f32) {
    let start = tail * NEAR_JOINT / 2.0;
    let near_joint = points.iter().map(|point| point.reject_from(tail) + start);
    let corners: Vec<Vec3> = points.iter().copied().chain(near_joint).chain([start, tail]).collect();
    let mut candidates = Vec::new();
    for (place, &one) in corners.iter().enumerate() {
        for &other in &corners[..place] {
            candidates.extend([0.0, 0.25, 0.5, 0.75, 1.0].map(|share| one.lerp(other, share)));
        }
    }
    let gap = |candidate: &Vec3| {
        points.iter().chain([&tail]).map(|point| point.distance(*candidate)).fold(f32::MAX, f32::min)
    };
    let mut gaps: Vec<f32> = candidates.iter().map(gap).collect();
    while points.len() < MOST_FEELERS {
        let widest = candidates.iter().zip(&gaps).max_by(|a, b| a.1.total_cmp(b.1));
        let Some((&next, _)) = widest.filter(|&(_, &gap)| gap > spacing) else { break };
        for (gap, candidate) in gaps.iter_mut().zip(&candidates) {
            *gap = gap.min(candidate.distance(next));
        }
        points.push(next);
    }
}

impl Feeler {
    fn new(point: Vec3, upright_from_bone: Affine3A, gap: f32, solids: &[Solid]) -> Self {
        let standing = upright_from_bone.transform_point3(point);
        // The trunk is several solids, and a point may slide from one into the next.
        let gap_from = |part: Part| {
            let of_part = solids.iter().filter(|solid| solid.part == part);
            of_part.map(|solid| solid.face_at(standing).distance(standing)).fold(gap, f32::min)
        };
        Self {
            point,
            floor_gap: gap.min(standing.y),
            solid_gaps: solids.iter().map(|solid| gap_from(solid.part)).collect(),
        }
    }
}
