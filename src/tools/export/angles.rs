//! Rotations as three angles that stay near those of the key before, for the formats that have no quaternions.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3, EulerRot};

/// Below this cosine of the middle angle, the first and the last axis are one.
const LOCKED: f64 = 1e-5;

/// An order of turns about fixed axes. Its angles are in radians, each at the place of its axis.
#[derive(Clone, Copy)]
pub(super) struct Euler {
    axes: [usize; 3],
    /// The same turns about axes that turn along, so in the opposite order.
    intrinsic: EulerRot,
}

impl Euler {
    pub const XYZ: Self = Self { axes: [0, 1, 2], intrinsic: EulerRot::ZYX };
    pub const YXZ: Self = Self { axes: [1, 0, 2], intrinsic: EulerRot::ZXY };
    /// As FBX numbers them.
    pub const ALL: [Self; 6] = [
        Self::XYZ,
        Self { axes: [0, 2, 1], intrinsic: EulerRot::YZX },
        Self { axes: [1, 2, 0], intrinsic: EulerRot::XZY },
        Self::YXZ,
        Self { axes: [2, 0, 1], intrinsic: EulerRot::YXZ },
        Self { axes: [2, 1, 0], intrinsic: EulerRot::XYZ },
    ];

    pub fn rotation(self, angles: DVec3) -> DQuat {
        let [first, middle, last] = self.axes.map(|axis| angles[axis]);
        DQuat::from_euler(self.intrinsic, last, middle, first)
    }

    /// Of all the angles that give a rotation, those nearest to `previous`.
    pub fn nearest(self, rotation: DQuat, previous: DVec3) -> DVec3 {
        let rotation = rotation.normalize();
        let [first_axis, middle_axis, last_axis] = self.axes;
        let (mut last, middle, mut first) = rotation.to_euler(self.intrinsic);
        if middle.cos().abs() < LOCKED {
            last = previous[last_axis];
            let about = |axis: usize, angle: f64| DQuat::from_axis_angle(DVec3::AXES[axis], angle);
            let remaining = (about(last_axis, last) * about(middle_axis, middle)).conjugate() * rotation;
            first = 2.0 * remaining.xyz()[first_axis].atan2(remaining.w);
        }
        let unwound = |turns: [f64; 3]| {
            let mut angles = DVec3::ZERO;
            for (axis, angle) in self.axes.into_iter().zip(turns) {
                angles[axis] = angle + TAU * ((previous[axis] - angle) / TAU).round();
            }
            angles
        };
        let plain = unwound([first, middle, last]);
        let flipped = unwound([first + PI, PI - middle, last + PI]);
        if flipped.distance_squared(previous) < plain.distance_squared(previous) { flipped } else { plain }
    }
}
