//! Closing the fingers of both hands on a prop, wherever its keys put it.

use glam::{Affine3A, Quat, Vec3};

use super::habits::{InHand, TwoHanded};
use super::numbers::{angles, in_model};
use super::{Described, Fitter};
use crate::body::anatomy::{Fist, Turn};
use crate::props::holding::{Held, Seat, SecondGrip, Style, close_fingers};
use crate::props::shape::{Hold, PropShape};
use crate::scene::document::{Document, Grip, OffHand, Prop, rotation, vector};

impl Fitter<'_> {
    fn grip_of(&self, turns: Vec<Turn>) -> Grip {
        let entry = |turn: Turn| (self.asset().label(turn.bone).to_owned(), angles(turn.rotation));
        Grip { bones: turns.into_iter().map(entry).collect() }
    }

    /// The grip that closes the hand on a prop where its keys put it. `None` if that is not in a hand.
    pub fn closed_where_placed(&self, document: &Document, prop: &Prop, described: &Described) -> Option<Grip> {
        let fist = self.fist(self.side_of(document, &prop.socket)?)?;
        let socket = document.sockets.get(&prop.socket)?;
        let scale = prop.scale.unwrap_or(1.0) as f32 / if socket.inherit_scale { 1.0 } else { self.metres };
        let [pivot, turn] = [prop.pivot, prop.rotation].map(Option::unwrap_or_default);
        let seat = Seat { pivot: vector(pivot), rotation: rotation(turn), scale };
        Some(self.closed_on(described, &fist, self.frame_of(socket)?.1 * seat.socket_from_prop()))
    }

    /// A prop as its keys hold it: what lies in the fist is its handle. `None` if it is in no hand, or is held as
    /// `described` says already.
    pub fn as_placed(&self, document: &Document, prop: &Prop, described: &Described) -> Option<Described> {
        let fist = self.fist(self.side_of(document, &prop.socket)?)?;
        let readings = described.geometry.readings().ok()?;
        let kind = described.shape.kind;
        let shield = self.shield_hold(&described.shape, &fist);
        let scale = prop.scale.unwrap_or(1.0) as f32 / self.metres;
        let surface = described.held().surface;
        let seat_of = |shape: &PropShape| Seat::in_fist(Held { shape, surface }, &fist, scale, shield);
        let mut placed = if prop.source.is_some() { seat_of(&described.shape) } else { Seat::AS_MODELLED };
        placed.pivot = prop.pivot.map_or(placed.pivot, vector);
        placed.rotation = prop.rotation.map_or(placed.rotation, rotation);
        // A socket that is plainly not turned like the fist, as one made with no offset, says nothing about the prop.
        let (_, frame) = self.frame_of(document.sockets.get(&prop.socket)?)?;
        let askew = Quat::from_mat3a(&fist.frame.matrix3).conjugate() * frame.to_scale_rotation_translation().1;
        if prop.source.is_none() && askew.angle_between(Quat::IDENTITY) > std::f32::consts::FRAC_PI_4 {
            placed.rotation = askew * placed.rotation;
        }
        let mismatch = |shape: &PropShape| {
            let seat = seat_of(shape);
            seat.rotation.angle_between(placed.rotation) + 5.0 * seat.pivot.distance(placed.pivot) / shape.length
        };
        if mismatch(&described.shape) < 0.01 {
            return None;
        }
        let others = readings.alternatives().into_iter().filter(|other| other.kind == kind);
        let nearest = others.chain([described.shape.clone()]).min_by(|a, b| mismatch(a).total_cmp(&mismatch(b)))?;
        let turn = placed.rotation.conjugate() * seat_of(&nearest).rotation;
        let grip = placed.pivot + turn * (nearest.grip - seat_of(&nearest).pivot);
        let mut shape = readings.held_at(kind, grip, turn * nearest.thumb, turn * nearest.front);
        shape.life_size = described.shape.life_size;
        Some(Described { shape, ..described.clone() })
    }

    /// The grip that closes a hand on a prop, wherever `model_from_prop` puts it.
    pub(super) fn closed_on(&self, described: &Described, fist: &Fist, model_from_prop: Affine3A) -> Grip {
        let shape = &described.shape;
        let style = match (shape.kind.hold(), shape.trigger) {
            (Hold::Gun, Some(trigger)) => Style::Trigger(trigger),
            (Hold::Shield, _) => Style::Loop,
            _ => Style::Wrap,
        };
        let handle = [shape.grip, shape.thumb];
        self.grip_of(close_fingers(fist, &self.fingers(fist.side), described.held(), model_from_prop, handle, style))
    }

    /// `insists` gives a hand to a prop whose shape does not ask for one. Unless it `lists_clips`, it is left to
    /// each clip when the hand holds on.
    pub(super) fn off_hand(
        &self,
        in_hand: &InHand,
        fist: &Fist,
        insists: bool,
        lists_clips: bool,
    ) -> Option<(OffHand, Grip)> {
        let held = in_hand.described.held();
        let mut places = SecondGrip::all(held, &in_hand.seat, fist, self.anatomy().height);
        if places.is_empty() && insists {
            places.push(SecondGrip::anyhow(held, &in_hand.seat, fist));
        }
        let TwoHanded { place, clips, falls_short } = self.two_handed_clips(in_hand, fist, &places, lists_clips)?;
        let point = place.centre + place.offset;
        let prop_from_fist =
            Affine3A::from_scale_rotation_translation(Vec3::splat(in_hand.seat.scale.recip()), place.rotation, point);
        let handle = [place.centre, (place.stretch.high - place.stretch.low).normalize_or(place.rotation * Vec3::Y)];
        let turns = close_fingers(
            fist,
            &self.fingers(fist.side),
            held,
            fist.frame * prop_from_fist.inverse(),
            handle,
            place.style,
        );
        let length = held.shape.length;
        let off_hand = OffHand {
            rotation: Some(angles(place.rotation)),
            slide: Some([place.stretch.low, place.stretch.high].map(|end| in_model(end - place.centre, length))),
            roll: place.roll.into(),
            let_go: falls_short,
            clips: lists_clips.then_some(clips),
            ..OffHand::new(String::new(), in_model(point, length))
        };
        Some((off_hand, self.grip_of(turns)))
    }
}
