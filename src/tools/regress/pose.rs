//! A pose as a reference keeps it.

use std::fmt::{self, Write};

use glam::{DQuat, DVec3, EulerRot};
use indexmap::IndexMap;
use serde::Deserialize;
use toml_edit::Key;

use crate::asset::NodeId;
use crate::base::math::Transform;
use crate::scene::clips::generator::FirstPersonView;
use crate::scene::{Frame, Point, PropId, Scene};

/// The largest number that a TOML file of ours may hold.
const LARGEST: f64 = 1e9;

/// Where everything is at one moment, in the world.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Pose {
    pub clip: Option<String>,
    pub time: f64,
    pub mirror: bool,
    /// The first-person camera, if the shot looks through it.
    pub eye: Option<Eye>,
    pub bones: IndexMap<String, Place>,
    pub sockets: IndexMap<String, Place>,
    pub props: IndexMap<String, Place>,
    /// By `prop.point`.
    pub points: IndexMap<String, Place>,
    /// The nodes of the props whose own parts move, by `prop/node`.
    pub parts: IndexMap<String, Place>,
    /// The weights that are not zero, by `mesh/channel`.
    pub morphs: IndexMap<String, f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(super) struct Eye {
    pub place: Place,
    /// In degrees.
    pub fov: f64,
    /// In millimetres.
    pub near: f64,
}

/// A position in millimetres, angles in degrees, and a scale.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub(super) struct Place {
    pub position: DVec3,
    angles: DVec3,
    pub scale: DVec3,
}

impl TryFrom<Vec<f64>> for Place {
    type Error = &'static str;

    fn try_from(numbers: Vec<f64>) -> Result<Self, Self::Error> {
        let (position, angles, scale) = match *numbers.as_chunks().0 {
            [position, angles] if numbers.len() == 6 => (position, angles, [1.0; 3]),
            [position, angles, scale] if numbers.len() == 9 => (position, angles, scale),
            _ => return Err("a place has 6 or 9 numbers"),
        };
        Ok(Self { position: position.into(), angles: angles.into(), scale: scale.into() })
    }
}

pub(super) fn rounded(number: f64, decimals: i32) -> f64 {
    let unit = 10_f64.powi(decimals);
    if number.is_nan() { LARGEST } else { ((number * unit).round() / unit).clamp(-LARGEST, LARGEST) + 0.0 }
}

impl Place {
    /// Rounded as in the text, so that an unchanged pose is equal to its reference.
    fn of(world: glam::Affine3A) -> Self {
        let Transform { translation, rotation, scale } = Transform::from_affine(world);
        let (z, y, x) = rotation.as_dquat().normalize().to_euler(EulerRot::ZYX);
        let angle = |radians: f64| Some(rounded(radians.to_degrees(), 3)).filter(|&angle| angle > -180.0);
        let decimals = |scale: f64| (3.0 - scale.abs().log10().round()).clamp(0.0, 12.0) as i32;
        Self {
            position: translation.as_dvec3().map(|metres| rounded(metres * 1000.0, 2)),
            angles: DVec3::new(x, y, z).map(|radians| angle(radians).unwrap_or(180.0)),
            scale: scale.as_dvec3().map(|scale| rounded(scale, decimals(scale) + 1)),
        }
    }

    pub fn rotation(&self) -> DQuat {
        let angles = self.angles.map(f64::to_radians);
        DQuat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts =
            [self.position, self.angles].into_iter().chain(Some(self.scale).filter(|&scale| scale != DVec3::ONE));
        let parts: Vec<String> = parts.map(|part| format!("{}, {}, {}", part.x, part.y, part.z)).collect();
        write!(f, "[{}]", parts.join(",  "))
    }
}

/// Whether a pose has a place for a node. Where a skinned or hidden mesh's own node lies changes nothing.
pub(super) fn is_recorded(scene: &Scene, node: NodeId) -> bool {
    let asset = scene.asset();
    let own = &asset.nodes[node];
    let is_idle_mesh = own.mesh.is_some() && (own.skin.is_some() || !own.visible || scene.hidden[node]);
    !own.helper && (own.joint || !is_idle_mesh || !asset.children[node].is_empty())
}

/// The nodes of a prop that a pose has a place for, parents first: all of one that has clips or moving parts.
pub(super) fn recorded_parts(scene: &Scene, prop: PropId) -> impl Iterator<Item = NodeId> {
    let asset = &scene.props[prop].model.asset;
    let can_move = !asset.clips.is_empty() || scene.moves_parts_of(prop);
    asset.order.iter().copied().filter(move |_| can_move)
}

pub(super) fn part_name(scene: &Scene, prop: PropId, node: NodeId) -> String {
    let prop = &scene.props[prop];
    format!("{}/{}", prop.name, prop.model.asset.label(node))
}

/// The morph channels of the meshes that are shown, by `mesh/channel`, with their places among a pose's weights.
pub(super) fn shown_morphs(scene: &Scene) -> IndexMap<String, usize> {
    let asset = scene.asset();
    let mut morphs = IndexMap::new();
    for (node, mesh) in asset.mesh_nodes().filter(|&(node, _)| !scene.hidden[node]) {
        for (channel, place) in mesh.channels.iter().zip(asset.weight_range(node)) {
            morphs.insert(format!("{}/{}", asset.label(node), channel.name), place);
        }
    }
    morphs
}

impl Pose {
    pub fn of(scene: &Scene, frame: &Frame, view: Option<FirstPersonView>) -> Self {
        let asset = scene.asset();
        let clip = frame.moment.clip_id().map(|clip| &scene.clips[clip]);
        let bone = |node: NodeId| (asset.label(node).to_owned(), Place::of(frame.nodes()[node]));
        let sockets = scene.socket_ids().filter(|&socket| !scene.is_idle_holster(socket, frame.moment.clip_id()));
        let sockets = sockets.map(|socket| (&scene.sockets[socket], &frame.sockets[socket]));
        let props = scene.prop_ids().filter(|&prop| frame.props[prop].shown);
        let points = |prop: PropId| {
            let place = move |point: &Point| (point.path.clone(), Place::of(point.as_socket(frame, prop)));
            scene.props[prop].points.iter().map(place)
        };
        let parts = |prop: PropId| {
            let world = move |node: NodeId| frame.props[prop].world * frame.prop_poses[prop].world.nodes[node];
            recorded_parts(scene, prop).map(move |node| (part_name(scene, prop, node), Place::of(world(node))))
        };
        let weight = |(name, place): (String, usize)| (name, rounded(frame.pose.weights[place].into(), 4));
        Self {
            clip: clip.map(|clip| clip.name.clone()),
            time: rounded(frame.moment.time.min(clip.map_or(0.0, |clip| clip.duration)), 5),
            mirror: frame.moment.mirror,
            eye: view.map(|view| Eye {
                place: Place::of(view.world_from_eye),
                fov: rounded(view.fov.into(), 3),
                near: rounded(f64::from(view.near) * 1000.0, 2),
            }),
            bones: asset.order.iter().copied().filter(|&node| is_recorded(scene, node)).map(bone).collect(),
            sockets: sockets.map(|(socket, placed)| (socket.name.clone(), Place::of(placed.world))).collect(),
            points: props.clone().flat_map(points).collect(),
            parts: props.clone().flat_map(parts).collect(),
            props: props.map(|prop| (scene.props[prop].name.clone(), Place::of(frame.props[prop].world))).collect(),
            morphs: shown_morphs(scene).into_iter().map(weight).filter(|&(_, weight)| weight != 0.0).collect(),
        }
    }
}

/// Writes a table, unless it is empty.
pub(super) fn section<'a>(
    f: &mut impl Write,
    title: &str,
    rows: impl IntoIterator<Item = (&'a String, impl fmt::Display)>,
) -> fmt::Result {
    for (index, (name, value)) in rows.into_iter().enumerate() {
        if index == 0 {
            writeln!(f, "\n[{title}]")?;
        }
        writeln!(f, "{} = {value}", Key::new(name))?;
    }
    Ok(())
}
