//! The Findings page: what the audit finds, and the scene's notes.

mod notes;
mod repairing;

use std::sync::Arc;

use egui::{Align, Button, Color32, Layout, RichText, Ui};

use self::notes::Notes;
use self::repairing::Repairing;
use super::Page;
use crate::app::session::Report;
use crate::app::ui::names::without_owner;
use crate::app::ui::panel::{Edits, Task, View};
use crate::app::ui::player::Cue;
use crate::app::ui::timeline::Mark;
use crate::app::ui::{theme, widgets};
use crate::picture::view::Highlight;
use crate::scene::document::check::Severity;
use crate::scene::{ClipId, Scene};
use crate::tools::audit::{self, Finding};
use crate::tools::repair::is_of_motion;

/// A list this short needs no search field.
const SHORT_LIST: usize = 12;

/// A mark's opacity while an edit is not yet checked.
const FADED: f32 = 0.4;

struct Checked {
    scene: Arc<Scene>,
    findings: Vec<Finding>,
}

/// While the page is open, each change of the scene is checked in the background.
#[derive(Default)]
pub(super) struct Check {
    checking: Option<Task<Checked>>,
    /// The scene that the findings are about. They stay, faded, while an edit is not yet checked.
    checked: Option<Arc<Scene>>,
    findings: Vec<Finding>,
    selected: Option<usize>,
    /// Which of the selected finding's occurrences is shown.
    occurrence: usize,
    search: String,
    notes: Notes,
    repairing: Repairing,
}

fn colour(ui: &Ui, severity: Severity) -> Color32 {
    match severity {
        Severity::Error => ui.visuals().error_fg_color,
        Severity::Warning => ui.visuals().warn_fg_color,
        Severity::Note | Severity::Off => ui.visuals().weak_text_color(),
    }
}

impl Page for Check {
    fn title(&self) -> &'static str {
        "Findings"
    }

    fn needs_every_clip(&self) -> bool {
        true
    }

    fn update(&mut self) {
        let Some(Checked { scene, findings }) = self.checking.as_ref().and_then(Task::take) else { return };
        let before = self.selected.map(|place| self.findings[place].exception());
        self.selected = before.and_then(|before| findings.iter().position(|finding| finding.exception() == before));
        self.findings = findings;
        self.checked = Some(scene);
        self.checking = None;
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        if view.session.is_empty() {
            return widgets::hint(ui, "Open a model to check it.");
        }
        if self.notes.show(view, edits, ui) {
            self.selected = None;
        }
        self.repairing.show(view, edits, ui);
        widgets::section(ui, "Findings");
        if !self.is_current(view) {
            let scene = view.scene.clone();
            self.checking.get_or_insert_with(|| edits.start("Checking", |report| Ok(check(scene, report))));
            widgets::hint(ui, "Checking every frame of every clip…");
        } else if self.findings.is_empty() {
            widgets::notice(ui, theme::good(ui), "Nothing was found, in any frame of any clip.");
        } else {
            widgets::hint(ui, "Click a finding to see its worst frame.");
            let mendable =
                || self.findings.iter().flat_map(Finding::occurrences).filter(|finding| is_of_motion(finding));
            let tip = "Writes keys that clear what is wrong in the motion, as one edit";
            if mendable().next().is_some() && ui.button("Repair all").on_hover_text(tip).clicked() {
                self.repairing.start(view, edits, mendable().cloned().collect());
            }
        }
        self.list(view, edits, ui);
        accepted(edits, ui);
    }

    fn uses_selection(&self) -> bool {
        true
    }

    fn marks(&self, view: &View, clip: ClipId, ui: &Ui) -> Vec<Mark> {
        let opacity = if self.is_current(view) { 1.0 } else { FADED };
        let mark = |finding: &Finding| {
            Some(Mark { time: finding.time?, colour: colour(ui, finding.severity).gamma_multiply(opacity) })
        };
        // The worst are drawn last, on top.
        let notes = audit::notes(view.scene);
        let all = notes.iter().chain(self.findings.iter().rev().flat_map(Finding::occurrences));
        all.filter(|finding| clip_of(finding, view.scene) == Some(clip)).filter_map(mark).collect()
    }

    fn highlight(&self, view: &View) -> Option<Highlight> {
        let Some(selected) = self.selected else { return self.notes.highlight(view) };
        let finding = self.findings[selected].occurrences().nth(self.occurrence)?;
        finding.highlight().filter(|_| self.is_current(view) && view.moment() == finding.moment)
    }
}

impl Check {
    fn is_current(&self, view: &View) -> bool {
        self.checked.as_ref().is_some_and(|checked| Arc::ptr_eq(checked, view.scene))
    }

    fn list(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let matches =
            (self.findings.len() > SHORT_LIST).then(|| widgets::search(ui, &mut self.search, "Search findings"));
        let is_listed = |finding: &Finding| {
            let clip = finding.occurrences().filter_map(|found| found.clip.as_deref()).collect::<Vec<_>>().join(" ");
            matches.as_ref().is_none_or(|matches| matches(&format!("{} {clip} {}", finding.code, finding.message)))
        };
        let is_current = self.is_current(view);
        if !self.findings.is_empty() && !self.findings.iter().any(is_listed) {
            return widgets::hint(ui, "No finding matches.");
        }
        let mut next = 0;
        for group in self.findings.chunk_by(|a, b| a.severity == b.severity && a.code == b.code) {
            let first = next;
            next += group.len();
            let listed = group.iter().filter(|finding| is_listed(finding)).count();
            if listed == 0 {
                continue;
            }
            let Finding { code, severity, .. } = &group[0];
            let title = RichText::new(format!("{code}  ({listed})")).strong().color(colour(ui, *severity));
            let header = egui::CollapsingHeader::new(title).id_salt((code, *severity as u8)).default_open(true);
            header.show_unindented(ui, |ui| {
                for (place, finding) in (first..).zip(group).filter(|(_, finding)| is_listed(finding)) {
                    let is_open = self.selected == Some(place);
                    for (occurrence, found) in
                        finding.occurrences().enumerate().take(if is_open { usize::MAX } else { 1 })
                    {
                        let clicked = line(ui, found, is_open && self.occurrence == occurrence, is_current);
                        if clicked == Some(Clicked::Repair) {
                            // A line that stands for several clips repairs them all.
                            let meant = if is_open { vec![found] } else { found.occurrences().collect() };
                            self.repairing.start(view, edits, meant.into_iter().cloned().collect());
                        }
                        if clicked.is_some() {
                            self.selected = Some(place);
                            self.occurrence = occurrence;
                            self.notes.selected = None;
                            edits.cue(Cue::Show(found.moment.with_clip(clip_of(found, view.scene))));
                        }
                        let exceptions = &mut edits.draft.check.exceptions;
                        let is_chosen = self.selected == Some(place) && self.occurrence == occurrence;
                        if is_chosen && details(ui, found) && !exceptions.contains(&found.exception()) {
                            exceptions.push(found.exception());
                        }
                    }
                }
            });
        }
    }
}

/// The scene's exceptions, each of which can be taken back.
fn accepted(edits: &mut Edits, ui: &mut Ui) {
    let exceptions = &mut edits.draft.check.exceptions;
    if !exceptions.is_empty() {
        widgets::section(ui, "Accepted");
    }
    exceptions.retain(|exception| {
        let parts = [exception.code.map(|code| code.to_string()), exception.clip.clone(), exception.subject.clone()];
        let text = parts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ");
        !widgets::removable(ui, "Report again", text)
    });
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Clicked {
    Line,
    Repair,
}

fn line(ui: &mut Ui, finding: &Finding, is_selected: bool, can_repair: bool) -> Option<Clicked> {
    let text = match finding.clip.as_ref().filter(|clip| **clip != finding.subject).map(|clip| without_owner(clip)) {
        Some(clip) if !finding.also.is_empty() => {
            format!("{clip} and {} more  ·  {}", finding.also.len(), finding.subject)
        }
        Some(clip) => format!("{clip}  ·  {}", finding.subject),
        None => finding.subject.clone(),
    };
    let size = finding.metres.map(widgets::length).or(finding.degrees.map(|degrees| format!("{degrees:.0}°")));
    ui.spacing_mut().item_spacing.y = 0.0;
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let button = is_of_motion(finding).then(|| ui.add_enabled(can_repair, Button::new("Repair").small()));
        let repairs = button.is_some_and(|button| widgets::named(button, &format!("Repair {text}")).clicked());
        let item = |ui: &mut Ui| widgets::item(ui, is_selected, text, &size.unwrap_or_default());
        let item = ui.with_layout(Layout::left_to_right(Align::Center), item).inner;
        let is_clicked = item.on_hover_text(finding.message.replace('`', "")).clicked();
        repairs.then_some(Clicked::Repair).or(is_clicked.then_some(Clicked::Line))
    };
    let room = egui::vec2(ui.available_width(), widgets::ROW_HEIGHT);
    ui.allocate_ui_with_layout(room, Layout::right_to_left(Align::Center), contents).inner
}

/// Says whether the finding was accepted.
fn details(ui: &mut Ui, finding: &Finding) -> bool {
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        let when = finding.frame.map_or(String::new(), |frame| format!(", at frame {frame}"));
        widgets::hint(ui, finding.message.replace('`', "") + &when);
        ui.small_button("Accept")
            .on_hover_text("Adds an exception to the scene, so that this is no longer reported")
            .clicked()
    };
    egui::Frame::NONE.inner_margin(5).show(ui, contents).inner
}

fn check(scene: Arc<Scene>, report: Report) -> Checked {
    Checked { findings: audit::check_every_clip(&scene, |share| report("Checking", share)), scene }
}

/// The clip of a finding in a scene that may have been edited since.
fn clip_of(finding: &Finding, scene: &Scene) -> Option<ClipId> {
    let name = finding.clip.as_ref()?;
    let is_same = |&clip: &ClipId| scene.clips.get(clip.index()).is_some_and(|clip| clip.name == *name);
    finding.moment.clip_id().filter(is_same).or_else(|| scene.clip_named(name).ok())
}

#[cfg(test)]
mod tests {
    use egui::{Key, Modifiers};

    use super::*;
    use crate::app::ui::tests::Desk;
    use crate::scene::document::check::Rule;

    /// The hero, with an off hand that is sent far beyond the end of the bat.
    fn out_of_reach() -> Desk {
        let mut desk = Desk::open("demo:hero");
        desk.bench().draft.props["bat"].off_hand.as_mut().unwrap().point = [0.0, 3.0, 0.0];
        desk.bench().draft.check.severities.insert(Rule::PropClipping, Severity::Off);
        desk.settle();
        desk.enter("Check");
        desk
    }

    #[test]
    fn a_click_goes_to_the_worst_frame_and_rings_the_place() {
        let mut desk = out_of_reach();
        desk.press(Modifiers::NONE, Key::M);
        assert!(desk.shows("off-hand-gap") && desk.bench().look.highlight.is_none());
        desk.click("bat_swing  ·  bat");
        let scene = desk.bench().scene();
        let swing = scene.clip_named("bat_swing").unwrap();
        let moment = desk.bench().player.moment(&scene);
        assert_eq!((moment.clip_id(), moment.mirror), (Some(swing), false));
        let place = scene.evaluate(moment).props[0].off_hand.unwrap().target;
        assert_eq!(desk.bench().look.highlight.as_ref().map(|highlight| highlight.place), Some(place));

        let mut marked = Vec::new();
        let bench = desk.bench();
        egui::__run_test_ui(|ui| {
            marked = [swing, ClipId::new(0)]
                .map(|clip| bench.lend(|panels, view, _| panels.pages.get::<Check>().marks(view, clip, ui)))
                .to_vec()
        });
        assert!(marked[0].iter().any(|mark| mark.time == moment.time) && marked[1].is_empty());
        desk.press(Modifiers::NONE, Key::ArrowRight);
        assert_eq!(desk.bench().look.highlight, None);
    }

    #[test]
    fn a_search_lists_and_counts_only_what_matches() {
        let mut desk = out_of_reach();
        let findings = &mut desk.bench().panels.pages.get_mut::<Check>().unwrap().findings;
        let gap = findings.iter().find(|finding| finding.code == "off-hand-gap").unwrap().clone();
        let numbered = |number: usize| Finding { message: format!("number{number:02}"), ..gap.clone() };
        *findings = (0..=SHORT_LIST).map(numbered).collect();
        desk.settle();
        assert!(desk.shows("off-hand-gap  (13)"));
        desk.type_into("Search findings", "number1");
        assert!(desk.shows("off-hand-gap  (3)"));
        desk.type_into("Search findings", "nothing like it");
        assert!(desk.shows("No finding matches."));
    }

    #[test]
    fn a_note_is_pinned_to_the_frame_and_the_selection_and_a_picture_keeps_it() {
        let mut desk = Desk::open("demo:hero");
        desk.click("run");
        desk.press(Modifiers::NONE, Key::ArrowRight);
        desk.enter("Check");
        let scene = desk.bench().scene();
        let head = scene.asset().find_node("head").unwrap();
        desk.bench().select(Some(crate::picture::view::Subject::Bone(head)));
        desk.type_into("New note", "Too stiff");
        let note = desk.bench().draft.notes[0].clone();
        let place = scene.evaluate(desk.bench().player.moment(&scene)).world.position(head);
        assert_eq!((&*note.text, note.clip.as_deref()), ("Too stiff", Some("run")));
        assert!(crate::scene::document::vector(note.place.unwrap()).distance(place) < 1e-3);
        assert_eq!(desk.bench().look.highlight.as_ref().unwrap().caption, "Too stiff");

        let path = desk.folder.path().join("view.png");
        desk.bench().export(crate::app::ui::export_kind::Export::Picture, path.clone());
        desk.settle();
        let picture = image::open(path).unwrap().into_rgba8();
        assert!(picture.pixels().filter(|pixel| pixel.0 == [255, 84, 84, 255]).count() > 50, "there is no ring");
        let foot = picture.enumerate_pixels().filter(|&(x, y, _)| x < 100 && y > picture.height() - 60);
        assert!(
            foot.filter(|(.., pixel)| pixel[0] > 200 && pixel[0] > pixel[2] + 25).count() > 20,
            "there is no message"
        );

        desk.click("Remove note");
        assert!(desk.bench().draft.notes.is_empty() && desk.bench().look.highlight.is_none());
    }

    #[test]
    fn accepting_a_finding_is_an_edit_that_can_be_taken_back() {
        let mut desk = out_of_reach();
        desk.click("bat_swing  ·  bat");
        let code = desk.bench().panels.pages.get::<Check>().findings[0].code.clone();
        let count = |desk: &mut Desk| {
            desk.bench().panels.pages.get::<Check>().findings.iter().filter(|finding| finding.code == code).count()
        };
        assert_eq!(count(&mut desk), 1);
        desk.click("Accept");
        assert_eq!((count(&mut desk), desk.bench().session.document().check.exceptions.len()), (0, 1));
        desk.click("Report again");
        assert_eq!(count(&mut desk), 1);
    }
}
