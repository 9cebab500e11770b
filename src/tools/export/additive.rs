//! Clips as their difference from a reference pose, in the form that an engine adds to another clip.

use glam::{Quat, Vec4};
use indexmap::IndexMap;
use serde_json::json;

use super::assembly::{Animation, Assembly};
use super::keys::{change_values, is_curved, sampled, still};
use super::{Engine, Reference, Take};
use crate::anim::sample::value_at;
use crate::asset::{Interpolation, NodeId, Property, Track};

/// What the pose that is taken away is called in an export for an engine that takes it away itself.
const REFERENCE_CLIP: &str = "additive_reference";

/// The pose that is taken away from a take: on its side, with its prop, and not aimed. `None` for the rest pose.
pub(super) fn reference_take(take: &Take, reference: Reference) -> Option<Take> {
    let (clip, time) = match reference {
        Reference::Rest => return None,
        Reference::First => (take.moment.clip_id(), take.still.unwrap_or(0.0)),
        Reference::Frame { clip, time } => (Some(clip), time),
    };
    Some(Take { moment: take.moment.with_clip(clip), still: Some(time), loops: false, aim: None, ..take.clone() })
}

/// How an engine puts a difference on a pose.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    /// `base · difference`
    After,
    /// `difference · base`
    Before,
    /// Each track counts from its bone's rest.
    FromRest,
    /// It takes whole poses and their reference, and subtracts them itself.
    Whole,
}

impl Order {
    fn of(engine: Engine) -> Self {
        match engine {
            Engine::Three | Engine::Babylon => Self::After,
            Engine::Bevy => Self::Before,
            Engine::Godot => Self::FromRest,
            Engine::Unity | Engine::Unreal | Engine::Json => Self::Whole,
        }
    }
}

impl Assembly<'_> {
    /// Makes the first `count` animations additive. Those after them are their references, one for each, or there are
    /// none for the rest pose.
    pub fn make_additive(&mut self, count: usize, engine: Engine, reference: &str) {
        let order = Order::of(engine);
        let mut references = self.animations.split_off(count).into_iter();
        let mut poses: Vec<Animation> = Vec::new();
        for mut animation in std::mem::take(&mut self.animations) {
            let at_rest = || Animation { tracks: Vec::new(), duration: animation.fps.recip(), ..animation.clone() };
            let pose = references.next().unwrap_or_else(at_rest);
            animation.extras["additive"] = json!({ "for": engine.flag(), "reference": reference });
            if order == Order::Whole {
                let place = poses.iter().position(|other| is_same_pose(other, &pose)).unwrap_or(poses.len());
                let name =
                    if place == 0 { REFERENCE_CLIP.to_owned() } else { format!("{REFERENCE_CLIP}_{}", place + 1) };
                animation.extras["additive"]["clip"] = name.as_str().into();
                poses.extend((place == poses.len()).then(|| Animation { name, extras: json!({}), ..pose }));
            } else {
                self.subtract(&mut animation, &pose, order);
                animation.is_difference = order != Order::FromRest;
            }
            animation.name += "_additive";
            self.animations.push(animation);
        }
        self.animations.extend(poses);
    }

    fn subtract(&self, animation: &mut Animation, pose: &Animation, order: Order) {
        let frames: Vec<f32> = animation.frames(animation.fps).map(|time| time as f32).collect();
        let mut tracks: IndexMap<(NodeId, Property), _> =
            animation.tracks.drain(..).map(|track| ((track.node, track.property), track)).collect();
        let mut references = IndexMap::new();
        for track in &pose.tracks {
            let node = track.node;
            let property = track.property;
            tracks.entry((node, property)).or_insert_with(|| still(node, property, &self.rest_value(node, property)));
            let mut value = vec![0.0; property.width()];
            value_at(track, 0.0, &mut value);
            references.insert((node, property), value);
        }
        for ((node, property), mut track) in tracks {
            let rest = self.rest_value(node, property);
            let reference = references.get(&(node, property)).unwrap_or(&rest);
            if is_curved(&track) {
                track = sampled(&track, frames[..].into());
            } else if track.interpolation == Interpolation::Cubic {
                track = still(node, property, track.value(0));
            }
            change_values(&mut track, |value| difference(value, reference, &rest, property, order));
            animation.tracks.push(track);
        }
    }
}

fn difference(value: &mut [f32], reference: &[f32], rest: &[f32], property: Property, order: Order) {
    if property != Property::Rotation {
        for (part, value) in value.iter_mut().enumerate() {
            *value += if order == Order::FromRest { rest[part] } else { 0.0 } - reference[part];
        }
        return;
    }
    let [own, reference, rest] = [&*value, reference, rest].map(Quat::from_slice);
    let change = if order == Order::Before { own * reference.conjugate() } else { reference.conjugate() * own };
    // A weight scales the turn from no change at all, which has to be the short way round.
    let short = Quat::from_vec4((Vec4::from(change) * change.w.signum()).normalize_or(Vec4::W));
    if order == Order::FromRest { rest * short } else { short }.write_to_slice(value);
}

fn is_same_pose(a: &Animation, b: &Animation) -> bool {
    let is_same = |(a, b): (&Track, &Track)| (a.node, a.property, &a.values) == (b.node, b.property, &b.values);
    a.tracks.len() == b.tracks.len() && a.tracks.iter().zip(&b.tracks).all(is_same)
}
