//! The scenes and models built into the program, addressed as `demo:NAME`.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Result, unknown_name};

const PREFIX: &str = "demo:";
const SCENE_SUFFIX: &str = ".rig.toml";

macro_rules! built_in {
    ($($name:literal),* $(,)?) => { &[$(($name, include_bytes!(concat!("../../../assets/demos/", $name)))),*] };
}

const FILES: &[(&str, &[u8])] = built_in![
    "hero.rig.toml",
    "hero.glb",
    "bat.glb",
    "take.rig.toml",
    "take.glb",
    "take.txt",
    "bird.rig.toml",
    "bird.glb",
    "skateboard.glb",
    "creature.rig.toml",
    "creature.glb",
    "rower.rig.toml",
    "figure.glb",
    "boat.glb",
    "paddle.glb",
    "first-person.rig.toml",
    "pickaxe.glb",
    "shooter.rig.toml",
    "arms.glb",
    "carbine.glb",
    "sword.glb",
    "axe.glb",
    "spear.glb",
    "bow.glb",
    "shield.glb",
    "pistol.glb",
    "rifle.glb",
    "slash.bvh",
];

/// The name after `demo:`, if the path is a built-in one.
pub(crate) fn name(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix(PREFIX)
}

pub(crate) fn path(name: &str) -> PathBuf {
    PathBuf::from(format!("{PREFIX}{name}"))
}

/// The names of the built-in scenes.
pub(crate) fn scenes() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter_map(|(name, _)| name.strip_suffix(SCENE_SUFFIX))
}

/// A built-in file by its name, or a built-in scene by its short name.
pub(crate) fn file(name: &str) -> Result<&'static [u8]> {
    let found = FILES.iter().find(|(file, _)| *file == name || file.strip_suffix(SCENE_SUFFIX) == Some(name));
    found.map(|(_, bytes)| *bytes).ok_or_else(|| unknown_name("demo", name, scenes()))
}
