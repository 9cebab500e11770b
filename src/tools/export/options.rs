//! How an export is written: its format, and the choices that are not the scene's.

use std::path::Path;

use super::Engine;
use crate::base::diagnostic::{Error, Result};
use crate::base::io::paths;
use crate::scene::{ClipId, Scene};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Glb,
    Fbx,
    Bvh,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Glb, Self::Fbx, Self::Bvh];

    pub fn of(path: &Path) -> Result<Self> {
        let format = Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(&paths::extension(path)));
        format.ok_or_else(|| {
            Error::new("an export is a GLB, an FBX or a BVH")
                .in_file(path)
                .with_hint("end its name with .glb, .fbx or .bvh")
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Glb => "GLB",
            Self::Fbx => "FBX",
            Self::Bvh => "BVH",
        }
    }
}

/// The axes and the unit of an FBX.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Space {
    /// Centimetres, with +Y up
    Standard,
    /// Those of the character's own FBX
    Source,
}

/// The pose that is taken away from an additive clip.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Reference {
    Rest,
    /// Each clip's own first frame.
    #[default]
    First,
    Frame {
        clip: ClipId,
        time: f64,
    },
}

impl Reference {
    /// `rest`, `first`, `CLIP` or `CLIP@FRAME`.
    pub fn parse(scene: &Scene, text: &str) -> Result<Self> {
        let frame = text.rsplit_once('@').and_then(|(clip, frame)| Some((clip, frame.parse::<f64>().ok()?)));
        match (text, scene.clip_named(text), frame) {
            ("rest", ..) => Ok(Self::Rest),
            ("first", ..) => Ok(Self::First),
            (_, Ok(clip), _) => Ok(Self::Frame { clip, time: 0.0 }),
            (_, _, Some((clip, frame))) if frame.is_finite() => {
                let clip = scene.clip_named(clip)?;
                Ok(Self::Frame { clip, time: scene.clips[clip].time_within(frame)? })
            }
            (_, Err(error), _) => Err(error.or_hint("say `rest`, `first`, a clip, or CLIP@FRAME")),
        }
    }

    /// What [`Reference::parse`] reads.
    pub fn text(self, scene: &Scene) -> Result<String> {
        match self {
            Self::Rest => Ok("rest".to_owned()),
            Self::First => Ok("first".to_owned()),
            Self::Frame { clip, time } => {
                let clip = scene.clips.get(clip.index()).ok_or_else(|| Error::new("the reference's clip is gone"))?;
                Ok(format!("{}@{}", clip.name, (clip.frame_at(time) * 1e3).round() / 1e3))
            }
        }
    }
}

/// Each is the flag of its name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Options {
    pub with_mirrored: bool,
    pub resample: bool,
    pub no_meshes: bool,
    pub each_clip: bool,
    pub with_model: bool,
    pub each_prop: bool,
    pub name_loops: bool,
    pub rate: Option<f64>,
    /// In metres.
    pub tolerance: Option<f64>,
    /// `None` means the source's for files of clips, and else the standard.
    pub space: Option<Space>,
    pub additive: Option<Engine>,
    pub reference: Reference,
    /// The poses along each side of the grid.
    pub aim_offsets: Option<usize>,
}

impl Options {
    pub const RATES: std::ops::RangeInclusive<f64> = 1.0..=1000.0;
    pub const AIM_GRIDS: [usize; 4] = [3, 5, 7, 9];

    /// What an engine imports best.
    pub fn preset(engine: Engine) -> (Format, Self) {
        let plain = Self::default();
        let apart = Self { each_clip: true, no_meshes: true, with_model: true, ..plain };
        match engine {
            Engine::Unity => (Format::Fbx, apart),
            Engine::Unreal => (Format::Fbx, Self { rate: Some(30.0), ..apart }),
            Engine::Godot => (Format::Glb, Self { name_loops: true, ..plain }),
            // What a browser downloads should be small, and half a millimetre does not show.
            Engine::Three | Engine::Babylon => (Format::Glb, Self { tolerance: Some(0.0005), ..plain }),
            Engine::Bevy | Engine::Json => (Format::Glb, plain),
        }
    }

    pub fn check(&self, format: Format) -> Result<()> {
        let refuse = |message: &str, hint: &str| Err(Error::new(message).with_hint(hint));
        if self.rate.is_some_and(|rate| !Self::RATES.contains(&rate)) {
            return refuse("--rate lies between 1 and 1000", "give frames a second, such as 30");
        }
        if self.tolerance.is_some_and(|metres| !(metres > 0.0 && metres.is_finite())) {
            return refuse("--tolerance is a length above 0", "give metres, such as 0.001");
        }
        if self.aim_offsets.is_some_and(|side| !Self::AIM_GRIDS.contains(&side)) {
            return refuse("--aim-offsets is 3, 5, 7 or 9", "give the poses along each side of the grid");
        }
        match (format, self.additive) {
            (_, Some(Engine::Json)) => refuse("--additive names an engine, which `json` is not", "name the game's"),
            (Format::Fbx | Format::Bvh, Some(engine @ (Engine::Three | Engine::Babylon | Engine::Bevy))) => {
                refuse(&format!("{engine} takes additive clips from a GLB"), "end the output's name with .glb")
            }
            (Format::Bvh, _) if self.tolerance.is_some() => {
                refuse("a BVH has every frame, so --tolerance can drop none", "use --rate for fewer frames")
            }
            (Format::Bvh, _) if self.with_model => refuse("a BVH holds no model", "leave --with-model out"),
            (Format::Glb | Format::Bvh, _) if self.space.is_some() => {
                refuse("--space is for an FBX", "end the output's name with .fbx, or leave it out")
            }
            _ => Ok(()),
        }
    }

    /// The same as arguments of `export`.
    pub fn flags(&self, scene: &Scene) -> Vec<String> {
        let switches = [
            (self.with_mirrored, "--with-mirrored"),
            (self.resample, "--resample"),
            (self.no_meshes, "--no-meshes"),
            (self.each_clip, "--each-clip"),
            (self.with_model, "--with-model"),
            (self.each_prop, "--each-prop"),
            (self.name_loops, "--name-loops"),
        ];
        let reference = self.reference.text(scene).ok().filter(|_| self.reference != Reference::default());
        let valued = [
            ("--rate", self.rate.map(|rate| rate.to_string())),
            ("--tolerance", self.tolerance.map(|metres| metres.to_string())),
            ("--space", self.space.map(|space| format!("{space:?}").to_lowercase())),
            ("--aim-offsets", self.aim_offsets.map(|side| side.to_string())),
            ("--additive", self.additive.map(Engine::flag)),
            ("--reference", reference.filter(|_| self.additive.is_some())),
        ];
        let mut flags: Vec<String> =
            switches.iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| (*flag).into()).collect();
        for (flag, value) in valued {
            flags.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
        }
        flags
    }
}
