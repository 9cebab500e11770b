//! `rigscope check`

use super::Outcome;
use crate::diagnostic::{Result, bail};

#[derive(clap::Args)]
pub(super) struct Arguments {}

pub(super) fn run(_: &Arguments) -> Result<Outcome> {
    bail!("not built yet")
}

/// The chosen clip or else every clip, each with what plays for it after stances.
pub(super) fn whole_clips(
    options: &crate::scene::MomentOptions,
    scene: &crate::Scene,
) -> Result<Vec<(usize, crate::Moment)>> {
    let chosen = options.chosen(scene)?;
    let clips = chosen.clip.map_or(0..scene.clips.len(), |clip| clip..clip + 1);
    let moment = |clip| crate::Moment { clip: Some(clip), time: 0.0, bind_pose: false, ..chosen };
    Ok(clips.map(|clip| (clip, scene.with_stances(moment(clip), options.stances().len()))).collect())
}
