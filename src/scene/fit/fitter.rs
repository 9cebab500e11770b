//! Filling in the keys of one prop.

use std::sync::{Arc, Weak};

use glam::{Affine3A, Quat, Vec3};

use super::habits::TwoHanded;
use super::numbers::{angles, in_model, significant};
use super::{Described, Place, no_hand, other, side};
use crate::asset::NodeId;
use crate::base::diagnostic::Result;
use crate::body::anatomy::Side;
use crate::body::character::Character;
use crate::props::holding::{Finger, Fist, Gear, Holder, Seat, SecondGrip, Sizing, Style, Turn};
use crate::props::shape::{Kind, PropShape};
use crate::scene::SceneClip;
use crate::scene::document::{Axis, Document, Grip, OffHand, Prop, Socket, rotation, rounded, unique_name, vector};

/// Enough for a large arsenal, and for the steps of a few edits.
const CACHED_FITS: usize = 128;

/// Fits props to one character.
#[derive(Clone, Copy)]
pub(crate) struct Fitter<'a> {
    pub character: &'a Arc<Character>,
    pub clips: &'a [SceneClip],
    /// The size of one unit of the character's model.
    pub metres: f32,
}

/// A prop in a hand, in the standing pose.
pub(super) struct InHand<'a> {
    pub described: &'a Described,
    pub fist: Fist,
    pub bone: NodeId,
    /// The socket's frame.
    pub frame: Affine3A,
    pub seat: Seat,
    pub wrist_bend: f32,
}

impl InHand<'_> {
    pub fn model_from_prop(&self) -> Affine3A {
        self.frame * self.seat.socket_from_prop()
    }
}

/// The costly part of a fit.
#[derive(Clone, Debug)]
struct Hands {
    grip: Grip,
    /// Its socket and its grip are not yet named.
    off_hand: Option<(OffHand, Grip)>,
}

/// All that [`Hands`] depend on.
#[derive(Clone, Debug)]
struct Key {
    character: Weak<Character>,
    gear: Weak<Gear>,
    shape: PropShape,
    socket: Socket,
    seat: Seat,
    insists_on_two_hands: bool,
    /// `None` if no off hand is wanted, and else the clips' names and durations.
    clips: Option<Vec<(String, f64)>>,
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.character.ptr_eq(&other.character)
            && self.gear.ptr_eq(&other.gear)
            && self.insists_on_two_hands == other.insists_on_two_hands
            && (&self.shape, &self.socket, self.seat, &self.clips)
                == (&other.shape, &other.socket, other.seat, &other.clips)
    }
}

/// Recent fits, so that an edit of one prop does not close the fingers on all the others again.
#[derive(Clone, Debug, Default)]
pub(crate) struct FitCache(Vec<Arc<(Key, Hands)>>);

impl FitCache {
    fn get(&mut self, key: Key, work: impl FnOnce() -> Hands) -> Hands {
        let known = self.0.iter().position(|entry| entry.0 == key).map(|place| self.0.remove(place));
        let entry = known.unwrap_or_else(|| Arc::new((key, work())));
        self.0.insert(0, entry.clone());
        self.0.truncate(CACHED_FITS);
        entry.1.clone()
    }
}

impl<'a> Fitter<'a> {
    pub fn new(document: &Document, character: &'a Arc<Character>, clips: &'a [SceneClip]) -> Self {
        Self { character, clips, metres: (document.placement.scale as f32).abs().max(1e-9) }
    }

    pub fn holder(&self) -> Holder<'a> {
        Holder { asset: self.character.asset(), anatomy: self.character.anatomy() }
    }

    /// The sizes that suit this character, with a prop in that hand.
    pub fn sizing(&self, side: Side) -> Sizing {
        Sizing::new(self.holder(), self.fist(side).as_ref(), self.metres)
    }

    /// Gives the prop `name` each key that it lacks, and adds the sockets and grips that those name.
    pub fn fit(&self, document: &mut Document, name: &str, described: &Described, cache: &mut FitCache) -> Result<()> {
        let mut prop = document.props[name].clone();
        // Keys that overrule the pivot or the turn move the handle, and with it the fingers and the off hand.
        let moved =
            self.as_placed(document, &prop, described).filter(|_| prop.pivot.is_some() || prop.rotation.is_some());
        let described = moved.as_ref().unwrap_or(described);
        let shape = &described.shape;
        let place = match prop.socket.as_str() {
            "" => Some(Place::Hand(prop.hand.map_or(described.side(), side))),
            socket => self.place_of(document, socket),
        };
        let by_length = described.length.map(|metres| metres / shape.length);
        let metres = by_length
            .map_or_else(|| significant(self.sizing(described.side()).scale(shape), 3), |scale| significant(scale, 5));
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
                write_seat(&mut prop, carry.seat(described.held(), scale), shape);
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
                Some(Place::Carry(carry)) => Some(carry.seat(described.held(), scale)),
                Some(Place::Hand(side)) => {
                    self.fist(side).map(|fist| Seat::in_fist(shape, &fist, scale, self.shield_hold(shape, &fist)))
                }
                None => None,
            };
            change.pivot = seat.map(|seat| in_model(seat.pivot, shape.length));
            change.rotation = seat.map(|seat| angles(seat.rotation));
        }
        self.grip_moves(document, (name, &mut prop), described);
        if shape.kind == Kind::Shield {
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
        prop.points.extend(own_points);
        prop.model.clone_from(&described.gear.model.path);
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
        let seat = Seat::in_fist(shape, &fist, scale, self.shield_hold(shape, &fist));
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
        let off_fist = self.fist(other(side)).filter(|_| prop.off_hand.is_none() && two_handed != Some(false));
        let clips = self.clips.iter().map(|clip| (clip.name.clone(), clip.duration));
        let key = Key {
            character: Arc::downgrade(self.character),
            gear: Arc::downgrade(&described.gear),
            shape: shape.clone(),
            insists_on_two_hands: two_handed == Some(true),
            clips: off_fist.is_some().then(|| clips.collect()),
            socket,
            seat,
        };
        let hands = cache.get(key, || Hands {
            grip: self.closed_on(described, &in_hand.fist, in_hand.model_from_prop()),
            off_hand: off_fist.as_ref().and_then(|fist| self.off_hand(&in_hand, fist, two_handed == Some(true))),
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
        if prop.is_equipped() {
            self.hide_what_is_carried(document, side);
        }
        Ok(())
    }

    pub fn fingers(&self, side: Side) -> Vec<Finger> {
        self.holder().anatomy.hand(side).map_or(Vec::new(), |hand| Finger::all(self.holder(), hand))
    }

    fn grip_of(&self, turns: Vec<Turn>) -> Grip {
        let entry = |turn: Turn| (self.holder().asset.label(turn.bone).to_owned(), angles(turn.rotation));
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
        let readings = described.gear.readings().ok()?;
        let kind = described.shape.kind;
        let shield = self.shield_hold(&described.shape, &fist);
        let seat_of = |shape: &PropShape| Seat::in_fist(shape, &fist, 1.0, shield);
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
    fn closed_on(&self, described: &Described, fist: &Fist, model_from_prop: Affine3A) -> Grip {
        let shape = &described.shape;
        let style = match (shape.kind, shape.trigger) {
            (Kind::Pistol | Kind::Rifle, Some(trigger)) => Style::Trigger(trigger),
            (Kind::Shield, _) => Style::Loop,
            _ => Style::Wrap,
        };
        let handle = [shape.grip, shape.thumb];
        self.grip_of(fist.close_on(&self.fingers(fist.side), described.held(), model_from_prop, handle, style))
    }

    /// `insists` gives a hand to a prop whose shape does not ask for one.
    fn off_hand(&self, in_hand: &InHand, fist: &Fist, insists: bool) -> Option<(OffHand, Grip)> {
        let held = in_hand.described.held();
        let mut places = SecondGrip::all(held, &in_hand.seat, fist, self.holder().anatomy.height);
        if places.is_empty() && insists {
            places.push(SecondGrip::anyhow(held, &in_hand.seat, fist));
        }
        let TwoHanded { place, clips, falls_short } = self.two_handed_clips(in_hand, fist, &places)?;
        let point = place.centre + place.offset;
        let prop_from_fist =
            Affine3A::from_scale_rotation_translation(Vec3::splat(in_hand.seat.scale.recip()), place.rotation, point);
        let handle = [place.centre, (place.stretch.high - place.stretch.low).normalize_or(place.rotation * Vec3::Y)];
        let turns =
            fist.close_on(&self.fingers(fist.side), held, fist.frame * prop_from_fist.inverse(), handle, place.style);
        let length = held.shape.length;
        let off_hand = OffHand {
            rotation: Some(angles(place.rotation)),
            slide: Some([place.stretch.low, place.stretch.high].map(|end| in_model(end - place.centre, length))),
            roll: place.roll.into(),
            let_go: falls_short,
            clips: Some(clips),
            ..OffHand::new(String::new(), in_model(point, length))
        };
        Some((off_hand, self.grip_of(turns)))
    }

    /// Some characters come with weapons in their hands. Those in this hand make way, and so does a heap of them in
    /// the other, which is only there to be chosen from.
    fn hide_what_is_carried(&self, document: &mut Document, side: Side) {
        let asset = self.holder().asset;
        for hand in &self.holder().anatomy.hands {
            let is_carried = |&node: &NodeId| asset.nodes[node].mesh.is_some() && asset.nodes[node].skin.is_none();
            let carried: Vec<NodeId> =
                hand.prop_bones.iter().flat_map(|&bone| asset.subtree(bone)).copied().filter(is_carried).collect();
            if hand.side != side && carried.len() < 3 {
                continue;
            }
            for node in carried {
                if !document.hide.iter().any(|pattern| crate::scene::hides(asset, pattern, node)) {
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
