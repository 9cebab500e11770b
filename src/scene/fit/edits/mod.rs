//! Tools that put props into a scene's document and correct them. The fitting itself is `scene::outfit`'s.

mod adding;
mod correcting;
mod entries;
mod picking;
mod sockets;
#[cfg(test)]
mod tests;

pub(crate) use self::adding::{Fit, Request, add, describe, fit};
pub(crate) use self::correcting::{Correction, add_off_hand, close_fingers, correct, described};
pub(crate) use self::entries::{
    equip, keep_socket, remove_off_hand, remove_prop, rename_point, set_off_hand, use_prop_file,
};
pub(crate) use self::picking::middle_of_handle;
pub(crate) use self::sockets::{add_mirrored_socket, add_socket, clips_in_reach, socket_for};
pub(crate) use crate::scene::fit::{METRES, angles};
