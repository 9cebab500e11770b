//! Places in lists, with one type for each kind of thing, so that a clip's place cannot be taken for a node's.

/// Declares the place of a thing in its list. It indexes that list, and any other with one item for each such thing.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        pub(crate) struct $name(usize);

        impl $name {
            pub const fn new(index: usize) -> Self {
                Self(index)
            }

            pub const fn index(self) -> usize {
                self.0
            }

            /// The id of each item of a list.
            pub fn all<T>(list: &[T]) -> $crate::base::id::Ids<Self> {
                (0..list.len()).map(Self)
            }

            /// Each item of a list, with its id.
            pub fn enumerate<T>(list: &[T]) -> std::iter::Zip<$crate::base::id::Ids<Self>, std::slice::Iter<'_, T>> {
                Self::all(list).zip(list)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        $crate::base::id::id!(@index $name, [T]);
        $crate::base::id::id!(@index $name, Vec<T>);
    };
    (@index $name:ident, $list:ty) => {
        impl<T> std::ops::Index<$name> for $list {
            type Output = T;

            #[inline(always)]
            fn index(&self, id: $name) -> &T {
                &self[id.0]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $list {
            #[inline(always)]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0]
            }
        }
    };
}

pub(crate) use id;

/// The ids of a whole list, in order.
pub(crate) type Ids<Id> = std::iter::Map<std::ops::Range<usize>, fn(usize) -> Id>;
