//! The pin that keeps a foot from sliding, however many steps a clip has.

use glam::Vec3;

use super::adjustment::{Adjustment, Fixing};
use super::curve::{Change, Curve};
use crate::body::contacts::{Cure, Footprints};
use crate::body::timeline::Timeline;
use crate::scene::{ClipId, Frame, Moment, Scene, Staging};

/// In heights: a shorter drag is a shuffle, and is left.
const SHORTEST_DRAG: f32 = 0.03;
/// Each is for the drags that those before it have left.
const CURES: [Cure; 4] = [Cure::Natural, Cure::Step(1.0), Cure::Step(1.5), Cure::Step(2.0)];

impl Scene {
    /// Where the feet go in each frame of a clip. `pose` is given the frame's place among [`frame_times`].
    ///
    /// [`frame_times`]: crate::scene::SceneClip::frame_times
    pub(crate) fn footprints(&self, id: ClipId, pose: impl Fn(usize, &mut Frame)) -> Footprints {
        let mut prints = Footprints::new(&self.character, self.scale(), self.floor());
        let mut frame = Frame::default();
        for step in 0..self.clips[id].frame_times().len() {
            pose(step, &mut frame);
            prints.add(&frame.world, self.floor_scroll(frame.moment, frame.moment.time));
        }
        prints
    }

    /// The changes that hold a leg's foot still wherever it bears the body, and lift it wherever else it would drag.
    pub(super) fn stepping(&self, leg: usize, id: ClipId) -> Curve {
        let clip = &self.clips[id];
        let times = clip.frame_times();
        let rounded: Vec<f32> = times.iter().map(|&time| time as f32).collect();
        let timeline = Timeline { times: &rounded, is_loop: times.len() > 2 && clip.is_closed() };
        let bone = self.anatomy().legs[leg].limb.last();
        let moment = |step: usize| Moment::during(id, times[step]);
        let change = |step: usize, shift: Vec3| self.fix_axes(moment(step)).to_own(Change::moving(shift));

        let mut shifts = vec![Vec3::ZERO; times.len()];
        for cure in CURES {
            let prints = self.footprints(id, |step, frame| {
                let trials = &[Adjustment { bone, change: change(step, shifts[step]), is_of_whole_body: false }];
                let staging = Staging { fixing: Fixing { trials, leaves_out_pins: true }, ..Staging::default() };
                self.evaluate_staged(moment(step), staging, frame, |_, _| {});
            });
            let drags = prints.faults(leg, timeline, SHORTEST_DRAG * self.anatomy().height * self.scale());
            if drags.is_empty() {
                break;
            }
            for (shift, further) in shifts.iter_mut().zip(prints.cure(leg, &drags, cure, timeline)) {
                *shift += further;
            }
        }
        let key = |(step, &shift): (usize, &Vec3)| (clip.frame_at(times[step]), change(step, shift));
        Curve::new(shifts.iter().enumerate().map(key))
    }
}
