//! What a clip does to its own body.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::sparse::Sparse;
use crate::anim::compose::World;
use crate::anim::{Pose, Sampler};
use crate::asset::{Clip, NodeId};
use crate::base::math::{inverse, nearest_rotation};
use crate::body::anatomy::{Sole, SolePoints};
use crate::body::contacts;
use crate::body::posture::{Physique, Posture};
use crate::body::timeline::{self, Timeline};

/// The share of a clip's frames in which a foot is taken to be on the floor, at the least.
pub(super) const PLANTED_SHARE: f32 = 0.15;
/// In lengths of a leg: feet that stay this near to a file's floor were meant to be on it.
pub(super) const NEAR_FLOOR: f32 = 0.12;
/// In lengths of a leg: a capture that starts further than this from its origin is brought to the character.
pub(super) const FAR_START: f32 = 1.0;

/// Every frame of a clip on the source.
pub(super) struct Reading<'a> {
    pub times: &'a [f32],
    pub postures: Vec<Posture>,
    /// For each foot, its sole in each frame.
    pub soles: [Vec<SolePoints>; 2],
    /// The place on the floor from which travel counts.
    pub origin: Vec3,
    is_loop: bool,
}

impl<'a> Reading<'a> {
    pub fn new(body: &Physique, soles: &[Sole; 2], clip: &Arc<Clip>, times: &'a [f32]) -> Self {
        let postures = postures(body, clip, times);
        let soles = [0, 1].map(|side| postures.iter().map(|posture| body.sole(posture, &soles[side])).collect());
        let first = &postures[0];
        let start = body.hip_centre(first).with_y(0.0);
        let is_far = !body.anatomy().has_mesh && start.distance(body.standing_place) > FAR_START * body.leg_length;
        let comes_back = |&bone: &NodeId| {
            let place = |frame: usize| postures[frame].places[bone] - body.hip_centre(&postures[frame]).with_y(0.0);
            timeline::comes_back(times, body.leg_length, place)
        };
        let mut limbs = body.anatomy().arms.iter().chain(body.anatomy().legs.iter().map(|leg| &leg.limb));
        let is_loop = limbs.all(|limb| limb.lower.iter().chain(&limb.end).all(comes_back));
        Self { times, origin: if is_far { start } else { body.standing_place }, is_loop, soles, postures }
    }

    /// Only some of its frames, which are at these times.
    pub fn thinned<'b>(&self, sparse: &Sparse, times: &'b [f32]) -> Reading<'b> {
        Reading {
            times,
            postures: sparse.pick(&self.postures),
            soles: self.soles.each_ref().map(|soles| sparse.pick(soles)),
            origin: self.origin,
            is_loop: self.is_loop,
        }
    }

    pub fn timeline(&self) -> Timeline<'a> {
        Timeline { times: self.times, is_loop: self.is_loop }
    }

    /// How low the lower foot is while it stands.
    fn planted_level(&self) -> f32 {
        let lower = |(left, right): (&SolePoints, &SolePoints)| contacts::lowest(left).min(contacts::lowest(right));
        let mut levels: Vec<f32> = self.soles[0].iter().zip(&self.soles[1]).map(lower).collect();
        levels.sort_by(f32::total_cmp);
        levels[(levels.len() as f32 * PLANTED_SHARE) as usize]
    }

    /// The floor that the file has: under its standing body, or else at zero, if the clip is nearer to that.
    pub fn stated_floor(&self, body: &Physique) -> f32 {
        let zero = body.point(Vec3::ZERO).y;
        let level = self.planted_level();
        if !body.anatomy().has_mesh && (level - zero).abs() < level.abs() { zero } else { 0.0 }
    }

    /// The floor that the clip was made on. A clip that swims or hangs keeps its distance from the file's.
    pub fn floor(&self, body: &Physique) -> f32 {
        let stated = self.stated_floor(body);
        let level = self.planted_level();
        // A capture's floor is wherever the studio's was, and so is known only by the feet that stand on it.
        let stands_on_level = || {
            let is_on = |sole: &&SolePoints| (contacts::lowest(sole) - level).abs() < 0.03 * body.leg_length;
            let is_upright = |posture: &&Posture| body.hip_centre(posture).y > level + 0.7 * body.leg_length;
            let frames = self.times.len();
            self.soles.iter().flatten().filter(is_on).count() * 3 > frames
                && self.postures.iter().filter(is_upright).count() * 2 > frames
        };
        let is_near = (level - stated).abs() < NEAR_FLOOR * body.leg_length;
        // Any other file that has its body stand on zero means that to be its floor.
        let is_unknown = body.asset().has_unknown_floor
            || !body.anatomy().has_mesh && body.anatomy().floor.abs() > NEAR_FLOOR * body.leg_length;
        if is_near || is_unknown && stands_on_level() { level } else { stated }
    }
}

pub(super) fn postures(body: &Physique, clip: &Arc<Clip>, times: &[f32]) -> Vec<Posture> {
    let asset = body.asset();
    let standing = &body.anatomy().world;
    let unstand =
        |node: NodeId| inverse(body.upright_from_model * standing.nodes[node]).unwrap_or(Affine3A::IDENTITY).matrix3;
    let from_standing: Vec<Mat3A> = asset.node_ids().map(unstand).collect();
    let sampler = Sampler::new(clip.clone());
    let mut pose = Pose::default();
    let mut world = World::default();
    let mut postures: Vec<Posture> = Vec::with_capacity(times.len());
    for &time in times {
        sampler.sample(asset, time, &mut pose);
        world.compose(asset, &pose, body.upright_from_model);
        let turn = |node: NodeId| {
            // A bone that is scaled to nothing points nowhere, and stays as it was.
            let before = postures.last().map_or(Quat::IDENTITY, |posture| posture.turns[node]);
            rotation_of(world.nodes[node].matrix3 * from_standing[node]).unwrap_or(before)
        };
        let place =
            |node: NodeId| Some(world.position(node)).filter(|place| place.is_finite()).unwrap_or(body.places[node]);
        let posture =
            Posture { turns: asset.node_ids().map(turn).collect(), places: asset.node_ids().map(place).collect() };
        postures.push(posture);
    }
    postures
}

/// As [`nearest_rotation`], but quick for a matrix that is one already, as nearly all are.
fn rotation_of(matrix: Mat3A) -> Option<Quat> {
    let is_rotation = (matrix.transpose() * matrix).abs_diff_eq(Mat3A::IDENTITY, 1e-4) && matrix.determinant() > 0.0;
    if is_rotation { Some(Quat::from_mat3a(&matrix).normalize()) } else { nearest_rotation(matrix) }
}
