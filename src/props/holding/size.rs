//! How large a prop should be for a character.

use std::ops::RangeInclusive;

use super::fist::THICKEST_HANDLE;
use super::{Fist, Holder};
use crate::props::shape::{Kind, PERSON_HEIGHT, PropShape};

/// From the wrist to the knuckles of a person of [`PERSON_HEIGHT`], in metres.
const PERSON_PALM: f32 = 0.095;
/// Hands up to this much larger than that are still a person's.
const LARGE_HAND: f32 = 1.15;
/// A prop within this factor of the size that it would be given keeps its own.
const LEEWAY: f32 = 2.0;
const SHIELD_LEEWAY: f32 = 1.7;
/// A handle that is too thick shrinks its prop, but to no less than this share.
const MOST_SHRINKING: f32 = 0.72;

/// What matters of a character for the size of its props, in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizing {
    height: f32,
    palm: f32,
    thickest_handle: f32,
}

impl Sizing {
    /// For no character in particular.
    pub const PERSON: Self =
        Self { height: PERSON_HEIGHT, palm: PERSON_PALM, thickest_handle: THICKEST_HANDLE * PERSON_PALM };

    /// `metres` is the size of one unit of the character's model.
    pub fn new(holder: Holder, fist: Option<&Fist>, metres: f32) -> Self {
        let height = (holder.anatomy.height * metres).max(1e-6);
        let usual = height / PERSON_HEIGHT;
        Self {
            height,
            palm: fist.map_or(usual * PERSON_PALM, |fist| fist.palm * metres),
            thickest_handle: fist.map_or(usual * Self::PERSON.thickest_handle, |fist| fist.thickest_handle() * metres),
        }
    }

    /// How much larger the hands are than a person's of this height. A cartoon's props are larger too.
    fn exaggeration(&self) -> f32 {
        ((self.palm / self.height) / (LARGE_HAND * PERSON_PALM / PERSON_HEIGHT)).clamp(1.0, 3.0)
    }

    /// The lengths that such a thing could have in this character's hands.
    pub fn believable(&self, kind: Kind) -> RangeInclusive<f32> {
        let sizes = kind.life_sizes();
        let stature = self.height / PERSON_HEIGHT;
        // What is small follows the hand, and what is long follows the body.
        let power = if matches!(kind, Kind::Pistol | Kind::Other) { 1.0 } else { 0.35 };
        sizes.start() * stature..=sizes.end() * stature * self.exaggeration().powf(power)
    }

    /// If at this scale the handle is far too thick to close on: the factor that would make it snug.
    pub fn shrinking(&self, shape: &PropShape, scale: f32) -> Option<f32> {
        let thickness = shape.girth * scale / self.thickest_handle;
        (thickness > 1.5).then(|| 0.68 / thickness)
    }

    /// Metres for each unit of the prop's model. It is 1 if the prop's own size is plausible.
    pub fn scale(&self, shape: &PropShape) -> f32 {
        let believable = self.believable(shape.kind);
        let power = match shape.kind {
            Kind::Pistol | Kind::Other => 0.8,
            Kind::Pole | Kind::Bow => 0.0,
            _ => 0.4,
        };
        let suitable = shape.life_size * self.height / PERSON_HEIGHT * self.exaggeration().powf(power);
        // A shield that is twice as long covers four times as much.
        let leeway = if shape.kind == Kind::Shield { SHIELD_LEEWAY } else { LEEWAY * self.exaggeration().sqrt() };
        let is_plausible = believable.contains(&shape.length)
            && (suitable / LEEWAY..=suitable * leeway).contains(&shape.length)
            && shape.girth <= 1.1 * self.thickest_handle;
        if is_plausible {
            return 1.0;
        }
        let closable = self.thickest_handle * shape.length / shape.girth;
        let length = suitable.min(closable.max(MOST_SHRINKING * suitable));
        length.clamp(1.05 * believable.start(), 0.95 * believable.end()) / shape.length
    }
}
