//! Pure functions over poses: sampling, blending, mirroring, IK and skinning. No clock, GPU or I/O.

pub(crate) mod blend;
pub(crate) mod compose;
pub(crate) mod frame_rate;
pub(crate) mod ik;
mod lanes;
pub(crate) mod looping;
pub(crate) mod mirror;
pub(crate) mod model;
mod packed;
mod pose;
pub mod procedural;
pub(crate) mod rebind;
pub(crate) mod sample;
pub(crate) mod skinning;
pub(crate) mod springs;
pub(crate) mod stamp;

pub(crate) use packed::Sampler;
pub(crate) use pose::Pose;
