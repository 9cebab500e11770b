//! Cameras: framing, orbiting and projection.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat3, Mat4, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::math::{Bounds, Ray};
use crate::picture::render::Viewpoint;
use crate::scene::Scene;
use crate::scene::clips::generator::FirstPersonView;

/// How much of the picture a framed character fills.
const FILL: f32 = 0.84;

/// Where a camera stands, relative to the way that the character faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum NamedView {
    #[default]
    ThreeQuarter,
    Front,
    Back,
    /// From the character's left
    #[serde(alias = "side")]
    #[cfg_attr(feature = "app", value(alias = "side"))]
    Left,
    Right,
    Top,
    /// Through the scene's first-person camera
    FirstPerson,
    /// Down the sights of the gun
    Sights,
}

impl NamedView {
    /// Whether it looks through the first-person camera.
    pub fn is_first_person(self) -> bool {
        matches!(self, Self::FirstPerson | Self::Sights)
    }

    /// The direction from the target to an eye on this side of a character.
    pub fn of(self, scene: &Scene) -> Vec3 {
        // `[placement]` is left out: it turns the character before the camera.
        let facing = scene.anatomy().facing.with_y(0.0).normalize_or(Vec3::Z);
        Mat3::from_cols(Vec3::Y.cross(facing), Vec3::Y, facing) * self.direction()
    }

    fn direction(self) -> Vec3 {
        match self {
            Self::ThreeQuarter | Self::FirstPerson | Self::Sights => Vec3::new(-0.5, 0.26, 0.83).normalize(),
            Self::Front => Vec3::Z,
            Self::Back => Vec3::NEG_Z,
            Self::Left => Vec3::X,
            Self::Right => Vec3::NEG_X,
            Self::Top => Vec3::Y,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub eye: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    /// The vertical angle in degrees. An orthographic view shows what this angle covers at the target.
    pub fov: f32,
    pub orthographic: bool,
    /// The near plane; by default it is fitted to the scene.
    pub near: Option<f32>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            eye: NamedView::default().direction(),
            target: Vec3::ZERO,
            up: Vec3::Y,
            fov: 30.0,
            orthographic: false,
            near: None,
        }
    }
}

impl From<&FirstPersonView> for Camera {
    fn from(view: &FirstPersonView) -> Self {
        let eye = Vec3::from(view.world_from_eye.translation);
        let axes = view.world_from_eye.matrix3;
        Self {
            eye,
            target: eye - Vec3::from(axes.z_axis.normalize()),
            up: axes.y_axis.normalize().into(),
            fov: view.fov,
            orthographic: false,
            near: Some(view.near),
        }
    }
}

impl Camera {
    pub fn distance(&self) -> f32 {
        self.eye.distance(self.target)
    }

    fn slope(&self) -> f32 {
        (self.fov.to_radians() / 2.0).tan()
    }

    /// The directions right, up and back. Straight from above, the model's front is at the bottom.
    pub fn axes(&self) -> Mat3 {
        let back = (self.eye - self.target).normalize_or(Vec3::Z);
        let right = Some(self.up.cross(back)).filter(|right| right.length() > 1e-5).map_or(Vec3::X, Vec3::normalize);
        Mat3::from_cols(right, back.cross(right), back)
    }

    /// The same target and distance, seen from a direction.
    pub fn seen_from(self, direction: Vec3) -> Self {
        Self { eye: self.target + direction * self.distance(), up: Vec3::Y, ..self }
    }

    /// Keeps the direction, and moves so that the points fill a picture of this aspect ratio.
    pub fn framing(self, points: &[Vec3], aspect: f32) -> Self {
        let axes = self.axes();
        let origin = Bounds::of(points.iter().copied()).centre();
        let seen = || points.iter().map(|&point| axes.transpose() * (point - origin)).filter(|point| point.is_finite());
        let bounds = Bounds::of(seen());
        let slope = Vec2::new(aspect, 1.0) * self.slope() * FILL;
        if bounds.diagonal() < 1e-9 {
            return Self { eye: origin + axes.z_axis * 4.0, target: origin, ..self };
        }
        // The nearest that each pair of the frustum's sides can come gives where the eye must be.
        let lean = if self.orthographic { Vec2::ZERO } else { slope };
        let reach = |sign: f32| {
            seen().map(|point| point.truncate() * sign + lean * point.z).fold(Vec2::NEG_INFINITY, Vec2::max)
        };
        let high = reach(1.0);
        let low = reach(-1.0);
        let middle = (high - low) / 2.0;
        let needed = ((high + low) / 2.0 / slope).max_element();
        let depth = if self.orthographic { bounds.centre().z + needed } else { needed }
            .max(bounds.max.z + 0.1 * bounds.diagonal());
        Self {
            eye: origin + axes * middle.extend(depth),
            target: origin + axes * middle.extend(bounds.centre().z),
            ..self
        }
    }

    /// Turns about the target by angles in radians, stopping short of straight up or down.
    pub fn orbit(&mut self, yaw: f32, pitch: f32) {
        let axes = self.axes();
        let current = axes.z_axis.y.clamp(-1.0, 1.0).asin();
        let tilt = Quat::from_axis_angle(axes.x_axis, current - (current + pitch).clamp(-1.56, 1.56));
        *self = self.seen_from(Quat::from_rotation_y(yaw) * tilt * axes.z_axis);
    }

    /// Slides sideways by shares of the picture's height.
    pub fn pan(&mut self, by: Vec2) {
        self.shift(self.axes() * by.extend(0.0) * 2.0 * self.slope() * self.distance());
    }

    pub fn shift(&mut self, by: Vec3) {
        (self.eye, self.target) = (self.eye + by, self.target + by);
    }

    /// Multiplies the distance, keeping it useful for a model of this size.
    pub fn zoom(&mut self, factor: f32, size: f32) {
        self.eye = self.target + self.axes().z_axis * (self.distance() * factor).clamp(size * 2e-3, size * 2e3);
    }

    /// The projection onto a picture, with depth fitted to `bounds`.
    pub fn projector(&self, size: Vec2, bounds: Bounds) -> Projector {
        let axes = self.axes();
        let half = Vec2::new(size.x / size.y, 1.0) * self.slope();
        let middle = (self.eye - bounds.centre()).dot(axes.z_axis);
        let radius = bounds.diagonal().max(1e-6);
        let view = view::look_to_mat4(self.eye, -axes.z_axis, axes.y_axis);
        let edges = |half: Vec2| [axes.x_axis * half.x, axes.y_axis * half.y];
        let (projection, eye, rays) = if self.orthographic {
            let half = half * self.distance();
            let near = middle - radius;
            let [right, top] = edges(half);
            let rays = [self.eye - axes.z_axis * near, right, top, -axes.z_axis, Vec3::ZERO, Vec3::ZERO];
            (
                directx::orthographic(-half.x, half.x, -half.y, half.y, near, middle + radius),
                (axes.z_axis * radius).extend(0.0),
                rays,
            )
        } else {
            let near = self.near.unwrap_or((middle - radius).max(self.distance().min(radius) * 0.01).max(1e-7));
            let [right, top] = edges(half);
            let projection =
                directx::perspective(self.fov.to_radians(), size.x / size.y, near, (middle + radius).max(near * 2.0));
            (projection, self.eye.extend(1.0), [self.eye, Vec3::ZERO, Vec3::ZERO, -axes.z_axis, right, top])
        };
        let across = axes.x_axis.with_y(0.0).normalize_or(Vec3::X);
        let studio = Mat3::from_cols(across, Vec3::Y, across.cross(Vec3::Y));
        let key_light = studio * Vec3::new(-0.52, 0.62, 0.6).normalize();
        Projector {
            view,
            projection,
            size,
            viewpoint: Viewpoint { clip_from_world: projection * view, eye, key_light, rays },
        }
    }
}

/// Maps between the world and a picture's pixels, which count from its top left corner.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Projector {
    pub view: Mat4,
    pub projection: Mat4,
    pub size: Vec2,
    pub viewpoint: Viewpoint,
}

impl Projector {
    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.viewpoint.clip_from_world * point.extend(1.0);
        Some((Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * self.size / 2.0)
            .filter(|pixel| clip.w > 1e-9 && pixel.is_finite())
    }

    pub fn ray(&self, pixel: Vec2) -> Ray {
        let at = (pixel / self.size * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let [origin, direction] = [0, 3].map(|first| {
            Mat3::from_cols(self.viewpoint.rays[first], self.viewpoint.rays[first + 1], self.viewpoint.rays[first + 2])
                * Vec3::new(1.0, at.x, at.y)
        });
        Ray { origin, direction: direction.normalize() }
    }

    /// How far in front of the eye a point is.
    pub fn depth(&self, point: Vec3) -> f32 {
        -self.view.transform_point3(point).z
    }

    /// The length that one pixel covers at a point.
    pub fn metres_per_pixel(&self, point: Vec3) -> f32 {
        let w = (self.viewpoint.clip_from_world * point.extend(1.0)).w;
        2.0 * w / (self.projection.y_axis.y * self.size.y)
    }

    /// The direction from a point towards the eye.
    pub fn towards_eye(&self, point: Vec3) -> Vec3 {
        (self.viewpoint.eye.truncate() - point * self.viewpoint.eye.w).normalize_or(Vec3::Z)
    }
}
