//! From local transforms to world matrices and the bone palette.

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::lanes::{Kernel, Lanes, Vector, WIDTH, vectorised};
use super::pose::{Pose, ROWS};
use crate::asset::{Asset, Link, NodeId};
use crate::base::math::{handedness, nearest_rotation};

/// Where a pose puts every node.
#[derive(Clone, Debug, Default)]
pub(crate) struct World {
    /// What lies above the root nodes.
    pub root: Affine3A,
    pub nodes: Vec<Affine3A>,
    /// For each joint of each skin, the matrix from the mesh's space to the world.
    pub palette: Vec<Affine3A>,
}

impl World {
    /// Fills `nodes`.
    pub fn compose(&mut self, asset: &Asset, pose: &Pose, root: Affine3A) {
        self.root = root;
        // Whole blocks are written, and the lanes beyond the last node dropped.
        self.nodes.resize(pose.blocks.len() * WIDTH, Affine3A::IDENTITY);
        vectorised(Compose { asset, pose, root: &root, nodes: &mut self.nodes });
        self.nodes.truncate(asset.nodes.len());
    }

    /// Brings a node and its descendants up to date after their local transforms changed.
    pub fn recompose(&mut self, asset: &Asset, pose: &Pose, top: NodeId) {
        for &node in asset.subtree(top) {
            self.nodes[node] = self.above(asset, node) * pose.get(node).to_affine();
        }
    }

    /// Fills `palette` from `nodes`.
    pub fn skin(&mut self, asset: &Asset) {
        self.palette.resize(asset.palette_len(), Affine3A::IDENTITY);
        vectorised(Skin { asset, nodes: &self.nodes, palette: &mut self.palette });
    }

    /// The world matrix of a node's parent.
    pub fn above(&self, asset: &Asset, node: NodeId) -> Affine3A {
        asset.nodes[node].parent.map_or(self.root, |parent| self.nodes[parent])
    }

    pub fn position(&self, node: NodeId) -> Vec3 {
        self.nodes[node].translation.into()
    }

    /// A node's world rotation. A reflection is taken to be along its X axis, as engines do.
    pub fn rotation(&self, asset: &Asset, pose: &Pose, node: NodeId) -> Quat {
        let mut linear = self.nodes[node].matrix3;
        linear.x_axis *= handedness(linear);
        // A scale of zero leaves no axes in the matrix, but the rotations still say where they point.
        nearest_rotation(linear).unwrap_or_else(|| {
            let turned = asset.lineage(node).fold(Quat::IDENTITY, |below, node| pose.rotation(node) * below);
            nearest_rotation(self.root.matrix3).unwrap_or_default() * turned
        })
    }
}

/// A pose in the model's own space, palette included.
pub(crate) fn model_world(asset: &Asset, pose: &Pose) -> World {
    let mut world = World::default();
    world.compose(asset, pose, Affine3A::IDENTITY);
    world.skin(asset);
    world
}

pub(crate) fn rest_world(asset: &Asset) -> World {
    model_world(asset, &Pose::rest(asset))
}

struct Compose<'a> {
    asset: &'a Asset,
    pose: &'a Pose,
    root: &'a Affine3A,
    nodes: &'a mut [Affine3A],
}

impl Kernel for Compose<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { asset, pose, root, nodes } = self;
        for (matrices, block) in nodes.as_chunks_mut().0.iter_mut().zip(&pose.blocks) {
            local_matrices::<V>(block, matrices);
        }
        for &Link { node, parent } in &asset.levels {
            let parent = parent.map_or(root, |parent| &nodes[parent]);
            nodes[node] = product::<V>(parent, &nodes[node]);
        }
    }
}

struct Skin<'a> {
    asset: &'a Asset,
    nodes: &'a [Affine3A],
    palette: &'a mut [Affine3A],
}

impl Kernel for Skin<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        for (index, skin) in self.asset.skins.iter().enumerate() {
            let joints = skin.joints.iter().zip(&skin.joint_from_mesh);
            for (slot, (&joint, bind)) in self.palette[self.asset.palette_range(index)].iter_mut().zip(joints) {
                *slot = product::<V>(&self.nodes[joint], bind);
            }
        }
    }
}

/// `left` times `right`, two columns at a time.
#[inline(always)]
fn product<V: Vector>(left: &Affine3A, right: &Affine3A) -> Affine3A {
    let &[x, y, z, shift]: &[Vec4; 4] = bytemuck::cast_ref(left);
    let x = V::from_halves(x, x);
    let y = V::from_halves(y, y);
    let z = V::from_halves(z, z);
    let [first, last]: [V; 2] = bytemuck::cast(*right);
    let a = first.spread();
    let b = last.spread();
    let shift = V::from_halves(Vec4::ZERO, shift);
    bytemuck::cast([x * a[0] + y * a[1] + z * a[2], (x * b[0] + y * b[1]) + (z * b[2] + shift)])
}

/// Turns the transforms of a block into matrices.
#[inline(always)]
fn local_matrices<V: Vector>(block: &[Lanes; ROWS], matrices: &mut [Affine3A; WIDTH]) {
    let &[tx, ty, tz, x, y, z, w, sx, sy, sz]: &[V; ROWS] = bytemuck::cast_ref(block);
    let x2 = x + x;
    let y2 = y + y;
    let z2 = z + z;
    let zero = V::splat(0.0);
    let one = V::splat(1.0);
    let xx = x * x2;
    let xy = x * y2;
    let xz = x * z2;
    let yy = y * y2;
    let yz = y * z2;
    let zz = z * z2;
    let wx = w * x2;
    let wy = w * y2;
    let wz = w * z2;
    // After transposing, each vector holds a column of one node and the same column of the node four lanes on.
    let columns = [
        V::transpose([(one - (yy + zz)) * sx, (xy + wz) * sx, (xz - wy) * sx, zero]),
        V::transpose([(xy - wz) * sy, (one - (xx + zz)) * sy, (yz + wx) * sy, zero]),
        V::transpose([(xz + wy) * sz, (yz - wx) * sz, (one - (xx + yy)) * sz, zero]),
        V::transpose([tx, ty, tz, zero]),
    ];
    for (lane, matrix) in matrices.iter_mut().enumerate() {
        let column = |column: usize| columns[column][lane % 4].halves()[lane / 4];
        *matrix = bytemuck::cast([V::from_halves(column(0), column(1)), V::from_halves(column(2), column(3))]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::lanes::Portable;
    use crate::testing;

    #[test]
    fn portable_vectors_give_the_same_matrices() {
        for seed in 0..50 {
            let asset = testing::random_tree(&mut fastrand::Rng::with_seed(seed));
            let pose = Pose::rest(&asset);
            let mut nodes = vec![Affine3A::ZERO; pose.blocks.len() * WIDTH];
            Compose { asset: &asset, pose: &pose, root: &Affine3A::IDENTITY, nodes: &mut nodes }.run::<Portable>();
            assert_eq!(nodes[..asset.nodes.len()], rest_world(&asset).nodes, "seed {seed}");
        }
    }
}
