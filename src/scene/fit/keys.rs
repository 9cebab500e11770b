//! Filling in the keys of one prop.

use std::sync::Arc;

use glam::{Affine3A, Quat};

use super::cache::{FitCache, Hands, Hold, Key};
use super::habits::InHand;
use super::numbers::{angles, in_model, significant};
use super::{Described, Fitter, Place};
use crate::asset::NodeId;
use crate::base::diagnostic::{Error, Result};
use crate::body::anatomy::Side;
use crate::props::bone_under;
use crate::props::holding::{Seat, Size};
use crate::props::shape::{PropShape, SecondHand};
use crate::scene::document::{Axis, Document, Grip, OffHand, Prop, WhichHand, rotation, rounded, unique_name, vector};
use crate::scene::hides;

impl Fitter<'_> {
    /// Gives the prop `name` each key that it lacks, and adds the sockets and grips that those name.
    pub fn fit(&self, document: &mut Document, name: &str, described: &Described, cache: &mut FitCache) -> Result<()> {
        let mut prop = document.props[name].clone();
        prop.wield = prop.wield.or(prop.is_wielded().then_some(true));
        // Keys that overrule the pivot or the turn move the handle, and with it the fingers and the off hand.
        let moved =
            self.as_placed(document, &prop, described).filter(|_| prop.pivot.is_some() || prop.rotation.is_some());
        let described = moved.as_ref().unwrap_or(described);
        let place = match prop.socket.as_str() {
            "" => Some(Place::Hand(prop.hand.map_or(described.side(), WhichHand::side))),
            socket => self.place_of(document, socket),
        };
        // A shield's straps are described for the left arm.
        let is_in_right_hand = moved.is_none() && place == Some(Place::Hand(Side::Right));
        let righted = described.shape.righted(Side::Right).filter(|_| is_in_right_hand);
        let righted = righted.map(|shape| Described { shape, ..described.clone() });
        let described = righted.as_ref().unwrap_or(described);
        let shape = &described.shape;
        let digits = if matches!(described.size, Size::Unstated { .. }) { 3 } else { 5 };
        let metres = significant(self.sizing(described.side()).scale(shape, described.size), digits);
        // Under a socket that inherits a scale, the prop has to undo it.
        let inherits = document.sockets.get(&prop.socket).filter(|socket| socket.inherit_scale);
        let inherited =
            inherits.and_then(|socket| self.frame_of(socket)).map(|(_, frame)| frame.x_axis.length() * self.metres);
        let own_scale = *prop.scale.get_or_insert(inherited.map_or(metres, |by| significant(metres as f32 / by, 5)));
        let scale = (own_scale as f32 * inherited.unwrap_or(1.0) / self.metres).abs().max(1e-12);

        let mut mirror_normal = shape.side();
        match place {
            Some(Place::Hand(side)) => self.fit_to_hand(document, (name, &mut prop), described, side, scale, cache)?,
            Some(Place::Carry(carry)) => {
                write_seat(
                    &mut prop,
                    Seat::carried(described.held(), carry, carry.height(self.anatomy()), scale),
                    shape,
                );
                mirror_normal = shape.heading().cross(shape.side()).normalize_or(mirror_normal);
            }
            None => {
                // On a point of another prop, or a bone that says nothing: +Z is ahead, as the usual points have it.
                let rotation = if prop.socket.contains('.') { Quat::IDENTITY } else { shape.handle_axes().conjugate() };
                write_seat(&mut prop, Seat { pivot: shape.grip, rotation, scale }, shape);
            }
        }
        // A move to the back, a hip or a hand is fitted there too.
        for change in prop.moves.iter_mut().filter(|change| change.pivot.is_none() && change.rotation.is_none()) {
            let seat = match self.place_of(document, &change.socket).filter(|&other| Some(other) != place) {
                Some(Place::Carry(carry)) => {
                    Some(Seat::carried(described.held(), carry, carry.height(self.anatomy()), scale))
                }
                Some(Place::Hand(side)) => self
                    .fist(side)
                    .map(|fist| Seat::in_fist(described.held(), &fist, scale, self.shield_hold(shape, &fist))),
                None => None,
            };
            change.pivot = seat.map(|seat| in_model(seat.pivot, shape.length));
            change.rotation = seat.map(|seat| angles(seat.rotation));
        }
        self.grip_moves(document, (name, &mut prop), described);
        if shape.is_shield() {
            mirror_normal = shape.upright.cross(shape.front).normalize_or(mirror_normal);
        }
        if prop.mirror_axis.is_none() && prop.mirror_normal.is_none() {
            let axis = mirror_normal.abs().max_position();
            match mirror_normal[axis].abs() > 0.9998 {
                true => prop.mirror_axis = Some([Axis::X, Axis::Y, Axis::Z][axis]).filter(|&axis| axis != Axis::X),
                false => prop.mirror_normal = Some(rounded(mirror_normal, 4)),
            }
        }
        let own_points = std::mem::replace(&mut prop.points, described.points.clone());
        for point in prop.points.values_mut().filter(|point| point.bone.is_none()) {
            point.bone = bone_under(&described.geometry.model, vector(point.translation));
        }
        prop.points.extend(own_points);
        if prop.hide.is_none() {
            let hide =
                if described.hide.is_empty() { described.geometry.unwanted_meshes() } else { described.hide.clone() };
            prop.hide = Some(hide).filter(|hide| !hide.is_empty());
        }
        prop.model.clone_from(&described.geometry.model.path);
        document.props[name] = Prop { source: None, hand: None, two_handed: None, kind: Some(shape.kind), ..prop };
        Ok(())
    }

    /// A prop that starts in no hand has no grip of its own, so each move that puts it in one gets a grip.
    fn grip_moves(&self, document: &mut Document, (name, prop): (&str, &mut Prop), described: &Described) {
        let unheld = Prop { moves: Vec::new(), ..prop.clone() };
        for change in prop.moves.iter_mut().filter(|change| change.grip.is_none() && unheld.grip.is_none()) {
            let moved = Prop {
                socket: change.socket.clone(),
                pivot: change.pivot.or(unheld.pivot),
                rotation: change.rotation.or(unheld.rotation),
                ..unheld.clone()
            };
            let closed = self.closed_where_placed(document, &moved, described);
            change.grip = closed.and_then(|grip| add_grip(document, &format!("{name}_{}", change.socket), grip));
        }
    }

    fn fit_to_hand(
        &self,
        document: &mut Document,
        (name, prop): (&str, &mut Prop),
        described: &Described,
        side: Side,
        scale: f32,
        cache: &mut FitCache,
    ) -> Result<()> {
        let shape = &described.shape;
        let Some(fist) = self.fist(side) else { return no_hand() };
        let seat = Seat::in_fist(described.held(), &fist, scale, self.shield_hold(shape, &fist));
        if prop.socket.is_empty() {
            let frame = fist.frame * Affine3A::from_translation(seat.standoff(described.held(), &fist));
            let usual = Place::Hand(side).name();
            prop.socket = self.socket_like(document, fist.bone, frame, [usual, &format!("{usual}_{name}")]);
        }
        let seat = write_seat(prop, seat, shape);
        let bend = Seat::wrist_bend(shape, &fist).to_degrees().round();
        prop.wrist_bend = prop.wrist_bend.or((bend > 2.0).then_some(bend.into()));
        let Some(socket) = document.sockets.get(&prop.socket).cloned() else { return no_hand() };
        let Some((bone, frame)) = self.frame_of(&socket) else { return Ok(()) };
        let (_, turn, place) = frame.to_scale_rotation_translation();
        let frame = Affine3A::from_rotation_translation(turn, place);
        let wrist_bend = prop.wrist_bend.unwrap_or(0.0).to_radians() as f32;
        let in_hand = InHand { described, fist, bone, frame, seat, wrist_bend };

        let two_handed = prop.two_handed.or(described.two_handed);
        let off_fist = self.fist(side.other()).filter(|_| prop.off_hand.is_none() && two_handed != Some(false));
        let lists_clips = !prop.is_wielded() || self.anatomy().roles.is_none();
        let may_be_overhand =
            shape.kind.traits().second_hand == SecondHand::Apart && !lists_clips && !document.as_authored;
        let hold = Hold {
            shape: shape.clone(),
            metres: self.metres,
            wants_off_hand: off_fist.is_some(),
            insists_on_off_hand: two_handed == Some(true),
            lists_clips,
            may_be_overhand,
            socket,
            seat,
            wrist_bend,
        };
        let key =
            Key { character: Arc::downgrade(self.character), geometry: Arc::downgrade(&described.geometry), hold };
        let hands = cache.get(key, || Hands {
            grip: self.closed_on(described, &in_hand.fist, in_hand.model_from_prop()),
            off_hand: off_fist
                .as_ref()
                .and_then(|fist| self.off_hand(&in_hand, fist, two_handed == Some(true), lists_clips)),
            overhand: if may_be_overhand { self.overhand_clips(&in_hand) } else { Vec::new() },
        });

        if prop.grip.is_none() {
            prop.grip = add_grip(document, name, hands.grip);
        }
        if let Some(((off_hand, grip), fist)) = hands.off_hand.zip(off_fist) {
            let usual = Place::Hand(fist.side).name();
            let socket = self.socket_like(document, fist.bone, fist.frame, [usual, &format!("{usual}_support")]);
            let grip = add_grip(document, &format!("{name}_off_hand"), grip);
            prop.off_hand = Some(OffHand { socket, grip, ..off_hand });
        }
        self.hold_overhand(document, prop, seat, &hands.overhand);
        if prop.is_equipped() {
            self.hide_what_is_carried(document, side);
        }
        Ok(())
    }

    /// Some characters come with weapons in their hands. Those in this hand make way, and so does a heap of them in
    /// the other, which is only there to be chosen from.
    fn hide_what_is_carried(&self, document: &mut Document, side: Side) {
        let asset = self.asset();
        for hand in &self.anatomy().hands {
            let is_carried = |&node: &NodeId| asset.nodes[node].mesh.is_some() && asset.nodes[node].skin.is_none();
            let carried: Vec<NodeId> =
                hand.prop_bones.iter().flat_map(|&bone| asset.subtree(bone)).copied().filter(is_carried).collect();
            if hand.side != side && carried.len() < 3 {
                continue;
            }
            for node in carried {
                if !document.hide.iter().any(|pattern| hides(asset, pattern, node)) {
                    document.hide.push(asset.label(node).to_owned());
                }
            }
        }
    }
}

/// Fills in the pivot and the rotation, and gives the seat that the keys then say.
fn write_seat(prop: &mut Prop, seat: Seat, shape: &PropShape) -> Seat {
    Seat {
        pivot: vector(*prop.pivot.get_or_insert(in_model(seat.pivot, shape.length))),
        rotation: rotation(*prop.rotation.get_or_insert(angles(seat.rotation))),
        ..seat
    }
}

/// Gives the name that it got. A hand without fingers has no grip.
fn add_grip(document: &mut Document, name: &str, grip: Grip) -> Option<String> {
    let name = unique_name(name, |name| document.grips.contains_key(name));
    (!grip.bones.is_empty()).then(|| document.grips.entry(name).insert_entry(grip).key().clone())
}

fn no_hand<T>() -> Result<T> {
    let hint = "name a bone, as in `--attach PROP@BONE`, or say which bone is a hand under `[body]`";
    Err(Error::new("the character has no hand that could hold it").with_hint(hint))
}
