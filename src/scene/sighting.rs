//! Looking down a gun's sights.
//!
//! A game moves the arms before a camera that stays. Here the camera moves the other way, which shows the same.

use glam::{Affine3A, Mat3, Vec3};

use super::clips::generator::FirstPersonView;
use super::{Frame, Moment, PropId, Scene};
use crate::base::math::{Ray, Stretch};

/// In lengths of an arm: how far ahead of the butt a cheek rests, and the least room between the eye and the sight.
const CHEEK: f32 = 0.3;
const LEAST_RELIEF: f32 = 0.25;
/// The same: how far out a gun without a stock is held.
const HELD_OUT: [f32; 2] = [0.5, 0.85];
/// The same: how thick an upper arm is taken to be.
const ARM_RADIUS: f32 = 0.16;
/// In how many steps an arm's length of the line of sight is tried.
const ROOM_STEPS: u8 = 40;

/// How a gun's sights are brought before the first-person camera.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineUp {
    /// When they are lined up.
    pub moment: Moment,
    /// Where the camera is then.
    pub world_from_eye: Affine3A,
    /// How the arms and the gun are moved from there, in the camera's frame.
    pub offset: Affine3A,
    /// From the eye to the rear sight.
    pub relief: f32,
}

impl Scene {
    /// The gun with sights that a frame shows, one in a hand before one that is put away.
    pub(crate) fn sighted_prop(&self, frame: &Frame) -> Option<PropId> {
        let is_in_hand =
            |prop: PropId| self.anatomy().hand_of(self.asset(), frame.sockets[frame.props[prop].socket].bone).is_some();
        let sighted = self.prop_ids().filter(|&prop| frame.props[prop].shown && self.props[prop].sights.is_some());
        sighted
            .min_by_key(|&prop| (!is_in_hand(prop), !self.props[prop].sights.as_ref().is_some_and(|it| it.is_stated)))
    }

    /// Where a gun's rear and front sight are in a frame.
    pub(crate) fn sight_line(&self, frame: &Frame, prop: PropId) -> Option<[Vec3; 2]> {
        let places = self.props[prop].sights.as_ref()?.points;
        Some(places.map(|place| self.props[prop].points[place].world(frame, prop).translation.into()))
    }

    /// The line-up that holds at a moment. `None` without a camera or sights.
    pub(crate) fn line_up(&self, prop: PropId, moment: Moment) -> Option<LineUp> {
        let source = &self.props[prop];
        let sights = source.sights.as_ref()?;
        let moment = sights.reference.map_or(moment.at(0.0), |(clip, time)| moment.with_clip(Some(clip)).at(time));
        let frame = self.evaluate(moment);
        let world_from_eye = self.first_person_view(&frame)?.world_from_eye;
        let [rear, front] = self.sight_line(&frame, prop)?;
        let ahead = (front - rear).try_normalize()?;
        if let Some(stated) = sights.offset {
            let flip = Affine3A::from_scale(Vec3::new(if moment.mirror { -1.0 } else { 1.0 }, 1.0, 1.0));
            let offset = flip * stated * flip;
            let relief = (offset * world_from_eye.inverse()).transform_point3(rear).length();
            return Some(LineUp { moment, world_from_eye, offset, relief });
        }
        let arm = self.viewpoint()?.arm_length;
        let stock = source.points.iter().find(|point| point.name == "stock");
        let usual = match stock {
            Some(stock) => {
                let butt = Vec3::from(stock.world(&frame, prop).translation);
                ((rear - butt).dot(ahead) - CHEEK * arm).max(LEAST_RELIEF * arm)
            }
            None => rear.distance(world_from_eye.translation.into()).max(HELD_OUT[0] * arm).min(HELD_OUT[1] * arm),
        };
        let relief = sights
            .relief
            .unwrap_or_else(|| usual.min(self.room_behind(&frame, Ray { origin: rear, direction: -ahead }, arm)));
        // A point that was placed without a turn may have its +Y along the barrel.
        let own_up = Vec3::from(source.points[sights.points[0]].as_socket(&frame, prop).y_axis);
        let up = if own_up.dot(ahead).abs() < 0.5 { own_up } else { world_from_eye.y_axis.into() };
        let right = ahead.cross(up).normalize_or(ahead.any_orthonormal_vector());
        let axes = Mat3::from_cols(right, right.cross(ahead), -ahead);
        let world_from_aiming_eye = Affine3A::from_mat3_translation(axes, rear - ahead * relief);
        Some(LineUp { moment, world_from_eye, offset: world_from_aiming_eye.inverse() * world_from_eye, relief })
    }

    /// How far the eye can go back along a line of sight before an upper arm is in its way.
    fn room_behind(&self, frame: &Frame, back: Ray, arm: f32) -> f32 {
        let upper_arms = self.anatomy().arms.iter().filter_map(|limb| {
            Some(Stretch { low: frame.world.position(limb.upper), high: frame.world.position(limb.lower?) })
        });
        let is_in_the_way =
            |&distance: &f32| upper_arms.clone().any(|bone| bone.distance(back.at(distance)) < ARM_RADIUS * arm);
        let mut tried = (0..=ROOM_STEPS).map(|step| (LEAST_RELIEF + f32::from(step) / f32::from(ROOM_STEPS)) * arm);
        tried.find(is_in_the_way).unwrap_or(f32::INFINITY)
    }

    /// The first-person view down the sights of the gun that a frame shows, if it shows one.
    pub(crate) fn sights_view(&self, frame: &Frame) -> Option<FirstPersonView> {
        let prop = self.sighted_prop(frame)?;
        self.view_with(frame, prop, &self.line_up(prop, frame.moment)?)
    }

    /// The first-person view of a frame, after a gun's line-up. It shows both arms.
    pub(crate) fn view_with(&self, frame: &Frame, prop: PropId, line_up: &LineUp) -> Option<FirstPersonView> {
        let mut view = self.first_person_view(frame)?;
        view.world_from_eye *= line_up.offset.inverse();
        view.fov = self.props[prop].sights.as_ref()?.fov.unwrap_or(view.fov);
        for node in self.asset().node_ids().filter(|&node| !self.hidden[node]) {
            view.hidden[node] = self.viewpoint()?.hidden.iter().all(|hidden| hidden[node]);
        }
        Some(view)
    }
}
