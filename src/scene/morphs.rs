//! The morph weights that a scene fixes.

use super::Section;
use super::document::Document;
use super::problem::Notes;
use crate::asset::Asset;
use crate::base::diagnostic::unknown_name;

/// A morph weight that the scene fixes.
#[derive(Clone, Copy, Debug)]
pub(super) struct FixedMorph {
    /// Its place in a pose.
    pub place: usize,
    pub weight: f32,
}

pub(super) fn resolve(document: &Document, asset: &Asset, notes: &mut Notes) -> Vec<FixedMorph> {
    let channels = || asset.mesh_nodes().flat_map(|(node, mesh)| asset.weight_range(node).zip(&mesh.channels));
    let mut fixed = Vec::new();
    for (name, &weight) in &document.morphs {
        let before = fixed.len();
        fixed.extend(
            channels()
                .filter(|(_, channel)| channel.name == *name)
                .map(|(place, _)| FixedMorph { place, weight: weight as f32 }),
        );
        if fixed.len() == before {
            let known = channels().map(|(_, channel)| channel.name.as_str());
            notes.keep::<()>(Section::Morphs, &[name], Err(unknown_name("morph target", name, known)));
        }
    }
    fixed
}
