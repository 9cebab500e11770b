//! glTF, GLB and VRM.
//!
//! The `gltf` crate supplies the JSON schema only. Its validation and readers refuse or panic on many
//! files in circulation, so every index and byte range is checked here.

mod accessor;
mod animation;
mod budget;
mod buffers;
mod compression;
mod container;
mod lists;
mod marks;
mod material;
mod mesh;
mod meshopt_view;
mod mtoon;
mod nodes;
mod provenance;
mod repairs;
mod springs;
mod textures;
mod values;
mod vrm;

use gltf::json::{self};

use self::accessor::Reader;
use self::buffers::Buffers;
use self::lists::each;
use self::material::Materials;
use super::side_files::SideFiles;
use crate::asset::Parts;
use crate::base::diagnostic::{Result, Warnings};

pub(super) fn import(bytes: &[u8], mut files: SideFiles) -> Result<Parts> {
    let mut warnings = Warnings::default();
    let (root, binary) = container::parse(bytes, &mut warnings)?;
    budget::check(&root)?;
    let buffers = Buffers::load(&root, binary, &mut files, &mut warnings)?;
    let reader = Reader { root: &root, buffers: &buffers };

    let nodes = nodes::read(&root, &mut warnings)?;
    let skins = each(&root.skins, "skin", |skin| nodes::skin(skin, &reader))?;
    let materials = Materials::read(&root, &mut warnings)?;
    let meshes = each(&root.meshes, "mesh", |mesh| mesh::read(mesh, &reader, &materials.uv_slots, &mut warnings))?;
    let clips = animation::read(&root, &reader, &meshes, &mut warnings)?;
    let images = materials.images(&root, &buffers, &mut files, &mut warnings);
    Ok(Parts {
        has_unknown_floor: false,
        humanoid_map: vrm::humanoid_map(&root),
        marks: marks::read(&root, &clips),
        face: vrm::face(&root, &nodes, &meshes)?,
        springs: springs::read(&root, &nodes)?,
        is_vrm_0: vrm::is_version_0(&root),
        nodes,
        skins,
        meshes,
        materials: materials.materials,
        images,
        clips,
        declared_fps: declared_fps(&root),
        provenance: provenance::read(&root),
        fbx_space: None,
        warnings: warnings.into_vec(),
        sources: files.sources,
    })
}

/// glTF has no frame rate, so our own exports put theirs in the asset's extras.
fn declared_fps(root: &json::Root) -> Option<f64> {
    lists::parsed(&root.asset.extras)?["fps"].as_f64().filter(|fps| (1.0..=1000.0).contains(fps))
}
