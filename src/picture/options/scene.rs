//! The options that add to a scene.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::one_or_many;
use super::picture::Point;
use crate::base::diagnostic::{Error, Result};
use crate::base::io::paths;
use crate::scene::Source;
use crate::scene::document::{Document, Prop, PropFile, RetargetRule, Socket, Split};

/// What is added to the scene, or to the bare model, before it is resolved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "app", derive(clap::Args), command(next_help_heading = "Scene", about = None, long_about = None))]
pub(crate) struct SceneOptions {
    /// Fit a model or a prop file to a hand; or, with @BONE, hang a model there with no offset; repeatable
    #[cfg_attr(feature = "app", arg(long, value_name = "PROP[@BONE]"))]
    #[serde(deserialize_with = "one_or_many")]
    pub attach: Vec<PathBuf>,
    /// Show this prop, and put away what is in its hand or socket; repeatable
    #[cfg_attr(feature = "app", arg(long, value_name = "PROP"))]
    #[serde(deserialize_with = "one_or_many")]
    pub equip: Vec<String>,
    /// Put away the props whose name matches (* is a wildcard); repeatable
    #[cfg_attr(feature = "app", arg(long, value_name = "PATTERN"))]
    #[serde(deserialize_with = "one_or_many")]
    pub unequip: Vec<String>,
    /// Show this prop and no other
    #[cfg_attr(feature = "app", arg(long, value_name = "PROP"))]
    pub solo: Option<String>,
    /// Leave out the meshes whose node name matches (* is a wildcard); repeatable
    #[cfg_attr(feature = "app", arg(long, value_name = "PATTERN"))]
    #[serde(deserialize_with = "one_or_many")]
    pub hide: Vec<String>,
    /// Put a file's skinned meshes on the character's skeleton; repeatable
    #[cfg_attr(feature = "app", arg(long, value_name = "FILE"))]
    #[serde(deserialize_with = "one_or_many")]
    pub wear: Vec<PathBuf>,
    /// Leave out the skin that what is worn covers in every clip
    #[cfg_attr(feature = "app", arg(long))]
    pub hide_covered: bool,
    /// Add the clips of a glTF, FBX, BVH or VRMA file, or of all such files in and below a folder; repeatable
    #[cfg_attr(feature = "app", arg(long, value_name = "FILE"))]
    #[serde(deserialize_with = "one_or_many")]
    pub animations: Vec<PathBuf>,
    /// Look in this folder, and below it, for textures that are not near their model; repeatable
    #[cfg_attr(feature = "app", arg(long, value_name = "DIR"))]
    #[serde(deserialize_with = "one_or_many")]
    pub textures: Vec<PathBuf>,
    /// How added clips are played [default: auto]
    #[cfg_attr(feature = "app", arg(long, value_name = "WHEN"))]
    pub retarget: Option<RetargetRule>,
    /// Point the held gun or bow at this place in the world
    #[cfg_attr(feature = "app", arg(long, value_name = "X,Y,Z", allow_hyphen_values = true))]
    pub aim: Option<Point>,
    /// Leave out all that rigscope adds to a clip: contacts, aiming, carrying, grips, off hands, fixes and springs
    #[cfg_attr(feature = "app", arg(long))]
    pub as_authored: bool,
    /// Leave out the swing of hair, tails and capes, as for a game that has springs of its own
    #[cfg_attr(feature = "app", arg(long))]
    pub no_springs: bool,
    /// Add the clip range_of_motion, which bends each joint of a humanoid in turn
    #[cfg_attr(feature = "app", arg(long))]
    pub range_of_motion: bool,
    /// Cut a take by a definitions file, with lines such as: "walk" 1 20
    #[cfg_attr(feature = "app", arg(long, value_name = "FILE"))]
    pub split: Option<PathBuf>,
    /// The take that --split cuts, if there are several
    #[cfg_attr(feature = "app", arg(long, value_name = "NAME", requires = "split"))]
    pub take: Option<String>,
    /// The frame rate that frame numbers mean
    #[cfg_attr(feature = "app", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub fps: Option<f64>,
}

impl SceneOptions {
    /// Reads a scene file, or starts a document for a model, and adds to it. No model is loaded yet.
    pub fn open(&self, path: &Path) -> Result<Source> {
        let mut source = Source::open(path)?;
        self.apply(&mut source.document)?;
        Ok(source)
    }

    /// The same options, if their paths were written in `file`.
    pub fn written_in(&self, file: &Path) -> Self {
        let mut options = self.clone();
        let listed = options.animations.iter_mut().chain(&mut options.wear).chain(&mut options.textures);
        for path in listed.chain(&mut options.split) {
            *path = paths::beside(file, path);
        }
        for attachment in &mut options.attach {
            *attachment = match split_attachment(attachment) {
                Ok((model, bone)) => [paths::beside(file, model).as_os_str(), bone.as_ref()].join("@".as_ref()).into(),
                Err(_) => paths::beside(file, attachment),
            };
        }
        options
    }

    fn apply(&self, document: &mut Document) -> Result<()> {
        document.hide.extend(self.hide.iter().cloned());
        document.wear.extend(paths::expanded(&self.wear));
        document.hide_covered |= self.hide_covered;
        document.animations.extend(paths::expanded(&self.animations));
        document.textures.extend(self.textures.iter().cloned());
        document.splits.extend(self.split.clone().map(|definitions| Split { take: self.take.clone(), definitions }));
        document.retarget = self.retarget.unwrap_or(document.retarget);
        document.as_authored |= self.as_authored;
        document.no_springs |= self.no_springs;
        document.aim = self.aim.map(|point| point.0).or(document.aim);
        document.fps = self.fps.or(document.fps);
        if self.range_of_motion {
            document.add_range_of_motion();
        }
        for attachment in &self.attach {
            // A file's own name may have an `@` in it.
            let prop = if attachment.is_file() || !attachment.to_string_lossy().contains('@') {
                Prop::using(attachment)
            } else {
                let (file, bone) = split_attachment(attachment)?;
                let socket = document.socket_like(Socket::on(bone));
                if PropFile::is_prop_file(file) {
                    Prop { socket, ..Prop::using(file) }
                } else {
                    Prop::new(file, socket)
                }
            };
            document.add_prop(prop);
        }
        document.choose_loadout(&self.equip, &self.unequip, self.solo.as_deref())
    }
}

/// Splits `PROP@BONE` at its last `@`.
fn split_attachment(attachment: &Path) -> Result<(&Path, &str)> {
    let parts = split_at_last_at(attachment).filter(|(model, bone)| !model.as_os_str().is_empty() && !bone.is_empty());
    parts.ok_or_else(|| {
        Error::new(format!("`{}` is not PROP@BONE", attachment.display()))
            .with_hint("for example: --attach sword.glb@hand.R")
    })
}

/// Here a path need not be UTF-8.
#[cfg(unix)]
fn split_at_last_at(text: &Path) -> Option<(&Path, &str)> {
    use std::os::unix::ffi::OsStrExt;

    let bytes = text.as_os_str().as_bytes();
    let at = bytes.iter().rposition(|&byte| byte == b'@')?;
    Some((Path::new(std::ffi::OsStr::from_bytes(&bytes[..at])), std::str::from_utf8(&bytes[at + 1..]).ok()?))
}

#[cfg(not(unix))]
fn split_at_last_at(text: &Path) -> Option<(&Path, &str)> {
    let (before, after) = text.to_str()?.rsplit_once('@')?;
    Some((Path::new(before), after))
}
