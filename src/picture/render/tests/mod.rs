//! The shaders, checked on real adapters. A missing adapter fails these tests.

mod allocation;
mod deforming;
mod hidden;
mod shading;

use std::path::Path;

use glam::{UVec2, Vec2, Vec3};
use image::RgbaImage;
use wgpu::{Backends, naga};

use super::features::Features;
use super::pipelines::Pass;
use super::{DrawList, Gpu, Renderer, Target};
use crate::anim::model::Model;
use crate::asset::{Asset, Mesh, Node, Parts, Primitive};
use crate::base::math::Transform;
use crate::picture::view::{Background, Camera, Cast, Look, Picture, Projector, Quality, Shading};
use crate::scene::document::Document;
use crate::scene::{Library, Moment, Scene, Source};

/// Vulkan and GL on Linux, where Mesa offers both without a GPU. Elsewhere, the usual adapter.
fn renderers() -> Vec<Renderer> {
    let open = |backends: Backends| {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
        Gpu::open(adapter.unwrap_or_else(|error| panic!("no adapter for {backends:?}: {error}")))
    };
    let gpus = if cfg!(target_os = "linux") {
        vec![open(Backends::VULKAN), open(Backends::GL)]
    } else {
        vec![super::Adapters::default().open_headless()]
    };
    gpus.into_iter().map(|gpu| Renderer::new(gpu.unwrap()).unwrap()).collect()
}

fn scene_of(parts: Parts) -> Scene {
    let path = Path::new("generated.glb");
    let mut library = Library::default();
    library.insert(Model::new(path, Asset::new(parts).unwrap()));
    Source { document: Document::of_model(path), file: None }.resolve(&mut library).unwrap()
}

/// One node that shows one primitive.
fn parts_of(primitive: Primitive, rest: Transform) -> Parts {
    let nodes = vec![Node { mesh: Some(0), ..Node::new("mesh", None, rest) }];
    Parts { nodes, meshes: vec![Mesh { primitives: vec![primitive], ..Mesh::default() }], ..Parts::default() }
}

/// A square draw list of the rest pose, with no floor and no perspective.
struct View {
    list: DrawList,
    projector: Projector,
}

impl View {
    fn new(scene: &Scene, shading: Shading, from: Vec3, side: u32) -> Self {
        let look = Look { shading, quality: Quality::Low, background: Background::Transparent, ..Look::default() };
        let mut cast = Cast::default();
        let mut picture = Picture::default();
        cast.pose(scene, Moment::default(), &look);
        let camera = Camera { orthographic: true, ..Camera::default() }.seen_from(from.normalize());
        let camera = camera.framing(&cast.outline(scene), 1.0);
        let projector = cast.compose(scene, &look, &camera, UVec2::splat(side).as_vec2(), 0.0, &mut picture);
        Self { list: picture.list, projector }
    }

    fn draw(&self, renderer: &mut Renderer) -> RgbaImage {
        let mut slot = None;
        let target = Target::reuse(&mut slot, &renderer.gpu, self.projector.size.as_uvec2().into(), 1).unwrap();
        renderer.draw(&self.list, target).unwrap();
        target.read(&renderer.gpu).finish().unwrap()
    }

    fn pixel(&self, point: Vec3) -> Vec2 {
        self.projector.project(point).unwrap()
    }
}

#[test]
fn the_shaders_validate_in_every_variant() {
    use Features as F;
    let skins = [F::empty(), F::SKIN, F::SKIN | F::SKIN8, F::SKIN | F::DUAL, F::SKIN | F::SKIN8 | F::DUAL];
    let deforming: Vec<_> = skins.into_iter().flat_map(|skin| [skin, skin | F::MORPHS]).collect();
    let optional = [
        F::UV0,
        F::UV1,
        F::UV_TRANSFORM,
        F::COLOURS | F::TINTED,
        F::BASE_COLOUR,
        F::METAL,
        F::GLOW,
        F::BASE_MAP,
        F::METAL_MAP,
        F::NORMAL_MAP | F::DERIVED,
        F::OCCLUSION_MAP,
        F::EMISSIVE_MAP,
        F::MASK,
        F::BLEND,
        F::OPAQUE_PART,
        F::UNLIT,
        F::FEATHER,
        F::BLEND | F::WHOLE,
        F::SHADED,
        F::PANORAMA,
        F::TOON,
    ];
    let of_toons = [F::SHIFT_MAP, F::MATCAP_MAP, F::RIM_MAP, F::UV_MOTION, F::OUTLINE].map(|part| F::TOON | part);
    // `#if`s of a material lie at most two deep, so each alone, each pair and all together cover them.
    let pairs = optional.iter().enumerate().flat_map(|(i, &a)| optional[i..].iter().map(move |&b| a | b));
    let all = optional.into_iter().chain(of_toons).fold(F::MATERIAL, |all, feature| all | feature);
    let styles = [F::empty(), F::MATERIAL, all, F::SHOW_NORMALS].into_iter();
    let styles = styles.chain([F::HEAT, F::GHOST, F::WIRE].map(|style| style | F::TINTED));
    let meshes = styles.flat_map(|style| deforming.iter().map(move |&deform| style | deform));
    let meshes = meshes.chain(pairs.chain(of_toons).map(|pair| pair | F::MATERIAL));
    let variants = meshes
        .flat_map(|mesh| [F::NORMALS, F::DERIVED].map(|normals| (Pass::Mesh, mesh | normals)))
        .chain(deforming.iter().map(|&deform| (Pass::Shadow, deform)))
        .chain([F::empty(), all].map(|material| (Pass::Depth, material)))
        .chain([Pass::Blur, Pass::Backdrop, Pass::Overlay].map(|pass| (pass, F::empty())))
        .chain([(Pass::Backdrop, F::SHADOW)]);
    for (pass, features) in variants {
        let source = features.select(pass.files());
        let module = naga::front::wgsl::parse_str(&source);
        let module = module.unwrap_or_else(|error| panic!("{pass:?}, {features:?}: {}", error.emit_to_string(&source)));
        let mut validator = naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::empty());
        validator.validate(&module).unwrap_or_else(|error| panic!("{pass:?}, {features:?}: {error:?}"));
    }
}
