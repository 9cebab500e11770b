//! What two graphics drivers may draw differently from the very same triangles.
//!
//! They round corners to other grids, so a sample at an edge falls on one side or the other, and they filter textures
//! each in their own way. That changes scattered pixels, by about as much as their neighbours differ. A fault changes
//! a patch of pixels, or makes a colour that is nowhere near.

use glam::UVec2;
use image::RgbaImage;

use super::pixels::{Difference, PixelLimits, distance};
use crate::picture::headless::{Shot, Sight};
use crate::picture::view::Overlay;

/// A pixel is part of a patch if this many of the nine around it, or around a neighbour, stand out.
const FEWEST_IN_A_PATCH: usize = 5;
/// A pixel that is this many tolerances beyond all that its surroundings explain counts even alone.
const GLARING: f32 = 10.0;
/// Lines have no agreed width, and some drivers drop short ones. So in a wireframe only a glaring patch counts, and its
/// surroundings explain this share of their contrast more.
const WIRE_SLACK: f32 = 0.35;
/// The shadow is blurred from a small map. One more row of texels darkens the floor by up to so many tolerances.
const SHADOW_SLACK: f32 = 4.0;
/// If a larger share of a picture still differs, neither the shadow nor surfaces in one plane explain that.
const MOST_TRACED: f64 = 0.05;

/// Takes out of a difference between two pictures of one shot what their drivers may have made.
pub(super) fn excuse(difference: &mut Difference, pictures: [&RgbaImage; 2], shot: &Shot, limits: PixelLimits) {
    excuse_edges(difference, pictures, shot.look.shows(Overlay::Wireframe), limits);
    if difference.excess(limits).is_none() || difference.share() > MOST_TRACED {
        return;
    }
    for (pixel, sight) in shot.sights(&difference.pixels()) {
        let [old, new] = pictures.map(|picture| picture[pixel.into()].0);
        if sight == Sight::Tie || sight == Sight::Backdrop && distance(old, new) <= SHADOW_SLACK * limits.tolerance {
            difference.excuse(pixel);
        }
    }
}

fn excuse_edges(
    difference: &mut Difference,
    pictures @ [old, new]: [&RgbaImage; 2],
    has_wires: bool,
    limits: PixelLimits,
) {
    let size = UVec2::from(old.dimensions());
    let index = |pixel: UVec2| (pixel.y * size.x + pixel.x) as usize;
    let unexplained = |pixel: UVec2, slack: f32| {
        let [in_old, in_new] = pictures.map(|picture| picture[pixel.into()].0);
        let blend = |colour, picture| nearest_blend(colour, picture, pixel, slack);
        distance(in_old, blend(in_old, new)).max(distance(in_new, blend(in_new, old)))
    };
    let glaring = GLARING * limits.tolerance;
    let (slack, least) = if has_wires { (WIRE_SLACK, glaring) } else { (0.0, limits.tolerance) };
    let pixels = difference.pixels();
    let mut stands_out = vec![false; old.pixels().len()];
    for &pixel in &pixels {
        stands_out[index(pixel)] = unexplained(pixel, slack) > least;
    }
    let standing_out_around = |pixel: UVec2| around(pixel, 1, size).filter(|&other| stands_out[index(other)]);
    let is_in_a_patch =
        |pixel| standing_out_around(pixel).any(|it| standing_out_around(it).count() >= FEWEST_IN_A_PATCH);
    let is_glaring = |pixel| !has_wires && unexplained(pixel, 1.0) > glaring;
    for pixel in pixels {
        if !(stands_out[index(pixel)] && (is_in_a_patch(pixel) || is_glaring(pixel))) {
            difference.excuse(pixel);
        }
    }
}

/// The square of pixels up to `reach` from one, in a picture of this size.
fn around(pixel: UVec2, reach: u32, size: UVec2) -> impl Iterator<Item = UVec2> {
    let first = pixel.saturating_sub(UVec2::splat(reach));
    let end = (pixel + reach + 1).min(size);
    (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| UVec2::new(x, y)))
}

/// The least and the most of each channel around a pixel.
fn range(picture: &RgbaImage, pixel: UVec2, reach: u32) -> [(u8, u8); 4] {
    let mut range = [(u8::MAX, 0); 4];
    for other in around(pixel, reach, picture.dimensions().into()) {
        for ((least, most), part) in range.iter_mut().zip(picture[other.into()].0) {
            *least = part.min(*least);
            *most = part.max(*most);
        }
    }
    range
}

/// The nearest to a colour that blending a pixel with its neighbours can give, and then going beyond them by `slack`
/// times the contrast of a wider square.
fn nearest_blend(colour: [u8; 4], picture: &RgbaImage, pixel: UVec2, slack: f32) -> [u8; 4] {
    let near = range(picture, pixel, 1);
    let wide = if slack > 0.0 { range(picture, pixel, 2) } else { near };
    std::array::from_fn(|channel| {
        let (least, most) = near[channel];
        let beyond = (slack * f32::from(wide[channel].1 - wide[channel].0)) as u8;
        colour[channel].clamp(least.saturating_sub(beyond), most.saturating_add(beyond))
    })
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;
    use crate::tools::regress::entry::Limits;

    /// Whether a grey picture with a white left half is still like itself with some pixels in another colour.
    fn is_excused(colour: [u8; 3], is_changed: impl Fn(u32, u32) -> bool) -> bool {
        let old = RgbaImage::from_fn(64, 64, |x, _| Rgba(if x < 32 { [255; 4] } else { [120, 120, 120, 255] }));
        let changed = Rgba([colour[0], colour[1], colour[2], 255]);
        let new = RgbaImage::from_fn(64, 64, |x, y| if is_changed(x, y) { changed } else { old[(x, y)] });
        let limits = PixelLimits::of(Limits::default());
        let mut difference = Difference::between(&old, &new, limits).unwrap();
        assert!(difference.excess(limits).is_some());
        excuse_edges(&mut difference, [&old, &new], false, limits);
        difference.excess(limits).is_none()
    }

    #[test]
    fn an_edge_may_move_by_one_pixel_and_a_faint_hairline_may_come() {
        assert!(is_excused([255; 3], |x, _| x == 32));
        assert!(is_excused([150; 3], |x, _| x == 50));
    }

    #[test]
    fn a_faint_patch_and_a_glaring_line_count() {
        assert!(!is_excused([132; 3], |x, y| (50..53).contains(&x) && (10..13).contains(&y)));
        assert!(!is_excused([255, 0, 0], |x, _| x == 50));
        assert!(!is_excused([255; 3], |x, _| (32..35).contains(&x)));
    }
}
