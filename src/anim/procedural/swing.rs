//! The curve of a striking arm.

use super::curve::{ease, unit};

/// The settings of [`swing_lift`]. Keep `0 < swing_top < swing_bottom < 1`; otherwise the curve jumps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swing {
    /// The progress at which the arm is highest. Default 0.25.
    pub swing_top: f32,
    /// The progress at which the strike lands. Default 0.55.
    pub swing_bottom: f32,
}

impl Default for Swing {
    fn default() -> Self {
        Self { swing_top: 0.25, swing_bottom: 0.55 }
    }
}

impl Swing {
    /// [`swing_lift`] with these settings.
    ///
    /// ```
    /// let mut heavy = rigscope::procedural::Swing::default();
    /// (heavy.swing_top, heavy.swing_bottom) = (0.6, 0.7);
    /// assert_eq!(heavy.swing_lift(0.6), 1.0);
    /// ```
    pub fn swing_lift(&self, progress: f32) -> f32 {
        let progress = unit(progress);
        let top = self.swing_top;
        let bottom = self.swing_bottom;
        ease(progress, 0.0, top) - 2.0 * ease(progress, top, bottom) + ease(progress, bottom, 1.0)
    }

    /// How far the arm is in the swing: 0 at both ends, and 1 during the strike.
    pub(super) fn engagement(&self, progress: f32) -> f32 {
        let progress = unit(progress);
        ease(progress, 0.0, self.swing_top) - ease(progress, self.swing_bottom, 1.0)
    }
}

/// The height of a swinging arm, for `progress` from 0 to 1.
///
/// It starts at 0, rises to 1 at [`Swing::swing_top`], strikes down to -1 at [`Swing::swing_bottom`], and settles
/// to 0. Its slope has no break, also from one swing into the next. Outside 0 to 1 it is 0.
///
/// ```
/// use rigscope::procedural::swing_lift;
///
/// assert_eq!([0.0, 0.25, 0.55, 1.0].map(swing_lift), [0.0, 1.0, -1.0, 0.0]);
/// ```
pub fn swing_lift(progress: f32) -> f32 {
    Swing::default().swing_lift(progress)
}
