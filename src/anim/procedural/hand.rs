//! The first-person arm and the item that it holds.

use std::ops::{Add, Mul};

use glam::Vec3;

use super::curve::{cycle, ease, pulse, wave};
use super::gait::stride_cycle;
use super::{Action, Gait, Swing, Timer, quaternion};

/// The length of the arm that the moves below are made for.
const REACH: f32 = 0.6;
// Each turn is close to what its move needs, or the shoulder would be carried into view.
const RAISED: Move = Move::new([0.01, 0.12, 0.01], [22.0, 0.0, -12.0]);
const STRUCK: Move = Move::new([-0.15, -0.1, -0.04], [-17.0, 16.0, 30.0]);
/// A click's swing, as a share of a mining swing.
const CLICK_SIZE: f32 = 0.6;
const LOWERED: Move = Move::new([0.03, -0.65, 0.22], [-55.0, 0.0, 0.0]);
const LANDED: Move = Move { slip: Vec3::new(0.0, -0.006, 0.0), ..Move::new([0.0, -0.07, 0.0], [-7.0, 0.0, 0.0]) };
const PLACED: Move = Move::new([-0.09, -0.03, -0.08], [-7.0, 9.0, 6.0]);
const AT_MOUTH: Move = Move::new([-0.2, 0.03, 0.2], [12.0, 42.0, 24.0]);
const BITE: Move = Move { slip: Vec3::new(0.0, 0.0, 0.004), ..Move::new([0.0, 0.022, 0.012], [4.0, 0.0, 0.0]) };
const INHALED: Move = Move::new([0.0, 0.008, 0.0], [1.0, 0.0, 0.0]);
const SWAYED: Move = Move::new([0.028, 0.0, 0.0], [0.0, -1.5, -2.5]);
const STEPPED: Move = Move::new([0.0, -0.026, 0.0], [-2.5, 0.0, 0.0]);

/// How the player moves. The default stands still.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HandState {
    /// The distance walked so far.
    pub walked: f32,
    /// Along the ground, in metres a second.
    pub speed: f32,
}

impl HandState {
    /// The state of a player who walks.
    pub fn walking(walked: f32, speed: f32) -> Self {
        Self { walked, speed }
    }
}

/// Where the arm and its item are relative to rest, in the camera's frame: x right, y up, z backwards.
///
/// Turn both by `rotation` about the shoulder, and then move each by its own offset.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HandPose {
    /// The arm's offset in metres.
    pub arm: Vec3,
    /// The item's offset in metres: the arm's, and a few millimetres of give.
    pub item: Vec3,
    /// In degrees.
    pub rotation: Vec3,
}

impl HandPose {
    /// The same pose for a left hand.
    pub fn mirrored(self) -> Self {
        let flip = Vec3::new(-1.0, 1.0, 1.0);
        Self { arm: self.arm * flip, item: self.item * flip, rotation: self.rotation * -flip }
    }
}

/// The settings of [`animate_hand`], for a right arm that points ahead. Times are seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hand {
    /// From the shoulder to the hand. All offsets grow with it. Default 0.6.
    pub arm_length: f32,
    /// The leg length that sets the rhythm of the walk bob. Default 0.9.
    pub leg_length: f32,
    /// The bob is largest from the gait's `full_swing_speed` on.
    pub gait: Gait,
    /// The size of the walk bob. Default 1.
    pub bob: f32,
    /// The timing of mining and of a click.
    pub swing: Swing,
    /// One breath; 0 turns breathing off. Default 4.
    pub breath_time: f32,
    /// One mining swing. Default 0.5.
    pub mine_time: f32,
    /// A click's swing. Default 0.3.
    pub click_time: f32,
    /// Lowering and raising together. Default 0.5.
    pub switch_time: f32,
    /// The dip on landing. Default 0.4.
    pub land_time: f32,
    /// The push that places something. Default 0.3.
    pub place_time: f32,
    /// One bite. Reaching the mouth and leaving it each take as long. Default 0.25.
    pub bite_time: f32,
}

impl Default for Hand {
    fn default() -> Self {
        Self {
            arm_length: REACH,
            leg_length: 0.9,
            gait: Gait::default(),
            bob: 1.0,
            swing: Swing::default(),
            breath_time: 4.0,
            mine_time: 0.5,
            click_time: 0.3,
            switch_time: 0.5,
            land_time: 0.4,
            place_time: 0.3,
            bite_time: 0.25,
        }
    }
}

/// A change of pose, said by where the hand goes, because that is what the player sees.
#[derive(Clone, Copy, Default)]
struct Move {
    hand: Vec3,
    turn: Vec3,
    /// How far the item moves beyond the hand.
    slip: Vec3,
}

impl Move {
    const fn new(hand: [f32; 3], turn: [f32; 3]) -> Self {
        Self { hand: Vec3::from_array(hand), turn: Vec3::from_array(turn), slip: Vec3::ZERO }
    }
}

impl Add for Move {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { hand: self.hand + other.hand, turn: self.turn + other.turn, slip: self.slip + other.slip }
    }
}

impl Mul<f32> for Move {
    type Output = Self;

    fn mul(self, amount: f32) -> Self {
        Self { hand: self.hand * amount, turn: self.turn * amount, slip: self.slip * amount }
    }
}

impl Hand {
    /// [`animate_hand`] with these settings.
    pub fn animate_hand(&self, state: &HandState, time: f64, timers: &[Timer]) -> HandPose {
        // Timers that want the same thing share the hand, so that a flurry of clicks does not add up.
        let together = |actions: &[Action]| {
            let playing = timers.iter().filter(|timer| actions.contains(&timer.action));
            let (sum, claims) = playing
                .map(|timer| self.play(timer, time))
                .fold((Move::default(), 0.0), |(sum, claims), (own, claim)| (sum + own, claims + claim));
            (sum * f32::max(claims, 1.0).recip(), f32::min(claims, 1.0))
        };
        let (using, _) = together(&[Action::Mine, Action::Click, Action::Place, Action::Eat]);
        let (lowering, lowered) = together(&[Action::Switch]);
        let (landing, _) = together(&[Action::Land]);

        let sway = wave(stride_cycle(state.walked, self.leg_length)).0;
        let bob = (SWAYED * sway + STEPPED * (sway * sway)) * (self.bob * self.gait.effort(state.speed));
        let breath = INHALED * wave(cycle(time, self.breath_time)).0;
        let total = using * (1.0 - lowered) + lowering + landing + bob + breath;

        // The turn about the shoulder carries the hand too, so the offset makes up only the rest of its way.
        let carried = quaternion(total.turn) * Vec3::NEG_Z - Vec3::NEG_Z;
        let arm = (total.hand / REACH - carried) * self.arm_length;
        HandPose { arm, item: arm + total.slip / REACH * self.arm_length, rotation: total.turn }
    }

    /// The time from which a timer does nothing more. It is infinite while the timer is held.
    ///
    /// ```
    /// use rigscope::procedural::{Action, Hand, Timer};
    ///
    /// let (hand, now) = (Hand::default(), 5.2);
    /// let mut timers = vec![Timer::new(Action::Land, 1.0), Timer::new(Action::Click, 5.0)];
    /// timers.retain(|timer| hand.end_of(timer) > now);
    /// assert_eq!(timers.len(), 1);
    /// ```
    pub fn end_of(&self, timer: &Timer) -> f64 {
        let period = f64::from(self.period(timer.action).max(0.0));
        let repeats = match timer.action {
            // The slack keeps a hold of exactly three swings from becoming four by rounding.
            Action::Mine => (timer.hold / period - 1e-6).ceil().max(1.0),
            Action::Eat => (timer.hold / period).max(2.0) + 1.0,
            _ => 1.0,
        };
        timer.start + if period > 0.0 { repeats * period } else { 0.0 }
    }

    fn period(&self, action: Action) -> f32 {
        match action {
            Action::Mine => self.mine_time,
            Action::Click => self.click_time,
            Action::Switch => self.switch_time,
            Action::Land => self.land_time,
            Action::Place => self.place_time,
            Action::Eat => self.bite_time,
        }
    }

    /// What one timer does, and how much of the hand it claims. Both rise from nothing and return to it.
    fn play(&self, timer: &Timer, time: f64) -> (Move, f32) {
        let period = self.period(timer.action);
        let elapsed = time - timer.start;
        let left = self.end_of(timer) - time;
        if !(elapsed > 0.0 && left > 0.0) {
            return Default::default();
        }
        let progress = cycle(elapsed, period) as f32;
        let held = |pose: Move, amount: f32| (pose * amount, amount);
        match timer.action {
            Action::Mine | Action::Click => {
                // A parabola through the two extremes and rest, so that the path has no corner.
                let lift = self.swing.swing_lift(progress);
                let swung = RAISED * (lift * (lift + 1.0) / 2.0) + STRUCK * (lift * (lift - 1.0) / 2.0);
                (swung * if timer.action == Action::Click { CLICK_SIZE } else { 1.0 }, self.swing.engagement(progress))
            }
            Action::Switch => held(LOWERED, pulse(progress, 0.5)),
            Action::Land => held(LANDED, pulse(progress, 0.25)),
            Action::Place => held(PLACED, pulse(progress, 0.35)),
            Action::Eat => held(AT_MOUTH + BITE * pulse(progress, 0.4), ease(elapsed.min(left) as f32, 0.0, period)),
        }
    }
}

/// Where the first-person arm and its item are, with the default [`Hand`].
///
/// `time` is a free-running clock, which drives breathing and on which the `timers` started. Timers may overlap in
/// any way: the hand never jumps.
///
/// ```
/// use rigscope::procedural::{Action, HandState, Timer, animate_hand};
///
/// let timers = [Timer::new(Action::Switch, 8.0), Timer::new(Action::Click, 8.1)];
/// let pose = animate_hand(&HandState::walking(3.0, 1.5), 8.25, &timers);
/// // Halfway through the switch, the hand is out of view.
/// assert!(pose.rotation.x < -40.0 && pose.item.y < 0.0);
/// ```
pub fn animate_hand(state: &HandState, time: f64, timers: &[Timer]) -> HandPose {
    Hand::default().animate_hand(state, time, timers)
}
