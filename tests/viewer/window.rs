//! The real window under Xvfb, driven with xdotool.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::desktop::{Desktop, Killed, WITH_BAT, eventually};
use crate::support::*;

/// Where things are in a new window of 1280×720.
const RUN_CLIP: &str = "330 170";
const MIRROR_BUTTON: &str = "1240 591";
const WEAPONS_WORKSPACE: &str = "602 16";
const PIVOT_Y: (u32, u32) = (1160, 297);

#[test]
fn a_user_picks_a_clip_mirrors_it_nudges_a_pivot_and_saves() {
    const SCENE: &str = "format = 1\nmodel = 'demo:hero.glb'\nsockets.hand.bone = 'hand.R'\n\n\
                         [props.bat]\nmodel = 'demo:bat.glb'\nsocket = 'hand'\npivot = [0, 0.1, 0] # kept\n";
    let desktop = Desktop::start();
    let folder = Folder::new();
    folder.write("s.rig.toml", SCENE);
    let mut program = desktop.program(&folder);
    let mut program = Killed(program.args(["s.rig.toml", "--time", "0", "--quality", "low"]).spawn().unwrap());
    let window = desktop.wait_for("s.rig.toml – idle");

    desktop.xdotool(&format!("windowmove {window} 0 0 windowfocus --sync {window}"));
    desktop.click(RUN_CLIP);
    desktop.wait_for("– run –");
    desktop.click(MIRROR_BUTTON);
    desktop.wait_for("run, mirrored");
    desktop.click(WEAPONS_WORKSPACE);
    desktop.wait_for("– bat –");
    let (x, y) = PIVOT_Y;
    desktop.xdotool(&format!(
        "mousemove {x} {y} sleep 0.5 mousedown 1 sleep 0.5 mousemove {} {y} sleep 0.5 mousemove {} {y}",
        x + 20,
        x + 50
    ));
    desktop.wait_for("•");
    desktop.xdotool("mouseup 1 sleep 0.3");

    // The edit survives the window being made tiny, hidden and shown again.
    desktop.xdotool(&format!("windowsize {window} 3 2 sleep 0.3 windowunmap {window} sleep 0.3 windowmap --sync {window} windowsize {window} 1280 720 sleep 1"));
    desktop.xdotool(&format!("windowfocus --sync {window} sleep 0.5 key ctrl+s sleep 0.5 key ctrl+q"));
    assert_eq!(program.exit_code(), Some(0));

    let saved = folder.read("s.rig.toml");
    let nudged = saved.split("pivot = [0, ").nth(1).and_then(|rest| rest.split(',').next()).unwrap();
    assert!((0.11..0.16).contains(&nudged.parse::<f64>().unwrap()), "{saved}");
    assert_eq!(saved, SCENE.replace("0.1", nudged));
}

/// Under headless Weston, with no X server. Nothing there can press a key, so the protocol's own log shows what happens.
#[test]
#[ignore = "needs Weston"]
fn on_wayland_the_window_opens_and_keeps_drawing() {
    let folder = Folder::new();
    let runtime = folder.path("");
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--socket=screen", "--idle-time=0", "--no-config"]);
    let _weston = Killed(weston.env("XDG_RUNTIME_DIR", &runtime).stderr(Stdio::null()).spawn().unwrap());
    let is_up = |_| {
        std::thread::sleep(Duration::from_millis(100));
        folder.path("screen").exists()
    };
    assert!((0..300).any(is_up), "Weston did not start");

    let mut program = command(&runtime);
    program.env("XDG_RUNTIME_DIR", &runtime).env("WAYLAND_DISPLAY", "screen").env("WAYLAND_DEBUG", "client");
    program.env("RIGSCOPE_HOME", folder.path("home")).args(["demo:hero", "--clip", "run", "--quality", "low"]);
    let _program = Killed(program.stderr(std::fs::File::create(folder.path("log")).unwrap()).spawn().unwrap());
    let is_playing = |_| {
        std::thread::sleep(Duration::from_millis(100));
        let log = String::from_utf8_lossy(&std::fs::read(folder.path("log")).unwrap()).into_owned();
        log.split_once("– run").is_some_and(|(_, after_title)| after_title.matches(".attach(wl_buffer").count() >= 10)
    };
    assert!((0..900).any(is_playing), "no ten frames were shown: {:.3000}", folder.read("log"));
}

#[test]
fn restored_edits_keep_what_was_pulled_after_the_crash() {
    let desktop = Desktop::start();
    let folder = Folder::new();
    folder.write("s.rig.toml", WITH_BAT);
    let crashed = desktop.open(&mut desktop.program(&folder));
    desktop.delete_the_bat();
    drop(crashed);
    let pulled = "\n# From a colleague.\n[sockets.hat]\nbone = 'head'\n";
    folder.write("s.rig.toml", format!("{WITH_BAT}{pulled}"));

    let reopened = desktop.open(&mut desktop.program(&folder));
    desktop.restore();
    desktop.save_and_quit(reopened);
    let saved = folder.read("s.rig.toml");
    assert!(saved.contains(pulled) && !saved.contains("bat"), "{saved}");
}

#[test]
fn a_second_window_leaves_the_first_ones_edits_alone() {
    let desktops = [Desktop::start(), Desktop::start()];
    let folder = Folder::new();
    folder.write("s.rig.toml", WITH_BAT);
    let first = desktops[0].open(&mut desktops[0].program(&folder));
    desktops[0].delete_the_bat();

    // A question about a crash would keep these keys from working.
    let mut second = desktops[1].open(&mut desktops[1].program(&folder));
    desktops[1].delete_the_bat();
    desktops[1].xdotool("key ctrl+z sleep 0.5 key ctrl+q");
    assert_eq!(second.exit_code(), Some(0));

    drop(first);
    let reopened = desktops[0].open(&mut desktops[0].program(&folder));
    desktops[0].restore();
    desktops[0].save_and_quit(reopened);
    assert!(!folder.read("s.rig.toml").contains("bat"));
}

/// With no portal to ask, the dialog is zenity's. A script in its place shows what it is told.
#[test]
fn the_systems_dialog_lists_every_format_in_any_letter_case() {
    let desktop = Desktop::start();
    let folder = Folder::new();
    folder.write("s.rig.toml", WITH_BAT).write("bin/zenity", "#!/bin/sh\necho \"$@\" > asked\nexit 1\n");
    std::fs::set_permissions(folder.path("bin/zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut program = desktop.program(&folder);
    program.env("PATH", folder.path("bin"));
    program.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", folder.path("no-bus").display()));
    let _program = desktop.open(&mut program);
    desktop.xdotool("key ctrl+o");
    let asked = eventually(|| std::fs::read_to_string(folder.path("asked")).ok().filter(|asked| asked.ends_with('\n')));
    let asked = asked.expect("no dialog was opened");
    let patterns: Vec<_> = asked.split(' ').filter(|word| word.starts_with("*.")).map(glob::Pattern::new).collect();
    let lists = |name: &str| patterns.iter().flatten().any(|pattern| pattern.matches(name));
    for name in ["a.fbx", "a.FBX", "a.Fbx", "a.GLB", "a.glTF", "a.VRM", "a.Vrma", "a.BVH", "a.OBJ", "a.rig.TOML"] {
        assert!(lists(name), "{name} is hidden by {asked}");
    }
    assert!(!lists("a.png"), "{asked}");
}
