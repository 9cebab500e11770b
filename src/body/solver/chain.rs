//! Any two bones of a pose brought exactly to one target, whether they are an arm or not.

use glam::{Affine3A, Quat, Vec3};

use crate::anim::ik::Posing;
use crate::asset::NodeId;
use crate::base::math::nearest_rotation;

pub(crate) struct Chain {
    /// The shoulder and the elbow.
    pub joints: [NodeId; 2],
    /// The bone that is turned to aim the end. It may be the elbow, which then cannot aim.
    pub hand: NodeId,
    /// Where the elbow of a dead straight chain goes.
    pub pole: Vec3,
}

impl Chain {
    /// Puts the frame that `end` finds in a pose on `target`, and if there is a `rotation` gives it that.
    pub fn put(&self, posing: &mut Posing, end: impl Fn(&Posing) -> Affine3A, target: Vec3, rotation: Option<Quat>) {
        let place = |posing: &Posing| Vec3::from(end(posing).translation);
        let Some(wanted) = rotation.filter(|_| self.hand != self.joints[1]) else {
            return posing.reach(self.joints, place, target, self.pole);
        };
        let aim = |posing: &mut Posing| {
            if let Some(current) = nearest_rotation(end(posing).matrix3) {
                posing.turn(self.hand, wanted * current.conjugate());
            }
        };
        aim(posing);
        let wrist = target + posing.world.position(self.hand) - place(posing);
        posing.reach(self.joints, |posing| posing.world.position(self.hand), wrist, self.pole);
        aim(posing);
    }
}
