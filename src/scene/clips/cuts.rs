//! Help with cutting a take: how far apart two poses are, and where one motion ends and the next begins.

use glam::{Affine3A, Vec3};

use super::loops::LoopFinder;
use super::path::{FAR_START, LEAST_TRAVEL};
use super::scratch::Scratch;
use crate::anim::Pose;
use crate::anim::compose::model_world;
use crate::asset::NodeId;
use crate::scene::{ClipId, Frame, Moment, Scene};

/// A step is a jump if it is this many times its neighbours, and this share of the character's size.
const JUMP_RATIO: f32 = 2.2;
const SMALLEST_JUMP: f32 = 0.004;
/// A hold is this many steps that each move less than this share of the character's size.
const SHORTEST_HOLD: usize = 6;
const STILLNESS: f32 = 2e-5;
const SHORTEST_CUT: usize = 3;
/// The lengths of a cycle, and how many of its steps must come again.
const CYCLES: std::ops::RangeInclusive<usize> = 6..=600;
const NEARLY_ALL: f64 = 0.9;
const ECHO: usize = 10;
/// An opening pose is stray if it is this share of the height from the next, and lasts no more frames than so many.
const STRAY_POSE: f32 = 0.1;
const LONGEST_OPENING: usize = 10;
/// The cosines within which a direction is straight ahead, and more forwards than sideways.
const AHEAD: f32 = 0.9995;
const FORWARDS: f32 = 0.7;
const MOST_FRAMES: usize = 200_000;

impl Scene {
    /// The bone that is farthest from itself between two times of a clip, and how far. Travel along the floor is ignored.
    pub(crate) fn pose_gap(&self, clip: ClipId, times: [f64; 2]) -> Option<(NodeId, f32)> {
        let [from, to] = times.map(|time| self.evaluate(Moment::during(clip, time)));
        let travel = self
            .anatomy()
            .trunk
            .hips
            .map_or(Vec3::ZERO, |body| (to.world.position(body) - from.world.position(body)).with_y(0.0));
        let bones = self.anatomy().trunk.hips.map_or(&[][..], |body| self.asset().subtree(body));
        let gaps =
            bones.iter().map(|&bone| (bone, to.world.position(bone).distance(from.world.position(bone) + travel)));
        gaps.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Ranges of frames that are likely to be separate motions, found from pose jumps and holds. A take with
    /// neither gives the cycles that it repeats, or else the stretches that come nearest to a loop.
    pub(crate) fn suggest_cuts(&self, take: ClipId) -> Vec<[f64; 2]> {
        let clip = &self.clips[take];
        let whole = [clip.frame_at(0.0), clip.frame_at(clip.duration)];
        let parts = self.separate_motions(take);
        // A capture often opens with one frame of a T-pose, and cutting that off separates nothing.
        let stretch = match parts[..] {
            [] => whole,
            [only @ [first, last]] if last - first > NEARLY_ALL * (whole[1] - whole[0]) && only != whole => only,
            _ => return parts,
        };
        let loops = LoopFinder::new(self, take).suggest(stretch);
        if loops.is_empty() { parts } else { loops }
    }

    /// How many frames of a stray pose, such as a T, a clip opens with.
    pub(crate) fn stray_opening(&self, id: ClipId) -> usize {
        let clip = &self.clips[id];
        let step =
            |to: usize| self.pose_gap(id, [to - 1, to].map(|step| clip.time_at_step(step))).map_or(0.0, |(_, gap)| gap);
        let least = STRAY_POSE * self.anatomy().height * self.scale();
        let is_jump = |&to: &usize| step(to) > least.max(2.0 * JUMP_RATIO * step(to + 1).max(step(to + 2)));
        (1..clip.steps().saturating_sub(2).min(LONGEST_OPENING + 1)).rfind(is_jump).unwrap_or(0)
    }

    /// Whether the body travels in some frames of a take, and does not do so from the origin to the front. A step back or
    /// to the side that sets out facing the front is as it is meant to be.
    pub(crate) fn strays(&self, take: ClipId, frames: [f64; 2]) -> bool {
        let anatomy = self.anatomy();
        let Some(hips) = anatomy.trunk.hips else { return false };
        let clip = &self.clips[take];
        let in_model = |frame: f64| {
            let mut pose = Pose::default();
            clip.sample(self.asset(), &self.clips, clip.time_of(frame), &mut pose, &mut Scratch::default());
            model_world(self.asset(), &pose).nodes[hips]
        };
        let [start, end] = frames.map(in_model);
        let standing = anatomy.world.nodes[hips];
        let level =
            |from: Affine3A, to: Affine3A| Vec3::from(to.translation - from.translation).reject_from(anatomy.up);
        let travel = level(start, end);
        let faces =
            (start * standing.inverse()).transform_vector3(anatomy.left()).cross(anatomy.up).normalize_or_zero();
        let way = travel.normalize_or_zero();
        let is_astray = level(standing, start).length() > FAR_START * anatomy.height
            || way.dot(anatomy.facing) < AHEAD && (faces.dot(way) > FORWARDS || faces.dot(anatomy.facing) < FORWARDS);
        travel.length() > LEAST_TRAVEL * anatomy.height && is_astray
    }

    fn separate_motions(&self, take: ClipId) -> Vec<[f64; 2]> {
        let clip = &self.clips[take];
        let first = (clip.frame_at(0.0) - 0.02).ceil();
        let last = (clip.frame_at(clip.duration) + 0.02).floor();
        let is_bone = self.asset().bones();
        let mut frame = Frame::default();
        let mut previous = Vec::<Vec3>::new();
        let mut steps = Vec::new();
        let mut size = 0.0_f32;
        for number in (0..MOST_FRAMES).map(|step| first + step as f64).take_while(|&number| number <= last) {
            self.evaluate_into(Moment::during(take, clip.time_of(number)), &mut frame);
            let bones = frame.nodes().iter().zip(&is_bone).filter(|(_, is_bone)| **is_bone);
            let positions: Vec<Vec3> = bones.map(|(world, _)| world.translation.into()).collect();
            let moved: f32 = positions.iter().zip(&previous).map(|(now, before)| now.distance(*before)).sum();
            steps.extend((!previous.is_empty()).then(|| moved / previous.len() as f32));
            size = size.max(crate::base::math::Bounds::of(positions.iter().copied()).size().y);
            previous = positions;
        }
        let is_break = |step: usize| {
            let around = [step.wrapping_sub(1), step + 1].map(|other| steps.get(other).copied().unwrap_or(0.0));
            let is_jump = steps[step] > SMALLEST_JUMP * size && steps[step] > JUMP_RATIO * around[0].max(around[1]);
            let is_still = |run: &[f32]| run.iter().all(|&moved| moved <= STILLNESS * size);
            is_jump
                || steps[step.saturating_sub(SHORTEST_HOLD - 1)..(step + SHORTEST_HOLD).min(steps.len())]
                    .windows(SHORTEST_HOLD)
                    .any(is_still)
        };
        if !(0..steps.len()).any(is_break) {
            let closes = |ends: [usize; 2]| {
                let gap = self.pose_gap(take, ends.map(|step| clip.time_of(first + step as f64)));
                gap.is_some_and(|(_, gap)| gap < SMALLEST_JUMP * size)
            };
            return cycles(&steps, closes).into_iter().map(|ends| ends.map(|step| first + step as f64)).collect();
        }
        let numbers: Vec<usize> = (0..steps.len()).collect();
        let runs = numbers.split(|&step| is_break(step)).filter(|run| run.len() >= SHORTEST_CUT);
        runs.map(|run| [first + run[0] as f64, first + (run[0] + run.len()) as f64]).collect()
    }
}

/// The first round of each motion that repeats, given how far each frame moves. `closes` compares two frames' poses.
fn cycles(steps: &[f32], closes: impl Fn([usize; 2]) -> bool) -> Vec<[usize; 2]> {
    let are_alike = |(a, b): (&f32, &f32)| (a - b).abs() <= 0.02 * a.max(*b);
    let echoed = |start: usize, length: usize| {
        steps[start..].iter().zip(steps.iter().skip(start + length)).take_while(|&pair| are_alike(pair))
    };
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(opening) = steps.get(start..start + ECHO) {
        // Steady travel is like itself at any distance.
        let is_steady = opening.iter().all(|step| are_alike((step, &opening[0])));
        let repeats =
            |&length: &usize| echoed(start, length).nth(ECHO - 1).is_some() && closes([start, start + length]);
        let length = CYCLES.take_while(|_| !is_steady).find(repeats);
        found.extend(length.map(|length| [start, start + length]));
        start += length.map_or(1, |length| length + echoed(start, length).count());
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::ClipOrigin;

    #[test]
    fn suggestions_find_the_parts_that_the_demo_take_was_made_from() {
        let scene = Scene::open("demo:take").unwrap();
        let parts = scene.clips.iter().filter(|clip| matches!(clip.origin, ClipOrigin::Cut { .. }));
        let expected: Vec<_> = parts.map(|clip| [0.0, clip.duration].map(|time| clip.frame_at(time).round())).collect();
        assert_eq!(scene.suggest_cuts(ClipId::new(0)), expected);
    }

    #[test]
    fn a_dance_that_never_repeats_exactly_gives_the_stretches_that_nearly_loop() {
        use crate::asset::{Asset, Clip, Interpolation, Node, NodeId, Parts, Property, Track};
        use crate::base::math::Transform;

        // A hand that swings with a period of 40 frames, and a wobble that never keeps time with it.
        let place = |frame: u16| {
            let [swing, wobble] = [40.0, 17.3].map(|period| std::f32::consts::TAU * f32::from(frame) / period);
            [0.5 * swing.sin(), 0.5 + 0.3 * swing.cos(), 0.03 * wobble.sin()]
        };
        let track = Track {
            node: NodeId::new(1),
            property: Property::Translation,
            interpolation: Interpolation::Linear,
            times: (0..=200_u16).map(|frame| f32::from(frame) / 30.0).collect(),
            values: (0..=200).flat_map(place).collect(),
        };
        let clip = Clip { name: "dance".into(), start: 0.0, duration: 200.0 / 30.0, tracks: vec![track] };
        let up = Transform { translation: Vec3::Y, ..Transform::IDENTITY };
        let hips = Some(NodeId::new(0));
        let nodes = vec![Node::new("hips", None, up), Node::new("hand", hips, up), Node::new("head", hips, up)];
        let asset = Asset::new(Parts { nodes, clips: vec![clip.into()], ..Parts::default() }).unwrap();
        let mut library = crate::scene::Library::default();
        library.insert(crate::anim::model::Model::new("dance.glb".as_ref(), asset));
        let scene =
            Scene::resolve(&crate::scene::document::Document::of_model("dance.glb".as_ref()), &mut library).unwrap();
        let loops = scene.suggest_cuts(ClipId::new(0));
        assert!(!loops.is_empty() && loops.iter().all(|[first, last]| (last - first) % 40.0 == 0.0), "{loops:?}");
    }

    #[test]
    fn a_take_without_breaks_gives_one_round_of_each_cycle() {
        let round = |length: usize| (0..length).map(move |step| 1.0 + step as f32 * length as f32);
        let steps: Vec<f32> = [500.0; 15].into_iter().chain([12, 12, 12, 17, 17].into_iter().flat_map(round)).collect();
        // Every round opens with the same step, so the first cycle's echo runs one step into the second.
        assert_eq!(cycles(&steps, |_| true), [[15, 27], [52, 69]]);
        assert!(cycles(&steps, |_| false).is_empty());
    }

    #[test]
    fn a_loop_has_no_gap_and_half_a_loop_has_one() {
        let scene = Scene::open("demo:hero").unwrap();
        let walk = scene.clip_named("walk").unwrap();
        let gap = |share: f64| scene.pose_gap(walk, [0.0, scene.clips[walk].duration * share]).unwrap().1;
        assert!(gap(1.0) < 1e-3 && gap(0.5) > 0.2, "{} {}", gap(1.0), gap(0.5));
    }
}
