//! Making a shot the reference.

use super::Trial;
use crate::asset::Image;
use crate::base::diagnostic::Result;
use crate::base::io::{FileKind, Guard};
use crate::picture::headless;
use crate::tools::regress::cause::Cause;
use crate::tools::regress::record::Record;
use crate::tools::regress::result::{Pictures, Status};

/// A picture with no record beside it may be anybody's, unless it is encoded just as references are.
const LONE_PICTURE: FileKind = FileKind {
    noun: "a reference that rigscope wrote",
    fits: |bytes| {
        let pixels = Image::new(String::new(), bytes.to_vec()).and_then(|image| image.decode());
        pixels.and_then(|pixels| headless::png(&pixels)).is_ok_and(|encoded| encoded == bytes)
    },
};

impl Trial<'_> {
    /// The poses and the picture of a shot that passes stay, but the rest of its record may be out of date.
    pub(super) fn refresh_record(&mut self) {
        let Some(old) = &self.old else { return };
        let new = &self.new;
        let was_drawn = new.adapter.is_some();
        // Fingerprints that are out of date would be blamed for the next failure.
        let reason = if was_drawn && old.contents != new.contents {
            "the model changed, but not its pose or picture"
        } else if old.events.is_none() && new.events.as_ref().is_some_and(|events| !events.is_empty()) {
            "the reference did not have the clip's events"
        } else if old.version.is_some() && (old.origin != new.origin || old.suite != new.suite) {
            "the suite changed, but not this shot"
        } else {
            return;
        };
        let Record { adapter, picture, camera, options, poses, whole_clip, contents, .. } = old.clone();
        let contents = if was_drawn { new.contents.clone() } else { contents };
        self.new = Record { adapter, picture, camera, options, poses, whole_clip, contents, ..new.clone() };
        self.result.reject(Status::Updated, Cause::new(reason));
    }

    /// Makes this shot the reference, if it is fit to be one. A file that would not change is left alone.
    pub fn accept(&mut self, guard: &Guard) -> Result<()> {
        if self.is_empty || self.lacks_a_texture {
            return Ok(());
        }
        if !self.files.record.exists() {
            guard.check(&self.files.picture, LONE_PICTURE)?;
        }
        let Pictures { expected, actual, .. } = &self.result.pictures;
        if let Some(actual) = actual.as_ref().filter(|_| actual != expected) {
            guard.write(&self.files.picture, FileKind::KNOWN, actual)?;
        }
        let text = self.new.to_string();
        if self.old.as_ref().is_none_or(|old| old.to_string() != text) {
            guard.write(&self.files.record, FileKind::KNOWN, text.as_bytes())?;
        }
        self.result.status = Status::Updated;
        Ok(())
    }
}
