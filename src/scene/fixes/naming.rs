//! How a fix names its bone.

use crate::asset::NodeId;
use crate::base::diagnostic::{Error, Result};
use crate::body::anatomy::Role;
use crate::body::character::Character;

/// The bone that has a role, or else a name.
pub(crate) fn find_bone(character: &Character, name: &str) -> Result<NodeId> {
    let role = Role::named(name);
    if let Some(bone) = role.as_ref().ok().and_then(|&role| character.anatomy().bone(role)) {
        return Ok(bone);
    }
    character.asset().find_node(name).map_err(|error| match role {
        Ok(role) => Error::new(format!("this rig has no `{role}`"))
            .with_hint("write a bone's name, or say under [body] which bone has that role"),
        Err(_) => error,
    })
}

/// What [`find_bone`] finds a bone by: its role if it has one, since that serves on any rig.
pub(crate) fn bone_key(character: &Character, bone: NodeId) -> String {
    let asset = character.asset();
    let role = character.anatomy().roles.as_ref().and_then(|roles| roles.of_bone(bone));
    let label = asset.label(bone);
    match (role, asset.nodes[bone].parent) {
        (Some(role), _) => role.to_string(),
        // Its name is the role of another bone.
        (None, Some(parent)) if find_bone(character, label) != Ok(bone) => {
            format!("{}/{label}", asset.nodes[parent].name)
        }
        _ => label.to_owned(),
    }
}
