//! FBX, through ufbx, converted to metres and +Y up. OBJ files arrive as the same kind of scene.

mod animation;
pub(super) mod kept;
mod material;
mod mesh;
pub(super) mod values;

use std::borrow::Cow;

use self::material::Materials;
use self::values::{allocator, failure, id_of, is_cut_short, quat, rgb, vec3};
use super::side_files::SideFiles;
use crate::asset::{Node, Parts};
use crate::base::diagnostic::{Result, WarningCode, Warnings};
use crate::base::limits;
use crate::base::math::Transform;

/// How many times its own size a file may need in memory, on top of a fixed allowance.
const EXPANSION: usize = 200;
const ALLOWANCE: usize = 64 << 20;

/// A colour with a part above this counts from 0 to 255. One that counts to 1 may go a little over.
pub(super) const BRIGHTEST_SHARE: f32 = 2.0;

/// What ufbx read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Fbx,
    /// Its materials have only their names, and its colours may count to 255.
    Obj,
}

pub(super) fn import(bytes: &[u8], mut files: SideFiles) -> Result<Parts> {
    let bytes = &*with_line_feeds(bytes);
    let outline = load(bytes, ufbx::LoadOpts { ignore_all_content: true, ..fbx_options(bytes) })?;
    let scene = load(bytes, ufbx::LoadOpts { space_conversion: space_conversion(&outline), ..fbx_options(bytes) })?;
    let mut warnings = Warnings::default();
    if scene.metadata.ascii && is_cut_short(bytes) {
        warnings.add(WarningCode::RepairedData, "the file is cut short, so meshes, skins or clips may be missing");
    }
    let parts = convert(&scene, Dialect::Fbx, &mut files, &mut warnings)?;
    let fps = scene.settings.frames_per_second;
    let is_declared = !matches!(scene.settings.time_mode, ufbx::TimeMode::Default) && (1.0..=1000.0).contains(&fps);
    Ok(Parts {
        marks: scene
            .anim_stacks
            .iter()
            .zip(&parts.clips)
            .map(|(stack, clip)| kept::marks(stack, clip.duration))
            .collect(),
        provenance: kept::provenance(&scene),
        fbx_space: kept::space(&scene),
        declared_fps: is_declared.then_some(fps),
        sources: files.sources,
        warnings: warnings.into_vec(),
        ..parts
    })
}

pub(super) fn convert(
    scene: &ufbx::Scene,
    dialect: Dialect,
    files: &mut SideFiles,
    warnings: &mut Warnings,
) -> Result<Parts> {
    limits::NODES.check(scene.nodes.len())?;
    report_repairs(scene, dialect, warnings);
    let nodes = scene.nodes.iter().skip(1).map(|source| node(source)).collect();
    let mut parts = Parts { nodes, ..Parts::default() };
    hide_coarser_levels(scene, &mut parts.nodes);
    let mut materials = Materials::new(files, scene.metadata.creator.starts_with(kept::CREATOR));
    mesh::read(scene, white(scene, dialect), &mut parts, &mut materials, warnings)?;
    materials.move_into(&mut parts);
    parts.clips = animation::read(scene, warnings)?;
    Ok(parts)
}

/// The number that each part of a white vertex has.
fn white(scene: &ufbx::Scene, dialect: Dialect) -> f32 {
    let mut colours = scene.meshes.iter().flat_map(|mesh| mesh.vertex_color.values.iter());
    let is_in_bytes = dialect == Dialect::Obj && colours.any(|&colour| rgb(colour).max_element() > BRIGHTEST_SHARE);
    if is_in_bytes { 255.0 } else { 1.0 }
}

fn load(bytes: &[u8], options: ufbx::LoadOpts) -> Result<ufbx::SceneRoot> {
    ufbx::load_memory(bytes, options).map_err(|error| failure("it cannot be read as FBX", &error))
}

fn fbx_options(bytes: &[u8]) -> ufbx::LoadOpts<'static> {
    ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        ..bounded_options(bytes.len())
    }
}

/// The options for any file of this many bytes.
pub(super) fn bounded_options<'a>(size: usize) -> ufbx::LoadOpts<'a> {
    let memory = size.saturating_mul(EXPANSION).saturating_add(ALLOWANCE).min(limits::DECODED_BYTES.most as usize);
    ufbx::LoadOpts {
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        generate_missing_normals: true,
        node_depth_limit: limits::DEPTH.most as u32,
        ..Default::default()
    }
}

/// Blender's default export keeps its unit scale in the top nodes; other tools keep theirs in the geometry.
fn space_conversion(outline: &ufbx::Scene) -> ufbx::SpaceConversion {
    let is_from_blender = matches!(outline.metadata.exporter, ufbx::Exporter::BlenderBinary);
    if is_from_blender && (outline.settings.unit_meters - 0.01).abs() < 1e-6 {
        ufbx::SpaceConversion::AdjustTransforms
    } else {
        ufbx::SpaceConversion::ModifyGeometry
    }
}

/// In an ASCII file whose lines end in carriage returns alone, ufbx would read all as its first comment.
fn with_line_feeds(bytes: &[u8]) -> Cow<'_, [u8]> {
    if bytes.starts_with(b"Kaydara FBX") || bytes.contains(&b'\n') {
        return bytes.into();
    }
    bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect()
}

fn report_repairs(scene: &ufbx::Scene, dialect: Dialect, warnings: &mut Warnings) {
    let format = if dialect == Dialect::Fbx { "FBX" } else { "OBJ" };
    let has_garbled_name = || scene.elements.iter().any(|element| element.name.contains(char::REPLACEMENT_CHARACTER));
    for warning in &scene.metadata.warnings {
        // Text in an old encoding is common in properties that nobody sees, and matters only in a name.
        if matches!(warning.type_, ufbx::WarningType::BadUnicode) && !has_garbled_name() {
            continue;
        }
        // OBJ has many statements that change nothing in a picture, and every tool adds its own.
        if matches!(warning.type_, ufbx::WarningType::UnknownObjDirective) {
            continue;
        }
        let element = scene.elements.get(warning.element_id as usize).filter(|element| !element.name.is_empty());
        let place = element.map_or(String::new(), |element| format!(" in `{}`", &*element.name));
        let message = format!("faulty {format} data{place} was mended: {}", &*warning.description);
        warnings.add(WarningCode::RepairedData, message);
    }
}

fn is_helper(node: &ufbx::Node) -> bool {
    node.is_geometry_transform_helper || node.is_scale_helper
}

/// The node of the file that a helper serves, or the node itself.
fn owner(node: &ufbx::Node) -> &ufbx::Node {
    std::iter::successors(Some(node), |node| node.parent.as_deref()).find(|node| !is_helper(node)).unwrap_or(node)
}

fn node(source: &ufbx::Node) -> Node {
    let local = &source.local_transform;
    let rest =
        Transform { translation: vec3(local.translation), rotation: quat(local.rotation), scale: vec3(local.scale) };
    let owner = owner(source);
    let role = if source.is_scale_helper {
        " (scale)"
    } else if source.is_geometry_transform_helper {
        " (geometry)"
    } else {
        ""
    };
    let name = format!("{}{role}", &*owner.element.name);
    let parent = source.parent.as_deref().and_then(id_of);
    // ufbx moves a node's attributes to its helper.
    let holders = [Some(source), source.scale_helper.as_deref(), source.geometry_transform_helper.as_deref()];
    let is_bone = holders.into_iter().flatten().any(|holder| holder.bone.is_some());
    let helper = is_helper(source);
    Node {
        joint: is_bone && !helper,
        helper,
        visible: owner.visible,
        kept: kept::of_node(source),
        ..Node::new(name, parent, rest)
    }
}

/// The children of a level-of-detail group are versions of one thing, the finest first.
fn hide_coarser_levels(scene: &ufbx::Scene, nodes: &mut [Node]) {
    let mut is_coarser = vec![false; scene.nodes.len()];
    for holder in scene.lod_groups.iter().flat_map(|group| group.element.instances.iter()) {
        let group = owner(holder);
        let parent = group.scale_helper.as_deref().unwrap_or(group);
        for level in parent.children.iter().filter(|child| !is_helper(child)).skip(1) {
            is_coarser[level.element.typed_id as usize] = true;
        }
    }
    // ufbx lists parents first.
    for source in &scene.nodes {
        let Some((id, parent)) = id_of(source).zip(source.parent.as_deref()) else { continue };
        let place = source.element.typed_id as usize;
        is_coarser[place] |= is_coarser[parent.element.typed_id as usize];
        nodes[id].visible &= !is_coarser[place];
        nodes[id].stand_in = is_coarser[place];
    }
}
