//! Reading model files into an [`Asset`].

mod fbx;
mod gltf;
mod side_files;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::asset::Asset;
use crate::diagnostic::{Error, Result};
use crate::io::{self, paths};
use crate::limits;

/// The extensions of model files, in lower case.
pub(crate) const EXTENSIONS: [&str; 5] = ["glb", "gltf", "vrm", "vrma", "fbx"];

pub(crate) fn is_model(path: &Path) -> bool {
    EXTENSIONS.contains(&paths::extension(path).as_str())
}

pub(crate) fn load(path: &Path) -> Result<Asset> {
    if !is_model(path) && path.is_file() {
        let hint = "a model is a .glb, .gltf, .vrm or .fbx file, and a scene is a .toml file";
        return Err(Error::new("is not a kind of model that rigscope reads").in_file(path).with_hint(hint));
    }
    from_bytes(&io::read(path, limits::FILE_BYTES)?, path)
}

/// Imports a model whose side files lie around `path`.
pub(crate) fn from_bytes(bytes: &[u8], path: &Path) -> Result<Asset> {
    let is_fbx = bytes.starts_with(b"Kaydara FBX") || (paths::extension(path) == "fbx" && !bytes.starts_with(b"glTF"));
    let import = || match bytes {
        [] => Err(Error::new("the file is empty")),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            Err(Error::new("this is a Git LFS pointer, not the model").with_hint("run `git lfs pull`"))
        }
        _ if is_fbx => fbx::import(bytes, path).and_then(Asset::new),
        _ => gltf::import(bytes, path).and_then(Asset::new),
    };
    // The last net, for decoders from other crates.
    let result = catch_unwind(AssertUnwindSafe(import)).unwrap_or_else(|_| Err(Error::new("a decoder failed on it")));
    result.map_err(|error| error.in_file(path).or_hint("the file is damaged or incomplete; export or copy it again"))
}
