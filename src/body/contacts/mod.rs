//! The one finder of contacts: what touches the floor, and when.

mod feet;

pub(crate) use self::feet::{SolePoints, Steps, lowest};
