//! A model taken as a body, with what is worked out about that body once.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::anim::mirror::{self, Mirror};
use crate::anim::model::Model;
use crate::asset::Asset;
use crate::body::anatomy::{Anatomy, RoleCorrection, Solids};

/// What a scene says of a character in place of what would be found.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Corrections {
    pub body: Vec<RoleCorrection>,
    pub mirror: mirror::Corrections,
}

/// A rigged model, its anatomy and its symmetry. It knows nothing of a scene's clips, sockets or props, so a
/// crowd shares one, and it outlives every edit that does not correct it.
#[derive(Debug)]
pub(crate) struct Character {
    pub model: Arc<Model>,
    corrections: Corrections,
    anatomy: OnceLock<Anatomy>,
    mirror: OnceLock<Mirror>,
}

impl Character {
    pub fn new(model: Arc<Model>, corrections: Corrections) -> Self {
        Self { model, corrections, anatomy: OnceLock::new(), mirror: OnceLock::new() }
    }

    /// The body of a file that only gives clips. Its meshes help to find the anatomy, and are then freed.
    pub fn of_clips(path: &Path, mut asset: Asset, body: &[RoleCorrection]) -> Self {
        let mut anatomy = Anatomy::new(&asset, body);
        anatomy.drop_skin(&asset);
        asset.drop_geometry();
        let corrections = Corrections { body: body.to_vec(), ..Corrections::default() };
        Self { anatomy: anatomy.into(), ..Self::new(Arc::new(Model::new(path, asset)), corrections) }
    }

    pub fn role_corrections(&self) -> &[RoleCorrection] {
        &self.corrections.body
    }

    /// Whether [`Character::new`] would make the same character from these.
    pub fn is_made_from(&self, model: &Arc<Model>, corrections: &Corrections) -> bool {
        Arc::ptr_eq(&self.model, model) && self.corrections == *corrections
    }

    pub fn asset(&self) -> &Asset {
        &self.model.asset
    }

    /// What the rig's bones are, which is worked out when it is first needed.
    pub fn anatomy(&self) -> &Anatomy {
        self.anatomy.get_or_init(|| Anatomy::new(self.asset(), &self.corrections.body))
    }

    pub fn solids(&self) -> &Solids {
        self.anatomy().solids(self.asset())
    }

    /// The rig's symmetry, which is worked out when it is first needed.
    pub fn mirror(&self) -> &Mirror {
        self.mirror.get_or_init(|| Mirror::new(self.asset(), &self.corrections.mirror))
    }
}
