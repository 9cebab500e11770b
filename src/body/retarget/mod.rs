//! Playing one humanoid's clips on another, whatever their names, axes, rest poses and proportions.
//!
//! Each bone of the character takes its partner's turn away from a pose that the two have in common (`alignment`,
//! `plan`). The hips travel in proportion to the legs. Then the feet are put back on the floor (`feet`). The source's
//! other contacts (`touching`) become goals for the solver: those with the floor (`floor`), and then those of the hands,
//! which also stay out of the body (`arms`). The result is ordinary keys (`keys`).

mod alignment;
mod arms;
mod beside;
mod carried;
mod feet;
mod floor;
mod following;
mod keys;
mod method;
mod pairing;
mod plan;
mod source;
#[cfg(test)]
mod tests;
mod touching;
mod toy;
mod twins;

use std::sync::Arc;

use glam::Vec3;

use self::alignment::Alignment;
pub(crate) use self::carried::{CarriedContact, Release};
use self::feet::{Footing, Gait};
pub(crate) use self::following::with_followers;
pub(crate) use self::method::{Method, is_one_rig, missing_roles};
use self::pairing::Pairing;
use self::plan::Plan;
use self::source::Reading;
use self::toy::Moderation;
use crate::anim::rebind::Rebind;
use crate::asset::{Clip, NodeId, Property, Track};
use crate::body::anatomy::{Side, Sole};
use crate::body::character::Character;
use crate::body::posture::{Physique, Posture};

/// Keys are at least this many to a second, on the source's own frames where it has as many.
const LEAST_RATE: f64 = 30.0;
/// Times that are less than this share of a frame apart are one.
const SAME_FRAME: f64 = 0.05;
/// The most poses of single bones that one clip is worked out in. A longer clip gets fewer keys to a second.
const MOST_BONE_POSES: f64 = 8e6;

/// What is a matter of taste.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Taste {
    /// Degrees by which the arms are held further from the body.
    pub arm_spacing: f32,
    /// A factor on steps and travel.
    pub stride: f32,
    /// From 0, where feet go as the legs swing, to 1, where they stay planted.
    pub planting: f32,
    /// Whether contacts are left to fall where the angles put them.
    pub is_as_authored: bool,
}

impl Default for Taste {
    fn default() -> Self {
        Self { arm_spacing: 0.0, stride: 1.0, planting: 1.0, is_as_authored: false }
    }
}

/// A clip as keys of the character, and the source's contacts.
pub(crate) struct Retargeted {
    pub clip: Clip,
    pub contacts: Vec<CarriedContact>,
}

/// All that is worked out once for a source and a character.
#[derive(Debug)]
pub(crate) struct Retargeter {
    source: Physique,
    target: Physique,
    source_soles: [Sole; 2],
    target_soles: [Sole; 2],
    plan: Plan,
    moderation: Moderation,
    /// Which way the character's knees and elbows go when it bends them from standing.
    knee_directions: [Vec3; 2],
    elbow_directions: [Vec3; 2],
    /// Whether the two are one rig at two sizes, so that no limb needs correcting.
    is_same_build: bool,
    /// Whether their flesh is alike too, as far as it is known, so that all contacts carry over by themselves.
    is_same_body: bool,
}

impl Retargeter {
    /// `None` unless both are humanoids.
    pub fn new(source: &Arc<Character>, target: &Arc<Character>) -> Option<Self> {
        let source = Physique::of_humanoid(source)?;
        let target = Physique::of_humanoid(target)?;
        let pairing = Pairing::new(&source, &target);
        let alignments = &pairing.alignments;
        let standing = |bone: NodeId, common: Vec3| alignments[1].0[bone].conjugate() * common;
        Some(Self {
            knee_directions: Side::BOTH.map(|side| standing(target.leg(side).upper, Vec3::Z)),
            elbow_directions: Side::BOTH.map(|side| standing(target.arm(side).upper, Vec3::NEG_Z)),
            source_soles: soles(&source, &alignments[0]),
            target_soles: soles(&target, &alignments[1]),
            plan: Plan::new(&pairing),
            moderation: Moderation::new(&source, &target),
            is_same_build: pairing.twins.is_some(),
            is_same_body: pairing.twins.is_some() && source.solids().are_like(target.solids()),
            source,
            target,
        })
    }

    /// How many times as long the character's legs are as the source's.
    pub fn scale(&self) -> f32 {
        self.target.leg_length / self.source.leg_length
    }

    /// One of the source's clips as keys of the character. It lasts exactly as long.
    pub fn clip(&self, clip: &Arc<Clip>, taste: Taste, releases: &[Release]) -> Retargeted {
        let mut retargeted = self.bones(clip, taste, releases, Footing::AsSource);
        retargeted.clip.tracks.extend(self.morph_tracks(clip));
        retargeted
    }

    fn bones(&self, clip: &Arc<Clip>, taste: Taste, releases: &[Release], footing: Footing) -> Retargeted {
        let times = self.key_times(clip);
        let reading = Reading::new(&self.source, &self.source_soles, clip, &times);
        let floor = if self.is_same_build { reading.stated_floor(&self.source) } else { reading.floor(&self.source) };
        let is_toy_walk =
            self.moderation.share > 0.0 && !taste.is_as_authored && feet::is_walk(&self.source, &reading, floor);
        let shortening = if is_toy_walk { self.moderation.stride(&self.source, &reading.postures) } else { 1.0 };
        let taste = Taste { stride: taste.stride * shortening, ..taste };
        let bodies = [&self.source, &self.target];
        let swing = |stretches: bool| -> Vec<Posture> {
            let hips = |source: &Posture| self.hips_for(source, &reading, floor, taste.stride);
            reading.postures.iter().map(|source| self.plan.pose(bodies, source, hips(source), stretches)).collect()
        };
        let mut swung = swing(false);
        if reading
            .postures
            .iter()
            .zip(&swung)
            .any(|(source, posture)| self.plan.needs_stretching(bodies, source, posture))
        {
            swung = swing(true);
        }

        let mut postures = swung.clone();
        let mut contacts = Vec::new();
        let needs_planting = !self.is_same_build || taste.stride != 1.0 || footing == Footing::Firm;
        if needs_planting && !taste.is_as_authored {
            let gait = Gait { footing, calming: if is_toy_walk { self.moderation.share } else { 0.0 }, releases };
            let steps = feet::plant(self, &reading, floor, taste, gait, &mut postures);
            contacts.extend(steps.iter().map(|step| CarriedContact::new(step, &times, releases, 0.0)));
        }
        let spacings = Side::BOTH.map(|side| {
            let of_toy = if is_toy_walk { self.moderation.arm_spacing(&self.target, &postures, side) } else { 0.0 };
            taste.arm_spacing.to_radians() + of_toy
        });
        for posture in &mut postures {
            for side in Side::BOTH.into_iter().filter(|&side| spacings[side as usize] != 0.0) {
                arms::spread(&self.target, posture, side, spacings[side as usize]);
            }
        }
        self.plan.finish(&self.target, &mut postures, &swung);
        if (!self.is_same_body || taste.arm_spacing != 0.0) && !taste.is_as_authored {
            contacts.extend(touching::carry_over(self, &reading, floor, taste.stride, releases, &mut postures));
            // The twist bones take their share of what the solver has turned.
            swung.clone_from(&postures);
            self.plan.finish(&self.target, &mut postures, &swung);
        }
        let tracks = keys::tracks(&self.target, &postures, times.into());
        Retargeted {
            clip: Clip { name: clip.name.clone(), start: clip.start, duration: clip.duration, tracks },
            contacts,
        }
    }

    /// The source's frames, or parts of them, and the times of any keys that lie between those.
    fn key_times(&self, clip: &Clip) -> Vec<f32> {
        let duration = clip.duration;
        let file = self.source.character.model.frame_rate;
        let own_rate = file.keyed_at.unwrap_or(file.rate.fps);
        // A foot that hangs from the root goes straight from key to key, while its leg swings in an arc.
        let leg = self.target.leg(Side::Left);
        let least_rate =
            if self.target.asset().is_within(leg.last(), leg.upper) { LEAST_RATE } else { 3.0 * LEAST_RATE };
        let most_keys = MOST_BONE_POSES / (self.source.places.len() + self.target.places.len()) as f64;
        let rate = (own_rate * (least_rate / own_rate - 0.01).ceil().max(1.0)).min(most_keys / duration);
        // The last step may be short, but not so short that rounding decides it.
        let steps = (duration * rate - SAME_FRAME).ceil().max(0.0) as usize;
        let mut times: Vec<f32> = (0..steps).map(|step| (step as f64 / rate) as f32).chain([duration as f32]).collect();

        let densest = clip.tracks.iter().map(|track| &track.times).max_by_key(|times| times.len());
        let is_between = |&&time: &&f32| {
            let frame = f64::from(time) * rate;
            (frame - frame.round()).abs() > SAME_FRAME && frame > 0.0 && frame < duration * rate - SAME_FRAME
        };
        let between: Vec<f32> =
            densest.into_iter().flat_map(|times| times.iter()).filter(is_between).copied().collect();
        if ((times.len() + between.len()) as f64) < most_keys {
            times.extend(between);
            times.sort_by(f32::total_cmp);
            times.dedup();
        }
        times
    }

    /// Where the point between the character's hip joints goes.
    fn hips_for(&self, source: &Posture, reading: &Reading, floor: f32, stride: f32) -> Vec3 {
        let hips = match self.is_same_build {
            // The thighs of some rigs slide on the pelvis, and then do so on its twin too.
            true => self.source.carried(source, self.source.hips, self.source.standing_hip_centre()),
            false => self.source.hip_centre(source),
        };
        let travel = (hips - reading.origin).with_y(0.0) * self.scale() * stride;
        let rise = hips.y - floor - self.source_soles[0].ankle_height;
        let height = match self.is_same_build {
            true => (hips.y - floor) * self.scale(),
            false => self.target_soles[0].ankle_height + rise * self.scale(),
        };
        (self.target.standing_place + travel).with_y(height)
    }

    /// Morph targets have no roles, so they go by name, or by VRM's expressions.
    fn morph_tracks(&self, clip: &Clip) -> Vec<Track> {
        let source = self.source.asset();
        let is_morph = |property: Property| matches!(property, Property::Weights { .. });
        if source.face.drivers.is_empty() && !clip.tracks.iter().any(|track| is_morph(track.property)) {
            return Vec::new();
        }
        let mut tracks = Rebind::new(source, self.target.asset()).clip(clip).tracks;
        tracks.retain(|track| is_morph(track.property));
        tracks
    }
}

fn soles(body: &Physique, alignment: &Alignment) -> [Sole; 2] {
    Side::BOTH.map(|side| {
        let leg = &body.anatomy().legs[side as usize];
        body.anatomy().levelled_sole(body.asset(), leg, alignment.0[leg.limb.last()])
    })
}

/// A humanoid's own clip, with its feet held still on the floor wherever they are down. `None` for any other body.
pub(crate) fn planted(character: &Arc<Character>, clip: &Arc<Clip>) -> Option<Clip> {
    let retargeter = Retargeter::new(character, character)?;
    let body = &retargeter.target;
    let legs = Side::BOTH.map(|side| body.leg(side));
    let is_corrected = |track: &Track| {
        let is_of_leg = legs.iter().any(|leg| [Some(leg.upper), leg.lower, leg.end].contains(&Some(track.node)));
        (is_of_leg || track.node == body.hips) && matches!(track.property, Property::Translation | Property::Rotation)
    };
    let mut tracks: Vec<Track> = clip.tracks.iter().filter(|track| !is_corrected(track)).cloned().collect();
    tracks.extend(
        retargeter.bones(clip, Taste::default(), &[], Footing::Firm).clip.tracks.into_iter().filter(is_corrected),
    );
    Some(Clip { name: clip.name.clone(), start: clip.start, duration: clip.duration, tracks })
}
