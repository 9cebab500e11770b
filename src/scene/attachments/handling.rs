//! Puts a prop's parts in the hand that has grabbed them.

use std::sync::OnceLock;

use glam::{Affine3A, Mat3, Vec3};

use super::Context;
use super::grabs::Grab;
use crate::asset::NodeId;
use crate::base::diagnostic::{Error, Result};
use crate::base::math::{Transform, inverse};
use crate::props::drawing::{self, Archery, HandSample};
use crate::props::{MovingPart, PropPose};
use crate::scene::{ClipId, Frame, Moment, PropId, Scene};

/// In seconds from a moment: a hand that has a part at any of these times is at it.
const AROUND_A_GRAB: [f64; 5] = [-0.3, -0.15, 0.0, 0.15, 0.3];

impl Scene {
    /// Changes a prop's pose in a frame, which has been played and is not shared.
    pub(super) fn hand_parts_over(&self, id: PropId, frame: &mut Frame) {
        let prop = &self.props[id];
        let moment = frame.moment;
        let Some((clip, prop_from_world)) = moment.clip_id().zip(inverse(frame.props[id].world)) else { return };
        for grab in prop.grabs.all.iter() {
            let share = grab.share(&self.clips, clip, moment.time, &|| self.grabbed_spans(id, grab));
            if share == 0.0 {
                continue;
            }
            let palm = grab.palms[usize::from(moment.mirror)];
            let node = grab.part.node;
            let own = PropPose::to_change(&mut frame.prop_poses[id], &prop.rest);
            let wanted = match grab.part.string {
                Some(string) => {
                    let pull = prop_from_world.transform_point3(palm.position(&frame.world)) - string.nock;
                    // A string cannot be pushed.
                    let pull = pull - string.back * pull.dot(string.back).min(0.0);
                    Affine3A::from_translation(pull) * prop.rest.world.nodes[node]
                }
                None => prop_from_world * frame.world.nodes[palm.node] * self.seat(id, grab, moment.mirror),
            };
            let Some(parent_from_prop) = inverse(own.world.above(&prop.model.asset, node)) else { continue };
            own.pose.set(node, own.pose.get(node).lerp(Transform::from_affine(parent_from_prop * wanted), share));
            own.update();
        }
    }

    /// The bones of the hands that have a part of a prop, are about to take one, or have just let one go.
    pub(crate) fn hands_at_parts(&self, id: PropId, moment: Moment) -> impl Iterator<Item = NodeId> {
        let grabs = &self.props[id].grabs;
        let clip = moment.clip_id().filter(|&clip| grabs.moves_in(clip));
        let is_near = move |grab: &&Grab| {
            let spans = || self.grabbed_spans(id, grab);
            let has_it = |clip, later: f64| grab.share(&self.clips, clip, moment.time + later, &spans) > 0.0;
            clip.is_some_and(|clip| AROUND_A_GRAB.into_iter().any(|later| has_it(clip, later)))
        };
        grabs.all.iter().filter(is_near).map(move |grab| grab.palms[usize::from(moment.mirror)].node)
    }

    /// The times of a grab's own clip at which the hand has the part.
    pub(crate) fn grabbed_spans<'a>(&self, prop: PropId, grab: &'a Grab) -> &'a [[f64; 2]] {
        kept(&grab.spans, || self.find_draws(prop, grab)).as_slice()
    }

    /// The frames between which the other hand seems to have a part: where it comes nearest to it before and after it
    /// is farthest away.
    pub(crate) fn likely_grab(&self, prop: PropId, id: ClipId, part: MovingPart) -> Result<[f64; 2]> {
        let clip = &self.clips[id];
        let context = Context {
            document: &self.outfit.document,
            character: &self.character,
            clips: &self.clips,
            sockets: &self.sockets,
        };
        let palm = context.grab(id, part, self.props[prop].socket)?.palms[0];
        let distance = |number: f64| {
            let frame = self.probe(Moment::during(id, clip.time_of(number)));
            (
                number,
                frame.props[prop].world.transform_point3(part.bounds.centre()).distance(palm.position(&frame.world)),
            )
        };
        let distances: Vec<(f64, f32)> = clip.whole_frames().map(distance).collect();
        let nearest = |frames: &[(f64, f32)]| frames.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1));
        // The hand starts and ends on the gun, which may be farther from the part than where it takes it.
        let around = |place: usize| {
            let (before, after) = distances.split_at(place);
            let ends = [nearest(before)?, nearest(&after[1..])?];
            Some((distances[place].1 - ends[0].1.max(ends[1].1), ends.map(|(number, _)| number)))
        };
        let best = (0..distances.len()).filter_map(around).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, frames)| frames).ok_or_else(|| Error::new(format!("clip `{}` is too short for that", clip.name)))
    }

    pub(in crate::scene) fn probe(&self, moment: Moment) -> Frame {
        let mut frame = Frame { is_probe: true, ..Frame::default() };
        self.evaluate_into(moment, &mut frame);
        frame
    }

    /// The part stays as it lay to the hand when that took it, less any gap between them.
    fn seat(&self, prop: PropId, grab: &Grab, mirrored: bool) -> Affine3A {
        let side = usize::from(mirrored);
        *kept(&grab.seats[side], || {
            let taken = self.grabbed_spans(prop, grab).first().map_or(0.0, |span| span[0]);
            let frame = self.probe(Moment::during(grab.clip, taken).mirrored(mirrored));
            let node = grab.part.node;
            // The prop's own clip may have dropped the part already.
            let rest = &self.props[prop].rest;
            let above = frame.prop_poses[prop].world.above(&rest.model().asset, node);
            let world_from_part = frame.props[prop].world * above * rest.pose.get(node).to_affine();
            let world_from_rest = world_from_part * inverse(rest.world.nodes[node]).unwrap_or_default();
            let palm = grab.palms[side].position(&frame.world);
            let seen = inverse(world_from_rest).unwrap_or_default().transform_point3(palm);
            let nearest = world_from_rest.transform_point3(seen.clamp(grab.part.bounds.min, grab.part.bounds.max));
            let hand_from_world = inverse(frame.world.nodes[grab.palms[side].node]).unwrap_or_default();
            hand_from_world * Affine3A::from_translation(palm - nearest) * world_from_part
        })
    }

    fn find_draws(&self, prop: PropId, grab: &Grab) -> Vec<[f64; 2]> {
        let clip = &self.clips[grab.clip];
        let archery = grab.archery.or_else(|| Archery::of(&self.purpose(grab.clip)));
        let Some((string, archery)) = grab.part.string.zip(archery) else { return Vec::new() };
        let (x, y) = string.back.any_orthonormal_pair();
        let axes = Mat3::from_cols(x, y, string.back).transpose() / string.length;
        let moment = Moment::during(grab.clip, 0.0);
        let sample = |step: usize| {
            let time = clip.time_at_step(step);
            let frame = self.probe(moment.at(time));
            let prop_from_world = inverse(frame.props[prop].world).unwrap_or_default();
            let palm: Vec3 = prop_from_world.transform_point3(grab.palms[0].position(&frame.world));
            HandSample { time, place: axes * (palm - string.nock) }
        };
        let path: Vec<HandSample> = (0..=clip.steps()).map(sample).collect();
        let events = self.events(moment).into_iter().filter(|event| Archery::is_release(&event.name));
        let meant = self.first_draw(prop, grab.clip);
        let release = meant.filter(|draw| draw.is_loosed).map(|draw| draw.span[1]);
        let releases: Vec<f64> = events.map(|event| event.time).chain(release).collect();
        let spans = drawing::draws(meant.map_or(&path, |draw| draw.since_it_nears(&path)), archery, &releases);
        if spans.is_empty() { meant.and_then(|draw| draw.out_of_reach(&path)).into_iter().collect() } else { spans }
    }
}

/// Works a value out without holding the lock, since a thread that waits for others meanwhile takes on their jobs.
pub(in crate::scene) fn kept<T>(cell: &OnceLock<T>, work: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = work();
        cell.get_or_init(|| value)
    })
}
