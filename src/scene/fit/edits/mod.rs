//! Edits of a scene's document that add props, correct them and move them. The fitting itself is [`super::Fitter`]'s.

mod adding;
mod correcting;
mod current;
mod dragging;
mod entries;
mod picking;
mod sharing;
mod sockets;
#[cfg(test)]
mod tests;

pub(crate) use self::adding::{Fit, Request, add, describe, fit};
pub(crate) use self::correcting::{Correction, add_off_hand, close_fingers, correct};
pub(crate) use self::current::{described, doubt};
pub(crate) use self::dragging::{Dragged, Movement, Part};
pub(crate) use self::entries::{equip, keep_socket, remove_off_hand, remove_prop, rename_point, set_off_hand};
pub(crate) use self::picking::{add_point, middle_of_handle, put_off_hand_at};
pub(crate) use self::sharing::use_prop_file;
pub(crate) use self::sockets::{add_mirrored_socket, add_socket, clips_in_reach, socket_for};
pub(crate) use crate::scene::fit::{METRES, angles};
