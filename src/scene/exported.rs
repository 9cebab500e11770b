//! Which clips are exported, and how.

use super::clips::patterns::ClipPatterns;
use super::document::{ClipExport, Document};
use super::problem::Notes;
use super::{SceneClip, Section, clips};
use crate::base::diagnostic::WarningCode;

/// What the `[export]` table says of a clip.
#[derive(Clone, Debug)]
pub(super) struct Exported {
    pub is_chosen: bool,
    pub settings: ClipExport,
}

pub(super) fn resolve(document: &Document, clips: &[SceneClip], notes: &mut Notes) -> Vec<Exported> {
    let mut exports = vec![Exported { is_chosen: true, settings: ClipExport::default() }; clips.len()];
    if let Some(only) = &document.export.only {
        let patterns = ClipPatterns::new(only, clips);
        for (export, is_chosen) in exports.iter_mut().zip(patterns.by_name()) {
            export.is_chosen = is_chosen;
        }
        for pattern in patterns.unmatched() {
            // A short name finds Blender's `Armature|Walk`.
            match clips::find(clips, pattern) {
                Ok(clip) => exports[clip].is_chosen = only.iter().any(|other| other == pattern),
                Err(_) => {
                    notes.warnings.add(WarningCode::UnmatchedPattern, format!("export: `{pattern}` matches no clip"))
                }
            }
        }
    }
    for (name, settings) in &document.export.clips {
        if let Some(clip) = notes.keep(Section::Export, &["clips", name], clips::find(clips, name)) {
            exports[clip].settings = settings.clone();
        }
    }
    for (export, clip) in exports.iter_mut().zip(clips) {
        export.settings.loops |= clip.marks.loops;
    }
    exports
}
