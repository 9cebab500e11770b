//! Transforms, bounds and rays.

use glam::{Affine3A, EulerRot, Mat3A, Quat, Vec2, Vec3, Vec3A};

/// A node's place relative to its parent: scaled, then rotated, then translated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Position in the parent's space.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Scale along the node's own axes.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// The same transform as a matrix.
    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Splits a matrix. A reflection goes into the X scale, shear is dropped, and zero columns are allowed.
    pub(crate) fn from_affine(affine: Affine3A) -> Self {
        let mut linear = affine.matrix3;
        let mut scale = Vec3::new(linear.x_axis.length(), linear.y_axis.length(), linear.z_axis.length());
        if handedness(linear) < 0.0 {
            scale.x = -scale.x;
            linear.x_axis = -linear.x_axis;
        }
        let rotation = nearest_rotation(linear).unwrap_or_else(|| flattened_rotation(linear));
        Self { translation: affine.translation.into(), rotation, scale }
    }

    /// Interpolates towards `other`, turning along the short arc.
    pub(crate) fn lerp(self, other: Self, amount: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, amount),
            rotation: slerp(self.rotation, other.rotation, amount),
            scale: self.scale.lerp(other.scale, amount),
        }
    }

    pub(crate) fn is_finite(self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

/// Spherical interpolation along the short arc, in double precision so that small angles stay exact.
pub(crate) fn slerp(from: Quat, to: Quat, amount: f32) -> Quat {
    if amount == 0.0 {
        return from;
    }
    from.as_dquat().normalize().slerp(to.as_dquat().normalize(), f64::from(amount)).normalize().as_quat()
}

/// The rotation that turns about X, then Y, then Z, on fixed axes.
pub(crate) fn rotation_from_degrees(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::ZYX, degrees.z.to_radians(), degrees.y.to_radians(), degrees.x.to_radians())
}

/// The inverse of [`rotation_from_degrees`].
pub(crate) fn degrees_from_rotation(rotation: Quat) -> Vec3 {
    let (z, y, x) = rotation.as_dquat().normalize().to_euler(EulerRot::ZYX);
    Vec3::new(x.to_degrees() as f32, y.to_degrees() as f32, z.to_degrees() as f32)
}

/// The angle between two rotations in radians. Unlike an arc cosine, it is accurate near zero.
pub(crate) fn angle_between(a: Quat, b: Quat) -> f32 {
    let difference = a.conjugate() * b;
    2.0 * difference.xyz().length().atan2(difference.w.abs())
}

/// A rotation as an axis that is scaled by at most half a round.
pub(crate) fn short_way(rotation: Quat) -> Vec3 {
    (if rotation.w < 0.0 { -rotation } else { rotation }).normalize().to_scaled_axis()
}

/// In radians: how much longer the way through three rotations is than that from the first to the last.
pub(crate) fn detour([before, at, after]: [Quat; 3]) -> f32 {
    angle_between(before, at) + angle_between(at, after) - angle_between(before, after)
}

fn unit_columns(linear: Mat3A) -> Mat3A {
    let unit = Vec3A::normalize_or_zero;
    Mat3A::from_cols(unit(linear.x_axis), unit(linear.y_axis), unit(linear.z_axis))
}

/// -1 for a matrix that reflects, else 1, however small its scale.
pub(crate) fn handedness(linear: Mat3A) -> f32 {
    if unit_columns(linear).determinant() < 0.0 { -1.0 } else { 1.0 }
}

/// The rotation nearest to a matrix, or to its negative if it reflects. `None` if the matrix is flat.
pub(crate) fn nearest_rotation(linear: Mat3A) -> Option<Quat> {
    let mut current = unit_columns(linear) * handedness(linear);
    if !current.is_finite() || current.determinant() < 1e-6 {
        return None;
    }
    // Newton's iteration for the polar decomposition.
    for _ in 0..24 {
        let next = (current + current.inverse().transpose()) * 0.5;
        let settled = next.abs_diff_eq(current, 1e-6);
        current = next;
        if settled {
            break;
        }
    }
    Some(Quat::from_mat3a(&current).normalize())
}

/// The rotation of a matrix that only turns and scales evenly, as nearly every bone's does. It is far quicker to find
/// than [`nearest_rotation`].
#[inline]
pub(crate) fn unscaled(linear: Mat3A) -> Option<Mat3A> {
    const ROUNDING: f32 = 1e-5;
    let turn = linear * linear.x_axis.length_recip();
    let is_square = turn.x_axis.cross(turn.y_axis).abs_diff_eq(turn.z_axis, ROUNDING)
        && turn.z_axis.cross(turn.x_axis).abs_diff_eq(turn.y_axis, ROUNDING);
    (is_square && (turn.z_axis.length_squared() - 1.0).abs() < ROUNDING).then_some(turn)
}

/// A rotation that agrees with whichever columns of a flat matrix are left.
fn flattened_rotation(linear: Mat3A) -> Quat {
    let unit = unit_columns(linear);
    let columns = [unit.x_axis, unit.y_axis, unit.z_axis];
    let [x, y, z] = [0, 1, 2].map(|i| match columns[i] {
        column if column == Vec3A::ZERO => columns[(i + 1) % 3].cross(columns[(i + 2) % 3]),
        column => column,
    });
    nearest_rotation(Mat3A::from_cols(x, y, z)).unwrap_or_else(|| {
        let kept = columns.iter().position(|&column| column != Vec3A::ZERO);
        kept.map_or(Quat::IDENTITY, |i| Quat::from_rotation_arc(Vec3::AXES[i], columns[i].into()))
    })
}

/// The inverse of a matrix, unless it is flat.
pub(crate) fn inverse(affine: Affine3A) -> Option<Affine3A> {
    let exact = affine.as_daffine3();
    (exact.matrix3.determinant() != 0.0).then(|| exact.inverse().as_affine3a()).filter(Affine3A::is_finite)
}

/// The shortest turn from one direction to another. They need not have unit length.
pub(crate) fn arc(from: Vec3, to: Vec3) -> Quat {
    let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) else { return Quat::IDENTITY };
    // Unlike glam's, this is exact for the tiny angles of a correction.
    let halfway = (from + to).normalize_or(from.any_orthonormal_vector());
    Quat::from_vec4(from.cross(halfway).extend(from.dot(halfway))).normalize()
}

/// The turn that takes `along` to `onto`, and `side` as near as it can to `side_onto`.
pub(crate) fn laid(along: Vec3, side: Vec3, onto: Vec3, side_onto: Vec3) -> Quat {
    let axes = |along: Vec3, side: Vec3| {
        let along = along.try_normalize()?;
        let side = side.reject_from_normalized(along).try_normalize()?;
        Some(Mat3A::from_cols(along.into(), side.into(), along.cross(side).into()))
    };
    match axes(along, side).zip(axes(onto, side_onto)) {
        Some((from, to)) => Quat::from_mat3a(&(to * from.transpose())).normalize(),
        None => arc(along, onto),
    }
}

/// From 0 to 1 as `share` goes from 0 to 1, at rest at both ends.
pub(crate) fn smoothstep(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The light that a part of an sRGB colour stands for. Both run from 0 to 1.
pub(crate) fn linear_from_srgb(part: f32) -> f32 {
    if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) }
}

/// 1 up to `near`, 0 from `far` on, and a smooth step between.
pub(crate) fn fade(value: f32, near: f32, far: f32) -> f32 {
    smoothstep((far - value) / (far - near))
}

/// The unit direction along which some points spread most, and the sums of their squared offsets along and across it.
pub(crate) fn long_axis(points: &[Vec2]) -> (Vec2, [f32; 2]) {
    let centre = points.iter().sum::<Vec2>() / points.len() as f32;
    // Squaring as complex numbers makes opposite offsets agree.
    let doubled: Vec2 = points.iter().map(|&point| (point - centre).rotate(point - centre)).sum();
    let whole: f32 = points.iter().map(|point| point.distance_squared(centre)).sum();
    (Vec2::from_angle(doubled.to_angle() / 2.0), [1.0, -1.0].map(|sign| (whole + sign * doubled.length()) / 2.0))
}

/// The value below which a share of some values lie.
pub(crate) fn percentile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().filter(|value| value.is_finite()).collect();
    values.sort_by(f32::total_cmp);
    values.get(((values.len() as f32 - 1.0) * share).round() as usize).copied()
}

/// A key that is the same for equal points, also if one has −0 where the other has 0.
pub(crate) fn key_of(point: Vec3) -> [u32; 3] {
    (point + 0.0).to_array().map(f32::to_bits)
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box around those of the points that are finite.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    pub fn centre(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { (self.min + self.max) * 0.5 }
    }

    pub fn size(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.max - self.min }
    }

    pub fn diagonal(self) -> f32 {
        self.size().length()
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    pub fn transformed(self, affine: Affine3A) -> Self {
        if self.is_empty() { self } else { Self::of(self.corners().map(|corner| affine.transform_point3(corner))) }
    }
}

/// A piece of a centre line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stretch {
    pub low: Vec3,
    pub high: Vec3,
}

impl Stretch {
    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Self { low: centre - half, high: centre + half }
    }

    pub fn length(self) -> f32 {
        self.low.distance(self.high)
    }

    pub fn direction(self) -> Vec3 {
        (self.high - self.low).normalize_or(Vec3::Y)
    }

    pub fn at(self, share: f32) -> Vec3 {
        self.low.lerp(self.high, share)
    }

    pub fn part(self, from: f32, to: f32) -> Self {
        Self { low: self.at(from), high: self.at(to) }
    }

    pub fn reversed(self) -> Self {
        self.part(1.0, 0.0)
    }

    pub fn nearest(self, point: Vec3) -> Vec3 {
        self.low + self.direction() * (point - self.low).dot(self.direction()).max(0.0).min(self.length())
    }

    pub fn distance(self, point: Vec3) -> f32 {
        self.nearest(point).distance(point)
    }

    pub fn transformed(self, matrix: Affine3A) -> Self {
        Self { low: matrix.transform_point3(self.low), high: matrix.transform_point3(self.high) }
    }
}

/// A half line. Distances along it count in lengths of `direction`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_turn_about_x_then_y_then_z() {
        let rotation = rotation_from_degrees(Vec3::new(10.0, 20.0, 30.0));
        assert!(rotation.abs_diff_eq(Quat::from_xyzw(0.038135, 0.189308, 0.239298, 0.951549), 1e-6));
        assert!(degrees_from_rotation(rotation).abs_diff_eq(Vec3::new(10.0, 20.0, 30.0), 1e-4));
    }

    #[test]
    fn splitting_keeps_reflections_and_zero_columns() {
        let rotation = rotation_from_degrees(Vec3::new(40.0, -70.0, 15.0));
        for scale in [[1.0, -2.0, 3.0], [0.0, 2.0, 1.0], [0.0, 0.0, 4.0], [0.0; 3], [1e-4; 3]] {
            let affine = Affine3A::from_scale_rotation_translation(scale.into(), rotation, Vec3::X);
            assert!(Transform::from_affine(affine).to_affine().abs_diff_eq(affine, 1e-5), "{scale:?}");
        }
    }
}
