//! Repairing findings in the background, and saying what came of it.

use std::sync::Arc;

use egui::Ui;

use crate::app::ui::actions::Action;
use crate::app::ui::edits::{Request, Task};
use crate::app::ui::panel::{Edits, View};
use crate::app::ui::player::Cue;
use crate::app::ui::{theme, widgets};
use crate::base::diagnostic::counted;
use crate::scene::{ClipId, Scene};
use crate::tools::audit::Finding;
use crate::tools::repair::{self, Outcome, Repair, is_same_fault};

/// So many outcomes are listed. More than a few are folded, or they would push the findings out of view.
const MOST_LISTED: usize = 12;
const MOST_UNFOLDED: usize = 2;

struct Repaired {
    before: Arc<Scene>,
    repair: Repair,
}

#[derive(Default)]
pub(super) struct Repairing {
    task: Option<Task<Repaired>>,
    last: Option<Repaired>,
}

impl Repairing {
    /// Repairs these findings of the scene that is shown.
    pub fn start(&mut self, view: &View, edits: &mut Edits, findings: Vec<Finding>) {
        let before = view.scene.clone();
        let mut library = view.session.library.clone();
        let mut clips: Vec<ClipId> = findings.iter().filter_map(|finding| finding.moment.clip_id()).collect();
        clips.sort_unstable();
        clips.dedup();
        self.task = Some(edits.start("Repairing", move |report| {
            let is_wanted = |finding: &Finding| {
                findings.iter().any(|wanted| wanted.clip == finding.clip && is_same_fault(wanted, finding))
            };
            let repair =
                repair::repair(&before, &mut library, &clips, &is_wanted, &|share| report("Repairing", share))?;
            Ok(Repaired { before, repair })
        }));
    }

    /// Makes a repair that is ready an edit, and tells of the last.
    pub fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        if let Some(repaired) = self.task.as_ref().and_then(Task::take) {
            self.dismiss(view, edits);
            if *edits.draft == repaired.before.document {
                edits.draft.clone_from(&repaired.repair.document);
                self.last = Some(repaired);
            } else {
                edits.warn("The scene changed while it was being repaired. Repair it again.");
            }
        }
        let is_undone = |last: &Repaired| !last.repair.cleared.is_empty() && *edits.draft == last.before.document;
        if self.last.as_ref().is_some_and(is_undone) {
            self.dismiss(view, edits);
        }
        let Some(Repaired { before, repair }) = &self.last else { return };
        widgets::section(ui, "Last repair");
        let mut summary = format!("{} cleared", counted(repair.cleared.len(), "finding"));
        if !repair.left.is_empty() {
            summary += &format!(", and {} could not be", repair.left.len());
        }
        let is_short = repair.cleared.len() + repair.left.len() <= MOST_UNFOLDED;
        let header = egui::CollapsingHeader::new(summary).id_salt(("outcomes", is_short)).default_open(is_short);
        header.show_unindented(ui, |ui| list(view, edits, repair, ui));
        let shows_before = self.shows_before(view);
        let before = before.clone();
        ui.horizontal(|ui| {
            if widgets::toggle(ui, shows_before, "Show before", "Plays the clip as it was before the repair beside it")
            {
                edits.ask(match shows_before {
                    true => Request::Perform(Action::StopComparing),
                    false => Request::Compare { title: "Before the repair", scene: before },
                });
            }
            if ui.button("Dismiss").clicked() {
                self.dismiss(view, edits);
            }
        });
    }

    fn shows_before(&self, view: &View) -> bool {
        view.look.compare.as_ref().zip(self.last.as_ref()).is_some_and(|(shown, last)| Arc::ptr_eq(shown, &last.before))
    }

    fn dismiss(&mut self, view: &View, edits: &mut Edits) {
        if self.shows_before(view) {
            edits.perform(Action::StopComparing);
        }
        self.last = None;
    }
}

fn list(view: &View, edits: &mut Edits, repair: &Repair, ui: &mut Ui) {
    let good = theme::good(ui);
    let cleared = repair.cleared.iter().map(|outcome| (outcome, "Cleared by", good));
    let warning = ui.visuals().warn_fg_color;
    let left = repair.left.iter().map(|outcome| (outcome, "Left:", warning));
    for (Outcome { finding, repair }, verdict, colour) in left.chain(cleared).take(MOST_LISTED) {
        let clip = finding.clip.as_deref().unwrap_or_default();
        let text = format!("{clip}: {}. {verdict} {repair}", finding.message).replace('`', "");
        let label = egui::Label::new(egui::RichText::new(text).size(12.0).color(colour)).wrap();
        if ui.add(label.sense(egui::Sense::click())).clicked() {
            edits.cue(Cue::Show(finding.moment.with_clip(view.scene.clip_named(clip).ok())));
        }
    }
}
