//! Pictures without a window: single shots, contact sheets and animations.

mod encode;
mod shot;
mod sights;
pub(crate) mod text;
mod video;

use glam::UVec2;
use image::RgbaImage;

pub(crate) use self::encode::{Output, png};
pub(crate) use self::shot::Shot;
pub(crate) use self::sights::Sight;
use crate::base::diagnostic::Result;
use crate::picture::render::{Adapters, Gpu, Readback, Renderer, Target};
use crate::picture::view::{Camera, Cast, Label, Look, Picture};
use crate::scene::{Moment, Scene};

/// A device and what is reused from one picture to the next. A device that fails is replaced.
pub(crate) struct Headless {
    pub renderer: Renderer,
    adapters: Adapters,
    target: Option<Target>,
    cast: Cast,
}

/// All that it takes to draw a picture, on whichever device.
struct Composed {
    picture: Picture,
    size: [u32; 2],
    samples: u32,
}

impl Headless {
    pub fn new() -> Result<Self> {
        let adapters = Adapters::default();
        Ok(Self { renderer: Renderer::new(adapters.open_headless()?)?, adapters, target: None, cast: Cast::default() })
    }

    /// Does other work while the adapter starts.
    pub fn start_during<T>(work: impl FnOnce() -> T) -> (T, Result<Self>) {
        std::thread::scope(|scope| {
            let starting = scope.spawn(Self::new);
            (work(), starting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    /// Poses and draws one picture, and waits for it without reading it back.
    #[cfg(feature = "app")]
    pub fn draw(&mut self, scene: &Scene, moment: Moment, look: &Look, camera: &Camera, size: [u32; 2]) -> Result<()> {
        let composed = self.compose(scene, moment, look, camera, size);
        self.draw_on_a_sound_device(&composed, |_, gpu| gpu.wait(None))
    }

    /// Starts one picture. The next can be started before it is finished.
    pub fn start(
        &mut self,
        scene: &Scene,
        moment: Moment,
        look: &Look,
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<Pending> {
        let composed = self.compose(scene, moment, look, camera, size);
        let readback = self.draw_on_a_sound_device(&composed, |target, gpu| Ok(target.read(gpu)))?;
        Ok(Pending { readback, composed: composed.into(), title: None, right: None })
    }

    fn compose(&mut self, scene: &Scene, moment: Moment, look: &Look, camera: &Camera, size: [u32; 2]) -> Composed {
        let mut picture = Picture::default();
        self.cast.pose(scene, moment, look);
        self.cast.compose(scene, look, camera, UVec2::from(size).as_vec2(), moment.time, &mut picture);
        Composed { picture, size, samples: look.quality.samples() }
    }

    /// Submits a picture and calls `then`. If the device fails meanwhile, both are done again on another.
    fn draw_on_a_sound_device<T>(
        &mut self,
        composed: &Composed,
        then: impl Fn(&Target, &Gpu) -> Result<T>,
    ) -> Result<T> {
        loop {
            let gpu = self.renderer.gpu.clone();
            let drawn = gpu.attempt(|| {
                let target = Target::reuse(&mut self.target, &gpu, composed.size, composed.samples)?;
                self.renderer.draw(&composed.picture.list, target)?;
                then(target, &gpu)
            });
            match drawn {
                Ok(outcome) => return outcome,
                Err(failure) => self.adapters.blame(&gpu, failure),
            }
            self.target = None;
            self.renderer = Renderer::new(self.adapters.open_headless()?)?;
        }
    }
}

/// A picture that is on the device still.
pub(crate) struct Pending {
    readback: Readback,
    composed: Box<Composed>,
    title: Option<String>,
    right: Option<Box<Pending>>,
}

impl Pending {
    /// This picture with a name at its foot.
    fn titled(self, title: String) -> Self {
        Self { title: Some(title), ..self }
    }

    /// This picture with another, which is as high, to its right.
    fn beside(self, right: Self) -> Self {
        Self { right: Some(right.into()), ..self }
    }

    /// Waits for the picture. If it was lost with its device, `headless` draws it again.
    pub fn finish(self, headless: &mut Headless) -> Result<RgbaImage> {
        let again = |_| headless.draw_on_a_sound_device(&self.composed, |target, gpu| target.read(gpu).finish());
        let mut image = self.readback.finish().or_else(again)?;
        for label in &self.composed.picture.labels {
            text::draw(&mut image, label, 13.0);
        }
        if let Some(text) = self.title {
            let pixels = (image.height() as f32 / 36.0).clamp(13.0, 28.0);
            let position = glam::Vec2::new(0.6 * pixels, image.height() as f32 - pixels);
            text::draw(&mut image, &Label { position, text, colour: [236, 240, 246, 255] }, pixels);
        }
        let Some(right) = self.right else { return Ok(image) };
        let right = right.finish(headless)?;
        let mut both = RgbaImage::new(image.width() + right.width(), image.height());
        image::imageops::replace(&mut both, &image, 0, 0);
        image::imageops::replace(&mut both, &right, image.width().into(), 0);
        Ok(both)
    }
}
