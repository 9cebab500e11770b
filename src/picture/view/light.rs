//! The choice of lights: the studio, a painted sky, or the user's own panorama.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use glam::camera::rh::{proj::directx, view};
use glam::{Quat, Vec3};
use image::{ImageFormat, ImageReader};
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Error, Result};
use crate::base::io::{self, paths};
use crate::base::limits;
use crate::base::math::Bounds;
use crate::picture::render::{BodyShadow, KeyLight, Panorama};

/// Half the width of a shadow's soft edge, as a share of the character's size,
const SOFTNESS: f32 = 0.003;
/// and in texels at the least.
const LEAST_SOFTNESS: f32 = 1.5;
/// The depth map grows in steps of this share of the character's size, so that its texels stay still meanwhile.
const MAP_STEP: f32 = 0.25;
/// The sine of the angle over which a painted sky fades into its ground.
const HAZE: f32 = 0.06;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum LightSource {
    #[default]
    Studio,
    Sun,
    Overcast,
    Dusk,
    File(PathBuf),
}

impl LightSource {
    pub const BUILT_IN: [Self; 4] = [Self::Studio, Self::Sun, Self::Overcast, Self::Dusk];

    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// The same, with another way of writing its file's path.
    pub fn with_path(self, change: impl FnOnce(&Path) -> PathBuf) -> Self {
        self.file().map(change).map_or(self, Self::File)
    }
}

impl FromStr for LightSource {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let built_in = Self::BUILT_IN.into_iter().find(|source| String::from(source.clone()) == text);
        let file = || (!paths::extension(text.as_ref()).is_empty()).then(|| Self::File(text.into()));
        built_in
            .or_else(file)
            .ok_or_else(|| format!("`{text}` is no light; use studio, sun, overcast, dusk or FILE.hdr"))
    }
}

impl TryFrom<String> for LightSource {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<LightSource> for String {
    fn from(source: LightSource) -> Self {
        match source {
            LightSource::File(path) => path.to_string_lossy().into_owned(),
            named => format!("{named:?}").to_lowercase(),
        }
    }
}

/// A source that has been loaded. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Light {
    pub source: LightSource,
    /// `None` for the studio.
    pub(super) panorama: Option<Arc<Panorama>>,
}

impl PartialEq for Light {
    fn eq(&self, other: &Self) -> bool {
        self.panorama.as_ref().map(Arc::as_ptr) == other.panorama.as_ref().map(Arc::as_ptr)
    }
}

impl Light {
    pub fn open(source: LightSource) -> Result<Self> {
        let panorama = match &source {
            LightSource::Studio => None,
            LightSource::Sun => Some(SUN.paint()),
            LightSource::Overcast => Some(OVERCAST.paint()),
            LightSource::Dusk => Some(DUSK.paint()),
            LightSource::File(path) => Some(photograph(path).map_err(|error| error.in_file(path))?),
        };
        Ok(Self { source, panorama: panorama.map(Arc::new) })
    }
}

/// Colours are linear, and the character faces +Z.
struct Sky {
    to_sun: Vec3,
    sun: Vec3,
    zenith: Vec3,
    horizon: Vec3,
    ground: Vec3,
    /// What is added to the sky around the sun.
    glow: Vec3,
}

const SUN: Sky = Sky {
    to_sun: Vec3::new(0.3, 0.72, 0.62),
    sun: Vec3::new(1.35, 1.24, 1.05),
    zenith: Vec3::new(0.17, 0.28, 0.54),
    horizon: Vec3::new(0.46, 0.53, 0.62),
    ground: Vec3::new(0.24, 0.21, 0.17),
    glow: Vec3::new(0.3, 0.27, 0.2),
};
const OVERCAST: Sky = Sky {
    to_sun: Vec3::new(-0.1, 0.9, 0.42),
    sun: Vec3::splat(0.25),
    zenith: Vec3::new(1.05, 1.08, 1.13),
    horizon: Vec3::new(0.78, 0.8, 0.83),
    ground: Vec3::new(0.27, 0.265, 0.255),
    glow: Vec3::splat(0.2),
};
const DUSK: Sky = Sky {
    to_sun: Vec3::new(-0.9, 0.22, 0.3),
    sun: Vec3::new(1.5, 0.8, 0.38),
    zenith: Vec3::new(0.11, 0.16, 0.36),
    horizon: Vec3::new(0.3, 0.27, 0.4),
    ground: Vec3::new(0.09, 0.07, 0.075),
    glow: Vec3::new(0.9, 0.38, 0.12),
};

impl Sky {
    fn paint(&self) -> Panorama {
        let key = KeyLight { direction: self.to_sun.normalize(), colour: self.sun };
        Panorama::painted(key, |direction| {
            let glow = self.glow * direction.dot(key.direction).max(0.0).powi(6);
            let sky = self.horizon.lerp(self.zenith, direction.y.max(0.0).sqrt()) + glow;
            self.ground.lerp(sky, (direction.y / HAZE + 0.5).clamp(0.0, 1.0))
        })
    }
}

fn photograph(path: &Path) -> Result<Panorama> {
    let bytes = io::read(path, limits::FILE_BYTES)?;
    if !bytes.starts_with(b"#?") {
        return Err(Error::new("is not a Radiance panorama")
            .with_hint("download it as .hdr, or convert it by saving it as Radiance HDR in Blender"));
    }
    let image = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Hdr).decode().map_err(|error| {
        Error::new(format!("cannot be decoded: {error}")).with_hint("use a whole .hdr file of up to 8192x4096 pixels")
    })?;
    let image = image.into_rgb32f();
    let (width, height) = image.dimensions();
    if height == 0 || width.abs_diff(2 * height) > height / 10 {
        return Err(Error::new(format!("is {width}x{height}, and a panorama is twice as wide as it is high"))
            .with_hint("use an equirectangular picture"));
    }
    Panorama::photographed(&image).ok_or_else(|| Error::new("has no light in it").with_hint("choose another panorama"))
}

/// Takes directions from a panorama to the world, for a character that faces some way.
pub(super) fn world_from_panorama(facing: Vec3, turn_degrees: f32) -> Quat {
    Quat::from_rotation_y(facing.x.atan2(facing.z) + turn_degrees.to_radians())
}

/// The shadow that all within some bounds casts on itself. `size` is that of one character.
pub(super) fn body_shadow(to_key: Vec3, bounds: Bounds, size: f32) -> BodyShadow {
    let step = MAP_STEP * size;
    let radius = (bounds.diagonal() / 2.0 / step + 0.25).ceil() * step;
    let texel = 2.0 * radius / BodyShadow::SIDE as f32;
    let up = if to_key.y.abs() < 0.99 { Vec3::Y } else { Vec3::Z };
    let seen = view::look_to_mat4(Vec3::ZERO, -to_key, up);
    let centre = (seen.transform_point3(bounds.centre()) / texel).round() * texel;
    let low = centre - radius;
    let high = centre + radius;
    let softness = (SOFTNESS * size).max(LEAST_SOFTNESS * texel);
    BodyShadow {
        light_from_world: directx::orthographic(low.x, high.x, low.y, high.y, -high.z, -low.z) * seen,
        softness: softness / (2.0 * radius),
        lift: softness + texel,
    }
}
