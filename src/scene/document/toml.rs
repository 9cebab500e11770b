//! Reading TOML with errors that name the line and the nearest known key.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use toml_edit::{Document, Item, Value};

use crate::base::diagnostic::{Error, Result, listing, nearest};
use crate::base::io::text::line_of;

/// Larger numbers are surely slips, and would overflow the single-precision maths.
const LARGEST_NUMBER: f64 = 1e9;

/// Parses a file whose `format` key must be `format`.
pub(crate) fn parse<T: DeserializeOwned>(text: &str, format: u32) -> Result<T> {
    let placed = |error: Error, span: Option<Range<usize>>| match span {
        Some(span) if span.end > 0 => error.at_line(line_of(text, span.start)),
        _ => error,
    };
    // Looked for first, so that a large file's two readings are never in memory together.
    let overlong = overlong_array::<T>(text);
    let document =
        Document::parse(text.to_owned()).map_err(|error| placed(syntax_error(text, &error), error.span()))?;
    match document.get("format") {
        Some(found) if found.as_integer() == Some(format.into()) => {}
        Some(found) => {
            let message = format!(
                "`format = {}` is not a format that this rigscope reads",
                &text[found.span().unwrap_or_default()]
            );
            return Err(placed(Error::new(message), found.span())
                .with_hint(format!("write `format = {format}`, or upgrade rigscope")));
        }
        // Serde reports the missing key, or a misspelling of it.
        None => {}
    }
    if let Some(value) = values(document.as_item()).into_iter().find(|value| is_wild(value)).and_then(Value::span) {
        let error = Error::new(format!("`{}` is not a usable number", &text[value.clone()]))
            .with_hint("use a finite number below 1e9");
        return Err(placed(error, Some(value)));
    }
    let parsed = toml_edit::de::from_document(document)
        .map_err(|error| placed(schema_error(error.message(), format), error.span()))?;
    match overlong {
        Some(array) => {
            let error = Error::new(format!("`{}` has too many values", &text[array.clone()]))
                .with_hint("write fractions with a point, and a rotation as three angles in degrees");
            Err(placed(error, Some(array)))
        }
        None => Ok(parsed),
    }
}

/// An array that has more values than its key takes, as `[0, 0, 0,5]` has. The TOML reader drops those silently.
fn overlong_array<T: DeserializeOwned>(text: &str) -> Option<Range<usize>> {
    // The JSON reader notices.
    let json: serde_json::Value = toml_edit::de::from_str(text).ok()?;
    let error = serde_path_to_error::deserialize::<_, T>(json).err()?;
    let document = Document::parse(text).ok()?;
    let mut item = document.as_item();
    for segment in error.path() {
        item = match segment {
            Segment::Map { key } => item.get(key)?,
            Segment::Seq { index } => item.get(*index)?,
            Segment::Enum { .. } | Segment::Unknown => return None,
        };
    }
    item.as_array()?.span()
}

fn syntax_error(text: &str, error: &toml_edit::TomlError) -> Error {
    let line = text.lines().nth(line_of(text, error.span().map_or(0, |span| span.start)) - 1).unwrap_or_default();
    let hint = if line.contains(['“', '”', '‘', '’', '„']) {
        "replace the curly quotes with straight ones (\")".to_owned()
    } else if line.contains('\\') {
        "write paths with forward slashes, or put them in 'single quotes'".to_owned()
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{3000}', '\u{200b}']) {
        "the line has a no-break or invisible space; type plain spaces".to_owned()
    } else {
        format!("the line is `{}`", line.trim().chars().take(100).collect::<String>())
    };
    Error::new(format!("invalid TOML: {}", error.message().trim_end().replace('\n', ", "))).with_hint(hint)
}

fn schema_error(message: &str, format: u32) -> Error {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let kind = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    match (kind, &quoted[..]) {
        (Some((_, kind)), [name, known @ ..]) => {
            let error = Error::new(format!("unknown {kind} `{name}`"));
            match nearest(name, known.iter().copied()) {
                Some((best, likeness)) if likeness > 0.4 => error.with_hint(format!("did you mean `{best}`?")),
                Some((best, _)) => {
                    error.with_hint(format!("the nearest is `{best}`; known here: {}", listing(known, 40)))
                }
                None => error,
            }
        }
        (_, ["format"]) => {
            Error::new("the key `format` is missing").with_hint(format!("start the file with `format = {format}`"))
        }
        (_, [key]) if message.starts_with("missing field") => {
            Error::new(format!("the key `{key}` is missing")).with_hint("add it")
        }
        _ => Error::new(message.trim_end().replace("f64", "a number")),
    }
}

fn is_wild(value: &Value) -> bool {
    let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
    number.is_some_and(|number| number.is_nan() || number.abs() > LARGEST_NUMBER)
}

/// Every value in an item, at any depth.
fn values(item: &Item) -> Vec<&Value> {
    fn within(value: &Value) -> Vec<&Value> {
        let inner = match value {
            Value::Array(array) => array.iter().flat_map(within).collect(),
            Value::InlineTable(table) => table.iter().flat_map(|(_, value)| within(value)).collect(),
            _ => Vec::new(),
        };
        [vec![value], inner].concat()
    }
    match item {
        Item::Value(value) => within(value),
        Item::Table(table) => table.iter().flat_map(|(_, item)| values(item)).collect(),
        Item::ArrayOfTables(tables) => tables.iter().flatten().flat_map(|(_, item)| values(item)).collect(),
        Item::None => Vec::new(),
    }
}

/// The line of the deepest part of a path of keys that the text has. A number indexes an array.
pub(crate) fn line_of_key(text: &str, keys: &[String]) -> Option<usize> {
    let document = Document::parse(text).ok()?;
    let mut item = document.as_item();
    let mut span = None;
    for key in keys {
        let Some(inner) = item.get(key).or_else(|| item.get(key.parse::<usize>().ok()?)) else { break };
        item = inner;
        span = inner.span().or(span);
    }
    span.map(|span| line_of(text, span.start))
}
