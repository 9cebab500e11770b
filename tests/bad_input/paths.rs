//! Paths that do not lead to an ordinary file, and disks that cannot be written.

use std::fs;

use serde_json::json;

#[cfg(unix)]
use super::sample;
use crate::support::fixture::{Gltf, TRIANGLE};
use crate::support::*;

#[test]
#[cfg(unix)]
fn a_folder_a_pipe_or_a_loop_of_links_is_not_read() {
    let folder = Folder::new();
    folder.write("a.glb", sample().glb());
    for extension in ["glb", "toml", "txt"] {
        let path = |stem: &str| folder.path(&format!("{stem}.{extension}"));
        fs::create_dir(path("folder")).unwrap();
        assert!(std::process::Command::new("mkfifo").arg(path("pipe")).status().unwrap().success());
        std::os::unix::fs::symlink(path("loop"), path("loop")).unwrap();
        for (stem, cause) in [("folder", "is a folder"), ("pipe", "is a pipe"), ("loop", "cannot be read")] {
            let name = format!("{stem}.{extension}");
            let options = if extension == "txt" { "a.glb --split" } else { "" };
            folder.run(&format!("info {options} {name}")).refuses(&[&name, cause]);
        }
    }
    folder.write("a.gltf", sample().text("pipe.glb")).run("info a.gltf").refuses(&["a.gltf", "pipe.glb"]);
    folder.run("shot a.glb --size 8x8 -o folder.glb/").refuses(&["folder.glb"]);
}

#[test]
#[cfg(target_os = "linux")]
fn paths_need_not_be_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let folder = Folder::new();
    let model = sample();
    let odd = |name: &[u8]| folder.path("").join(OsStr::from_bytes(name));
    fs::create_dir(odd(b"caf\xe9")).unwrap();
    fs::write(odd(b"caf\xe9/\xff.gltf"), model.text("a.bin")).unwrap();
    fs::write(odd(b"caf\xe9/a.bin"), &model.binary).unwrap();
    let run = |line: &[u8]| folder.run_with(line.split(|&byte| byte == b' ').map(OsStr::from_bytes));
    let pose =
        run(b"pose caf\xe9/\xff.gltf --json --attach caf\xe9/\xff.gltf@hips --animations caf\xe9/\xff.gltf").json();
    assert_eq!(pose["props"].as_object().unwrap().len(), 1);
    run(b"shot caf\xe9/\xff.gltf --size 8x8 -o \xfe.png").exits(0);
    assert!(odd(b"\xfe.png").is_file());
    run(b"info \xfd.glb").refuses(&["no such file"]);
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    folder.run("export demo:bird -o out.glb").exits(0);
    let old = fs::read(folder.path("out.glb")).unwrap();
    // A limit on the size of files stands in for a full disk.
    let full = folder.run_after("trap '' XFSZ; ulimit -f 1", "export demo:hero -o out.glb");
    full.refuses(&["out.glb", "cannot be written"]);

    let mut permissions = fs::metadata(folder.path("out.glb")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("out.glb"), permissions).unwrap();
    folder.run("export demo:hero -o out.glb").refuses(&["out.glb", "read-only"]);
    folder.run("export demo:hero -o out.glb/below.glb").refuses(&["below.glb", "cannot be written"]);
    assert!(fs::read(folder.path("out.glb")).unwrap() == old);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

/// The system kills a program at the moment when it writes past a limit on the size of files.
#[test]
fn being_killed_in_the_middle_of_an_export_or_an_update_leaves_the_old_files() {
    let folder = Folder::new();
    let suite = |time: f64| format!("format = 1\nshots = [{{ file = 'demo:hero', clip = 'run', time = {time} }}]");
    folder.run("export demo:bird -o out/a.glb").exits(0);
    folder.write("suite.toml", suite(0.0)).run("test suite.toml --update").exits(0);
    folder.write("suite.toml", suite(0.2));
    let leftovers = |folder: &std::path::Path| {
        let names = fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().starts_with(".rigscope-")).count()
    };
    for (arguments, file) in [
        ("export demo:hero -o out/a.glb", "out/a.glb"),
        ("test suite.toml --update --poses-only", "references/run.pose.toml"),
        ("test suite.toml --update", "references/run.png"),
    ] {
        let path = folder.path(file);
        let old = fs::read(folder.path(file)).unwrap();
        folder.run_after("ulimit -c 0; ulimit -f 1; export MESA_SHADER_CACHE_DISABLE=true", arguments).exits(-1);
        assert_eq!(leftovers(path.parent().unwrap()), 1, "`{arguments}` was not killed while it wrote");
        assert!(fs::read(&path).unwrap() == old, "`{arguments}` damaged {file}");
    }
    folder.run("test suite.toml --update").exits(0);
    assert_eq!(leftovers(&folder.path("references")), 0);
    assert!(!folder.run("test suite.toml").exits(0).stdout.contains("stale"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_stdout_is_an_error_and_a_closed_one_is_not() {
    let folder = Folder::new();
    let info = || {
        let mut info = command(&folder.path(""));
        info.args(["info", "demo:hero", "--json"]);
        info
    };
    Run::of(info().stdout(fs::File::create("/dev/full").unwrap())).refuses(&["cannot write"]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Run::of(info().stdout(writer)).exits(0);
}

#[test]
fn no_output_replaces_an_input_by_whatever_path() {
    let mut model = Gltf::new(json!([{ "name": "flag", "mesh": 0 }]));
    model.mesh(&TRIANGLE);
    model.keys("wave", 0, "translation", &[0.0, 1.0], &[[0.0; 3], [1.0; 3]]);
    let folder = Folder::new();
    let texture = crate::support::fixture::picture(1, &[[200, 0, 0]], "png");
    folder.write("bare.glb", model.glb()).write("skin_03.png", &texture);
    model.texture(0, json!({ "uri": "skin_03.png" }));
    folder.write("hero.glb", model.glb());
    for command in [
        "export hero.glb -o out/../hero.glb",
        "export bare.glb --animations hero.glb -o a/b/../../hero.glb",
        "shot hero.glb --size 16x16 -o out/../skin_03.png",
        "shot hero.glb --size 16x16 --clip wave -o skin_##.png",
        "shot bare.glb --size 16x16 --compare hero.glb -o skin_03.png",
    ] {
        folder.run(command).refuses(&["is an input"]);
    }
    assert_eq!(std::fs::read(folder.path("hero.glb")).unwrap(), model.glb());
    assert_eq!(std::fs::read(folder.path("skin_03.png")).unwrap(), texture);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn what_a_killed_run_left_is_removed_by_the_next_but_not_what_a_live_one_writes() {
    let folder = Folder::new();
    let names = [".rigscope-dead00.tmp", ".rigscope-live00.tmp", ".rigscope-config"];
    for name in names {
        folder.write(name, "half a file");
    }
    let live = std::fs::File::open(folder.path(names[1])).unwrap();
    live.lock().unwrap();
    folder.run("export demo:bird -o bird.glb").exits(0);
    assert_eq!(names.map(|name| folder.path(name).exists()), [false, true, true]);
}
