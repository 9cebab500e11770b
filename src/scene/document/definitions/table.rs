//! The lines of a definitions file as a table: its titles, its header row and its columns.

use super::definition::{Cut, EXAMPLE};
use super::line::{Line, number, quoted, tidied, unquoted};
use super::{marks, words};
use crate::base::diagnostic::{Error, Result, bail};
use crate::base::limits;

#[derive(Default)]
pub(super) struct Table<'a> {
    pub header: Option<Header<'a>>,
    /// The lines that should each define a cut.
    pub rows: Vec<Row<'a>>,
}

pub(super) struct Row<'a> {
    /// Counted from 1.
    pub number: usize,
    pub line: Line<'a>,
}

/// A header row that names all three columns.
pub(super) struct Header<'a> {
    pub line: Line<'a>,
    columns: Columns,
    /// The column that says whether a cut loops.
    loops: Option<usize>,
}

/// Places among a line's fields.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub name: usize,
    pub first: usize,
    pub last: usize,
}

impl<'a> Table<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let mut table = Self::default();
        for (number, text) in (1..).zip(text.lines()) {
            limits::LINE_BYTES.check(text.len()).map_err(|error| error.at_line(number).with_hint(EXAMPLE))?;
            let line = Line::new(text);
            if !line.is_blank() && !is_total(&line) {
                table.rows.push(Row { number, line });
                limits::CLIPS.check(table.rows.len())?;
            }
        }
        let above = table.rows.iter().take_while(|row| table.read(&row.line).is_err()).count();
        // Whatever stands above a header is a title.
        if let Some(place) = table.rows[..above].iter().rposition(|row| is_header(&row.line)) {
            let Row { number, line } = table.rows.remove(place);
            table.rows.drain(..place);
            let columns = named_columns(&line).map_err(|error| error.at_line(number))?;
            let loops = line.fields.iter().position(|field| field.to_lowercase().contains("loop"));
            table.header = columns.map(|columns| Header { line, columns, loops });
        } else {
            let titles = table.rows[..above].iter().take_while(|row| is_title(&row.line)).count();
            table.rows.drain(..titles);
        }
        table.rows.retain(|row| !is_section_heading(&row.line));
        Ok(table)
    }

    /// Where a line has its name and frames, if each has a field of its own.
    pub fn columns(&self, line: &Line) -> Option<Columns> {
        let filled = line.filled();
        let Some(header) = &self.header else {
            let &[a, b, c] = unmarked(line).first_chunk()?;
            return match [a, b, c].map(|place| number(line.fields[place]).is_ok()) {
                [true, true, false] => Some(Columns { name: c, first: a, last: b }),
                [_, false, false] => None,
                _ => Some(Columns { name: a, first: b, last: c }),
            };
        };
        let Columns { name, first, last } = header.columns;
        // Text that is lined up with extra tabs has blank fields that are no columns.
        let named = header.line.filled();
        if line.fields.len() != header.line.fields.len() && filled.len() == named.len() {
            let moved = |column: usize| filled[named.partition_point(|&place| place < column)];
            return Some(Columns { name: moved(name), first: moved(first), last: moved(last) });
        }
        (name.max(first).max(last) < line.fields.len()).then_some(header.columns)
    }

    pub fn read(&self, line: &Line) -> Result<Cut> {
        let fields = &line.fields;
        let filled = unmarked(line);
        let cut = match (self.columns(line), &filled[..]) {
            (Some(_), &[_, _, _, more, ..]) if self.header.is_none() && number(fields[more]).is_ok() => {
                return Err(too_many_numbers());
            }
            (Some(Columns { name, first, last }), _) => {
                let frames = [number(fields[first])?, number(fields[last])?];
                let follows_frames = name > last && self.header.is_none();
                if follows_frames {
                    words::named_last(fields[name], frames)
                } else {
                    Cut::new(name_in(fields[name]), frames)
                }
            }
            (None, &[name, frames, ..]) if let Some(frames) = words::range(fields[frames]) => {
                Cut::new(name_in(fields[name]), frames).looping(marks::remarks_say_loop(&fields[name + 1..].join(" ")))
            }
            (None, &[frames, name, ..])
                if line.separator != Some(',')
                    && let Some(frames) = words::range(fields[frames]) =>
            {
                words::named_last(fields[name], frames)
            }
            (None, &[only]) => words::read(fields[only])?.ok_or_else(|| unreadable(line))?,
            (None, _) => words::read(line.data)?.ok_or_else(|| unreadable(line))?,
        };
        if cut.name.is_empty() {
            bail!("the cut has no name");
        }
        Ok(cut.looping(self.is_marked_as_loop(line)))
    }

    /// Whether a field of its own says that a line's cut loops.
    fn is_marked_as_loop(&self, line: &Line) -> bool {
        if let Some(column) = self.header.as_ref().and_then(|header| header.loops) {
            return line.fields.get(column).is_some_and(|field| marks::affirms(field));
        }
        let unmarked = unmarked(line);
        line.filled()
            .iter()
            .any(|place| !unmarked.contains(place) && marks::loop_mark(line.fields[*place]) == Some(true))
    }
}

/// The places of the fields that are neither blank nor a mark such as `loop`. If nothing else is a name, the first mark is.
fn unmarked(line: &Line) -> Vec<usize> {
    let mut places = line.filled();
    let is_mark = |place: usize| marks::loop_mark(line.fields[place]).is_some();
    let is_name = |place: usize| number(line.fields[place]).is_err() && words::range(line.fields[place]).is_none();
    let mut names = places.iter().copied().filter(|&place| is_name(place));
    let name = names.clone().find(|&place| !is_mark(place)).or(names.next());
    places.retain(|&place| !is_mark(place) || Some(place) == name);
    places
}

/// A quoted name that is not in columns is a cut's, whatever it says.
fn is_total(line: &Line) -> bool {
    marks::is_total(line.data) && (line.separator.is_some() || quoted(line.data).is_none())
}

fn name_in(field: &str) -> String {
    if quoted(field).is_some() { unquoted(field) } else { words::bare_name(field) }
}

pub(super) fn too_many_numbers() -> Error {
    Error::new("it has more than two numbers").with_hint(
        "leave only the first and the last frame, or use commas and a header row such as `name,start,end,fps`",
    )
}

fn unreadable(line: &Line) -> Error {
    let start: String = tidied(line.data).chars().take(80).collect();
    Error::new(format!("`{start}` is not a name and two frame numbers"))
}

/// What a word of a header row says of its column.
#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Name,
    First,
    Last,
    Length,
    Seconds,
    Frames,
}

impl Heading {
    /// The first that fits decides, so that `clip start` is a start. Short words must match whole.
    const WORDS: [(Self, &[&str]); 6] = [
        (Self::Seconds, &["s", "sec", "second", "ms"]),
        (Self::First, &["start", "first", "begin", "from", "in"]),
        (Self::Last, &["end", "last", "stop", "to", "out"]),
        (Self::Length, &["length", "count", "duration"]),
        (Self::Name, &["name", "clip", "anim", "action", "motion", "cut"]),
        (Self::Frames, &["frame", "range"]),
    ];

    fn of(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let fits = |known: &str, word: &str| word == known || known.len() > 2 && word.starts_with(known);
        let has = |known: &&str| text.split(|c: char| !c.is_alphabetic()).any(|word| fits(known, word));
        Self::WORDS.into_iter().find(|(_, known)| known.iter().any(has)).map(|(heading, _)| heading)
    }
}

fn words_of<'a>(line: &Line<'a>) -> Vec<&'a str> {
    line.data.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect()
}

fn has_number(words: &[&str]) -> bool {
    words.iter().any(|word| word.starts_with(char::is_numeric))
}

fn is_header(line: &Line) -> bool {
    let words = words_of(line);
    let known = words.iter().filter(|word| Heading::of(word).is_some()).count();
    !has_number(&words) && (known >= 2 || line.filled().len() >= 3)
}

/// Whether a line above the first cut is a title. One plain word is more likely a cut whose frames are missing.
fn is_title(line: &Line) -> bool {
    let words = words_of(line);
    let is_about_clips = words.iter().any(|word| matches!(Heading::of(word), Some(Heading::Name | Heading::Frames)));
    let ends_in_number = words.last().is_some_and(|word| word.starts_with(char::is_numeric));
    is_section_heading(line) || is_about_clips && !ends_in_number || words.len() > 1 && !has_number(&words)
}

/// Whether a line is marked as a heading or is a rule: `Combat:`, `[Combat]`, `== Combat ==`, `-----` or Markdown's fence.
fn is_section_heading(line: &Line) -> bool {
    let words = words_of(line);
    let text = line.data.trim_end_matches([' ', '\t', ',', ';']);
    words.is_empty()
        || text.starts_with("```")
        || !has_number(&words) && text.ends_with([':', '：', ']', '】', '=', '*', '-'])
}

/// The columns that a header names. `None` if it is in other words, so that the usual order holds.
fn named_columns(header: &Line) -> Result<Option<Columns>> {
    let find = |wanted| header.fields.iter().position(|field| Heading::of(field) == Some(wanted));
    if let Some((first, last)) = find(Heading::First).zip(find(Heading::Last)) {
        let other = || header.filled().into_iter().find(|&place| place != first && place != last);
        return Ok(find(Heading::Name).or_else(other).map(|name| Columns { name, first, last }));
    }
    // A header that is not in columns has all its words in one field.
    let says = |wanted| words_of(header).into_iter().find(|word| Heading::of(word) == Some(wanted));
    let has_last_frame =
        says(Heading::Last).is_some() || says(Heading::Frames).is_some() && says(Heading::First).is_none();
    let column = find(Heading::Seconds).or(find(Heading::Length)).map(|place| unquoted(header.fields[place]));
    let word = says(Heading::Length).filter(|_| !has_last_frame).map(str::to_owned);
    match column.or(word) {
        Some(heading) => {
            Err(Error::new(format!("the column `{heading}` is not a first or a last frame")).with_hint(EXAMPLE))
        }
        None => Ok(None),
    }
}
