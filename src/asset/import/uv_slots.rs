//! A file may have any number of UV sets, and a primitive keeps two: those that its material reads.

use crate::asset::Material;
use crate::base::diagnostic::{WarningCode, Warnings};

/// The file's UV set in each of a primitive's two slots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct UvSlots(pub [usize; 2]);

impl Default for UvSlots {
    fn default() -> Self {
        Self([0, 1])
    }
}

impl UvSlots {
    /// Chooses the sets for a material whose textures name sets of the file, and makes them name slots.
    pub fn assign(material: &mut Material, warnings: &mut Warnings) -> Self {
        let slots = Self::of_drawn(material, warnings);
        for extension in &mut material.kept.extensions {
            extension.textures.retain_mut(|(_, texture)| {
                let slot = slots.0.iter().position(|&set| set == texture.uv_set);
                texture.uv_set = slot.unwrap_or_default();
                slot.is_some()
            });
        }
        slots
    }

    fn of_drawn(material: &mut Material, warnings: &mut Warnings) -> Self {
        let wanted: Vec<usize> = material.drawn_textures().filter_map(|(texture, _)| Some(texture?.uv_set)).collect();
        if wanted.iter().all(|&set| set < 2) {
            return Self::default();
        }
        let first = wanted[0];
        let sets = [first, wanted.into_iter().find(|&set| set != first).unwrap_or(first)];
        let name = material.name.clone();
        for place in material.drawn_textures_mut() {
            let Some(texture) = place else { continue };
            if let Some(slot) = sets.iter().position(|&set| set == texture.uv_set) {
                texture.uv_set = slot;
            } else {
                *place = None;
                let message = format!("material `{name}`: a texture on a third UV set is not drawn");
                warnings.add(WarningCode::UnsupportedFeature, message);
            }
        }
        Self(sets)
    }
}
