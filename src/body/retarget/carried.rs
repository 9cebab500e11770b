//! What is told of a retargeted clip's contacts, and how one is switched off.

use std::ops::RangeInclusive;

use crate::body::anatomy::Bearer;
use crate::body::contacts::{Contact, Touched};

/// In seconds: a time this near to a contact is within it, so that rounding loses none of a single frame.
const SLACK: f32 = 0.01;

/// A contact of the source that is not to be carried over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Release {
    pub bearer: Bearer,
    /// A time within it. `None` stands for all contacts of that bearer.
    pub time: Option<f32>,
}

/// A contact of the source, and what became of it.
#[derive(Clone, Debug)]
pub(crate) struct CarriedContact {
    pub bearer: Bearer,
    pub on: Touched,
    /// In seconds from the clip's start.
    pub span: RangeInclusive<f32>,
    pub is_released: bool,
    /// How far the character stays from it, in its model's lengths.
    pub miss: f32,
}

fn span(contact: &Contact, times: &[f32]) -> RangeInclusive<f32> {
    times[contact.frames.start]..=times[contact.frames.end - 1]
}

fn includes(span: &RangeInclusive<f32>, time: f32) -> bool {
    (span.start() - SLACK..=span.end() + SLACK).contains(&time)
}

impl Release {
    pub(super) fn covers(self, contact: &Contact, times: &[f32]) -> bool {
        self.bearer == contact.bearer && self.time.is_none_or(|time| includes(&span(contact, times), time))
    }
}

impl CarriedContact {
    pub(super) fn new(contact: &Contact, times: &[f32], releases: &[Release], miss: f32) -> Self {
        let is_released = releases.iter().any(|release| release.covers(contact, times));
        Self {
            bearer: contact.bearer,
            on: contact.on,
            span: span(contact, times),
            is_released,
            miss: if is_released { 0.0 } else { miss },
        }
    }

    pub fn includes(&self, time: f32) -> bool {
        includes(&self.span, time)
    }
}
