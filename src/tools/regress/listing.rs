//! What the lists of a suite stand for today. A `*` fits whatever there is, so only the references remember what is gone.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::entry::Lists;
use super::names;
use crate::base::io::{paths, text};

/// The lists that may have a `*`, in the order in which they multiply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum List {
    Files,
    Props,
    Clips,
}

impl List {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Files => "file",
            Self::Props => "prop",
            Self::Clips => "clip",
        }
    }

    /// In the terms of [`Origin`].
    pub fn patterns(self, lists: &Lists) -> Vec<String> {
        let files = match self {
            Self::Files => &lists.files,
            Self::Props => &lists.props,
            Self::Clips => return lists.clips.clone(),
        };
        files.iter().map(|pattern| ending(pattern, pattern)).filter(|pattern| pattern.contains('*')).collect()
    }
}

/// The parts of a file's path that stand for those of its pattern from the first `*` on, and at least its name.
pub(super) fn ending(file: &Path, pattern: &Path) -> String {
    let length = pattern.iter().skip_while(|part| !part.to_string_lossy().contains('*')).count().max(1);
    let parts = file.iter().skip(file.iter().count().saturating_sub(length));
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The entry that a shot was made from, and its value of each list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Origin {
    /// The entry's name, if it has one.
    entry: Option<String>,
    file: Option<String>,
    prop: Option<String>,
    clip: Option<String>,
}

impl Origin {
    pub fn of_entry(name: Option<&String>) -> Self {
        Self { entry: name.cloned(), ..Self::default() }
    }

    pub fn with(self, list: List, value: String) -> Self {
        match list {
            List::Files => Self { file: Some(value), ..self },
            List::Props => Self { prop: Some(value), ..self },
            List::Clips => Self { clip: Some(value), ..self },
        }
    }

    /// What it says before a list, and its value of that list.
    fn split(&self, list: List) -> (Self, Option<&String>) {
        let own = self.clone();
        match list {
            List::Files => (Self::of_entry(self.entry.as_ref()), self.file.as_ref()),
            List::Props => (Self { prop: None, clip: None, ..own }, self.prop.as_ref()),
            List::Clips => (Self { clip: None, ..own }, self.clip.as_ref()),
        }
    }
}

/// One list of an entry, for one value of each list before it.
pub(super) struct Listing {
    pub list: List,
    pub patterns: Vec<String>,
    /// What the origins of its shots have in common.
    pub above: Origin,
    /// What their names start with.
    pub start: String,
    /// What it stands for today.
    pub values: indexmap::IndexSet<String>,
}

impl Listing {
    /// The value that a shot of this origin was made from, if this list had it and has lost it.
    pub fn lost_value<'a>(&self, origin: &'a Origin) -> Option<&'a String> {
        let (above, value) = origin.split(self.list);
        value.filter(|value| above == self.above && self.has_lost(value))
    }

    fn has_lost(&self, value: &str) -> bool {
        if self.values.contains(value) {
            return false;
        }
        if self.list != List::Clips {
            return self.patterns.iter().any(|pattern| text::matches(&pattern.to_lowercase(), &value.to_lowercase()));
        }
        let (negated, plain): (Vec<&String>, Vec<&String>) = self.patterns.iter().partition(|it| it.starts_with('!'));
        let is_wanted = plain.is_empty() || plain.iter().any(|pattern| text::matches(pattern, value));
        is_wanted && !negated.iter().any(|pattern| text::matches(&pattern[1..], value))
    }

    /// As [`Self::lost_value`], for a reference that states no origin. Its name then has to tell, which has the stem of
    /// a file and may go on after it.
    pub fn lost_by_name<'a>(&self, name: &'a str, clip: Option<&'a str>) -> Option<&'a str> {
        let rest = name.strip_prefix(&self.start)?;
        let goes_on_from = |part: &str| {
            let part = names::safe(&part.replace(' ', "_"));
            rest.replace(' ', "_").strip_prefix(&part).is_some_and(|end| end.is_empty() || end.starts_with('-'))
        };
        if self.list == List::Clips {
            return clip.filter(|clip| goes_on_from(clip) && self.has_lost(clip));
        }
        let stem = |file: &String| paths::stem(Path::new(file));
        let fits = |pattern: &String| text::matches(&(stem(pattern).to_lowercase() + "*"), &rest.to_lowercase());
        let is_listed = self.values.iter().any(|value| goes_on_from(&stem(value)));
        (!is_listed && self.patterns.iter().any(fits)).then_some(rest)
    }
}
