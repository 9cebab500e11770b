//! What a game asks of a scene beyond its bone palette. These are thin, stable views of the crate's own types.

mod body;
mod builder;
mod mesh;
mod pose;
mod props;

pub use self::body::Body;
pub use self::builder::{FitOptions, SceneBuilder};
pub use self::mesh::{Mesh, MorphTarget, Skin, Texture};
pub use self::props::Fitted;
