//! An asset with what is worked out from it once: its rest pose and its extents.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3};

use crate::anim::compose::{World, model_world};
use crate::anim::frame_rate::{FileRate, FrameRate};
use crate::anim::{Pose, Sampler, skinning};
use crate::asset::{Asset, NodeId, Parts};
use crate::base::diagnostic::Result;
use crate::base::math::Bounds;

/// The part of a pose that places a model's meshes.
#[derive(Clone, Debug, Default)]
pub(crate) struct MeshPose {
    pub palette: Vec<Affine3A>,
    /// The world matrix of each of [`Asset::mesh_nodes`].
    pub nodes: Vec<Affine3A>,
    /// See [`Asset::weight_range`].
    pub weights: Vec<f32>,
}

impl MeshPose {
    pub fn set(&mut self, model: &Model, pose: &Pose, world: &World) {
        self.palette.clone_from(&world.palette);
        self.nodes.clear();
        self.nodes.extend(model.mesh_nodes.iter().map(|&node| world.nodes[node]));
        self.weights.clone_from(&pose.weights);
    }

    /// Becomes a copy of `other`, reusing its own memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.palette.clone_from(&other.palette);
        self.nodes.clone_from(&other.nodes);
        self.weights.clone_from(&other.weights);
    }
}

#[derive(Debug)]
pub(crate) struct Model {
    pub path: PathBuf,
    pub asset: Asset,
    pub rest_pose: Pose,
    /// The rest pose in the model's own space.
    pub rest: World,
    pub rest_meshes: MeshPose,
    mesh_nodes: Vec<NodeId>,
    pub samplers: Vec<Arc<Sampler>>,
    pub frame_rate: FileRate,
    /// For each clip.
    pub clip_rates: Vec<FrameRate>,
    bounds: OnceLock<Bounds>,
    extents: OnceLock<Extents>,
}

impl Model {
    pub fn new(path: &Path, asset: Asset) -> Self {
        let rest_pose = Pose::rest(&asset);
        let (frame_rate, clip_rates) = FileRate::of(&asset);
        let mut model = Self {
            path: path.to_owned(),
            rest: model_world(&asset, &rest_pose),
            rest_meshes: MeshPose::default(),
            mesh_nodes: asset.mesh_nodes().map(|(node, _)| node).collect(),
            samplers: asset.clips.iter().map(|clip| Arc::new(Sampler::new(clip.clone()))).collect(),
            frame_rate,
            clip_rates,
            bounds: OnceLock::new(),
            extents: OnceLock::new(),
            rest_pose,
            asset,
        };
        let mut meshes = MeshPose::default();
        meshes.set(&model, &model.rest_pose, &model.rest);
        model.rest_meshes = meshes;
        model
    }

    /// The same model, in which the meshes of some nodes are not shown.
    pub fn without(&self, hidden: &[NodeId]) -> Result<Self> {
        let mut parts = Parts::clone(&self.asset);
        for &node in hidden {
            parts.nodes[node].visible = false;
        }
        Ok(Self::new(&self.path, Asset::new(parts)?))
    }

    /// The vertices at rest, as (node, primitive, positions).
    pub fn rest_positions(&self) -> impl Iterator<Item = (NodeId, usize, Vec<Vec3>)> + '_ {
        skinning::all_positions(&self.asset, &self.rest_pose, &self.rest, |_| true)
    }

    /// The corners of every triangle in a pose.
    pub fn triangles_in(&self, pose: &Pose, world: &World) -> Vec<[Vec3; 3]> {
        let mut triangles = Vec::new();
        for (node, primitive, positions) in skinning::all_positions(&self.asset, pose, world, |_| true) {
            let Some(mesh) = self.asset.nodes[node].mesh else { continue };
            let indices = self.asset.meshes[mesh].primitives[primitive].triangles();
            triangles.extend(indices.iter().map(|corners| corners.map(|corner| positions[corner as usize])));
        }
        triangles
    }

    /// The box around the meshes at rest, or around the nodes if there is no mesh.
    pub fn bounds(&self) -> Bounds {
        *self.bounds.get_or_init(|| self.bounds_in(&self.rest_pose, &self.rest))
    }

    /// The same in any pose.
    pub fn bounds_in(&self, pose: &Pose, world: &World) -> Bounds {
        let vertices = skinning::all_positions(&self.asset, pose, world, |_| true);
        match Bounds::of(vertices.flat_map(|(.., positions)| positions)) {
            meshes if meshes.is_empty() => Bounds::of(world.nodes.iter().map(|node| node.translation.into())),
            meshes => meshes,
        }
    }

    /// A box that holds the posed meshes, apart from morphs, found without skinning a vertex.
    pub fn posed_bounds(&self, pose: &MeshPose) -> Bounds {
        let extents = self.extents();
        let rigid = extents.rigid.iter().map(|&(place, bounds)| bounds.transformed(pose.nodes[place]));
        let skinned = extents.joints.iter().zip(&pose.palette).map(|(bounds, &matrix)| bounds.transformed(matrix));
        rigid.chain(skinned).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The middle of a primitive of a node's mesh, in the mesh's space.
    pub fn centre_of(&self, node: NodeId, primitive: usize) -> Vec3 {
        self.asset.nodes[node].mesh.map_or(Vec3::ZERO, |mesh| self.extents().primitives[mesh][primitive].centre())
    }

    fn extents(&self) -> &Extents {
        self.extents.get_or_init(|| Extents::new(&self.asset))
    }
}

/// Boxes in the space of the meshes.
#[derive(Debug)]
struct Extents {
    /// For each primitive of each mesh.
    primitives: Vec<Vec<Bounds>>,
    /// For each rigid primitive that is shown, with its node's place among the mesh nodes.
    rigid: Vec<(usize, Bounds)>,
    /// For each matrix of the palette, around the vertices that it moves.
    joints: Vec<Bounds>,
}

impl Extents {
    fn new(asset: &Asset) -> Self {
        let around = |primitive: &crate::asset::Primitive| Bounds::of(primitive.positions.iter().copied());
        let primitives: Vec<Vec<_>> =
            asset.meshes.iter().map(|mesh| mesh.primitives.iter().map(around).collect()).collect();
        let mut rigid = Vec::new();
        let mut joints = vec![Bounds::EMPTY; asset.palette_len()];
        for (place, (node, mesh)) in asset.mesh_nodes().enumerate() {
            for primitive in &mesh.primitives {
                let Some((skin, influences)) = asset.nodes[node].skin.zip(primitive.influences.as_ref()) else {
                    rigid.push((place, around(primitive)));
                    continue;
                };
                let joints = &mut joints[asset.palette_range(skin)];
                for (vertex, &position) in primitive.positions.iter().enumerate() {
                    for (joint, _) in influences.of(vertex) {
                        joints[joint] = joints[joint].union(Bounds { min: position, max: position });
                    }
                }
            }
        }
        Self { primitives, rigid, joints }
    }
}
