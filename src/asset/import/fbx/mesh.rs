//! FBX meshes, skins and blend shapes.

use std::collections::HashMap;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::material::Materials;
use super::values::{affine, id_of, linear_from_srgb, rgb, vec3};
use crate::asset::import::uv_slots::UvSlots;
use crate::asset::{InfluenceBuilder, Influences, Mesh, MorphChannel, MorphTarget, NodeId, Parts, Primitive, Skin};
use crate::base::diagnostic::{Result, WarningCode, Warnings, bail};
use crate::base::limits;

/// A closed mesh of triangles has about this many corners at each vertex.
const CORNERS_A_VERTEX: usize = 6;

/// Gives each node of `parts` its mesh and skin. Materials belong to nodes in FBX, so instances are not shared.
/// `white` is what a vertex colour counts up to.
pub(super) fn read(
    scene: &ufbx::Scene,
    white: f32,
    parts: &mut Parts,
    materials: &mut Materials,
    warnings: &mut Warnings,
) -> Result<()> {
    let instances = scene.nodes.iter().filter_map(|node| node.mesh.as_deref());
    let vertices = instances.map(|mesh| mesh.num_vertices.max(mesh.num_indices / CORNERS_A_VERTEX));
    limits::VERTICES.check(vertices.sum::<usize>())?;
    for holder in &scene.nodes {
        let Some((node, source)) = id_of(holder).zip(holder.mesh.as_deref()) else { continue };
        let mesh = mesh(parts.nodes[node].name.clone(), holder, source, white, materials, warnings)?;
        if let Some(deformer) = skin_deformer(source) {
            parts.nodes[node].skin = Some(parts.skins.len());
            parts.skins.push(skin(deformer, node, &mesh)?);
        }
        parts.nodes[node].morph_weights = blend_channels(source).map(|channel| channel.weight as f32).collect();
        parts.nodes[node].mesh = Some(parts.meshes.len());
        parts.meshes.push(mesh);
    }
    Ok(())
}

fn mesh(
    name: String,
    holder: &ufbx::Node,
    source: &ufbx::Mesh,
    white: f32,
    materials: &mut Materials,
    warnings: &mut Warnings,
) -> Result<Mesh> {
    if source.skin_deformers.len() > 1 {
        warnings.add(WarningCode::UnsupportedFeature, format!("mesh `{name}`: only the first of its skins is used"));
    }
    let mut shapes = Vec::new();
    let channels = blend_channels(source).map(|channel| morph_channel(channel, &mut shapes)).collect();
    let mut primitives = Vec::new();
    for part in source.material_parts.iter().filter(|part| part.num_triangles > 0) {
        let material = holder.materials.get(part.index as usize).map(|material| &**material);
        let converted = materials.get(material, source, warnings);
        let Welded { mut primitive, control_points } = weld(source, part, converted.uv_slots, white);
        primitive.material = Some(converted.index);
        // A texture already holds the colour; exporters often leave unrelated data in the colour set.
        if material.is_some_and(|material| material.pbr.base_color.texture.is_some()) {
            primitive.colours.clear();
        }
        primitive.influences = skin_deformer(source).map(|skin| influences(skin, &control_points, &name, warnings));
        primitive.targets = shapes.iter().map(|shape| morph_target(shape, &control_points, source)).collect();
        let deltas = primitive.targets.iter().flat_map(|target| &target.positions);
        if !primitive.positions.iter().chain(deltas).all(|position| position.is_finite()) {
            bail!("mesh `{name}`: a position is NaN or infinite");
        }
        primitives.push(primitive);
    }
    Ok(Mesh { name, primitives, channels })
}

fn skin_deformer(mesh: &ufbx::Mesh) -> Option<&ufbx::SkinDeformer> {
    mesh.skin_deformers.iter().next().map(|skin| &**skin).filter(|skin| !skin.clusters.is_empty())
}

/// The mesh's blend channels, in the order of its morph weights.
pub(super) fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()).map(|channel| &**channel)
}

/// Converts a channel, and adds its shapes to those of the mesh.
fn morph_channel<'a>(channel: &'a ufbx::BlendChannel, shapes: &mut Vec<&'a ufbx::BlendShape>) -> MorphChannel {
    let mut stops = Vec::new();
    for key in &channel.keyframes {
        stops.push((key.target_weight as f32, shapes.len()));
        shapes.push(&key.shape);
    }
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    MorphChannel { name: channel.element.name.to_string(), shapes: stops }
}

/// What a corner of a face has, apart from its position.
struct Corner {
    control_point: u32,
    normal: Option<Vec3>,
    uvs: [Option<Vec2>; 2],
    /// In sRGB.
    colour: Option<Vec4>,
}

impl Corner {
    fn read(mesh: &ufbx::Mesh, corner: usize, uv_slots: UvSlots, white: f32) -> Self {
        let uv = |set: usize| {
            let uv = mesh.uv_sets.get(set).filter(|set| set.vertex_uv.exists)?.vertex_uv[corner];
            Some(Vec2::new(uv.x as f32, 1.0 - uv.y as f32))
        };
        // ufbx fills in an alpha of 1 where the file has none.
        let alpha = |alpha: f32| if alpha > 1.0 { alpha / white } else { alpha };
        let colour = mesh.vertex_color.exists.then(|| mesh.vertex_color[corner]);
        Self {
            control_point: mesh.vertex_indices[corner],
            normal: mesh.vertex_normal.exists.then(|| vec3(mesh.vertex_normal[corner]).normalize_or(Vec3::Y)),
            uvs: uv_slots.0.map(uv),
            colour: colour.map(|colour| (rgb(colour) / white).extend(alpha(colour.w as f32))),
        }
    }

    /// Equal for corners that can share a vertex.
    fn key(&self) -> (u32, [u32; 11]) {
        let [x, y, z] = self.normal.unwrap_or_default().to_array();
        let [first, second] = self.uvs.map(Option::unwrap_or_default);
        let [red, green, blue, alpha] = self.colour.unwrap_or_default().to_array();
        let numbers = [x, y, z, first.x, first.y, second.x, second.y, red, green, blue, alpha];
        (self.control_point, numbers.map(f32::to_bits))
    }
}

#[derive(Default)]
struct Welded {
    primitive: Primitive,
    /// For each vertex, the point of the file that skin weights and blend shapes refer to.
    control_points: Vec<usize>,
}

impl Welded {
    fn push_vertex(&mut self, position: Vec3, corner: &Corner) -> u32 {
        let primitive = &mut self.primitive;
        primitive.positions.push(position);
        primitive.normals.extend(corner.normal);
        primitive.colours.extend(corner.colour.map(|colour| linear_from_srgb(colour.truncate()).extend(colour.w)));
        for (set, uv) in primitive.uvs.iter_mut().zip(corner.uvs) {
            set.extend(uv);
        }
        self.control_points.push(corner.control_point as usize);
        self.control_points.len() as u32 - 1
    }
}

/// Triangulates one material's faces, and makes one vertex of equal corners.
fn weld(mesh: &ufbx::Mesh, part: &ufbx::MeshPart, uv_slots: UvSlots, white: f32) -> Welded {
    let mut welded = Welded::default();
    let mut vertices = HashMap::with_capacity(part.num_triangles);
    let mut corners = vec![0; mesh.max_face_triangles * 3];
    for &face in &part.face_indices {
        let triangles = mesh.triangulate_face(&mut corners, mesh.faces[face as usize]) as usize;
        for &index in &corners[..triangles * 3] {
            let corner = Corner::read(mesh, index as usize, uv_slots, white);
            let position = vec3(mesh.vertex_position[index as usize]);
            let vertex = *vertices.entry(corner.key()).or_insert_with(|| welded.push_vertex(position, &corner));
            welded.primitive.indices.push(vertex);
        }
    }
    welded
}

fn influences(skin: &ufbx::SkinDeformer, control_points: &[usize], mesh: &str, warnings: &mut Warnings) -> Influences {
    let mut builder = InfluenceBuilder::default();
    let mut listed = Vec::new();
    let mut dual_quaternion = Vec::new();
    for &point in control_points {
        let vertex = skin.vertices.get(point).copied().unwrap_or_default();
        let weights = &skin.weights.as_ref()[vertex.weight_begin as usize..][..vertex.num_weights as usize];
        listed.extend(weights.iter().map(|weight| (weight.cluster_index as u16, weight.weight as f32)));
        builder.push(&mut listed, skin.clusters.len() as u16);
        dual_quaternion.push((vertex.dq_weight as f32).clamp(0.0, 1.0));
    }
    let mut influences = builder.finish(mesh, warnings);
    if dual_quaternion.iter().any(|&share| share > 0.0) {
        influences.dual_quaternion = dual_quaternion;
    }
    influences
}

/// The clusters as joints, and then the mesh's own node if unweighted vertices have to follow it.
fn skin(deformer: &ufbx::SkinDeformer, mesh_node: NodeId, mesh: &Mesh) -> Result<Skin> {
    limits::NODES.check(deformer.clusters.len())?;
    let mut skin = Skin::default();
    for cluster in &deformer.clusters {
        let bone = cluster.bone_node.as_deref().and_then(id_of);
        skin.joints.push(bone.unwrap_or(mesh_node));
        skin.joint_from_mesh.push(bone.map_or(Affine3A::IDENTITY, |_| affine(&cluster.geometry_to_bone)));
    }
    if !skin.joint_from_mesh.iter().all(Affine3A::is_finite) {
        bail!("mesh `{}`: a bind matrix is NaN or infinite", mesh.name);
    }
    if mesh.joints_needed() > skin.joints.len() {
        skin.joints.push(mesh_node);
        skin.joint_from_mesh.push(Affine3A::IDENTITY);
    }
    Ok(skin)
}

fn morph_target(shape: &ufbx::BlendShape, control_points: &[usize], mesh: &ufbx::Mesh) -> MorphTarget {
    // For each control point, its place in the shape's lists.
    let mut places = vec![None; mesh.num_vertices];
    for (place, &point) in shape.offset_vertices.iter().enumerate() {
        if let Some(slot) = places.get_mut(point as usize) {
            *slot = Some(place);
        }
    }
    let mut target = MorphTarget::default();
    for (vertex, &point) in control_points.iter().enumerate() {
        let Some(place) = places[point] else { continue };
        let weight = shape.offset_weights.get(place).map_or(1.0, |&weight| weight as f32);
        let delta = |deltas: &[ufbx::Vec3]| deltas.get(place).map_or(Vec3::ZERO, |&delta| vec3(delta) * weight);
        target.push(vertex, delta(&shape.position_offsets), delta(&shape.normal_offsets));
    }
    target
}
