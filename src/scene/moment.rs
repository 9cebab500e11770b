//! Which pose of a scene is wanted.

use super::ClipId;

/// Which pose to evaluate. The default is the rest pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// The index of the clip, or `None` for the rest pose.
    pub clip: Option<usize>,
    /// Seconds from the clip's start. Past the end, the last pose holds.
    pub time: f64,
    /// Mirrors the pose, left for right. Props change hands.
    pub mirror: bool,
    /// Takes the clip's travel along the floor away.
    pub in_place: bool,
    /// Without a clip, shows the pose in which the mesh was bound instead of the rest pose.
    pub bind_pose: bool,
}

impl Moment {
    /// A time of a clip.
    pub fn of(clip: usize, time: f64) -> Self {
        Self { clip: Some(clip), time, ..Self::default() }
    }

    /// The same moment, mirrored or not.
    pub fn mirrored(self, mirror: bool) -> Self {
        Self { mirror, ..self }
    }

    /// The same clip at another time.
    pub fn at(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// [`Moment::of`], for a clip that the scene is known to have.
    pub(crate) fn during(clip: ClipId, time: f64) -> Self {
        Self::of(clip.index(), time)
    }

    pub(crate) fn clip_id(self) -> Option<ClipId> {
        self.clip.map(ClipId::new)
    }

    /// The same time of another clip, or of the rest pose.
    pub(crate) fn with_clip(self, clip: Option<ClipId>) -> Self {
        Self { clip: clip.map(ClipId::index), ..self }
    }
}
