//! Draco primitives.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use serde_json::Value;

use super::buffers::Buffers;
use crate::base::diagnostic::{Error, Result, bail};
use crate::base::limits;

/// Draco's encoders split and merge vertices, so the declared count bounds the real one only with this factor and slack.
const DRACO_GROWTH: u64 = 4;
const DRACO_ALLOWANCE: u64 = 65_536;
/// Twice what a closed mesh has.
const DRACO_FACES_A_POINT: u64 = 4;
/// Room for 128 floats.
const DRACO_BYTES_A_POINT: u64 = 512;

/// The decoded geometry of a primitive that uses `KHR_draco_mesh_compression`.
pub(super) struct Draco<'a> {
    mesh: Mesh,
    attribute_ids: &'a Value,
}

impl<'a> Draco<'a> {
    pub fn decode(extension: &'a Value, buffers: &Buffers, declared_vertices: u64) -> Result<Self> {
        let Some(view) = extension["bufferView"].as_u64() else { bail!("its Draco extension names no buffer view") };
        let points = (DRACO_GROWTH * declared_vertices + DRACO_ALLOWANCE).min(limits::VERTICES.most);
        let bounds = DecodeLimits::default()
            .with_max_points(points)
            .with_max_faces(DRACO_FACES_A_POINT * points)
            .with_max_decoded_bytes((DRACO_BYTES_A_POINT * points).min(limits::DECODED_BYTES.most));
        let mut source = DecoderBuffer::new(buffers.view(view as usize)?.bytes).with_limits(bounds);
        let mut mesh = Mesh::new();
        let decoded = MeshDecoder::new().decode(&mut source, &mut mesh);
        decoded.map_err(|error| Error::new(format!("its Draco data is corrupt: {error}")))?;
        Ok(Self { mesh, attribute_ids: &extension["attributes"] })
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// An attribute's numbers, not yet normalised, or `None` if it is stored outside the Draco data.
    pub fn attribute(&self, semantic: &str, width: usize) -> Result<Option<Vec<f32>>> {
        let Some(id) = self.attribute_ids[semantic].as_u64() else { return Ok(None) };
        match self.mesh.attribute_by_unique_id(id as u32) {
            Some(attribute) => Ok(Some(attribute.read_f32s(self.mesh.num_points(), width))),
            None => bail!("its Draco data lacks attribute {id}"),
        }
    }
}
