//! Keys that bring a body back above the floor.

use std::collections::BTreeMap;

use glam::Vec3;

use super::case::{Case, Proposal};
use crate::asset::NodeId;
use crate::body::solver::Control;
use crate::scene::document::Fix;
use crate::scene::document::check::Rule;
use crate::scene::fixes::{Adjustment, Change};
use crate::scene::{Frame, Scene};

/// In parts of the threshold: what goes deeper than the first is raised until it is no deeper than the second.
const TOO_DEEP: f32 = 0.85;
const LEEWAY: f32 = 0.25;
/// In parts of the threshold: how far the keys may leave a part from where it is wanted.
const TOLERANCE: f32 = 0.2;
/// In seconds on each side: a part begins to rise this long before it has to.
const EASING: f32 = 0.07;
/// In parts of the character's size: a body that is deeper than this is meant to be, as one that hangs from a ledge.
const DEEPEST: f32 = 0.4;
/// In radians: the most that a cape or a tail is swung.
const WIDEST_SWING: f32 = 1.1;

/// What is moved to raise a point.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Raiser {
    Hips,
    Foot(NodeId),
    Hand(NodeId),
    /// The first bone of a cape, a tail or a wing.
    Appendage(NodeId),
}

/// The lowest point of a part in one frame.
#[derive(Clone, Copy)]
struct Lowest {
    depth: f32,
    /// From the bone that raises it.
    lever: Vec3,
}

impl Raiser {
    fn of(scene: &Scene, bone: NodeId) -> Self {
        let asset = scene.asset();
        let anatomy = scene.anatomy();
        let legs = anatomy.legs.iter().map(|leg| (&leg.limb, Self::Foot as fn(NodeId) -> Self));
        for (limb, raiser) in legs.chain(anatomy.arms.iter().map(|arm| (arm, Self::Hand as fn(NodeId) -> Self))) {
            let end = limb.end.filter(|&end| scene.control(end) == Control::End);
            let is_below_joint = limb.lower.into_iter().chain(end).any(|top| asset.is_within(bone, top));
            match end {
                Some(end) if is_below_joint => return raiser(end),
                _ if asset.is_within(bone, limb.girdle.unwrap_or(limb.upper)) => return Self::Hips,
                _ => {}
            }
        }
        let trunk = anatomy.trunk.bones();
        let is_joint = |bone: NodeId| asset.nodes[bone].joint;
        let carries_body = |bone: NodeId| {
            let mut tops = trunk.iter().copied().chain(anatomy.legs.iter().map(|leg| leg.limb.upper));
            tops.any(|top| asset.is_within(top, bone))
        };
        let top = asset.lineage(bone).take_while(|&bone| !carries_body(bone)).last().filter(|&top| is_joint(top));
        let hangs_from_trunk = |&top: &NodeId| asset.nodes[top].parent.is_some_and(|parent| trunk.contains(&parent));
        let is_chain = |&top: &NodeId| asset.children[top].iter().any(|&below| is_joint(below));
        top.filter(hangs_from_trunk).filter(is_chain).map_or(Self::Hips, Self::Appendage)
    }
}

/// For each part, its lowest point at each step, if the hips rise by `lifts`.
fn survey(case: &Case, hips: NodeId, lifts: &[f32]) -> BTreeMap<Raiser, Vec<Lowest>> {
    let Case { scene, body, .. } = *case;
    let of_node: Vec<Raiser> = scene.asset().node_ids().map(|node| Raiser::of(scene, node)).collect();
    let mut parts = BTreeMap::<Raiser, Vec<Lowest>>::new();
    let mut frame = Frame::default();
    for step in 0..case.times.len() {
        let change = case.axes(step).to_own(Change::moving(Vec3::Y * lifts.get(step).copied().unwrap_or(0.0)));
        case.pose(step, &[Adjustment { bone: hips, change, is_of_whole_body: false }], &mut frame);
        let points = body.points(scene, &frame);
        for (point, &bone) in points.iter().zip(&body.bones).filter(|(point, _)| point.y < body.floor) {
            let raiser = of_node[bone];
            let above = || vec![Lowest { depth: 0.0, lever: Vec3::ZERO }; case.times.len()];
            let lowest = &mut parts.entry(raiser).or_insert_with(above)[step];
            if body.floor - point.y > lowest.depth {
                let pivot = if let Raiser::Appendage(top) = raiser { frame.world.position(top) } else { *point };
                *lowest = Lowest { depth: body.floor - point.y, lever: *point - pivot };
            }
        }
    }
    parts
}

/// How far a part has to rise at each step, which is smooth, and zero wherever it dips only a little.
fn rises(case: &Case, depths: impl Iterator<Item = f32>) -> Vec<f32> {
    let threshold = case.threshold(Rule::ThroughFloor);
    let mut rises: Vec<f32> = depths.map(|depth| (depth - LEEWAY * threshold).max(0.0)).collect();
    for dip in rises.split_mut(|&rise| rise == 0.0) {
        if dip.iter().all(|&rise| rise < (TOO_DEEP - LEEWAY) * threshold) {
            dip.fill(0.0);
        }
    }
    case.timeline().envelope(&rises, EASING)
}

/// The first attempt raises each part by itself, and the second the body as a whole.
pub(super) fn raised(case: &Case, attempt: usize) -> Option<Proposal> {
    let is_meant = case.findings.iter().any(|finding| finding.size() > DEEPEST * case.body.size);
    let hips = case.scene.anatomy().trunk.hips.filter(|_| attempt < 2 && !is_meant)?;
    let tolerance = TOLERANCE * case.threshold(Rule::ThroughFloor);
    let upwards = |rises: &[f32]| rises.iter().map(|&rise| Change::moving(Vec3::Y * rise)).collect::<Vec<_>>();
    let steps = || 0..case.times.len();
    let mut parts = survey(case, hips, &[]);
    if attempt == 1 {
        let deepest = |step: usize| parts.values().map(|part| part[step].depth).fold(0.0, f32::max);
        let fix = case.fitted(hips, &upwards(&rises(case, steps().map(deepest))), tolerance)?;
        return Proposal::of(vec![Fix { whole_body: true, ..fix }]);
    }

    let depth = |raiser: Raiser, step: usize| parts.get(&raiser).map_or(0.0, |part| part[step].depth);
    let feet = || case.scene.anatomy().legs.iter().map(|leg| Raiser::Foot(leg.limb.last()));
    // If all the feet are under the floor, the body has sunk with them.
    let sunk = |step: usize| feet().map(|foot| depth(foot, step)).reduce(f32::min).unwrap_or(0.0);
    let mut lifts = rises(case, steps().map(|step| depth(Raiser::Hips, step).max(sunk(step))));
    if lifts.iter().any(|&lift| lift > 0.0) {
        parts = survey(case, hips, &lifts);
    }
    let mut fixes = Vec::new();
    for (raiser, part) in parts {
        let rises = rises(case, part.iter().map(|lowest| lowest.depth));
        match raiser {
            // What is still too deep is a knee, which rises half as far as the hips.
            Raiser::Hips => {
                for (lift, rise) in lifts.iter_mut().zip(rises) {
                    *lift += 2.0 * rise;
                }
            }
            Raiser::Foot(end) | Raiser::Hand(end) => fixes.extend(case.fitted(end, &upwards(&rises), tolerance)),
            Raiser::Appendage(top) => fixes.extend(case.fitted(top, &swings(case, &part, &rises), tolerance)),
        }
    }
    fixes.splice(..0, case.fitted(hips, &upwards(&lifts), tolerance));
    Proposal::of(fixes)
}

/// The turns that raise the lowest points of an appendage.
fn swings(case: &Case, part: &[Lowest], rises: &[f32]) -> Vec<Change> {
    let levers: Vec<Vec3> = part.iter().map(|lowest| lowest.lever).collect();
    let ways = case.timeline().smoothed(&levers, 3.0 * EASING);
    let length = levers.iter().map(|lever| lever.length()).fold(f32::MIN_POSITIVE, f32::max);
    let swing = |(way, rise): (Vec3, &f32)| {
        let sine = way.normalize_or_zero().y;
        let angle = (sine + rise / length).min(1.0).asin() - sine.asin();
        Change::turning(way.cross(Vec3::Y).normalize_or_zero() * angle.min(WIDEST_SWING))
    };
    ways.into_iter().zip(rises).map(swing).collect()
}
