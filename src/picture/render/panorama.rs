//! The light that comes from all around, made ready to shade with. This needs no device.
//!
//! Directions are laid out as in three.js: +Y is at the top, +X in the middle, and +Z three quarters across.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use image::Rgb32FImage;
use rayon::prelude::*;

/// The rows of the sharpest level. It has twice as many columns.
const ROWS: usize = 128;
/// Each further level has half the rows, and is blurred by this power of the cosine. The last lights a matt surface.
const BLURS: [i32; 3] = [256, 16, 1];
/// A blur leaves out what has less than this weight.
const FAINT: f32 = 0.01;
/// The key light is what is this many times as bright as the mean,
const KEY_CONTRAST: f32 = 2.0;
/// within an angle of the brightest place that has this cosine.
const KEY_COSINE: f32 = 0.94;
/// A white matt ball is this bright on the whole, as it is in the studio,
const MEAN_LIGHT: f32 = 0.7;
/// unless its side towards the key light would then be brighter than this.
const BRIGHTEST_LIGHT: f32 = 1.6;

/// One light far away, which casts the shadows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeyLight {
    /// The unit direction towards it.
    pub direction: Vec3,
    /// That of a white matt surface that faces it.
    pub colour: Vec3,
}

#[derive(Debug)]
pub(crate) struct Panorama {
    pub key: KeyLight,
    /// All the other light.
    pub(super) levels: Vec<Level>,
}

#[derive(Clone, Debug)]
pub(super) struct Level {
    pub rows: usize,
    /// From the top left.
    pub texels: Vec<Vec3>,
}

impl Panorama {
    /// `sky` gives the light from each direction.
    pub fn painted(key: KeyLight, sky: impl Fn(Vec3) -> Vec3) -> Self {
        Self::new(key, Level { rows: ROWS, texels: directions(ROWS).into_iter().map(sky).collect() })
    }

    /// A photograph in any unit of light, whose brightest source becomes the key light. `None` if it is all black.
    pub fn photographed(image: &Rgb32FImage) -> Option<Self> {
        let mut sharp = Level::of(image);
        let mean = luminance(sharp.mean());
        if !mean.is_normal() {
            return None;
        }
        sharp.scale(MEAN_LIGHT / mean);
        let mut key = sharp.take_key();
        let exposure = (BRIGHTEST_LIGHT / luminance(key.colour + sharp.mean())).min(1.0);
        key.colour *= exposure;
        sharp.scale(exposure);
        Some(Self::new(key, sharp))
    }

    fn new(key: KeyLight, sharp: Level) -> Self {
        let mut levels = vec![sharp.clone()];
        let mut plain = sharp;
        for power in BLURS {
            plain = plain.halved();
            levels.push(plain.blurred(power));
        }
        Self { key, levels }
    }

    /// What the light is multiplied by for a toon, whose lit side is to be as bright as it was painted.
    pub(super) fn toon_exposure(&self) -> f32 {
        let matt = &self.levels[BLURS.len()].texels;
        let even = (matt[0] + matt[matt.len() - 1]) / 2.0;
        (self.key.colour + even).max_element().max(MEAN_LIGHT).recip()
    }
}

fn luminance(colour: Vec3) -> f32 {
    colour.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// Towards the middle of each texel of a level.
fn directions(rows: usize) -> Vec<Vec3> {
    let direction = |place: usize| {
        let down = ((place / (2 * rows)) as f32 + 0.5) / rows as f32 * PI;
        let around = ((place % (2 * rows)) as f32 + 0.5) / (2 * rows) as f32 * TAU - PI;
        Vec3::new(around.cos() * down.sin(), down.cos(), around.sin() * down.sin())
    };
    (0..2 * rows * rows).map(direction).collect()
}

/// The share of the sphere that each texel in a row of a level covers.
fn texel_share(rows: usize, row: usize) -> f32 {
    let height = |edge: usize| (edge as f32 / rows as f32 * PI).cos();
    (height(row) - height(row + 1)) / (4 * rows) as f32
}

impl Level {
    /// Each texel is the mean of the pixels that it covers, so a small sun keeps its light.
    fn of(image: &Rgb32FImage) -> Self {
        let span = |place: usize, texels: usize, pixels: u32| {
            let edge = |place: usize| (place * pixels as usize / texels) as u32;
            edge(place)..edge(place + 1).max(edge(place) + 1)
        };
        let texel = |place: usize| {
            let across = span(place % (2 * ROWS), 2 * ROWS, image.width());
            let down = span(place / (2 * ROWS), ROWS, image.height());
            let count = across.len() * down.len();
            let pixels = down.flat_map(|y| across.clone().map(move |x| Vec3::from(image[(x, y)].0)));
            pixels.map(|pixel| pixel / count as f32).sum()
        };
        Self { rows: ROWS, texels: (0..2 * ROWS * ROWS).into_par_iter().map(texel).collect() }
    }

    fn share(&self, place: usize) -> f32 {
        texel_share(self.rows, place / (2 * self.rows))
    }

    fn mean(&self) -> Vec3 {
        self.texels.iter().enumerate().map(|(place, &texel)| texel * self.share(place)).sum()
    }

    fn scale(&mut self, by: f32) {
        for texel in &mut self.texels {
            *texel *= by;
        }
    }

    /// Takes the brightest source out, and gives it as a light.
    fn take_key(&mut self) -> KeyLight {
        let directions = directions(self.rows);
        let ceiling = KEY_CONTRAST * luminance(self.mean());
        let soft = self.halved().blurred(BLURS[0]);
        let places = soft.texels.iter().zip(self::directions(soft.rows));
        let brightest = places.max_by(|a, b| luminance(*a.0).total_cmp(&luminance(*b.0))).map_or(Vec3::Y, |(_, at)| at);
        let mut colour = Vec3::ZERO;
        let mut towards = Vec3::ZERO;
        for (place, &direction) in directions.iter().enumerate() {
            let texel = self.texels[place];
            if direction.dot(brightest) > KEY_COSINE && luminance(texel) > ceiling {
                self.texels[place] *= ceiling / luminance(texel);
                // The sphere is 4π, and a matt surface gives back one πth of what falls on it.
                let taken = (texel - self.texels[place]) * 4.0 * self.share(place);
                colour += taken;
                towards += direction * luminance(taken);
            }
        }
        KeyLight { direction: towards.normalize_or(Vec3::Y), colour }
    }

    fn halved(&self) -> Self {
        let rows = self.rows / 2;
        let width = 2 * self.rows;
        let texel = |place: usize| {
            let corner = place / (2 * rows) * 2 * width + place % (2 * rows) * 2;
            [0, 1, width, width + 1].map(|step| self.texels[corner + step]).iter().sum::<Vec3>() / 4.0
        };
        Self { rows, texels: (0..2 * rows * rows).map(texel).collect() }
    }

    fn blurred(&self, power: i32) -> Self {
        let directions = directions(self.rows);
        let width = 2 * self.rows;
        let least_cosine = FAINT.powf((power as f32).recip());
        let reach = (least_cosine.acos() / PI * self.rows as f32).ceil() as usize;
        let texel = |(place, &centre): (usize, &Vec3)| {
            let mut sum = Vec3::ZERO;
            let mut weights = 0.0;
            for row in (place / width).saturating_sub(reach)..self.rows.min(place / width + reach + 1) {
                let share = texel_share(self.rows, row);
                for (direction, &light) in directions[row * width..][..width].iter().zip(&self.texels[row * width..]) {
                    let cosine = direction.dot(centre);
                    if cosine > least_cosine {
                        let weight = cosine.powi(power) * share;
                        sum += light * weight;
                        weights += weight;
                    }
                }
            }
            sum / weights
        };
        Self { rows: self.rows, texels: directions.par_iter().enumerate().map(texel).collect() }
    }
}
