//! The retargeter for whichever kind of body two characters share.

use std::sync::Arc;

use glam::Vec3;

use super::arms_alone::{self, ArmsRetargeter};
use super::quadruped::{self, QuadrupedRetargeter};
use super::{Release, Retargeted, Retargeter, Tuning, method};
use crate::anim::compose::World;
use crate::anim::rebind::Rebind;
use crate::asset::Clip;
#[cfg(feature = "app")]
use crate::body::anatomy::Anatomy;
use crate::body::character::Character;

#[derive(Debug)]
pub(crate) enum Transfer {
    Humanoid(Box<Retargeter>),
    Quadruped(Box<QuadrupedRetargeter>),
    Arms(Box<ArmsRetargeter>),
}

impl Transfer {
    /// `None` unless both are humanoids or pairs of arms, or both stand on four legs.
    pub fn new(source: &Arc<Character>, target: &Arc<Character>) -> Option<Self> {
        let of_humanoids = Retargeter::new(source, target).map(|retargeter| Self::Humanoid(retargeter.into()));
        let of_arms = || Some(Self::Arms(ArmsRetargeter::new(source, target)?.into()));
        of_humanoids
            .or_else(of_arms)
            .or_else(|| Some(Self::Quadruped(QuadrupedRetargeter::new(source, target)?.into())))
    }

    /// Whether two bodies are of kinds that play each other's clips.
    #[cfg(feature = "app")]
    pub fn is_possible(source: &Anatomy, target: &Anatomy) -> bool {
        let has_hands = |body: &Anatomy| body.roles.is_some() || body.arms_alone.is_some();
        has_hands(source) && has_hands(target) || source.quadruped.is_some() && target.quadruped.is_some()
    }

    /// Whether two bodies are one rig with one set of bone lengths, so that the keys of one are right for the other.
    pub fn is_needless(source: &Arc<Character>, target: &Arc<Character>, rebind: &Rebind) -> bool {
        method::is_one_rig(source, target, rebind)
            || quadruped::is_one_rig(source, target, rebind)
            || arms_alone::is_one_rig(source, target, rebind)
    }

    /// One of the source's clips as keys of the character. It lasts exactly as long.
    pub fn clip(&self, clip: &Arc<Clip>, tuning: Tuning, releases: &[Release]) -> Retargeted {
        match self {
            Self::Humanoid(retargeter) => retargeter.clip(clip, tuning, releases),
            Self::Quadruped(retargeter) => Retargeted { clip: retargeter.clip(clip, tuning), contacts: Vec::new() },
            Self::Arms(retargeter) => Retargeted { clip: retargeter.clip(clip), contacts: Vec::new() },
        }
    }

    /// As [`Retargeter::source_beside`].
    pub fn source_beside(&self, clip: usize, time: f32, world: &World, is_mirrored: bool) -> Vec<[Vec3; 2]> {
        match self {
            Self::Humanoid(retargeter) => retargeter.source_beside(clip, time, world, is_mirrored),
            Self::Arms(retargeter) => retargeter.source_beside(clip, time, world, is_mirrored),
            Self::Quadruped(retargeter) => retargeter.source_beside(clip, time, world, is_mirrored),
        }
    }
}
