//! How a scene is shown, apart from the camera.

use std::collections::BTreeSet;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use glam::Affine3A;
use serde::{Deserialize, Serialize};

use super::{Highlight, Light};
use crate::asset::NodeId;
use crate::base::diagnostic::Result;
use crate::picture::render::Colour;
use crate::scene::clips::generator::FirstPersonView;
use crate::scene::{Bend, Frame, Library, Moment, PropId, Scene, SocketId, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Overlay {
    /// Solid bones, seen through the mesh
    Skeleton,
    /// The names of the bones
    Names,
    /// The axes of the bones
    Axes,
    /// Sockets, and where off hands hold on
    Sockets,
    /// The chosen bone's skin weights as a heat map
    Weights,
    /// How far the pose stretches the skin, in red, or squashes it, in blue
    Stretch,
    /// The edges of the triangles
    Wireframe,
    /// The path of the chosen bone, socket or prop's tip, with a dot for each frame
    Trails,
    /// Earlier frames in blue and later ones in orange
    Ghosts,
    /// The plane of symmetry
    MirrorPlane,
    /// The skeleton that a retargeted clip was made for, beside the character
    Source,
    /// The convex solids that stand for the body when contacts are worked out
    Solids,
    /// Whatever is under the floor, in red
    Buried,
    /// The surface that each prop sweeps during the clip's event ranges
    Sweep,
    /// A floor that goes by under a walk on the spot, at its ground speed
    Treadmill,
    /// The middle of the first-person view
    Crosshair,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shading {
    /// The model's own materials
    #[default]
    Material,
    /// One matt colour
    Clay,
    /// World-space normals as colours
    Normals,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Quality {
    /// No shadow and no multisampling
    Low,
    /// A soft shadow on the floor, and 4× multisampling
    #[default]
    Medium,
    /// Also shadows on the body, and smooth edges of cut-outs
    High,
}

impl Quality {
    pub fn samples(self) -> u32 {
        if self == Self::Low { 1 } else { 4 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum Background {
    #[default]
    Dark,
    Light,
    /// No floor: alpha is the coverage of what is drawn.
    Transparent,
    /// One colour, and no floor.
    Plain([u8; 3]),
}

impl Background {
    pub fn colour(self) -> Colour {
        match self {
            Self::Dark => [30, 32, 37, 255],
            Self::Light => [218, 222, 228, 255],
            Self::Transparent => [0; 4],
            Self::Plain([r, g, b]) => [r, g, b, 255],
        }
    }

    /// The colours of the floor and of its grid, and the strength of shadows, if there is a floor.
    pub fn floor(self) -> Option<(Colour, Colour, f32)> {
        match self {
            Self::Dark => Some(([64, 68, 76, 255], [150, 158, 172, 72], 0.8)),
            Self::Light => Some(([243, 244, 246, 255], [90, 100, 118, 66], 0.5)),
            Self::Transparent | Self::Plain(_) => None,
        }
    }
}

impl FromStr for Background {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let hex = text
            .strip_prefix('#')
            .filter(|digits| digits.len() == 6)
            .and_then(|digits| u32::from_str_radix(digits, 16).ok());
        match (text, hex.map(u32::to_be_bytes)) {
            ("dark", _) => Ok(Self::Dark),
            ("light", _) => Ok(Self::Light),
            ("transparent", _) => Ok(Self::Transparent),
            (_, Some([_, rgb @ ..])) => Ok(Self::Plain(rgb)),
            _ => Err(format!("`{text}` is no background; use dark, light, transparent or #RRGGBB")),
        }
    }
}

impl TryFrom<String> for Background {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Background> for String {
    fn from(background: Background) -> Self {
        match background {
            Background::Plain([r, g, b]) => format!("#{r:02x}{g:02x}{b:02x}"),
            named => format!("{named:?}").to_lowercase(),
        }
    }
}

/// What is selected, and what overlays and close-ups are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Bone(NodeId),
    Socket(SocketId),
    Prop(PropId),
}

impl Subject {
    /// The bone of this name, or else the socket, or else the prop.
    pub fn find(scene: &Scene, name: &str) -> Result<Self> {
        let attached =
            || scene.socket_named(name).map(Self::Socket).or_else(|_| scene.prop_named(name).map(Self::Prop));
        scene.asset().find_node(name).map(Self::Bone).or_else(|error| attached().map_err(|_| error))
    }

    pub fn name(self, scene: &Scene) -> &str {
        match self {
            Self::Bone(node) => scene.asset().label(node),
            Self::Socket(socket) => &scene.sockets[socket].name,
            Self::Prop(prop) => &scene.props[prop].name,
        }
    }

    /// The node that it is, or that it rides on in this frame.
    pub fn bone(self, frame: &Frame) -> NodeId {
        match self {
            Self::Bone(node) => node,
            Self::Socket(socket) => frame.sockets[socket].bone,
            Self::Prop(prop) => frame.sockets[frame.props[prop].socket].bone,
        }
    }

    /// Its world matrix. A prop's is at its pivot.
    pub fn world(self, frame: &Frame) -> Affine3A {
        match self {
            Self::Bone(node) => frame.nodes()[node],
            Self::Socket(socket) => frame.sockets[socket].world,
            Self::Prop(prop) => frame.props[prop].world * Affine3A::from_translation(frame.props[prop].pivot),
        }
    }
}

/// Loads another export of a rig to compare with, with the same meshes hidden and in the same place.
pub(crate) fn open_compared(path: &Path, like: &Scene) -> Result<Arc<Scene>> {
    let mut source = Source::open(path)?;
    source.document.hide.extend(like.document.hide.iter().cloned());
    source.document.textures.extend(like.document.textures.iter().cloned());
    source.document.placement = like.document.placement.clone();
    source.resolve(&mut Library::default()).map(Arc::new)
}

/// A moment of `scene` in another version of it, which plays its clip of the same name or else stands at rest.
pub(crate) fn moment_in(other: &Scene, scene: &Scene, moment: Moment) -> Moment {
    moment.with_clip(moment.clip_id().and_then(|clip| other.clip_named(&scene.clips[clip].name).ok()))
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    pub overlays: BTreeSet<Overlay>,
    pub subject: Option<Subject>,
    pub shading: Shading,
    pub quality: Quality,
    pub light: Light,
    /// How far a panorama is turned about the vertical, in degrees.
    pub light_turn: f32,
    pub background: Background,
    /// The size of the crowd; 0 counts as 1.
    pub instances: usize,
    /// Shows the mirrored pose beside the pose.
    pub beside_mirror: bool,
    /// Leaves out what the first-person camera does not see.
    pub first_person: bool,
    /// Whether the first-person camera looks down the gun's sights.
    pub down_sights: bool,
    /// In place of the first-person camera's own.
    pub fov: Option<f32>,
    /// Shows the first-person view beside the orbiting one.
    pub split: bool,
    /// Another export of the rig, laid over this one as a ghost.
    pub compare: Option<Arc<Scene>>,
    /// Shows that export in the right half of the picture instead.
    pub compare_beside: bool,
    /// A place to draw attention to.
    pub highlight: Option<Highlight>,
    /// Bones that the user has bent by hand.
    pub bends: Vec<Bend>,
}

impl Look {
    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlays.contains(&overlay)
    }

    /// What the first-person camera sees of a frame, if that is looked through.
    pub fn view(&self, scene: &Scene, frame: &Frame) -> Option<FirstPersonView> {
        self.first_person.then(|| self.players_view(scene, frame)).flatten()
    }

    /// The same, whether it is looked through or not.
    pub fn players_view(&self, scene: &Scene, frame: &Frame) -> Option<FirstPersonView> {
        let view =
            self.down_sights.then(|| scene.sights_view(frame)).flatten().or_else(|| scene.first_person_view(frame))?;
        Some(FirstPersonView { fov: self.fov.unwrap_or(view.fov), ..view })
    }

    /// How the half with the compared export looks: as the other, with the same thing selected.
    pub fn of_compared_half(&self, scene: &Scene, other: &Scene) -> Self {
        let subject = self.subject.and_then(|subject| Subject::find(other, subject.name(scene)).ok());
        Self { subject, compare: None, highlight: None, bends: Vec::new(), ..self.clone() }
    }

    /// How the first-person half of a split picture looks: as the player has it, with nothing over it but a crosshair.
    pub fn of_players_half(&self) -> Self {
        let overlays = self.overlays.iter().copied().filter(|&overlay| overlay == Overlay::Crosshair).collect();
        let Self { shading, quality, light_turn, background, down_sights, .. } = *self;
        let lit = Self { shading, quality, light: self.light.clone(), light_turn, background, ..Self::default() };
        Self { first_person: true, overlays, down_sights, bends: self.bends.clone(), ..lit }
    }
}

impl PartialEq for Look {
    fn eq(&self, other: &Self) -> bool {
        // Naming every field makes a new one a compile error here.
        let Self {
            overlays,
            subject,
            shading,
            quality,
            light,
            light_turn,
            background,
            instances,
            beside_mirror,
            first_person,
            down_sights,
            fov,
            split,
            compare,
            compare_beside,
            highlight,
            bends,
        } = self;
        *overlays == other.overlays
            && *subject == other.subject
            && *shading == other.shading
            && *quality == other.quality
            && *light == other.light
            && *light_turn == other.light_turn
            && *background == other.background
            && *instances == other.instances
            && *beside_mirror == other.beside_mirror
            && *first_person == other.first_person
            && *down_sights == other.down_sights
            && *fov == other.fov
            && *split == other.split
            && compare.as_ref().map(Arc::as_ptr) == other.compare.as_ref().map(Arc::as_ptr)
            && *compare_beside == other.compare_beside
            && *highlight == other.highlight
            && *bends == other.bends
    }
}
