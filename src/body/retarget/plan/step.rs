//! What moves one bone of the character.

use glam::{Quat, Vec3};

use crate::asset::NodeId;
use crate::body::anatomy::Side;
use crate::body::posture::Posture;

/// A bone of the source, and the turn from how one of the character's bones stands to how that one does.
#[derive(Clone, Copy, Debug)]
pub(super) struct Partner {
    pub bone: NodeId,
    pub offset: Quat,
}

impl Partner {
    pub fn turn(self, source: &Posture) -> Quat {
        source.turns[self.bone] * self.offset
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Drive {
    /// It goes with its leader.
    Carried,
    Copies(Partner),
    /// A bone of a spine that has another number of them.
    Between {
        below: Partner,
        above: Partner,
        share: f32,
    },
    /// A limb of one piece points as the source's does from its top to its end.
    Points {
        partner: Partner,
        direction: Vec3,
        side: Side,
        is_arm: bool,
    },
    /// A twist bone rolls about `axis` by a share of how `far` is twisted against `near`.
    Twists {
        near: NodeId,
        far: NodeId,
        axis: Vec3,
        share: f32,
    },
    /// A bone without a role, such as one for a weapon, turns and slides on its leader as `bone` does on `anchor`.
    Rides {
        bone: NodeId,
        anchor: Partner,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub node: NodeId,
    /// The bone that carries this one in the body. It is the parent, but for a loose foot and the like.
    pub leader: Option<NodeId>,
    pub drive: Drive,
    pub slide: Slide,
}

/// Whether a bone also takes its partner's movement along its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slide {
    Never,
    /// Only in a clip that stretches the same rig on purpose.
    WhenStretched,
    Always,
}
