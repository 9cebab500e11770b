//! What a document says of the files of clips that it adds.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use super::added_file::{AddedFile, Settings, bearer};
use crate::base::diagnostic::{Error, WarningCode};
use crate::base::io::paths;
use crate::body::character::Character;
use crate::body::retarget::Tuning;
use crate::scene::document::{Document, Retargeting};
use crate::scene::problem::Notes;
use crate::scene::{Library, Section, body};

pub(crate) const ARM_SPACINGS: RangeInclusive<f64> = -30.0..=60.0;
pub(crate) const STRIDES: RangeInclusive<f64> = 0.25..=2.0;
pub(crate) const PLANTINGS: RangeInclusive<f64> = 0.0..=1.0;

/// Loads a file that the entry at `place` in `animations` stands for, and binds it to the character.
pub(in crate::scene) fn resolve(
    document: &Document,
    place: usize,
    path: &Path,
    character: &Arc<Character>,
    library: &mut Library,
    notes: &mut Notes,
) -> Option<Arc<AddedFile>> {
    let mut source = notes.keep(Section::Animations, &[&place.to_string()], library.clip_source(path, &[]))?;
    let own = document.retargeting_place(Some(path));
    if let Some(own) = own {
        let keys = [&own.to_string(), "body"];
        let corrections =
            body::corrections(&document.retargeting[own].body, source.asset(), Section::Retargeting, &keys, notes);
        source = notes.keep(Section::Animations, &[&place.to_string()], library.clip_source(path, &corrections))?;
    }
    let tables = [own, document.retargeting_place(None)].map(|place| place.map(|place| &document.retargeting[place]));
    let value = |key: fn(&Retargeting) -> Option<f64>, range: RangeInclusive<f64>, usual: f32| {
        let usable = tables.into_iter().flatten().filter_map(key).find(|value| range.contains(value));
        usable.map_or(usual, |value| value as f32)
    };
    let usual = Tuning::default();
    let tuning = Tuning {
        arm_spacing: value(|table| table.arm_spacing, ARM_SPACINGS, usual.arm_spacing),
        stride: value(|table| table.stride, STRIDES, usual.stride),
        planting: value(|table| table.planting, PLANTINGS, usual.planting),
        is_as_authored: document.as_authored,
    };
    let releases = tables.into_iter().flatten().flat_map(|table| table.release.iter().cloned()).collect();
    Some(library.added(&source, character, Settings { rule: document.retarget, tuning, releases }))
}

/// Notes what is wrong in the tables under `retargeting`.
pub(in crate::scene) fn check_tables(document: &Document, notes: &mut Notes) {
    let is_added =
        |file: &Path| document.animations.iter().any(|other| paths::settled(file).starts_with(paths::settled(other)));
    for (place, table) in document.retargeting.iter().enumerate() {
        let mut refuse = |key: &str, message: String, hint: String| {
            notes.keep::<()>(
                Section::Retargeting,
                &[&place.to_string(), key],
                Err(Error::new(message).with_hint(hint)),
            );
        };
        let numbers = [
            ("arm_spacing", table.arm_spacing, ARM_SPACINGS),
            ("stride", table.stride, STRIDES),
            ("planting", table.planting, PLANTINGS),
        ];
        for (key, value, range) in numbers {
            if let Some(value) = value.filter(|value| !range.contains(value)) {
                refuse(
                    key,
                    format!("`{key}` cannot be {value}"),
                    format!("use a number from {} to {}", range.start(), range.end()),
                );
            }
        }
        for error in table.release.iter().filter_map(|release| bearer(&release.part).err()) {
            refuse("release", error.message().to_owned(), error.hint().unwrap_or_default().to_owned());
        }
        if document.retargeting_place(table.file.as_deref()) != Some(place) {
            refuse("file", "two `[[retargeting]]` tables are for the same clips".into(), "join them into one".into());
        }
        match &table.file {
            None if !table.body.is_empty() => {
                refuse(
                    "body",
                    "`body` needs the `file` whose bones it names".into(),
                    "the character's own is `[body]`".into(),
                );
            }
            Some(file) if !is_added(file) => {
                let message = format!("`[[retargeting]]` names {}, which is not among `animations`", paths::stem(file));
                notes.warnings.add(WarningCode::UnmatchedPattern, message);
            }
            _ => {}
        }
    }
}
