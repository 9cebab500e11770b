//! The codes of differences, such as `bone-renamed`.

use std::fmt;

use crate::scene::document::check::Severity;
use crate::tools::audit::Finding;

/// What a difference is about: the first half of its code.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Bone,
    Mesh,
    Socket,
    Prop,
    Rest,
    Clip,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bone => "bone",
            Self::Mesh => "mesh",
            Self::Socket => "socket",
            Self::Prop => "prop",
            Self::Rest => "rest",
            Self::Clip => "clip",
        })
    }
}

/// What became of it: the second half.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    Added,
    Removed,
    Renamed,
    Reparented,
    Changed,
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Renamed => "renamed",
            Self::Reparented => "reparented",
            Self::Changed => "changed",
        })
    }
}

impl Kind {
    /// Any difference fails a comparison, so each is an error. `what` goes on from the subject's name.
    pub fn finding(self, fate: Fate, subject: &str, what: &str) -> Finding {
        Finding::new(format_args!("{self}-{fate}"), Severity::Error, subject, format!("{self} `{subject}` {what}"))
    }

    /// For what only one export has.
    pub fn came_or_went(self, fate: Fate, subject: &str) -> Finding {
        self.finding(fate, subject, &format!("was {fate}"))
    }
}
