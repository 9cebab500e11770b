//! A cut whose sliding feet are held still on the floor.

use std::sync::{Arc, OnceLock};

use super::clip::{Computed, Motion};
use super::scratch::Scratch;
use crate::anim::{Pose, Sampler};
use crate::asset::{Asset, Clip, Interpolation, Property, Track};
use crate::base::diagnostic::{Error, Result};
use crate::body::character::Character;
use crate::body::retarget;
use crate::scene::SceneClip;

/// A longer cut would need gigabytes of keys.
const MOST_BONE_POSES: usize = 8_000_000;

#[derive(Debug)]
struct PlantedCut {
    sliding: SceneClip,
    character: Arc<Character>,
    keys: OnceLock<Sampler>,
}

impl SceneClip {
    pub(in crate::scene) fn planted(self, character: &Arc<Character>) -> Result<Self> {
        if character.anatomy().roles.is_none() {
            return Err(Error::new("only a humanoid's feet can be planted")
                .with_hint("if this is one, name its bones under [body]"));
        }
        self.ensure_bakeable(character.asset(), "for its feet to be planted")?;
        let planted = PlantedCut { sliding: self.clone(), character: character.clone(), keys: OnceLock::new() };
        Ok(Self { motion: Motion::computed(planted), ..self })
    }
}

impl Computed for PlantedCut {
    fn sample(&self, asset: &Asset, clips: &[SceneClip], time: f64, pose: &mut Pose, _: &mut Scratch) {
        let plant = || {
            let sliding = Arc::new(self.sliding.baked(asset, clips));
            Sampler::new(retarget::planted(&self.character, &sliding).map_or(sliding, Arc::new))
        };
        self.keys.get_or_init(plant).sample(asset, time as f32, pose);
    }

    fn heading(&self, clips: &[SceneClip]) -> f32 {
        self.sliding.heading(clips)
    }
}

impl SceneClip {
    /// Fails if the clip is too long for [`SceneClip::baked`], and so `for_what`.
    pub(super) fn ensure_bakeable(&self, asset: &Asset, for_what: &str) -> Result<()> {
        if self.steps() * asset.nodes.len() > MOST_BONE_POSES {
            return Err(Error::new(format!("it is too long {for_what}")).with_hint("cut it into parts"));
        }
        Ok(())
    }

    /// The clip as keys on each of its frames.
    pub(super) fn baked(&self, asset: &Asset, clips: &[Self]) -> Clip {
        let times: Vec<f64> = (0..self.steps()).map(|step| self.time_at_step(step)).chain([self.duration]).collect();
        let mut scratch = Scratch::default();
        let mut poses = vec![Pose::default(); times.len()];
        for (pose, &time) in poses.iter_mut().zip(&times) {
            self.sample(asset, clips, time, pose, &mut scratch);
        }
        let times: Arc<[f32]> = times.iter().map(|&time| time as f32).collect();
        let mut tracks = Vec::new();
        for node in asset.node_ids() {
            let mut add = |property: Property, values: Arc<[f32]>| {
                tracks.push(Track {
                    node,
                    property,
                    interpolation: Interpolation::Linear,
                    times: times.clone(),
                    values,
                });
            };
            let locals = || poses.iter().map(|pose| pose.get(node));
            add(Property::Translation, locals().flat_map(|local| local.translation.to_array()).collect());
            add(Property::Rotation, locals().flat_map(|local| local.rotation.to_array()).collect());
            add(Property::Scale, locals().flat_map(|local| local.scale.to_array()).collect());
            let weights = asset.weight_range(node);
            if !weights.is_empty() {
                let values = poses.iter().flat_map(|pose| &pose.weights[weights.clone()]).copied().collect();
                add(Property::Weights { first: 0, count: weights.len() }, values);
            }
        }
        Clip { name: self.name.clone(), start: self.start, duration: self.duration, tracks }
    }
}
