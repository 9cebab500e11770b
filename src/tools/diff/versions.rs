//! A pair of things, one from each export.

/// One thing in the earlier export and in the later one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Versions<T> {
    pub old: T,
    pub new: T,
}

impl<T> Versions<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Versions<U> {
        Versions { old: change(self.old), new: change(self.new) }
    }

    pub fn as_ref(&self) -> Versions<&T> {
        Versions { old: &self.old, new: &self.new }
    }

    pub(super) fn with<U, V>(self, other: Versions<U>, mut join: impl FnMut(T, U) -> V) -> Versions<V> {
        Versions { old: join(self.old, other.old), new: join(self.new, other.new) }
    }
}
