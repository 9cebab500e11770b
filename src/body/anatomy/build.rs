//! How large a body and its hands are, beside an ordinary person's.

use super::fist::THICKEST_HANDLE;
use super::person::{PERSON_HEIGHT, PERSON_PALM};
use super::{Anatomy, Fist, Side};
use crate::asset::Asset;

/// In metres, from a shoulder to the middle of its fist.
const PERSON_REACH: f32 = 0.63;
/// In metres above the floor.
const PERSON_SHOULDERS: f32 = 1.47;
/// Hands up to this much larger than that are still a person's.
const LARGE_HAND: f32 = 1.15;
const MOST_EXAGGERATION: f32 = 3.0;

/// In metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Build {
    height: f32,
    palm: f32,
    /// The thickest handle that the hand closes on.
    pub thickest_handle: f32,
    /// From the shoulder to the middle of the fist.
    pub reach: f32,
    /// How high the shoulders are.
    pub shoulders: f32,
}

impl Build {
    pub const PERSON: Self = Self {
        height: PERSON_HEIGHT,
        palm: PERSON_PALM,
        thickest_handle: THICKEST_HANDLE * PERSON_PALM,
        reach: PERSON_REACH,
        shoulders: PERSON_SHOULDERS,
    };

    /// Goes by the hand on one side. `metres` is the size of one unit of the model.
    pub fn new(asset: &Asset, anatomy: &Anatomy, side: Side, metres: f32) -> Self {
        let height = (anatomy.height * metres).max(1e-6);
        let stature = height / PERSON_HEIGHT;
        let fist = anatomy.fist(asset, side);
        let shoulder = anatomy.arm(side).map(|arm| anatomy.world.position(arm.upper));
        let reach =
            shoulder.zip(fist.as_ref()).map(|(shoulder, fist)| shoulder.distance(fist.frame.translation.into()));
        let on_its_legs = shoulder.filter(|_| anatomy.roles.is_some());
        let measure = |own: Option<f32>, of_person: f32| own.map_or(stature * of_person, |own| own * metres);
        Self {
            height,
            palm: measure(fist.as_ref().map(|fist| fist.palm), Self::PERSON.palm),
            thickest_handle: measure(fist.as_ref().map(Fist::thickest_handle), Self::PERSON.thickest_handle),
            reach: measure(reach, PERSON_REACH),
            shoulders: measure(on_its_legs.map(|shoulder| shoulder.dot(anatomy.up) - anatomy.floor), PERSON_SHOULDERS),
        }
    }

    /// How many times a person's height it has.
    pub fn stature(&self) -> f32 {
        self.height / PERSON_HEIGHT
    }

    /// How much larger the hands are than those of a person of this height, as a cartoon's are. At least 1.
    pub fn exaggeration(&self) -> f32 {
        (self.palm / (LARGE_HAND * PERSON_PALM * self.stature())).clamp(1.0, MOST_EXAGGERATION)
    }
}
