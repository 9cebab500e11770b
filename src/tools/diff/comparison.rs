//! Two exports with their nodes paired. Each kind of difference is found by a method in a file of its own.

use super::matching;
use super::versions::Versions;
use crate::asset::NodeId;
use crate::scene::{Moment, Scene};
use crate::tools::audit::PointCloud;

/// By default, a movement counts from this part of the character's size. Exporters' rounding stays below it.
const TOLERANCE: f32 = 1e-4;
/// A bone that carries no surface may still hold something, so it is taken to reach this part of the size.
const BARE_REACH: f32 = 0.05;

pub(super) struct Comparison<'a> {
    pub scenes: Versions<&'a Scene>,
    /// For each old node, the new one.
    pub partners: Vec<Option<NodeId>>,
    /// The nodes that both have, parents first.
    pub matched: Vec<Versions<NodeId>>,
    /// For each old node, how far from it the surface that it carries reaches.
    pub reach: Vec<f32>,
    pub tolerance: f32,
    /// The distance that rounding alone stays below, whatever the tolerance.
    pub rounding: f32,
}

impl<'a> Comparison<'a> {
    pub fn new(scenes: Versions<&'a Scene>, tolerance: Option<f32>) -> Self {
        let old = scenes.old;
        let body = PointCloud::new(old);
        let rest = old.evaluate(Moment::default());
        let mut reach = vec![0.0_f32; old.asset().nodes.len()];
        for (&owner, point) in body.owners.iter().zip(&body.rest) {
            reach[owner] = reach[owner].max(point.distance(rest.world.position(owner)));
        }
        for reach in reach.iter_mut().filter(|reach| **reach == 0.0) {
            *reach = BARE_REACH * body.size;
        }
        let partners = matching::nodes(scenes);
        let pair = |&node: &NodeId| Some(Versions { old: node, new: partners[node]? });
        let matched = old.asset().order.iter().filter_map(pair).collect();
        let rounding = TOLERANCE * body.size;
        Self { scenes, partners, matched, reach, tolerance: tolerance.unwrap_or(rounding), rounding }
    }
}
