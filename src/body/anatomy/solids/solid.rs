//! One convex solid of a body.

use std::sync::OnceLock;

use glam::{Quat, Vec3};

use super::flesh::Flesh;
use super::part::{Part, Piece};
use super::probe::{Patch, Probe, outermost};
use crate::base::math::{Bounds, Ray, arc};
use crate::base::spatial::{Plane, Planes, Surface, Triangle, convex_hull, planes_of};
use crate::body::anatomy::{Anatomy, Side};

/// What stands out from a head by more than this many of its usual radii is a horn, an ear or a brim, and not solid.
const FARTHEST_OF_HEAD: f32 = 1.4;
/// A face whose normal has more than this along the axis is an end of the solid.
const END_FACE: f32 = 0.7;
/// In parts of the height: how far a solid counts as going on where it joins the next, since a bend opens a gap there.
const OVERLAP: f32 = 0.025;
/// How many probes go around the middle of a limb, where its mesh may have no vertices.
const GIRDLE_PROBES: usize = 8;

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
        match piece.part {
            Part::Forearm(_) => probes.extend(girdle(piece, &outer, centre, axes)),
            Part::Hand(side) => probes.extend(fingers(anatomy, side, &flesh)),
            _ => {}
        }
        Some(Self {
            part: piece.part,
            patch: Patch::new(piece.bone, probes)?,
            faces,
            centre,
            axes,
            half_size: bounds.size() / 2.0,
            outer,
            inner: Planes::new(inner.into_iter().map(moved_out).collect()),
            skin: flesh.triangles,
            surface: OnceLock::new(),
        })
    }

    /// A face that a point is in front of, and the farthest such; or else the face by which it is nearest to leave.
    pub fn face_at(&self, point: Vec3) -> Plane {
        let outer = self.outer.outermost(point);
        let inner = self.inner.outermost(point).filter(|inner| inner.distance(point) > 0.0);
        let farthest = outer.into_iter().chain(inner).max_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        farthest.unwrap_or(Plane::through(point, Vec3::Y))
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

fn girdle(piece: &Piece, planes: &Planes, centre: Vec3, axes: Quat) -> Vec<Probe> {
    let around = |step: usize| {
        let direction =
            axes * Quat::from_rotation_y(std::f32::consts::TAU * step as f32 / GIRDLE_PROBES as f32) * Vec3::X;
        Probe::rigid(piece.bone, centre + direction * planes.way_out(centre, direction))
    };
    (0..GIRDLE_PROBES).map(around).filter(|probe| probe.point.is_finite()).collect()
}

/// The outline of each finger joint, since other points are outermost in a fist than in an open hand.
fn fingers(anatomy: &Anatomy, side: Side, flesh: &Flesh) -> Vec<Probe> {
    let joints = anatomy.hand(side).into_iter().flat_map(|hand| &hand.fingers).flat_map(|finger| &finger.joints);
    let of_joint = |&joint| {
        let own: Vec<Probe> = flesh.vertices.iter().filter(|vertex| vertex.pulls[0].bone == joint).copied().collect();
        outermost(&own, f32::INFINITY)
    };
    joints.flat_map(of_joint).collect()
}
