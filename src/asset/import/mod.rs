//! Reading model files into an [`Asset`].

mod bvh;
mod fbx;
mod gltf;
mod obj;
mod side_files;
mod stand_ins;
mod uv_slots;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

#[cfg(feature = "app")]
pub(crate) use self::bvh::{EXPORTED_DECIMALS, is_exported as is_exported_bvh};
#[cfg(feature = "app")]
pub(crate) use self::fbx::kept::{CREATOR, NOTICE_PROPERTY, TAKE_PROPERTY};
#[cfg(feature = "app")]
pub(crate) use self::fbx::values::linear_from_srgb;
#[cfg(feature = "app")]
pub(crate) use self::side_files::PICTURES;
use self::side_files::SideFiles;
#[cfg(feature = "app")]
pub(crate) use self::stand_ins::level_of_detail;
use crate::asset::Asset;
use crate::base::diagnostic::{Error, Result};
use crate::base::io::{self, paths};
use crate::base::limits;

/// The extensions of model files, in lower case.
pub(crate) const EXTENSIONS: [&str; 7] = ["glb", "gltf", "vrm", "vrma", "fbx", "bvh", "obj"];

#[derive(Clone, Copy)]
enum Format {
    Gltf,
    Fbx,
    Bvh,
    Obj,
}

impl Format {
    /// A binary file's signature counts for more than its extension.
    fn of(bytes: &[u8], path: &Path) -> Self {
        match paths::extension(path).as_str() {
            _ if bytes.starts_with(b"glTF") => Self::Gltf,
            _ if bytes.starts_with(b"Kaydara FBX") => Self::Fbx,
            "fbx" => Self::Fbx,
            "bvh" => Self::Bvh,
            "obj" => Self::Obj,
            _ => Self::Gltf,
        }
    }
}

pub(crate) fn is_model(path: &Path) -> bool {
    EXTENSIONS.contains(&paths::extension(path).as_str())
}

/// Such as ".glb, .fbx or .obj": the endings of the model files that `is_wanted` accepts, for messages.
pub(crate) fn endings(is_wanted: fn(&Path) -> bool) -> String {
    let all = EXTENSIONS.map(|extension| format!(".{extension}"));
    let wanted: Vec<String> = all.into_iter().filter(|ending| is_wanted(format!("a{ending}").as_ref())).collect();
    match &wanted[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => wanted.concat(),
    }
}

pub(crate) fn may_hold_clips(path: &Path) -> bool {
    is_model(path) && paths::extension(path) != "obj"
}

#[cfg(test)]
pub(crate) fn load(path: &Path) -> Result<Asset> {
    load_with(path, &[])
}

/// Reads a model. Textures that are not near it are looked for in `texture_folders`.
pub(crate) fn load_with(path: &Path, texture_folders: &[PathBuf]) -> Result<Asset> {
    if !is_model(path) && path.is_file() {
        let hint = format!("a model is a {} file, and a scene is a .toml file", endings(is_model));
        return Err(Error::new("is not a kind of model that rigscope reads").in_file(path).with_hint(hint));
    }
    decode(&io::read(path, limits::FILE_BYTES)?, SideFiles::new(path, texture_folders))
}

/// Imports a model whose side files lie around `path`.
pub(crate) fn from_bytes(bytes: &[u8], path: &Path) -> Result<Asset> {
    decode(bytes, SideFiles::new(path, &[]))
}

fn decode(bytes: &[u8], files: SideFiles) -> Result<Asset> {
    let path = files.model;
    // The last net, for decoders from other crates.
    let caught = catch_unwind(AssertUnwindSafe(|| import(bytes, files)));
    let result = caught.unwrap_or_else(|_| Err(Error::new("a decoder failed on it")));
    result.map_err(|error| error.in_file(path).or_hint("the file is damaged or incomplete; export or copy it again"))
}

fn import(bytes: &[u8], files: SideFiles) -> Result<Asset> {
    if bytes.is_empty() {
        return Err(Error::new("the file is empty"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Error::new("this is a Git LFS pointer, not the model").with_hint("run `git lfs pull`"));
    }
    let path = files.model;
    let mut parts = match Format::of(bytes, path) {
        Format::Gltf => gltf::import(bytes, files),
        Format::Fbx => fbx::import(bytes, files),
        Format::Bvh => bvh::import(bytes, path),
        Format::Obj => obj::import(bytes, files),
    }?;
    stand_ins::hide(&mut parts.nodes);
    if parts.nodes.iter().any(|node| node.mesh.is_some() && !node.visible && !node.stand_in) {
        parts.provenance.unread.push("meshes that it does not show".into());
    }
    Asset::new(parts)
}
