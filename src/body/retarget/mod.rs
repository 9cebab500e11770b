//! Playing one humanoid's clips on another, whatever their names, axes, rest poses and proportions.
//!
//! Each bone of the character takes its partner's turn away from a pose that the two have in common (`alignment`,
//! `plan`). The hips travel in proportion to the legs. Then the feet are put back on the floor (`feet`). The source's
//! other contacts (`touching`) become goals for the solver: those with the floor (`floor`), and then those of the hands,
//! which also stay out of the body (`arms`). The result is ordinary keys (`keys`). Animals have a way of their own (`quadruped`),
//! and so have rigs that are only arms (`arms_alone`).

mod alignment;
mod arms;
mod arms_alone;
mod beside;
mod carried;
mod feet;
mod floor;
mod following;
mod hanging;
mod keys;
mod landing;
mod method;
mod pairing;
mod plan;
mod quadruped;
mod retargeter;
mod source;
mod sparse;
mod straining;
#[cfg(test)]
mod tests;
mod times;
mod touching;
mod toy;
mod transfer;
mod twins;
mod weapon_bone;

use std::sync::Arc;

use glam::Vec3;

pub(crate) use self::carried::{CarriedContact, Release};
use self::feet::{Footing, Gait};
pub(crate) use self::following::with_followers;
pub(crate) use self::method::{Method, missing_roles};
pub(crate) use self::retargeter::{Retargeter, Tuning};
use self::source::Reading;
use self::touching::Carrying;
pub(crate) use self::transfer::Transfer;
pub(crate) use self::weapon_bone::WeaponMotion;
use crate::asset::{Clip, Property, Track};
use crate::body::anatomy::Side;
use crate::body::character::Character;
use crate::body::posture::Posture;

/// A clip as keys of the character, and the source's contacts.
pub(crate) struct Retargeted {
    pub clip: Clip,
    pub contacts: Vec<CarriedContact>,
}

impl Retargeter {
    /// One of the source's clips as keys of the character. It lasts exactly as long.
    pub fn clip(&self, clip: &Arc<Clip>, tuning: Tuning, releases: &[Release]) -> Retargeted {
        let mut retargeted = self.bones(clip, tuning, releases, Footing::AsSource);
        retargeted.clip.tracks.extend(keys::morph_tracks(self.source.asset(), self.target.asset(), clip));
        retargeted
    }

    fn bones(&self, clip: &Arc<Clip>, tuning: Tuning, releases: &[Release], footing: Footing) -> Retargeted {
        let times = times::of_keys(&self.source, &self.target, clip);
        let reading = Reading::new(&self.source, &self.source_soles, clip, &times);
        let floor = if self.is_same_build { reading.stated_floor(&self.source) } else { reading.floor(&self.source) };
        let is_toned_down = self.source.is_toy() && self.moderation.share > 0.0 && !tuning.is_as_authored;
        let is_toy_walk = is_toned_down && feet::is_walk(&self.source, &reading, floor);
        let shortening = if is_toy_walk { self.moderation.stride(&self.source, &reading.postures) } else { 1.0 };
        let tuning = Tuning { stride: tuning.stride * shortening, ..tuning };
        let bodies = [&self.source, &self.target];
        let swing = |stretches: bool| -> Vec<Posture> {
            let hips = |source: &Posture| self.hips_for(source, &reading, floor, tuning.stride);
            let pose = |source: &Posture| {
                let mut posture = self.plan.pose(bodies, source, Some(hips(source)), stretches);
                self.plan.shift_root(&self.target, &mut posture, self.root_shift(source, &reading, tuning.stride));
                posture
            };
            reading.postures.iter().map(pose).collect()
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
        let needs_planting = !self.is_same_build || tuning.stride != 1.0 || footing == Footing::Firm;
        if needs_planting && !tuning.is_as_authored {
            let gait = Gait { footing, calming: if is_toy_walk { self.moderation.share } else { 0.0 }, releases };
            let steps = feet::plant(self, &reading, floor, tuning, gait, &mut postures);
            contacts.extend(steps.iter().map(|step| CarriedContact::new(step, &times, releases, 0.0)));
        }
        let spacings = Side::BOTH.map(|side| {
            let of_toy = if is_toy_walk { self.moderation.arm_spacing(&self.target, &postures, side) } else { 0.0 };
            tuning.arm_spacing.to_radians() + of_toy
        });
        for posture in &mut postures {
            for side in Side::BOTH.into_iter().filter(|&side| spacings[side as usize] != 0.0) {
                arms::spread(&self.target, posture, side, spacings[side as usize]);
            }
        }
        self.plan.finish(&self.target, &mut postures, &swung);
        if (!self.is_same_body || tuning.arm_spacing != 0.0) && !tuning.is_as_authored {
            let carrying =
                Carrying { retargeter: self, reading: &reading, floor, stride: tuning.stride, releases, plain: &swung };
            contacts.extend(touching::carry_over(carrying, &mut postures));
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

    /// What keeps the root under hips whose steps are longer or shorter, or whose start was brought to the character.
    fn root_shift(&self, source: &Posture, reading: &Reading, stride: f32) -> Vec3 {
        let Some(root) = self.source.anatomy().roots(self.source.asset()).next() else { return Vec3::ZERO };
        let travel = (source.places[root] - self.source.places[root]).with_y(0.0);
        let start = reading.postures[0].places[root] - self.source.places[root];
        let is_brought_back = reading.origin != self.source.standing_place;
        let setback = if is_brought_back { start.with_y(0.0) } else { Vec3::ZERO };
        ((travel - setback) * stride - travel) * self.scale()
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
        retargeter.bones(clip, Tuning::default(), &[], Footing::Firm).clip.tracks.into_iter().filter(is_corrected),
    );
    Some(Clip { name: clip.name.clone(), start: clip.start, duration: clip.duration, tracks })
}
