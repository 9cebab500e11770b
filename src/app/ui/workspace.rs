//! The jobs that the window is laid out for, one at a time.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Workspace {
    #[default]
    Preview,
    Rig,
    Weapons,
    Edit,
    Check,
    Ship,
}

/// A list in the lower part of the left panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Outline {
    #[default]
    Bones,
    Meshes,
    Props,
}

impl Workspace {
    pub const ALL: [Self; 6] = [Self::Preview, Self::Rig, Self::Weapons, Self::Edit, Self::Check, Self::Ship];

    pub fn job(self) -> &'static str {
        match self {
            Self::Preview => "Browse the clips on the character",
            Self::Rig => "Look at the bones, the weights and the symmetry",
            Self::Weapons => "Put props in hands, and try every weapon on every character",
            Self::Edit => "Fix, cut, mark, blend and make clips",
            Self::Check => "Find faults, repair them, and compare two versions",
            Self::Ship => "Write the files for a game",
        }
    }

    /// The lists under the clips. The first is shown at first.
    pub fn outlines(self) -> &'static [Outline] {
        match self {
            Self::Rig => &[Outline::Bones, Outline::Meshes],
            Self::Weapons => &[Outline::Props, Outline::Bones, Outline::Meshes],
            Self::Edit => &[Outline::Bones],
            Self::Preview | Self::Check | Self::Ship => &[],
        }
    }

    /// Whether things are dragged in its viewport, so that the tools are offered before anything is selected.
    pub fn has_tools(self) -> bool {
        matches!(self, Self::Rig | Self::Weapons | Self::Edit)
    }
}
