//! `rigscope pose`

use glam::{Affine3A, Mat4, Vec3};
use indexmap::IndexMap;
use serde::Serialize;

use super::command::{Input, Outcome};
use super::info;
use super::output::{self, HEADING, fixed, styled, table};
use crate::asset::NodeId;
use crate::base::diagnostic::{Error, Result};
use crate::base::math::{Transform, degrees_from_rotation};
use crate::scene::{Frame, PropId, Scene};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Add the morphed and skinned world position of every vertex
    #[arg(long)]
    vertices: bool,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Report<'a> {
    clip: Option<&'a str>,
    time: f64,
    mirrored: bool,
    nodes: Vec<Placed<'a>>,
    sockets: IndexMap<&'a str, Placed<'a>>,
    props: IndexMap<&'a str, Placed<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    meshes: Option<Vec<Vertices>>,
}

#[derive(Default, Serialize)]
struct Placed<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    world: [f32; 16],
    #[serde(skip_serializing_if = "Option::is_none")]
    bone: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    socket: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    visible: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    off_hand_gap: Option<f32>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    points: IndexMap<&'a str, Placed<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nodes: Vec<Placed<'a>>,
}

#[derive(Serialize)]
struct Vertices {
    node: NodeId,
    primitive: usize,
    positions: Vec<[f32; 3]>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let (scene, moment) = arguments.input.load()?;
    let frame = scene.evaluate(moment);
    if let Some(node) = scene.asset().node_ids().find(|&node| !frame.nodes()[node].is_finite()) {
        let error =
            Error::new(format!("node `{}` is scaled or moved beyond what numbers can hold", scene.asset().label(node)));
        return Err(error.in_file(&scene.model().path).with_hint("check the scales above it"));
    }
    let meshes = arguments.vertices.then(|| {
        let shown = frame.positions(&scene).filter(|(.., positions)| !positions.is_empty());
        shown
            .map(|(node, primitive, positions)| Vertices {
                node,
                primitive,
                positions: positions.iter().map(Vec3::to_array).collect(),
            })
            .collect()
    });
    if arguments.json {
        output::json(&report(&scene, &frame, meshes))?;
    } else {
        output::text(&as_text(&scene, &frame, meshes))?;
    }
    Ok(Outcome::Done)
}

fn report<'a>(scene: &'a Scene, frame: &Frame, meshes: Option<Vec<Vertices>>) -> Report<'a> {
    let at = |world: Affine3A| Placed { world: Mat4::from(world).to_cols_array(), ..Placed::default() };
    let asset = scene.asset();
    let sockets = scene.sockets.iter().zip(&frame.sockets);
    let props = PropId::enumerate(&scene.props).zip(&frame.props).zip(&frame.prop_poses);
    Report {
        clip: frame.moment.clip_id().map(|clip| scene.clips[clip].name.as_str()),
        time: frame.moment.time,
        mirrored: frame.moment.mirror,
        nodes: asset
            .nodes
            .iter()
            .zip(frame.nodes())
            .map(|(node, &world)| Placed { name: Some(&node.name), ..at(world) })
            .collect(),
        sockets: sockets
            .map(|(socket, placed)| {
                (socket.name.as_str(), Placed { bone: Some(asset.label(placed.bone)), ..at(placed.world) })
            })
            .collect(),
        props: props
            .map(|(((id, prop), placed), pose)| {
                let off_hand_gap = placed.off_hand.map(|reach| reach.gap);
                let points = prop.points.iter().map(|point| (point.name.as_str(), at(point.world(frame, id))));
                let points = points.collect();
                let own = &prop.model.asset;
                let is_rigged = !own.clips.is_empty() || !own.skins.is_empty() || scene.moves_parts_of(id);
                let nodes = own.nodes.iter().zip(&pose.world.nodes).filter(|_| is_rigged);
                let nodes = nodes.map(|(node, &world)| Placed { name: Some(&node.name), ..at(placed.world * world) });
                (
                    prop.name.as_str(),
                    Placed {
                        socket: Some(&scene.sockets[placed.socket].name),
                        visible: Some(placed.shown),
                        off_hand_gap,
                        points,
                        nodes: nodes.collect(),
                        ..at(placed.world)
                    },
                )
            })
            .collect(),
        meshes,
    }
}

fn as_text(scene: &Scene, frame: &Frame, meshes: Option<Vec<Vertices>>) -> String {
    let moment = frame.moment;
    let title = match moment.clip_id().map(|clip| &scene.clips[clip]) {
        Some(clip) => format!(
            "{} at {:.3} s (frame {:.1})",
            clip.name,
            moment.time,
            clip.frame_at(moment.time.min(clip.duration))
        ),
        None => if moment.bind_pose { "Bind pose" } else { "Rest pose" }.to_owned(),
    };
    let row = |name: String, world: Affine3A, note: String| {
        let Transform { translation, rotation, scale } = Transform::from_affine(world);
        let is_even = scale.max_element() - scale.min_element() < 1e-3 * scale.max_element().abs();
        let scales: Vec<String> =
            scale.to_array()[..if is_even { 1 } else { 3 }].iter().map(|&part| fixed(part, 3)).collect();
        let numbers = translation
            .to_array()
            .map(|part| fixed(part, 4))
            .into_iter()
            .chain(degrees_from_rotation(rotation).to_array().map(|part| fixed(part, 1)));
        [name].into_iter().chain(numbers).chain([scales.join(" "), note]).collect::<Vec<_>>()
    };
    let mut rows = vec![["node", "x m", "y m", "z m", "x°", "y°", "z°", "scale"].map(str::to_owned).to_vec()];
    rows.extend(info::tree(scene.asset()).map(|(node, name)| row(name, frame.nodes()[node], String::new())));
    for (socket, placed) in scene.sockets.iter().zip(&frame.sockets) {
        rows.push(row(
            format!("socket {}", socket.name),
            placed.world,
            format!("on {}", scene.asset().label(placed.bone)),
        ));
    }
    for ((id, prop), placed) in PropId::enumerate(&scene.props).zip(&frame.props) {
        let gap = placed.off_hand.map_or(String::new(), |reach| format!("off hand {:.1} mm away", reach.gap * 1000.0));
        rows.push(row(
            format!("prop {}", prop.name),
            placed.world,
            if placed.shown { gap } else { "not shown".to_owned() },
        ));
        for point in &prop.points {
            rows.push(row(format!("  point {}", point.name), point.world(frame, id), String::new()));
        }
        if moment.clip_id().is_some_and(|clip| prop.moves_parts_in(clip)) {
            for (node, name) in info::tree(&prop.model.asset) {
                rows.push(row(
                    format!("  {name}"),
                    placed.world * frame.prop_poses[id].world.nodes[node],
                    String::new(),
                ));
            }
        }
    }
    let heading = output::plain(&title) + if moment.mirror { ", mirrored" } else { "" };
    let mut text = format!("{}\n{}", styled(HEADING, heading), table(&rows, 1..8));
    for mesh in meshes.into_iter().flatten() {
        let title = format!("{}, primitive {}", output::plain(scene.asset().label(mesh.node)), mesh.primitive);
        let rows: Vec<_> = mesh.positions.iter().map(|position| position.map(|part| fixed(part, 5)).to_vec()).collect();
        text += &format!("\n{}\n{}", styled(HEADING, title), table(&rows, 0..3));
    }
    text
}
