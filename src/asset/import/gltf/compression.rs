//! meshopt buffer views and Draco primitives.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use meshopt::ffi;
use serde::Deserialize;
use serde_json::Value;

use super::buffers::Buffers;
use crate::base::diagnostic::{Error, Result, bail};
use crate::base::limits;

/// No meshopt stream expands further than this, so a larger claim is refused without allocating.
const MESHOPT_BEST_RATIO: usize = 2_048;
/// Draco's encoders split and merge vertices, so the declared count bounds the real one only with this factor and slack.
const DRACO_GROWTH: u64 = 4;
const DRACO_ALLOWANCE: u64 = 65_536;
/// Twice what a closed mesh has.
const DRACO_FACES_A_POINT: u64 = 4;
/// Room for 128 floats.
const DRACO_BYTES_A_POINT: u64 = 512;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct MeshoptView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl MeshoptView {
    pub fn parse(extension: &Value) -> Result<Self> {
        Self::deserialize(extension).map_err(|error| Error::new(format!("its meshopt extension is invalid: {error}")))
    }

    pub fn size(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    pub fn decode(&self, source: &[u8]) -> Result<Vec<u8>> {
        let count = self.count;
        let stride = self.byte_stride;
        // The C++ only asserts these conditions.
        let decode = match (self.mode.as_str(), stride) {
            ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => ffi::meshopt_decodeVertexBuffer,
            ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => ffi::meshopt_decodeIndexBuffer,
            ("INDICES", 2 | 4) => ffi::meshopt_decodeIndexSequence,
            (mode, _) => bail!("meshopt mode {mode} cannot hold {count} elements of {stride} bytes"),
        };
        let filter: Option<unsafe extern "C" fn(_, _, _)> = match (self.filter.as_deref().unwrap_or("NONE"), stride) {
            ("NONE", _) => None,
            ("OCTAHEDRAL", 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
            ("QUATERNION", 8) => Some(ffi::meshopt_decodeFilterQuat),
            ("EXPONENTIAL", _) if stride.is_multiple_of(4) => Some(ffi::meshopt_decodeFilterExp),
            ("COLOR", 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
            (filter, _) => bail!("meshopt filter {filter} does not apply to elements of {stride} bytes"),
        };
        if self.size() / MESHOPT_BEST_RATIO > source.len() {
            bail!("{} bytes of meshopt data cannot hold {count} elements", source.len());
        }
        // Words, because the filters need aligned memory.
        let mut words = vec![0_u32; self.size().div_ceil(4)];
        // SAFETY: `words` holds `count * stride` bytes, `source` is passed with its own length, and the
        // stride and count suit the decoder and the filter, as checked above.
        unsafe {
            if decode(words.as_mut_ptr().cast(), count, stride, source.as_ptr(), source.len()) != 0 {
                bail!("its meshopt data is corrupt");
            }
            if let Some(filter) = filter {
                filter(words.as_mut_ptr().cast(), count, stride);
            }
        }
        Ok(bytemuck::cast_slice(&words)[..self.size()].to_vec())
    }
}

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
