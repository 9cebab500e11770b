//! Definitions files, which name the parts of a take: `"left punch" 41 45`.
//!
//! They come from Notepad, spreadsheets, the read-me files of asset packs and Unity. `line` splits a line into fields,
//! `table` finds the columns, and `words` reads what is not in columns.

mod definition;
mod line;
mod marks;
mod table;
#[cfg(test)]
mod tests;
mod unity;
mod words;

use std::collections::HashMap;

pub(crate) use self::definition::Definition;
use self::definition::{Cut, Doubt, EXAMPLE, ORDINALS};
use self::table::{Columns, Row, Table};
use crate::base::diagnostic::{Error, Result};
use crate::base::io::text::composed;

/// Reads any file that cuts can come from.
pub(crate) fn parse_list_or_unity(text: &str) -> Result<Vec<Definition>> {
    if unity::is_meta_file(text) { checked(unity::parse(text)?) } else { parse(text) }
}

/// Reads a list of cuts, which [`with_definition`] can also change.
pub(crate) fn parse(text: &str) -> Result<Vec<Definition>> {
    if unity::is_meta_file(text) {
        return Err(Error::new("is Unity's file, which rigscope only reads")
            .with_hint("change the clip in Unity, or write the cuts to a file of their own"));
    }
    checked(parse_list(text)?)
}

fn checked(definitions: Vec<Definition>) -> Result<Vec<Definition>> {
    if definitions.is_empty() {
        return Err(Error::new("it defines no cut").with_hint(EXAMPLE));
    }
    let mut lines_by_name = HashMap::new();
    for Definition { name, line, .. } in &definitions {
        if let Some(earlier) = lines_by_name.insert(composed(name), line) {
            let error = Error::new(format!("the name `{name}` is already used on line {earlier}"));
            return Err(error.at_line(*line).with_hint("give each cut its own name"));
        }
    }
    Ok(definitions)
}

fn parse_list(text: &str) -> Result<Vec<Definition>> {
    let table = Table::new(text)?;
    let read = |row: &Row| table.read(&row.line).map_err(|error| error.at_line(row.number).or_hint(EXAMPLE));
    let cuts = table.rows.iter().map(read).collect::<Result<Vec<Cut>>>()?;
    let mut stems: HashMap<&str, usize> = HashMap::new();
    for cut in &cuts {
        *stems.entry(cut.stem()).or_default() += 1;
    }
    // A line that reads in only one way shows that the file has no third column of numbers.
    let has_plain_line = cuts.iter().any(|cut| cut.doubt.is_none() && cut.frames[0] <= cut.frames[1]);
    let mut definitions = Vec::new();
    for (row, cut) in table.rows.iter().zip(&cuts) {
        let other_reading = match &cut.doubt {
            None => None,
            // The other reading would give `Attack 1` and `Attack 2` one name.
            Some(Doubt::Or(_)) if stems[cut.stem()] > 1 => None,
            Some(Doubt::Or(other)) if has_plain_line && ORDINALS.contains(&other.frames[0]) => Some(other.to_string()),
            Some(Doubt::Or(other)) => return Err(words::two_ways(cut, other).at_line(row.number)),
            Some(Doubt::TooManyNumbers) => return Err(table::too_many_numbers().at_line(row.number)),
        };
        let name = cut.name.clone();
        definitions.push(Definition {
            name,
            frames: cut.frames,
            line: row.number,
            take: None,
            other_reading,
            loops: cut.loops,
            events: Vec::new(),
        });
    }
    Ok(definitions)
}

/// `text` with one definition replaced or added, in the file's own style. Every other line stays as it is.
pub(crate) fn with_definition(text: &str, replaced: Option<&str>, name: &str, [first, last]: [f64; 2]) -> String {
    let table = Table::new(text).unwrap_or_default();
    let old = table.rows.iter().find(|row| table.read(&row.line).is_ok_and(|cut| cut.name == replaced.unwrap_or(name)));
    let model = old.or(table.rows.last()).map(|row| &row.line).or(table.header.as_ref().map(|header| &header.line));

    let values = [format!("\"{}\"", name.replace('"', "\"\"")), first.to_string(), last.to_string()];
    // In columns, a cut of such a name would be taken for the sum of the others.
    let in_columns = model.filter(|_| !marks::is_total(name)).and_then(|model| {
        let Columns { name, first, last } = table.columns(model)?;
        let kept = |field: &&str| if old.is_some() { field.to_string() } else { String::new() };
        let mut fields: Vec<String> = model.fields.iter().map(kept).collect();
        for (place, value) in [name, first, last].into_iter().zip(&values) {
            let field = model.fields[place];
            let indent = &field[..field.len() - field.trim_start().len()];
            fields[place] = format!("{indent}{value}");
        }
        Some(fields.join(&model.separator?.to_string()))
    });
    let loops = old.is_some_and(|row| table.read(&row.line).is_ok_and(|cut| cut.loops));
    let written = in_columns.unwrap_or_else(|| values.join(" ") + if loops { " loop" } else { "" });

    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    match old {
        Some(row) => lines[row.number - 1] = written + row.line.comment,
        None => lines.push(written),
    }
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    lines.join(ending) + ending
}
