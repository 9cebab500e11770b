//! What is known of one clip while a scene is repaired: its findings, and what has been tried on them.

use std::collections::BTreeMap;

use super::case::{Case, Proposal};
use super::remedy::Remedy;
use crate::scene::{ClipId, Scene};
use crate::tools::audit::{Finding, PointCloud};

/// A finding that a repair makes this many times as large counts as a new one.
const WORSE: f32 = 1.3;

/// Whether two findings of one clip tell of the same fault.
pub(crate) fn is_same_fault(a: &Finding, b: &Finding) -> bool {
    a.rule == b.rule && a.subject == b.subject
}

/// Keys that are on trial.
pub(super) struct Attempt {
    pub remedy: Remedy,
    pub proposal: Proposal,
}

#[derive(Default)]
pub(super) struct Record {
    pub findings: Vec<Finding>,
    /// How often each remedy has been tried.
    tried: BTreeMap<Remedy, usize>,
    /// Why the last keys of each remedy were not kept.
    pub refusals: BTreeMap<Remedy, String>,
}

impl Record {
    pub fn new(findings: Vec<Finding>) -> Self {
        Self { findings, ..Self::default() }
    }

    /// The first remedy that a wanted finding needs and that has ways left, with the findings that need it.
    pub fn next(&self, scene: &Scene, is_wanted: impl Fn(&Finding) -> bool) -> Option<(Remedy, Vec<&Finding>)> {
        let mut needs = BTreeMap::<Remedy, Vec<&Finding>>::new();
        for finding in self.findings.iter().filter(|finding| is_wanted(finding)) {
            if let Some(remedy) = Remedy::of(scene, finding) {
                needs.entry(remedy).or_default().push(finding);
            }
        }
        needs.into_iter().find(|(remedy, _)| self.tried.get(remedy).is_none_or(|&count| count < Remedy::ATTEMPTS))
    }

    /// Goes on through the remedies and their ways until one proposes some keys.
    pub fn attempt(
        &mut self,
        scene: &Scene,
        body: &PointCloud,
        clip: ClipId,
        is_wanted: impl Fn(&Finding) -> bool,
    ) -> Option<Attempt> {
        loop {
            let (remedy, findings) = self.next(scene, &is_wanted)?;
            let count = self.tried.get(&remedy).copied().unwrap_or(0);
            let proposal = remedy.propose(&Case::new(scene, body, clip, findings), count);
            self.tried.insert(remedy, count + 1);
            if let Some(proposal) = proposal {
                return Some(Attempt { remedy, proposal });
            }
        }
    }

    /// The first of some later findings of the clip that it did not have, or had much less of.
    pub fn newcomer<'a>(&self, later: &'a [Finding]) -> Option<&'a Finding> {
        later.iter().find(|finding| {
            let earlier = || self.findings.iter().filter(|other| is_same_fault(finding, other));
            let count = later.iter().filter(|other| is_same_fault(finding, other)).count();
            count > earlier().count() || earlier().all(|other| finding.size() > WORSE * other.size())
        })
    }

    /// Its findings that are not among some later ones.
    pub fn gone<'a>(&'a self, later: &'a [Finding]) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(|finding| !later.iter().any(|other| is_same_fault(finding, other)))
    }
}
