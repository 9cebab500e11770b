//! Keys that hold a sliding foot still, or lift it so that it steps.

use super::case::{Case, Proposal};
use crate::body::contacts::{Cure, Drag};
use crate::scene::document::check::Rule;
use crate::scene::document::{Fix, FixKey};
use crate::scene::fixes::Change;
use crate::tools::audit::Finding;

const CURES: [Cure; 4] = [Cure::Natural, Cure::Natural, Cure::Step(1.0), Cure::Step(2.0)];
/// Drags from this share of the threshold on are cured, since `check` measures them on the skin.
const LEAST_DRAG: [f32; 4] = [0.8, 0.7, 0.6, 0.4];
/// In parts of the threshold: how far the keys may leave the foot from its cure.
const TOLERANCE: f32 = 0.09;
/// A foot that would need more keys than this is first tried with a pin to its footprints, which needs one.
const MOST_KEYS: usize = 16;

pub(super) fn steadied(case: &Case, attempt: usize) -> Option<Proposal> {
    let scene = case.scene;
    let asset = scene.asset();
    let anatomy = scene.anatomy();
    let cure = *CURES.get(attempt)?;
    let threshold = case.threshold(Rule::FootSlide);
    let timeline = case.timeline();
    let prints = scene.footprints(case.id, |step, frame| case.pose(step, &[], frame));
    let mut fixes = Vec::new();
    for (leg, limb) in anatomy.legs.iter().map(|leg| &leg.limb).enumerate() {
        let is_of_leg = |finding: &&&Finding| finding.subject == asset.label(limb.last());
        let Some(time) = case.findings.iter().find(is_of_leg).and_then(|finding| finding.time) else { continue };
        let is_found = |drag: &Drag| (case.times[drag.first]..=case.times[drag.last]).contains(&time);
        let mut drags = prints.drags(leg, timeline, LEAST_DRAG[attempt] * threshold);
        drags.retain(|drag| is_found(drag) || prints.is_fault(drag, timeline));
        let changes: Vec<Change> = prints.cure(leg, &drags, cure, timeline).into_iter().map(Change::moving).collect();
        let Some(keyed) = case.fitted(prints.handle(leg), &changes, TOLERANCE * threshold) else { continue };
        fixes.push(if attempt == 0 && keyed.keys.len() > MOST_KEYS && limb.end == Some(prints.handle(leg)) {
            let keys = vec![FixKey { hold: 1.0, ..FixKey::default() }];
            Fix { pin: Some(Fix::FOOTPRINTS.to_owned()), keys, ..keyed }
        } else {
            keyed
        });
    }
    Proposal::of(fixes)
}
