//! Texture images, as every engine reads them.

use std::borrow::Cow;
use std::io::Cursor;

use image::ImageFormat;

use crate::asset::Image;
use crate::base::diagnostic::{Error, Result};

/// PNG and JPEG keep their bytes. Not every engine reads the other formats, so they become PNG.
pub(super) fn portable(image: &Image) -> Result<(Cow<'_, [u8]>, ImageFormat)> {
    match image::guess_format(&image.bytes) {
        _ if image.is_missing() => Err(Error::new("it is missing or broken")),
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => Ok((image.bytes[..].into(), format)),
        _ => {
            let mut png = Cursor::new(Vec::new());
            image.decode()?.write_to(&mut png, ImageFormat::Png).map_err(|error| Error::new(error.to_string()))?;
            Ok((png.into_inner().into(), ImageFormat::Png))
        }
    }
}

/// The folders of the artist's machine are no part of the name.
pub(super) fn file_name(image: &Image) -> &str {
    image.name.rsplit(['/', '\\']).next().unwrap_or_default()
}
