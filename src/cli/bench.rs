//! `rigscope bench`

use super::Outcome;
use crate::diagnostic::{Result, bail};

#[derive(clap::Args)]
pub(super) struct Arguments {}

pub(super) fn run(_: &Arguments) -> Result<Outcome> {
    bail!("not built yet")
}
