//! The keys of a scene's props.

use std::path::{Path, PathBuf};

use glam::Vec3;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::finishing::Move;
use super::prop_parts::{Grab, Play, Sights};
use super::{Triple, is_default, is_one, one, vector};
use crate::body::anatomy::Side;
use crate::props::shape::{Armament, Kind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Axis {
    #[default]
    #[serde(alias = "X")]
    X,
    #[serde(alias = "Y")]
    Y,
    #[serde(alias = "Z")]
    Z,
}

/// One of a character's hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WhichHand {
    /// The character's own left.
    Left,
    /// The character's own right.
    Right,
}

impl WhichHand {
    pub(crate) fn side(self) -> Side {
        if self == Self::Left { Side::Left } else { Side::Right }
    }

    pub(crate) fn on(side: Side) -> Self {
        if side == Side::Left { Self::Left } else { Self::Right }
    }
}

/// A key that is `None` or empty is fitted if there is a `source`, and otherwise has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Prop {
    /// A prop file or a model, which is fitted whenever the scene is loaded.
    #[serde(rename = "use")]
    pub source: Option<PathBuf>,
    #[serde(skip_serializing_if = "is_default")]
    pub model: PathBuf,
    /// Patterns for the meshes of its model that are left out, in place of those of its prop file.
    pub hide: Option<Vec<String>>,
    /// The prop that it is the scabbard of. Its other keys are then fitted, so that it lies around that one's blade.
    pub scabbard_of: Option<String>,
    pub kind: Option<Kind>,
    /// False while the hold is a guess that nobody has confirmed, and true once someone has.
    pub sure: Option<bool>,
    /// A socket's name, or `PROP.POINT`.
    #[serde(skip_serializing_if = "is_default")]
    pub socket: String,
    /// For a fitted prop that has no socket.
    pub hand: Option<WhichHand>,
    pub pivot: Option<Triple>,
    pub rotation: Option<Triple>,
    pub scale: Option<f64>,
    pub mirror_axis: Option<Axis>,
    /// In place of `mirror_axis`, for a prop that lies askew in its model.
    pub mirror_normal: Option<Triple>,
    /// An empty name means none.
    pub grip: Option<String>,
    /// Degrees by which the hand tips towards its little finger, on top of the animation.
    pub wrist_bend: Option<f64>,
    /// A prop that is not equipped is never shown or held.
    pub equipped: Option<bool>,
    /// Patterns for the clips in which the prop is shown; by default all.
    pub clips: Option<Vec<String>>,
    /// Whether a fitted prop may be given an off hand.
    pub two_handed: Option<bool>,
    /// Whether clips are corrected for it: see [`Prop::is_wielded`].
    pub wield: Option<bool>,
    /// Brings the point `stock` to the shoulder: by default while a wielded gun aims, and else only if this is true, in
    /// the clips in which the off hand holds on.
    pub shoulder: Option<bool>,
    pub off_hand: Option<OffHand>,
    #[serde(skip_serializing_if = "is_default")]
    pub points: IndexMap<String, Point>,
    #[serde(skip_serializing_if = "is_default")]
    pub moves: Vec<Move>,
    #[serde(skip_serializing_if = "is_default")]
    pub plays: Vec<Play>,
    #[serde(skip_serializing_if = "is_default")]
    pub grabs: Vec<Grab>,
    /// Whether a bow's string follows the hand in the clips that `grabs` says nothing of.
    pub draws: Option<bool>,
    pub sights: Option<Sights>,
}

impl Prop {
    /// The model in a socket, as it was modelled.
    pub fn new(model: &Path, socket: String) -> Self {
        Self { model: model.to_owned(), socket, ..Self::default() }
    }

    /// A prop file or a model, to be fitted.
    pub fn using(source: &Path) -> Self {
        Self { source: Some(source.to_owned()), ..Self::default() }
    }

    /// The file that it is named after.
    pub fn file(&self) -> &Path {
        self.source.as_deref().unwrap_or(&self.model)
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.source.iter_mut().chain(Some(&mut self.model).filter(|model| !is_default(*model)))
    }

    /// The names of the sockets that it uses.
    pub fn sockets(&self) -> impl Iterator<Item = &String> {
        let off_hand = self.off_hand.iter().map(|off_hand| &off_hand.socket);
        [&self.socket].into_iter().chain(off_hand).chain(self.moves.iter().map(|entry| &entry.socket))
    }

    /// The names of the grips that it uses.
    pub fn grips(&self) -> impl Iterator<Item = &String> {
        let off_hand = self.off_hand.iter().flat_map(|off_hand| &off_hand.grip);
        self.grip.iter().chain(off_hand).filter(|name| !name.is_empty())
    }

    /// Whether its `kind` has a string to draw.
    pub fn is_bow(&self) -> bool {
        self.kind.is_some_and(|kind| kind.traits().armament == Some(Armament::Bow))
    }

    /// Whether it is aimed, carried and kept out of the body. By default it is, unless the scene says where it lies.
    pub fn is_wielded(&self) -> bool {
        let is_placed = self.pivot.or(self.rotation).is_some() || self.off_hand.is_some();
        self.wield.unwrap_or(self.source.is_some() && !is_placed)
    }

    /// Says so only if it is not what the other keys imply.
    pub fn set_wielded(&mut self, is_wielded: bool) {
        self.wield = None;
        self.wield = (self.is_wielded() != is_wielded).then_some(is_wielded);
    }

    pub fn is_equipped(&self) -> bool {
        self.equipped != Some(false)
    }

    pub fn set_equipped(&mut self, is_equipped: bool) {
        self.equipped = (!is_equipped).then_some(false);
    }

    /// The normal of the plane in which the mirror reverses it; zero if `mirror_normal` is.
    pub fn mirror_direction(&self) -> Vec3 {
        let axis = Vec3::AXES[self.mirror_axis.unwrap_or_default() as usize];
        self.mirror_normal.map_or(axis, |normal| vector(normal).normalize_or_zero())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OffHand {
    pub socket: String,
    #[serde(default)]
    pub point: Triple,
    pub chain: Option<[String; 2]>,
    /// How the socket is turned in the prop's model. Without it the hand is not turned.
    pub rotation: Option<Triple>,
    /// Two steps from `point`, between which the hand may slide. With it, the arm moves as a person's does.
    pub slide: Option<[Triple; 2]>,
    /// Degrees by which a sliding hand may turn about the handle.
    #[serde(default, skip_serializing_if = "is_default")]
    pub roll: f64,
    /// Whether a sliding hand returns to the animation while the prop is out of its reach.
    #[serde(default, skip_serializing_if = "is_default")]
    pub let_go: bool,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub weight: f64,
    /// The off hand's own grip; by default the prop's, mirrored. An empty name means none.
    pub grip: Option<String>,
    /// Patterns for the clips in which the off hand holds on; by default all.
    pub clips: Option<Vec<String>>,
}

impl OffHand {
    pub fn new(socket: String, point: Triple) -> Self {
        Self {
            socket,
            point,
            chain: None,
            rotation: None,
            slide: None,
            roll: 0.0,
            let_go: false,
            weight: 1.0,
            grip: None,
            clips: None,
        }
    }
}

/// A place on a prop, in its model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Point {
    pub translation: Triple,
    #[serde(skip_serializing_if = "is_default")]
    pub rotation: Triple,
    /// The node of the prop that takes it along. An empty name means none.
    pub bone: Option<String>,
    /// Whether the trails overlay follows it.
    #[serde(skip_serializing_if = "is_default")]
    pub trail: bool,
}
