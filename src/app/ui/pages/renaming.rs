//! Giving an entry of the document another name, along with all that refers to it.

use indexmap::IndexMap;

use crate::scene::document::Document;

/// Renames an entry in place, unless the new name is empty or taken. Says whether it did.
pub(super) fn rename_entry<T>(entries: &mut IndexMap<String, T>, old: &str, new: &str) -> bool {
    !new.is_empty()
        && entries.get_index_of(old).is_some_and(|place| entries.replace_index(place, new.to_owned()).is_ok())
}

/// Renames a cut, a blend or a procedural clip. Says whether it did.
pub(super) fn rename_clip(document: &mut Document, old: &str, new: &str) -> bool {
    if !rename_entry(&mut document.clips, old, new)
        && !rename_entry(&mut document.blends, old, new)
        && !rename_entry(&mut document.procedural, old, new)
    {
        return false;
    }
    document.follow_renamed_clips(|name| (name == old).then(|| new.to_owned()));
    true
}

/// Says whether it did.
pub(super) fn rename_socket(document: &mut Document, old: &str, new: &str) -> bool {
    if !rename_entry(&mut document.sockets, old, new) {
        return false;
    }
    for prop in document.props.values_mut() {
        replace_uses([&mut prop.socket], old, new);
        replace_uses(prop.moves.iter_mut().map(|change| &mut change.socket), old, new);
        replace_uses(prop.off_hand.as_mut().map(|off_hand| &mut off_hand.socket), old, new);
    }
    true
}

/// Says whether it did.
pub(super) fn rename_prop(document: &mut Document, old: &str, new: &str) -> bool {
    if !rename_entry(&mut document.props, old, new) {
        return false;
    }
    replace_uses(document.fixes.iter_mut().flat_map(|fix| &mut fix.pin), old, new);
    replace_uses(document.props.values_mut().flat_map(|prop| &mut prop.scabbard_of), old, new);
    for prop in document.props.values_mut().filter(|prop| !document.sockets.contains_key(&prop.socket)) {
        if let Some(point) = prop.socket.strip_prefix(old).filter(|rest| rest.starts_with('.')) {
            prop.socket = format!("{new}{point}");
        }
    }
    true
}

fn replace_uses<'a>(uses: impl IntoIterator<Item = &'a mut String>, old: &str, new: &str) {
    for used in uses.into_iter().filter(|used| *used == old) {
        new.clone_into(used);
    }
}
