//! Taking a clip's travel and turn out of the body, to drop them or to give them to the root bone.

use glam::{Affine3A, Quat, Vec3};

use super::path::{Path, RootMotion};
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::{Transform, inverse};
use crate::scene::document::RootMode;
use crate::scene::{ClipId, Frame, Scene};

impl Scene {
    pub(crate) fn root_mode(&self, clip: ClipId) -> RootMode {
        self.root_motion[clip].settings.mode
    }

    /// The topmost joint above the hips. A rig without one has its travel carried by what holds the whole model.
    pub(crate) fn root_bone(&self) -> Option<NodeId> {
        let asset = self.asset();
        asset.lineage(self.anatomy().trunk.hips?).skip(1).filter(|&node| asset.nodes[node].joint).last()
    }

    /// A stage of the evaluation. It leaves the body's pose as it is, and changes only what carries it.
    #[inline]
    pub(in crate::scene) fn apply_root_motion(&self, frame: &mut Frame) {
        if let Some(clip) = frame.moment.clip_id()
            && self.root_mode(clip) != RootMode::Keep
            && let Some(path) = self.path_of(clip)
            && !(self.root_mode(clip) == RootMode::Root && path.is_on_root_bone && path.setback == Vec3::ZERO)
        {
            self.extract(clip, path, frame);
        }
    }

    /// How much of its turn about the vertical has been taken out of a clip by some time, in radians.
    pub(in crate::scene) fn removed_turn(&self, clip: ClipId, time: f64) -> f32 {
        let settings = self.root_motion[clip].settings;
        let path = (settings.turn && settings.mode == RootMode::Remove).then(|| self.path_of(clip)).flatten();
        path.map_or(0.0, |path| path.at(time / self.clips[clip].duration).w)
    }

    pub(super) fn path_of(&self, clip: ClipId) -> Option<&Path> {
        let RootMotion { settings, path } = &self.root_motion[clip];
        path.get_or_init(|| self.trace(clip, settings.turn)).as_ref()
    }

    fn extract(&self, clip: ClipId, path: &Path, frame: &mut Frame) {
        let asset = self.asset();
        let Frame { moment, pose, world, scratch, .. } = frame;
        let along = path.at(moment.time / self.clips[clip].duration);
        let offset = self.root_offset(clip, moment.time, scratch).unwrap_or(along.truncate());
        let turn = Quat::from_axis_angle(self.anatomy().up, along.w);
        let mut travel = Affine3A::from_rotation_translation(turn, path.origin + offset - turn * path.origin);
        let mut setback = path.setback;
        let mut start = scratch.poses.pop().unwrap_or_default();
        start.copy_from(pose);
        if moment.mirror {
            let plane = self.mirror().plane;
            let reflection = Affine3A { matrix3: plane.reflection(), translation: plane.reflect(Vec3::ZERO).into() };
            travel = reflection * travel * reflection;
            setback = setback.reflect(plane.normal);
        }
        for &(node, local) in &path.stem {
            let image = moment.mirror.then(|| self.mirror().mirror_local(node, local)).flatten();
            start.set(node, image.unwrap_or(local));
        }
        // The pose on the spot: the stem stands where it started, and the branches are taken back along the path.
        let before = &mut scratch.world;
        before.compose(asset, pose, Affine3A::from_translation(-setback));
        pose.copy_from(&start);
        scratch.poses.push(start);
        let mut root = world.root;
        world.compose(asset, pose, Affine3A::IDENTITY);
        for &branch in &path.branches {
            let branch = if moment.mirror { self.mirror().partner(branch).unwrap_or(branch) } else { branch };
            set_world(self, pose, world, branch, travel.inverse() * before.nodes[branch]);
        }
        if self.root_mode(clip) == RootMode::Root {
            match self.root_bone() {
                Some(bone) => {
                    let beside = path.branches.iter().filter(|&&branch| !asset.is_within(branch, bone));
                    for &branch in beside {
                        set_world(self, pose, world, branch, before.nodes[branch]);
                    }
                    set_world(self, pose, world, bone, travel * world.nodes[bone]);
                }
                None => root *= travel,
            }
        }
        world.compose(asset, pose, root);
    }
}

/// Gives a node the local transform that puts it at `wanted`, under its parent as `world` has it.
fn set_world(scene: &Scene, pose: &mut Pose, world: &World, node: NodeId, wanted: Affine3A) {
    if let Some(parent_from_world) = inverse(world.above(scene.asset(), node)) {
        pose.set(node, Transform::from_affine(parent_from_world * wanted));
    }
}
