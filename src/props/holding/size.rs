//! How large a prop should be for a character.
//!
//! Every prop has a length in life, for an ordinary person, and one factor turns all of those into this character's.
//! That keeps its props in proportion to each other.

use std::ops::RangeInclusive;

use crate::body::anatomy::Build;
use crate::props::shape::{Hold, Kind, PropShape};

/// How far props grow with outsize hands, from 0 for not at all to 1 for as much as the hands.
const FOLLOWING_HANDS: f32 = 0.4;
/// A model of which a person's is at most this many times as long is taken to have been made to scale.
const MOST_UNDERSIZE: f32 = 2.0;
/// A model that is within this factor of the length that it would be given is left as it is.
const NEAR_ENOUGH: f32 = 1.15;
/// A model was made for this very character if it has these shares of the length that its proportions suggest. The
/// second grows with outsize hands up to the third, since a cartoon's props are drawn more freely.
const MADE_FOR_IT: [f32; 3] = [0.8, 1.33, 2.1];
/// In metres for a person: no longer gun was made for a character, whatever its hands.
const LONGEST_GUN: f32 = 1.6;
/// A handle may be this many times as thick as the thickest that fingers close on.
const HANDLE_LEEWAY: f32 = 1.1;
/// How far a stock may go back from its grip, as a share of the arm's reach.
const LONGEST_STOCK: f32 = 0.7;
/// How high a shield may be, as a share of the height of the shoulders.
const HIGHEST_SHIELD: f32 = 0.95;
/// A handle that is too thick, or a want of room, shrinks a prop, but to no less than this share.
const MOST_SHRINKING: f32 = 0.72;

/// What is said of a prop's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    /// Nothing, so it follows from the model. `unit` is the metres that one unit of that was meant to be.
    Unstated { unit: f32 },
    /// Its length in metres for a person of 1.8 m.
    Life(f32),
    /// Its length in metres on every character.
    Length(f32),
}

/// The sizes of props that suit one character.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizing(pub Build);

impl Sizing {
    /// For no character in particular.
    pub const PERSON: Self = Self(Build::PERSON);

    /// How many times a person's props its own are.
    fn factor(&self) -> f32 {
        self.0.stature() * self.0.exaggeration().powf(FOLLOWING_HANDS)
    }

    /// The lengths that such a thing could have in this character's hands.
    pub fn believable(&self, kind: Kind) -> RangeInclusive<f32> {
        let sizes = kind.life_sizes();
        let stature = self.0.stature();
        sizes.start() * stature..=sizes.end() * stature * self.0.exaggeration().powf(kind.traits().follows_hand)
    }

    /// If at this scale the handle is far too thick to close on: the factor that would make it snug.
    pub fn shrinking(&self, shape: &PropShape, scale: f32) -> Option<f32> {
        let thickness = shape.girth * scale / self.0.thickest_handle;
        (thickness > 1.5).then(|| 0.68 / thickness)
    }

    /// Metres for each unit of the prop's model.
    pub fn scale(&self, shape: &PropShape, size: Size) -> f32 {
        match size {
            Size::Length(metres) => metres / shape.length,
            Size::Life(metres) => metres * self.factor() / shape.length,
            Size::Unstated { unit } if self.was_made_for_it(shape, unit) => unit,
            Size::Unstated { unit } => {
                let scale = self.with_room(shape, self.length_in_life(shape, unit) * self.factor() / shape.length);
                if (scale / unit).max(unit / scale) < NEAR_ENOUGH && self.closes_on(shape, unit) { unit } else { scale }
            }
        }
    }

    /// The scale, or a smaller one if a gun's stock would then be too long for the arm, or a shield too high for the chin.
    fn with_room(&self, shape: &PropShape, scale: f32) -> f32 {
        let largest = match shape.stock {
            Some(stock) => LONGEST_STOCK * self.0.reach / (shape.grip - stock).dot(shape.front).max(f32::EPSILON),
            None if shape.is_shield() => HIGHEST_SHIELD * self.0.shoulders / shape.length,
            None => return scale,
        };
        let smallest = self.believable(shape.kind).start() / shape.length;
        scale.min(largest.max(MOST_SHRINKING * scale).max(1.05 * smallest))
    }

    fn closes_on(&self, shape: &PropShape, scale: f32) -> bool {
        shape.girth * scale <= HANDLE_LEEWAY * self.0.thickest_handle
    }

    fn was_made_for_it(&self, shape: &PropShape, unit: f32) -> bool {
        let [least, most, most_of_all] = MADE_FOR_IT;
        // However large the hand, a shield has to fit between the floor and the chin.
        let freedom = if shape.kind.hold() == Hold::Shield { 1.0 } else { self.0.exaggeration() };
        let shares = least..=(most * freedom).min(most_of_all);
        let modelled = shape.length * unit;
        // What suits a person was not made for one who is much larger, though its length may pass.
        let is_outgrown = self.factor() > most && Self::suits_a_person(shape, unit);
        !is_outgrown
            && shares.contains(&(modelled / (shape.life_size * self.factor())))
            && self.believable(shape.kind).contains(&modelled)
            && (!shape.kind.is_gun() || modelled < LONGEST_GUN * self.0.stature())
            && self.closes_on(shape, unit)
    }

    /// Whether a model's length is plausible for a person, who could also close a hand on it.
    fn suits_a_person(shape: &PropShape, unit: f32) -> bool {
        let modelled = shape.length * unit;
        let plausible = shape.life_size / MOST_UNDERSIZE..=shape.life_size * shape.kind.traits().size_leeway;
        let is_to_scale = shape.kind.life_sizes().contains(&modelled) && plausible.contains(&modelled);
        is_to_scale && Self::PERSON.closes_on(shape, unit)
    }

    /// The model's own length if that is plausible for a person, and else what its proportions and its name suggest.
    fn length_in_life(&self, shape: &PropShape, unit: f32) -> f32 {
        // A hand without fingers would hide a grip that no person could close on.
        if Self::suits_a_person(shape, unit) && self.closes_on(shape, unit * self.factor()) {
            return shape.length * unit;
        }
        let believable = shape.kind.life_sizes();
        let closable = self.0.thickest_handle / self.factor() * shape.length / shape.girth;
        let length = shape.life_size.min(closable.max(MOST_SHRINKING * shape.life_size));
        length.clamp(1.05 * believable.start(), 0.95 * believable.end())
    }
}
