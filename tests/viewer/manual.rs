//! The manual's examples, run on the demos.

use std::path::Path;

use crate::support::fixture::FLAG_FBX;
use crate::support::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The text of each page, and of the README.
fn pages() -> Vec<String> {
    let pages = std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain([Path::new(ROOT).join("README.md")]).filter(|page| page.extension().unwrap() == "md");
    pages.map(|page| std::fs::read_to_string(page).unwrap()).collect()
}

fn blocks_of(page: &str, language: &str) -> Vec<String> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).map(str::to_owned).collect()
}

/// The code blocks in this language, from all pages.
fn blocks(language: &str) -> Vec<String> {
    let blocks = blocks_of(&pages().concat(), language);
    assert!(!blocks.is_empty());
    blocks
}

/// A folder in which the demos stand in for the files that the examples name.
fn folder() -> Folder {
    let folder = Folder::new();
    let demo = |name: &str| std::fs::read(format!("{ROOT}/assets/demos/{name}")).unwrap();
    for name in ["hero.glb", "knight.glb", "knight-monday.glb", "jump.glb", "jacket.glb"] {
        folder.write(name, demo("hero.glb"));
    }
    folder.write("knight.rig.toml", demo("hero.rig.toml")).write("run.fbx", FLAG_FBX);
    folder.write("bat.glb", demo("bat.glb")).write("sword.glb", demo("bat.glb"));
    folder.write("cuts.txt", blocks("text").iter().find(|block| block.starts_with("\"walk\"")).unwrap());
    folder
}

#[test]
fn every_scene_and_suite_loads() {
    let folder = folder();
    let is_ours = |block: &&String| !block.starts_with("[dependencies]") && !block.starts_with("[poses.");
    for example in blocks("toml").iter().filter(is_ours) {
        let is_suite = example.contains("[[shots]]");
        let arguments = if is_suite { "test example.toml --update --poses-only" } else { "info example.toml" };
        let run = folder.write("example.toml", example).run(arguments);
        assert_eq!(run.code, 0, "{example}\n{}", run.stderr);
    }
}

/// Each page starts in a fresh folder. Without a display, the window's command ends once it has loaded its files.
#[test]
#[cfg(target_os = "linux")]
fn every_command_runs() {
    let mut commands = 0;
    for page in pages() {
        let folder = folder();
        for line in blocks_of(&page, "sh").concat().lines().filter_map(|line| line.strip_prefix("rigscope ")) {
            let run = folder.run_after("unset DISPLAY WAYLAND_DISPLAY", line);
            assert!(run.code == 0 || run.code == 3 && run.stderr.contains("no display"), "{line}\n{}", run.stderr);
            commands += 1;
        }
    }
    assert!(commands > 0);
}
