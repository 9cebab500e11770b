//! Correcting only some frames of a clip that has many, and blending the corrections between them.
//!
//! A capture may have 120 frames a second, a clip of 24 gets keys between its own, and a rig whose feet hang from the root
//! gets still more. Contacts come and go no faster for that.

use glam::{Quat, Vec3};

use crate::asset::NodeId;
use crate::body::leaders::with_roots;
use crate::body::posture::Posture;
use crate::body::timeline::Timeline;

/// In frames a second: a clip that has more than the first is corrected at about the second.
const DENSE: f32 = 46.0;
const ENOUGH: f32 = 30.0;
/// In frames: across more than this, the noise of a capture lifts a sole off the floor.
const LONGEST_STRIDE: usize = 3;

/// Some frames of a clip, with its first and its last.
pub(super) struct Sparse<'a> {
    times: &'a [f32],
    frames: Vec<usize>,
}

/// What has been done to one node, on its own axes. It is moved by `shift` beyond where its leader takes it.
#[derive(Clone, Copy)]
struct Change {
    turn: Quat,
    shift: Vec3,
}

impl<'a> Sparse<'a> {
    /// `None` if the clip has none to spare.
    pub fn of(timeline: Timeline<'a>) -> Option<Self> {
        let last = timeline.times.len() - 1;
        let rate = 1.0 / timeline.step();
        let stride = ((rate / ENOUGH).round() as usize).min(LONGEST_STRIDE);
        let steps = (rate > DENSE && last >= 2 * stride).then(|| last.div_ceil(stride))?;
        Some(Self { times: timeline.times, frames: (0..=steps).map(|step| step * last / steps).collect() })
    }

    /// Those of a list with an item for each frame.
    pub fn pick<T: Clone>(&self, items: &[T]) -> Vec<T> {
        self.frames.iter().map(|&frame| items[frame].clone()).collect()
    }

    /// For each frame, whether it is not among them.
    pub fn left_out(&self) -> Vec<bool> {
        (0..self.times.len()).map(|frame| self.frames.binary_search(&frame).is_err()).collect()
    }

    /// Gives the whole clip the corrections that were made to the picked frames. `leaders` has each node that goes
    /// with another, and that one. Leaders come first.
    pub fn blend(&self, leaders: &[(NodeId, NodeId)], corrected: &[Posture], postures: &mut [Posture]) {
        let order = with_roots(leaders, postures[0].places.len());
        let changes = |(&frame, after): (&usize, &Posture)| {
            let before = &postures[frame];
            let change = |&(node, leader): &(NodeId, Option<NodeId>)| Change {
                turn: before.turns[node].conjugate() * after.turns[node],
                shift: after.places[node] - led(before, after, node, leader),
            };
            order.iter().map(change).collect()
        };
        let changes: Vec<Vec<Change>> = self.frames.iter().zip(corrected).map(changes).collect();
        for (ends, changes) in self.frames.windows(2).zip(changes.windows(2)) {
            let between = ends[0] + 1..ends[1];
            for (after, time) in postures[between.clone()].iter_mut().zip(&self.times[between]) {
                let share = (time - self.times[ends[0]]) / (self.times[ends[1]] - self.times[ends[0]]);
                let before = after.clone();
                for ((&(node, leader), from), to) in order.iter().zip(&changes[0]).zip(&changes[1]) {
                    after.turns[node] = before.turns[node] * from.turn.lerp(to.turn, share);
                    after.places[node] = led(&before, after, node, leader) + from.shift.lerp(to.shift, share);
                }
            }
        }
        for (&frame, posture) in self.frames.iter().zip(corrected) {
            postures[frame].clone_from(posture);
        }
    }
}

/// Where its leader's correction takes a node.
fn led(before: &Posture, after: &Posture, node: NodeId, leader: Option<NodeId>) -> Vec3 {
    leader.map_or(before.places[node], |leader| {
        let turn = after.turns[leader] * before.turns[leader].conjugate();
        after.places[leader] + turn * (before.places[node] - before.places[leader])
    })
}
