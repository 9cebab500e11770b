//! The one finder of contacts: what touches the floor or the body, and when.

mod around;
mod clipping;
mod contact;
mod drags;
mod feet;
mod floor;
mod hands;
mod slips;
mod touches;

pub(crate) use self::around::{Detour, Glimpse};
pub(crate) use self::clipping::{clipping, hovering, is_buried};
pub(crate) use self::contact::{Contact, Touched};
pub(crate) use self::drags::{Cure, Drag, Footprints};
pub(crate) use self::feet::{Steps, is_down, level, lowest, without_skids};
pub(crate) use self::floor::on_floor;
pub(crate) use self::hands::{clasps, gap, gaps, togetherness, touching_span};
pub(crate) use self::slips::{Feet, RestingSkin, Slip};
pub(crate) use self::touches::{Place, Touch, touches};
