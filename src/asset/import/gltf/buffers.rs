//! Buffers and buffer views, from the GLB, data URIs or side files.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::{self, Root};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::lists::{at, each, extension};
use super::meshopt_view::MeshoptView;
use crate::asset::import::side_files::SideFiles;
use crate::base::diagnostic::{Error, Result, Warnings, bail};
use crate::base::limits;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) struct Buffers<'a> {
    root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// For each view, its bytes if they were compressed.
    unpacked: Vec<Option<Vec<u8>>>,
}

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub bytes: &'a [u8],
    /// `None` if the elements lie side by side.
    pub stride: Option<usize>,
}

impl<'a> Buffers<'a> {
    pub fn load(
        root: &'a Root,
        mut binary: Option<&'a [u8]>,
        files: &mut SideFiles,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let buffers = each(&root.buffers, "buffer", |buffer| {
            let meshopt =
                extension!(buffer, "EXT_meshopt_compression").or(extension!(buffer, "KHR_meshopt_compression"));
            if meshopt.is_some_and(|meshopt| meshopt["fallback"] == true) {
                return Ok(Cow::default());
            }
            let bytes = match buffer.uri.as_deref().map(Uri::new) {
                Some(Uri::Data(data)) => Cow::Owned(data?),
                Some(Uri::File { decoded, literal }) => Cow::Owned(files.read_buffer(&[&decoded, literal], warnings)?),
                None => match binary.take() {
                    Some(binary) => Cow::Borrowed(binary),
                    None => return Ok(Cow::default()),
                },
            };
            if (bytes.len() as u64) < buffer.byte_length.0 {
                bail!("it is truncated: it should have {} bytes, but has {}", buffer.byte_length.0, bytes.len());
            }
            Ok(bytes)
        })?;
        let packed = each(&root.buffer_views, "buffer view", |view| meshopt(view).map(MeshoptView::parse).transpose())?;
        limits::DECODED_BYTES.check(packed.iter().flatten().map(MeshoptView::size).fold(0, usize::saturating_add))?;
        let unpacked = each(&packed, "buffer view", |view| {
            let unpack =
                |view: &MeshoptView| view.decode(slice(&buffers, view.buffer, view.byte_offset, view.byte_length)?);
            view.as_ref().map(unpack).transpose()
        })?;
        Ok(Self { root, buffers, unpacked })
    }

    pub fn view(&self, index: usize) -> Result<View<'_>> {
        let view = at(&self.root.buffer_views, index, "buffer view")?;
        let offset = view.byte_offset.map_or(0, |offset| offset.0);
        let bytes = match &self.unpacked[index] {
            Some(bytes) => bytes,
            None => slice(&self.buffers, view.buffer.value(), offset, view.byte_length.0)
                .map_err(|error| error.about(format!("buffer view {index}")))?,
        };
        Ok(View { bytes, stride: view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0) })
    }
}

fn meshopt(view: &json::buffer::View) -> Option<&Value> {
    extension!(view, "EXT_meshopt_compression").or(extension!(view, "KHR_meshopt_compression"))
}

fn slice<'a>(buffers: &'a [Cow<[u8]>], buffer: usize, offset: u64, length: u64) -> Result<&'a [u8]> {
    let bytes = at(buffers, buffer, "buffer")?;
    let range = || bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?);
    range().ok_or_else(|| {
        Error::new(format!(
            "{length} bytes from byte {offset} do not fit in buffer {buffer}, which has {}",
            bytes.len()
        ))
    })
}

/// What a URI holds or names.
pub(super) enum Uri<'a> {
    Data(Result<Vec<u8>>),
    /// Not every exporter encodes its paths, so both readings are tried.
    File {
        decoded: Cow<'a, str>,
        literal: &'a str,
    },
}

impl<'a> Uri<'a> {
    pub fn new(uri: &'a str) -> Self {
        match uri.strip_prefix("data:") {
            Some(inline) => Self::Data(decode_data(inline)),
            None => Self::File { decoded: percent_decode_str(uri).decode_utf8().unwrap_or(uri.into()), literal: uri },
        }
    }
}

fn decode_data(inline: &str) -> Result<Vec<u8>> {
    let Some((kind, data)) = inline.split_once(',') else { bail!("its data URI has no comma") };
    let mut data: Vec<u8> = percent_decode_str(data).collect();
    if !kind.ends_with(";base64") {
        return Ok(data);
    }
    data.retain(|byte| !byte.is_ascii_whitespace());
    BASE64.decode(data).map_err(|error| Error::new(format!("its data URI is not base64: {error}")))
}
