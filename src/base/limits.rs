//! The most that an input may ask for. Each limit is checked before the memory is allocated.

use crate::base::diagnostic::{Error, Result};

/// An upper bound on something that a file or an option counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    unit: &'static str,
    pub most: u64,
}

pub(crate) const FILE_BYTES: Limit = Limit { unit: "bytes in a model, buffer or texture file", most: 1 << 30 };
pub(crate) const TEXT_BYTES: Limit = Limit { unit: "bytes in a text file", most: 4 << 20 };
pub(crate) const LINE_BYTES: Limit = Limit { unit: "bytes in a line of a definitions file", most: 1_000 };
pub(crate) const JSON_OBJECTS: Limit = Limit { unit: "objects in a glTF file", most: 4_000_000 };
pub(crate) const JSON_VALUES: Limit = Limit { unit: "values in a glTF file", most: 20_000_000 };
pub(crate) const DECODED_BYTES: Limit = Limit { unit: "bytes of decoded data", most: 2 << 30 };
pub(crate) const VERTICES: Limit = Limit { unit: "vertices", most: 20_000_000 };
pub(crate) const INDICES: Limit = Limit { unit: "vertex indices", most: 120_000_000 };
pub(crate) const PRIMITIVES: Limit = Limit { unit: "mesh primitives", most: 500_000 };
pub(crate) const PARTS: Limit = Limit { unit: "meshes, materials or skins", most: 65_000 };
pub(crate) const NODES: Limit = Limit { unit: "nodes", most: 65_000 };
pub(crate) const DEPTH: Limit = Limit { unit: "levels of nodes", most: 2_048 };
pub(crate) const PALETTE: Limit = Limit { unit: "joints in all skins", most: 500_000 };
pub(crate) const MORPH_WEIGHTS: Limit = Limit { unit: "morph weights", most: 500_000 };
pub(crate) const EXPRESSIONS: Limit = Limit { unit: "VRM expressions", most: 1_000 };
pub(crate) const SPRING_PAIRS: Limit = Limit { unit: "spring bones and colliders of each", most: 200_000 };
pub(crate) const NAME_BYTES: Limit = Limit { unit: "bytes in the name of a BVH joint", most: 1_000 };
pub(crate) const CLIPS: Limit = Limit { unit: "clips", most: 10_000 };
pub(crate) const CLIP_FILES: Limit = Limit { unit: "files of clips", most: 2_000 };
pub(crate) const EVENTS: Limit = Limit { unit: "events, or moves of a prop, in all clips", most: 1_000_000 };
pub(crate) const SECONDS: Limit = Limit { unit: "seconds in a clip", most: 200_000 };
pub(crate) const KEYS: Limit = Limit { unit: "keys in one track", most: 10_000_000 };
pub(crate) const TEXTURE_SIDE: Limit = Limit { unit: "pixels along a side of a texture", most: 16_384 };
pub(crate) const TEXTURE_PIXELS: Limit = Limit { unit: "pixels in a model's textures", most: 1 << 30 };
#[cfg(feature = "render")]
pub(crate) const PICTURE_SIDE: Limit = Limit { unit: "pixels along a side of a picture", most: 8_192 };
#[cfg(feature = "render")]
pub(crate) const INSTANCES: Limit = Limit { unit: "instances", most: 100_000 };
#[cfg(feature = "render")]
pub(crate) const SHOTS: Limit = Limit { unit: "shots in a suite", most: 50_000 };
#[cfg(feature = "render")]
pub(crate) const PICTURES: Limit = Limit { unit: "pictures in one sheet or animation", most: 10_000 };
#[cfg(feature = "app")]
pub(crate) const PAIRS: Limit = Limit { unit: "pairs in a sweep", most: 10_000 };

impl Limit {
    pub fn check(self, count: impl TryInto<u64>) -> Result<()> {
        let count = count.try_into().unwrap_or(u64::MAX);
        if count <= self.most {
            return Ok(());
        }
        Err(Error::new(format!("{count} {} is over the limit of {}", self.unit, self.most))
            .with_hint("if that number is not a mistake, split or reduce the input"))
    }
}
