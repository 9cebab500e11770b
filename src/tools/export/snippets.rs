//! Offsets as each engine's code or clipboard text.

use std::f32::consts::FRAC_PI_2;

use glam::{EulerRot, Quat, Vec3};

use super::engine::Offset;
use crate::base::math::Transform;

/// GDScript. An attachment's own transform is overwritten by its bone's, so the offset goes on its child.
pub(super) fn godot(offsets: &[Offset]) -> String {
    functions(offsets, Case::Snake, |name, offset| {
        let rows = offset.local.to_affine().matrix3.transpose().to_cols_array();
        let numbers = [significant(&rows), position(offset, offset.local.translation)].concat().join(", ");
        let bone = quoted(&offset.bone);
        let (parameter, parent) = match offset.is_joint {
            true => (
                "skeleton: Skeleton3D",
                format!(
                    "\tvar attachment := BoneAttachment3D.new()\n\tskeleton.add_child(attachment)\n\
                     \tattachment.bone_name = {bone}\n\tattachment.add_child(prop)"
                ),
            ),
            false => ("character: Node3D", format!("\tcharacter.find_child({bone}, true, false).add_child(prop)")),
        };
        format!(
            "func {name}({parameter}, prop: Node3D) -> void:\n{parent}\n\
             \t# The same text serves as `transform` in a .tscn file.\n\
             \tprop.transform = str_to_var(\"Transform3D({numbers})\")\n"
        )
    })
}

/// C#. Unity's importers reverse X, except that UniVRM reverses Z in a VRM 0. The offset goes on an empty holder, since
/// the root of an imported prop often has a transform of its own.
pub(super) fn unity(offsets: &[Offset], is_vrm_0: bool) -> String {
    let reversal = if is_vrm_0 { Vec3::new(1.0, 1.0, -1.0) } else { Vec3::new(-1.0, 1.0, 1.0) };
    let advice = match is_vrm_0 {
        true => {
            "    // A prop that was not imported by UniVRM, with Z reversed, needs a half turn about Y in the holder.\n"
        }
        false => "",
    };
    functions(offsets, Case::Pascal, |name, offset| {
        let Transform { translation, rotation: q, scale } = offset.local;
        let turned = Quat::from_vec4((-reversal * q.xyz()).extend(q.w));
        let (y, x, z) = turned.as_dquat().normalize().to_euler(EulerRot::YXZ);
        let inspector = degrees([x, y, z]).join(", ");
        let translation = position(offset, translation * reversal);
        let [translation, rotation, scale] =
            [translation, quaternion(turned), significant(&scale.to_array())].map(|numbers| numbers.join("f, ") + "f");
        let bone = quoted(&offset.bone);
        format!(
            "static void {name}(Transform character, Transform prop)
{{
    var nodes = character.GetComponentsInChildren<Transform>(true);
    var holder = new GameObject(prop.name + \" holder\").transform;
    holder.SetParent(System.Array.Find(nodes, node => node.name == {bone}), false);
    holder.localPosition = new Vector3({translation});
    holder.localRotation = new Quaternion({rotation}); // in the Inspector: ({inspector})
    holder.localScale = new Vector3({scale});
{advice}    prop.SetParent(holder, false);
}}
"
        )
    })
}

/// What the skeleton tree takes from the clipboard. Unreal's glTF importer swaps Y and Z; its FBX importer reverses Y.
pub(super) fn unreal(offsets: &[Offset], is_fbx: bool) -> String {
    let mut text = format!("SocketCopyPasteBuffer\n\nNumSockets={}\n", offsets.len());
    for (index, offset) in offsets.iter().enumerate() {
        let Transform { translation: t, rotation: q, scale: s } = offset.local;
        let (location, turned) = if is_fbx {
            // That importer turns a prop's vertices from Y up to Z up, but leaves the bones' own frames as they are.
            let q = q * Quat::from_rotation_x(-FRAC_PI_2);
            (Vec3::new(t.x, -t.y, t.z), Quat::from_xyzw(-q.x, q.y, -q.z, q.w))
        } else {
            (Vec3::new(t.x, t.z, t.y), Quat::from_xyzw(-q.x, -q.z, -q.y, q.w))
        };
        let scale = Vec3::new(s.x, s.z, s.y);
        let (z, y, x) = turned.as_dquat().normalize().to_euler(EulerRot::ZYX);
        let fields = |names: [&str; 3], numbers: Vec<String>| {
            names.iter().zip(numbers).map(|(name, number)| format!("{name}={number}")).collect::<Vec<_>>().join(",")
        };
        let location = fields(["X", "Y", "Z"], lengths(location * 100.0, offset.unit / 100.0));
        let rotation = fields(["Pitch", "Yaw", "Roll"], degrees([-y, z, -x]));
        let scale = fields(["X", "Y", "Z"], significant(&scale.to_array()));
        let socket = quoted(offset.prop);
        let bone = quoted(&offset.bone);
        text += &format!(
            "
IsOnSkeleton=1
Begin Object Class=/Script/Engine.SkeletalMeshSocket Name=\"SkeletalMeshSocket_{index}\"
   SocketName={socket}
   BoneName={bone}
   RelativeLocation=({location})
   RelativeRotation=({rotation})
   RelativeScale=({scale})
End Object
"
        );
    }
    text
}

/// Rust. The prop is spawned by the caller, because that part differs between Bevy's releases.
pub(super) fn bevy(offsets: &[Offset]) -> String {
    functions(offsets, Case::Snake, |name, offset| {
        let float = |number: String| if number.contains('.') { number } else { number + ".0" };
        let [translation, rotation, scale] =
            unchanged(offset).map(|numbers| numbers.into_iter().map(float).collect::<Vec<_>>().join(", "));
        let bone = &offset.bone;
        format!(
            "/// Call this once the character has spawned. `nodes` are its named descendants.
fn {name}<'a>(commands: &mut Commands, nodes: impl IntoIterator<Item = (Entity, &'a Name)>, prop: Entity) {{
    let Some((bone, _)) = nodes.into_iter().find(|(_, name)| name.as_str() == {bone:?}) else {{ return }};
    commands.entity(bone).add_child(prop);
    commands.entity(prop).insert(Transform {{
        translation: Vec3::new({translation}),
        rotation: Quat::from_xyzw({rotation}),
        scale: Vec3::new({scale}),
    }});
}}
"
        )
    })
}

/// JavaScript.
pub(super) fn three(offsets: &[Offset]) -> String {
    functions(offsets, Case::Camel, |name, offset| {
        let [translation, rotation, scale] = unchanged(offset).map(|numbers| numbers.join(", "));
        let bone = quoted(&offset.bone);
        format!(
            "// Pass the `scene` of each loaded glTF.
function {name}(character, prop) {{
  character.getObjectByName({bone}).add(prop);
  prop.position.set({translation});
  prop.quaternion.set({rotation});
  prop.scale.set({scale});
}}
"
        )
    })
}

/// JavaScript. Babylon changes handedness in the root that it adds to a glTF. The prop lies under the character's, so
/// its own is overwritten.
pub(super) fn babylon(offsets: &[Offset]) -> String {
    functions(offsets, Case::Camel, |name, offset| {
        let [translation, rotation, scale] = unchanged(offset).map(|numbers| numbers.join(", "));
        let bone = quoted(&offset.bone);
        format!(
            "// Pass the `__root__` of each loaded glTF, which is its `meshes[0]`.
function {name}(character, prop) {{
  prop.parent = character.getChildTransformNodes(false, (node) => node.name === {bone})[0];
  prop.position.set({translation});
  prop.rotationQuaternion = new BABYLON.Quaternion({rotation});
  prop.scaling.set({scale});
}}
"
        )
    })
}

#[derive(Clone, Copy)]
pub(super) enum Case {
    Snake,
    Camel,
    Pascal,
}

/// One function for each prop.
fn functions(offsets: &[Offset], case: Case, write: impl Fn(&str, &Offset) -> String) -> String {
    let mut taken = Vec::new();
    let function = |offset: &Offset| write(&function_name("attach", offset.prop, case, &mut taken), offset);
    offsets.iter().map(function).collect::<Vec<_>>().join("\n")
}

/// A name of letters and digits alone that is not among `taken`, to which it is added.
pub(super) fn function_name(verb: &str, subject: &str, case: Case, taken: &mut Vec<String>) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    let mut name = if matches!(case, Case::Pascal) { capitalised(verb) } else { verb.to_owned() };
    for word in subject.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        name += &match case {
            Case::Snake => format!("_{}", word.to_lowercase()),
            Case::Camel | Case::Pascal => capitalised(word),
        };
    }
    let name = crate::scene::document::unique_name(&name, |name| taken.iter().any(|other| other == name));
    taken.push(name.clone());
    name
}

/// A string literal, with the escapes that GDScript, C#, JavaScript and Unreal's text have in common.
pub(super) fn quoted(name: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        // `<` could end the script element that the text is pasted into.
        _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '<') => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", name.chars().map(escape).collect::<String>())
}

/// The position, the quaternion and the scale, for an engine that has glTF's axes.
fn unchanged(offset: &Offset) -> [Vec<String>; 3] {
    let Transform { translation, rotation, scale } = offset.local;
    [position(offset, translation), quaternion(rotation), significant(&scale.to_array())]
}

fn position(offset: &Offset, position: Vec3) -> Vec<String> {
    lengths(position, offset.unit)
}

/// Lengths to a micrometre, in a unit that measures `unit` metres.
pub(super) fn lengths(vector: Vec3, unit: f32) -> Vec<String> {
    decimals(vector.to_array().map(f64::from), 6.0 + unit.log10().round())
}

pub(super) fn quaternion(rotation: Quat) -> Vec<String> {
    decimals(if rotation.w < 0.0 { -rotation } else { rotation }.to_array().map(f64::from), 6.0)
}

pub(super) fn degrees(radians: [f64; 3]) -> Vec<String> {
    decimals(radians.map(f64::to_degrees), 4.0)
}

/// Numbers with as many decimals as give the largest of them six digits.
fn significant(numbers: &[f32]) -> Vec<String> {
    let largest = numbers.iter().fold(0.0_f32, |largest, number| largest.max(number.abs()));
    decimals(numbers.iter().copied().map(f64::from), 5.0 - largest.log10().floor())
}

fn decimals(numbers: impl IntoIterator<Item = f64>, count: f32) -> Vec<String> {
    let unit = 10_f64.powi(count.clamp(0.0, 18.0) as i32);
    numbers.into_iter().map(|number| ((number * unit).round() / unit + 0.0).to_string()).collect()
}
