//! A model taken as a prop, with what is worked out about it once.

use std::sync::{Arc, OnceLock};

use crate::anim::model::Model;
use crate::base::diagnostic::{Error, Result};
use crate::base::io::paths;
use crate::base::math::Bounds;
use crate::base::spatial::Surface;
use crate::props::shape::{Hints, Readings};

#[derive(Debug)]
pub(crate) struct Gear {
    pub model: Arc<Model>,
    surface: OnceLock<Surface>,
    readings: OnceLock<Option<Readings>>,
}

impl Gear {
    pub fn new(model: Arc<Model>) -> Self {
        Self { model, surface: OnceLock::new(), readings: OnceLock::new() }
    }

    /// Its triangles at rest, in its own space.
    pub fn surface(&self) -> &Surface {
        self.surface.get_or_init(|| Surface::new(self.model.rest_triangles()))
    }

    /// The ways in which it might be held.
    pub fn readings(&self) -> Result<&Readings> {
        let readings = self.readings.get_or_init(|| Readings::of(self.surface().triangles(), hints(&self.model)));
        readings.as_ref().ok_or_else(|| {
            let error = Error::new("has no triangles, so there is nothing to hold").in_file(&self.model.path);
            error.with_hint("export the prop with its mesh; a file of clips is added with --animations")
        })
    }
}

fn hints(model: &Model) -> Hints {
    let asset = &model.asset;
    let mut names = vec![paths::stem(&model.path)];
    // Among several parts, a name such as "blade" is that of the part.
    if let [(only, _)] = asset.mesh_nodes().take(2).collect::<Vec<_>>()[..] {
        names.push(asset.nodes[only].name.clone());
    }
    let handle = model.rest_positions().filter(|(node, ..)| Hints::names_a_handle(&asset.nodes[*node].name));
    let bounds = Bounds::of(handle.flat_map(|(.., positions)| positions));
    Hints { names, handle: (!bounds.is_empty()).then(|| bounds.centre()) }
}
