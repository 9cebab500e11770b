//! What an entity is doing, and the pose of its body.

use glam::Vec3;

/// The sign of x on each side, in the order of [`BodyPose::arms`].
pub(super) const SIDES: [f32; 2] = [1.0, -1.0];

/// What an entity is doing. The default stands still and looks ahead.
///
/// Crouching, sitting and rowing go from 0 to 1, so that a game can ease into them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// The distance walked so far.
    pub walked: f32,
    /// Along the ground, in metres a second.
    pub speed: f32,
    /// How far the head looks to the figure's left, in degrees.
    pub look_yaw: f32,
    /// How far the head looks up, in degrees.
    pub look_pitch: f32,
    /// The progress of the right arm's strike, from 0 to 1. At either end the arm is at ease.
    pub swing: f32,
    /// How deep the crouch is.
    pub crouching: f32,
    /// How far the figure has sat down on the floor.
    pub sitting: f32,
    /// How firmly the hands hold the paddles. A rower usually sits too.
    pub rowing: f32,
    /// The number of strokes rowed so far. Each starts with the hands forward.
    pub stroke: f32,
}

impl BodyState {
    /// The state of an entity that only walks.
    pub fn walking(walked: f32, speed: f32) -> Self {
        Self { walked, speed, ..Self::default() }
    }
}

/// Each bone's rotation in degrees about its pivot, relative to its parent. At rest, all axes are the figure's.
///
/// The whole body carries the legs, the tail and the torso. The torso carries the head and the arms.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyPose {
    /// The whole body, about [`Figure::hips`].
    pub body: Vec3,
    /// How far the whole body is moved, after it is turned.
    pub offset: Vec3,
    /// About [`Figure::hips`].
    pub torso: Vec3,
    /// About the neck.
    pub head: Vec3,
    /// About its root.
    pub tail: Vec3,
    /// Left, then right.
    pub arms: [ArmPose; 2],
    /// In the order of [`Figure::legs`].
    pub legs: Vec<LegPose>,
    /// While rowing: the left paddle, then the right.
    pub paddles: Option<[PaddlePose; 2]>,
}

/// The rotations of one arm's bones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ArmPose {
    /// About the shoulder.
    pub upper: Vec3,
    /// About the elbow. Zero for an arm of one piece.
    pub lower: Vec3,
}

/// The rotations of one leg's bones, each relative to the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LegPose {
    /// About the hip, relative to the whole body.
    pub upper: Vec3,
    /// About the knee. Zero for a leg of one piece.
    pub lower: Vec3,
    /// About the ankle. Zero for a leg of one piece.
    pub foot: Vec3,
}

/// Where a paddle is, in the figure's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PaddlePose {
    /// Where the hand holds it.
    pub grip: Vec3,
    /// The unit vector along the shaft, from the grip through the oarlock to the blade.
    pub shaft: Vec3,
}
