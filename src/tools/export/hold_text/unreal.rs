//! The settings that hold a prop in Unreal.

use std::fmt::Write;

use glam::{EulerRot, Quat};

use super::writer::Writer;
use crate::asset::NodeId;
use crate::tools::export::hold::{Hold, Posed, Reach};
use crate::tools::export::snippets::{degrees, quoted};

impl Writer {
    /// Its blueprints have no text, so this gives the settings of their nodes.
    pub(super) fn unreal(&self, hold: &Hold) -> String {
        let rotator = |q: Quat| {
            let turned = if self.is_fbx {
                Quat::from_xyzw(-q.x, q.y, -q.z, q.w)
            } else {
                Quat::from_xyzw(-q.x, -q.z, -q.y, q.w)
            };
            let (z, y, x) = turned.as_dquat().normalize().to_euler(EulerRot::ZYX);
            let angles = degrees([-x, -y, z]);
            format!("roll {}, pitch {}, yaw {}", angles[0], angles[1], angles[2])
        };
        let name = |bone: NodeId| quoted(&self.bone(hold, bone));
        let mut text = String::new();
        if let Some(Posed { bone, rotation }) = hold.wrist() {
            _ = writeln!(
                text,
                "// Transform (Modify) Bone {}: add to existing, in bone space, {}",
                name(bone),
                rotator(rotation)
            );
        }
        let [fingers, off_fingers] = hold.fingers();
        for Posed { bone, rotation } in fingers.into_iter().chain(off_fingers) {
            _ = writeln!(
                text,
                "// Transform (Modify) Bone {}: replace, in parent bone space, {}",
                name(bone),
                rotator(rotation)
            );
        }
        if let Some(Reach { chain, turn, .. }) = hold.reach() {
            let socket = quoted(&format!("{}_off_hand", hold.name()));
            let turned = if turn.is_some() { ", taking its rotation" } else { "" };
            _ = writeln!(text, "// Two Bone IK {}: to the socket {socket}, in bone space{turned}", name(chain[2]));
        }
        text
    }
}
