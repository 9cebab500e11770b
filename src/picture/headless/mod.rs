//! Pictures without a window: single shots, contact sheets and animations.

mod encode;
mod shot;
mod sights;
pub(crate) mod text;

use glam::UVec2;
use image::RgbaImage;

pub(crate) use self::encode::{Output, png};
pub(crate) use self::shot::Shot;
pub(crate) use self::sights::Sight;
use crate::base::diagnostic::{Result, Warning};
use crate::picture::render::{DecodedTextures, Gpu, Readback, Renderer, Target};
use crate::picture::view::{Camera, Cast, Label, Look, Picture};
use crate::scene::{Moment, Scene};

/// A device and what is reused from one picture to the next.
pub(crate) struct Headless {
    pub renderer: Renderer,
    target: Option<Target>,
    cast: Cast,
    picture: Picture,
}

impl Headless {
    pub fn new() -> Result<Self> {
        Self::on(Gpu::headless()?)
    }

    pub fn on(gpu: Gpu) -> Result<Self> {
        Ok(Self { renderer: Renderer::new(gpu)?, target: None, cast: Cast::default(), picture: Picture::default() })
    }

    /// Loads a scene and decodes its textures while the adapter starts. Bad input is reported before a missing adapter.
    pub fn start_with<T>(load: impl FnOnce() -> Result<(Scene, T)>) -> Result<(Self, Scene, T, Vec<Warning>)> {
        let (loaded, headless) = std::thread::scope(|scope| {
            let starting = scope.spawn(Self::new);
            let decode =
                |(scene, rest): (Scene, T)| (scene.models().map(DecodedTextures::new).collect::<Vec<_>>(), scene, rest);
            (load().map(decode), starting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (textures, scene, rest) = loaded?;
        let mut headless = headless?;
        let mut warnings = Vec::new();
        for decoded in textures {
            headless.renderer.adopt(&decoded)?;
            warnings.extend(decoded.warnings);
        }
        Ok((headless, scene, rest, warnings))
    }

    /// Poses and submits one picture, without reading it back.
    pub fn draw(&mut self, scene: &Scene, moment: Moment, look: &Look, camera: &Camera, size: [u32; 2]) -> Result<()> {
        let target = Target::reuse(&mut self.target, &self.renderer.gpu, size, look.quality.samples())?;
        self.cast.pose(scene, moment, look);
        self.cast.compose(scene, look, camera, UVec2::from(size).as_vec2(), moment.time, &mut self.picture);
        self.renderer.draw(&self.picture.list, target)
    }

    /// Starts one picture. It can be finished on another thread while the next is drawn.
    pub fn start(
        &mut self,
        scene: &Scene,
        moment: Moment,
        look: &Look,
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<Pending> {
        self.draw(scene, moment, look, camera, size)?;
        let readback =
            Target::reuse(&mut self.target, &self.renderer.gpu, size, look.quality.samples())?.read(&self.renderer.gpu);
        Ok(Pending { readback, labels: std::mem::take(&mut self.picture.labels) })
    }
}

pub(crate) struct Pending {
    readback: Readback,
    labels: Vec<Label>,
}

impl Pending {
    pub fn finish(self) -> Result<RgbaImage> {
        let mut image = self.readback.finish()?;
        for label in &self.labels {
            text::draw(&mut image, label, 13.0);
        }
        Ok(image)
    }
}
