//! Which bones swing, and how.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::Vec3;

use crate::anim::springs::top_joints;
use crate::asset::{Asset, NodeId, SpringJoint, Springs};
use crate::base::diagnostic::{Error, Result};
use crate::base::io::text;
use crate::body::character::Character;
use crate::body::dangling::{self, Dangling};
use crate::scene::document::{Document, Spring};
use crate::scene::problem::{Notes, Section};
use crate::scene::wielding::corrections::Corrections;

/// What a new chain starts with: a stiffness and a gravity in heights of the body a second, and a drag.
const USUAL_STIFFNESS: f32 = 0.45;
const USUAL_GRAVITY: f32 = 0.4;
const USUAL_DRAG: f32 = 0.25;

#[derive(Debug)]
pub(in crate::scene) struct SceneSprings {
    pub(super) springs: Springs,
    /// For each joint, whether the scene names it, so that it stays out of the body.
    pub(super) meets_body: Vec<bool>,
    /// The joints that hang from no other.
    pub(super) tops: Vec<NodeId>,
    pub(super) dangling: OnceLock<Dangling>,
    /// For each clip, as it is and mirrored.
    pub(super) baked: Vec<[OnceLock<Corrections>; 2]>,
}

impl SceneSprings {
    /// `None` if nothing swings.
    pub fn resolve(document: &Document, character: &Character, clips: usize, notes: &mut Notes) -> Option<Self> {
        let asset = character.asset();
        let own = asset.springs.joints.iter().map(|joint| (joint.node, (joint.clone(), false)));
        let mut joints: BTreeMap<NodeId, (SpringJoint, bool)> = own.collect();
        for (name, keys) in &document.springs {
            let tops = check(keys).and_then(|()| chains_called(name, character));
            for top in notes.keep(Section::Springs, &[name], tops).unwrap_or_default() {
                if keys.enabled == Some(false) {
                    joints.retain(|&node, _| !asset.is_within(node, top));
                    continue;
                }
                for usual in usual_chain(character, top) {
                    let (joint, meets_body) = joints.entry(usual.node).or_insert((usual, true));
                    overrule(joint, keys);
                    *meets_body = true;
                }
            }
        }
        if joints.is_empty() || document.no_springs || document.as_authored {
            return None;
        }
        let (joints, meets_body) = joints.into_values().unzip();
        let springs = Springs { joints, colliders: asset.springs.colliders.clone() };
        Some(Self {
            tops: top_joints(asset, &springs),
            springs,
            meets_body,
            dangling: OnceLock::new(),
            baked: (0..clips).map(|_| Default::default()).collect(),
        })
    }
}

fn check(keys: &Spring) -> Result<()> {
    if keys.drag.is_some_and(|drag| !(0.0..=1.0).contains(&drag)) {
        return Err(Error::new("`drag` lies between 0 and 1").with_hint("try 0.25"));
    }
    for (key, value) in [("stiffness", keys.stiffness), ("gravity", keys.gravity), ("radius", keys.radius)] {
        if value.is_some_and(|value| value < 0.0) {
            return Err(Error::new(format!("`{key}` is negative")).with_hint("use 0 or more"));
        }
    }
    Ok(())
}

/// The node of this name, or else the topmost of those that it matches as a pattern.
fn chains_called(name: &str, character: &Character) -> Result<Vec<NodeId>> {
    let asset = character.asset();
    match asset.find_node(name) {
        Ok(top) => can_swing(character, top).map(|()| vec![top]),
        Err(error) => {
            let matches = |node: NodeId| name.contains('*') && text::matches(name, &asset.nodes[node].name);
            let tops = asset.topmost(|node| matches(node) && can_swing(character, node).is_ok());
            if tops.is_empty() { Err(error) } else { Ok(tops) }
        }
    }
}

/// Fails for a node that cannot be the top of a chain.
pub(super) fn can_swing(character: &Character, top: NodeId) -> Result<()> {
    let hint = "name the first bone of the hair, the tail or the cape";
    // Of any other creature, the limbs are only a guess.
    let is_known = character.anatomy().roles.is_some() || character.anatomy().quadruped.is_some();
    if is_known && dangling::carries_limb(character, top) {
        return Err(Error::new("it carries the body's own hips, head or limbs").with_hint(hint));
    }
    if character.asset().subtree(top).iter().all(|&node| swinging_tail(character, node).is_none()) {
        return Err(Error::new("it has no child and no skin of its own").with_hint(hint));
    }
    Ok(())
}

fn swinging_tail(character: &Character, node: NodeId) -> Option<Vec3> {
    dangling::tail(character, node).filter(|_| !character.asset().nodes[node].helper)
}

/// Whether a node is a mesh that hangs from a bone of the chain, and goes with that.
fn is_cargo(asset: &Asset, node: NodeId, top: NodeId) -> bool {
    let is_on_joint = asset.nodes[node].parent.is_some_and(|parent| asset.nodes[parent].joint);
    node != top && asset.nodes[node].mesh.is_some() && is_on_joint
}

/// The joints of a chain about which nothing is said. It keeps its shape on the standing body, and the more it
/// hangs there, the heavier it is.
fn usual_chain(character: &Character, top: NodeId) -> Vec<SpringJoint> {
    let asset = character.asset();
    let height = dangling::size(character);
    let joint = |&node: &NodeId| {
        Some(SpringJoint {
            node,
            tail: swinging_tail(character, node).filter(|_| !is_cargo(asset, node, top))?,
            stiffness: USUAL_STIFFNESS * height,
            drag: USUAL_DRAG,
            gravity: Vec3::ZERO,
            support: Vec3::ZERO,
            radius: 0.0,
            centre: None,
            colliders: Default::default(),
        })
    };
    let mut chain: Vec<SpringJoint> = asset.subtree(top).iter().filter_map(joint).collect();
    let gravity = USUAL_GRAVITY * height * dangling::hanging_share(character.anatomy(), &chain).powi(2);
    for joint in &mut chain {
        joint.gravity = Vec3::NEG_Y * gravity;
        joint.support = dangling::support(character.anatomy(), joint, gravity);
    }
    chain
}

fn overrule(joint: &mut SpringJoint, keys: &Spring) {
    let or = |key: Option<f64>, own: f32| key.map_or(own, |value| value as f32);
    joint.stiffness = or(keys.stiffness, joint.stiffness);
    joint.drag = or(keys.drag, joint.drag);
    joint.radius = or(keys.radius, joint.radius);
    if let Some(gravity) = keys.gravity.map(|gravity| gravity as f32) {
        // A chain that is made heavier sags, but one that is made lighter does not rise.
        joint.support *= (gravity / joint.gravity.length()).min(1.0);
        joint.gravity = Vec3::NEG_Y * gravity;
    }
}
