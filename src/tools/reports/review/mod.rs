//! Findings as a web page for someone without rigscope: each with a ringed picture or a short loop, worst first.

mod studio;

use std::path::Path;

pub(crate) use self::studio::Reviewed;
use self::studio::Studio;
use crate::base::diagnostic::{Error, ErrorKind, Result, counted};
use crate::base::io::Guard;
use crate::picture::headless::Headless;
use crate::scene::Scene;
use crate::scene::document::check::Severity;
use crate::tools::audit::{self, Finding};
use crate::tools::reports::{Badge, Layout, Page, Tone};

/// So many findings of a page have pictures, and so many of those a loop.
const MOST_PICTURED: usize = 30;
const MOST_LOOPS: usize = 8;

/// A page that is being filled.
pub(crate) struct Review {
    page: Page,
    /// Started for the first picture. Without an adapter, the page has only words.
    studio: Option<Result<Studio>>,
    sections: usize,
    pictured: usize,
    loops: usize,
}

impl Review {
    /// The worst of `findings` gives the page its verdict. They are not added yet.
    pub fn new<'a>(title: &str, summary: &str, findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let verdict =
            findings.into_iter().map(|finding| finding.severity).min().map_or(Badge::new(Tone::Good, "clean"), badge);
        Self { page: Page::new(verdict, title, summary), studio: None, sections: 0, pictured: 0, loops: 0 }
    }

    /// The page of a scene's findings and its notes.
    pub fn of_check(title: &str, summary: &str, scene: &Scene, findings: &[Finding]) -> Result<Self> {
        let notes = audit::notes(scene);
        let mut review = Self::new(title, summary, findings.iter().chain(&notes));
        review.add(Reviewed::One(scene), findings)?;
        review.add_notes(scene, &notes)?;
        Ok(review)
    }

    /// Adds a section for each finding. When there are too many for all to have pictures, the worst of each kind do.
    pub fn add(&mut self, reviewed: Reviewed, findings: &[Finding]) -> Result<()> {
        let kinds = || findings.chunk_by(|a, b| a.code == b.code);
        let room = MOST_PICTURED - self.pictured;
        let fits = |&each: &usize| kinds().map(|kind| kind.len().min(each)).sum::<usize>() <= room;
        let each = (1..=room).take_while(fits).last().unwrap_or(1);
        for kind in kinds() {
            for (rank, finding) in kind.iter().enumerate() {
                self.section(reviewed, finding, rank < each)?;
            }
        }
        Ok(())
    }

    /// Adds a scene's notes, which have their pictures however many findings came before.
    pub fn add_notes(&mut self, scene: &Scene, notes: &[Finding]) -> Result<()> {
        if !notes.is_empty() {
            self.page.heading("Notes");
        }
        self.pictured = 0;
        self.add(Reviewed::One(scene), notes)
    }

    fn section(&mut self, reviewed: Reviewed, finding: &Finding, is_pictured: bool) -> Result<()> {
        let mut figures = Vec::new();
        if is_pictured && self.pictured < MOST_PICTURED && finding.place.is_some() {
            let studio = self.studio.get_or_insert_with(|| Headless::new().map(Studio::new));
            if let Ok(studio) = studio {
                let with_loop = finding.is_about_motion() && self.loops < MOST_LOOPS;
                figures = studio.figures(reviewed, finding, with_loop)?;
                self.pictured += 1;
                self.loops += usize::from(with_loop);
            }
        }
        self.sections += 1;
        let id = format!("finding-{}", self.sections);
        let note = [finding.code.clone(), when(finding)].join(" · ");
        self.page.section(&id, badge(finding.severity), &words(finding), note.trim_end_matches([' ', '·']), |page| {
            if !figures.is_empty() {
                page.figures(Layout::Row, &figures);
            }
            let line = |other: &Finding| format!("{}: {}", when(other), words(other));
            page.folded_list(
                format_args!("Also in {}", counted(finding.also.len(), "other clip")),
                finding.also.iter().map(line),
            );
        });
        Ok(())
    }

    /// Writes `index.html` into a folder. Gives the reason if the page had to do without its pictures.
    pub fn write(mut self, folder: &Path, guard: &Guard) -> Result<Option<Error>> {
        let lack = self.studio.and_then(Result::err);
        match &lack {
            Some(error) if error.kind() != ErrorKind::Graphics => return Err(error.clone()),
            Some(_) => self.page.remark("This page has no pictures, because it was made without a graphics adapter."),
            None => {}
        }
        self.page.write(folder, guard).map(|()| lack)
    }
}

fn badge(severity: Severity) -> Badge {
    let tone = match severity {
        Severity::Error => Tone::Bad,
        Severity::Warning => Tone::Doubtful,
        Severity::Note | Severity::Off => Tone::Neutral,
    };
    Badge::new(tone, severity)
}

fn words(finding: &Finding) -> String {
    finding.message.replace('`', "")
}

fn when(finding: &Finding) -> String {
    match (&finding.clip, finding.frame) {
        (Some(clip), Some(frame)) => format!("{clip}, frame {frame}"),
        (clip, _) => clip.clone().unwrap_or_default(),
    }
}
