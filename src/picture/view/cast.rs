//! The posed copies of a character that one picture shows, and the floor that they stand on.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::light::{body_shadow, world_from_panorama};
use super::marks::scene_size;
use super::meshes::{Actor, MeshWriter};
use super::sketch::Sketch;
use super::{Camera, Highlight, Look, Overlay, Picture, Projector, Quality, Shading, Subject, marks, overlays};
use crate::asset::NodeId;
use crate::base::math::Bounds;
use crate::picture::render::{Colour, Floor, Lighting, SHADOW_SLANT, Shadow, Style};
use crate::scene::{Bend, Frame, Moment, Scene, Staging};

/// How many frames from now each ghost is, and its tint.
const GHOSTS: [(f64, Colour); 4] =
    [(-6.0, [70, 150, 255, 70]), (-3.0, [90, 170, 255, 130]), (3.0, [255, 165, 70, 130]), (6.0, [255, 140, 50, 70])];
const OTHER_POSE: Colour = [90, 170, 255, 170];
pub(crate) const COMPARED: Colour = [255, 90, 200, 190];
const WIRE: Colour = [16, 18, 24, 150];
/// Steps through a clip that never repeat and spread evenly.
const GOLDEN: f64 = 0.618_033_988_749_895;
/// A crowd is posed in groups of this many, each on one thread.
const GROUP: usize = 256;

/// Keeps its memory from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct Cast {
    lead: Frame,
    /// The character, then the rest of the crowd or its mirror image.
    actors: Vec<Actor>,
    /// For each group of the others, the frame that they were posed in. It holds the last of them.
    groups: Vec<Frame>,
    /// For ghosts and trails.
    extra: Frame,
    ghost: [Actor; 1],
    /// For each node, whether its mesh is left out.
    hidden: Vec<bool>,
}

/// Where each copy of the character stands, and what it plays.
struct Formation<'a> {
    scene: &'a Scene,
    lead: Moment,
    beside_mirror: bool,
    /// Of the lead alone.
    bends: &'a [Bend],
    columns: usize,
    spacing: f32,
}

impl<'a> Formation<'a> {
    fn new(scene: &'a Scene, lead: Moment, look: &'a Look, count: usize) -> Self {
        let columns = (count as f64).sqrt().ceil() as usize;
        let spacing = if count > 1 { scene_size(scene) * 0.8 } else { 0.0 };
        Self { scene, lead, beside_mirror: look.beside_mirror, bends: &look.bends, columns, spacing }
    }

    fn evaluate(&self, index: usize, frame: &mut Frame) {
        let Self { scene, lead, columns, spacing, .. } = *self;
        let (moment, shift) = match index {
            0 => (lead, Vec3::ZERO),
            _ if self.beside_mirror => {
                let normal = scene.placement.transform_vector3(scene.mirror().plane.normal);
                (lead.mirrored(!lead.mirror), normal.with_y(0.0).normalize_or(Vec3::X) * spacing)
            }
            _ => {
                let duration = lead.clip.and_then(|clip| scene.clips.get(clip)).map_or(0.0, |clip| clip.duration);
                let time = if duration > 0.0 { (lead.time + index as f64 * GOLDEN * duration) % duration } else { 0.0 };
                (lead.at(time), Vec3::new((index % columns) as f32, 0.0, -((index / columns) as f32)) * spacing)
            }
        };
        let bends = if index == 0 { self.bends } else { &[] };
        scene.evaluate_staged(moment, Staging { shift, bends, ..Staging::default() }, frame, |_, _| {});
    }
}

impl Cast {
    /// The whole frame of each copy that was posed last, evaluated again.
    pub fn frames<'a>(&self, scene: &'a Scene, look: &'a Look) -> impl Iterator<Item = Frame> + use<'a> {
        let formation = Formation::new(scene, self.lead.moment, look, self.actors.len());
        (0..self.actors.len()).map(move |index| {
            let mut frame = Frame::default();
            formation.evaluate(index, &mut frame);
            frame
        })
    }

    /// Whether a node's mesh is drawn.
    pub fn shows(&self, node: NodeId) -> bool {
        !self.hidden[node]
    }

    /// The character itself.
    pub fn lead(&self) -> &Frame {
        &self.lead
    }

    pub fn pose(&mut self, scene: &Scene, moment: Moment, look: &Look) {
        let count = if look.beside_mirror { 2 } else { look.instances.max(1) };
        self.actors.resize_with(count, Actor::default);
        self.groups.resize_with((count - 1).div_ceil(GROUP), Frame::default);
        let formation = Formation::new(scene, moment, look, count);
        let pose = |index: usize, actor: &mut Actor, frame: &mut Frame| {
            formation.evaluate(index, frame);
            actor.set(scene, frame);
        };
        let pose_group = |(group, (actors, frame)): (usize, (&mut [Actor], &mut Frame))| {
            for (index, actor) in (1 + group * GROUP..).zip(actors) {
                pose(index, actor, frame);
            }
        };
        pose(0, &mut self.actors[0], &mut self.lead);
        match &mut self.groups[..] {
            [] => {}
            [only] => pose_group((0, (&mut self.actors[1..], only))),
            groups => self.actors[1..].par_chunks_mut(GROUP).zip(groups).enumerate().for_each(pose_group),
        }
        self.hidden.clone_from(&scene.hidden);
        if let Some(view) = look.view(scene, self.lead()) {
            for (hidden, unseen) in self.hidden.iter_mut().zip(view.hidden) {
                *hidden |= unseen;
            }
        }
    }

    /// Points that a camera should keep in view: the deformed vertices, or the bones if there is no mesh.
    pub fn outline(&self, scene: &Scene) -> Vec<Vec3> {
        if self.actors.len() <= 2 {
            return [&self.lead].into_iter().chain(&self.groups).flat_map(|frame| outline(scene, frame)).collect();
        }
        let corners = Bounds::of(outline(scene, self.lead())).corners();
        let origin = self.actors[0].origin;
        self.actors.iter().flat_map(|actor| corners.map(|corner| corner + actor.origin - origin)).collect()
    }

    /// The points to frame: those around a bone, socket or prop for a close-up, or else all that is drawn.
    pub fn framed(&self, scene: &Scene, look: &Look, focus: Option<Subject>, towards_eye: Vec3) -> Vec<Vec3> {
        let Some(subject) = focus else {
            let trails = overlays::trails(scene, self.lead(), look, &mut Frame::default()).into_iter().flatten();
            let ghosts =
                ghosts(scene, self.lead().moment, look).flat_map(|(moment, _)| outline(scene, &scene.evaluate(moment)));
            let source = super::source::bones(scene, self.lead(), look, towards_eye).into_iter().flatten();
            return self
                .outline(scene)
                .into_iter()
                .chain(ghosts)
                .chain(source)
                .chain(trails.map(|(point, _)| point))
                .collect();
        };
        if let Subject::Prop(prop) = subject {
            // Not the spare rounds that its file has parked far away.
            let own = scene.props[prop].geometry.parts().own.bounds();
            let bounds = if own.is_empty() { scene.props[prop].model.bounds() } else { own };
            return bounds.corners().map(|corner| self.lead().props[prop].world.transform_point3(corner)).to_vec();
        }
        let centre = Vec3::from(subject.world(self.lead()).translation);
        let radius = 0.07 * scene_size(scene);
        Bounds { min: centre - radius, max: centre + radius }.corners().to_vec()
    }

    /// A box that holds everything, found without skinning a vertex.
    pub fn rough_bounds(&self, scene: &Scene) -> Bounds {
        let margin = 0.2 * scene_size(scene);
        let mut bounds = match scene.model().posed_bounds(&self.actors[0].meshes) {
            meshes if meshes.is_empty() => Bounds::of(self.lead.nodes().iter().map(|node| node.translation.into())),
            meshes => meshes,
        };
        for (prop, placed) in scene.props.iter().zip(&self.lead().props).filter(|(_, placed)| placed.shown) {
            bounds = bounds.union(prop.rest.bounds().transformed(placed.world));
        }
        let spread = Bounds::of(self.actors.iter().map(|actor| actor.origin - self.actors[0].origin));
        let slack = if self.actors.len() > 1 { margin + bounds.size().max_element() / 2.0 } else { 0.0 };
        let bounds = if bounds.is_empty() { Bounds::of([Vec3::ZERO]) } else { bounds };
        Bounds { min: bounds.min + spread.min - slack, max: bounds.max + spread.max + slack }
    }

    /// Fills `picture`, which is `size` points large. `elapsed` is how long the clip has played, loops included.
    pub fn compose(
        &mut self,
        scene: &Scene,
        look: &Look,
        camera: &Camera,
        size: Vec2,
        elapsed: f64,
        picture: &mut Picture,
    ) -> Projector {
        let bounds = self.rough_bounds(scene);
        let moment = self.lead().moment;
        let depth_range =
            Bounds { min: bounds.min - scene_size(scene) / 4.0, max: bounds.max + scene_size(scene) / 4.0 };
        let mut projector = camera.projector(size, depth_range);
        let list = &mut picture.list;
        list.lighting = lighting(scene, look, bounds, &mut projector.viewpoint.key_light);
        list.smooths_cutouts = look.quality == Quality::High;
        list.time = elapsed as f32;
        list.viewpoint = projector.viewpoint;
        list.background = look.background.colour();
        let scroll = match look.shows(Overlay::Treadmill) {
            true => scene.treadmill(moment) * elapsed as f32,
            false => scene.floor_scroll(moment, elapsed),
        };
        // Arms alone stand on nothing.
        let is_afloat = look.first_person && scene.anatomy().arms_alone.is_some();
        list.floor = floor(scene, look, bounds, &projector, scroll).filter(|_| !is_afloat);

        let mut meshes = MeshWriter::new(list, &projector);
        let style = match look.shading {
            _ if look.shows(Overlay::Weights) => Style::Heat,
            Shading::Material => Style::Material,
            Shading::Clay => Style::Clay,
            Shading::Normals => Style::Normals,
        };
        let heated = look.subject.map(|subject| subject.bone(self.lead()));
        meshes.add(scene, &self.actors, &self.hidden, style, [255; 4], heated);
        if look.shows(Overlay::Wireframe) {
            meshes.repeat_as(Style::Wire, WIRE);
        }
        let across_a_jump = look.highlight.as_ref().and_then(Highlight::other_pose).map(|other| (other, OTHER_POSE));
        for (moment, tint) in ghosts(scene, moment, look).chain(across_a_jump) {
            scene.evaluate_into(moment, &mut self.extra);
            self.ghost[0].set(scene, &self.extra);
            meshes.add(scene, &self.ghost, &self.hidden, Style::Ghost, tint, None);
        }
        if let Some(other) = look.compare.as_ref().filter(|_| !look.compare_beside) {
            other.evaluate_into(super::moment_in(other, scene, moment), &mut self.extra);
            self.ghost[0].set(other, &self.extra);
            meshes.add(other, &self.ghost, &other.hidden, Style::Ghost, COMPARED, None);
        }

        let mut sketch = Sketch::new(&mut list.overlay, &mut picture.labels, &projector);
        if look.shows(Overlay::Stretch) {
            super::stretch::draw(&mut sketch, scene, &self.lead, &mut self.extra);
        }
        if let Some(floor) = &list.floor {
            overlays::ground_line(&mut sketch, camera, floor);
            if look.shows(Overlay::Buried) && scene.anatomy().arms_alone.is_none() {
                super::buried::draw(&mut sketch, scene, &self.lead, floor.centre.y, scene_size(scene));
            }
        }
        let has_mesh = scene.asset().mesh_nodes().next().is_some();
        overlays::draw(&mut sketch, scene, &self.lead, look, has_mesh, &mut self.extra);
        projector
    }
}

fn outline(scene: &Scene, frame: &Frame) -> Vec<Vec3> {
    let mut points: Vec<Vec3> = frame.positions(scene).flat_map(|(.., positions)| positions).collect();
    if points.is_empty() {
        points.extend(marks::drawn_bones(scene.asset()).map(|bone| frame.world.position(bone)));
    }
    let props = scene.props.iter().zip(frame.prop_poses.iter()).zip(&frame.props);
    for ((prop, pose), placed) in props.filter(|(_, placed)| placed.shown) {
        let in_model = prop.geometry.parts().framed(pose);
        points.extend(in_model.map(|point| placed.world.transform_point3(point)));
    }
    points
}

/// The moments that the ghosts overlay shows, with their tints.
fn ghosts(scene: &Scene, moment: Moment, look: &Look) -> impl Iterator<Item = (Moment, Colour)> {
    let clip = moment.clip_id().map(|clip| &scene.clips[clip]).filter(|_| look.shows(Overlay::Ghosts));
    GHOSTS.into_iter().filter_map(move |(frames, tint)| {
        let time = moment.time.min(clip?.duration) + frames / clip?.fps;
        (0.0..=clip?.duration).contains(&time).then_some((moment.at(time), tint))
    })
}

/// `to_key` starts as the direction of the studio's key light, and becomes that of the one which is used.
fn lighting(scene: &Scene, look: &Look, bounds: Bounds, to_key: &mut Vec3) -> Lighting {
    let mut lighting = Lighting { panorama: look.light.panorama.clone(), ..Lighting::default() };
    if let Some(panorama) = &lighting.panorama {
        lighting.world_from_panorama = world_from_panorama(scene.anatomy().facing, look.light_turn);
        *to_key = lighting.world_from_panorama * panorama.key.direction;
    }
    lighting.shadow = (look.quality == Quality::High).then(|| body_shadow(*to_key, bounds, scene_size(scene)));
    lighting
}

fn floor(scene: &Scene, look: &Look, bounds: Bounds, projector: &Projector, scroll: Vec3) -> Option<Floor> {
    let (ground, ink, strength) = look.background.floor()?;
    let size = scene_size(scene);
    // A model that is built around its origin stands on its lowest point instead of being cut in half.
    let lowest = scene.model().bounds().transformed(scene.placement).min.y;
    let centre = bounds.centre().with_y(if lowest < -0.1 * size { lowest } else { 0.0 });
    let fall = -projector.viewpoint.key_light.xz() * SHADOW_SLANT * (bounds.max.y - centre.y).max(0.0);
    // Whole steps keep the shadow's texels still while the character moves.
    let half_width = (((bounds.size().xz() + fall.abs()).max_element() / 2.0 / size + 0.15) * 3.0).ceil() / 3.0 * size;
    let texel = size / 48.0;
    let shadow =
        Shadow { centre: ((centre.xz() + fall / 2.0) / texel).round() * texel, half_width, height: size, strength };
    Some(Floor {
        centre,
        radius: 3.2 * size + 2.0 * half_width,
        cell: 10_f32.powf((size * 0.7).log10().round()),
        scroll,
        ground,
        ink,
        shadow: (look.quality != Quality::Low).then_some(shadow),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_a_crowd_has_its_own_time_and_place_whichever_thread_poses_it() {
        let scene = Scene::open("demo:hero").unwrap();
        let mut cast = Cast::default();
        let moment = Moment::of(1, 0.1);
        let duration = scene.clips[1].duration;
        cast.pose(&scene, moment, &Look { instances: 900, ..Look::default() });
        for index in [0, 1, GROUP, GROUP + 1, 899] {
            let alone = scene.evaluate(moment.at((0.1 + index as f64 * GOLDEN * duration) % duration));
            let place = Vec3::new((index % 30) as f32, 0.0, -((index / 30) as f32)) * 0.8 * scene_size(&scene);
            for (found, wanted) in cast.actors[index].meshes.palette.iter().zip(alone.palette()) {
                assert!(found.abs_diff_eq(glam::Affine3A::from_translation(place) * *wanted, 1e-4), "{index}");
            }
        }
    }
}
