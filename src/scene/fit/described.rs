//! A prop as its shape, its prop file and its scene describe it together.

use std::path::Path;
use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};
use indexmap::IndexMap;

use super::numbers::{angles, in_model, significant};
use crate::base::diagnostic::Result;
use crate::base::math::Stretch;
use crate::body::anatomy::Side;
use crate::props::holding::{Gear, Held};
use crate::props::shape::{Doubt, Kind, PropShape};
use crate::scene::Library;
use crate::scene::document::{Description, Point, Prop, PropFile, WhichHand, rounded, vector};

#[derive(Clone, Debug)]
pub(crate) struct Described {
    pub gear: Arc<Gear>,
    pub shape: PropShape,
    /// In metres, if it is not left to suit the character.
    pub length: Option<f32>,
    pub hand: Option<WhichHand>,
    pub two_handed: Option<bool>,
    pub points: IndexMap<String, Point>,
}

impl Described {
    /// What a scene's prop `use`s, under the scene's own `model` and `kind`.
    pub fn of(prop: &Prop, library: &mut Library) -> Result<Self> {
        let mut description = Self::description_at(prop.file(), library)?;
        let is_other_kind = prop.kind.is_some_and(|kind| description.kind.is_some_and(|own| !own.is_akin_to(kind)));
        if is_other_kind {
            // The file's handle was that of another kind of thing.
            description = Description { length: description.length, ..Description::of_model(&description.model) };
        }
        description.kind = prop.kind.or(description.kind);
        let model = if prop.model.as_os_str().is_empty() { &description.model } else { &prop.model };
        let mut described = Self::new(library.gear(model)?, &description)?;
        if !PropFile::is_prop_file(prop.file()) || is_other_kind {
            described.points = usual_points(&described.shape);
        }
        Ok(described)
    }

    /// What a prop file says, or nothing but the model's path.
    pub fn description_at(path: &Path, library: &mut Library) -> Result<Description> {
        if PropFile::is_prop_file(path) {
            Ok(library.prop_file(path)?.description.clone())
        } else {
            Ok(Description::of_model(path))
        }
    }

    pub fn new(gear: Arc<Gear>, description: &Description) -> Result<Self> {
        let readings = gear.readings()?;
        let likeliest = readings.best(description.kind);
        let direction = |triple| vector(triple).normalize();
        let mut shape = readings.held_at(
            likeliest.kind,
            description.handle.map_or(likeliest.grip, vector),
            description.thumb.map_or(likeliest.thumb, direction),
            description.front.map_or(likeliest.front, direction),
        );
        shape.doubt = match description.sure {
            Some(true) => None,
            Some(false) => Some(likeliest.doubt.unwrap_or(Doubt::Unconfirmed)),
            None => likeliest.doubt.filter(|_| description.handle.is_none()),
        };
        shape.life_size = description.life_size.map_or(shape.life_size, |metres| metres as f32);
        shape.trigger = description.trigger.map(vector).or(shape.trigger);
        if let Some([low, high]) = description.second_hand.map(|ends| ends.map(vector)) {
            shape.second_hand = Some(Stretch { low, high });
        }
        Ok(Self {
            gear,
            shape,
            length: description.length.map(|metres| metres as f32),
            hand: description.hand,
            two_handed: description.two_handed,
            points: description.points.clone(),
        })
    }

    /// The keys of a prop file that says all of this.
    pub fn description(&self) -> Description {
        let shape = &self.shape;
        let point = |point: Vec3| in_model(point, shape.length);
        Description {
            kind: Some(shape.kind),
            sure: shape.doubt.map(|_| false),
            hand: self.hand,
            handle: Some(point(shape.grip)),
            thumb: Some(rounded(shape.thumb, 3)),
            front: Some(rounded(shape.front, 3)),
            life_size: self.length.is_none().then(|| significant(shape.life_size, 3)),
            length: self.length.map(|metres| significant(metres, 4)),
            second_hand: shape.second_hand.map(|stretch| [stretch.low, stretch.high].map(point)),
            two_handed: self.two_handed,
            trigger: shape.trigger.map(point),
            points: self.points.clone(),
            ..Description::of_model(&self.gear.model.path)
        }
    }

    pub fn held(&self) -> Held<'_> {
        Held { shape: &self.shape, surface: self.gear.surface() }
    }

    /// The hand that it belongs in.
    pub fn side(&self) -> Side {
        let usual = if matches!(self.shape.kind, Kind::Bow | Kind::Shield) { Side::Left } else { Side::Right };
        self.hand.map_or(usual, super::side)
    }
}

/// The points that games usually need. Each has +Z along the weapon, away from the hand.
pub(crate) fn usual_points(shape: &PropShape) -> IndexMap<String, Point> {
    let named = match shape.kind {
        Kind::Blade => vec![("blade_base", shape.base), ("blade_tip", shape.tip)],
        Kind::Hafted | Kind::Pole => vec![("head_base", shape.base), ("head_tip", shape.tip)],
        Kind::Pistol => vec![("muzzle", shape.tip)],
        Kind::Rifle => vec![("muzzle", shape.tip), ("stock", shape.stock)],
        Kind::Bow => vec![("arrow_rest", shape.tip)],
        Kind::Shield | Kind::Other => Vec::new(),
    };
    let shoots = shape.kind.is_gun() || shape.kind == Kind::Bow;
    let [y, z] = if shoots { [shape.top(), shape.front] } else { [shape.side().cross(shape.thumb), shape.thumb] };
    let rotation = angles(Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize());
    let point = |(name, place): (&str, Option<Vec3>)| {
        let translation = in_model(place?, shape.length);
        Some((name.to_owned(), Point { translation, rotation, trail: name.ends_with("tip") }))
    };
    named.into_iter().filter_map(point).collect()
}
