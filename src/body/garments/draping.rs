//! How a garment is turned where its joints do not say: so that it lies on the wearer's skin.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::partners::Partners;
use crate::anim::compose::World;
use crate::anim::{Pose, skinning};
use crate::asset::{Asset, NodeId};
use crate::base::alignment::{Pair, best_rotation};
use crate::base::math::{arc, percentile};

/// How many vertices of a garment are measured, and against how many of the wearer's, at most.
const MOST_PROBES: usize = 64;
const MOST_SKIN: usize = 3000;
/// A vertex belongs to each bone that has at least this share of it.
const LEAST_WEIGHT: f32 = 0.3;
/// How many rolls are tried all round, and how often the best is then narrowed down by half.
const ROLLS: usize = 36;
const HALVINGS: usize = 18;
/// How often the vertices are paired with their nearest, and turned towards them.
const ROUNDS: usize = 16;
/// A part is moved from a guess only if that brings it nearer to the skin by this share of the way.
const PRICE_OF_MOVING: f32 = 0.25;
/// In parts of its usual radius: a sleeve has little nearer to its axis than the first, and its middle is further from its
/// pivot than the second. A flat patch has a tenth of itself within 0.45.
const HOLLOW: f32 = 0.6;
const SHORTEST_SLEEVE: f32 = 0.75;
/// The skin overrules a guess if the garment then lies at most this share as far from it.
pub(super) const PLAINLY_NEARER: f32 = 0.75;

/// The vertices of a garment and of its wearer, in the poses that are brought together.
pub(super) struct Skins {
    /// For each node of the garment that the wearer has: what it moves in each.
    worn: Vec<Vec<Vec3>>,
    under: Vec<Vec<Vec3>>,
}

impl Skins {
    pub fn new([garment, wearer]: [&Asset; 2], [from, to]: [&World; 2], partners: &Partners) -> Self {
        let mut own_bones = vec![None; wearer.nodes.len()];
        for node in garment.node_ids() {
            if let Some(partner) = partners.of(node) {
                own_bones[partner] = Some(node);
            }
        }
        let count = garment.nodes.len();
        Self {
            worn: vertices(garment, from, count, |bone| partners.anchor(garment, bone).map(|(own, _)| own)),
            under: vertices(wearer, to, count, |bone| wearer.lineage(bone).find_map(|above| own_bones[above])),
        }
    }

    /// What some bones move, from a pivot in each file. `scale` takes the garment's lengths to the wearer's.
    /// `None` if either has no skin there.
    pub fn about(&self, bones: &[NodeId], pivot: Pair, scale: f32) -> Option<Drape> {
        let is_worn = |&&bone: &&NodeId| !self.worn[bone].is_empty();
        let gather = |points: &[Vec<Vec3>], origin: Vec3| -> Vec<Vec3> {
            bones.iter().filter(is_worn).flat_map(|&bone| &points[bone]).map(|&point| point - origin).collect()
        };
        let worn: Vec<Vec3> = gather(&self.worn, pivot.from).into_iter().map(|point| point * scale).collect();
        let skin = thinned(&gather(&self.under, pivot.to), MOST_SKIN);
        (!skin.is_empty()).then(|| Drape { probes: thinned(&worn, MOST_PROBES), worn, skin })
    }
}

fn vertices(asset: &Asset, world: &World, count: usize, owner: impl Fn(NodeId) -> Option<NodeId>) -> Vec<Vec<Vec3>> {
    let owners: Vec<Option<NodeId>> = asset.node_ids().map(owner).collect();
    let pose = Pose::rest(asset);
    let mut points = vec![Vec::new(); count];
    for (node, mesh) in asset.mesh_nodes() {
        for (place, primitive) in mesh.primitives.iter().enumerate() {
            let skinned = asset.nodes[node].skin.zip(primitive.influences.as_ref());
            for (vertex, point) in skinning::positions(asset, &pose, world, node, place).into_iter().enumerate() {
                let pulls = skinned.into_iter().flat_map(|(skin, influences)| {
                    let strong = influences.of(vertex).filter(|&(_, weight)| weight >= LEAST_WEIGHT);
                    strong.map(move |(joint, _)| asset.skins[skin].joints[joint])
                });
                let bones = pulls.chain(skinned.is_none().then_some(node));
                for owner in bones.filter_map(|bone| owners[bone]).filter(|_| point.is_finite()) {
                    points[owner].push(point);
                }
            }
        }
    }
    points
}

fn thinned(points: &[Vec3], most: usize) -> Vec<Vec3> {
    points.iter().step_by(points.len().div_ceil(most).max(1)).copied().collect()
}

fn nearest(points: &[Vec3], to: Vec3) -> Vec3 {
    points.iter().copied().min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to))).unwrap_or(to)
}

/// A part of a garment and the skin that it goes on, each from the point that it turns about.
pub(super) struct Drape {
    worn: Vec<Vec3>,
    probes: Vec<Vec3>,
    skin: Vec<Vec3>,
}

impl Drape {
    /// How far from the skin the part lies after a turn, on average.
    pub fn gap(&self, turn: Quat) -> f32 {
        let gaps = self.probes.iter().map(|&probe| nearest(&self.skin, turn * probe).distance(turn * probe));
        gaps.sum::<f32>() / self.probes.len() as f32
    }

    /// How far the turned part lies from its own mirror image in the plane that has this normal.
    pub fn lopsidedness(&self, turn: Quat, normal: Vec3) -> f32 {
        let images = self.probes.iter().map(|probe| probe.reflect(turn.conjugate() * normal));
        images.map(|image| nearest(&self.worn, image).distance(image)).sum::<f32>() / self.probes.len() as f32
    }

    /// The gap after a turn, and a price for leaving the guess. Loose cloth can always slide a little nearer to the skin.
    fn cost(&self, turn: Quat, guess: Quat) -> f32 {
        let ways = self.probes.iter().map(|&probe| (turn * probe).distance(guess * probe));
        self.gap(turn) + PRICE_OF_MOVING * ways.sum::<f32>() / self.probes.len() as f32
    }

    /// The guess, rolled about an axis if the part then lies plainly better.
    pub fn rolled(&self, guess: Quat, axis: Vec3) -> Quat {
        best_roll(guess, axis, |turn| self.cost(turn, guess))
    }

    /// The turn of a part that has no joint below it. A sleeve runs along its limb, and anything else lies on the skin.
    pub fn turned(&self, guess: Quat) -> Quat {
        let aimed = arc(guess * middle(&self.worn), middle(&self.skin)) * guess;
        if self.is_sleeve() {
            return aimed;
        }
        let nearer = |&turn: &Quat| {
            let pair = |&from: &Vec3| Pair { from, to: nearest(&self.skin, turn * from) };
            Some(best_rotation(&self.probes.iter().map(pair).collect::<Vec<_>>(), turn))
        };
        let trials =
            [guess, aimed].into_iter().flat_map(|start| std::iter::successors(Some(start), nearer).take(ROUNDS));
        let costs = trials.map(|turn| (self.cost(turn, guess), turn));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(guess, |(_, turn)| turn)
    }

    /// Whether the part is a tube that leads away from its pivot.
    fn is_sleeve(&self) -> bool {
        let axis = middle(&self.worn);
        let radius = |share: f32| percentile(self.worn.iter().map(|point| point.reject_from(axis).length()), share);
        radius(0.1)
            .zip(radius(0.5))
            .is_some_and(|(inner, usual)| inner > HOLLOW * usual && axis.length() > SHORTEST_SLEEVE * usual)
    }
}

fn middle(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len() as f32
}

/// The turn with the least cost among those that differ from `turn` by a roll about `axis`.
pub(super) fn best_roll(turn: Quat, axis: Vec3, cost: impl Fn(Quat) -> f32) -> Quat {
    let rolled = |angle: f32| Quat::from_axis_angle(axis, angle) * turn;
    let cheapest = |angles: &[f32]| {
        let costs = angles.iter().map(|&angle| (cost(rolled(angle)), angle));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, angle)| angle)
    };
    let mut step = TAU / ROLLS as f32;
    let mut angle = cheapest(&(0..ROLLS).map(|roll| roll as f32 * step).collect::<Vec<_>>());
    for _ in 0..HALVINGS {
        step /= 2.0;
        angle = cheapest(&[angle, angle - step, angle + step]);
    }
    rolled(angle)
}
