//! The skeleton, sockets, trails and other marks that are drawn through the mesh.

use glam::Vec3;

use super::marks::{drawn_bones, links, scene_size, tip};
use super::sketch::Sketch;
use super::{Look, Overlay, Subject};
use crate::asset::NodeId;
use crate::picture::render::Colour;
use crate::scene::{Frame, IN_REACH, PropId, Reach, Scene, SocketId};

const BONE: Colour = [206, 216, 232, 235];
const SELECTED: Colour = [255, 176, 46, 255];
const SOCKET: Colour = [64, 224, 200, 255];
const POINT: Colour = [255, 214, 120, 255];
const TROUBLE: Colour = [255, 84, 84, 255];
const TEXT: Colour = [236, 240, 246, 255];
const GROUND: Colour = [132, 142, 160, 220];
const PAST: Colour = [90, 170, 255, 255];
const FUTURE: Colour = [255, 165, 70, 255];
/// A trail shows at most this many frames on each side of the playhead.
const TRAIL_REACH: usize = 120;
/// A trail has this many points for each frame, so that a fast swing shows as an arc.
const TRAIL_STEPS: usize = 3;

pub(super) fn draw(sketch: &mut Sketch, scene: &Scene, frame: &Frame, look: &Look, has_mesh: bool, spare: &mut Frame) {
    let asset = scene.asset();
    let selected = if let Some(Subject::Bone(bone)) = look.subject { Some(bone) } else { None };
    if look.shows(Overlay::MirrorPlane) {
        mirror_plane(sketch, scene, frame);
    }
    if look.shows(Overlay::Solids) {
        super::solids::draw(sketch, scene, frame);
    }
    if look.shows(Overlay::Sweep) {
        super::sweep::draw(sketch, scene, frame, look, spare);
    }
    if let Some(highlight) = &look.highlight {
        highlight.draw(sketch, scene, frame);
    }
    if let Some(bone) = selected {
        sketch.label(frame.world.position(bone), asset.label(bone), SELECTED);
    }
    skeleton(sketch, scene, frame, selected, look.shows(Overlay::Skeleton) || !has_mesh);
    for [head, tail] in super::source::bones(scene, frame, look, sketch.projector.view.row(2).truncate()) {
        let radius = (head.distance(tail) * 0.11).min(scene_size(scene) * 0.016);
        octahedron(sketch, head, tail, [Vec3::X, Vec3::Z], radius, FUTURE);
        sketch.line(head, tail, 1.6, FUTURE);
    }
    for path in trails(scene, frame, look, spare) {
        for pair in path.windows(2) {
            sketch.line(pair[0].0, pair[1].0, 1.6, pair[1].1);
        }
        for &(point, colour) in path.iter().step_by(TRAIL_STEPS) {
            sketch.dot(point, 2.2, colour);
        }
    }
    for point in trailed(scene, frame, look).into_iter().flat_map(|subject| trail_points(scene, frame, subject)) {
        sketch.dot(point, 3.5, TEXT);
    }
    // A selected gun's points would cover its sights.
    if look.shows(Overlay::Sockets) || !(look.first_person && look.down_sights) {
        sockets(sketch, scene, frame, look);
    }
    super::eye::draw(sketch, scene, frame, look);
    if look.shows(Overlay::Axes) {
        for bone in drawn_bones(asset) {
            sketch.axes(frame.nodes()[bone], 14.0, 1.4);
        }
    }
    if look.shows(Overlay::Names) {
        for bone in drawn_bones(asset) {
            sketch.label(frame.world.position(bone), &asset.nodes[bone].name, TEXT);
        }
    }
    if let Some(bone) = selected {
        sketch.axes(frame.nodes()[bone], 36.0, 2.0);
        sketch.dot(frame.world.position(bone), 3.5, SELECTED);
    }
}

/// The hands, or else the ends of the first few limbs.
fn extremities(scene: &Scene) -> Vec<NodeId> {
    const MOST: usize = 6;
    let asset = scene.asset();
    let with_wrists = scene.anatomy().hands.iter().filter(|hand| hand.wrist.is_some());
    let mut hands: Vec<NodeId> = with_wrists.map(|hand| hand.bone).take(MOST).collect();
    hands.sort_unstable();
    if hands.is_empty() {
        return drawn_bones(asset).filter(|&bone| asset.children[bone].is_empty()).take(MOST).collect();
    }
    hands
}

/// Draws the selected bone, and all the others too if `whole`.
fn skeleton(sketch: &mut Sketch, scene: &Scene, frame: &Frame, selected: Option<NodeId>, whole: bool) {
    if !whole && selected.is_none() {
        return;
    }
    let asset = scene.asset();
    let size = scene_size(scene);
    let at = |node: NodeId| frame.world.position(node);
    let mut bones: Vec<(NodeId, NodeId)> =
        links(asset).filter(|&(parent, _)| whole || Some(parent) == selected).collect();
    bones.sort_by(|&a, &b| {
        let depth = |(parent, child): (NodeId, NodeId)| sketch.projector.depth(at(parent).midpoint(at(child)));
        depth(b).total_cmp(&depth(a))
    });
    for (parent, child) in bones {
        let head = at(parent);
        let tail = at(child);
        let colour = if Some(parent) == selected { SELECTED } else { BONE };
        // What leads from the root to the body, or to a control, is no limb.
        let is_root = !asset.lineage(parent).skip(1).any(|above| asset.nodes[above].joint)
            && Some(parent) != scene.anatomy().trunk.hips;
        if is_root && asset.nodes[parent].joint && asset.children[parent].len() + asset.subtree(parent).len() > 12
            || scene.anatomy().is_auxiliary(asset, child)
        {
            sketch.line(head, tail, 1.0, [colour[0], colour[1], colour[2], 110]);
        } else {
            let roll = frame.nodes()[parent].matrix3;
            octahedron(
                sketch,
                head,
                tail,
                [roll.x_axis.into(), roll.z_axis.into()],
                (head.distance(tail) * 0.11).min(size * 0.016),
                colour,
            );
        }
    }
    let pixels = |bone: NodeId| (size * 0.005 / sketch.projector.metres_per_pixel(at(bone))).clamp(1.0, 3.0);
    let joints: Vec<_> = drawn_bones(asset).filter(|_| whole).map(|bone| (at(bone), pixels(bone))).collect();
    for (position, radius) in joints {
        sketch.dot(position, radius, BONE);
    }
}

fn octahedron(sketch: &mut Sketch, head: Vec3, tail: Vec3, rolls: [Vec3; 2], radius: f32, colour: Colour) {
    let Some(along) = (tail - head).try_normalize() else { return };
    let across = rolls.map(|roll| roll.normalize_or_zero().reject_from_normalized(along));
    let first =
        if across[0].length() > 0.5 { across[0] } else { across[1] }.normalize_or(along.any_orthonormal_vector());
    let second = along.cross(first);
    let waist = head.lerp(tail, 0.16);
    let ring = [first, second, -first, -second].map(|side| waist + side * radius);
    for corner in 0..4 {
        let a = ring[corner];
        let b = ring[(corner + 1) % 4];
        for face @ [p, q, r] in [[a, b, tail], [b, a, head]] {
            let normal = (q - p).cross(r - p).normalize_or_zero();
            if normal.dot(sketch.projector.towards_eye(p)) > 0.0 {
                let light = 0.66 + 0.34 * normal.dot(sketch.projector.viewpoint.key_light);
                sketch.polygon(
                    face,
                    std::array::from_fn(|i| if i < 3 { (f32::from(colour[i]) * light) as u8 } else { colour[3] }),
                );
                for [from, to] in [[p, q], [q, r], [r, p]] {
                    sketch.line(from, to, 0.8, [20, 22, 28, 130]);
                }
            }
        }
    }
}

fn sockets(sketch: &mut Sketch, scene: &Scene, frame: &Frame, look: &Look) {
    let all = look.shows(Overlay::Sockets);
    for ((index, socket), placed) in SocketId::enumerate(&scene.sockets).zip(&frame.sockets) {
        let is_selected = look.subject == Some(Subject::Socket(index));
        if !is_selected && scene.is_idle_holster(index, frame.moment.clip_id()) {
            continue;
        }
        let position = Vec3::from(placed.world.translation);
        if all || is_selected {
            sketch.line(frame.world.position(placed.bone), position, 1.0, SOCKET);
            sketch.axes(placed.world, 26.0, 2.0);
            sketch.dot(position, 4.0, if is_selected { SELECTED } else { SOCKET });
        }
        // A selected socket has handles where its name would be.
        if all && !is_selected {
            sketch.label(position, &socket.name, SOCKET);
        }
    }
    for ((index, prop), placed) in PropId::enumerate(&scene.props).zip(&frame.props) {
        for point in prop.points.iter().filter(|_| placed.shown && (all || look.subject == Some(Subject::Prop(index))))
        {
            let world = point.as_socket(frame, index);
            sketch.axes(world, 16.0, 1.5);
            sketch.dot(world.translation.into(), 3.0, POINT);
            sketch.label(world.translation.into(), &point.name, POINT);
        }
        let Some((Reach { target, gap }, off)) = placed.off_hand.zip(prop.off_hand.as_ref()) else { continue };
        if all || look.subject == Some(Subject::Prop(index)) {
            let falls_short = gap > IN_REACH;
            sketch.ring(target, 6.0, if falls_short { TROUBLE } else { SOCKET });
            if falls_short {
                sketch.line(frame.sockets[off.socket].world.translation.into(), target, 2.0, TROUBLE);
                sketch.label(target, &format!("{:.0} mm short", gap * 1000.0), TROUBLE);
            }
        }
    }
}

/// What has a trail: the subject, or else the props, or else the hands.
fn trailed(scene: &Scene, frame: &Frame, look: &Look) -> Vec<Subject> {
    match look.subject {
        _ if !look.shows(Overlay::Trails) || frame.moment.clip_id().is_none() => Vec::new(),
        Some(subject) => vec![subject],
        None if scene.props.is_empty() => extremities(scene).into_iter().map(Subject::Bone).collect(),
        None => scene.prop_ids().filter(|&prop| frame.props[prop].shown).map(Subject::Prop).collect(),
    }
}

/// A prop's are the points that ask for a trail, or else its far end.
fn trail_points(scene: &Scene, frame: &Frame, subject: Subject) -> Vec<Vec3> {
    let Subject::Prop(prop) = subject else { return vec![subject.world(frame).translation.into()] };
    let chosen = scene.props[prop].points.iter().filter(|point| point.has_trail);
    let mut points: Vec<Vec3> = chosen.map(|point| point.world(frame, prop).translation.into()).collect();
    if points.is_empty() {
        points.push(frame.props[prop].world.transform_point3(tip(scene, prop)));
    }
    points
}

/// The paths that the trails overlay draws.
pub(super) fn trails(scene: &Scene, frame: &Frame, look: &Look, spare: &mut Frame) -> Vec<Vec<(Vec3, Colour)>> {
    let subjects = trailed(scene, frame, look);
    let Some(clip) = frame.moment.clip_id().filter(|_| !subjects.is_empty()).map(|clip| &scene.clips[clip]) else {
        return Vec::new();
    };
    let now = (frame.moment.time.min(clip.duration) * clip.fps) as usize;
    let first = now.saturating_sub(TRAIL_REACH);
    let last = (now + TRAIL_REACH).min(clip.steps());
    let mut paths = vec![Vec::new(); subjects.iter().map(|&subject| trail_points(scene, frame, subject).len()).sum()];
    for time in (first * TRAIL_STEPS..=last * TRAIL_STEPS).map(|part| part as f64 / TRAIL_STEPS as f64 / clip.fps) {
        scene.evaluate_into(frame.moment.at(time), spare);
        for (path, point) in
            paths.iter_mut().zip(subjects.iter().flat_map(|&subject| trail_points(scene, spare, subject)))
        {
            path.push((point, if time <= frame.moment.time { PAST } else { FUTURE }));
        }
    }
    paths
}

fn mirror_plane(sketch: &mut Sketch, scene: &Scene, frame: &Frame) {
    let plane = scene.mirror().plane;
    let bounds = scene.model().bounds();
    let up = Vec3::Y.reject_from_normalized(plane.normal).normalize_or(Vec3::Z);
    let [up, along] = [up, up.cross(plane.normal)]
        .map(|axis| axis * (axis.abs().dot(bounds.size()) * 0.55).max(0.2 * bounds.size().max_element()));
    let corners = [up + along, up - along, -up - along, along - up]
        .map(|corner| frame.world.root.transform_point3(plane.project(bounds.centre()) + corner));
    sketch.polygon(corners, [150, 130, 255, 40]);
    for i in 0..4 {
        sketch.line(corners[i], corners[(i + 1) % 4], 1.2, [170, 150, 255, 220]);
    }
}

/// Seen exactly from the side, with no perspective, the floor has no area, so a line stands in for it.
pub(super) fn ground_line(sketch: &mut Sketch, camera: &super::Camera, floor: &crate::picture::render::Floor) {
    const LEVEL: f32 = 0.02;
    let sight = (camera.target - camera.eye).normalize_or_zero();
    if camera.orthographic && sight.y.abs() < LEVEL {
        let half = sight.cross(Vec3::Y) * floor.radius;
        sketch.line(floor.centre - half, floor.centre + half, 1.2, GROUND);
    }
}
