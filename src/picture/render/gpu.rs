//! A device, and noticing that it has failed.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};

use crate::base::diagnostic::{Error, Result};

/// The first thing that went wrong on a device.
type Failure = Arc<OnceLock<String>>;

thread_local! {
    /// The failure of the device that this thread is using through [`Gpu::attempt`].
    static ATTEMPTED: RefCell<Option<Failure>> = const { RefCell::new(None) };
}

/// A device and its queue. Cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    is_software: bool,
    failure: Failure,
}

impl Gpu {
    pub(super) fn open(adapter: wgpu::Adapter) -> Result<Self> {
        // WebGL 2's limits are asked for everywhere, so that what works here works on the least adapter too.
        let own = adapter.limits();
        let floor = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(own.clone());
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits { max_buffer_size: own.max_buffer_size, ..floor },
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::graphics(format!("{} cannot be used: {error}", adapter.get_info().name)))?;
        let failure = Failure::default();
        let recorder = || {
            let failure = Arc::clone(&failure);
            move |what: String| _ = failure.set(what)
        };
        let on_error = recorder();
        let on_loss = recorder();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| on_error(error.to_string())));
        device.set_device_lost_callback(move |_, reason| on_loss(format!("the device was lost. {reason}")));
        let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Ok(Self { adapter, device, queue, is_software, failure })
    }

    /// Fails once anything has gone wrong on the device.
    pub fn check(&self) -> Result<()> {
        match self.failure.get() {
            Some(what) => Err(Error::graphics(format!("the graphics adapter {} failed: {what}", self.name()))
                .with_hint("try a smaller size, or another WGPU_BACKEND")),
            None => Ok(()),
        }
    }

    /// Does something with the device, and fails if the device has. Where it is lost, some calls of wgpu and egui-wgpu
    /// panic instead of reporting that, and such a panic ends here.
    pub fn attempt<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let outer = ATTEMPTED.replace(Some(self.failure.clone()));
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        ATTEMPTED.set(outer);
        self.check()?;
        Ok(outcome.unwrap_or_else(|panic| panic::resume_unwind(panic)))
    }

    /// Whether a panic on this thread now is one that [`Gpu::attempt`] turns into an error.
    #[cfg(feature = "app")]
    pub fn explains_panic() -> bool {
        ATTEMPTED.with_borrow(|failure| failure.as_ref().is_some_and(|failure| failure.get().is_some()))
    }

    /// Waits until the device has done one submission, or all.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        let waited = self.attempt(|| self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }))?;
        waited.map(drop).map_err(|error| Error::graphics(format!("the graphics adapter stopped: {error}")))
    }

    /// The adapter's name and backend.
    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} ({:?})", info.name, info.backend)
    }

    pub fn is_software(&self) -> bool {
        self.is_software
    }

    /// The same device, for which hidden triangles are not left out.
    #[cfg(test)]
    pub(super) fn as_if_hardware(&self) -> Self {
        Self { is_software: false, ..self.clone() }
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
