//! Meshes, skins and morph targets.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use bytemuck::cast_slice;
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, MorphTarget, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Accessor, Index};
use serde_json::json;

use super::container::{Glb, Usage, extras, node_index};
use super::material::Materials;
use crate::asset::{Asset, Influences, Mesh, Primitive, Skin, Topology};
use crate::base::diagnostic::{Result, WarningCode, Warnings};
use crate::base::math::inverse;
use crate::tools::export::assembly::Assembly;
use crate::tools::export::graph::drawn;

/// Writes the assembly's meshes and skins, and points the GLB's nodes at them.
pub(super) fn write(assembly: &Assembly, glb: &mut Glb, warnings: &mut Warnings) -> Result<()> {
    for skin in &assembly.skins {
        let matrices: Vec<Mat4> = skin.joint_from_mesh.iter().map(|&matrix| matrix.into()).collect();
        let matrices = glb.floats(cast_slice(&matrices), Type::Mat4, Usage::Data)?;
        glb.root.push(json::Skin {
            joints: skin.joints.iter().copied().map(node_index).collect(),
            inverse_bind_matrices: Some(matrices),
            skeleton: None,
            name: None,
            extensions: None,
            extras: None,
        });
    }
    if !assembly.parts.is_empty() && !has_one_rigid_bind_pose(&assembly.skins) {
        let message = "the skins are bound in several poses or to scaled bones, which Blender will bend otherwise";
        warnings.add(WarningCode::LossyExport, message);
    }
    let mut materials = HashMap::new();
    let mut meshes = HashMap::new();
    for part in &assembly.parts {
        let asset = part.asset;
        let node = &assembly.nodes[part.node];
        let mesh = part.source();
        let identity = std::ptr::from_ref(asset);
        let rigid_joint = part.rigid_joint;
        let index = match meshes.entry((identity, part.mesh, rigid_joint)) {
            Entry::Occupied(written) => *written.get(),
            Entry::Vacant(slot) => {
                let materials = materials.entry(identity).or_insert_with(|| Materials::new(asset));
                let mut writer = Writer { asset, mesh, rigid_joint, materials, glb, warnings };
                *slot.insert(
                    writer
                        .mesh(part.target_names(), &node.morph_weights)
                        .map_err(|error| error.about(format!("mesh `{}`", mesh.name)))?,
                )
            }
        };
        let written = &mut glb.root.nodes[part.node];
        written.mesh = Some(index);
        written.skin = node.skin.map(|skin| Index::new(skin as u32));
        written.weights = (!node.morph_weights.is_empty()).then(|| node.morph_weights.clone());
    }
    Ok(())
}

/// Whether one pose of unscaled bones fits every skin, allowing for each mesh's own space.
fn has_one_rigid_bind_pose(skins: &[Skin]) -> bool {
    let mut bound = HashMap::new();
    skins.iter().all(|skin| {
        let binds = || skin.joints.iter().zip(&skin.joint_from_mesh).map(|(&joint, &bind)| (joint, bind));
        let reach = binds().map(|(_, bind)| bind.translation.length()).fold(1e-6, f32::max);
        let known = binds().find_map(|(joint, bind)| Some(inverse(bind)? * *bound.get(&joint)?));
        let mesh_from_first = known.unwrap_or(Affine3A::IDENTITY);
        let stretch = |bind: Affine3A| bind.matrix3.transpose() * bind.matrix3;
        let first = skin.joint_from_mesh.first().copied().map(stretch).unwrap_or_default();
        binds().all(|(joint, bind)| {
            let own = bind * mesh_from_first;
            let earlier = *bound.entry(joint).or_insert(bind * mesh_from_first);
            stretch(bind).abs_diff_eq(first, 0.01 * first.x_axis.length())
                && own.matrix3.abs_diff_eq(earlier.matrix3, 0.005 * own.matrix3.x_axis.length())
                && own.translation.distance(earlier.translation) < 0.005 * reach
        })
    })
}

struct Writer<'a, 'm> {
    asset: &'a Asset,
    mesh: &'a Mesh,
    rigid_joint: Option<u16>,
    materials: &'a mut Materials<'m>,
    glb: &'a mut Glb,
    warnings: &'a mut Warnings,
}

impl Writer<'_, '_> {
    fn mesh(&mut self, names: Vec<String>, weights: &[f32]) -> Result<Index<json::Mesh>> {
        let primitives = drawn(self.mesh).map(|primitive| self.primitive(primitive)).collect::<Result<_>>()?;
        let name = Some(self.mesh.name.clone());
        let mut mesh = json::Mesh { name, primitives, weights: None, extensions: None, extras: None };
        if !names.is_empty() {
            mesh.weights = Some(weights.to_vec());
            mesh.extras = extras(&json!({ "targetNames": names }));
        }
        Ok(self.glb.root.push(mesh))
    }

    fn primitive(&mut self, source: &Primitive) -> Result<json::mesh::Primitive> {
        let mode = match source.topology {
            Topology::Points => Mode::Points,
            Topology::Lines => Mode::Lines,
            Topology::Triangles => Mode::Triangles,
        };
        let attributes = self.attributes(source)?;
        let indices = Some(self.glb.indices(&source.indices));
        let material = source.material.map(|material| self.materials.index(material, self.glb, self.warnings));
        let count = source.positions.len();
        let still = Default::default();
        let turns_normals = !source.normals.is_empty()
            && source.targets.iter().flat_map(|target| &target.normals).any(|&offset| offset != Vec3::ZERO);
        let mut targets = Vec::new();
        for target in (0..self.mesh.target_count()).map(|target| source.targets.get(target).unwrap_or(&still)) {
            let positions = Some(self.glb.offsets(count, &target.vertices, &target.positions)?);
            let normals =
                turns_normals.then(|| self.glb.offsets(count, &target.vertices, &target.normals)).transpose()?;
            targets.push(MorphTarget { positions, normals, tangents: None });
        }
        let targets = (!targets.is_empty()).then_some(targets);
        Ok(json::mesh::Primitive {
            attributes,
            indices,
            material,
            mode: Valid(mode),
            targets,
            extensions: None,
            extras: None,
        })
    }

    fn attributes(&mut self, source: &Primitive) -> Result<BTreeMap<Checked<Semantic>, Index<Accessor>>> {
        let count = source.positions.len();
        let positions = self.glb.floats(cast_slice(&source.positions), Type::Vec3, Usage::Positions)?;
        let mut attributes = BTreeMap::from([(Valid(Semantic::Positions), positions)]);
        if !source.normals.is_empty() {
            let unit = |&normal: &Vec3| if normal.is_normalized() { normal } else { normal.normalize_or(Vec3::Y) };
            let normals: Vec<Vec3> = source.normals.iter().map(unit).collect();
            attributes
                .insert(Valid(Semantic::Normals), self.glb.floats(cast_slice(&normals), Type::Vec3, Usage::Attribute)?);
        }
        // Sets are numbered without gaps, and a set that a texture reads has to exist.
        let textures = source.material.iter().flat_map(|&material| self.asset.materials[material].exported_textures());
        let sets = textures.map(|texture| texture.uv_set).chain((0..2).filter(|&set| !source.uvs[set].is_empty()));
        for set in 0..sets.max().map_or(0, |last| last + 1) {
            let uv = |vertex: usize| source.uvs[set].get(vertex).copied().filter(|uv| uv.is_finite());
            let uvs: Vec<Vec2> = (0..count).map(|vertex| uv(vertex).unwrap_or_default()).collect();
            let uvs = self.glb.floats(cast_slice(&uvs), Type::Vec2, Usage::Attribute)?;
            attributes.insert(Valid(Semantic::TexCoords(set as u32)), uvs);
        }
        if !source.colours.is_empty() {
            let colours: Vec<Vec4> = source.colours.iter().map(|colour| colour.clamp(Vec4::ZERO, Vec4::ONE)).collect();
            let colours = self.glb.floats(cast_slice(&colours), Type::Vec4, Usage::Attribute)?;
            attributes.insert(Valid(Semantic::Colors(0)), colours);
        }
        let Some(rigid_joint) = self.rigid_joint else { return Ok(attributes) };
        let vertices: Vec<[(u16, f32); 8]> = match &source.influences {
            Some(influences) => (0..count).map(|vertex| distinct(influences, vertex)).collect(),
            None => vec![std::array::from_fn(|slot| if slot == 0 { (rigid_joint, 1.0) } else { (0, 0.0) }); count],
        };
        let is_wide = vertices.iter().any(|vertex| vertex[4].1 > 0.0);
        for set in 0..=usize::from(is_wide) {
            let (joints, weights): (Vec<u16>, Vec<f32>) =
                vertices.iter().flat_map(|vertex| &vertex[set * 4..][..4]).copied().unzip();
            attributes.insert(Valid(Semantic::Joints(set as u32)), self.glb.joints(&joints));
            let weights = self.glb.floats(&weights, Type::Vec4, Usage::Attribute)?;
            attributes.insert(Valid(Semantic::Weights(set as u32)), weights);
        }
        let is_dual = source.influences.as_ref().is_some_and(|influences| !influences.dual_quaternion.is_empty());
        for (applies, what) in [
            (is_wide, "has over four influences on a vertex; all are written, but three.js and Bevy read only four"),
            (is_dual, "has a dual-quaternion skin, which glTF cannot say; it will bend as a linear skin"),
        ] {
            if applies {
                self.warnings.add(WarningCode::LossyExport, format!("mesh `{}` {what}", self.mesh.name));
            }
        }
        Ok(attributes)
    }
}

/// A vertex's influences, strongest first, with each joint once as glTF requires.
fn distinct(influences: &Influences, vertex: usize) -> [(u16, f32); 8] {
    let mut slots = [(0, 0.0); 8];
    for (joint, weight) in influences.of(vertex) {
        if let Some(slot) = slots.iter_mut().find(|slot| slot.1 == 0.0 || usize::from(slot.0) == joint) {
            *slot = (joint as u16, slot.1 + weight);
        }
    }
    slots.sort_by(|a, b| b.1.total_cmp(&a.1));
    slots
}
