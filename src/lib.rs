//! A viewer and debugger for rigged characters and the things they hold.
//!
//! The library loads a model or a scene file into a [`Scene`], and evaluates it at a [`Moment`] to a [`Frame`]:
//! the world matrices of its bones, the bone palette, its sockets and its props. Evaluation is pure.
//! [`Scene::builder`] adds other files' clips and fits props, and [`Scene::meshes`] gives what there is to draw.
//!
//! Space is right-handed with +Y up, and a model faces +Z. Units are metres and seconds. Vectors are columns,
//! and a matrix called `a_from_b` maps space b to space a.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | none | Loading, meshes, evaluation, retargeting, fitting, IK and procedural animation, with no GPU or window crates |
//! | `render` | Screenshot suites, through wgpu |
//! | `app` (default) | The window and the command line |

// Much of the core serves only the commands and the window.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

mod anim;
#[cfg(feature = "app")]
mod app;
mod asset;
mod base;
mod body;
#[cfg(feature = "render")]
mod picture;
mod props;
mod scene;
#[cfg(test)]
mod testing;
#[cfg(feature = "render")]
mod tools;

pub use anim::ik::{TwoBoneSolution, solve_two_bone};
pub use anim::procedural;
#[cfg(feature = "app")]
#[doc(hidden)]
pub use app::cli::run as run_command_line;
pub use base::diagnostic::{Error, ErrorKind, Result, Warning, WarningCode};
pub use base::math::Transform;
pub use glam;
pub use props::shape::Kind as PropKind;
pub use scene::document::{RetargetRule, WhichHand};
pub use scene::game::{Body, FitOptions, Fitted, Mesh, MorphTarget, SceneBuilder, Skin, Texture};
pub use scene::{Event, Frame, Moment, Scene};
#[cfg(feature = "render")]
pub use tools::regress;

/// Runs the examples of the guide to the library.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Guide;

/// Runs the example of a game's own renderer. It borrows the crate's wgpu.
#[cfg(all(doctest, feature = "render"))]
#[doc = include_str!("../docs/drawing-in-a-game.md")]
struct OwnRenderer;
