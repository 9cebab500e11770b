//! What retargeting works from: two bodies, paired, and what the user adjusts.

use glam::Vec3;

use super::alignment::Alignment;
use super::pairing::Pairing;
use super::plan::Plan;
use super::toy::Moderation;
use crate::asset::NodeId;
use crate::body::anatomy::{Side, Sole};
use crate::body::character::Character;
use crate::body::dangling::{Strand, strands};
use crate::body::posture::Physique;
use std::sync::Arc;

/// What the user may adjust.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tuning {
    /// Degrees by which the arms are held further from the body.
    pub arm_spacing: f32,
    /// A factor on steps and travel.
    pub stride: f32,
    /// From 0, where feet go as the legs swing, to 1, where they stay planted.
    pub planting: f32,
    /// Whether contacts are left to fall where the angles put them.
    pub is_as_authored: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { arm_spacing: 0.0, stride: 1.0, planting: 1.0, is_as_authored: false }
    }
}

/// All that is worked out once for a source and a character.
#[derive(Debug)]
pub(crate) struct Retargeter {
    pub(super) source: Physique,
    pub(super) target: Physique,
    pub(super) source_soles: [Sole; 2],
    pub(super) target_soles: [Sole; 2],
    pub(super) plan: Plan,
    pub(super) moderation: Moderation,
    /// What hangs from the character.
    pub(super) strands: Vec<Strand>,
    /// Which way the character's knees and elbows go when it bends them from standing.
    pub(super) knee_directions: [Vec3; 2],
    pub(super) elbow_directions: [Vec3; 2],
    /// Whether the two are one rig at two sizes, so that no limb needs correcting.
    pub(super) is_same_build: bool,
    /// Whether their flesh is alike too, as far as it is known, so that all contacts carry over by themselves.
    pub(super) is_same_body: bool,
}

fn soles(body: &Physique, alignment: &Alignment) -> [Sole; 2] {
    Side::BOTH.map(|side| {
        let leg = &body.anatomy().legs[side as usize];
        body.anatomy().levelled_sole(body.asset(), leg, alignment.0[leg.limb.last()])
    })
}

impl Retargeter {
    /// `None` unless both are humanoids.
    pub fn new(source: &Arc<Character>, target: &Arc<Character>) -> Option<Self> {
        let source = Physique::of_humanoid(source)?;
        let target = Physique::of_humanoid(target)?;
        let pairing = Pairing::new(&source, &target);
        let alignments = &pairing.alignments;
        let standing = |bone: NodeId, common: Vec3| alignments[1].0[bone].conjugate() * common;
        Some(Self {
            knee_directions: Side::BOTH.map(|side| standing(target.leg(side).upper, Vec3::Z)),
            elbow_directions: Side::BOTH.map(|side| standing(target.arm(side).upper, Vec3::NEG_Z)),
            source_soles: soles(&source, &alignments[0]),
            target_soles: soles(&target, &alignments[1]),
            plan: Plan::new(&pairing),
            strands: strands(&target.character),
            moderation: Moderation::new(&source, &target),
            is_same_build: pairing.twins.is_some(),
            is_same_body: pairing.twins.is_some() && source.solids().are_like(target.solids()),
            source,
            target,
        })
    }

    /// How many times as long the character's legs are as the source's.
    pub fn scale(&self) -> f32 {
        self.target.leg_length / self.source.leg_length
    }
}
