//! The command line: one file for each command.

mod bench;
mod check;
mod command;
mod console;
mod diff;
mod export;
mod fit;
mod info;
mod output;
mod pose;
mod repair;
mod shot;
mod sweep;
mod test;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::command::{Outcome, file_help};
use crate::app::ui::Start;
use crate::app::window;
use crate::base::diagnostic::{Error, ErrorKind, Result};
use crate::picture::options::{LookOptions, MomentOptions, SceneOptions};
use crate::picture::render::Gpu;

const EXAMPLES: &str = "\
Examples:
  rigscope                                     open the built-in demo
  rigscope knight.glb --attach sword.glb --hide '*Shield*'
  rigscope fit knight.glb sword.fbx -o knight.rig.toml
  rigscope info knight.glb                     list bones, clips and meshes
  rigscope pose knight.glb --clip run --time 0.4
  rigscope shot knight.rig.toml --clip run --sheet 8 -o run.png
  rigscope test --init knight.rig.toml         start a screenshot suite
  rigscope check knight.rig.toml               audit every frame of every clip
  rigscope repair knight.rig.toml -o knight.rig.toml
  rigscope export knight.rig.toml --engine godot

Exit status: 0 done; 1 test, check, repair, sweep or diff found something; 2 bad input; 3 no adapter or display.";

/// A viewer and debugger for rigged characters and the things they hold
#[derive(Parser)]
#[command(name = "rigscope", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[arg(help = file_help() + " to open in the window [default: demo:hero]")]
    file: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    moment: MomentOptions,
    #[command(flatten)]
    look: LookOptions,
}

#[derive(Subcommand)]
enum Command {
    /// List the skeleton, clips, meshes, mirror pairs and warnings
    Info(info::Arguments),
    /// Say where every node, socket and prop is at one moment
    Pose(pose::Arguments),
    /// Put props in a character's hands, or describe one prop for every character
    Fit(fit::Arguments),
    /// Render a picture, a contact sheet or an animation
    Shot(shot::Arguments),
    /// Compare a suite of screenshots and poses with their references
    Test(test::Arguments),
    /// Audit the rig, its clips and what it holds
    Check(check::Arguments),
    /// Write a scene with the keys that clear what check finds in the motion
    Repair(repair::Arguments),
    /// Fit every prop to every character, and audit each pair
    Sweep(sweep::Arguments),
    /// Say what moved between two exports of one rig
    Diff(diff::Arguments),
    /// Bake clips, sockets and props into a GLB, an FBX or a BVH, or print the props' offsets for an engine
    Export(export::Arguments),
    /// Measure what this character costs to load, pose and draw
    Bench(bench::Arguments),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        if console::close_if_unshared() {
            console::show_in_a_dialog(&error);
        }
        error.exit()
    });
    let has_no_console = cli.command.is_none() && console::close_if_unshared();
    if ["XDG_RUNTIME_DIR", "NODEVICE_SELECT"].iter().all(|name| std::env::var_os(name).is_none()) {
        // Without that folder, Mesa's layer that picks a GPU for the desktop prints errors about Wayland.
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    // A fault of our own still ends in a message and a documented exit status.
    std::panic::set_hook(Box::new(|fault| {
        if !Gpu::explains_panic() {
            output::note(format_args!("internal error: {fault}"));
        }
    }));
    let result = std::panic::catch_unwind(|| dispatch(cli)).unwrap_or_else(|_| {
        Err(Error::new("rigscope failed on this input")
            .with_hint("please report it, with the file and the message above"))
    });
    ExitCode::from(match result {
        Ok(outcome) => outcome as u8,
        Err(error) => {
            output::error(&error);
            if has_no_console {
                console::show_in_a_dialog(&error);
            }
            if error.kind() == ErrorKind::Graphics { 3 } else { 2 }
        }
    })
}

fn dispatch(cli: Cli) -> Result<Outcome> {
    match cli.command {
        None => {
            let welcomes = cli.file.is_none();
            let file = cli.file.unwrap_or_else(|| "demo:hero".into());
            window::run(Start { file, welcomes, scene: cli.scene, moment: cli.moment, look: cli.look, sweep: None })?;
            Ok(Outcome::Done)
        }
        Some(Command::Info(arguments)) => info::run(&arguments),
        Some(Command::Pose(arguments)) => pose::run(&arguments),
        Some(Command::Fit(arguments)) => fit::run(&arguments),
        Some(Command::Shot(arguments)) => shot::run(&arguments),
        Some(Command::Test(arguments)) => test::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Repair(arguments)) => repair::run(&arguments),
        Some(Command::Sweep(arguments)) => sweep::run(arguments),
        Some(Command::Diff(arguments)) => diff::run(&arguments),
        Some(Command::Export(arguments)) => export::run(&arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "rigscope", &mut script);
            output::text(&String::from_utf8_lossy(&script)).map(|()| Outcome::Done)
        }
    }
}
