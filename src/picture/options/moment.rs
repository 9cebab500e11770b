//! The options that choose a moment.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::one_or_many;
use crate::base::diagnostic::{Error, Result, Warning, WarningCode};
use crate::scene::{ClipId, Flip, Moment, Scene};

/// Which clip, when, and which way round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "app", derive(clap::Args), command(next_help_heading = "Moment", about = None, long_about = None))]
pub(crate) struct MomentOptions {
    /// The clip, by name
    #[cfg_attr(feature = "app", arg(long, value_name = "NAME"))]
    pub clip: Option<String>,
    /// The clip, by its index from 0
    #[cfg_attr(feature = "app", arg(long, value_name = "N", conflicts_with = "clip"))]
    pub clip_index: Option<usize>,
    /// Seconds from the clip's start; past the end the last pose holds
    #[cfg_attr(feature = "app", arg(long, value_name = "S", allow_negative_numbers = true))]
    pub time: Option<f64>,
    /// The animator's frame number on the file's timeline
    #[cfg_attr(feature = "app", arg(long, value_name = "N", conflicts_with = "time", allow_negative_numbers = true))]
    pub frame: Option<f64>,
    /// Mirror the pose, left for right
    #[cfg_attr(feature = "app", arg(long))]
    pub mirror: bool,
    /// Turn on a stance, such as switch or goofy; each flips sides once; repeatable
    #[cfg_attr(feature = "app", arg(long, value_name = "NAME"))]
    #[serde(deserialize_with = "one_or_many")]
    pub stance: Vec<String>,
    /// Take the clip's travel along the floor away
    #[cfg_attr(feature = "app", arg(long))]
    pub in_place: bool,
    /// Show the pose in which the mesh was bound, instead of the rest pose
    #[cfg_attr(feature = "app", arg(long, conflicts_with_all = ["clip", "clip_index"]))]
    pub bind_pose: bool,
}

impl MomentOptions {
    /// Chooses a clip by its name, or by its index if an earlier clip has that name.
    pub fn of_clip(scene: &Scene, clip: ClipId) -> Self {
        let name = &scene.clips[clip].name;
        if scene.clip_named(name) == Ok(clip) {
            Self { clip: Some(name.clone()), ..Self::default() }
        } else {
            Self { clip_index: Some(clip.index()), ..Self::default() }
        }
    }

    /// The clip that is asked for, before stances.
    pub fn chosen_clip(&self, scene: &Scene) -> Result<Option<ClipId>> {
        let found = match (&self.clip, self.clip_index) {
            (Some(name), _) => scene.clip_named(name).map(Some),
            (None, Some(index)) if index >= scene.clips.len() => {
                let message = format!("there is no clip {index}: there are {}, counted from 0", scene.clips.len());
                Err(Error::new(message).with_hint("`rigscope info` lists them"))
            }
            (None, index) => Ok(index.map(ClipId::new)),
        };
        found.map_err(|error| error.in_file(&scene.model().path))
    }

    /// The distinct stances that are on.
    pub fn stances(&self) -> BTreeSet<String> {
        self.stance.iter().map(|name| name.to_lowercase()).collect()
    }

    /// The moment that is asked for, before stances.
    pub fn chosen(&self, scene: &Scene) -> Result<Moment> {
        let clip = self.chosen_clip(scene)?;
        if self.time.is_some_and(|time| !(0.0..f64::INFINITY).contains(&time)) {
            return Err(Error::new("the time must be a finite number of seconds, not below 0")
                .with_hint("for example: --time 0.4"));
        }
        if self.frame.is_some_and(|frame| !frame.is_finite()) {
            return Err(Error::new("the frame must be a finite number").with_hint("for example: --frame 12"));
        }
        let by_frame = self.frame.zip(clip).map(|(frame, clip)| scene.clips[clip].time_of(frame));
        let time = self.time.or(by_frame).unwrap_or(0.0);
        Ok(Moment {
            clip: clip.map(ClipId::index),
            time,
            mirror: self.mirror,
            in_place: self.in_place,
            bind_pose: self.bind_pose,
        })
    }

    /// The chosen clip or else every clip, each with what plays for it after stances, from its start.
    #[cfg(feature = "app")]
    pub fn whole_clips(&self, scene: &Scene) -> Result<Vec<(ClipId, Moment)>> {
        let chosen = self.chosen(scene)?;
        let clips = scene.clip_ids().filter(|&clip| chosen.clip_id().is_none_or(|only| only == clip));
        let moment = |clip| Moment { time: 0.0, bind_pose: false, ..chosen.with_clip(Some(clip)) };
        Ok(clips.map(|clip| (clip, scene.with_stances(moment(clip), self.stances().len()))).collect())
    }

    /// The moment that plays, after stances, with a warning if a stance could do nothing.
    pub fn resolve(&self, scene: &Scene) -> Result<(Moment, Option<Warning>)> {
        let moment = self.chosen(scene)?;
        let stances = self.stances().len();
        let is_stuck = stances % 2 == 1 && scene.flip(moment.clip_id()) == Flip::Unchanged;
        let warning = is_stuck
            .then(|| Warning::new(WarningCode::MissingTwin, "the clip has no twin, so the stance changes nothing"));
        Ok((scene.with_stances(moment, stances), warning))
    }
}
