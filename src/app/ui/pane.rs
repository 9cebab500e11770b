//! One picture of a scene, which is drawn again only when something that it depends on has changed.

use std::sync::Arc;

use egui::epaint::RectShape;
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

/// What a pane is to show.
pub(super) struct Showing<'a> {
    pub scene: &'a Arc<Scene>,
    pub look: &'a Look,
    pub camera: Camera,
    /// How long the clip has played, loops included.
    pub elapsed: f64,
}

/// What is to be drawn for a pane.
pub(crate) struct Drawing<'a> {
    pub list: &'a DrawList,
    pub texture: Option<TextureId>,
    pub pixels: [u32; 2],
    pub samples: u32,
    /// Whether the screen may show it with another number of pixels.
    pub is_scaled: bool,
}

#[derive(Default)]
pub(crate) struct Pane {
    picture: Picture,
    inputs: Option<Inputs>,
    is_fresh: bool,
    is_scaled: bool,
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

    pub(super) fn texture(&self) -> Option<TextureId> {
        self.texture
    }

    /// What to draw, if that has changed since it was last taken.
    pub fn take_picture(&mut self) -> Option<Drawing<'_>> {
        let is_fresh = std::mem::take(&mut self.is_fresh);
        let inputs = self.inputs.as_ref().filter(|_| is_fresh)?;
        Some(Drawing {
            list: &self.picture.list,
            texture: self.texture,
            pixels: inputs.pixels,
            samples: inputs.look.quality.samples(),
            is_scaled: self.is_scaled,
        })
    }

    /// Whether its picture is of this, through whichever camera.
    pub(super) fn shows(&self, scene: &Arc<Scene>, moment: Moment, look: &Look, pixels: [u32; 2]) -> bool {
        self.inputs.as_ref().is_some_and(|inputs| {
            Arc::ptr_eq(&inputs.scene, scene) && (inputs.moment, &inputs.look, inputs.pixels) == (moment, look, pixels)
        })
    }

    /// The camera that the last picture was drawn with.
    pub(super) fn camera(&self) -> Option<Camera> {
        self.inputs.as_ref().map(|inputs| inputs.camera)
    }

    pub(super) fn moment(&self) -> Option<Moment> {
        self.inputs.as_ref().map(|inputs| inputs.moment)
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
        self.paint(rect, 0, painter);
        let renewed = self.renew(cast, showing, Vec2::new(rect.width(), rect.height()), painter.pixels_per_point());
        self.is_scaled = false;
        renewed
    }

    /// Puts the picture, as it will be when this frame is drawn, into a rectangle with round corners.
    pub(super) fn paint(&self, rect: Rect, corner: u8, painter: &Painter) {
        if let Some(texture) = self.texture {
            let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            match corner {
                0 => painter.image(texture, rect, whole, Color32::WHITE),
                _ => painter.add(RectShape::filled(rect, corner, Color32::WHITE).with_texture(texture, whole)),
            };
        }
    }

    /// Lists what to draw of the cast as it is posed, `size` points large. Gives the projection if that is new.
    pub(super) fn renew(
        &mut self,
        cast: &mut Cast,
        showing: &Showing,
        size: Vec2,
        pixels_per_point: f32,
    ) -> Option<Projector> {
        let Showing { scene, look, camera, elapsed } = *showing;
        let pixels = (size * pixels_per_point).round().as_uvec2().to_array();
        let moment = cast.lead().moment;
        if self.shows(scene, moment, look, pixels) && self.camera() == Some(camera) {
            return None;
        }
        self.inputs = Some(Inputs { scene: scene.clone(), moment, look: look.clone(), camera, pixels });
        self.is_fresh = true;
        self.is_scaled = true;
        Some(cast.compose(scene, look, &camera, size, elapsed, &mut self.picture))
    }
}
