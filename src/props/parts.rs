//! A prop's parts in terms of its model: which meshes, bones and triangles each is.

use std::collections::HashMap;

use glam::Vec3;
use indexmap::IndexMap;

use super::PropPose;
use super::shape::{Division, Faces, Hints, Portion, Purpose, Tag, area};
use crate::asset::{AlphaMode, Asset, NodeId, Primitive};
use crate::base::math::{Bounds, Stretch};
use crate::base::spatial::Surface;

/// A name that covers more of the surface than this is that of the whole prop, whatever it says.
const MOST_OF_IT: f64 = 0.8;
/// A joint moves a vertex if it has this much of its weight.
const MOVING_WEIGHT: f32 = 0.3;
/// A blended material that is less opaque than this, or has a texture to say, can be looked through.
const OPAQUE: f32 = 0.95;

/// In sizes of the prop: a part that is farther from its middle is left out of view.
const FRAMED_REACH: f32 = 2.0;

/// Some triangles of one primitive.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub node: NodeId,
    pub primitive: usize,
    /// Indices into the primitive's triangles.
    pub triangles: Vec<usize>,
}

/// Places are in the prop's model, at rest.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub pieces: Vec<Piece>,
    /// The mesh nodes that lie wholly in it.
    pub meshes: Vec<NodeId>,
    /// The joint that moves it, and nothing else.
    pub bone: Option<NodeId>,
    pub bounds: Bounds,
    /// Its long axis. A string's runs between its ends, and a scabbard's ends in its mouth.
    pub line: Stretch,
    /// Whether it is far from the prop, or scaled to nothing.
    pub is_parked: bool,
}

/// Where a triangle is in the model.
#[derive(Clone, Copy, Debug)]
struct Origin {
    node: NodeId,
    primitive: usize,
    triangle: usize,
    bone: Option<NodeId>,
}

/// All that is in a prop's file.
#[derive(Debug)]
pub(crate) struct Parts {
    /// The prop itself at rest, without its scabbard and what is loose.
    pub own: Surface,
    pub scabbard: Option<Part>,
    /// Spare magazines, bullets, a stand and the like.
    pub loose: Vec<Part>,
    /// Whether one of those could be the thing that was meant.
    pub(super) has_rival: bool,
    faces: Faces,
    origins: Vec<Origin>,
    own_places: Vec<usize>,
    /// For each node and primitive that has any, the vertices that are loose or parked, in order.
    strays: HashMap<(NodeId, usize), Vec<u32>>,
}

impl Parts {
    pub(super) fn of(asset: &Asset, rest: &PropPose) -> Self {
        let (faces, origins) = faces(asset, rest);
        let division = Division::of(&faces);
        let mut parts = Self {
            own: Surface::new(faces.triangles_at(&division.own)),
            scabbard: None,
            loose: Vec::new(),
            has_rival: division.has_rival,
            own_places: division.own,
            strays: HashMap::new(),
            faces,
            origins,
        };
        let counts = parts.counts(0..parts.origins.len());
        parts.scabbard = division.scabbard.map(|portion| parts.part(&portion, &counts));
        parts.loose = division.loose.iter().map(|portion| parts.part(portion, &counts)).collect();
        let strays = parts.loose.iter().chain(parts.scabbard.iter().filter(|part| part.is_parked));
        for piece in strays.flat_map(|part| &part.pieces) {
            let Some(primitive) = primitive_of(asset, piece.node, piece.primitive) else { continue };
            let vertices = piece.triangles.iter().flat_map(|&triangle| primitive.triangles()[triangle]);
            parts.strays.entry((piece.node, piece.primitive)).or_default().extend(vertices);
        }
        for vertices in parts.strays.values_mut() {
            vertices.sort_unstable();
        }
        parts
    }

    /// The vertices of a pose that a camera should keep in view: none that is loose or parked.
    pub fn framed<'a>(&'a self, pose: &'a PropPose) -> impl Iterator<Item = Vec3> + 'a {
        // A clip may throw a spent case any distance.
        let own = self.own.bounds();
        let is_near = move |point: &Vec3| point.distance(own.centre()) <= FRAMED_REACH * own.diagonal();
        let kept = pose.positions().flat_map(|(node, primitive, positions)| {
            let strays = self.strays.get(&(node, primitive)).map_or(&[][..], Vec::as_slice);
            (0..).zip(positions).filter(|(vertex, _)| strays.binary_search(vertex).is_err()).map(|(_, point)| point)
        });
        kept.filter(is_near)
    }

    pub(super) fn own_faces(&self) -> Faces {
        self.faces.among(&self.own_places)
    }

    /// A portion of [`Self::own_faces`].
    pub(super) fn own_part(&self, portion: Portion) -> Part {
        let places = portion.places.iter().map(|&place| self.own_places[place]).collect();
        self.part(&Portion { places, ..portion }, &self.counts(0..self.origins.len()))
    }

    fn counts(&self, places: impl Iterator<Item = usize>) -> Counts {
        let mut counts = Counts::default();
        for origin in places.map(|place| self.origins[place]) {
            *counts.of_meshes.entry(origin.node).or_default() += 1;
            *counts.of_bones.entry(origin.bone).or_default() += 1;
        }
        counts
    }

    /// `all` counts the triangles of the whole model.
    fn part(&self, portion: &Portion, all: &Counts) -> Part {
        let own = self.counts(portion.places.iter().copied());
        let origins: Vec<Origin> = portion.places.iter().map(|&place| self.origins[place]).collect();
        let piece = |origins: &[Origin]| Piece {
            node: origins[0].node,
            primitive: origins[0].primitive,
            triangles: origins.iter().map(|origin| origin.triangle).collect(),
        };
        let whole_bones = own.of_bones.iter().filter(|&(bone, count)| all.of_bones[bone] == *count);
        Part {
            pieces: origins.chunk_by(|a, b| (a.node, a.primitive) == (b.node, b.primitive)).map(piece).collect(),
            meshes: own
                .of_meshes
                .iter()
                .filter(|&(node, count)| all.of_meshes[node] == *count)
                .map(|it| *it.0)
                .collect(),
            bone: whole_bones.max_by_key(|&(_, count)| count).and_then(|(&bone, _)| bone),
            bounds: Bounds::of(self.faces.triangles_at(&portion.places).into_flattened()),
            line: portion.line,
            is_parked: portion.is_parked,
        }
    }
}

/// Numbers of triangles.
#[derive(Default)]
struct Counts {
    of_meshes: IndexMap<NodeId, usize>,
    of_bones: IndexMap<Option<NodeId>, usize>,
}

fn primitive_of(asset: &Asset, node: NodeId, primitive: usize) -> Option<&Primitive> {
    asset.meshes[asset.nodes[node].mesh?].primitives.get(primitive)
}

/// The triangles at rest, with where each comes from.
fn faces(asset: &Asset, rest: &PropPose) -> (Faces, Vec<Origin>) {
    let mut faces = Faces::default();
    let mut origins = Vec::new();
    let mut surfaces: IndexMap<(NodeId, Option<NodeId>), f64> = IndexMap::new();
    for (node, index, positions) in rest.positions() {
        let Some(primitive) = primitive_of(asset, node, index) else { continue };
        let is_see_through = primitive.material.map(|material| &asset.materials[material]).is_some_and(|material| {
            material.alpha == AlphaMode::Blend && (material.base_colour.w < OPAQUE || material.textures[0].is_some())
        });
        for (triangle, corners) in primitive.triangles().iter().enumerate() {
            let bone = bone_of(asset, node, primitive, corners);
            let corners = corners.map(|corner| positions[corner as usize]);
            let surface = surfaces.entry((node, bone));
            faces.tags.push(Tag { source: surface.index(), purpose: None, is_see_through });
            *surface.or_default() += Some(area(&corners)).filter(|area| area.is_finite()).unwrap_or(0.0);
            faces.triangles.push(corners);
            origins.push(Origin { node, primitive: index, triangle, bone });
        }
    }
    let purposes = purposes(asset, &surfaces);
    for tag in &mut faces.tags {
        tag.purpose = purposes[tag.source];
    }
    (faces, origins)
}

/// The joint that moves a triangle; of several, the one furthest from the root.
fn bone_of(asset: &Asset, node: NodeId, primitive: &Primitive, corners: &[u32; 3]) -> Option<NodeId> {
    let joints = &asset.skins[asset.nodes[node].skin?].joints;
    let influences = primitive.influences.as_ref()?;
    let moving = |corner: u32| influences.of(corner as usize).filter(|&(_, weight)| weight >= MOVING_WEIGHT);
    let mut bones = corners.iter().flat_map(|&corner| moving(corner)).map(|(joint, _)| joints[joint]);
    let first = bones.next()?;
    Some(bones.fold(first, |deepest, bone| if asset.is_within(bone, deepest) { bone } else { deepest }))
}

/// For each mesh and bone, what the nearest name that says anything calls it.
fn purposes(asset: &Asset, surfaces: &IndexMap<(NodeId, Option<NodeId>), f64>) -> Vec<Option<Purpose>> {
    let names = |&(node, bone): &(NodeId, Option<NodeId>)| {
        bone.into_iter().chain([node]).flat_map(move |first| asset.lineage(first))
    };
    let mut covered: HashMap<NodeId, f64> = HashMap::new();
    for (source, surface) in surfaces {
        for node in names(source) {
            *covered.entry(node).or_default() += surface;
        }
    }
    let most = MOST_OF_IT * surfaces.values().sum::<f64>();
    let said: HashMap<NodeId, Purpose> = covered
        .into_iter()
        .filter(|&(_, surface)| surface < most)
        .filter_map(|(node, _)| Some((node, Hints::purpose_of(&asset.nodes[node].name)?)))
        .collect();
    surfaces.keys().map(|source| names(source).find_map(|node| said.get(&node).copied())).collect()
}
