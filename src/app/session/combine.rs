//! Putting together two sets of changes that were made to one document.

use std::path::Path;

use serde_json::{Map, Value};

use crate::base::io::demo;
use crate::scene::document::{Document, SceneFile};

pub(super) struct Combined {
    pub document: Document,
    /// The keys that both changed, in different ways. The document has our value for each.
    pub clashes: Vec<String>,
}

/// What stands in `clashes` where no single key can be named.
const EVERYTHING: &str = "the whole scene";

/// Adds to `theirs` what `ours` changed of `base`. Paths come out as if they were written in the scene at `place`.
/// Without a `base`, any difference is a clash.
pub(super) fn combine(base: Option<&Document>, ours: &Document, theirs: &Document, place: &Path) -> Combined {
    // No path is relative to a built-in scene.
    let place = if demo::name(place).is_some() { Path::new("") } else { place };
    let keys = |document: &Document| -> Option<Value> {
        toml_edit::de::from_str(&SceneFile::render(document, place, None).ok()?).ok()
    };
    let combined = || {
        let our_keys = keys(ours)?;
        let their_keys = keys(theirs)?;
        let mut clashes = Vec::new();
        let combined = match base {
            Some(base) => {
                let base = keys(base)?;
                Versions { base: Some(&base), ours: Some(&our_keys), theirs: Some(&their_keys) }
                    .combine(&[], &mut clashes)?
            }
            None => {
                clashes.extend((our_keys != their_keys).then(|| EVERYTHING.to_owned()));
                our_keys
            }
        };
        if combined == their_keys {
            return Some(Combined { document: theirs.clone(), clashes });
        }
        let document = SceneFile::parse(place, toml_edit::ser::to_string(&combined).ok()?).ok()?.document;
        Some(Combined { document, clashes })
    };
    combined().unwrap_or_else(|| Combined { document: ours.clone(), clashes: vec![EVERYTHING.to_owned()] })
}

/// One key's value in each document that has it.
#[derive(Clone, Copy)]
struct Versions<'a> {
    base: Option<&'a Value>,
    ours: Option<&'a Value>,
    theirs: Option<&'a Value>,
}

impl<'a> Versions<'a> {
    /// `path` is the key, after those of the tables above it.
    fn combine(self, path: &[&str], clashes: &mut Vec<String>) -> Option<Value> {
        let Self { base, ours, theirs } = self;
        if theirs == base || theirs == ours {
            return ours.cloned();
        }
        if ours == base {
            return theirs.cloned();
        }
        let versions = [base, ours, theirs];
        // A section that is left out is an empty one. An entry that is left out was deleted, or is new on both sides.
        let is_section = path.len() == 1;
        let are_tables = versions.iter().all(|version| version.map_or(is_section, Value::is_object));
        if are_tables {
            return Some(self.combine_tables(path, clashes));
        }
        let are_lists = is_section && versions.iter().flatten().all(|version| version.is_array());
        if are_lists && let Some(list) = self.combine_lists() {
            return Some(list);
        }
        clashes.push(path.join("."));
        ours.cloned()
    }

    fn combine_tables(self, path: &[&str], clashes: &mut Vec<String>) -> Value {
        let keys = |table: Option<&'a Value>| table.and_then(Value::as_object).into_iter().flat_map(Map::keys);
        let only_ours = keys(self.ours).filter(|&key| self.theirs.is_none_or(|theirs| theirs.get(key).is_none()));
        let mut table = Map::new();
        for key in keys(self.theirs).chain(only_ours) {
            let [base, ours, theirs] = [self.base, self.ours, self.theirs].map(|table| table?.get(key));
            if let Some(value) = (Self { base, ours, theirs }).combine(&[path, &[key]].concat(), clashes) {
                table.insert(key.clone(), value);
            }
        }
        table.into()
    }

    /// Our list, without what they took out and with what they put in. `None` if both may have changed one item.
    fn combine_lists(self) -> Option<Value> {
        let items = |list: Option<&'a Value>| list.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let [base, ours, theirs] = [self.base, self.ours, self.theirs].map(items);
        if base.iter().any(|item| !ours.contains(item) && !theirs.contains(item)) {
            return None;
        }
        let kept = ours.iter().filter(|item| theirs.contains(item) || !base.contains(item));
        let added = theirs.iter().filter(|item| !ours.contains(item) && !base.contains(item));
        Some(kept.chain(added).cloned().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_gives([base, ours, theirs]: [&str; 3], expected: &str, clashes: &[&str]) {
        let place = Path::new("art/hero.rig.toml");
        let document =
            |keys: &str| SceneFile::parse(place, format!("format = 1\nmodel = 'hero.glb'\n{keys}")).unwrap().document;
        let combined = combine(Some(&document(base)), &document(ours), &document(theirs), place);
        assert_eq!(combined.document, document(expected));
        assert_eq!(combined.clashes, clashes);
    }

    #[test]
    fn changes_to_different_keys_and_items_are_all_kept() {
        let socket = |keys: &str| format!("[sockets.hand]\n{keys}");
        let versions = ["bone = 'a'", "bone = 'b'", "bone = 'a'\nrotation = [0, 0, 90]"].map(socket);
        assert_gives(versions.each_ref().map(String::as_str), &socket("bone = 'b'\nrotation = [0, 0, 90]"), &[]);
        assert_gives(
            ["", "sockets.a.bone = 'a'", "sockets.b.bone = 'b'"],
            "sockets.a.bone = 'a'\nsockets.b.bone = 'b'",
            &[],
        );
        assert_gives(["hide = ['a', 'b']", "hide = ['b', 'c']", "hide = ['a', 'd']"], "hide = ['c', 'd']", &[]);
        assert_gives(["fps = 24", "fps = 24\nanimations = ['../run.fbx']", ""], "animations = ['../run.fbx']", &[]);
    }

    #[test]
    fn where_both_changed_one_thing_ours_is_kept_and_the_key_is_named() {
        let turn = |angles: &str| format!("placement.rotation = {angles}");
        assert_gives(["", &turn("[1, 0, 0]"), &turn("[0, 1, 0]")], &turn("[1, 0, 0]"), &["placement.rotation"]);
        assert_gives(["sockets.a.bone = 'a'", "sockets.a.bone = 'b'", ""], "sockets.a.bone = 'b'", &["sockets.a"]);
        assert_gives(["sockets.a.bone = 'a'", "", "sockets.a.bone = 'b'\nfps = 24"], "fps = 24", &["sockets.a"]);
        let hit = |frame: u8| format!("[[events]]\nclip = 'swing'\nname = 'hit'\nframe = {frame}");
        assert_gives([&hit(1), &hit(2), &hit(3)], &hit(2), &["events"]);
    }
}
