//! The events of the exported clips, as each engine's text.

use std::fmt::Write;

use serde_json::{Value, json};

use super::snippets::quoted;
use super::{Engine, Take, godot_names};
use crate::scene::{Event, Scene};

/// An exported clip, with its events.
pub(super) struct Marked<'a> {
    clip: &'a str,
    events: Vec<Event>,
    loops: bool,
}

pub(super) fn marked<'a>(scene: &Scene, takes: &'a [Take]) -> Vec<Marked<'a>> {
    takes.iter().map(|take| Marked { clip: &take.name, events: events(scene, take), loops: take.loops }).collect()
}

/// A single pose has none.
fn events(scene: &Scene, take: &Take) -> Vec<Event> {
    if take.still.is_some() { Vec::new() } else { scene.events(take.moment) }
}

/// Whether an engine's text says anything of these clips.
pub(super) fn has_text(clips: &[Marked], engine: Engine) -> bool {
    clips.iter().any(|marked| !marked.events.is_empty() || marked.loops && engine == Engine::Godot)
}

/// What an animation says of itself, in a GLB's `extras` or a property of an FBX's take.
pub(super) fn extras(scene: &Scene, take: &Take) -> Value {
    let mut extras = json!({ "events": events(scene, take) });
    if let Some(aim) = &take.aim {
        extras["aim"] = json!({ "yaw": aim.yaw, "pitch": aim.pitch });
    }
    if take.loops {
        extras["loop"] = true.into();
    }
    let mut moves = Vec::new();
    for prop in scene.props.iter().filter(|_| take.still.is_none()) {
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
    clips.iter().filter(|marked| !marked.events.is_empty()).map(|marked| (marked.clip, json!(marked.events))).collect()
}

/// Empty if there are no events. JSON has them under a key of its own.
pub(super) fn as_text(clips: &[Marked], engine: Engine) -> String {
    match engine {
        _ if !has_text(clips, engine) => String::new(),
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

/// Its importer renames clips, and makes loops only of those whose names say so.
fn godot(clips: &[Marked]) -> String {
    let names = godot_names::imported(clips.iter().map(|marked| marked.clip));
    let renamed =
        clips.iter().zip(&names).map(|(marked, clip)| Marked { clip, events: marked.events.clone(), ..*marked });
    let renamed: Vec<Marked> = renamed.collect();
    let rows = rows(&renamed, |Cue { clip, name, time }| format!("\t\t[{clip}, {name}, {time}],\n"));
    let loops: Vec<String> = renamed.iter().filter(|marked| marked.loops).map(|marked| quoted(marked.clip)).collect();
    let loops = loops.join(", ");
    format!(
        "# Makes the loops repeat, and the clips call `receiver.on_animation_event(name)`. A range ends with its name
# and \"_end\". The clips have the names that Godot's importer gives them.
func add_events(player: AnimationPlayer, receiver: Node) -> void:
\tvar loops := [{loops}]
\tvar events := [
{rows}\t]
\tfor clip in loops:
\t\tif player.has_animation(clip):
\t\t\tplayer.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
\tfor event in events:
\t\tif not player.has_animation(event[0]):
\t\t\tpush_warning(\"No clip is called %s\" % event[0])
\t\t\tcontinue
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
    for Marked { clip, events, .. } in clips {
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

/// Its own events miss a loop's last frame, and a group that is playing already, so the text watches the time.
fn babylon(clips: &[Marked]) -> String {
    let rows = rows(clips, |Cue { clip, name, time }| format!("    [{clip}, {name}, {time}],\n"));
    format!(
        "// Makes the animation groups call `onEvent(name)`. A range ends with its name and \"_end\".
function addEvents(groups, onEvent) {{
  const events = [
{rows}  ];
  for (const group of groups.filter((group) => events.some(([clip]) => clip === group.name))) {{
    const rate = group.targetedAnimations[0].animation.framePerSecond;
    let run;
    let passed;
    group.getScene().onAfterAnimationsObservable.add(() => {{
      // A run that has just ended has left its group, and still knows its last frame.
      const current = group.animatables[0] ?? run;
      if (!current) return;
      const way = current.speedRatio < 0 ? -1 : 1;
      const [start, end] = [current.fromFrame, current.toFrame].map((frame) => (way * frame) / rate).sort((a, b) => a - b);
      const pass = (until) => {{
        const isPassed = ([clip, , time]) => clip === group.name && way * time > passed && way * time <= until + 1e-4;
        for (const [, name] of events.filter(isPassed)) onEvent(name);
        passed = until + 1e-4;
      }};
      if (current !== run) passed = start - 1e-4;
      run = group.animatables[0];
      const now = (way * current.masterFrame) / rate;
      if (run && run.loopAnimation && now + 1e-4 < passed) {{
        pass(end);
        passed = start - 1e-4;
      }}
      pass(now);
    }});
  }}
}}
"
    )
}
