//! `rigscope shot`

use std::path::PathBuf;

use super::command::{Input, Outcome};
use super::output;
use crate::base::diagnostic::{ErrorKind, Result};
use crate::picture::headless::{Headless, Output};
use crate::picture::options::ShotOptions;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rigscope shot demo:hero --clip bat_swing --time 0.6 --mirror -o swing.png
  rigscope shot demo:hero --clip run --sheet 8 --view left -o run.png
  rigscope shot demo:hero --clip jump --overlay trails --bone hand.L -o jump.gif
  rigscope shot demo:hero --clip run --quality high --light sun --burn-in -o run.mp4")]
pub(super) struct Arguments {
    /// NAME.png for a picture, NAME.gif, NAME.mp4 or NAME.webm for the whole clip, or NAME_####.png for each frame
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    options: ShotOptions,
}

pub(super) fn run(Arguments { output: path, input, options }: &Arguments) -> Result<Outcome> {
    let target = Output::new(path)?;
    let (mut headless, scene, moment, warnings) = match Headless::start_with(|| input.load()) {
        // A wrong option is the more useful thing to hear about.
        Err(error) if error.kind() == ErrorKind::Graphics => {
            let scene = input.load_quietly()?;
            return target.plan(&scene, input.moment.resolve(&scene)?.0, options).and(Err(error));
        }
        started => started?,
    };
    for warning in &warnings {
        output::warning(warning);
    }
    let bar = output::progress("drawing");
    target.write(&target.plan(&scene, moment, options)?, &mut headless, |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    })?;
    // The process ends here; tearing the device down first would only delay that.
    std::mem::forget((headless, scene));
    Ok(Outcome::Done)
}
