//! What a scene says of a gun's sights, with its names resolved.

use glam::Affine3A;

use super::points::Point;
use crate::base::diagnostic::{Error, Result};
use crate::base::words::Words;
use crate::scene::clips::patterns::ClipPatterns;
use crate::scene::document::{self, rotation, vector};
use crate::scene::problem::{Notes, Section};
use crate::scene::{ClipId, SceneClip, clips};

/// The points between which the line of sight runs, the nearer first.
pub(crate) const SIGHT_POINTS: [&str; 2] = ["sight_rear", "sight_front"];

/// Words in the names of clips that are played down the sights.
const AIMING: [&str; 6] = ["ads", "aim", "aiming", "sight", "ironsight", "scope"];
/// Words that make such a clip one that leaves the line of sight.
const UNAIMED: [&str; 7] = ["reload", "out", "exit", "end", "up", "down", "offset"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Sights {
    /// The rear and the front sight, by their places among the prop's points.
    pub points: [usize; 2],
    /// The clip and the time at which they are lined up.
    pub reference: Option<(ClipId, f64)>,
    pub relief: Option<f32>,
    pub fov: Option<f32>,
    /// The offset of the arms, if the scene states it.
    pub offset: Option<Affine3A>,
    /// The clips in which the player aims.
    pub aiming: Vec<ClipId>,
    /// Whether the scene has a table for them.
    pub is_stated: bool,
}

impl Sights {
    /// `None` for a prop that lacks either point.
    pub(super) fn resolve(
        (name, source): (&str, &document::Prop),
        points: &[Point],
        clips: &[SceneClip],
        notes: &mut Notes,
    ) -> Option<Self> {
        let found = SIGHT_POINTS.map(|wanted| points.iter().position(|point| point.name == wanted));
        let ends = found[0].zip(found[1]).map(<[usize; 2]>::from);
        let is_line = |&[rear, front]: &[usize; 2]| {
            points[rear].prop_from_point.translation != points[front].prop_from_point.translation
        };
        let ends = ends.filter(is_line);
        if ends.is_none() && source.sights.is_none() {
            return None;
        }
        let missing = || {
            Error::new("its `sights` need the points `sight_rear` and `sight_front`, in two places")
                .with_hint("add them, or have the gun fitted with `use`")
        };
        let table = source.sights.clone().unwrap_or_default();
        let sights = ends.ok_or_else(missing).and_then(|points| Self::new(points, &table, clips));
        notes
            .keep(Section::Props, &[name, "sights"], sights)
            .map(|it| Self { is_stated: source.sights.is_some(), ..it })
    }

    fn new(points: [usize; 2], table: &document::Sights, clips: &[SceneClip]) -> Result<Self> {
        let reference = match (&table.clip, table.frame) {
            (Some(name), frame) => {
                let clip = clips::find(clips, name)?;
                Some((clip, frame.map_or(Ok(0.0), |frame| clips[clip].time_within(frame.0))?))
            }
            (None, Some(_)) => return Err(Error::new("`frame` needs a `clip`").with_hint("say whose frame it is")),
            (None, None) => None,
        };
        if table.relief.is_some_and(|metres| metres <= 0.0) {
            return Err(
                Error::new("`relief` must be above zero").with_hint("it is the metres from the eye to the rear sight")
            );
        }
        if let Some(fov) = table.fov.filter(|fov| !(1.0..=170.0).contains(fov)) {
            return Err(Error::new(format!("`fov` cannot be {fov}")).with_hint("use a number from 1 to 170"));
        }
        let chosen = table.clips.as_deref().map(|patterns| ClipPatterns::new(patterns, clips).by_name());
        let aims = |&clip: &ClipId| match &chosen {
            Some(chosen) => chosen[clip],
            None => reference.is_some_and(|(own, _)| own == clip) || is_named_as_aiming(&clips[clip].name),
        };
        let offset = table.translation.or(table.rotation).map(|_| {
            let turn = rotation(table.rotation.unwrap_or_default());
            Affine3A::from_rotation_translation(turn, vector(table.translation.unwrap_or_default()))
        });
        Ok(Self {
            relief: table.relief.map(|metres| metres as f32),
            fov: table.fov.map(|degrees| degrees as f32),
            aiming: ClipId::all(clips).filter(aims).collect(),
            is_stated: false,
            points,
            reference,
            offset,
        })
    }
}

fn is_named_as_aiming(name: &str) -> bool {
    let words = Words::of(name);
    words.has_stem(&AIMING)
        && !words.without(if words.has_stem(&["sight"]) { &["down"] } else { &[] }).has_stem(&UNAIMED)
}
