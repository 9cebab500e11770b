//! What an engine needs of a prop besides its offset: its points, the off hand's target, and the fingers' pose.

use glam::{Affine3A, Quat, Vec3};
use serde_json::{Map, Value, json};

use super::engine::{Offset, short};
use crate::asset::NodeId;
use crate::base::math::{Transform, inverse, nearest_rotation};
use crate::scene::{Frame, PropId, Scene};

/// A place that rides on the prop. Its frame has no scale.
pub(super) struct Marker {
    /// The prop's name and the place's.
    pub name: String,
    world: Affine3A,
}

/// A bone with a rotation in its parent, or a turn about its own axes.
pub(super) struct Posed {
    pub bone: NodeId,
    pub rotation: Quat,
}

/// The off hand, for a plain solver of two bones.
pub(super) struct Reach {
    /// The shoulder, the elbow and the hand.
    pub chain: [NodeId; 3],
    /// The point of the hand that is brought to the target.
    pub end: Vec3,
    /// The bone that holds the prop, with the target and the hand's rotation in it.
    pub main: NodeId,
    pub target: Vec3,
    pub turn: Option<Quat>,
}

pub(super) struct Hold<'a> {
    pub scene: &'a Scene,
    pub frame: &'a Frame,
    pub prop: PropId,
}

impl<'a> Hold<'a> {
    pub fn new(scene: &'a Scene, frame: &'a Frame, prop: PropId) -> Self {
        Self { scene, frame, prop }
    }

    pub fn name(&self) -> &'a str {
        &self.scene.props[self.prop].name
    }

    /// The turn that is added to the main hand's animation.
    pub fn wrist(&self) -> Option<Posed> {
        let (bone, bend) = self.scene.props[self.prop].wrist_bend?;
        let rest = self.scene.asset().nodes[bone].rest;
        let posed = self.posed(&[(bone, rest), (bone, Transform { rotation: rest.rotation * bend, ..rest })]);
        Some(Posed { bone: posed[0].bone, rotation: posed[0].rotation.conjugate() * posed[1].rotation })
    }

    pub fn reach(&self) -> Option<Reach> {
        let off = self.scene.props[self.prop].off_hand.as_ref().filter(|off| off.weight > 0.0)?;
        let (hand, wanted) = self.off_hand_target()?;
        let is_turned = off.rotation.is_some() && off.hand != off.chain[1];
        let now = self.frame.nodes()[hand];
        let palm = if is_turned { now.translation } else { self.frame.sockets[off.socket].world.translation };
        let main = self.frame.sockets[self.frame.props[self.prop].socket].bone;
        let target = wanted.translation + if is_turned { Default::default() } else { palm - now.translation };
        Some(Reach {
            chain: [self.acting(off.chain[0]), self.acting(off.chain[1]), hand],
            end: inverse(now)?.transform_point3a(palm).into(),
            main,
            target: inverse(self.frame.nodes()[main])?.transform_point3a(target).into(),
            turn: is_turned.then(|| self.on_bone(wanted).rotation),
        })
    }

    /// The bone that does this one's job in the frame.
    pub fn acting(&self, bone: NodeId) -> NodeId {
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
    pub fn fingers(&self) -> [Vec<Posed>; 2] {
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
}
