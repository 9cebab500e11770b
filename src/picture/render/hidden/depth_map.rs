//! How far a picture sees, found in memory at the same four samples a pixel that the adapter draws.

use glam::{UVec2, Vec2, Vec3, Vec3A, Vec4};

use crate::base::math::Bounds;

/// How far a depth here may be from the adapter's.
pub(super) const DEPTH_ROUNDING: f32 = 1e-5;
/// Pixels around the meshes that belong to their region, for rounding.
const BORDER: f32 = 2.0;
/// Where in a pixel its samples are. This is the standard pattern of Vulkan and Direct3D, and Mesa's GL has it too.
const SAMPLE_X: Vec4 = Vec4::new(0.375, 0.875, 0.125, 0.625);
const SAMPLE_Y: Vec4 = Vec4::new(0.125, 0.375, 0.625, 0.875);
/// A sample that is exactly on an edge belongs to the triangle on its right, or else below it. So it is moved that way.
const NUDGE: Vec2 = Vec2::new(1.0 / 2048.0, 1.0 / 4096.0);
/// The side in pixels of the squares in which triangles are looked for.
const TILE: u32 = 2;
/// Samples are kept for this many rows of pixels at a time, which fit the processor's cache.
const BAND: u32 = 32;
/// A triangle is hidden only if it would be so when this many pixels larger, since the adapter rounds in its own way.
const MARGIN: f32 = 0.5;
/// A level edge is given this slope, so that each row crosses it somewhere.
const ALL_BUT_LEVEL: f32 = 1e-12;

/// A rectangle of a picture, in pixels from its top left.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Region {
    /// The pixels around a box, in a picture of this size. Never empty.
    pub fn around(covered: Bounds, size: UVec2) -> Self {
        let covered = if covered.is_empty() { Bounds::of([Vec3::ZERO]) } else { covered };
        let corner = (covered.min.truncate() - BORDER).as_uvec2().min(size - 1);
        let end = (covered.max.truncate() + BORDER).ceil().as_uvec2().clamp(corner + 1, size);
        Self { corner, size: end - corner }
    }
}

/// A value that changes evenly over the picture.
#[derive(Clone, Copy)]
struct Ramp {
    start: f32,
    slope: Vec2,
}

impl Ramp {
    fn at(self, x: Vec4, y: Vec4) -> Vec4 {
        self.start + self.slope.x * x + self.slope.y * y
    }

    /// Raised to the most that it has within this distance along x and y, or lowered to the least if that is negative.
    fn widened(self, reach: f32) -> Self {
        Self { start: self.start + reach * self.slope.abs().element_sum(), ..self }
    }
}

/// A triangle, ready to be scanned.
pub(crate) struct Triangle {
    /// The corners of its box, in pixels from the region's top left. Its ramps start at `low`.
    low: Vec2,
    high: Vec2,
    nearest: f32,
    /// Each is positive on the inner side of one edge.
    edges: [Ramp; 3],
    depth: Ramp,
}

impl Triangle {
    /// The corners have x and y in pixels from the picture's top left, and z as the depth buffer has it.
    pub fn new([a, b, c]: [Vec3A; 3], region: Region) -> Self {
        let low = a.min(b).min(c);
        let high = a.max(b).max(c);
        let normal = (b - a).cross(c - a);
        let edge = |from: Vec3A, to: Vec3A| {
            let slope = (to - from).truncate().perp() * 1_f32.copysign(normal.z);
            Ramp { start: slope.dot((low - from).truncate()), slope }
        };
        let slope = -normal.truncate() / normal.z;
        let depth = match slope.is_finite() {
            true => Ramp { start: a.z + slope.dot((low - a).truncate()), slope },
            false => Ramp { start: low.z, slope: Vec2::ZERO },
        };
        Self {
            low: low.truncate() - region.corner.as_vec2(),
            high: high.truncate() - region.corner.as_vec2(),
            nearest: low.z,
            edges: [edge(a, b), edge(b, c), edge(c, a)],
            depth,
        }
    }
}

/// Where an edge of a triangle crosses the lines of the four samples, from one row of pixels to the next.
#[derive(Clone, Copy)]
struct Crossing {
    x: Vec4,
    step: f32,
}

impl Crossing {
    fn after(self, rows: f32) -> Vec4 {
        self.x + self.step * rows
    }
}

/// Some rows of the region, with the nearest depth at each sample of each pixel.
struct Band {
    top: u32,
    width: u32,
    samples: Vec<Vec4>,
}

impl Band {
    fn cover(&mut self, triangle: &Triangle) {
        let band_start = UVec2::new(0, self.top);
        let band_end = UVec2::new(self.width, self.top + BAND);
        let first = triangle.low.as_uvec2().clamp(band_start, band_end);
        let end = (triangle.high + 1.0).as_uvec2().clamp(first, band_end);
        let x = SAMPLE_X + NUDGE.x - triangle.low.x;
        let y = SAMPLE_Y + NUDGE.y + (first.y as f32 - triangle.low.y);
        // No triangle has three edges on one side, so its box bounds it too.
        let mut lefts = [Crossing { x: Vec4::splat(first.x as f32), step: 0.0 }; 3];
        let mut rights = [Crossing { x: Vec4::splat(end.x as f32 - 1.0), step: 0.0 }; 3];
        for (index, edge) in triangle.edges.iter().enumerate() {
            let run = 1.0 / edge.slope.x.abs().max(ALL_BUT_LEVEL).copysign(edge.slope.x);
            let side = if run > 0.0 { &mut lefts } else { &mut rights };
            side[index] = Crossing { x: -edge.at(x, y) * run, step: -edge.slope.y * run };
        }

        let first_depth = triangle.depth.at(x, y);
        for row in first.y..end.y {
            let down = (row - first.y) as f32;
            let left = lefts[0].after(down).max(lefts[1].after(down)).max(lefts[2].after(down));
            let right = rights[0].after(down).min(rights[1].after(down)).min(rights[2].after(down));
            let depth = first_depth + triangle.depth.slope.y * down;
            let start = left.min_element() as u32;
            let stop = ((right.max_element() + 1.0) as u32).min(end.x);
            let pixels = &mut self.samples[((row - self.top) * self.width) as usize..];
            let mut column = Vec4::splat(start as f32);
            for samples in pixels.get_mut(start as usize..stop as usize).unwrap_or_default() {
                let nearer = samples.min(depth + triangle.depth.slope.x * column);
                *samples = Vec4::select(column.cmpge(left) & column.cmple(right), nearer, *samples);
                column += 1.0;
            }
        }
    }

    /// The farthest depth in each of its tiles, row by row.
    fn add_tiles_to(&self, tiles: &mut Vec<f32>) {
        for rows in self.samples.chunks_exact(2 * self.width as usize) {
            let (upper, lower) = rows.split_at(self.width as usize);
            let squares = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
            tiles.extend(squares.map(|(&[a, b], &[c, d])| a.max(b).max(c.max(d)).max_element()));
        }
    }
}

/// For each tile of a region, a depth that none of its samples sees past.
pub(crate) struct DepthMap {
    /// In tiles.
    size: UVec2,
    farthest: Vec<f32>,
}

impl DepthMap {
    pub fn new<'a>(solid: impl Iterator<Item = &'a Triangle>, region: Region) -> Self {
        let size = region.size.map(|side| side.div_ceil(TILE));
        let mut in_bands = vec![Vec::new(); region.size.y.div_ceil(BAND) as usize];
        for triangle in solid {
            let [first, last] = [triangle.low.y, triangle.high.y].map(|y| y as usize / BAND as usize);
            for triangles in in_bands.iter_mut().take(last + 1).skip(first) {
                triangles.push(triangle);
            }
        }

        let width = size.x * TILE;
        let mut band = Band { top: 0, width, samples: vec![Vec4::INFINITY; (width * BAND) as usize] };
        let mut farthest = Vec::with_capacity((size.x * (size.y + BAND)) as usize);
        for triangles in in_bands {
            for triangle in triangles {
                band.cover(triangle);
            }
            band.add_tiles_to(&mut farthest);
            band.samples.fill(Vec4::INFINITY);
            band.top += BAND;
        }
        // Tiles are read four at a time.
        farthest.extend([f32::INFINITY; 3]);
        Self { size, farthest }
    }

    /// Whether a triangle is behind what is seen, in every tile that it comes near.
    pub fn hides(&self, triangle: &Triangle) -> bool {
        const SIDE: f32 = TILE as f32;
        let first = ((triangle.low - MARGIN) / SIDE).as_uvec2().min(self.size);
        let end = ((triangle.high + MARGIN) / SIDE + 1.0).as_uvec2().clamp(first, self.size);
        let reach = SIDE / 2.0 + MARGIN;
        let [a, b, c] = triangle.edges;
        let [a, b, c] = [a.widened(reach), b.widened(reach), c.widened(reach)];
        let depth = triangle.depth.widened(-reach);
        let nearest = Vec4::splat(triangle.nearest);
        let centre = (first.as_vec2() + 0.5) * SIDE - triangle.low;
        let right = Vec4::splat(end.x as f32 * SIDE - triangle.low.x);
        let mut y = Vec4::splat(centre.y);
        for row in first.y..end.y {
            let mut x = centre.x + Vec4::new(0.0, 1.0, 2.0, 3.0) * SIDE;
            let start = (row * self.size.x + first.x) as usize;
            for &four in &self.farthest[start..].as_chunks().0[..(end.x - first.x).div_ceil(4) as usize] {
                let is_inside = a.at(x, y).min(b.at(x, y)).min(c.at(x, y)).cmpge(Vec4::ZERO) & x.cmplt(right);
                let is_in_front = depth.at(x, y).max(nearest).cmple(Vec4::from_array(four) + DEPTH_ROUNDING);
                if (is_inside & is_in_front).any() {
                    return false;
                }
                x += 4.0 * SIDE;
            }
            y += SIDE;
        }
        true
    }
}
