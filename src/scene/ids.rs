//! How the parts of a scene are named once it is resolved.

use crate::base::diagnostic::{Result, unknown_name};
use crate::base::id::id;

id! {
    /// A clip's place in its scene.
    ClipId
}

id! {
    /// A socket's place in its scene.
    SocketId
}

id! {
    /// A prop's place in its scene.
    PropId
}

/// Where a name stands in a list. `what` is the kind of thing that it names.
pub(super) fn position<'a>(what: &str, name: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    let exact = names.clone().position(|other| other == name);
    exact
        .or_else(|| names.clone().position(|other| crate::base::io::text::same(other, name)))
        .ok_or_else(|| unknown_name(what, name, names))
}
