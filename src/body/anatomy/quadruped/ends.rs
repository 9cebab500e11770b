//! Which end of an animal is its front.

use glam::Vec2;

use super::legs::LegBones;
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::Bounds;
use crate::body::anatomy::skeleton::Skeleton;
use crate::body::anatomy::survey::Survey;
use crate::body::anatomy::{frames, names};

/// What each sign is worth at most. The survey's own front has the sides' names and the habit of +Z behind it.
const NAMES: f32 = 10.0;
const PAWS: f32 = 2.0;
const BULK: f32 = 2.0;
const FORKS: f32 = 1.5;
const HEIGHT: f32 = 0.5;
const STEPS: f32 = 4.0;
const PARENTAGE: f32 = 1.5;
const AS_SURVEYED: f32 = 1.25;
/// In parts of the height of the legs: paws that point this far, and an end that is this much higher, count in full.
const PLAIN_PAW: f32 = 0.05;
const PLAIN_RISE: f32 = 0.3;
/// In parts of that height: a bare bone that is lower is an IK target of a foot, and no part of a head or a tail.
const HIGHEST_MARKER: f32 = 0.2;
/// In parts of that height: feet that rise and fall less than this make no steps.
const LOWEST_STEP: f32 = 0.02;
/// How many frames of how many clips are looked at for steps.
const FRAMES_SEEN: usize = 24;
const CLIPS_SEEN: usize = 16;

/// What lies beyond one pair of legs.
struct End {
    bones: Vec<NodeId>,
    bounds: Bounds,
}

/// Whether the animal faces the survey's -Z.
pub(super) fn is_reversed(skeleton: &Skeleton, survey: &Survey, legs: &[LegBones; 4]) -> bool {
    let asset = survey.asset;
    let middle = |pair: &[LegBones]| survey.position(pair[0].top()).midpoint(survey.position(pair[1].top()));
    let [front, back] = [middle(&legs[..2]), middle(&legs[2..])];
    let height = front.y.midpoint(back.y);
    let own_bounds =
        |bone: NodeId| if skeleton.has_mesh { survey.skin_bounds[bone] } else { Bounds::of([survey.position(bone)]) };
    let is_apart_from = |bone: NodeId, leg: &LegBones| {
        leg.foot.into_iter().chain([leg.first()]).all(|top| !asset.is_within(bone, top) && !asset.is_within(top, bone))
    };
    let end = |is_beyond: &dyn Fn(f32) -> bool| {
        let mut bones = skeleton.bones.clone();
        bones.retain(|&bone| {
            let is_free = survey.is_bone[bone] && legs.iter().all(|leg| is_apart_from(bone, leg));
            let is_marker = !skeleton.has_mesh && survey.position(bone).y < HIGHEST_MARKER * height;
            is_free && !is_marker && !own_bounds(bone).is_empty() && is_beyond(own_bounds(bone).centre().z)
        });
        End { bounds: bones.iter().map(|&bone| own_bounds(bone)).fold(Bounds::EMPTY, Bounds::union), bones }
    };
    let ends = [end(&|ahead| ahead > front.z), end(&|ahead| ahead < back.z)];
    // From -1 to 1: how much more the first end has of something than the second.
    let more_ahead = |measure: &dyn Fn(&End) -> f32, plain: f32| {
        let [first, second] = ends.each_ref().map(|end| if end.bones.is_empty() { 0.0 } else { measure(end) });
        ((first - second) / plain).clamp(-1.0, 1.0)
    };
    let has = |end: &End, parts: &[&str]| f32::from(end.bones.iter().any(|&bone| names::is_called(asset, bone, parts)));
    let forks = |end: &End| {
        let shown_children =
            |bone: NodeId| skeleton.children[bone].iter().filter(|&&child| survey.shows(child)).count();
        f32::from(end.bones.iter().any(|&bone| shown_children(bone) > 1))
    };
    // A tail tapers, so its outermost bone moves little skin for its length.
    let bulk = |end: &End| {
        let distance = |bone: NodeId| (own_bounds(bone).centre().z - front.z.midpoint(back.z)).abs();
        let outermost = end.bones.iter().copied().max_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        outermost.map_or(0.0, |bone| own_bounds(bone).size().x + end.bounds.size().x)
    };
    let paw = |leg: &LegBones| {
        leg.foot.map_or(0.0, |foot| {
            ((survey.reach[foot].centre().z - survey.position(foot).z) / (PLAIN_PAW * height)).clamp(-1.0, 1.0)
        })
    };

    let votes = AS_SURVEYED
        + NAMES * more_ahead(&|end| has(end, names::HEAD).max(has(end, names::NECK)) - has(end, names::TAIL), 1.0)
        + STEPS * stepping(survey, legs, height)
        + PARENTAGE * parentage(skeleton, legs)
        + PAWS * legs.iter().map(paw).sum::<f32>() / legs.len() as f32
        + BULK * more_ahead(&bulk, PLAIN_RISE * height)
        + FORKS * more_ahead(&forks, 1.0)
        + HEIGHT * more_ahead(&|end| end.bounds.centre().y, PLAIN_RISE * height);
    votes < 0.0
}

/// 1 if the first pair of legs hangs from a bone below that of the second, as the chest is below the hips in most rigs.
fn parentage(skeleton: &Skeleton, legs: &[LegBones; 4]) -> f32 {
    let [front, back] = [0, 2].map(|leg| skeleton.common_ancestor(legs[leg].first(), legs[leg + 1].first()));
    let is_below = |a: NodeId, b: NodeId| f32::from(skeleton.asset.is_within(a, b));
    front.zip(back).map_or(0.0, |(front, back)| is_below(front, back) - is_below(back, front))
}

/// From -1 to 1: how plainly the feet go to the survey's front while they are lifted, and back while they are down.
fn stepping(survey: &Survey, legs: &[LegBones; 4], height: f32) -> f32 {
    let asset = survey.asset;
    let mut votes = Vec::new();
    for clip in frames::keyed_clips(asset).take(CLIPS_SEEN) {
        let world = |pose: Pose| {
            let mut world = World::default();
            world.compose(asset, &pose, survey.world.root);
            world
        };
        let worlds: Vec<World> = frames::poses(asset, clip, FRAMES_SEEN).into_iter().map(world).collect();
        for leg in legs {
            let foot = leg.foot.or(asset.children[leg.last_segment()].first().copied()).unwrap_or(leg.last_segment());
            let place =
                |world: &World| Vec2::new(world.position(foot).z - world.position(leg.top()).z, world.position(foot).y);
            let path: Vec<Vec2> = worlds.iter().map(place).collect();
            let size = Bounds::of(path.iter().map(|place| place.extend(0.0))).size();
            // A step goes round: ahead above, and back below.
            let edges = path.iter().zip(path.iter().cycle().skip(1));
            let area: f32 = edges.map(|(from, to)| (to.x - from.x) * from.y.midpoint(to.y)).sum();
            if size.x.min(size.y) > LOWEST_STEP * height {
                votes.push((2.0 * area / (size.x * size.y)).clamp(-1.0, 1.0));
            }
        }
    }
    votes.iter().sum::<f32>() / votes.len().max(legs.len()) as f32
}
