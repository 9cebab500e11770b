//! How a scene holds a prop now, and how sure that is.

use crate::base::diagnostic::Result;
use crate::props::shape::Doubt;
use crate::scene::document::Description;
use crate::scene::fit::Described;
use crate::scene::{PropId, Scene};

/// A prop as the scene now holds it, whether it was fitted or placed by hand.
pub(crate) fn described(scene: &Scene, prop: PropId) -> Result<Described> {
    let name = &scene.props[prop].name;
    let written = &scene.outfit.document.props[name];
    let mut described = match scene.outfit.fitted.get(name) {
        Some(described) => (**described).clone(),
        None => {
            let description = Description { kind: written.kind, ..Description::of_model(&written.model) };
            Described::new(scene.props[prop].geometry.clone(), &description)?
        }
    };
    described.points.clone_from(&written.points);
    described.hide = written.hide.clone().unwrap_or_default();
    Ok(scene.fitter().as_placed(&scene.outfit.document, written, &described).unwrap_or(described))
}

/// Why a prop that is held as `described` may be held wrongly. A doubt lasts until the user corrects or confirms the
/// hold, which trying another guess does not.
pub(crate) fn doubt(scene: &Scene, prop: PropId, described: &Described) -> Option<Doubt> {
    let entry = &scene.document.props[&scene.props[prop].name];
    match entry.sure {
        Some(true) => None,
        Some(false) => described.shape.doubt.or(Some(Doubt::Unconfirmed)),
        None if entry.source.is_some() => described.shape.doubt,
        None => {
            let guess = described.geometry.readings().ok()?.best(None);
            guess.doubt.filter(|_| entry.kind == Some(guess.kind) && guess.is_held_like(&described.shape))
        }
    }
}
