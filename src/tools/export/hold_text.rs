//! Each engine's text that holds a prop: the fingers, the wrist and the off hand, and what only baked clips can do.

use std::fmt::Write;

use glam::{EulerRot, Quat, Vec3};
use rayon::prelude::*;

use super::hold::{Hold, Posed, Reach};
use super::holding::Holding;
use super::snippets::{Case, degrees, function_name, lengths, quaternion, quoted};
use super::stances::{MATCHING, Stances};
use super::{Engine, bone_names};
use crate::asset::NodeId;
use crate::base::diagnostic::listing;
use crate::scene::ClipId;

const WHEN: &str = "Call this in every frame, after the animation.";

/// Writes the texts of all props for one engine.
pub(super) struct Writer {
    engine: Engine,
    is_fbx: bool,
    /// The exported clips.
    clips: Vec<ClipId>,
    /// The names of the functions so far.
    pub taken: Vec<String>,
    /// Which of the parts of the shared JavaScript are called.
    needs: Needs,
}

#[derive(Clone, Copy, Default)]
struct Needs {
    hold: bool,
    arms: bool,
}

/// The names of the functions that close the main hand and the off hand.
type Grips = [Option<String>; 2];

impl Writer {
    pub fn new(engine: Engine, is_fbx: bool, clips: Vec<ClipId>) -> Self {
        Self { engine, is_fbx, clips, taken: Vec::new(), needs: Needs::default() }
    }

    /// `hold` is of a scene in which the prop is equipped.
    pub fn prop(&mut self, hold: &Hold) -> String {
        let is_script = matches!(self.engine, Engine::Three | Engine::Babylon);
        let stances = match is_script {
            true => Stances::new(hold.scene, hold.prop, &self.clips, hold.frame.moment.mirror),
            false => Stances::default(),
        };
        let remarks = self.remarks(hold, &stances);
        let (mut text, grips) = self.grips(hold);
        let has_work = hold.wrist().is_some() || hold.reach().is_some() || grips[0].is_some();
        let comment = |marker: &str, first: &str| {
            let lines = [first].into_iter().chain(remarks.iter().map(String::as_str));
            lines.map(|line| format!("{marker} {}\n", plain(line))).collect::<String>()
        };
        text += &match self.engine {
            Engine::Three | Engine::Babylon => format!("\n{}{}", comment("//", WHEN), self.script(hold, &stances)),
            _ if !has_work && remarks.is_empty() => String::new(),
            Engine::Godot => {
                let when = "Call this from `_process_modification` of a SkeletonModifier3D, so that it is undone after each frame.";
                format!("\n{}{}", comment("#", when), self.godot(hold, &grips))
            }
            Engine::Unity => {
                let when = "Call this in LateUpdate. Keep `bent` for each character, so that a wrist without keys is bent once.";
                format!("\n{}{}", comment("//", when), self.unity(hold, &grips))
            }
            Engine::Bevy => {
                let when = format!(
                    "{WHEN} `bone` gives a bone's local transform, after it has set the rotation if there is one."
                );
                format!("\n{}{}", comment("///", &when), self.bevy(hold))
            }
            Engine::Unreal => {
                let what =
                    format!("To hold {}, in the animation blueprint. This part is not pasted.", quoted(hold.name()));
                format!("\n{}{}", comment("//", &what), self.unreal(hold))
            }
            Engine::Json => String::new(),
        };
        text
    }

    /// What the functions of [`Writer::prop`] share.
    pub fn shared(&self) -> String {
        if !self.needs.hold {
            return String::new();
        }
        let arms = if self.needs.arms { include_str!("text/hold_arms.js") } else { "" };
        let text = include_str!("text/hold.js").replace("\r\n", "\n");
        format!(
            "\n{}",
            text.replace("  /*stances*/\n", include_str!("text/hold_stances.js")).replace("  /*arms*/\n", arms)
        )
    }

    fn bone(&self, hold: &Hold, bone: NodeId) -> String {
        bone_names::in_engine(hold.scene.asset(), bone, self.engine, self.is_fbx)
    }

    fn function(&mut self, verb: &str, subject: &str) -> String {
        let case = match self.engine {
            Engine::Godot | Engine::Bevy => Case::Snake,
            Engine::Unity => Case::Pascal,
            _ => Case::Camel,
        };
        function_name(verb, subject, case, &mut self.taken)
    }

    /// When the off hand is wanted, and where the text falls short of the viewer.
    fn remarks(&self, hold: &Hold, stances: &Stances) -> Vec<String> {
        const NAMED: usize = 6;
        let Hold { scene, prop: id, .. } = *hold;
        let prop = &scene.props[id];
        let names = |clips: &[ClipId]| listing(clips.iter().map(|&clip| &scene.clips[clip].name), NAMED);
        let among = |test: &(dyn Fn(ClipId) -> bool + Sync)| {
            self.clips.par_iter().copied().filter(|&clip| test(clip)).collect::<Vec<_>>()
        };
        let mut remarks = Vec::new();
        let two_handed = among(&|clip| !scene.off_hand_ranges(id, clip).is_empty());
        if prop.off_hand.is_some() && two_handed.len() < self.clips.len() {
            let clips = if two_handed.is_empty() { "none of the clips".to_owned() } else { names(&two_handed) };
            remarks.push(format!("The viewer has the off hand on it in {clips}; switch that off in the others."));
        }
        if !stances.matched.is_empty() {
            let within = MATCHING.to_degrees().round();
            remarks.push(format!(
                "It is raised as in the viewer, to {within}° for each bone, in {}.",
                names(&stances.matched)
            ));
        }
        let mut baked = Vec::new();
        let corrected = among(&|clip| scene.is_wielded_in(id, clip) && !stances.matched.contains(&clip));
        baked.extend(
            (!corrected.is_empty()).then(|| format!("aiming, carrying and clearance in {}", names(&corrected))),
        );
        let moved = among(&|clip| !prop.moves.of(Some(clip)).is_empty());
        baked.extend((!moved.is_empty()).then(|| format!("moves between sockets in {}", names(&moved))));
        if !matches!(self.engine, Engine::Three | Engine::Babylon)
            && let Some(off) = &prop.off_hand
        {
            baked.extend(off.sliding.map(|_| "slide and elbow of the off hand".to_owned()));
            baked.extend(prop.shouldering.map(|_| "stock at the shoulder".to_owned()));
            baked.extend((off.weight < 1.0).then(|| "weight of the off hand".to_owned()));
        }
        for what in baked {
            remarks.push(format!("Only baked clips match the viewer's {what}: see `export --each-prop`."));
        }
        remarks
    }

    /// The functions that close the fingers. Unreal has no text for a pose.
    fn grips(&mut self, hold: &Hold) -> (String, Grips) {
        let mut text = String::new();
        let mut names = Grips::default();
        for ((bones, hand), slot) in hold.fingers().iter().zip(["", " off hand"]).zip(&mut names) {
            if bones.is_empty() || matches!(self.engine, Engine::Unreal | Engine::Json) {
                continue;
            }
            let lines: String = bones.iter().map(|posed| self.finger(hold, posed)).collect();
            let name = self.function("grip", &format!("{}{hand}", hold.name()));
            text += &match self.engine {
                Engine::Godot => format!("\n# {WHEN}\nfunc {name}(skeleton: Skeleton3D) -> void:\n{lines}"),
                Engine::Unity => format!(
                    "\n// {WHEN}\nstatic void {name}(Transform character)\n{{\n    \
                     var nodes = character.GetComponentsInChildren<Transform>(true);\n{lines}}}\n"
                ),
                Engine::Bevy => format!(
                    "\n/// The rotation to give a bone in every frame, after the animation.\n\
                     fn {name}(bone: &Name) -> Option<Quat> {{\n    match bone.as_str() {{\n{lines}        _ => None,\n    }}\n}}\n"
                ),
                Engine::Babylon => format!(
                    "\n// {WHEN}\nfunction {name}(character) {{\n  \
                     const find = (name) => character.getChildTransformNodes(false, (node) => node.name === name)[0];\n{lines}}}\n"
                ),
                _ => format!("\n// {WHEN}\nfunction {name}(character) {{\n{lines}}}\n"),
            };
            *slot = Some(name);
        }
        (text, names)
    }

    fn finger(&self, hold: &Hold, posed: &Posed) -> String {
        let bone = self.bone(hold, posed.bone);
        let name = quoted(&bone);
        let rotation = self.rotation(hold, posed.rotation);
        match self.engine {
            Engine::Godot => format!("\tskeleton.set_bone_pose_rotation(skeleton.find_bone({name}), {rotation})\n"),
            Engine::Unity => {
                format!("    System.Array.Find(nodes, node => node.name == {name}).localRotation = {rotation};\n")
            }
            Engine::Bevy => format!("        {bone:?} => Some({rotation}),\n"),
            Engine::Babylon => format!("  find({name}).rotationQuaternion = new BABYLON.Quaternion({rotation});\n"),
            _ => format!("  character.getObjectByName({name}).quaternion.set({rotation});\n"),
        }
    }

    /// What Unity's importers multiply a position by.
    fn unity_axes(hold: &Hold) -> Vec3 {
        if hold.scene.asset().is_vrm_0 { Vec3::new(1.0, 1.0, -1.0) } else { Vec3::new(-1.0, 1.0, 1.0) }
    }

    /// A rotation in the engine's language and axes.
    fn rotation(&self, hold: &Hold, rotation: Quat) -> String {
        let for_unity = Quat::from_vec4((-Self::unity_axes(hold) * rotation.xyz()).extend(rotation.w));
        match self.engine {
            Engine::Godot => format!("Quaternion({})", quaternion(rotation).join(", ")),
            Engine::Unity => format!("new Quaternion({}f)", quaternion(for_unity).join("f, ")),
            Engine::Bevy => format!("Quat::from_xyzw({})", floats(quaternion(rotation))),
            _ => quaternion(rotation).join(", "),
        }
    }

    /// A place in a bone, likewise.
    fn place(&self, hold: &Hold, bone: NodeId, place: Vec3) -> String {
        let unit = hold.frame.nodes()[bone].x_axis.length().max(1e-9);
        match self.engine {
            Engine::Unity => format!("new Vector3({}f)", lengths(place * Self::unity_axes(hold), unit).join("f, ")),
            Engine::Bevy => format!("Vec3::new({})", floats(lengths(place, unit))),
            _ => format!("Vector3({})", lengths(place, unit).join(", ")),
        }
    }

    fn script(&mut self, hold: &Hold, stances: &Stances) -> String {
        let json = Holding { hold, stances, name: &|bone| self.bone(hold, bone) }.as_json();
        self.needs.hold = true;
        self.needs.arms |= json.get("offHand").is_some();
        let mut text =
            format!("function {}(character, prop, twoHanded = true) {{\n", self.function("hold", hold.name()));
        text += "  const hold = {\n";
        for (key, value) in json.as_object().into_iter().flatten() {
            // `<` could end the script element that the text is pasted into.
            _ = writeln!(text, "    {key}: {},", value.to_string().replace('<', "\\u003c"));
        }
        text + "  };\n  rigscopeHold(character, prop, hold, twoHanded);\n}\n"
    }

    fn godot(&mut self, hold: &Hold, [grip, off_grip]: &Grips) -> String {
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

    fn unity(&mut self, hold: &Hold, [grip, off_grip]: &Grips) -> String {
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

    fn bevy(&mut self, hold: &Hold) -> String {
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

    /// Its blueprints have no text, so this gives the settings of their nodes.
    fn unreal(&self, hold: &Hold) -> String {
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

/// Numbers as Rust's.
fn floats(numbers: Vec<String>) -> String {
    let float = |number: String| if number.contains('.') { number } else { number + ".0" };
    numbers.into_iter().map(float).collect::<Vec<_>>().join(", ")
}

/// Text that stays inside a comment of one line, and inside a script element.
fn plain(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '<'), "_")
}
