//! Takes the pictures of a finding, from a side on which its place can be seen.

use std::sync::Arc;

use glam::{Quat, Vec3};
use image::RgbaImage;

use crate::base::diagnostic::Result;
use crate::base::math::{Bounds, Ray};
use crate::base::spatial::{self, Triangle};
use crate::picture::headless::Headless;
use crate::picture::view::{Camera, Cast, Evidence, Highlight, Look, NamedView, scene_size};
use crate::scene::{Moment, Scene};
use crate::tools::audit::Finding;
use crate::tools::diff::Versions;
use crate::tools::reports::{Figure, Picture};

/// The sides of pictures, in pixels.
const STILL: u32 = 416;
const MOVING: u32 = 288;
/// A close-up shows this part of the character's size on each side of the place.
const CLOSE: f32 = 0.16;
/// A loop has this many frames before the worst one, and as many after it.
const LEAD: i32 = 5;
/// The worst frame stays this many times as long as the others.
const HOLD: usize = 3;
/// How long each frame of a loop is shown, in seconds.
const FRAME_LENGTH: f64 = 0.12;
/// Turns from the usual three-quarter view, in degrees, the nearest first.
const TURNS: [f32; 8] = [0.0, 60.0, -45.0, 105.0, -90.0, 150.0, -135.0, 195.0];

/// What the findings are about.
#[derive(Clone, Copy)]
pub(crate) enum Reviewed<'a> {
    One(&'a Scene),
    Two(Versions<&'a Arc<Scene>>),
}

pub(super) struct Studio {
    headless: Headless,
}

impl Studio {
    pub fn new(headless: Headless) -> Self {
        Self { headless }
    }

    pub fn figures(&mut self, reviewed: Reviewed, finding: &Finding, with_loop: bool) -> Result<Vec<Figure>> {
        let Some(highlight) = finding.highlight() else { return Ok(Vec::new()) };
        let highlight = Highlight { caption: String::new(), ..highlight };
        let scene = match reviewed {
            Reviewed::One(scene) => scene,
            Reviewed::Two(scenes) => scenes.old,
        };
        let moment = finding.moment;
        let look = Look { highlight: Some(highlight.clone()), ..Look::default() };
        let lens = Camera::default().seen_from(clearest_side(scene, moment, &highlight));
        let moments = if with_loop { around(scene, finding) } else { Vec::new() };
        let mut points = outline(scene, moments.iter().copied().chain([moment]).chain(highlight.other_pose()));
        points.extend(evidence(&highlight));
        let mut figures = Vec::new();
        let mut loop_look = Look::default();
        match reviewed {
            Reviewed::One(_) => {
                let radius = CLOSE * scene_size(scene);
                let near = Bounds { min: highlight.place - radius, max: highlight.place + radius }.corners();
                let near: Vec<Vec3> = near.into_iter().chain(evidence(&highlight)).collect();
                let ghost = if highlight.other_pose().is_some() { "with the pose across the jump in blue" } else { "" };
                figures.extend(self.still(scene, moment, &look, &lens.framing(&points, 1.0), "whole", ghost)?);
                figures.extend(self.still(scene, moment, &look, &lens.framing(&near, 1.0), "close", "")?);
            }
            Reviewed::Two(scenes) => {
                let clip = finding.clip.as_ref().and_then(|clip| scenes.new.clip_named(clip).ok());
                points.extend(outline(scenes.new, [moment.with_clip(clip)]));
                let camera = lens.framing(&points, 1.0);
                figures.extend(self.still(scenes.old, moment, &look, &camera, "before", "")?);
                figures.extend(self.still(scenes.new, moment.with_clip(clip), &look, &camera, "after", "")?);
                loop_look.compare = Some(scenes.new.clone());
            }
        }
        let camera = lens.framing(&points, 1.0);
        let mut frames = Vec::new();
        for &now in &moments {
            let is_worst = now == moment;
            loop_look.highlight = is_worst.then(|| Highlight::at(highlight.place));
            let frame = self.draw(scene, now, &loop_look, &camera, MOVING)?;
            frames.extend(std::iter::repeat_n(frame, if is_worst { HOLD } else { 1 }));
        }
        let note = if loop_look.compare.is_some() { "slowed, with the later version in pink" } else { "slowed" };
        let film = Picture::looping(&frames, frames.len() as f64 * FRAME_LENGTH);
        figures.extend(film.map(|film| Figure::new(film, "in motion", note)));
        Ok(figures)
    }

    fn still(
        &mut self,
        scene: &Scene,
        moment: Moment,
        look: &Look,
        camera: &Camera,
        title: &str,
        note: &str,
    ) -> Result<Option<Figure>> {
        let image = self.draw(scene, moment, look, camera, STILL)?;
        Ok(Picture::new(&image, STILL).map(|picture| Figure::new(picture, title, note)))
    }

    fn draw(&mut self, scene: &Scene, moment: Moment, look: &Look, camera: &Camera, side: u32) -> Result<RgbaImage> {
        self.headless.start(scene, moment, look, camera, [side; 2])?.finish(&mut self.headless)
    }
}

/// The frames around a finding's worst. They go on from the start where the fault lies in doing just that.
fn around(scene: &Scene, finding: &Finding) -> Vec<Moment> {
    let moment = finding.moment;
    let Some(clip) = moment.clip_id().map(|clip| &scene.clips[clip]).filter(|clip| clip.duration > 0.0) else {
        return Vec::new();
    };
    let wraps =
        matches!(finding.evidence, Evidence::OtherPose(other) if other.time == 0.0) && moment.time >= clip.duration;
    let lead_in = finding.span.map_or(0.0, |[start, _]| moment.time - start);
    let step = (1.0 / clip.fps).max(lead_in / f64::from(LEAD));
    let time = |index: i32| match wraps && index > 0 {
        true => f64::from(index - 1) * step,
        false => moment.time + f64::from(index) * step,
    };
    let times = (-LEAD..=LEAD).map(time).filter(|&time| time == moment.time || (0.0..=clip.duration).contains(&time));
    times.map(|time| moment.at(time)).collect()
}

fn outline(scene: &Scene, moments: impl IntoIterator<Item = Moment>) -> Vec<Vec3> {
    let mut cast = Cast::default();
    let mut points = Vec::new();
    for moment in moments {
        cast.pose(scene, moment, &Look::default());
        points.extend(cast.outline(scene));
    }
    points
}

/// The points that must be in view besides the character.
fn evidence(highlight: &Highlight) -> Vec<Vec3> {
    let skid = if let Evidence::Skid(path) = &highlight.evidence { &path[..] } else { &[] };
    skid.iter().copied().chain([highlight.place]).collect()
}

/// The direction from which the least of the body lies before a place, and from which a skid is seen from the side.
fn clearest_side(scene: &Scene, moment: Moment, highlight: &Highlight) -> Vec3 {
    let frame = scene.evaluate(moment);
    let asset = scene.asset();
    let mut triangles: Vec<Triangle> = Vec::new();
    for (node, primitive, positions) in frame.positions(scene) {
        let parts = asset.nodes[node].mesh.map(|mesh| &asset.meshes[mesh].primitives[primitive]);
        let corners = parts.iter().flat_map(|part| part.triangles());
        triangles.extend(corners.map(|corners| corners.map(|corner| positions[corner as usize])));
    }
    let size = scene_size(scene);
    let along = highlight.place - evidence(highlight)[0];
    let cost = |direction: Vec3| {
        let ray = Ray { origin: highlight.place, direction };
        let cover = triangles.iter().filter_map(|&triangle| spatial::hit(ray, triangle)).fold(0.0, f32::max);
        // In steps, so that a side must be clearly better than the usual one.
        ((cover + along.dot(direction).abs()) / size * 16.0) as u32
    };
    let usual = NamedView::default().of(scene);
    let sides = TURNS.map(|degrees| Quat::from_rotation_y(degrees.to_radians()) * usual);
    sides.into_iter().min_by_key(|&side| cost(side)).unwrap_or(usual)
}
