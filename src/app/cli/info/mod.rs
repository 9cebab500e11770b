//! `rigscope info`

mod actions;
mod added;
mod body;
mod marks;
mod props;

use serde_json::{Value, json};

use super::command::{Input, Outcome};
use super::output::{self, FAINT, HEADING, fixed, plain, styled, table};
use crate::asset::{Asset, Mesh, NodeId};
use crate::base::diagnostic::{Result, Warning, listing};
use crate::scene::{ClipId, ClipOrigin, Moment, Scene, SceneClip, SocketId};
use crate::tools::export::is_exported_as_loop;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Also find when each clip's feet are on the floor, and its ground speed
    #[arg(long)]
    contacts: bool,
    /// Also find what each clip does with a weapon, and when an off hand holds on
    #[arg(long)]
    actions: bool,
    #[command(flatten)]
    input: Input,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let scene = arguments.input.load_quietly()?;
    let moment = arguments.input.moment.chosen(&scene)?;
    let warnings: Vec<Warning> = scene.warnings.iter().cloned().chain(scene.mirror().warning(scene.asset())).collect();
    if arguments.json {
        let mut document = as_json(&scene, moment, &warnings);
        if arguments.contacts {
            marks::add_contacts(&scene, moment, &mut document["clips"]);
        }
        if arguments.actions {
            actions::add(&scene, &mut document["clips"]);
        }
        output::json(&document)?;
    } else {
        output::text(&as_text(&scene, moment, &warnings))?;
        if arguments.contacts {
            let rows = table(&marks::contact_rows(&scene, moment), 1..2);
            output::text(&format!("\n{}\n{rows}", styled(HEADING, "Ground speeds and contacts")))?;
        }
        if arguments.actions {
            output::text(&format!("\n{}\n{}", styled(HEADING, "Actions"), table(&actions::rows(&scene), 0..0)))?;
        }
    }
    // The process ends here, and freeing thousands of tracks one by one would only delay that.
    std::mem::forget(scene);
    Ok(Outcome::Done)
}

/// A mesh's vertices and triangles.
fn counts(mesh: &Mesh) -> (usize, usize) {
    let each = mesh.primitives.iter().map(|primitive| (primitive.positions.len(), primitive.triangles().len()));
    each.fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1))
}

fn frames(clip: &SceneClip) -> [f64; 2] {
    [0.0, clip.duration].map(|time| (clip.frame_at(time) * 100.0).round() / 100.0)
}

fn as_json(scene: &Scene, moment: Moment, warnings: &[Warning]) -> Value {
    let asset = scene.asset();
    let mirror = scene.mirror();
    let rate = scene.frame_rate;
    let node = |index: NodeId| {
        let node = &asset.nodes[index];
        json!({ "name": node.name, "parent": node.parent, "joint": node.joint, "label": asset.label(index) })
    };
    let clip = |(index, clip): (ClipId, &SceneClip)| {
        let twin = scene.twin(index).map(|twin| &scene.clips[twin].name);
        json!({ "name": clip.name, "duration": clip.duration, "fps": clip.fps, "frames": frames(clip), "twin": twin,
                "loop": is_exported_as_loop(scene, index),
                "added": added::as_json(scene, clip), "events": scene.events(moment.with_clip(Some(index))),
                "moves": marks::moves_json(scene, index) })
    };
    let mesh = |(node, mesh): (NodeId, &Mesh)| {
        let (vertices, triangles) = counts(mesh);
        let data = &asset.nodes[node];
        let morphs: Vec<&str> = mesh.channels.iter().map(|channel| channel.name.as_str()).collect();
        json!({ "node": node, "name": data.name, "vertices": vertices, "triangles": triangles,
                "skinned": data.skin.is_some(), "morphs": morphs, "hidden": scene.hidden[node] })
    };
    json!({
        "fps": if rate.fps.fract() == 0.0 { json!(rate.fps as u32) } else { json!(rate.fps) },
        "fps_source": rate.source,
        "nodes": asset.node_ids().map(node).collect::<Value>(),
        "clips": ClipId::enumerate(&scene.clips).map(clip).collect::<Value>(),
        "meshes": asset.mesh_nodes().map(mesh).collect::<Value>(),
        "sockets": scene.sockets.iter().map(|socket| json!({ "name": socket.name, "bone": asset.label(socket.bone) })).collect::<Value>(),
        "props": props::as_json(scene),
        "body": body::as_json(scene.anatomy()),
        "limbs": body::limbs_as_json(scene.anatomy()),
        "mirror": {
            "pairs": mirror.pairs.iter().map(|pair| json!([asset.label(pair.left), asset.label(pair.right)])).collect::<Value>(),
            "errors_mm": mirror.pairs.iter().map(|pair| pair.error * 1000.0).collect::<Value>(),
            "unpaired": mirror.unpaired.iter().map(|&node| asset.label(node)).collect::<Value>(),
            "plane": { "normal": mirror.plane.normal.to_array(), "offset": mirror.plane.offset },
            "reference": mirror.reference,
            "missing_twins": scene.missing_twins().into_iter().map(|(_, name)| name).collect::<Value>(),
        },
        "warnings": warnings,
    })
}

/// Each node, depth first, with its name indented by its depth.
pub(super) fn tree(asset: &Asset) -> impl Iterator<Item = (NodeId, String)> + '_ {
    let mut depths = vec![0; asset.nodes.len()];
    asset.order.iter().map(move |&node| {
        depths[node] = asset.nodes[node].parent.map_or(0, |parent| depths[parent] + 1);
        let name = Some(asset.nodes[node].name.as_str()).filter(|name| !name.is_empty()).unwrap_or(asset.label(node));
        (node, format!("{}{name}", "  ".repeat(depths[node].min(24))))
    })
}

fn as_text(scene: &Scene, moment: Moment, warnings: &[Warning]) -> String {
    let asset = scene.asset();
    let mirror = scene.mirror();
    let size = scene.model().bounds().size();
    let mut text =
        format!("{}  {:.3} × {:.3} × {:.3} m\n", styled(HEADING, scene.model().path.display()), size.x, size.y, size.z);
    let mut section = |title: &str, summary: String, body: String| {
        if !body.is_empty() {
            text += &format!("\n{}  {}\n{body}", styled(HEADING, title), styled(FAINT, summary));
        }
    };

    let node_row = |(node, name): (NodeId, String)| {
        let data = &asset.nodes[node];
        let kinds = [(data.joint, "joint"), (data.mesh.is_some(), "mesh"), (data.helper, "helper")];
        vec![name, kinds.into_iter().filter(|kind| kind.0).map(|kind| kind.1).collect::<Vec<_>>().join(", ")]
    };
    let joints = asset.nodes.iter().filter(|node| node.joint).count();
    section(
        "Skeleton",
        format!("{} nodes, {joints} joints", asset.nodes.len()),
        table(&tree(asset).map(node_row).collect::<Vec<_>>(), 0..0),
    );

    section("Body", body::summary(scene.anatomy()), table(&body::rows(asset, scene.anatomy()), 0..0));

    let clip_row = |(index, clip): (ClipId, &SceneClip)| {
        let origin = match &clip.origin {
            ClipOrigin::Model => String::new(),
            ClipOrigin::Added { file, .. } => format!("from {}, {}", file.path().display(), added::method(file)),
            ClipOrigin::Cut { take, .. } => format!("cut from {}", scene.clips[*take].name),
            ClipOrigin::Procedural => "procedural".to_owned(),
            ClipOrigin::Blend => "blend".to_owned(),
        };
        let [first, last] = frames(clip);
        vec![
            index.to_string(),
            clip.name.clone(),
            format!("{:.3} s", clip.duration),
            format!("frames {first} to {last}"),
            origin,
        ]
    };
    let rows: Vec<_> = ClipId::enumerate(&scene.clips).map(clip_row).collect();
    section(
        "Clips",
        format!("{}; {}", rows.len(), scene.frame_rate),
        if rows.is_empty() { "  none\n".to_owned() } else { table(&rows, 2..3) },
    );

    section("Events and moves", String::new(), table(&marks::rows(scene, moment), 0..0));

    section("Added files", String::new(), table(&added::rows(scene), 0..0));

    let mesh_row = |(node, mesh): (NodeId, &Mesh)| {
        let (vertices, triangles) = counts(mesh);
        let mut notes = vec![if asset.nodes[node].skin.is_some() { "skinned" } else { "rigid" }.to_owned()];
        notes.extend((!mesh.channels.is_empty()).then(|| format!("{} morph targets", mesh.channels.len())));
        notes.extend(scene.hidden[node].then(|| "hidden".to_owned()));
        vec![
            asset.label(node).to_owned(),
            format!("{vertices} vertices"),
            format!("{triangles} triangles"),
            notes.join(", "),
        ]
    };
    let rows: Vec<_> = asset.mesh_nodes().map(mesh_row).collect();
    section("Meshes", rows.len().to_string(), table(&rows, 1..3));

    let socket_row = |(index, socket): (SocketId, &crate::scene::Socket)| {
        let held = listing(scene.props.iter().filter(|prop| prop.socket == index).map(|prop| &prop.name), 8);
        vec![
            socket.name.clone(),
            format!("on {}", asset.label(socket.bone)),
            if held.is_empty() { held } else { format!("holds {held}") },
        ]
    };
    section(
        "Sockets",
        scene.sockets.len().to_string(),
        table(&SocketId::enumerate(&scene.sockets).map(socket_row).collect::<Vec<_>>(), 0..0),
    );

    section("Parts of props", String::new(), table(&props::rows(scene), 0..0));

    let pair_row = |pair: &crate::anim::mirror::Pair| {
        let error = format!("{:.1} mm", pair.error * 1000.0);
        let how = if pair.named { "" } else { "not by name" };
        vec![asset.label(pair.left).to_owned(), asset.label(pair.right).to_owned(), error, how.to_owned()]
    };
    let mut pairs = table(&mirror.pairs.iter().map(pair_row).collect::<Vec<_>>(), 2..3);
    let unpaired = listing(mirror.unpaired.iter().map(|&node| asset.label(node)), 40);
    pairs += &format!("  unpaired: {}\n", if unpaired.is_empty() { "none".to_owned() } else { plain(&unpaired) });
    for (clip, twin) in scene.missing_twins() {
        pairs += &format!("  clip `{}` has no twin `{}`\n", plain(&scene.clips[clip].name), plain(&twin));
    }
    let normal = mirror.plane.normal.to_array().map(|part| fixed(part, 3)).join(", ");
    let plane = format!("plane with normal ({normal}) at {} m", fixed(mirror.plane.offset, 3));
    section("Mirror", format!("{} pairs; {plane}; symmetric in the {}", mirror.pairs.len(), mirror.reference), pairs);

    section(
        "Warnings",
        warnings.len().to_string(),
        warnings.iter().map(|warning| format!("  {}\n", plain(&warning.to_string()))).collect(),
    );
    text
}
