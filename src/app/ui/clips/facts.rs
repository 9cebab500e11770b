//! What a clip does, and what is wrong with it, as far as the filters ask.

use std::sync::Arc;

use super::survey::Fact;
use crate::app::session::background::LONG_WORK;
use crate::picture::view::scene_size;
use crate::props::wielding::Action;
use crate::scene::document::check::Severity;
use crate::scene::{ClipId, Moment, Scene};
use crate::tools::audit::{self, Finding};

/// In parts of the character's size: two poses that are nearer than this are the same.
const SAME_POSE: f32 = 0.005;
/// A motion goes on through a seam if its velocity changes there by less than this share of what it was and is.
const STEADY: f32 = 0.3;

pub(super) struct Doings {
    pub loops: bool,
    pub travels: bool,
    pub aims: bool,
}

impl Fact for Doings {
    const BATCH: usize = 16;

    fn of(scene: &Arc<Scene>, clips: &[ClipId]) -> Vec<Self> {
        let of_clip = |&clip: &ClipId| Self {
            loops: audit::loops(scene, clip) || is_a_cycle(scene, clip),
            travels: scene.travels(clip),
            aims: matches!(scene.purpose(clip).action, Action::Aim | Action::Fire | Action::Draw),
        };
        LONG_WORK.run(|| clips.iter().map(of_clip).collect())
    }
}

/// Whether a clip ends as it starts, and is in full motion there. An attack also ends as it starts, but at rest.
fn is_a_cycle(scene: &Scene, id: ClipId) -> bool {
    let clip = &scene.clips[id];
    let step = 1.0 / clip.fps;
    let tolerance = SAME_POSE * scene_size(scene);
    if scene.pose_gap(id, [0.0, clip.duration]).is_none_or(|(_, gap)| gap > tolerance) {
        return false;
    }
    let [start, next, previous, end] =
        [0.0, step, clip.duration - step, clip.duration].map(|time| scene.evaluate(Moment::during(id, time)));
    let mut pace = 0.0;
    let mut change = 0.0;
    for bone in scene.asset().node_ids() {
        let arriving = end.world.position(bone) - previous.world.position(bone);
        let leaving = next.world.position(bone) - start.world.position(bone);
        pace += arriving.length() + leaving.length();
        change += arriving.distance(leaving);
    }
    pace > tolerance * scene.asset().nodes.len() as f32 && change < STEADY * pace
}

/// The codes of a clip's errors and warnings.
pub(super) struct Faults(pub Vec<String>);

impl Fact for Faults {
    const BATCH: usize = 24;

    fn of(scene: &Arc<Scene>, clips: &[ClipId]) -> Vec<Self> {
        let moments: Vec<Moment> = clips.iter().map(|&clip| Moment::during(clip, 0.0)).collect();
        let findings = LONG_WORK.run(|| audit::check(scene, &moments, || {}));
        let of_clip = |&clip: &ClipId| {
            let is_meant = |finding: &&Finding| {
                finding.severity <= Severity::Warning && finding.clip.as_ref() == Some(&scene.clips[clip].name)
            };
            let own = findings.iter().flat_map(Finding::occurrences).filter(is_meant);
            let mut codes: Vec<String> = own.map(|finding| finding.code.clone()).collect();
            codes.dedup();
            Self(codes)
        };
        clips.iter().map(of_clip).collect()
    }
}
