//! `rigscope export`

use std::path::PathBuf;

use super::command::{Input, Outcome};
use super::output;
use crate::base::diagnostic::Result;
use crate::tools::export::{self, Engine, Request};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("result").args(["output", "engine"]).required(true))]
pub(super) struct Arguments {
    /// Write the character, its clips, sockets and props to this GLB
    #[arg(short, long, value_name = "OUT.glb")]
    output: Option<PathBuf>,
    /// Add each clip's mirror, under the swapped name if that is free, else with _mirrored
    #[arg(long, conflicts_with = "engine")]
    with_mirrored: bool,
    /// Export only the clips whose names fit this pattern, in which * is a wildcard and a leading ! means "not"; repeatable
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// Replace cubic keys and wide turns by a key on each frame, for players that interpolate otherwise
    #[arg(long, conflicts_with = "engine")]
    resample: bool,
    /// Print each prop's offset from its bone, ready to paste into this engine
    #[arg(long, value_enum, ignore_case = true)]
    engine: Option<Engine>,
    /// With --engine: print this prop alone
    #[arg(long, value_name = "NAME", conflicts_with = "output")]
    prop: Option<String>,
    #[command(flatten)]
    input: Input,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let (scene, moment) = arguments.input.load()?;
    let request = Request {
        only: arguments.only.clone(),
        moment: arguments.input.moment.chosen(&scene)?,
        stances: arguments.input.moment.stances().len(),
        with_mirrored: arguments.with_mirrored,
        resample: arguments.resample,
    };
    let takes = request.takes(&scene)?;
    let Some(path) = &arguments.output else {
        let prop = arguments.prop.as_deref().map(|name| scene.prop_named(name)).transpose()?;
        let (text, warnings) =
            export::engine_text_at(&scene, arguments.engine.unwrap_or(Engine::Json), prop, moment, &takes)?;
        for warning in &warnings {
            output::warning(warning);
        }
        return output::text(&text).map(|()| Outcome::Done);
    };

    if arguments.input.moment.time.is_some() || arguments.input.moment.frame.is_some() {
        output::note("note: clips are taken whole here, so --time and --frame change nothing");
    }
    for warning in export::write_takes(&scene, path, &takes)? {
        output::warning(&warning);
    }
    let clips = takes.len();
    let sockets = scene.sockets.len();
    let props = scene.props.len();
    output::note(format_args!("wrote {} (clips: {clips}, sockets: {sockets}, props: {props})", path.display()));
    Ok(Outcome::Done)
}
