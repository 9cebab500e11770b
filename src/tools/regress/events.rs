//! The events of a shot's clip, which no pose or picture shows.

use serde::{Deserialize, Serialize};

use super::cause::Cause;
use super::pose::rounded;
use crate::scene::{Event, Moment, Scene};
use crate::tools::event_changes::{EventChanges, when};

const DECIMALS: i32 = 6;
/// Of more events than this that came or went, the rest are not told.
const MOST_TOLD: usize = 20;

/// Times are in seconds from the clip's start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct KeptEvent {
    name: String,
    time: f64,
    until: Option<f64>,
}

/// `None` for a moment that has no clip.
pub(super) fn of(scene: &Scene, moment: Moment) -> Option<Vec<KeptEvent>> {
    let kept = |Event { name, time, until, .. }| KeptEvent {
        name,
        time: rounded(time, DECIMALS),
        until: until.map(|until| rounded(until, DECIMALS)),
    };
    moment.clip.map(|_| scene.events(moment).into_iter().map(kept).collect())
}

pub(super) fn causes(old: &[KeptEvent], new: &[KeptEvent]) -> Vec<Cause> {
    let event = |KeptEvent { name, time, until }| Event { name, time, until, entry: None };
    let [old, new]: [Vec<Event>; 2] = [old, new].map(|events| events.iter().cloned().map(event).collect());
    let EventChanges { lost, mut gained } = EventChanges::between(&old, &new);
    let cause = |event: &Event, what: String| Cause::with_detail(format!("event `{}`", event.name), &what);
    let mut causes = Vec::new();
    for before in lost.into_iter().take(MOST_TOLD) {
        let what = match gained.iter().position(|after| after.name == before.name) {
            Some(place) => format!(" is at {}, and was at {}", when(gained.remove(place)), when(before)),
            None => format!(" at {} is missing", when(before)),
        };
        causes.push(cause(before, what));
    }
    for after in gained.into_iter().take(MOST_TOLD) {
        causes.push(cause(after, format!(" at {} is new", when(after))));
    }
    causes
}
