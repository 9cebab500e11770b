//! The constants that turn one node's local transform into its partner's.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use super::plane::Plane;
use super::shape::Shape;
use crate::anim::Pose;
use crate::asset::{Asset, NodeId};
use crate::base::math::{Transform, inverse, nearest_rotation};

/// How one node's transform is made from its partner's.
#[derive(Debug)]
pub(super) struct Rule {
    pub node: NodeId,
    pub source: NodeId,
    /// The nearest ancestors of the two that are partners, or `None` above the roots. Usually the parents.
    pub anchors: [Option<NodeId>; 2],
    /// Both nodes' reference transforms relative to their anchors.
    reference: [Transform; 2],
    /// From the space of the source's anchor to that of the node's.
    across: Mat3A,
    before: Quat,
    after: Quat,
    /// For each of the node's axes, the source's axis that lies along its reflection.
    axes: [usize; 3],
    /// The node's reflected origin in the source's space; zero except for a centre node that is off the plane.
    lever: Vec3A,
}

/// The matrix from `node`'s space to its ancestor's.
pub(super) fn chain(asset: &Asset, pose: &Pose, node: NodeId, ancestor: Option<NodeId>) -> Affine3A {
    let steps = asset.lineage(node).take_while(|&step| Some(step) != ancestor);
    steps.fold(Affine3A::IDENTITY, |below, step| pose.get(step).to_affine() * below)
}

/// The same as a transform, which is exact for a parent.
pub(super) fn relative(asset: &Asset, pose: &Pose, node: NodeId, ancestor: Option<NodeId>) -> Transform {
    if asset.nodes[node].parent == ancestor {
        pose.get(node)
    } else {
        Transform::from_affine(chain(asset, pose, node, ancestor))
    }
}

/// `C(j)`: the matrix from the partner's space to the reflection of the node's.
pub(super) fn carry(shape: &Shape, plane: Plane, node: NodeId, partner: Option<NodeId>) -> Affine3A {
    let Some((partner, inverted)) = partner.and_then(|partner| Some((partner, inverse(shape.matrices[partner])?)))
    else {
        return Affine3A::IDENTITY;
    };
    let matrix3 = inverted.matrix3 * plane.reflection() * shape.matrices[node].matrix3;
    // A root beside the plane swings the rig about itself, so its mirror image must swing about its reflection.
    let outside = shape.counts[shape.roots[node]] - shape.counts[node];
    let is_root = partner == node && shape.asset.lineage(node).nth(outside).is_some();
    let is_beside = plane.distance(shape.positions[node]).abs() > 0.02 * shape.size;
    let lever =
        if is_root && is_beside { inverted.transform_point3(plane.reflect(shape.positions[node])) } else { Vec3::ZERO };
    Affine3A { matrix3, translation: lever.into() }
}

impl Rule {
    pub fn new(
        shape: &Shape,
        plane: Plane,
        partners: &[Option<NodeId>],
        carry: &[Affine3A],
        node: NodeId,
        source: NodeId,
    ) -> Option<Self> {
        let asset = shape.asset;
        let above_source = |&other: &NodeId| other != source && asset.is_within(source, other);
        let anchor = asset.lineage(node).skip(1).find(|&above| partners[above].filter(above_source).is_some());
        let anchors = [anchor, anchor.and_then(|anchor| partners[anchor])];
        let reference =
            [relative(asset, &shape.pose, node, anchors[0]), relative(asset, &shape.pose, source, anchors[1])];
        let across = anchors[1].map_or(plane.reflection(), |anchor| carry[anchor].matrix3);
        // A reflection is the negative of a rotation, and the two signs cancel.
        let before = nearest_rotation(across)?;
        let after = (before * reference[1].rotation).conjugate() * reference[0].rotation;
        let turned = Vec3::AXES.map(|axis| (after * axis).abs());
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let alignment = |order: &[usize; 3]| (0..3).map(|axis| turned[axis][order[axis]]).sum::<f32>();
        let axes = orders.into_iter().max_by(|a, b| alignment(a).total_cmp(&alignment(b)))?;
        Some(Self { node, source, anchors, reference, across, before, after, axes, lever: carry[node].translation })
    }

    pub fn apply(&self, source: Transform) -> Transform {
        let [own, theirs] = self.reference;
        let mut moved = Vec3A::from(source.translation - theirs.translation);
        if self.lever != Vec3A::ZERO {
            moved += (source.to_affine().matrix3 - theirs.to_affine().matrix3) * self.lever;
        }
        let growth = source.scale / theirs.scale;
        Transform {
            translation: own.translation + Vec3::from(self.across * moved),
            rotation: (self.before * source.rotation * self.after).normalize(),
            scale: own.scale * Vec3::from(self.axes.map(|axis| growth[axis])),
        }
    }
}
