//! The texture that a picture is drawn into, and reading it back.

use image::RgbaImage;
use wgpu::TextureUsages;

use super::Gpu;
use crate::base::diagnostic::{Error, Result};

/// The shaders encode sRGB themselves, so this serves egui, GL and PNG files alike.
pub(crate) const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(crate) struct Target {
    pub size: [u32; 2],
    pub samples: u32,
    texture: wgpu::Texture,
    /// The finished picture: sRGB, with premultiplied alpha.
    pub colour: wgpu::TextureView,
}

impl Target {
    /// The target in `slot`, which is replaced unless it has this size and sample count.
    pub fn reuse<'a>(slot: &'a mut Option<Self>, gpu: &Gpu, size: [u32; 2], samples: u32) -> Result<&'a Self> {
        let kept = slot.take().filter(|target| target.size == size && target.samples == samples);
        Ok(slot.insert(kept.map_or_else(|| Self::new(gpu, size, samples), Ok)?))
    }

    fn new(gpu: &Gpu, size @ [width, height]: [u32; 2], samples: u32) -> Result<Self> {
        if width.max(height) > gpu.largest_texture() {
            let message = format!("{width}x{height} is more than this adapter can draw");
            return Err(Error::new(message).with_hint(format!("keep each side within {}", gpu.largest_texture())));
        }
        let usage = TextureUsages::RENDER_ATTACHMENT;
        let texture = gpu.texture(
            "picture",
            size,
            PICTURE_FORMAT,
            usage | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
        );
        let colour = texture.create_view(&Default::default());
        Ok(Self { size, samples, texture, colour })
    }

    /// Starts copying what has been drawn so far to memory.
    pub fn read(&self, gpu: &Gpu) -> Readback {
        let row = (self.size[0] * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size: u64::from(row) * u64::from(self.size[1]),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        encoder.copy_texture_to_buffer(
            self.texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            self.texture.size(),
        );
        let submission = gpu.queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        Readback { gpu: gpu.clone(), buffer, submission, mapped, size: self.size, row: row as usize }
    }
}

/// A picture on its way from the device. The next may be drawn meanwhile.
pub(crate) struct Readback {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    mapped: std::sync::mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
    size: [u32; 2],
    row: usize,
}

impl Readback {
    /// The picture, with straight alpha.
    pub fn finish(self) -> Result<RgbaImage> {
        self.gpu.wait(Some(self.submission))?;
        let failed = || Error::graphics("the picture could not be read back");
        self.mapped.recv().map_err(|_| failed())?.map_err(|_| failed())?;
        let padded = self.buffer.get_mapped_range(..).map_err(|_| failed())?;
        let [width, height] = self.size;
        let mut bytes = Vec::with_capacity(width as usize * height as usize * 4);
        for row in padded.chunks(self.row) {
            let start = bytes.len();
            bytes.extend_from_slice(&row[..width as usize * 4]);
            straighten_alpha(bytes[start..].as_chunks_mut().0);
        }
        RgbaImage::from_raw(width, height, bytes).ok_or_else(failed)
    }
}

fn straighten_alpha(pixels: &mut [[u8; 4]]) {
    // Most rows are opaque, which this finds for many pixels at once.
    let common_bits = pixels.iter().fold(u32::MAX, |bits, &pixel| bits & u32::from_le_bytes(pixel));
    if common_bits.to_le_bytes()[3] == u8::MAX {
        return;
    }
    for [colour @ .., alpha] in pixels.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | 255)) {
        let alpha = u32::from(*alpha);
        *colour = colour.map(|part| ((u32::from(part) * 255 + alpha / 2) / alpha).min(255) as u8);
    }
}
