//! A suite's report as a web page. Shots with one cause share a section, and only a few of them have pictures.

use std::path::Path;

use rayon::prelude::*;

use super::report::Report;
use super::result::{Pictures, ShotResult, Status};
use crate::base::diagnostic::{Result, counted};
use crate::base::{io, limits};
use crate::tools::reports::{Badge, Figure, Layout, Page, Picture, Tone};

/// The most causes that are listed for one shot.
const MOST_CAUSES: usize = 8;
/// The most sections that have large pictures.
const MOST_PICTURED: usize = 16;
/// The most small pictures on a page.
const MOST_THUMBNAILS: usize = 96;
/// The longest sides of pictures, in pixels.
const LARGE: u32 = 640;
const SMALL: u32 = 192;

impl Report {
    /// Writes `index.html` into a folder. The page holds its pictures, and needs no other file.
    /// It replaces only a report that rigscope wrote.
    pub fn write_html(&self, folder: impl AsRef<Path>) -> Result<()> {
        page(self).write(folder.as_ref(), &self.guard)
    }
}

fn page(report: &Report) -> Page {
    let verdict = badge(if report.passed() { Status::Passed } else { Status::Failed });
    let summary = format!("{} · {}", report.totals(), report.adapter.as_deref().unwrap_or("poses only"));
    let mut page = Page::new(verdict, report.shown(&report.suite), summary);
    let mut thumbnails = MOST_THUMBNAILS;
    for (index, group) in report.groups().iter().enumerate() {
        let (first, others) = (group[0], &group[1..]);
        let note = match others.len() {
            0 => moment(first),
            count => format!("{}, and {} with this cause", moment(first), counted(count, "more shot")),
        };
        page.section(&first.name, badge(first.status), &first.name, note.trim_start_matches(", "), |page| {
            page.list(first.causes.iter().take(MOST_CAUSES));
            if first.causes.len() > MOST_CAUSES {
                page.remark(format_args!("and {} more", first.causes.len() - MOST_CAUSES));
            }
            if index < MOST_PICTURED {
                comparison(page, first);
            }
            // New references are there to be looked at, while one failure stands for the rest.
            if first.status != Status::Failed {
                gallery(page, others, &mut thumbnails, |shot| shot.pictures.actual.clone());
            }
            let line = |shot: &&ShotResult| format!("{}: {}", shot.name, shot.cause().unwrap_or_default());
            page.folded_list(counted(others.len(), "more shot"), others.iter().map(line));
        });
    }
    page.folded_list(
        counted(report.stale.len(), "stale reference"),
        report.stale.iter().map(|path| report.shown(path)),
    );
    if !report.warnings.is_empty() {
        page.heading("Warnings");
        page.list(&report.warnings);
    }
    let passed: Vec<&ShotResult> = report.shots.iter().filter(|shot| shot.status == Status::Passed).collect();
    if !passed.is_empty() {
        page.heading("Passed");
        gallery(&mut page, &passed, &mut thumbnails, |shot| io::read(&shot.reference, limits::FILE_BYTES).ok());
        page.folded_list(counted(passed.len(), "shot"), passed.iter().map(|shot| &shot.name));
    }
    page
}

fn badge(status: Status) -> Badge {
    let tone = match status {
        Status::Passed => Tone::Good,
        Status::Failed => Tone::Bad,
        Status::Missing => Tone::Doubtful,
        Status::Updated => Tone::Neutral,
    };
    Badge::new(tone, status)
}

fn moment(shot: &ShotResult) -> String {
    shot.clip.as_ref().map_or(String::new(), |clip| format!("{} at {:.3} s", clip.name, clip.time))
}

fn comparison(page: &mut Page, shot: &ShotResult) {
    let figure = |png: &Option<Vec<u8>>, title: &str, note: &str| {
        Some(Figure::new(Picture::of_png(png.as_ref()?, LARGE)?, title, note))
    };
    let Pictures { expected, actual, difference, worst_frame } = &shot.pictures;
    let count = shot.pixels.map_or(String::new(), |count| counted(count, "pixel"));
    let worst_time = shot.worst_time.map_or(String::new(), |time| format!("{time:.3} s"));
    let mut figures = Vec::new();
    if shot.pixels != Some(0) || worst_frame.is_none() {
        figures.extend(figure(expected, "expected", ""));
        figures.extend(figure(actual, "actual", ""));
    }
    let layout = if figures.len() == 2 { Layout::RowWithSlider } else { Layout::Row };
    figures.extend(figure(difference, "difference", &count));
    figures.extend(figure(worst_frame, "the worst frame, as it is now", &worst_time));
    page.figures(layout, &figures);
}

/// Small pictures of as many of these shots as there is `room` for.
fn gallery(
    page: &mut Page,
    shots: &[&ShotResult],
    room: &mut usize,
    png: impl Fn(&ShotResult) -> Option<Vec<u8>> + Sync,
) {
    let figure = |shot: &&ShotResult| Some(Figure::new(Picture::of_png(&png(shot)?, SMALL)?, &shot.name, moment(shot)));
    let figures: Vec<Figure> = shots.par_iter().take(*room).filter_map(figure).collect();
    *room -= figures.len();
    page.figures(Layout::Gallery, &figures);
}
