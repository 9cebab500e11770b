//! The window's panels.
//!
//! A panel owns its state, looks at the rest through a [`View`](panel::View), and puts what it wants changed into
//! [`Edits`](panel::Edits). Only the [`Workbench`] lays panels out and carries their edits out.

mod action_widgets;
mod actions;
mod aim_target;
mod body_diagram;
mod browser;
mod clips;
mod comparison;
mod dialogs;
mod edits;
mod export_kind;
mod exports;
mod gizmo;
mod jobs;
mod keying;
mod lights;
mod menu;
mod modes;
mod names;
mod nudging;
mod outliner;
mod pages;
mod pane;
mod panel;
mod player;
mod plots;
mod prop_picking;
mod purpose;
mod stances;
mod start;
mod status;
mod takes;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod toolbar;
mod transport;
mod viewport;
mod welcome;
mod widgets;
mod workbench;
mod workspace;

pub(crate) use self::start::Start;
pub(crate) use self::workbench::Workbench;
