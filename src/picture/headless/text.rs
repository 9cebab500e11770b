//! Text on pictures, and the system's fonts for letters that the built-in one lacks.

use std::sync::{LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontArc, FontRef, FontVec, ScaleFont};
use image::{Pixel, Rgba, RgbaImage};

use crate::picture::view::Label;

static BUILT_IN: LazyLock<Option<FontArc>> =
    LazyLock::new(|| FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).ok().map(FontArc::new));

/// Whether the built-in font has a letter.
pub(crate) fn is_built_in(letter: char) -> bool {
    letter.is_ascii() || BUILT_IN.as_ref().is_some_and(|font| font.glyph_id(letter).0 != 0)
}

/// A font of this machine that has a letter: the bytes of its file, and its index there.
pub(crate) fn system_font(letter: char) -> Option<(Vec<u8>, u32)> {
    static FONTS: LazyLock<fontdb::Database> = LazyLock::new(|| {
        let mut fonts = fontdb::Database::new();
        fonts.load_system_fonts();
        fonts
    });
    let mut faces: Vec<_> = FONTS.faces().collect();
    faces.sort_by_key(|face| {
        (
            face.style != fontdb::Style::Normal,
            face.weight.0.abs_diff(400),
            !face.post_script_name.contains("Sans"),
            &face.post_script_name,
        )
    });
    let with_letter = |bytes: &[u8], index: u32| {
        let font = FontRef::try_from_slice_and_index(bytes, index).ok()?;
        font.outline(Some(font.glyph_id(letter)).filter(|glyph| glyph.0 != 0)?).map(|_| (bytes.to_vec(), index))
    };
    faces.into_iter().find_map(|face| FONTS.with_face_data(face.id, with_letter).flatten())
}

fn font_for(letter: char) -> Option<FontArc> {
    static FOUND: Mutex<Vec<FontArc>> = Mutex::new(Vec::new());
    if is_built_in(letter) {
        return BUILT_IN.clone();
    }
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    let known = found.iter().find(|font| font.glyph_id(letter).0 != 0).cloned();
    let fresh = || {
        let (bytes, index) = system_font(letter)?;
        Some(found.push_mut(FontArc::new(FontVec::try_from_vec_and_index(bytes, index).ok()?)).clone())
    };
    known.or_else(fresh).or_else(|| BUILT_IN.clone())
}

/// Writes a label on a dark plate, `pixels` high.
pub(super) fn draw(image: &mut RgbaImage, label: &Label, pixels: f32) {
    let mut pen = label.position.x.round();
    let baseline = (label.position.y + pixels * 0.3).round();
    let mut outlines = Vec::new();
    for (font, letter) in label.text.chars().take(120).filter_map(|letter| Some((font_for(letter)?, letter))) {
        outlines.extend(font.outline_glyph(font.glyph_id(letter).with_scale_and_position(pixels, (pen, baseline))));
        pen += font.as_scaled(pixels).h_advance(font.glyph_id(letter));
    }
    let mut blend = |x: i64, y: i64, [r, g, b]: [u8; 3], cover: f32| {
        if let Some(pixel) =
            u32::try_from(x).ok().zip(u32::try_from(y).ok()).and_then(|(x, y)| image.get_pixel_mut_checked(x, y))
        {
            let was_opaque = pixel[3] == 255;
            pixel.blend(&Rgba([r, g, b, (cover * 255.0) as u8]));
            pixel[3] = if was_opaque { 255 } else { pixel[3] };
        }
    };
    for y in (label.position.y - pixels * 0.55) as i64..=(label.position.y + pixels * 0.55) as i64 {
        for x in label.position.x as i64 - 3..pen as i64 + 3 {
            blend(x, y, [14, 16, 20], 0.66);
        }
    }
    let [colour @ .., _] = label.colour;
    for outline in outlines {
        let corner = outline.px_bounds().min;
        // The font is light; a boost of its coverage keeps small text legible.
        outline.draw(|x, y, cover| {
            blend(corner.x as i64 + i64::from(x), corner.y as i64 + i64::from(y), colour, cover.sqrt())
        });
    }
}
