//! A stretch of a clip in which a part of the body lies on something.

use std::fmt;
use std::ops::Range;

use crate::body::anatomy::{Bearer, Part, Side};

/// What is touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Touched {
    Floor,
    Body(Part),
}

impl fmt::Display for Touched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let left_or_right = |is_left: bool| if is_left { "left" } else { "right" };
        match *self {
            Self::Floor => f.write_str("floor"),
            Self::Body(Part::Trunk) => f.write_str("trunk"),
            Self::Body(Part::Neck) => f.write_str("neck"),
            Self::Body(Part::Head) => f.write_str("head"),
            Self::Body(Part::UpperArm(side)) => write!(f, "{}UpperArm", left_or_right(side == Side::Left)),
            Self::Body(Part::Forearm(side)) => write!(f, "{}LowerArm", left_or_right(side == Side::Left)),
            Self::Body(Part::Hand(side)) => write!(f, "{}Hand", left_or_right(side == Side::Left)),
            Self::Body(Part::Thigh(leg)) => write!(f, "{}UpperLeg", left_or_right(leg == 0)),
            Self::Body(Part::Shin(leg)) => write!(f, "{}LowerLeg", left_or_right(leg == 0)),
            Self::Body(Part::Foot(leg)) => write!(f, "{}Foot", left_or_right(leg == 0)),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Contact {
    pub bearer: Bearer,
    pub on: Touched,
    pub frames: Range<usize>,
    /// For each of those frames, by how much it is lifted, in the body's lengths. Mostly by nothing.
    pub gaps: Vec<f32>,
}

impl Contact {
    /// `None` in a frame outside the contact.
    pub fn gap_at(&self, frame: usize) -> Option<f32> {
        self.gaps.get(frame.checked_sub(self.frames.start)?).copied()
    }
}

/// The runs of frames from where a distance falls below `near` to where it has risen above `far` again.
pub(super) fn runs_below(distances: &[f32], near: f32, far: f32) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut start = 0;
    for stretch in distances.chunk_by(|a, b| (*a < far) == (*b < far)) {
        let first = stretch.iter().position(|&distance| distance < near);
        let last = stretch.iter().rposition(|&distance| distance < near);
        runs.extend(first.zip(last).map(|(first, last)| start + first..start + last + 1));
        start += stretch.len();
    }
    runs
}

/// Whether a run is long enough to count. One at an end of the clip may go on beyond it.
pub(super) fn lasts(times: &[f32], run: &Range<usize>, seconds: f32) -> bool {
    let is_at_an_end = run.start == 0 || run.end == times.len();
    times[run.end - 1] - times[run.start] >= seconds || is_at_an_end
}
