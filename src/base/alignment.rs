//! Bringing one set of points onto another.

use glam::{Affine3A, DMat3, DQuat, DVec3, Mat3, Quat, Vec3};

/// How many steps a rotation is improved by at most.
const MOST_STEPS: usize = 40;
/// Added to the points' inertia, as a share of it, so that a turn which they say nothing about is not made.
const DAMPING: f64 = 1e-6;

/// A point or a direction, and where it should go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub from: Vec3,
    pub to: Vec3,
}

/// The rotation that turns directions most nearly onto their partners, by least squares. It is the one nearest to
/// `guess` where they leave a choice, as a single direction does.
pub(crate) fn best_rotation(pairs: &[Pair], guess: Quat) -> Quat {
    let mut rotation = guess.as_dquat();
    for _ in 0..MOST_STEPS {
        let mut torque = DVec3::ZERO;
        let mut inertia = DMat3::ZERO;
        for pair in pairs {
            let from = rotation * pair.from.as_dvec3();
            torque += from.cross(pair.to.as_dvec3());
            inertia += DMat3::IDENTITY * from.length_squared();
            inertia -= DMat3::from_cols(from * from.x, from * from.y, from * from.z);
        }
        let damped = inertia + DMat3::IDENTITY * DAMPING * (inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z);
        if !damped.determinant().is_normal() {
            break;
        }
        let step = (damped.inverse() * torque).clamp_length_max(1.0);
        rotation = (DQuat::from_scaled_axis(step) * rotation).normalize();
        if step.length() < 1e-9 {
            break;
        }
    }
    rotation.as_quat()
}

/// The rotation that turns one direction onto its partner, and a second as near to its own as that leaves it.
/// `None` if the two lie in one line.
pub(crate) fn rotation_of_two(first: Pair, second: Pair) -> Option<Quat> {
    let axes = |along: Vec3, aside: Vec3| {
        let x = along.try_normalize()?;
        let z = Some(x.cross(aside.try_normalize()?)).filter(|normal| normal.length() > 1e-3)?.normalize();
        Some(Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)))
    };
    Some((axes(first.to, second.to)? * axes(first.from, second.from)?.conjugate()).normalize())
}

/// The 24 rotations that take axes to axes, starting with none.
pub(crate) fn right_angle_turns() -> impl Iterator<Item = Quat> {
    let axes = || [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z].into_iter();
    let turns = move |x: Vec3| axes().filter(move |y| y.dot(x) == 0.0).map(move |y| Mat3::from_cols(x, y, x.cross(y)));
    axes().flat_map(turns).map(|matrix| Quat::from_mat3(&matrix))
}

/// An even scale, a rotation and a shift that bring points onto their partners.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Alignment {
    pub matrix: Affine3A,
    pub rotation: Quat,
    /// How far from its partner the worst point stays.
    pub misfit: f32,
}

impl Alignment {
    /// Points in one line are turned as nearly like `guess` as they allow. A single point is scaled as if the origin
    /// were a second.
    pub fn of(pairs: &[Pair], guess: Quat) -> Self {
        let count = pairs.len().max(1) as f32;
        let centre = Pair {
            from: pairs.iter().map(|pair| pair.from).sum::<Vec3>() / count,
            to: pairs.iter().map(|pair| pair.to).sum::<Vec3>() / count,
        };
        let spread = |end: fn(&Pair) -> Vec3| pairs.iter().map(|pair| end(pair).distance(end(&centre))).sum::<f32>();
        let scales = [spread(|pair| pair.to) / spread(|pair| pair.from), centre.to.length() / centre.from.length()];
        let scale = scales.into_iter().find(|scale| scale.is_normal()).unwrap_or(1.0);
        let centred = |pair: &Pair| Pair { from: (pair.from - centre.from) * scale, to: pair.to - centre.to };
        let arms: Vec<Pair> = pairs.iter().map(centred).collect();
        let rotation = best_rotation(&arms, rough_rotation(&arms).unwrap_or(guess));
        let matrix = Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rotation, centre.to)
            * Affine3A::from_translation(-centre.from);
        let misfit = pairs.iter().map(|pair| matrix.transform_point3(pair.from).distance(pair.to)).fold(0.0, f32::max);
        Self { matrix, rotation, misfit }
    }
}

/// Goes by the longest arm, and by the one that stands furthest off its line.
fn rough_rotation(arms: &[Pair]) -> Option<Quat> {
    let longest = *arms.iter().max_by(|a, b| a.to.length().total_cmp(&b.to.length()))?;
    let aside = |arm: &Pair| arm.to.cross(longest.to).length();
    let widest = *arms.iter().max_by(|a, b| aside(a).total_cmp(&aside(b)))?;
    let is_in_line = aside(&widest) < 1e-3 * longest.to.length_squared();
    rotation_of_two(longest, widest).filter(|_| !is_in_line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_turn_scale_and_shift_is_found_again() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut any = || 2.0 * random.f32() - 1.0;
        for _ in 0..50 {
            let turn = Quat::from_array([(); 4].map(|()| any())).normalize();
            let matrix = Affine3A::from_scale_rotation_translation(Vec3::splat(10_f32.powf(any())), turn, Vec3::X);
            let points = [(); 5].map(|()| Vec3::new(any(), any(), any()));
            let found =
                Alignment::of(&points.map(|from| Pair { from, to: matrix.transform_point3(from) }), Quat::IDENTITY);
            assert!(found.matrix.abs_diff_eq(matrix, 1e-3) && found.misfit < 1e-3, "{found:?} {matrix}");
        }
    }

    #[test]
    fn one_direction_is_turned_the_shortest_way() {
        let turn = best_rotation(&[Pair { from: Vec3::X, to: Vec3::Y }], Quat::IDENTITY);
        assert!(turn.abs_diff_eq(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2), 1e-4));
    }
}
