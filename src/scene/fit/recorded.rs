//! Whether a prop file still describes its model, and following the model into a new export.

use glam::{Affine3A, Quat, Vec3};

use super::numbers::{angles, in_model, significant};
use crate::base::math::{handedness, nearest_rotation};
use crate::props::holding::Held;
use crate::props::shape::{Feature, Hold, PropShape};
use crate::props::{Landmarks, PropGeometry};
use crate::scene::document::{Description, Prop, RecordedShape, Triple, rotation, rounded, vector};

/// As shares of a prop's length: how far from its surface a handle or a tip can be, and how far short of its end a tip.
const OFF_THE_MODEL: f32 = 0.12;
const SHORT_OF_THE_END: f32 = 0.25;

/// How a prop file and its model differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mismatch {
    /// The model has another origin, axes or unit, and the file's numbers were carried over.
    Followed,
    /// The model has another shape, but the handle is where it was.
    Reshaped,
    /// The model has another shape, so the file's hold is not used.
    Remodelled,
    /// The file records no shape, and its handle or its tip is not on the model.
    OffTheModel,
    /// The file records no shape, and the model clearly reads otherwise.
    Disputed,
}

impl Mismatch {
    /// Whether the prop may well be held wrongly.
    pub fn is_doubtful(self) -> bool {
        !matches!(self, Self::Followed | Self::Reshaped)
    }

    /// Whether the file's hold cannot be right.
    pub fn is_grave(self) -> bool {
        matches!(self, Self::Remodelled | Self::OffTheModel)
    }

    /// `prop` is the scene's entry, which `use`s the file.
    pub fn message(self, name: &str, prop: &Prop) -> String {
        let file = prop.file().file_name().unwrap_or_default().to_string_lossy();
        let update = format!("`rigscope fit {file} -o {file}`");
        let what = match self {
            Self::Followed => {
                format!(
                    "its model has another origin, axes or unit than {file} knows, and was followed; {update} updates the file"
                )
            }
            Self::Reshaped => {
                format!(
                    "its model has changed since {file} was written, but not at the handle; look at its points, and run {update}"
                )
            }
            Self::Remodelled => {
                format!(
                    "its model is not the shape that {file} describes, so it is held by a new guess; look at that, and run {update}"
                )
            }
            Self::OffTheModel => {
                format!(
                    "the handle or the tip in {file} is not on the model; if that was exported again, delete the file and fit it anew, and else run {update}"
                )
            }
            Self::Disputed => {
                format!(
                    "{file} holds it otherwise than its shape suggests; if the model was exported again, delete the file and fit it anew, and else add `sure = true` to it"
                )
            }
        };
        let keys = keys_in_the_model(prop);
        match keys.is_empty() {
            true => format!("prop `{name}`: {what}"),
            false => {
                format!("prop `{name}`: {what}. The scene's own {} count in the model as it is now", keys.join(", "))
            }
        }
    }
}

/// Those of an entry's keys that are numbers in the prop's model.
fn keys_in_the_model(prop: &Prop) -> Vec<&'static str> {
    let keys = [
        ("`pivot`", prop.pivot.is_some()),
        ("`rotation`", prop.rotation.is_some()),
        ("`scale`", prop.scale.is_some()),
        ("mirror keys", prop.mirror_axis.is_some() || prop.mirror_normal.is_some()),
        ("`off_hand`", prop.off_hand.is_some()),
        ("`points`", !prop.points.is_empty()),
        ("`moves`", prop.moves.iter().any(|change| change.pivot.or(change.rotation).is_some())),
    ];
    keys.into_iter().filter(|&(_, is_there)| is_there).map(|(key, _)| key).collect()
}

pub(super) fn record(geometry: &PropGeometry, shape: &PropShape) -> Option<RecordedShape> {
    let landmarks = Landmarks::of(geometry.surface(), shape.grip)?;
    let point = |&point: &Vec3| in_model(point, shape.length);
    Some(RecordedShape {
        centre: point(&landmarks.centre),
        spread: significant(landmarks.spread, 6),
        landmarks: landmarks.overall.iter().map(point).collect(),
        at_handle: landmarks.at_handle.iter().map(point).collect(),
    })
}

pub(super) fn landmarks(recorded: &RecordedShape) -> Landmarks {
    Landmarks {
        centre: vector(recorded.centre),
        spread: recorded.spread as f32,
        overall: recorded.landmarks.iter().copied().map(vector).collect(),
        at_handle: recorded.at_handle.iter().copied().map(vector).collect(),
    }
}

/// Carries a description's points and directions into a new export that is `length` long.
pub(super) fn follow(description: &mut Description, new_from_old: Affine3A, length: f32) {
    let point = |point: Triple| in_model(new_from_old.transform_point3(vector(point)), length);
    let direction = |way: Triple| rounded(new_from_old.transform_vector3(vector(way).normalize()).normalize(), 5);
    description.handle = description.handle.map(point);
    description.trigger = description.trigger.map(point);
    description.second_hand = description.second_hand.map(|ends| ends.map(point));
    description.thumb = description.thumb.map(direction);
    description.front = description.front.map(direction);
    // A reflected point keeps its +Y and its +Z.
    let unreflect = Affine3A::from_scale(Vec3::new(handedness(new_from_old.matrix3), 1.0, 1.0));
    for named in description.points.values_mut() {
        let axes = new_from_old * Affine3A::from_quat(rotation(named.rotation)) * unreflect;
        named.rotation = angles(nearest_rotation(axes.matrix3).unwrap_or(Quat::IDENTITY));
        named.translation = point(named.translation);
    }
}

/// What speaks against a description that records no shape. `held` is the prop as it says, and `likeliest` as the
/// model reads.
pub(super) fn mismatch_of_unrecorded(description: &Description, held: Held, likeliest: &PropShape) -> Option<Mismatch> {
    let shape = held.shape;
    let margin = OFF_THE_MODEL * shape.length;
    let is_off = |point: Vec3| held.surface.nearest(point, margin).is_none() && !held.surface.encloses(point);
    let is_handle_off = is_off(shape.grip) && likeliest.handle.distance(shape.grip) > margin;
    let is_tip_off = |tip: Vec3| {
        let short = held.extent(shape.heading())[1] - (tip - shape.grip).dot(shape.heading());
        is_off(tip) || shape.kind.hold() != Hold::Upright && short > SHORT_OF_THE_END * shape.length
    };
    let tips = shape.kind.traits().points.iter().filter(|&&(_, feature)| feature == Feature::Tip);
    let stated = tips.filter_map(|(name, _)| description.points.get(*name)).map(|point| vector(point.translation));
    let is_as_read = |tip: &Vec3| shape.tip.is_some_and(|read| read.distance(*tip) < margin);
    if is_handle_off || stated.filter(|tip| !is_as_read(tip)).any(is_tip_off) {
        return Some(Mismatch::OffTheModel);
    }
    let is_flat_first = shape.kind.hold() == Hold::Hilt && shape.front.dot(likeliest.front).abs() < 0.5;
    let is_clear = likeliest.doubt.is_none() && description.sure.is_none();
    (is_clear && (is_flat_first || !likeliest.is_held_like(shape))).then_some(Mismatch::Disputed)
}
