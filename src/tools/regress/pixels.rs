//! Comparing two pictures as an eye would.

use std::sync::LazyLock;

use glam::{Mat3, UVec2, Vec3};
use image::{Rgba, RgbaImage};

use super::entry::Limits;

/// The side of the square in which the local limit counts.
const PATCH: usize = 8;
/// About the smallest distance in CIELAB that an eye can see.
const JUST_NOTICEABLE: f64 = 2.3;

#[derive(Clone, Copy, Debug)]
pub(super) struct PixelLimits {
    /// The distance in CIELAB above which a pixel differs.
    pub tolerance: f32,
    /// The share of all pixels that may differ.
    budget: f64,
    /// The share of any one patch that may differ.
    local_limit: f64,
}

impl PixelLimits {
    pub fn of(given: Limits) -> Self {
        Self {
            tolerance: given.tolerance.unwrap_or(JUST_NOTICEABLE) as f32,
            budget: given.budget.unwrap_or(0.001),
            local_limit: given.local_limit.unwrap_or(0.25),
        }
    }
}

/// Which pixels of two pictures of one size differ.
pub(super) struct Difference {
    width: usize,
    differs: Vec<bool>,
    count: usize,
}

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    let decode = |part: f32| if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) };
    std::array::from_fn(|byte| decode(byte as f32 / 255.0))
});

/// The CIELAB coordinates of an sRGB colour.
fn lab(colour: [u8; 3]) -> Vec3 {
    // From linear sRGB to XYZ, with each row divided by the white point's.
    const XYZ: Mat3 =
        Mat3::from_cols_array(&[0.43395, 0.21267, 0.01776, 0.37621, 0.71515, 0.10947, 0.18984, 0.07218, 0.87277]);
    let bend = |part: f32| if part > 0.008856 { part.cbrt() } else { 7.787 * part + 16.0 / 116.0 };
    let [x, y, z] = (XYZ * Vec3::from(colour.map(|byte| LINEAR[usize::from(byte)]))).to_array().map(bend);
    Vec3::new(116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z))
}

/// The colour of a pixel in front of a grey.
fn over([colour @ .., alpha]: [u8; 4], grey: u8) -> [u8; 3] {
    let alpha = u32::from(alpha);
    colour.map(|part| ((u32::from(part) * alpha + u32::from(grey) * (255 - alpha) + 127) / 255) as u8)
}

/// How different two pixels look, in front of black or white, whichever shows it more.
pub(super) fn distance(a: [u8; 4], b: [u8; 4]) -> f32 {
    if a == b {
        return 0.0;
    }
    let before = |grey: u8| lab(over(a, grey)).distance(lab(over(b, grey)));
    if a[3] == 255 && b[3] == 255 { before(0) } else { before(0).max(before(255)) }
}

impl Difference {
    /// `None` if no pixel differs.
    pub fn between(old: &RgbaImage, new: &RgbaImage, limits: PixelLimits) -> Option<Self> {
        if old.as_raw() == new.as_raw() {
            return None;
        }
        let pairs = old.as_raw().as_chunks().0.iter().zip(new.as_raw().as_chunks().0);
        let differs: Vec<bool> = pairs.map(|(&a, &b)| distance(a, b) > limits.tolerance).collect();
        let count = differs.iter().filter(|&&differs| differs).count();
        (count > 0).then_some(Self { width: old.width() as usize, differs, count })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn share(&self) -> f64 {
        self.count as f64 / self.differs.len() as f64
    }

    /// Those that differ.
    pub fn pixels(&self) -> Vec<UVec2> {
        let place = |index: usize| UVec2::new((index % self.width) as u32, (index / self.width) as u32);
        (0..self.differs.len()).filter(|&index| self.differs[index]).map(place).collect()
    }

    /// Takes a pixel for equal.
    pub fn excuse(&mut self, pixel: UVec2) {
        let differs = &mut self.differs[pixel.y as usize * self.width + pixel.x as usize];
        self.count -= usize::from(std::mem::take(differs));
    }

    /// How many pixels differ in the worst patch, and where its middle is.
    fn worst_patch(&self) -> (usize, [usize; 2]) {
        let rows: Vec<&[bool]> = self.differs.chunks(self.width).collect();
        let mut columns = vec![0_usize; self.width];
        let mut worst = (0, [0, 0]);
        for (y, row) in rows.iter().enumerate() {
            let mut sum = 0;
            for x in 0..self.width {
                columns[x] = columns[x] + usize::from(row[x]) - usize::from(y >= PATCH && rows[y - PATCH][x]);
                sum = sum + columns[x] - x.checked_sub(PATCH).map_or(0, |left| columns[left]);
                if sum > worst.0 {
                    worst = (sum, [x, y].map(|end| end.saturating_sub(PATCH / 2)));
                }
            }
        }
        worst
    }

    /// Says which limit is broken, if one is.
    pub fn excess(&self, limits: PixelLimits) -> Option<String> {
        let count = self.count;
        let share = self.share();
        if share > limits.budget {
            return Some(format!("{count} pixels differ, {:.2}% of the picture", share * 100.0));
        }
        let (most, [x, y]) = self.worst_patch();
        (most as f64 > limits.local_limit * (PATCH * PATCH) as f64)
            .then(|| format!("{count} pixels differ, {most} of them close to ({x}, {y})"))
    }

    /// The pixels that differ in magenta, on a faint copy of a picture.
    pub fn picture(&self, image: &RgbaImage) -> RgbaImage {
        let mut marked = image.clone();
        for (pixel, &differs) in marked.pixels_mut().zip(&self.differs) {
            let grey = 20 + (over(pixel.0, 0).map(u32::from).iter().sum::<u32>() / 7) as u8;
            *pixel = Rgba(if differs { [255, 40, 200, 255] } else { [grey, grey, grey, 255] });
        }
        marked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GREY: Rgba<u8> = Rgba([120, 120, 120, 255]);
    const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);

    fn picture(is_red: impl Fn(u32, u32) -> bool) -> RgbaImage {
        RgbaImage::from_fn(200, 200, |x, y| if is_red(x, y) { RED } else { GREY })
    }

    fn excess(old: &RgbaImage, new: &RgbaImage) -> Option<String> {
        let limits = PixelLimits::of(Limits::default());
        Difference::between(old, new, limits)?.excess(limits)
    }

    #[test]
    fn lab_has_the_published_values() {
        assert!(lab([255, 0, 0]).abs_diff_eq(Vec3::new(53.24, 80.09, 67.20), 0.05));
        assert!(lab([0, 0, 255]).abs_diff_eq(Vec3::new(32.30, 79.19, -107.86), 0.05));
        assert!(lab([255; 3]).abs_diff_eq(Vec3::new(100.0, 0.0, 0.0), 0.05));
    }

    #[test]
    fn coverage_counts_and_hidden_colour_does_not() {
        assert_eq!(distance([255, 0, 0, 0], [0, 255, 0, 0]), 0.0);
        assert!(distance([0, 0, 0, 0], [0, 0, 0, 255]) > 99.0);
    }

    #[test]
    fn the_budget_allows_specks_and_the_local_limit_catches_a_blot() {
        let plain = picture(|_, _| false);
        assert_eq!(excess(&plain, &picture(|x, y| x % 40 == 0 && y % 40 == 0)), None);
        let blot = picture(|x, y| (62..67).contains(&x) && (30..35).contains(&y));
        assert_eq!(excess(&plain, &blot).unwrap(), "25 pixels differ, 25 of them close to (62, 30)");
        let rash = picture(|x, y| x % 20 == 0 && y % 20 == 0);
        assert_eq!(excess(&plain, &rash).unwrap(), "100 pixels differ, 0.25% of the picture");
    }
}
