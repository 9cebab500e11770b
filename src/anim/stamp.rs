//! Fixed local transforms for some nodes, laid out as a pose is, so that a whole block of them is written at once.

use super::lanes::{Kernel, Lanes, Vector, WIDTH, vectorised};
use super::pose::{Pose, ROWS};
use crate::asset::NodeId;
use crate::base::math::Transform;

#[derive(Clone, Debug, PartialEq)]
struct Block {
    place: usize,
    /// One in the lanes of the nodes that are left as they are, and else zero.
    kept: Lanes,
    /// Zero in those lanes.
    rows: [Lanes; ROWS],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stamp {
    locals: Vec<(NodeId, Transform)>,
    blocks: Vec<Block>,
}

impl FromIterator<(NodeId, Transform)> for Stamp {
    fn from_iter<T: IntoIterator<Item = (NodeId, Transform)>>(locals: T) -> Self {
        let locals: Vec<(NodeId, Transform)> = locals.into_iter().collect();
        let count = locals.iter().map(|(node, _)| node.index() / WIDTH + 1).max().unwrap_or(0);
        let mut pose = Pose { blocks: vec![[Lanes::splat(0.0); ROWS]; count], weights: Vec::new() };
        let mut kept = vec![Lanes::splat(1.0); count];
        for &(node, local) in &locals {
            pose.set(node, local);
            kept[node.index() / WIDTH].0[node.index() % WIDTH] = 0.0;
        }
        let blocks =
            pose.blocks.into_iter().zip(kept).enumerate().map(|(place, (rows, kept))| Block { place, kept, rows });
        Self { locals, blocks: blocks.filter(|block| block.kept.0.contains(&0.0)).collect() }
    }
}

impl std::ops::Deref for Stamp {
    type Target = [(NodeId, Transform)];

    fn deref(&self) -> &Self::Target {
        &self.locals
    }
}

impl Stamp {
    /// Takes its nodes a share of the way to its transforms.
    #[inline]
    pub fn apply(&self, pose: &mut Pose, amount: f32) {
        if amount < 1.0 {
            for &(node, local) in &self.locals {
                pose.set(node, pose.get(node).lerp(local, amount));
            }
            return;
        }
        vectorised(Stamping { blocks: &self.blocks, pose });
    }
}

struct Stamping<'a> {
    blocks: &'a [Block],
    pose: &'a mut Pose,
}

impl Kernel for Stamping<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        for Block { place, kept, rows } in self.blocks {
            let kept: V = bytemuck::cast(*kept);
            let target: &mut [V; ROWS] = bytemuck::cast_mut(&mut self.pose.blocks[*place]);
            let rows: &[V; ROWS] = bytemuck::cast_ref(rows);
            for (row, &own) in target.iter_mut().zip(rows) {
                *row = *row * kept + own;
            }
        }
    }
}
