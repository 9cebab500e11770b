//! Shells, which are the pieces of a mesh that hang together by their corners, and which of them touch.

use std::collections::HashMap;

use glam::Vec3;

use crate::base::math::{Bounds, key_of};
use crate::props::shape::faces::{Faces, Tag, Triangle, area};

/// A triangle is sampled at most this often along a side, however large it is.
const MOST_SAMPLES: f32 = 300.0;

pub(super) struct Shell {
    /// The places of its triangles.
    pub places: Vec<usize>,
    pub bounds: Bounds,
    pub area: f64,
    pub tag: Tag,
}

impl Shell {
    pub fn corners<'a>(&'a self, faces: &'a Faces) -> impl Iterator<Item = Vec3> + 'a {
        self.places.iter().flat_map(|&place| faces.triangles[place])
    }
}

/// Numbers that are joined into sets.
struct Sets(Vec<usize>);

impl Sets {
    fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [self.root(a), self.root(b)];
        self.0[a.max(b)] = a.min(b);
    }

    /// In the order of their least members.
    fn into_lists(mut self) -> Vec<Vec<usize>> {
        let mut lists = vec![Vec::new(); self.0.len()];
        for member in 0..self.0.len() {
            lists[self.root(member)].push(member);
        }
        lists.retain(|list| !list.is_empty());
        lists
    }
}

/// Triangles with a corner that is not finite are in none.
pub(super) fn shells(faces: &Faces) -> Vec<Shell> {
    let is_finite = |place: usize| faces.triangles[place].iter().all(|corner| corner.is_finite());
    let mut corners = Vec::new();
    for place in (0..faces.triangles.len()).filter(|&place| is_finite(place)) {
        // Adding zero makes one number of 0 and −0.
        let key = |corner: Vec3| (key_of(corner), faces.tags[place].source);
        corners.extend(faces.triangles[place].map(|corner| (key(corner), place)));
    }
    corners.sort_unstable();
    let mut sets = Sets::new(faces.triangles.len());
    for pair in corners.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        sets.join(pair[0].1, pair[1].1);
    }
    let shell = |places: Vec<usize>| Shell {
        bounds: Bounds::of(places.iter().flat_map(|&place| faces.triangles[place])),
        area: places.iter().map(|&place| area(&faces.triangles[place])).sum(),
        tag: faces.tags[places[0]],
        places,
    };
    sets.into_lists().into_iter().filter(|places| is_finite(places[0])).map(shell).collect()
}

/// Shells that make up one thing.
#[derive(Clone, Default)]
pub(super) struct Clump<'a> {
    pub shells: Vec<&'a Shell>,
}

impl<'a> Clump<'a> {
    pub fn area(&self) -> f64 {
        self.shells.iter().map(|shell| shell.area).sum()
    }

    pub fn bounds(&self) -> Bounds {
        self.shells.iter().map(|shell| shell.bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// In the file's order.
    pub fn places(&self) -> Vec<usize> {
        let mut places: Vec<usize> = self.shells.iter().flat_map(|shell| &shell.places).copied().collect();
        places.sort_unstable();
        places
    }

    pub fn has(&self, shell: &Shell) -> bool {
        self.shells.iter().any(|&own| std::ptr::eq(own, shell))
    }

    /// Takes out the shells that are `wanted`.
    pub fn take(&mut self, wanted: impl Fn(&Shell) -> bool) -> Self {
        Self { shells: self.shells.extract_if(.., |shell| wanted(shell)).collect() }
    }

    /// How far it is from end to end, however it is turned.
    pub fn length(&self, faces: &Faces) -> f32 {
        let furthest = |from: Vec3| {
            let corners = self.shells.iter().flat_map(|shell| shell.corners(faces));
            corners.max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from))).unwrap_or(from)
        };
        let end = furthest(self.bounds().centre());
        furthest(end).distance(end)
    }

    /// About how long the bulk of it is. A part that is parked far away does not count.
    pub fn usual_length(&self) -> f32 {
        let median = |measure: &dyn Fn(&Shell) -> f32| {
            let mut sorted = self.shells.clone();
            sorted.sort_by(|a, b| measure(a).total_cmp(&measure(b)));
            let mut left = self.area() / 2.0;
            let middle = sorted.into_iter().find(|shell| {
                left -= shell.area;
                left <= 0.0
            });
            middle.map_or(0.0, measure)
        };
        let middle = Vec3::from([0, 1, 2].map(|axis| median(&|shell| shell.bounds.centre()[axis])));
        let reach = |shell: &Shell| shell.bounds.centre().distance(middle) + shell.bounds.diagonal() / 2.0;
        let bulk = 2.5 * median(&reach);
        let near = self.shells.iter().copied().filter(|shell| reach(shell) <= bulk);
        Self { shells: near.collect() }.bounds().diagonal()
    }

    /// Its shells in clumps that are more than one or two times `gap` apart.
    pub fn split(&self, faces: &Faces, gap: f32) -> Vec<Self> {
        let mut sets = Sets::new(self.shells.len());
        let mut owners: HashMap<[i64; 3], usize> = HashMap::new();
        for (index, shell) in self.shells.iter().enumerate().filter(|_| self.shells.len() > 1) {
            let mut last = None;
            for &place in &shell.places {
                sample(faces.triangles[place].map(|corner| corner / gap), |point| {
                    let cell = point.floor().to_array().map(|number| i64::from(number as i32));
                    if last.replace(cell) != Some(cell) {
                        sets.join(*owners.entry(cell).or_insert(index), index);
                    }
                });
            }
        }
        for (&[x, y, z], &owner) in &owners {
            // Each pair of neighbours is met from one side.
            let neighbours = (0..13).map(|step| [x + step % 3 - 1, y + step / 3 % 3 - 1, z + step / 9 - 1]);
            for &other in neighbours.filter_map(|cell| owners.get(&cell)) {
                sets.join(owner, other);
            }
        }
        let clump = |list: Vec<usize>| Self { shells: list.into_iter().map(|index| self.shells[index]).collect() };
        sets.into_lists().into_iter().map(clump).collect()
    }
}

/// Visits points of a triangle that are at most one unit apart, along lines from its shortest side to the far corner.
fn sample(mut triangle: Triangle, mut visit: impl FnMut(Vec3)) {
    let side = |first: usize| triangle[first].distance(triangle[(first + 1) % 3]);
    let shortest = (0..3).min_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(0);
    triangle.rotate_left(shortest);
    let [a, b, apex] = triangle;
    let shares = |length: f32| {
        let steps = length.ceil().clamp(1.0, MOST_SAMPLES);
        (0..=steps as usize).map(move |step| step as f32 / steps)
    };
    for start in shares(a.distance(b)).map(|share| a.lerp(b, share)) {
        for share in shares(start.distance(apex)) {
            visit(start.lerp(apex, share));
        }
    }
}
