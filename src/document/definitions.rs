//! Definitions files, which name the parts of a take: `"left punch" 41 45`.
//!
//! They come from Notepad and from spreadsheets, so the separators, quotes and header may be anything usual.

use crate::diagnostic::{Error, Result, bail};

const EXAMPLE: &str = "write a name, its first frame and its last frame, such as: \"left punch\" 41 45";
const QUOTES: [(&str, &str); 4] = [("\"", "\"”"), ("“”„", "”“\""), ("'‘’", "'’‘"), ("«", "»")];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Definition {
    pub name: String,
    /// Both are included.
    pub frames: [f64; 2],
    pub line: usize,
}

/// What a header row says: where the name, the first frame and the last frame are.
type Columns = [usize; 3];

pub(crate) fn parse(text: &str) -> Result<Vec<Definition>> {
    let rows: Vec<(usize, Vec<String>)> =
        text.lines().map(cells).enumerate().filter(|(_, cells)| !cells.is_empty()).collect();
    // Whatever stands above a header is a title, as long as it is not a definition itself.
    let first_data = rows.iter().position(|(_, cells)| row(cells, None).is_ok()).unwrap_or(rows.len());
    let header = rows[..first_data].iter().rposition(|(_, cells)| is_header(cells));
    let columns = header.and_then(|header| columns(&rows[header].1));
    let mut definitions: Vec<Definition> = Vec::new();
    let mut lines_by_name = std::collections::HashMap::new();
    for (index, cells) in &rows[header.map_or(0, |header| header + 1)..] {
        let line = index + 1;
        let (name, frames) = row(cells, columns).map_err(|error| error.at_line(line).or_hint(EXAMPLE))?;
        if let Some(earlier) = lines_by_name.insert(name.clone(), line) {
            let error = Error::new(format!("the name `{name}` is already used on line {earlier}"));
            return Err(error.at_line(line).with_hint("give each cut its own name"));
        }
        definitions.push(Definition { name, frames, line });
    }
    if definitions.is_empty() { Err(Error::new("it defines no cut").with_hint(EXAMPLE)) } else { Ok(definitions) }
}

/// `text` with one definition replaced or added, in the file's own style. Every other line stays as it is.
pub(crate) fn with_definition(text: &str, replaced: Option<&str>, name: &str, [first, last]: [f64; 2]) -> String {
    let existing = parse(text).unwrap_or_default();
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let old = existing.iter().find(|definition| definition.name == replaced.unwrap_or(name));
    let model = old.or(existing.last()).map_or("", |definition| &lines[definition.line - 1]);
    let header = lines.iter().map(|line| cells(line)).find(|cells| is_header(cells));
    let (places, mut row) = match header.and_then(|header| columns(&header)) {
        Some(places) if old.is_some() => (places, cells(model)),
        places => (places.unwrap_or([0, 1, 2]), Vec::new()),
    };
    row.resize(row.len().max(places.into_iter().max().unwrap_or(0) + 1), String::new());
    let values = [format!("\"{}\"", name.replace('"', "\"\"")), first.to_string(), last.to_string()];
    places.into_iter().zip(values).for_each(|(place, value)| row[place] = value);
    let (data, comment) = model.split_at(comment_start(model));
    let mut line = row.join(&separator(data).unwrap_or(' ').to_string());
    match old {
        Some(old) => {
            line += &format!("{}{comment}", &data[data.trim_end().len()..]);
            lines[old.line - 1] = line;
        }
        None => lines.push(line),
    }
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    lines.join(ending) + ending
}

/// Each character of a line with its place and whether it is inside quotes. The quotes themselves come as `None`.
fn scan(line: &str) -> Vec<(usize, Option<char>, bool)> {
    let (mut scanned, mut closers, mut at_start) = (Vec::new(), None, true);
    let mut characters = line.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        let next = characters.peek().map(|&(_, next)| next);
        let ends_cell = next.is_none_or(|next| !next.is_alphabetic());
        match closers {
            Some(_) if character == '"' && next == Some('"') => {
                scanned.push((at, characters.next().map(|_| '"'), true))
            }
            Some(closing) if str::contains(closing, character) && ends_cell => {
                closers = None;
                scanned.push((at, None, false));
            }
            Some(_) => scanned.push((at, Some(character), true)),
            None => {
                closers =
                    QUOTES.iter().find(|(opening, _)| at_start && opening.contains(character)).map(|quotes| quotes.1);
                scanned.push((at, Some(character).filter(|_| closers.is_none()), false));
            }
        }
        at_start = character.is_whitespace() || ",;|".contains(character);
    }
    scanned
}

fn comment_start(line: &str) -> usize {
    let begins = |&(at, _, quoted): &(usize, Option<char>, bool)| {
        let (before, rest) = line.split_at(at);
        let follows_data = before.ends_with(|c: char| c.is_whitespace() || ",;".contains(c))
            && before
                .trim_end_matches(|c: char| c.is_whitespace() || ",;\"".contains(c))
                .ends_with(|c: char| c.is_ascii_digit());
        let is_marker = rest.starts_with('#') || rest.starts_with("//") || rest.starts_with("-- ");
        !quoted
            && (is_marker && (before.trim().is_empty() || follows_data)
                || before.trim().is_empty() && rest.starts_with("; "))
    };
    scan(line).into_iter().find(begins).map_or(line.len(), |(at, ..)| at)
}

fn separator(line: &str) -> Option<char> {
    let scanned = scan(line.trim());
    ['\t', ';', '|', ',']
        .into_iter()
        .find(|&separator| scanned.iter().any(|&(_, c, quoted)| c == Some(separator) && !quoted))
}

/// A line's cells, without a comment or empty cells. A quoted name is a cell of its own.
fn cells(line: &str) -> Vec<String> {
    let line = line.replace(['\u{200b}', '\u{feff}'], "");
    let line = line[..comment_start(&line)].trim();
    let separator = separator(line);
    let mut cells = vec![String::new()];
    for (_, character, quoted) in scan(line) {
        match (character, cells.last_mut()) {
            (Some(character), Some(cell)) if quoted || Some(character) != separator => {
                cell.push(if character.is_whitespace() { ' ' } else { character })
            }
            _ => cells.push(String::new()),
        }
    }
    let cells: Vec<String> = cells.iter().map(|cell| cell.trim().to_owned()).filter(|cell| !cell.is_empty()).collect();
    match &cells[..] {
        [first, ..] if first.starts_with("sep=") || first.starts_with('#') && cells.len() == 1 => Vec::new(),
        // A spreadsheet that took the whole line for one cell has quoted it again.
        [whole] if line.starts_with('"') && whole.starts_with('"') && whole.len() < line.len() => self::cells(whole),
        _ => cells,
    }
}

fn column_role(heading: &str) -> Option<usize> {
    let heading = heading.to_lowercase();
    let has = |known: &[&str]| {
        heading
            .split(|c: char| !c.is_alphabetic())
            .any(|word| known.iter().any(|known| word == *known || known.len() > 2 && word.starts_with(known)))
    };
    let roles = [
        (1, &["start", "first", "begin", "from", "in"][..]),
        (2, &["end", "last", "stop", "to", "out"]),
        (0, &["name", "clip", "anim", "action", "motion", "cut"]),
    ];
    roles.into_iter().find(|(_, known)| has(known)).map(|(role, _)| role)
}

fn is_header(cells: &[String]) -> bool {
    let words: Vec<&str> = cells.iter().flat_map(|cell| cell.split(' ')).collect();
    let known =
        words.iter().filter(|word| column_role(word).is_some() || word.to_lowercase().starts_with("frame")).count();
    !words.iter().any(|word| word.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
        && (known >= 2 || cells.len() >= 3)
}

fn columns(header: &[String]) -> Option<Columns> {
    let find = |role| header.iter().position(|heading| column_role(heading) == Some(role));
    Some([find(0)?, find(1)?, find(2)?])
}

fn row(cells: &[String], columns: Option<Columns>) -> Result<(String, [f64; 2])> {
    let (name, frames) = match (cells, columns) {
        (_, Some(columns @ [name, first, last])) if columns.iter().all(|&column| column < cells.len()) => {
            (cells[name].clone(), [number(&cells[first])?, number(&cells[last])?])
        }
        ([name, first, last, notes @ ..], _) if !notes.first().is_some_and(|note| number(note).is_ok()) => {
            (name.clone(), [number(first)?, number(last)?])
        }
        ([name, rest], _) if range(rest).is_some() => (name.clone(), range(rest).unwrap_or_default()),
        ([_] | [_, _], _) => {
            // The frames are the shortest ending of the line that reads as two numbers.
            let line = cells.join(" ");
            let split = |(at, _): (usize, &str)| {
                Some((line[..at].trim_end_matches([' ', ':', '=']).to_owned(), range(&line[at..])?))
            };
            let found = line
                .rmatch_indices(' ')
                .take(6)
                .find_map(split)
                .filter(|(name, _)| cells.len() == 1 || name.len() <= cells[0].len());
            found.ok_or_else(|| Error::new(format!("`{line}` is not a name and two frame numbers")))?
        }
        _ => {
            bail!("it has more than two numbers; add a header row such as `name,start,end` to say which are the frames")
        }
    };
    if name.is_empty() { bail!("the cut has no name") } else { Ok((name, frames)) }
}

/// Two numbers, apart or joined by a dash, two dots, a comma or `to`.
fn range(text: &str) -> Option<[f64; 2]> {
    let text = text.trim().trim_start_matches([':', '=', ',']).trim();
    [" to ", "...", "..", " - ", " ", "–", "—", "-", ",", ":"].into_iter().find_map(|joint| {
        let mut splits = text.match_indices(joint).take(4).map(|(at, _)| (&text[..at], &text[at + joint.len()..]));
        splits.find_map(|(first, last)| Some([number(first.trim_end_matches(',')).ok()?, number(last).ok()?]))
    })
}

fn number(text: &str) -> Result<f64> {
    let text = text.trim().replace('−', "-");
    if let Some((whole, fraction)) = text.rsplit_once(['.', ','])
        && fraction.len() == 3
        && (1..=3).contains(&whole.trim_start_matches(['-', '0']).len())
        && text.replace(',', ".").parse::<f64>().is_ok()
    {
        return Err(Error::new(format!("`{text}` could be a whole number or a fraction"))
            .with_hint("write frames without separators"));
    }
    let parsed = text.replace(',', ".").parse::<f64>().ok().filter(|number| number.abs() < 1e9);
    parsed.ok_or_else(|| Error::new(format!("`{text}` is not a frame number")))
}
