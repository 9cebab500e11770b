//! What the fuzz targets share.

use std::path::PathBuf;
use std::sync::LazyLock;

use rigscope::{Moment, Scene};
use tempfile::TempDir;

/// The most clips of one input that are posed.
const MOST_CLIPS: usize = 4;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

/// Writes the files, and gives the path of the first.
pub fn write(files: &[(&str, &[u8])]) -> PathBuf {
    for (name, bytes) in files {
        let path = FOLDER.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    FOLDER.path().join(files[0].0)
}

/// Writes the files, opens the first and poses it. It must load, or be refused with a file's name.
pub fn open(files: &[(&str, &[u8])]) {
    match Scene::open(write(files)) {
        Ok(scene) => {
            let clips = scene.clips().len();
            for clip in clips.saturating_sub(MOST_CLIPS)..=clips {
                scene.evaluate(Moment::of(clip, 0.4));
                scene.evaluate(Moment::of(clip, 0.0).mirrored(true));
            }
        }
        Err(error) => assert!(error.file().is_some(), "{error}"),
    }
}

/// Two arms and a take of 100 seconds.
pub const RIG: &[u8] = br#"{
    "asset": { "version": "2.0" },
    "nodes": [
        { "name": "hips", "children": [1, 3] },
        { "name": "arm.L", "translation": [1, 0, 0], "children": [2] }, { "name": "hand.L", "translation": [1, 0, 0] },
        { "name": "arm.R", "translation": [-1, 0, 0], "children": [4] }, { "name": "hand.R", "translation": [-1, 0, 0] }
    ],
    "buffers": [{ "byteLength": 8, "uri": "data:;base64,AAAAAAAAyEI=" }],
    "bufferViews": [{ "buffer": 0, "byteLength": 8 }],
    "accessors": [
        { "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR" },
        { "componentType": 5126, "count": 2, "type": "VEC3" }
    ],
    "animations": [{
        "name": "take",
        "samplers": [{ "input": 0, "output": 1 }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }]
    }]
}"#;
