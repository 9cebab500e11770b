//! From local transforms to world matrices and the bone palette.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use super::lanes::{Lanes, WIDTH, vectorised};
use super::pose::{Pose, ROWS};
use crate::asset::Asset;
use crate::math::{handedness, nearest_rotation};

/// Where a pose puts every node.
#[derive(Clone, Debug, Default)]
pub(crate) struct World {
    /// What lies above the root nodes.
    pub root: Affine3A,
    pub nodes: Vec<Affine3A>,
    /// For each joint of each skin, the matrix from the mesh's space to the world.
    pub palette: Vec<Affine3A>,
    /// The local matrices of each block of the pose, by columns.
    locals: Vec<[Lanes; 12]>,
}

impl World {
    /// Fills `nodes`.
    pub fn compose(&mut self, asset: &Asset, pose: &Pose, root: Affine3A) {
        self.root = root;
        self.nodes.resize(asset.nodes.len(), Affine3A::IDENTITY);
        self.locals.resize(pose.blocks.len(), [Lanes::splat(0.0); 12]);
        let (locals, nodes) = (&mut self.locals[..], &mut self.nodes[..]);
        vectorised(
            #[inline(always)]
            || {
                for (matrices, block) in locals.iter_mut().zip(&pose.blocks) {
                    *matrices = local_matrices(block);
                }
                for &node in &asset.order {
                    let parent = asset.nodes[node].parent.map_or(&root, |parent| &nodes[parent]);
                    let block = &locals[node / WIDTH];
                    nodes[node] = product(
                        parent,
                        #[inline(always)]
                        |column, row| block[column * 3 + row].0[node % WIDTH],
                    );
                }
            },
        );
    }

    /// Brings a node and its descendants up to date after their local transforms changed.
    pub fn recompose(&mut self, asset: &Asset, pose: &Pose, top: usize) {
        for &node in asset.subtree(top) {
            self.nodes[node] = self.above(asset, node) * pose.get(node).to_affine();
        }
    }

    /// Fills `palette` from `nodes`.
    pub fn skin(&mut self, asset: &Asset) {
        self.palette.resize(asset.palette_len(), Affine3A::IDENTITY);
        let (nodes, palette) = (&self.nodes[..], &mut self.palette[..]);
        vectorised(
            #[inline(always)]
            || {
                for (index, skin) in asset.skins.iter().enumerate() {
                    let joints = skin.joints.iter().zip(&skin.joint_from_mesh);
                    for (slot, (&joint, bind)) in palette[asset.palette_range(index)].iter_mut().zip(joints) {
                        let numbers: &[f32; 16] = bytemuck::cast_ref(bind);
                        *slot = product(
                            &nodes[joint],
                            #[inline(always)]
                            |column, row| numbers[column * 4 + row],
                        );
                    }
                }
            },
        );
    }

    /// The world matrix of a node's parent.
    pub fn above(&self, asset: &Asset, node: usize) -> Affine3A {
        asset.nodes[node].parent.map_or(self.root, |parent| self.nodes[parent])
    }

    pub fn position(&self, node: usize) -> Vec3 {
        self.nodes[node].translation.into()
    }

    /// A node's world rotation. A reflection is taken to be along its X axis, as engines do.
    pub fn rotation(&self, asset: &Asset, pose: &Pose, node: usize) -> Quat {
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

/// `left` times the matrix whose numbers `right` gives by column and row. Reading them one at a time lets
/// each be broadcast straight from memory.
#[inline(always)]
fn product(left: &Affine3A, right: impl Fn(usize, usize) -> f32) -> Affine3A {
    let m = &left.matrix3;
    let column = |c: usize| -> Vec3A { m.x_axis * right(c, 0) + m.y_axis * right(c, 1) + m.z_axis * right(c, 2) };
    Affine3A { matrix3: Mat3A::from_cols(column(0), column(1), column(2)), translation: column(3) + left.translation }
}

#[inline(always)]
fn local_matrices(&[tx, ty, tz, x, y, z, w, sx, sy, sz]: &[Lanes; ROWS]) -> [Lanes; 12] {
    let (x2, y2, z2, one) = (x + x, y + y, z + z, Lanes::splat(1.0));
    let (xx, xy, xz, yy, yz, zz) = (x * x2, x * y2, x * z2, y * y2, y * z2, z * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [
        (one - (yy + zz)) * sx,
        (xy + wz) * sx,
        (xz - wy) * sx,
        (xy - wz) * sy,
        (one - (xx + zz)) * sy,
        (yz + wx) * sy,
        (xz + wy) * sz,
        (yz - wx) * sz,
        (one - (xx + yy)) * sz,
        tx,
        ty,
        tz,
    ]
}
