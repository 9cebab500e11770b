//! The source's own skeleton, to be shown beside the character.

use glam::Vec3;

use super::Retargeter;
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::inverse;
use crate::body::anatomy::Side;

/// How far to the character's left the source stands, against the length of one arm of each.
const ARMS_APART: f32 = 1.3;

impl Retargeter {
    /// The ends of the source's bones at a time of its clip number `clip`, in the space of `world`, which is the
    /// character's pose at that time. The source is as tall as the character, and keeps step beside it.
    pub fn source_beside(&self, clip: usize, time: f32, world: &World, is_mirrored: bool) -> Vec<[Vec3; 2]> {
        let asset = self.source.asset();
        let mut pose = Pose::default();
        self.source.character.model.samplers[clip].sample(asset, time, &mut pose);
        let mut own = World::default();
        own.compose(asset, &pose, self.source.upright_from_model);

        let hip_centre = |world: &World, legs: [NodeId; 2]| world.position(legs[0]).midpoint(world.position(legs[1]));
        let origin = hip_centre(&own, Side::BOTH.map(|side| self.source.leg(side).upper));
        let hips = hip_centre(world, Side::BOTH.map(|side| self.target.leg(side).upper));
        let world_from_upright = world.root * inverse(self.target.upright_from_model).unwrap_or_default();
        let size = self.target.anatomy().height / self.source.anatomy().height;
        let apart = ARMS_APART * (self.target.arm_length + self.source.arm_length * size);
        // The source's hips are as high as the character's were made from.
        let height = inverse(world_from_upright).unwrap_or_default().transform_point3(hips).y;
        let own_height =
            (height - self.target_soles[0].ankle_height) / self.scale() + self.source_soles[0].ankle_height;
        let rise = own_height * size - height;
        let scale = Vec3::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0) * size;
        let place = |node: NodeId| {
            hips + world_from_upright
                .transform_vector3((own.position(node) - origin) * scale + Vec3::new(apart, rise, 0.0))
        };

        let anatomy = self.source.anatomy();
        let mut chains = vec![anatomy.trunk.bones()];
        for side in Side::BOTH {
            let arm = self.source.arm(side);
            let leg = self.source.leg(side);
            chains.push(
                [Some(self.source.chest()), arm.girdle, Some(arm.upper), arm.lower, arm.end]
                    .into_iter()
                    .flatten()
                    .collect(),
            );
            let toes = anatomy.legs[side as usize].toes;
            chains.push(
                [Some(self.source.hips), Some(leg.upper), leg.lower, leg.end, toes].into_iter().flatten().collect(),
            );
            for finger in &anatomy.hands[side as usize].fingers {
                chains.push([&[arm.last()], &finger.joints[..]].concat());
            }
        }
        for chain in &mut chains {
            let last = chain[chain.len() - 1];
            let only_child = if let [child] = asset.children[last][..] { Some(child) } else { None };
            chain.extend(only_child.filter(|&child| asset.nodes[child].mesh.is_none()));
        }
        chains.iter().flat_map(|chain| chain.windows(2)).map(|pair| [place(pair[0]), place(pair[1])]).collect()
    }
}
