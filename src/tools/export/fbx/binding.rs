//! One bind pose for all skins, with no scale on any bone, as Blender and Unreal need.
//!
//! glTF gives each skin its own matrices, which may say anything. Where they fit no such pose, a bone is added below
//! the joint, with the transform that makes up the difference.

use glam::{DAffine3, DMat3, DVec3};
use parry3d::glamx;

use super::hierarchy::free_name;
use crate::asset::{Node, NodeId};
use crate::base::diagnostic::{WarningCode, Warnings, listing};
use crate::base::math::Transform;
use crate::tools::export::assembly::{Assembly, Part};

/// How far a vertex may be from where its own matrix puts it, as a share of the character's size.
const TOLERANCE: f64 = 4e-5;
/// How many joints are tried as the one that is bound where it rests.
const JOINTS_TRIED: usize = 4;
/// Blender joins a bone that starts where its parent ends to that parent, and then ignores its translation. Bound this
/// share of its distance from the skeleton's origin to one side, it stays free.
const STEP_ASIDE: f64 = 1e-5;

/// How one mesh is bound. All matrices are in the file's world.
pub(super) struct Bound {
    /// The matrix of the node that holds the skeleton.
    pub skeleton: DAffine3,
    /// What its vertices are multiplied by, so that its node rests where it was bound.
    pub reshape: DAffine3,
    /// For each joint of its skin, the bone, and the matrix from the mesh to that bone.
    pub clusters: Vec<(NodeId, DAffine3)>,
}

pub(super) struct Binding {
    /// For each node, where it is in the bind pose.
    pub pose: Vec<DAffine3>,
    /// For each part. `None` if it has no skin.
    pub parts: Vec<Option<Bound>>,
}

struct Binder<'a, 'b> {
    assembly: &'a mut Assembly<'b>,
    /// Multiplies a mesh's positions.
    unit: f64,
    rest: Vec<DAffine3>,
    bound: Vec<Option<DAffine3>>,
    /// Each added bone, with its joint.
    added: Vec<(NodeId, NodeId)>,
}

pub(super) fn bind(assembly: &mut Assembly, unit: f64, warnings: &mut Warnings) -> Binding {
    let mut rest = vec![DAffine3::IDENTITY; assembly.nodes.len()];
    for node in assembly.order() {
        let Node { parent, rest: local, .. } = assembly.nodes[node];
        rest[node] = parent.map_or(DAffine3::IDENTITY, |parent| rest[parent]) * exact(local);
    }
    let mut binder = Binder { bound: vec![None; rest.len()], added: Vec::new(), assembly, unit, rest };
    // The largest skin sets the pose.
    let mut parts: Vec<(usize, Part)> = binder.assembly.parts.iter().copied().enumerate().collect();
    parts.sort_by_key(|(_, part)| {
        std::cmp::Reverse(part.source().primitives.iter().map(|primitive| primitive.positions.len()).sum::<usize>())
    });
    let mut bound: Vec<Option<Bound>> = parts.iter().map(|_| None).collect();
    for (index, part) in parts {
        bound[index] = binder.assembly.nodes[part.node].skin.map(|skin| binder.bind_skin(skin, Some(part)));
    }
    for skin in 0..binder.assembly.skins.len() {
        if binder.assembly.skins[skin].joints.iter().any(|&joint| binder.bound[joint].is_none()) {
            binder.bind_skin(skin, None);
        }
    }
    if !binder.added.is_empty() {
        let names = listing(binder.added.iter().map(|&(bone, _)| &binder.assembly.nodes[bone].name), 3);
        let message =
            format!("the skins are bound in several poses or to scaled bones, so the FBX has added bones: {names}");
        warnings.add(WarningCode::LossyExport, message);
    }
    Binding { pose: binder.finish(), parts: bound }
}

fn exact(Transform { translation, rotation, scale }: Transform) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(scale.as_dvec3(), rotation.as_dquat().normalize(), translation.as_dvec3())
}

fn inverse(matrix: DAffine3) -> Option<DAffine3> {
    (matrix.matrix3.determinant() != 0.0).then(|| matrix.inverse()).filter(DAffine3::is_finite)
}

/// The eigenvectors of a symmetric matrix, as a rotation.
fn principal_axes(matrix: DMat3) -> DMat3 {
    let vectors = glamx::SymmetricEigen3::new(glamx::Mat3::from_cols_array(
        &(matrix / matrix.x_axis.length()).as_mat3().to_cols_array(),
    ))
    .eigenvectors;
    let [x, y] = [vectors.x_axis, vectors.y_axis].map(|axis| glam::Vec3::from(axis.to_array()).as_dvec3());
    let x = x.normalize_or(DVec3::X);
    let y = y.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
    DMat3::from_cols(x, y, x.cross(y))
}

/// The nearest matrix that has no scale in the skeleton's space.
fn unscaled(matrix: DAffine3, skeleton: DAffine3) -> DAffine3 {
    let inside = inverse(skeleton).unwrap_or_default() * matrix;
    let rotation = Transform::from_affine(inside.as_affine3a()).rotation.as_dquat().normalize();
    skeleton * DAffine3::from_rotation_translation(rotation, inside.translation)
}

impl Binder<'_, '_> {
    fn skeleton_of(&self, bone: NodeId) -> DAffine3 {
        let holder = self.assembly.lineage(bone).find(|&above| !self.assembly.nodes[above].joint);
        holder.map(|holder| self.rest[holder]).filter(|&matrix| inverse(matrix).is_some()).unwrap_or_default()
    }

    /// Without a part, this only places the joints that are not placed yet.
    fn bind_skin(&mut self, skin: usize, part: Option<Part>) -> Bound {
        let skin = &self.assembly.skins[skin];
        let joints: Vec<(NodeId, DAffine3)> =
            skin.joints.iter().zip(&skin.joint_from_mesh).map(|(&joint, bind)| (joint, bind.as_daffine3())).collect();
        let skeleton = self.skeleton_of(joints[0].0);
        let node = part.map_or(DAffine3::IDENTITY, |part| self.rest[part.node]);
        let weighted = part.map_or_else(|| vec![Vec::new(); joints.len()], |part| self.weighted(part, joints.len()));
        let mesh = self.place_of_mesh(&joints, &weighted, skeleton, node);
        let reshape = inverse(node).unwrap_or_default() * mesh;
        let back = inverse(reshape).unwrap_or_default();
        let mut clusters = Vec::new();
        for (&(joint, bind), points) in joints.iter().zip(&weighted) {
            let place = self.place_of(joint, bind, mesh, skeleton);
            self.bound[joint] = Some(place);
            let in_pose = inverse(place).unwrap_or_default() * mesh;
            clusters.push(match points.is_empty() {
                true => (joint, in_pose * back),
                false if self.fits(joint, bind, in_pose, points) => (joint, bind * back),
                false => {
                    let (bone, place) = self.add_bone(joint, bind * inverse(mesh).unwrap_or_default(), skeleton);
                    (bone, inverse(place).unwrap_or_default() * node)
                }
            });
        }
        Bound { skeleton, reshape, clusters }
    }

    /// For each joint, the vertices that it moves, each with its weight.
    fn weighted(&self, part: Part, joints: usize) -> Vec<Vec<(DVec3, f64)>> {
        let mut weighted = vec![Vec::new(); joints];
        for primitive in &part.source().primitives {
            for (vertex, position) in primitive.positions.iter().enumerate() {
                for (joint, weight) in part.influences(primitive, vertex) {
                    weighted[joint].push((position.as_dvec3() * self.unit, f64::from(weight)));
                }
            }
        }
        weighted
    }

    /// Where a joint is bound already, or else where this mesh would have it.
    fn place_of(&self, joint: NodeId, bind: DAffine3, mesh: DAffine3, skeleton: DAffine3) -> DAffine3 {
        let wanted = || inverse(bind).map_or(self.rest[joint], |inverted| mesh * inverted);
        self.bound[joint].unwrap_or_else(|| unscaled(wanted(), skeleton))
    }

    /// Whether two matrices from the mesh to a joint put its vertices in the same places.
    fn fits(&self, joint: NodeId, bind: DAffine3, other: DAffine3, points: &[(DVec3, f64)]) -> bool {
        let limit = TOLERANCE * f64::from(self.assembly.size);
        let scale = self.rest[joint].matrix3;
        let gap = |point: DVec3| (scale * (bind.transform_point3(point) - other.transform_point3(point))).length();
        points.iter().all(|&(point, weight)| gap(point) * weight.sqrt() <= limit)
    }

    /// Where a mesh is in the bind pose: the place that the most joints fit, and of those the one nearest to the rest pose.
    fn place_of_mesh(
        &self,
        joints: &[(NodeId, DAffine3)],
        weighted: &[Vec<(DVec3, f64)>],
        skeleton: DAffine3,
        node: DAffine3,
    ) -> DAffine3 {
        let mut heaviest: Vec<usize> = (0..joints.len()).collect();
        heaviest
            .sort_by_key(|&place| (self.bound[joints[place].0].is_none(), std::cmp::Reverse(weighted[place].len())));
        let by_joint = heaviest.iter().take(JOINTS_TRIED).chain([&0]).map(|&place| {
            let (joint, bind) = joints[place];
            self.bound[joint].unwrap_or_else(|| unscaled(self.rest[joint], skeleton)) * bind
        });
        // A glTF's mesh is in the world's space, or in its skeleton's, whatever its node says.
        let candidates =
            [node, DAffine3::IDENTITY, skeleton].into_iter().chain(by_joint).filter(|&mesh| inverse(mesh).is_some());
        let mut best = (usize::MAX, f64::INFINITY, node);
        for mesh in candidates {
            let mut misfits = 0;
            let mut distance = 0.0;
            for (&(joint, bind), points) in joints.iter().zip(weighted) {
                let place = self.place_of(joint, bind, mesh, skeleton);
                let is_unscaled =
                    (mesh.matrix3.determinant() / (place * bind).matrix3.determinant() - 1.0).abs() < 0.01;
                let fits = self.fits(joint, bind, inverse(place).unwrap_or_default() * mesh, points);
                misfits += usize::from(!fits || !is_unscaled);
                distance += place.translation.distance(self.rest[joint].translation) / joints.len() as f64;
            }
            // The node's own place comes first, and stays unless another is clearly better.
            if misfits < best.0
                || misfits == best.0 && distance < 0.5 * best.1 - TOLERANCE * f64::from(self.assembly.size)
            {
                best = (misfits, distance, mesh);
            }
        }
        best.2
    }

    /// Adds a bone below a joint, and gives it with its place in the bind pose. Any matrix is a turn, a scale and another
    /// turn. The first turn is how the bone is bound, and the others are its transform.
    fn add_bone(&mut self, joint: NodeId, joint_from_world: DAffine3, skeleton: DAffine3) -> (NodeId, DAffine3) {
        let joint_from_skeleton = joint_from_world * skeleton;
        let linear = joint_from_skeleton.matrix3;
        let stretch = linear.transpose() * linear;
        let is_even = stretch.abs_diff_eq(DMat3::IDENTITY * stretch.x_axis.x, 1e-6 * stretch.x_axis.x);
        let axes = if is_even { DMat3::IDENTITY } else { principal_axes(stretch) };
        let origin = inverse(joint_from_skeleton).map_or(DVec3::ZERO, |inverted| inverted.translation);
        let inside = DAffine3::from_mat3_translation(axes, origin);
        let local = Transform::from_affine((joint_from_skeleton * inside).as_affine3a());
        let place = skeleton * inside;
        let is_same = |&&(bone, of): &&(NodeId, NodeId)| {
            let is_near = |a: DAffine3, b: DAffine3| a.abs_diff_eq(b, 1e-6 * (1.0 + a.translation.length()));
            of == joint
                && is_near(exact(self.assembly.nodes[bone].rest), exact(local))
                && self.bound[bone].is_some_and(|other| is_near(other, place))
        };
        if let Some(&(bone, _)) = self.added.iter().find(is_same) {
            return (bone, place);
        }
        let name = free_name(self.assembly, &format!("{}_bind", self.assembly.nodes[joint].name));
        let bone = self.assembly.add(Node { joint: true, ..Node::new(name, Some(joint), local) });
        self.rest.push(self.rest[joint] * exact(local));
        self.bound.push(Some(place));
        self.added.push((bone, joint));
        (bone, place)
    }

    /// Bones with no skin go with the bone above them, and all other nodes are where they rest.
    fn finish(&self) -> Vec<DAffine3> {
        let mut pose = self.rest.clone();
        let mut slides = vec![false; pose.len()];
        for track in self.assembly.tracks().filter(|track| track.property == crate::asset::Property::Translation) {
            slides[track.node] = slides[track.node] || !self.assembly.is_idle(track);
        }
        for bone in self.assembly.order().into_iter().filter(|&node| self.assembly.nodes[node].joint) {
            let Node { parent, rest, .. } = self.assembly.nodes[bone];
            let skeleton = self.skeleton_of(bone);
            let above = parent.map_or(DAffine3::IDENTITY, |parent| pose[parent]);
            pose[bone] = self.bound[bone].unwrap_or_else(|| unscaled(above * exact(rest), skeleton));
            let offset = inverse(above).unwrap_or_default().transform_point3(pose[bone].translation);
            let is_at_tip = offset.y > 0.0 && offset.with_y(0.0).length() < 1e-3 * offset.y;
            let is_elsewhere = offset.distance(rest.translation.as_dvec3()) > 1e-5 * offset.y;
            if is_at_tip && (slides[bone] || is_elsewhere) {
                let inside = inverse(skeleton).unwrap_or_default().transform_point3(pose[bone].translation);
                pose[bone].translation += above.x_axis * STEP_ASIDE * inside.length().max(offset.y);
            }
        }
        pose
    }
}
