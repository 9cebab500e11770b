//! The clips in a Unity `.meta` file: the items of its list `clipAnimations`, as Unity's own writer lays them out.

use super::definition::{DefinedEvent, Definition};
use super::line::number;
use crate::base::diagnostic::{Error, Result};
use crate::base::limits;

/// The `wrapMode` with which a legacy clip loops.
const WRAP_MODE_LOOP: &str = "2";
/// The function of the events that rigscope's own text for Unity adds. Their names are in its argument.
const GENERAL_FUNCTION: &str = "OnAnimationEvent";

pub(super) fn is_meta_file(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("fileFormatVersion:") || line.trim_end() == "ModelImporter:")
}

/// A line that is neither blank nor a comment.
#[derive(Clone, Copy)]
struct Member<'a> {
    line: usize,
    /// Where its key starts.
    depth: usize,
    /// Whether a dash comes before the key.
    starts_item: bool,
    key: &'a str,
    value: &'a str,
}

/// The lines of one item of a list, with those of what lies deeper in it.
struct Item<'a>(&'a [Member<'a>]);

pub(super) fn parse(text: &str) -> Result<Vec<Definition>> {
    let members: Vec<Member> = (1..).zip(text.lines()).filter_map(|(line, written)| member(line, written)).collect();
    let list = members.iter().position(|member| member.key == "clipAnimations");
    let items = list.map(|list| items(&members[list..])).unwrap_or_default();
    if items.is_empty() {
        return Err(Error::new("this Unity file lists no `clipAnimations`")
            .with_hint("use the model's own .meta file, after its clips were set up in Unity's Animation tab"));
    }
    limits::CLIPS.check(items.len())?;
    items.iter().map(|item| definition(item).map_err(|error| error.at_line(item.line()))).collect()
}

fn member(line: usize, written: &str) -> Option<Member<'_>> {
    let content = Some(written.trim_start()).filter(|content| !content.is_empty() && !content.starts_with('#'))?;
    let member = content.strip_prefix("- ").map_or(content, str::trim_start);
    let (key, value) = member.split_once(':').unwrap_or((member, ""));
    Some(Member { line, depth: written.len() - member.len(), starts_item: member.len() < content.len(), key, value })
}

/// The items of the list whose key is on the first of these lines.
fn items<'a>(members: &'a [Member<'a>]) -> Vec<Item<'a>> {
    let [key, first, ..] = members else { return Vec::new() };
    if !first.starts_item || first.depth <= key.depth {
        return Vec::new();
    }
    let length = members[1..].iter().take_while(|member| member.depth >= first.depth).count();
    members[1..=length].chunk_by(|_, next| !next.starts_item || next.depth > first.depth).map(Item).collect()
}

impl<'a> Item<'a> {
    fn line(&self) -> usize {
        self.0[0].line
    }

    /// Events, curves and masks lie deeper, and have keys of their own.
    fn place(&self, key: &str) -> Option<usize> {
        self.0.iter().position(|member| member.key == key && member.depth == self.0[0].depth)
    }

    fn text(&self, key: &str) -> Option<String> {
        self.place(key).map(|place| scalar(self.0[place].value))
    }

    fn needed(&self, key: &str) -> Result<String> {
        self.text(key).ok_or_else(|| Error::new(format!("the clip or event has no `{key}`")))
    }

    /// Unity writes a decimal point in every language, so three places after it are no thousands.
    fn number(&self, key: &str) -> Result<f64> {
        let written = self.needed(key)?;
        written.parse::<f64>().ok().filter(|number| number.is_finite()).map_or_else(|| number(&written), Ok)
    }

    fn list(&self, key: &str) -> Vec<Item<'a>> {
        self.place(key).map(|place| items(&self.0[place..])).unwrap_or_default()
    }
}

fn definition(item: &Item) -> Result<Definition> {
    let is = |key: &str, value: &str| item.text(key).is_some_and(|text| text == value);
    let mut events = Vec::new();
    for listed in item.list("events") {
        events.extend(event(&listed).map_err(|error| error.at_line(listed.line()))?);
    }
    Ok(Definition {
        name: item.needed("name")?,
        frames: [item.number("firstFrame")?, item.number("lastFrame")?],
        line: item.line(),
        take: item.text("takeName").filter(|take| !take.is_empty()),
        other_reading: None,
        loops: is("loopTime", "1") || is("wrapMode", WRAP_MODE_LOOP),
        events,
    })
}

/// `None` for an event that calls nothing.
fn event(item: &Item) -> Result<Option<DefinedEvent>> {
    let Some(function) = item.text("functionName").filter(|function| !function.is_empty()) else { return Ok(None) };
    let argument = item.text("data").filter(|data| function == GENERAL_FUNCTION && !data.is_empty());
    Ok(Some(DefinedEvent { name: argument.unwrap_or(function), phase: item.number("time")?.clamp(0.0, 1.0) }))
}

/// A YAML value on one line. Between double quotes, Unity escapes every letter outside ASCII.
fn scalar(written: &str) -> String {
    let written = written.trim();
    if let Some(inside) = written.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        return inside.replace("''", "'");
    }
    serde_json::from_str(&written.replace("\\x", "\\u00")).unwrap_or_else(|_| written.to_owned())
}
