//! One convex solid of a body.

use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

use glam::{Quat, Vec3};

use super::flesh::Flesh;
use super::part::{Part, Piece};
use super::probe::{Patch, Probe, outermost};
use crate::asset::NodeId;
use crate::base::math::{Bounds, Ray, Stretch, arc, key_of};
use crate::base::spatial::{Plane, Planes, Surface, Triangle, convex_hull, planes_of};
use crate::body::anatomy::Anatomy;

/// What stands out from a head by more than this many of its usual radii is a horn, an ear or a brim, and not solid.
const FARTHEST_OF_HEAD: f32 = 1.4;
/// A face whose normal has more than this along the axis is an end of the solid.
const END_FACE: f32 = 0.7;
/// In parts of the height: how far a solid counts as going on where it joins the next, since a bend opens a gap there.
const OVERLAP: f32 = 0.025;
/// How many probes go around the middle of a limb, where its mesh may have no vertices.
const GIRDLE_PROBES: usize = 8;
/// How many are spread all over a hand, since a hip or a cheek goes into the hollow that its outline spans.
const PALM_PROBES: usize = 24;
/// Skin bends between two bones where the weaker has more than this weight.
const BLENDED: f32 = 0.2;
/// How many times as coarse the outline of such skin may be as that of the whole solid.
const COARSER: f32 = 3.0;
/// Of a finer mesh, a solid keeps only this many of the vertices that bend.
const MOST_VERTICES: usize = 300;
/// How many points of a solid's skin tell how that moves.
const SAMPLES: usize = 32;
/// How many of them have a say at one place.
const NEAREST_SAMPLES: usize = 4;

/// A convex solid on the standing body, in the upright space.
#[derive(Debug)]
pub(crate) struct Solid {
    pub part: Part,
    /// Its outermost vertices, and the bone that carries it.
    pub patch: Patch,
    pub faces: Vec<Triangle>,
    /// The box around it, whose Y runs along the part.
    pub centre: Vec3,
    pub axes: Quat,
    pub half_size: Vec3,
    /// The faces that are skin, and those that lie inside the next solid.
    outer: Planes,
    inner: Planes,
    /// Those, and the vertices that bend, any of which may come to be outermost.
    pub whole: Patch,
    /// Spread evenly over the skin. None where all of that follows the solid's own bone.
    samples: Vec<Probe>,
    skin: Vec<Triangle>,
    surface: OnceLock<Surface>,
}

impl Solid {
    /// `joins` says whether its start and its end lie inside other solids. `None` if the flesh encloses nothing.
    pub(super) fn new(anatomy: &Anatomy, piece: &Piece, flesh: Flesh, joins: [bool; 2]) -> Option<Self> {
        let mut probes = outermost(&flesh.vertices, anatomy.height);
        let corners = match piece.part {
            Part::Head => outermost(&without_horns(&flesh), anatomy.height),
            _ => probes.clone(),
        };
        let corners: Vec<Vec3> = corners.iter().map(|probe| probe.point).collect();
        let faces = convex_hull(&corners)?;
        let axis = piece.axis();
        let axes = arc(Vec3::Y, axis);
        let bounds = Bounds::of(corners.iter().map(|&corner| axes.conjugate() * corner));
        let centre = axes * bounds.centre();

        let is_inner = |plane: &Plane| {
            let along = plane.normal.dot(axis);
            joins[0] && along < -END_FACE || joins[1] && along > END_FACE
        };
        let (inner, outer): (Vec<Plane>, Vec<Plane>) = planes_of(&faces).into_iter().partition(is_inner);
        let moved_out = |plane: Plane| Plane { offset: plane.offset + OVERLAP * anatomy.height, ..plane };
        let outer = Planes::new(outer);
        if let Part::Forearm(_) = piece.part {
            probes.extend(girdle(piece, &outer, centre, axes));
        }
        let mut bending = bending(piece, &flesh, anatomy.height);
        if let Part::Hand(_) = piece.part {
            bending.extend(Patch::new(piece.bone, flesh.vertices.clone())?.thinned(PALM_PROBES).probes);
        }
        let is_new = |probe: &Probe| probes.iter().all(|other| other.point != probe.point);
        probes.extend(bending.into_iter().filter(is_new).collect::<Vec<_>>());
        let whole = whole(piece, &flesh, &probes)?;
        Some(Self {
            part: piece.part,
            patch: Patch::new(piece.bone, probes)?,
            faces,
            centre,
            axes,
            half_size: bounds.size() / 2.0,
            outer,
            inner: Planes::new(inner.into_iter().map(moved_out).collect()),
            samples: samples(piece, &whole),
            whole,
            skin: flesh.triangles,
            surface: OnceLock::new(),
        })
    }

    /// A face that a point is in front of, and the farthest such; or else the face by which it is nearest to leave.
    pub fn face_at(&self, point: Vec3) -> Plane {
        let outer = self.outer.outermost(point);
        let least = outer.map_or(0.0, |outer| outer.distance(point).max(0.0));
        let inner = self.inner.outermost(point).filter(|inner| inner.distance(point) > least);
        inner.or(outer).unwrap_or(Plane::through(point, Vec3::Y))
    }

    /// The line through the middle of a part of a limb, from end to end.
    pub fn core(&self) -> Option<Stretch> {
        let is_of_a_limb = !matches!(self.part, Part::Trunk | Part::Neck | Part::Head);
        is_of_a_limb.then(|| Stretch::around(self.centre, self.axes * Vec3::Y * self.half_size.y))
    }

    pub fn is_skin_crossed_by(&self, line: Stretch) -> bool {
        self.surface().is_crossed_by(line)
    }

    /// Where the line from a point inside through another leaves the skin, and the solid's normal there.
    pub fn skin_towards(&self, inside: Vec3, towards: Vec3) -> (Vec3, Vec3) {
        let direction = (towards - inside).normalize_or(Vec3::Z);
        let way = self.outer.way_out(inside, direction).clamp(0.0, 2.0 * self.patch.radius);
        let on_hull = inside + direction * way;
        // From outside, so that armour counts and not what is under it.
        let inwards = Ray { origin: on_hull + direction * way, direction: -direction };
        let dent = self.surface().cast(inwards, 0.0).map(|hit| hit.distance - way).filter(|&dent| dent < way / 2.0);
        (on_hull - direction * dent.unwrap_or(0.0).max(0.0), self.face_at(on_hull).normal)
    }

    /// How far a point is under the skin, or zero if that is no more than `least`. The solid spans hollows, such as
    /// that under a chin, so a point in it may still be outside the skin.
    pub fn depth_under_skin(&self, point: Vec3, least: f32) -> f32 {
        if point.distance(self.patch.centre) > self.patch.radius {
            return 0.0;
        }
        let face = self.face_at(point);
        let depth = -face.distance(point);
        if depth <= least {
            return 0.0;
        }
        let inwards = Ray { origin: point + face.normal * depth * 2.0, direction: -face.normal };
        self.surface().cast(inwards, 0.0).map_or(0.0, |hit| (2.0 * depth - hit.distance).clamp(0.0, depth))
    }

    /// How far the skin near a point has moved away from the solid, because other bones pull at it. `posed` says where
    /// a pose has a probe, on the axes of the standing solid.
    pub fn drift(&self, near: Vec3, posed: impl Fn(&Probe) -> Vec3) -> Vec3 {
        let mut nearest = [(f32::INFINITY, None); NEAREST_SAMPLES];
        for sample in &self.samples {
            let mut entry = (sample.point.distance_squared(near), Some(sample));
            if entry.0 >= nearest[NEAREST_SAMPLES - 1].0 {
                continue;
            }
            for place in &mut nearest {
                if entry.0 < place.0 {
                    std::mem::swap(place, &mut entry);
                }
            }
        }
        // A sample has no say from where the next would take its place, so the answer never jumps.
        let [within @ .., (farthest, _)] = nearest;
        let mut sum = Vec3::ZERO;
        let mut weights = f32::MIN_POSITIVE;
        for (distance, sample) in within {
            let Some(sample) = sample else { continue };
            let weight = 1.0 - distance / farthest;
            sum += (posed(sample) - sample.point) * weight;
            weights += weight;
        }
        sum / weights
    }

    fn surface(&self) -> &Surface {
        self.surface.get_or_init(|| Surface::new(self.skin.clone()))
    }

    pub(super) fn drop_skin(&mut self) {
        self.skin = Vec::new();
    }
}

/// A head's vertices, with those that stand far out drawn in.
fn without_horns(flesh: &Flesh) -> Vec<Probe> {
    let area = |&[a, b, c]: &Triangle| (b - a).cross(c - a).length();
    let middle = |triangle: &Triangle| triangle.iter().sum::<Vec3>() / 3.0;
    let whole: f32 = flesh.triangles.iter().map(area).sum();
    if whole <= 0.0 {
        return flesh.vertices.clone();
    }
    let centre = flesh.triangles.iter().map(|triangle| middle(triangle) * area(triangle)).sum::<Vec3>() / whole;
    let reach = |triangle: &Triangle| triangle.iter().map(|corner| corner.distance(centre)).sum::<f32>() / 3.0;
    let radius = flesh.triangles.iter().map(|triangle| reach(triangle) * area(triangle)).sum::<f32>() / whole;
    let drawn_in = |&vertex: &Probe| Probe {
        point: centre + (vertex.point - centre).clamp_length_max(FARTHEST_OF_HEAD * radius),
        ..vertex
    };
    flesh.vertices.iter().map(drawn_in).collect()
}

fn whole(piece: &Piece, flesh: &Flesh, outline: &[Probe]) -> Option<Patch> {
    let mut seen = HashSet::new();
    let is_new = |vertex: &&Probe| seen.insert(key_of(vertex.point));
    let is_bending = |vertex: &&Probe| vertex.pulls[0].bone != piece.bone || vertex.pulls[1].weight > 0.0;
    let bending: Vec<Probe> = flesh.vertices.iter().filter(is_bending).filter(is_new).copied().collect();
    let some = bending.iter().step_by(bending.len().div_ceil(MOST_VERTICES).max(1));
    Patch::new(piece.bone, outline.iter().chain(some).copied().collect())
}

fn samples(piece: &Piece, whole: &Patch) -> Vec<Probe> {
    let is_soft = |vertex: &Probe| vertex.pulls[0].bone != piece.bone || vertex.pulls[1].weight > BLENDED;
    let is_wanted = piece.part.is_obstacle() && whole.probes.iter().any(is_soft);
    if is_wanted { whole.thinned(SAMPLES).probes } else { Vec::new() }
}

fn girdle(piece: &Piece, planes: &Planes, centre: Vec3, axes: Quat) -> Vec<Probe> {
    let around = |step: usize| {
        let direction =
            axes * Quat::from_rotation_y(std::f32::consts::TAU * step as f32 / GIRDLE_PROBES as f32) * Vec3::X;
        Probe::rigid(piece.bone, centre + direction * planes.way_out(centre, direction))
    };
    (0..GIRDLE_PROBES).map(around).filter(|probe| probe.point.is_finite()).collect()
}

/// The outline of each stretch of skin that other bones move, since other points are outermost in a fist than in an
/// open hand, and at a bent joint than at a straight one.
fn bending(piece: &Piece, flesh: &Flesh, height: f32) -> Vec<Probe> {
    let mut stretches = BTreeMap::<[NodeId; 2], Vec<Probe>>::new();
    for &vertex in &flesh.vertices {
        let [first, second, ..] = vertex.pulls;
        let is_blended = first.bone == piece.bone && second.weight > BLENDED;
        if first.bone != piece.bone || is_blended {
            stretches.entry([first.bone, if is_blended { second.bone } else { first.bone }]).or_default().push(vertex);
        }
    }
    stretches.values().flat_map(|stretch| outermost(stretch, COARSER * height)).collect()
}
