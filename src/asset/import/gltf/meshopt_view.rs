//! Buffer views that meshoptimizer has compressed.

use meshopt::ffi;
use serde::Deserialize;
use serde_json::Value;

use crate::base::diagnostic::{Error, Result, bail};

/// No meshopt stream expands further than this, so a larger claim is refused without allocating.
const MESHOPT_BEST_RATIO: usize = 2_048;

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
