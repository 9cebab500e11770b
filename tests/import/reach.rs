//! What a model may read, and the folders that the user names for the rest.

use std::fs;

use super::*;
use crate::support::fixture::{FLAG_FBX, picture};

const MODELS: &str = "art/pack/models";
const FORMATS: [&str; 3] = ["gltf", "obj", "fbx"];

fn photo() -> Vec<u8> {
    picture(2, &[[201, 7, 93], [15, 160, 44]], "png")
}

/// Writes a model whose one texture is at `written`, and gives its path.
fn textured(folder: &Folder, format: &str, written: &str) -> String {
    let path = format!("{MODELS}/a.{format}");
    match format {
        "gltf" => {
            let mut model = triangle();
            model.primitive(0)["attributes"]["TEXCOORD_0"] = model.floats(&[[0.0; 2]; 3]).into();
            model.texture(0, json!({ "uri": written }));
            folder.write(&path, model.text("a.bin")).write(&format!("{MODELS}/a.bin"), &model.binary);
        }
        "obj" => {
            folder.write(&path, "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl cloth\nf 1/1 2/1 3/1\n");
            folder.write(&format!("{MODELS}/a.mtl"), format!("newmtl cloth\nmap_Kd {written}\n"));
        }
        _ => {
            let named = FLAG_FBX.replace(r"..\art\100%20\Cloth.TGA", written);
            folder.write(&path, named.replace(r"C:\art\100%20\Cloth.TGA", written));
        }
    }
    path
}

/// Whether an export holds the photo.
fn embeds_photo(folder: &Folder, arguments: &str) -> bool {
    folder.run(&format!("export {arguments} -o out.glb")).exits(0);
    let photo = photo();
    fs::read(folder.path("out.glb")).unwrap().windows(photo.len()).any(|bytes| bytes == photo)
}

#[test]
fn a_texture_is_read_from_its_pack_and_no_further() {
    for (written, file, is_read) in [
        ("../shared/photo.png", "art/pack/shared/photo.png", true),
        ("../../photo.png", "art/photo.png", true),
        (r"..\..\Textures\hero\photo.png", "art/Textures/hero/photo.png", true),
        ("D:/work/Materials/photo.png", "art/pack/Materials/photo.png", true),
        ("../../private/photo.png", "art/private/photo.png", false),
        ("../../private/photo.psd", "art/private/photo.png", false),
        ("../../../photo.png", "photo.png", false),
        ("../.cache/photo.png", "art/pack/.cache/photo.png", false),
        ("../photo.dat", "art/pack/photo.dat", false),
        ("ROOT/private/photo.png", "private/photo.png", false),
        ("file://ROOT/private/photo.png", "private/photo.png", false),
        ("ROOT/art/pack/private/photo.png", "art/pack/private/photo.png", false),
    ] {
        for format in FORMATS {
            let folder = Folder::new();
            let written = written.replace("ROOT/", folder.path("").to_str().unwrap());
            let model = textured(folder.write(file, photo()), format, &written);
            assert_eq!(embeds_photo(&folder, &model), is_read, "{format}: {written}");
        }
    }
}

#[test]
fn the_home_folder_is_no_pack() {
    let folder = Folder::new();
    let model = textured(folder.write("art/pack/Pictures/photo.png", photo()), "obj", "../Pictures/photo.png");
    let info = Run::of(command(&folder.path("")).env("HOME", folder.path("art/pack")).args(["info", "--json", &model]));
    assert_eq!(warning_codes(&info.json()), ["missing-texture"]);
}

#[test]
fn a_buffer_above_the_models_folder_has_to_be_a_bin_file_nearby() {
    let model = triangle();
    for (written, file, is_read) in [
        ("data/mesh.raw", "art/pack/models/data/mesh.raw", true),
        ("../../data/mesh.BIN", "art/data/mesh.BIN", true),
        ("../../private/notes.txt", "art/private/notes.txt", false),
        ("%2E%2E/notes.txt", "art/pack/notes.txt", false),
        ("../../../mesh.bin", "mesh.bin", false),
        (".git/config", "art/pack/models/.git/config", false),
        ("ROOT/art/mesh.bin", "art/mesh.bin", false),
    ] {
        let folder = Folder::new();
        let written = written.replace("ROOT/", folder.path("").to_str().unwrap());
        folder.write(file, &model.binary).write("art/pack/models/a.gltf", model.text(&written));
        folder.run("info art/pack/models/a.gltf").exits(if is_read { 0 } else { 2 });
    }
}

#[test]
fn a_material_library_is_not_read_from_afar() {
    let folder = Folder::new();
    let model = textured(&folder, "obj", "photo.png");
    folder.write(&format!("{MODELS}/photo.png"), photo());
    fs::rename(folder.path(&format!("{MODELS}/a.mtl")), folder.path("far.mtl")).unwrap();
    folder.write(&model, folder.read(&model).replace("a.mtl", "../../../far.mtl"));
    assert!(!embeds_photo(&folder, &model));
}

#[test]
#[cfg(unix)]
fn a_link_counts_as_the_file_that_it_leads_to() {
    let link = |folder: &Folder, name: &str, target: &str| {
        std::os::unix::fs::symlink(folder.path(target), folder.path(&format!("{MODELS}/{name}"))).unwrap();
    };
    for (name, target, written) in
        [("photo.png", "private/photo.png", "photo.png"), ("maps", "private", "maps/photo.png")]
    {
        let folder = Folder::new();
        let model = textured(folder.write("private/photo.png", photo()), "gltf", written);
        link(&folder, name, target);
        assert!(!embeds_photo(&folder, &model), "{name}");
        assert!(embeds_photo(&folder, &format!("{model} --textures private")), "{name}");
    }
    let folder = Folder::new();
    let model = triangle();
    folder.write("art/pack/notes.txt", &model.binary).write("art/pack/models/a.gltf", model.text("a.bin"));
    link(&folder, "a.bin", "art/pack/notes.txt");
    folder.run("info art/pack/models/a.gltf").refuses(&["a.gltf", "`a.bin` leads outside"]);
}

#[test]
fn the_user_names_a_folder_by_flag_scene_or_suite() {
    let folder = Folder::new();
    folder.write("far/villain/photo.png", picture(1, &[[0; 3]], "png")).write("far/zorro/Photo.PNG", photo());
    for format in FORMATS {
        let model = textured(&folder, format, "C:/old/zorro/photo.png");
        assert!(!embeds_photo(&folder, &model));
        assert!(embeds_photo(&folder, &format!("{model} --textures far")), "{format}");
    }
    let hero = "format = 1\nmodel = 'demo:hero.glb'\ntextures = '../far'\n";
    folder.write("art/a.rig.toml", hero);
    assert!(embeds_photo(&folder, &format!("art/a.rig.toml --attach {MODELS}/a.obj@hand.R")));

    // The second shot does not get the texture that the first has found.
    let shot = "[[shots]]\nfile = 'pack/models/a.obj'\nsize = [16, 16]\n";
    folder.write("art/suite.toml", format!("format = 1\n{shot}name = 'found'\ntextures = ['../far']\n"));
    folder.run("test art/suite.toml --update --poses-only").exits(0);
    folder.write("art/suite.toml", format!("{}{shot}name = 'lost'\n", folder.read("art/suite.toml")));
    let both = folder.run("test art/suite.toml --update --poses-only");
    assert!(both.stderr.contains("was not found"), "{both:?}");

    folder.run("info demo:hero --textures nowhere").refuses(&["nowhere", "is not a folder"]);
}
