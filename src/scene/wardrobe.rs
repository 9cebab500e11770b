//! What a character wears, and hiding the skin that it always covers.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::document::Document;
use super::problem::Notes;
use super::{Frame, Library, Moment, Scene, Section};
use crate::anim::model::Model;
use crate::base::diagnostic::Result;
use crate::body::garments::{Cover, Dressed, Drifts};

/// Of clips that have more frames than this in all, only every few are looked at for what is covered.
const MOST_POSES: usize = 600;

/// The body with the garments of `wear` on it. `None` if it wears nothing. What cannot be worn is left out, with a problem.
pub(super) fn dress(
    document: &Document,
    body: &Arc<Model>,
    library: &mut Library,
    notes: &mut Notes,
) -> Option<Arc<Dressed>> {
    let mut files = Vec::new();
    let mut places = Vec::new();
    // A flag may name what the scene wears already.
    let is_new = |&(place, path): &(usize, &PathBuf)| !document.wear[..place].contains(path);
    for (place, path) in document.wear.iter().enumerate().filter(is_new) {
        if let Some(file) = notes.keep(Section::Wear, &[&place.to_string()], library.model(path)) {
            files.push(file);
            places.push(place.to_string());
        }
    }
    if files.is_empty() {
        return None;
    }
    let dressed = library.dressed(body, &files);
    for (file, error) in &dressed.refused {
        notes.keep::<()>(Section::Wear, &[&places[*file]], Err(error.clone()));
    }
    Some(dressed).filter(|dressed| !dressed.garments.is_empty())
}

impl Scene {
    /// What the garments cover. `None` if the character wears none.
    pub(crate) fn cover(&self) -> Option<Cover<'_>> {
        Some(Cover::new(self.dressed.as_ref()?, self.asset(), &self.hidden, self.anatomy().height))
    }

    /// The name of one of the garments that are worn.
    pub(crate) fn garment_name(&self, garment: usize) -> &str {
        self.dressed.as_ref().map_or("", |dressed| &dressed.garments[garment].name)
    }

    /// The character's model without the triangles that stay covered in all of its clips, mirrored or not.
    ///
    /// Props are left out of it, so that it need not be worked out again while one is dragged.
    pub(super) fn without_covered_skin(&self, library: &mut Library) -> Result<Arc<Model>> {
        let bare_handed = self.bare_handed();
        if let Some(trimmed) = library.trimmed(&self.character, &bare_handed) {
            return Ok(trimmed);
        }
        let trimmed = Scene::resolve(&bare_handed, library)?.trim()?;
        library.keep_trimmed(&self.character, bare_handed, trimmed.clone());
        Ok(trimmed)
    }

    fn bare_handed(&self) -> Document {
        Document { hide: self.document.hide.clone(), hide_covered: false, ..self.document.motion() }
    }

    /// As [`Scene::resolve`], but covered skin is left on unless the library knows already which it is.
    #[cfg(feature = "app")]
    pub(crate) fn resolve_at_once(document: &Document, library: &mut Library) -> Result<Self> {
        if !document.hide_covered {
            return Self::resolve(document, library);
        }
        let mut scene = Self::resolve(&Document { hide_covered: false, ..document.clone() }, library)?;
        scene.document.hide_covered = true;
        if let Some(trimmed) = library.trimmed(&scene.character, &scene.bare_handed()) {
            scene.model = trimmed;
        }
        Ok(scene)
    }

    /// Whether [`Scene::resolve_at_once`] has left covered skin on.
    #[cfg(feature = "app")]
    pub(crate) fn has_skin_to_hide(&self) -> bool {
        self.document.hide_covered && self.dressed.is_some() && Arc::ptr_eq(&self.model, &self.character.model)
    }

    /// Lets a library know the covered skin that this scene has left out.
    #[cfg(feature = "app")]
    pub(crate) fn share_hidden_skin(&self, library: &mut Library) {
        library.keep_trimmed(&self.character, self.bare_handed(), self.model.clone());
    }

    fn trim(&self) -> Result<Arc<Model>> {
        let Some(cover) = self.cover() else { return Ok(self.model().clone()) };
        let frames: usize = self.clips.iter().map(|clip| clip.steps() + 1).sum();
        let stride = frames.div_ceil(MOST_POSES).max(1);
        let mut moments = vec![Moment::default()];
        for (id, clip) in self.clip_ids().zip(&self.clips) {
            let steps = (0..clip.steps()).step_by(stride).chain([clip.steps()]);
            moments.extend(steps.map(|step| Moment::during(id, clip.time_at_step(step))));
        }
        // A mirrored pose differs only where the garments are lopsided, so a few of those will do.
        let mirrored: Vec<Moment> = moments.iter().step_by(4).map(|moment| moment.mirrored(true)).collect();
        moments.extend(mirrored);
        let drifts_at = |frame: &mut Frame, &moment: &Moment| {
            self.evaluate_into(moment, frame);
            cover.drifts(&frame.pose, &frame.world)
        };
        let drifts =
            moments.par_iter().map_init(Frame::default, drifts_at).reduce(|| cover.no_drifts(), Drifts::merged);
        Ok(Arc::new(Model::new(&self.model().path, cover.always_covered(&drifts).removed_from(self.asset())?)))
    }
}
