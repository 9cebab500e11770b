//! The normal equations of one least-squares step, with three unknowns for each joint.

use glam::{Mat3A, Vec3A};

/// A set of joints, one bit for each.
pub(super) type JointSet = u32;

pub(super) fn members(mut set: JointSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let joint = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(joint)
    })
}

pub(super) fn outer_product(column: Vec3A, row: Vec3A) -> Mat3A {
    Mat3A::from_cols(column * row.x, column * row.y, column * row.z)
}

#[derive(Clone, Default)]
pub(super) struct Equations {
    /// The lower triangle of the matrix, row by row, in blocks.
    blocks: Vec<Mat3A>,
    right: Vec<Vec3A>,
    /// For each joint, the earlier ones whose blocks in its row may not be zero.
    coupled: Vec<JointSet>,
}

fn at(row: usize, column: usize) -> usize {
    row * (row + 1) / 2 + column
}

impl Equations {
    pub fn reset(&mut self, joints: usize) {
        self.blocks.clear();
        self.blocks.resize(at(joints, 0), Mat3A::ZERO);
        self.right.clear();
        self.right.resize(joints, Vec3A::ZERO);
        self.coupled.clear();
        self.coupled.resize(joints, 0);
    }

    /// Adds the cost `eᵀ · stiffness · e`, where `e` is `error` plus the joint's unknowns.
    pub fn add_spring(&mut self, joint: usize, stiffness: Mat3A, error: Vec3A) {
        self.blocks[at(joint, joint)] += stiffness;
        self.right[joint] -= stiffness * error;
    }

    /// Adds the cost `weight · e²`, where `e` is `error` plus each slope times its joint's unknowns. Joints rise.
    pub fn add_row(&mut self, slopes: &[(usize, Vec3A)], error: f32, weight: f32) {
        for (place, &(row, slope)) in slopes.iter().enumerate() {
            let weighted = slope * weight;
            self.right[row] -= weighted * error;
            self.blocks[at(row, row)] += outer_product(weighted, slope);
            for &(column, other) in &slopes[..place] {
                self.blocks[at(row, column)] += outer_product(weighted, other);
                self.coupled[row] |= 1 << column;
            }
        }
    }

    /// The unknowns of the least cost. Outer joints are eliminated first, which in a tree fills in next to nothing.
    pub fn solve(&self, spare: &mut Self, unknowns: &mut Vec<Vec3A>) {
        let Self { blocks, right, coupled } = spare;
        blocks.clone_from(&self.blocks);
        right.clone_from(&self.right);
        coupled.clone_from(&self.coupled);
        for pivot in (0..right.len()).rev() {
            let inverse = blocks[at(pivot, pivot)].inverse();
            blocks[at(pivot, pivot)] = inverse;
            for row in members(coupled[pivot]) {
                let factor = blocks[at(pivot, row)].transpose() * inverse;
                right[row] = right[row] - factor * right[pivot];
                let earlier = coupled[pivot] & ((1 << row) - 1);
                for column in members(earlier | 1 << row) {
                    blocks[at(row, column)] = blocks[at(row, column)] - factor * blocks[at(pivot, column)];
                }
                coupled[row] |= earlier;
            }
        }
        unknowns.clear();
        for row in 0..right.len() {
            let known: Vec3A = members(coupled[row]).map(|column| blocks[at(row, column)] * unknowns[column]).sum();
            unknowns.push(blocks[at(row, row)] * (right[row] - known));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_vector;

    #[test]
    fn costs_that_can_all_be_zero_are_brought_there() {
        let mut random = fastrand::Rng::with_seed(1);
        let wanted: Vec<Vec3A> = (0..6).map(|_| random_vector(&mut random).into()).collect();
        let mut equations = Equations::default();
        equations.reset(wanted.len());
        for (joint, &value) in wanted.iter().enumerate() {
            equations.add_spring(joint, Mat3A::IDENTITY * 0.01, -value);
        }
        for joints in [0b000111, 0b011001, 0b110100, 0b100010] {
            let slopes: Vec<_> =
                members(joints).map(|joint| (joint, Vec3A::from(random_vector(&mut random)))).collect();
            equations.add_row(
                &slopes,
                -slopes.iter().map(|&(joint, slope)| slope.dot(wanted[joint])).sum::<f32>(),
                2.0,
            );
        }
        let mut found = Vec::new();
        equations.solve(&mut Equations::default(), &mut found);
        assert!(found.iter().zip(&wanted).all(|(a, b)| a.abs_diff_eq(*b, 1e-3)), "{found:?}");
    }
}
