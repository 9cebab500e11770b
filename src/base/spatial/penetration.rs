//! How deep some triangles are in a surface.

use std::sync::LazyLock;

use glam::Vec3;

use super::{Surface, Triangle};
use crate::base::math::Bounds;

/// The search for a move that clears lengthens it by this factor each time.
const GROWTH: f32 = 1.5;
/// It then halves the gap this often, which leaves an error of 1.6%.
const HALVINGS: usize = 5;

/// To the faces, edges and corners of a cube.
static DIRECTIONS: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let step = |index: usize| Vec3::from([index % 3, index / 3 % 3, index / 9].map(|step| step as f32 - 1.0));
    (0..27).map(step).filter_map(Vec3::try_normalize).collect()
});

/// Triangles that cross a surface.
///
/// Their depth is the shortest move that takes them clear. Unlike a test for inside and outside, that also works for
/// capes, helmets and other meshes that enclose nothing.
pub(crate) struct Penetration<'a> {
    surface: &'a Surface,
    triangles: Vec<Triangle>,
}

impl<'a> Penetration<'a> {
    /// The triangles are in the surface's space.
    pub fn new(surface: &'a Surface, triangles: Vec<Triangle>) -> Self {
        Self { surface, triangles }
    }

    /// Whether a move of this length in some direction leaves nothing crossing.
    pub fn clears(&mut self, distance: f32) -> bool {
        let surface = self.surface;
        let near = self.within(distance);
        DIRECTIONS.iter().any(|&direction| {
            let crosses =
                |triangle: &Triangle| surface.crossing(triangle.map(|corner| corner + direction * distance)).is_some();
            let Some(blocker) = near.iter().position(crosses) else { return true };
            // What blocked one direction is likely to block the next, so it is tried first.
            near[..=blocker].rotate_right(1);
            false
        })
    }

    /// The shortest move that clears, given a distance that does not.
    pub fn depth_beyond(&mut self, mut blocked: f32) -> f32 {
        let span = Bounds::of(self.triangles.as_flattened().iter().copied()).diagonal();
        let mut free = (blocked * GROWTH).max(span * 1e-3);
        while free.is_finite() && free > blocked && !self.clears(free) {
            blocked = free;
            free *= GROWTH;
        }
        for _ in 0..HALVINGS {
            let middle = blocked.midpoint(free);
            if self.clears(middle) {
                free = middle;
            } else {
                blocked = middle;
            }
        }
        free
    }

    /// The triangles that a move of this length could bring to the surface.
    fn within(&mut self, distance: f32) -> &mut [Triangle] {
        let min = self.surface.bounds.min - distance;
        let max = self.surface.bounds.max + distance;
        let mut count = 0;
        for place in 0..self.triangles.len() {
            let [a, b, c] = self.triangles[place];
            if a.min(b).min(c).cmple(max).all() && a.max(b).max(c).cmpge(min).all() {
                self.triangles.swap(count, place);
                count += 1;
            }
        }
        &mut self.triangles[..count]
    }
}
