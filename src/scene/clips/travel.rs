//! How far a clip carries the character along the floor.

use glam::{Affine3A, Vec3};

use super::path::LEAST_TRAVEL;
use super::scratch::Scratch;
use crate::asset::NodeId;
use crate::scene::document::RootMode;
use crate::scene::{ClipId, Moment, Scene};

impl Scene {
    /// Whether a clip takes the body somewhere else.
    pub(crate) fn travels(&self, clip: ClipId) -> bool {
        self.travel(clip, false).length() > LEAST_TRAVEL * self.anatomy().height * self.scale()
    }

    /// How far along the floor the clip has carried the character by now, if that is to be taken away.
    pub(in crate::scene) fn travelled(&self, moment: Moment, scratch: &mut Scratch) -> Vec3 {
        let Some(clip) = moment.clip_id().filter(|&clip| moment.in_place && self.clips[clip].duration > 0.0) else {
            return Vec3::ZERO;
        };
        if self.root_mode(clip) == RootMode::Remove {
            return Vec3::ZERO;
        }
        match self.root_offset(clip, moment.time, scratch) {
            Some(offset) => self.in_world(offset, moment.mirror),
            None => {
                let share = (moment.time / self.clips[clip].duration).clamp(0.0, 1.0) as f32;
                self.own_travel(clip, moment.mirror, scratch) * share
            }
        }
    }

    /// How far along the floor the root is from its start, in a clip whose file has the travel on a root.
    pub(super) fn root_offset(&self, clip: ClipId, time: f64, scratch: &mut Scratch) -> Option<Vec3> {
        let path = self.path_of(clip)?;
        let place = self.place_at(clip, path.root?, time, scratch);
        Some((place - path.origin - path.setback).reject_from(self.anatomy().up))
    }

    /// How far along the floor a clip carries the body from its start to its end.
    pub(crate) fn travel(&self, clip: ClipId, mirrored: bool) -> Vec3 {
        let is_removed = self.root_mode(clip) == RootMode::Remove;
        if is_removed { Vec3::ZERO } else { self.own_travel(clip, mirrored, &mut Scratch::default()) }
    }

    /// The travel that the clip has before its root motion is taken out.
    pub(in crate::scene) fn own_travel(&self, clip: ClipId, mirrored: bool, scratch: &mut Scratch) -> Vec3 {
        let Some(hips) = self.anatomy().trunk.hips else { return Vec3::ZERO };
        let duration = self.clips[clip].duration;
        let travel = self
            .root_offset(clip, duration, scratch)
            .unwrap_or_else(|| self.place_at(clip, hips, duration, scratch) - self.place_at(clip, hips, 0.0, scratch));
        self.in_world(travel, mirrored)
    }

    /// Where a clip has a node, in the model's space.
    fn place_at(&self, clip: ClipId, node: NodeId, time: f64, scratch: &mut Scratch) -> Vec3 {
        let mut pose = scratch.poses.pop().unwrap_or_default();
        self.clips[clip].sample(self.asset(), &self.clips, time, &mut pose, scratch);
        scratch.world.compose(self.asset(), &pose, Affine3A::IDENTITY);
        scratch.poses.push(pose);
        scratch.world.position(node)
    }

    fn in_world(&self, travel: Vec3, mirrored: bool) -> Vec3 {
        let travel = if mirrored { travel.reflect(self.mirror().plane.normal) } else { travel };
        self.placement.transform_vector3(travel).with_y(0.0)
    }
}
