//! What is wrong in a document, and where.

use crate::base::diagnostic::{Error, Result, Warnings};

/// A key at the top of the scene file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Actions,
    Animations,
    Blends,
    Body,
    Clean,
    Clips,
    Events,
    Export,
    FirstPerson,
    Fixes,
    Fps,
    Grips,
    Mirror,
    Morphs,
    Pinned,
    Placement,
    Procedural,
    Props,
    RootMotion,
    Retargeting,
    Sockets,
    Splits,
    Springs,
    Textures,
    Wear,
}

impl Section {
    /// Its key, and what one of its entries is called if errors name the entry.
    fn words(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Actions => ("actions", Some("action of")),
            Self::Animations => ("animations", None),
            Self::Blends => ("blends", Some("blend")),
            Self::Body => ("body", Some("role")),
            Self::Clean => ("clean", Some("cleaning of")),
            Self::Clips => ("clips", Some("clip")),
            Self::FirstPerson => ("first_person", Some("first_person")),
            Self::Events => ("events", None),
            Self::Export => ("export", None),
            Self::RootMotion => ("root_motion", Some("root motion of")),
            Self::Fixes => ("fixes", None),
            Self::Fps => ("fps", None),
            Self::Grips => ("grips", Some("grip")),
            Self::Mirror => ("mirror", None),
            Self::Morphs => ("morphs", Some("morph")),
            Self::Pinned => ("pinned", Some("pinned clip")),
            Self::Placement => ("placement", None),
            Self::Procedural => ("procedural", Some("procedural")),
            Self::Props => ("props", Some("prop")),
            Self::Retargeting => ("retargeting", None),
            Self::Sockets => ("sockets", Some("socket")),
            Self::Splits => ("splits", None),
            Self::Springs => ("springs", Some("springs of")),
            Self::Textures => ("textures", None),
            Self::Wear => ("wear", None),
        }
    }
}

/// Something in the document that cannot be used as it stands.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub section: Section,
    /// The keys that lead to it from the section.
    keys: Vec<String>,
    pub error: Error,
}

impl Problem {
    /// The name of the section's entry that is wrong, or in a list its place.
    pub fn entry(&self) -> Option<&str> {
        self.keys.first().map(String::as_str)
    }

    /// The place of what is wrong in one of its entry's lists.
    pub fn place_in(&self, list: &str) -> Option<usize> {
        self.keys.get(2).filter(|_| self.keys[1] == list)?.parse().ok()
    }

    pub fn is_about(&self, section: Section, entry: &str) -> bool {
        self.section == section && self.entry() == Some(entry)
    }

    /// The keys that lead to it from the top of the scene file.
    pub fn path(&self) -> Vec<String> {
        let (key, _) = self.section.words();
        [key.to_owned()].into_iter().chain(self.keys.iter().cloned()).collect()
    }
}

/// What resolving has to say besides the scene.
#[derive(Default)]
pub(super) struct Notes {
    pub warnings: Warnings,
    pub problems: Vec<Problem>,
    pub unread_clip_files: usize,
}

impl Notes {
    /// The value, or else `None` and a problem at these keys of a section.
    pub fn keep<T>(&mut self, section: Section, keys: &[&str], result: Result<T>) -> Option<T> {
        let mut error = match result {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        if let (_, Some(noun)) = section.words()
            && let Some(entry) = keys.first()
            && error.file().is_none()
        {
            error = error.about(format!("{noun} `{entry}`"));
        }
        self.problems.push(Problem { section, keys: keys.iter().map(|&key| key.to_owned()).collect(), error });
        None
    }
}
