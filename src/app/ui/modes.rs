//! What a drag or a click in the viewport does, and what its camera follows.

use glam::Vec3;
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Follow {
    Nothing,
    #[default]
    Body,
    Selection,
}

/// What the next click is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Picking {
    /// A point of the selected prop.
    OnProp(PropPick),
    /// A bone for the open page, from the viewport or the outliner.
    Bone,
}

impl Picking {
    /// Tells the user what to click.
    pub fn prompt(self) -> &'static str {
        match self {
            Self::OnProp(pick) => pick.prompt(),
            Self::Bone => "Click a bone, here or in the tree on the left. Esc cancels.",
        }
    }
}

impl PropPick {
    /// Tells the user what to click.
    pub fn prompt(self) -> &'static str {
        match self {
            Self::Pivot | Self::OffHand => "Click the place on the prop where the hand should hold it. Esc cancels.",
            Self::Ends { is_gun: false, first: None } => "Click the pommel, or the butt of the handle. Esc cancels.",
            Self::Ends { is_gun: false, .. } => "Now click the tip. Esc cancels.",
            Self::Ends { is_gun: true, first: None } => "Click the gun's grip. Esc cancels.",
            Self::Ends { is_gun: true, .. } => "Now click the muzzle. Esc cancels.",
            Self::NewPoint => "Click the place on the prop where the point belongs. Esc cancels.",
        }
    }
}

/// What the next click on the selected prop sets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PropPick {
    Pivot,
    OffHand,
    /// Both ends in turn. `first` is where the first click was, in the prop's model.
    Ends {
        is_gun: bool,
        first: Option<Vec3>,
    },
    NewPoint,
}
