//! Checks what a file asks for against the limits, before any of it is built.

use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Mesh, Root};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::diagnostic::Result;
use crate::limits;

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
    let accessor = |index: &Index<Accessor>| root.accessors.get(index.value());
    let count = |index: &Index<Accessor>| accessor(index).map_or(0, |accessor| accessor.count.0);

    let of_mesh = |mesh: &Mesh| {
        let positions =
            mesh.primitives.iter().filter_map(|part| part.attributes.get(&Checked::Valid(Semantic::Positions)));
        let indices = mesh.primitives.iter().filter_map(|part| part.indices.as_ref());
        let targets = mesh.primitives.iter().filter_map(|part| part.targets.as_ref()).map(Vec::len).max();
        let weights = targets.max(mesh.weights.as_ref().map(Vec::len)).unwrap_or(0);
        [total(positions.map(count)), total(indices.map(count)), weights as u64, mesh.primitives.len() as u64]
    };
    let stored: Vec<[u64; 4]> = root.meshes.iter().map(of_mesh).collect();
    let placed = || root.nodes.iter().filter_map(|node| stored.get(node.mesh?.value()));
    for (place, limit) in
        [limits::VERTICES, limits::INDICES, limits::MORPH_WEIGHTS, limits::PRIMITIVES].iter().enumerate()
    {
        limit.check(total(stored.iter().map(|mesh| mesh[place])).max(total(placed().map(|mesh| mesh[place]))))?;
    }

    let mut named: Vec<&Index<Accessor>> =
        root.skins.iter().filter_map(|skin| skin.inverse_bind_matrices.as_ref()).collect();
    limits::PALETTE.check(named.iter().copied().map(count).max().unwrap_or(0))?;
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        named.extend(primitive.attributes.values().chain(&primitive.indices));
        named.extend(
            primitive.targets.iter().flatten().flat_map(|target| target.positions.iter().chain(&target.normals)),
        );
    }
    for animation in &root.animations {
        for sampler in animation.channels.iter().filter_map(|channel| animation.samplers.get(channel.sampler.value())) {
            limits::KEYS.check(count(&sampler.input))?;
            named.extend([&sampler.input, &sampler.output]);
        }
    }
    let bytes = |accessor: &Accessor| match accessor.type_ {
        Checked::Valid(kind) => accessor.count.0.saturating_mul(4 * kind.multiplicity() as u64),
        Checked::Invalid => 0,
    };
    limits::DECODED_BYTES.check(total(named.into_iter().filter_map(accessor).map(bytes)))
}

fn total(counts: impl Iterator<Item = u64>) -> u64 {
    counts.fold(0, u64::saturating_add)
}
