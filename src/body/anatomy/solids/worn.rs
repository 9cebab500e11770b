//! Solids for what stands out from the flesh: capes, long hair, skirts, horns and packs, and for props.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use super::flesh::{self, Flesh};
use super::part::{Part, Piece};
use super::probe::Probe;
use super::solid::Solid;
use crate::asset::{Asset, NodeId};
use crate::base::math::{Bounds, Stretch};
use crate::base::spatial::Triangle;
use crate::body::anatomy::Anatomy;

/// In heights: what is further than this from the flesh stands out.
const STANDING_OUT: f32 = 0.008;
/// In heights: triangles whose corners share a cell of this size are of one thing.
const JOINING: f32 = 0.02;
/// In heights: cloth has no inside, so it counts as this thick towards the body.
const THICKNESS: f32 = 0.12;
/// Of more things than this, the largest are kept.
const MOST_THINGS: usize = 32;

/// A thing that a body wears, as far as one bone carries it.
#[derive(Debug)]
pub(crate) struct Worn {
    pub mesh_node: NodeId,
    pub solid: Solid,
}

impl Solid {
    /// The hull of some points of the standing body that one bone carries. `None` if they enclose nothing.
    pub fn around(anatomy: &Anatomy, bone: NodeId, points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        Self::under(anatomy, bone, points, Vec::new())
    }

    /// The same with a skin.
    fn under(
        anatomy: &Anatomy,
        bone: NodeId,
        points: impl IntoIterator<Item = Vec3>,
        triangles: Vec<Triangle>,
    ) -> Option<Self> {
        let vertices = points.into_iter().map(|point| Probe::rigid(bone, point)).collect();
        let piece = Piece { part: Part::Trunk, bone, line: [Vec3::ZERO, Vec3::Y] };
        Self::new(anatomy, &piece, Flesh { vertices, triangles }, [false; 2])
    }
}

/// What the trunk, the head and the legs wear outside `solids`.
pub(super) fn find(asset: &Asset, anatomy: &Anatomy, solids: &[Solid]) -> Vec<Worn> {
    let height = anatomy.height;
    let is_within = |solid: &Solid, point: Vec3| {
        point.distance(solid.patch.centre) < solid.patch.radius + STANDING_OUT * height
            && solid.face_at(point).distance(point) < STANDING_OUT * height
    };
    let is_on_an_arm: Vec<bool> = asset.node_ids().map(|node| anatomy.is_on_an_arm(asset, node)).collect();
    let mut by_bone = BTreeMap::<[NodeId; 2], Vec<Triangle>>::new();
    for sheet in flesh::sheets(asset, anatomy) {
        let stands_out = |(vertex, &bone): (&Probe, &NodeId)| {
            !is_on_an_arm[bone]
                && vertex.point.is_finite()
                && !solids.iter().any(|solid| is_within(solid, vertex.point))
        };
        let stands_out: Vec<bool> = sheet.vertices.iter().zip(sheet.bones).map(stands_out).collect();
        for corners in sheet.triangles.iter().map(|corners| corners.map(|corner| corner as usize)) {
            if let Some(&outer) = corners.iter().find(|&&corner| stands_out[corner]) {
                let triangle = corners.map(|corner| sheet.vertices[corner].point);
                // A stiff cape may swing about its own origin.
                let carrier = if sheet.is_rigid { sheet.mesh_node } else { sheet.bones[outer] };
                by_bone.entry([sheet.mesh_node, carrier]).or_default().push(triangle);
            }
        }
    }

    let mut things = Vec::new();
    for (nodes, triangles) in by_bone {
        for thing in connected(&triangles, JOINING * height) {
            things.push((Bounds::of(thing.iter().flatten().copied()).diagonal(), nodes, thing));
        }
    }
    things.sort_by(|a, b| b.0.total_cmp(&a.0));
    let Some(core) = core_line(solids) else { return Vec::new() };
    let inwards = |point: Vec3| point.move_towards(core.nearest(point), THICKNESS * height);
    let worn = |(_, [mesh_node, bone], thing): (f32, [NodeId; 2], Vec<Triangle>)| {
        let points: Vec<Vec3> = thing.iter().flatten().flat_map(|&point| [point, inwards(point)]).collect();
        Some(Worn { mesh_node, solid: Solid::under(anatomy, bone, points, thing)? })
    };
    things.into_iter().take(MOST_THINGS).filter_map(worn).collect()
}

/// From the floor under the hips to the middle of the head.
fn core_line(solids: &[Solid]) -> Option<Stretch> {
    let hips = solids.first()?.centre;
    let head = solids.iter().find(|solid| solid.part == Part::Head).map_or(hips, |head| head.centre);
    Some(Stretch { low: hips.with_y(0.0), high: head })
}

/// The groups of triangles that hang together.
fn connected(triangles: &[Triangle], cell: f32) -> Vec<Vec<Triangle>> {
    let cell_of = |corner: Vec3| -> [i32; 3] { (corner / cell).floor().to_array().map(|part| part as i32) };
    let mut in_cell = HashMap::<[i32; 3], Vec<usize>>::new();
    for (place, triangle) in triangles.iter().enumerate() {
        for &corner in triangle {
            in_cell.entry(cell_of(corner)).or_default().push(place);
        }
    }
    let mut is_taken = vec![false; triangles.len()];
    let mut groups = Vec::new();
    for first in 0..triangles.len() {
        let mut group = Vec::new();
        let mut waiting = vec![first];
        while let Some(place) = waiting.pop() {
            if !std::mem::replace(&mut is_taken[place], true) {
                group.push(triangles[place]);
                waiting
                    .extend(triangles[place].iter().filter_map(|&corner| in_cell.remove(&cell_of(corner))).flatten());
            }
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    groups
}
