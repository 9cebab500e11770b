//! The events of the exported clips, as each engine's text.

use std::fmt::Write;

use serde_json::{Value, json};

use super::snippets::quoted;
use super::{Engine, Take};
use crate::scene::{Event, Scene};

/// An exported clip that has events.
pub(super) struct Marked<'a> {
    clip: &'a str,
    events: Vec<Event>,
}

pub(super) fn marked<'a>(scene: &Scene, takes: &'a [Take]) -> Vec<Marked<'a>> {
    let all = takes.iter().map(|take| Marked { clip: &take.name, events: scene.events(take.moment) });
    all.filter(|marked| !marked.events.is_empty()).collect()
}

/// What a GLB's animation says of itself in its `extras`.
pub(super) fn extras(scene: &Scene, take: &Take) -> Value {
    let mut extras = json!({ "events": scene.events(take.moment) });
    if take.loops {
        extras["loop"] = true.into();
    }
    let mut moves = Vec::new();
    for prop in &scene.props {
        for change in prop.moves.of(take.moment.clip_id()) {
            let socket = &scene.sockets[prop.moves.mount(change).socket].name;
            let time = change.time.max(0.0);
            let until = (change.time + change.blend).max(time);
            moves.push(json!({ "prop": prop.name, "socket": socket, "time": time, "until": until }));
        }
    }
    if !moves.is_empty() {
        extras["moves"] = moves.into();
    }
    extras
}

pub(super) fn as_json(clips: &[Marked]) -> Value {
    clips.iter().map(|marked| (marked.clip, json!(marked.events))).collect()
}

/// Empty if there are no events. JSON has them under a key of its own.
pub(super) fn as_text(clips: &[Marked], engine: Engine) -> String {
    match engine {
        _ if clips.is_empty() => String::new(),
        Engine::Godot => godot(clips),
        Engine::Unity => unity(clips),
        Engine::Unreal => unreal(clips),
        Engine::Bevy => bevy(clips),
        Engine::Three => three(clips),
        Engine::Babylon => babylon(clips),
        Engine::Json => String::new(),
    }
}

/// An instant, for an engine that knows no ranges. The names are quoted.
struct Cue {
    clip: String,
    name: String,
    time: String,
}

/// A range becomes its own name at its start, and that name with `_end` at its end.
fn cues(clips: &[Marked]) -> Vec<Cue> {
    let mut cues = Vec::new();
    for marked in clips {
        let cue = |name: &str, time: f64| Cue { clip: quoted(marked.clip), name: quoted(name), time: seconds(time) };
        for event in &marked.events {
            cues.push(cue(&event.name, event.time));
            cues.extend(event.until.map(|until| cue(&format!("{}_end", event.name), until)));
        }
    }
    cues
}

fn seconds(time: f64) -> String {
    format!("{:?}", (time * 1e4).round() / 1e4)
}

fn rows(clips: &[Marked], row: impl Fn(&Cue) -> String) -> String {
    cues(clips).iter().map(row).collect()
}

fn godot(clips: &[Marked]) -> String {
    let rows = rows(clips, |Cue { clip, name, time }| format!("\t\t[{clip}, {name}, {time}],\n"));
    format!(
        "# Makes the clips call `receiver.on_animation_event(name)`. A range ends with its name and \"_end\".
func add_events(player: AnimationPlayer, receiver: Node) -> void:
\tvar events := [
{rows}\t]
\tfor event in events:
\t\tvar animation := player.get_animation(event[0])
\t\tvar track := animation.add_track(Animation.TYPE_METHOD)
\t\tanimation.track_set_path(track, player.get_node(player.root_node).get_path_to(receiver))
\t\tanimation.track_insert_key(track, event[2], {{\"method\": \"on_animation_event\", \"args\": [event[1]]}})
"
    )
}

fn unity(clips: &[Marked]) -> String {
    let rows = rows(clips, |Cue { clip, name, time }| format!("    if (clip.name == {clip}) add({name}, {time}f);\n"));
    format!(
        "// Makes a clip call `OnAnimationEvent(string name)`. A range ends with its name and \"_end\".
static void AddEvents(AnimationClip clip)
{{
    System.Action<string, float> add = (name, time) => clip.AddEvent(
        new AnimationEvent {{ functionName = \"OnAnimationEvent\", stringParameter = name, time = time }});
{rows}}}
"
    )
}

/// A notify needs a class of the game's own, so the events are rows for a data table.
fn unreal(clips: &[Marked]) -> String {
    let mut text = "// Events, as CSV for a data table. This part is not pasted into the skeleton tree.\n".to_owned();
    text += "Name,Clip,Event,Time,Duration\n";
    let field = |name: &str| format!("\"{}\"", name.replace('"', "\"\"").replace(char::is_control, " "));
    let events = clips.iter().flat_map(|marked| marked.events.iter().map(|event| (marked.clip, event)));
    for (row, (clip, event)) in events.enumerate() {
        let duration = seconds(event.until.map_or(0.0, |until| until - event.time));
        _ = writeln!(text, "{row},{},{},{},{duration}", field(clip), field(&event.name), seconds(event.time));
    }
    text
}

fn bevy(clips: &[Marked]) -> String {
    let mut rows = String::new();
    for Marked { clip, events } in clips {
        for event in events {
            let until = event.until.map_or("None".to_owned(), |until| format!("Some({})", seconds(until)));
            _ = writeln!(rows, "    ({clip:?}, {:?}, {}, {until}),", event.name, seconds(event.time));
        }
    }
    format!(
        "/// For `AnimationClip::add_event`: the clip, the event, its time in seconds, and the end of a range.
const EVENTS: &[(&str, &str, f32, Option<f32>)] = &[
{rows}];
"
    )
}

fn three(clips: &[Marked]) -> String {
    let rows = rows(clips, |Cue { clip, name, time }| format!("    [{clip}, {name}, {time}],\n"));
    format!(
        "// The events that an action has passed since `before`, its time before `mixer.update`.
// A range ends with its name and \"_end\".
function eventsSince(action, before) {{
  const events = [
{rows}  ];
  const now = action.time;
  const hasEnded = now > before && now >= action.getClip().duration;
  const isPassed = (time) => (now < before ? time >= before || time < now : time >= before && (time < now || hasEnded));
  return events.filter(([clip, , time]) => clip === action.getClip().name && isPassed(time)).map(([, name]) => name);
}}
"
    )
}

fn babylon(clips: &[Marked]) -> String {
    let rows = rows(clips, |Cue { clip, name, time }| format!("    [{clip}, {name}, {time}],\n"));
    format!(
        "// Makes the animation groups call `onEvent(name)`. A range ends with its name and \"_end\".
function addEvents(groups, onEvent) {{
  const events = [
{rows}  ];
  for (const [clip, name, time] of events) {{
    const {{ animation }} = groups.find((group) => group.name === clip).targetedAnimations[0];
    animation.addEvent(new BABYLON.AnimationEvent(time * animation.framePerSecond, () => onEvent(name)));
  }}
}}
"
    )
}
