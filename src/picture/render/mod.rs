//! Draws a [`DrawList`] with wgpu. It knows nothing of scenes, clocks or windows.

mod adapters;
mod canvas;
mod draw;
mod draw_list;
mod features;
mod geometry;
mod globals;
mod gpu;
mod hidden;
mod materials;
mod panorama;
mod pipelines;
mod renderer;
mod surroundings;
mod target;
#[cfg(test)]
mod tests;
mod textures;

pub(crate) use adapters::Adapters;
pub(crate) use draw_list::*;
pub(crate) use gpu::Gpu;
pub(crate) use panorama::{KeyLight, Panorama};
pub(crate) use renderer::Renderer;
pub(crate) use target::{PICTURE_FORMAT, Readback, Target};
pub(crate) use textures::DecodedTextures;
