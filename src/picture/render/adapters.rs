//! Choosing among the machine's adapters, and moving on from one that fails.

use std::cell::OnceCell;
use std::path::Path;

use wgpu::{Backends, DeviceType, InstanceDescriptor, PowerPreference};

use super::Gpu;
use crate::base::diagnostic::{Error, Result};

const HINT: &str = "without a GPU, install Mesa's software driver (Debian and Ubuntu: mesa-vulkan-drivers and libvulkan1), \
                    and check WGPU_BACKEND if it is set";
/// Where Linux shows a GPU: for the kernel's own drivers, for NVIDIA's, under WSL, and for Arm's.
const GPU_DEVICES: [&str; 4] = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0"];
/// An adapter is passed over once this many of its devices have failed.
const MOST_FAILURES: usize = 3;

/// Opens devices, and remembers which have failed.
#[derive(Default)]
pub(crate) struct Adapters {
    failures: Vec<Failure>,
}

struct Failure {
    adapter: wgpu::AdapterInfo,
    error: Error,
}

impl Adapters {
    /// A device that draws to no window.
    pub fn open_headless(&self) -> Result<Gpu> {
        self.open(InstanceDescriptor::new_without_display_handle, |_, gpu| Ok(gpu))
    }

    /// Gives `start` a device of one adapter after another, until it succeeds. Hardware comes before software, and
    /// within each, Vulkan, Metal and DX12 come before GL.
    pub fn open<T>(
        &self,
        descriptor: impl Fn() -> InstanceDescriptor,
        start: impl Fn(&wgpu::Instance, Gpu) -> Result<T>,
    ) -> Result<T> {
        let primary = Drivers::new(Backends::PRIMARY, &descriptor);
        let gl = Drivers::new(Backends::GL, &descriptor);
        let mut refusal = None;
        let hardware_gl = may_gl_have_a_gpu().then_some((&gl, false));
        let turns = [Some((&primary, false)), hardware_gl, Some((&primary, true)), Some((&gl, true))];
        for (drivers, wants_software) in turns.into_iter().flatten() {
            let Some((instance, adapters)) = drivers.started() else { continue };
            for adapter in adapters {
                let info = adapter.get_info();
                if (info.device_type == DeviceType::Cpu) != wants_software || self.has_given_up_on(&info) {
                    continue;
                }
                match Gpu::open(adapter.clone()).and_then(|gpu| start(instance, gpu)) {
                    Ok(started) => return Ok(started),
                    Err(error) => _ = refusal.get_or_insert(error.or_hint(HINT)),
                }
            }
        }
        let last_failure = self.failures.last().map(|failure| failure.error.clone());
        Err(last_failure
            .or(refusal)
            .unwrap_or_else(|| Error::graphics("no graphics adapter was found").with_hint(HINT)))
    }

    /// Counts a failure against a device's adapter.
    pub fn blame(&mut self, gpu: &Gpu, error: Error) {
        self.failures.push(Failure { adapter: gpu.adapter.get_info(), error });
    }

    /// Forgets the failures of an adapter that has since proved to work.
    pub fn forgive(&mut self, gpu: &Gpu) {
        self.failures.retain(|failure| failure.adapter != gpu.adapter.get_info());
    }

    fn has_given_up_on(&self, adapter: &wgpu::AdapterInfo) -> bool {
        self.failures.iter().filter(|failure| failure.adapter == *adapter).count() >= MOST_FAILURES
    }
}

/// The drivers of some backends. Starting them is slow, so it is left until they are needed.
struct Drivers<'a> {
    backends: Backends,
    descriptor: &'a dyn Fn() -> InstanceDescriptor,
    started: OnceCell<(wgpu::Instance, Vec<wgpu::Adapter>)>,
}

impl<'a> Drivers<'a> {
    fn new(backends: Backends, descriptor: &'a dyn Fn() -> InstanceDescriptor) -> Self {
        let is_chosen = std::env::var_os("WGPU_BACKEND").is_some_and(|names| !names.is_empty());
        let allowed = Backends::from_env().filter(|_| is_chosen).unwrap_or(Backends::all());
        Self { backends: backends & allowed, descriptor, started: OnceCell::new() }
    }

    /// Their instance and its adapters, the best first. `None` if `WGPU_BACKEND` rules them out.
    fn started(&self) -> Option<&(wgpu::Instance, Vec<wgpu::Adapter>)> {
        (!self.backends.is_empty()).then(|| self.started.get_or_init(|| self.start()))
    }

    fn start(&self) -> (wgpu::Instance, Vec<wgpu::Adapter>) {
        let flags = wgpu::InstanceFlags::empty().with_env();
        let instance =
            wgpu::Instance::new(InstanceDescriptor { backends: self.backends, flags, ..(self.descriptor)() });
        let mut adapters = pollster::block_on(instance.enumerate_adapters(self.backends));
        let preference = PowerPreference::from_env().unwrap_or(PowerPreference::HighPerformance);
        adapters.sort_by_key(|adapter| rank(adapter.get_info().device_type, preference));
        (instance, adapters)
    }
}

/// Starting GL to find out adds a tenth to a `shot`. A CI runner, with no desktop and no GPU's device file, is spared that.
fn may_gl_have_a_gpu() -> bool {
    let wants_software = std::env::var("LIBGL_ALWAYS_SOFTWARE").is_ok_and(|value| value == "1" || value == "true");
    let has_desktop = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    let has_device = || GPU_DEVICES.iter().any(|device| Path::new(device).exists());
    !wants_software && (!cfg!(target_os = "linux") || has_desktop || has_device())
}

/// Lower is better.
fn rank(kind: DeviceType, preference: PowerPreference) -> u8 {
    match (kind, preference) {
        (DeviceType::DiscreteGpu, PowerPreference::LowPower) => 1,
        (DeviceType::IntegratedGpu, PowerPreference::HighPerformance) => 1,
        (DeviceType::DiscreteGpu | DeviceType::IntegratedGpu, _) => 0,
        (DeviceType::Other | DeviceType::VirtualGpu | DeviceType::Cpu, _) => 2,
    }
}
