//! A prop as its shape, its prop file and its scene describe it together.

use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use indexmap::IndexMap;

use super::numbers::{fine_angles, in_model, significant};
use super::recorded::{self, Mismatch};
use crate::base::diagnostic::Result;
use crate::base::math::{Stretch, laid};
use crate::body::anatomy::Side;
use crate::props::holding::{Held, Size, Sizing};
use crate::props::shape::{Doubt, Feature, PropShape};
use crate::props::{Change, PropGeometry};
use crate::scene::Library;
use crate::scene::document::{Description, Point, Prop, PropFile, Triple, WhichHand, rounded, vector};

#[derive(Clone, Debug)]
pub(crate) struct Described {
    pub geometry: Arc<PropGeometry>,
    /// The patterns for the meshes that `geometry` is without.
    pub hide: Vec<String>,
    pub shape: PropShape,
    pub size: Size,
    pub hand: Option<WhichHand>,
    pub two_handed: Option<bool>,
    pub points: IndexMap<String, Point>,
    /// How its model differs from the one that its prop file describes.
    pub mismatch: Option<Mismatch>,
}

impl Described {
    /// What a scene's prop `use`s, under the scene's own `model`, `kind` and `sure`.
    pub fn of(prop: &Prop, library: &mut Library) -> Result<Self> {
        let mut description = Self::description_at(prop.file(), library)?;
        let is_other_kind = prop.kind.is_some_and(|kind| description.kind.is_some_and(|own| !own.is_akin_to(kind)));
        if is_other_kind {
            // The file's handle was that of another kind of thing.
            let Description { model, hide, length, .. } = description;
            description = Description { hide, length, ..Description::of_model(&model) };
        }
        description.hide = prop.hide.clone().unwrap_or(description.hide);
        description.kind = prop.kind.or(description.kind);
        description.sure = prop.sure.or(description.sure);
        let is_other_model = !prop.model.as_os_str().is_empty() && prop.model != description.model;
        let model = if is_other_model { &prop.model } else { &description.model };
        let geometry = library.prop_geometry_without(model, &description.hide)?;
        let whole = library.prop_geometry(model)?;
        if !PropFile::is_prop_file(prop.file()) || is_other_kind {
            let described = Self::new(geometry, &description)?;
            return Ok(Self { points: usual_points(&described.shape), ..described });
        }
        // A scene may lend one prop file to a variant of its model, on purpose.
        let change = description.shape.as_ref().map(recorded::landmarks).map(|landmarks| {
            // Hiding a mesh does not change the model that was described with it.
            let is_unchanged = !description.hide.is_empty() && matches!(whole.change_since(&landmarks), Change::None);
            if is_unchanged { Change::None } else { geometry.change_since(&landmarks) }
        });
        match change {
            Some(Change::None) => Self::new(geometry, &description),
            Some(Change::Moved(new_from_old)) => {
                let followed = Self::followed(geometry, description, new_from_old)?;
                Ok(Self { mismatch: (!is_other_model).then_some(Mismatch::Followed), ..followed })
            }
            Some(Change::AroundHandle) if !is_other_model => {
                Self::read_anew(geometry, &description, Mismatch::Reshaped)
            }
            Some(Change::Remodelled) if !is_other_model => {
                let Description { format, model, hide, kind, hand, life_size, length, two_handed, points, .. } =
                    description;
                let timeless = Description {
                    format,
                    model,
                    hide,
                    kind,
                    hand,
                    life_size,
                    length,
                    two_handed,
                    points,
                    ..Default::default()
                };
                Self::read_anew(geometry, &timeless, Mismatch::Remodelled)
            }
            _ => Self::unrecorded(geometry, &description),
        }
    }

    /// A prop whose model has another origin, axes or unit than it was described in.
    fn followed(geometry: Arc<PropGeometry>, mut description: Description, new_from_old: Affine3A) -> Result<Self> {
        recorded::follow(&mut description, new_from_old, geometry.surface().bounds().diagonal());
        let mut described = Self::new(geometry, &description)?;
        if let Size::Unstated { unit } = &mut described.size {
            *unit = significant(new_from_old.matrix3.x_axis.length().recip(), 3) as f32;
        }
        Ok(described)
    }

    /// A prop whose model has another shape than was described. The usual points are found on it again.
    fn read_anew(geometry: Arc<PropGeometry>, description: &Description, mismatch: Mismatch) -> Result<Self> {
        let mut described = Self::new(geometry, description)?;
        for (name, usual) in usual_points(&described.shape) {
            described.points.entry(name).and_modify(|point| *point = Point { trail: point.trail, ..usual });
        }
        Ok(described.with_mismatch(Some(mismatch)))
    }

    /// A prop whose file does not say what shape it describes. Its numbers count, whatever speaks against them.
    fn unrecorded(geometry: Arc<PropGeometry>, description: &Description) -> Result<Self> {
        let described = Self::new(geometry, description)?;
        let likeliest = described.geometry.readings()?.best(description.kind);
        let mismatch = recorded::mismatch_of_unrecorded(description, described.held(), &likeliest);
        Ok(described.with_mismatch(mismatch))
    }

    fn with_mismatch(mut self, mismatch: Option<Mismatch>) -> Self {
        if mismatch.is_some_and(Mismatch::is_doubtful) {
            self.shape.doubt = Some(Doubt::Outdated);
        }
        Self { mismatch, ..self }
    }

    /// What a prop file says, or nothing but the model's path.
    fn description_at(path: &Path, library: &mut Library) -> Result<Description> {
        if PropFile::is_prop_file(path) {
            Ok(library.prop_file(path)?.description.clone())
        } else {
            Ok(Description::of_model(path))
        }
    }

    pub fn new(geometry: Arc<PropGeometry>, description: &Description) -> Result<Self> {
        let readings = geometry.readings()?;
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
            // A stretch that the user has chosen goes before a second grip.
            let is_as_read = |read: Stretch| read.low.distance(low) + read.high.distance(high) < 0.01 * shape.length;
            shape.foregrip = shape.foregrip.filter(|_| shape.second_hand.is_some_and(is_as_read));
            shape.second_hand = Some(Stretch { low, high });
        }
        Ok(Self {
            geometry,
            hide: description.hide.clone(),
            shape,
            size: match (description.length, description.life_size) {
                (Some(metres), _) => Size::Length(metres as f32),
                (None, Some(metres)) => Size::Life(metres as f32),
                (None, None) => Size::Unstated { unit: 1.0 },
            },
            mismatch: None,
            hand: description.hand,
            two_handed: description.two_handed,
            points: description.points.clone(),
        })
    }

    /// The keys of a prop file that says all of this. A size that was only guessed is left to be guessed again.
    pub fn description(&self) -> Description {
        let shape = &self.shape;
        let point = |point: Vec3| in_model(point, shape.length);
        let (life_size, length) = match self.size {
            Size::Unstated { unit: 1.0 } => (None, None),
            // The model no longer says how large it was meant to be.
            Size::Unstated { .. } => (Some(shape.length * Sizing::PERSON.scale(shape, self.size)), None),
            Size::Life(metres) => (Some(metres), None),
            Size::Length(metres) => (None, Some(metres)),
        };
        Description {
            hide: self.hide.clone(),
            kind: Some(shape.kind),
            sure: shape.doubt.map(|_| false),
            hand: self.hand,
            handle: Some(point(shape.grip)),
            thumb: Some(rounded(shape.thumb, 4)),
            front: Some(rounded(shape.front, 4)),
            life_size: life_size.map(|metres| significant(metres, 4)),
            length: length.map(|metres| significant(metres, 4)),
            second_hand: shape.second_hand.map(|stretch| [stretch.low, stretch.high].map(point)),
            two_handed: self.two_handed,
            trigger: shape.trigger.map(point),
            points: self.points.clone(),
            shape: recorded::record(&self.geometry, shape),
            ..Description::of_model(&self.geometry.model.path)
        }
    }

    pub fn held(&self) -> Held<'_> {
        Held { shape: &self.shape, surface: &self.geometry.parts().own }
    }

    /// The hand that it belongs in.
    pub fn side(&self) -> Side {
        self.hand.map_or(self.shape.kind.traits().hand, WhichHand::side)
    }
}

/// The points that games usually need. Each has +Z along the weapon, away from the hand.
pub(crate) fn usual_points(shape: &PropShape) -> IndexMap<String, Point> {
    let traits = shape.kind.traits();
    let [y, z] =
        if traits.shoots { [shape.top(), shape.front] } else { [shape.side().cross(shape.thumb), shape.thumb] };
    let rotation = looking(z, y);
    let point = |&(name, feature): &(&str, Feature)| {
        let place = match feature {
            Feature::Base => shape.base,
            Feature::Tip => shape.tip,
            Feature::Stock => shape.stock,
        };
        let translation = in_model(place?, shape.length);
        Some((
            name.to_owned(),
            Point { translation, rotation, bone: None, trail: feature == Feature::Tip && !traits.shoots },
        ))
    };
    let mut points: IndexMap<String, Point> = traits.points.iter().filter_map(point).collect();
    if let Some(sights) = shape.sights {
        let rotation = looking((sights.front - sights.rear).normalize_or(z), y);
        for (name, place) in [("sight_rear", sights.rear), ("sight_front", sights.front)] {
            // A tenth of a millimetre would turn a short line of sight by several pixels.
            let translation = in_model(place, shape.length / 100.0);
            points.insert(name.to_owned(), Point { translation, rotation, bone: None, trail: false });
        }
    }
    points
}

/// The angles of a point whose +Z is `ahead`, and whose +Y is as near as it can be to `up`.
fn looking(ahead: Vec3, up: Vec3) -> Triple {
    fine_angles(laid(Vec3::Z, Vec3::Y, ahead, up))
}
