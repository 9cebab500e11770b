//! From a scene and a moment to a draw list: the camera, the cast of characters, and the overlays.

mod buried;
mod camera;
mod cast;
mod eye;
pub(crate) mod following;
mod highlight;
mod light;
mod look;
pub(crate) mod marks;
mod meshes;
pub(crate) mod overlays;
pub(crate) mod picking;
mod sketch;
mod solids;
mod source;
mod stretch;
mod sweep;
pub(crate) mod vertex;

pub(crate) use self::marks::scene_size;
pub(crate) use camera::{Camera, NamedView, Projector};
pub(crate) use cast::{COMPARED, Cast};
pub(crate) use highlight::{Evidence, Highlight};
pub(crate) use light::{Light, LightSource};
pub(crate) use look::{Background, Look, Overlay, Quality, Shading, Subject, moment_in, open_compared};
pub(crate) use sketch::{AXIS_COLOURS, Label};

use crate::picture::render::DrawList;

/// One picture, ready to draw. Text is drawn over it by whoever shows it.
#[derive(Debug, Default)]
pub(crate) struct Picture {
    pub list: DrawList,
    pub labels: Vec<Label>,
}
