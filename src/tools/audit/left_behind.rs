//! Weighted bones that stay where they are while the part of the body that they lie in moves away.

use glam::{Affine3A, Vec3};

use super::finding::length;
use super::{Finding, found};
use crate::asset::NodeId;
use crate::base::diagnostic::listing;
use crate::base::math::{Bounds, inverse};
use crate::body::anatomy::Follower;
use crate::scene::document::check::Rule;
use crate::scene::{Frame, Moment, Scene};

/// How many moments of each clip are tried.
const TRIED_MOMENTS: usize = 24;
/// A bone that moves by less than this share of the distance to its part is not animated.
const STILL: f32 = 0.05;

/// A follower, and the box around its skin on the standing body.
struct Watched {
    bone: NodeId,
    leader: NodeId,
    /// The lowest node that both hang from.
    common: Option<NodeId>,
    corners: [Vec3; 8],
}

/// How far a bone gets from its part in one clip.
struct Parting {
    bone: NodeId,
    leader: NodeId,
    moment: Moment,
    metres: f32,
    place: Vec3,
}

/// One finding for all such bones, at the moment of these clips at which one is farthest away, if that is over `least`.
pub(super) fn find(scene: &Scene, clips: &[Moment], least: f32) -> Option<Finding> {
    let asset = scene.asset();
    let anatomy = scene.anatomy();
    let watch = |&Follower { bone, leader, .. }: &Follower| {
        let skin = anatomy.skin_points(bone).iter().copied().chain([anatomy.world.position(bone)]);
        let common = asset.lineage(bone).find(|&above| asset.is_within(leader, above));
        Watched { bone, leader, common, corners: Bounds::of(skin).corners() }
    };
    let watched: Vec<Watched> = anatomy.followers.iter().filter(|it| it.is_weighted).map(watch).collect();
    if watched.is_empty() {
        return None;
    }
    let mut partings: Vec<Parting> = clips.iter().flat_map(|&clip| partings(scene, &watched, clip)).collect();
    partings.retain(|parting| parting.metres > least);
    let worst = partings.iter().max_by(|a, b| a.metres.total_cmp(&b.metres))?;
    let is_other = |bone: &NodeId| *bone != worst.bone && partings.iter().any(|parting| parting.bone == *bone);
    let others: Vec<&str> = watched.iter().map(|it| it.bone).filter(is_other).map(|bone| asset.label(bone)).collect();

    let [bone, leader] = [worst.bone, worst.leader].map(|bone| asset.label(bone));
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

/// The farthest that each bone gets from its part in a clip, unless it has a motion of its own there.
fn partings(scene: &Scene, watched: &[Watched], start: Moment) -> Vec<Parting> {
    let Some(clip) = start.clip_id().map(|clip| &scene.clips[clip]) else { return Vec::new() };
    let standing = &scene.anatomy().world;
    let mut farthest: Vec<Parting> = watched
        .iter()
        .map(|it| Parting { bone: it.bone, leader: it.leader, moment: start, metres: 0.0, place: Vec3::ZERO })
        .collect();
    let mut own_motion = vec![0.0_f32; watched.len()];
    let rest = scene.evaluate(Moment::default());
    let mut frame = Frame::default();
    for step in (0..=clip.steps()).step_by(clip.steps() / TRIED_MOMENTS + 1) {
        scene.evaluate_into(start.at(clip.time_at_step(step)), &mut frame);
        for ((watched, farthest), own_motion) in watched.iter().zip(&mut farthest).zip(&mut own_motion) {
            let moved =
                |frame: &Frame, node: NodeId| frame.nodes()[node] * inverse(standing.nodes[node]).unwrap_or_default();
            let with_bone = moved(&frame, watched.bone);
            let apart = |other: Affine3A| {
                let distance =
                    |corner: &Vec3| with_bone.transform_point3(*corner).distance(other.transform_point3(*corner));
                watched.corners.iter().map(distance).fold(0.0, f32::max)
            };
            let since_rest = |node: NodeId| frame.nodes()[node] * inverse(rest.nodes()[node]).unwrap_or_default();
            let unkeyed = watched.common.map_or(Affine3A::IDENTITY, since_rest) * moved(&rest, watched.bone);
            *own_motion = own_motion.max(apart(unkeyed));
            let metres = apart(moved(&frame, watched.leader));
            if metres > farthest.metres {
                *farthest =
                    Parting { moment: frame.moment, metres, place: frame.world.position(watched.bone), ..*farthest };
            }
        }
    }
    farthest.into_iter().zip(own_motion).filter(|(it, own)| *own < STILL * it.metres).map(|(it, _)| it).collect()
}
