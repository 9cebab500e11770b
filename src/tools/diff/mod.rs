//! What changed between two exports of one rig.

mod attachments;
mod clips;
mod codes;
mod comparison;
mod geometry;
mod matching;
mod meshes;
mod movement;
mod nodes;
mod overlap;
mod telling;
mod versions;

use self::codes::{Fate, Kind};
use self::comparison::Comparison;
pub(crate) use self::telling::in_telling_pose;
pub(crate) use self::versions::Versions;
use super::audit::Finding;
use crate::scene::{ClipId, Moment, Scene};

/// The differences in the rig and in the given clips of each scene. `tolerance` is in metres.
pub(crate) fn diff(
    scenes: Versions<&Scene>,
    clips: Versions<&[(ClipId, Moment)]>,
    tolerance: Option<f32>,
) -> Vec<Finding> {
    let comparison = Comparison::new(scenes, tolerance);
    [comparison.nodes(), comparison.meshes(), comparison.attachments(), comparison.clips(clips)].concat()
}
