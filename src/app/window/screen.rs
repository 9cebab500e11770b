//! The window's surface, kept alive through resizing, minimising and the loss of the surface or the device.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::graphics::{Graphics, PLAIN_FORMATS};
use crate::app::ui::Workbench;
use crate::base::diagnostic::{Error, Result};
use crate::picture::render::Gpu;

/// How often the device may be opened again without one good frame between.
const MOST_RESTARTS: u32 = 3;

/// What comes of asking for a texture to draw the next frame into.
pub(super) enum Acquired {
    Texture(wgpu::SurfaceTexture),
    /// The window is hidden or has no size. An event will say when that changes.
    Unseen,
    /// It failed this time, and must be asked for again.
    NotYet,
}

pub(super) struct Screen {
    pub window: Arc<Window>,
    pub graphics: Graphics,
    pub is_hidden: bool,
    display: OwnedDisplayHandle,
    /// `None` after it was lost.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    restarts: u32,
    title: String,
}

impl Screen {
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self> {
        let descriptor = || wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display.clone()));
        let (gpu, surface) = Gpu::find(descriptor, |instance| instance.create_surface(window.clone()).ok().map(Some))?;
        let offered = surface.as_ref().and_then(|surface| {
            Some((surface.get_default_config(&gpu.adapter, 1, 1)?, surface.get_capabilities(&gpu.adapter)))
        });
        let (mut configuration, capabilities) =
            offered.ok_or_else(|| Error::graphics("the graphics adapter cannot draw to this window"))?;
        configuration.usage |= capabilities.usages & wgpu::TextureUsages::COPY_DST;
        configuration.format = capabilities
            .formats
            .into_iter()
            .find(|format| PLAIN_FORMATS.contains(format))
            .unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let graphics = Graphics::new(gpu, configuration.format, configuration.usage)?;
        Ok(Self {
            window,
            graphics,
            is_hidden: false,
            display,
            surface,
            configuration,
            is_configured: false,
            restarts: 0,
            title: String::new(),
        })
    }

    /// The same screen or, if its device or its surface was lost, one with new ones. The scene lives on the CPU, so
    /// nothing of the user's is lost.
    pub fn recovered(self) -> Result<Self> {
        let cause = match self.graphics.renderer.gpu.check() {
            Err(error) => error,
            Ok(()) if self.surface.is_none() => Error::graphics("the window's surface was lost"),
            Ok(()) => return Ok(self),
        };
        let Self { window, graphics, display, surface, restarts, .. } = self;
        if restarts == MOST_RESTARTS {
            return Err(cause.with_hint("unsaved edits will be offered when the same file is opened again"));
        }
        // DX12 gives out the same, lost device for as long as anything still holds it.
        drop(surface);
        let uploads = graphics.into_uploads();
        let mut fresh = Self::new(window, display)?;
        fresh.graphics.inherit(uploads);
        Ok(Self { restarts: restarts + 1, ..fresh })
    }

    pub fn acquire(&mut self) -> Acquired {
        let gpu = &self.graphics.renderer.gpu;
        let size = self.window.inner_size();
        let [width, height] = [size.width, size.height].map(|side| side.min(gpu.largest_texture()));
        let Some(surface) = self.surface.as_ref().filter(|_| width > 0 && height > 0 && !self.is_hidden) else {
            return Acquired::Unseen;
        };
        if !self.is_configured || (self.configuration.width, self.configuration.height) != (width, height) {
            self.configuration.width = width;
            self.configuration.height = height;
            self.is_configured = true;
            surface.configure(&gpu.device, &self.configuration);
        }
        match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => return Acquired::Texture(texture),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.is_configured = false;
                return Acquired::Texture(texture);
            }
            CurrentSurfaceTexture::Outdated => self.is_configured = false,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => self.surface = None,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
        }
        Acquired::NotYet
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
        self.graphics.paint(&texture.texture, context, output, bench);
        self.window.pre_present_notify();
        let gpu = &self.graphics.renderer.gpu;
        gpu.queue.present(texture);
        // A software adapter would otherwise queue up frames, and the pointer would lag behind.
        let health = if gpu.is_software() { gpu.wait(None) } else { gpu.check() };
        match health {
            Ok(()) => self.restarts = 0,
            Err(_) => context.request_repaint(),
        }
    }
}
