//! The swing of walking legs.

use super::curve::{cycle, unit, wave};

pub(crate) const LEG_LENGTHS_PER_STRIDE: f64 = 1.8;
/// The share of the gap between front and hind feet that they may close.
const CLOSEST_APPROACH: f32 = 0.95;

/// The settings of [`leg_swing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// The widest swing to either side, in degrees. Default 40.
    pub max_leg_swing: f32,
    /// The speed at which the swing is widest. Default 2.
    pub full_swing_speed: f32,
    /// On a creature with front and hind legs: the free space between a front foot and the hind foot behind it,
    /// when it stands. The swing is narrowed so that they never meet.
    pub foot_gap: Option<f32>,
}

impl Default for Gait {
    fn default() -> Self {
        Self { max_leg_swing: 40.0, full_swing_speed: 2.0, foot_gap: None }
    }
}

impl Gait {
    /// [`leg_swing`] with these settings.
    ///
    /// ```
    /// use rigscope::procedural::{Gait, stride_length};
    ///
    /// let mut gait = Gait::default();
    /// gait.foot_gap = Some(0.2);
    /// let widest = gait.leg_swing(stride_length(0.5) / 4.0, 10.0, 0.5);
    /// // Each foot stays in its own half of the gap.
    /// assert!(0.5 * widest.to_radians().sin() < 0.1);
    /// ```
    pub fn leg_swing(&self, walked: f32, speed: f32, leg_length: f32) -> f32 {
        self.widest_swing(speed, leg_length) * wave(stride_cycle(walked, leg_length)).0
    }

    /// How far the legs swing to either side at a speed, in degrees.
    pub fn widest_swing(&self, speed: f32, leg_length: f32) -> f32 {
        let free = self.max_leg_swing * self.effort(speed);
        let room = |gap: f32| unit(CLOSEST_APPROACH * gap / 2.0 / leg_length);
        let limit = self.foot_gap.map(room).filter(|&sine| sine < 1.0).map(|sine| sine.asin().to_degrees());
        limit.map_or(free, |limit| free.min(limit))
    }

    /// 0 at rest, and 1 from `full_swing_speed` on.
    pub(super) fn effort(&self, speed: f32) -> f32 {
        unit(speed.abs() / self.full_swing_speed)
    }
}

/// The distance that one stride cycle covers, a step with each foot: 1.8 leg lengths.
///
/// ```
/// assert_eq!(rigscope::procedural::stride_length(0.5), 0.9);
/// ```
pub fn stride_length(leg_length: f32) -> f32 {
    LEG_LENGTHS_PER_STRIDE as f32 * leg_length
}

pub(super) fn stride_cycle(walked: f32, leg_length: f32) -> f64 {
    cycle(walked.into(), stride_length(leg_length).max(0.0))
}

/// The swing of a walking leg in degrees. Positive moves a leg of phase 1 forward.
///
/// It starts at 0, goes forward first, and repeats when `walked` has grown by [`stride_length`], so short legs step
/// quickly. It is 0 at rest, and grows in proportion to `speed` up to [`Gait::max_leg_swing`].
/// To walk backwards, let `walked` fall. In a long game, keep it exact by wrapping it at the stride's length.
///
/// ```
/// use rigscope::procedural::leg_swing;
///
/// // Legs of half a metre have a stride of 0.9 m, and swing furthest after a quarter of it.
/// assert_eq!(leg_swing(0.0, 1.0, 0.5), 0.0);
/// assert_eq!(leg_swing(0.225, 1.0, 0.5), 20.0);
/// assert_eq!(leg_swing(0.225, 9.0, 0.5), 40.0);
/// assert_eq!(leg_swing(0.225, 0.0, 0.5), 0.0);
/// ```
pub fn leg_swing(walked: f32, speed: f32, leg_length: f32) -> f32 {
    Gait::default().leg_swing(walked, speed, leg_length)
}
