//! Moving, turning and scaling a socket or a prop in the world, as the keys that say so.

use glam::{Affine3A, Quat, Vec3};

use super::entries::{keep_socket, set_off_hand};
use super::picking::written_point;
use crate::base::math::{inverse, nearest_rotation};
use crate::scene::attachments::SOCKET_FLIP;
use crate::scene::document::{Document, Triple, rounded};
use crate::scene::fit::{METRES, angles, significant};
use crate::scene::{Frame, PropId, Scene, SocketId};

/// What of a prop is dragged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Part {
    #[default]
    Whole,
    OffHand,
    /// By its place among the prop's points.
    Point(usize),
}

/// A change in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Movement {
    Shift(Vec3),
    Turn(Quat),
    /// By a factor. Only a whole prop has a size.
    Growth(f64),
}

/// A socket, a prop or a part of one, as it stood when it was taken hold of.
#[derive(Clone, Copy)]
pub(crate) struct Dragged {
    target: Target,
    /// The frame in which its offset counts; a reflection in a mirrored pose.
    parent: Affine3A,
    /// Its own frame, with the axis that the mirror reversed.
    pub world: Affine3A,
    flip: Affine3A,
}

#[derive(Clone, Copy)]
enum Target {
    Socket(SocketId),
    Prop(WholeProp),
    OffHand(PropId),
    Point(PropId, usize),
}

#[derive(Clone, Copy)]
struct WholeProp {
    id: PropId,
    pivot: Vec3,
    scale: f64,
    /// The move that has put it where it is. If that has an offset of its own, it is what changes.
    move_entry: Option<usize>,
    stowed_in: Option<Stowage>,
}

/// The socket of a prop that is in no hand. Moving the prop moves that, and leaves the place where a hand takes it.
#[derive(Clone, Copy)]
struct Stowage {
    socket: SocketId,
    parent: Affine3A,
    place: Vec3,
}

fn socket_flip(is_reflected: bool) -> Affine3A {
    Affine3A::from_scale(if is_reflected { SOCKET_FLIP } else { Vec3::ONE })
}

impl Dragged {
    pub fn socket(frame: &Frame, id: SocketId) -> Self {
        let placed = &frame.sockets[id];
        Self {
            target: Target::Socket(id),
            parent: placed.base,
            world: placed.world,
            flip: socket_flip(placed.is_reflected),
        }
    }

    /// The whole prop, if it has no such part.
    pub fn prop(scene: &Scene, frame: &Frame, id: PropId, part: Part) -> Self {
        let prop = &scene.props[id];
        let placed = &frame.props[id];
        let flip = if placed.is_reflected { prop.flip } else { Affine3A::IDENTITY };
        let pivot = Affine3A::from_translation(placed.pivot);
        if let Part::Point(place) = part
            && let Some(point) = prop.points.get(place)
        {
            let world = point.world(frame, id);
            let parent = world * point.prop_from_point.inverse();
            return Self { target: Target::Point(id, place), parent, world, flip: Affine3A::IDENTITY };
        }
        if let Some(off_hand) = prop.off_hand.as_ref().filter(|_| part == Part::OffHand) {
            let parent = placed.world * pivot * flip * pivot.inverse();
            let flip = socket_flip(placed.is_reflected);
            let own = Affine3A::from_rotation_translation(off_hand.rotation.unwrap_or_default(), off_hand.point);
            return Self { target: Target::OffHand(id), parent, world: parent * own * flip, flip };
        }
        let socket = frame.sockets[placed.socket];
        let parent = match prop.carrier {
            Some(carrier) => scene.props[carrier.prop].points[carrier.point].as_socket(frame, carrier.prop),
            None => socket.base * scene.sockets[placed.socket].bone_from_socket,
        };
        let hand = scene.fitter().side_of(&scene.outfit.document, &scene.sockets[placed.socket].name);
        let stowage = Stowage { socket: placed.socket, parent: socket.base, place: socket.world.translation.into() };
        let whole = WholeProp {
            id,
            pivot: placed.pivot,
            scale: scene.written(id).scale.unwrap_or(1.0),
            move_entry: prop.moves.entry_at(frame.moment),
            stowed_in: Some(stowage).filter(|_| prop.carrier.is_none() && hand.is_none()),
        };
        Self { target: Target::Prop(whole), parent, world: placed.world * pivot, flip }
    }

    /// Writes the key that a movement changes, and no other. `None` if a flat frame leaves nothing to say.
    pub fn apply(&self, scene: &Scene, document: &mut Document, movement: Movement) -> Option<()> {
        match (self.target, movement) {
            (Target::Prop(prop), _) => self.apply_to_prop(prop, scene, document, movement)?,
            (_, Movement::Growth(_)) => {}
            (Target::Socket(id), Movement::Shift(shift)) => {
                let translation = rounded(self.shifted(shift)?, METRES);
                keep_socket(scene, document, &scene.sockets[id].name)?.translation = translation;
            }
            (Target::Socket(id), Movement::Turn(turn)) => {
                keep_socket(scene, document, &scene.sockets[id].name)?.rotation = self.turned(turn)?;
            }
            (Target::OffHand(id), _) => {
                let mut off_hand = scene.written(id).off_hand.clone()?;
                match movement {
                    Movement::Turn(turn) => off_hand.rotation = Some(self.turned(turn)?),
                    Movement::Shift(shift) => off_hand.point = written_point(scene, id, self.shifted(shift)?),
                    Movement::Growth(_) => {}
                }
                set_off_hand(scene, document, id, off_hand);
            }
            (Target::Point(id, place), _) => {
                let (name, point) = scene.written(id).points.get_index(place)?;
                let points = &mut document.props.get_mut(&scene.props[id].name)?.points;
                let point = points.entry(name.clone()).or_insert(point.clone());
                match movement {
                    Movement::Turn(turn) => point.rotation = self.turned(turn)?,
                    Movement::Shift(shift) => point.translation = written_point(scene, id, self.shifted(shift)?),
                    Movement::Growth(_) => {}
                }
            }
        }
        Some(())
    }

    fn apply_to_prop(&self, prop: WholeProp, scene: &Scene, document: &mut Document, movement: Movement) -> Option<()> {
        let entry = document.props.get_mut(&scene.props[prop.id].name)?;
        let change = prop.move_entry.and_then(|place| entry.moves.get_mut(place));
        match movement {
            Movement::Growth(factor) => entry.scale = Some(significant((prop.scale * factor.max(0.01)) as f32, 4)),
            Movement::Turn(turn) => {
                let of_move = change.map(|change| &mut change.rotation).filter(|key| key.is_some());
                *of_move.unwrap_or(&mut entry.rotation) = Some(self.turned(turn)?);
            }
            Movement::Shift(shift) => {
                let of_move = change.map(|change| &mut change.pivot).filter(|key| key.is_some());
                if let Some(stowage) = prop.stowed_in.filter(|_| of_move.is_none()) {
                    let translation = rounded(inverse(stowage.parent)?.transform_point3(stowage.place + shift), METRES);
                    keep_socket(scene, document, &scene.sockets[stowage.socket].name)?.translation = translation;
                } else {
                    let pivot = prop.pivot - inverse(self.world)?.transform_vector3(shift);
                    *of_move.unwrap_or(&mut entry.pivot) = Some(written_point(scene, prop.id, pivot));
                }
            }
        }
        Some(())
    }

    /// Its angles in its parent's frame, after a turn in the world.
    fn turned(&self, turn: Quat) -> Option<Triple> {
        let local = inverse(self.parent)? * Affine3A::from_quat(turn) * self.world * self.flip;
        nearest_rotation(local.matrix3).map(angles)
    }

    /// Its place in its parent's frame, after a shift in the world.
    fn shifted(&self, shift: Vec3) -> Option<Vec3> {
        Some(inverse(self.parent)?.transform_point3(Vec3::from(self.world.translation) + shift))
    }
}
