//! The skin of each piece of a body, without long hair, capes, skirts and what it carries.

use std::collections::HashMap;

use glam::Vec3;

use super::part::{Part, Piece, Pieces};
use super::probe::{Probe, Pull};
use crate::anim::skinning;
use crate::asset::{Asset, NodeId};
use crate::base::math::{Bounds, key_of};
use crate::base::spatial::Triangle;
use crate::base::words::Words;
use crate::body::anatomy::Anatomy;

/// Words for what hangs from a body and gives way.
const HANGING: [&str; 12] =
    ["hair", "ponytail", "braid", "cape", "cloak", "mantle", "skirt", "scarf", "ribbon", "tail", "wing", "wings"];
/// An unknown bone is of a piece if the middle of its skin is in the box of the piece's own, grown by this share.
const LEEWAY: f32 = 0.2;
/// Hair that is fixed to the head is part of it within the head's box, grown by this share. It is often all the scalp there is.
const CLOSE_HAIR: f32 = 0.45;

/// What a solid is made from, on the standing body in the upright space.
#[derive(Clone, Default)]
pub(super) struct Flesh {
    pub vertices: Vec<Probe>,
    /// The triangles that have a corner in it.
    pub triangles: Vec<Triangle>,
}

/// One primitive of a mesh.
pub(super) struct Sheet<'a> {
    pub mesh_node: NodeId,
    pub vertices: Vec<Probe>,
    /// For each vertex, the bone that it follows most.
    pub bones: &'a [NodeId],
    pub triangles: &'a [[u32; 3]],
    pub is_rigid: bool,
    /// Whether it is called hair, a cape or the like.
    hangs: bool,
}

/// Whether a name is that of hair, a cape or the like.
pub(crate) fn hangs(name: &str) -> bool {
    Words::of(name).has(&HANGING)
}

/// For each piece.
pub(super) fn of_pieces(asset: &Asset, anatomy: &Anatomy, pieces: &Pieces) -> Vec<Flesh> {
    let mut sheets = sheets(asset, anatomy);
    let has_skin = sheets.iter().any(|sheet| !sheet.is_rigid && !sheet.hangs);
    let cores = cores(&sheets, pieces, has_skin);
    let is_near = |piece: usize, point: Vec3, leeway: f32| {
        let core = cores[piece];
        let half = core.size() / 2.0 + leeway * core.size().max_element();
        core.is_empty() || (point - core.centre()).abs().cmple(half).all()
    };
    // Some rigs hang fingers from the forearm, beside the hand.
    let is_within = |piece: usize, point: Vec3| {
        let is_its_hand =
            |other: &Piece| matches!((pieces.all[piece].part, other.part), (Part::Forearm(a), Part::Hand(b)) if a == b);
        let hand = pieces.all.iter().position(is_its_hand);
        is_near(piece, point, LEEWAY) || hand.is_some_and(|hand| is_near(hand, point, 2.0 * LEEWAY))
    };
    // A helmet is as hard as the head. A quiver or a sword on the back is no part of the trunk.
    sheets.retain(|sheet| {
        let member = sheet.bones.first().and_then(|&bone| pieces.members[bone]);
        let Some(member) = member.filter(|_| has_skin && sheet.is_rigid) else { return true };
        let Piece { part, line, .. } = pieces.all[member.piece];
        let bounds = Bounds::of(sheet.vertices.iter().map(|vertex| vertex.point));
        let core = cores[member.piece];
        let on_line = line[0] + (bounds.centre() - line[0]).project_onto(line[1] - line[0]);
        let surrounds_line = (on_line - bounds.centre()).abs().cmple(bounds.size() / 4.0).all();
        let is_no_larger = bounds.diagonal() < (1.0 + 2.0 * LEEWAY) * core.diagonal();
        part == Part::Head || core.is_empty() || surrounds_line && is_no_larger
    });

    let upright = anatomy.upright_from_model();
    let piece_of_bone = |bone: NodeId| {
        let member = pieces.members[bone]?;
        let middle = upright.transform_point3(Bounds::of(anatomy.skin_points(bone).iter().copied()).centre());
        // What swings from a head is a chain. A lone bone there is the crown, a jaw or an ear.
        let is_lone = asset.children[bone].is_empty() && asset.nodes[bone].parent == anatomy.trunk.head;
        let is_flesh = !hangs(&asset.nodes[bone].name) && (!has_skin || is_lone || is_within(member.piece, middle));
        (member.is_known || is_flesh).then_some(member.piece)
    };
    let piece_of_bone: Vec<Option<usize>> = asset.node_ids().map(piece_of_bone).collect();

    let mut flesh = vec![Flesh::default(); pieces.all.len()];
    for sheet in &sheets {
        let piece_of = |vertex: usize| {
            let bone = sheet.bones[vertex];
            let point = sheet.vertices[vertex].point;
            let is_close_hair = |head: usize| Some(bone) == anatomy.trunk.head && is_near(head, point, CLOSE_HAIR);
            piece_of_bone[bone].filter(|&piece| point.is_finite() && (!sheet.hangs || is_close_hair(piece)))
        };
        for (place, &vertex) in sheet.vertices.iter().enumerate() {
            if let Some(piece) = piece_of(place) {
                flesh[piece].vertices.push(vertex);
            }
        }
        for corners in sheet.triangles {
            let [Some(a), Some(b), Some(c)] = corners.map(|corner| piece_of(corner as usize)) else { continue };
            add_triangle(&mut flesh, &pieces.all, [a, b, c], corners.map(|corner| sheet.vertices[corner as usize]));
        }
    }
    flesh
}

/// An edge between two pieces is shared out between them, which matters where a mesh has few vertices.
fn add_triangle(flesh: &mut [Flesh], all: &[Piece], pieces: [usize; 3], corners: [Probe; 3]) {
    let is_on_an_arm = pieces.iter().any(|&piece| arm_of(all, piece).is_some());
    for (corner, &piece) in pieces.iter().enumerate() {
        // It would give the trunk a wing.
        let is_left_to_the_arm = is_on_an_arm && all[piece].part == Part::Trunk;
        if !pieces[..corner].contains(&piece) && !is_left_to_the_arm {
            flesh[piece].triangles.push(corners.map(|corner| corner.point));
        }
        let next = (corner + 1) % 3;
        if pieces[next] != piece {
            let [from, to] = if all[piece].part == Part::Trunk { [corner, next] } else { [next, corner] };
            let arm = arm_of(all, pieces[to]).filter(|_| all[pieces[from]].part == Part::Trunk);
            let share = arm.map_or(0.5, |arm| share_before_the_shoulder(arm, [from, to].map(|end| corners[end].point)));
            let border = between(corners[from], corners[to], share);
            flesh[piece].vertices.push(border);
            flesh[pieces[next]].vertices.push(border);
        }
    }
}

/// The first piece of the arm that a piece is part of.
fn arm_of(all: &[Piece], piece: usize) -> Option<&Piece> {
    let (Part::UpperArm(side) | Part::Forearm(side)) = all[piece].part else { return None };
    all.iter().find(|other| other.part == Part::UpperArm(side)).or(Some(&all[piece]))
}

/// How much of an edge from the trunk to an arm is of the trunk. That is half at the most.
fn share_before_the_shoulder(arm: &Piece, ends: [Vec3; 2]) -> f32 {
    let [from, to] = ends.map(|end| arm.share_at(end));
    if to > from { (-from / (to - from)).clamp(0.0, 0.5) } else { 0.5 }
}

/// The point at a share of the edge between two vertices, moved by the strongest of their bones.
fn between(from: Probe, to: Probe, share: f32) -> Probe {
    let point = from.point.lerp(to.point, share);
    let of_end = |(end, share): (Probe, f32)| {
        end.pulls.map(|pull| Pull { weight: pull.weight * share, offset: end.point - point, ..pull })
    };
    let mut pulls: Vec<Pull> = Vec::new();
    for pull in [(from, 1.0 - share), (to, share)].into_iter().flat_map(of_end).filter(|pull| pull.weight > 0.0) {
        match pulls.iter_mut().find(|other| other.bone == pull.bone) {
            Some(other) => {
                other.weight += pull.weight;
                other.offset = other.offset.lerp(pull.offset, pull.weight / other.weight);
            }
            None => pulls.push(pull),
        }
    }
    pulls.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let whole: f32 = pulls.iter().take(Probe::PULLS).map(|pull| pull.weight).sum();
    let mut middle = Probe::rigid(pulls.first().unwrap_or(&from.pulls[0]).bone, point);
    for (slot, pull) in middle.pulls.iter_mut().zip(pulls) {
        *slot = Pull { weight: pull.weight / whole, ..pull };
    }
    middle
}

/// For each piece, the box around the skin of its known bones.
fn cores(sheets: &[Sheet], pieces: &Pieces, has_skin: bool) -> Vec<Bounds> {
    let mut cores = vec![Bounds::EMPTY; pieces.all.len()];
    for sheet in sheets.iter().filter(|sheet| !sheet.hangs && (!has_skin || !sheet.is_rigid)) {
        for (&bone, vertex) in sheet.bones.iter().zip(&sheet.vertices) {
            if let Some(member) = pieces.members[bone].filter(|member| member.is_known) {
                cores[member.piece] = cores[member.piece].union(Bounds::of([vertex.point]));
            }
        }
    }
    cores
}

pub(super) fn sheets<'a>(asset: &'a Asset, anatomy: &'a Anatomy) -> Vec<Sheet<'a>> {
    let upright = anatomy.upright_from_model();
    let mut sheets = Vec::new();
    for (node, mesh) in asset.mesh_nodes() {
        for (place, primitive) in mesh.primitives.iter().enumerate() {
            let bones = anatomy.vertex_bones.of(node, place);
            let material = primitive
                .material
                .and_then(|material| asset.materials.get(material))
                .map(|material| material.name.as_str());
            let is_named_hanging = asset.mesh_names(node).into_iter().chain(material).any(hangs);
            // A whole body may be called after its cloak, but a cloak has no hands and feet.
            let has_limb_ends = || {
                let ends = anatomy.arms.iter().chain(anatomy.legs.iter().map(|leg| &leg.limb)).map(|limb| limb.last());
                ends.into_iter().any(|end| bones.contains(&end))
            };
            if bones.is_empty() {
                continue;
            }
            let skin = asset.nodes[node].skin.map(|skin| &asset.skins[skin]).zip(primitive.influences.as_ref());
            let vertex = |(vertex, position): (usize, Vec3)| {
                let mut probe = Probe::rigid(bones[vertex], upright.transform_point3(position));
                if let Some((skin, influences)) = skin {
                    let strongest = || influences.of(vertex).take(Probe::PULLS);
                    let whole: f32 = strongest().map(|(_, weight)| weight).sum();
                    for (slot, (joint, weight)) in strongest().enumerate() {
                        probe.pulls[slot] = Pull::on_vertex(skin.joints[joint], weight / whole);
                    }
                }
                probe
            };
            let positions = skinning::positions(asset, &anatomy.standing, &anatomy.world, node, place);
            let vertices = positions.into_iter().enumerate().map(vertex).collect();
            sheets.push(Sheet {
                mesh_node: node,
                vertices,
                bones,
                triangles: primitive.triangles(),
                is_rigid: skin.is_none(),
                hangs: is_named_hanging && !has_limb_ends(),
            });
        }
    }
    sheets
}

impl Flesh {
    /// What lies between two shares of a piece's centre line. Edges are cut where they leave. An end that is of another
    /// piece rides on `bone`.
    pub fn slice(&self, piece: &Piece, [from, to]: [f32; 2], bone: NodeId) -> Self {
        let is_within = |point: Vec3| (from..=to).contains(&piece.share_at(point));
        let vertices = self.vertices.iter().filter(|vertex| is_within(vertex.point)).copied().collect();
        let mut slice = Self { vertices, triangles: Vec::new() };
        let by_place: HashMap<_, &Probe> = self.vertices.iter().map(|vertex| (key_of(vertex.point), vertex)).collect();
        let vertex = |point: Vec3| by_place.get(&key_of(point)).map_or(Probe::rigid(bone, point), |&&vertex| vertex);
        for &triangle in &self.triangles {
            let shares = triangle.map(|corner| piece.share_at(corner));
            if shares.iter().all(|&share| share < from) || shares.iter().all(|&share| share > to) {
                continue;
            }
            slice.triangles.push(triangle);
            for (a, b) in [(0, 1), (1, 2), (2, 0)] {
                for level in [from, to].into_iter().filter(|&level| (shares[a] < level) != (shares[b] < level)) {
                    let share = (level - shares[a]) / (shares[b] - shares[a]);
                    slice.vertices.push(between(vertex(triangle[a]), vertex(triangle[b]), share));
                }
            }
        }
        slice
    }
}
