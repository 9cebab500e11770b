//! `rigscope shot`

use std::cell::OnceCell;
use std::path::PathBuf;

use super::command::{Input, Outcome};
use super::output;
use crate::base::diagnostic::Result;
use crate::picture::headless::{Headless, Output};
use crate::picture::options::ShotOptions;
use crate::picture::render::DecodedTextures;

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
    let loaded = OnceCell::new();
    let (prepared, headless) = Headless::start_during(|| -> Result<_> {
        let (scene, moment) = input.load()?;
        let scene = loaded.get_or_init(|| scene);
        let decode = || DecodedTextures::of_each(scene.models());
        let (textures, plan) = rayon::join(decode, || target.plan(scene, moment, options));
        Ok((plan?, textures))
    });
    // Bad input is the more useful thing to hear about than a missing adapter.
    let (plan, textures) = prepared?;
    let mut headless = headless?;
    for decoded in &textures {
        headless.renderer.adopt(decoded)?;
        for warning in &decoded.warnings {
            output::warning(warning);
        }
    }
    drop(textures);
    let bar = output::progress("drawing");
    target.write(&plan, &mut headless, |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    })?;
    // The process ends here; tearing the device down first would only delay that.
    std::mem::forget((headless, loaded));
    Ok(Outcome::Done)
}
