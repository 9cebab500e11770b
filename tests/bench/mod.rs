//! `rigscope bench`. No test here depends on how long anything takes.

use crate::support::Folder;

#[test]
fn it_reports_every_figure_for_a_crowd() {
    let report = Folder::new().run("bench demo:hero --clip run --instances 3 --size 64x48 --quality low --json").json();
    assert_eq!((&report["format"], &report["clip"], &report["instances"]), (&1.into(), &"run".into(), &3.into()));
    assert_eq!(report["size"], serde_json::json!([64, 48]));
    for figure in ["load_ms", "pose_ns", "seek_ns", "crowd_ms", "frame_ms"] {
        assert!(report[figure].as_f64().is_some_and(|value| value > 0.0), "{figure} in {report}");
    }
}

#[test]
fn without_drawing_it_needs_no_adapter_and_plays_the_first_clip() {
    let folder = Folder::new();
    let run = |arguments: &[&str]| {
        let mut command = crate::support::command(&folder.path("."));
        crate::support::Run::of(
            command.args(["bench", "demo:hero", "--json"]).args(arguments).env("WGPU_BACKEND", "noop"),
        )
    };
    run(&[]).exits(3);
    let report = run(&["--no-draw"]).json();
    assert_eq!(report["clip"], folder.run("info demo:hero --json").json()["clips"][0]["name"]);
    assert!(report["frame_ms"].is_null());
}

#[test]
fn bad_options_are_refused() {
    Folder::new().run("bench demo:hero --instances 0").refuses(&["crowd of 0"]);
    Folder::new().run("bench demo:hero --size 0x10").refuses(&["at least one pixel"]);
}
