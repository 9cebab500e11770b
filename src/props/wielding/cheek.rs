//! Bringing the cheek to the stock of a shouldered gun, so that its bearer looks along it.

use glam::{Quat, Vec3};

use super::posing::Poser;
use super::rigid::{Rigid, part_of};
use super::room::least_clear_share;
use super::still::Still;
use super::weapon::Weapon;
use crate::asset::NodeId;
use crate::base::math::{arc, inverse};
use crate::body::anatomy::Part;

/// How far the neck leans at most.
const MOST_LEAN: f32 = 24.0_f32.to_radians();
/// The share of that lean which the head keeps, as a roll about the line of fire. It goes on looking along that.
const ROLL: f32 = 0.6;
/// In heights: how far the head stays from the gun, and how far above the barrel its middle would like to be.
const GAP: f32 = 0.006;
const ABOVE_THE_BARREL: f32 = 0.04;
/// It leaves room for the muzzle to kick up this far.
const KICK: f32 = 15.0_f32.to_radians();
/// Every so many of the gun's points are tried.
const SPARSELY: usize = 3;

impl Poser<'_> {
    /// `gun` is where the stance has that. The head comes up again while the off hand is away, as in a reload.
    pub fn lay_cheek(&self, still: &mut Still, gun: Rigid) {
        for (bone, turn) in self.lean(still, gun).into_iter().flatten() {
            still.change(self.body, |posing| posing.turn(bone, turn));
        }
    }

    /// The turns of the neck and then of the head. `None` if no stock is in the shoulder.
    fn lean(&self, still: &Still, gun: Rigid) -> Option<[(NodeId, Quat); 2]> {
        let Self { body, weapon, cue, .. } = *self;
        let weight = Some(cue.raised.powi(2) * cue.placed * cue.off_hand).filter(|&weight| weight > 0.0)?;
        let butt = weapon.seating.filter(|seating| seating.tube.is_none())?.of_gun;
        let trunk = &body.anatomy().trunk;
        let [neck, head] = [*trunk.neck.first()?, trunk.head?];
        let solid = body.solids().of(Part::Head).next()?;
        let posed = body.solids().world_from_upright(&still.world, solid.patch.bone);
        let unposed = inverse(posed)?;

        let rocked = |turn: Quat| Weapon::with_point_at(butt, gun.point(butt), gun.turn * cue.sway.conjugate() * turn);
        let [level, kicked] = [Quat::IDENTITY, Quat::from_rotation_x(-KICK)].map(rocked);
        let middle = posed.transform_point3(solid.centre);
        let over_stock =
            weapon.tip.with_z(level.inverse().point(middle).z) + Vec3::Y * ABOVE_THE_BARREL * body.height();
        let [base, top] = [neck, head].map(|bone| still.world.position(bone));
        let lean = arc(middle - base, level.point(over_stock) - base).to_scaled_axis().clamp_length_max(MOST_LEAN);
        let turns = |share: f32| {
            [lean, ROLL * lean.project_onto(level.heading())].map(|turn| part_of(Quat::from_scaled_axis(turn), share))
        };

        let points = || weapon.points().step_by(SPARSELY).flat_map(|own| [level.point(own), kicked.point(own)]);
        let reach = solid.patch.radius + middle.distance(base) * MOST_LEAN;
        let near: Vec<Vec3> = points().filter(|point| point.distance(middle) < reach).collect();
        let is_blocked = |given_up: f32| {
            let [of_neck, of_head] = turns(1.0 - given_up);
            let moved_top = base + of_neck * (top - base);
            let mut standing =
                near.iter().map(|&at| unposed.transform_point3(top + of_head.conjugate() * (at - moved_top)));
            standing.any(|point| solid.face_at(point).distance(point) < GAP * body.height())
        };
        let [of_neck, of_head] = turns(weight * (1.0 - least_clear_share(is_blocked)));
        Some([(neck, of_neck), (head, of_head * of_neck.conjugate())])
    }
}
