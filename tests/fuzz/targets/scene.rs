//! A scene file, beside a model `a.gltf` and definitions `cuts.txt`.

#![no_main]

use rigscope_fuzz::{RIG, open};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| open(&[("a.toml", bytes), ("a.gltf", RIG), ("cuts.txt", b"walk 1 20")]));
