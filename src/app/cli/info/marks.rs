//! What `rigscope info` says of the events, the moves and the foot contacts in clips.

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::body::retarget::CarriedContact;
use crate::scene::ClipContact;
use crate::scene::{ClipId, Jump, Moment, PropId, Scene};

/// A prop's move in a clip.
struct Listed<'a> {
    prop: &'a str,
    socket: &'a str,
    /// `None` if the prop is there from the start.
    time: Option<f64>,
    jump: Option<Jump>,
}

fn moves(scene: &Scene, clip: ClipId) -> Vec<Listed<'_>> {
    let mut listed = Vec::new();
    for (id, prop) in PropId::enumerate(&scene.props) {
        for (place, change) in prop.moves.of(Some(clip)).iter().enumerate() {
            let time = Some(change.time).filter(|&time| time > 0.0);
            let jump = time.map(|time| scene.handover(id, clip, place).jump(time));
            let socket = &scene.sockets[prop.moves.mount(change).socket].name;
            listed.push(Listed { prop: &prop.name, socket, time, jump });
        }
    }
    listed
}

pub(super) fn moves_json(scene: &Scene, clip: ClipId) -> Value {
    let entry = |Listed { prop, socket, time, jump }: Listed| {
        let jump = jump.map(|jump| json!({ "metres": jump.metres, "degrees": jump.degrees }));
        json!({ "prop": prop, "socket": socket, "time": time.unwrap_or(0.0), "jump": jump })
    };
    moves(scene, clip).into_iter().map(entry).collect()
}

/// A row for each event and each move: its clip, what happens, and when.
pub(super) fn rows(scene: &Scene, moment: Moment) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for (id, clip) in ClipId::enumerate(&scene.clips) {
        let frame = |time: f64| (clip.frame_at(time) * 100.0).round() / 100.0;
        for event in scene.events(moment.with_clip(Some(id))) {
            let when = match event.until {
                Some(until) => format!("frames {} to {}", frame(event.time), frame(until)),
                None => format!("frame {}", frame(event.time)),
            };
            rows.push(vec![clip.name.clone(), event.name, when]);
        }
        for Listed { prop, socket, time, jump } in moves(scene, id) {
            let when = time.zip(jump).map_or("from the start".to_owned(), |(time, jump)| {
                format!("frame {}, {:.0} mm and {:.0}° away", frame(time), jump.metres * 1000.0, jump.degrees)
            });
            rows.push(vec![clip.name.clone(), format!("`{prop}` in {socket}"), when]);
        }
    }
    rows
}

/// Works every clip's contacts out on all cores, which for an added clip means retargeting it.
fn find_contacts(scene: &Scene) {
    let clips: Vec<ClipId> = scene.clip_ids().collect();
    clips.into_par_iter().for_each(|clip| _ = scene.footfalls(clip));
}

/// Gives each of the JSON's clips its contacts and its ground speed.
pub(super) fn add_contacts(scene: &Scene, moment: Moment, clips: &mut Value) {
    find_contacts(scene);
    for clip in scene.clip_ids() {
        let contacts = scene.contacts(moment.with_clip(Some(clip))).into_iter();
        let entries = contacts.map(|contact| json!({ "bone": scene.asset().label(contact.bone), "time": contact.time, "until": contact.until }));
        clips[clip.index()]["contacts"] = entries.collect();
        let carried = |contact: ClipContact| {
            let CarriedContact { bearer, on, is_released, .. } = contact.carried;
            json!({ "part": bearer.to_string(), "on": on.to_string(), "time": contact.time, "until": contact.until, "released": is_released, "miss": contact.miss })
        };
        clips[clip.index()]["carried"] = scene.carried_contacts(clip).into_iter().map(carried).collect();
        clips[clip.index()]["ground_speed"] = scene.footfalls(clip).ground_speed.into();
    }
}

/// A row for each foot of each clip: the clip and its ground speed, and the frames in which the foot is down.
pub(super) fn contact_rows(scene: &Scene, moment: Moment) -> Vec<Vec<String>> {
    find_contacts(scene);
    let mut rows = Vec::new();
    for (id, clip) in ClipId::enumerate(&scene.clips) {
        let contacts = scene.contacts(moment.with_clip(Some(id)));
        let mut heading = [clip.name.clone(), format!("{:.2} m/s", scene.footfalls(id).ground_speed)];
        for foot in scene.anatomy().legs.iter().map(|leg| leg.limb.last()) {
            let spans = contacts.iter().filter(|contact| contact.bone == foot);
            let spans = spans
                .map(|contact| format!("{:.0} to {:.0}", clip.frame_at(contact.time), clip.frame_at(contact.until)));
            let [name, speed] = std::mem::take(&mut heading);
            rows.push(vec![name, speed, scene.asset().label(foot).to_owned(), spans.collect::<Vec<_>>().join(", ")]);
        }
    }
    rows
}
