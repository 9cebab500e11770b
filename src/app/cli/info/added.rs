//! What `info` says of the clips of other files.

use serde_json::{Value, json};

use crate::base::redact;
use crate::body::anatomy::Role;
use crate::body::retarget::Method;
use crate::scene::{AddedFile, Scene, SceneClip};

/// `null` for a clip that is not from an added file.
pub(super) fn as_json(scene: &Scene, clip: &SceneClip) -> Value {
    let Some(file) = clip.added_file(&scene.clips) else { return Value::Null };
    let names = |roles: Vec<Role>| roles.iter().map(Role::to_string).collect::<Value>();
    json!({
        "file": redact::path(file.path()),
        "method": file.method(),
        "missing_roles": names(file.missing_roles()),
        "unused_roles": names(file.unused_roles()),
    })
}

pub(super) fn method(file: &AddedFile) -> &'static str {
    match file.method() {
        Method::ByName => "by name",
        Method::Retargeted => "retargeted",
    }
}

pub(super) fn rows(scene: &Scene) -> Vec<Vec<String>> {
    let mut files: Vec<_> = scene.clips.iter().filter_map(|clip| clip.origin.added_file()).collect();
    files.dedup();
    files.into_iter().map(|file| vec![file.path().display().to_string(), file.summary()]).collect()
}
