//! What the window is opened with.

use std::path::PathBuf;

use crate::picture::options::{LookOptions, MomentOptions, SceneOptions};
use crate::tools::sweep::Sweep;

/// What to open, and how to show it at first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Start {
    pub file: PathBuf,
    /// Whether the user named no file, and so is shown what to try.
    pub welcomes: bool,
    pub scene: SceneOptions,
    pub moment: MomentOptions,
    pub look: LookOptions,
    /// A sweep to run on its page.
    pub sweep: Option<Sweep>,
}

/// What leaves the open scene behind, and so waits for an answer about unsaved edits.
#[derive(Clone, Debug)]
pub(super) enum Leaving {
    Open(PathBuf),
    /// Opens a file with options.
    Start(Box<Start>),
    Quit,
}
