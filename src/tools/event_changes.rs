//! How the events of two versions of a clip differ.

use std::cmp::Ordering;

use crate::scene::Event;

/// The events that only one version has, each in the order of their times. One that moved is in both lists.
#[derive(Default)]
pub(super) struct EventChanges<'a> {
    pub lost: Vec<&'a Event>,
    pub gained: Vec<&'a Event>,
}

impl<'a> EventChanges<'a> {
    /// Events are paired one to one, so an event that now fires twice is a change.
    pub fn between(old: &'a [Event], new: &'a [Event]) -> Self {
        let mut old = sorted(old).into_iter().peekable();
        let mut new = sorted(new).into_iter().peekable();
        let mut changes = Self::default();
        while let (Some(before), Some(after)) = (old.peek(), new.peek()) {
            if before.is_same(after) {
                old.next();
                new.next();
            } else if by_name_and_time(before, after).is_lt() {
                changes.lost.extend(old.next());
            } else {
                changes.gained.extend(new.next());
            }
        }
        changes.lost.extend(old);
        changes.gained.extend(new);
        changes.lost.sort_by(|a, b| a.time.total_cmp(&b.time));
        changes.gained.sort_by(|a, b| a.time.total_cmp(&b.time));
        changes
    }
}

fn sorted(events: &[Event]) -> Vec<&Event> {
    let mut sorted: Vec<&Event> = events.iter().collect();
    sorted.sort_by(|a, b| by_name_and_time(a, b));
    sorted
}

fn by_name_and_time(a: &Event, b: &Event) -> Ordering {
    let end = |event: &Event| event.until.unwrap_or(f64::NEG_INFINITY);
    a.name.cmp(&b.name).then(a.time.total_cmp(&b.time)).then(end(a).total_cmp(&end(b)))
}

/// Such as "0.400 s" or "0.400 to 0.600 s".
pub(super) fn when(event: &Event) -> String {
    match event.until {
        Some(until) => format!("{:.3} to {until:.3} s", event.time),
        None => format!("{:.3} s", event.time),
    }
}
