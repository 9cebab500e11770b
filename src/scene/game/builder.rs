//! Opening a scene with clips and props that its file does not name.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Result;
use crate::props::shape::Kind;
use crate::scene::document::{RetargetRule, WhichHand};
use crate::scene::fit::edits::Request;
use crate::scene::{Library, Scene, Source};

/// A model or a scene file, and what to add to it. Nothing is read until [`SceneBuilder::open`].
///
/// ```
/// let scene = rigscope::Scene::builder("demo:hero.glb").animations("demo:slash.bvh").fit("demo:sword.glb").open()?;
/// assert!(scene.is_retargeted(scene.find_clip("slash")?));
/// # Ok::<(), rigscope::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SceneBuilder {
    file: PathBuf,
    animations: Vec<PathBuf>,
    textures: Vec<PathBuf>,
    retarget: Option<RetargetRule>,
    props: Vec<Request>,
    hide: Vec<String>,
    wear: Vec<PathBuf>,
}

/// What you know of a prop. Whatever is left at its default is read from the prop's shape.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FitOptions {
    /// The hand that holds it.
    pub hand: Option<WhichHand>,
    /// In place of a hand: a socket of the scene, or `back`, `left_hip` or `right_hip`.
    pub socket: Option<String>,
    /// What it is.
    pub kind: Option<Kind>,
    /// Its length in metres.
    pub length: Option<f64>,
}

impl Scene {
    /// Starts from a file that [`Scene::open`] takes.
    pub fn builder(path: impl AsRef<Path>) -> SceneBuilder {
        SceneBuilder {
            file: path.as_ref().to_owned(),
            animations: Vec::new(),
            textures: Vec::new(),
            retarget: None,
            props: Vec::new(),
            hide: Vec::new(),
            wear: Vec::new(),
        }
    }

    /// Whether a clip was made for another rig, and is retargeted to this one when it is first posed.
    pub fn is_retargeted(&self, clip: usize) -> bool {
        let file = self.clips.get(clip).and_then(|clip| clip.added_file(&self.clips));
        file.is_some_and(|file| file.is_retargeted())
    }
}

impl SceneBuilder {
    /// Adds the clips of a glTF, FBX, BVH or VRMA file, or of all such files in and below a folder.
    pub fn animations(mut self, path: impl AsRef<Path>) -> Self {
        self.animations.push(path.as_ref().to_owned());
        self
    }

    /// Looks in a folder, and below it, for the textures that are not near their model.
    pub fn textures(mut self, folder: impl AsRef<Path>) -> Self {
        self.textures.push(folder.as_ref().to_owned());
        self
    }

    /// Puts a file's skinned meshes on the character's skeleton.
    pub fn wear(mut self, garment: impl AsRef<Path>) -> Self {
        self.wear.push(garment.as_ref().to_owned());
        self
    }

    /// Says how added clips are played.
    pub fn retarget(mut self, rule: RetargetRule) -> Self {
        self.retarget = Some(rule);
        self
    }

    /// Fits a model or a prop file to a hand. The prop is named after its file.
    pub fn fit(self, path: impl AsRef<Path>) -> Self {
        self.fit_with(path, FitOptions::default())
    }

    /// As [`SceneBuilder::fit`], with what you know of the prop.
    pub fn fit_with(mut self, path: impl AsRef<Path>, options: FitOptions) -> Self {
        let FitOptions { hand, socket, kind, length } = options;
        self.props.push(Request { hand, socket, kind, length, ..Request::new(path.as_ref()) });
        self
    }

    /// Leaves out the character's meshes whose node name matches. `*` is a wildcard.
    pub fn hide(mut self, pattern: &str) -> Self {
        self.hide.push(pattern.to_owned());
        self
    }

    /// Loads every file, and fits the props.
    pub fn open(self) -> Result<Scene> {
        let mut library = Library::default();
        let mut source = Source::open(&self.file)?;
        let document = &mut source.document;
        document.animations.extend(self.animations);
        document.textures.extend(self.textures);
        document.retarget = self.retarget.unwrap_or(document.retarget);
        document.hide.extend(self.hide);
        document.wear.extend(self.wear);
        for request in &self.props {
            document.add_prop(request.entry(&mut library)?);
        }
        source.resolve(&mut library)
    }
}
