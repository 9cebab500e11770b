//! Simple solids from which test props are put together. Props lie in the XY plane, and Z is their thickness.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec2, Vec3, vec2};

/// A cross-section of a swept solid.
#[derive(Clone, Copy)]
pub struct Ring {
    pub centre: Vec3,
    pub width: f32,
    pub thickness: f32,
}

pub fn ring(x: f32, y: f32, width: f32, thickness: f32) -> Ring {
    Ring { centre: Vec3::new(x, y, 0.0), width, thickness }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outline {
    Round,
    Square,
    /// Two edges.
    Diamond,
    /// One edge, to the right of the sweep's direction.
    Wedge,
}

impl Outline {
    fn corners(self) -> Vec<Vec2> {
        match self {
            Self::Round => (0..10).map(|step| Vec2::from_angle(step as f32 * TAU / 10.0)).collect(),
            Self::Square => vec![vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)],
            Self::Diamond => vec![Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y],
            Self::Wedge => vec![Vec2::X, vec2(0.2, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(0.2, -1.0)],
        }
    }
}

pub struct Workshop {
    pub triangles: Vec<[Vec3; 3]>,
    pub random: fastrand::Rng,
    /// The triangles of named parts, and named places, for tests to compare with.
    parts: Vec<(&'static str, Range<usize>)>,
    pub places: Vec<(&'static str, Vec3)>,
}

impl Workshop {
    pub fn new(seed: u64) -> Self {
        Self { triangles: Vec::new(), random: fastrand::Rng::with_seed(seed), parts: Vec::new(), places: Vec::new() }
    }

    pub fn any(&mut self, from: f32, to: f32) -> f32 {
        from + self.random.f32() * (to - from)
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.random.f32() < share
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Joins loops of as many points each, and closes both ends.
    pub fn skin(&mut self, loops: &[Vec<Vec3>]) {
        let point = |points: &Vec<Vec3>| vec![points.iter().sum::<Vec3>() / points.len() as f32; points.len()];
        let closed = [&[point(&loops[0])], loops, &[point(&loops[loops.len() - 1])]].concat();
        for pair in closed.windows(2) {
            for corner in 0..pair[0].len() {
                let next = (corner + 1) % pair[0].len();
                self.triangles.push([pair[0][corner], pair[1][next], pair[0][next]]);
                self.triangles.push([pair[0][corner], pair[1][corner], pair[1][next]]);
            }
        }
    }

    pub fn sweep(&mut self, outline: Outline, rings: &[Ring]) {
        let points = |(index, ring): (usize, &Ring)| {
            let along = rings[(index + 1).min(rings.len() - 1)].centre - rings[index.saturating_sub(1)].centre;
            let across = along.cross(Vec3::Z).normalize_or(Vec3::X);
            let place = |corner: Vec2| {
                ring.centre + (across * corner.x * ring.width + Vec3::Z * corner.y * ring.thickness) / 2.0
            };
            outline.corners().into_iter().map(place).collect()
        };
        self.skin(&rings.iter().enumerate().map(points).collect::<Vec<_>>());
    }

    /// A sweep whose ring is a function of the share of the way.
    pub fn curve(&mut self, outline: Outline, ring_at: impl Fn(f32) -> Ring) {
        self.sweep(outline, &(0..=16).map(|step| ring_at(step as f32 / 16.0)).collect::<Vec<_>>());
    }

    pub fn rod(&mut self, outline: Outline, from: [f32; 2], to: [f32; 2], width: f32, thickness: f32) {
        self.sweep(outline, &[from, to].map(|[x, y]| ring(x, y, width, thickness)));
    }

    pub fn ball(&mut self, x: f32, y: f32, size: f32) {
        self.curve(Outline::Round, |share| {
            let across = size * (1.0 - (2.0 * share - 1.0).powi(2)).sqrt();
            ring(x, y + (share - 0.5) * size, across, across)
        });
    }

    /// Builds a part, and remembers its triangles.
    pub fn marked(&mut self, name: &'static str, build: impl FnOnce(&mut Self)) {
        let first = self.triangles.len();
        build(self);
        self.parts.push((name, first..self.triangles.len()));
    }

    pub fn part(&self, name: &str) -> Option<Range<usize>> {
        self.parts.iter().find(|part| part.0 == name).map(|part| part.1.clone())
    }

    pub fn note(&mut self, name: &'static str, place: Vec3) {
        self.places.push((name, place));
    }

    /// Notes the muzzle, and a place on the bore's line one metre behind it.
    pub fn note_bore(&mut self, x: f32, y: f32) {
        self.note("muzzle", Vec3::new(x, y, 0.0));
        self.note("behind muzzle", Vec3::new(x - 1.0, y, 0.0));
    }

    /// The last that was noted under a name.
    pub fn place(&self, name: &str) -> Option<Vec3> {
        self.places.iter().rfind(|place| place.0 == name).map(|place| place.1)
    }

    /// Builds something, and then moves each of its points.
    pub fn moved(&mut self, place: impl Fn(Vec3) -> Vec3, build: impl FnOnce(&mut Self)) {
        let first = self.triangles.len();
        build(self);
        for corner in self.triangles[first..].as_flattened_mut() {
            *corner = place(*corner);
        }
    }
}
