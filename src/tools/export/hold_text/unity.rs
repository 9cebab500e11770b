//! The C# that holds a prop in Unity.

use std::fmt::Write;

use super::writer::{Grips, Writer};
use crate::asset::NodeId;
use crate::tools::export::hold::{Hold, Posed, Reach};
use crate::tools::export::snippets::quoted;

impl Writer {
    pub(super) fn unity(&mut self, hold: &Hold, [grip, off_grip]: &Grips) -> String {
        let name = self.function("hold", hold.name());
        let find =
            |bone: NodeId| format!("System.Array.Find(nodes, node => node.name == {})", quoted(&self.bone(hold, bone)));
        let mut text =
            format!("static void {name}(Transform character, ref Quaternion bent, bool twoHanded = true)\n{{\n");
        text += "    var nodes = character.GetComponentsInChildren<Transform>(true);\n";
        text.extend(grip.iter().map(|grip| format!("    {grip}(character);\n")));
        if let Some(Posed { bone, rotation }) = hold.wrist() {
            _ = writeln!(text, "    var wrist = {};", find(bone));
            _ = writeln!(
                text,
                "    if (wrist.localRotation != bent) wrist.localRotation *= {};",
                self.rotation(hold, rotation)
            );
            text += "    bent = wrist.localRotation;\n";
        }
        text += "    if (!twoHanded) return;\n";
        text.extend(off_grip.iter().map(|grip| format!("    {grip}(character);\n")));
        let Some(Reach { chain, end, main, target, turn }) = hold.reach() else { return text + "}\n" };
        let [shoulder, elbow, hand] = chain.map(find);
        let [end, target] = [self.place(hold, chain[2], end), self.place(hold, main, target)];
        let main = find(main);
        text += &format!(
            "    var shoulder = {shoulder};
    var elbow = {elbow};
    var hand = {hand};
    var main = {main};
    var palm = {end};
    var wanted = main.TransformPoint({target}) - shoulder.position;
    var upper = elbow.position - shoulder.position;
    var lower = hand.TransformPoint(palm) - elbow.position;
    var cosine = (wanted.sqrMagnitude - upper.sqrMagnitude - lower.sqrMagnitude) / (2f * upper.magnitude * lower.magnitude);
    var hinge = Vector3.Cross(upper.normalized, lower.normalized + character.forward * 0.0001f);
    var angle = Mathf.Acos(Mathf.Clamp(cosine, -1f, 1f)) * Mathf.Rad2Deg - Vector3.Angle(upper, lower);
    elbow.rotation = Quaternion.AngleAxis(angle, hinge) * elbow.rotation;
    shoulder.rotation = Quaternion.FromToRotation(hand.TransformPoint(palm) - shoulder.position, wanted) * shoulder.rotation;
"
        );
        text.extend(turn.map(|turn| format!("    hand.rotation = main.rotation * {};\n", self.rotation(hold, turn))));
        text + "}\n"
    }
}
