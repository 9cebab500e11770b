//! Writing the keys that clear what `check` finds in a scene's clips.
//!
//! It goes in rounds. In each, every clip that still has a finding gets the keys of one remedy, the scene is resolved
//! with them all, and those clips are checked again. A clip's keys stay only if a finding went and none came.

mod aim;
mod arms;
mod case;
mod feet;
mod floor;
mod jumps;
mod record;
mod remedy;

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Serialize;

pub(crate) use self::record::is_same_fault;
use self::record::{Attempt, Record};
use self::remedy::Remedy;
pub(crate) use self::remedy::is_of_motion;
use super::audit::{self, Finding, PointCloud};
use crate::base::diagnostic::{Error, Result};
use crate::scene::document::Document;
use crate::scene::document::check::Severity;
use crate::scene::{ClipId, ClipPatterns, Library, Moment, Scene};

/// A finding of the motion, and what became of it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Outcome {
    #[serde(flatten)]
    pub finding: Finding,
    /// The keys that cleared it, or why it is left.
    pub repair: String,
}

pub(crate) struct Repair {
    /// The scene's document with the keys.
    pub document: Document,
    pub cleared: Vec<Outcome>,
    pub left: Vec<Outcome>,
    /// The codes of what else `check` warns of, which no keys can mend.
    pub other_codes: BTreeSet<String>,
}

/// Repairs those findings of some clips that `is_wanted` accepts. `advance` is told the share of them that is settled.
pub(crate) fn repair(
    scene: &Scene,
    library: &mut Library,
    clips: &[ClipId],
    is_wanted: &(dyn Fn(&Finding) -> bool + Sync),
    advance: &dyn Fn(f32),
) -> Result<Repair> {
    if scene.document.as_authored {
        return Err(Error::new("clips that play as authored have no fixes, so they cannot be repaired")
            .with_hint("leave out `--as-authored`, or `as_authored` in the scene"));
    }
    let mut progress = Progress::new(scene, clips, is_wanted);
    let mut latest = None;
    loop {
        let scene = latest.as_ref().unwrap_or(scene);
        let open = progress.open_clips(scene);
        advance(1.0 - open.len() as f32 / clips.len().max(1) as f32);
        if open.is_empty() {
            return Ok(progress.finish(scene));
        }
        if let Some(repaired) = progress.round(scene, &open, library)? {
            latest = Some(repaired);
        }
    }
}

/// What `check` says of some clips.
struct Findings {
    /// For each clip of the scene.
    by_clip: Vec<Vec<Finding>>,
    /// What is looked for once in the whole scene, and is told of in whichever clip shows it best.
    general: Vec<Finding>,
}

impl Findings {
    fn new(scene: &Scene, clips: impl Iterator<Item = ClipId>) -> Self {
        let moments: Vec<Moment> = clips.map(|clip| Moment::during(clip, 0.0)).collect();
        let mut found = Self { by_clip: vec![Vec::new(); scene.clips.len()], general: Vec::new() };
        for mut first in audit::check(scene, &moments, || {}) {
            let others = std::mem::take(&mut first.also);
            for finding in [first].into_iter().chain(others) {
                match finding.moment.clip_id().filter(|_| finding.span.is_some()) {
                    Some(clip) => found.by_clip[clip].push(finding),
                    None => found.general.push(finding),
                }
            }
        }
        found
    }
}

struct Progress<'a> {
    clips: &'a [ClipId],
    is_wanted: &'a (dyn Fn(&Finding) -> bool + Sync),
    body: PointCloud,
    /// For each clip of the scene: itself if it is to be repaired, and the cuts and blends that would get its keys.
    families: Vec<Vec<ClipId>>,
    records: Vec<Record>,
    general: Vec<Finding>,
    cleared: Vec<Outcome>,
}

impl<'a> Progress<'a> {
    fn new(scene: &Scene, clips: &'a [ClipId], is_wanted: &'a (dyn Fn(&Finding) -> bool + Sync)) -> Self {
        let mut families = vec![Vec::new(); scene.clips.len()];
        for &clip in clips {
            families[clip] = scene.clips_made_of(clip);
        }
        let involved = scene.clip_ids().filter(|clip| families.iter().any(|family| family.contains(clip)));
        let Findings { by_clip, general } = Findings::new(scene, involved);
        let records = by_clip.into_iter().map(Record::new).collect();
        Self { clips, is_wanted, body: PointCloud::new(scene), families, records, general, cleared: Vec::new() }
    }

    /// The clips that have a remedy left to try.
    fn open_clips(&self, scene: &Scene) -> Vec<ClipId> {
        let is_open =
            |&clip: &ClipId| self.records[clip].next(scene, self.is_wanted).is_some() && has_own_name(scene, clip);
        self.clips.iter().copied().filter(is_open).collect()
    }

    /// Tries one set of keys on each open clip, but for those whose findings another's keys may change.
    /// Gives the scene with the keys that are kept, if there are any.
    fn round(&mut self, scene: &Scene, open: &[ClipId], library: &mut Library) -> Result<Option<Scene>> {
        let mut is_taken = vec![false; scene.clips.len()];
        let mut is_due = is_taken.clone();
        for &clip in open {
            is_due[clip] = self.families[clip].iter().all(|&member| !is_taken[member]);
            for &member in &self.families[clip] {
                is_taken[member] = true;
            }
        }
        let due = self.records.par_iter_mut().enumerate().filter(|&(clip, _)| is_due[clip]);
        let attempt = |(clip, record): (usize, &mut Record)| {
            let clip = ClipId::new(clip);
            Some((clip, record.attempt(scene, &self.body, clip, self.is_wanted)?))
        };
        let mut attempts: Vec<(ClipId, Attempt)> = due.filter_map(attempt).collect();
        if attempts.is_empty() {
            return Ok(None);
        }
        let mut resolve = |attempts: &[(ClipId, Attempt)]| {
            let mut document = scene.document.clone();
            for (clip, attempt) in attempts {
                attempt.proposal.write(&scene.clips[*clip].name, &mut document);
            }
            Scene::resolve(&document, library)
        };
        let trial = resolve(&attempts)?;
        let members = attempts.iter().flat_map(|(clip, _)| &self.families[*clip]).copied();
        let mut found = Findings::new(&trial, members);
        let tried = attempts.len();
        attempts.retain(|(clip, attempt)| self.judge(scene, *clip, attempt, &mut found));
        match attempts.len() {
            0 => Ok(None),
            kept if kept == tried => Ok(Some(trial)),
            _ => resolve(&attempts).map(Some),
        }
    }

    /// Says whether the keys of an attempt are kept, and brings the records up to date.
    fn judge(&mut self, scene: &Scene, clip: ClipId, attempt: &Attempt, found: &mut Findings) -> bool {
        let family = &self.families[clip];
        let is_new = |finding: &&Finding| {
            finding.moment.clip_id().is_some_and(|clip| family.contains(&clip))
                && self.general.iter().all(|known| known.rule != finding.rule)
        };
        let of_member = |&member: &ClipId| self.records[member].newcomer(&found.by_clip[member]);
        let newcomer = family.iter().find_map(of_member).or(found.general.iter().find(is_new));
        let helps = self.records[clip]
            .gone(&found.by_clip[clip])
            .any(|finding| Remedy::of(scene, finding) == Some(attempt.remedy));
        let refusal = match newcomer {
            Some(finding) => Some(format!("the keys that were tried bring another fault: {}", finding.message)),
            None => (!helps).then(|| "the keys that were tried do not clear it".to_owned()),
        };
        if let Some(refusal) = refusal {
            self.records[clip].refusals.insert(attempt.remedy, refusal);
            return false;
        }
        for &member in family {
            let later = std::mem::take(&mut found.by_clip[member]);
            let mut repair = attempt.proposal.description();
            if member != clip {
                repair += &format!(", in `{}`", scene.clips[clip].name);
            }
            let gone = self.records[member].gone(&later).filter(|finding| is_of_motion(finding));
            let chosen = gone.filter(|_| self.clips.contains(&member));
            self.cleared.extend(chosen.map(|finding| Outcome { finding: finding.clone(), repair: repair.clone() }));
            self.records[member].findings = later;
        }
        true
    }

    fn finish(mut self, scene: &Scene) -> Repair {
        let mut left = Vec::new();
        for &clip in self.clips {
            let record = &self.records[clip];
            for finding in record.findings.iter().filter(|finding| is_of_motion(finding) && (self.is_wanted)(finding)) {
                let reason = match Remedy::of(scene, finding) {
                    _ if !has_own_name(scene, clip) => "a fix cannot tell this clip from another by its name",
                    Some(remedy) => record.refusals.get(&remedy).map_or(remedy.failure(), String::as_str),
                    None => "no arm holds it, so it has to be put elsewhere",
                };
                left.push(Outcome { finding: finding.clone(), repair: reason.to_owned() });
            }
        }
        self.cleared.sort_by_key(|outcome| outcome.finding.moment.clip);
        let all = self.clips.iter().flat_map(|&clip| &self.records[clip].findings).chain(&self.general);
        let others = all.filter(|finding| !is_of_motion(finding) && finding.severity < Severity::Note);
        let other_codes = others.map(|finding| finding.code.clone()).collect();
        Repair { document: scene.document.clone(), cleared: self.cleared, left, other_codes }
    }
}

/// Whether a clip's name, taken as a pattern, fits no other clip.
fn has_own_name(scene: &Scene, clip: ClipId) -> bool {
    let name = std::slice::from_ref(&scene.clips[clip].name);
    ClipPatterns::new(name, &scene.clips).by_name().into_iter().filter(|&fits| fits).count() == 1
}
