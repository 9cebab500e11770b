//! ufbx's values and errors as our own.

use glam::{Affine2, Affine3A, DQuat, DVec3, Quat, Vec2, Vec3};

use crate::asset::NodeId;
use crate::base::diagnostic::Error;

pub(super) fn allocator(memory_limit: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

pub(in crate::asset::import) fn failure(what: &str, error: &ufbx::Error) -> Error {
    Error::new(format!("{what}: {} {}", &*error.description, error.info()).trim_end())
}

/// Whether an ASCII file ends inside a block or goes on after a zero, at which ufbx stops. It lets both pass.
pub(super) fn is_cut_short(text: &[u8]) -> bool {
    if text.iter().skip_while(|&&byte| byte != 0).any(u8::is_ascii_graphic) {
        return true;
    }
    let mut lines = text.rsplit(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let last = lines.find(|line| !line.is_empty() && !line.trim_ascii().starts_with(b";"));
    // Only a block of the top level closes at the start of a line.
    last.is_some_and(|line| line != b"}")
}

/// A node's id in the asset. ufbx's own root, which is node 0 and never moves, is left out.
pub(super) fn node_id(typed_id: u32) -> Option<NodeId> {
    (typed_id as usize).checked_sub(1).map(NodeId::new)
}

pub(super) fn id_of(node: &ufbx::Node) -> Option<NodeId> {
    node_id(node.element.typed_id)
}

pub(super) fn vec3(v: ufbx::Vec3) -> Vec3 {
    DVec3::new(v.x, v.y, v.z).as_vec3()
}

pub(super) fn quat(q: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(q.x, q.y, q.z, q.w).normalize().as_quat()
}

pub(super) fn affine(m: &ufbx::Matrix) -> Affine3A {
    let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&columns.map(|number| number as f32))
}

pub(super) fn rgb(v: ufbx::Vec4) -> Vec3 {
    DVec3::new(v.x, v.y, v.z).as_vec3().max(Vec3::ZERO)
}

pub(crate) fn linear_from_srgb(colour: Vec3) -> Vec3 {
    colour.map(crate::base::math::linear_from_srgb)
}

/// A transform of UVs that count V from the bottom of the image, for those that count it from the top.
pub(in crate::asset::import) fn with_v_from_top(transform: Affine2) -> Affine2 {
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    if transform == Affine2::IDENTITY { transform } else { flip * transform * flip }
}
