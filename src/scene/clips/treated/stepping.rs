//! Steps in place of the drags that planting a cut's feet leaves.

use glam::{Quat, Vec3};

use crate::anim::Pose;
use crate::anim::compose::World;
use crate::anim::ik::Posing;
use crate::asset::{Asset, NodeId};
use crate::body::character::Character;
use crate::body::contacts::{Cure, Footprints};
use crate::body::solver::{Controls, Handling};
use crate::body::timeline::Timeline;
use crate::scene::SceneClip;
use crate::scene::clips::scratch::Scratch;
use crate::scene::fixes::{Change, Curve};

/// In heights: a shorter drag is a shuffle, and is left.
const SHORTEST_DRAG: f32 = 0.045;

#[derive(Debug)]
pub(super) struct Steps {
    controls: Controls,
    /// For each foot that drags, its lift in the upright space at each step of the clip.
    lifts: Vec<(NodeId, Curve)>,
}

impl Steps {
    pub fn find(character: &Character, clips: &[SceneClip], clip: &SceneClip) -> Self {
        let asset = character.asset();
        let anatomy = character.anatomy();
        let times = clip.frame_times();
        let mut prints = Footprints::new(character, 1.0, 0.0);
        let mut pose = Pose::default();
        let mut world = World::default();
        let mut scratch = Scratch::default();
        for &time in &times {
            clip.sample(asset, clips, time, &mut pose, &mut scratch);
            world.compose(asset, &pose, anatomy.upright_from_model());
            prints.add(&world, Vec3::ZERO);
        }
        let rounded: Vec<f32> = times.iter().map(|&time| time as f32).collect();
        let timeline = Timeline { times: &rounded, is_loop: false };
        let mut lifts = Vec::new();
        for leg in 0..anatomy.legs.len() {
            let drags = prints.faults(leg, timeline, SHORTEST_DRAG * anatomy.height);
            if !drags.is_empty() {
                let shifts = prints.cure(leg, &drags, Cure::Step(1.0), timeline).into_iter().map(Change::moving);
                lifts.push((prints.handle(leg), Curve::new(times.iter().map(|time| time * clip.fps).zip(shifts))));
            }
        }
        Self { controls: Controls::new(asset, anatomy), lifts }
    }

    /// `step` counts frames from the clip's start.
    pub fn apply(&self, asset: &Asset, character: &Character, step: f64, pose: &mut Pose, world: &mut World) {
        for (foot, curve) in &self.lifts {
            let lift = curve.at(step).shift;
            if lift.y > 0.0 {
                world.compose(asset, pose, character.anatomy().upright_from_model());
                let posing = Posing { asset, pose, world };
                Handling { controls: &self.controls, posing, before: &mut Vec::new() }.adjust(
                    *foot,
                    lift,
                    Quat::IDENTITY,
                );
            }
        }
    }
}
