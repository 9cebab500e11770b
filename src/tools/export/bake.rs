//! Turns what the scene plays into tracks.
//!
//! The scene is evaluated as the viewer does it. Where a clip's own keys already say what comes out, they are
//! kept. Everything else is keyed on each frame, and between frames wherever straight lines would stray.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use glam::Quat;

use super::Take;
use super::graph::Graph;
use super::keys::{WIDEST_TURN, is_sparse, still, window};
use super::numbering::Numbering;
use crate::anim::sample::value_at;
use crate::asset::{Interpolation, Node, NodeId, Property, Track};
use crate::base::diagnostic::Result;
use crate::base::limits;
use crate::base::math::{Transform, angle_between, slerp};
use crate::scene::{ClipId, Frame, Moment, Scene, SocketId};

/// How far a baked track may stray: in radians, in parts of a scale or a weight, or in parts of the model's size.
const TOLERANCE: f32 = 1e-4;
/// The same for a prop's own nodes, whose errors come on top of those of the hand.
const PART_TOLERANCE: f32 = 2e-5;
/// How often a frame is halved at most. A jump becomes a ramp as short as the last half.
const DEEPEST_SPLIT: usize = 10;

/// One property of one node, and where its numbers lie in a sample.
struct Slot {
    node: NodeId,
    property: Property,
    place: Range<usize>,
    tolerance: f32,
}

impl Slot {
    fn agree(&self, a: &[f32], b: &[f32]) -> bool {
        let error = match self.property {
            Property::Rotation => angle_between(Quat::from_slice(a), Quat::from_slice(b)),
            Property::Scale => {
                a.iter().zip(b).map(|(a, b)| (a - b).abs() / a.abs().max(b.abs()).max(1e-6)).fold(0.0, f32::max)
            }
            _ => a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max),
        };
        // More keys cannot mend a value that is not a number; the container refuses it.
        error <= self.tolerance || error.is_nan()
    }

    fn between(&self, from: &[f32], to: &[f32], amount: f32) -> Vec<f32> {
        match self.property {
            Property::Rotation => slerp(Quat::from_slice(from), Quat::from_slice(to), amount).to_array().to_vec(),
            _ => from.iter().zip(to).map(|(from, to)| from + (to - from) * amount).collect(),
        }
    }
}

pub(super) struct Baked {
    pub tracks: Vec<Track>,
    /// The sockets that the tracks cannot place exactly.
    pub strayed: BTreeSet<SocketId>,
    pub duration: f64,
}

pub(super) struct Baker<'a> {
    scene: &'a Scene,
    graph: &'a Graph<'a>,
    slots: Vec<Slot>,
    /// The sample that the nodes give without any track.
    rest: Vec<f32>,
}

impl<'a> Baker<'a> {
    pub fn new(scene: &'a Scene, graph: &'a Graph, numbering: &Numbering) -> Self {
        let size = scene.model().bounds().diagonal().max(1e-6);
        let mut baker = Self { scene, graph, slots: Vec::new(), rest: Vec::new() };
        for node in scene.asset().node_ids().chain(graph.movable()).filter(|&node| numbering.keeps(node)) {
            let above = std::iter::successors(graph.nodes[node].parent, |&above| graph.nodes[above].parent);
            let scale = |above: NodeId| {
                Some(graph.scale_when_shown(scene, above).abs().max_element()).filter(|&scale| scale > 0.0)
            };
            let unit = above.filter_map(scale).product::<f32>() / scene.placement.matrix3.x_axis.length();
            let rest = graph.nodes[node].rest;
            let weights = &graph.nodes[node].morph_weights;
            let morphs = (!weights.is_empty()).then_some(Property::Weights { first: 0, count: weights.len() });
            for property in [Property::Translation, Property::Rotation, Property::Scale].into_iter().chain(morphs) {
                let start = baker.rest.len();
                push_value(property, rest, || weights.clone(), &mut baker.rest);
                let share = if graph.prop_part(node).is_some() { PART_TOLERANCE } else { TOLERANCE };
                let tolerance = if property == Property::Translation { share * size / unit } else { share };
                baker.slots.push(Slot { node, property, place: start..baker.rest.len(), tolerance });
            }
        }
        baker
    }

    pub fn bake(&self, take: &Take) -> Result<Baked> {
        let clip = &self.scene.clips[take.moment.clip.unwrap_or_default()];
        let times = self.scene.sample_times_with_props(ClipId::new(take.moment.clip.unwrap_or_default()));
        let offset = clip.keys().map_or(0.0, |(_, offset)| offset);
        let own = clip.keys().into_iter().flat_map(|(keys, _)| &keys.tracks);
        let own: HashMap<_, &Track> = own.map(|track| ((track.node, track.property), track)).collect();
        let sources: Vec<_> = self.slots.iter().map(|slot| own.get(&(slot.node, slot.property)).copied()).collect();
        let mut poser = Poser {
            baker: self,
            moment: take.moment,
            frame: Frame::default(),
            seen: HashMap::new(),
            strayed: BTreeSet::new(),
        };
        if let Some(time) = take.still {
            let sample = poser.evaluate(time as f32);
            let moved = self.slots.iter().filter(|slot| sample[slot.place.clone()] != self.rest[slot.place.clone()]);
            let tracks = moved.map(|slot| still(slot.node, slot.property, &sample[slot.place.clone()])).collect();
            return Ok(Baked { tracks, strayed: poser.strayed, duration: clip.fps.recip() });
        }

        let mut changed = vec![false; self.slots.len()];
        let mut value = Vec::new();
        for time in times.iter().copied().chain(times.windows(2).map(|pair| pair[0].midpoint(pair[1]))) {
            let sample = poser.evaluate(time);
            for ((slot, source), changed) in
                self.slots.iter().zip(&sources).zip(&mut changed).filter(|(_, changed)| !**changed)
            {
                value.clear();
                value.extend(&self.rest[slot.place.clone()]);
                let at = (offset + f64::from(time).min(clip.duration)) as f32;
                if let Some(track) = source {
                    value_at(track, at, &mut value);
                }
                *changed = !slot.agree(&value, &sample[slot.place.clone()]);
            }
        }
        let mut tracks = Vec::new();
        let mut curves = Vec::new();
        for ((slot, source), changed) in self.slots.iter().zip(sources).zip(changed) {
            match source.filter(|_| !changed).map(|track| window(track, offset, clip.duration)) {
                Some(Some(kept)) if !(take.resample && is_sparse(&kept, clip.fps)) => tracks.push(kept),
                None if !changed => {}
                _ => curves.push(Curve { slot, times: Vec::new(), values: Vec::new() }),
            }
        }
        for curve in &mut curves {
            curve.push(0.0, &poser.value(curve.slot, 0.0));
        }
        for pair in times.windows(2) {
            poser.seen.retain(|&time, _| time == pair[0].to_bits());
            for curve in &mut curves {
                curve.extend(&mut poser, pair[0], pair[1], 0);
                limits::KEYS.check(curve.times.len()).map_err(|error| error.about(format!("clip `{}`", take.name)))?;
            }
        }
        tracks.extend(curves.into_iter().map(Curve::into_track));
        Ok(Baked { tracks, strayed: poser.strayed, duration: clip.duration })
    }

    /// Adds what players need beyond the motion. Some leave a node as the last clip had it, so a socket or a prop
    /// that any clip moves is keyed in all.
    pub fn settle(&self, clips: &mut [Baked]) {
        let keyed = |clip: &Baked| clip.tracks.iter().map(|track| (track.node, track.property)).collect::<HashSet<_>>();
        let added = self.scene.asset().nodes.len();
        let moved: HashSet<_> = clips.iter().flat_map(keyed).filter(|&(node, _)| node.index() >= added).collect();
        let at_rest = |slot: &Slot| still(slot.node, slot.property, &self.rest[slot.place.clone()]);
        for clip in clips {
            let missing = &moved - &keyed(clip);
            clip.tracks
                .extend(self.slots.iter().filter(|slot| missing.contains(&(slot.node, slot.property))).map(at_rest));
        }
    }
}

fn push_value(property: Property, local: Transform, weights: impl FnOnce() -> Vec<f32>, out: &mut Vec<f32>) {
    match property {
        Property::Translation => out.extend(local.translation.to_array()),
        Property::Rotation => out.extend(local.rotation.normalize().to_array()),
        Property::Scale => out.extend(local.scale.to_array()),
        Property::Weights { .. } => out.extend(weights()),
    }
}

/// Evaluates one take to samples, which hold the values of all slots.
struct Poser<'a> {
    baker: &'a Baker<'a>,
    moment: Moment,
    frame: Frame,
    /// The samples within the frame that is being baked, by the bits of their time.
    seen: HashMap<u32, Vec<f32>>,
    strayed: BTreeSet<SocketId>,
}

impl Poser<'_> {
    fn evaluate(&mut self, time: f32) -> Vec<f32> {
        let Baker { scene, graph, slots, rest } = self.baker;
        scene.evaluate_into(self.moment.at(time.into()), &mut self.frame);
        let asset = scene.asset();
        let pose = &self.frame.pose;
        let local = |(index, node): (NodeId, &Node)| {
            if index.index() < asset.nodes.len() { pose.get(index) } else { node.rest }
        };
        let mut locals: Vec<Transform> = NodeId::enumerate(&graph.nodes).map(local).collect();
        self.strayed.extend(graph.place_added(scene, &self.frame, &mut locals));
        let mut sample = Vec::with_capacity(rest.len());
        for &Slot { node, property, .. } in slots {
            let weights = || graph.morph_weights(scene, &self.frame, node);
            push_value(property, locals[node], weights, &mut sample);
        }
        sample
    }

    fn value(&mut self, slot: &Slot, time: f32) -> Vec<f32> {
        if !self.seen.contains_key(&time.to_bits()) {
            let sample = self.evaluate(time);
            self.seen.insert(time.to_bits(), sample);
        }
        self.seen[&time.to_bits()][slot.place.clone()].to_vec()
    }
}

/// Linear keys as they are gathered.
struct Curve<'a> {
    slot: &'a Slot,
    times: Vec<f32>,
    values: Vec<f32>,
}

impl Curve<'_> {
    /// Adds the keys after `from` up to `to`.
    fn extend(&mut self, poser: &mut Poser, from: f32, to: f32, depth: usize) {
        let slot = self.slot;
        let middle = from.midpoint(to);
        let start = poser.value(slot, from);
        let end = poser.value(slot, to);
        // An eased curve crosses the straight line in the middle, so the quarters are tried as well.
        let is_straight = [middle, from.midpoint(middle), middle.midpoint(to)]
            .into_iter()
            .all(|time| slot.agree(&slot.between(&start, &end, (time - from) / (to - from)), &poser.value(slot, time)));
        let is_wide = slot.property == Property::Rotation
            && angle_between(Quat::from_slice(&start), Quat::from_slice(&end)) > WIDEST_TURN;
        if is_straight && !is_wide || depth == DEEPEST_SPLIT || middle <= from || middle >= to {
            self.push(to, &end);
        } else {
            self.extend(poser, from, middle, depth + 1);
            self.extend(poser, middle, to, depth + 1);
        }
    }

    fn push(&mut self, time: f32, value: &[f32]) {
        let mut before = self.values.rchunks(value.len());
        let last = before.next();
        // Players that blend quaternions by their parts need neighbours on the same side.
        let is_opposite = self.slot.property == Property::Rotation
            && last.is_some_and(|last| Quat::from_slice(last).dot(Quat::from_slice(value)) < 0.0);
        let value: Vec<f32> = value.iter().map(|&part| if is_opposite { -part } else { part }).collect();
        if last == Some(&value) && before.next() == last {
            self.times.pop();
        } else {
            self.values.extend(value);
        }
        self.times.push(time);
    }

    fn into_track(self) -> Track {
        let Slot { node, property, .. } = *self.slot;
        Track {
            node,
            property,
            interpolation: Interpolation::Linear,
            times: self.times.into(),
            values: self.values.into(),
        }
    }
}
