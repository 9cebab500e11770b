//! Meshes: attributes, indices, skin weights and morph targets.

use glam::{Vec2, Vec3, Vec4};
use gltf::json;
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use serde_json::Value;

use super::accessor::Reader;
use super::compression::Draco;
use super::lists::{checked, each, extension};
use super::vrm;
use crate::asset::import::uv_slots::UvSlots;
use crate::asset::{InfluenceBuilder, Mesh, MorphChannel, MorphTarget, Primitive, Topology};
use crate::base::diagnostic::{Result, WarningCode, Warnings, bail};

/// `uv_slots` has an item for each of the file's materials.
pub(super) fn read(mesh: &json::Mesh, reader: &Reader, uv_slots: &[UvSlots], warnings: &mut Warnings) -> Result<Mesh> {
    let root = reader.root;
    let name = mesh.name.clone().unwrap_or_default();
    let mut primitives = each(&mesh.primitives, "primitive", |source| {
        let attributes = Attributes::new(source, reader)?;
        let material = source.material.map(|material| checked(&root.materials, material, "material")).transpose()?;
        let uv_slots = material.map_or(UvSlots::default(), |material| uv_slots[material]);
        let mut primitive = Primitive { material, ..primitive(&attributes, uv_slots, &name, warnings)? };
        if material.is_some_and(|material| vrm::has_own_shader(root, material)) {
            primitive.colours.clear();
        }
        Ok(primitive)
    })?;
    let count = primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
    for primitive in primitives.iter_mut().filter(|primitive| !primitive.targets.is_empty()) {
        primitive.targets.resize_with(count, MorphTarget::default);
    }
    let names = target_names(mesh);
    let channel = |target: usize| MorphChannel {
        name: names[target].as_str().map_or_else(|| MorphChannel::name_by_number(target), str::to_owned),
        shapes: vec![(1.0, target)],
    };
    Ok(Mesh { name, primitives, channels: (0..count).map(channel).collect() })
}

/// Exporters put the names of morph targets in the extras of the mesh, or of one of its primitives.
fn target_names(mesh: &json::Mesh) -> Value {
    let extras = [&mesh.extras].into_iter().chain(mesh.primitives.iter().map(|primitive| &primitive.extras));
    let mut parsed = extras.flatten().filter_map(|raw| serde_json::from_str::<Value>(raw.get()).ok());
    parsed.find_map(|extras| extras.get("targetNames").cloned()).unwrap_or_default()
}

struct Attributes<'a> {
    source: &'a json::mesh::Primitive,
    reader: &'a Reader<'a>,
    draco: Option<Draco<'a>>,
}

impl<'a> Attributes<'a> {
    fn new(source: &'a json::mesh::Primitive, reader: &'a Reader<'a>) -> Result<Self> {
        let Some(draco) = extension!(source, "KHR_draco_mesh_compression") else {
            return Ok(Self { source, reader, draco: None });
        };
        let declared = match source.attributes.get(&Checked::Valid(Semantic::Positions)) {
            Some(&positions) => reader.layout(positions)?.count,
            None => 0,
        };
        Ok(Self { source, reader, draco: Some(Draco::decode(draco, reader.buffers, declared as u64)?) })
    }

    /// The numbers in each element of an attribute, or 0 if the primitive lacks it.
    fn width(&self, semantic: Semantic) -> Result<usize> {
        let accessor = self.source.attributes.get(&Checked::Valid(semantic));
        accessor.map_or(Ok(0), |&accessor| Ok(self.reader.layout(accessor)?.width))
    }

    /// An attribute's elements, which must number `count` if that is known. Empty if the primitive lacks it.
    fn get<const N: usize, T: From<[f32; N]>>(&self, semantic: Semantic, count: Option<usize>) -> Result<Vec<T>> {
        let name = semantic.to_string();
        let Some(&accessor) = self.source.attributes.get(&Checked::Valid(semantic)) else { return Ok(Vec::new()) };
        let layout = self.reader.layout(accessor)?;
        if let Some(count) = count.filter(|&count| self.draco.is_none() && count != layout.count) {
            bail!("{name} has {} elements for {count} vertices", layout.count);
        }
        let numbers = match self.draco.as_ref().map(|draco| draco.attribute(&name, N)).transpose()?.flatten() {
            Some(numbers) if !numbers.iter().all(|number| number.is_finite()) => bail!("{name} holds NaN or infinity"),
            Some(mut numbers) => {
                layout.normalise(&mut numbers);
                numbers
            }
            None => self.reader.floats(accessor, N).map_err(|error| error.about(&name))?,
        };
        match count {
            Some(count) if numbers.len() != count * N => {
                bail!("{name} has {} elements for {count} vertices", numbers.len() / N)
            }
            _ => Ok(numbers.as_chunks().0.iter().map(|&element| element.into()).collect()),
        }
    }
}

fn primitive(attributes: &Attributes, uv_slots: UvSlots, mesh: &str, warnings: &mut Warnings) -> Result<Primitive> {
    let positions: Vec<Vec3> = attributes.get::<3, _>(Semantic::Positions, None)?;
    if positions.is_empty() {
        warnings.add(WarningCode::RepairedData, format!("mesh `{mesh}`: a primitive without positions is skipped"));
        return Ok(Primitive::default());
    }
    let count = positions.len();
    let uv = |slot: usize| attributes.get::<2, Vec2>(Semantic::TexCoords(uv_slots.0[slot] as u32), Some(count));
    let colours = match attributes.width(Semantic::Colors(0))? {
        3 => attributes.get::<3, Vec3>(Semantic::Colors(0), Some(count))?.iter().map(|rgb| rgb.extend(1.0)).collect(),
        _ => attributes.get::<4, Vec4>(Semantic::Colors(0), Some(count))?,
    };
    let (topology, indices) = indices(attributes, count)?;
    let targets = attributes.source.targets.as_deref().unwrap_or_default();
    Ok(Primitive {
        normals: attributes.get::<3, _>(Semantic::Normals, Some(count))?,
        uvs: [uv(0)?, uv(1)?],
        influences: influences(attributes, count)?.map(|builder| builder.finish(mesh, warnings)),
        targets: each(targets, "morph target", |target| morph_target(target, attributes.reader, count))?,
        material: None,
        positions,
        colours,
        topology,
        indices,
    })
}

fn indices(attributes: &Attributes, vertices: usize) -> Result<(Topology, Vec<u32>)> {
    let Checked::Valid(mut mode) = attributes.source.mode else { bail!("its mode is unknown") };
    let mut list = match (&attributes.draco, attributes.source.indices) {
        (Some(draco), _) => {
            mode = Mode::Triangles;
            draco.indices()
        }
        (None, Some(accessor)) => attributes.reader.indices(accessor)?,
        (None, None) => (0..vertices as u32).collect(),
    };
    if let Some(index) = list.iter().find(|&&index| index as usize >= vertices) {
        bail!("vertex index {index} is out of range for {vertices} vertices");
    }
    let whole = |mut list: Vec<u32>, corners: usize| {
        list.truncate(list.len() / corners * corners);
        list
    };
    if mode == Mode::LineLoop {
        list.extend(list.first().copied());
    }
    let strip = |(place, v): (usize, &[u32])| if place % 2 == 0 { [v[0], v[1], v[2]] } else { [v[0], v[2], v[1]] };
    Ok(match mode {
        Mode::Points => (Topology::Points, list),
        Mode::Lines => (Topology::Lines, whole(list, 2)),
        Mode::LineLoop | Mode::LineStrip => (Topology::Lines, list.windows(2).flatten().copied().collect()),
        Mode::Triangles => (Topology::Triangles, whole(list, 3)),
        Mode::TriangleStrip => (Topology::Triangles, list.windows(3).enumerate().flat_map(strip).collect()),
        Mode::TriangleFan => (Topology::Triangles, list.windows(3).flat_map(|v| [v[1], v[2], list[0]]).collect()),
    })
}

/// Four joints for each vertex, and their weights.
struct InfluenceSet {
    joints: Vec<Vec4>,
    weights: Vec<Vec4>,
}

fn influences(attributes: &Attributes, count: usize) -> Result<Option<InfluenceBuilder>> {
    let mut sets = Vec::new();
    for set in 0.. {
        let joints = attributes.get::<4, _>(Semantic::Joints(set), Some(count))?;
        let weights = attributes.get::<4, _>(Semantic::Weights(set), Some(count))?;
        if joints.is_empty() || weights.is_empty() {
            break;
        }
        sets.push(InfluenceSet { joints, weights });
    }
    let Some(first) = sets.first() else { return Ok(None) };
    let mut builder = InfluenceBuilder::default();
    let mut listed = Vec::new();
    for vertex in 0..count {
        for set in &sets {
            listed.extend((0..4).map(|slot| (set.joints[vertex][slot] as u16, set.weights[vertex][slot])));
        }
        builder.push(&mut listed, first.joints[vertex].x as u16);
    }
    Ok(Some(builder))
}

fn morph_target(source: &json::mesh::MorphTarget, reader: &Reader, count: usize) -> Result<MorphTarget> {
    let deltas = |accessor: Option<_>| {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        match reader.layout(accessor)?.count {
            elements if elements != count => bail!("it has {elements} elements for {count} vertices"),
            _ => reader.floats(accessor, 3),
        }
    };
    let positions = deltas(source.positions)?;
    let normals = deltas(source.normals)?;
    let delta =
        |deltas: &[f32], vertex: usize| deltas.get(vertex * 3..vertex * 3 + 3).map_or(Vec3::ZERO, Vec3::from_slice);
    let mut target = MorphTarget::default();
    for vertex in 0..positions.len().max(normals.len()) / 3 {
        target.push(vertex, delta(&positions, vertex), delta(&normals, vertex));
    }
    Ok(target)
}
