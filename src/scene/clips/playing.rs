//! What a scene says of the clip that plays at a moment.

use super::events::Event;
use super::generator::{Driver, Generator};
use crate::anim::mirror::sides;
use crate::scene::document::BlendKind;
use crate::scene::{AddedFile, ClipOrigin, Frame, Moment, Scene, SceneClip};
use glam::Vec3;
use std::sync::Arc;

impl Scene {
    /// The events of a moment's clip, in the order of their times. Mirrored, left and right in their names exchange.
    pub fn events(&self, moment: Moment) -> Vec<Event> {
        let mut events = moment.clip.and_then(|clip| self.events.get(clip)).cloned().unwrap_or_default();
        if moment.mirror {
            for event in &mut events {
                if let Some(swapped) = sides::swapped(&event.name) {
                    event.name = swapped;
                }
            }
        }
        events
    }
}

impl Scene {
    /// The bones of the body that a frame's clip was retargeted from, at the character's size and beside it.
    /// Empty for any other clip.
    pub(crate) fn source_bones(&self, frame: &Frame) -> Vec<[Vec3; 2]> {
        let Some(clip) = frame.moment.clip_id() else { return Vec::new() };
        let Some((file, place, start)) = self.added_take(clip) else { return Vec::new() };
        let Some(retargeter) = &file.retargeter else { return Vec::new() };
        let time =
            start + frame.moment.time.clamp(0.0, self.clips[clip].duration) * self.clips[clip].speed(&self.clips);
        retargeter.source_beside(place, time as f32, &frame.world, frame.moment.mirror)
    }
}

impl Scene {
    /// How far the floor has slid under a character that walks on the spot. `elapsed` does not wrap with the clip.
    pub(crate) fn floor_scroll(&self, moment: Moment, elapsed: f64) -> Vec3 {
        let clip = moment.clip.and_then(|clip| self.clips.get(clip));
        let velocity = clip.map_or(Vec3::ZERO, |clip| clip.velocity(&self.clips));
        self.placement.transform_vector3(velocity).with_y(0.0) * -elapsed as f32
    }

    /// Whether a clip is a procedural walk that only swings its legs, and does not mean to plant its feet.
    pub(crate) fn only_swings_legs(&self, moment: Moment) -> bool {
        let walk = moment.clip_id().and_then(|clip| self.clips[clip].walk(&self.clips));
        walk.is_some_and(|walk| !matches!(&walk.driver, Driver::Body(body) if body.is_planted()))
    }
}

impl SceneClip {
    /// The procedural walk whose speed the clip goes at. A layer goes as fast as what it lies on.
    fn walk<'a>(&'a self, clips: &'a [Self]) -> Option<&'a Generator> {
        if let Some(generator) = self.generator() {
            return if generator.velocity == Vec3::ZERO { clips[generator.base?].walk(clips) } else { Some(generator) };
        }
        // A crossfade has no one speed.
        let blend = self.blend().filter(|blend| blend.kind != BlendKind::Crossfade)?;
        clips[blend.base].walk(clips).or_else(|| clips[blend.clip].walk(clips))
    }

    /// How fast a walk on the spot stands for, in the model's space.
    pub(super) fn velocity(&self, clips: &[Self]) -> Vec3 {
        self.walk(clips).map_or(Vec3::ZERO, |walk| walk.velocity)
    }

    /// The file that the clip, or the take that it is cut from, was added from.
    pub fn added_file<'a>(&'a self, clips: &'a [Self]) -> Option<&'a Arc<AddedFile>> {
        match &self.origin {
            ClipOrigin::Added { file, .. } => Some(file),
            ClipOrigin::Cut { take, .. } => clips[*take].added_file(clips),
            _ => None,
        }
    }
}
