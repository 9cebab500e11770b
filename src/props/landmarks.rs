//! A few points of a prop's surface, by which its shape is known again in another export.
//!
//! The middle of a surface and its spread about that do not depend on how it is cut into triangles, so they give the
//! new origin and unit. The turn is whichever puts the landmarks back on the surface.

use glam::{Affine3A, DVec3, Quat, Vec3};

use crate::base::alignment::{Alignment, Pair, right_angle_turns, rotation_of_two};
use crate::base::spatial::{self, Surface};

/// How many landmarks are spread over the whole prop, and how many around its handle.
const OVERALL: usize = 12;
const AT_HANDLE: usize = 4;

// Lengths are shares of the prop's size.

/// Landmarks this near to a surface are on it, but for rounding. At the second, the model was only touched up.
const EXACT: f32 = 1e-3;
const TOUCHED_UP: f32 = 0.012;
/// How far around the handle its landmarks are spread.
const HANDLE_REACH: f32 = 0.12;

/// How many corners are tried as the outermost landmark, and with each of them how many as a second.
const FIRST_CANDIDATES: usize = 96;
const SECOND_CANDIDATES: usize = 4;
const REFINEMENTS: usize = 12;

/// In the prop's model.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Landmarks {
    /// The middle of the surface, and the root mean square of its distance from there.
    pub centre: Vec3,
    pub spread: f32,
    pub overall: Vec<Vec3>,
    pub at_handle: Vec<Vec3>,
}

/// What has become of a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    None,
    /// It has another origin, axes or unit. The matrix is from the old model to the new, and may reflect.
    Moved(Affine3A),
    /// It is another shape, whose handle is where it was.
    AroundHandle,
    Remodelled,
}

impl Landmarks {
    /// `None` for a surface without an area.
    pub fn of(surface: &Surface, handle: Vec3) -> Option<Self> {
        let (centre, spread) = centre_and_spread(surface)?;
        let corners = distinct_corners(surface);
        let overall = far_apart(&corners, centre, OVERALL);
        let size = 2.0 * overall.first()?.distance(centre);
        let mut near: Vec<Vec3> = corners.into_iter().filter(|it| it.distance(handle) < HANDLE_REACH * size).collect();
        // A plain shaft has no corner near the hand.
        near.extend(surface.nearest(handle, f32::INFINITY).map(|nearest| nearest.point));
        let nearest = near[near.len().saturating_sub(1)..].to_vec();
        let at_handle = [nearest, far_apart(&near, handle, AT_HANDLE - 1)].concat();
        Some(Self { centre, spread, overall, at_handle })
    }

    /// Looks for the shape in a surface.
    pub fn change_in(&self, surface: &Surface) -> Change {
        let Some((centre, spread)) = centre_and_spread(surface) else { return Change::Remodelled };
        let search = Search { surface, corners: distinct_corners(surface), centre, scale: spread / self.spread };
        let in_place = search.misfit(self, Affine3A::IDENTITY, TOUCHED_UP);
        if in_place <= EXACT {
            return Change::None;
        }
        let mut best = Placing { matrix: Affine3A::IDENTITY, misfit: in_place };
        // An exporter may change the handedness too.
        for flip in [Affine3A::IDENTITY, Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0))] {
            let found = search.best_placing(&self.transformed(flip));
            // A touch-up in place shifts the middle a little, and is no move.
            if found.misfit <= EXACT || in_place.is_infinite() && found.misfit < best.misfit - EXACT {
                best = Placing { matrix: found.matrix * flip, ..found };
            }
            if best.misfit <= EXACT {
                break;
            }
        }
        let is_on_surface = |&point: &Vec3| surface.nearest(point, EXACT * self.size()).is_some();
        if best.misfit <= TOUCHED_UP {
            if best.matrix == Affine3A::IDENTITY { Change::None } else { Change::Moved(best.matrix) }
        } else if !self.at_handle.is_empty() && self.at_handle.iter().all(is_on_surface) {
            Change::AroundHandle
        } else {
            Change::Remodelled
        }
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        self.overall.iter().chain(&self.at_handle).copied()
    }

    /// Twice the distance from its middle to its outermost point.
    fn size(&self) -> f32 {
        2.0 * self.overall.iter().map(|point| point.distance(self.centre)).fold(0.0, f32::max)
    }

    /// `matrix` must keep sizes.
    fn transformed(&self, matrix: Affine3A) -> Self {
        let moved = |points: &[Vec3]| points.iter().map(|&point| matrix.transform_point3(point)).collect();
        Self {
            centre: matrix.transform_point3(self.centre),
            spread: self.spread,
            overall: moved(&self.overall),
            at_handle: moved(&self.at_handle),
        }
    }
}

#[derive(Clone, Copy)]
struct Placing {
    matrix: Affine3A,
    misfit: f32,
}

/// A surface in which landmarks are looked for.
struct Search<'a> {
    surface: &'a Surface,
    corners: Vec<Vec3>,
    centre: Vec3,
    /// How many times the landmarks' spread it has.
    scale: f32,
}

impl Search<'_> {
    /// How far the worst landmark is from the surface, or the surface's reach from theirs. Infinite beyond `most`.
    fn misfit(&self, landmarks: &Landmarks, matrix: Affine3A, most: f32) -> f32 {
        let size = landmarks.size() * matrix.matrix3.x_axis.length();
        let mut worst: f32 = 0.0;
        for point in landmarks.points() {
            let Some(nearest) = self.surface.nearest(matrix.transform_point3(point), most * size) else {
                return f32::INFINITY;
            };
            worst = worst.max(nearest.distance);
        }
        // The tip of a short blade also lies on a longer one.
        let centre = matrix.transform_point3(landmarks.centre);
        let reach = self.corners.iter().map(|corner| corner.distance(centre)).fold(0.0, f32::max);
        Some(worst.max((reach - size / 2.0).abs()) / size).filter(|&misfit| misfit <= most).unwrap_or(f32::INFINITY)
    }

    /// Turns by right angles are tried first, so that of a symmetric prop's placings the plainest is found.
    fn best_placing(&self, landmarks: &Landmarks) -> Placing {
        let mut best = Placing { matrix: Affine3A::IDENTITY, misfit: f32::INFINITY };
        for turn in right_angle_turns().chain(self.turns_by_corners(landmarks)) {
            let matrix = Affine3A::from_scale_rotation_translation(Vec3::splat(self.scale), turn, self.centre)
                * Affine3A::from_translation(-landmarks.centre);
            let misfit = self.misfit(landmarks, matrix, best.misfit.min(4.0 * TOUCHED_UP));
            if misfit < best.misfit {
                best = Placing { matrix, misfit };
            }
            if best.misfit <= EXACT {
                return best;
            }
        }
        if best.misfit.is_finite() { self.refined(landmarks, best) } else { best }
    }

    /// The turns that bring the outermost landmark, and the one furthest off its line, onto corners that lie alike.
    fn turns_by_corners(&self, landmarks: &Landmarks) -> impl Iterator<Item = Quat> {
        let arms: Vec<Vec3> = landmarks.points().map(|point| (point - landmarks.centre) * self.scale).collect();
        let first = arms.iter().copied().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        let aside = |arm: &Vec3| arm.cross(first).length();
        let second = arms.iter().copied().max_by(|a, b| aside(a).total_cmp(&aside(b))).unwrap_or_default();
        let leeway = 2.0 * TOUCHED_UP * first.length();
        // How far along a line an arm reaches, and how far off it.
        let bearing = |arm: Vec3, line: Vec3| glam::vec2(arm.dot(line), arm.cross(line).length()) / line.length();
        let firsts = self.arms_like(FIRST_CANDIDATES, leeway, move |arm| (arm.length() - first.length()).abs());
        firsts.into_iter().flat_map(move |line| {
            let difference = move |arm: Vec3| bearing(arm, line).distance(bearing(second, first));
            let seconds = self.arms_like(SECOND_CANDIDATES, leeway, difference).into_iter();
            seconds.filter_map(move |to| rotation_of_two(Pair { from: first, to: line }, Pair { from: second, to }))
        })
    }

    /// The steps from the middle to the corners that differ least from what is wanted, and by no more than `leeway`.
    fn arms_like(&self, most: usize, leeway: f32, difference: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
        let mut arms: Vec<Vec3> =
            self.corners.iter().map(|&corner| corner - self.centre).filter(|&arm| difference(arm) <= leeway).collect();
        arms.sort_by(|&a, &b| difference(a).total_cmp(&difference(b)));
        let mut distinct: Vec<Vec3> = Vec::new();
        for arm in arms {
            if distinct.len() < most && distinct.iter().all(|other| other.distance(arm) > leeway / 2.0) {
                distinct.push(arm);
            }
        }
        distinct
    }

    /// Draws the landmarks towards the nearest points of the surface, since a touch-up moves its middle a little.
    fn refined(&self, landmarks: &Landmarks, mut best: Placing) -> Placing {
        let mut matrix = best.matrix;
        for _ in 0..REFINEMENTS {
            let on_surface = |from: Vec3| {
                Some(Pair { from, to: self.surface.nearest(matrix.transform_point3(from), f32::INFINITY)?.point })
            };
            matrix =
                Alignment::of(&landmarks.points().filter_map(on_surface).collect::<Vec<_>>(), Quat::IDENTITY).matrix;
            let misfit = self.misfit(landmarks, matrix, best.misfit);
            if misfit < best.misfit {
                best = Placing { matrix, misfit };
            }
        }
        best
    }
}

fn centre_and_spread(surface: &Surface) -> Option<(Vec3, f32)> {
    let origin = surface.bounds().centre();
    let mut total = 0.0;
    let mut sum = DVec3::ZERO;
    let mut squares = 0.0;
    for triangle in surface.triangles().iter().filter(|triangle| triangle.iter().all(|corner| corner.is_finite())) {
        let area = spatial::normal(*triangle).as_dvec3().length();
        let [a, b, c] = triangle.map(|corner| (corner - origin).as_dvec3());
        total += area;
        sum += (a + b + c) * area / 3.0;
        squares += [a, b, c, a + b + c].map(DVec3::length_squared).iter().sum::<f64>() * area / 12.0;
    }
    let centre = sum / total;
    let spread = (squares / total - centre.length_squared()).sqrt() as f32;
    spread.is_normal().then(|| (origin + centre.as_vec3(), spread))
}

/// Those of the triangles that have an area, since exporters drop the others.
fn distinct_corners(surface: &Surface) -> Vec<Vec3> {
    let has_area = |triangle: &&spatial::Triangle| spatial::normal(**triangle).as_dvec3().length().is_normal();
    let mut corners: Vec<Vec3> = surface.triangles().iter().filter(has_area).flatten().copied().collect();
    corners.sort_unstable_by_key(|corner| corner.to_array().map(f32::to_bits));
    corners.dedup();
    corners
}

/// The point that is furthest from `start`, and then each time the one furthest from all before it.
fn far_apart(points: &[Vec3], start: Vec3, count: usize) -> Vec<Vec3> {
    let mut gaps: Vec<f32> = points.iter().map(|point| point.distance(start)).collect();
    let mut chosen = Vec::new();
    while chosen.len() < count
        && let Some(next) = (0..points.len()).filter(|&it| gaps[it] > 0.0).max_by(|&a, &b| gaps[a].total_cmp(&gaps[b]))
    {
        chosen.push(points[next]);
        for (gap, point) in gaps.iter_mut().zip(points) {
            *gap = gap.min(point.distance(points[next]));
        }
    }
    chosen
}
