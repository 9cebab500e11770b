//! The Cut page: naming the parts of a take.

mod looping;
mod rate;

use std::path::PathBuf;

use egui::{Button, RichText, Ui};

use super::Page;
use super::renaming::rename_clip;
use crate::app::ui::panel::{Edits, FileRequest, Task, View, Wanted};
use crate::app::ui::player::{Cue, End};
use crate::app::ui::purpose::Purpose;
use crate::app::ui::takes::{add_cut, cuts_of, definitions_file};
use crate::app::ui::{theme, widgets};
use crate::picture::view::scene_size;
use crate::scene::document::{self, FrameNumber, unique_name};
use crate::scene::{ClipId, ClipOrigin, Scene};

/// A range loops if its ends differ by less than this share of the character's size.
const LOOPING_GAP: f32 = 0.005;
const MOST_SUGGESTIONS: usize = 200;

struct Suggestions {
    take: ClipId,
    /// The rate that the frames are counted at.
    fps: f64,
    ranges: Vec<[f64; 2]>,
}

/// Where the cut that is in the editor is kept.
enum Home {
    New,
    Scene { old: String },
    File { old: String, path: PathBuf },
    Demo,
}

#[derive(Default)]
pub(in crate::app::ui) struct Cut {
    name: String,
    /// The cut whose range and name are being changed.
    editing: Option<String>,
    /// How the cut in the editor is to be finished. Its take and frames are the editor's.
    finish: document::Cut,
    rate: rate::RateEditor,
    plot: looping::LoopPlot,
    searching: Option<Task<Suggestions>>,
    suggestions: Option<Suggestions>,
}

impl Page for Cut {
    fn title(&self) -> &'static str {
        "Cut"
    }

    fn uses_range(&self) -> bool {
        true
    }

    fn update(&mut self) {
        if let Some(found) = self.searching.as_ref().and_then(Task::take) {
            self.suggestions = Some(found);
        }
    }

    fn show(&mut self, view: &View, edits: &mut Edits, ui: &mut Ui) {
        let scene = view.scene;
        self.rate.offer(scene, edits, ui);
        let Some(take) = view.player.take(scene) else {
            return widgets::hint(ui, "Play a take from the list of clips to cut it into parts.");
        };
        widgets::title(ui, &scene.clips[take].name, "Take");
        self.rate.show(scene, take, edits, ui);
        if view.moment().clip_id() == Some(take) {
            self.editor(view, edits, take, ui);
        } else {
            playing_cut(view, edits, take, ui);
        }
        self.list(scene, edits, take, ui);
        ui.horizontal_wrapped(|ui| self.tools(view, edits, take, ui));
        self.suggestions(scene, edits, take, ui);
    }
}

impl Cut {
    fn list(&mut self, scene: &Scene, edits: &mut Edits, take: ClipId, ui: &mut Ui) {
        widgets::section(ui, "Cuts");
        for cut in cuts_of(scene, take).map(|cut| &scene.clips[cut]) {
            let [first, last] = cut.end_frames();
            let is_in_file = matches!(cut.origin, ClipOrigin::Cut { definitions: Some(_), .. });
            let note = format!("{}{first} to {last}", if is_in_file { "" } else { "in the scene  ·  " });
            if widgets::item(ui, self.editing.as_ref() == Some(&cut.name), &cut.name, &note).clicked() {
                edits.cue(excerpt(scene, take, [first, last]));
                self.name = cut.name.clone();
                self.editing = Some(cut.name.clone());
                self.finish = scene.document.clips.get(&cut.name).cloned().unwrap_or_default();
            }
        }
    }

    fn tools(&mut self, view: &View, edits: &mut Edits, take: ClipId, ui: &mut Ui) {
        let scene = view.scene;
        let tip = "Look for jumps of the pose and for holds, or else for the stretches that come nearest to a loop";
        if ui.button("Suggest cuts").on_hover_text(tip).clicked() {
            let scene = scene.clone();
            self.searching = Some(edits.start("Looking for cuts", move |_| {
                Ok(Suggestions { take, fps: scene.clips[take].fps, ranges: scene.suggest_cuts(take) })
            }));
        }
        if ui.button("Read definitions…").clicked() {
            edits.browse(Purpose::ReadDefinitions);
        }
        let is_in_scene = |cut: ClipId| matches!(scene.clips[cut].origin, ClipOrigin::Cut { definitions: None, .. });
        let button = ui.add_enabled(cuts_of(scene, take).any(is_in_scene), Button::new("Write definitions"));
        if button.on_hover_text("Move the scene's cuts into the take's definitions file").clicked() {
            match definitions_file(scene, take) {
                Some(path) => edits.file(FileRequest::Use { path, purpose: Purpose::WriteDefinitions }),
                None => edits.browse(Purpose::WriteDefinitions),
            }
        }
    }

    fn editor(&mut self, view: &View, edits: &mut Edits, take: ClipId, ui: &mut Ui) {
        let scene = view.scene;
        self.editing.take_if(|name| !cuts_of(scene, take).any(|cut| scene.clips[cut].name == *name));
        widgets::section(ui, if self.editing.is_some() { "Change the cut" } else { "New cut" });
        widgets::hint(ui, "Drag the yellow handles on the timeline, or press I and O at the playhead.");
        let frames = frame_fields(view, edits, take, ui);
        self.plot.show(view, edits, take, frames, ui);
        loop_gap(view, take, ui);
        self.finish.take = Some(scene.clips[take].name.clone());
        self.finish.frames = frames.map(FrameNumber);
        if matches!(self.home(scene, take), Home::New | Home::Scene { .. }) {
            looping::finishing(scene, &mut self.finish, scene.clips[take].fps, ui);
        }
        let is_entered = widgets::row(ui, "Name", |ui| {
            let field = egui::TextEdit::singleline(&mut self.name).hint_text("What is this part called?");
            let field = widgets::named(ui.add(field.desired_width(f32::INFINITY)), "Name of the cut");
            field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
        });

        let name = self.name.trim().to_owned();
        let is_taken = self.editing.as_ref() != Some(&name) && scene.clips.iter().any(|clip| clip.name == name);
        let home = self.home(scene, take);
        let (text, why_not) = match home {
            Home::New => ("Add the cut", None),
            Home::Scene { .. } => ("Update", None),
            Home::File { .. } => ("Write it back", None),
            Home::Demo => ("Update", Some("A demo's own cuts cannot be changed")),
        };
        let why_not = why_not.or((name.is_empty() || is_taken).then_some("Give it a name that no other clip has"));
        widgets::row(ui, "", |ui| {
            let button = ui.add_enabled(why_not.is_none(), Button::new(text));
            let button = button.on_disabled_hover_text(why_not.unwrap_or_default());
            if button.clicked() || is_entered && button.enabled() {
                if matches!(home, Home::New) {
                    edits.want(Wanted::NewCut(name.clone()));
                }
                store(scene, edits, home, name, self.finish.clone());
            } else if let Home::Scene { old } = &home
                && ui.button("Remove").clicked()
            {
                edits.draft.clips.shift_remove(old);
                edits.draft.remove_finishing(old);
            } else if self.editing.is_none() || !ui.button("Cancel").clicked() {
                return;
            }
            self.name.clear();
            self.finish = document::Cut::default();
            self.editing = None;
        });
    }

    fn home(&self, scene: &Scene, take: ClipId) -> Home {
        match self.editing.clone() {
            None => Home::New,
            Some(old) if scene.document.clips.contains_key(&old) => Home::Scene { old },
            Some(old) => definitions_file(scene, take).map_or(Home::Demo, |path| Home::File { old, path }),
        }
    }

    fn suggestions(&mut self, scene: &Scene, edits: &mut Edits, take: ClipId, ui: &mut Ui) {
        let fps = scene.clips[take].fps;
        let Some(found) = self.suggestions.as_ref().filter(|found| found.take == take && found.fps == fps) else {
            return;
        };
        widgets::section(ui, "Suggestions");
        let mut fresh = found.ranges.clone();
        fresh.retain(|frames| !cuts_of(scene, take).any(|cut| scene.clips[cut].end_frames() == *frames));
        if fresh.is_empty() {
            return widgets::hint(ui, "No jump, hold or loop was found that is not cut already.");
        }
        for &[first, last] in fresh.iter().take(MOST_SUGGESTIONS) {
            let length = format!("{:.2} s", (last - first) / fps);
            if widgets::item(ui, false, format!("Frames {first} to {last}"), &length).clicked() {
                edits.cue(excerpt(scene, take, [first, last]));
                self.editing = None;
            }
        }
        if ui.button("Add them all").clicked() {
            for frames in fresh {
                let is_taken = |name: &str| edits.draft.clips.contains_key(name) || scene.clip_named(name).is_ok();
                let name = unique_name("part", is_taken);
                store(scene, edits, Home::New, name, document::Cut::new(Some(scene.clips[take].name.clone()), frames));
            }
        }
    }
}

/// Plays these frames of the take, with handles at their ends.
fn excerpt(scene: &Scene, take: ClipId, frames: [f64; 2]) -> Cue {
    Cue::Excerpt { clip: take, range: frames.map(|frame| scene.clips[take].time_of(frame)) }
}

/// A cut that is playing by itself can be finished, and seen finished.
fn playing_cut(view: &View, edits: &mut Edits, take: ClipId, ui: &mut Ui) {
    if let Some(clip) = view.clip()
        && let Some(cut) = edits.draft.clips.get_mut(&clip.name)
    {
        widgets::section(ui, &clip.name);
        looping::finishing(view.scene, cut, clip.fps, ui);
    }
    if ui.button("Show the whole take").clicked() {
        edits.cue(Cue::Play(Some(take)));
    }
}

fn store(scene: &Scene, edits: &mut Edits, home: Home, name: String, mut cut: document::Cut) {
    let frames = cut.frames.map(|frame| frame.0);
    if let Some(FrameNumber(eased)) = &mut cut.close_loop {
        *eased = eased.min(frames[1] - frames[0]);
    }
    match home {
        Home::New => add_cut(scene, edits.draft, name, cut),
        Home::Scene { old } => {
            rename_clip(edits.draft, &old, &name);
            edits.draft.clips.insert(name, cut);
        }
        Home::File { old, path } => edits.file(FileRequest::Redefine { path, old, name, frames }),
        Home::Demo => {}
    }
}

/// The ends of the range that plays, as fields. Gives them as whole frames.
fn frame_fields(view: &View, edits: &mut Edits, take: ClipId, ui: &mut Ui) -> [f64; 2] {
    let clip = &view.scene.clips[take];
    let [from, to] = view.player.span(view.scene);
    let [start, end] = clip.end_frames();
    // A take may begin or end between two frames.
    let mut first = clip.frame_at(from).round().max((start - 0.02).ceil());
    let mut last = clip.frame_at(to).round().min((end + 0.02).floor());
    widgets::row(ui, "Frames", |ui| {
        for (which, name, frame) in
            [(End::First, "First frame of the cut", &mut first), (End::Last, "Last frame of the cut", &mut last)]
        {
            if widgets::field(ui, name, frame, widgets::WHOLE, start..=end, 60.0).changed() {
                let time = clip.time_of(*frame);
                edits.cue(Cue::RangeEnd { end: which, time });
                edits.cue(Cue::Seek(time));
            }
        }
        ui.weak(format!("{:.2} s", to - from));
    });
    [first, last]
}

/// How far the range's last pose is from its first.
fn loop_gap(view: &View, take: ClipId, ui: &mut Ui) {
    let scene = view.scene;
    let Some((bone, gap)) = scene.pose_gap(take, view.player.span(scene)) else { return };
    let length = widgets::length(gap);
    let text = if gap < LOOPING_GAP * scene_size(scene) {
        RichText::new(format!("{length}: it loops")).color(theme::good(ui))
    } else {
        RichText::new(format!("{length} at {}", scene.asset().label(bone)))
    };
    widgets::fact(ui, "End to start", text);
}
