//! `rigscope export`

use std::path::PathBuf;

use super::command::{Input, Outcome};
use super::output;
use crate::base::diagnostic::Result;
use crate::scene::{Library, Scene};
use crate::tools::export::{self, Engine, Options, Reference, Request, Space};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("result").args(["output", "engine"]).required(true))]
pub(super) struct Arguments {
    /// Write the character, its clips, sockets and props to this .glb or .fbx, or one clip to this .bvh
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Export only the clips whose names fit this pattern, in which * is a wildcard and a leading ! means "not"; repeatable
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// Export the clips once for each prop that a hand can hold, as PROP_CLIP
    #[arg(long)]
    each_prop: bool,
    #[command(flatten)]
    files: Files,
    /// Print each prop's offset from its bone and how it is held, ready to paste into this engine
    #[arg(long, value_enum, ignore_case = true)]
    engine: Option<Engine>,
    /// With --engine: print this prop alone
    #[arg(long, value_name = "NAME", conflicts_with = "output")]
    prop: Option<String>,
    #[command(flatten)]
    input: Input,
}

/// What only files have.
#[derive(clap::Args)]
#[group(multiple = true, conflicts_with = "engine")]
struct Files {
    /// Add each clip's mirror, under the swapped name if that is free, else with _mirrored
    #[arg(long)]
    with_mirrored: bool,
    /// Write the skeleton and the clips alone
    #[arg(long)]
    no_meshes: bool,
    /// Write one file for each clip, called OUT@CLIP
    #[arg(long)]
    each_clip: bool,
    /// With --each-clip: also write OUT itself, with the meshes and no clip
    #[arg(long, requires = "each_clip")]
    with_model: bool,
    /// Key the clips at this many frames a second
    #[arg(long, value_name = "FPS")]
    rate: Option<f64>,
    /// Drop the keys without which no vertex moves further than this
    #[arg(long, value_name = "METRES")]
    tolerance: Option<f64>,
    /// Replace cubic keys and wide turns by a key on each frame, for players that interpolate otherwise
    #[arg(long)]
    resample: bool,
    /// The axes and the unit of an FBX [default: source with --no-meshes or --each-clip, else standard]
    #[arg(long, value_enum, ignore_case = true)]
    space: Option<Space>,
    /// End the name of each loop in -loop, by which Godot knows it
    #[arg(long)]
    name_loops: bool,
    /// In place of each clip, write its first frame aimed in N by N directions
    #[arg(long, value_name = "N")]
    aim_offsets: Option<usize>,
    /// Write each clip as a difference that this engine adds to another, called CLIP_additive: godot, unity, unreal, bevy, three or babylon
    #[arg(long, value_enum, ignore_case = true, hide_possible_values = true, value_name = "ENGINE")]
    additive: Option<Engine>,
    /// With --additive: the pose that is taken away, as rest, first, CLIP or CLIP@FRAME [default: first]
    #[arg(long, value_name = "POSE", requires = "additive")]
    reference: Option<String>,
}

impl Arguments {
    fn options(&self, scene: &Scene) -> Result<Options> {
        let Files { with_mirrored, no_meshes, each_clip, with_model, resample, name_loops, .. } = self.files;
        let Files { rate, tolerance, space, aim_offsets, additive, .. } = self.files;
        let reference = self.files.reference.as_deref().map(|text| Reference::parse(scene, text)).transpose();
        Ok(Options {
            each_prop: self.each_prop,
            reference: reference.map_err(|error| error.about("--reference"))?.unwrap_or_default(),
            with_mirrored,
            resample,
            no_meshes,
            each_clip,
            with_model,
            name_loops,
            rate,
            tolerance,
            space,
            additive,
            aim_offsets,
        })
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let mut library = Library::default();
    let (scene, moment) = arguments.input.load_with(&mut library)?;
    let request = Request {
        only: arguments.only.clone(),
        moment: arguments.input.moment.chosen(&scene)?,
        stances: arguments.input.moment.stances().len(),
        options: arguments.options(&scene)?,
    };
    let Some(path) = &arguments.output else {
        let prop = arguments.prop.as_deref().map(|name| scene.prop_named(name)).transpose()?;
        let engine = arguments.engine.unwrap_or(Engine::Json);
        let (text, warnings) = export::engine_text_at(&scene, &library, engine, prop, moment, &request)?;
        for warning in &warnings {
            output::warning(warning);
        }
        return output::text(&text).map(|()| Outcome::Done);
    };

    if arguments.input.moment.time.is_some() || arguments.input.moment.frame.is_some() {
        output::note("note: clips are taken whole here, so --time and --frame change nothing");
    }
    let written = export::write(&scene, &library, path, &request)?;
    for warning in &written.warnings {
        output::warning(warning);
    }
    let clips = written.clips;
    let sockets = scene.sockets.len();
    let props = scene.props.len();
    output::note(format_args!("wrote {} (clips: {clips}, sockets: {sockets}, props: {props})", written.summary()));
    Ok(Outcome::Done)
}
