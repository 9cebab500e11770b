//! Weighted bones that stay where they are while the part of the body that they lie in moves away.

use glam::Vec3;

use super::Finding;
use super::finding::length;
use super::rules::found;
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::diagnostic::listing;
use crate::base::math::inverse;
use crate::body::anatomy::Follower;
use crate::scene::document::check::Rule;
use crate::scene::{Frame, Moment, Scene};

/// How many moments of each clip are tried.
const TRIED_MOMENTS: usize = 24;
/// A bone that moves by less than this share of the distance to its part is not animated.
const STILL: f32 = 0.05;

/// The farthest that a bone gets from its part in one clip.
struct Parting {
    follower: Follower,
    moment: Moment,
    metres: f32,
    place: Vec3,
    /// How far the bone moves by keys of its own.
    own_motion: f32,
}

/// One finding for all such bones, at the moment of these clips at which one is farthest away, if that is over `least`.
pub(super) fn find(scene: &Scene, clips: &[Moment], least: f32) -> Option<Finding> {
    let asset = scene.asset();
    // A clip may well turn a wrist, and leave a thumb that hangs beside it.
    let counts = |follower: &Follower| follower.is_weighted && !scene.anatomy().is_beside_wrist(follower.bone);
    let followers: Vec<Follower> = scene.anatomy().followers.iter().copied().filter(counts).collect();
    if followers.is_empty() {
        return None;
    }
    let mut partings: Vec<Parting> = clips.iter().flat_map(|&clip| partings(scene, &followers, clip)).collect();
    partings.retain(|parting| parting.metres > least && parting.own_motion < STILL * parting.metres);
    let worst = partings.iter().max_by(|a, b| a.metres.total_cmp(&b.metres))?;
    let is_other = |other: &&Follower| **other != worst.follower && partings.iter().any(|it| it.follower == **other);
    let others: Vec<&str> = followers.iter().filter(is_other).map(|other| asset.label(other.bone)).collect();

    let [bone, leader] = [worst.follower.bone, worst.follower.leader].map(|bone| asset.label(bone));
    let mut message = format!(
        "`{bone}` lies in `{leader}` but neither hangs from it nor is keyed, so its skin is left {} behind",
        length(worst.metres)
    );
    if !others.is_empty() {
        message += &format!("; so too {}", listing(&others, 120));
    }
    let finding = found(Rule::BoneLeftBehind, bone, message).at(scene, worst.moment, worst.place);
    Some(Finding { metres: Some(worst.metres), ..finding })
}

/// Only the joints are measured, since a foot that is planted by IK rightly does not turn with its shin.
fn partings(scene: &Scene, followers: &[Follower], start: Moment) -> Vec<Parting> {
    let Some(clip) = start.clip_id().map(|clip| &scene.clips[clip]) else { return Vec::new() };
    let asset = scene.asset();
    let standing = &scene.anatomy().world;
    let rest = scene.evaluate(Moment::default());
    let unparted =
        |&follower: &Follower| Parting { follower, moment: start, metres: 0.0, place: Vec3::ZERO, own_motion: 0.0 };
    let mut partings: Vec<Parting> = followers.iter().map(unparted).collect();
    let mut frame = Frame::default();
    for step in (0..=clip.steps()).step_by(clip.steps() / TRIED_MOMENTS + 1) {
        scene.evaluate_into(start.at(clip.time_at_step(step)), &mut frame);
        for parting in &mut partings {
            let Follower { bone, leader, .. } = parting.follower;
            let carried = |from: &World, carrier: NodeId| {
                let moved = frame.nodes()[carrier] * inverse(from.nodes[carrier]).unwrap_or_default();
                moved.transform_point3(from.position(bone))
            };
            let common = asset.lineage(bone).find(|&above| asset.is_within(leader, above));
            let unkeyed = common.map_or(rest.world.position(bone), |common| carried(&rest.world, common));
            let place = frame.world.position(bone);
            parting.own_motion = parting.own_motion.max(place.distance(unkeyed));
            let metres = place.distance(carried(standing, leader));
            if metres > parting.metres {
                *parting = Parting { moment: frame.moment, metres, place, ..*parting };
            }
        }
    }
    partings
}
