//! Shields: a broad plate, with a handle or straps on its hollow side.

use glam::{Mat3, Vec2, Vec3};

use super::features::{Candidate, Features, largest, mean, median};
use super::relief::{self, Depth, Relief};
use super::solid::Solid;
use super::{Kind, PropShape};
use crate::base::math::Stretch;

/// The least room for fingers under a handle, as a share of the shield's length.
const FINGER_ROOM: f32 = 0.008;
/// How far from its back the middle of a fist is, on a shield that has no handle.
const FIST_ROOM: f32 = 0.065;
/// In lengths of the shield: how far a ridge stands out, and two places beyond its end at which a spine still does.
const PROMINENT: f32 = 0.03;
const BEYOND_A_RIDGE: [f32; 2] = [0.04, 0.22];

/// Every so many cells are enough for an average.
const SPARSE: usize = 7;

/// Where the line of sight through a cell meets a surface.
#[derive(Clone, Copy)]
struct Crossing {
    depth: f32,
    faces_up: bool,
}

/// The shield with each of its sides as the back. `face` looks at the plate.
pub(super) fn read(solid: &Solid, face: &Relief) -> Vec<Candidate> {
    let length = face.size.x.max(face.size.y);
    let breadth = face.size.x.min(face.size.y);
    let waist = |runs: Vec<relief::Run>| runs.iter().map(|run| run.width).sum::<f32>() / face.size.y;
    let quarters = [1, 3].map(|quarter| waist(face.runs(face.columns * quarter / 4)));
    let fullness = face.area() / (face.size.x * face.size.y);
    let thickness = median(face.filled().map(|(_, depth)| depth.thickness())) / breadth;
    // A handle takes long to find, so it is not sought on what is clearly no plate.
    let is_plate = fullness > 0.45 && breadth > 0.2 * length && thickness < 0.45;
    let mut plate = Features::of("shield");
    plate.add("fullness", fullness);
    plate.ratio("breadth", breadth / length);
    plate.add("waist", quarters[0].min(quarters[1]));
    plate.ratio("thickness", thickness);
    plate.ratio("depth", face.size.z / breadth);
    let mirrored = |point: Vec2| face.at(point * Vec2::new(1.0, -1.0));
    plate.add("asymmetry", mean(face.filled().map(|(point, _)| f32::from(mirrored(point).is_none()))));

    let crossings = if is_plate { crossings(solid, face) } else { Vec::new() };
    let backs = [1.0, -1.0].map(|side| Back { face, side, length }).map(|back| (back.arches(&crossings), back));
    let has_arch = backs.iter().any(|(arch, _)| arch.is_some());
    let candidate = |(arch, back): (Option<Handle>, Back)| {
        let handle = if has_arch || !is_plate { arch } else { back.ridge() };
        let mut features = plate.clone();
        features.flag("has_handle", handle.is_some());
        features.flag("handle_is_on_other_side", has_arch && handle.is_none());
        features.add("hollowness", if is_plate { back.hollowness() } else { 0.0 });
        // A boss or an emblem is on the front.
        features.add("boss", if is_plate && handle.is_none() { back.boss() } else { 0.0 });
        Candidate { shape: back.shape(handle), features }
    };
    backs.map(candidate).into()
}

fn crossings(solid: &Solid, face: &Relief) -> Vec<Vec<Crossing>> {
    let mut crossings = vec![Vec::new(); face.columns * face.rows];
    for triangle in &solid.triangles {
        let [a, b, c] = face.in_cells(triangle);
        let faces_up = (b - a).cross(c - a).z > 0.0;
        relief::fill([a, b, c], |point| crossings[face.index(point)].push(Crossing { depth: point.z, faces_up }));
    }
    crossings
}

struct Handle {
    stretch: Stretch,
    girth: f32,
    /// The middle of a second strap, for the forearm.
    strap: Option<Vec3>,
}

/// One side of the plate. Heights count outwards from it.
struct Back<'a> {
    face: &'a Relief,
    side: f32,
    length: f32,
}

impl Back<'_> {
    fn height(&self, depth: Depth) -> f32 {
        if self.side > 0.0 { depth.high } else { -depth.low }
    }

    /// How far a point is from the middle, where the rim is at 1.
    fn radius(&self, point: Vec2) -> f32 {
        let reach = self.face.reach(Vec2::ZERO, point.normalize_or(Vec2::X));
        point.length() / reach
    }

    /// How far a cell stands above the surface around it.
    fn prominence(&self, point: Vec2, height: f32) -> f32 {
        let height_at = |point: Vec2| self.face.at(point).map(|depth| self.height(depth));
        let across = |step: usize| {
            let offset = Vec2::from_angle(step as f32 * std::f32::consts::FRAC_PI_8) * 0.11 * self.length;
            Some(height - height_at(point + offset)?.max(height_at(point - offset)?))
        };
        largest((0..8).filter_map(across)) / self.length
    }

    /// How much deeper the plate lies near its middle than near its rim.
    fn hollowness(&self) -> f32 {
        let level = |from: f32, to: f32| {
            let ring =
                self.face.filled().step_by(SPARSE).filter(|&(point, _)| (from..to).contains(&self.radius(point)));
            median(ring.map(|(_, depth)| depth.middle() * self.side))
        };
        (level(0.8, 1.0) - level(0.25, 0.55)) / self.length
    }

    fn boss(&self) -> f32 {
        let ring = |from: f32, to: f32| {
            let cells =
                self.face.filled().step_by(SPARSE).filter(move |&(point, _)| (from..to).contains(&self.radius(point)));
            cells.map(|(_, depth)| self.height(depth))
        };
        (mean(ring(0.0, 0.25)) - median(ring(0.4, 0.7))) / self.length
    }

    /// A handle that has air between it and the plate.
    fn arches(&self, crossings: &[Vec<Crossing>]) -> Option<Handle> {
        let mut cells = Vec::new();
        for (index, crossings) in crossings.iter().enumerate() {
            let point = self.face.centre_of(index / self.face.rows, index % self.face.rows);
            let mut layers: Vec<Crossing> =
                crossings.iter().map(|&crossing| Crossing { depth: crossing.depth * self.side, ..crossing }).collect();
            layers.sort_by(|a, b| b.depth.total_cmp(&a.depth));
            let [top, under, floor, ..] = layers[..] else { continue };
            let is_arch = under.faces_up != top.faces_up
                && under.depth - floor.depth > FINGER_ROOM * self.length
                && self.prominence(point, top.depth) * self.length > 0.6 * (top.depth - under.depth) + FINGER_ROOM;
            if is_arch && self.radius(point) < 0.85 {
                cells.push(point.extend(top.depth.midpoint(under.depth)));
            }
        }
        self.handle_among(cells, true)
    }

    /// A handle that is modelled as a solid ridge. A boss is round, and so is not taken for one.
    fn ridge(&self) -> Option<Handle> {
        let cells = self.face.filled().filter_map(|(point, depth)| {
            let prominence = self.prominence(point, self.height(depth));
            let middle = self.height(depth) - 0.4 * prominence * self.length;
            (prominence > PROMINENT && self.radius(point) < 0.7).then_some(point.extend(middle))
        });
        self.handle_among(cells.collect(), false).filter(|handle| !self.runs_out(handle.stretch))
    }

    /// Whether a ridge goes on beyond both its ends and sinks into the plate, as the spine on a shield's face does.
    fn runs_out(&self, ridge: Stretch) -> bool {
        [ridge, ridge.reversed()].into_iter().all(|ridge| {
            let [near, far] = BEYOND_A_RIDGE.map(|share| {
                let point = self.face.frame.transpose() * (ridge.high + ridge.direction() * share * self.length);
                self.face
                    .at(point.truncate())
                    .map_or(0.0, |depth| self.prominence(point.truncate(), self.height(depth)))
            });
            near > PROMINENT / 2.0 && far < near / 2.0
        })
    }

    /// `is_open` says whether there is room under the cells.
    fn handle_among(&self, cells: Vec<Vec3>, is_open: bool) -> Option<Handle> {
        let bars = patches(cells, 1.6 * self.face.cell.x).into_iter().filter_map(|patch| self.bar(&patch, is_open));
        let mut bars: Vec<Handle> = bars.collect();
        bars.sort_by(|a, b| b.stretch.length().total_cmp(&a.stretch.length()));
        bars.truncate(2);
        let mut handle = bars.pop()?;
        if let Some(other) = bars.pop() {
            let is_pair = other.stretch.direction().dot(handle.stretch.direction()).abs() > 0.8
                && handle.stretch.length() > 0.4 * other.stretch.length();
            // The forearm needs the longer strap, so the hand takes the shorter.
            handle = if is_pair { Handle { strap: Some(other.stretch.at(0.5)), ..handle } } else { other };
        }
        Some(handle)
    }

    fn bar(&self, patch: &[Vec3], is_open: bool) -> Option<Handle> {
        let centre = patch.iter().sum::<Vec3>() / patch.len() as f32;
        let offsets = || patch.iter().map(|&cell| (cell - centre).truncate());
        // Doubling the angles lets opposite offsets add up.
        let along = Vec2::from_angle(offsets().map(|offset| offset.rotate(offset)).sum::<Vec2>().to_angle() / 2.0);
        let half_length = largest(offsets().map(|offset| offset.dot(along).abs())) + self.face.cell.x / 2.0;
        let width = patch.len() as f32 * self.face.cell.element_product() / (2.0 * half_length);
        let breadth = 2.0 * largest(offsets().map(|offset| offset.perp_dot(along).abs()));
        let least_aspect = if is_open { 1.35 } else { 2.0 };
        let is_bar = 2.0 * half_length > (least_aspect * breadth).max(0.07 * self.length)
            && half_length < 0.48 * self.length
            && (is_open || (half_length < 0.25 * self.length && self.radius(centre.truncate()) < 0.45));
        let crown = patch.iter().filter(|&&cell| (cell - centre).truncate().dot(along).abs() < 0.5 * half_length);
        let centre = centre.with_z(median(crown.map(|cell| cell.z)) * self.side);
        let stretch = Stretch::around(self.face.frame * centre, self.face.frame * along.extend(0.0) * half_length);
        is_bar.then_some(Handle { stretch, girth: width.min(0.08 * self.length), strap: None })
    }

    fn shape(&self, handle: Option<Handle>) -> PropShape {
        let outwards = self.face.frame.z_axis * self.side;
        let handle = handle.unwrap_or_else(|| {
            let middle = self.face.filled().filter(|(point, _)| point.length() < 0.1 * self.length);
            let surface = middle.map(|(_, depth)| self.height(depth)).reduce(f32::max).unwrap_or(0.0);
            let stretch = Stretch::around(outwards * (surface + FIST_ROOM * self.length), self.upright() * 0.08);
            Handle { stretch, girth: 0.0, strap: None }
        });
        // The thumb is towards the top, which is the broader end.
        let is_inverted = handle.stretch.direction().dot(self.upright()) < 0.0;
        let stretch = if is_inverted { handle.stretch.reversed() } else { handle.stretch };
        let is_tall = self.face.size.x.max(self.face.size.y) > 1.5 * self.face.size.x.min(self.face.size.y);
        let shape = PropShape {
            girth: handle.girth,
            length: self.length,
            life_size: if is_tall { 0.9 } else { 0.66 },
            is_reversible: self.taper().abs() < 0.02,
            strap: handle.strap,
            upright: self.upright(),
            ..PropShape::held_by(Kind::Shield, stretch, -outwards)
        };
        shape.righted(Kind::Shield.traits().hand).unwrap_or(shape)
    }

    /// How far the middle of its area is from the middle of its height: towards the top of a pointed shield.
    fn taper(&self) -> f32 {
        (mean(self.face.filled().map(|(point, _)| point.x)) - self.face.min.x) / self.face.size.x - 0.5
    }

    fn upright(&self) -> Vec3 {
        self.face.frame.x_axis * self.taper().signum()
    }
}

/// Groups of cells in which each is within `reach` of another.
fn patches(mut cells: Vec<Vec3>, reach: f32) -> Vec<Vec<Vec3>> {
    let mut patches = Vec::new();
    while let Some(first) = cells.pop() {
        let mut patch = vec![first];
        let mut next = 0;
        while let Some(&cell) = patch.get(next) {
            patch.extend(cells.extract_if(.., |other| other.truncate().distance(cell.truncate()) < reach));
            next += 1;
        }
        patches.push(patch);
    }
    patches
}

/// A view of the plate whose X is its line of symmetry, or the longer of two.
pub(super) fn upright(solid: &Solid) -> Mat3 {
    let view = Relief::square(&solid.triangles, Mat3::IDENTITY, 48);
    let asymmetry =
        |reflection: Vec2| mean(view.filled().map(|(point, _)| f32::from(view.at(point * reflection).is_none())));
    let is_across = asymmetry(Vec2::new(-1.0, 1.0)) + 0.02 < asymmetry(Vec2::new(1.0, -1.0));
    if is_across { Mat3::from_cols(Vec3::Y, Vec3::NEG_X, Vec3::Z) } else { Mat3::IDENTITY }
}
