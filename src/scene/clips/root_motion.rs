//! Taking a clip's travel and turn out of the body, to drop them or to give them to the root bone.

use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::motion::Scratch;
use crate::anim::Pose;
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::{Transform, inverse};
use crate::scene::document::{self, Document, RootMode};
use crate::scene::problem::{Notes, Section};
use crate::scene::{ClipId, Frame, Scene, SceneClip, clips};

/// The path is the hips' own, averaged over this many seconds: about a stride, so that their sway stays in the body.
const SMOOTHING_SECONDS: f64 = 1.0;
/// A clip that starts farther than this share of the body's height from where it stands is brought back there.
const FAR_START: f32 = 0.2;
/// The path of a longer clip has fewer points than the clip has frames.
const MOST_STEPS: usize = 20_000;

/// What is to happen to a clip's travel, and that travel once the clip has been played.
#[derive(Debug, Default)]
pub(in crate::scene) struct RootMotion {
    settings: document::RootMotion,
    path: OnceLock<Option<Path>>,
}

/// Where the body goes along the floor, in the model's space.
#[derive(Debug)]
struct Path {
    /// At even steps of time: how far the body is from its start, and in `w` how far it has turned, in radians.
    points: Vec<Vec4>,
    /// Where the hips start.
    origin: Vec3,
    /// How far the clip is moved back, if it was cut from the middle of a take that travels.
    setback: Vec3,
    /// The nodes above the hips, from the top down, with their local transforms at the clip's start.
    stem: Vec<(NodeId, Transform)>,
    /// The hips, and whatever else hangs from the stem and moves, such as the targets of the feet.
    branches: Vec<NodeId>,
}

pub(in crate::scene) fn resolve(document: &Document, clips: &[SceneClip], notes: &mut Notes) -> Vec<RootMotion> {
    let mut all: Vec<RootMotion> = clips.iter().map(|_| RootMotion::default()).collect();
    for (name, &settings) in &document.root_motion {
        if let Some(clip) = notes.keep(Section::RootMotion, &[name], clips::find(clips, name)) {
            all[clip].settings = settings;
        }
    }
    all
}

impl Scene {
    pub(crate) fn root_mode(&self, clip: ClipId) -> RootMode {
        self.root_motion[clip].settings.mode
    }

    /// The topmost joint above the hips. A rig without one has its travel carried by what holds the whole model.
    pub(crate) fn root_bone(&self) -> Option<NodeId> {
        let asset = self.asset();
        asset.lineage(self.anatomy().trunk.hips?).skip(1).filter(|&node| asset.nodes[node].joint).last()
    }

    /// A stage of the evaluation. It leaves the body's pose as it is, and changes only what carries it.
    #[inline]
    pub(in crate::scene) fn apply_root_motion(&self, frame: &mut Frame) {
        if let Some(clip) = frame.moment.clip_id()
            && self.root_mode(clip) != RootMode::Keep
            && let Some(path) = self.root_motion[clip].path.get_or_init(|| self.trace(clip))
        {
            self.extract(clip, path, frame);
        }
    }

    fn extract(&self, clip: ClipId, path: &Path, frame: &mut Frame) {
        let asset = self.asset();
        let Frame { moment, pose, world, scratch, .. } = frame;
        let mut travel = path.at(moment.time / self.clips[clip].duration, self.anatomy().up);
        let mut setback = path.setback;
        let mut start = scratch.poses.pop().unwrap_or_default();
        start.copy_from(pose);
        if moment.mirror {
            let plane = self.mirror().plane;
            let reflection = Affine3A { matrix3: plane.reflection(), translation: plane.reflect(Vec3::ZERO).into() };
            travel = reflection * travel * reflection;
            setback = setback.reflect(plane.normal);
        }
        for &(node, local) in &path.stem {
            let image = moment.mirror.then(|| self.mirror().mirror_local(node, local)).flatten();
            start.set(node, image.unwrap_or(local));
        }
        // The pose on the spot: the stem stands where it started, and the branches are taken back along the path.
        let before = &mut scratch.world;
        before.compose(asset, pose, Affine3A::from_translation(-setback));
        pose.copy_from(&start);
        scratch.poses.push(start);
        let mut root = world.root;
        world.compose(asset, pose, Affine3A::IDENTITY);
        for &branch in &path.branches {
            let branch = if moment.mirror { self.mirror().partner(branch).unwrap_or(branch) } else { branch };
            set_world(self, pose, world, branch, travel.inverse() * before.nodes[branch]);
        }
        if self.root_mode(clip) == RootMode::Root {
            match self.root_bone() {
                Some(bone) => {
                    let beside = path.branches.iter().filter(|&&branch| !asset.is_within(branch, bone));
                    for &branch in beside {
                        set_world(self, pose, world, branch, before.nodes[branch]);
                    }
                    set_world(self, pose, world, bone, travel * world.nodes[bone]);
                }
                None => root *= travel,
            }
        }
        world.compose(asset, pose, root);
    }

    fn trace(&self, id: ClipId) -> Option<Path> {
        let asset = self.asset();
        let anatomy = self.anatomy();
        let clip = &self.clips[id];
        let hips = anatomy.trunk.hips.filter(|_| clip.duration > 0.0)?;
        let hips_left = inverse(anatomy.world.nodes[hips])?.transform_vector3(anatomy.left());
        let steps = clip.steps().clamp(1, MOST_STEPS);

        let mut pose = Pose::default();
        let mut scratch = Scratch::default();
        let mut world = World::default();
        clip.sample(asset, &self.clips, 0.0, &mut pose, &mut scratch);
        world.compose(asset, &pose, Affine3A::IDENTITY);
        let start = world.clone();
        let mut stem: Vec<_> = asset.lineage(hips).skip(1).map(|node| (node, pose.get(node))).collect();
        stem.reverse();
        let away = (start.position(hips) - anatomy.world.position(hips)).reject_from(anatomy.up);
        let setback = if away.length() > FAR_START * anatomy.height { away } else { Vec3::ZERO };
        if setback != Vec3::ZERO {
            for (node, local) in &mut stem {
                local.translation = anatomy.standing.get(*node).translation;
            }
        }
        let is_of_stem = |node: NodeId| node != hips && asset.is_within(hips, node);
        let hangs_from_stem = |&node: &NodeId| !is_of_stem(node) && asset.nodes[node].parent.is_none_or(is_of_stem);
        let mut still: Vec<NodeId> = asset.node_ids().filter(hangs_from_stem).collect();
        let mut branches = Vec::new();

        let heading = |world: &World| {
            let left = world.nodes[hips].transform_vector3(hips_left);
            (-left.dot(anatomy.facing)).atan2(left.dot(anatomy.left()))
        };
        let mut points = Vec::new();
        let mut last_heading = heading(&start);
        let mut turned = 0.0;
        for step in 0..=steps {
            clip.sample(asset, &self.clips, clip.duration * step as f64 / steps as f64, &mut pose, &mut scratch);
            world.compose(asset, &pose, Affine3A::IDENTITY);
            if self.root_motion[id].settings.turn {
                turned += (heading(&world) - last_heading + PI).rem_euclid(TAU) - PI;
                last_heading = heading(&world);
            }
            points.push((world.position(hips) - start.position(hips)).reject_from(anatomy.up).extend(turned));
            branches.extend(still.extract_if(.., |&mut node| node == hips || world.nodes[node] != start.nodes[node]));
        }
        let window = (SMOOTHING_SECONDS / clip.duration * steps as f64).round() as usize;
        Some(Path {
            points: smoothed(&points, window),
            origin: start.position(hips) - setback,
            setback,
            stem,
            branches,
        })
    }
}

impl Path {
    /// The movement that takes the body from its start to where it is after a share of the clip.
    fn at(&self, share: f64, up: Vec3) -> Affine3A {
        let steps = self.points.len() - 1;
        let place = share.clamp(0.0, 1.0) * steps as f64;
        let step = (place as usize).min(steps - 1);
        let point = self.points[step].lerp(self.points[step + 1], (place - step as f64) as f32);
        let turn = Quat::from_axis_angle(up, point.w);
        Affine3A::from_rotation_translation(turn, self.origin + point.truncate() - turn * self.origin)
    }
}

/// Gives a node the local transform that puts it at `wanted`, under its parent as `world` has it.
fn set_world(scene: &Scene, pose: &mut Pose, world: &World, node: NodeId, wanted: Affine3A) {
    if let Some(parent_from_world) = inverse(world.above(scene.asset(), node)) {
        pose.set(node, Transform::from_affine(parent_from_world * wanted));
    }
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
