//! What dangles from a body, such as hair, a tail or a cape: its shape, and keeping it out of the body and the floor.

mod feelers;
mod obstacles;
mod shape;
mod strand;

pub(crate) use self::feelers::Dangling;
pub(crate) use self::obstacles::Obstacles;
pub(crate) use self::shape::{body_joints, carries_limb, chains, hanging_share, size, support, tail};
pub(crate) use self::strand::{Strand, strands};
