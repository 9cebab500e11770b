//! Why a shot did not pass.

use std::fmt;

/// How many causes fit in one sentence.
pub(super) const CAUSES_IN_BRIEF: usize = 3;

/// What a part of a pose is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PartKind {
    Bone,
    Mesh,
    Node,
    Socket,
    Prop,
    Point,
    /// A node of a prop.
    Part,
}

impl PartKind {
    pub fn is_attachment(self) -> bool {
        matches!(self, Self::Socket | Self::Prop | Self::Point)
    }
}

impl fmt::Display for PartKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bone => "bone",
            Self::Mesh => "mesh",
            Self::Node => "node",
            Self::Socket => "socket",
            Self::Prop => "prop",
            Self::Point => "point",
            Self::Part => "part",
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cause {
    pub text: String,
    /// The same without what differs from shot to shot, such as amounts. Shots with one gist have one cause.
    pub(super) gist: String,
    /// What moved, if that is the cause.
    pub(super) moved: Option<PartKind>,
}

impl Cause {
    /// A cause that reads the same in every shot that has it.
    pub(super) fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { gist: text.clone(), text, moved: None }
    }

    /// A cause whose `detail` differs from shot to shot.
    pub(super) fn with_detail(gist: String, detail: &str) -> Self {
        Self { text: format!("{gist}{detail}"), gist, moved: None }
    }

    /// `what` goes on from the part's name.
    pub(super) fn of_part(kind: PartKind, name: &str, what: &str) -> Self {
        Self { moved: Some(kind), ..Self::with_detail(format!("{kind} `{name}`"), &format!(" {what}")) }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The first few of some clauses, and how many more there are.
pub(super) fn brief(clauses: &[impl fmt::Display]) -> String {
    let mut shown: Vec<String> = clauses.iter().take(CAUSES_IN_BRIEF).map(ToString::to_string).collect();
    if clauses.len() > CAUSES_IN_BRIEF {
        shown.push(format!("and {} more", clauses.len() - CAUSES_IN_BRIEF));
    }
    shown.join("; ")
}
