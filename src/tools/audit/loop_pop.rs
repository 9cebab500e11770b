//! A loop whose end misses its start.

use glam::{Affine3A, Vec3};

use super::Finding;
use super::clip_kinds::{loops, travels};
use super::fault::Fault;
use super::finding::length;
use super::point_cloud::PointCloud;
use super::rules::threshold;
use crate::asset::NodeId;
use crate::base::math::inverse;
use crate::picture::view::Evidence;
use crate::scene::document::check::Rule;
use crate::scene::{Frame, Moment, Scene};

/// The step from the last frame to the first may be this many times an ordinary one.
const LONGEST_STEP: f32 = 1.25;
/// A jump below this share of the fastest point's step is lost in the move.
const MASKED: f32 = 0.25;

/// How far the last frame of a looping clip is from its first, where that is more than one ordinary step.
pub(super) fn find(scene: &Scene, body: &PointCloud, moment: Moment, times: &[f64]) -> Option<Finding> {
    let rule = Rule::LoopPop;
    let clip = moment.clip_id().filter(|&clip| loops(scene, clip))?;
    let moment = Moment { in_place: moment.in_place || travels(scene, body, clip), ..moment };
    let (&[first, second, ..], &[.., before, last]) = (times, times) else { return None };
    let frames = [first, second, before, last].map(|time| scene.evaluate(moment.at(time)));
    let [start, next, previous, end] = frames.each_ref().map(|frame| body.points(scene, frame));
    // Some loops repeat their first frame at the end, and some stop one step short of it.
    let excess = |point: usize| {
        let gap = start[point] - end[point];
        let leaving = next[point] - start[point];
        let arriving = if times.len() > 2 { end[point] - previous[point] } else { Vec3::ZERO };
        let step = if gap.dot(arriving + leaving) > 0.0 { arriving.length().max(leaving.length()) } else { 0.0 };
        gap.length() - LONGEST_STEP * step.max(arriving.length().min(leaving.length()))
    };
    let point = (0..start.len()).max_by(|&a, &b| excess(a).total_cmp(&excess(b)))?;
    let fastest = |from: &[Vec3], to: &[Vec3]| from.iter().zip(to).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
    let masked = MASKED * fastest(&start, &next).max(fastest(&previous, &end));
    (excess(point) > threshold(scene, body, rule).max(masked)).then(|| {
        let carrier = body.bones[point];
        let bone = culprit(scene, &frames, carrier, end[point]);
        let subject = scene.asset().label(bone);
        let size = start[point].distance(end[point]);
        let message = match bone == carrier {
            true => format!("`{subject}` jumps {} from the last frame to the first", length(size)),
            false => {
                let carrier = scene.asset().label(carrier);
                format!("`{subject}` jumps from the last frame to the first, which moves `{carrier}` {}", length(size))
            }
        };
        let fault = Fault::new(rule, subject, size, end[point], message);
        Fault { evidence: Evidence::OtherPose(moment.at(first)), ..fault }.at(scene, moment.at(last), [last; 2])
    })
}

/// Of the bones that carry a point of the last frame, the one whose own jump moves it most.
fn culprit(scene: &Scene, [start, _, previous, end]: &[Frame; 4], carrier: NodeId, point: Vec3) -> NodeId {
    let asset = scene.asset();
    let hips = scene.anatomy().trunk.hips.filter(|&hips| asset.is_within(carrier, hips));
    // The hips stand for all above them, where travel is added and taken away again.
    let parent = |frame: &Frame, bone: NodeId| {
        asset.nodes[bone]
            .parent
            .filter(|_| Some(bone) != hips)
            .map_or(Affine3A::IDENTITY, |parent| frame.nodes()[parent])
    };
    // How far the point moves if only this bone takes its pose from another frame.
    let effect = |bone: NodeId, other: &Frame| {
        let local = inverse(parent(other, bone))? * other.nodes()[bone];
        let moved = parent(end, bone) * local * inverse(end.nodes()[bone])?;
        Some(moved.transform_point3(point).distance(point))
    };
    let mut worst = (carrier, 0.0);
    for bone in asset.lineage(carrier) {
        let jump = effect(bone, start).zip(effect(bone, previous)).map_or(0.0, |(jump, step)| jump - step);
        if jump > worst.1 {
            worst = (bone, jump);
        }
        if Some(bone) == hips {
            break;
        }
    }
    asset.lineage(worst.0).find(|&bone| !asset.nodes[bone].helper).unwrap_or(carrier)
}
