//! The bone that moved most between two versions of a clip.

use glam::{Affine3A, Vec3, Vec3A};
use rayon::prelude::*;

use super::{Comparison, Fate, Kind, Versions, matching};
use crate::asset::NodeId;
use crate::base::math::angle_between;
use crate::scene::{Frame, Moment, PropId, Scene};
use crate::tools::audit::Finding;
use crate::tools::audit::finding::length;

/// Lengths that are closer than this, in seconds, differ by an exporter's rounding.
pub(super) const SAME_LENGTH: f64 = 1e-3;
/// Morph weights closer than this are equal.
const SAME_WEIGHT: f32 = 2e-3;
/// Times closer than this, in seconds, are one key that two exporters rounded differently.
const SAME_KEY: f64 = 1e-4;
/// A turn is named instead of a move when it swings the surface this many times as far as any bone moves.
const DOMINANT: f32 = 4.0;
/// How many moments of a clip go into its digest.
const DIGESTED_MOMENTS: usize = 16;
/// They lie this odd part of a step late, since at a stepped key rounding decides which pose shows.
const OFF_THE_KEYS: f64 = 0.371;

/// The largest of something over a clip.
#[derive(Clone, Copy)]
struct Peak<Id> {
    size: f32,
    time: f64,
    /// A node or a prop of the old scene.
    part: Id,
    place: Vec3,
}

impl<Id> Peak<Id> {
    fn none(part: Id) -> Self {
        Self { size: 0.0, time: 0.0, part, place: Vec3::ZERO }
    }

    /// Of equals, the first stays: the earliest time, and the bone nearest to the root.
    fn offer(&mut self, size: f32, time: f64, part: Id, world: Affine3A) {
        if size > self.size * (1.0 + 1e-4) {
            *self = Self { size, time, part, place: world.translation.into() };
        }
    }
}

/// A morph channel that both exports have.
struct Morph {
    node: NodeId,
    /// Its place among a pose's weights.
    place: Versions<usize>,
}

/// Plays two versions of a clip side by side, and keeps the largest differences.
struct Gauge<'a> {
    comparison: &'a Comparison<'a>,
    moments: Versions<Moment>,
    frames: Versions<Frame>,
    morphs: Vec<Morph>,
    props: Vec<Versions<PropId>>,
    moved: Peak<NodeId>,
    /// By how far the turn swings what the bone carries.
    turned: Peak<NodeId>,
    morphed: Peak<NodeId>,
    carried: Peak<PropId>,
}

impl<'a> Gauge<'a> {
    fn new(comparison: &'a Comparison<'a>, moments: Versions<Moment>) -> Self {
        let scenes = comparison.scenes;
        let prop = |old: PropId| Some(Versions { old, new: scenes.new.prop_named(&scenes.old.props[old].name).ok()? });
        let none = Peak::none(NodeId::new(0));
        Self {
            comparison,
            moments,
            frames: scenes.map(|_| Frame::default()),
            morphs: comparison.matched.iter().flat_map(|&node| shared_morphs(scenes, node)).collect(),
            props: scenes.old.prop_ids().filter_map(prop).collect(),
            moved: none,
            turned: none,
            morphed: none,
            carried: Peak::none(PropId::new(0)),
        }
    }

    fn measure(&mut self, time: f64) {
        let scenes = self.comparison.scenes;
        scenes.old.evaluate_into(self.moments.old.at(time), &mut self.frames.old);
        scenes.new.evaluate_into(self.moments.new.at(time), &mut self.frames.new);
        let Versions { old, new } = &self.frames;
        for node in &self.comparison.matched {
            let before = old.nodes()[node.old];
            let after = new.nodes()[node.new];
            self.moved.offer(before.translation.distance(after.translation), time, node.old, after);
            // A bone that only follows its parent is not the one that turned.
            let own = swing(old.pose.get(node.old).to_affine(), new.pose.get(node.new).to_affine());
            self.turned.offer(own.min(swing(before, after)) * self.comparison.reach[node.old], time, node.old, after);
        }
        for morph in &self.morphs {
            let change = old.pose.weights[morph.place.old] - new.pose.weights[morph.place.new];
            self.morphed.offer(change.abs(), time, morph.node, old.nodes()[morph.node]);
        }
        for prop in &self.props {
            let before = old.props[prop.old].world;
            let after = new.props[prop.new].world;
            let apart = |corner: Vec3| before.transform_point3(corner).distance(after.transform_point3(corner));
            let corners = scenes.old.props[prop.old].model.bounds().corners();
            self.carried.offer(corners.into_iter().map(apart).fold(0.0, f32::max), time, prop.old, after);
        }
    }

    fn differs(&self) -> bool {
        let tolerance = self.comparison.tolerance;
        self.moved.size.max(self.turned.size) > tolerance
            || self.morphed.size > SAME_WEIGHT
            || self.carried.size > tolerance * DOMINANT
    }

    /// The difference that says the most.
    fn finding(&self) -> Option<Finding> {
        let Self { moved, turned, morphed, carried, .. } = *self;
        let tolerance = self.comparison.tolerance;
        let scene = self.comparison.scenes.old;
        let asset = scene.asset();
        if moved.size > tolerance && moved.size * DOMINANT > turned.size {
            let mut what = format!("moved {}", length(moved.size));
            if turned.size > tolerance && turned.part != moved.part && asset.is_within(moved.part, turned.part) {
                what += &format!(" (`{}` {})", asset.label(turned.part), self.turn());
            }
            Some(self.report(moved, asset.label(moved.part), &what))
        } else if turned.size > tolerance {
            let what = format!("{}, which moves what it carries by about {}", self.turn(), length(turned.size));
            Some(self.report(turned, asset.label(turned.part), &what))
        } else if morphed.size > SAME_WEIGHT {
            let what = format!("has a morph weight that changed by {:.3}", morphed.size);
            Some(Finding { metres: None, ..self.report(morphed, asset.label(morphed.part), &what) })
        } else {
            let what = format!("moved {}", length(carried.size));
            self.differs().then(|| self.report(carried, &scene.props[carried.part].name, &what))
        }
    }

    fn report<Id>(&self, peak: Peak<Id>, subject: &str, what: &str) -> Finding {
        let (kind, when) = if self.moments.old.clip.is_some() { (Kind::Clip, "") } else { (Kind::Rest, " at rest") };
        let finding = kind.finding(Fate::Changed, subject, what);
        let finding = finding.at(self.comparison.scenes.old, self.moments.old.at(peak.time), peak.place);
        Finding { metres: Some(peak.size), message: format!("`{subject}` {what}{when}"), ..finding }
    }

    /// What the bone that turned most did.
    fn turn(&self) -> String {
        let bone = self.turned.part;
        let bones = Versions { old: bone, new: self.comparison.partners[bone].unwrap_or(bone) };
        let frames =
            self.comparison.scenes.with(self.moments, |scene, moment| scene.evaluate(moment.at(self.turned.time)));
        let rotations = frames.with(bones, |frame, bone| frame.pose.rotation(bone));
        match angle_between(rotations.old, rotations.new).to_degrees() {
            ..0.005 => "was scaled".to_owned(),
            degrees => format!("turned {degrees:.*}°", if degrees < 1.0 { 2 } else { 1 }),
        }
    }
}

/// The morph channels of a node, paired by name, or else by their place.
fn shared_morphs(scenes: Versions<&Scene>, node: Versions<NodeId>) -> Vec<Morph> {
    let assets = scenes.map(Scene::asset);
    let ranges = assets.with(node, |asset, node| asset.weight_range(node));
    let meshes = assets.with(node, |asset, node| asset.nodes[node].mesh.map(|mesh| &asset.meshes[mesh]));
    let names = meshes.map(|mesh| mesh.into_iter().flat_map(|mesh| &mesh.channels).map(|channel| &*channel.name));
    let morph = |(old, partner): (usize, Option<usize>)| {
        let new = partner.or((old < ranges.new.len()).then_some(old))?;
        Some(Morph { node: node.old, place: Versions { old: ranges.old.start + old, new: ranges.new.start + new } })
    };
    matching::by_name(names).into_iter().enumerate().filter_map(morph).collect()
}

/// How far a point at distance one from the origin can be moved by going from one frame of axes to the other.
fn swing(a: Affine3A, b: Affine3A) -> f32 {
    let scale = (0..3).map(|axis| a.matrix3.col(axis).length().max(b.matrix3.col(axis).length())).fold(1e-12, f32::max);
    (0..3).map(|axis| a.matrix3.col(axis).distance(b.matrix3.col(axis))).fold(0.0, f32::max) / scale
}

/// What tells most clips apart without playing them again: the length, and where each bone is on average.
pub(super) struct Digest {
    duration: f64,
    means: Vec<Vec3A>,
}

impl Digest {
    fn of(scene: &Scene, moment: Moment, nodes: &[NodeId]) -> Self {
        let duration = duration(scene, moment);
        let step = duration / DIGESTED_MOMENTS as f64;
        let mut means = vec![Vec3A::ZERO; nodes.len()];
        let mut frame = Frame::default();
        for index in 0..DIGESTED_MOMENTS {
            scene.evaluate_into(moment.at((index as f64 + OFF_THE_KEYS) * step), &mut frame);
            for (mean, &node) in means.iter_mut().zip(nodes) {
                *mean += frame.nodes()[node].translation / DIGESTED_MOMENTS as f32;
            }
        }
        Self { duration, means }
    }

    /// False only for clips that do not play alike.
    pub fn may_be_alike(&self, other: &Self, tolerance: f32) -> bool {
        (self.duration - other.duration).abs() <= SAME_LENGTH
            && self.means.iter().zip(&other.means).all(|(own, other)| own.distance(*other) <= DOMINANT * tolerance)
    }
}

impl Comparison<'_> {
    /// The largest difference between two clips, or between the rest poses, if it is over the tolerance.
    pub(super) fn movement(&self, moments: Versions<Moment>) -> Option<Finding> {
        let mut gauge = Gauge::new(self, moments);
        for time in self.times(moments) {
            gauge.measure(time);
        }
        gauge.finding()
    }

    /// Whether there is no such difference. The time `suspect` is tried first, and becomes the time of the difference.
    pub(super) fn plays_alike(&self, moments: Versions<Moment>, suspect: &mut f64) -> bool {
        let mut gauge = Gauge::new(self, moments);
        let times = self.times(moments);
        let nearest = times.iter().copied().min_by(|a, b| (a - *suspect).abs().total_cmp(&(b - *suspect).abs()));
        for time in nearest.into_iter().chain(times) {
            gauge.measure(time);
            if gauge.differs() {
                *suspect = time;
                return false;
            }
        }
        true
    }

    pub(super) fn digests(&self, clips: Versions<Vec<Moment>>) -> Versions<Vec<Digest>> {
        let (old, new): (Vec<NodeId>, Vec<NodeId>) = self.matched.iter().map(|node| (node.old, node.new)).unzip();
        let digest = |scene, clips: &[Moment], nodes: &[NodeId]| {
            clips.par_iter().map(|&clip| Digest::of(scene, clip, nodes)).collect()
        };
        Versions { old: digest(self.scenes.old, &clips.old, &old), new: digest(self.scenes.new, &clips.new, &new) }
    }

    /// The frames and keys of both clips, and the middles between them, where interpolation shows.
    fn times(&self, moments: Versions<Moment>) -> Vec<f64> {
        let own = |scene: &Scene, moment: Moment| moment.clip_id().map(|clip| scene.clips[clip].sample_times());
        let Versions { old, new } = self.scenes.with(moments, own);
        let mut times: Vec<f64> = old.into_iter().chain(new).flatten().map(f64::from).chain([0.0]).collect();
        // Of times that differ by rounding the last is kept, so that a stepped key has come in both.
        times.sort_unstable_by(|a, b| b.total_cmp(a));
        times.dedup_by(|earlier, later| *later - *earlier < SAME_KEY);
        times.reverse();
        let middles: Vec<f64> = times.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
        times.extend(middles);
        times
    }
}

pub(super) fn duration(scene: &Scene, moment: Moment) -> f64 {
    moment.clip_id().map_or(0.0, |clip| scene.clips[clip].duration)
}
