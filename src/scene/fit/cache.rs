//! Recent fits, so that an edit of one prop does not close the fingers on all the others again.

use std::sync::{Arc, Weak};

use crate::body::character::Character;
use crate::props::PropGeometry;
use crate::props::holding::Seat;
use crate::props::shape::PropShape;
use crate::scene::ClipId;
use crate::scene::document::{Document, Grip, OffHand, Socket};

/// Enough for a large arsenal, and for the steps of a few edits.
const CACHED_FITS: usize = 128;

/// The costly part of a fit.
#[derive(Clone, Debug)]
pub(super) struct Hands {
    pub grip: Grip,
    /// Its socket and its grip are not yet named.
    pub off_hand: Option<(OffHand, Grip)>,
    /// The clips in which the prop is turned round in the fist.
    pub overhand: Vec<ClipId>,
}

/// All that [`Hands`] depend on, but for the clips' poses.
#[derive(Clone, Debug)]
pub(super) struct Key {
    pub character: Weak<Character>,
    pub geometry: Weak<PropGeometry>,
    pub hold: Hold,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Hold {
    pub shape: PropShape,
    pub socket: Socket,
    pub seat: Seat,
    pub wrist_bend: f32,
    pub metres: f32,
    pub wants_off_hand: bool,
    pub insists_on_off_hand: bool,
    pub lists_clips: bool,
    pub may_be_overhand: bool,
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.character.ptr_eq(&other.character) && self.geometry.ptr_eq(&other.geometry) && self.hold == other.hold
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FitCache {
    fits: Vec<Arc<(Key, Hands)>>,
    /// What the document said of the clips when these were made.
    motion: Arc<Document>,
}

impl FitCache {
    /// An off hand and an overhand hold follow the clips' poses, so they are forgotten when anything is edited that
    /// could move a bone.
    pub(super) fn follow_clips_of(&mut self, document: &Document) {
        let motion = document.motion();
        if motion != *self.motion {
            self.fits.retain(|fit| !fit.0.hold.wants_off_hand && !fit.0.hold.may_be_overhand);
            self.motion = Arc::new(motion);
        }
    }

    pub(super) fn get(&mut self, key: Key, work: impl FnOnce() -> Hands) -> Hands {
        let known = self.fits.iter().position(|entry| entry.0 == key).map(|place| self.fits.remove(place));
        let entry = known.unwrap_or_else(|| Arc::new((key, work())));
        self.fits.insert(0, entry.clone());
        self.fits.truncate(CACHED_FITS);
        entry.1.clone()
    }
}
