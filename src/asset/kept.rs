//! What a file says that rigscope neither draws nor plays, kept so that an export can say it again.

use glam::{DVec3, Quat};
use serde_json::{Map, Value};

/// Who made a model, and what its file has that was not read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Provenance {
    /// Copyright notices, and authors with their licences.
    pub notices: Vec<String>,
    /// A glTF's `asset.extras`, with a VRM's `meta` under `vrm`.
    pub details: Map<String, Value>,
    /// Such as "cameras", or the name of an extension.
    pub unread: Vec<String>,
}

/// What a node has besides its transform and its mesh.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeptOfNode {
    /// A glTF node's `extras`, or an FBX node's user properties.
    pub extras: Option<Value>,
    pub rotation_space: RotationSpace,
    /// `Some` if its children are levels of detail, the finest first.
    pub levels: Option<Levels>,
}

/// How an FBX node's three angles become its rotation: `before · angles · after⁻¹`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RotationSpace {
    /// `PreRotation`, which Maya calls a joint's orientation, in degrees.
    pub before: DVec3,
    /// `PostRotation`.
    pub after: DVec3,
    /// FBX's number for the order of the angles. 0 turns about X, then Y, then Z.
    pub order: u8,
}

/// Where one level of detail gives way to the next.
#[derive(Clone, Debug)]
pub(crate) struct Levels {
    /// Distances in the file's unit, or percentages of the screen.
    pub thresholds: Vec<f64>,
    pub are_percentages: bool,
}

/// The axes and the unit of an FBX file, and what loading did to bring it to metres and +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FbxSpace {
    /// Up, front and right, each as an axis from 0 to 2 and its sign.
    pub axes: [(u8, i8); 3],
    /// The length of the file's unit.
    pub centimetres: f64,
    /// The top nodes were turned by this.
    pub turn: Quat,
    /// And scaled by this.
    pub top_scale: f32,
    /// Every length was multiplied by this.
    pub length_scale: f64,
}

impl FbxSpace {
    /// Centimetres, with glTF's axes.
    pub const STANDARD: Self = Self {
        axes: [(1, 1), (2, 1), (0, 1)],
        centimetres: 1.0,
        turn: Quat::IDENTITY,
        top_scale: 1.0,
        length_scale: 0.01,
    };

    pub fn has_standard_axes_and_unit(&self) -> bool {
        self.axes == Self::STANDARD.axes && (self.centimetres - 1.0).abs() < 1e-6
    }
}
