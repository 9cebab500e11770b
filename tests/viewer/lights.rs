//! `--quality high` and `--light`, on each backend that the machine has.

use image::codecs::hdr::HdrEncoder;
use image::{Rgb, RgbaImage};
use serde_json::json;

use crate::support::fixture::Gltf;
use crate::support::*;

/// An empty name is whichever the machine prefers.
const BACKENDS: &[&str] = if cfg!(target_os = "linux") { &["vulkan", "gl"] } else { &[""] };
/// The picture is 4 m high, at 16 pixels a metre.
const VIEW: &str = "--size 64x64 --eye 0,0,2 --target 0,0,0 --fov 90 --orthographic --background transparent";

fn square(half: f32, z: f32) -> [[f32; 3]; 6] {
    [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| [x * half, y * half, z])
}

/// A card 1 m wide, half of which is cut away along a slant, and perhaps a wall 1 m behind it.
fn card(has_wall: bool) -> Folder {
    let mut gltf = Gltf::new(if has_wall { json!([{ "mesh": 0 }, { "mesh": 1 }]) } else { json!([{ "mesh": 0 }]) });
    let corners = square(0.5, 1.0);
    gltf.mesh(&corners);
    let colours = corners.map(|[x, y, _]| [1.0, 1.0, 1.0, 0.5 + 0.7 * x + 0.1 * y]);
    gltf.primitive(0)["attributes"]["COLOR_0"] = gltf.floats(&colours).into();
    let material = json!({ "alphaMode": "MASK", "pbrMetallicRoughness": { "metallicFactor": 0 } });
    gltf.primitive(0)["material"] = gltf.add("materials", material).into();
    gltf.mesh(&square(2.0, 0.0));
    let folder = Folder::new();
    folder.write("card.glb", gltf.glb());
    folder
}

fn shot(folder: &Folder, backend: &str, options: &str) -> RgbaImage {
    let arguments = format!("shot card.glb {VIEW} {options} -o a.png");
    Run::of(command(&folder.path("")).env("WGPU_BACKEND", backend).args(arguments.split(' '))).exits(0);
    folder.image("a.png")
}

fn pixel(image: &RgbaImage, x: f32, y: f32) -> [i32; 4] {
    image[((32.0 + 16.0 * x) as u32, (32.0 - 16.0 * y) as u32)].0.map(i32::from)
}

/// A dim blue sky, with a red sun on the horizon at 45° from +Z towards +X.
fn panorama(width: usize, height: usize) -> Vec<u8> {
    let mut pixels = vec![Rgb([0.0, 0.0, 0.01]); width * height];
    for place in [width * height / 2, width * height / 2 - width].map(|row| row + width * 5 / 8) {
        pixels[place - 1..=place].fill(Rgb([90.0, 0.0, 0.0]));
    }
    let mut bytes = Vec::new();
    HdrEncoder::new(&mut bytes).encode(&pixels, width, height).unwrap();
    bytes
}

#[test]
fn a_cutout_casts_its_own_shape_along_the_key_light() {
    let folder = card(true);
    let medium = shot(&folder, "", "--quality medium");
    // The key light is at (-0.52, 0.62, 0.6), so the card's middle falls here.
    let [x, y] = [0.52 / 0.6, -0.62 / 0.6];
    for backend in BACKENDS {
        let high = shot(&folder, backend, "--quality high");
        let darkening = |x: f32, y: f32| pixel(&medium, x, y)[0] - pixel(&high, x, y)[0];
        assert!(darkening(x + 0.25, y) > 30, "{backend}");
        for lit in [[x - 0.25, y], [x + 0.75, y], [x + 0.25, -y], [0.25, 0.0]] {
            assert!(darkening(lit[0], lit[1]).abs() <= 1, "{backend}: {lit:?}");
        }
    }
}

#[test]
fn the_edge_of_a_cutout_is_smooth_and_covers_as_much() {
    let folder = card(false);
    let partial = |image: &RgbaImage| image.pixels().filter(|pixel| (20..236).contains(&pixel[3])).count();
    assert_eq!(partial(&shot(&folder, "", "--quality medium")), 0);
    for backend in BACKENDS {
        let high = shot(&folder, backend, "--quality high");
        let covered: f32 = high.pixels().map(|pixel| f32::from(pixel[3]) / 255.0).sum();
        assert!(partial(&high) >= 10 && (covered - 128.0).abs() < 1.0, "{backend}: {}, {covered}", partial(&high));
    }
}

#[test]
fn a_panoramas_sun_lights_and_casts_shadows_from_where_it_stands() {
    let folder = card(true);
    folder.write("sky.hdr", panorama(128, 64));
    for backend in BACKENDS {
        for (turn, side) in [(0, -1.0), (-90, 1.0)] {
            let image = shot(&folder, backend, &format!("--quality high --light sky.hdr --light-turn {turn}"));
            let [shadow, lit] = [side, -side].map(|x| pixel(&image, x + 0.25, 0.0));
            assert!(lit[0] > 200 && shadow[0] < 20 && shadow[2] > 40, "{backend}, {turn}: {shadow:?}, {lit:?}");
        }
    }
}

#[test]
fn a_suite_finds_its_panorama_beside_it_and_notices_another_light() {
    let folder = card(true);
    let suite = |light: &str| {
        format!(
            "format = 1\n[[shots]]\nname = 'a'\nfile = '../card.glb'\nsize = [32, 32]\nquality = 'high'\nlight = '{light}'"
        )
    };
    folder.write("suite/sky.hdr", panorama(128, 64)).write("suite/s.toml", suite("sky.hdr"));
    folder.run("test suite/s.toml --update").exits(0);
    folder.run("test suite/s.toml").exits(0);
    folder.write("suite/s.toml", suite("overcast")).run("test suite/s.toml").exits(1);
}

#[test]
fn a_bad_light_is_refused() {
    let folder = card(false);
    folder.write("square.hdr", panorama(64, 64)).write("cut.hdr", &panorama(128, 64)[..200]).write("a.exr", "v/1\x01");
    folder.write("huge.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 500000 +X 1000000\n");
    for (light, part) in [
        ("noon", "overcast"),
        ("gone.hdr", "gone.hdr"),
        ("square.hdr", "twice as wide"),
        ("cut.hdr", "cannot be decoded"),
        ("huge.hdr", "8192x4096"),
        ("a.exr", "convert it"),
        ("sun --light-turn inf", "finite"),
    ] {
        folder.run(&format!("shot card.glb --light {light} -o a.png")).refuses(&[part]);
    }
}
