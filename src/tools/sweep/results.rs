//! What a sweep found, and which pairs are worst.

use std::path::PathBuf;

use image::RgbaImage;

use super::request::Sweep;
use crate::base::diagnostic::{Result, Warning, counted};
use crate::base::io::{Guard, paths};
use crate::base::redact;
use crate::scene::Moment;
use crate::scene::document::check::Severity;
use crate::scene::fit::edits::Fit;
use crate::tools::audit::Finding;

/// How a pair came out, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    /// A file could not be read, or the prop could not be fitted.
    Broken,
    Error,
    Unsure,
    Warning,
    Fine,
}

pub(crate) struct Pictures {
    /// The character and the prop, in a clip that uses it.
    pub whole: RgbaImage,
    pub details: Vec<Detail>,
}

pub(crate) struct Detail {
    pub image: RgbaImage,
    pub caption: String,
}

/// A prop that was fitted to a character and audited.
pub(crate) struct Trial {
    pub fit: Fit,
    /// As `check` gives them, so with those that the character has without the prop.
    pub findings: Vec<Finding>,
    /// A moment that shows the prop in use.
    pub in_use: Moment,
    /// The names of the clips that were played.
    pub clips: Vec<String>,
    pub pictures: Option<Pictures>,
}

impl Trial {
    /// The moment of the prop's worst finding, or else one that shows it in use.
    pub fn worst_moment(&self) -> Moment {
        self.prop_findings().find(|finding| finding.clip.is_some()).map_or(self.in_use, |finding| finding.moment)
    }

    pub fn prop_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| self.is_of_prop(finding))
    }

    pub fn other_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| !self.is_of_prop(finding))
    }

    fn is_of_prop(&self, finding: &Finding) -> bool {
        *finding.prop.as_ref().unwrap_or(&finding.subject) == self.fit.name
    }
}

pub(crate) struct Pair {
    /// Places in the sweep's lists.
    pub character: usize,
    pub prop: usize,
    pub trial: Result<Trial>,
}

impl Pair {
    /// Any error fails a pair. Warnings count only if they are about its prop, since the others are the whole row's.
    pub fn verdict(&self) -> Verdict {
        match &self.trial {
            Err(_) => Verdict::Broken,
            Ok(trial) if trial.findings.iter().any(|finding| finding.severity == Severity::Error) => Verdict::Error,
            Ok(trial) if trial.fit.doubt.is_some() => Verdict::Unsure,
            Ok(trial) if trial.prop_findings().any(|finding| finding.severity == Severity::Warning) => Verdict::Warning,
            Ok(_) => Verdict::Fine,
        }
    }

    pub fn has_failed(&self) -> bool {
        self.verdict() <= Verdict::Error
    }

    /// The verdict in a word or two.
    pub fn label(&self) -> String {
        let Ok(trial) = &self.trial else { return "broken".to_owned() };
        let is = |severity: Severity| move |finding: &&Finding| finding.severity == severity;
        match self.verdict() {
            Verdict::Broken | Verdict::Error => {
                counted(trial.findings.iter().filter(is(Severity::Error)).count(), "error")
            }
            Verdict::Unsure => "unsure".to_owned(),
            Verdict::Warning => counted(trial.prop_findings().filter(is(Severity::Warning)).count(), "warning"),
            Verdict::Fine => "ok".to_owned(),
        }
    }

    /// The reasons for the verdict, each as a sentence.
    pub fn reasons(&self) -> Vec<String> {
        let trial = match &self.trial {
            Ok(trial) => trial,
            Err(error) => return vec![error.to_string().replace("\n  hint: ", "; ")],
        };
        let errors = trial.other_findings().filter(|finding| finding.severity == Severity::Error);
        let mut reasons: Vec<String> = errors.chain(trial.prop_findings()).map(sentence).collect();
        if let Some(doubt) = trial.fit.doubt {
            let place = if self.has_failed() { reasons.len() } else { 0 };
            reasons.insert(place, format!("the fit is unsure: {doubt}"));
        }
        reasons
    }

    /// The size of the prop's largest finding, which orders pairs with one verdict.
    fn metres(&self) -> f32 {
        let findings = self.trial.iter().flat_map(Trial::prop_findings);
        findings.filter_map(|finding| finding.metres).fold(0.0, f32::max)
    }
}

/// A finding on one line.
fn sentence(finding: &Finding) -> String {
    match (&finding.clip, finding.frame) {
        (Some(clip), Some(frame)) => format!("{}: {} ({clip}, frame {frame})", finding.code, finding.message),
        _ => format!("{}: {}", finding.code, finding.message),
    }
}

pub(crate) struct Results {
    pub sweep: Sweep,
    /// In the order of the characters, and then of the props.
    pub pairs: Vec<Pair>,
    pub warnings: Vec<Warning>,
    /// Knows every file that was read.
    pub guard: Guard,
}

/// The pairs as a table, with the rows and the columns of the worst pairs first.
pub(crate) struct Grid {
    pub characters: Vec<usize>,
    pub props: Vec<usize>,
}

impl Results {
    pub(super) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn has_failed(&self) -> bool {
        self.pairs.iter().any(Pair::has_failed)
    }

    pub fn worst_first(&self) -> Vec<&Pair> {
        let mut pairs: Vec<&Pair> = self.pairs.iter().collect();
        pairs.sort_by(|a, b| a.verdict().cmp(&b.verdict()).then(b.metres().total_cmp(&a.metres())));
        pairs
    }

    pub fn grid(&self) -> Grid {
        let pairs = self.worst_first();
        let in_order = |place: fn(&Pair) -> usize| {
            pairs.iter().map(|pair| place(pair)).collect::<indexmap::IndexSet<_>>().into_iter().collect()
        };
        Grid { characters: in_order(|pair| pair.character), props: in_order(|pair| pair.prop) }
    }

    /// `None` for a pair of another shard.
    pub fn pair(&self, character: usize, prop: usize) -> Option<&Pair> {
        let place = self.pairs.binary_search_by_key(&(character, prop), |pair| (pair.character, pair.prop));
        place.ok().map(|place| &self.pairs[place])
    }

    pub fn character_name(&self, character: usize) -> String {
        short_name(&self.sweep.characters, character)
    }

    pub fn prop_name(&self, prop: usize) -> String {
        short_name(&self.sweep.props, prop)
    }

    pub fn title(&self, pair: &Pair) -> String {
        format!("{} with {}", self.character_name(pair.character), self.prop_name(pair.prop))
    }

    /// What a character has with any prop, as sentences.
    pub fn character_findings(&self, character: usize) -> Vec<String> {
        let trial =
            self.pairs.iter().filter(|pair| pair.character == character).find_map(|pair| pair.trial.as_ref().ok());
        trial.into_iter().flat_map(Trial::other_findings).map(sentence).collect()
    }

    /// Such as "40 pairs: 1 with errors, 2 unsure, 37 ok".
    pub fn totals(&self) -> String {
        let mut counts = Vec::new();
        for (verdict, words) in [
            (Verdict::Broken, "broken"),
            (Verdict::Error, "with errors"),
            (Verdict::Unsure, "unsure"),
            (Verdict::Warning, "with warnings"),
            (Verdict::Fine, "ok"),
        ] {
            let count = self.pairs.iter().filter(|pair| pair.verdict() == verdict).count();
            if count > 0 {
                counts.push(format!("{count} {words}"));
            }
        }
        let pairs = counted(self.pairs.len(), "pair");
        if counts.is_empty() { pairs } else { format!("{pairs}: {}", counts.join(", ")) }
    }
}

/// A file's stem, or its path if another file has that stem too.
fn short_name(files: &[PathBuf], place: usize) -> String {
    let stem = paths::stem(&files[place]);
    let is_shared = files.iter().any(|other| *other != files[place] && paths::stem(other) == stem);
    if is_shared { redact::path_among(&files[place], files) } else { stem }
}
