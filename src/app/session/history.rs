//! Undo and redo. A document is small, so each step keeps a whole one.

use crate::scene::document::Document;

const MOST_STEPS: usize = 1_000;

/// Something that the user goes on doing over many frames, and undoes as one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    /// Holding a button or a key down.
    Holding,
    /// Typing into the field with this id.
    Typing(u64),
}

#[derive(Debug, Default)]
pub(super) struct History {
    past: Vec<Document>,
    future: Vec<Document>,
    /// What the last step belongs to, while more may be added to it.
    gesture: Option<Gesture>,
}

impl History {
    /// Notes that the document is no longer `before`.
    pub fn record(&mut self, before: Document, gesture: Option<Gesture>) {
        if gesture.is_none() || gesture != self.gesture {
            self.past.push(before);
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
        }
        self.future.clear();
        self.gesture = gesture;
    }

    /// A gesture that ends where it began leaves no step.
    pub fn end_gesture(&mut self, current: &Document) {
        if self.gesture.take().is_some() {
            self.past.pop_if(|before| before == current);
        }
    }

    pub fn cancel_gesture(&mut self) -> Option<Document> {
        self.gesture.take()?;
        self.past.pop()
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, current: &Document) -> Option<Document> {
        self.gesture = None;
        let earlier = self.past.pop()?;
        self.future.push(current.clone());
        Some(earlier)
    }

    pub fn redo(&mut self, current: &Document) -> Option<Document> {
        self.gesture = None;
        let later = self.future.pop()?;
        self.past.push(current.clone());
        Some(later)
    }
}
