//! Names and numbers as each engine's language writes them.

use glam::{Quat, Vec3};

use crate::asset::NodeId;
use crate::scene::ClipId;
use crate::tools::export::hold::Hold;
use crate::tools::export::snippets::{Case, function_name, lengths, quaternion};
use crate::tools::export::{Engine, bone_names};

/// Writes the texts of all props for one engine.
pub(in crate::tools::export) struct Writer {
    pub(super) engine: Engine,
    pub(super) is_fbx: bool,
    /// The exported clips.
    pub(super) clips: Vec<ClipId>,
    /// The names of the functions so far.
    pub taken: Vec<String>,
    /// Which of the parts of the shared JavaScript are called.
    pub(super) needs: Needs,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub hold: bool,
    pub arms: bool,
}

/// The names of the functions that close the main hand and the off hand.
pub(super) type Grips = [Option<String>; 2];

impl Writer {
    pub fn new(engine: Engine, is_fbx: bool, clips: Vec<ClipId>) -> Self {
        Self { engine, is_fbx, clips, taken: Vec::new(), needs: Needs::default() }
    }

    pub(super) fn bone(&self, hold: &Hold, bone: NodeId) -> String {
        bone_names::in_engine(hold.scene.asset(), bone, self.engine, self.is_fbx)
    }

    pub(super) fn function(&mut self, verb: &str, subject: &str) -> String {
        let case = match self.engine {
            Engine::Godot | Engine::Bevy => Case::Snake,
            Engine::Unity => Case::Pascal,
            _ => Case::Camel,
        };
        function_name(verb, subject, case, &mut self.taken)
    }

    /// What Unity's importers multiply a position by.
    fn unity_axes(hold: &Hold) -> Vec3 {
        if hold.scene.asset().is_vrm_0 { Vec3::new(1.0, 1.0, -1.0) } else { Vec3::new(-1.0, 1.0, 1.0) }
    }

    /// A rotation in the engine's language and axes.
    pub(super) fn rotation(&self, hold: &Hold, rotation: Quat) -> String {
        let for_unity = Quat::from_vec4((-Self::unity_axes(hold) * rotation.xyz()).extend(rotation.w));
        match self.engine {
            Engine::Godot => format!("Quaternion({})", quaternion(rotation).join(", ")),
            Engine::Unity => format!("new Quaternion({}f)", quaternion(for_unity).join("f, ")),
            Engine::Bevy => format!("Quat::from_xyzw({})", floats(quaternion(rotation))),
            _ => quaternion(rotation).join(", "),
        }
    }

    /// A place in a bone, likewise.
    pub(super) fn place(&self, hold: &Hold, bone: NodeId, place: Vec3) -> String {
        let unit = hold.frame.nodes()[bone].x_axis.length().max(1e-9);
        match self.engine {
            Engine::Unity => format!("new Vector3({}f)", lengths(place * Self::unity_axes(hold), unit).join("f, ")),
            Engine::Bevy => format!("Vec3::new({})", floats(lengths(place, unit))),
            _ => format!("Vector3({})", lengths(place, unit).join(", ")),
        }
    }
}

/// Numbers as Rust's.
fn floats(numbers: Vec<String>) -> String {
    let float = |number: String| if number.contains('.') { number } else { number + ".0" };
    numbers.into_iter().map(float).collect::<Vec<_>>().join(", ")
}
