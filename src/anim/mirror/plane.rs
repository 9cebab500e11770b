//! Finding a rig's plane of symmetry.

use glam::{Mat3A, Vec3};

use super::pairing::{Partners, namesakes, pair};
use super::shape::Shape;

/// The most planes that are tried in full.
const MOST_CANDIDATES: usize = 24;

/// The points x with `normal · x = offset`, in the model's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    /// The plane through `point`, with the normal's largest part positive.
    pub fn through(point: Vec3, normal: Vec3) -> Option<Self> {
        let normal = normal.try_normalize()?;
        let normal = normal * normal[normal.abs().max_position()].signum() + Vec3::ZERO;
        Some(Self { normal, offset: normal.dot(point) + 0.0 }).filter(|plane| plane.offset.is_finite())
    }

    pub fn distance(self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }

    pub fn project(self, point: Vec3) -> Vec3 {
        point - self.normal * self.distance(point)
    }

    pub fn reflect(self, point: Vec3) -> Vec3 {
        point - self.normal * (2.0 * self.distance(point))
    }

    /// The reflection of directions.
    pub fn reflection(self) -> Mat3A {
        let [x, y, z] = Vec3::AXES.map(|axis| axis.reflect(self.normal).into());
        Mat3A::from_cols(x, y, z)
    }
}

/// A plane, the pairs across it, and how well they fit.
pub(super) struct Fit {
    pub plane: Plane,
    pub partners: Partners,
    /// The mean distance of a bone from its partner's reflection, in model sizes.
    pub error: f32,
    pub score: f32,
}

impl Fit {
    pub fn new(shape: &Shape, plane: Plane, forced: &[[usize; 2]]) -> Self {
        let partners = pair(shape, plane, forced);
        let (mut score, mut total) = (0.0, 0.0);
        let matched = matched_bones(shape, &partners);
        for &[a, b] in &matched {
            let apart = |x: Vec3, y: Vec3| plane.reflect(x).distance(y) / shape.size;
            let error = apart(shape.positions[a], shape.positions[b]);
            let flesh = shape.flesh[a].zip(shape.flesh[b]).map_or(0.0, |(x, y)| apart(x, y));
            let named = shape.stems[a].is_some() && shape.stems[b].is_some();
            // A flat rig lies wholly in its own front plane, so pairs count for more than centre bones.
            let worth = if a == b {
                1.0
            } else if named {
                4.0
            } else {
                3.0
            };
            score += worth * (1.0 / (1.0 + error / 0.02) + 0.25 / (1.0 + flesh / 0.02));
            total += error;
        }
        // Characters stand upright and, other things being equal, face +Z.
        score *= 1.0 - 0.5 * plane.normal.y.abs() + 0.02 * plane.normal.x.abs();
        Self { plane, error: total / matched.len().max(1) as f32, score, partners }
    }
}

/// The bones that have a partner, leaving out plain nodes above a skeleton, which may stand anywhere.
fn matched_bones(shape: &Shape, partners: &Partners) -> Vec<[usize; 2]> {
    let has_joints = shape.asset.nodes.iter().any(|node| node.joint);
    let counted = |&node: &usize| if has_joints { shape.asset.nodes[node].joint } else { shape.is_bone[node] };
    (0..partners.len()).filter(counted).filter_map(|node| Some([node, partners[node]?])).collect()
}

pub(super) fn find(shape: &Shape, forced: &[[usize; 2]]) -> Fit {
    let best = |fits: &mut dyn Iterator<Item = Fit>| {
        fits.reduce(|best, fit| if fit.score > best.score * 1.001 { fit } else { best })
    };
    let upright = Plane { normal: Vec3::X, offset: 0.0 };
    let rough = best(&mut candidates(shape, forced).into_iter().map(|plane| Fit::new(shape, plane, forced)));
    let rough = rough.unwrap_or_else(|| Fit::new(shape, upright, forced));
    let refined = refine(shape, rough.plane, &matched_bones(shape, &rough.partners));
    if refined == rough.plane { rough } else { Fit::new(shape, refined, forced) }
}

fn median(mut values: Vec<f32>) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}

/// The plane that best separates the given pairs.
fn between(points: &[Vec3], pairs: &[[usize; 2]]) -> Option<Plane> {
    let steps = || pairs.iter().map(|&[a, b]| points[a] - points[b]);
    let longest = steps().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    let normal = steps().map(|step| step * step.dot(longest).signum()).sum::<Vec3>().try_normalize()?;
    let offset = median(pairs.iter().map(|&[a, b]| normal.dot(points[a].midpoint(points[b]))).collect())?;
    Plane::through(normal * offset, normal)
}

/// The upright plane that the points lie nearest to.
fn along(points: &[Vec3], size: f32) -> Option<Plane> {
    let centre = points.iter().sum::<Vec3>() / points.len() as f32;
    let moments =
        points.iter().map(|&point| point - centre).map(|p| Vec3::new(p.x * p.x, p.z * p.z, p.x * p.z)).sum::<Vec3>();
    let heading = 0.5 * (2.0 * moments.z).atan2(moments.x - moments.y);
    let is_spread = moments.x + moments.y > 1e-6 * size * size;
    Plane::through(centre, Vec3::new(-heading.sin(), 0.0, heading.cos())).filter(|_| is_spread)
}

fn candidates(shape: &Shape, forced: &[[usize; 2]]) -> Vec<Plane> {
    let everything = (0..shape.positions.len()).map(Some).collect();
    let bones: Vec<usize> = matched_bones(shape, &everything).into_iter().map(|[bone, _]| bone).collect();
    let points: Vec<Vec3> = bones.iter().map(|&bone| shape.positions[bone]).collect();
    let mut named = matched_bones(shape, &namesakes(shape));
    named.extend(forced);
    let mut planes: Vec<Option<Plane>> = vec![between(&shape.positions, &named)];
    for axis in [Vec3::X, Vec3::Z] {
        planes.push(
            median(points.iter().map(|point| point.dot(axis)).collect())
                .and_then(|middle| Plane::through(axis * middle, axis)),
        );
    }
    planes.push(along(&points, shape.size));

    // Siblings that are built alike, the largest limbs first.
    let mut twins = Vec::new();
    for parent in bones.iter().map(|&bone| shape.asset.nodes[bone].parent).collect::<std::collections::BTreeSet<_>>() {
        let family: Vec<usize> = shape.below(parent).into_iter().filter(|&node| shape.is_bone[node]).take(16).collect();
        for (place, &a) in family.iter().enumerate() {
            let length = |node: usize| shape.offset(node).length();
            let alike = |&&b: &&usize| {
                shape.counts[a].abs_diff(shape.counts[b]) <= shape.counts[a] / 3
                    && (length(a) - length(b)).abs() < 0.03 * shape.size
            };
            twins.extend(family[place + 1..].iter().filter(alike).map(|&b| [a, b]));
        }
    }
    twins.sort_by_key(|&[a, _]| std::cmp::Reverse(shape.counts[a]));
    let flesh: Vec<Vec3> = shape.flesh.iter().zip(&shape.reach).map(|(flesh, &reach)| flesh.unwrap_or(reach)).collect();
    for twin in twins.into_iter().take(4 * MOST_CANDIDATES) {
        let apart = [&shape.positions, &shape.reach, &flesh]
            .into_iter()
            .filter(|points| points[twin[0]].distance(points[twin[1]]) > 1e-3 * shape.size);
        planes.extend(apart.take(2).map(|points| between(points, &[twin])));
    }

    let mut distinct: Vec<Plane> = Vec::new();
    for plane in planes.into_iter().flatten() {
        let same = |other: &Plane| {
            other.normal.abs_diff_eq(plane.normal, 2e-3) && (other.offset - plane.offset).abs() < 2e-3 * shape.size
        };
        if distinct.len() < MOST_CANDIDATES && !distinct.iter().any(same) {
            distinct.push(plane);
        }
    }
    distinct
}

/// Fits the plane to its pairs, and then takes the simplest plane that is about as good: riggers aim for an
/// axis through the root, and a few lopsided bones should not tilt it.
fn refine(shape: &Shape, rough: Plane, matched: &[[usize; 2]]) -> Plane {
    let points = &shape.positions;
    let apart = |&&[a, b]: &&[usize; 2]| points[a].distance(points[b]) > 0.01 * shape.size;
    let pairs: Vec<[usize; 2]> = matched.iter().filter(apart).copied().collect();
    let error = |plane: &Plane| {
        matched.iter().map(|&[a, b]| plane.reflect(points[a]).distance(points[b])).sum::<f32>()
            / matched.len().max(1) as f32
    };
    let fitted = between(points, &pairs).filter(|plane| error(plane) < error(&rough)).unwrap_or(rough);
    let middles: Vec<Vec3> = matched.iter().map(|&[a, b]| points[a].midpoint(points[b])).collect();
    let centred = |normal: Vec3| {
        Plane::through(normal * median(middles.iter().map(|&point| normal.dot(point)).collect())?, normal)
    };
    let axis = Vec3::AXES[fitted.normal.abs().max_position()];
    let root = matched
        .iter()
        .find(|[a, b]| a == b)
        .map(|&[root, _]| shape.asset.lineage(root).last().map_or(Vec3::ZERO, |top| points[top]));
    let level = fitted.normal.with_y(0.0).normalize_or(fitted.normal);
    let simpler = [axis, level].into_iter().flat_map(|normal| {
        [Plane::through(Vec3::ZERO, normal), root.and_then(|root| Plane::through(root, normal)), centred(normal)]
    });
    simpler.flatten().find(|plane| error(plane) <= 1.5 * error(&fitted) + 1e-6 * shape.size).unwrap_or(fitted)
}
