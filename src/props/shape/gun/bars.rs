//! The parts of a silhouette that have two parallel sides, at any angle: what a hand could close around.

use std::f32::consts::PI;

use glam::Vec2;

use crate::props::shape::features::median;
use crate::props::shape::relief::Relief;

/// Every so many cells, a bar is sought.
const SEED_SPACING: usize = 3;
const DIRECTIONS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Bar {
    /// The ends of its centre line.
    pub ends: [Vec2; 2],
    pub width: f32,
    pub thickness: f32,
}

impl Bar {
    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    pub fn centre(&self) -> Vec2 {
        self.ends[0].midpoint(self.ends[1])
    }

    pub fn direction(&self) -> Vec2 {
        (self.ends[1] - self.ends[0]).normalize_or(Vec2::X)
    }

    pub fn reversed(self) -> Self {
        Self { ends: [self.ends[1], self.ends[0]], ..self }
    }

    /// Pieces of about a hand's length, each with its own direction. A rifle's wrist runs on into its receiver.
    pub fn pieces(self, relief: &Relief) -> impl Iterator<Item = Self> {
        const PIECE_WIDTHS: f32 = 2.0;
        let centred = move |widths: f32| {
            chord(relief, self.ends[0] + self.direction() * widths * self.width, self.direction().perp()).centre
        };
        let starts = (0..)
            .map(|step| step as f32 * 0.7)
            .take_while(move |start| (start + PIECE_WIDTHS) * self.width < self.length());
        starts.take(12).map(move |start| Self { ends: [centred(start), centred(start + PIECE_WIDTHS)], ..self })
    }

    /// Whether the silhouette ends soon after its first end.
    pub fn hangs_free(&self, relief: &Relief) -> bool {
        relief.reach(self.ends[0], -self.direction()) < self.width
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.centre().distance(other.centre()) < 0.25 * self.width
            && (self.length() - other.length()).abs() < 0.3 * self.width
            && self.direction().dot(other.direction()).abs() > 0.99
    }
}

/// A line across the silhouette, from edge to edge.
struct Chord {
    centre: Vec2,
    length: f32,
}

fn chord(relief: &Relief, through: Vec2, across: Vec2) -> Chord {
    let ahead = relief.reach(through, across);
    let behind = relief.reach(through, -across);
    Chord { centre: through + across * (ahead - behind) / 2.0, length: ahead + behind }
}

pub(super) fn find(relief: &Relief) -> Vec<Bar> {
    let mut bars: Vec<Bar> = Vec::new();
    let directions: [Vec2; DIRECTIONS] = std::array::from_fn(|n| Vec2::from_angle(n as f32 * PI / DIRECTIONS as f32));
    for column in (1..relief.columns).step_by(SEED_SPACING) {
        for row in (1..relief.rows).step_by(SEED_SPACING).filter(|&row| relief.depth(column, row).is_some()) {
            let seed = relief.centre_of(column, row);
            // Stepping outwards in all directions at once finds the narrowest without measuring the long ones.
            let is_clear = |offset: Vec2| relief.at(seed + offset).is_none() && relief.at(seed - offset).is_none();
            let radii = (1..relief.columns / 5).map(|cells| cells as f32 * relief.cell.x);
            let clear_at = |radius: f32| directions.into_iter().filter(move |&across| is_clear(across * radius));
            let Some(radius) = radii.into_iter().find(|&radius| clear_at(radius).next().is_some()) else { continue };
            let chords = clear_at(radius).map(|across| (across, chord(relief, seed, across)));
            let Some((across, shortest)) = chords.min_by(|a, b| a.1.length.total_cmp(&b.1.length)) else { continue };
            if shortest.centre.distance(seed) > 0.6 * SEED_SPACING as f32 * relief.cell.x {
                continue;
            }
            // The first try finds the true direction, and the second follows it.
            let bar = grow(relief, shortest.centre, across.perp(), shortest.length)
                .and_then(|rough| grow(relief, shortest.centre, rough.direction(), rough.width));
            bars.extend(bar.filter(|bar| !bars.iter().any(|other| other.is_like(bar))));
        }
    }
    bars
}

/// Follows the silhouette both ways for as long as it keeps about this width. Short bumps are passed over.
fn grow(relief: &Relief, from: Vec2, along: Vec2, width: f32) -> Option<Bar> {
    let step = relief.cell.x.max(width / 10.0);
    let mut chords = Vec::new();
    for direction in [along, -along] {
        let mut missed = 0.0;
        let mut point = from;
        while missed < 0.4 * width && relief.at(point).is_some() {
            let chord = chord(relief, point, along.perp());
            if (0.62..1.38).contains(&(chord.length / width)) && chord.centre.distance(point) < 0.3 * width {
                chords.push(chord);
                missed = 0.0;
            } else {
                missed += step;
            }
            point += direction * step;
        }
    }
    let centre = chords.iter().map(|chord| chord.centre).sum::<Vec2>() / chords.len() as f32;
    let trend: Vec2 = chords.iter().map(|chord| (chord.centre - centre) * (chord.centre - centre).dot(along)).sum();
    let direction = trend.try_normalize()?;
    let places = || chords.iter().map(|chord| (chord.centre - centre).dot(direction));
    let bar = Bar {
        ends: [places().fold(0.0, f32::min), places().fold(0.0, f32::max)].map(|place| centre + direction * place),
        width: median(chords.iter().map(|chord| chord.length)),
        thickness: median(chords.iter().filter_map(|chord| relief.at(chord.centre)).map(|depth| depth.thickness())),
    };
    (bar.length() > 0.55 * bar.width).then_some(bar)
}
