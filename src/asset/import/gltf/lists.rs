//! Reading a file's lists, with errors that say which item is at fault.

use gltf::json::{Extras, Index};
use serde_json::Value;

use crate::base::diagnostic::{Error, Result};

/// The item at an index from the file.
pub(super) fn at<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| Error::new(format!("{what} {index} does not exist (the file has {})", items.len())))
}

/// An index from the file, once it is known to be in range.
pub(super) fn checked<T>(items: &[T], index: Index<T>, what: &str) -> Result<usize> {
    at(items, index.value(), what)?;
    Ok(index.value())
}

/// Converts a list, naming the item that fails.
pub(super) fn each<T, U>(items: &[T], what: &str, mut convert: impl FnMut(&T) -> Result<U>) -> Result<Vec<U>> {
    let mut converted = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        converted.push(convert(item).map_err(|error| error.about(format!("{what} {index}")))?);
    }
    Ok(converted)
}

pub(super) fn parsed(extras: &Extras) -> Option<Value> {
    serde_json::from_str(extras.as_ref()?.get()).ok()
}

/// Looks up an extension by name on anything that can carry one.
macro_rules! extension {
    ($owner:expr, $name:expr) => {
        $owner.extensions.as_ref().and_then(|extensions| extensions.others.get($name))
    };
}
pub(super) use extension;
