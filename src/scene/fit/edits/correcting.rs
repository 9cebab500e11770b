//! Changing how a prop is held in one step. The fingers and the off hand are fitted again after each.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::current::{described, doubt};
use super::entries::{forget_what_only_it_used, set_off_hand, take_over_socket};
use crate::base::diagnostic::{Error, Result};
use crate::body::anatomy::Side;
use crate::props::PropGeometry;
use crate::props::shape::{HAND_WIDTH, Hold, Kind, PropShape, Readings, SecondHand};
use crate::scene::document::{Description, Document, Grip, Move, Prop, PropFile, WhichHand};
use crate::scene::fit::{Described, FitCache, significant, usual_points};
use crate::scene::{PropId, Scene};

/// Points are in the prop's model.
#[derive(Clone, Debug)]
pub(crate) enum Correction {
    Kind(Kind),
    /// In metres.
    Length(f32),
    /// End for end.
    Flip,
    /// A quarter turn about the handle.
    Roll,
    /// The next of the ways to hold it that its shape suggests.
    NextReading,
    Handle(Vec3),
    /// The pommel and the tip; of a gun, the grip and the muzzle.
    Ends([Vec3; 2]),
    Hand(Side),
    Socket(String),
    Model(Arc<PropGeometry>),
    /// Forgets all adjustments.
    Refit,
}

pub(crate) fn correct(scene: &Scene, document: &mut Document, prop: PropId, correction: Correction) -> Result<()> {
    let name = &scene.props[prop].name;
    let Some(entry) = document.props.get(name).cloned() else { return Ok(()) };
    let written = &scene.outfit.document.props[name];
    // A prop that was placed by hand keeps its turn and its grip when it only changes sockets.
    if let (Correction::Socket(socket), None, None) = (&correction, entry.kind, &entry.source)
        && scene.socket_named(socket).is_ok()
    {
        document.props[name].socket.clone_from(socket);
        return Ok(());
    }
    let before = described(scene, prop)?;
    let mut after = before.clone();
    if let Correction::Model(geometry) = &correction {
        after = Described::new(geometry.clone(), &Description::of_model(&geometry.model.path))?;
    } else {
        after.shape = corrected(before.geometry.readings()?, &before.shape, &correction);
    }
    let is_other_thing = after.shape.kind != before.shape.kind || matches!(correction, Correction::Model(_));
    // A sword that is only turned in the hand has its tip where it was.
    let is_read_anew = after.shape.grip != before.shape.grip && !after.shape.is_held_like(&before.shape);
    if is_other_thing || is_read_anew || matches!(correction, Correction::Refit) {
        let usual = usual_points(&before.shape);
        after.points.retain(|name, _| !usual.contains_key(name));
        after.points.extend(usual_points(&after.shape));
    }

    let side = scene.fitter().side_of(&scene.outfit.document, &written.socket);
    // A shield that turns out to be a sword changes hands.
    let usual_side = Some(after.side()).filter(|&usual| usual != before.side());
    let was_let_go = side.is_some() && written.off_hand.is_none() && before.shape.second_hand.is_some();
    // Another model has other meshes and clips.
    let of_model = if matches!(correction, Correction::Model(_)) { Prop::default() } else { entry.clone() };
    let mut open = Prop {
        hide: of_model.hide,
        plays: of_model.plays,
        grabs: of_model.grabs,
        draws: of_model.draws,
        sights: of_model.sights,
        clips: entry.clips.clone(),
        equipped: entry.equipped,
        moves: kept_moves(scene, prop, &entry, &correction),
        wield: written.wield.or(matches!(correction, Correction::Refit).then_some(true)),
        shoulder: entry.shoulder.filter(|&is_shouldered| !is_shouldered || after.points.contains_key("stock")),
        hand: side.map(|side| WhichHand::on(usual_side.unwrap_or(side))),
        two_handed: entry.two_handed.or((was_let_go && !is_other_thing).then_some(false)),
        scale: written.scale.or(Some(1.0)).filter(|_| !is_other_thing),
        sure: match correction {
            Correction::NextReading => doubt(scene, prop, &before).map(|_| false),
            Correction::Length(_) | Correction::Hand(_) | Correction::Socket(_) => entry.sure,
            _ => None,
        },
        ..Prop::default()
    };
    if side.is_none() || (usual_side.is_none() && is_socket_adjusted(scene, name, &before)) {
        open.socket.clone_from(&written.socket);
    }
    if matches!(correction, Correction::Length(_) | Correction::Handle(_)) {
        (open.mirror_axis, open.mirror_normal) = (entry.mirror_axis, entry.mirror_normal);
    }
    match &correction {
        Correction::Length(metres) => open.scale = Some(significant(metres / after.shape.length, 5)),
        Correction::Hand(side) => (open.hand, open.socket) = (Some(WhichHand::on(*side)), String::new()),
        Correction::Socket(socket) => open.socket.clone_from(socket),
        Correction::Refit => (open.scale, open.two_handed) = (None, None),
        _ => {}
    }

    let mut edited = document.clone();
    edited.props[name] = open;
    forget_what_only_it_used(&mut edited, &entry);
    let fitter = scene.fitter();
    let open = edited.props[name].clone();
    fitter.add_ready_made_sockets(&mut edited, &open);
    let mut trial = edited.clone();
    fitter.fit(&mut trial, name, &after, &mut FitCache::default())?;
    if open.socket.is_empty() && fitter.side_of(&trial, &trial.props[name].socket) == side {
        take_over_socket(&mut trial, name, &written.socket);
    }
    let fitted = &mut trial.props[name];
    // The user may have chosen the clips.
    if let Some((new, old)) = fitted.off_hand.as_mut().zip(entry.off_hand.as_ref()).filter(|_| !is_other_thing) {
        new.clips.clone_from(&old.clips);
    }
    // An off hand that was set by hand is the user's own.
    let is_by_hand = entry.off_hand.as_ref().is_some_and(|off_hand| off_hand.slide.is_none());
    if is_by_hand && matches!(correction, Correction::Length(_) | Correction::Handle(_) | Correction::Roll) {
        let fitted = trial.props[name].clone();
        trial.props[name].off_hand = None;
        forget_what_only_it_used(&mut trial, &fitted);
        if let Some(off_hand) = entry.off_hand.clone() {
            set_off_hand(scene, &mut trial, prop, off_hand);
        }
    }
    let stays_linked = entry.source.as_deref().is_some_and(PropFile::is_prop_file);
    if !stays_linked || matches!(correction, Correction::Model(_)) {
        *document = trial;
        return Ok(());
    }

    // A prop that follows a prop file only gets the keys that now differ from it.
    let fitted = trial.props[name].clone();
    let mut linked = Prop { source: entry.source, socket: fitted.socket.clone(), hand: None, ..open };
    linked.two_handed = entry.two_handed;
    linked.scale = if matches!(correction, Correction::Length(_)) { fitted.scale } else { entry.scale };
    match correction {
        Correction::Refit => linked.scale = None,
        Correction::Length(_) => {
            linked =
                Prop { kind: entry.kind, pivot: entry.pivot, rotation: entry.rotation, points: entry.points, ..linked };
        }
        Correction::Hand(_) | Correction::Socket(_) if entry.pivot.is_none() && entry.rotation.is_none() => {
            linked = Prop { kind: entry.kind, points: entry.points, ..linked };
        }
        _ => {
            linked = Prop {
                kind: fitted.kind,
                pivot: fitted.pivot,
                rotation: fitted.rotation,
                points: fitted.points,
                ..linked
            }
        }
    }
    edited
        .sockets
        .extend(trial.sockets.get_key_value(&linked.socket).map(|(name, socket)| (name.clone(), socket.clone())));
    linked.set_wielded(linked.is_wielded());
    edited.props[name] = linked;
    *document = edited;
    Ok(())
}

/// A prop's moves, with the offsets written out that keep it where it lies on the back or the hip. A correction is
/// about the hand.
fn kept_moves(scene: &Scene, prop: PropId, entry: &Prop, correction: &Correction) -> Vec<Move> {
    let written = scene.written(prop);
    let mut moves = entry.moves.clone();
    for (change, fitted) in moves.iter_mut().zip(&written.moves) {
        if matches!(correction, Correction::Model(_)) {
            *change = Move { pivot: None, rotation: None, grip: None, ..change.clone() };
        } else if scene.fitter().side_of(&scene.outfit.document, &change.socket).is_none() {
            change.pivot = Some(fitted.pivot.or(written.pivot).unwrap_or_default());
            change.rotation = Some(fitted.rotation.or(written.rotation).unwrap_or_default());
        }
    }
    moves
}

fn corrected(readings: &Readings, shape: &PropShape, correction: &Correction) -> PropShape {
    let PropShape { kind, grip, thumb, front, .. } = *shape;
    let turned = |turn: Quat| readings.held_at(kind, grip, turn * thumb, turn * front);
    match *correction {
        Correction::Kind(kind) => readings.best(Some(kind)),
        Correction::Refit => readings.best(None),
        Correction::Flip => {
            // If it was held by the wrong end, there is a handle at the other.
            let opposite = readings.best_where(kind, |other| other.heading().dot(shape.heading()) < -0.7);
            let axis = if kind.is_gun() { shape.top() } else { shape.side().cross(thumb) };
            opposite
                .filter(|_| !shape.is_reversible)
                .unwrap_or_else(|| turned(Quat::from_axis_angle(axis, std::f32::consts::PI)))
        }
        Correction::Roll => turned(Quat::from_axis_angle(shape.heading(), std::f32::consts::FRAC_PI_2)),
        Correction::NextReading => {
            let all = readings.alternatives();
            let next = all.iter().position(|other| other.is_held_like(shape)).map_or(0, |place| place + 1);
            all.get(next).or(all.first()).unwrap_or(shape).clone()
        }
        Correction::Handle(point) => readings.held_at(kind, point, thumb, front),
        Correction::Ends([butt, tip]) => between(readings, shape, butt, tip),
        _ => shape.clone(),
    }
}

/// The prop held near `butt`, and heading for `tip`.
fn between(readings: &Readings, shape: &PropShape, butt: Vec3, tip: Vec3) -> PropShape {
    let Some(heading) = (tip - butt).try_normalize() else { return shape.clone() };
    let kind = if matches!(shape.kind.hold(), Hold::Upright | Hold::Shield) { Kind::Hafted } else { shape.kind };
    let agrees = |other: &PropShape| {
        let reach = if kind.is_gun() { 0.12 } else { 0.45 };
        other.heading().dot(heading) > 0.75 && other.grip.distance(butt) < reach * other.length
    };
    readings.best_where(kind, agrees).unwrap_or_else(|| {
        let square = shape.side().cross(heading).normalize_or(heading.any_orthonormal_vector());
        if kind.is_gun() {
            return readings.held_at(kind, butt, square * square.dot(shape.top()).signum(), heading);
        }
        let hand = HAND_WIDTH * shape.length / shape.life_size;
        let is_held_apart = kind.traits().second_hand == SecondHand::Apart;
        let up = if is_held_apart { 0.35 * butt.distance(tip) } else { (0.9 * hand).min(0.3 * butt.distance(tip)) };
        readings.held_at(kind, butt + heading * up, heading, square)
    })
}

/// Whether a prop is in another socket than fitting would give it.
fn is_socket_adjusted(scene: &Scene, name: &str, described: &Described) -> bool {
    let fitter = scene.fitter();
    let mut trial = scene.outfit.document.clone();
    let socket = std::mem::take(&mut trial.props[name].socket);
    let prop =
        Prop { hand: fitter.side_of(&trial, &socket).map(WhichHand::on), two_handed: Some(false), ..Prop::default() };
    trial.props[name] = Prop { scale: trial.props[name].scale, ..prop };
    fitter.fit(&mut trial, name, described, &mut FitCache::default()).is_err() || trial.props[name].socket != socket
}

/// Gives a prop an off hand, and leaves it where it is in the main one.
pub(crate) fn add_off_hand(scene: &Scene, document: &mut Document, prop: PropId) -> Result<()> {
    let name = &scene.props[prop].name;
    let written = scene.written(prop);
    let mut trial = scene.outfit.document.clone();
    let [pivot, rotation] = [written.pivot, written.rotation].map(|key| key.or(Some([0.0; 3])));
    trial.props[name] =
        Prop { pivot, rotation, scale: written.scale.or(Some(1.0)), two_handed: Some(true), ..written.clone() };
    trial.props[name].wield = Some(false);
    scene.fitter().fit(&mut trial, name, &described(scene, prop)?, &mut FitCache::default())?;
    let mut off_hand = trial.props[name].off_hand.clone().ok_or_else(|| {
        Error::new("the other arm has no elbow and wrist to reach with")
            .with_hint("name them under `[body]`, if it has")
    })?;
    // The user wants to see it, even if no clip looks two-handed.
    let is_unused =
        off_hand.clips.take_if(|clips| clips.is_empty() || written.is_wielded()).is_some_and(|clips| clips.is_empty());
    if is_unused && written.is_wielded() && !written.kind.is_some_and(Kind::is_gun) {
        off_hand.clips = Some(vec!["*".into()]);
    }
    document.sockets.entry(off_hand.socket.clone()).or_insert(trial.sockets[&off_hand.socket].clone());
    document.grips.extend(off_hand.grip.iter().map(|grip| (grip.clone(), trial.grips[grip].clone())));
    if let Some(entry) = document.props.get_mut(name) {
        entry.two_handed = None;
        entry.off_hand = Some(off_hand);
    }
    Ok(())
}

/// The grip that closes the hand on a prop just where it is.
pub(crate) fn close_fingers(scene: &Scene, prop: PropId) -> Result<Grip> {
    let written = &scene.outfit.document.props[&scene.props[prop].name];
    let closed = scene.fitter().closed_where_placed(&scene.outfit.document, written, &described(scene, prop)?);
    closed.ok_or_else(|| Error::new("the prop is not in a hand"))
}
