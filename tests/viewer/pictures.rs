//! `shot`: its camera, its backgrounds and the kinds of file that it writes.

use image::{AnimationDecoder, RgbaImage};
use serde_json::json;

use crate::support::fixture::Gltf;
use crate::support::*;

/// The box around the pixels that are not fully transparent, as left, top, right and bottom.
fn covered(image: &RgbaImage) -> [u32; 4] {
    let pixels = image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
    pixels.fold([u32::MAX, u32::MAX, 0, 0], |b, (x, y, _)| [b[0].min(x), b[1].min(y), b[2].max(x + 1), b[3].max(y + 1)])
}

/// An unlit square from the origin to (1, 1), whose colour is 0.5 in linear light.
fn square() -> Folder {
    let mut file = Gltf::new(json!([{ "mesh": 0 }]));
    file.mesh(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]]);
    let material = json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.5, 0.5, 1] }, "extensions": { "KHR_materials_unlit": {} } });
    file.primitive(0)["material"] = file.add("materials", material).into();
    let folder = Folder::new();
    folder.write("square.glb", file.glb());
    folder
}

#[test]
fn the_camera_is_where_it_is_told_and_alpha_is_coverage() {
    let folder = square();
    // From 2 m with an angle of 90°, the picture is 4 m high.
    folder
        .run("shot square.glb --size 130x80 --eye 0,0,2 --target 0,0,0 --fov 90 --background transparent -o a.png")
        .exits(0);
    let image = folder.image("a.png");
    assert_eq!((image.dimensions(), covered(&image)), ((130, 80), [65, 20, 85, 40]));
    assert_eq!(image.get_pixel(80, 30).0, [188, 188, 188, 255]);
}

#[test]
fn edges_are_multisampled_unless_the_quality_is_low() {
    let folder = square();
    let partial = |quality: &str| {
        folder
            .run(&format!("shot square.glb --size 64x64 --background transparent --quality {quality} -o a.png"))
            .exits(0);
        folder
            .image("a.png")
            .pixels()
            .filter(|pixel| !matches!(pixel[3], 0 | 255))
            .inspect(|pixel| assert!(pixel[0].abs_diff(188) < 4))
            .count()
    };
    assert!(partial("high") > 30 && partial("low") == 0);
}

#[test]
fn the_default_camera_frames_a_character_of_any_size() {
    let folder = Folder::new();
    for scale in [0.001, 1.0, 1000.0] {
        folder.write(
            "s.toml",
            format!(
                "format = 1\nmodel = 'demo:hero.glb'\nplacement = {{ scale = {scale}, translation = [{}, 0, 0] }}",
                30.0 * scale
            ),
        );
        folder.run("shot s.toml --clip jump --time 0.7 --size 100x100 --background transparent -o a.png").exits(0);
        let [left, top, right, bottom] = covered(&folder.image("a.png"));
        assert!(
            left > 4 && right < 96 && (5..12).contains(&top) && (88..96).contains(&bottom),
            "{scale}: {left} {top} {right} {bottom}"
        );
    }
}

#[test]
fn a_skeleton_without_a_mesh_is_drawn() {
    let mut rig = Gltf::new(json!([{ "name": "a", "children": [1] }, { "name": "b", "translation": [0, 1, 0] }]));
    rig.add("skins", json!({ "joints": [0, 1] }));
    let folder = Folder::new();
    folder.write("rig.glb", rig.glb()).run("shot rig.glb --size 100x100 --background transparent -o a.png").exits(0);
    let [_, top, _, bottom] = covered(&folder.image("a.png"));
    assert!(bottom - top > 70);
}

#[test]
fn sheets_gifs_and_numbered_pictures_hold_the_clip() {
    let folder = Folder::new();
    let run = "shot demo:hero --clip run --quality low --size 48x48";
    folder.run(&format!("{run} -o run.gif")).exits(0);
    let decoder =
        image::codecs::gif::GifDecoder::new(std::io::Cursor::new(std::fs::read(folder.path("run.gif")).unwrap()))
            .unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    let milliseconds: u128 = frames.iter().map(|frame| std::time::Duration::from(frame.delay()).as_millis()).sum();
    // The run is a loop of 2/3 s, whose last frame is its first again.
    assert_eq!((frames.len(), milliseconds), (20, 670));

    folder.run(&format!("{run} -o frames/run_###.png")).exits(0);
    assert_eq!(std::fs::read_dir(folder.path("frames")).unwrap().count(), 21);
    assert!(folder.image("frames/run_000.png") != folder.image("frames/run_010.png"));

    folder.run("shot demo:hero --clip run --sheet 3 --size 600x200 --background transparent -o sheet.png").exits(0);
    let cell =
        |column: u32| image::imageops::crop_imm(&folder.image("sheet.png"), column * 200, 24, 200, 176).to_image();
    assert!(cell(0) == cell(2) && cell(0) != cell(1), "a loop ends as it began");
}

#[test]
fn a_crowd_and_the_side_by_side_view_show_more_characters() {
    let folder = Folder::new();
    let camera = "--eye 1,1,14 --target 1,1,0 --size 200x200 --background transparent -o a.png";
    let width = |options: &str| {
        folder.run(&format!("shot demo:hero --clip idle {options} {camera}")).exits(0);
        let [left, _, right, _] = covered(&folder.image("a.png"));
        right - left
    };
    let one = width("");
    let pair = width("--side-by-side");
    let crowd = width("--instances 9");
    assert!(pair > one + 15 && crowd > pair + 15, "{one} {pair} {crowd}");
}

#[test]
fn wrong_options_are_explained() {
    let folder = Folder::new();
    for (options, message) in [
        ("-o a.jpg", "NAME.png"),
        ("--size 0x4 -o a.png", "at least one pixel"),
        ("--size 99999x4 -o a.png", "over the limit"),
        ("--eye 1,2 -o a.png", "three numbers"),
        ("--eye 1,2,3 --target 1,2,3 -o a.png", "same point"),
        ("--fov 0 -o a.png", "field of view"),
        ("--sheet 4 -o a.png", "needs a clip"),
        ("--instances 0 -o a.png", "1 or more"),
        ("--instances 99999999 -o a.png", "smaller crowd"),
        ("--overlay trails --bone Hand_R -o a.png", "did you mean `hand.R`"),
    ] {
        folder.run(&format!("shot demo:hero {options}")).refuses(&[message]);
    }
    assert!(!folder.path("a.png").exists());
}

#[test]
fn the_weights_overlay_shows_the_hips_unless_a_bone_is_named() {
    let folder = Folder::new();
    let picture = |bone: &str| {
        folder.run(&format!("shot demo:hero --overlay weights {bone} --size 64x64 -o a.png")).exits(0);
        folder.image("a.png")
    };
    let unnamed = picture("");
    assert!(unnamed == picture("--bone hips") && unnamed != picture("--bone head"));
}

#[test]
fn a_compared_export_is_drawn_in_the_right_half_as_it_is_by_itself() {
    let folder = Folder::new();
    let shot = |arguments: &str| {
        let camera = "--eye 0,1,5 --target 0,1,0 --background transparent --quality low";
        folder.run(&format!("shot {arguments} --clip run --time 0.2 {camera} -o a.png")).exits(0);
        folder.image("a.png")
    };
    let both = shot("demo:hero.glb --compare demo:hero --compare-beside --size 256x256");
    // Each half has its name at its foot.
    let above_names = |image: &RgbaImage, left: u32| image::imageops::crop_imm(image, left, 0, 128, 224).to_image();
    assert!(above_names(&both, 0) == above_names(&shot("demo:hero.glb --size 128x256"), 0));
    assert!(above_names(&both, 128) == above_names(&shot("demo:hero --size 128x256"), 0));
    assert!(above_names(&both, 0) != above_names(&both, 128));
}

#[test]
fn the_source_skeleton_stands_clear_of_the_character_from_every_side() {
    let folder = Folder::new();
    for view in ["left", "right", "front"] {
        let scene = "demo:hero.glb --animations demo:slash.bvh --clip slash --time 0.1 --overlay source";
        let look = format!("--view {view} --size 200x120 --background transparent --quality low");
        folder.run(&format!("shot {scene} {look} -o a.png")).exits(0);
        let image = folder.image("a.png");
        let is_covered: Vec<bool> = (0..200).map(|x| (0..120).any(|y| image.get_pixel(x, y)[3] > 0)).collect();
        let figures = is_covered.split(|&is_covered| !is_covered).filter(|run| !run.is_empty()).count();
        assert!(figures == 2 && !is_covered[0] && !is_covered[199], "{figures} from the {view}");
    }
}
