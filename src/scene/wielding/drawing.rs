//! Drawing a weapon and putting it away. A hand that comes near the holster is led to it, and a weapon that still has
//! a way to go goes around the body.

use glam::Vec3;

use super::corrections::Steps;
use super::state::{InHand, Swerve};
use crate::base::math::fade;
use crate::body::contacts::{Detour, Glimpse};
use crate::body::posture::Physique;
use crate::props::wielding::{Cue, Still};
use crate::scene::attachments::Mount;
use crate::scene::attachments::handling::kept;
use crate::scene::{ClipId, Frame, Moment, PropId, Scene};

/// In seconds: how long before and after a move the hand begins to be held in its place, and to be led to a holster.
const HOLDING: f32 = 0.14;
const LEADING: f32 = 0.3;
/// In arms: a hand that the clip brings this near to a holster means to reach it.
const MEANT: f32 = 0.5;
/// At how many times of a move its weapon is tried against the body.
const GLIMPSES: usize = 15;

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
        if !self.may_wield || !prop.is_wielded || frame.is_probe {
            return None;
        }
        let moment = frame.moment;
        let (_, progress) = prop.moves.at(moment).1.next()?;
        let state = self.wielding.of(moment.clip_id());
        let body = self.physique().filter(|_| !state.stated.is_left_alone)?;
        let swerves = kept(&state.swerves[usize::from(moment.mirror)], || self.swerves(body, moment));
        let swerve = swerves.iter().find(|swerve| swerve.prop == id && swerve.span.contains(&moment.time))?;
        Some(swerve.detour.shift(body, &frame.world, progress))
    }

    /// Those of the clip that a moment plays.
    fn swerves(&self, body: &Physique, moment: Moment) -> Vec<Swerve> {
        let mut swerves = Vec::new();
        for (id, prop) in PropId::enumerate(&self.props).filter(|(_, prop)| prop.is_wielded) {
            let Some(held) = self.in_hands().iter().find(|held| held.prop == id) else { continue };
            for change in prop.moves.of(moment.clip_id()).iter().filter(|change| change.blend > 0.0) {
                let share = |glimpse: usize| (glimpse + 1) as f64 / (GLIMPSES + 1) as f64;
                let moments = std::array::from_fn(|glimpse| moment.at(change.time + share(glimpse) * change.blend));
                let span = change.time..change.time + change.blend;
                swerves.extend(self.detour(body, held, moments).map(|detour| Swerve { prop: id, span, detour }));
            }
        }
        swerves
    }

    fn detour(&self, body: &Physique, held: &InHand, moments: [Moment; GLIMPSES]) -> Option<Detour> {
        let prop = &self.props[held.prop];
        let frames = moments.map(|moment| self.probe(moment));
        let middle = &frames[frames.len() / 2];
        let (from, mut under_way) = prop.moves.at(middle.moment);
        let (to, _) = under_way.next()?;
        let end =
            |mount: &Mount| self.place_mounted(prop, mount, &middle.sockets[mount.socket]).transform_point3(to.pivot);
        let ends = [from, to].map(end);
        let glimpse = |frame: Frame| {
            let world_from_weapon = frame.props[held.prop].world * held.prop_from_weapon;
            let points = held.weapon.points().map(|point| world_from_weapon.transform_point3(point)).collect();
            Some(Glimpse { points, share: prop.moves.at(frame.moment).1.next()?.1, world: frame.world })
        };
        Detour::find(body, &frames.into_iter().filter_map(glimpse).collect::<Vec<_>>(), ends)
    }
}
