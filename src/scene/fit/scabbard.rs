//! A scabbard, worn where its sword is put away.

use std::sync::Arc;

use glam::{Quat, Vec3};
use indexmap::IndexMap;

use super::numbers::{fine_angles, in_model};
use super::{Described, Fitter, Place};
use crate::asset::NodeId;
use crate::base::diagnostic::{Error, Result, unknown_name};
use crate::body::anatomy::{Carry, Side};
use crate::props::PropGeometry;
use crate::props::holding::Seat;
use crate::props::sheathing::sword_from_scabbard;
use crate::scene::Library;
use crate::scene::document::{Document, Prop, rotation, rounded, vector};

impl Fitter<'_> {
    /// Gives a prop that has `scabbard_of` each key that it lacks, and takes its meshes away from the sword.
    pub(super) fn fit_scabbard(
        &self,
        document: &mut Document,
        name: &str,
        fitted: &IndexMap<String, Arc<Described>>,
        library: &mut Library,
    ) -> Result<()> {
        let Some(mut prop) = document.props.get(name).cloned() else { return Ok(()) };
        let of = prop.scabbard_of.clone().unwrap_or_default();
        let swords = document.props.iter().filter(|(_, other)| other.scabbard_of.is_none());
        let found = swords.clone().find(|(other, _)| **other == of);
        let mut sword =
            found.ok_or_else(|| unknown_name("prop", &of, swords.map(|(name, _)| name.as_str())))?.1.clone();
        if prop.model.as_os_str().is_empty() {
            prop.model.clone_from(&sword.model);
        }
        if prop.model == sword.model {
            divide(&*library.prop_geometry(&prop.model)?, &mut prop, &mut sword)?;
        }
        let described = match fitted.get(&of) {
            Some(described) => Described::clone(described),
            None => Described::of(
                &Prop { kind: sword.kind, hide: sword.hide.clone(), ..Prop::using(&sword.model) },
                library,
            )?,
        };
        let sheath = library.prop_geometry_without(&prop.model, prop.hide.as_deref().unwrap_or_default())?;
        let around_the_blade = sword_from_scabbard(described.held(), sheath.surface()).ok_or_else(|| {
            Error::new(format!("`{of}` has no blade to put in it")).with_hint("set that prop's `kind` to \"blade\"")
        })?;
        if prop.socket.is_empty() {
            prop.socket = self.holster_of(document, &sword);
            self.add_ready_made_sockets(document, &prop);
        }
        let (pivot, turn) = self.seat_in(document, &prop.socket, &sword, &described);
        let own_turn = Quat::from_mat3a(&around_the_blade.matrix3);
        prop.pivot.get_or_insert(in_model(around_the_blade.inverse().transform_point3(pivot), described.shape.length));
        prop.rotation.get_or_insert(fine_angles(turn * own_turn));
        prop.scale = prop.scale.or(sword.scale);
        prop.equipped = prop.equipped.or(sword.equipped.filter(|is_equipped| !is_equipped));
        if prop.mirror_axis.is_none() {
            prop.mirror_normal.get_or_insert(rounded(own_turn.conjugate() * sword.mirror_direction(), 4));
        }
        document.props[name] = prop;
        document.props[&of] = sword;
        Ok(())
    }

    /// The socket in which a sword is put away, or else the hip from which its hand would draw it.
    fn holster_of(&self, document: &Document, sword: &Prop) -> String {
        let sockets = || [&sword.socket].into_iter().chain(sword.moves.iter().map(|change| &change.socket));
        let hand = sockets().find_map(|socket| self.side_of(document, socket)).unwrap_or(Side::Right);
        let own = sockets().find(|socket| self.side_of(document, socket).is_none());
        own.cloned().unwrap_or_else(|| Place::Carry(Carry::Hip(hand.other())).name().to_owned())
    }

    /// The pivot and the rotation that a sword has in a socket, or that fitting would give it there.
    fn seat_in(&self, document: &Document, socket: &str, sword: &Prop, described: &Described) -> (Vec3, Quat) {
        let change = sword.moves.iter().find(|change| change.socket == socket);
        let is_ever_there = change.is_some() || sword.socket == socket;
        if let Some(Place::Carry(carry)) = self.place_of(document, socket).filter(|_| !is_ever_there) {
            let seat = Seat::carried(
                described.held(),
                carry,
                carry.height(self.anatomy()),
                sword.scale.unwrap_or(1.0) as f32 / self.metres,
            );
            return (seat.pivot, seat.rotation);
        }
        let pivot = change.and_then(|change| change.pivot).or(sword.pivot);
        let turn = change.and_then(|change| change.rotation).or(sword.rotation);
        (vector(pivot.unwrap_or_default()), rotation(turn.unwrap_or_default()))
    }
}

/// Shares the meshes of one model between a scabbard and its sword, unless the scabbard's `hide` does.
fn divide(whole: &PropGeometry, scabbard: &mut Prop, sword: &mut Prop) -> Result<()> {
    if scabbard.hide.is_some() {
        return Ok(());
    }
    let asset = &whole.model.asset;
    let own = whole.parts().scabbard.as_ref().map(|part| &part.meshes).filter(|meshes| !meshes.is_empty());
    let own = own.ok_or_else(|| {
        Error::new("no scabbard was found among the meshes of the sword's model")
            .with_hint("give it a `model`, or `hide` all meshes but the scabbard's")
    })?;
    // A file may show the sword twice, bare and sheathed.
    let triangles = |node: NodeId| -> usize {
        let primitives = asset.nodes[node].mesh.iter().flat_map(|&mesh| &asset.meshes[mesh].primitives);
        primitives.map(|primitive| primitive.triangles().len()).sum()
    };
    let of_sword: Vec<usize> =
        asset.mesh_nodes().filter(|(node, _)| !own.contains(node)).map(|(node, _)| triangles(node)).collect();
    let mut worn = own.clone();
    worn.retain(|&node| !of_sword.contains(&triangles(node)));
    let worn = if worn.is_empty() { own } else { &worn };
    let label = |node: NodeId| asset.label(node).to_owned();
    scabbard.hide =
        Some(asset.mesh_nodes().map(|(node, _)| node).filter(|node| !worn.contains(node)).map(label).collect());
    let hide = sword.hide.get_or_insert_default();
    for name in own.iter().copied().map(label) {
        if !hide.contains(&name) {
            hide.push(name);
        }
    }
    Ok(())
}
