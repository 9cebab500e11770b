//! The window's surface, kept alive through resizing, minimising and the loss of the surface or the device.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::graphics::Graphics;
use crate::app::ui::Workbench;
use crate::base::diagnostic::{Error, Result};
use crate::picture::render::{Adapters, Gpu};

/// The formats of eight bits a channel that take colours as they are, which is how egui blends.
const PLAIN_FORMATS: [wgpu::TextureFormat; 2] = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
/// An adapter's failures are forgotten after this many good frames. One that it fails on shows within two or three.
const FRAMES_TO_FORGIVE: u32 = 10;

/// What comes of asking for a texture to draw the next frame into.
pub(super) enum Acquired {
    Texture(wgpu::SurfaceTexture),
    /// The window is hidden or has no size. An event will say when that changes.
    Unseen,
    /// It failed this time, and must be asked for again.
    NotYet,
}

/// A device, and the window's surface as that device draws to it.
struct Connection {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    graphics: Graphics,
    is_outdated: bool,
    is_surface_lost: bool,
    good_frames: u32,
}

impl Connection {
    /// On the best adapter that can show something in this window.
    fn open(adapters: &Adapters, window: &Arc<Window>, display: &OwnedDisplayHandle) -> Result<Self> {
        let descriptor = || wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display.clone()));
        adapters.open(descriptor, |instance, gpu| Self::new(instance, gpu, window))
    }

    fn new(instance: &wgpu::Instance, gpu: Gpu, window: &Arc<Window>) -> Result<Self> {
        let unfit = || {
            Error::graphics(format!("the graphics adapter {} cannot draw to this window", gpu.name()))
                .with_hint("update its driver, or try another WGPU_BACKEND")
        };
        let surface = instance.create_surface(window.clone()).map_err(|_| unfit())?;
        let [width, height] = drawn_size(window, &gpu).map(|side| side.max(1));
        let mut configuration = surface.get_default_config(&gpu.adapter, width, height).ok_or_else(unfit)?;
        let capabilities = surface.get_capabilities(&gpu.adapter);
        let plain = capabilities.formats.into_iter().find(|format| PLAIN_FORMATS.contains(format));
        configuration.format = plain.unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        // On a laptop with two GPUs, one may offer to draw to a window and then refuse.
        gpu.attempt(|| surface.configure(&gpu.device, &configuration)).map_err(|_| unfit())?;
        let graphics = Graphics::new(gpu, configuration.format)?;
        Ok(Self { surface, configuration, graphics, is_outdated: false, is_surface_lost: false, good_frames: 0 })
    }

    /// Dropping it would do, but wgpu panics over a surface whose device was lost in mid-frame.
    fn close(self) {
        _ = self.gpu().clone().attempt(|| drop(self));
    }

    fn gpu(&self) -> &Gpu {
        &self.graphics.renderer.gpu
    }

    fn check(&self) -> Result<()> {
        self.gpu().check()?;
        if self.is_surface_lost { Err(Error::graphics("the window's surface was lost")) } else { Ok(()) }
    }

    fn acquire(&mut self, size @ [width, height]: [u32; 2]) -> Result<Acquired> {
        let gpu = &self.graphics.renderer.gpu;
        if std::mem::take(&mut self.is_outdated) || [self.configuration.width, self.configuration.height] != size {
            self.configuration.width = width;
            self.configuration.height = height;
            gpu.attempt(|| self.surface.configure(&gpu.device, &self.configuration))?;
        }
        match gpu.attempt(|| self.surface.get_current_texture())? {
            CurrentSurfaceTexture::Success(texture) => return Ok(Acquired::Texture(texture)),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.is_outdated = true;
                return Ok(Acquired::Texture(texture));
            }
            CurrentSurfaceTexture::Outdated => self.is_outdated = true,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => self.is_surface_lost = true,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
        }
        Ok(Acquired::NotYet)
    }
}

fn drawn_size(window: &Window, gpu: &Gpu) -> [u32; 2] {
    let size = window.inner_size();
    [size.width, size.height].map(|side| side.min(gpu.largest_texture()))
}

pub(super) struct Screen {
    connection: Connection,
    pub window: Arc<Window>,
    pub is_hidden: bool,
    display: OwnedDisplayHandle,
    adapters: Adapters,
    title: String,
}

impl Screen {
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self> {
        let adapters = Adapters::default();
        let connection = Connection::open(&adapters, &window, &display)?;
        Ok(Self { connection, window, is_hidden: false, display, adapters, title: String::new() })
    }

    pub fn close(self) {
        self.connection.close();
    }

    pub fn graphics(&self) -> &Graphics {
        &self.connection.graphics
    }

    /// The same screen or, if its device or its surface was lost, one with new ones. The scene lives on the CPU, so
    /// nothing of the user's is lost.
    pub fn recovered(mut self) -> Result<Self> {
        let Err(cause) = self.connection.check() else { return Ok(self) };
        self.adapters.blame(self.connection.gpu(), cause);
        let uploads = self.connection.graphics.take_uploads();
        // DX12 gives out the same, lost device for as long as anything still holds it.
        self.connection.close();
        self.connection = Connection::open(&self.adapters, &self.window, &self.display)
            .map_err(|error| error.with_hint("unsaved edits will be offered when the same file is opened again"))?;
        self.connection.graphics.inherit(uploads);
        Ok(self)
    }

    pub fn acquire(&mut self) -> Acquired {
        let size = drawn_size(&self.window, self.connection.gpu());
        if self.is_hidden || size.contains(&0) {
            return Acquired::Unseen;
        }
        // A device that has failed is replaced before the next try.
        self.connection.acquire(size).unwrap_or(Acquired::NotYet)
    }

    pub fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    pub fn present(
        &mut self,
        texture: wgpu::SurfaceTexture,
        context: &egui::Context,
        output: &mut egui::FullOutput,
        bench: &mut Workbench,
    ) {
        let painted = self.connection.graphics.paint(&texture.texture, context, output, bench);
        let gpu = self.connection.gpu().clone();
        let presented = painted.and_then(|()| {
            self.window.pre_present_notify();
            gpu.attempt(|| gpu.queue.present(texture))?;
            // A software adapter would otherwise queue up frames, and the pointer would lag behind.
            if gpu.is_software() { gpu.wait(None) } else { Ok(()) }
        });
        if presented.is_err() {
            return context.request_repaint();
        }
        self.connection.good_frames = self.connection.good_frames.saturating_add(1);
        if self.connection.good_frames == FRAMES_TO_FORGIVE {
            self.adapters.forgive(&gpu);
        }
    }
}
