//! What all commands have in common: exit statuses, streams and help.

use std::process::Stdio;

use crate::support::*;

#[test]
fn the_pose_table_says_where_the_hand_is() {
    let folder = Folder::new();
    let table = folder.run("pose demo:hero --clip run --time 0.2").exits(0).stdout;
    let row: Vec<&str> =
        table.lines().find(|line| line.trim_start().starts_with("hand.R")).unwrap().split_whitespace().collect();
    let hand = origin(node(&folder.run("pose demo:hero --clip run --time 0.2 --json").json(), "hand.R"));
    assert_near(hand, [1, 2, 3].map(|column| row[column].parse::<f32>().unwrap()), 1e-4);
    assert!(table.contains("socket right_hand") && table.contains("prop bat") && !table.contains('\u{1b}'));
}

#[test]
fn without_an_adapter_only_drawing_fails_and_bad_input_comes_first() {
    let folder = Folder::new();
    let run =
        |arguments: &str| Run::of(command(&folder.path("")).env("WGPU_BACKEND", "noop").args(arguments.split(' ')));
    assert!(run("shot demo:hero -o a.png").exits(3).stderr.contains("mesa-vulkan-drivers"));
    run("shot demo:hero --clip rnu -o a.png").refuses(&["did you mean `run`"]);
    for arguments in
        ["info demo:hero", "pose demo:hero", "check demo:hero", "diff demo:hero demo:hero", "export demo:hero -o a.glb"]
    {
        run(arguments).exits(0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_window_says_what_to_do() {
    let folder = Folder::new();
    assert!(folder.run("").exits(3).stderr.contains("rigscope shot"));
    folder.run("nothing.glb").refuses(&["nothing.glb", "no such file"]);
    folder.run("demo:hero --attach demo:bat.glb@paw").refuses(&["no bone named `paw`"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    for arguments in [&["pose", "demo:hero", "--vertices"][..], &["pose", "demo:hero", "--vertices", "--json"]] {
        let mut child =
            command(".".as_ref()).args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn there_is_help_a_version_completions_and_colour_on_request() {
    let folder = Folder::new();
    assert!(folder.run("--help").exits(0).stdout.contains("Examples:"));
    assert_eq!(folder.run("--version").exits(0).stdout.trim(), concat!("rigscope ", env!("CARGO_PKG_VERSION")));
    assert!(folder.run("completions bash").exits(0).stdout.contains("--clip-index"));
    let is_coloured = |variables: &[(&str, &str)]| {
        Run::of(
            command(".".as_ref()).args(["info", "demo:hero"]).env_remove("NO_COLOR").envs(variables.iter().copied()),
        )
        .stdout
        .contains('\u{1b}')
    };
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]) && !is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}
