//! A document as it was read, and its errors as lines of its file.

use std::path::Path;

use super::{Library, Scene};
use crate::base::diagnostic::{Error, Result};
use crate::scene::document::{Document, SceneFile};

/// A document, and the scene file that it came from, if any.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub document: Document,
    pub file: Option<SceneFile>,
}

impl Source {
    /// Reads a scene file, or starts a document for a model. No model is loaded yet.
    pub fn open(path: &Path) -> Result<Self> {
        let file = SceneFile::is_scene(path).then(|| SceneFile::open(path)).transpose()?;
        let document = file.as_ref().map_or_else(|| Document::of_model(path), |file| file.document.clone());
        Ok(Self { document, file })
    }

    /// Points an error at the line of the scene file that has these keys.
    pub fn locate(&self, error: Error, keys: &[String]) -> Error {
        let located = self.file.as_ref().map_or(error.clone(), |file| file.locate(error, keys));
        located.in_file(&self.document.model)
    }

    /// Loads the scene, which may have problems.
    pub fn resolve_leniently(&self, library: &mut Library) -> Result<Scene> {
        let mut scene =
            Scene::resolve(&self.document, library).map_err(|error| self.locate(error, &["model".to_owned()]))?;
        scene.inputs.extend(self.file.iter().map(|file| file.path.clone()));
        Ok(scene)
    }

    /// Loads the scene. Its first problem is an error.
    pub fn resolve(&self, library: &mut Library) -> Result<Scene> {
        let scene = self.resolve_leniently(library)?;
        match scene.problems.first() {
            Some(problem) => Err(self.locate(problem.error.clone(), &problem.path())),
            None => Ok(scene),
        }
    }
}
