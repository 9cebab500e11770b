//! The program: its command line, its window and panels, and the session that they edit.

pub(crate) mod cli;
pub(crate) mod session;
pub(crate) mod ui;
pub(crate) mod window;
