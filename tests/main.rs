//! Tests through the real binary and the public interface. One module for each subject.

mod audit;
mod bad_input;
mod bench;
mod body;
mod clips;
mod contacts;
mod corpus;
mod damage;
mod export;
mod finishing;
mod fitting;
mod fixes;
mod game;
mod garments;
mod import;
mod layers;
mod mirror;
mod procedural;
mod regress;
mod released_api;
mod scene_file;
mod support;
mod sweep;
mod viewer;
mod weapon_parts;
mod wielding;
