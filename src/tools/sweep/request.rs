//! What a sweep is asked to try.

use std::path::PathBuf;

use crate::picture::options::{MomentOptions, SceneOptions, Shard};

#[derive(Clone, Debug, Default)]
pub(crate) struct Sweep {
    /// Models or scenes.
    pub characters: Vec<PathBuf>,
    /// Models or prop files.
    pub props: Vec<PathBuf>,
    /// Patterns for the clips to audit; by default those that suit each prop.
    pub clips: Vec<String>,
    pub scene: SceneOptions,
    pub moment: MomentOptions,
    pub shard: Shard,
}
