//! The last step of an evaluation: each prop's own pose.

use std::sync::Arc;

use glam::Affine3A;

use super::plays::Player;
use super::points::Carrier;
use crate::props::PropPose;
use crate::scene::{ClipId, Frame, PropId, SAME_TIME, Scene};

impl Scene {
    /// Whether a prop's own parts move in any clip.
    pub(crate) fn moves_parts_of(&self, prop: PropId) -> bool {
        self.clip_ids().any(|clip| self.props[prop].moves_parts_in(clip))
    }

    /// The times at which a clip, its springs or a prop that plays along with it can do something new, in rising order.
    pub(crate) fn sample_times_with_props(&self, clip: ClipId) -> Vec<f32> {
        let mut times = self.clips[clip].sample_times();
        let of_props = self.props.iter().flat_map(|prop| prop.plays.key_times(&prop.model, self, clip));
        for key in of_props.chain(self.spring_times(clip)).map(|key| key as f32) {
            let place = times.partition_point(|&time| time < key - SAME_TIME);
            if place > 0 && times.get(place).is_some_and(|&next| next > key + SAME_TIME) {
                times.insert(place, key);
            }
        }
        times
    }

    /// Gives each of a frame's placed props its own pose, and takes what hangs from its bones along.
    #[inline]
    pub(in crate::scene) fn pose_props(&self, frame: &mut Frame) {
        frame.prop_poses.truncate(self.props.len());
        for (id, prop) in PropId::enumerate(&self.props) {
            if let Some(Carrier { prop: carrier, point }) = prop.carrier {
                let socket = self.props[carrier].points[point].as_socket(frame, carrier);
                frame.props[id].world = socket * prop.socket_from_pivot * Affine3A::from_translation(-prop.pivot);
            }
            if frame.prop_poses.len() == id.index() {
                frame.prop_poses.push(prop.rest.clone());
            }
            let slot = &mut frame.prop_poses[id];
            let Some(clip) = frame.moment.clip_id().filter(|&clip| prop.moves_parts_in(clip)) else {
                // The threads of a crowd would wait for each other to count the references.
                if !Arc::ptr_eq(slot, &prop.rest) {
                    *slot = prop.rest.clone();
                }
                continue;
            };
            let own = PropPose::to_change(slot, &prop.rest);
            let spare = &mut frame.scratch.poses;
            let mut player = Player { plays: &prop.plays, model: &prop.model, scene: self, spare };
            player.sample(clip, frame.moment.time, &mut own.pose);
            own.update();
            if prop.grabs.moves_in(clip) && !frame.is_probe && !self.document.as_authored {
                self.hand_parts_over(id, frame);
            }
        }
    }
}
