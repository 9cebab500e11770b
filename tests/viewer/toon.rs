//! MToon, against colours and widths that are worked out from its specification.

use image::RgbaImage;
use rigscope::glam::{Vec3, vec3};
use serde_json::{Value, json};

use crate::contacts::mannequin::Shape;
use crate::support::fixture::{Gltf, picture};
use crate::support::*;

const SIDE: u32 = 101;
/// The picture is 4 m high, and the ball in its middle has a radius of 1 m.
const VIEW: &str = "--size 101x101 --eye 0,0,2 --target 0,0,0 --fov 90 --orthographic --background transparent";
const LIT: Vec3 = vec3(0.8, 0.5, 0.3);
const SHADE: Vec3 = vec3(0.1, 0.2, 0.6);
/// The studio's light on a toon, as the manual gives it.
const KEY: f32 = 0.8;
const AMBIENT: f32 = 0.2;
const TOWARDS_LIGHT: Vec3 = vec3(-0.5, 0.6, 0.62);
const AWAY_FROM_LIGHT: Vec3 = vec3(0.6, -0.6, 0.53);

fn ball() -> Gltf {
    let corners = Shape { line: [Vec3::ZERO; 2], radii: Vec3::ONE }.triangles();
    let corners: Vec<_> = corners.iter().map(Vec3::to_array).collect();
    let mut gltf = Gltf::new(json!([{ "mesh": 0 }]));
    gltf.mesh(&corners);
    gltf.primitive(0)["attributes"]["NORMAL"] = gltf.floats(&corners).into();
    gltf.primitive(0)["attributes"]["TEXCOORD_0"] = gltf.floats(&vec![[0.25, 0.5]; corners.len()]).into();
    gltf.primitive(0)["material"] = 0.into();
    gltf.add("materials", json!({ "pbrMetallicRoughness": { "baseColorFactor": LIT.extend(1.0).to_array() } }));
    gltf
}

fn version_1(mut toon: Value) -> Gltf {
    toon["shadeColorFactor"] = json!(SHADE.to_array());
    toon["giEqualizationFactor"] = 1.into();
    let mut gltf = ball();
    gltf.json["materials"][0]["extensions"] = json!({ "VRMC_materials_mtoon": toon });
    gltf
}

fn add_texture(gltf: &mut Gltf, width: u32, pixels: &[[u8; 3]]) {
    let view = gltf.view(&picture(width, pixels, "png"));
    let source = gltf.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
    let sampler = gltf.add("samplers", json!({ "magFilter": 9728 }));
    gltf.add("textures", json!({ "source": source, "sampler": sampler }));
}

fn shot(gltf: &Gltf, options: &str) -> RgbaImage {
    let folder = Folder::new();
    folder.write("a.vrm", gltf.glb()).run(format!("shot a.vrm {VIEW} -o a.png {options}").trim_end()).exits(0);
    folder.image("a.png")
}

fn srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

#[track_caller]
fn assert_shows(image: &RgbaImage, point: Vec3, light: Vec3) {
    let [x, y] = [point.x, -point.y].map(|metres| ((metres / 4.0 + 0.5) * SIDE as f32) as u32);
    let wanted = light.min(Vec3::ONE).to_array().map(|part| (srgb(part) * 255.0).round() as u8);
    let seen = image[(x, y)].0;
    assert!(seen.iter().zip(wanted).all(|(seen, wanted)| seen.abs_diff(wanted) <= 2), "{seen:?} is not {wanted:?}");
}

/// The mean radius of what is drawn, in metres.
fn radius(image: &RgbaImage) -> f32 {
    let pixels: f32 = image.pixels().map(|pixel| f32::from(pixel[3]) / 255.0).sum();
    (pixels / std::f32::consts::PI).sqrt() * 4.0 / SIDE as f32
}

#[test]
fn both_versions_have_a_lit_side_a_shade_and_an_outline_of_their_width() {
    let bare = radius(&shot(&ball(), ""));
    let new = |mode: &str, width: f32| {
        version_1(json!({
            "outlineWidthMode": mode, "outlineWidthFactor": width,
            "outlineColorFactor": [0, 1, 0], "outlineLightingMixFactor": 0,
        }))
    };
    let old = |mode: u8, width: f32| {
        let mut gltf = ball();
        gltf.json["extensions"] = json!({ "VRM": { "materialProperties": [{
            "shader": "VRM/MToon",
            "floatProperties": { "_OutlineWidthMode": mode, "_OutlineWidth": width, "_IndirectLightIntensity": 0 },
            "vectorProperties": { "_ShadeColor": SHADE.map(srgb).to_array(), "_OutlineColor": [0, 1, 0, 1] },
        }] } });
        gltf
    };
    // Each is 0.4 m wide.
    for model in [new("worldCoordinates", 0.4), new("screenCoordinates", 0.1), old(1, 40.0), old(2, 20.0)] {
        let image = shot(&model, "");
        assert_shows(&image, TOWARDS_LIGHT, LIT);
        assert_shows(&image, AWAY_FROM_LIGHT, SHADE * KEY + LIT * AMBIENT);
        assert_shows(&image, Vec3::X * 1.2, Vec3::Y);
        assert!((radius(&image) / bare - 1.4).abs() < 0.01, "{}", radius(&image) / bare);
    }
}

#[test]
fn a_matcap_is_added_the_right_way_up_and_a_rim_at_the_edge() {
    let mut model =
        version_1(json!({ "shadingShiftFactor": 2, "matcapTexture": { "index": 0 }, "matcapFactor": [0.1, 0.3, 0.5] }));
    add_texture(&mut model, 2, &[[255; 3], [0; 3], [0; 3], [0; 3]]);
    let image = shot(&model, "");
    assert_shows(&image, vec3(-0.4, 0.4, 0.0), LIT + vec3(0.1, 0.3, 0.5));
    for other in [vec3(0.4, 0.4, 0.0), vec3(-0.4, -0.4, 0.0)] {
        assert_shows(&image, other, LIT);
    }
    let rim = json!({ "shadingShiftFactor": 2, "parametricRimColorFactor": [0, 0, 0.5], "parametricRimLiftFactor": 0.5, "parametricRimFresnelPowerFactor": 2 });
    let image = shot(&version_1(rim), "");
    assert_shows(&image, Vec3::ZERO, LIT + Vec3::Z * 0.5 * 0.25);
    assert_shows(&image, Vec3::X * 0.91, LIT + Vec3::Z * 0.5);
}

#[test]
fn a_texture_scrolls_with_the_clips_time() {
    let mut model = version_1(json!({ "shadingShiftFactor": 2, "uvAnimationScrollXSpeedFactor": 1 }));
    add_texture(&mut model, 2, &[[255, 0, 0], [0, 255, 0]]);
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    model.keys("wait", 0, "translation", &[0.0, 1.0], &[[0.0; 3]; 2]);
    assert_shows(&shot(&model, "--clip wait"), Vec3::ZERO, LIT * Vec3::X);
    assert_shows(&shot(&model, "--clip wait --time 0.5"), Vec3::ZERO, LIT * Vec3::Y);
}

#[test]
fn the_queue_and_not_the_distance_orders_blended_toons() {
    let layered = |near: Value, far: Value| {
        let mut gltf = Gltf::new(json!([{ "mesh": 0 }, { "mesh": 1 }]));
        for (z, colour, toon) in [(0.5, [1, 0, 0, 1], near), (0.0, [0, 0, 1, 1], far)] {
            let mesh = gltf.mesh(&[[-1.0, -1.0, z], [1.0, -1.0, z], [0.0, 1.0, z]]);
            let pbr = json!({ "baseColorFactor": colour });
            let material = json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": pbr, "extensions": { "VRMC_materials_mtoon": toon } });
            gltf.primitive(mesh)["material"] = gltf.add("materials", material).into();
        }
        shot(&gltf, "")
    };
    assert_shows(&layered(json!({}), json!({})), Vec3::ZERO, Vec3::X);
    assert_shows(&layered(json!({ "renderQueueOffsetNumber": -1 }), json!({})), Vec3::ZERO, Vec3::Z);
    assert_shows(&layered(json!({ "transparentWithZWrite": true }), json!({})), Vec3::ZERO, Vec3::X);
}
