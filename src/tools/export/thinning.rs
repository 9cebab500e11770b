//! Fewer keys: at another frame rate, or within an error.

use std::collections::HashSet;

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::assembly::{Animation, Assembly};
use super::keys::{WIDEST_TURN, align_rotations, is_curved, sampled};
use crate::asset::{Interpolation, NodeId, Property, Track};
use crate::base::diagnostic::Result;
use crate::base::math::{angle_between, slerp};

/// What a bone is taken to carry at least, as a share of the character's size: skin that is not exported, or a prop.
const LEAST_REACH: f32 = 0.05;
/// The errors of all bones hardly ever add up, so these multiples of each one's share are tried and measured first.
const BOLDNESS: [f32; 5] = [12.0, 8.0, 5.0, 3.0, 2.0];
/// The most keys between two that are kept, which bounds the search.
const LONGEST_SPAN: usize = 1024;

/// How far each property of one node may stray, in its own units.
#[derive(Clone, Copy, Debug)]
struct Slack {
    translation: f32,
    radians: f32,
    scale: f32,
    weight: f32,
}

impl Slack {
    fn of(&self, property: Property) -> f32 {
        match property {
            Property::Translation => self.translation,
            Property::Rotation => self.radians,
            Property::Scale => self.scale,
            Property::Weights { .. } => self.weight,
        }
    }
}

/// The most that each node does in any animation.
#[derive(Clone, Copy, Default)]
struct Extreme {
    translation: f32,
    scale: f32,
    /// How many of its properties change within an animation.
    varying: usize,
}

impl Assembly<'_> {
    /// Gives each track that changes a key on every frame at this rate, and no others.
    pub fn rekey(&mut self, fps: f64) -> Result<()> {
        for animation in &mut self.animations {
            animation.check_room_for_keys(fps)?;
            let times: std::sync::Arc<[f32]> = animation.frames(fps).map(|time| time as f32).collect();
            for track in animation.tracks.iter_mut().filter(|track| !track.is_constant()) {
                *track = sampled(track, times.clone());
            }
            animation.fps = fps;
        }
        self.fps = fps;
        self.is_one_rate = true;
        Ok(())
    }

    /// Shares an error in metres out among the nodes, so that it holds for every vertex even if all errors add up.
    fn slack(&self, metres: f32) -> Vec<Slack> {
        let order = self.order();
        let extremes = self.extremes();
        // The scale that each node is under, and how many tracks it has, with those above it.
        let mut above = vec![1.0_f32; self.nodes.len()];
        let mut tracks_above = vec![0; self.nodes.len()];
        for &node in &order {
            let parent = self.nodes[node].parent;
            above[node] = parent.map_or(1.0, |parent| above[parent] * extremes[parent].scale);
            tracks_above[node] = parent.map_or(0, |parent| tracks_above[parent]) + extremes[node].varying;
        }
        let (mut reach, morphing) = self.own_reach(|node| above[node] * extremes[node].scale);
        let mut tracks_below = vec![0; self.nodes.len()];
        for &node in order.iter().rev() {
            let Extreme { translation, scale, varying } = extremes[node];
            reach[node] = reach[node].max(LEAST_REACH * self.size / (above[node] * scale).max(1e-9));
            if let Some(parent) = self.nodes[node].parent {
                reach[parent] = reach[parent].max(translation + scale * reach[node]);
                tracks_below[parent] = tracks_below[parent].max(tracks_below[node] + varying);
            }
        }
        let budget = bones_budget(metres, &morphing);
        let slack = |node: NodeId| {
            let share = budget / (tracks_above[node] + tracks_below[node]).max(1) as f32 / above[node].max(1e-9);
            Slack {
                translation: share,
                radians: share / (reach[node] * extremes[node].scale).max(1e-9),
                scale: share / reach[node],
                weight: budget / morphing[node].max(1e-9),
            }
        };
        self.node_ids().map(slack).collect()
    }

    /// Drops the keys without which no vertex moves by more than `metres`, and the tracks that never leave the rest pose.
    pub fn drop_keys(&mut self, metres: f32) {
        let slack = self.slack(metres);
        self.slack = slack.iter().map(|slack| slack.radians).collect();
        let said: HashSet<_> =
            self.tracks().filter(|track| !self.is_idle(track)).map(|track| (track.node, track.property)).collect();
        let order = self.order();
        let (reach, morphing) = self.own_reach(|_| 1.0);
        let budget = bones_budget(metres, &morphing);
        let thin = |animation: &Animation| {
            let is_said = |track: &&Track| animation.is_difference || said.contains(&(track.node, track.property));
            let within = |boldness: f32| -> Vec<Track> {
                let own = |track: &Track| match track.property {
                    _ if is_curved(track) => track.clone(),
                    Property::Weights { .. } => thinned(track, slack[track.node].weight),
                    property => thinned(track, boldness * slack[track.node].of(property)),
                };
                animation.tracks.iter().filter(is_said).map(own).collect()
            };
            // A difference is no pose, so its error cannot be measured.
            let mut bold = BOLDNESS.into_iter().filter(|_| !animation.is_difference).map(within);
            let is_near = |tracks: &Vec<Track>| self.is_within(animation, tracks, &order, &reach, budget);
            bold.find(is_near).unwrap_or_else(|| within(1.0))
        };
        let all: Vec<Vec<Track>> = self.animations.par_iter().map(thin).collect();
        for (animation, tracks) in self.animations.iter_mut().zip(all) {
            animation.tracks = tracks;
        }
    }

    /// Whether other tracks keep all that each node carries this near to an animation, at its keys and its frames.
    fn is_within(&self, animation: &Animation, tracks: &[Track], order: &[NodeId], reach: &[f32], metres: f32) -> bool {
        let keys = animation.tracks.iter().flat_map(|track| track.times.iter().copied());
        let mut times: Vec<f32> = keys.chain(animation.frames(animation.fps).map(|time| time as f32)).collect();
        times.sort_unstable_by(f32::total_cmp);
        times.dedup();
        times.into_iter().all(|time| {
            let [wanted, played] = [&animation.tracks[..], tracks].map(|tracks| self.world_at(order, tracks, time));
            wanted.iter().zip(played).zip(reach).all(|((wanted, played), &reach)| {
                let change = wanted.matrix3 - played.matrix3;
                let stretch =
                    Vec3::new(change.x_axis.length(), change.y_axis.length(), change.z_axis.length()).length();
                let least = LEAST_REACH * self.size / wanted.x_axis.length().max(1e-9);
                wanted.translation.distance(played.translation) + stretch * reach.max(least) <= metres
            })
        })
    }

    fn extremes(&self) -> Vec<Extreme> {
        let at_rest = |node: NodeId| {
            let rest = self.nodes[node].rest;
            Extreme { translation: rest.translation.length(), scale: rest.scale.abs().max_element(), varying: 0 }
        };
        let mut extremes: Vec<Extreme> = self.node_ids().map(at_rest).collect();
        let mut varying = HashSet::new();
        for track in self.tracks().filter(|track| !matches!(track.property, Property::Weights { .. })) {
            let extreme = &mut extremes[track.node];
            extreme.varying += usize::from(!track.is_constant() && varying.insert((track.node, track.property)));
            for value in (0..track.times.len()).map(|key| Vec3::from_slice(track.value(key))) {
                match track.property {
                    Property::Translation => extreme.translation = extreme.translation.max(value.length()),
                    Property::Scale => extreme.scale = extreme.scale.max(value.abs().max_element()),
                    _ => {}
                }
            }
        }
        extremes
    }

    /// For each node, how far from it the vertices that it moves are, in its own space; and how many metres all its
    /// morph targets together move a vertex.
    fn own_reach(&self, world_scale: impl Fn(NodeId) -> f32) -> (Vec<f32>, Vec<f32>) {
        let mut reach = vec![0.0_f32; self.nodes.len()];
        let mut morphing = vec![0.0_f32; self.nodes.len()];
        for part in &self.parts {
            let skin = self.nodes[part.node].skin.map(|skin| &self.skins[skin]);
            let mut scale = world_scale(part.node);
            if let Some(skin) = skin {
                scale = world_scale(skin.joints[0]) * skin.joint_from_mesh[0].x_axis.length();
            }
            for primitive in &part.source().primitives {
                let longest = |offsets: &[Vec3]| offsets.iter().map(|offset| offset.length()).fold(0.0, f32::max);
                let travel: f32 = primitive.targets.iter().map(|target| longest(&target.positions)).sum();
                morphing[part.node] = morphing[part.node].max(travel * scale);
                let Some((skin, influences)) = skin.zip(primitive.influences.as_ref()) else {
                    reach[part.node] = reach[part.node].max(longest(&primitive.positions));
                    continue;
                };
                for (vertex, &position) in primitive.positions.iter().enumerate() {
                    for (joint, _) in influences.of(vertex) {
                        let distance = skin.joint_from_mesh[joint].transform_point3(position).length();
                        reach[skin.joints[joint]] = reach[skin.joints[joint]].max(distance);
                    }
                }
            }
        }
        (reach, morphing)
    }
}

/// A morph target's error comes on top of that of any chain of bones, so where there are any each has half.
fn bones_budget(metres: f32, morphing: &[f32]) -> f32 {
    if morphing.iter().any(|&travel| travel > 0.0) { metres / 2.0 } else { metres }
}

/// Keeps the key that straight lines miss most, until none is missed by more than `slack`.
fn thinned(track: &Track, slack: f32) -> Track {
    let last = track.times.len() - 1;
    let mut kept: Vec<usize> = vec![0];
    if track.interpolation == Interpolation::Step {
        kept.extend((1..=last).filter(|&key| track.value(key) != track.value(key - 1)));
    } else if (1..=last).any(|key| miss(track, 0, 0, key) > slack) {
        let mut ends: Vec<usize> = (1..=last).rev().step_by(LONGEST_SPAN).collect();
        while let Some((&from, &to)) = kept.last().zip(ends.last()) {
            let misses = (from + 1..to).map(|key| (key, miss(track, from, to, key)));
            let rotation = |key: usize| Quat::from_slice(track.value(key));
            let is_wide =
                track.property == Property::Rotation && angle_between(rotation(from), rotation(to)) > WIDEST_TURN;
            match misses.max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((worst, miss)) if miss > slack => ends.push(worst),
                Some(_) if is_wide => ends.push(from.midpoint(to)),
                _ => kept.extend(ends.pop()),
            }
        }
    }
    let values = kept.iter().flat_map(|&key| track.value(key)).copied().collect();
    let times = kept.iter().map(|&key| track.times[key]).collect();
    let mut thinned = Track { times, values, ..track.clone() };
    align_rotations(&mut thinned);
    thinned
}

/// How far a key lies from the straight line between two others.
fn miss(track: &Track, from: usize, to: usize, key: usize) -> f32 {
    let span = track.times[to] - track.times[from];
    let amount = if span > 0.0 { (track.times[key] - track.times[from]) / span } else { 0.0 };
    let [from, to, wanted] = [from, to, key].map(|key| track.value(key));
    let gaps = (0..wanted.len()).map(|part| (from[part] + (to[part] - from[part]) * amount - wanted[part]).abs());
    match track.property {
        Property::Rotation => {
            let [from, to, wanted] = [from, to, wanted].map(Quat::from_slice);
            // Some players follow the arc, and others blend the parts.
            angle_between(slerp(from, to, amount), wanted).max(angle_between(from.lerp(to, amount), wanted))
        }
        Property::Translation => gaps.map(|gap| gap * gap).sum::<f32>().sqrt(),
        _ => gaps.fold(0.0, f32::max),
    }
}
