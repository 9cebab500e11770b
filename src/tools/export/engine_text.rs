//! Each prop's offset from its bone, and what an engine cannot keep of it.

use glam::Vec3;
use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::engine::{Engine, Offset, short};
use super::events::{self, Marked};
use super::hold::Hold;
use super::hold_text::Writer;
use super::sights::{self, Aiming};
use super::{Request, bone_names, snippets, variants};
use crate::anim::model::Model;
use crate::asset::{NodeId, Property};
use crate::base::diagnostic::{Error, Result, Warning, WarningCode, Warnings};
use crate::base::io::paths;
use crate::base::math::{Transform, inverse};
use crate::scene::{ClipId, Frame, Library, Moment, PropId, Scene};

/// Paste-ready text that attaches one prop, or all of them, as they are held at rest, and lists the clips' events.
pub(crate) fn engine_text(
    scene: &Scene,
    library: &Library,
    engine: Engine,
    prop: Option<PropId>,
) -> Result<(String, Vec<Warning>)> {
    engine_text_at(scene, library, engine, prop, Moment::default(), &Request::default())
}

/// As [`engine_text`], at any moment. Mirrored, the offsets are those for the other hand.
pub(crate) fn engine_text_at(
    scene: &Scene,
    library: &Library,
    engine: Engine,
    prop: Option<PropId>,
    moment: Moment,
    request: &Request,
) -> Result<(String, Vec<Warning>)> {
    let arsenal = variants::arsenal(scene, library, &request.options)?;
    let scene = arsenal.as_ref().unwrap_or(scene);
    let takes = &variants::takes(scene, library, request)?;
    // The text for one prop goes where that prop is attached, and the events are no part of it.
    let marked = events::marked(scene, if prop.is_some() { &[] } else { takes });
    if scene.props.is_empty() && !events::has_text(&marked, engine) && engine != Engine::Json {
        let error = Error::new("nothing is attached, so there is no offset to print").in_file(&scene.model().path);
        return Err(error.with_hint("add a prop to the scene, or pass --attach PROP@BONE"));
    }
    let frame = scene.evaluate(moment);
    let mut warnings = Warnings::default();
    let chosen = scene.prop_ids().filter(|&index| prop.is_none_or(|prop| prop == index));
    let holds: Vec<Hold> = chosen.clone().map(|prop| Hold::new(scene, &frame, prop)).collect();
    let markers: Vec<_> = holds.iter().map(Hold::markers).collect();
    let mut offsets =
        chosen.map(|prop| offset(scene, &frame, prop, engine, &mut warnings)).collect::<Result<Vec<_>>>()?;
    for (place, hold) in holds.iter().enumerate().filter(|_| engine != Engine::Json) {
        for marker in &markers[place] {
            offsets.push(hold.offset(marker, &offsets[place]));
        }
    }
    let is_fbx = is_fbx(scene.model());
    if is_fbx && !matches!(engine, Engine::Unreal | Engine::Json) {
        let message =
            format!("{engine} may give an FBX's bones other units or axes; these offsets fit its export as GLB");
        warnings.add(WarningCode::LossyExport, message);
    }
    let aimings = Aiming::all(scene, prop, moment);
    let mut text = match engine {
        Engine::Godot => snippets::godot(&offsets),
        Engine::Unity => snippets::unity(&offsets, scene.asset().is_vrm_0),
        Engine::Unreal => snippets::unreal(&offsets, is_fbx),
        Engine::Bevy => snippets::bevy(&offsets),
        Engine::Three => snippets::three(&offsets),
        Engine::Babylon => snippets::babylon(&offsets),
        Engine::Json => as_json(&offsets, &holds, &marked, &aimings),
    };
    let clips: IndexSet<ClipId> = takes.iter().filter_map(|take| take.moment.clip_id()).collect();
    let mut writer = Writer::new(engine, is_fbx, clips.into_iter().collect());
    let mut library = library.clone();
    for hold in holds.iter().filter(|_| engine != Engine::Json) {
        // Each prop is held as it is when it alone is equipped.
        let holding = variants::holding(scene, &mut library, hold.prop)?;
        text += &writer.prop(&Hold::new(&holding, &holding.evaluate(moment), hold.prop));
    }
    text += &sights::as_text(&aimings, engine, &mut writer.taken);
    text += &writer.shared();
    let events = events::as_text(&marked, engine);
    if !events.is_empty() {
        text = format!("{text}\n{events}").trim_start().to_owned();
    }
    Ok((text, warnings.into_vec()))
}

fn offset<'a>(
    scene: &'a Scene,
    frame: &Frame,
    index: PropId,
    engine: Engine,
    warnings: &mut Warnings,
) -> Result<Offset<'a>> {
    let asset = scene.asset();
    let prop = &scene.props[index];
    let bone = frame.sockets[frame.props[index].socket].bone;
    let world = frame.nodes()[bone];
    let label = asset.label(bone);
    let exact = inverse(world)
        .map(|inverted| inverted * frame.props[index].world)
        .filter(|exact| exact.is_finite())
        .ok_or_else(|| {
            Error::new(format!(
                "prop `{}`: bone `{label}` is scaled to nothing, so no offset from it exists",
                prop.name
            ))
            .in_file(&scene.model().path)
            .with_hint("choose a moment at which it has a size, with --clip and --time")
        })?;
    let local = Transform::from_affine(exact);
    let name = &asset.nodes[bone].name;
    let is_sheared = !local.to_affine().matrix3.abs_diff_eq(exact.matrix3, 1e-3 * local.scale.abs().max_element());
    let is_rescaled = !scene.sockets[frame.props[index].socket].inherit_scale && is_scale_animated(scene, bone);
    let is_fbx = is_fbx(scene.model());
    let is_lost = bone_names::is_lost(asset, bone, engine);
    let is_doubtful = engine == Engine::Unreal && !is_fbx && bone_names::has_unreal_marks(name);
    for (applies, what) in [
        (is_sheared, "is scaled unevenly, which shears the offset; no engine's transform holds that"),
        (is_rescaled, "is scaled by some clips, and in an engine the prop will grow and shrink with it"),
        (is_lost, "has no name of its own, so the engine may find another node or none"),
        (is_doubtful, "has a mark that Unreal's glTF importer may change in another way; check its name there"),
    ] {
        if applies {
            warnings.add(WarningCode::LossyExport, format!("prop `{}`: bone `{label}` {what}", prop.name));
        }
    }
    let format = paths::extension(&prop.model.path).to_uppercase();
    if ["FBX", "OBJ"].contains(&format.as_str()) && !matches!(engine, Engine::Unreal | Engine::Json) {
        let what = format!("{engine} may give an {format} other units or axes; this offset fits its export as GLB");
        warnings.add(WarningCode::LossyExport, format!("prop `{}`: {what}", prop.name));
    }
    let unit = Transform::from_affine(world).scale.abs().max_element();
    Ok(Offset {
        prop: &prop.name,
        bone: bone_names::in_engine(asset, bone, engine, is_fbx),
        is_joint: asset.nodes[bone].joint,
        local,
        unit,
    })
}

fn is_fbx(model: &Model) -> bool {
    paths::extension(&model.path) == "fbx"
}

fn is_scale_animated(scene: &Scene, bone: NodeId) -> bool {
    let asset = scene.asset();
    let tracks = scene.clips.iter().filter_map(|clip| clip.keys()).flat_map(|(keys, _)| &keys.tracks);
    tracks.filter(|track| track.property == Property::Scale && asset.is_within(bone, track.node)).any(|track| {
        let rest = asset.nodes[track.node].rest.scale;
        let is_rest = |key| Vec3::from_slice(track.value(key)).abs_diff_eq(rest, 0.01 * rest.abs().max_element());
        !(0..track.times.len()).all(is_rest)
    })
}

fn as_json(offsets: &[Offset], holds: &[Hold], marked: &[Marked], aimings: &[Aiming]) -> String {
    let entry = |Offset { bone, local, .. }: &Offset, hold: &Hold| {
        let mut entry = json!({
            "bone": bone,
            "translation": short(&local.translation.to_array()),
            "rotation": short(&local.rotation.to_array()),
            "scale": short(&local.scale.to_array()),
        });
        for (key, value) in hold.as_json() {
            entry[key] = value;
        }
        entry
    };
    let props: IndexMap<&str, _> =
        offsets.iter().zip(holds).map(|(offset, hold)| (offset.prop, entry(offset, hold))).collect();
    let mut document = json!({ "format": 1, "props": props });
    for (prop, sights) in aimings.iter().map(Aiming::as_json) {
        document["props"][prop]["sights"] = sights;
    }
    if events::has_text(marked, Engine::Json) {
        document["events"] = events::as_json(marked);
    }
    format!("{document}\n")
}
