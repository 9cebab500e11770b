//! Keys that bring a body back above the floor.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::case::{Case, Proposal};
use crate::asset::NodeId;
use crate::base::math::Bounds;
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
/// In radians: the most that a head is swung, and a cape or a tail, and the steps in which that is tried.
const WIDEST_NOD: f32 = 0.6;
const WIDEST_SWING: f32 = 1.4;
const SWING_STEP: f32 = 0.05;
/// A rigid mesh hangs from its points within this share of its height from its top.
const COLLAR: f32 = 0.1;

/// What is moved to raise a point.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Raiser {
    Hips,
    Foot(NodeId),
    Hand(NodeId),
    /// The first bone of the neck, a cape, a tail or a wing; or a rigid mesh that is worn on the trunk.
    Appendage(NodeId),
}

/// What a part needs in one frame.
#[derive(Clone, Copy, Default)]
struct Need {
    /// How deep it is, after its swing.
    depth: f32,
    /// The turn that takes an appendage out of the floor, as far as one can.
    swing: Vec3,
    /// From an appendage's own origin to the point that it swings about.
    pivot: Vec3,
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
        let trunk = &anatomy.trunk;
        if let Some(neck) = trunk.neck.first().copied().or(trunk.head).filter(|&neck| asset.is_within(bone, neck)) {
            return if trunk.hips == Some(neck) { Self::Hips } else { Self::Appendage(neck) };
        }
        let trunk = trunk.bones();
        let carries_body = |bone: NodeId| {
            let mut tops = trunk.iter().copied().chain(anatomy.legs.iter().map(|leg| leg.limb.upper));
            tops.any(|top| asset.is_within(top, bone))
        };
        let top = asset.lineage(bone).take_while(|&bone| !carries_body(bone)).last();
        let hangs_from_trunk = |&top: &NodeId| asset.nodes[top].parent.is_some_and(|parent| trunk.contains(&parent));
        // Without a skin, the rigid meshes are the body itself.
        let has_skin = asset.mesh_nodes().any(|(node, _)| asset.nodes[node].skin.is_some() && !scene.hidden[node]);
        let can_swing = |&top: &NodeId| match asset.nodes[top].joint {
            true => asset.children[top].iter().any(|&below| asset.nodes[below].joint),
            false => has_skin,
        };
        top.filter(hangs_from_trunk).filter(can_swing).map_or(Self::Hips, Self::Appendage)
    }
}

/// For each part that is ever under the floor, what it needs at each step, if the hips rise by `lifts`.
fn survey(case: &Case, hips: NodeId, lifts: &[f32]) -> BTreeMap<Raiser, Vec<Need>> {
    let Case { scene, body, .. } = *case;
    let of_node: Vec<Raiser> = scene.asset().node_ids().map(|node| Raiser::of(scene, node)).collect();
    let mut members = BTreeMap::<Raiser, Vec<usize>>::new();
    for (point, &owner) in body.owners.iter().enumerate() {
        members.entry(of_node[owner]).or_default().push(point);
    }
    let mut parts = BTreeMap::<Raiser, Vec<Need>>::new();
    let mut frame = Frame::default();
    for step in 0..case.times.len() {
        let change = case.axes(step).to_own(Change::moving(Vec3::Y * lifts.get(step).copied().unwrap_or(0.0)));
        case.pose(step, &[Adjustment { bone: hips, change, is_of_whole_body: false }], &mut frame);
        let points = body.points(scene, &frame);
        for (&raiser, members) in &members {
            let depth = members.iter().map(|&point| body.floor - points[point].y).fold(0.0, f32::max);
            if depth > 0.0 {
                parts.entry(raiser).or_insert_with(|| vec![Need::default(); case.times.len()])[step] = match raiser {
                    Raiser::Appendage(top) if depth > TOO_DEEP / 2.0 * case.threshold(Rule::ThroughFloor) => {
                        swung(case, &frame, top, members, &points)
                    }
                    _ => Need { depth, ..Need::default() },
                };
            }
        }
    }
    parts
}

/// The least swing that leaves an appendage hardly under the floor, or else the one that leaves it least so.
fn swung(case: &Case, frame: &Frame, top: NodeId, members: &[usize], points: &[Vec3]) -> Need {
    let Case { scene, body, .. } = *case;
    let mean = |members: &mut dyn Iterator<Item = usize>| {
        let (sum, count) = members.fold((Vec3::ZERO, 0.0), |(sum, count), point| (sum + points[point], count + 1.0));
        sum / count
    };
    let origin = frame.world.position(top);
    let trunk = &scene.anatomy().trunk;
    let is_head = trunk.head.is_some_and(|head| scene.asset().is_within(head, top));
    let pivot = if scene.asset().nodes[top].joint || is_head {
        origin
    } else {
        let at_rest = Bounds::of(members.iter().map(|&point| body.rest[point]));
        let collar = at_rest.max.y - COLLAR * at_rest.size().y;
        mean(&mut members.iter().copied().filter(|&point| body.rest[point].y >= collar))
    };
    let way = mean(&mut members.iter().copied().filter(|&point| points[point].y < body.floor)) - pivot;
    let axis = way.cross(Vec3::Y).normalize_or_zero();
    let leeway = 2.0 * LEEWAY * case.threshold(Rule::ThroughFloor);
    let need = |step: usize| {
        let swing = axis * step as f32 * SWING_STEP;
        let up = Quat::from_scaled_axis(-swing) * Vec3::Y;
        let lowest = members.iter().map(|&point| (points[point] - pivot).dot(up)).fold(f32::INFINITY, f32::min);
        Need { depth: body.floor - pivot.y - lowest, swing, pivot: pivot - origin }
    };
    let steps = ((if is_head { WIDEST_NOD } else { WIDEST_SWING }) / SWING_STEP) as usize;
    let best = (0..=steps).map(need).min_by(|a, b| a.depth.max(leeway).total_cmp(&b.depth.max(leeway)));
    best.unwrap_or_default()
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
    let deepest = |step: usize, counts: fn(&Raiser) -> bool| {
        parts.iter().filter(|(raiser, _)| counts(raiser)).map(|(_, part)| part[step].depth).fold(0.0, f32::max)
    };
    let of_trunk = |step: usize| deepest(step, |raiser| matches!(raiser, Raiser::Hips | Raiser::Appendage(_)));
    let of_foot = |foot: NodeId, step: usize| parts.get(&Raiser::Foot(foot)).map_or(0.0, |part| part[step].depth);
    // If all the feet are under the floor, the body has sunk with them.
    let feet = || case.scene.anatomy().legs.iter().map(|leg| leg.limb.last());
    let sunk = |step: usize| feet().map(|foot| of_foot(foot, step)).reduce(f32::min).unwrap_or(0.0);
    let is_of_whole_body = attempt == 1;
    let depth = |step: usize| if is_of_whole_body { deepest(step, |_| true) } else { of_trunk(step).max(sunk(step)) };
    let mut lifts = rises(case, steps().map(depth));
    if !is_of_whole_body && lifts.iter().any(|&lift| lift > 0.0) {
        parts = survey(case, hips, &lifts);
    }
    let mut fixes = Vec::new();
    for (raiser, part) in parts {
        let rises = rises(case, part.iter().map(|need| need.depth));
        match raiser {
            Raiser::Appendage(top) => fixes.extend(case.fitted(top, &swings(case, &part), tolerance)),
            _ if is_of_whole_body => {}
            // What is still too deep is a knee, which rises half as far as the hips.
            Raiser::Hips => {
                for (lift, rise) in lifts.iter_mut().zip(rises) {
                    *lift += 2.0 * rise;
                }
            }
            Raiser::Foot(end) | Raiser::Hand(end) => fixes.extend(case.fitted(end, &upwards(&rises), tolerance)),
        }
    }
    let of_hips = case.fitted(hips, &upwards(&lifts), tolerance);
    fixes.splice(..0, of_hips.map(|fix| Fix { whole_body: is_of_whole_body, ..fix }));
    Proposal::of(fixes)
}

/// The swings of an appendage, eased in and out.
fn swings(case: &Case, part: &[Need]) -> Vec<Change> {
    let timeline = case.timeline();
    let angles: Vec<f32> = part.iter().map(|need| need.swing.length()).collect();
    let around = |value: fn(&Need) -> Vec3| {
        timeline.smoothed(&part.iter().map(|need| value(need) * need.swing.length()).collect::<Vec<_>>(), 3.0 * EASING)
    };
    let axes = around(|need| need.swing);
    let pivots = around(|need| need.pivot);
    let weights = timeline.smoothed(&angles, 3.0 * EASING);
    let swing = |(step, angle): (usize, f32)| {
        let turn = axes[step].normalize_or_zero() * angle;
        let pivot = pivots[step] / weights[step].max(f32::MIN_POSITIVE);
        Change { turn, ..Change::moving(pivot - Quat::from_scaled_axis(turn) * pivot) }
    };
    timeline.envelope(&angles, EASING).into_iter().enumerate().map(swing).collect()
}
