//! What sets the first-person hand moving, and when.

/// Something that the first-person hand does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Swings again and again while held, and then finishes the swing that it is in.
    Mine,
    /// One short swing.
    Click,
    /// Lowers the hand out of view and raises it again. Change the item halfway.
    Switch,
    /// Dips, on landing from a fall.
    Land,
    /// Pushes the item forward.
    Place,
    /// Keeps the item at the mouth while held, nibbling.
    Eat,
}

/// An [`Action`] that began at some time, on the clock that [`animate_hand`](super::animate_hand) is given.
///
/// Add a new timer each time that something happens, also if one of that action is still running: restarting the
/// old one would make the hand jump. [`Hand::end_of`](super::Hand::end_of) says when one can be dropped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timer {
    /// What the hand does.
    pub action: Action,
    /// When it begins. Before that, the timer does nothing.
    pub start: f64,
    /// For how many seconds mining or eating is kept up. Other actions ignore it.
    pub hold: f64,
}

impl Timer {
    /// An action that plays once: one swing of mining, or one bite.
    pub fn new(action: Action, start: f64) -> Self {
        Self { action, start, hold: 0.0 }
    }

    /// An action that goes on until it is [released](Timer::released).
    pub fn held(action: Action, start: f64) -> Self {
        Self { action, start, hold: f64::INFINITY }
    }

    /// The same timer, let go at a time. Up to that time it moves the hand as before.
    ///
    /// ```
    /// use rigscope::procedural::{Action, HandState, Timer, animate_hand};
    ///
    /// let mining = Timer::held(Action::Mine, 2.0);
    /// let pose = |timer, time| animate_hand(&HandState::default(), time, &[timer]);
    /// assert_eq!(pose(mining.released(3.3), 3.3), pose(mining, 3.3));
    /// assert_ne!(pose(mining.released(3.3), 9.1), pose(mining, 9.1));
    /// ```
    pub fn released(self, time: f64) -> Self {
        Self { hold: self.hold.min(time - self.start).max(0.0), ..self }
    }
}
