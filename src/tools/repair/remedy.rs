//! Which remedy a finding needs.

use super::case::{Case, Proposal};
use super::{aim, arms, feet, floor, jumps};
use crate::body::anatomy::Side;
use crate::scene::Scene;
use crate::scene::document::check::Rule;
use crate::tools::audit::Finding;

/// In the order in which they are tried, since each may change what the later ones have to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Remedy {
    Bridges,
    ClosedLoop,
    RaisedBody,
    SteadiedFeet,
    Pointed(Side),
    ClearedArm(Side),
}

/// Whether a finding lies in what a clip does, and not in the rig or in how a prop is fitted.
pub(crate) fn is_of_motion(finding: &Finding) -> bool {
    use Rule::*;
    let rules = [
        OffHandGap,
        AimError,
        ShieldFacing,
        PropClipping,
        SelfClipping,
        LoopPop,
        FootSlide,
        BoneFlip,
        BoneJump,
        ThroughFloor,
    ];
    finding.span.is_some() && finding.rule.is_some_and(|rule| rules.contains(&rule))
}

impl Remedy {
    /// The most ways that one has.
    pub const ATTEMPTS: usize = 4;

    pub fn of(scene: &Scene, finding: &Finding) -> Option<Self> {
        match finding.rule.filter(|_| is_of_motion(finding))? {
            Rule::BoneFlip | Rule::BoneJump => Some(Self::Bridges),
            Rule::LoopPop => Some(Self::ClosedLoop),
            Rule::FootSlide => Some(Self::SteadiedFeet),
            Rule::ThroughFloor if scene.prop_named(&finding.subject).is_err() => Some(Self::RaisedBody),
            Rule::AimError | Rule::ShieldFacing => {
                let prop = scene.prop_named(&finding.subject).ok()?;
                arms::holder(scene, &scene.evaluate(finding.moment), prop).map(Self::Pointed)
            }
            _ => arms::side_of(scene, finding).map(Self::ClearedArm),
        }
    }

    pub fn propose(self, case: &Case, attempt: usize) -> Option<Proposal> {
        match self {
            Self::Bridges => jumps::bridges(case, attempt),
            Self::ClosedLoop => jumps::closed_loop(case, attempt),
            Self::RaisedBody => floor::raised(case, attempt),
            Self::SteadiedFeet => feet::steadied(case, attempt),
            Self::Pointed(_) => aim::pointed(case, attempt),
            Self::ClearedArm(side) => arms::cleared(case, side, attempt),
        }
    }

    /// What is said of a finding for which it has no keys to propose.
    pub fn failure(self) -> &'static str {
        match self {
            Self::Bridges | Self::ClosedLoop => "it has to be mended in the clips that this one is made of",
            Self::RaisedBody => "it is so deep that it may be meant; if so, list the clip under [check] airborne",
            Self::SteadiedFeet => "no leg was found that could hold the foot or lift it",
            Self::Pointed(_) => "it lies too far askew in the hand for keys; `rigscope fit` puts it right",
            Self::ClearedArm(_) => "no move or turn of the arm clears every frame",
        }
    }
}
