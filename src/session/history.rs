//! Undo and redo. A document is small, so each step keeps a whole one.

use crate::document::Document;

const MOST_STEPS: usize = 1_000;

#[derive(Debug, Default)]
pub(super) struct History {
    past: Vec<Document>,
    future: Vec<Document>,
    /// What the last step belongs to, while more may be added to it.
    gesture: Option<u64>,
}

impl History {
    /// Notes that the document is no longer `before`.
    pub fn record(&mut self, before: Document, gesture: Option<u64>) {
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
        self.gesture.take().and_then(|_| self.past.pop())
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, current: &Document) -> Option<Document> {
        self.gesture = None;
        self.past.pop().inspect(|_| self.future.push(current.clone()))
    }

    pub fn redo(&mut self, current: &Document) -> Option<Document> {
        self.gesture = None;
        self.future.pop().inspect(|_| self.past.push(current.clone()))
    }
}
