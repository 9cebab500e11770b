//! Watching a retargeted clip on the body that it was made for.

use glam::{Affine3A, Quat, Vec3};

use super::footage::Footage;
use crate::anim::{Pose, Sampler};
use crate::body::posture::Physique;
use crate::props::wielding::{Original, Still, yaw_of};
use crate::scene::Scene;

impl Scene {
    /// At the times of some footage. `None` unless that is of a clip which is retargeted from a humanoid.
    pub(super) fn original(&self, character: &Physique, footage: &Footage) -> Option<Original> {
        let provenance = self.provenance(footage.clip?).filter(|provenance| provenance.file.is_retargeted())?;
        let body = Physique::of_humanoid(&provenance.file.source)?;
        let sampler = Sampler::new(body.asset().clips[provenance.place].clone());
        let pose = |time: f64| {
            let mut pose = Pose::default();
            sampler.sample(body.asset(), provenance.time(time), &mut pose);
            pose
        };

        // The scene may have turned the clip, and its file may have the floor anywhere.
        let [own_start, start] = [&Still::new(&body, pose(0.0)), footage.stills.first()?];
        let facing = |body: &Physique, still: &Still| yaw_of(body.turn(&still.world, body.hips));
        let stature = |body: &Physique, still: &Still| still.world.position(body.hips).y / body.places[body.hips].y;
        let turn = Quat::from_rotation_y(facing(character, start) - facing(&body, own_start));
        let rise = (stature(character, start) - stature(&body, own_start)) * body.places[body.hips].y;
        let placement = Affine3A::from_rotation_translation(turn, Vec3::Y * rise);

        let stills = footage.steps.times().map(|time| Still::moved(&body, pose(time), placement)).collect();
        Some(Original { body, stills })
    }
}
