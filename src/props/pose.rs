//! A prop's own pose: where its parts lie in its model.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3};

use crate::anim::compose::{World, model_world};
use crate::anim::model::{MeshPose, Model};
use crate::anim::{Pose, skinning};
use crate::asset::NodeId;
use crate::base::math::Bounds;
use crate::base::spatial::Surface;

/// Everything is in the prop's model. What takes time is worked out when it is first needed, and frames in which the
/// prop stands still share it.
#[derive(Clone, Debug)]
pub(crate) struct PropPose {
    model: Arc<Model>,
    pub pose: Pose,
    pub world: World,
    pub meshes: MeshPose,
    bounds: OnceLock<Bounds>,
    surface: OnceLock<Surface>,
}

impl PropPose {
    pub fn new(model: Arc<Model>, pose: Pose) -> Self {
        let world = model_world(&model.asset, &pose);
        let mut meshes = MeshPose::default();
        meshes.set(&model, &pose, &world);
        Self { model, pose, world, meshes, bounds: OnceLock::new(), surface: OnceLock::new() }
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The pose in `slot`, to be written over: one of the same model as `like`, which nothing else shares.
    pub fn to_change<'a>(slot: &'a mut Arc<Self>, like: &Self) -> &'a mut Self {
        if Arc::get_mut(slot).is_none_or(|own| !Arc::ptr_eq(&own.model, &like.model)) {
            *slot = Arc::new(Self::new(like.model.clone(), like.pose.clone()));
        }
        Arc::make_mut(slot)
    }

    /// Brings all else up to date after `pose` has changed.
    pub fn update(&mut self) {
        self.world.compose(&self.model.asset, &self.pose, Affine3A::IDENTITY);
        self.world.skin(&self.model.asset);
        self.meshes.set(&self.model, &self.pose, &self.world);
        self.bounds.take();
        self.surface.take();
    }

    /// The vertices, as (node, primitive, positions).
    pub fn positions(&self) -> impl Iterator<Item = (NodeId, usize, Vec<Vec3>)> + '_ {
        skinning::all_positions(&self.model.asset, &self.pose, &self.world, |_| true)
    }

    /// The box around the meshes, or around the nodes if there is no mesh.
    pub fn bounds(&self) -> Bounds {
        *self.bounds.get_or_init(|| self.model.bounds_in(&self.pose, &self.world))
    }

    pub fn surface(&self) -> &Surface {
        self.surface.get_or_init(|| Surface::new(self.model.triangles_in(&self.pose, &self.world)))
    }
}
