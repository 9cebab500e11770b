//! The triangles of a character and its props, for a renderer of your own.

use std::fmt;
use std::ops::Range;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::anim::model::Model;
use crate::asset::{self, Material, NodeId, Primitive, TextureRole};
use crate::base::diagnostic::Result;
use crate::scene::{Frame, Scene};

/// Triangles with one material. Each attribute is empty, or as long as [`Mesh::positions`].
///
/// Skinned or rigid, a vertex lies at the sum of its [`influences`](Mesh::influences): each one's weight, times one of
/// the [`matrices`](Mesh::matrices), times its position.
#[derive(Clone, Copy)]
pub struct Mesh<'a> {
    model: &'a Model,
    node: NodeId,
    mesh: &'a asset::Mesh,
    primitive: &'a Primitive,
    prop: Option<usize>,
}

/// The bones that deform a mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skin<'a> {
    /// The node of each joint, in the mesh's own model.
    pub joints: Vec<usize>,
    /// For each joint, the matrix from the mesh's space to the joint's.
    pub inverse_binds: &'a [Affine3A],
    /// Where the joints lie in [`Frame::palette`], if the mesh is the character's.
    pub palette: Range<usize>,
}

/// The vertices that a morph target moves, before they are skinned.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MorphTarget<'a> {
    /// Which vertices, in rising order.
    pub vertices: &'a [u32],
    /// What is added to each one's position at a weight of one.
    pub positions: &'a [Vec3],
    /// What is added to each one's normal.
    pub normals: &'a [Vec3],
}

/// A decoded picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// sRGB with straight alpha, four bytes to a pixel, from the top left.
    pub rgba: Vec<u8>,
}

impl Scene {
    /// The character's meshes that are not hidden, and then each prop's. Lines and points are left out.
    pub fn meshes(&self) -> Vec<Mesh<'_>> {
        let mut meshes = Mesh::all(self.model(), None);
        meshes.retain(|mesh| !self.hidden[mesh.node]);
        for (index, prop) in self.props.iter().enumerate() {
            meshes.extend(Mesh::all(&prop.model, Some(index)));
        }
        meshes
    }
}

impl<'a> Mesh<'a> {
    fn all(model: &'a Model, prop: Option<usize>) -> Vec<Self> {
        let mut meshes = Vec::new();
        for (node, mesh) in model.asset.mesh_nodes() {
            for primitive in mesh.primitives.iter().filter(|primitive| !primitive.triangles().is_empty()) {
                meshes.push(Self { model, node, mesh, primitive, prop });
            }
        }
        meshes
    }

    /// The name of its node.
    pub fn name(&self) -> &'a str {
        &self.model.asset.nodes[self.node].name
    }

    /// The prop that it is a part of, or `None` for the character's own. Draw it if [`Frame::shows_prop`].
    pub fn prop(&self) -> Option<usize> {
        self.prop
    }

    /// Three vertex numbers each, anticlockwise from the front unless the mesh's matrices reflect it.
    pub fn triangles(&self) -> &'a [[u32; 3]] {
        self.primitive.triangles()
    }

    /// In the mesh's own space.
    pub fn positions(&self) -> &'a [Vec3] {
        &self.primitive.positions
    }

    /// Empty for a mesh with flat shading.
    pub fn normals(&self) -> &'a [Vec3] {
        &self.primitive.normals
    }

    /// Linear vertex colours.
    pub fn colours(&self) -> &'a [Vec4] {
        &self.primitive.colours
    }

    /// The coordinates of the base colour's texture, with that texture's transform applied.
    pub fn uvs(&self) -> Vec<Vec2> {
        match self.base_texture() {
            Some(texture) => {
                self.primitive.uvs[texture.uv_set].iter().map(|&uv| texture.transform.transform_point2(uv)).collect()
            }
            None => self.primitive.uvs[0].clone(),
        }
    }

    /// The material's linear colour, by which its texture and the vertex colours are multiplied.
    pub fn base_colour(&self) -> Vec4 {
        self.material().map_or(Material::default().base_colour, |material| material.base_colour)
    }

    /// Decodes the base colour's texture, if there is one. A missing file gives a grey chequer.
    pub fn base_colour_texture(&self) -> Result<Option<Texture>> {
        let Some(texture) = self.base_texture() else { return Ok(None) };
        let decoded = self.model.asset.images[texture.image].decode();
        let pixels = decoded.map_err(|error| error.in_file(&self.model.path))?;
        Ok(Some(Texture { width: pixels.width(), height: pixels.height(), rgba: pixels.into_raw() }))
    }

    /// `None` for a rigid mesh.
    pub fn skin(&self) -> Option<Skin<'a>> {
        let index = self.skin_index()?;
        let skin = &self.model.asset.skins[index];
        Some(Skin {
            joints: skin.joints.iter().map(|joint| joint.index()).collect(),
            inverse_binds: &skin.joint_from_mesh,
            palette: self.model.asset.palette_range(index),
        })
    }

    /// A vertex's places in [`Mesh::matrices`] with their weights: at most eight, strongest first, summing to one.
    pub fn influences(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> + use<'a> {
        let skinned = self.skin_index().and(self.primitive.influences.as_ref());
        let rigid = skinned.is_none().then_some((0, 1.0));
        skinned.into_iter().flat_map(move |influences| influences.of(vertex)).chain(rigid)
    }

    /// The matrices from the mesh's space to the world in a frame of its scene: one for each joint, or one in all.
    pub fn matrices<'f>(&self, frame: &'f Frame) -> impl ExactSizeIterator<Item = Affine3A> + use<'f>
    where
        'a: 'f,
    {
        let model: &'f Model = self.model;
        let world = self.prop.map_or(&frame.world, |prop| &frame.prop_poses[prop].world);
        let carrier = self.prop.map_or(Affine3A::IDENTITY, |prop| frame.prop(prop));
        let own = match self.skin_index() {
            Some(skin) => &world.palette[model.asset.palette_range(skin)],
            None => std::slice::from_ref(&world.nodes[self.node]),
        };
        own.iter().map(move |&matrix| carrier * matrix)
    }

    /// Its morph targets.
    pub fn morph_targets(&self) -> impl ExactSizeIterator<Item = MorphTarget<'a>> + use<'a> {
        self.primitive.targets.iter().map(|target| MorphTarget {
            vertices: &target.vertices,
            positions: &target.positions,
            normals: &target.normals,
        })
    }

    /// The weight of each of [`Mesh::morph_targets`] in a frame of its scene.
    pub fn morph_weights(&self, frame: &Frame) -> Vec<f32> {
        let pose = self.prop.map_or(&frame.pose, |prop| &frame.prop_poses[prop].pose);
        let mut weights = vec![0.0; self.primitive.targets.len()];
        self.mesh.visit_targets(&pose.weights[self.model.asset.weight_range(self.node)], |target, weight| {
            if let Some(slot) = weights.get_mut(target) {
                *slot += weight;
            }
        });
        weights
    }

    fn skin_index(&self) -> Option<usize> {
        self.model.asset.nodes[self.node].skin.filter(|_| self.primitive.influences.is_some())
    }

    fn material(&self) -> Option<&'a Material> {
        Some(&self.model.asset.materials[self.primitive.material?])
    }

    fn base_texture(&self) -> Option<&'a asset::Texture> {
        self.material()?.textures[TextureRole::BaseColour as usize].as_ref()
    }
}

impl fmt::Debug for Mesh<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh").field("name", &self.name()).field("prop", &self.prop).finish_non_exhaustive()
    }
}
