//! One clip as BVH, in centimetres.
//!
//! BVH has no turned rest pose: its offsets are in the world's axes, and its angles say how a bone has turned from there.

use std::fmt::Write;

use glam::{Affine3A, DVec3, Quat, Vec3};

use super::angles::Euler;
use super::assembly::{Animation, Assembly};
use crate::asset::import::{EXPORTED_DECIMALS, is_exported_bvh};
use crate::asset::{NodeId, Property};
use crate::base::diagnostic::{Result, WarningCode, Warnings, listing};
use crate::base::io::FileKind;
use crate::base::limits;
use crate::base::math::Transform;
use crate::scene::document::unique_name;

/// Any other is somebody's capture.
pub(super) const EXPORT: FileKind = FileKind { noun: "a BVH that rigscope exported", fits: is_exported_bvh };

const CENTIMETRES: f32 = 100.0;
/// A joint that leaves its offset by this share of the character's size gets channels for its position.
const SLIDING: f32 = 2e-5;
/// The most bytes that one number takes.
const NUMBER_BYTES: usize = 12;

struct Joint {
    name: String,
    /// `None` for a root that is added above several.
    node: Option<NodeId>,
    /// Its place in the list, which is depth first.
    parent: Option<usize>,
    depth: usize,
    offset: Vec3,
    /// Whether it carries the body, as the root and the hips do.
    leads: bool,
    slides: bool,
}

/// Where a joint is in its parent.
#[derive(Clone, Copy)]
struct Local {
    place: Vec3,
    turn: Quat,
}

pub(super) fn write(assembly: &Assembly, animation: &Animation, warnings: &mut Warnings) -> Result<Vec<u8>> {
    let order = assembly.order();
    let rest = assembly.rest_world();
    let mut joints = joints(assembly, &rest);
    let count = animation.frames(animation.fps).count();
    limits::FILE_BYTES.check(count.saturating_mul(joints.len() * 6 * NUMBER_BYTES))?;
    let rest_turns: Vec<Quat> = rest.iter().map(|&world| Transform::from_affine(world).rotation).collect();
    let mut frames = Vec::with_capacity(count);
    for time in animation.frames(animation.fps) {
        frames.push(locals_of(&joints, &assembly.world_at(&order, &animation.tracks, time as f32), &rest_turns));
    }
    for (place, joint) in joints.iter_mut().enumerate() {
        let leaves = |frame: &Vec<Local>| frame[place].place.distance(joint.offset) > SLIDING * assembly.size;
        joint.slides = joint.parent.is_none() || frames.iter().any(leaves);
        // Some readers add positions to the offset and others put them in its place. With no offset they agree.
        if joint.slides && joint.leads {
            joint.offset = Vec3::ZERO;
        }
    }
    warn(assembly, animation, &joints, warnings);

    let mut text = hierarchy(&joints, assembly.size);
    _ = writeln!(text, "MOTION\nFrames: {count}\nFrame Time: {:.EXPORTED_DECIMALS$}", animation.fps.recip());
    let mut previous = vec![DVec3::ZERO; joints.len()];
    for frame in &frames {
        for ((joint, local), previous) in joints.iter().zip(frame).zip(&mut previous) {
            if joint.slides {
                _ = write!(text, "{} ", numbers((local.place * CENTIMETRES).as_dvec3()));
            }
            *previous = Euler::YXZ.nearest(local.turn.as_dquat(), *previous);
            _ = write!(text, "{} ", numbers(DVec3::new(previous.z, previous.x, previous.y).map(f64::to_degrees)));
        }
        text.pop();
        text.push('\n');
    }
    Ok(text.into_bytes())
}

/// The character's joints. Many readers take only one root, so several get a new one above them.
fn joints(assembly: &Assembly, rest: &[Affine3A]) -> Vec<Joint> {
    let is_own = |node: NodeId| assembly.nodes[node].joint && node.index() < assembly.character_nodes;
    let mut is_above_own: Vec<bool> = assembly.node_ids().map(is_own).collect();
    assembly.mark_ancestors(&mut is_above_own);
    let bones: Vec<NodeId> =
        assembly.order().into_iter().filter(|&node| assembly.nodes[node].joint && is_above_own[node]).collect();
    let bone_above = |node: NodeId| assembly.lineage(node).skip(1).find(|&above| assembly.nodes[above].joint);
    let root = |name| Joint { name, node: None, parent: None, depth: 0, offset: Vec3::ZERO, leads: true, slides: true };
    let mut joints = Vec::new();
    if bones.iter().filter(|&&bone| bone_above(bone).is_none()).count() > 1 {
        joints.push(root(unique_name("root", |name| assembly.nodes.iter().any(|node| node.name == name))));
    }
    let added_root = joints.first().map(|_| 0);
    let mut places = vec![None; assembly.nodes.len()];
    for bone in bones {
        let above = bone_above(bone);
        let parent = above.map_or(added_root, |above| places[above]);
        let offset = rest[bone].translation - above.map_or(Default::default(), |above| rest[above].translation);
        let name = assembly.nodes[bone].name.replace(|letter: char| letter.is_control() || "{}".contains(letter), "_");
        let name = if name.trim().is_empty() { format!("node{bone}") } else { name };
        let depth = parent.map_or(0, |parent: usize| joints[parent].depth + 1);
        places[bone] = Some(joints.len());
        joints.push(Joint { node: Some(bone), parent, depth, offset: offset.into(), leads: false, ..root(name) });
    }
    // Such a joint is near the top, and has most of the others below it.
    let mut sizes = vec![1_usize; joints.len()];
    for (place, joint) in joints.iter().enumerate().rev() {
        if let Some(parent) = joint.parent {
            sizes[parent] += sizes[place];
        }
    }
    for (joint, size) in joints.iter_mut().zip(&sizes) {
        joint.leads = 2 * size > sizes[0] + 1 && joint.depth <= 2 || joint.depth == 0;
    }
    joints
}

fn locals_of(joints: &[Joint], world: &[Affine3A], rest_turns: &[Quat]) -> Vec<Local> {
    let in_world = |joint: &Joint| match joint.node {
        Some(node) => {
            let Transform { translation, rotation, .. } = Transform::from_affine(world[node]);
            Local { place: translation, turn: rotation * rest_turns[node].conjugate() }
        }
        None => Local { place: Vec3::ZERO, turn: Quat::IDENTITY },
    };
    let worlds: Vec<Local> = joints.iter().map(in_world).collect();
    let in_parent = |(joint, own): (&Joint, &Local)| match joint.parent.map(|parent| worlds[parent]) {
        Some(Local { place, turn }) => {
            Local { place: turn.conjugate() * (own.place - place), turn: turn.conjugate() * own.turn }
        }
        None => *own,
    };
    joints.iter().zip(&worlds).map(in_parent).collect()
}

fn hierarchy(joints: &[Joint], size: f32) -> String {
    /// The length of a last bone, as a share of the one before it and at least of the character's size.
    const TIP: [f32; 2] = [0.5, 0.01];
    let indent = |depth: usize| "\t".repeat(depth);
    let offset = |offset: Vec3| format!("OFFSET {}", numbers((offset * CENTIMETRES).as_dvec3()));
    let mut text = "HIERARCHY\n".to_owned();
    for (place, joint) in joints.iter().enumerate() {
        let tabs = indent(joint.depth);
        let kind = if joint.parent.is_none() { "ROOT" } else { "JOINT" };
        let positions = if joint.slides { "6 Xposition Yposition Zposition" } else { "3" };
        _ = writeln!(text, "{tabs}{kind} {}\n{tabs}{{\n{tabs}\t{}", joint.name, offset(joint.offset));
        _ = writeln!(text, "{tabs}\tCHANNELS {positions} Zrotation Xrotation Yrotation");
        let next_depth = joints.get(place + 1).map_or(0, |next| next.depth);
        if next_depth > joint.depth {
            continue;
        }
        let tip = joint.offset.normalize_or(Vec3::Y) * (TIP[0] * joint.offset.length()).max(TIP[1] * size);
        _ = writeln!(text, "{tabs}\tEnd Site\n{tabs}\t{{\n{tabs}\t\t{}\n{tabs}\t}}", offset(tip));
        for depth in (next_depth..=joint.depth).rev() {
            _ = writeln!(text, "{}}}", indent(depth));
        }
    }
    text
}

fn numbers(vector: DVec3) -> String {
    let [x, y, z] = vector.to_array().map(|number| (number * 1e5).round() / 1e5 + 0.0);
    format!("{x} {y} {z}")
}

fn warn(assembly: &Assembly, animation: &Animation, joints: &[Joint], warnings: &mut Warnings) {
    let mut lossy = |message: String| warnings.add(WarningCode::LossyExport, message);
    let said = animation.tracks.iter().filter(|track| !assembly.is_idle(track));
    let is_rescaled = |track: &&crate::asset::Track| {
        let rest = assembly.nodes[track.node].rest.scale;
        let differs = |key| !Vec3::from_slice(track.value(key)).abs_diff_eq(rest, 1e-3 * rest.abs().max_element());
        track.property == Property::Scale && (0..track.times.len()).any(differs)
    };
    let own = said.filter(|track| track.node.index() < assembly.character_nodes);
    let lost = [
        (own.clone().any(|track| is_rescaled(&track)), "scales"),
        (own.clone().any(|track| matches!(track.property, Property::Weights { .. })), "morph targets"),
        (animation.extras["events"].as_array().is_some_and(|events| !events.is_empty()), "events"),
        (assembly.parts.iter().any(|part| part.node.index() >= assembly.character_nodes), "props"),
    ];
    let lost: Vec<&str> = lost.into_iter().filter(|&(is_lost, _)| is_lost).map(|(_, what)| what).collect();
    if !lost.is_empty() {
        lossy(format!("a BVH has no place for {}", lost.join(", ")));
    }
    let names =
        |test: fn(&Joint) -> bool| listing(joints.iter().filter(|joint| test(joint)).map(|joint| &joint.name), 3);
    let doubtful = names(|joint| joint.slides && joint.offset.length() > 0.0);
    if !doubtful.is_empty() {
        lossy(format!(
            "the positions of {doubtful} replace their offsets, as Blender reads them; three.js adds the two"
        ));
    }
    let spaced = names(|joint| joint.name.contains(' '));
    if !spaced.is_empty() {
        lossy(format!("some readers of BVH cut a name at its first space, as in {spaced}"));
    }
}
