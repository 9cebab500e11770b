//! Where a scene's floor is.

use super::Scene;
use crate::base::math::Bounds;

impl Scene {
    /// The height at which `check`, the pins of fixes and the springs take the floor to be.
    pub(crate) fn floor(&self) -> f32 {
        *self.floor.get_or_init(|| {
            if let Some(stated) = self.document.check.floor {
                return stated as f32;
            }
            let shown = self.model().rest_positions().filter(|&(node, ..)| !self.hidden[node]);
            let placed = shown.flat_map(|(.., positions)| positions).map(|at| self.placement.transform_point3(at));
            let lowest = match Bounds::of(placed) {
                meshes if meshes.is_empty() => self.model().bounds().transformed(self.placement).min.y,
                meshes => meshes.min.y,
            };
            // A model that hangs below its own origin was not made to stand on y = 0.
            lowest.max(lowest - self.placement.translation.y).min(0.0)
        })
    }
}
