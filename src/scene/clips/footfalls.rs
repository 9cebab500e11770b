//! When a clip's feet are on the floor, and how fast it covers ground.

use glam::{Affine3A, Vec3};

use super::scratch::Scratch;
use super::steps::{Contact, Footfalls};
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::body::anatomy::{Side, SolePoints, Spot};
use crate::body::contacts::{Steps, level, without_skids};
use crate::scene::document::RootMode;
use crate::scene::{ClipId, Moment, Scene};

const MOST_FRAMES: usize = 20_000;
/// The body's path is measured in steps of about a stride, which leaves out its sway.
const PATH_STEP_SECONDS: f64 = 1.0;
/// A body that is slower than this many leg lengths a second only shifts its weight.
const SLOWEST_WALK: f32 = 0.1;

impl Scene {
    /// Worked out when it is first asked for.
    pub(crate) fn footfalls(&self, clip: ClipId) -> &Footfalls {
        self.footfalls[clip].get_or_init(|| self.find_footfalls(clip))
    }

    /// The contacts of a moment's clip. Mirrored, each is of the other foot.
    pub(crate) fn contacts(&self, moment: Moment) -> Vec<Contact> {
        let mut contacts = moment.clip_id().map_or(Vec::new(), |clip| self.footfalls(clip).contacts.clone());
        if moment.mirror {
            for contact in &mut contacts {
                contact.bone = self.mirror().partner(contact.bone).unwrap_or(contact.bone);
                let leg = self.anatomy().legs.iter().position(|leg| leg.limb.last() == contact.bone);
                contact.leg = leg.unwrap_or(contact.leg);
            }
        }
        contacts
    }

    /// The velocity in the world at which the floor goes by under what is shown: a walk on the spot, or one whose
    /// travel has been taken away.
    pub(crate) fn treadmill(&self, moment: Moment) -> Vec3 {
        let Some(clip) = moment.clip_id().filter(|&clip| self.clips[clip].duration > 0.0) else { return Vec3::ZERO };
        let own = self.footfalls(clip).floor_velocity;
        let own = if moment.mirror { own.reflect(self.mirror().plane.normal) } else { own };
        let is_held = moment.in_place || self.root_mode(clip) == RootMode::Remove;
        let taken = if is_held { self.own_travel(clip, moment.mirror, &mut Scratch::default()) } else { Vec3::ZERO };
        self.placement.transform_vector3(own).with_y(0.0) - taken / self.clips[clip].duration as f32
    }

    /// What a landing of a leg is called: `footstep_left`, or on four legs `footstep_front_left`.
    pub(crate) fn footstep_name(&self, leg: usize) -> String {
        let legs = &self.anatomy().legs;
        let side = legs[leg].limb.side;
        let ahead = legs[..leg].iter().filter(|other| other.limb.side == side).count();
        let place = match (legs.iter().filter(|other| other.limb.side == side).count(), ahead) {
            (1, _) => String::new(),
            (2, 0) => "front_".to_owned(),
            (2, _) => "hind_".to_owned(),
            _ => format!("{}_", ahead + 1),
        };
        format!("footstep_{place}{}", if side == Side::Left { "left" } else { "right" })
    }

    fn find_footfalls(&self, id: ClipId) -> Footfalls {
        let asset = self.asset();
        let anatomy = self.anatomy();
        let clip = &self.clips[id];
        let leg_length = anatomy.legs.iter().map(|leg| leg.length).fold(0.0, f32::max);
        let Some(hips) = anatomy.trunk.hips.filter(|_| leg_length > 0.0) else { return Footfalls::default() };
        // The contacts' own space has the model's up along +Y.
        let upright = Affine3A::from_quat(glam::Quat::from_rotation_arc(anatomy.up, Vec3::Y));
        let spots: Vec<[Spot; 3]> = anatomy.legs.iter().map(|leg| leg.sole.spots).collect();

        let steps = (0..clip.steps()).step_by(clip.steps() / MOST_FRAMES + 1);
        let times: Vec<f64> = steps.map(|step| clip.time_at_step(step)).chain([clip.duration]).collect();
        let mut soles: Vec<Vec<SolePoints>> = vec![Vec::new(); spots.len()];
        let mut path = Vec::new();
        let mut pose = Pose::default();
        let mut world = World::default();
        let mut scratch = Scratch::default();
        for &time in &times {
            clip.sample(asset, &self.clips, time, &mut pose, &mut scratch);
            world.compose(asset, &pose, upright);
            path.push(world.position(hips));
            for (sole, spots) in soles.iter_mut().zip(&spots) {
                sole.push(spots.map(|spot| spot.position(&world)));
            }
        }
        level(&mut soles, &times, anatomy.floor, leg_length);
        let rounded: Vec<f32> = times.iter().map(|&time| time as f32).collect();
        let found = Steps { times: &rounded, soles: &soles, hips: &path, leg_length }.contacts();

        // A procedural walk knows its speed, whatever its feet do.
        let known = clip.velocity(&self.clips);
        let floor_velocity = if known == Vec3::ZERO { found.floor_velocity } else { -upright.transform_vector3(known) };

        let mut contacts = Vec::new();
        for (leg, runs) in found.runs.iter().enumerate() {
            let runs = &without_skids(runs, &times, &soles[leg], leg_length, floor_velocity);
            let bone = anatomy.legs[leg].limb.last();
            // A loop's first frame is also its last. A foot lands there if it is down in no frame before the last, and
            // that landing counts once.
            let last_frame = times.len() - 1;
            let is_down_before_end = runs.iter().any(|run| run.contains(&last_frame.saturating_sub(1)));
            let is_down_at_both_ends = runs.len() > 1 && runs[0].start == 0 && runs[runs.len() - 1].end > last_frame;
            let lands_at_seam = is_down_at_both_ends && !is_down_before_end;
            for run in runs {
                let is_landing = if run.start == 0 { lands_at_seam } else { run.start < last_frame || !lands_at_seam };
                contacts.push(Contact { leg, bone, time: times[run.start], until: times[run.end - 1], is_landing });
            }
        }
        contacts.sort_by(|a, b| a.time.total_cmp(&b.time));

        let speed = mean_speed(&times, &path, floor_velocity);
        let is_walking = speed > SLOWEST_WALK * leg_length || known != Vec3::ZERO;
        Footfalls {
            contacts,
            ground_speed: if is_walking { speed * self.placement.matrix3.x_axis.length() } else { 0.0 },
            floor_velocity: upright.inverse().transform_vector3(floor_velocity),
        }
    }
}

/// How fast the body goes over a floor that moves.
fn mean_speed(times: &[f64], path: &[Vec3], floor_velocity: Vec3) -> f32 {
    let last = times.len() - 1;
    let legs = ((times[last] / PATH_STEP_SECONDS) as usize).clamp(1, last.max(1));
    let over_floor =
        |leg: usize| (path[leg * last / legs] - floor_velocity * times[leg * last / legs] as f32).with_y(0.0);
    let distance: f32 = (0..legs).map(|leg| over_floor(leg).distance(over_floor(leg + 1))).sum();
    if times[last] > 0.0 { distance / times[last] as f32 } else { 0.0 }
}
