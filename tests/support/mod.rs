//! Running the binary, and reading what it says.

pub mod fixture;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use rigscope::glam::{Mat4, Vec3};
use serde_json::Value;

/// A finished run of the binary.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout: {:.2000}\nstderr: {}", self.stdout, self.stderr);
        self
    }

    /// The JSON of a run that succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.exits(0).stdout).unwrap()
    }

    /// Asserts exit status 2 and a message with all these parts.
    #[track_caller]
    pub fn refuses(self, parts: &[&str]) {
        let run = self.exits(2);
        for part in parts {
            assert!(run.stderr.contains(part), "`{part}` is not in: {}", run.stderr);
        }
    }
}

pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(program_path());
    command.current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// A temporary folder to write files to and run the binary in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn image(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// Runs the binary with arguments separated by spaces.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_with(arguments.split_whitespace())
    }

    /// The same, after a line of `sh` that sets limits or variables.
    pub fn run_after(&self, prelude: &str, arguments: &str) -> Run {
        let script = format!("{prelude} && exec \"$0\" {arguments}");
        Run::of(Command::new("sh").args(["-c", &script, &program_path()]).current_dir(self.0.path()))
    }

    pub fn run_with(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        Run::of(command(self.0.path()).args(arguments))
    }
}

/// A path in the folder of third-party models and expected values beside the checkout.
pub fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

pub fn numbers(value: &Value) -> Vec<f32> {
    value.as_array().unwrap().iter().map(|number| number.as_f64().unwrap() as f32).collect()
}

pub fn point(value: &Value) -> Vec3 {
    Vec3::from_slice(&numbers(value))
}

pub fn points(value: &Value) -> Vec<Vec3> {
    value.as_array().unwrap().iter().map(point).collect()
}

/// The matrix of a node, socket or prop of `pose --json`.
pub fn world(placed: &Value) -> Mat4 {
    Mat4::from_cols_slice(&numbers(&placed["world"]))
}

/// The world matrix of the node of `pose --json` that has this name.
pub fn node(pose: &Value, name: &str) -> Mat4 {
    world(pose["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap())
}

pub fn origin(matrix: Mat4) -> Vec3 {
    matrix.w_axis.truncate()
}

/// The diagonal of the box around some points.
pub fn extent(points: &[Vec3]) -> f32 {
    let corner = |pick: fn(Vec3, Vec3) -> Vec3| points.iter().copied().reduce(pick).unwrap_or_default();
    corner(Vec3::min).distance(corner(Vec3::max))
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// The codes of the warnings of `info --json`.
pub fn warning_codes(info: &Value) -> Vec<&str> {
    info["warnings"].as_array().unwrap().iter().map(|warning| warning["code"].as_str().unwrap()).collect()
}

/// This build's program, or the one that `RIGSCOPE_UNDER_TEST` names, to see what an earlier release makes of a test.
fn program_path() -> String {
    std::env::var("RIGSCOPE_UNDER_TEST").unwrap_or_else(|_| env!("CARGO_BIN_EXE_rigscope").to_owned())
}
