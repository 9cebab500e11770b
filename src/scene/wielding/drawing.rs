//! Drawing a weapon and putting it away. A hand that comes near the holster is led to it, and a weapon that still has
//! a way to go goes around the body.

use glam::{Affine3A, Vec3};

use super::corrections::Steps;
use super::state::InHand;
use crate::base::math::fade;
use crate::body::contacts::way_around;
use crate::body::posture::Physique;
use crate::props::wielding::{Cue, Still};
use crate::scene::attachments::Flight;
use crate::scene::{ClipId, Frame, PropId, Scene};

/// In seconds: how long before and after a move the hand begins to be held in its place, and to be led to a holster.
const HOLDING: f32 = 0.14;
const LEADING: f32 = 0.3;
/// In arms: a hand that the clip brings this near to a holster means to reach it.
const MEANT: f32 = 0.5;

impl Scene {
    /// Tells a weapon's cues when it comes into the hand and leaves it.
    pub(super) fn cue_handovers(
        &self,
        body: &Physique,
        held: &InHand,
        clip: Option<ClipId>,
        steps: Steps,
        stills: &[Still],
        cues: &mut [Cue],
    ) {
        let Some(clip) = clip else { return };
        let moves = &self.props[held.prop].moves;
        let own = &moves.mounts[held.mount];
        for (place, change) in moves.of(Some(clip)).iter().enumerate().filter(|(_, it)| it.time + it.blend > 0.0) {
            let other = match [moves.mount_before(clip, place), moves.mount(change)] {
                [from, to] if from.is_like(own) && !to.is_like(own) => to,
                [from, to] if to.is_like(own) && !from.is_like(own) => from,
                _ => continue,
            };
            let holster = moves.mounts.iter().position(|mount| mount.is_like(other)).and_then(|it| held.holsters[it]);
            let world = &stills[steps.around(change.time + change.blend / 2.0).0].world;
            let grip = held.weapon.frame.in_world(body, world).place;
            let is_reached =
                holster.is_none_or(|it| it.in_world(body, world).place.distance(grip) < MEANT * body.arm_length);
            for (cue, time) in cues.iter_mut().zip(steps.times()) {
                let apart = (change.time - time).max(time - change.time - change.blend) as f32;
                if is_reached {
                    cue.handover = cue.handover.max(fade(apart, 0.0, HOLDING));
                }
                let nearing = fade(apart, 0.0, LEADING);
                if nearing > cue.nearing {
                    cue.nearing = nearing;
                    cue.holster = holster.filter(|_| is_reached && held.weapon.has_an_elbow());
                }
            }
        }
    }

    /// How far a wielded prop that is on its way to another socket leaves the straight line, to stay out of the body.
    #[inline]
    pub(in crate::scene) fn swerve(&self, id: PropId, frame: &Frame) -> Option<Vec3> {
        let prop = &self.props[id];
        if !self.may_wield || !prop.is_wielded {
            return None;
        }
        let (from, mut under_way) = prop.moves.at(frame.moment);
        let (to, progress) = under_way.next()?;
        let body = self.physique().filter(|_| !self.wielding.of(frame.moment.clip_id()).stated.is_left_alone)?;
        let held = self.in_hands().iter().find(|held| held.prop == id)?;
        let [start, end] = [from, to].map(|mount| self.place_mounted(prop, mount, &frame.sockets[mount.socket]));
        let flight = Flight::new(start, end, to.pivot);
        let points_at = |progress: f32| {
            let world_from_weapon: Affine3A = flight.at(progress) * held.prop_from_weapon;
            held.weapon.points().map(|point| world_from_weapon.transform_point3(point)).collect()
        };
        let ends = [start, end].map(|world| world.transform_point3(to.pivot));
        Some(way_around(body, &frame.world, ends, points_at, progress))
    }
}
