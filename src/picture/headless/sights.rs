//! What a shot shows at some of its pixels, found by casting rays.

use glam::{Affine3A, UVec2, Vec2, Vec3};

use super::Shot;
use crate::anim::model::Model;
use crate::asset::NodeId;
use crate::base::spatial::{self, Hit, Surface, Triangle};
use crate::picture::view::{Cast, Picture, Projector};

/// Surfaces that are closer than this part of a pixel's width are tied.
const TIE: f32 = 0.05;
/// Where a pixel is looked through: its middle, and around the samples of multisampling.
const SAMPLES: [Vec2; 5] = [
    Vec2::new(0.5, 0.5),
    Vec2::new(0.375, 0.125),
    Vec2::new(0.875, 0.375),
    Vec2::new(0.125, 0.625),
    Vec2::new(0.625, 0.875),
];
/// Of a larger crowd, only the first are looked at.
const MOST_TRIANGLES: usize = 4_000_000;

/// Later ones count for more within one pixel.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sight {
    Backdrop,
    Surface,
    /// The two nearest surfaces lie in one plane. Rounding decides which of them shows, so adapters differ there.
    Tie,
}

/// All that one moment of a shot draws.
#[derive(Default)]
struct Faces {
    triangles: Vec<Triangle>,
    is_two_sided: Vec<bool>,
}

impl Faces {
    fn add(&mut self, model: &Model, meshes: impl Iterator<Item = (NodeId, usize, Vec<Vec3>)>, matrix: Affine3A) {
        let asset = &model.asset;
        for (node, primitive, positions) in meshes {
            let Some(mesh) = asset.nodes[node].mesh else { continue };
            let part = &asset.meshes[mesh].primitives[primitive];
            let place = |corner: u32| matrix.transform_point3(positions[corner as usize]);
            self.triangles.extend(part.triangles().iter().map(|corners| corners.map(place)));
            // The back of a reflected mesh is its front, so both count.
            let is_reflected = (matrix * model.rest.nodes[node]).matrix3.determinant() < 0.0;
            let is_two_sided = part.material.is_some_and(|material| asset.materials[material].double_sided);
            self.is_two_sided.resize(self.triangles.len(), is_two_sided || is_reflected);
        }
    }
}

struct View {
    surface: Surface,
    is_two_sided: Vec<bool>,
    projector: Projector,
}

impl View {
    fn new(shot: &Shot, index: usize) -> Self {
        let scene = shot.scene;
        let moment = shot.moments[index];
        let mut cast = Cast::default();
        cast.pose(scene, moment, &shot.look);
        let size = UVec2::from(shot.main_size()).as_vec2();
        let projector =
            cast.compose(scene, &shot.look, &shot.camera_at(index), size, moment.time, &mut Picture::default());
        let mut faces = Faces::default();
        for frame in cast.frames(scene, &shot.look) {
            let shown = frame.positions(scene).filter(|&(node, ..)| cast.shows(node));
            faces.add(scene.model(), shown, Affine3A::IDENTITY);
            for prop in scene.prop_ids().filter(|&prop| frame.props[prop].shown) {
                faces.add(&scene.props[prop].model, frame.prop_poses[prop].positions(), frame.props[prop].world);
            }
            if faces.triangles.len() > MOST_TRIANGLES {
                break;
            }
        }
        Self { surface: Surface::new(faces.triangles), is_two_sided: faces.is_two_sided, projector }
    }

    fn sight(&self, point: Vec2) -> Sight {
        let ray = self.projector.ray(point);
        let facing =
            |hit: &Hit| spatial::normal(self.surface.triangles()[hit.triangle]).normalize().dot(-ray.direction);
        let is_drawn = |hit: &Hit| {
            let is_past_near =
                self.projector.viewpoint.clip_from_world.row(2).dot(ray.at(hit.distance).extend(1.0)) >= 0.0;
            is_past_near && (self.is_two_sided[hit.triangle] || facing(hit) > 0.0)
        };
        let mut hits = self.surface.hits(ray).into_iter().filter(is_drawn);
        let Some(first) = hits.next() else { return Sight::Backdrop };
        let Some(second) = hits.next() else { return Sight::Surface };
        let gap = (second.distance - first.distance) * facing(&first).abs();
        if gap < TIE * self.projector.metres_per_pixel(ray.at(first.distance)) { Sight::Tie } else { Sight::Surface }
    }
}

impl Shot<'_> {
    /// What some pixels of the whole picture show.
    pub fn sights(&self, pixels: &[UVec2]) -> Vec<(UVec2, Sight)> {
        let size = UVec2::from(self.cell_size());
        let mut sights = Vec::new();
        for index in 0..self.moments.len() {
            let corner = UVec2::from(self.cell_corner(index));
            let is_in_cell = |pixel: &UVec2| pixel.cmpge(corner).all() && pixel.cmplt(corner + size).all();
            let own: Vec<UVec2> = pixels.iter().copied().filter(is_in_cell).collect();
            if own.is_empty() {
                continue;
            }
            let view = View::new(self, index);
            for pixel in own {
                let seen = SAMPLES.map(|sample| view.sight((pixel - corner).as_vec2() + sample));
                sights.extend(seen.into_iter().max().map(|sight| (pixel, sight)));
            }
        }
        sights
    }
}
