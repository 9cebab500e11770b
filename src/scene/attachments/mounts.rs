//! The ways in which a prop is carried, and which of them holds at a moment.

use glam::{Affine3A, Vec3};

use crate::anim::stamp::Stamp;
use crate::base::math::smoothstep;
use crate::scene::{ClipId, Moment, SocketId};

/// The local transforms that replace the animation of some bones.
pub(crate) type Grip = Stamp;

/// One way in which a prop is carried.
#[derive(Clone, Debug)]
pub(crate) struct Mount {
    pub socket: SocketId,
    /// The prop's rotation and scale, about its pivot.
    pub socket_from_pivot: Affine3A,
    pub pivot: Vec3,
    pub grip: Grip,
    /// Whether the prop's off hand may take hold of it there.
    pub allows_off_hand: bool,
}

impl Mount {
    /// Whether a prop lies the same in both.
    pub(in crate::scene) fn is_like(&self, other: &Self) -> bool {
        self.socket == other.socket && self.pivot == other.pivot && self.socket_from_pivot == other.socket_from_pivot
    }

    pub(in crate::scene) fn has_grip_of(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.grip == other.grip
    }
}

/// A change to another mount. Times are seconds from the clip's start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    /// Below zero if it began before the clip.
    pub time: f64,
    pub blend: f64,
    pub(super) mount: usize,
    /// Its place among the prop's moves in the document. `None` for a return to the prop's own socket.
    pub entry: Option<usize>,
}

impl Move {
    /// How far it has come by a time, from 0 to 1.
    fn progress(&self, time: f64) -> f32 {
        // An export asks for times in single precision.
        let rounding = 1e-6 + time.abs() * f64::from(f32::EPSILON);
        if time + rounding >= self.time + self.blend {
            return 1.0;
        }
        if time > self.time { smoothstep(((time - self.time) / self.blend) as f32) } else { 0.0 }
    }
}

/// Where a prop is in each clip.
#[derive(Clone, Debug, Default)]
pub(crate) struct Moves {
    /// The prop's own, and then one for each move of the document.
    pub(in crate::scene) mounts: Vec<Mount>,
    /// For each clip, in the order of their times. Empty if the prop never moves.
    pub(super) by_clip: Vec<Vec<Move>>,
}

impl Moves {
    pub fn of(&self, clip: Option<ClipId>) -> &[Move] {
        clip.and_then(|clip| self.by_clip.get(clip.index())).map_or(&[], Vec::as_slice)
    }

    pub fn mount(&self, change: &Move) -> &Mount {
        &self.mounts[change.mount]
    }

    /// The mount that the prop is in before the move at this place of a clip's list.
    pub fn mount_before(&self, clip: ClipId, place: usize) -> &Mount {
        &self.mounts[self.of(Some(clip))[..place].last().map_or(0, |earlier| earlier.mount)]
    }

    /// The mount that the prop has last arrived in, and each that it is on its way to, with how far it has come.
    pub fn at(&self, moment: Moment) -> (&Mount, impl Iterator<Item = (&Mount, f32)>) {
        let moves = self.of(moment.clip_id());
        let time = moment.time.max(0.0);
        let arrived = moves.iter().rposition(|change| change.progress(time) == 1.0);
        let later = moves[arrived.map_or(0, |place| place + 1)..].iter();
        let under_way = later.map(move |change| (self.mount(change), change.progress(time)));
        let settled = arrived.map_or(&self.mounts[0], |place| self.mount(&moves[place]));
        (settled, under_way.take_while(|&(_, progress)| progress > 0.0))
    }

    /// The place among the document's moves of the last one that has begun by a moment.
    pub fn entry_at(&self, moment: Moment) -> Option<usize> {
        self.of(moment.clip_id()).iter().rfind(|change| change.progress(moment.time) >= 0.5)?.entry
    }

    /// How much of the prop is in the mounts that `counts` accepts, from 0 to 1.
    pub fn share(&self, moment: Moment, counts: impl Fn(&Mount) -> bool) -> f32 {
        let (settled, under_way) = self.at(moment);
        let mut share = f32::from(counts(settled));
        for (mount, progress) in under_way {
            share += (f32::from(counts(mount)) - share) * progress;
        }
        share
    }
}
