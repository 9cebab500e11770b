//! A prop seen from one side: a silhouette whose cells know how thick they are.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{Mat3, UVec2, Vec2, Vec3};

use super::faces::{Triangle, bounds};
use crate::base::math::Bounds;

/// The lowest and the highest surface over a cell, along the line of sight.
#[derive(Clone, Copy)]
pub(super) struct Depth {
    pub low: f32,
    pub high: f32,
}

impl Depth {
    const EMPTY: Self = Self { low: f32::INFINITY, high: f32::NEG_INFINITY };

    pub fn thickness(self) -> f32 {
        (self.high - self.low).max(0.0)
    }

    pub fn middle(self) -> f32 {
        self.low.midpoint(self.high)
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// One unbroken piece of a column.
#[derive(Clone)]
pub(super) struct Run {
    pub rows: Range<usize>,
    /// In the relief's own axes.
    pub centre: Vec3,
    pub width: f32,
    pub thickness: f32,
}

/// A patch of background that the silhouette encloses.
pub(super) struct Hole {
    pub centre: Vec2,
    pub size: Vec2,
    pub area: f32,
}

/// Columns run along X and rows along Y of `frame`, and the line of sight is its Z.
pub(super) struct Relief {
    pub frame: Mat3,
    pub min: Vec3,
    pub size: Vec3,
    pub cell: Vec2,
    pub columns: usize,
    pub rows: usize,
    depths: Vec<Depth>,
}

impl Relief {
    /// With square cells, `cells` of them along the longer side.
    pub fn square(triangles: &[Triangle], frame: Mat3, cells: usize) -> Self {
        let Bounds { min, max } = bounds(triangles, frame);
        let size = (max - min).truncate();
        let counts = (size / size.max_element() * cells as f32).round().as_uvec2().max(UVec2::ONE);
        Self::new(triangles, frame, counts.x as usize, counts.y as usize)
    }

    pub fn new(triangles: &[Triangle], frame: Mat3, columns: usize, rows: usize) -> Self {
        let Bounds { min, max } = bounds(triangles, frame);
        let size = (max - min).max(Vec3::splat(1e-4));
        let cell = size.truncate() / Vec2::new(columns as f32, rows as f32);
        let mut relief = Self { frame, min, size, cell, columns, rows, depths: vec![Depth::EMPTY; columns * rows] };
        for triangle in triangles {
            let triangle = relief.in_cells(triangle);
            // The edges are drawn too, or a bowstring and a face seen edge-on would fall between the cells.
            for corner in 0..3 {
                let [from, to] = [triangle[corner], triangle[(corner + 1) % 3]];
                let steps = (to - from).truncate().abs().max_element().ceil().max(1.0);
                for step in 0..steps as usize {
                    relief.mark(from.lerp(to, step as f32 / steps));
                }
            }
            fill(triangle, |point| relief.mark(point));
        }
        relief
    }

    /// A triangle of the solid with X and Y counted in cells.
    pub fn in_cells(&self, triangle: &Triangle) -> Triangle {
        triangle.map(|corner| (self.frame.transpose() * corner - self.min.with_z(0.0)) / self.cell.extend(1.0))
    }

    pub fn index(&self, point_in_cells: Vec3) -> usize {
        (point_in_cells.x as usize).min(self.columns - 1) * self.rows + (point_in_cells.y as usize).min(self.rows - 1)
    }

    fn mark(&mut self, point: Vec3) {
        let index = self.index(point);
        self.depths[index] = self.depths[index].union(Depth { low: point.z, high: point.z });
    }

    pub fn depth(&self, column: usize, row: usize) -> Option<Depth> {
        Some(self.depths[column * self.rows + row]).filter(|depth| depth.low <= depth.high)
    }

    pub fn at(&self, point: Vec2) -> Option<Depth> {
        let place = (point - self.min.truncate()) / self.cell;
        let is_inside = place.min_element() >= 0.0 && place.x < self.columns as f32 && place.y < self.rows as f32;
        if is_inside { self.depth(place.x as usize, place.y as usize) } else { None }
    }

    pub fn centre_of(&self, column: usize, row: usize) -> Vec2 {
        self.min.truncate() + (Vec2::new(column as f32, row as f32) + 0.5) * self.cell
    }

    /// The middle of each filled cell, with its depth.
    pub fn filled(&self) -> impl Iterator<Item = (Vec2, Depth)> + '_ {
        let cells = (0..self.columns).flat_map(|column| (0..self.rows).map(move |row| (column, row)));
        cells.filter_map(|(column, row)| Some((self.centre_of(column, row), self.depth(column, row)?)))
    }

    pub fn area(&self) -> f32 {
        self.filled().count() as f32 * self.cell.element_product()
    }

    /// A point of the picture in the solid's space, halfway through the material.
    pub fn inside(&self, point: Vec2) -> Vec3 {
        self.frame * point.extend(self.at(point).map_or(0.0, Depth::middle))
    }

    /// How far the silhouette goes on from a point.
    pub fn reach(&self, from: Vec2, direction: Vec2) -> f32 {
        let step = 0.7 * self.cell.min_element();
        let steps = (1..).take_while(|&count| self.at(from + direction * step * count as f32).is_some()).count();
        (steps as f32 + 0.5) * step
    }

    pub fn runs(&self, column: usize) -> Vec<Run> {
        let mut runs = Vec::new();
        let mut row = 0;
        while row < self.rows {
            let depths = (row..self.rows).map_while(|row| self.depth(column, row));
            let count = depths.clone().count();
            if let Some(depth) = depths.reduce(Depth::union) {
                let centre = self.centre_of(column, row).midpoint(self.centre_of(column, row + count - 1));
                runs.push(Run {
                    rows: row..row + count,
                    centre: centre.extend(depth.middle()),
                    // The cells at both edges are only partly covered.
                    width: (count as f32 - 0.7) * self.cell.y,
                    thickness: depth.thickness().max(1e-3),
                });
            }
            row += count + 1;
        }
        runs
    }

    pub fn holes(&self) -> Vec<Hole> {
        let mut is_seen = vec![false; self.depths.len()];
        let mut holes = Vec::new();
        for start in 0..self.depths.len() {
            if is_seen[start] || self.depths[start].low <= self.depths[start].high {
                continue;
            }
            let mut cells = Vec::new();
            let mut is_enclosed = true;
            let mut open = vec![(start / self.rows, start % self.rows)];
            while let Some((column, row)) = open.pop() {
                if column >= self.columns || row >= self.rows {
                    is_enclosed = false;
                } else if self.depth(column, row).is_none() && !is_seen[column * self.rows + row] {
                    is_seen[column * self.rows + row] = true;
                    cells.push(self.centre_of(column, row));
                    open.extend([(column + 1, row), (column, row + 1)]);
                    open.extend([(column.wrapping_sub(1), row), (column, row.wrapping_sub(1))]);
                }
            }
            if is_enclosed && cells.len() > 2 {
                let min = cells.iter().fold(Vec2::INFINITY, |min, &cell| min.min(cell));
                let max = cells.iter().fold(Vec2::NEG_INFINITY, |max, &cell| max.max(cell));
                let area = cells.len() as f32 * self.cell.element_product();
                holes.push(Hole { centre: min.midpoint(max), size: max - min + self.cell, area });
            }
        }
        holes
    }

    /// How far the material is from lying evenly on both sides of the picture's plane, in thicknesses.
    pub fn lopsidedness(&self) -> f32 {
        let offset: f32 = self.filled().map(|(_, depth)| depth.middle().abs()).sum();
        offset / self.filled().map(|(_, depth)| depth.thickness()).sum::<f32>().max(1e-6)
    }

    /// The cells on both sides of the silhouette's edge, counted in cells, each with the way to the filled side.
    fn outline(&self) -> Vec<(Vec2, Vec2)> {
        // These count from a border of empty cells.
        let filled = |column: usize, row: usize| {
            let is_inside = (2..self.columns + 2).contains(&column) && (2..self.rows + 2).contains(&row);
            f32::from(is_inside && self.depth(column - 2, row - 2).is_some())
        };
        let mut outline = Vec::new();
        for column in 1..self.columns + 3 {
            for row in 1..self.rows + 3 {
                let inwards = Vec2::new(
                    filled(column + 1, row) - filled(column - 1, row),
                    filled(column, row + 1) - filled(column, row - 1),
                );
                if inwards != Vec2::ZERO {
                    outline.push(((self.centre_of(column, row) - 2.0 * self.cell) / self.cell.max_element(), inwards));
                }
            }
        }
        outline
    }

    /// This frame, turned about the line of sight until X follows the longest straight edges. A heavy head or a
    /// pistol's grip pulls the principal axis askew, but not the edges of the haft or the slide.
    /// The second frame follows the longest of those that run across these.
    pub fn along_straight_edges(&self) -> [Mat3; 2] {
        const ANGLES: usize = 180;
        let outline = self.outline();
        let radius = outline.iter().map(|(point, _)| point.length()).fold(0.0, f32::max) + 2.0;
        let sharpness = |angle: f32| {
            let along = Vec2::from_angle(angle);
            // How steeply the silhouette's shadow rises or falls, at each place across this direction.
            let mut steps = vec![0.0_f32; 2 * radius as usize + 3];
            let mut ends = [f32::MAX, f32::MIN];
            for (point, inwards) in &outline {
                let across = point.dot(along.perp()) + radius;
                let bin = across as usize;
                let [rise, share] = [inwards.dot(along.perp()), across - bin as f32];
                steps[bin] += rise * (1.0 - share);
                steps[bin + 1] += rise * share;
                ends = [ends[0].min(point.dot(along)), ends[1].max(point.dot(along))];
            }
            steps.iter().map(|step| step * step).sum::<f32>() * (ends[1] - ends[0])
        };
        let angles = (0..ANGLES).map(|step| step as f32 * PI / ANGLES as f32);
        let trials: Vec<(f32, f32)> = angles.map(|angle| (angle, sharpness(angle))).collect();
        let best_where = |accept: &dyn Fn(f32) -> bool| {
            trials.iter().filter(|trial| accept(trial.0)).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |best| best.0)
        };
        let first = best_where(&|_| true);
        let second = best_where(&|angle| (angle - first).cos().abs() < 0.75);
        [first, second].map(|angle| self.frame * Mat3::from_rotation_z(angle))
    }
}

/// Visits the point of a triangle over the middle of each cell that it covers.
pub(super) fn fill([a, b, c]: Triangle, mut visit: impl FnMut(Vec3)) {
    let [ab, ac] = [b - a, c - a];
    let twice_area = ab.truncate().perp_dot(ac.truncate());
    if twice_area.abs() < 1e-6 {
        return;
    }
    let first = a.min(b).min(c).round().as_uvec3();
    let last = a.max(b).max(c).round().as_uvec3();
    for column in first.x..last.x {
        for row in first.y..last.y {
            let centre = Vec2::new(column as f32, row as f32) + 0.5;
            let to_b = (centre - a.truncate()).perp_dot(ac.truncate()) / twice_area;
            let to_c = ab.truncate().perp_dot(centre - a.truncate()) / twice_area;
            if to_b >= 0.0 && to_c >= 0.0 && to_b + to_c <= 1.0 {
                visit(centre.extend(a.z + ab.z * to_b + ac.z * to_c));
            }
        }
    }
}
