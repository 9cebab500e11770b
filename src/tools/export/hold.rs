//! What an engine needs of a prop besides its offset: its points, the off hand's target, and the fingers' pose.

use std::fmt::Write;

use glam::{Affine3A, Quat, Vec3};
use serde_json::{Map, Value, json};

use super::engine::{Offset, short};
use super::snippets::{self, Case, quaternion, quoted};
use super::{Engine, bone_names};
use crate::asset::NodeId;
use crate::base::math::{Transform, inverse, nearest_rotation};
use crate::scene::{Frame, PropId, Scene};

/// A place that rides on the prop. Its frame has no scale.
pub(super) struct Marker {
    /// The prop's name and the place's.
    pub name: String,
    world: Affine3A,
}

/// A bone with the local rotation that replaces its animation.
struct Posed {
    bone: NodeId,
    rotation: Quat,
}

pub(super) struct Hold<'a> {
    scene: &'a Scene,
    frame: &'a Frame,
    prop: PropId,
}

impl<'a> Hold<'a> {
    pub fn new(scene: &'a Scene, frame: &'a Frame, prop: PropId) -> Self {
        Self { scene, frame, prop }
    }

    /// The bone that does this one's job in the frame.
    fn acting(&self, bone: NodeId) -> NodeId {
        if self.frame.moment.mirror { self.scene.mirror().partner(bone).unwrap_or(bone) } else { bone }
    }

    /// The off hand's bone, and where in the world that bone belongs. If the hand is not turned, only the place counts.
    fn off_hand_target(&self) -> Option<(NodeId, Affine3A)> {
        let prop = &self.scene.props[self.prop];
        let off = prop.off_hand.as_ref()?;
        let placed = &self.frame.props[self.prop];
        let socket = &self.frame.sockets[off.socket];
        let turned = off.rotation.map(|rotation| prop.off_hand_axes(placed, rotation));
        let rigid = |axes: Affine3A, place: Vec3| {
            Affine3A::from_rotation_translation(nearest_rotation(axes.matrix3).unwrap_or_default(), place)
        };
        let wanted =
            rigid(turned.unwrap_or(socket.world), placed.world.transform_point3(prop.as_seen(placed, off.point)));
        let hand = self.acting(off.hand);
        let now = rigid(socket.world, socket.world.translation.into());
        Some((hand, wanted * now.inverse() * rigid(self.frame.nodes()[hand], self.frame.world.position(hand))))
    }

    fn points(&self) -> impl Iterator<Item = (&'a str, Affine3A)> {
        let world = self.frame.props[self.prop].world;
        self.scene.props[self.prop]
            .points
            .iter()
            .map(move |point| (point.name.as_str(), point.as_socket_at_rest(world)))
    }

    /// The points, and then the off hand's target.
    pub fn markers(&self) -> Vec<Marker> {
        let target = self.off_hand_target().map(|(_, world)| ("off_hand", world));
        let prop = &self.scene.props[self.prop].name;
        self.points().chain(target).map(|(name, world)| Marker { name: format!("{prop}_{name}"), world }).collect()
    }

    /// A frame of the world in that of the prop's bone.
    fn on_bone(&self, world: Affine3A) -> Transform {
        let bone = self.frame.sockets[self.frame.props[self.prop].socket].bone;
        Transform::from_affine(inverse(self.frame.nodes()[bone]).unwrap_or_default() * world)
    }

    /// A marker as if it were a prop of its own on the same bone.
    pub fn offset<'m>(&self, marker: &'m Marker, of_prop: &Offset) -> Offset<'m> {
        let Offset { is_joint, unit, .. } = *of_prop;
        Offset { prop: &marker.name, bone: of_prop.bone.clone(), local: self.on_bone(marker.world), is_joint, unit }
    }

    fn posed(&self, grip: &[(NodeId, Transform)]) -> Vec<Posed> {
        let posed = |&(bone, local): &(NodeId, Transform)| {
            let mirrored = self.frame.moment.mirror.then(|| self.scene.mirror().mirror_local(bone, local)).flatten();
            Posed { bone: self.acting(bone), rotation: mirrored.unwrap_or(local).rotation }
        };
        grip.iter().map(posed).collect()
    }

    /// The fingers of the main hand, and those of the off hand.
    fn fingers(&self) -> [Vec<Posed>; 2] {
        let prop = &self.scene.props[self.prop];
        [self.posed(&prop.grip), prop.off_hand.as_ref().map_or(Vec::new(), |off| self.posed(&off.grip))]
    }

    /// The keys that go beside the offset's. Places are in the prop's model.
    pub fn as_json(&self) -> Map<String, Value> {
        let asset = self.scene.asset();
        let prop = &self.scene.props[self.prop];
        let prop_from_world = inverse(self.frame.props[self.prop].world).unwrap_or_default();
        let place = |world: Affine3A| {
            let Transform { translation, rotation, .. } = Transform::from_affine(prop_from_world * world);
            json!({ "translation": short(&translation.to_array()), "rotation": short(&rotation.to_array()) })
        };
        let [fingers, off_fingers] = self.fingers().map(|bones| -> Map<String, Value> {
            bones
                .iter()
                .map(|posed| (asset.label(posed.bone).to_owned(), json!(short(&posed.rotation.to_array()))))
                .collect()
        });
        let mut keys = Map::new();
        if !prop.points.is_empty() {
            keys.insert("points".into(), self.points().map(|(name, world)| (name, place(world))).collect());
        }
        if !fingers.is_empty() {
            keys.insert("fingers".into(), fingers.into());
        }
        if let Some(degrees) = self.scene.written(self.prop).wrist_bend {
            keys.insert("wrist_bend".into(), degrees.into());
        }
        if let Some(((hand, world), off)) = self.off_hand_target().zip(prop.off_hand.as_ref()) {
            let clips = self.scene.two_handed_clips(self.prop).into_iter();
            let mut target = place(world);
            target["bone"] = asset.label(hand).into();
            target["chain"] = off.chain.iter().map(|&bone| asset.label(self.acting(bone))).collect();
            target["clips"] = clips.map(|clip| self.scene.clips[clip].name.as_str()).collect();
            target["fingers"] = off_fingers.into();
            keys.insert("off_hand".into(), target);
        }
        keys
    }

    /// Functions that close the fingers. Unreal has no text for a pose.
    pub fn finger_functions(&self, engine: Engine, is_fbx: bool, taken: &mut Vec<String>) -> String {
        let asset = self.scene.asset();
        let prop = &self.scene.props[self.prop].name;
        let mut text = String::new();
        for (bones, hand) in self.fingers().iter().zip(["", " off hand"]).filter(|(bones, _)| !bones.is_empty()) {
            let mut lines = String::new();
            for posed in bones {
                let bone = bone_names::in_engine(asset, posed.bone, engine, is_fbx);
                let reversal = if asset.is_vrm_0 { Vec3::new(-1.0, -1.0, 1.0) } else { Vec3::new(1.0, -1.0, -1.0) };
                let for_unity = quaternion(Quat::from_vec4((reversal * posed.rotation.xyz()).extend(posed.rotation.w)));
                let numbers = quaternion(posed.rotation);
                let floats = numbers.iter().map(|it| if it.contains('.') { it.clone() } else { format!("{it}.0") });
                let [name, plain, floats] = [quoted(&bone), numbers.join(", "), floats.collect::<Vec<_>>().join(", ")];
                _ = match engine {
                    Engine::Godot => writeln!(
                        lines,
                        "\tskeleton.set_bone_pose_rotation(skeleton.find_bone({name}), Quaternion({plain}))"
                    ),
                    Engine::Unity => writeln!(
                        lines,
                        "    System.Array.Find(nodes, node => node.name == {name}).localRotation = new Quaternion({}f);",
                        for_unity.join("f, ")
                    ),
                    Engine::Bevy => writeln!(lines, "        {bone:?} => Some(Quat::from_xyzw({floats})),"),
                    Engine::Three => writeln!(lines, "  character.getObjectByName({name}).quaternion.set({plain});"),
                    Engine::Babylon => {
                        writeln!(lines, "  find({name}).rotationQuaternion = new BABYLON.Quaternion({plain});")
                    }
                    Engine::Unreal | Engine::Json => return String::new(),
                };
            }
            let mut name = |case| snippets::function_name("grip", &format!("{prop}{hand}"), case, taken);
            const WHEN: &str = "Call this in every frame, after the animation.";
            _ = match engine {
                Engine::Godot => {
                    write!(text, "\n# {WHEN}\nfunc {}(skeleton: Skeleton3D) -> void:\n{lines}", name(Case::Snake))
                }
                Engine::Unity => write!(
                    text,
                    "\n// {WHEN}\nstatic void {}(Transform character)\n{{\n    \
                     var nodes = character.GetComponentsInChildren<Transform>(true);\n{lines}}}\n",
                    name(Case::Pascal)
                ),
                Engine::Bevy => write!(
                    text,
                    "\n/// The rotation to give a bone in every frame, after the animation.\n\
                     fn {}(bone: &Name) -> Option<Quat> {{\n    match bone.as_str() {{\n{lines}        _ => None,\n    }}\n}}\n",
                    name(Case::Snake)
                ),
                Engine::Three => write!(text, "\n// {WHEN}\nfunction {}(character) {{\n{lines}}}\n", name(Case::Camel)),
                Engine::Babylon => write!(
                    text,
                    "\n// {WHEN}\nfunction {}(character) {{\n  \
                     const find = (name) => character.getChildTransformNodes(false, (node) => node.name === name)[0];\n{lines}}}\n",
                    name(Case::Camel)
                ),
                Engine::Unreal | Engine::Json => Ok(()),
            };
        }
        text
    }
}
