//! A definitions file.

#![no_main]

use rigscope_fuzz::{RIG, open};

const SCENE: &[u8] = b"format = 1\nmodel = 'a.gltf'\nsplits = [{ definitions = 'cuts.txt' }]";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| open(&[("a.toml", SCENE), ("a.gltf", RIG), ("cuts.txt", bytes)]));
