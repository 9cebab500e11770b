//! Named instants and ranges of clips, such as a footstep or the frames in which a blade hits.

use serde::Serialize;

use super::passages::Passage;
use crate::base::diagnostic::{Error, Result};
use crate::base::limits;
use crate::scene::document::{self, Document};
use crate::scene::problem::{Notes, Section};
use crate::scene::{ClipId, SAME_TIME, SceneClip, clips};

/// Two instants of one name that are this near across the seam of a closed loop are the same.
const ECHO_SECONDS: f64 = 0.1;

/// A named instant or range of a clip.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    /// Such as `footstep_left`. Several events may share a name.
    pub name: String,
    /// When it happens or begins, in seconds from the clip's start.
    pub time: f64,
    /// When a range ends. `None` for an instant.
    pub until: Option<f64>,
    /// Its place among the document's events. `None` if a model's file has it.
    #[serde(skip)]
    pub(crate) entry: Option<usize>,
}

impl Event {
    /// What is left of the event in a passage of its clip.
    fn in_passage(&self, passage: &Passage) -> Option<Self> {
        let slack = f64::from(SAME_TIME);
        let end = self.until.unwrap_or(self.time);
        // A range that only touches the passage's start or end has no part in it.
        let margin = if end > self.time { -slack } else { slack };
        let played = |time: f64| passage.played(time.max(passage.from).min(passage.to));
        (end >= passage.from - margin && self.time <= passage.to + margin).then(|| Self {
            time: played(self.time),
            until: self.until.map(played),
            ..self.clone()
        })
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let is_near = |a: f64, b: f64| (a - b).abs() < f64::from(SAME_TIME);
        let ends = [self, other].map(|event| event.until.unwrap_or(-1.0));
        self.name == other.name && is_near(self.time, other.time) && is_near(ends[0], ends[1])
    }
}

/// For each clip: the events that the scene gives it, those of its file, and those of the clips that it is made of.
pub(in crate::scene) fn resolve(document: &Document, clips: &[SceneClip], notes: &mut Notes) -> Vec<Vec<Event>> {
    let mut all: Vec<Vec<Event>> = vec![Vec::new(); clips.len()];
    for (place, source) in document.events.iter().enumerate() {
        let event = own_event(source, place, clips).map_err(|error| error.about(format!("event `{}`", source.name)));
        if let Some((clip, event)) = notes.keep(Section::Events, &[&place.to_string()], event) {
            all[clip].push(event);
        }
    }
    let mut total = 0;
    for (id, clip) in ClipId::enumerate(clips) {
        let mut events = std::mem::take(&mut all[id]);
        let of_file = clip.marks.events.iter();
        events.extend(of_file.map(|event| Event {
            name: event.name.clone(),
            time: event.time,
            until: event.until,
            entry: None,
        }));
        let passages = clip.passages(clips);
        for passage in &passages {
            events.extend(all[passage.source].iter().filter_map(|event| event.in_passage(passage)));
            if notes.keep(Section::Events, &[], limits::EVENTS.check(total + events.len())).is_none() {
                return all;
            }
        }
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        // A base that is marked on its first frame and on its last would fire twice where it repeats.
        if !passages.is_empty() {
            events.dedup_by(|later, earlier| later.is_same(earlier));
        }
        if clip.is_closed() {
            drop_echoes(&mut events, clip.duration);
        }
        total += events.len();
        all[id] = events;
    }
    all
}

/// A loop that is cut from one footstep to the next has that step at both its ends. The last is left out.
fn drop_echoes(events: &mut Vec<Event>, duration: f64) {
    let opening: Vec<Event> = events.iter().take_while(|event| event.time < ECHO_SECONDS).cloned().collect();
    events.retain(|late| {
        let is_echo_of = |early: &Event| {
            let apart = duration - late.time + early.time;
            early.name == late.name && early.until.or(late.until).is_none() && apart < ECHO_SECONDS
        };
        late.time < ECHO_SECONDS || !opening.iter().any(is_echo_of)
    });
}

fn own_event(source: &document::Event, place: usize, clips: &[SceneClip]) -> Result<(ClipId, Event)> {
    let id = clips::find(clips, &source.clip)?;
    if source.name.trim().is_empty() {
        return Err(Error::new("its `name` is empty").with_hint("a game tells events apart by their names"));
    }
    let (first, last) = match (source.frame, source.frames) {
        (Some(frame), None) => (frame.0, None),
        (None, Some([first, last])) if first.0 <= last.0 => (first.0, Some(last.0)),
        (None, Some([first, last])) => {
            return Err(Error::new(format!("the range {} to {} runs backwards", first.0, last.0))
                .with_hint("put the first frame first"));
        }
        _ => {
            return Err(Error::new("it needs either `frame` or `frames`")
                .with_hint("write `frame = 12` for an instant, or `frames = [12, 18]` for a range"));
        }
    };
    let time = clips[id].time_within(first)?;
    let until = last.map(|last| clips[id].time_within(last)).transpose()?;
    Ok((id, Event { name: source.name.clone(), time, until, entry: Some(place) }))
}
