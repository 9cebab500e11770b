//! A sweep's results as a web page, and as JUnit XML.

use std::path::Path;

use image::RgbaImage;

use super::{Pair, Results, Verdict};
use crate::base::diagnostic::Result;
use crate::base::redact;
use crate::tools::reports::grid::{Cell, Row};
use crate::tools::reports::junit::{self, Case, Failure};
use crate::tools::reports::{Badge, Figure, Layout, Page, Picture, Tone};

/// The side of a picture in the grid, in pixels.
const THUMBNAIL: u32 = 240;
/// A pair lists this many reasons openly, and folds the rest.
const FEW_REASONS: usize = 8;

fn badge(pair: &Pair) -> Badge {
    let tone = match pair.verdict() {
        Verdict::Broken | Verdict::Error => Tone::Bad,
        Verdict::Unsure => Tone::Neutral,
        Verdict::Warning => Tone::Doubtful,
        Verdict::Fine => Tone::Good,
    };
    Badge::new(tone, pair.label())
}

fn anchor(pair: &Pair) -> String {
    format!("pair-{}-{}", pair.character, pair.prop)
}

fn cell(pair: &Pair) -> Cell {
    let pictures = pair.trial.as_ref().ok().and_then(|trial| trial.pictures.as_ref());
    Cell {
        picture: pictures.and_then(|pictures| Picture::new(&pictures.whole, THUMBNAIL)),
        badge: badge(pair),
        tip: pair.reasons().into_iter().next().unwrap_or_default().replace('`', ""),
        opens: anchor(pair),
    }
}

impl Results {
    pub fn write_html(&self, folder: &Path) -> Result<()> {
        let verdict =
            if self.has_failed() { Badge::new(Tone::Bad, "failed") } else { Badge::new(Tone::Good, "passed") };
        let summary = format!("{}. The worst come first. Click a picture for its findings.", self.totals());
        let mut page = Page::new(verdict, "Sweep", summary);
        let grid = self.grid();
        let columns: Vec<String> = grid.props.iter().map(|&prop| self.prop_name(prop)).collect();
        let rows = grid.characters.iter().map(|&character| Row {
            title: self.character_name(character),
            cells: grid.props.iter().map(|&prop| self.pair(character, prop).map(cell)).collect(),
        });
        page.grid(&columns, rows);
        for &character in &grid.characters {
            let findings = self.character_findings(character);
            let title = format!("Findings of {} with any prop ({})", self.character_name(character), findings.len());
            page.folded_list(title, findings);
        }
        page.folded_list(format!("Warnings about the files ({})", self.warnings.len()), &self.warnings);
        for pair in self.worst_first() {
            page.pop_up(&anchor(pair), badge(pair), &self.title(pair), |page| self.describe(pair, page));
        }
        page.write(folder, &self.guard)
    }

    fn describe(&self, pair: &Pair, page: &mut Page) {
        let mut reasons: Vec<String> = pair.reasons().iter().map(|reason| reason.replace('`', "")).collect();
        let more = reasons.split_off(reasons.len().min(FEW_REASONS));
        if let Ok(trial) = &pair.trial {
            let fit = &trial.fit;
            page.remark(format_args!("Fitted as {}, {:.2} m long.", fit.kind.noun(), fit.length));
        }
        if let Some(pictures) = pair.trial.as_ref().ok().and_then(|trial| trial.pictures.as_ref()) {
            let figure =
                |image: &RgbaImage, caption: &str| Some(Figure::new(Picture::new(image, image.width())?, "", caption));
            let figures = pictures.details.iter().filter_map(|detail| figure(&detail.image, &detail.caption));
            page.figures(Layout::Row, &figures.collect::<Vec<_>>());
        }
        page.list(reasons);
        page.folded_list(format!("{} more", more.len()), more);
        page.remark(format_args!("To open it: {}", self.command(pair)));
    }

    /// The command that opens a pair in the window, with the sweep's files of clips.
    fn command(&self, pair: &Pair) -> String {
        let quoted = |path: &Path| match redact::path(path) {
            text if text.contains(' ') => format!("\"{text}\""),
            text => text,
        };
        let character = quoted(&self.sweep.characters[pair.character]);
        let mut command = format!("rigscope {character} --attach {}", quoted(&self.sweep.props[pair.prop]));
        for file in &self.sweep.scene.animations {
            command += &format!(" --animations {}", quoted(file));
        }
        command
    }

    /// Each pair is a case, which fails if it is broken or has an error.
    pub fn write_junit(&self, file: &Path) -> Result<()> {
        let case = |pair: &Pair| {
            let lines = pair.reasons();
            let kind = if pair.trial.is_err() { "broken" } else { "error" };
            let failure = Failure { kind: kind.to_owned(), message: lines.first().cloned().unwrap_or_default() };
            Case {
                class: self.character_name(pair.character),
                name: self.prop_name(pair.prop),
                failure: pair.has_failed().then_some(failure),
                lines,
            }
        };
        let cases: Vec<Case> = self.pairs.iter().map(case).collect();
        junit::write(file, &self.guard, "sweep", &cases)
    }
}
