//! What fitting knows of one character.

use std::sync::Arc;

use glam::Affine3A;

use crate::asset::{Asset, NodeId};
use crate::body::anatomy::{Anatomy, Build, FingerChain, Fist, Side};
use crate::body::character::Character;
use crate::props::holding::Sizing;
use crate::scene::SceneClip;
use crate::scene::document::Document;

/// Fits props to one character.
#[derive(Clone, Copy)]
pub(crate) struct Fitter<'a> {
    pub character: &'a Arc<Character>,
    pub clips: &'a [SceneClip],
    /// The size of one unit of the character's model.
    pub metres: f32,
}

impl<'a> Fitter<'a> {
    pub fn new(document: &Document, character: &'a Arc<Character>, clips: &'a [SceneClip]) -> Self {
        Self { character, clips, metres: (document.placement.scale as f32).abs().max(1e-9) }
    }

    pub(super) fn asset(&self) -> &'a Asset {
        self.character.asset()
    }

    pub(super) fn anatomy(&self) -> &'a Anatomy {
        self.character.anatomy()
    }

    pub(super) fn bone_frame(&self, bone: NodeId) -> Affine3A {
        self.anatomy().bone_frame(self.asset(), bone)
    }

    pub fn fist(&self, side: Side) -> Option<Fist> {
        self.anatomy().fist(self.asset(), side)
    }

    pub fn fingers(&self, side: Side) -> Vec<FingerChain> {
        self.anatomy().hand(side).map_or(Vec::new(), |hand| FingerChain::all(self.asset(), self.anatomy(), hand))
    }

    /// The sizes that suit this character, with a prop in that hand.
    pub fn sizing(&self, side: Side) -> Sizing {
        Sizing(Build::new(self.asset(), self.anatomy(), side, self.metres))
    }
}
