//! Going through every frame of a scene for faults, and comparing two exports of one rig.

mod aiming;
mod clip_kinds;
mod clipping;
mod contacts;
mod fault;
mod feet;
pub(super) mod finding;
mod first_person;
mod holding;
mod jumps;
mod left_behind;
mod loop_pop;
mod meeting;
mod normals;
mod notes;
mod playback;
mod point_cloud;
mod poke_through;
mod prop_clips;
mod rig;
mod rules;
mod stray_weights;
mod stretching;
mod weights;

use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;
use rayon::prelude::*;

pub(crate) use self::clip_kinds::{is_off_the_ground, loops};
pub(super) use self::clipping::Hold;
pub(crate) use self::finding::Finding;
pub(super) use self::jumps::{Jump, all_jumps};
pub(super) use self::meeting::Meeting;
pub(crate) use self::notes::{notes, of_note};
use self::playback::Auditor;
pub(super) use self::playback::BRIEFEST_CLIPPING;
pub(super) use self::point_cloud::PointCloud;
pub(crate) use self::rig::is_a_finding;
pub(super) use self::rules::{floor_threshold, threshold};
use crate::base::diagnostic::counted;
use crate::base::io::text;
use crate::scene::document::check::{Exception, Rule, Severity};
use crate::scene::{Moment, Scene};

/// A fault that shows in this many clips is told once.
const FEWEST_GROUPED: usize = 3;

/// Audits the rig, and each of these clips from its start to its end. Calls `advance` after each clip.
/// The findings come worst first, and leave out what the scene's `[check]` table accepts.
pub(crate) fn check(scene: &Scene, clips: &[Moment], advance: impl Fn() + Sync) -> Vec<Finding> {
    let settings = &scene.document.check;
    let body = PointCloud::new(scene);
    let strays = stray_weights::find(scene, &body);
    let auditor = Auditor::new(scene, &body, &strays);
    // A model without clips can still hold something badly.
    let rest = [Moment::default()];
    let clips = if clips.is_empty() { &rest } else { clips };
    let audit = |&moment: &Moment| {
        let mut findings = auditor.clip(moment);
        findings.extend(aiming::findings(scene, &body, moment));
        advance();
        findings
    };
    let mut findings = rig::findings(scene, &body);
    findings.extend(holding::findings(scene, clips));
    findings.extend(left_behind::find(scene, clips, threshold(scene, &body, Rule::BoneLeftBehind)));
    findings.extend(poke_through::findings(scene, clips, threshold(scene, &body, Rule::PokeThrough)));
    findings.extend(first_person::findings(scene, clips, threshold(scene, &body, Rule::SightOffCentre)));
    findings.extend(clips.iter().flat_map(|&moment| prop_clips::lengths(scene, moment)));
    findings.extend(strays.iter().map(|stray| stray.finding(scene, &body, clips)));
    findings.extend(weights::findings(scene, &body, &strays, clips));
    findings.extend(normals::findings(scene));
    findings.par_extend(clips.par_iter().flat_map_iter(audit));

    for finding in &mut findings {
        if let Some(&severity) = finding.rule.and_then(|rule| settings.severities.get(&rule)) {
            finding.severity = severity;
        }
    }
    findings.retain(|finding| {
        finding.severity != Severity::Off && !settings.exceptions.iter().any(|exception| accepts(exception, finding))
    });
    findings.sort_by(|a, b| (a.severity, a.rule).cmp(&(b.severity, b.rule)).then(b.size().total_cmp(&a.size())));
    grouped(findings)
}

/// [`check`] for every clip as it is. `progress` hears what share of them is done.
pub(crate) fn check_every_clip(scene: &Scene, progress: impl Fn(f32) + Sync) -> Vec<Finding> {
    let moments: Vec<Moment> = scene.clip_ids().map(|clip| Moment::during(clip, 0.0)).collect();
    let done = AtomicUsize::new(1);
    check(scene, &moments, || progress(done.fetch_add(1, Ordering::Relaxed) as f32 / moments.len().max(1) as f32))
}

/// Such as `8 clips checked: nothing found`.
pub(crate) fn summary(findings: &[Finding], clips: usize) -> String {
    let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
    let counts = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")]
        .map(|(severity, name)| counted(count(severity), name));
    let found = if findings.is_empty() { "nothing found".to_owned() } else { counts.join(", ") };
    format!("{} checked: {found}", counted(clips, "clip"))
}

fn accepts(exception: &Exception, finding: &Finding) -> bool {
    let is_of_clip = |pattern: &String| finding.clip.as_ref().is_some_and(|clip| text::matches(pattern, clip));
    exception.code.is_none_or(|code| Some(code) == finding.rule)
        && exception.clip.as_ref().is_none_or(is_of_clip)
        && exception.subject.as_ref().is_none_or(|pattern| text::matches(pattern, &finding.subject))
}

/// Puts the findings that have one cause under the worst of them, and keeps the order.
///
/// A prop that is held badly, or a cape that is too long, shows in many clips. A pop or a slide lies in one clip's keys.
fn grouped(findings: Vec<Finding>) -> Vec<Finding> {
    let cause = |finding: &Finding| {
        let is_shared = |rule: &Rule| {
            matches!(
                rule,
                Rule::OffHandGap
                    | Rule::AimError
                    | Rule::ShieldFacing
                    | Rule::PropClipping
                    | Rule::SelfClipping
                    | Rule::PokeThrough
                    | Rule::SightBlocked
                    | Rule::NearPlaneCut
                    | Rule::ThroughFloor
                    | Rule::StretchedTriangles
            )
        };
        // What is looked for once in the whole scene, such as a hand through its shield, has no span of frames.
        finding.span?;
        Some((finding.rule.filter(is_shared)?, finding.subject.clone()))
    };
    let mut counts = IndexMap::<_, usize>::new();
    for cause in findings.iter().filter_map(cause) {
        *counts.entry(cause).or_default() += 1;
    }
    let mut places = IndexMap::new();
    let mut groups: Vec<Finding> = Vec::new();
    for finding in findings {
        let shared = cause(&finding).filter(|cause| counts[cause] >= FEWEST_GROUPED);
        match shared.map(|cause| *places.entry(cause).or_insert(groups.len())) {
            Some(place) if place < groups.len() => groups[place].also.push(finding),
            _ => groups.push(finding),
        }
    }
    groups
}
