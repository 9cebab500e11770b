//! Errors and warnings, in one shape for the terminal, the window and JSON.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

/// The result of anything that reads a user's input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of trouble an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or an option is wrong.
    Input,
    /// There is no graphics adapter or no display, or it failed.
    Graphics,
}

/// What is wrong, where, and what to try.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    file: Option<PathBuf>,
    line: Option<usize>,
    message: String,
    hint: Option<Box<str>>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, file: None, line: None, message: message.into(), hint: None }
    }

    #[cfg(feature = "render")]
    pub(crate) fn graphics(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Graphics, ..Self::new(message) }
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Names the line, unless a place is named already.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        if self.file.is_none() {
            self.line.get_or_insert(line);
        }
        self
    }

    /// Adds which line of which other file named the file at fault.
    pub(crate) fn within(mut self, file: &Path, line: usize) -> Self {
        self.message += &format!(" (named in {}, line {line})", file.display());
        self
    }

    /// Puts the thing that the message is about in front of it.
    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
        self.message = format!("{subject}: {}", self.message);
        self
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into().into_boxed_str());
        self
    }

    /// Gives a hint, unless there is one already.
    pub(crate) fn or_hint(mut self, hint: &str) -> Self {
        self.hint.get_or_insert_with(|| hint.into());
        self
    }

    /// What kind of trouble this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file at fault, if one is.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// What is wrong, without the place or the hint.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to try.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)?;
        self.hint.as_ref().map_or(Ok(()), |hint| write!(f, "\n  hint: {hint}"))
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted message.
macro_rules! bail {
    ($($format:tt)*) => { return Err($crate::base::diagnostic::Error::new(format!($($format)*))) };
}
pub(crate) use bail;

/// What a [`Warning`] is about. In JSON it is the variant's name in kebab case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WarningCode {
    /// A texture was not found, so a placeholder stands in.
    MissingTexture,
    /// A texture could not be decoded, so a placeholder stands in.
    BrokenTexture,
    /// A file was found somewhere other than where the model says.
    RelocatedFile,
    /// The file uses a feature that is not drawn or played.
    UnsupportedFeature,
    /// Malformed data was mended or left out.
    RepairedData,
    /// Key times were negative, repeated or out of order.
    KeyTimes,
    /// Skin weights did not sum to one.
    WeightSum,
    /// Some vertices of a skinned mesh have no weight.
    UnweightedVertices,
    /// Some vertices have more than eight influences.
    DroppedInfluences,
    /// The declared frame rate and the keys disagree.
    FrameRateMismatch,
    /// Bones of an added clip are not in the model.
    UnmatchedBones,
    /// The bones of an added clip point other ways than the model's, and could not be aligned with them.
    DifferentRig,
    /// A `hide` or `clips` pattern matches nothing.
    UnmatchedPattern,
    /// The mirror is not exact on this rig.
    InexactMirror,
    /// A stance needs a twin clip that does not exist.
    MissingTwin,
    /// An export cannot carry something exactly.
    LossyExport,
    /// The clips of an added file were made for another body, and cannot be retargeted.
    DifferentBody,
    /// A line of a definitions file has a second, less likely reading.
    AmbiguousLine,
    /// Two files have a clip of the name that a scene uses, and the scene does not say which it means.
    AmbiguousClip,
    /// A prop was fitted by a guess that may be wrong.
    UnsureFit,
    /// A prop is put away, because the hand that it belongs in is full.
    NotEquipped,
    /// A prop's model is not the one that its prop file describes.
    StalePropFile,
    /// The scene has a target, and no hand has a gun or a bow.
    NothingToAim,
}

impl fmt::Display for WarningCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Something that was repaired, left out or assumed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub code: WarningCode,
    /// A sentence for the user. In JSON it has no absolute paths.
    #[serde(serialize_with = "super::redact::serialize")]
    pub message: String,
    /// The name of the one thing that it is about, if that is kept.
    #[serde(skip)]
    pub(crate) subject: Option<String>,
}

impl Warning {
    pub(crate) fn new(code: WarningCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), subject: None }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}]", self.message, self.code)
    }
}

/// Collects warnings, without repeats and with a bounded number of each kind.
#[derive(Debug, Default)]
pub(crate) struct Warnings(Vec<Warning>);

impl Warnings {
    const MOST_OF_A_KIND: usize = 20;

    pub fn add(&mut self, code: WarningCode, message: impl Into<String>) {
        self.push(Warning::new(code, message));
    }

    pub fn add_about(&mut self, subject: &str, code: WarningCode, message: impl Into<String>) {
        self.push(Warning { subject: Some(subject.to_owned()), ..Warning::new(code, message) });
    }

    fn push(&mut self, warning: Warning) {
        let warning = match self.0.iter().filter(|other| other.code == warning.code).count() {
            ..Self::MOST_OF_A_KIND => warning,
            _ => Warning::new(warning.code, "further warnings of this kind are not listed"),
        };
        if !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }

    pub fn into_vec(self) -> Vec<Warning> {
        self.0
    }
}

/// The error for a name that is not among `known`, with the nearest one as a hint.
pub(crate) fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let known: Vec<&str> = known.into_iter().collect();
    let error = Error::new(format!("no {what} named `{name}`"));
    match nearest(name, known.iter().copied()) {
        Some((best, likeness)) if likeness > 0.4 => error.with_hint(format!("did you mean `{best}`?")),
        Some(_) => error.with_hint(format!("choose from {}", listing(known, 12))),
        None => error.with_hint(format!("there is no {what} to choose from")),
    }
}

/// The known name most like `name`, with a likeness from 0 to 1.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<(&'a str, f64)> {
    let folded = |text: &str| -> String { text.chars().take(200).flat_map(char::to_lowercase).collect() };
    let name = folded(name);
    let likeness = |other: &str| {
        let other = folded(other);
        let edits = strsim::normalized_damerau_levenshtein(&name, &other);
        if !other.is_empty() && (other.contains(&name) || name.contains(&other)) { 0.5 + edits / 2.0 } else { edits }
    };
    known
        .into_iter()
        .map(|other| (other, likeness(other)))
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
}

/// Such as "1 clip" or "3 clips".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Names in backticks, cut short after `most`.
pub(crate) fn listing<S: AsRef<str>>(names: impl IntoIterator<Item = S>, most: usize) -> String {
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(most).map(|name| format!("`{}`", name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
