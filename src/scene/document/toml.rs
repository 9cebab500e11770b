//! Reading TOML with errors that name the line and the nearest known key.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use serde_path_to_error::Segment;
use toml_edit::{Document, Item, TableLike, Value};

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
    let document = Document::parse(text).map_err(|error| placed(syntax_error(text, &error), error.span()))?;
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
    let plain = plain(document.as_item()).map_err(|number| {
        let error = Error::new(format!("`{}` is not a usable number", &text[number.clone()]));
        placed(error.with_hint("use a finite number below 1e9"), Some(number))
    })?;
    serde_path_to_error::deserialize(plain).map_err(|error| {
        let message = error.inner().to_string();
        let keys: Vec<String> = error.path().iter().filter_map(key_of).collect();
        let span = span_of_key(document.as_item(), &keys);
        let error = match span.clone().filter(|_| message.ends_with("fewer elements in array")) {
            Some(array) => Error::new(format!("`{}` has too many values", &text[array]))
                .with_hint("write fractions with a point, and a rotation as three angles in degrees"),
            None => schema_error(&message, format),
        };
        placed(error, span)
    })
}

/// An item as JSON's kind of value. Its reader notices an array that has more values than its key takes, as `[0, 0, 0,5]`
/// has, where TOML's drops them. The error is the place of a wild number.
fn plain(item: &Item) -> Result<Json, Range<usize>> {
    match item {
        Item::Value(value) => plain_value(value),
        Item::Table(table) => plain_table(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| plain_table(table)).collect(),
        Item::None => Ok(Json::Null),
    }
}

fn plain_table(table: &dyn TableLike) -> Result<Json, Range<usize>> {
    table.iter().map(|(key, item)| Ok((key, plain(item)?))).collect()
}

fn plain_value(value: &Value) -> Result<Json, Range<usize>> {
    match value {
        _ if is_wild(value) => Err(value.span().unwrap_or_default()),
        Value::String(text) => Ok(text.value().as_str().into()),
        Value::Integer(number) => Ok((*number.value()).into()),
        Value::Float(number) => Ok((*number.value()).into()),
        Value::Boolean(switch) => Ok((*switch.value()).into()),
        Value::Datetime(date) => Ok(date.value().to_string().into()),
        Value::Array(array) => array.iter().map(plain_value).collect(),
        Value::InlineTable(table) => plain_table(table),
    }
}

fn key_of(segment: &Segment) -> Option<String> {
    match segment {
        Segment::Map { key } => Some(key.clone()),
        Segment::Seq { index } => Some(index.to_string()),
        Segment::Enum { .. } | Segment::Unknown => None,
    }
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

/// The line of the deepest part of a path of keys that the text has. A number indexes an array.
pub(crate) fn line_of_key(text: &str, keys: &[String]) -> Option<usize> {
    let document = Document::parse(text).ok()?;
    span_of_key(document.as_item(), keys).map(|span| line_of(text, span.start))
}

fn span_of_key(mut item: &Item, keys: &[String]) -> Option<Range<usize>> {
    let mut span = None;
    for key in keys {
        let Some(inner) = item.get(key).or_else(|| item.get(key.parse::<usize>().ok()?)) else { break };
        item = inner;
        span = inner.span().or(span);
    }
    span
}
