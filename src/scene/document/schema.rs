//! The keys of a scene file. Angles are degrees, lengths metres.

use std::path::{Path, PathBuf};

use glam::{Affine3A, DVec3, Quat, Vec3};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::actions::ClipAction;
use super::check::{CheckSettings, Note};
use super::finishing::{Event, ExportSettings, RootMotion};
use super::procedural_keys::{FirstPerson, Kind, Procedural};
use super::{Cleaning, Fix, Pin, Prop, RetargetRule, Retargeting, Spring, one_or_many, unique_name};
use crate::base::diagnostic::{Error, Result};
use crate::base::io::paths;
use crate::base::math::rotation_from_degrees;

pub(crate) const FORMAT: u32 = 1;

/// Three numbers as the file has them. Doubles, so that saving does not change a digit.
pub(crate) type Triple = [f64; 3];

pub(crate) fn vector(triple: Triple) -> Vec3 {
    DVec3::from(triple).as_vec3()
}

pub(crate) fn rotation(degrees: Triple) -> Quat {
    rotation_from_degrees(vector(degrees.map(|angle| angle % 360.0)))
}

/// Rounds to a number of decimals, so that computed values read well in the file.
pub(crate) fn rounded(value: Vec3, decimals: i32) -> Triple {
    let unit = 10_f64.powi(decimals);
    value.to_array().map(|part| (f64::from(part) * unit).round() / unit + 0.0)
}

pub(crate) fn usable_scale(scale: f64) -> Result<f32> {
    if scale.abs() >= 1e-9 {
        Ok(scale as f32)
    } else {
        Err(Error::new("`scale` is zero").with_hint("1.0 keeps the size"))
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn one() -> f64 {
    1.0
}

pub(crate) fn is_one(value: &f64) -> bool {
    *value == 1.0
}

/// The bone that has each of some humanoid roles. An empty name means that there is none.
pub(crate) type BodyTable = IndexMap<String, String>;

/// In memory, paths are ready to open; [`super::SceneFile`] makes them relative to the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Document {
    pub format: u32,
    pub model: PathBuf,
    #[serde(default, skip_serializing_if = "is_default")]
    pub animations: Vec<PathBuf>,
    /// Folders in which to look for the textures that are not near their model.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "one_or_many")]
    pub textures: Vec<PathBuf>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub retarget: RetargetRule,
    /// Whether to leave out all that is added to a clip: contacts, aiming, carrying, grips, off hands, fixes and springs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub as_authored: bool,
    /// Whether to leave out the springs, the model's own too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_springs: bool,
    /// The place in the world that held guns and bows point at.
    pub aim: Option<Triple>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hide: Vec<String>,
    /// Files whose skinned meshes are put on the model's skeleton.
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "is_default")]
    pub wear: Vec<PathBuf>,
    /// Leaves out the triangles that what is worn covers in every clip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hide_covered: bool,
    pub fps: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub placement: Placement,
    #[serde(default, skip_serializing_if = "is_default")]
    pub body: BodyTable,
    #[serde(default, skip_serializing_if = "is_default")]
    pub retargeting: Vec<Retargeting>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub splits: Vec<Split>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub clips: IndexMap<String, Cut>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub clean: IndexMap<String, Cleaning>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub procedural: IndexMap<String, Procedural>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub blends: IndexMap<String, Blend>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub root_motion: IndexMap<String, RootMotion>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: Vec<Event>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixes: Vec<Fix>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sockets: IndexMap<String, Socket>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub props: IndexMap<String, Prop>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub grips: IndexMap<String, Grip>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub actions: IndexMap<String, ClipAction>,
    /// By the first bone of a chain, or a pattern for several.
    #[serde(default, skip_serializing_if = "is_default")]
    pub springs: IndexMap<String, Spring>,
    /// Weights that replace the animation of the morph channels of these names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub morphs: IndexMap<String, f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mirror: MirrorSettings,
    pub first_person: Option<FirstPerson>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub check: CheckSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<Note>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub export: ExportSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pinned: IndexMap<String, Pin>,
}

impl Document {
    pub fn of_model(model: &Path) -> Self {
        Self { format: FORMAT, model: model.to_owned(), ..Self::default() }
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let definitions = self.splits.iter_mut().map(|split| &mut split.definitions);
        let props = self.props.values_mut().flat_map(Prop::paths_mut);
        let retargeted = self.retargeting.iter_mut().filter_map(|table| table.file.as_mut());
        let pinned = self.pinned.values_mut().filter_map(|pin| pin.file.as_mut());
        let listed = self.animations.iter_mut().chain(&mut self.wear).chain(&mut self.textures).chain(pinned);
        [&mut self.model].into_iter().chain(listed).chain(retargeted).chain(definitions).chain(props)
    }

    /// The document without what is known to leave the clips' own poses alone. What is worked out from those poses
    /// holds for as long as this stays the same.
    pub fn motion(&self) -> Self {
        Self {
            hide: Vec::new(),
            placement: Placement { scale: self.placement.scale, ..Placement::default() },
            events: Vec::new(),
            fixes: self.fixes.iter().filter(|fix| fix.bridge).cloned().collect(),
            sockets: IndexMap::new(),
            props: IndexMap::new(),
            grips: IndexMap::new(),
            springs: IndexMap::new(),
            no_springs: false,
            aim: None,
            actions: IndexMap::new(),
            check: CheckSettings::default(),
            notes: Vec::new(),
            export: ExportSettings::default(),
            ..self.clone()
        }
    }

    /// The name of a socket like this one, which is added if there is none.
    pub fn socket_like(&mut self, socket: Socket) -> String {
        if let Some((name, _)) = self.sockets.iter().find(|(_, other)| **other == socket) {
            return name.clone();
        }
        let name = unique_name(&socket.bone, |name| self.sockets.contains_key(name));
        self.sockets.insert(name.clone(), socket);
        name
    }

    /// Adds a clip that takes each joint through its range of motion, unless its name is taken.
    pub fn add_range_of_motion(&mut self) {
        self.procedural.entry("range_of_motion".to_owned()).or_insert(Procedural::new(Kind::Range));
    }

    /// Adds a prop under its file's stem, and returns the name that it got.
    pub fn add_prop(&mut self, prop: Prop) -> String {
        let name = unique_name(&paths::stem(prop.file()), |name| self.props.contains_key(name));
        self.props.insert(name.clone(), prop);
        name
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Placement {
    #[serde(skip_serializing_if = "is_default")]
    pub translation: Triple,
    #[serde(skip_serializing_if = "is_default")]
    pub rotation: Triple,
    #[serde(skip_serializing_if = "is_one")]
    pub scale: f64,
}

impl Default for Placement {
    fn default() -> Self {
        Self { translation: [0.0; 3], rotation: [0.0; 3], scale: 1.0 }
    }
}

impl Placement {
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale as f32),
            rotation(self.rotation),
            vector(self.translation),
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Split {
    pub take: Option<String>,
    pub definitions: PathBuf,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cut {
    pub take: Option<String>,
    pub frames: [FrameNumber; 2],
    /// Over how many of its last frames it is eased, so that its end meets its start.
    pub close_loop: Option<FrameNumber>,
    /// Whether its feet are held still while they are on the floor.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plant: bool,
    /// How many times as fast as its take it plays.
    pub speed: Option<f64>,
}

impl Cut {
    pub fn new(take: Option<String>, frames: [f64; 2]) -> Self {
        Self { take, frames: frames.map(FrameNumber), ..Self::default() }
    }
}

/// A frame number. It is usually whole, and is then written without a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) struct FrameNumber(pub f64);

impl Serialize for FrameNumber {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 { serializer.serialize_i64(self.0 as i64) } else { serializer.serialize_f64(self.0) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum BlendKind {
    /// `base` plays, and from `start` on gives way to `clip` over `fade` seconds.
    Crossfade,
    /// `clip` replaces `base` on `bones`.
    Layer,
    /// What `clip` does relative to its own first frame is added to `base` on `bones`.
    Additive,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Blend {
    pub kind: BlendKind,
    pub base: String,
    pub clip: String,
    /// When `clip` starts. By default a crossfade ends with `base`, and a layer starts at once.
    pub start: Option<f64>,
    pub fade: Option<f64>,
    /// These bones and all below them; empty means the whole body.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bones: Vec<String>,
    /// Whether a layer's bones are turned as `clip` has them in the character's own frame, whatever `base` does above.
    #[serde(default, skip_serializing_if = "is_default")]
    pub figure_space: bool,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub weight: f64,
}

impl Blend {
    const USUAL_FADE: f64 = 0.25;

    /// `start` and `fade`, with their defaults for a base of this duration.
    pub fn timing(&self, base: f64) -> [f64; 2] {
        let is_crossfade = self.kind == BlendKind::Crossfade;
        let fade = self.fade.unwrap_or(if is_crossfade { Self::USUAL_FADE } else { 0.0 });
        [self.start.unwrap_or(if is_crossfade { (base - fade).max(0.0) } else { 0.0 }), fade]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Socket {
    pub bone: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub translation: Triple,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: Triple,
    #[serde(default, skip_serializing_if = "is_default")]
    pub inherit_scale: bool,
}

impl Socket {
    pub fn on(bone: &str) -> Self {
        Self { bone: bone.to_owned(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Grip {
    pub bones: IndexMap<String, Triple>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StanceRule {
    #[default]
    Auto,
    Names,
    Pose,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MirrorSettings {
    /// A bone paired with itself is on the centre line.
    #[serde(skip_serializing_if = "is_default")]
    pub pairs: Vec<[String; 2]>,
    pub plane: Option<PlaneSetting>,
    pub reference: Option<ReferenceSetting>,
    #[serde(skip_serializing_if = "is_default")]
    pub stance: StanceRule,
    /// Stances that the window offers besides `switch` and `goofy`.
    #[serde(skip_serializing_if = "is_default")]
    pub stances: Vec<String>,
}

/// The points x of the model with `normal · x = offset`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlaneSetting {
    pub normal: Triple,
    #[serde(default)]
    pub offset: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected \"rest\", \"bind\" or { clip = \"NAME\", frame = 0 }")]
pub(crate) enum ReferenceSetting {
    Pose(NamedPose),
    Clip { clip: String, frame: Option<FrameNumber> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum NamedPose {
    Rest,
    Bind,
}
