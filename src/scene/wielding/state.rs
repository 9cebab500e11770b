//! What a scene says of its clips' actions, and what has been worked out of them so far.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{Affine3A, Quat, Vec2};

use super::corrections::{Corrections, Steps};
use crate::base::diagnostic::{Result, bail};
use crate::body::anatomy::Solid;
use crate::body::contacts::Detour;
use crate::body::posture::Physique;
use crate::props::wielding::{Action, Cue, Purpose, Rider, Weapon};
use crate::scene::clips::clip::{SceneClip, find};
use crate::scene::document::{ClipAction, Document};
use crate::scene::ids::{ClipId, PropId};
use crate::scene::problem::{Notes, Section};

/// A prop in one of the ways in which a hand holds it.
#[derive(Debug)]
pub(super) struct InHand {
    pub prop: PropId,
    /// The first of the prop's mounts that holds it so.
    pub mount: usize,
    pub weapon: Weapon,
    pub prop_from_weapon: Affine3A,
    /// For each of a wielded prop's mounts that is on no arm: where the weapon lies in it.
    pub holsters: Vec<Option<Rider>>,
}

/// What a scene says of one clip.
#[derive(Debug, Default)]
pub(super) struct Stated {
    pub action: Option<Action>,
    pub bearing: Option<Vec2>,
    /// In seconds.
    pub off_hand: Option<Vec<[f32; 2]>>,
    pub is_left_alone: bool,
}

/// A clip as the solver has corrected it, before the mirror.
#[derive(Debug)]
pub(super) struct Solved {
    pub corrections: Corrections,
    /// For each step, the local rotations that the turned bones end up with.
    pub rotations: Vec<Vec<Quat>>,
    /// Places among the scene's [`InHand`]s, each with its cues.
    pub cues: Vec<(usize, Vec<Cue>)>,
}

/// What evaluating a clip reads.
#[derive(Debug)]
pub(super) struct Baked {
    pub corrections: Corrections,
    pub steps: Steps,
    /// For each prop whose off hand ever holds on, how far it does at each of those steps.
    pub off_hands: Vec<(PropId, Vec<f32>)>,
}

/// The way of a prop around the body, in one of its moves between sockets.
#[derive(Debug)]
pub(super) struct Swerve {
    pub prop: PropId,
    /// In seconds.
    pub span: Range<f64>,
    pub detour: Detour,
}

#[derive(Debug, Default)]
pub(super) struct ClipState {
    pub stated: Stated,
    pub purpose: OnceLock<Purpose>,
    pub shots: OnceLock<Vec<f64>>,
    /// Unless the scene has a target, which is not mirrored and does not travel, one solution serves every way of
    /// playing the clip.
    pub solved: OnceLock<Option<Solved>>,
    /// As it is and mirrored, and then both on the spot.
    pub baked: [OnceLock<Option<Baked>>; 4],
    /// As it is and mirrored.
    pub swerves: [OnceLock<Vec<Swerve>>; 2],
}

#[derive(Debug, Default)]
pub(in crate::scene) struct Wielding {
    pub(super) body: OnceLock<Option<Physique>>,
    /// For each prop.
    pub(super) in_hands: OnceLock<Vec<InHand>>,
    /// The props whose own sockets are on no arm, each with its solid on the standing body.
    pub(super) stowed: OnceLock<Vec<(PropId, Solid)>>,
    /// For each clip, and last for the rest pose.
    pub(super) clips: Vec<ClipState>,
}

impl Wielding {
    pub fn resolve(document: &Document, clips: &[SceneClip], notes: &mut Notes) -> Self {
        let mut states: Vec<ClipState> = (0..=clips.len()).map(|_| ClipState::default()).collect();
        for (name, entry) in &document.actions {
            let resolved = find(clips, name).and_then(|clip| Ok((clip, stated(entry, &clips[clip])?)));
            if let Some((clip, stated)) = notes.keep(Section::Actions, &[name], resolved) {
                states[clip].stated = stated;
            }
        }
        Self { clips: states, ..Self::default() }
    }

    #[inline]
    pub(super) fn of(&self, clip: Option<ClipId>) -> &ClipState {
        &self.clips[clip.map_or(self.clips.len() - 1, ClipId::index)]
    }
}

fn stated(entry: &ClipAction, clip: &SceneClip) -> Result<Stated> {
    if entry.direction.is_some_and(|[_, up]| up.abs() > 90.0) {
        bail!("`direction` is degrees to the left and upwards, and the second lies between -90 and 90");
    }
    let mut ranges = Vec::new();
    for &[first, last] in entry.off_hand.iter().flatten() {
        if first.0 > last.0 {
            bail!("the off hand's range {} to {} runs backwards", first.0, last.0);
        }
        ranges.push([clip.time_within(first.0)? as f32, clip.time_within(last.0)? as f32]);
    }
    Ok(Stated {
        action: entry.does,
        bearing: entry.direction.map(|degrees| Vec2::from(degrees.map(|angle| (angle % 360.0).to_radians() as f32))),
        off_hand: entry.off_hand.is_some().then_some(ranges),
        is_left_alone: entry.wield == Some(false),
    })
}
