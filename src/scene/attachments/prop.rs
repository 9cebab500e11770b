//! A prop of a scene, with its names resolved.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::arms::{Shouldering, Sliding};
use super::grabs::Grabs;
use super::mounts::{Grip, Moves};
use super::plays::Plays;
use super::points::{Carrier, Point};
use super::sights::Sights;
use super::socket::SOCKET_FLIP;
use crate::anim::model::Model;
use crate::asset::NodeId;
use crate::props::{PropGeometry, PropPose};
use crate::scene::frame::PlacedProp;
use crate::scene::{ClipId, Moment, SocketId};

/// For each clip, whether something applies in it. `None` means always.
pub(crate) type ClipFilter = Option<Vec<bool>>;

#[derive(Clone, Debug)]
pub(crate) struct Prop {
    pub name: String,
    /// What is drawn. It lacks the meshes that `hide` leaves out, and may have a joint more, for a part that a hand moves.
    pub model: Arc<Model>,
    /// As its file has it, with all its meshes.
    pub whole: Arc<PropGeometry>,
    pub geometry: Arc<PropGeometry>,
    /// Its pose while none of its parts moves.
    pub rest: Arc<PropPose>,
    pub plays: Plays,
    pub grabs: Grabs,
    /// If it hangs from another prop, that prop's socket.
    pub socket: SocketId,
    pub carrier: Option<Carrier>,
    /// The prop's rotation and scale, about its pivot.
    pub socket_from_pivot: Affine3A,
    pub pivot: Vec3,
    /// The reflection that reverses the prop's mirror axis.
    pub flip: Affine3A,
    pub points: Vec<Point>,
    pub sights: Option<Sights>,
    /// The wrist, and a turn about its own axes that is added to the animation.
    pub wrist_bend: Option<(NodeId, Quat)>,
    pub shouldering: Option<Shouldering>,
    /// Whether clips are corrected for it.
    pub is_wielded: bool,
    pub(super) is_equipped: bool,
    pub grip: Grip,
    pub off_hand: Option<OffHand>,
    /// Where it is in each clip. The fields above say where it is otherwise.
    pub moves: Moves,
    pub(super) shown: ClipFilter,
}

impl Prop {
    /// A prop that is kept to some clips is still shown at rest, where it is fitted.
    pub fn is_shown(&self, clip: Option<ClipId>) -> bool {
        self.is_equipped && self.shown.as_ref().zip(clip).is_none_or(|(shown, clip)| shown[clip])
    }

    /// Whether it shows at any time of a clip in a socket that `counts` accepts.
    pub fn is_ever_in(&self, clip: ClipId, counts: impl Fn(SocketId) -> bool) -> bool {
        let (first, _) = self.moves.at(Moment::during(clip, 0.0));
        let later = self.moves.of(Some(clip)).iter().filter(|change| change.time + change.blend > 0.0);
        let mut mounts = later.map(|change| self.moves.mount(change)).chain([first]);
        self.is_shown(Some(clip)) && mounts.any(|mount| counts(mount.socket))
    }

    /// Whether its own parts move during a clip.
    pub fn moves_parts_in(&self, clip: ClipId) -> bool {
        self.plays.moves_in(clip) || self.grabs.moves_in(clip)
    }

    pub(in crate::scene) fn can_be_in_a_hand(&self) -> bool {
        self.is_equipped && self.carrier.is_none()
    }

    /// A point of its model, or the mirror image that stands for it while the prop is in a mirrored socket.
    pub fn as_seen(&self, placed: &PlacedProp, point: Vec3) -> Vec3 {
        if placed.is_reflected { placed.pivot + self.flip.transform_vector3(point - placed.pivot) } else { point }
    }

    /// The axes in the world of an off hand's socket that is turned by `rotation` in the prop's model.
    pub fn off_hand_axes(&self, placed: &PlacedProp, rotation: Quat) -> Affine3A {
        let turn = Affine3A::from_quat(rotation);
        placed.world * if placed.is_reflected { self.flip * turn * Affine3A::from_scale(SOCKET_FLIP) } else { turn }
    }

    /// Whether its grips apply. The bind pose is shown as the file has it.
    pub fn is_held(&self, moment: Moment) -> bool {
        self.is_shown(moment.clip_id()) && !moment.bind_pose
    }

    /// An off hand that is not baked, and its weight, while it holds on.
    pub(in crate::scene) fn off_hand_at(&self, moment: Moment) -> Option<(&OffHand, f32)> {
        let off_hand =
            self.off_hand.as_ref().filter(|off_hand| self.is_held(moment) && off_hand.holds(moment.clip_id()))?;
        let share = self.moves.share(moment, |mount| mount.allows_off_hand);
        (share > 0.0).then_some((off_hand, off_hand.weight * share))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct OffHand {
    pub socket: SocketId,
    /// In the prop's model.
    pub point: Vec3,
    pub rotation: Option<Quat>,
    pub sliding: Option<Sliding>,
    pub weight: f32,
    /// The shoulder and the elbow.
    pub chain: [NodeId; 2],
    /// The bone that is turned to give the socket its rotation.
    pub hand: NodeId,
    pub grip: Grip,
    /// Whether it is part of a clip's corrections, and not led to the prop in each frame.
    pub is_baked: bool,
    /// Whether the scene leaves it to be found when it holds on.
    pub is_found: bool,
    pub(super) holds: ClipFilter,
    /// The clips in which it carries a part of the prop instead.
    pub(super) busy: Vec<ClipId>,
}

impl OffHand {
    /// Whether it may hold on in a clip.
    pub fn holds(&self, clip: Option<ClipId>) -> bool {
        // A hand that is baked lets go only for as long as it has to.
        let is_busy = !self.is_baked && clip.is_some_and(|clip| self.busy.contains(&clip));
        self.weight > 0.0 && !is_busy && self.holds.as_ref().is_none_or(|holds| clip.is_some_and(|clip| holds[clip]))
    }
}
