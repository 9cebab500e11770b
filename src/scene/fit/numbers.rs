//! Rounding what is fitted, so that it reads well in a file.

use glam::{Quat, Vec3};

use crate::base::math::degrees_from_rotation;
use crate::scene::document::{Triple, rounded};

/// Decimals: a tenth of a millimetre and a tenth of a degree.
pub(crate) const METRES: i32 = 4;
const DEGREES: i32 = 1;

pub(crate) fn angles(rotation: Quat) -> Triple {
    angles_to(rotation, DEGREES)
}

/// To a hundredth of a degree, for what is aimed with.
pub(super) fn fine_angles(rotation: Quat) -> Triple {
    angles_to(rotation, DEGREES + 1)
}

fn angles_to(rotation: Quat, decimals: i32) -> Triple {
    let degrees = degrees_from_rotation(rotation);
    // At a quarter turn about Y, the turns about X and Z are one and the same.
    let is_locked = degrees.y.abs() > 89.95;
    let about_z = (degrees.z - degrees.x * degrees.y.signum() + 540.0).rem_euclid(360.0) - 180.0;
    rounded(if is_locked { Vec3::new(0.0, degrees.y, about_z) } else { degrees }, decimals)
}

/// A point of a model that is `length` long, to a ten-thousandth of that or better.
pub(crate) fn in_model(point: Vec3, length: f32) -> Triple {
    rounded(point, METRES - length.log10().round().clamp(-20.0, 4.0) as i32)
}

pub(crate) fn significant(value: f32, digits: i32) -> f64 {
    format!("{value:.*e}", digits as usize - 1).parse().unwrap_or(f64::from(value))
}
