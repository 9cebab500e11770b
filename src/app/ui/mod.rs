//! The window's panels.
//!
//! A panel owns its state, looks at the rest through a [`View`](panel::View), and puts what it wants changed into
//! [`Edits`](panel::Edits). Only the [`Workbench`] lays panels out and carries their edits out.

mod actions;
mod body_diagram;
mod browser;
mod clips;
mod dialogs;
mod exports;
mod gizmo;
mod menu;
mod outliner;
mod pages;
mod panel;
mod player;
mod plots;
mod prop_picking;
mod stances;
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

pub(crate) use self::workbench::{Start, Workbench};
