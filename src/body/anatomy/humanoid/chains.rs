//! Pairs of chains whose bones have matching lengths, as a left and a right limb have in any pose.

use super::super::skeleton::Skeleton;
use crate::asset::NodeId;

/// The most bones in a limb, from its girdle to a fingertip.
const LONGEST_CHAIN: usize = 20;
/// The most children of one bone that are compared: those with the longest ways down.
const MOST_CHILDREN: usize = 14;
const MOST_PAIRS: usize = 24;
/// How many pairs of bones are compared at most, so that a huge rig takes a bounded time.
const MOST_COMPARISONS: usize = 400_000;
/// Partners differ in length by less than this share of their own length, and this of their limb's.
const OWN_TOLERANCE: f32 = 0.3;
const LIMB_TOLERANCE: f32 = 0.05;
/// What a bone that moves no vertex counts for, against one that does.
const BARE_WORTH: f32 = 0.5;

/// Two chains of equally many bones, from the children of one bone downwards.
#[derive(Clone, Debug)]
pub(in crate::body::anatomy) struct ChainPair {
    /// Partners, from the top down.
    pub bones: Vec<[NodeId; 2]>,
    /// The length that the two have in common.
    worth: f32,
}

impl ChainPair {
    /// The same without what is below the bones at `last`.
    pub fn down_to(&self, last: usize) -> Self {
        Self { bones: self.bones[..=last].to_vec(), worth: self.worth }
    }
}

/// The longest pairs.
pub(in crate::body::anatomy) fn find(skeleton: &Skeleton) -> Vec<ChainPair> {
    let mut search = Search { skeleton, comparisons_left: MOST_COMPARISONS };
    let mut pairs = Vec::new();
    let families = std::iter::once(&skeleton.roots).chain(skeleton.bones.iter().map(|&bone| &skeleton.children[bone]));
    for family in families {
        let family = search.deepest(family);
        for (place, &a) in family.iter().enumerate() {
            for &b in &family[place + 1..] {
                let tolerance = LIMB_TOLERANCE * skeleton.depth[a].min(skeleton.depth[b]);
                let mut pair = search.descend([a, b], tolerance, 1);
                pair.bones.reverse();
                if pair.bones.len() > 1 && pair.worth > 0.0 {
                    pairs.push(pair);
                }
            }
        }
    }
    pairs.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    pairs.truncate(MOST_PAIRS);
    pairs
}

struct Search<'a> {
    skeleton: &'a Skeleton<'a>,
    comparisons_left: usize,
}

impl Search<'_> {
    fn deepest(&self, family: &[NodeId]) -> Vec<NodeId> {
        let mut bones = family.to_vec();
        if bones.len() > MOST_CHILDREN {
            bones.sort_by(|&a, &b| self.skeleton.depth[b].total_cmp(&self.skeleton.depth[a]));
            bones.truncate(MOST_CHILDREN);
        }
        bones
    }

    /// The best matching way down from two bones, from its bottom up.
    fn descend(&mut self, [a, b]: [NodeId; 2], tolerance: f32, level: usize) -> ChainPair {
        let skeleton = self.skeleton;
        let mut best = ChainPair { bones: Vec::new(), worth: 0.0 };
        let others = self.deepest(&skeleton.children[b]);
        for first in self.deepest(&skeleton.children[a]) {
            for &second in &others {
                if self.comparisons_left == 0 || level == LONGEST_CHAIN {
                    break;
                }
                self.comparisons_left -= 1;
                let lengths = [skeleton.distance(a, first), skeleton.distance(b, second)];
                let shorter = lengths[0].min(lengths[1]);
                let difference = (lengths[0] - lengths[1]).abs();
                if difference > OWN_TOLERANCE * shorter + tolerance {
                    continue;
                }
                let shows = !skeleton.has_mesh || skeleton.carries_mesh[first] && !skeleton.is_attachment(first);
                let mut below = self.descend([first, second], tolerance, level + 1);
                below.worth += (shorter - difference).max(0.0) * if shows { 1.0 } else { BARE_WORTH };
                if best.bones.is_empty() || below.worth > best.worth {
                    best = below;
                }
            }
        }
        best.bones.push([a, b]);
        best
    }
}
