//! Keeping a scene's names and frame numbers on their motion when its files are exported again.
//!
//! An added clip's name gives way to the model's own, and a rate is only what the keys suggest. So whatever writes a
//! name or a frame number also writes a [`Pin`], which says what it meant.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::takes::RATES;
use crate::base::diagnostic::{Error, WarningCode};
use crate::base::io::paths;
use crate::scene::document::{Document, Pin};
use crate::scene::problem::Notes;
use crate::scene::{ClipOrigin, SceneClip, Section};

impl SceneClip {
    /// What an added clip is called in its own file.
    pub(super) fn name_in_file(&self) -> Option<&str> {
        let ClipOrigin::Added { file, place } = &self.origin else { return None };
        Some(&file.source.asset().clips[*place].name)
    }

    /// Gives the clip its pinned rate, unless the scene sets one for all.
    pub(super) fn take_pinned_rate(&mut self, document: &Document) {
        let pinned = document.pinned.get(&self.name).and_then(|pin| pin.fps);
        if let Some(fps) = pinned.filter(|fps| document.fps.is_none() && RATES.contains(fps)) {
            self.fps = fps;
        }
    }
}

/// The document with each added clip under the name that it has among these takes.
pub(super) fn followed<'a>(document: &'a Document, takes: &[SceneClip], notes: &mut Notes) -> Cow<'a, Document> {
    let mut followed = Cow::Borrowed(document);
    let mut new_names: HashMap<String, String> = names_after_still_takes(document, takes);
    for (name, pin) in &document.pinned {
        if let Some(fps) = pin.fps.filter(|fps| !RATES.contains(fps)) {
            notes.keep::<()>(Section::Pinned, &[name, "fps"], Err(super::takes::unusable_rate(fps)));
        }
        if pin.file.is_none() && pin.clip.is_some() {
            let error = Error::new("`clip` needs the `file` that has it").with_hint("add `file`, or remove `clip`");
            notes.keep::<()>(Section::Pinned, &[name, "clip"], Err(error));
        }
        if let Some(take) = pinned_take(name, pin, takes).filter(|take| take.name != *name) {
            new_names.insert(name.clone(), take.name.clone());
            followed.to_mut().pinned[name].clip =
                take.name_in_file().filter(|&own| own != take.name).map(str::to_owned);
        }
    }
    if !new_names.is_empty() {
        followed.to_mut().follow_renamed_clips(|name| new_names.get(name).cloned());
    }
    warn_of_namesakes(&followed, takes, notes);
    followed
}

/// The added clip that a pin means, if its file still has it.
fn pinned_take<'a>(name: &str, pin: &Pin, takes: &'a [SceneClip]) -> Option<&'a SceneClip> {
    let file = pin.file.as_ref()?;
    let is_from_file = |take: &&SceneClip| {
        take.origin.added_file().is_some_and(|added| {
            let path = added.path();
            path == file || path.file_name() == file.file_name() && paths::settled(path) == paths::settled(file)
        })
    };
    let own_name = pin.clip.as_deref().unwrap_or(name);
    let of_file: Vec<&SceneClip> = takes.iter().filter(is_from_file).collect();
    // Of a file's clips that share a name, that which is called as before.
    let namesakes = of_file.iter().filter(|take| take.name_in_file() == Some(own_name));
    let sole = of_file.first().filter(|_| of_file.len() == 1);
    namesakes.min_by_key(|take| take.name != name).or(sole).copied()
}

/// Scenes of format 1 may call a Mixamo file's motion `NAME_2`, counting the still take that comes before it.
fn names_after_still_takes(document: &Document, takes: &[SceneClip]) -> HashMap<String, String> {
    let is_taken = |name: &str| takes.iter().any(|take| take.name == name) || document.clips.contains_key(name);
    let is_second = |take: &&SceneClip| matches!(&take.origin, ClipOrigin::Added { file, place: 1 } if paths::stem(file.path()) == take.name);
    let counted = takes.iter().filter(is_second).map(|take| (format!("{}_2", take.name), take.name.clone()));
    let mut names: HashMap<String, String> = counted.filter(|(counted, _)| !is_taken(counted)).collect();
    if !names.is_empty() {
        let used = document.used_clip_names();
        let is_computed = |name: &str| document.blends.contains_key(name) || document.procedural.contains_key(name);
        names.retain(|counted, _| used.contains(counted) && !is_computed(counted));
    }
    names
}

/// The added clip that would have this name, were it free.
pub(super) fn namesake<'a>(name: &str, clips: &'a [SceneClip]) -> Option<&'a SceneClip> {
    clips.iter().find(|clip| clip.name != name && clip.name_in_file() == Some(name))
}

/// Without a pin, nothing tells whether frames were marked before the model had a clip of that name, or after.
fn warn_of_namesakes(document: &Document, takes: &[SceneClip], notes: &mut Notes) {
    if document.animations.is_empty() {
        return;
    }
    let mut copy = document.clone();
    let mut marked: HashSet<String> = copy.frame_marks().into_iter().map(|marks| marks.clip.to_owned()).collect();
    marked.extend(document.clips.values().filter_map(|cut| cut.take.clone()));
    marked.extend(document.splits.iter().filter_map(|split| split.take.clone()));
    let is_in_doubt = |take: &&SceneClip| marked.contains(&take.name) && !document.pinned.contains_key(&take.name);
    for take in takes.iter().filter(is_in_doubt) {
        let name = &take.name;
        if let Some(other) = namesake(name, takes).filter(|other| !marked.contains(&other.name)) {
            let message = format!(
                "two files have a clip `{name}`, and the scene's frame numbers go to the first. If the second is meant, \
                 write `{}`; if not, add `[pinned.\"{name}\"]`",
                other.name
            );
            notes.warnings.add(WarningCode::AmbiguousClip, message);
        }
    }
}
