//! How far a prop jumps when it moves to another socket, and what would make it not jump.

use glam::{Affine3A, Vec3};

use super::mounts::Mount;
use crate::base::math::{Transform, angle_between, inverse};
use crate::scene::{ClipId, Frame, Moment, PropId, Scene, SocketId, Staging};

const MOST_FRAMES: usize = 20_000;

/// The difference between where a prop is in the socket that it leaves and in the one that it goes to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    /// How far the point by which it is held goes.
    pub metres: f32,
    pub degrees: f32,
    /// How far the farthest corner of its box goes.
    pub farthest: f32,
}

/// One move of a prop in a clip.
pub(crate) struct Handover<'a> {
    scene: &'a Scene,
    prop: PropId,
    clip: ClipId,
    from: &'a Mount,
    to: &'a Mount,
}

impl Scene {
    /// The move at a place in a prop's list for a clip.
    pub(crate) fn handover(&self, prop: PropId, clip: ClipId, place: usize) -> Handover<'_> {
        let moves = &self.props[prop].moves;
        let to = moves.mount(&moves.of(Some(clip))[place]);
        Handover { scene: self, prop, clip, from: moves.mount_before(clip, place), to }
    }
}

impl Handover<'_> {
    /// The jump that the move would make at a time.
    pub fn jump(&self, time: f64) -> Jump {
        self.jump_in(&self.scene.evaluate(Moment::during(self.clip, time)))
    }

    /// The clip before a wielding hand is led to its holster.
    fn unled(&self, time: f64) -> Frame {
        let mut frame = Frame::default();
        let staging = Staging { is_unwielded: true, ..Staging::default() };
        self.scene.evaluate_staged(Moment::during(self.clip, time), staging, &mut frame, |_, _| {});
        frame
    }

    fn jump_in(&self, frame: &Frame) -> Jump {
        let [from, to] = self.places(frame);
        let apart = |point: Vec3| from.transform_point3(point).distance(to.transform_point3(point));
        let [start, end] = [from, to].map(|world| Transform::from_affine(world).rotation);
        let corners = self.scene.props[self.prop].model.bounds().corners();
        Jump {
            metres: apart(self.to.pivot),
            degrees: angle_between(start, end).to_degrees(),
            farthest: corners.into_iter().map(apart).fold(0.0, f32::max),
        }
    }

    /// The whole frame at which the prop would jump least. A holster can be turned to suit the hand more easily than
    /// a hand can be led to the holster, so the distance counts for more than the turn.
    pub fn best_frame(&self) -> Option<f64> {
        const TURN_WEIGHT: f32 = 0.25;
        let clip = &self.scene.clips[self.clip];
        let cost = |frame: f64| {
            let jump = self.jump_in(&self.unled(clip.time_of(frame)));
            (frame, jump.metres + TURN_WEIGHT * jump.farthest)
        };
        clip.whole_frames().take(MOST_FRAMES).map(cost).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(frame, _)| frame)
    }

    /// The socket that is no hand, and the offset from its bone at which the prop would not jump at a time.
    /// Between two hands, or two holsters, it is the socket that the prop goes to.
    pub fn fitted_holster(&self, time: f64) -> Option<(SocketId, Affine3A)> {
        if self.from.socket == self.to.socket {
            return None;
        }
        let scene = self.scene;
        let frame = self.unled(time);
        let [from, to] = self.places(&frame);
        let is_hand =
            |mount: &Mount| scene.anatomy().hand_of(scene.asset(), scene.sockets[mount.socket].bone).is_some();
        let (socket, correction) = if is_hand(self.to) && !is_hand(self.from) {
            (self.from.socket, to * inverse(from)?)
        } else {
            (self.to.socket, from * inverse(to)?)
        };
        let placed = frame.sockets[socket];
        Some((socket, inverse(placed.base)? * correction * placed.world))
    }

    fn places(&self, frame: &Frame) -> [Affine3A; 2] {
        let prop = &self.scene.props[self.prop];
        [self.from, self.to].map(|mount| self.scene.place_mounted(prop, mount, &frame.sockets[mount.socket]))
    }
}
