//! What lies under a pixel.

use glam::{Vec2, Vec3};

use super::marks::{drawn_bones, links};
use super::vertex::VertexId;
use super::{Look, Overlay, Projector, Subject};
use crate::anim::model::Model;
use crate::asset::NodeId;
use crate::base::math::{Ray, inverse};
use crate::base::spatial;
use crate::scene::{Frame, PropId, Scene};

/// How many pixels from a socket, a joint or a bone still count as on it.
const SOCKET_REACH: f32 = 9.0;
const JOINT_REACH: f32 = 7.0;
const BONE_REACH: f32 = 5.0;

/// Marks that are drawn through the mesh come first, then the nearest surface. A click on the character
/// gives the bone that moves that place most, and the vertex.
pub(crate) fn pick(
    scene: &Scene,
    frame: &Frame,
    look: &Look,
    projector: &Projector,
    pixel: Vec2,
) -> Option<(Subject, Option<VertexId>)> {
    if let Some(subject) = pick_mark(scene, frame, look, projector, pixel) {
        return Some((subject, None));
    }
    let ray = projector.ray(pixel);
    let body = nearest_vertex(scene.model(), frame.positions(scene), ray);
    let mut nearest = body.map_or(f32::INFINITY, |body| body.distance);
    let mut picked = None;
    for prop in scene.prop_ids().filter(|&prop| frame.props[prop].shown) {
        let hit = ray_in_prop(frame, prop, ray).and_then(|ray| frame.prop_poses[prop].surface().cast(ray, 0.0));
        if let Some(hit) = hit.filter(|hit| hit.distance <= nearest) {
            nearest = hit.distance;
            picked = Some(prop);
        }
    }
    if let Some(prop) = picked {
        return Some((Subject::Prop(prop), None));
    }
    let vertex = body?.vertex;
    let &(bone, _) = vertex.influences(scene)?.first()?;
    Some((Subject::Bone(bone), Some(vertex)))
}

/// The same ray in a prop's model, with the same distances along it.
pub(crate) fn ray_in_prop(frame: &Frame, prop: PropId, ray: Ray) -> Option<Ray> {
    inverse(frame.props[prop].world).map(|inverted| Ray {
        origin: inverted.transform_point3(ray.origin),
        direction: inverted.transform_vector3(ray.direction),
    })
}

fn pick_mark(scene: &Scene, frame: &Frame, look: &Look, projector: &Projector, pixel: Vec2) -> Option<Subject> {
    let nearest = |marks: &mut dyn Iterator<Item = (Subject, [Vec3; 2])>, reach: f32| {
        let away = |(subject, [from, to]): (Subject, [Vec3; 2])| {
            let from = projector.project(from)?;
            let to = projector.project(to)?;
            let share = (pixel - from).dot(to - from) / from.distance_squared(to).max(1e-6);
            Some((subject, pixel.distance(from.lerp(to, share.clamp(0.0, 1.0)))))
                .filter(|&(_, distance)| distance <= reach)
        };
        marks.filter_map(away).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(subject, _)| subject)
    };
    let asset = scene.asset();
    let at = |node: NodeId| frame.world.position(node);
    let shows_bones = look.shows(Overlay::Skeleton) || asset.mesh_nodes().next().is_none();
    let sockets = scene.socket_ids().filter(|_| look.shows(Overlay::Sockets));
    nearest(
        &mut sockets.map(|socket| (Subject::Socket(socket), [frame.sockets[socket].world.translation.into(); 2])),
        SOCKET_REACH,
    )
    .or_else(|| {
        nearest(
            &mut drawn_bones(asset).filter(|_| shows_bones).map(|bone| (Subject::Bone(bone), [at(bone); 2])),
            JOINT_REACH,
        )
    })
    .or_else(|| {
        nearest(
            &mut links(asset).filter(|_| shows_bones).map(|(bone, end)| (Subject::Bone(bone), [at(bone), at(end)])),
            BONE_REACH,
        )
    })
}

#[derive(Clone, Copy)]
struct VertexHit {
    /// How far along the ray it first meets a mesh.
    distance: f32,
    /// The nearest corner of that triangle.
    vertex: VertexId,
}

fn nearest_vertex(
    model: &Model,
    meshes: impl Iterator<Item = (NodeId, usize, Vec<Vec3>)>,
    ray: Ray,
) -> Option<VertexHit> {
    let meet = |(node, primitive, positions): (NodeId, usize, Vec<Vec3>)| {
        let triangles = model.asset.meshes[model.asset.nodes[node].mesh?].primitives[primitive].triangles();
        let posed = triangles.iter().map(|corners| corners.map(|corner| positions[corner as usize]));
        let hit = spatial::cast_once(ray, posed)?;
        let away = |&corner: &u32| positions[corner as usize].distance(ray.at(hit.distance));
        let corner = triangles[hit.triangle].into_iter().min_by(|a, b| away(a).total_cmp(&away(b)))?;
        Some(VertexHit { distance: hit.distance, vertex: VertexId { node, primitive, vertex: corner as usize } })
    };
    meshes.filter_map(meet).min_by(|a, b| a.distance.total_cmp(&b.distance))
}
