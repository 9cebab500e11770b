//! All that passes between a panel and the workbench: what the panel sees, and what it asks for.

use std::sync::Arc;

pub(super) use super::edits::{Edits, FileRequest, Request, Task, Wanted};
use super::player::Player;
pub(super) use super::start::Leaving;
use super::viewport::Viewport;
use super::workspace::Workspace;
use crate::app::session::Session;
use crate::app::session::settings::Settings;
use crate::asset::NodeId;
use crate::picture::view::{Look, Subject};
use crate::scene::{Frame, Moment, Scene, SceneClip};

/// What a panel sees. It can change none of it.
pub(super) struct View<'a> {
    pub scene: &'a Arc<Scene>,
    /// The pose in the viewport.
    pub frame: &'a Frame,
    pub selection: Option<Subject>,
    /// The bones that were selected before it and are kept with it, the latest last.
    pub more_bones: &'a [NodeId],
    pub workspace: Workspace,
    pub shows_curves: bool,
    pub player: &'a Player,
    pub look: &'a Look,
    pub viewport: &'a Viewport,
    pub session: &'a Session,
    pub settings: &'a Settings,
}

impl<'a> View<'a> {
    /// What is shown, after stances.
    pub fn moment(&self) -> Moment {
        self.player.moment(self.scene)
    }

    /// The clip that is shown, after stances.
    pub fn clip(&self) -> Option<&'a SceneClip> {
        self.player.clip(self.scene)
    }
}
