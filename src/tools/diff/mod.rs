//! What changed between two exports of one rig.

mod attachments;
mod clips;
mod geometry;
mod matching;
mod meshes;
mod movement;
mod nodes;
mod overlap;

use std::fmt;

use super::audit::{Body, Finding};
use crate::asset::NodeId;
use crate::scene::document::check::Severity;
use crate::scene::{ClipId, Moment, Scene};

/// By default, a movement counts from this part of the character's size. Exporters' rounding stays below it.
const TOLERANCE: f32 = 1e-4;
/// A bone that carries no surface may still hold something, so it is taken to reach this part of the size.
const BARE_REACH: f32 = 0.05;

/// One thing in the earlier export and in the later one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Versions<T> {
    pub old: T,
    pub new: T,
}

impl<T> Versions<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Versions<U> {
        Versions { old: change(self.old), new: change(self.new) }
    }

    pub fn as_ref(&self) -> Versions<&T> {
        Versions { old: &self.old, new: &self.new }
    }

    fn with<U, V>(self, other: Versions<U>, mut join: impl FnMut(T, U) -> V) -> Versions<V> {
        Versions { old: join(self.old, other.old), new: join(self.new, other.new) }
    }
}

/// The differences in the rig and in the given clips of each scene. `tolerance` is in metres.
pub(crate) fn diff(
    scenes: Versions<&Scene>,
    clips: Versions<&[(ClipId, Moment)]>,
    tolerance: Option<f32>,
) -> Vec<Finding> {
    let comparison = Comparison::new(scenes, tolerance);
    [comparison.nodes(), comparison.meshes(), comparison.attachments(), comparison.clips(clips)].concat()
}

/// What a difference is about: the first half of its code.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Bone,
    Mesh,
    Socket,
    Prop,
    Rest,
    Clip,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bone => "bone",
            Self::Mesh => "mesh",
            Self::Socket => "socket",
            Self::Prop => "prop",
            Self::Rest => "rest",
            Self::Clip => "clip",
        })
    }
}

/// What became of it: the second half.
#[derive(Clone, Copy)]
enum Fate {
    Added,
    Removed,
    Renamed,
    Reparented,
    Changed,
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Renamed => "renamed",
            Self::Reparented => "reparented",
            Self::Changed => "changed",
        })
    }
}

impl Kind {
    /// Any difference fails a comparison, so each is an error. `what` goes on from the subject's name.
    fn finding(self, fate: Fate, subject: &str, what: &str) -> Finding {
        Finding::new(format_args!("{self}-{fate}"), Severity::Error, subject, format!("{self} `{subject}` {what}"))
    }

    /// For what only one export has.
    fn came_or_went(self, fate: Fate, subject: &str) -> Finding {
        self.finding(fate, subject, &format!("was {fate}"))
    }
}

struct Comparison<'a> {
    scenes: Versions<&'a Scene>,
    /// For each old node, the new one.
    partners: Vec<Option<NodeId>>,
    /// The nodes that both have, parents first.
    matched: Vec<Versions<NodeId>>,
    /// For each old node, how far from it the surface that it carries reaches.
    reach: Vec<f32>,
    tolerance: f32,
    /// The distance that rounding alone stays below, whatever the tolerance.
    rounding: f32,
}

impl<'a> Comparison<'a> {
    fn new(scenes: Versions<&'a Scene>, tolerance: Option<f32>) -> Self {
        let old = scenes.old;
        let body = Body::new(old);
        let rest = old.evaluate(Moment::default());
        let mut reach = vec![0.0_f32; old.asset().nodes.len()];
        for (&owner, point) in body.owners.iter().zip(&body.rest) {
            reach[owner] = reach[owner].max(point.distance(rest.world.position(owner)));
        }
        for reach in reach.iter_mut().filter(|reach| **reach == 0.0) {
            *reach = BARE_REACH * body.size;
        }
        let partners = matching::nodes(scenes);
        let pair = |&node: &NodeId| Some(Versions { old: node, new: partners[node]? });
        let matched = old.asset().order.iter().filter_map(pair).collect();
        let rounding = TOLERANCE * body.size;
        Self { scenes, partners, matched, reach, tolerance: tolerance.unwrap_or(rounding), rounding }
    }
}
