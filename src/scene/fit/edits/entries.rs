//! Edits of a prop's entry that concern more of the document than that entry.

use crate::scene::document::{Document, OffHand, Prop, Socket};
use crate::scene::{PropId, Scene};

/// Removes the grips of a prop's former entry that nothing else uses, and the sockets that were made for it alone.
pub(super) fn forget_what_only_it_used(document: &mut Document, former: &Prop) {
    for grip in former.grips() {
        if !document.props.values().flat_map(Prop::grips).any(|used| used == grip) {
            document.grips.shift_remove(grip);
        }
    }
    let is_fitted = |socket: &&String| {
        former.kind.is_some() && ["right_hand", "left_hand"].iter().any(|usual| socket.starts_with(usual))
    };
    for socket in former.sockets().filter(is_fitted) {
        if !document.props.values().flat_map(Prop::sockets).any(|used| used == socket) {
            document.sockets.shift_remove(socket);
        }
    }
}

/// Gives a prop's newly fitted socket the name of its former one, which its moves may name, unless another prop needs
/// either as it is.
pub(super) fn take_over_socket(document: &mut Document, name: &str, former: &str) {
    let fitted = document.props[name].socket.clone();
    let is_needed = |prop: &Prop| prop.sockets().any(|socket| *socket == former || *socket == fitted);
    if fitted == former || document.props.iter().any(|(other, prop)| other != name && is_needed(prop)) {
        return;
    }
    if let Some(socket) = document.sockets.shift_remove(&fitted) {
        document.sockets.insert(former.to_owned(), socket);
        former.clone_into(&mut document.props[name].socket);
    }
}

/// Takes a prop out of a document, with its grips and whatever hangs from it.
pub(crate) fn remove_prop(document: &mut Document, name: &str) {
    let Some(former) = document.props.shift_remove(name) else { return };
    forget_what_only_it_used(document, &former);
    let hangs_from_it = |prop: &Prop| {
        let is_on_a_point = prop.socket.rsplit_once('.').is_some_and(|(owner, _)| owner == name);
        is_on_a_point && !document.sockets.contains_key(&prop.socket) || prop.scabbard_of.as_deref() == Some(name)
    };
    let hanging: Vec<String> =
        document.props.iter().filter(|(_, prop)| hangs_from_it(prop)).map(|(name, _)| name.clone()).collect();
    for name in hanging {
        remove_prop(document, &name);
    }
}

/// Shows a prop, and puts away the others in its hand or its socket.
pub(crate) fn equip(scene: &Scene, document: &mut Document, name: &str) {
    let rivals = scene.fitter().rivals(&scene.outfit.document, name);
    for (other, prop) in document.props.iter_mut().filter(|(other, _)| *other == name || rivals.contains(other)) {
        prop.set_equipped(other == name);
    }
}

/// Gives a prop an off hand of its own, with the socket and the grip that it names, if those were only fitted.
pub(crate) fn set_off_hand(scene: &Scene, document: &mut Document, prop: PropId, off_hand: OffHand) {
    keep_socket(scene, document, &off_hand.socket);
    if let Some((name, grip)) = off_hand.grip.as_ref().and_then(|name| scene.outfit.document.grips.get_key_value(name))
    {
        document.grips.entry(name.clone()).or_insert_with(|| grip.clone());
    }
    if let Some(entry) = document.props.get_mut(&scene.props[prop].name) {
        entry.off_hand = Some(off_hand);
    }
}

pub(crate) fn remove_off_hand(document: &mut Document, name: &str) {
    let Some(entry) = document.props.get_mut(name) else { return };
    let former = entry.clone();
    entry.off_hand = None;
    entry.shoulder = None;
    entry.two_handed = entry.source.is_some().then_some(false);
    forget_what_only_it_used(document, &former);
}

/// A socket of the document, to be edited. One that was only fitted is written into it first.
pub(crate) fn keep_socket<'a>(scene: &Scene, document: &'a mut Document, name: &str) -> Option<&'a mut Socket> {
    let fitted = scene.outfit.document.sockets.get(name)?;
    for (prop, entry) in document.props.iter_mut().filter(|(_, entry)| entry.socket.is_empty()) {
        if scene.outfit.document.props.get(prop).is_some_and(|written| written.socket == name) {
            (entry.socket, entry.hand) = (name.to_owned(), None);
        }
    }
    Some(document.sockets.entry(name.to_owned()).or_insert_with(|| fitted.clone()))
}

/// Renames a point, also for the props that hang from it.
pub(crate) fn rename_point(document: &mut Document, prop: &str, old: &str, new: &str) {
    let Some(points) = document.props.get_mut(prop).map(|prop| &mut prop.points) else { return };
    let Some((place, _, point)) = points.shift_remove_full(old) else { return };
    points.shift_insert(place, new.to_owned(), point);
    for hanging in document.props.values_mut().filter(|other| other.socket == format!("{prop}.{old}")) {
        hanging.socket = format!("{prop}.{new}");
    }
}
