//! Stances: flipping sides by an authored twin clip, or else by the mirror.

use crate::anim::mirror::sides;
use crate::scene::document::StanceRule;
use crate::scene::{ClipId, Moment, Scene};

/// How a flip of sides is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flip {
    Twin(ClipId),
    MirroredPose,
    /// The scene allows only twins, and there is none.
    Unchanged,
}

impl Scene {
    /// The clip whose name is this one's with left and right exchanged.
    pub(crate) fn twin(&self, clip: ClipId) -> Option<ClipId> {
        let wanted = sides::swapped(&self.clips[clip].name)?;
        let named =
            |same: fn(&str, &str) -> bool| self.clip_ids().find(|&other| same(&self.clips[other].name, &wanted));
        named(str::eq).or_else(|| named(str::eq_ignore_ascii_case)).filter(|&twin| twin != clip)
    }

    /// The clips that name a side but have no twin, each with the name that is missing.
    pub(crate) fn missing_twins(&self) -> Vec<(ClipId, String)> {
        let lonely = self.clip_ids().filter(|&clip| self.twin(clip).is_none());
        lonely.filter_map(|clip| Some((clip, sides::swapped(&self.clips[clip].name)?))).collect()
    }

    pub(crate) fn flip(&self, clip: Option<ClipId>) -> Flip {
        match (self.document.mirror.stance, clip.and_then(|clip| self.twin(clip))) {
            (StanceRule::Auto | StanceRule::Names, Some(twin)) => Flip::Twin(twin),
            (StanceRule::Names, None) => Flip::Unchanged,
            _ => Flip::MirroredPose,
        }
    }

    /// What plays when this many stances are on. Each flips sides once, so two cancel. A flipped clip is its
    /// authored twin (`grab_right` for `grab_left`) where the names give one, and else the mirrored pose.
    pub fn with_stances(&self, moment: Moment, stances: usize) -> Moment {
        if stances.is_multiple_of(2) {
            return moment;
        }
        match self.flip(moment.clip_id().filter(|&clip| clip.index() < self.clips.len())) {
            Flip::Twin(twin) => moment.with_clip(Some(twin)),
            Flip::MirroredPose => moment.mirrored(!moment.mirror),
            Flip::Unchanged => moment,
        }
    }
}
