//! The Rust that holds a prop in Bevy.

use std::fmt::Write;

use super::writer::Writer;
use crate::asset::NodeId;
use crate::tools::export::hold::{Hold, Posed, Reach};

impl Writer {
    pub(super) fn bevy(&mut self, hold: &Hold) -> String {
        let name = self.function("hold", hold.name());
        let mut text = "/// Keep `bent` for each character, so that a wrist without keys is bent once.\n".to_owned();
        text += "#[allow(unused_variables)]\n";
        _ = writeln!(
            text,
            "fn {name}(bone: &mut dyn FnMut(&str, Option<Quat>) -> Transform, bent: &mut Quat, two_handed: bool) {{"
        );
        let [fingers, off_fingers] = hold.fingers().map(|bones| {
            let set = |posed: &Posed| {
                format!("    bone({:?}, Some({}));\n", self.bone(hold, posed.bone), self.rotation(hold, posed.rotation))
            };
            bones.iter().map(set).collect::<String>()
        });
        text += &fingers;
        if let Some(Posed { bone, rotation }) = hold.wrist() {
            let [bone, rotation] = [self.bone(hold, bone), self.rotation(hold, rotation)];
            _ = writeln!(text, "    let wrist = bone({bone:?}, None).rotation;\n    if wrist != *bent {{");
            _ = writeln!(text, "        *bent = bone({bone:?}, Some(wrist * {rotation})).rotation;\n    }}");
        }
        let Some(Reach { chain, end, main, target, turn }) = hold.reach() else { return text + "}\n" };
        // Places are in the bone that both arms hang from.
        let asset = hold.scene.asset();
        let path = |bone: NodeId| {
            let below_fork = asset
                .lineage(bone)
                .take_while(|&above| !asset.is_within(main, above) || !asset.is_within(chain[2], above));
            let mut names: Vec<String> = below_fork.map(|above| self.bone(hold, above)).collect();
            names.reverse();
            format!("&{names:?}")
        };
        let [shoulder, elbow, hand] = chain.map(path);
        let [end, target] = [self.place(hold, chain[2], end), self.place(hold, main, target)];
        let main = path(main);
        text += &format!(
            "    if !two_handed {{
        return;
    }}
{off_fingers}    // Turns the last bone of a path, and gives its transform in the bone that the arms hang from.
    let mut turn = |path: &[&str], by: Quat| {{
        let name = path[path.len() - 1];
        let own = path.iter().fold(Transform::IDENTITY, |above, name| above.mul_transform(bone(name, None)));
        let local = bone(name, None).rotation * own.rotation.inverse() * by * own.rotation;
        if by != Quat::IDENTITY {{
            bone(name, Some(local.normalize()));
        }}
        Transform {{ rotation: by * own.rotation, ..own }}
    }};
    let shoulder: &[&str] = {shoulder};
    let elbow: &[&str] = {elbow};
    let hand: &[&str] = {hand};
    let main = turn({main}, Quat::IDENTITY);
    let palm = {end};
    let top = turn(shoulder, Quat::IDENTITY).translation;
    let wanted = main.transform_point({target}) - top;
    let upper = turn(elbow, Quat::IDENTITY).translation - top;
    let lower = turn(hand, Quat::IDENTITY).transform_point(palm) - top - upper;
    let cosine = (wanted.length_squared() - upper.length_squared() - lower.length_squared()) / (2.0 * upper.length() * lower.length());
    let hinge = upper.cross(lower).normalize_or(upper.normalize().any_orthonormal_vector());
    turn(elbow, Quat::from_axis_angle(hinge, cosine.clamp(-1.0, 1.0).acos() - upper.angle_between(lower)));
    let reached = turn(hand, Quat::IDENTITY).transform_point(palm) - top;
    turn(shoulder, Quat::from_rotation_arc(reached.normalize(), wanted.normalize()));
"
        );
        if let Some(turn) = turn.map(|turn| self.rotation(hold, turn)) {
            text += "    let now = turn(hand, Quat::IDENTITY).rotation;\n";
            _ = writeln!(text, "    turn(hand, main.rotation * {turn} * now.inverse());");
        }
        text + "}\n"
    }
}
