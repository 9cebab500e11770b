//! How far a clip carries the character along the floor.

use glam::{Affine3A, Vec3};

use super::motion::Scratch;
use crate::scene::document::RootMode;
use crate::scene::{ClipId, Moment, Scene};

impl Scene {
    /// How far along the floor the clip has carried the character by now, if that is to be taken away.
    pub(in crate::scene) fn travelled(&self, moment: Moment, scratch: &mut Scratch) -> Vec3 {
        let Some(clip) = moment.clip_id().filter(|&clip| moment.in_place && self.clips[clip].duration > 0.0) else {
            return Vec3::ZERO;
        };
        self.travel_using(clip, moment.mirror, scratch)
            * (moment.time / self.clips[clip].duration).clamp(0.0, 1.0) as f32
    }

    /// How far along the floor a clip carries the body from its start to its end.
    pub(crate) fn travel(&self, clip: ClipId, mirrored: bool) -> Vec3 {
        self.travel_using(clip, mirrored, &mut Scratch::default())
    }

    fn travel_using(&self, clip: ClipId, mirrored: bool, scratch: &mut Scratch) -> Vec3 {
        if self.root_mode(clip) == RootMode::Remove { Vec3::ZERO } else { self.own_travel(clip, mirrored, scratch) }
    }

    /// The travel that the clip has before its root motion is taken out.
    pub(in crate::scene) fn own_travel(&self, clip: ClipId, mirrored: bool, scratch: &mut Scratch) -> Vec3 {
        let asset = self.asset();
        let clip = &self.clips[clip];
        let Some(body) = self.anatomy().trunk.hips else { return Vec3::ZERO };
        let mut pose = scratch.poses.pop().unwrap_or_default();
        let [start, end] = [0.0, clip.duration].map(|time| {
            clip.sample(asset, &self.clips, time, &mut pose, scratch);
            scratch.world.compose(asset, &pose, Affine3A::IDENTITY);
            scratch.world.position(body)
        });
        scratch.poses.push(pose);
        let travel = if mirrored { (end - start).reflect(self.mirror().plane.normal) } else { end - start };
        self.placement.transform_vector3(travel).with_y(0.0)
    }
}
