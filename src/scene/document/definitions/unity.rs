//! The clips in a Unity `.meta` file: the items of its list `clipAnimations`, as Unity's own writer lays them out.

use super::Definition;
use super::line::number;
use crate::base::diagnostic::{Error, Result};
use crate::base::limits;

pub(super) fn is_meta_file(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("fileFormatVersion:") || line.trim_end() == "ModelImporter:")
}

/// The members of one item, which starts on `line`.
struct Item<'a> {
    line: usize,
    members: Vec<(&'a str, &'a str)>,
}

pub(super) fn parse(text: &str) -> Result<Vec<Definition>> {
    let items = items(text)?;
    if items.is_empty() {
        return Err(Error::new("this Unity file lists no `clipAnimations`")
            .with_hint("use the model's own .meta file, after its clips were set up in Unity's Animation tab"));
    }
    items.iter().map(|item| definition(item).map_err(|error| error.at_line(item.line))).collect()
}

fn items(text: &str) -> Result<Vec<Item<'_>>> {
    let mut items: Vec<Item> = Vec::new();
    let mut member_depth = None;
    let lines = (1..).zip(text.lines()).skip_while(|(_, line)| line.trim() != "clipAnimations:").skip(1);
    for (line, written) in lines.filter(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#')) {
        let content = written.trim_start();
        let member = content.strip_prefix("- ").map_or(content, str::trim_start);
        let depth = written.len() - member.len();
        let wanted = *member_depth.get_or_insert(depth);
        if depth < wanted {
            break;
        }
        // Events, curves and masks lie deeper, and have names of their own.
        if depth > wanted {
            continue;
        }
        if member.len() < content.len() {
            limits::CLIPS.check(items.len() + 1)?;
            items.push(Item { line, members: Vec::new() });
        }
        let Some(item) = items.last_mut() else { break };
        item.members.extend(member.split_once(':'));
    }
    Ok(items)
}

fn definition(item: &Item) -> Result<Definition> {
    let get = |wanted: &str| {
        let member = item.members.iter().find(|(key, _)| *key == wanted);
        member.map(|(_, value)| scalar(value)).ok_or_else(|| Error::new(format!("the clip has no `{wanted}`")))
    };
    // Unity writes a decimal point in every language, so three places after it are no thousands.
    let frame = |key: &str| {
        let written = get(key)?;
        written.parse::<f64>().ok().filter(|frame| frame.is_finite()).map_or_else(|| number(&written), Ok)
    };
    Ok(Definition {
        name: get("name")?,
        frames: [frame("firstFrame")?, frame("lastFrame")?],
        line: item.line,
        take: get("takeName").ok().filter(|take| !take.is_empty()),
        other_reading: None,
    })
}

/// A YAML value on one line. Between double quotes, Unity escapes every letter outside ASCII.
fn scalar(written: &str) -> String {
    let written = written.trim();
    if let Some(inside) = written.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        return inside.replace("''", "'");
    }
    serde_json::from_str(&written.replace("\\x", "\\u00")).unwrap_or_else(|_| written.to_owned())
}
