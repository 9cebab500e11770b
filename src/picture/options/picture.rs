//! The options that say how a picture looks.

use std::path::PathBuf;
use std::str::FromStr;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::one_or_many;
use crate::base::diagnostic::{Error, Result};
use crate::base::limits;
use crate::picture::view::{
    Background, Camera, Light, LightSource, Look, NamedView, Overlay, Quality, Shading, Subject, open_compared,
};
use crate::scene::Scene;

/// Bounds the memory of a crowd of large rigs.
const MOST_CROWD_MATRICES: usize = 20_000_000;

/// A picture's width and height: `WxH` as a flag, `[W, H]` in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Size(pub [u32; 2]);

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sides = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]));
        sides.map(Self).ok_or("write the size as WIDTHxHEIGHT, such as 512x512")
    }
}

impl Size {
    pub fn checked(self) -> Result<[u32; 2]> {
        limits::PICTURE_SIDE
            .check(self.0[0].max(self.0[1]))
            .map_err(|error| error.with_hint("choose a smaller size"))?;
        if self.0.contains(&0) {
            Err(Error::new("a picture needs at least one pixel each way").with_hint("try 512x512"))
        } else {
            Ok(self.0)
        }
    }
}

/// `X,Y,Z` as a flag, `[X, Y, Z]` in a file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point(pub [f64; 3]);

impl FromStr for Point {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts: Option<Vec<f64>> =
            text.split(',').map(|part| part.trim().parse().ok().filter(|part: &f64| part.abs() < 1e9)).collect();
        parts.and_then(|parts| parts.try_into().ok()).map(Self).ok_or("write a point as three numbers, such as 0,1.5,4")
    }
}

/// What the window and `shot` both take.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "app", derive(clap::Args), command(next_help_heading = "Picture", about = None, long_about = None))]
pub(crate) struct LookOptions {
    /// Where the camera stands [default: framed on the character]
    #[cfg_attr(feature = "app", arg(long, value_name = "X,Y,Z", allow_hyphen_values = true))]
    pub eye: Option<Point>,
    /// What the camera looks at
    #[cfg_attr(feature = "app", arg(long, value_name = "X,Y,Z", allow_hyphen_values = true))]
    pub target: Option<Point>,
    /// The vertical angle of view [default: 30]
    #[cfg_attr(feature = "app", arg(long, value_name = "DEGREES", allow_negative_numbers = true))]
    pub fov: Option<f64>,
    /// The side to look from
    #[cfg_attr(feature = "app", arg(long, value_name = "SIDE", conflicts_with = "eye"))]
    pub view: Option<NamedView>,
    /// Draw without perspective
    #[cfg_attr(feature = "app", arg(long))]
    pub orthographic: bool,
    /// Frame a close-up of a bone, socket or prop
    #[cfg_attr(feature = "app", arg(long, value_name = "NAME"))]
    pub focus: Option<String>,
    /// dark, light, transparent or #RRGGBB; the last two have no floor
    #[cfg_attr(feature = "app", arg(long, value_name = "KIND"))]
    pub background: Option<Background>,
    /// Draw a crowd, each at another time of the clip
    #[cfg_attr(feature = "app", arg(long, value_name = "N"))]
    pub instances: Option<usize>,
    /// Draw an overlay; repeatable
    #[cfg_attr(feature = "app", arg(long, value_name = "KIND", value_delimiter = ','))]
    #[serde(deserialize_with = "one_or_many")]
    pub overlay: Vec<Overlay>,
    /// The bone, socket or prop that the overlays are about
    #[cfg_attr(feature = "app", arg(long, value_name = "NAME"))]
    pub bone: Option<String>,
    /// How surfaces are shaded
    #[cfg_attr(feature = "app", arg(long))]
    pub shading: Option<Shading>,
    /// How finely it is drawn [default: medium; high in a window on a GPU]
    #[cfg_attr(feature = "app", arg(long))]
    pub quality: Option<Quality>,
    /// studio, sun, overcast, dusk, or a panorama's FILE.hdr [default: studio]
    #[cfg_attr(feature = "app", arg(long, value_name = "LIGHT"))]
    pub light: Option<LightSource>,
    /// Turn any light but the studio about the vertical
    #[cfg_attr(feature = "app", arg(long, value_name = "DEGREES", allow_negative_numbers = true))]
    pub light_turn: Option<f64>,
    /// Show the mirrored pose beside the pose
    #[cfg_attr(feature = "app", arg(long, conflicts_with = "instances"))]
    pub side_by_side: bool,
    /// Show the first-person view beside the other
    #[cfg_attr(feature = "app", arg(long))]
    pub split_view: bool,
    /// Lay another export of the rig over this one as a ghost
    #[cfg_attr(feature = "app", arg(long, value_name = "FILE"))]
    pub compare: Option<PathBuf>,
    /// Show that export beside this one, and not over it
    #[cfg_attr(feature = "app", arg(long, requires = "compare", conflicts_with = "split_view"))]
    pub compare_beside: bool,
}

impl LookOptions {
    pub fn look(&self, scene: &Scene) -> Result<Look> {
        let instances = self.instances.unwrap_or(1);
        limits::INSTANCES.check(instances).map_err(|error| error.with_hint("draw a smaller crowd"))?;
        if instances * (scene.asset().nodes.len() + scene.asset().palette_len()) > MOST_CROWD_MATRICES {
            return Err(Error::new(format!(
                "{instances} instances of this rig need over {MOST_CROWD_MATRICES} matrices"
            ))
            .with_hint("draw a smaller crowd"));
        }
        if instances == 0 {
            return Err(Error::new("a crowd of 0 shows nothing").with_hint("use 1 or more instances"));
        }
        let first_person = match self.view {
            Some(view) => view.is_first_person(),
            None => scene.document.first_person.is_some() && self.eye.is_none() && self.focus.is_none(),
        };
        let down_sights = self.view == Some(NamedView::Sights);
        if down_sights && !scene.props.iter().any(|prop| prop.sights.is_some()) {
            return Err(Error::new("no prop has sights to look down")
                .with_hint("attach a gun, or give it the points `sight_rear` and `sight_front`"));
        }
        if (first_person || self.split_view) && scene.viewpoint().is_none() {
            return Err(Error::new("the scene has no first-person camera")
                .with_hint("add a [first_person] table to the scene file"));
        }
        let takes_fov = first_person && !self.split_view && (down_sights || scene.anatomy().arms_alone.is_some());
        Ok(Look {
            overlays: self.overlay.iter().copied().collect(),
            subject: self.bone.as_ref().map(|name| Subject::find(scene, name)).transpose()?,
            shading: self.shading.unwrap_or_default(),
            quality: self.quality.unwrap_or_default(),
            light: Light::open(self.light.clone().unwrap_or_default())?,
            light_turn: self.light_turn()?,
            background: self.background.unwrap_or_default(),
            beside_mirror: self.side_by_side,
            compare: self.compare.as_ref().map(|file| open_compared(file, scene)).transpose()?,
            compare_beside: self.compare_beside,
            highlight: None,
            bends: Vec::new(),
            instances,
            first_person: first_person && !self.split_view,
            split: self.split_view,
            down_sights,
            fov: self.fov()?.filter(|_| takes_fov),
        })
    }

    fn light_turn(&self) -> Result<f32> {
        match self.light_turn.unwrap_or_default() {
            degrees if degrees.is_finite() => Ok((degrees % 360.0) as f32),
            _ => Err(Error::new("the light's turn must be a finite number").with_hint("for example: --light-turn 90")),
        }
    }

    fn fov(&self) -> Result<Option<f32>> {
        match self.fov.map(|fov| fov as f32) {
            Some(fov) if !(0.01..=179.0).contains(&fov) => {
                Err(Error::new(format!("a field of view of {fov}° is not usable"))
                    .with_hint("use an angle between 1 and 179"))
            }
            fov => Ok(fov),
        }
    }

    /// The camera. What the options leave open is framed on the points that `outline` gives.
    pub fn camera(&self, scene: &Scene, aspect: f32, outline: impl FnOnce() -> Vec<Vec3>) -> Result<Camera> {
        let fov = self.fov()?.unwrap_or(Camera::default().fov);
        let lens = Camera { fov, orthographic: self.orthographic, ..Camera::default() }
            .seen_from(self.view.unwrap_or_default().of(scene));
        let [eye, target] =
            [self.eye, self.target].map(|point| point.map(|point| crate::scene::document::vector(point.0)));
        let camera = match (eye, target) {
            (Some(eye), Some(target)) => Camera { eye, target, ..lens },
            (Some(eye), None) => Camera { eye, target: crate::base::math::Bounds::of(outline()).centre(), ..lens },
            (None, target) => {
                let mut framed = lens.framing(&outline(), aspect);
                framed.shift(target.map_or(Vec3::ZERO, |target| target - framed.target));
                framed
            }
        };
        if camera.distance() > 0.0 {
            Ok(camera)
        } else {
            Err(Error::new("the eye and the target are the same point").with_hint("move one of them"))
        }
    }
}

/// What `shot` takes besides the scene and the moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "app", derive(clap::Args), command(next_help_heading = "Picture", about = None, long_about = None))]
pub(crate) struct ShotOptions {
    /// The size of the whole picture [default: 768x768; 480x480 for an animation; 1280x720 for a video]
    #[cfg_attr(feature = "app", arg(long, value_name = "WxH"))]
    pub size: Option<Size>,
    /// Lay N moments of the clip out in one labelled picture
    #[cfg_attr(feature = "app", arg(long, value_name = "N"))]
    pub sheet: Option<usize>,
    /// Circle the camera once during a sheet or an animation
    #[cfg_attr(feature = "app", arg(long))]
    pub turntable: bool,
    /// Go along with the body during a sheet or an animation; --eye and --target are then for the first frame
    #[cfg_attr(feature = "app", arg(long))]
    pub follow: bool,
    /// Write the clip's name and the frame number on each picture
    #[cfg_attr(feature = "app", arg(long))]
    pub burn_in: bool,
    #[cfg_attr(feature = "app", command(flatten))]
    #[serde(flatten)]
    pub look: LookOptions,
}
