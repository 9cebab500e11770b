//! Wavefront OBJ, through ufbx, with its MTL. The format has no unit, so its numbers are taken as metres.

mod cutout;
mod materials;
mod mtl;
mod spelling;

use std::path::Path;

use self::materials::Materials;
use self::mtl::Library;
use super::fbx::{self, Dialect};
use super::side_files::SideFiles;
use crate::asset::{Parts, TextureRole};
use crate::base::diagnostic::{Error, Result, WarningCode, Warnings};
use crate::base::io::{paths, text};

/// Finding the line of an error takes some twenty more readings, so it is done only up to this size.
const LARGEST_SEARCHED: usize = 16 << 20;
const MOST_LIBRARIES: usize = 100;

pub(super) fn import(bytes: &[u8], mut files: SideFiles) -> Result<Parts> {
    let mut warnings = Warnings::default();
    let path = files.model;
    let written = text::decode(bytes);
    let geometry = spelling::usual(&written);
    let library = material_libraries(&geometry, path, &mut files, &mut warnings);
    let scene = load(&geometry).map_err(|error| located(error, &geometry, &written))?;
    if scene.meshes.iter().all(|mesh| mesh.num_triangles == 0) {
        return Err(Error::new("it has no faces").with_hint("export it as polygons, not as points or curves"));
    }
    let mut parts = fbx::convert(&scene, Dialect::Obj, &mut files, &mut warnings)?;
    let mut materials = Materials::new(&mut files, &mut warnings);
    for material in &mut parts.materials {
        if let Some(described) = library.find(&material.name) {
            materials.fill_in(material, described);
        }
    }
    parts.images = materials.into_images();
    for primitive in parts.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        let material = primitive.material.map(|material| &parts.materials[material]);
        // A texture already holds the colour.
        if material.is_some_and(|material| material.textures[TextureRole::BaseColour as usize].is_some()) {
            primitive.colours.clear();
        }
    }
    for node in parts.nodes.iter_mut().filter(|node| node.name.is_empty()) {
        node.name = paths::stem(path);
    }
    Ok(Parts { sources: files.sources, warnings: warnings.into_vec(), ..parts })
}

fn load(geometry: &str) -> Result<ufbx::SceneRoot> {
    let options = ufbx::LoadOpts { file_format: ufbx::FileFormat::Obj, ..fbx::bounded_options(geometry.len()) };
    ufbx::load_memory(geometry.as_bytes(), options)
        .map_err(|error| fbx::values::failure("it cannot be read as OBJ", &error))
}

/// Every MTL file that the model names, or else the one that has the model's name.
fn material_libraries(geometry: &str, path: &Path, files: &mut SideFiles, warnings: &mut Warnings) -> Library {
    let namesake = format!("{}.mtl", paths::stem(path));
    let statements = geometry.lines().filter_map(|line| line.trim().strip_prefix("mtllib")).take(MOST_LIBRARIES);
    let mut names: Vec<&str> = statements.flat_map(library_names).collect();
    names.dedup();
    if names.is_empty() && paths::folder(path).join(&namesake).is_file() {
        names.push(&namesake);
    }
    let mut library = Library::default();
    for name in names.into_iter().take(MOST_LIBRARIES) {
        // A model and its MTL are often renamed together, which leaves the old name inside the model.
        let named = files.read_material_library(name, warnings);
        match named.or_else(|error| files.read_material_library(&namesake, warnings).map_err(|_| error)) {
            Ok(bytes) => library.read(&text::decode(&bytes), warnings),
            Err(error) => {
                let message = format!("material library {}; the model is drawn grey", error.message());
                warnings.add(WarningCode::MissingTexture, message);
            }
        }
    }
    library
}

/// Spaces part the names of several libraries, but they also occur within a name.
fn library_names(list: &str) -> impl Iterator<Item = &str> {
    let names = list.split_inclusive(".mtl ").map(|name| name.trim().trim_matches('"'));
    names.filter(|name| !name.is_empty())
}

/// ufbx does not say where it failed, so the line is found as the end of the shortest start of the text that fails.
fn located(error: Error, geometry: &str, written: &str) -> Error {
    if geometry.len() > LARGEST_SEARCHED {
        return error;
    }
    let line_ends: Vec<usize> = geometry.match_indices('\n').map(|(at, _)| at).chain([geometry.len()]).collect();
    let good_lines = line_ends.partition_point(|&end| end == 0 || load(&geometry[..end]).is_ok());
    match written.lines().nth(good_lines) {
        Some(line) => {
            let start: String = line.trim().chars().take(60).collect();
            Error::new(format!("`{}` cannot be read as OBJ", start.escape_debug())).at_line(good_lines + 1)
        }
        None => error,
    }
}
