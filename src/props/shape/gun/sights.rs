//! Finding a gun's line of sight: the axis of a scope, the middle of a ring, or a notch and a post.
//!
//! All is measured in metres of a lifelike gun, with the muzzle at the origin and the barrel along +Z.

use glam::{Mat3, Vec2, Vec3};

use super::bore::in_gun_space;
use crate::base::math::Bounds;
use crate::props::shape::PropShape;
use crate::props::shape::faces::{Faces, Triangle, bounds, clipped};
use crate::props::shape::features::{largest, median};
use crate::props::shape::reading::{SightKind, Sights};
use crate::props::shape::relief::{Hole, Relief};

/// A line of sight is at most this far from the bore's direction.
const STEEPEST: f32 = 2.0_f32.to_radians();
/// Sights lie within this of the plane of symmetry.
const HALF_WIDTH: f32 = 0.045;
/// The least that a post stands out, or that a notch is deep.
const RELIEF: f32 = 0.001;
/// A post is in this share of the gun's length from the muzzle, and a rear sight is this far behind it.
const FRONT_SHARE: f32 = 0.36;
const LEAST_SIGHT_RADIUS: f32 = 0.15;
/// A ring that is smaller than this is a peep sight, which is used with the post.
const PEEP: f32 = 0.014;
const SCOPE_RADII: std::ops::Range<f32> = 0.007..0.042;
const SHORTEST_SCOPE: f32 = 0.04;

/// Seen from the side, with Z along the columns and Y along the rows. And from above, with X along the rows.
const SIDE_VIEW: Mat3 = Mat3::from_cols(Vec3::Z, Vec3::Y, Vec3::NEG_X);
const TOP_VIEW: Mat3 = Mat3::from_cols(Vec3::Z, Vec3::X, Vec3::Y);

/// What stands above the bore.
struct Top {
    all: Vec<Triangle>,
    opaque: Vec<Triangle>,
    /// The opaque triangles from above.
    heights: Relief,
    length: f32,
}

/// A cross-section of a scope.
#[derive(Clone, Copy)]
struct Round {
    column: usize,
    height: f32,
    radius: f32,
    is_square: bool,
}

/// Gives a gun its sights, unless nothing stands above the bore.
pub(super) fn find(shape: &mut PropShape, faces: &Faces) {
    // A tube that reaches the muzzle is no scope but the barrel, and what is under it is a shotgun's magazine.
    let is_barrel = |sights: &Sights| {
        let short = shape.tip.map_or(0.0, |muzzle| (muzzle - sights.front).dot(shape.front));
        sights.kind == SightKind::Scope && short < 0.06 * shape.length
    };
    shape.sights = match above_bore(faces, shape) {
        Some(tube) if is_barrel(&tube) => {
            shape.tip = Some(tube.front);
            above_bore(faces, shape)
        }
        sights => sights,
    };
}

fn above_bore(faces: &Faces, shape: &PropShape) -> Option<Sights> {
    let muzzle = shape.tip?;
    let length = shape.life_size;
    let local: Vec<Triangle> = in_gun_space(&faces.triangles, shape, muzzle)
        .into_iter()
        .map(|corners| corners.map(|it| it * length))
        .collect();
    let opaque = local.iter().zip(&faces.tags).filter(|(_, tag)| !tag.is_see_through).map(|(triangle, _)| *triangle);
    let above = slab(-2.0 * length, length);
    let all = clipped(&local, above);
    // Some exporters make every material see-through.
    let opaque = Some(clipped(&opaque.collect::<Vec<_>>(), above)).filter(|it| !it.is_empty()).unwrap_or(all.clone());
    let heights = (!all.is_empty()).then(|| Relief::new(&opaque, TOP_VIEW, 320, 181))?;
    let top = Top { all, opaque, heights, length };

    let post = top.post();
    let sights = top.scope().or_else(|| top.ring(post)).or_else(|| top.notch(post?)).unwrap_or_else(|| top.edge(post));
    let in_model = |point: Vec3| muzzle + shape.gun_axes() * point * (shape.length / length);
    Some(Sights { rear: in_model(sights.rear), front: in_model(sights.front), ..sights })
}

/// The space above the bore between two places along it.
fn slab(from: f32, to: f32) -> Bounds {
    Bounds { min: Vec3::new(-HALF_WIDTH, 0.0, from), max: Vec3::new(HALF_WIDTH, f32::INFINITY, to) }
}

fn is_level(rear: Vec3, front: Vec3) -> bool {
    (front.y - rear.y).abs() < STEEPEST.tan() * (front.z - rear.z)
}

/// The highest opening on the middle line, seen along the barrel, if little more than its rim is above it.
fn opening(triangles: &[Triangle]) -> Option<Hole> {
    let view = (!triangles.is_empty()).then(|| Relief::square(triangles, Mat3::IDENTITY, 160))?;
    let is_ring = |hole: &Hole| {
        let rim = view.min.y + view.size.y - hole.centre.y - hole.size.y / 2.0;
        let is_even = hole.size.max_element() < 2.2 * hole.size.min_element();
        hole.centre.x.abs() < 0.2 * hole.size.x + view.cell.x && is_even && rim < (0.6 * hole.size.y).max(0.012)
    };
    view.holes().into_iter().filter(is_ring).max_by(|a, b| a.centre.y.total_cmp(&b.centre.y))
}

impl Top {
    /// 0 where nothing is above the bore.
    fn height(&self, z: f32, x: f32) -> f32 {
        self.heights.at(Vec2::new(z, x)).map_or(0.0, |depth| depth.high)
    }

    /// The gun's outline in its plane of symmetry, from the rear to the muzzle.
    fn ridge(&self) -> impl DoubleEndedIterator<Item = Vec3> + Clone {
        let stations = (0..self.heights.columns).map(|column| self.heights.centre_of(column, 0).x);
        stations.map(|z| Vec3::new(0.0, self.height(z, 0.0), z))
    }

    /// The heights across the gun at one place, with their X.
    fn across(&self, z: f32) -> impl Iterator<Item = Vec2> {
        (0..self.heights.rows).map(|row| self.heights.centre_of(0, row).y).map(move |x| Vec2::new(x, self.height(z, x)))
    }

    /// The middle of the highest stretch of the ridge between two places.
    fn summit(&self, from: f32, to: f32) -> Option<Vec3> {
        let stretch = self.ridge().filter(|point| (from..to).contains(&point.z));
        let highest = largest(stretch.clone().map(|point| point.y));
        let is_top = |point: &Vec3| point.y > highest - 0.02 * RELIEF;
        let plateau: Vec<Vec3> = stretch.rev().skip_while(|point| !is_top(point)).take_while(is_top).collect();
        Some(plateau.first()?.midpoint(*plateau.last()?).with_y(highest))
    }

    /// The tip of the front sight.
    fn post(&self) -> Option<Vec3> {
        let summit = self.summit(-FRONT_SHARE * self.length, self.length)?;
        if let Some(tip) = self.under_hood(summit) {
            return Some(tip);
        }
        let width_above = |level: f32| self.across(summit.z).filter(|point| point.y > level).count() as f32;
        let is_narrow = width_above(summit.y - RELIEF) < (0.008 / self.heights.cell.y).max(0.7 * width_above(0.0));
        let behind = self.ridge().filter(|point| (0.0..0.12 * self.length).contains(&(summit.z - point.z)));
        let stands_out = behind.map(|point| point.y).any(|height| height < summit.y - RELIEF);
        (is_narrow && stands_out).then_some(summit)
    }

    /// The tip of a post that stands in a ring, whose top is `summit`.
    fn under_hood(&self, summit: Vec3) -> Option<Vec3> {
        let mut around = slab(summit.z - 0.015, summit.z + 0.015);
        let hood = opening(&clipped(&self.opaque, around))?;
        around.min.x = -0.0003;
        around.max = Vec3::new(0.0003, hood.centre.y + 0.3 * hood.size.y, around.max.z);
        let tip = bounds(&clipped(&self.opaque, around), Mat3::IDENTITY).max.y;
        let is_clear_of_hood = tip < around.max.y - 0.1 * RELIEF;
        (is_clear_of_hood && tip > hood.centre.y - hood.size.y / 2.0 + RELIEF).then_some(summit.with_y(tip))
    }

    /// Whether nothing stands in the way between two points.
    fn is_clear(&self, rear: Vec3, front: Vec3) -> bool {
        let mut between = self.ridge().filter(|point| point.z > rear.z + 0.01 && point.z < front.z - 0.025);
        between.all(|point| point.y < rear.lerp(front, (point.z - rear.z) / (front.z - rear.z)).y + 0.5 * RELIEF)
    }

    fn notch(&self, post: Vec3) -> Option<Sights> {
        let notch_at = |floor: Vec3| {
            let ear = |side: f32| largest(self.across(floor.z).filter(|it| it.x * side > 0.0).map(|it| it.y));
            let ears = ear(1.0).min(ear(-1.0));
            // The line is level if it can be, and clears the floor so that the post shows.
            let rear = floor.with_y(post.y.min(ears).max(floor.y + 0.3 * (ears - floor.y)));
            (ears > floor.y + RELIEF && is_level(rear, post) && self.is_clear(rear, post)).then_some((ears, rear))
        };
        let behind = self.ridge().filter(|point| point.z < post.z - LEAST_SIGHT_RADIUS * self.length);
        let notches: Vec<(f32, Vec3)> = behind.filter_map(notch_at).collect();
        let highest = largest(notches.iter().map(|&(ears, _)| ears));
        let &(_, rear) = notches.iter().find(|&&(ears, _)| ears > highest - 0.1 * RELIEF)?;
        Some(Sights { rear, front: post, kind: SightKind::Notch })
    }

    fn ring(&self, post: Option<Vec3>) -> Option<Sights> {
        let end = -FRONT_SHARE * self.length;
        let hole = opening(&clipped(&self.opaque, slab(-2.0 * self.length, end)))?;
        let rim = || self.ridge().filter(|point| point.z < end && point.y > hole.centre.y + hole.size.y / 2.0);
        let rear = rim().next()?.with_y(hole.centre.y);
        let far = rim().next_back()?.with_y(hole.centre.y);
        let front = match post.filter(|&post| hole.size.y < PEEP && is_level(rear, post)) {
            Some(post) => post,
            None => far.with_z(far.z.max(rear.z + 0.02)),
        };
        let ahead = if front.z > end { front } else { front.with_z(end) };
        self.is_clear(far, ahead).then_some(Sights { rear, front, kind: SightKind::Ring })
    }

    fn scope(&self) -> Option<Sights> {
        let view = Relief::new(&self.all, SIDE_VIEW, 200, 72);
        let mut rounds: Vec<Round> = (0..view.columns).filter_map(|column| round(&view, column)).collect();
        let highest = largest(rounds.iter().map(|round| round.height));
        let height = median(rounds.iter().filter(|it| it.height > highest - 2.0 * it.radius).map(|it| it.height));
        rounds.retain(|round| (round.height - height).abs() < 0.25 * round.radius);
        let [first, last] = [*rounds.first()?, *rounds.last()?];
        let on_axis = |round: Round| Vec2::new(view.centre_of(round.column, 0).x, height);
        let overhangs = [view.reach(on_axis(first), Vec2::NEG_X), view.reach(on_axis(last), Vec2::X)];
        let [from, to] = [on_axis(first).x - overhangs[0], on_axis(last).x + overhangs[1]];
        // A carrying handle is square, and comes down at its ends. A gas tube is far forward.
        let is_handle = rounds.iter().all(|round| round.is_square) && largest(overhangs) > 2.0 * view.cell.x;
        let is_tube = rounds.len() as f32 * view.cell.x > SHORTEST_SCOPE.max(0.25 * (to - from));
        let in_the_way = self.ridge().filter(|point| point.y > height && !(from..to).contains(&point.z)).count();
        if is_handle || !is_tube || from > -0.4 * self.length || in_the_way > self.heights.columns / 20 {
            return None;
        }
        // The widest points of a section lie on either side of its middle, whatever mount is under it.
        rounds.sort_by(|a, b| a.radius.total_cmp(&b.radius));
        let usual = rounds[rounds.len() / 3];
        let mut slice = slab(on_axis(usual).x, on_axis(usual).x + 0.1 * view.cell.x);
        slice.min.y = height - 1.1 * usual.radius;
        let corners = clipped(&self.all, slice).into_flattened();
        let around = Bounds::of(corners.iter().copied());
        let is_outermost = |corner: &Vec3| (corner.x - around.centre().x).abs() > 0.497 * around.size().x;
        let centre = Bounds::of(corners.into_iter().filter(is_outermost)).centre();
        let axis = if (centre.y - height).abs() < view.cell.y * 1.5 { centre } else { Vec3::Y * height };
        Some(Sights { rear: axis.with_z(from), front: axis.with_z(to), kind: SightKind::Scope })
    }

    /// A line that grazes the gun's top: over the post if there is one.
    fn edge(&self, post: Option<Vec3>) -> Sights {
        let end = post.map_or(0.0, |post| post.z) - LEAST_SIGHT_RADIUS * self.length;
        let summit = self.summit(-2.0 * self.length, end).unwrap_or(Vec3::Z * end);
        let over_post = post.filter(|&post| post.y < summit.y && is_level(summit, post));
        let height = largest(self.ridge().map(|point| point.y));
        let rear = summit.with_y(height).with_z(summit.z.min(-0.5 * self.length));
        let level = Sights { rear, front: post.unwrap_or_default().with_y(height), kind: SightKind::TopEdge };
        over_post.map_or(level, |front| Sights { rear: summit, front, ..level })
    }
}

/// The top of a column, if it swells and narrows again as a tube does.
fn round(view: &Relief, column: usize) -> Option<Round> {
    let top = view.runs(column).pop()?;
    let thicknesses: Vec<f32> =
        top.rows.clone().rev().filter_map(|row| view.depth(column, row)).map(|it| it.thickness()).collect();
    let mut diameter: f32 = 0.0;
    let is_neck = |&thickness: &f32| {
        diameter = diameter.max(thickness);
        thickness < 0.75 * diameter
    };
    let rows = thicknesses.iter().position(is_neck).unwrap_or(thicknesses.len());
    let widest: Vec<usize> = (0..rows).filter(|&row| thicknesses[row] > 0.9 * diameter).collect();
    let drop = ((widest.first()? + widest.last()?) as f32 / 2.0 + 0.5) * view.cell.y;
    let height = view.min.y + top.rows.end as f32 * view.cell.y - drop;
    let radius = diameter / 2.0;
    let is_tube = SCOPE_RADII.contains(&radius)
        && radius < 0.07 * view.size.x
        && (0.7..1.4).contains(&(drop / radius))
        && height > 1.3 * radius;
    let is_pinched = rows < thicknesses.len() || top.rows.start > 0;
    (is_tube && is_pinched).then_some(Round { column, height, radius, is_square: widest[0] == 0 })
}
