//! How a mesh differs between two exports.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use glam::{Affine3A, Vec2, Vec3};
use rayon::prelude::*;

use super::geometry::{Geometry, Placing};
use super::overlap::{Attribute, Match, Overlap, SAME_UV, Side};
use super::{Comparison, Fate, Kind, Versions, matching};
use crate::asset::{Mesh, NodeId};
use crate::base::diagnostic::counted;
use crate::base::math::Bounds;
use crate::scene::{Moment, Scene};
use crate::tools::audit::Finding;
use crate::tools::audit::finding::{self, length};

/// How many changes of one mesh are spelled out.
const MOST_CLAUSES: usize = 4;
/// Normals whose cosine is below this point the other way.
const OPPOSITE: f32 = -0.9;

/// One way, or all the ways, in which a mesh changed.
pub(super) struct MeshChange {
    /// Goes on from the mesh's name.
    pub what: String,
    pub metres: Option<f32>,
    pub place: Vec3,
}

impl MeshChange {
    fn new(what: impl Into<String>, place: Vec3) -> Self {
        Self { what: what.into(), metres: None, place }
    }

    fn by(what: &str, farthest: Farthest) -> Self {
        let what = format!("{what} by up to {}", length(farthest.metres));
        Self { what, metres: Some(farthest.metres), place: farthest.place }
    }
}

/// The largest of some distances, and where it is.
#[derive(Clone, Copy, Default)]
struct Farthest {
    metres: f32,
    place: Vec3,
}

impl Farthest {
    fn offer(&mut self, metres: f32, place: Vec3) {
        if metres > self.metres {
            *self = Self { metres, place };
        }
    }
}

impl Comparison<'_> {
    pub(super) fn meshes(&self) -> Vec<Finding> {
        self.matched.par_iter().filter_map(|&node| self.mesh_finding(node)).collect()
    }

    fn mesh_finding(&self, node: Versions<NodeId>) -> Option<Finding> {
        let label = self.scenes.old.asset().label(node.old);
        let shown = self.scenes.with(node, |scene, node| {
            let own = &scene.asset().nodes[node];
            own.mesh.filter(|_| own.visible && !scene.hidden[node]).map(|mesh| &scene.asset().meshes[mesh])
        });
        let change = match (shown.old, shown.new) {
            (None, None) => return None,
            (None, Some(_)) => return Some(Kind::Mesh.came_or_went(Fate::Added, label)),
            (Some(_), None) => return Some(Kind::Mesh.came_or_went(Fate::Removed, label)),
            (Some(old), Some(new)) => self.mesh_change(node, Versions { old, new })?,
        };
        let finding = Kind::Mesh.finding(Fate::Changed, label, &change.what);
        Some(Finding { metres: change.metres, ..finding.at(self.scenes.old, Moment::default(), change.place) })
    }

    fn mesh_change(&self, node: Versions<NodeId>, meshes: Versions<&Mesh>) -> Option<MeshChange> {
        let placement = self.scenes.old.placement;
        let mut placings = Versions {
            old: Placing::at_rest(self.scenes.old.model(), node.old, placement, |joint| self.partners[joint]),
            new: Placing::at_rest(self.scenes.new.model(), node.new, placement, Some),
        };
        let change = self.geometry_change(meshes.with(placings.as_ref(), Geometry::of_mesh))?;
        // A mesh that only follows its bones to new places has not changed itself, so it is put back and tried again.
        let Some(palette) = self.old_palette(node, &placings) else { return Some(change) };
        placings.new.node = placings.old.node;
        placings.new.palette = palette;
        let change = self.geometry_change(meshes.with(placings.as_ref(), Geometry::of_mesh))?;
        // Where the rest pose is not the bind pose, other weights move the vertices. Unbent, they are seen for what they are.
        let Some(&unbent) = placings.old.palette.first() else { return Some(change) };
        placings.old.palette.fill(unbent);
        placings.new.palette.fill(unbent);
        match self.geometry_change(meshes.with(placings.as_ref(), Geometry::of_mesh)) {
            Some(MeshChange { what, metres: None, .. }) => Some(MeshChange { what, ..change }),
            _ => Some(change),
        }
    }

    /// The matrices that the new skin's joints had, if each is bound as it was.
    fn old_palette(&self, node: Versions<NodeId>, placings: &Versions<Placing>) -> Option<Vec<Affine3A>> {
        let binds = self.scenes.map(Scene::asset).with(node, |asset, node| {
            asset.nodes[node].skin.map_or(&[][..], |skin| &asset.skins[skin].joint_from_mesh)
        });
        let old_matrix = |(bone, bind): (&Option<NodeId>, &Affine3A)| {
            let joint = placings.old.bones.iter().position(|other| other == bone)?;
            (binds.old[joint] == *bind).then(|| placings.old.palette[joint])
        };
        let palette = placings.new.bones.iter().zip(binds.new).map(old_matrix).collect::<Option<Vec<_>>>()?;
        (binds.old.is_empty() == binds.new.is_empty()).then_some(palette)
    }

    pub(super) fn geometry_change(&self, geometries: Versions<Geometry>) -> Option<MeshChange> {
        let overlap = Overlap::new(geometries.as_ref(), self.tolerance, self.rounding);
        let middle = Bounds::of(geometries.old.vertices.iter().map(|vertex| vertex.position)).centre();
        let is_skinned = geometries.as_ref().map(Geometry::is_skinned);
        let mut changes = Vec::new();
        if is_skinned.old != is_skinned.new {
            changes.push(MeshChange::new(if is_skinned.old { "lost its skin" } else { "has a skin now" }, middle));
        }
        changes.extend(shape_change(&overlap, self.tolerance));
        changes.extend(doubling_change(&overlap));
        changes.extend(winding_change(&overlap));
        for attribute in Attribute::ALL {
            if attribute != Attribute::Weights || is_skinned.old == is_skinned.new {
                changes.extend(attribute_change(&overlap, attribute));
            }
        }
        changes.extend(morph_changes(&overlap, self.tolerance, middle));

        let first = changes.first()?;
        let clauses: Vec<&str> = changes.iter().take(MOST_CLAUSES).map(|change| &*change.what).collect();
        let mut what = clauses.join("; ");
        if changes.len() > MOST_CLAUSES {
            what += &format!("; and {} more", changes.len() - MOST_CLAUSES);
        }
        Some(MeshChange { what, metres: changes.iter().find_map(|change| change.metres), place: first.place })
    }
}

/// What the triangles that only one version has amount to.
fn shape_change(overlap: &Overlap, tolerance: f32) -> Option<MeshChange> {
    let geometries = overlap.geometries();
    let Versions { old, new } = geometries;
    let mut farthest = Farthest::default();
    let is_in_order = old.triangles == new.triangles
        && overlap.matches.iter().all(|found| found.triangle.old == found.triangle.new || found.is_turned_over);
    if is_in_order {
        for corner in overlap.alone.old.iter().flat_map(|&triangle| old.triangles[triangle]) {
            let place = new.vertices[corner].position;
            farthest.offer(place.distance(old.vertices[corner].position), place);
        }
    } else {
        stray(&overlap.alone.old, old, &overlap.sides.new, &mut farthest);
        stray(&overlap.alone.new, new, &overlap.sides.old, &mut farthest);
    }
    let alone: Versions<Vec<Vec3>> = geometries.with(overlap.alone.as_ref(), |geometry, alone| {
        let triangles = alone.iter().map(|&triangle| geometry.triangle(triangle));
        triangles.filter(|&triangle| !overlap.is_sliver(triangle)).map(|triangle| triangle[0]).collect()
    });
    match (&alone.old[..], &alone.new[..]) {
        (lost @ [_, ..], []) => Some(MeshChange::new(
            format!("lost {} of its {} triangles", lost.len(), old.triangles.len()),
            central(lost),
        )),
        ([], gained @ [_, ..]) => {
            Some(MeshChange::new(format!("gained {}", counted(gained.len(), "triangle")), central(gained)))
        }
        _ if farthest.metres > tolerance => Some(MeshChange::by("changed its shape", farthest)),
        ([], []) => None,
        (rejoined, _) => Some(MeshChange::new("joins its vertices by other triangles", central(rejoined))),
    }
}

/// Triangles that lie on one another all find a match, so only their number tells that some were doubled.
fn doubling_change(overlap: &Overlap) -> Option<MeshChange> {
    let geometries = overlap.geometries();
    let mut partners = geometries.map(|geometry| vec![0_usize; geometry.triangles.len()]);
    for found in &overlap.matches {
        let triangles = geometries.with(found.triangle, Geometry::triangle);
        if !overlap.is_sliver(triangles.old) && !overlap.is_sliver(triangles.new) {
            partners.old[found.triangle.old] += 1;
            partners.new[found.triangle.new] += 1;
        }
    }
    let matched = partners.as_ref().map(|partners| partners.iter().filter(|&&count| count > 0).count());
    let count = counted(matched.old.abs_diff(matched.new), "doubled triangle");
    // In the version that has fewer, each triangle of the doubled places has several partners.
    let (what, geometry, partners) = match matched.new.cmp(&matched.old) {
        Ordering::Equal => return None,
        Ordering::Greater => (format!("gained {count}"), geometries.old, partners.old),
        Ordering::Less => (format!("lost {count}"), geometries.new, partners.new),
    };
    let doubled = (0..partners.len()).filter(|&triangle| partners[triangle] > 1);
    let places: Vec<Vec3> = doubled.map(|triangle| geometry.triangle(triangle)[0]).collect();
    Some(MeshChange::new(what, central(&places)))
}

/// Measures how far the corners of some triangles lie from the other version's surface.
fn stray(triangles: &[usize], geometry: &Geometry, other: &Side, farthest: &mut Farthest) {
    for corner in triangles.iter().flat_map(|&triangle| geometry.triangle(triangle)) {
        if let Some(nearest) = other.surface().nearest(corner, f32::INFINITY) {
            farthest.offer(nearest.distance, corner);
        }
    }
}

/// The one of some points that is nearest to their middle.
fn central(points: &[Vec3]) -> Vec3 {
    let middle = Bounds::of(points.iter().copied()).centre();
    points.iter().copied().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))).unwrap_or(middle)
}

fn winding_change(overlap: &Overlap) -> Option<MeshChange> {
    let old = overlap.geometries().old;
    let with_a_front = || overlap.matches.iter().filter(|found| !overlap.is_sliver(old.triangle(found.triangle.old)));
    let turned: BTreeSet<usize> =
        with_a_front().filter(|found| found.is_turned_over).map(|found| found.triangle.old).collect();
    let places: Vec<Vec3> = turned.iter().map(|&triangle| old.triangle(triangle)[0]).collect();
    let what = match turned.len() {
        0 => return None,
        _ if with_a_front().all(|found| found.is_turned_over) => "is inside out".to_owned(),
        count => format!("has {} turned inside out", counted(count, "triangle")),
    };
    Some(MeshChange::new(what, central(&places)))
}

fn attribute_change(overlap: &Overlap, attribute: Attribute) -> Option<MeshChange> {
    let geometries = overlap.geometries();
    let mut changed: Vec<(&Match, Versions<usize>)> = Vec::new();
    // The normals of a triangle that is inside out are part of that change.
    for found in overlap.matches.iter().filter(|found| attribute != Attribute::Normal || !found.is_turned_over) {
        let corners = found.corners.into_iter().filter(|&corner| overlap.differs(attribute, found, corner));
        changed.extend(corners.map(|corner| (found, corner)));
    }
    if changed.is_empty() {
        return None;
    }
    let uvs = |corner| geometries.with(corner, |geometry, vertex: usize| geometry.vertices[vertex].uvs[0]);
    let is_flipped = |axis: Vec2| {
        changed.iter().all(|&(_, corner)| {
            let Versions { old, new } = uvs(corner).map(Option::unwrap_or_default);
            new.abs_diff_eq(old + axis * (1.0 - 2.0 * old), SAME_UV)
        })
    };
    let is_inverted = |&(found, corner): &(&Match, Versions<usize>)| {
        let normals = overlap.normals(found, corner);
        normals.old.dot(normals.new) < OPPOSITE
    };
    let what = match attribute {
        Attribute::Normal if changed.iter().all(is_inverted) => "has inverted normals",
        Attribute::Normal => "has other normals",
        Attribute::Uv if changed.iter().all(|&(_, corner)| uvs(corner).new.is_none()) => "lost its UVs",
        Attribute::Uv if is_flipped(Vec2::X) || is_flipped(Vec2::Y) => "has flipped UVs",
        Attribute::Uv => "has other UVs",
        Attribute::Colour => "has other colours",
        Attribute::Weights => "has other skin weights",
    };
    let vertices: BTreeSet<usize> = changed.iter().map(|(_, corner)| corner.old).collect();
    let places: Vec<Vec3> = vertices.iter().map(|&vertex| geometries.old.vertices[vertex].position).collect();
    Some(MeshChange::new(format!("{what} on {}", finding::vertices(vertices.len())), central(&places)))
}

fn morph_changes(overlap: &Overlap, tolerance: f32, middle: Vec3) -> Vec<MeshChange> {
    let geometries = overlap.geometries();
    let Versions { old, new } = geometries;
    if old.morphs.is_empty() && new.morphs.is_empty() {
        return Vec::new();
    }
    let mut corners: Vec<Versions<usize>> = overlap.matches.iter().flat_map(|found| found.corners).collect();
    corners.sort_unstable_by_key(|corner| [corner.old, corner.new]);
    corners.dedup_by_key(|corner| [corner.old, corner.new]);
    let apart = |morph: Versions<usize>| {
        let shifts = geometries.with(morph, Geometry::shifts);
        let mut farthest = Farthest::default();
        for corner in &corners {
            farthest.offer(shifts.old[corner.old].distance(shifts.new[corner.new]), old.vertices[corner.old].position);
        }
        farthest
    };
    let partners = matching::by_name(geometries.map(|geometry| geometry.morphs.iter().map(|morph| &*morph.name)));
    let mut added = matching::left_over(&partners, new.morphs.len());
    let mut changes = Vec::new();
    for (own, partner) in partners.into_iter().enumerate() {
        let change = partner.map(|partner| apart(Versions { old: own, new: partner }));
        if change.is_some_and(|change| change.metres <= tolerance) {
            continue;
        }
        // Searching is slow, and only the first few changes are spelled out.
        let searched = if changes.len() < MOST_CLAUSES { new.morphs.len() } else { 0 };
        let mut candidates = added.iter().copied().chain(0..new.morphs.len()).take(2 * searched);
        let same_shape = candidates.find(|&other| apart(Versions { old: own, new: other }).metres <= tolerance);
        added.retain(|&other| Some(other) != same_shape);
        let name = &old.morphs[own].name;
        changes.push(match (same_shape, change) {
            (Some(other), _) => MeshChange::new(
                format!("has the morph target `{name}` under the name `{}`", new.morphs[other].name),
                change.map_or(middle, |change| change.place),
            ),
            (None, Some(change)) => MeshChange::by(&format!("has a morph target, `{name}`, that changed"), change),
            (None, None) => MeshChange::new(format!("lost the morph target `{name}`"), middle),
        });
    }
    for other in added {
        changes.push(MeshChange::new(format!("gained the morph target `{}`", new.morphs[other].name), middle));
    }
    changes
}
