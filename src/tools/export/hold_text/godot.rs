//! The GDScript that holds a prop.

use std::fmt::Write;

use super::writer::{Grips, Writer};
use crate::asset::NodeId;
use crate::tools::export::hold::{Hold, Posed, Reach};
use crate::tools::export::snippets::quoted;

impl Writer {
    pub(super) fn godot(&mut self, hold: &Hold, [grip, off_grip]: &Grips) -> String {
        let name = self.function("hold", hold.name());
        let find = |bone: NodeId| format!("skeleton.find_bone({})", quoted(&self.bone(hold, bone)));
        let mut text = format!("func {name}(skeleton: Skeleton3D, two_handed := true) -> void:\n");
        text.extend(grip.iter().map(|grip| format!("\t{grip}(skeleton)\n")));
        if let Some(Posed { bone, rotation }) = hold.wrist() {
            let rotation = self.rotation(hold, rotation);
            _ = writeln!(text, "\tvar wrist := {}", find(bone));
            _ = writeln!(
                text,
                "\tskeleton.set_bone_pose_rotation(wrist, skeleton.get_bone_pose_rotation(wrist) * {rotation})"
            );
        }
        text += "\tif not two_handed:\n\t\treturn\n";
        text.extend(off_grip.iter().map(|grip| format!("\t{grip}(skeleton)\n")));
        let Some(Reach { chain, end, main, target, turn }) = hold.reach() else { return text };
        let [shoulder, elbow, hand] = chain.map(find);
        let [end, target] = [self.place(hold, chain[2], end), self.place(hold, main, target)];
        let main = find(main);
        text += &format!(
            "\tvar shoulder := {shoulder}
\tvar elbow := {elbow}
\tvar hand := {hand}
\tvar main := skeleton.get_bone_global_pose({main})
\tvar turn := func(bone: int, by: Quaternion) -> void:
\t\tvar own := skeleton.get_bone_global_pose(bone).basis.get_rotation_quaternion()
\t\tskeleton.set_bone_pose_rotation(bone, (skeleton.get_bone_pose_rotation(bone) * own.inverse() * by * own).normalized())
\tvar palm := {end}
\tvar top := skeleton.get_bone_global_pose(shoulder).origin
\tvar wanted := main * {target} - top
\tvar upper := skeleton.get_bone_global_pose(elbow).origin - top
\tvar lower := skeleton.get_bone_global_pose(hand) * palm - top - upper
\tvar cosine := (wanted.length_squared() - upper.length_squared() - lower.length_squared()) / (2.0 * upper.length() * lower.length())
\tvar hinge := upper.normalized().cross(lower.normalized() + Vector3(0.0, 0.00005, 0.0001)).normalized()
\tturn.call(elbow, Quaternion(hinge, acos(clampf(cosine, -1.0, 1.0)) - upper.angle_to(lower)))
\tturn.call(shoulder, Quaternion((skeleton.get_bone_global_pose(hand) * palm - top).normalized(), wanted.normalized()))
"
        );
        if let Some(turn) = turn.map(|turn| self.rotation(hold, turn)) {
            let now = "skeleton.get_bone_global_pose(hand).basis.get_rotation_quaternion()";
            _ = writeln!(text, "\tturn.call(hand, main.basis.get_rotation_quaternion() * {turn} * {now}.inverse())");
        }
        text
    }
}
