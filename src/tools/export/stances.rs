//! The corrections that are baked into clips for a weapon, as a few poses that an engine can blend between.
//!
//! A game's own clips have none of them, and the text that holds a prop is told neither the clip nor its time. So it
//! goes by the pose: each stance says how the trunk and the arms are turned when they are animated like this.
//! `text/hold_stances.js` blends them as [`Stances::weight`] does.

use glam::{Quat, Vec4};
use rayon::prelude::*;

use crate::asset::NodeId;
use crate::base::math::angle_between;
use crate::props::wielding::Action;
use crate::scene::{ClipId, Frame, Moment, PropId, Scene, Stage, Staging};

/// A stance has no say from this distance between poses on, which is about half the radians of all turns together.
pub(super) const RADIUS: f32 = 0.6;
/// The weight of having no correction.
pub(super) const PLAIN: f32 = 1.0;
const MOST_STANCES: usize = 32;
const MOST_FRAMES_A_CLIP: usize = 60;
/// Stances are added until no bone is further than this from the viewer's.
const NEAR_ENOUGH: f32 = 1.0_f32.to_radians();
/// A clip is said to match if no bone is further than this.
pub(super) const MATCHING: f32 = 5.0_f32.to_radians();
/// A bone that is never corrected by more than this is left out.
const NEGLIGIBLE: f32 = 0.2_f32.to_radians();

#[derive(Clone)]
pub(super) struct Stance {
    clip: ClipId,
    /// For each bone, its rotation as animated, and the turn about its own axes that is added.
    pub from: Vec<Quat>,
    pub turns: Vec<Quat>,
    /// The weight of the off hand.
    pub off_hand: f32,
}

#[derive(Default)]
pub(super) struct Stances {
    pub bones: Vec<NodeId>,
    pub poses: Vec<Stance>,
    /// The clips that they reproduce.
    pub matched: Vec<ClipId>,
}

/// One frame, with the weighted sum of the turns that the stances so far give it.
struct Sample {
    stance: Stance,
    sums: Vec<Vec4>,
}

impl Sample {
    fn miss(&self) -> f32 {
        let miss = |(sum, turn): (&Vec4, &Quat)| angle_between(Quat::from_vec4(sum.normalize_or(Vec4::W)), *turn);
        self.sums.iter().zip(&self.stance.turns).map(miss).fold(0.0, f32::max)
    }
}

impl Stances {
    /// For those of the clips in which the weapon is raised, since there it matters where it points.
    pub fn new(scene: &Scene, prop: PropId, clips: &[ClipId], mirror: bool) -> Self {
        let is_raised = |&clip: &ClipId| {
            matches!(scene.purpose(clip).action, Action::Aim | Action::Fire | Action::Block)
                && scene.is_wielded_in(prop, clip)
        };
        let clips: Vec<ClipId> = clips.par_iter().copied().filter(is_raised).collect();
        let candidates = upper_body(scene);
        let mut frames: Vec<Stance> = clips
            .iter()
            .flat_map(|&clip| frames(scene, prop, Moment::during(clip, 0.0).mirrored(mirror), &candidates))
            .collect();
        let is_turned =
            |&bone: &usize| frames.iter().any(|frame| angle_between(frame.turns[bone], Quat::IDENTITY) > NEGLIGIBLE);
        let turned: Vec<usize> = (0..candidates.len()).filter(is_turned).collect();
        for frame in &mut frames {
            frame.from = turned.iter().map(|&bone| frame.from[bone]).collect();
            frame.turns = turned.iter().map(|&bone| frame.turns[bone]).collect();
        }
        let plain = vec![Vec4::W * PLAIN; turned.len()];
        let mut samples: Vec<Sample> =
            frames.into_iter().map(|stance| Sample { stance, sums: plain.clone() }).collect();
        let mut is_taken = vec![false; samples.len()];
        let mut poses = Vec::new();
        while poses.len() < MOST_STANCES {
            // Where a shot is aimed counts for more than the way up to there.
            let urgency = |sample: &Sample| {
                sample.miss() * if scene.purpose(sample.stance.clip).action == Action::Aim { 1.0 } else { 0.25 }
            };
            let open =
                (0..samples.len()).filter(|&index| !is_taken[index]).map(|index| (index, urgency(&samples[index])));
            let Some((worst, _)) = open.filter(|&(_, miss)| miss > NEAR_ENOUGH).max_by(|a, b| a.1.total_cmp(&b.1))
            else {
                break;
            };
            is_taken[worst] = true;
            let added = samples[worst].stance.clone();
            for sample in &mut samples {
                let weight = Self::weight(&added, &sample.stance.from);
                for (sum, &turn) in sample.sums.iter_mut().zip(&added.turns) {
                    *sum += Vec4::from(turn) * weight;
                }
            }
            poses.push(added);
        }
        let is_matched =
            |&clip: &ClipId| samples.iter().all(|sample| sample.stance.clip != clip || sample.miss() <= MATCHING);
        let matched = clips.iter().copied().filter(is_matched).collect();
        Self { bones: turned.into_iter().map(|bone| candidates[bone]).collect(), poses, matched }
    }

    fn weight(stance: &Stance, animated: &[Quat]) -> f32 {
        let apart =
            stance.from.iter().zip(animated).map(|(&from, &own)| (from.conjugate() * own).xyz().length_squared());
        let gap = apart.sum::<f32>().sqrt();
        ((1.0 - gap / RADIUS).max(0.0) / (gap + 1e-3)).powi(4)
    }
}

/// The bones above the hips, without what hangs from the wrists.
fn upper_body(scene: &Scene) -> Vec<NodeId> {
    let asset = scene.asset();
    let anatomy = scene.anatomy();
    let wrists: Vec<NodeId> = anatomy.arms.iter().map(|arm| arm.last()).collect();
    let is_in_hand = |bone: NodeId| wrists.iter().any(|&wrist| bone != wrist && asset.is_within(bone, wrist));
    let top = anatomy.trunk.spine.first().copied().or(anatomy.trunk.hips);
    top.map_or(&[][..], |top| asset.subtree(top)).iter().copied().filter(|&bone| !is_in_hand(bone)).collect()
}

fn frames(scene: &Scene, prop: PropId, start: Moment, bones: &[NodeId]) -> Vec<Stance> {
    let Some(id) = start.clip_id() else { return Vec::new() };
    let clip = &scene.clips[id];
    let mut frame = Frame::default();
    let mut frames = Vec::new();
    for step in (0..=clip.steps()).step_by(clip.steps() / MOST_FRAMES_A_CLIP + 1) {
        let moment = start.at(clip.time_at_step(step));
        let mut from = Vec::new();
        scene.evaluate_staged(moment, Staging::default(), &mut frame, |stage, pose| {
            if stage == Stage::Mirror {
                from = bones.iter().map(|&bone| pose.rotation(bone).normalize()).collect();
            }
        });
        let turn = |(&bone, from): (&NodeId, &Quat)| {
            let turn = from.conjugate() * frame.pose.rotation(bone);
            turn * turn.w.signum()
        };
        let turns = bones.iter().zip(&from).map(turn).collect();
        let off_hand = scene.off_hand_at(prop, moment).map_or(0.0, |(_, weight)| weight);
        frames.push(Stance { clip: id, from, turns, off_hand });
    }
    frames
}
