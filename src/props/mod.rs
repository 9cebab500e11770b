//! What a prop is, by its shape, and how a body holds it.

mod geometry;
pub(crate) mod holding;
mod landmarks;
mod pose;
pub(crate) mod shape;

pub(crate) use self::geometry::PropGeometry;
pub(crate) use self::landmarks::{Change, Landmarks};
pub(crate) use self::pose::PropPose;
