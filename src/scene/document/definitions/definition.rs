//! One cut, as a line of a definitions file gives it.

use std::fmt;

pub(super) const EXAMPLE: &str = "write a name, its first frame and its last frame, such as: \"left punch\" 41 45";

/// The numbers that are likely to end a name, as in `Attack 2`.
pub(super) const ORDINALS: std::ops::RangeInclusive<f64> = 1.0..=9.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Definition {
    pub name: String,
    /// Both are included.
    pub frames: [f64; 2],
    pub line: usize,
    /// The take to cut, if the file says.
    pub take: Option<String>,
    /// What else the line could mean, if the rest of the file makes that unlikely but does not rule it out.
    pub other_reading: Option<String>,
    /// Whether the file says that it is played in a loop.
    pub loops: bool,
    pub events: Vec<DefinedEvent>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DefinedEvent {
    pub name: String,
    /// Its time as a share of the cut's length.
    pub phase: f64,
}

/// What one line says, by itself.
#[derive(Debug)]
pub(super) struct Cut {
    pub name: String,
    pub frames: [f64; 2],
    pub loops: bool,
    pub doubt: Option<Doubt>,
}

impl Cut {
    pub fn new(name: String, frames: [f64; 2]) -> Self {
        Self { name, frames, loops: false, doubt: None }
    }

    pub fn looping(self, loops: bool) -> Self {
        Self { loops: self.loops || loops, ..self }
    }

    /// The name without a number that may not be part of it.
    pub fn stem(&self) -> &str {
        if let Some(Doubt::Or(other)) = &self.doubt { &other.name } else { &self.name }
    }
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` from {} to {}", self.name, self.frames[0], self.frames[1])
    }
}

#[derive(Debug)]
pub(super) enum Doubt {
    /// The number that ends the name could be the first frame, which gives this cut.
    Or(Box<Cut>),
    TooManyNumbers,
}
