//! OBJ and MTL: concave faces, materials, textures and damaged files.

use super::reported::{exported, fixture};
use super::*;
use crate::support::fixture::picture;

/// An L of one face, whose first corner cannot see all the others. The notch is at the upper right.
const BRACKET: &str = "mtllib my paint.mtl\nusemtl paint\n\
    v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\n\
    vt 1 0.5\nvt 0.5 0.5\nvt 0.5 1\nvt 0 1\nvt 0 0\nvt 1 0\n\
    f 1/1 2/2 3/3 4/4 5/5 6/6\n";

fn front(folder: &Folder) -> image::RgbaImage {
    folder
        .run("shot a.OBJ -o a.png --size 40x40 --eye 1,1,1 --target 1,1,0 --fov 90 --background transparent")
        .exits(0);
    folder.image("a.png")
}

#[test]
fn a_concave_face_keeps_its_notch_and_takes_its_colour() {
    let folder = Folder::new();
    folder.write("a.OBJ", BRACKET.replace('\n', "\r\n")).write("my paint.mtl", "\u{feff}newmtl paint\nKd 0 1 0\n");
    assert!(warning_codes(&folder.run("info a.OBJ --json").json()).is_empty());
    let picture = front(&folder);
    assert_eq!([(10, 10), (30, 30), (23, 17)].map(|place| picture[place][3]), [255, 255, 0]);
    assert!(picture[(10, 30)][1] / 2 > picture[(10, 30)][0]);
}

#[test]
fn a_texture_is_found_as_for_other_formats_and_drawn_the_right_way_up() {
    let folder = Folder::new();
    let red = [255, 0, 0];
    let blue = [0, 0, 255];
    folder.write("a.OBJ", BRACKET).write("a.mtl", "newmtl paint\nmap_Kd C:\\art\\Coat 1.psd\n");
    folder.write("Textures/coat 1.png", picture(1, &[red, red, blue, blue], "png"));
    let picture = front(&folder);
    let [top, bottom] = [10, 30].map(|y| picture[(10, y)].0.map(u32::from));
    assert!(top[0] > 2 * top[2] && bottom[2] > 2 * bottom[0], "{top:?} {bottom:?}");
}

#[test]
fn a_missing_or_damaged_library_is_a_warning() {
    let folder = Folder::new();
    assert_eq!(warning_codes(&folder.write("a.obj", BRACKET).run("info a.obj --json").json()), ["missing-texture"]);
    let info = folder.write("a.mtl", "newmtl \nKd 0.8 0.8 0.8\n").run("info a.obj --json").json();
    assert!(info["warnings"][0]["message"].as_str().unwrap().contains("damaged"), "{info}");
}

#[test]
fn damage_is_an_error_with_its_line() {
    let folder = Folder::new();
    folder.write("a.obj", BRACKET.replace("v 1 2 0", "v 1 two 0")).run("info a.obj").refuses(&["line 5", "v 1 two 0"]);
    folder.write("a.obj", "v 0 0 0\n").run("info a.obj").refuses(&["no faces"]);
}

/// A folder with copies of the files of a fault.
fn copy_of(fault: &str) -> Folder {
    let folder = Folder::new();
    for file in std::fs::read_dir(fixture(fault)).unwrap().flatten() {
        folder.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    folder
}

/// The banner's red and blue stripes from left to right, and as its export has them.
#[track_caller]
fn stripes(folder: &Folder) -> String {
    folder.run("export banner.obj -o banner.glb").exits(0);
    let [drawn, exported] = ["banner.obj", "banner.glb"].map(|file| {
        folder
            .run(&format!("shot {file} --view front --orthographic --size 96x96 --background transparent -o a.png"))
            .exits(0);
        let picture = folder.image("a.png");
        let colour = |x: u32| match picture[(x, 48)].0.map(u32::from) {
            [red, _, blue, 255] if red > 2 * blue => Some('R'),
            [red, _, blue, 255] if blue > 2 * red => Some('B'),
            _ => None,
        };
        let seen: Vec<Option<char>> = (0..96).map(colour).collect();
        seen.chunk_by(PartialEq::eq).filter(|run| run.len() > 3).filter_map(|run| run[0]).collect::<String>()
    });
    assert_eq!(drawn, exported);
    drawn
}

#[test]
fn a_texture_is_laid_on_as_its_options_say_whatever_the_keywords_case() {
    assert_eq!(stripes(&copy_of("mtl-keyword-case")), "RB");
    let folder = copy_of("mtl-texture-options");
    assert_eq!(stripes(&folder), "RBRBRB");
    folder.write("old cloth 2.png", std::fs::read(folder.path("cloth.png")).unwrap());
    folder.write("banner.obj", folder.read("banner.obj").replace("usemtl", "USEMTL").replace("mtllib", "MtlLib"));
    for (map, expected) in [
        ("-o 0,5 0 -blendu off old cloth 2.png", "BR"),
        ("\"old cloth 2.png\" -S 2", "RBRB"),
        ("-clamp on -s 3 1 1 cloth.png", "RB"),
    ] {
        assert_eq!(stripes(folder.write("banner.mtl", format!("NEWMTL Cloth\nMAP_KD {map}\n"))), expected, "{map}");
    }
}

#[test]
fn a_picture_of_opacity_cuts_the_colour_out() {
    let folder = copy_of("mtl-alpha-map");
    assert_eq!(stripes(&folder), "R");
    assert_eq!(exported(&folder, "banner.obj")["materials"][0]["alphaMode"], "MASK");
    assert_eq!(stripes(folder.write("mask.png", picture(2, &[[0; 3], [255; 3]], "png"))), "B");
    assert_eq!(stripes(folder.write("banner.mtl", "newmtl cloth\nKd 1 0 0\nmap_d mask.png\n")), "R");
    let info = folder.write("banner.mtl", "newmtl cloth\nmap_d gone.png\n").run("info banner.obj --json").json();
    assert_eq!(warning_codes(&info), ["missing-texture"]);
}

#[test]
fn numbers_may_have_a_decimal_comma_and_colours_may_count_to_255() {
    let folder = copy_of("obj-decimal-comma");
    let pose = folder.run("pose sword.obj --vertices --json").json();
    let heights = points(&pose["meshes"][0]["positions"]).into_iter().map(|point| point.y);
    assert_eq!([heights.clone().fold(1.0, f32::min), heights.fold(0.0, f32::max)], [-0.1, 0.85]);
    // sRGB's 0.8, 0.5 and 0.2 as linear light.
    for colour in ["0,8 0,5 0,2", "0.8, 0.5, 0.2", "204 127.5 51"] {
        let export = exported(folder.write("sword.mtl", format!("newmtl steel\nKd {colour}\n")), "sword.obj");
        assert_near(
            point(&export["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"]),
            [0.604, 0.214, 0.033],
            1e-3,
        );
    }

    let [shares, bytes] = ["0.8 0.4 0.2", "204 102 51"].map(|colour| {
        let corners = ["-9 -9 0", "9 -9 0", "0 9 0"].map(|corner| format!("v {corner} {colour}\n"));
        front(folder.write("a.OBJ", corners.concat() + "f 1 2 3\n"))[(20, 20)]
    });
    assert!(shares == bytes && bytes[0] / 2 > bytes[2], "{shares:?} {bytes:?}");
}

#[test]
fn shininess_is_the_roughness_that_blender_wrote_it_for() {
    let folder = copy_of("obj-decimal-comma");
    for (statements, roughness) in [("Ns 250", 0.5), ("Ns 40", 0.8), ("Ns 1000", 0.0), ("Pr 0.3\nNs 250", 0.3)] {
        let export = exported(folder.write("sword.mtl", format!("newmtl steel\n{statements}\n")), "sword.obj");
        let found = export["materials"][0]["pbrMetallicRoughness"]["roughnessFactor"].as_f64().unwrap();
        assert!((found - roughness).abs() < 1e-6, "{statements}: {found}");
    }
}
