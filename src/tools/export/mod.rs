//! Taking a scene into a game: files with everything baked in, or each prop's offset and hold in an engine's terms.
//!
//! `takes` and `variants` say which animations there are, `graph` gives the nodes with sockets and props, and `bake`
//! their tracks. Together those are an `Assembly`, which `glb`, `fbx` and `bvh` write.

mod additive;
mod angles;
mod assembling;
mod assembly;
mod bake;
mod bone_names;
mod bvh;
mod engine;
mod engine_text;
mod events;
mod fbx;
mod files;
mod glb;
mod godot_names;
mod graph;
mod hold;
mod hold_text;
mod holding;
mod keys;
mod numbering;
mod options;
mod pictures;
mod sights;
mod skeleton;
mod snippets;
mod stances;
mod takes;
mod thinning;
mod variants;

pub(crate) use self::engine::Engine;
pub(crate) use self::engine_text::{engine_text, engine_text_at};
pub(crate) use self::files::write;
pub(crate) use self::options::{Format, Options, Reference, Space};
pub(crate) use self::sights::sights_text;
use self::takes::Take;
pub(crate) use self::takes::{Request, exported_name, is_exported_as_loop};
