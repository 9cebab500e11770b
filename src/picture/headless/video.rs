//! Videos that browsers and chat programs play, encoded by the `ffmpeg` that the machine has.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use image::RgbaImage;
use tempfile::TempDir;

use crate::base::diagnostic::{Error, Result};
use crate::base::io::FileKind;

const PROGRAM: &str = "ffmpeg";
const INSTALL: &str = "install it (apt install ffmpeg, brew install ffmpeg, winget install ffmpeg), \
                       or write NAME.gif or NAME_####.png, which need nothing";
/// Players guess at a video's colours unless it says what they are.
const COLOURS: &str = "-vf scale=out_color_matrix=bt709:out_range=tv \
                       -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Container {
    Mp4,
    Webm,
}

impl Container {
    pub fn kind(self) -> FileKind {
        match self {
            Self::Mp4 => FileKind { noun: "an MP4 video", fits: |bytes| bytes.get(4..8) == Some(b"ftyp") },
            Self::Webm => FileKind { noun: "a WebM video", fits: |bytes| bytes.starts_with(b"\x1a\x45\xdf\xa3") },
        }
    }

    /// The encoders that will do, the best first, with their settings. Not every build of ffmpeg has each.
    fn encoders(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Mp4 => &[
                ("libx264", "-crf 18 -preset fast"),
                ("h264_videotoolbox", "-b:v 8M -allow_sw 1"),
                ("libopenh264", "-b:v 8M"),
                ("h264_mf", "-b:v 8M"),
            ],
            Self::Webm => &[("libvpx-vp9", "-crf 24 -b:v 0 -cpu-used 4 -row-mt 1")],
        }
    }

    fn settings(self) -> &'static str {
        match self {
            // With its index at the front, it plays before all of it has arrived.
            Self::Mp4 => "-movflags +faststart -f mp4",
            Self::Webm => "-f webm",
        }
    }

    fn encoder(self) -> Result<(&'static str, &'static str)> {
        let asked = Command::new(PROGRAM).args(["-hide_banner", "-encoders"]).stdin(Stdio::null()).output();
        let listing = asked.map_err(not_started)?.stdout;
        let listing = String::from_utf8_lossy(&listing);
        let is_listed = |name: &str| listing.split_whitespace().any(|word| word == name);
        self.encoders().iter().copied().find(|(name, _)| is_listed(name)).ok_or_else(|| {
            let hint =
                format!("install a build of it that has {}, or write another kind of file", self.encoders()[0].0);
            Error::new(format!("this ffmpeg cannot encode {}", self.kind().noun)).with_hint(hint)
        })
    }
}

/// A running ffmpeg. Dropping it stops that, and leaves no file.
pub(super) struct Encoder {
    child: Child,
    folder: TempDir,
}

impl Encoder {
    const VIDEO: &str = "video";
    const LOG: &str = "log";

    pub fn start(container: Container, [width, height]: [u32; 2], fps: f64, has_alpha: bool) -> Result<Self> {
        let (encoder, quality) = container.encoder()?;
        let pixels = if has_alpha { "yuva420p" } else { "yuv420p" };
        let arguments = format!(
            "-hide_banner -loglevel error -f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {fps} -i pipe:0 \
             {COLOURS} -c:v {encoder} {quality} -pix_fmt {pixels} {}",
            container.settings()
        );
        let folder = tempfile::tempdir().map_err(no_room)?;
        let log = File::create(folder.path().join(Self::LOG)).map_err(no_room)?;
        let mut command = Command::new(PROGRAM);
        command.args(arguments.split_whitespace()).arg(folder.path().join(Self::VIDEO));
        let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log).spawn().map_err(not_started)?;
        Ok(Self { child, folder })
    }

    pub fn add(&mut self, image: &RgbaImage) -> Result<()> {
        let is_taken = self.child.stdin.as_mut().is_some_and(|input| input.write_all(image).is_ok());
        if is_taken { Ok(()) } else { Err(self.failure()) }
    }

    /// The bytes of the video.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        // Waiting closes its input first.
        let has_succeeded = self.child.wait().is_ok_and(|status| status.success());
        fs::read(self.file(Self::VIDEO)).ok().filter(|_| has_succeeded).ok_or_else(|| self.failure())
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn failure(&mut self) -> Error {
        _ = self.child.wait();
        let log = fs::read(self.file(Self::LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        Error::new(format!("ffmpeg failed: {}", log.lines().next().unwrap_or("it gave no reason")))
            .with_hint("try a smaller size, or write NAME_####.png")
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn not_started(error: io::Error) -> Error {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => "is not on the PATH".to_owned(),
        _ => format!("cannot be started: {error}"),
    };
    Error::new(format!("a video needs the program ffmpeg, which {reason}")).with_hint(INSTALL)
}

fn no_room(error: io::Error) -> Error {
    Error::new(format!("the video cannot be made in the folder for temporary files: {error}"))
        .with_hint("make room there, or name another with TMPDIR")
}
