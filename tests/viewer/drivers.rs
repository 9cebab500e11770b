//! Drivers that fail, played by `failing_driver.c`, and the choice among adapters.

use std::fs::File;
use std::process::Command;

use super::desktop::{Desktop, WITH_BAT, eventually};
use crate::support::*;

const SHEET: &str = "shot demo:hero --clip run --sheet 3 --size 120x40 -o";
const SUITE: &str = "format = 1\n[[shots]]\nname = 'a'\nfile = 'demo:hero'\nclips = 'punch*'\nsize = [48, 48]\n";
const BENCH: &str = "bench demo:hero --size 32x32 --json";

/// A folder with the driver and a scene in it.
fn folder() -> Folder {
    let folder = Folder::new();
    let manifest =
        r#"{"file_format_version": "1.0.0", "ICD": {"library_path": "./driver.so", "api_version": "1.3.230"}}"#;
    folder.write("driver.json", manifest).write("driver.c", include_str!("failing_driver.c"));
    folder.write("s.rig.toml", WITH_BAT).write("suite.toml", SUITE);
    let arguments = ["-shared", "-fPIC", "driver.c", "-o", "driver.so", "-ldl"];
    Run::of(Command::new("cc").args(arguments).current_dir(folder.path(""))).exits(0);
    folder
}

/// Makes the failing driver the only one for Vulkan. `settings` are variables, as in `A=1 B=2`.
fn failing(mut program: Command, folder: &Folder, settings: &str) -> Command {
    program.env("VK_ICD_FILENAMES", folder.path("driver.json")).env_remove("WGPU_BACKEND");
    program.envs(settings.split_whitespace().filter_map(|setting| setting.split_once('=')));
    program
}

fn run(folder: &Folder, settings: &str, arguments: &str) -> Run {
    Run::of(failing(command(&folder.path("")), folder, settings).args(arguments.split(' ')))
}

#[track_caller]
fn assert_was_lost_quietly(log: &str) {
    assert!(log.contains("[driver] lost") && !log.contains("internal error"), "{log}");
}

#[test]
fn pictures_are_the_same_wherever_the_device_is_lost() {
    let folder = folder();
    run(&folder, "", &format!("{SHEET} sound.png")).exits(0);
    run(&folder, "", "test suite.toml --update").exits(0);
    for submissions in 1..=6 {
        let settings = format!("LOSE_AFTER={submissions}");
        assert_was_lost_quietly(&run(&folder, &settings, &format!("{SHEET} lost.png")).exits(0).stderr);
        assert!(folder.image("lost.png") == folder.image("sound.png"), "{settings}");
        assert_was_lost_quietly(&run(&folder, &settings, "test suite.toml").exits(0).stderr);
    }
    assert_was_lost_quietly(&run(&folder, "LOSE_AFTER=2", BENCH).exits(0).stderr);
}

#[test]
fn an_adapter_that_keeps_failing_is_left_for_the_next_and_the_last_one_ends_in_status_3() {
    let folder = folder();
    folder.write("broken", "");
    let adapter = run(&folder, "LOSE_ALWAYS=broken", BENCH).json()["adapter"].to_string();
    assert!(adapter.contains("(Gl)"), "{adapter}");
    for arguments in [&format!("{SHEET} a.png"), "test suite.toml --update", BENCH] {
        let run = run(&folder, "LOSE_ALWAYS=broken WGPU_BACKEND=vulkan", arguments).exits(3);
        assert_was_lost_quietly(&run.stderr);
        assert!(run.stderr.contains("Failing GPU"), "{}", run.stderr);
    }
    assert!(!folder.path("a.png").exists());
}

/// Mesa's software GL passes for hardware under another name.
#[test]
fn hardware_gl_is_chosen_before_software_vulkan() {
    let folder = Folder::new();
    let desktop = Desktop::start();
    let mut program = desktop.program(&folder);
    program.env("force_gl_renderer", "Some GPU").env_remove("LIBGL_ALWAYS_SOFTWARE").env_remove("WGPU_BACKEND");
    let adapter = Run::of(program.args(BENCH.split(' '))).json()["adapter"].to_string();
    assert!(!adapter.contains("llvmpipe"), "{adapter}");
}

#[test]
fn the_window_goes_on_with_its_edits_after_the_device_is_lost() {
    let folder = folder();
    let desktop = Desktop::start();
    let mut program = failing(desktop.program(&folder), &folder, "LOSE_ONCE=now WGPU_BACKEND=vulkan");
    let program = desktop.open(program.stderr(File::create(folder.path("log")).unwrap()));
    desktop.delete_the_bat();
    folder.write("now", "");
    desktop.xdotool("key m");
    eventually(|| (!folder.path("now").exists()).then_some(())).expect("nothing was drawn");
    desktop.save_and_quit(program);
    assert_was_lost_quietly(&folder.read("log"));
    assert!(!folder.read("s.rig.toml").contains("bat"));
}

#[test]
fn with_no_adapter_left_the_window_exits_with_3_and_its_edits_are_offered_back() {
    let folder = folder();
    let desktop = Desktop::start();
    let mut program = failing(desktop.program(&folder), &folder, "LOSE_ALWAYS=broken WGPU_BACKEND=vulkan");
    let mut program = desktop.open(program.stderr(File::create(folder.path("log")).unwrap()));
    desktop.delete_the_bat();
    folder.write("broken", "");
    desktop.xdotool("key m");
    assert_eq!(program.exit_code(), Some(3), "{}", folder.read("log"));
    assert_was_lost_quietly(&folder.read("log"));

    let reopened = desktop.open(&mut desktop.program(&folder));
    desktop.restore();
    desktop.save_and_quit(reopened);
    assert!(!folder.read("s.rig.toml").contains("bat"));
}

#[test]
fn an_adapter_that_refuses_the_window_is_passed_over() {
    let folder = folder();
    let desktop = Desktop::start();
    let mut alone = failing(desktop.program(&folder), &folder, "NO_SWAPCHAIN=1 WGPU_BACKEND=vulkan");
    let refused = Run::of(alone.arg("s.rig.toml")).exits(3);
    assert!(refused.stderr.contains("Failing GPU (Vulkan) cannot draw to this window"), "{}", refused.stderr);

    let program = desktop.open(&mut failing(desktop.program(&folder), &folder, "NO_SWAPCHAIN=1"));
    desktop.delete_the_bat();
    desktop.save_and_quit(program);
}
