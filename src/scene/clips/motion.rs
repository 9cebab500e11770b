//! What a clip plays: keys, a procedural motion, or a blend of two earlier clips.

use std::sync::Arc;

use glam::Vec3;

use super::clip::find;
use super::closed_loop::ClosedLoop;
use super::generator::{BodyScratch, Generator};
use super::planted_cut::PlantedCut;
use super::treated::Treated;
use crate::anim::compose::World;
use crate::anim::{Pose, Sampler, blend};
use crate::asset::{Asset, NodeId};
use crate::base::diagnostic::{Result, bail};
use crate::scene::document::{self, BlendKind};
use crate::scene::{ClipId, SceneClip};

/// Each level of blends samples up to three clips, so depth has to be bounded.
const DEEPEST_BLEND: usize = 6;

/// Working memory for sampling, kept so that a steady frame allocates nothing. What it holds means nothing.
#[derive(Clone, Debug, Default)]
pub(in crate::scene) struct Scratch {
    pub poses: Vec<Pose>,
    pub world: World,
    pub body: BodyScratch,
}

#[derive(Clone, Debug)]
pub(in crate::scene) enum Motion {
    /// `offset` is the time in the keys at which the clip starts.
    Keys {
        sampler: Arc<Sampler>,
        offset: f64,
    },
    Procedural(Arc<Generator>),
    Blend(Blend),
    Closed(Arc<ClosedLoop>),
    Planted(Arc<PlantedCut>),
    Treated(Arc<Treated>),
}

impl Motion {
    pub fn sample(&self, asset: &Asset, clips: &[SceneClip], time: f64, pose: &mut Pose, scratch: &mut Scratch) {
        match self {
            Self::Keys { sampler, offset } => sampler.sample(asset, (offset + time) as f32, pose),
            Self::Procedural(generator) => generator.sample(asset, clips, time, pose, scratch),
            Self::Blend(blend) => blend.sample(asset, clips, time, pose, scratch),
            Self::Planted(planted) => planted.sample(asset, clips, time, pose),
            Self::Treated(treated) => treated.sample(asset, clips, time, pose, scratch),
            Self::Closed(closed) => closed.sample(asset, clips, time, pose, scratch),
        }
    }

    /// The procedural walk whose speed this motion goes at. A layer goes as fast as what it lies on.
    pub fn walk<'a>(&'a self, clips: &'a [SceneClip]) -> Option<&'a Generator> {
        let of = |clip: ClipId| clips[clip].motion.walk(clips);
        match self {
            Self::Keys { .. } | Self::Closed(_) | Self::Planted(_) | Self::Treated(_) => None,
            Self::Procedural(generator) if generator.velocity != Vec3::ZERO => Some(generator),
            Self::Procedural(generator) => generator.base.and_then(of),
            // A crossfade has no one speed.
            Self::Blend(blend) if blend.kind == BlendKind::Crossfade => None,
            Self::Blend(blend) => of(blend.base).or_else(|| of(blend.clip)),
        }
    }

    /// How fast a walk on the spot stands for, in the model's space.
    pub fn velocity(&self, clips: &[SceneClip]) -> Vec3 {
        self.walk(clips).map_or(Vec3::ZERO, |walk| walk.velocity)
    }

    fn depth(&self) -> usize {
        match self {
            Self::Keys { .. } | Self::Closed(_) | Self::Planted(_) | Self::Treated(_) => 0,
            Self::Procedural(generator) => generator.depth,
            Self::Blend(blend) => blend.depth,
        }
    }
}

/// The depth of a motion that samples these clips.
pub(in crate::scene) fn depth_above(clips: &[SceneClip], sampled: impl IntoIterator<Item = ClipId>) -> Result<usize> {
    let depth = sampled.into_iter().map(|clip| 1 + clips[clip].motion.depth()).max().unwrap_or(0);
    if depth > DEEPEST_BLEND {
        bail!("blends of blends may be {DEEPEST_BLEND} deep");
    }
    Ok(depth)
}

impl SceneClip {
    /// When a blend's second clip fades in, in seconds.
    pub fn fade_span(&self) -> Option<[f64; 2]> {
        match &self.motion {
            Motion::Blend(blend) if blend.fade > 0.0 => Some([blend.start, blend.start + blend.fade]),
            _ => None,
        }
    }

    /// The time of the clip that shows when it repeats under a longer layer, as a run goes on under an attack.
    pub(in crate::scene) fn repeated(&self, time: f64) -> f64 {
        if time > self.duration && self.duration > 0.0 { time % self.duration } else { time }
    }
}

#[derive(Clone, Debug)]
pub(in crate::scene) struct Blend {
    pub kind: BlendKind,
    pub base: ClipId,
    pub clip: ClipId,
    pub start: f64,
    pub fade: f64,
    pub weight: f32,
    nodes: Vec<NodeId>,
    /// The topmost of those, if the layer is in the figure's space.
    steadied: Vec<NodeId>,
    depth: usize,
}

impl Blend {
    pub fn resolve(source: &document::Blend, asset: &Asset, earlier: &[SceneClip]) -> Result<Self> {
        let base = find(earlier, &source.base)?;
        let clip = find(earlier, &source.clip)?;
        let [start, fade] = source.timing(earlier[base].duration);
        if start < 0.0 || fade < 0.0 || !(0.0..=1.0).contains(&source.weight) {
            bail!("`start` and `fade` cannot be negative, and `weight` lies between 0 and 1");
        }
        let depth = depth_above(earlier, [base, clip])?;
        let tops = source.bones.iter().map(|bone| asset.find_node(bone)).collect::<Result<Vec<_>>>()?;
        let covered = |&node: &NodeId| tops.is_empty() || tops.iter().any(|&top| asset.is_within(node, top));
        let nodes: Vec<NodeId> = asset.node_ids().filter(covered).collect();
        let is_steadied = source.figure_space && source.kind == BlendKind::Layer;
        let is_top = |node: &NodeId| asset.nodes[*node].parent.is_some_and(|parent| !covered(&parent));
        let steadied = nodes.iter().copied().filter(|node| is_steadied && is_top(node)).collect();
        Ok(Self { kind: source.kind, base, clip, start, fade, weight: source.weight as f32, nodes, steadied, depth })
    }

    pub fn duration(&self, clips: &[SceneClip]) -> f64 {
        let end = self.start + clips[self.clip].duration;
        end.max(if self.kind == BlendKind::Crossfade { self.start + self.fade } else { clips[self.base].duration })
    }

    pub fn is_additive(&self) -> bool {
        self.kind == BlendKind::Additive
    }

    /// The time of the base that shows. Under a layer it repeats.
    pub fn base_time(&self, clips: &[SceneClip], time: f64) -> f64 {
        if self.kind == BlendKind::Crossfade { time } else { clips[self.base].repeated(time) }
    }

    /// Whether the second clip takes a bone's place in the base.
    pub fn replaces(&self, bone: NodeId) -> bool {
        self.kind != BlendKind::Additive && self.nodes.contains(&bone)
    }

    /// How much of the second clip shows.
    pub fn amount(&self, clips: &[SceneClip], time: f64) -> f32 {
        let since = time - self.start;
        let ramp = |elapsed: f64| {
            if self.fade > 0.0 { (elapsed / self.fade).clamp(0.0, 1.0) } else { f64::from(elapsed >= 0.0) }
        };
        let stays = self.kind == BlendKind::Crossfade || self.fade == 0.0;
        let leaving = if stays { 1.0 } else { ramp(clips[self.clip].duration - since) };
        self.weight * ramp(since).min(leaving) as f32
    }

    /// How much a bone has of `base`, and of `clip`.
    pub fn shares(&self, clips: &[SceneClip], bone: NodeId, time: f64) -> [f32; 2] {
        let amount = if self.nodes.contains(&bone) { self.amount(clips, time) } else { 0.0 };
        [if self.is_additive() { 1.0 } else { 1.0 - amount }, amount]
    }

    fn sample(&self, asset: &Asset, clips: &[SceneClip], time: f64, pose: &mut Pose, scratch: &mut Scratch) {
        clips[self.base].sample(asset, clips, self.base_time(clips, time), pose, scratch);
        let clip = &clips[self.clip];
        let since = time - self.start;
        let amount = self.amount(clips, time);
        if amount == 0.0 {
            return;
        }
        let mut other = scratch.poses.pop().unwrap_or_default();
        clip.sample(asset, clips, since, &mut other, scratch);
        if self.is_additive() {
            let mut neutral = scratch.poses.pop().unwrap_or_default();
            clip.sample(asset, clips, 0.0, &mut neutral, scratch);
            blend::add(asset, pose, &other, &neutral, &self.nodes, amount);
            scratch.poses.push(neutral);
        } else {
            for &top in &self.steadied {
                blend::hang_from(asset, pose, &mut other, top);
            }
            blend::mix(asset, pose, &other, &self.nodes, amount);
        }
        scratch.poses.push(other);
    }
}
