//! Choosing how a file's clips are played on a character.

use crate::anim::rebind::Rebind;
use crate::asset::NodeId;
use crate::body::anatomy::{Limb, Role};
use crate::body::character::Character;

/// Bones are as long as each other if they differ by less than this share of a leg.
const SAME_LENGTH: f32 = 0.004;
/// Knuckles are often nudged from one version of a rig to the next.
const SAME_FINGER: f32 = 0.012;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Method {
    /// Each bone plays the keys of the source's bone of the same name.
    ByName,
    Retargeted,
}

/// Whether two humanoids are one rig with one set of bone lengths, so that the keys of one are right for the other.
pub(super) fn is_one_rig(source: &Character, target: &Character, rebind: &Rebind) -> bool {
    let from = source.anatomy();
    let to = target.anatomy();
    let Some(roles) = from.roles.as_ref().filter(|_| to.roles.is_some()) else { return false };
    let limbs = |limb: &Limb| [Some(limb.upper), limb.lower, limb.end];
    let from_limbs = from.arms.iter().chain(from.legs.iter().map(|leg| &leg.limb)).flat_map(limbs);
    let to_limbs = to.arms.iter().chain(to.legs.iter().map(|leg| &leg.limb)).flat_map(limbs);
    let are_limbs_alike = from_limbs.zip(to_limbs).all(|(from, to)| from.and_then(|bone| rebind.partner(bone)) == to);

    let is_alike = |(role, bone): (Role, NodeId)| {
        let tolerance = to.legs[0].length * if matches!(role, Role::Finger { .. }) { SAME_FINGER } else { SAME_LENGTH };
        let Some(partner) = rebind.partner(bone) else {
            // A copy of a rig may have fewer fingers and no face.
            return to.bone(role).is_none() && matches!(role, Role::Finger { .. } | Role::Eye(_) | Role::Jaw);
        };
        let mut above = source.asset().lineage(bone).skip(1);
        let Some((parent, partner_of_parent)) = above.find_map(|node| Some((node, rebind.partner(node)?))) else {
            return true;
        };
        let in_source = from.world.position(bone).distance(from.world.position(parent)) * rebind.unit;
        let in_target = to.world.position(partner).distance(to.world.position(partner_of_parent));
        // How far the hips or a loose foot are from the root is pose, and no length.
        let is_loose = roles.get(Role::Hips).is_some_and(|hips| !source.asset().is_within(parent, hips));
        // So is how far a thigh is from the spine or a collar bone from the neck, where they hang from those.
        let is_on_other = match role {
            Role::UpperLeg(_) => from.trunk.spine.contains(&parent),
            Role::Shoulder(_) => from.trunk.neck.contains(&parent),
            _ => false,
        };
        is_loose
            || is_on_other
            || target.asset().is_within(partner, partner_of_parent) && (in_source - in_target).abs() < tolerance
    };
    let has_same_pelvis = from.pelvis(source.asset()).is_none_or(|pelvis| rebind.partner(pelvis).is_some());
    rebind.is_same_rig && are_limbs_alike && has_same_pelvis && roles.iter().all(is_alike)
}

/// The roles that `body` has and `other` lacks. A spine or a neck of fewer bones lacks nothing: the bend is shared out.
pub(crate) fn missing_roles(body: &Character, other: &Character) -> Vec<Role> {
    let roles = body
        .anatomy()
        .roles
        .iter()
        .filter(|_| other.anatomy().roles.is_some())
        .flat_map(|roles| roles.iter())
        .map(|(role, _)| role);
    let is_shared_out = |role: &Role| matches!(role, Role::Spine | Role::Chest | Role::UpperChest | Role::Neck);
    roles.filter(|role| !is_shared_out(role) && other.anatomy().bone(*role).is_none()).collect()
}
