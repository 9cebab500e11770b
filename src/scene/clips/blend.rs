//! A blend of two earlier clips.

use super::clip::{Computed, depth_above, find};
use super::scratch::Scratch;
use crate::anim::{Pose, blend};
use crate::asset::{Asset, NodeId};
use crate::base::diagnostic::{Result, bail};
use crate::scene::document::{self, BlendKind};
use crate::scene::{ClipId, SceneClip};

impl SceneClip {
    pub(in crate::scene) fn blend(&self) -> Option<&Blend> {
        self.computed_by()
    }

    /// When a blend's second clip fades in, in seconds.
    pub fn fade_span(&self) -> Option<[f64; 2]> {
        self.blend().filter(|blend| blend.fade > 0.0).map(|blend| [blend.start, blend.start + blend.fade])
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
}

impl Computed for Blend {
    fn depth(&self) -> usize {
        self.depth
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
