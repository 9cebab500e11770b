//! Everything that a menu, a button or a key can ask for, with its name and its shortcut in one place.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::modes::{Follow, Tool};
use super::player::End;
use super::workspace::Workspace;
use crate::picture::view::{NamedView, Overlay, Quality, Shading};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Open,
    Attach,
    AddClips,
    AddFolder,
    Wear,
    Enter(Workspace),
    SearchClips,
    Favourite,
    ListClips(bool),
    Curves,
    /// Lays what is compared over the scene, or puts it beside it.
    Overlaid(bool),
    StopComparing,
    Reload,
    Save,
    SaveAs,
    Quit,
    Undo,
    Redo,
    Remove,
    Play,
    Step {
        forwards: bool,
    },
    Jump(End),
    RangeEnd(End),
    Clip {
        next: bool,
    },
    Mirror,
    SideBySide,
    Tool(Tool),
    WorldAxes,
    Snap,
    Show(Overlay),
    Shade(Shading),
    Quality(Quality),
    Theme {
        light: bool,
    },
    View(NamedView),
    SplitView,
    Orthographic,
    Follow(Follow),
    FrameAll,
    FrameSelection,
    Help,
}

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn command_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// The key that a Mac's keyboard calls Delete is Backspace.
const DELETE: &[KeyboardShortcut] =
    if cfg!(target_os = "macos") { &[key(Key::Backspace), key(Key::Delete)] } else { &[key(Key::Delete)] };

pub(super) struct Entry {
    pub action: Action,
    name: &'static str,
    pub shortcuts: &'static [KeyboardShortcut],
}

const fn entry(action: Action, name: &'static str, shortcuts: &'static [KeyboardShortcut]) -> Entry {
    Entry { action, name, shortcuts }
}

/// A shortcut with Shift comes before the same one without, which would otherwise take it.
pub(super) const ACTIONS: &[Entry] = &[
    entry(Action::AddClips, "Add clips from a file…", &[command_shift(Key::O)]),
    entry(Action::AddFolder, "Add a folder of clips…", &[]),
    entry(Action::Wear, "Wear a garment…", &[]),
    entry(Action::Open, "Open…", &[command(Key::O)]),
    entry(Action::Attach, "Attach a prop…", &[command(Key::P)]),
    entry(Action::StopComparing, "Stop comparing", &[]),
    entry(Action::Overlaid(false), "Beside", &[]),
    entry(Action::Overlaid(true), "Overlaid", &[]),
    entry(Action::Enter(Workspace::Preview), "Preview", &[command(Key::Num1)]),
    entry(Action::Enter(Workspace::Rig), "Rig", &[command(Key::Num2)]),
    entry(Action::Enter(Workspace::Weapons), "Weapons", &[command(Key::Num3)]),
    entry(Action::Enter(Workspace::Edit), "Edit", &[command(Key::Num4)]),
    entry(Action::Enter(Workspace::Check), "Check", &[command(Key::Num5)]),
    entry(Action::Enter(Workspace::Ship), "Ship", &[command(Key::Num6)]),
    entry(Action::SearchClips, "Search clips", &[command(Key::F), key(Key::Slash)]),
    entry(Action::Favourite, "Star the clip", &[command(Key::D)]),
    entry(Action::ListClips(false), "Grid", &[]),
    entry(Action::ListClips(true), "List", &[]),
    entry(Action::Curves, "Curves", &[key(Key::C)]),
    entry(Action::Reload, "Reload", &[key(Key::F5)]),
    entry(Action::SaveAs, "Save as…", &[command_shift(Key::S)]),
    entry(Action::Save, "Save", &[command(Key::S)]),
    entry(Action::Redo, "Redo", &[command_shift(Key::Z), command(Key::Y)]),
    entry(Action::Undo, "Undo", &[command(Key::Z)]),
    entry(Action::Remove, "Remove the socket or prop", DELETE),
    entry(Action::Quit, "Quit", &[command(Key::Q)]),
    entry(Action::Play, "Play or pause", &[key(Key::Space)]),
    entry(Action::Step { forwards: false }, "Previous frame", &[key(Key::ArrowLeft), key(Key::Comma)]),
    entry(Action::Step { forwards: true }, "Next frame", &[key(Key::ArrowRight), key(Key::Period)]),
    entry(Action::Jump(End::First), "First frame", &[key(Key::Home)]),
    entry(Action::Jump(End::Last), "Last frame", &[key(Key::End)]),
    entry(Action::Clip { next: false }, "Previous clip", &[key(Key::ArrowUp)]),
    entry(Action::Clip { next: true }, "Next clip", &[key(Key::ArrowDown)]),
    entry(Action::RangeEnd(End::First), "Start the range here", &[key(Key::I)]),
    entry(Action::RangeEnd(End::Last), "End the range here", &[key(Key::O)]),
    entry(Action::Mirror, "Mirror the pose", &[key(Key::M)]),
    entry(Action::SideBySide, "Side by side", &[]),
    entry(Action::Tool(Tool::Move), "Move", &[key(Key::W)]),
    entry(Action::Tool(Tool::Rotate), "Rotate", &[key(Key::E)]),
    entry(Action::Tool(Tool::Scale), "Scale", &[key(Key::R)]),
    entry(Action::WorldAxes, "World", &[]),
    entry(Action::Snap, "Snap", &[]),
    entry(Action::Show(Overlay::Skeleton), "Skeleton", &[key(Key::B)]),
    entry(Action::Show(Overlay::Sockets), "Sockets", &[key(Key::S)]),
    entry(Action::Show(Overlay::Trails), "Motion trails", &[key(Key::T)]),
    entry(Action::Show(Overlay::Sweep), "Sweep in event ranges", &[]),
    entry(Action::Show(Overlay::Treadmill), "Floor that goes by", &[]),
    entry(Action::Show(Overlay::Buried), "What is under the floor", &[]),
    entry(Action::Show(Overlay::Solids), "The body's solids", &[]),
    entry(Action::Show(Overlay::Ghosts), "Ghosts", &[key(Key::G)]),
    entry(Action::Show(Overlay::Weights), "Weights", &[key(Key::H)]),
    entry(Action::Show(Overlay::Stretch), "Stretch of the skin", &[]),
    entry(Action::Show(Overlay::Wireframe), "Wireframe", &[key(Key::X)]),
    entry(Action::Show(Overlay::Names), "Bone names", &[key(Key::N)]),
    entry(Action::Show(Overlay::Axes), "Bone axes", &[]),
    entry(Action::Show(Overlay::MirrorPlane), "Plane of symmetry", &[]),
    entry(Action::Show(Overlay::Source), "Source of a retargeted clip", &[]),
    entry(Action::Show(Overlay::Crosshair), "Crosshair", &[]),
    entry(Action::Shade(Shading::Material), "Materials", &[]),
    entry(Action::Shade(Shading::Clay), "Clay", &[]),
    entry(Action::Shade(Shading::Normals), "Normals", &[]),
    entry(Action::Quality(Quality::High), "High quality", &[]),
    entry(Action::Quality(Quality::Medium), "Medium quality", &[]),
    entry(Action::Quality(Quality::Low), "Low quality", &[]),
    entry(Action::Theme { light: false }, "Dark theme", &[]),
    entry(Action::Theme { light: true }, "Light theme", &[]),
    entry(Action::FrameAll, "Frame all", &[key(Key::A)]),
    entry(Action::FrameSelection, "Frame the selection", &[key(Key::F)]),
    entry(Action::View(NamedView::ThreeQuarter), "Three-quarter view", &[key(Key::Num0)]),
    entry(Action::View(NamedView::Front), "Front view", &[key(Key::Num1)]),
    entry(Action::View(NamedView::Left), "Side view", &[key(Key::Num3)]),
    entry(Action::View(NamedView::Top), "Top view", &[key(Key::Num7)]),
    entry(Action::View(NamedView::Back), "Back view", &[]),
    entry(Action::View(NamedView::FirstPerson), "First-person view", &[key(Key::Num9)]),
    entry(Action::View(NamedView::Sights), "Down the sights", &[key(Key::Num8)]),
    entry(Action::SplitView, "First person beside", &[key(Key::Num6)]),
    entry(Action::Orthographic, "Orthographic", &[key(Key::Num5)]),
    entry(Action::Follow(Follow::Nothing), "Stay put", &[]),
    entry(Action::Follow(Follow::Body), "Follow the body", &[]),
    entry(Action::Follow(Follow::Selection), "Follow the selection", &[]),
    entry(Action::Help, "Keys and mouse", &[key(Key::F1)]),
];

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        ACTIONS.iter().map(|entry| entry.action)
    }

    fn entry(self) -> Option<&'static Entry> {
        ACTIONS.iter().find(|entry| entry.action == self)
    }

    pub fn name(self) -> &'static str {
        self.entry().map_or("", |entry| entry.name)
    }

    pub fn shortcut(self, ui: &Ui) -> String {
        let first = self.entry().and_then(|entry| entry.shortcuts.first());
        first.map(|shortcut| ui.ctx().format_shortcut(shortcut)).unwrap_or_default()
    }

    /// What it does, where its name does not say.
    pub fn explanation(self) -> Option<&'static str> {
        Some(match self {
            Self::SideBySide => "Play the clip and its mirror image together",
            Self::AddFolder => "Add every file of clips in a folder and below it. New files there appear by themselves",
            Self::ListClips(false) => "Moving thumbnails",
            Self::ListClips(true) => "Names alone",
            Self::Overlaid(false) => "Each version in its own half",
            Self::Overlaid(true) => "The other version as a pink ghost over this one",
            Self::WorldAxes => "Move and turn along the world's axes instead of the selection's own",
            Self::Snap if cfg!(target_os = "macos") => "Steps of 1 cm, 15° and a tenth. Holding Cmd does the opposite.",
            Self::Snap => "Steps of 1 cm, 15° and a tenth. Holding Ctrl does the opposite.",
            Self::Quality(Quality::High) => "Also shadows on the body, and smooth edges of cut-outs",
            Self::Quality(Quality::Medium) => "A soft shadow on the floor, and smooth edges",
            Self::Quality(Quality::Low) => "Faster on a machine with no GPU",
            Self::Follow(Follow::Nothing) => "The camera moves only when you move it",
            Self::Follow(Follow::Body) => "The camera travels along the floor with the character",
            Self::Follow(Follow::Selection) => {
                "The selected bone, socket or prop stands still while the body moves around it"
            }
            _ => return None,
        })
    }

    /// Its explanation, or else its name and its shortcut.
    pub fn tip(self, ui: &Ui) -> String {
        match self.explanation() {
            Some(explanation) => explanation.to_owned(),
            None if self.shortcut(ui).is_empty() => self.name().trim_end_matches('…').to_owned(),
            None => format!("{}  ({})", self.name().trim_end_matches('…'), self.shortcut(ui)),
        }
    }
}

/// Whether a widget has the keyboard. One that was reached with Tab keeps the keys that work it.
pub(super) fn has_focus(context: &egui::Context) -> bool {
    context.text_edit_focused() || context.memory(|memory| memory.focused()).is_some()
}

/// Takes the presses of shortcuts out of this frame's input, and gives an action for each.
pub(super) fn pressed(context: &egui::Context) -> Vec<Action> {
    let has_focus = has_focus(context);
    let mut actions = Vec::new();
    for entry in ACTIONS {
        // A text field has a history of its own.
        if context.text_edit_focused() && matches!(entry.action, Action::Undo | Action::Redo) {
            continue;
        }
        for shortcut in entry.shortcuts.iter().filter(|shortcut| !has_focus || shortcut.modifiers.command) {
            let presses =
                context.input_mut(|input| input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key));
            actions.extend(std::iter::repeat_n(entry.action, presses));
        }
    }
    actions
}
