//! Checks what a file asks for against the limits, before any of it is built.

use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Mesh, Root};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::base::diagnostic::Result;
use crate::base::limits::{self, Limit};

/// The lengths of the lists whose items are large in memory. Counting them allocates nothing.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Lists {
    nodes: Vec<IgnoredAny>,
    meshes: Vec<IgnoredAny>,
    materials: Vec<IgnoredAny>,
    skins: Vec<IgnoredAny>,
}

/// Checks the JSON before it is parsed.
pub(super) fn check_text(json: &str) -> Result<()> {
    // Counting in bytes lets the compiler use vector instructions.
    let count = |wanted: u8| -> usize {
        let in_chunk = |chunk: &[u8]| usize::from(chunk.iter().map(|&byte| u8::from(byte == wanted)).sum::<u8>());
        json.as_bytes().chunks(128).map(in_chunk).sum()
    };
    let objects = count(b'{');
    limits::JSON_OBJECTS.check(objects)?;
    limits::JSON_VALUES.check(count(b',') + count(b'['))?;
    if objects as u64 > limits::NODES.most {
        // What is not valid here is reported by the real parser.
        let lists: Lists = serde_json::from_str(json).unwrap_or_default();
        limits::NODES.check(lists.nodes.len())?;
        limits::PARTS.check(lists.meshes.len().max(lists.materials.len()).max(lists.skins.len()))?;
    }
    Ok(())
}

/// Checks the parsed document before any buffer is read. An accessor counts as often as it is named.
pub(super) fn check(root: &Root) -> Result<()> {
    limits::CLIPS.check(root.animations.len())?;
    limits::PALETTE.check(total(root.skins.iter().map(|skin| skin.joints.len() as u64)))?;
    check_meshes(root, limits::VERTICES, |mesh| {
        let positions = Checked::Valid(Semantic::Positions);
        total(mesh.primitives.iter().filter_map(|part| part.attributes.get(&positions)).map(|index| count(root, index)))
    })?;
    check_meshes(root, limits::INDICES, |mesh| {
        total(mesh.primitives.iter().filter_map(|part| part.indices.as_ref()).map(|index| count(root, index)))
    })?;
    check_meshes(root, limits::MORPH_WEIGHTS, |mesh| {
        let targets = mesh.primitives.iter().filter_map(|part| part.targets.as_ref()).map(Vec::len).max();
        targets.max(mesh.weights.as_ref().map(Vec::len)).unwrap_or(0) as u64
    })?;
    check_meshes(root, limits::PRIMITIVES, |mesh| mesh.primitives.len() as u64)?;

    let mut named: Vec<&Index<Accessor>> = Vec::new();
    for matrices in root.skins.iter().filter_map(|skin| skin.inverse_bind_matrices.as_ref()) {
        limits::PALETTE.check(count(root, matrices))?;
        named.push(matrices);
    }
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        named.extend(primitive.attributes.values().chain(&primitive.indices));
        for target in primitive.targets.iter().flatten() {
            named.extend(target.positions.iter().chain(&target.normals));
        }
    }
    for animation in &root.animations {
        for sampler in animation.channels.iter().filter_map(|channel| animation.samplers.get(channel.sampler.value())) {
            limits::KEYS.check(count(root, &sampler.input))?;
            named.extend([&sampler.input, &sampler.output]);
        }
    }
    let accessors = named.into_iter().filter_map(|index| root.accessors.get(index.value()));
    limits::DECODED_BYTES.check(total(accessors.map(decoded_bytes)))
}

/// Checks a measure of the meshes, summed both as they are stored and as nodes place them.
fn check_meshes(root: &Root, limit: Limit, measure: impl Fn(&Mesh) -> u64) -> Result<()> {
    let stored: Vec<u64> = root.meshes.iter().map(measure).collect();
    let placed = total(root.nodes.iter().filter_map(|node| stored.get(node.mesh?.value())).copied());
    limit.check(placed.max(total(stored.into_iter())))
}

fn count(root: &Root, index: &Index<Accessor>) -> u64 {
    root.accessors.get(index.value()).map_or(0, |accessor| accessor.count.0)
}

fn decoded_bytes(accessor: &Accessor) -> u64 {
    match accessor.type_ {
        Checked::Valid(kind) => accessor.count.0.saturating_mul((size_of::<f32>() * kind.multiplicity()) as u64),
        Checked::Invalid => 0,
    }
}

fn total(counts: impl Iterator<Item = u64>) -> u64 {
    counts.fold(0, u64::saturating_add)
}
