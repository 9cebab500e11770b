//! What is wrong through the first-person camera: sights that are off centre or blocked, and arms that it cuts.

use glam::{Affine3A, Vec2, Vec3};
use rayon::prelude::*;

use super::Finding;
use super::finding::length;
use super::rules::found;
use crate::asset::{AlphaMode, Asset, NodeId};
use crate::base::math::{Ray, handedness};
use crate::base::spatial::{self, Surface, Triangle};
use crate::scene::clips::generator::FirstPersonView;
use crate::scene::document::check::Rule;
use crate::scene::{Frame, LineUp, Moment, PropId, Scene};

/// A longer clip is looked at in wider steps.
const MOST_FRAMES: usize = 240;
/// In radians: the line of sight grazes the front post, so it is tried this far above.
const CLEARANCE: f32 = 0.3_f32.to_radians();

/// `most_degrees` is how far from the middle of the view a sight may be.
pub(super) fn findings(scene: &Scene, clips: &[Moment], most_degrees: f32) -> Vec<Finding> {
    let of_clip = |&moment: &Moment| {
        let mut findings = Vec::new();
        let mut cut = scene.is_first_person().then(|| near_plane_cut(scene, moment, None)).flatten();
        for aim in scene.prop_ids().filter_map(|prop| Aim::new(scene, prop, moment)) {
            findings.extend(aim.finding(scene, moment, most_degrees));
            cut = cut.or_else(|| near_plane_cut(scene, moment, Some(&aim)));
        }
        findings.into_iter().chain(cut)
    };
    clips.par_iter().flat_map_iter(of_clip).collect()
}

fn moments(scene: &Scene, moment: Moment) -> Vec<Moment> {
    let Some(clip) = moment.clip_id().map(|clip| &scene.clips[clip]) else { return vec![moment] };
    let steps = (0..clip.steps()).step_by(clip.steps() / MOST_FRAMES + 1);
    steps.map(|step| clip.time_at_step(step)).chain([clip.duration]).map(|time| moment.at(time)).collect()
}

/// How the player looks down a gun's sights during one clip.
struct Aim {
    prop: PropId,
    /// `None` if the clip itself is to bring the sights to the camera.
    line_up: Option<LineUp>,
}

impl Aim {
    /// `None` unless the clip aims, and the scene or the rig says where the camera is.
    fn new(scene: &Scene, prop: PropId, moment: Moment) -> Option<Self> {
        let sights = scene.props[prop].sights.as_ref().filter(|_| scene.props[prop].is_shown(moment.clip_id()))?;
        // With no clip to name, it is the rest pose that is lined up.
        if !moment.clip_id().map_or(sights.is_stated, |clip| sights.aiming.contains(&clip)) {
            return None;
        }
        if sights.is_stated {
            return Some(Self { prop, line_up: Some(scene.line_up(prop, moment)?) });
        }
        let has_camera = scene.anatomy().arms_alone.as_ref().is_some_and(|arms| arms.camera.is_some());
        (has_camera || scene.document.first_person.is_some()).then_some(Self { prop, line_up: None })
    }

    fn view(&self, scene: &Scene, frame: &Frame) -> Option<FirstPersonView> {
        match &self.line_up {
            Some(line_up) => scene.view_with(frame, self.prop, line_up),
            None => scene.first_person_view(frame),
        }
    }

    /// The degrees between the middle of the view and the sight that is farther from it, and where that sight is.
    fn miss(&self, scene: &Scene, frame: &Frame) -> Option<(f32, Vec3)> {
        let eye_from_world = self.view(scene, frame)?.world_from_eye.inverse();
        let miss = |sight: Vec3| {
            let seen = eye_from_world.transform_point3(sight);
            (seen.truncate().length().atan2(-seen.z).to_degrees(), sight)
        };
        scene.sight_line(frame, self.prop)?.map(miss).into_iter().max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// A gun sways and kicks, so a clip is judged at its best frame.
    fn finding(&self, scene: &Scene, moment: Moment, most_degrees: f32) -> Option<Finding> {
        let name = &scene.props[self.prop].name;
        let lined_up = self.line_up.map(|line_up| line_up.moment).filter(|lined_up| lined_up.clip == moment.clip);
        let tried = lined_up.into_iter().chain(moments(scene, moment));
        let misses = tried.filter_map(|moment| Some((moment, self.miss(scene, &scene.evaluate(moment))?)));
        let (best, (degrees, place)) = misses.min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        if degrees > most_degrees {
            let message = format!("the sights of `{name}` stay {degrees:.1}° or more off the middle of the view");
            let finding = found(Rule::SightOffCentre, name, message).at(scene, best, place);
            return Some(Finding { degrees: Some(degrees), ..finding });
        }
        let frame = scene.evaluate(best);
        let (blocker, place) = blocker(scene, &frame, &self.view(scene, &frame)?)?;
        let message = format!("`{blocker}` blocks the view down the sights of `{name}`");
        Some(Finding { span: Some([best.time; 2]), ..found(Rule::SightBlocked, name, message).at(scene, best, place) })
    }
}

/// Opaque triangles, each with the name of its mesh. One that is seen from both sides is there twice.
#[derive(Default)]
struct Obstacles<'a> {
    triangles: Vec<Triangle>,
    meshes: Vec<&'a str>,
}

impl<'a> Obstacles<'a> {
    fn add(&mut self, asset: &'a Asset, posed: impl Iterator<Item = (NodeId, usize, Vec<Vec3>)>, world: Affine3A) {
        for (node, primitive, positions) in posed {
            let Some(part) = asset.nodes[node].mesh.map(|mesh| &asset.meshes[mesh].primitives[primitive]) else {
                continue;
            };
            let material = part.material.map(|material| &asset.materials[material]);
            if material.is_some_and(|material| !matches!(material.alpha, AlphaMode::Opaque)) {
                continue;
            }
            let has_back = material.is_some_and(|material| material.double_sided) || handedness(world.matrix3) < 0.0;
            for corners in part.triangles() {
                let [a, b, c] = corners.map(|corner| world.transform_point3(positions[corner as usize]));
                self.triangles.extend([[a, b, c]].into_iter().chain(has_back.then_some([a, c, b])));
            }
            self.meshes.resize(self.triangles.len(), asset.label(node));
        }
    }
}

/// The first mesh that covers the middle of a view, and where.
fn blocker<'a>(scene: &'a Scene, frame: &Frame, view: &FirstPersonView) -> Option<(&'a str, Vec3)> {
    let mut obstacles = Obstacles::default();
    obstacles.add(scene.asset(), frame.positions(scene).filter(|&(node, ..)| !view.hidden[node]), Affine3A::IDENTITY);
    for prop in scene.prop_ids().filter(|&prop| frame.props[prop].shown) {
        obstacles.add(&scene.props[prop].model.asset, frame.prop_poses[prop].positions(), frame.props[prop].world);
    }
    let direction = view.world_from_eye.transform_vector3(Vec3::new(0.0, CLEARANCE, -1.0));
    let ray = Ray { origin: Vec3::from(view.world_from_eye.translation) + direction * view.near, direction };
    let surface = Surface::new(obstacles.triangles);
    let faces_the_eye = |triangle: usize| spatial::normal(surface.triangles()[triangle]).dot(direction) < 0.0;
    let hit = surface.cast_among(ray, f32::MAX, faces_the_eye)?;
    Some((obstacles.meshes[hit.triangle], ray.at(hit.distance)))
}

/// Where the near plane cuts an arm within the view.
struct Cut {
    /// How long the line of the cut is.
    length: f32,
    bone: NodeId,
    place: Vec3,
}

fn near_plane_cut(scene: &Scene, moment: Moment, aim: Option<&Aim>) -> Option<Finding> {
    let mut cuts = Vec::new();
    let mut near = 0.0;
    for moment in moments(scene, moment) {
        let frame = scene.evaluate(moment);
        let view = aim.map_or_else(|| scene.first_person_view(&frame), |aim| aim.view(scene, &frame))?;
        near = view.near;
        cuts.extend(cut(scene, &frame, &view).map(|cut| (moment, cut)));
    }
    let span = [cuts.first()?.0.time, cuts.last()?.0.time];
    let (worst, cut) = cuts.into_iter().max_by(|a, b| a.1.length.total_cmp(&b.1.length))?;
    let bone = scene.asset().label(cut.bone);
    let view = if aim.is_some_and(|aim| aim.line_up.is_some()) { " down the sights" } else { "" };
    let message = format!("the near plane, {} from the eye, cuts `{bone}` open{view}", length(near));
    let finding = found(Rule::NearPlaneCut, bone, message).at(scene, worst, cut.place);
    Some(Finding { metres: Some(cut.length), span: worst.clip.map(|_| span), ..finding })
}

fn cut(scene: &Scene, frame: &Frame, view: &FirstPersonView) -> Option<Cut> {
    let asset = scene.asset();
    let anatomy = scene.anatomy();
    let eye_from_world = view.world_from_eye.inverse();
    let half = view.slopes() * view.near;
    let is_of_an_arm = |bone: NodeId| anatomy.arms.iter().any(|arm| asset.is_within(bone, arm.upper));
    let mut found: Option<Cut> = None;
    for (node, primitive, positions) in frame.positions(scene).filter(|&(node, ..)| !view.hidden[node]) {
        let seen: Vec<Vec3> = positions.iter().map(|&point| eye_from_world.transform_point3(point)).collect();
        let bones = anatomy.vertex_bones.of(node, primitive);
        for corners in asset.meshes[asset.nodes[node].mesh?].primitives[primitive].triangles() {
            let Some(line) = crossing(corners.map(|corner| seen[corner as usize]), -view.near) else { continue };
            let Some([from, to]) = within(line, half) else { continue };
            let Some(&bone) = bones.get(corners[0] as usize).filter(|&&bone| is_of_an_arm(bone)) else { continue };
            let place = view.world_from_eye.transform_point3(from.extend(-view.near));
            found.get_or_insert(Cut { length: 0.0, bone, place }).length += from.distance(to);
        }
    }
    found
}

/// The line along which a triangle passes through the plane at this z.
fn crossing([a, b, c]: Triangle, z: f32) -> Option<[Vec2; 2]> {
    let edges = [[a, b], [b, c], [c, a]].into_iter().filter(|[from, to]| (from.z < z) != (to.z < z));
    let mut ends = edges.map(|[from, to]| from.lerp(to, (z - from.z) / (to.z - from.z)).truncate());
    Some([ends.next()?, ends.next()?])
}

/// The part of a line that lies in a rectangle around the origin.
fn within([from, to]: [Vec2; 2], half: Vec2) -> Option<[Vec2; 2]> {
    let [low, high] = [-half, half].map(|side| (side - from) / (to - from));
    let enters = low.min(high).max_element().max(0.0);
    let leaves = low.max(high).min_element().min(1.0);
    (enters < leaves).then(|| [enters, leaves].map(|share| from.lerp(to, share)))
}
