//! Arms that pass through the body, and contacts that a retargeted clip cannot reach.

use super::Finding;
use super::fault::Fault;
use super::finding::length;
use crate::body::anatomy::Side;
use crate::body::contacts::{self, Touched};
use crate::scene::document::check::Rule;
use crate::scene::{ClipContact, Frame, Moment, Scene};

/// `least` is the depth that passes.
pub(super) fn self_clipping(scene: &Scene, frame: &Frame, side: Side, least: f32) -> Option<Fault> {
    let solids = Some(scene.character.solids()).filter(|solids| !solids.are_guessed && least.is_finite())?;
    let clipping = contacts::clipping(solids, &frame.world, side, least)?;
    let [limb, part] = [clipping.limb.bone, clipping.solid.patch.bone].map(|bone| scene.asset().label(bone));
    let message = format!("`{limb}` passes {} into the body at `{part}`", length(clipping.depth));
    Some(Fault::new(Rule::SelfClipping, limb, clipping.depth, clipping.place, message))
}

/// The worst miss of each part.
pub(super) fn missed(scene: &Scene, moment: Moment) -> Vec<Finding> {
    let mut contacts = moment.clip_id().map_or(Vec::new(), |clip| scene.carried_contacts(clip));
    contacts.sort_by(|a, b| {
        a.carried.bearer.cmp(&b.carried.bearer).then(b.miss.unwrap_or(0.0).total_cmp(&a.miss.unwrap_or(0.0)))
    });
    contacts.dedup_by_key(|contact| contact.carried.bearer);
    let finding = |contact: ClipContact| {
        let miss = contact.miss?;
        let part = contact.carried.bearer;
        let patch = scene.character.solids().patch(part)?;
        let moment = moment.at(contact.time.midpoint(contact.until));
        let bone = scene.mirror().partner(patch.bone).filter(|_| moment.mirror).unwrap_or(patch.bone);
        let what = if contact.carried.on == Touched::Floor {
            "the floor".to_owned()
        } else {
            format!("`{}`", contact.carried.on)
        };
        let message = format!("`{part}` stays {} short of {what}, which it touches in the source", length(miss));
        let fault = Fault::new(
            Rule::MissedContact,
            &part.to_string(),
            miss,
            scene.evaluate(moment).world.position(bone),
            message,
        );
        Some(fault.at(scene, moment, [contact.time, contact.until]))
    };
    contacts.into_iter().filter_map(finding).collect()
}
