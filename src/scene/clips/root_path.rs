//! Where a clip takes the body along the floor, and how far it turns it.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::path::{FAR_START, Path};
use super::scratch::Scratch;
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::nearest_rotation;
use crate::scene::{ClipId, Scene};

/// The hips' path is averaged over this many seconds: about a stride, so that their sway stays in the body.
const SMOOTHING_SECONDS: f64 = 1.0;
/// The path of a longer clip has fewer points than the clip has frames.
const MOST_STEPS: usize = 20_000;
/// A root that moves by less than this share of the body's height, or turns by fewer radians, stands still.
const STILL_ROOT: f32 = 0.01;
const UNTURNED_ROOT: f32 = 0.02;
/// A root that is left this many heights behind the hips, and does not go half their way, does not carry the travel.
const LEFT_BEHIND: f32 = 0.5;
/// The cosine of the lean up to which a body plainly faces somewhere.
const UPRIGHT: f32 = 0.85;

/// One node in each step of a clip.
struct Trail {
    node: NodeId,
    /// Along the floor, from its start.
    offsets: Vec<Vec3>,
    /// Away from how it stands.
    turns: Vec<Quat>,
}

impl Trail {
    fn of(node: NodeId) -> Self {
        Self { node, offsets: Vec::new(), turns: Vec::new() }
    }

    fn farthest(&self) -> f32 {
        self.offsets.iter().map(|offset| offset.length()).fold(0.0, f32::max)
    }

    /// Whether this is the trail of a root that has the travel of these hips.
    fn carries(&self, hips: &Self, height: f32) -> bool {
        let is_left_behind = hips.farthest() > (2.0 * self.farthest()).max(self.farthest() + LEFT_BEHIND * height);
        self.farthest() > STILL_ROOT * height && !is_left_behind
    }
}

impl Scene {
    /// `with_turn` says whether the turn about the vertical is a part of the path.
    pub(super) fn trace(&self, id: ClipId, with_turn: bool) -> Option<Path> {
        let asset = self.asset();
        let anatomy = self.anatomy();
        let clip = &self.clips[id];
        let hips = anatomy.trunk.hips.filter(|_| clip.duration > 0.0)?;
        let steps = clip.steps().clamp(1, MOST_STEPS);

        let mut pose = Pose::default();
        let mut scratch = Scratch::default();
        let mut world = World::default();
        clip.sample(asset, &self.clips, 0.0, &mut pose, &mut scratch);
        world.compose(asset, &pose, Affine3A::IDENTITY);
        let start = world.clone();
        let mut stem: Vec<_> = asset.lineage(hips).skip(1).map(|node| (node, pose.get(node))).collect();
        stem.reverse();
        let is_of_stem = |node: NodeId| node != hips && asset.is_within(hips, node);
        let hangs_from_stem = |&node: &NodeId| !is_of_stem(node) && asset.nodes[node].parent.is_none_or(is_of_stem);
        let mut still: Vec<NodeId> = asset.node_ids().filter(hangs_from_stem).collect();
        let mut branches = Vec::new();

        let mut of_hips = Trail::of(hips);
        let mut of_root = anatomy.roots(asset).next().map(Trail::of);
        for step in 0..=steps {
            clip.sample(asset, &self.clips, clip.duration * step as f64 / steps as f64, &mut pose, &mut scratch);
            world.compose(asset, &pose, Affine3A::IDENTITY);
            for trail in of_root.iter_mut().chain([&mut of_hips]) {
                let [now, standing] =
                    [&world, &anatomy.world].map(|world| nearest_rotation(world.nodes[trail.node].matrix3));
                trail.offsets.push((world.position(trail.node) - start.position(trail.node)).reject_from(anatomy.up));
                trail.turns.push(now.unwrap_or_default() * standing.unwrap_or_default().conjugate());
            }
            branches.extend(still.extract_if(.., |&mut node| node == hips || world.nodes[node] != start.nodes[node]));
        }

        let root_headings = of_root.as_ref().map(|root| headings(&root.turns, anatomy.up));
        let root_headings = root_headings.filter(|headings| headings.iter().any(|angle| angle.abs() > UNTURNED_ROOT));
        // A root that only turns is the truth too, where the hips do not go off without it.
        let turns_on_the_spot = root_headings.is_some() && of_hips.farthest() < LEFT_BEHIND * anatomy.height;
        let of_root = of_root.filter(|root| turns_on_the_spot || root.carries(&of_hips, anatomy.height));
        let root_headings = root_headings.filter(|_| of_root.is_some());

        let own: Vec<Vec4> = of_hips
            .offsets
            .iter()
            .zip(headings(&of_hips.turns, anatomy.up))
            .map(|(offset, turn)| offset.extend(turn))
            .collect();
        let mut points = smoothed(&own, (SMOOTHING_SECONDS / clip.duration * steps as f64).round() as usize);
        for (step, point) in points.iter_mut().enumerate() {
            let turn = root_headings.as_ref().map_or(point.w, |headings| headings[step]);
            let offset = of_root.as_ref().map_or(point.truncate(), |root| root.offsets[step]);
            *point = offset.extend(if with_turn { turn } else { 0.0 });
        }

        let root = of_root.map(|root| root.node);
        let carrier = root.unwrap_or(hips);
        let away = (start.position(carrier) - anatomy.world.position(carrier)).reject_from(anatomy.up);
        let setback = if away.length() > FAR_START * anatomy.height { away } else { Vec3::ZERO };
        if setback != Vec3::ZERO {
            for (node, local) in &mut stem {
                local.translation = anatomy.standing.get(*node).translation;
            }
        }
        let is_keyed_on_root_bone = self.root_bone().is_some_and(|bone| {
            let is_unmoved = |node: NodeId| world.above(asset, node).abs_diff_eq(start.above(asset, node), 1e-6);
            let keeps_step = |root: NodeId| {
                let lag = |world: &World| world.position(root).distance(world.position(bone));
                (lag(&world) - lag(&start)).abs() < STILL_ROOT * anatomy.height
            };
            is_unmoved(bone) && root.is_some_and(keeps_step)
        });
        Some(Path {
            points,
            root,
            is_on_root_bone: is_keyed_on_root_bone && (!with_turn || root_headings.is_some()),
            origin: start.position(carrier) - setback,
            setback,
            stem,
            branches,
        })
    }
}

/// How far each of a run of turns has gone about `up` since the first, in radians.
///
/// A body that is on its side or upside down faces nowhere. There only its spin about `up` counts, so that a
/// cartwheel and a roll add nothing, and what that leaves over is spread between the moments at which it is upright.
fn headings(turns: &[Quat], up: Vec3) -> Vec<f32> {
    let wrapped = |angle: f32| (angle + PI).rem_euclid(TAU) - PI;
    let about_up = |turn: Quat| wrapped(2.0 * turn.xyz().dot(up).atan2(turn.w));
    let mut spun = vec![0.0];
    for (step, pair) in turns.windows(2).enumerate() {
        spun.push(spun[step] + about_up(pair[1] * pair[0].conjugate()));
    }
    let mut left_over = vec![0.0; turns.len()];
    let mut last_upright: Option<usize> = None;
    for (step, &turn) in turns.iter().enumerate().filter(|&(_, &turn)| (turn * up).dot(up) > UPRIGHT) {
        let faced = about_up(turn) - spun[step];
        let (from, before) = last_upright.map_or((0, faced), |last| (last, left_over[last]));
        let change = wrapped(faced - before);
        for (count, value) in left_over[from..=step].iter_mut().enumerate() {
            *value = before + change * count as f32 / (step - from).max(1) as f32;
        }
        last_upright = Some(step);
    }
    if let Some(last) = last_upright {
        let held = left_over[last];
        left_over[last..].fill(held);
    }
    spun.iter().zip(&left_over).map(|(spun, rest)| spun + rest - left_over[0]).collect()
}

/// A running mean that keeps the first point and the last. It wraps around, so a loop keeps one speed over its seam.
fn smoothed(points: &[Vec4], window: usize) -> Vec<Vec4> {
    let steps = points.len() - 1;
    let window = window.clamp(1, steps);
    let steady = |step: usize| points[steps] * (step as f32 / steps as f32);
    let mean_detour = |step: usize| {
        let around = (0..window).map(|offset| (step + steps + offset - window / 2) % steps);
        around.map(|other| points[other] - steady(other)).sum::<Vec4>() / window as f32
    };
    let first = mean_detour(0);
    (0..=steps).map(|step| steady(step) + mean_detour(step) - first).collect()
}
