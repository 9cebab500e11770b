//! The takes that one clip gives beyond itself: with each prop, and aimed in each direction.

use std::sync::Arc;

use glam::Vec3;

use super::Options;
use super::takes::{Aim, Request, Take};
use crate::base::diagnostic::{Error, Result};
use crate::scene::document::{WhichHand, unique_name};
use crate::scene::{Library, PropId, Scene};

/// The corners of the grid of aim offsets, in degrees. A spine turns about this far.
const MOST_YAW: f64 = 60.0;
const MOST_PITCH: f64 = 45.0;
/// A target this many times the character's size away is a direction.
const FAR: f32 = 2000.0;

/// The scene for `--each-prop`, in which no fitted prop has left its usual hand to another. `None` without that option.
pub(super) fn arsenal(scene: &Scene, library: &Library, options: &Options) -> Result<Option<Scene>> {
    let mut document = scene.document.clone();
    for (name, described) in &scene.outfit.fitted {
        document.props[name].hand.get_or_insert(WhichHand::on(described.side()));
    }
    options.each_prop.then(|| Scene::resolve(&document, &mut library.clone())).transpose()
}

/// All the takes of an export.
pub(super) fn takes(scene: &Scene, library: &Library, request: &Request) -> Result<Vec<Take>> {
    let options = &request.options;
    let mut takes = request.takes(scene)?;
    let mut library = library.clone();
    if options.each_prop {
        takes = with_each_prop(scene, &mut library, &takes)?;
    }
    if let Some(side) = options.aim_offsets {
        takes = aimed(scene, &mut library, &takes, side)?;
    }
    if options.each_prop || options.aim_offsets.is_some() {
        let mut taken = std::collections::HashSet::new();
        for take in &mut takes {
            take.name = unique_name(&take.name, |name| taken.contains(name));
            taken.insert(take.name.clone());
        }
    }
    Ok(takes)
}

/// Another scene to play takes in. Its sockets and props have to be the same, as the export's nodes are the first's.
fn variant(scene: &Scene, other: Scene) -> Result<Arc<Scene>> {
    let props = |scene: &Scene| scene.props.iter().map(|prop| (prop.name.clone(), prop.socket)).collect::<Vec<_>>();
    let sockets = |scene: &Scene| scene.sockets.iter().map(|socket| socket.bone).collect::<Vec<_>>();
    if props(scene) != props(&other) || sockets(scene) != sockets(&other) || scene.clips.len() != other.clips.len() {
        return Err(Error::new("the props are fitted to other sockets once others are equipped")
            .with_hint("give each prop its `socket`, as `rigscope fit` does"));
    }
    Ok(Arc::new(other))
}

/// The scene with a prop equipped, and no other that a hand can hold. What is worn stays.
pub(super) fn holding(scene: &Scene, library: &mut Library, prop: PropId) -> Result<Scene> {
    let name = &scene.props[prop].name;
    let mut document = scene.document.clone();
    document.solo(name);
    // Hands are given out by what is equipped, and each prop is to stay in its own.
    for fitted in scene.outfit.fitted.keys() {
        let written = &scene.outfit.document;
        let side = scene.fitter().side_of(written, &written.props[fitted].socket);
        document.props[fitted].hand = document.props[fitted].hand.or(side.map(WhichHand::on));
    }
    for worn in scene.prop_ids().filter(|&other| !can_be_held(scene, other) && scene.props[other].carrier.is_none()) {
        let name = &scene.props[worn].name;
        document.props[name].equipped = scene.document.props[name].equipped;
    }
    Scene::resolve(&document, library)
}

fn with_each_prop(scene: &Scene, library: &mut Library, takes: &[Take]) -> Result<Vec<Take>> {
    let held: Vec<PropId> = scene.prop_ids().filter(|&prop| can_be_held(scene, prop)).collect();
    if held.is_empty() {
        return Err(Error::new("no prop is in a hand, so --each-prop has no clips to write")
            .in_file(&scene.model().path)
            .with_hint("add one with `rigscope fit`, or pass --attach PROP"));
    }
    let mut varied = Vec::new();
    for &prop in &held {
        let name = &scene.props[prop].name;
        let holding =
            variant(scene, holding(scene, library, prop)?).map_err(|error| error.about(format!("prop `{name}`")))?;
        for take in takes {
            varied.push(Take { name: format!("{name}_{}", take.name), holding: Some(holding.clone()), ..take.clone() });
        }
    }
    Ok(varied)
}

/// Whether a prop is in a hand, at rest or after a move.
fn can_be_held(scene: &Scene, id: PropId) -> bool {
    let prop = &scene.props[id];
    let moves = scene.clip_ids().flat_map(|clip| prop.moves.of(Some(clip)));
    let mut sockets = moves.map(|change| prop.moves.mount(change).socket).chain([prop.socket]);
    let anatomy = scene.anatomy();
    // On a rig whose hands were not found, any socket may be in one.
    let has_hands = scene.asset().node_ids().any(|node| anatomy.hand_of(scene.asset(), node).is_some());
    let is_in_hand = sockets.any(|socket| anatomy.hand_of(scene.asset(), scene.sockets[socket].bone).is_some());
    prop.carrier.is_none() && (is_in_hand || !has_hands)
}

/// Each take's first frame, aimed at each point of a grid.
fn aimed(scene: &Scene, library: &mut Library, takes: &[Take], side: usize) -> Result<Vec<Take>> {
    let steps = |most: f64| (0..side).map(move |step| most * (2.0 * step as f64 / (side - 1) as f64 - 1.0));
    let grid: Vec<(f64, f64)> =
        steps(MOST_PITCH).flat_map(|pitch| steps(MOST_YAW).map(move |yaw| (yaw, pitch))).collect();
    let mut varied = Vec::new();
    for alike in takes.chunk_by(|a, b| std::ptr::eq(a.scene(scene), b.scene(scene))) {
        let holding = alike[0].scene(scene);
        if !holding.can_aim() {
            continue;
        }
        let mut aims = Vec::new();
        for &(yaw, pitch) in &grid {
            let mut document = holding.document.clone();
            document.aim = Some(target(scene, yaw, pitch).as_dvec3().to_array());
            aims.push(Aim { scene: variant(scene, Scene::resolve(&document, library)?)?, yaw, pitch });
        }
        for (take, aim) in alike.iter().flat_map(|take| aims.iter().map(move |aim| (take, aim))) {
            let name = format!("{}_aim_{}", take.name, direction_name(aim.yaw, aim.pitch));
            varied.push(Take { name, aim: Some(aim.clone()), still: Some(0.0), loops: false, ..take.clone() });
        }
    }
    if varied.is_empty() {
        return Err(Error::new("--aim-offsets needs a clip, and a gun or a bow that is held")
            .in_file(&scene.model().path)
            .with_hint("equip one, or pass --attach PROP"));
    }
    Ok(varied)
}

/// A far point in a direction from the character. A positive yaw is to its left.
fn target(scene: &Scene, yaw: f64, pitch: f64) -> Vec3 {
    let anatomy = scene.anatomy();
    let yaw = yaw.to_radians() as f32;
    let pitch = pitch.to_radians() as f32;
    let level = anatomy.facing * yaw.cos() + anatomy.left() * yaw.sin();
    let bounds = scene.model().bounds();
    let direction = level * pitch.cos() + anatomy.up * pitch.sin();
    scene.placement.transform_point3(bounds.centre() + direction * FAR * bounds.diagonal())
}

/// Such as `left60_up45`, `down45` or `centre`.
fn direction_name(yaw: f64, pitch: f64) -> String {
    let word = |degrees: f64, [positive, negative]: [&str; 2]| {
        (degrees.abs() > 0.5)
            .then(|| format!("{}{:.0}", if degrees > 0.0 { positive } else { negative }, degrees.abs()))
    };
    let words: Vec<String> =
        [word(yaw, ["left", "right"]), word(pitch, ["up", "down"])].into_iter().flatten().collect();
    if words.is_empty() { "centre".to_owned() } else { words.join("_") }
}
