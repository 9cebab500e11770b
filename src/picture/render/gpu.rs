//! Finding an adapter and opening a device on it.

use std::sync::{Arc, Mutex, PoisonError};

use wgpu::Backends;

use crate::base::diagnostic::{Error, Result};

const NO_ADAPTER_HINT: &str = "without a GPU, install Mesa's software driver (Debian and Ubuntu: mesa-vulkan-drivers and libvulkan1), \
                               and check WGPU_BACKEND if it is set";

/// A device and its queue. Cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// What pictures are drawn in. The shaders encode sRGB themselves, so the default serves egui, GL and PNG files
    /// alike. A window sets its surface's order of channels, and reads nothing back.
    pub picture_format: wgpu::TextureFormat,
    is_software: bool,
    /// The first thing that went wrong on the device. wgpu would otherwise panic.
    failure: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    pub fn headless() -> Result<Self> {
        Self::find(wgpu::InstanceDescriptor::new_without_display_handle, |_| Some(None)).map(|(gpu, _)| gpu)
    }

    /// Opens the best adapter that can draw to the surface, if `surface` makes one. GL is started only if nothing
    /// else works, because starting it is slow.
    pub fn find(
        descriptor: impl Fn() -> wgpu::InstanceDescriptor,
        surface: impl Fn(&wgpu::Instance) -> Option<Option<wgpu::Surface<'static>>>,
    ) -> Result<(Self, Option<wgpu::Surface<'static>>)> {
        let chosen =
            Backends::from_env().filter(|_| std::env::var_os("WGPU_BACKEND").is_some_and(|name| !name.is_empty()));
        let mut error = Error::graphics("no graphics adapter was found").with_hint(NO_ADAPTER_HINT);
        for backends in chosen.map_or(vec![Backends::PRIMARY, Backends::GL], |chosen| vec![chosen]) {
            let flags = wgpu::InstanceFlags::empty().with_env();
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, flags, ..descriptor() });
            let Some(surface) = surface(&instance) else { continue };
            let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
            let options = wgpu::RequestAdapterOptions {
                power_preference,
                compatible_surface: surface.as_ref(),
                ..Default::default()
            };
            match pollster::block_on(instance.request_adapter(&options)).map(Self::open) {
                Ok(Ok(gpu)) => return Ok((gpu, surface)),
                Ok(Err(refusal)) => error = refusal,
                Err(_) => {}
            }
        }
        Err(error)
    }

    pub(super) fn open(adapter: wgpu::Adapter) -> Result<Self> {
        // WebGL 2's limits are asked for everywhere, so that what works here works on the least adapter too.
        let own = adapter.limits();
        let floor = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(own.clone());
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits { max_buffer_size: own.max_buffer_size, ..floor },
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| {
            Error::graphics(format!("{} cannot be used: {error}", adapter.get_info().name)).with_hint(NO_ADAPTER_HINT)
        })?;
        let failure = Arc::new(Mutex::new(None));
        let recorder = || {
            let failure = Arc::clone(&failure);
            move |what: String| {
                failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(what);
            }
        };
        let on_error = recorder();
        let on_loss = recorder();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| on_error(error.to_string())));
        device.set_device_lost_callback(move |_, reason| on_loss(format!("the device was lost. {reason}")));
        let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Ok(Self { adapter, device, queue, picture_format: wgpu::TextureFormat::Rgba8Unorm, is_software, failure })
    }

    /// Fails once anything has gone wrong on the device.
    pub fn check(&self) -> Result<()> {
        match &*self.failure.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(what) => Err(Error::graphics(format!("the graphics adapter failed: {what}"))
                .with_hint("try a smaller size, or another WGPU_BACKEND")),
            None => Ok(()),
        }
    }

    /// Waits until the device has done one submission, or all.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        self.check()
            .and(waited.map(drop).map_err(|error| Error::graphics(format!("the graphics adapter stopped: {error}"))))
    }

    /// The adapter's name and backend.
    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} ({:?})", info.name, info.backend)
    }

    pub fn is_software(&self) -> bool {
        self.is_software
    }

    pub fn is_gl(&self) -> bool {
        self.adapter.get_info().backend == wgpu::Backend::Gl
    }

    /// The same device, for which none of the work that a software adapter is spared is left out.
    #[cfg(test)]
    pub(super) fn as_if_hardware(&self) -> Self {
        Self { is_software: false, ..self.clone() }
    }

    /// Whether a second device would draw while this one waits. Mesa's software Vulkan does a good part of each
    /// picture on one thread.
    pub fn leaves_cores_idle(&self) -> bool {
        let has_cores = std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
        has_cores && self.is_software && self.adapter.get_info().backend == wgpu::Backend::Vulkan
    }

    pub fn largest_texture(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// A plain 2D texture.
    pub fn texture(
        &self,
        label: &str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&texture_descriptor(label, size, format, usage))
    }

    /// Fills a mip level from the start of a row on, with tightly packed rows.
    pub fn write_texture(
        &self,
        texture: &wgpu::Texture,
        [mip_level, y]: [u32; 2],
        [width, height]: [u32; 2],
        bytes: &[u8],
    ) {
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(bytes.len() as u32 / height), ..Default::default() };
        let place = wgpu::TexelCopyTextureInfo {
            mip_level,
            origin: wgpu::Origin3d { x: 0, y, z: 0 },
            ..texture.as_image_copy()
        };
        self.queue.write_texture(place, bytes, layout, wgpu::Extent3d { width, height, depth_or_array_layers: 1 });
    }

    /// A bind group whose bindings are numbered from 0.
    pub fn bind(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: Vec<wgpu::BindingResource>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }

    /// A buffer that starts with these bytes.
    pub fn buffer(&self, label: &str, contents: &[u8], usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        if contents.len() as u64 > self.device.limits().max_buffer_size {
            let message =
                format!("the {label} need {} MB, more than this adapter takes in one buffer", contents.len() >> 20);
            return Err(Error::new(message).with_hint("split the mesh, or leave it out with `--hide`"));
        }
        let size = (contents.len() as u64).next_multiple_of(4).max(4);
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        });
        self.queue.write_buffer(&buffer, 0, contents);
        Ok(buffer)
    }
}

/// A buffer that is filled anew for each picture, and replaced only to grow.
pub(super) struct Stream {
    label: &'static str,
    usage: wgpu::BufferUsages,
    buffer: Option<wgpu::Buffer>,
}

impl Stream {
    pub fn new(label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { label, usage, buffer: None }
    }

    pub fn upload(&mut self, gpu: &Gpu, bytes: &[u8]) -> Result<wgpu::Buffer> {
        if let Some(buffer) = self.buffer.as_ref().filter(|buffer| buffer.size() >= bytes.len() as u64) {
            gpu.queue.write_buffer(buffer, 0, bytes);
            return Ok(buffer.clone());
        }
        Ok(self.buffer.insert(gpu.buffer(self.label, bytes, self.usage)?).clone())
    }
}

pub(super) fn texture_descriptor(
    label: &str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}
