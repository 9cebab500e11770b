//! Adding sockets to a document.

use glam::Affine3A;

use crate::anim::mirror::sides;
use crate::asset::NodeId;
use crate::base::math::{inverse, nearest_rotation};
use crate::scene::document::{Document, Socket, rounded, unique_name};
use crate::scene::fit::{METRES, Place, angles};
use crate::scene::{ClipId, Frame, IN_REACH, Moment, PropId, Scene, SceneClip, SocketId};

/// A socket in the fist if `bone` carries a palm or was made for props, and otherwise on the bone itself.
pub(crate) fn socket_for(scene: &Scene, bone: NodeId) -> Socket {
    let fitter = scene.fitter();
    let hand = scene.anatomy().hand_of(scene.asset(), bone);
    let hand = hand.filter(|hand| hand.bone == bone || hand.wrist == Some(bone) || hand.prop_bones.contains(&bone));
    match hand.and_then(|hand| fitter.fist(hand.side)) {
        Some(fist) => fitter.socket_at(bone, fist.frame),
        None => Socket::on(scene.asset().label(bone)),
    }
}

/// Adds a socket under a name that suits its bone, unless one like it exists. Gives its name.
pub(crate) fn add_socket(scene: &Scene, document: &mut Document, socket: Socket) -> String {
    let hand = scene.asset().find_node(&socket.bone).ok().and_then(|bone| scene.anatomy().hand_of(scene.asset(), bone));
    let wanted = hand.map_or(socket.bone.as_str(), |hand| Place::Hand(hand.side).name());
    let name = unique_name(wanted, |name| document.sockets.contains_key(name));
    insert_socket(document, name, socket)
}

/// Gives the name of a socket just like this one, which is added under `name` if there is none.
fn insert_socket(document: &mut Document, name: String, socket: Socket) -> String {
    let existing = document.sockets.iter().find(|(_, other)| **other == socket).map(|(name, _)| name.clone());
    existing.unwrap_or_else(|| document.sockets.entry(name).insert_entry(socket).key().clone())
}

/// The mirror image of a socket on the other side, if its bone has one.
pub(super) fn mirrored_socket(scene: &Scene, socket: SocketId) -> Option<Socket> {
    let frame = scene.evaluate(Moment::default().mirrored(true));
    let placed = frame.sockets[socket];
    let inherit_scale = scene.sockets[socket].inherit_scale;
    let rigid = Affine3A::from_rotation_translation(
        frame.world.rotation(scene.asset(), &frame.pose, placed.bone),
        frame.world.position(placed.bone),
    );
    let base = if inherit_scale { frame.nodes()[placed.bone] } else { rigid };
    let offset = inverse(base)? * placed.world;
    placed.is_reflected.then(|| Socket {
        translation: rounded(offset.translation.into(), METRES),
        rotation: angles(nearest_rotation(offset.matrix3).unwrap_or_default()),
        inherit_scale,
        ..Socket::on(scene.asset().label(placed.bone))
    })
}

/// Adds a socket's mirror image under the swapped name, unless it is there already. Gives the name.
pub(crate) fn add_mirrored_socket(scene: &Scene, document: &mut Document, socket: SocketId) -> Option<String> {
    let image = mirrored_socket(scene, socket)?;
    let own = &scene.sockets[socket].name;
    let wanted = sides::swapped(own).unwrap_or(format!("{own}_mirrored"));
    let name = unique_name(&wanted, |name| document.sockets.contains_key(name));
    Some(insert_socket(document, name, image))
}

/// The clips in which a prop's off hand reaches its point in every frame.
pub(crate) fn clips_in_reach(scene: &Scene, prop: PropId) -> Vec<String> {
    let mut frame = Frame::default();
    let reaches = |&(index, clip): &(ClipId, &SceneClip)| {
        (0..=clip.steps()).all(|step| {
            scene.evaluate_into(Moment::during(index, clip.time_at_step(step)), &mut frame);
            frame.props[prop].off_hand.is_some_and(|reach| reach.gap <= IN_REACH)
        })
    };
    ClipId::enumerate(&scene.clips).filter(reaches).map(|(_, clip)| clip.name.clone()).collect()
}
