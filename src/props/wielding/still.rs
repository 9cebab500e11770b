//! One frame of a clip while it is being corrected.

use glam::{Affine3A, Quat, Vec3};

use crate::anim::Pose;
use crate::anim::compose::World;
use crate::anim::ik::Posing;
use crate::base::math::{Transform, inverse};
use crate::body::anatomy::{Follower, Side};
use crate::body::posture::Physique;
use crate::body::solver::Dodge;

/// A pose, composed in the upright space.
#[derive(Clone)]
pub(crate) struct Still {
    pub pose: Pose,
    pub world: World,
}

impl Still {
    pub fn new(body: &Physique, pose: Pose) -> Self {
        Self::moved(body, pose, Affine3A::IDENTITY)
    }

    /// With the whole body moved within that space.
    pub fn moved(body: &Physique, pose: Pose, by: Affine3A) -> Self {
        let mut world = World::default();
        world.compose(body.asset(), &pose, by * body.upright_from_model);
        Self { pose, world }
    }

    pub(super) fn shoulder(&self, body: &Physique, side: Side) -> Vec3 {
        self.world.position(body.arm(side).upper)
    }

    pub(super) fn chest(&self, body: &Physique) -> Quat {
        body.turn(&self.world, body.chest())
    }

    /// How far the two wrists together are above their shoulders, along the chest.
    pub(super) fn rise_of_hands(&self, body: &Physique) -> f32 {
        let up = self.chest(body) * Vec3::Y;
        let rise = |side| (self.world.position(body.arm(side).last()) - self.shoulder(body, side)).dot(up);
        Side::BOTH.map(rise).iter().sum()
    }

    /// Moves an arm, and gives the turn that its hand gets.
    pub(super) fn dodge(&mut self, body: &Physique, side: Side, dodge: Dodge) -> Quat {
        let bones = body.arm(side).joints();
        let turns = dodge.turns(self.chest(body), side, bones.map(|bone| self.world.position(bone)));
        self.change(body, |posing| {
            for (bone, turn) in bones.into_iter().rev().zip([turns.wrist, turns.elbow, turns.shoulder]) {
                posing.turn(bone, turn);
            }
        });
        turns.together()
    }

    /// Turns some bones, and takes along those that go with them without hanging from them.
    pub(super) fn change(&mut self, body: &Physique, change: impl FnOnce(&mut Posing)) {
        let asset = body.asset();
        let followers = &body.anatomy().followers;
        let before = (!followers.is_empty()).then(|| self.world.clone());
        change(&mut Posing { asset, pose: &mut self.pose, world: &mut self.world });
        let Some(before) = before else { return };
        for &Follower { bone, leader, .. } in followers {
            let [was_above, is_above] = [&before, &self.world].map(|world| world.above(asset, bone));
            if self.world.nodes[leader] == before.nodes[leader] && was_above == is_above {
                continue;
            }
            let Some((unled, unparented)) = inverse(before.nodes[leader]).zip(inverse(is_above)) else { continue };
            let local = self.pose.get(bone);
            let moved = unparented * self.world.nodes[leader] * unled * was_above * local.to_affine();
            self.pose.set(bone, Transform { scale: local.scale, ..Transform::from_affine(moved) });
            self.world.recompose(asset, &self.pose, bone);
        }
    }
}
