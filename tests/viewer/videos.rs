//! Playblasts, as ffprobe and ffmpeg read them back.

use std::process::Command;

use serde_json::Value;

use crate::support::*;

const RUN: &str = "shot demo:hero --clip run --quality low";

fn stream(folder: &Folder, file: &str) -> Value {
    let arguments = ["-v", "error", "-count_frames", "-show_streams", "-of", "json", file];
    Run::of(Command::new("ffprobe").current_dir(folder.path("")).args(arguments)).json()["streams"][0].clone()
}

#[test]
fn a_video_has_each_frame_of_the_clip_in_a_form_that_browsers_play() {
    let folder = Folder::new();
    let options = format!("{RUN} --background #c83c1e");
    folder.run(&format!("{options} --size 96x64 -o frames/###.png")).exits(0);
    let frames = std::fs::read_dir(folder.path("frames")).unwrap().count();
    for (file, codec) in [("-a b.MP4", "h264"), ("a.webm", "vp9")] {
        let output = format!("--output={file}");
        folder.run_with(options.split(' ').chain(["--size", "95x63", &output])).exits(0);
        let file = format!("./{file}");
        let stream = stream(&folder, &file);
        let facts = ["codec_name", "pix_fmt", "width", "height", "r_frame_rate", "nb_read_frames"];
        let facts = facts.map(|key| stream[key].to_string().replace('"', "")).join(" ");
        assert_eq!(facts, format!("{codec} yuv420p 96 64 30/1 {frames}"));

        let first = ["-v", "error", "-y", "-i", &file, "-frames:v", "1", "first.png"];
        Run::of(Command::new("ffmpeg").current_dir(folder.path("")).args(first)).exits(0);
        let corner = folder.image("first.png")[(2, 2)].0;
        assert!(corner.iter().zip([200, 60, 30]).all(|(seen, wanted)| seen.abs_diff(wanted) <= 4), "{corner:?}");
    }
    let bytes = std::fs::read(folder.path("-a b.MP4")).unwrap();
    let place = |name: &[u8]| bytes.windows(4).position(|word| word == name).unwrap();
    assert!(place(b"moov") < place(b"mdat"));
}

#[test]
fn the_frame_number_is_burnt_in_only_if_asked() {
    let folder = Folder::new();
    let options = format!("{RUN} --size 96x64 --background transparent --eye 0,50,1 --target 0,50,0");
    folder.run(&format!("{options} -o plain##.png")).exits(0);
    folder.run(&format!("{options} --burn-in -o burnt##.png")).exits(0);
    folder.run(&format!("{options} --burn-in --frame 7 -o still.png")).exits(0);
    assert!(folder.image("plain07.png").pixels().all(|pixel| pixel[3] == 0));
    assert!(folder.image("burnt07.png") == folder.image("still.png"));
    assert!(folder.image("burnt07.png") != folder.image("burnt08.png"));
}

#[test]
fn a_video_that_cannot_be_made_says_why_and_replaces_nothing() {
    let folder = Folder::new();
    folder.write("notes.mp4", "my notes").run(&format!("{RUN} -o notes.mp4")).refuses(&["is not an MP4 video"]);
    folder.run(&format!("{RUN} --background transparent -o a.mp4")).refuses(&["transparent", ".webm"]);
    let with_path = |path: &str| {
        let arguments = format!("{RUN} --size 32x32 -o a.mp4");
        Run::of(command(&folder.path("")).env("PATH", folder.path(path)).args(arguments.split(' ')))
    };
    with_path("nowhere").refuses(&["ffmpeg", "not on the PATH", "install"]);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;

        folder.write("bin/ffmpeg", "#!/bin/sh\necho libx264\necho 'No space left' >&2\nexit 1\n");
        std::fs::set_permissions(folder.path("bin/ffmpeg"), std::fs::Permissions::from_mode(0o755)).unwrap();
        with_path("bin").refuses(&["ffmpeg failed: No space left"]);
    }
    assert!(!folder.path("a.mp4").exists() && folder.read("notes.mp4") == "my notes");
}

#[test]
fn a_camera_that_follows_keeps_a_travelling_body_in_the_picture() {
    let folder = Folder::new();
    let keys =
        "clips = ['idle']\nbone = 'hips'\nwhole_body = true\nkeys = [{ frame = 0 }, { frame = 10, move = [6, 0, 0] }]";
    folder.write("a.toml", format!("format = 1\nmodel = 'demo:hero.glb'\n[[fixes]]\n{keys}"));
    let covered = |flags: &str| {
        let options = "--eye 0,1,5 --target 0,1,0 --size 64x64 --quality low --background transparent";
        folder.run(&format!("shot a.toml --clip idle {options} {flags} -o frames/###.png")).exits(0);
        ["000", "010"]
            .map(|frame| folder.image(&format!("frames/{frame}.png")).pixels().filter(|pixel| pixel[3] > 0).count())
    };
    let [first, later] = covered("");
    assert!(first > 100 && later == 0, "{first} {later}");
    let [start, later] = covered("--follow");
    assert!(start == first && later > first * 8 / 10, "{start} {later}");
}
