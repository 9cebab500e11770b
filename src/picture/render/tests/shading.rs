//! Materials, checked against plain geometry that must look the same.

use super::*;
use crate::asset::{AlphaMode, Image, Material, Texture, TextureRole, Wrap};

/// A square that faces +Z. `uv` maps glTF's usual coordinates, which start at the top left, to its own.
fn square(normal: Vec3, uv: fn(Vec2) -> Vec2, material: Material, texel: [u8; 4]) -> Scene {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from);
    let primitive = Primitive {
        positions: corners.map(|corner| corner.extend(0.0)).to_vec(),
        normals: vec![normal; 4],
        uvs: [corners.map(|corner| uv(corner * Vec2::new(0.5, -0.5) + 0.5)).to_vec(), Vec::new()],
        indices: vec![0, 1, 2, 0, 2, 3],
        material: Some(0),
        ..Primitive::default()
    };
    let png = crate::picture::headless::png(&RgbaImage::from_pixel(2, 2, image::Rgba(texel))).unwrap();
    let images = vec![Image::new("map".into(), png).unwrap()];
    scene_of(Parts { materials: vec![material], images, ..parts_of(primitive, Transform::IDENTITY) })
}

fn middle(scene: &Scene, from: Vec3, renderer: &mut Renderer) -> Vec3 {
    let [r, g, b, alpha] = View::new(scene, Shading::Material, from, 32).draw(renderer).get_pixel(14, 16).0;
    assert_eq!(alpha, 255);
    Vec3::from([r, g, b].map(f32::from))
}

#[test]
fn a_normal_map_tilts_right_with_red_and_up_with_green() {
    let plain =
        Material { base_colour: glam::Vec4::new(0.4, 0.4, 0.4, 1.0), double_sided: true, ..Material::default() };
    let mut mapped = plain.clone();
    mapped.textures[TextureRole::Normal as usize] = Some(Texture {
        image: 0,
        uv_set: 0,
        transform: Default::default(),
        wrap: [Wrap::Repeat; 2],
        nearest: false,
        minification: Default::default(),
    });
    let texel = [191, 166, 232, 255];
    let bump = Vec3::new(191.0, 166.0, 232.0) / 127.5 - 1.0;
    // Each layout, with where the picture's right and up lie on the square.
    type Layout = (fn(Vec2) -> Vec2, Vec3, Vec3);
    let layouts: [Layout; 4] = [
        (|uv| uv, Vec3::X, Vec3::Y),
        (|uv| Vec2::new(1.0 - uv.x, uv.y), Vec3::NEG_X, Vec3::Y),
        (|uv| Vec2::new(uv.x, 1.0 - uv.y), Vec3::X, Vec3::NEG_Y),
        (|uv| Vec2::new(uv.y, 1.0 - uv.x), Vec3::NEG_Y, Vec3::X),
    ];
    for mut renderer in renderers() {
        for ((uv, right, up), from) in layouts.into_iter().flat_map(|layout| [(layout, Vec3::Z), (layout, -Vec3::Z)]) {
            let shown = middle(&square(Vec3::Z, uv, mapped.clone(), texel), from, &mut renderer);
            let mut difference = |x: f32, y: f32| {
                let normal = (right * x * bump.x + up * y * bump.y + Vec3::Z * bump.z).normalize();
                (middle(&square(normal, uv, plain.clone(), texel), from, &mut renderer) - shown).abs().max_element()
            };
            let correct = difference(1.0, 1.0);
            let wrong = difference(-1.0, 1.0).min(difference(1.0, -1.0));
            let case = format!("right {right}, up {up}, from {from} on {}", renderer.gpu.name());
            assert!(correct <= 1.0 && wrong > 4.0, "{case}: off by {correct}, and the wrong way by {wrong}");
        }
    }
}

#[test]
fn the_key_light_lies_opposite_the_shadow_from_any_side() {
    for mut renderer in renderers() {
        for from in [Vec3::new(0.0, 0.0, 1.0), Vec3::new(0.7, 0.2, 0.7)] {
            let flat = square(Vec3::Z, |uv| uv, Material::default(), [0; 4]);
            let key = View::new(&flat, Shading::Material, from, 32).list.viewpoint.key_light;
            let mirror = Material { metallic: 1.0, roughness: 0.0, ..Material::default() };
            let mut reflection = |direction: Vec3| {
                let normal = (direction.normalize() + from.normalize()).normalize();
                middle(&square(normal, |uv| uv, mirror.clone(), [0; 4]), from, &mut renderer).y
            };
            let centre = reflection(key);
            let (a, b) = key.any_orthonormal_pair();
            for aside in [a, -a, b, -b] {
                assert!(reflection(key + aside * 0.25) < centre, "from {from}, {aside} off the key light");
            }
        }
    }
}

#[test]
fn a_blended_material_hides_what_is_behind_its_opaque_texels() {
    // One primitive: a near triangle, and then a far one. Each shows one texel.
    let layers = |texels: [[u8; 4]; 2]| {
        let triangle = |z: f32| [Vec3::new(-1.0, -1.0, z), Vec3::new(1.0, -1.0, z), Vec3::new(0.0, 1.0, z)];
        let primitive = Primitive {
            positions: [triangle(1.0), triangle(0.0)].concat(),
            uvs: [[[Vec2::new(0.25, 0.5); 3], [Vec2::new(0.75, 0.5); 3]].concat(), Vec::new()],
            indices: (0..6).collect(),
            material: Some(0),
            ..Primitive::default()
        };
        let mut material =
            Material { base_colour: glam::Vec4::ONE, alpha: AlphaMode::Blend, unlit: true, ..Material::default() };
        material.textures[TextureRole::BaseColour as usize] = Some(Texture {
            image: 0,
            uv_set: 0,
            transform: Default::default(),
            wrap: [Wrap::Clamp; 2],
            nearest: true,
            minification: Default::default(),
        });
        let png = crate::picture::headless::png(&RgbaImage::from_raw(2, 1, texels.concat()).unwrap()).unwrap();
        let images = vec![Image::new("map".into(), png).unwrap()];
        scene_of(Parts { materials: vec![material], images, ..parts_of(primitive, Transform::IDENTITY) })
    };
    let cases = [
        ([[255, 0, 0, 255], [0, 0, 255, 255]], [255.0, 0.0, 0.0]),
        ([[255, 0, 0, 255], [0, 0, 255, 128]], [255.0, 0.0, 0.0]),
        ([[255, 0, 0, 128], [0, 0, 255, 255]], [128.0, 0.0, 127.0]),
    ];
    for mut renderer in renderers() {
        for (texels, expected) in cases {
            let shown = middle(&layers(texels), Vec3::Z, &mut renderer);
            assert!(shown.abs_diff_eq(expected.into(), 1.0), "{texels:?} show {shown} on {}", renderer.gpu.name());
        }
    }
}
