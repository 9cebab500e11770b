//! One picture of the viewport, which is drawn again only when something that it depends on has changed.

use std::sync::Arc;

use egui::{Color32, Painter, Pos2, Rect, TextureId, pos2};
use glam::Vec2;

use crate::picture::render::DrawList;
use crate::picture::view::{Camera, Cast, Label, Look, Picture, Projector};
use crate::scene::{Moment, Scene};

/// All that a picture depends on.
struct Inputs {
    scene: Arc<Scene>,
    moment: Moment,
    look: Look,
    camera: Camera,
    pixels: [u32; 2],
}

impl PartialEq for Inputs {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene)
            && self.moment == other.moment
            && self.look == other.look
            && self.camera == other.camera
            && self.pixels == other.pixels
    }
}

/// What a pane is to show.
pub(super) struct Showing<'a> {
    pub scene: &'a Arc<Scene>,
    pub look: &'a Look,
    pub camera: Camera,
    /// How long the clip has played, loops included.
    pub elapsed: f64,
}

#[derive(Default)]
pub(crate) struct Pane {
    picture: Picture,
    inputs: Option<Inputs>,
    is_fresh: bool,
    texture: Option<TextureId>,
}

impl Pane {
    /// An empty one that is drawn into a texture.
    pub(super) fn new(texture: Option<TextureId>) -> Self {
        Self { texture, ..Self::default() }
    }

    pub(super) fn emptied(&self) -> Self {
        Self::new(self.texture)
    }

    /// The picture and its size in pixels, if it has changed since it was last taken.
    pub fn take_picture(&mut self) -> Option<(&DrawList, [u32; 2])> {
        let is_fresh = std::mem::take(&mut self.is_fresh);
        self.inputs.as_ref().filter(|_| is_fresh).map(|inputs| (&self.picture.list, inputs.pixels))
    }

    /// The camera that the last picture was drawn with.
    pub(super) fn camera(&self) -> Option<Camera> {
        self.inputs.as_ref().map(|inputs| inputs.camera)
    }

    pub(super) fn labels(&self) -> &[Label] {
        &self.picture.labels
    }

    /// Fills the painter's rectangle with the cast as it is posed. Gives the projection if the picture is a new one.
    pub(super) fn show(
        &mut self,
        cast: &mut Cast,
        showing: &Showing,
        rect: Rect,
        painter: &Painter,
    ) -> Option<Projector> {
        let Showing { scene, look, camera, elapsed } = *showing;
        if let Some(texture) = self.texture {
            painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
        let size = Vec2::new(rect.width(), rect.height());
        let pixels = (size * painter.pixels_per_point()).round().as_uvec2().to_array();
        let inputs =
            Some(Inputs { scene: scene.clone(), moment: cast.lead().moment, look: look.clone(), camera, pixels });
        if self.inputs == inputs {
            return None;
        }
        self.inputs = inputs;
        self.is_fresh = true;
        Some(cast.compose(scene, look, &camera, size, elapsed, &mut self.picture))
    }
}
