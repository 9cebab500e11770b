//! A prop's clip that does not last as long as the character's.

use super::Finding;
use super::rules::found;
use crate::asset::Track;
use crate::scene::document::check::Rule;
use crate::scene::{Moment, PropId, Scene};

/// In frames: one, and a little for rounded key times.
const SLACK: f64 = 1.02;

pub(super) fn lengths(scene: &Scene, moment: Moment) -> impl Iterator<Item = Finding> {
    scene.prop_ids().filter_map(move |prop| length(scene, moment, prop))
}

fn length(scene: &Scene, moment: Moment, id: PropId) -> Option<Finding> {
    let prop = &scene.props[id];
    let clip_id = moment.clip_id().filter(|&clip| prop.is_shown(Some(clip)))?;
    let clip = &scene.clips[clip_id];
    let pairing = prop.plays.pairing(clip_id)?;
    let own = &prop.model.asset.clips[pairing.own];
    let end = pairing.starts(scene, clip_id).last()? + own.duration / pairing.speed;
    let excess = (end - clip.duration) * clip.fps;
    // Whoever says where a short clip goes knows that it is short.
    let entry = pairing.entry.map(|place| &scene.written(id).plays[place]);
    let is_placed = entry.is_some_and(|entry| entry.frame.is_some() || entry.frames.is_some())
        || pairing.follows_shots && !scene.shots(clip_id).is_empty();
    if excess.abs() <= SLACK || excess < 0.0 && is_placed || own.tracks.iter().all(Track::is_constant) {
        return None;
    }
    let message = format!(
        "`{}` of `{}` lasts {:.2} s, and `{}` {:.2} s, so it {}; `plays` can stretch it",
        own.name,
        prop.name,
        own.duration,
        clip.name,
        clip.duration,
        if excess > 0.0 { "is cut short" } else { "ends early" }
    );
    let moment = moment.at(end.min(clip.duration));
    let placed = scene.evaluate(moment).props[id];
    Some(found(Rule::PropClipLength, &prop.name, message).at(
        scene,
        moment,
        placed.world.transform_point3(placed.pivot),
    ))
}
