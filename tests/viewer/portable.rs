//! What must hold on every system: paths in scenes, wildcards, and saving. `scripts/windows` runs these under Wine.

use crate::support::*;

/// Folders with spaces and accents, which together are longer than the 260 characters of old Windows.
fn deep() -> String {
    "un dossier très profond/".repeat(12)
}

#[test]
fn a_file_is_written_and_replaced_in_a_deep_folder() {
    let folder = Folder::new();
    let file = deep() + "épée.glb";
    for _ in 0..2 {
        folder.run_with(["export", "demo:bat.glb", "-o", &file]).exits(0);
    }
    folder.run_with(["info", &file]).exits(0);
}

#[test]
fn a_file_is_replaced_while_another_program_has_it_open() {
    let folder = Folder::new();
    folder.run("export demo:hero.glb -o bat.glb").exits(0);
    let mut options = std::fs::File::options();
    // As most programs open a file on Windows: others may read and write it, but not delete or rename it.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 3);
    let _open = options.read(true).open(folder.path("bat.glb")).unwrap();
    folder.run("export demo:bat.glb -o bat.glb").exits(0);
    assert_eq!(folder.run("info bat.glb --json").json()["clips"].as_array().unwrap().len(), 0);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn a_wildcard_that_the_shell_left_is_expanded() {
    let folder = Folder::new();
    for clip in ["walk", "run"] {
        folder.run(&format!("export demo:hero.glb --clip {clip} -o moves/{clip}_copy.GLB")).exits(0);
    }
    folder.write("moves/._run_copy.glb", "not a model");
    let info = folder.run("info demo:hero.glb --animations mo*/*.glb --json").json();
    let names: Vec<_> = info["clips"].as_array().unwrap().iter().map(|clip| &clip["name"]).collect();
    assert_eq!(names[names.len() - 2..], ["run_copy", "walk_copy"]);
    folder.run("info demo:hero.glb --animations *.fbx").refuses(&["*.fbx"]);
}
