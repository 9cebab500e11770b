//! Bones that swing: the model's own spring bones and the scene's, baked for each clip.

mod baking;
mod chains;
mod playing;

pub(super) use self::chains::SceneSprings;
