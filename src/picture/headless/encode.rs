//! Writing a shot as a PNG, a GIF, a video or numbered PNGs.

use std::path::{Path, PathBuf};

use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Delay, RgbaImage};

use super::video::{Container, Encoder};
use super::{Headless, Shot};
use crate::base::diagnostic::{Error, Result};
use crate::base::io::{FileKind, paths};
use crate::picture::options::{ShotOptions, Size};
use crate::picture::view::Background;
use crate::scene::{Moment, Scene};

/// Browsers slow a GIF down if its frames are shorter than two hundredths of a second.
const FASTEST_GIF: f64 = 50.0;
/// Few screens show more frames a second than this.
const FASTEST_VIDEO: f64 = 60.0;
const VIDEO_SIZE: Size = Size([1280, 720]);
/// Two poses are one if no node is further from itself than this share of the character's size,
const SAME_POSE: f32 = 1e-3;
/// and none is turned by more than this many radians.
const SAME_TURN: f32 = 5e-3;

const PNG: FileKind = FileKind { noun: "a PNG picture", fits: |bytes| bytes.starts_with(b"\x89PNG") };
const GIF: FileKind = FileKind { noun: "a GIF", fits: |bytes| bytes.starts_with(b"GIF8") };

pub(crate) fn png(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    image
        .write_with_encoder(PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive))
        .map_err(failed)?;
    Ok(bytes)
}

fn failed(error: image::ImageError) -> Error {
    Error::new(format!("the picture cannot be encoded: {error}"))
}

fn are_one_pose(scene: &Scene, one: Moment, other: Moment) -> bool {
    let one = scene.evaluate(one);
    let other = scene.evaluate(other);
    let reach = SAME_POSE * scene.model().bounds().diagonal();
    let nodes_agree = one.nodes().iter().zip(other.nodes()).all(|(a, b)| {
        let scale = a.matrix3.x_axis.length();
        a.translation.distance(b.translation) <= reach && a.matrix3.abs_diff_eq(b.matrix3, SAME_TURN * scale)
    });
    nodes_agree && one.pose.weights.iter().zip(&other.pose.weights).all(|(a, b)| (a - b).abs() <= SAME_TURN)
}

/// What a file name asks for.
#[derive(Clone, Debug)]
pub(crate) enum Output {
    Png(PathBuf),
    Gif(PathBuf),
    Video(PathBuf, Container),
    /// A PNG for each frame, with its number between `before` and `after`.
    Numbered {
        folder: PathBuf,
        before: String,
        digits: usize,
        after: String,
    },
}

impl Output {
    /// In a name that ends in `.png`, `##` or more, or `%04d`, stands for the frame number.
    pub fn new(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let hashes = name.split_once("##").map(|(before, rest)| {
            (before, 2 + rest.len() - rest.trim_start_matches('#').len(), rest.trim_start_matches('#'))
        });
        let printf = || {
            let (before, rest) = name.split_once('%')?;
            let (digits, after) = rest.split_once('d')?;
            Some((
                before,
                if digits.is_empty() { 1 } else { digits.parse().ok().filter(|&digits| digits < 10)? },
                after,
            ))
        };
        match (paths::extension(path).as_str(), hashes.or_else(printf)) {
            ("png", None) => Ok(Self::Png(path.to_owned())),
            ("png", Some((before, digits, after))) => Ok(Self::Numbered {
                folder: paths::folder(path).to_owned(),
                before: before.to_owned(),
                digits,
                after: after.to_owned(),
            }),
            ("gif", _) => Ok(Self::Gif(path.to_owned())),
            ("mp4", _) => Ok(Self::Video(path.to_owned(), Container::Mp4)),
            ("webm", _) => Ok(Self::Video(path.to_owned(), Container::Webm)),
            _ => Err(Error::new("is not a kind of picture that rigscope writes")
                .in_file(path)
                .with_hint("use NAME.png, NAME.gif, NAME.mp4, NAME.webm or NAME_####.png")),
        }
    }

    /// The file for a frame, if each has its own.
    pub fn numbered(&self, frame: usize) -> Option<PathBuf> {
        let Self::Numbered { folder, before, digits, after } = self else { return None };
        Some(folder.join(format!("{before}{frame:0digits$}{after}")))
    }

    /// The shot that fills this output, and its frames a second.
    pub fn plan<'a>(&self, scene: &'a Scene, moment: Moment, options: &ShotOptions) -> Result<(Shot<'a>, f64)> {
        match self {
            Self::Png(_) => Ok((Shot::still(scene, moment, options)?, 0.0)),
            Self::Gif(_) => {
                let (mut shot, fps) = Shot::animation(scene, moment, options, FASTEST_GIF)?;
                // A GIF starts again by itself, so the last pose of a loop would be shown twice.
                if let [first, _, .., last] = shot.moments[..]
                    && !options.turntable
                    && are_one_pose(scene, first, last)
                {
                    shot.moments.pop();
                }
                Ok((shot, fps))
            }
            Self::Video(path, Container::Mp4) if options.look.background == Some(Background::Transparent) => {
                Err(Error::new("an MP4 cannot be transparent")
                    .in_file(path)
                    .with_hint("write a .webm, or NAME_####.png"))
            }
            Self::Video(..) => {
                // A video keeps one colour for each square of four pixels.
                let even = options.size.unwrap_or(VIDEO_SIZE).checked()?.map(|side| side.next_multiple_of(2));
                Shot::animation(
                    scene,
                    moment,
                    &ShotOptions { size: Some(Size(even)), ..options.clone() },
                    FASTEST_VIDEO,
                )
            }
            Self::Numbered { .. } => Shot::animation(scene, moment, options, f64::INFINITY),
        }
    }

    /// Draws and writes a planned shot. `progress` hears how many pictures of how many are done.
    pub fn write(
        &self,
        (shot, fps): &(Shot, f64),
        headless: &mut Headless,
        progress: impl Fn(usize, usize),
    ) -> Result<()> {
        let mut guard = shot.scene.guard();
        if let Some(compared) = &shot.look.compare {
            guard.merge(compared.guard());
        }
        match self {
            Self::Png(path) => guard.write(path, PNG, &png(&shot.picture(headless)?)?),
            Self::Numbered { .. } => {
                let first =
                    shot.moments[0].clip.map_or(0, |clip| shot.scene.clips[clip].frame_at(0.0).round() as usize);
                let file = |index: usize| self.numbered(first + index).unwrap_or_default();
                for index in 0..shot.moments.len() {
                    guard.check(&file(index), PNG)?;
                }
                shot.each(headless, |index, image| {
                    progress(index + 1, shot.moments.len());
                    guard.write(&file(index), PNG, &png(&image)?)
                })
            }
            Self::Video(path, container) => {
                guard.check(path, container.kind())?;
                let has_alpha = shot.look.background == Background::Transparent;
                let mut encoder = Encoder::start(*container, shot.size, *fps, has_alpha)?;
                shot.each(headless, |index, image| {
                    progress(index + 1, shot.moments.len());
                    encoder.add(&image)
                })?;
                guard.write(path, container.kind(), &encoder.finish()?)
            }
            Self::Gif(path) => {
                guard.check(path, GIF)?;
                let mut bytes = Vec::new();
                let mut encoder = GifEncoder::new_with_speed(&mut bytes, 10);
                encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
                // Delays are whole hundredths of a second; rounding the running total keeps the clip's length.
                let hundredths = |frames: usize| (frames as f64 * 100.0 / fps).round() as u32;
                shot.each(headless, |index, image| {
                    progress(index + 1, shot.moments.len());
                    let delay = Delay::from_numer_denom_ms(10 * (hundredths(index + 1) - hundredths(index)), 1);
                    encoder.encode_frame(image::Frame::from_parts(image, 0, 0, delay)).map_err(failed)
                })?;
                drop(encoder);
                guard.write(path, GIF, &bytes)
            }
        }
    }
}
