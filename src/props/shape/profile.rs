//! A long prop as a row of cross-sections from one end to the other.

use glam::{Mat3, Vec3};

use super::features::{largest, mean, median};
use super::relief::{Relief, Run};
use super::solid::Solid;
use crate::base::math::Stretch;

const SECTIONS: usize = 120;
const ROWS: usize = 96;

/// Sizes are shares of the prop's length. The core is the piece that carries on from the sections beside it, as
/// opposed to a knuckle bow or the beard of an axe.
#[derive(Clone)]
pub(super) struct Section {
    /// The middle of the core, in the solid's space.
    pub centre: Vec3,
    pub width: f32,
    pub thickness: f32,
    /// Where the core's middle and the outermost edges are, across the prop.
    pub offset: f32,
    pub edges: [f32; 2],
    /// From 1 if the core thins towards the upper edge like a wedge, to −1 if towards the lower.
    pub wedge: f32,
    /// How thick it is near each of `edges`.
    pub edge_thickness: [f32; 2],
    pub pieces: usize,
}

impl Section {
    pub fn span(&self) -> f32 {
        self.edges[1] - self.edges[0]
    }

    /// The greater of its two extents.
    pub fn breadth(&self) -> f32 {
        self.span().max(self.thickness)
    }

    /// The side of a square as large as the core.
    pub fn girth(&self) -> f32 {
        (self.width * self.thickness).sqrt()
    }

    pub fn flatness(&self) -> f32 {
        self.width / self.thickness
    }
}

/// Part of a profile, in shares of its length.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Zone {
    pub start: f32,
    pub end: f32,
}

impl Zone {
    pub fn new(start: f32, end: f32) -> Self {
        Self { start, end }
    }

    pub fn length(self) -> f32 {
        self.end - self.start
    }

    pub fn at(self, share: f32) -> f32 {
        self.start + share * self.length()
    }

    pub fn part(self, from: f32, to: f32) -> Self {
        Self::new(self.at(from), self.at(to))
    }
}

#[derive(Clone)]
pub(super) struct Profile {
    sections: Vec<Section>,
    pub along: Vec3,
    pub across: Vec3,
    pub length: f32,
}

impl Profile {
    pub fn new(solid: &Solid, frame: Mat3) -> Self {
        let relief = Relief::new(&solid.triangles, frame, SECTIONS, ROWS);
        let length = relief.size.x;
        let columns: Vec<Vec<Run>> = (0..SECTIONS).map(|column| relief.runs(column)).collect();
        let mut sections: Vec<Section> = Vec::new();
        for (column, core) in cores(&columns).into_iter().enumerate() {
            let runs = &columns[column];
            let (Some(core), Some(lowest), Some(highest)) = (core, runs.first(), runs.last()) else {
                // A gap, as below a floating gem, is bridged.
                let bridge = sections.last().map(|last| last.centre + frame.x_axis * relief.cell.x);
                sections.extend(sections.last().cloned().zip(bridge).map(|(last, centre)| Section { centre, ..last }));
                continue;
            };
            let thickness = |row: usize| relief.depth(column, row).map_or(0.0, |depth| depth.thickness());
            let third = core.rows.len().div_ceil(3);
            let lower = mean(core.rows.clone().take(third).map(thickness));
            let upper = mean(core.rows.clone().rev().take(third).map(thickness));
            sections.push(Section {
                centre: frame * core.centre,
                width: core.width / length,
                thickness: core.thickness / length,
                offset: core.centre.y / length,
                edges: [lowest.centre.y - lowest.width / 2.0, highest.centre.y + highest.width / 2.0]
                    .map(|edge| edge / length),
                wedge: (lower - upper) / (lower + upper).max(1e-6),
                edge_thickness: [
                    mean(lowest.rows.clone().take(lowest.rows.len().div_ceil(5)).map(thickness)) / length,
                    mean(highest.rows.clone().rev().take(highest.rows.len().div_ceil(5)).map(thickness)) / length,
                ],
                pieces: runs.len(),
            });
        }
        Self { sections, along: frame.x_axis, across: frame.y_axis, length }
    }

    pub fn reversed(&self) -> Self {
        Self { sections: self.sections.iter().rev().cloned().collect(), along: -self.along, ..*self }
    }

    pub fn at(&self, place: f32) -> &Section {
        &self.within(Zone::new(place, place))[0]
    }

    /// Never empty.
    pub fn within(&self, zone: Zone) -> &[Section] {
        let count = self.sections.len();
        let first = ((zone.start * count as f32).round() as usize).min(count - 1);
        &self.sections[first..((zone.end * count as f32).round() as usize).clamp(first + 1, count)]
    }

    pub fn typical(&self, zone: Zone, measure: impl Fn(&Section) -> f32) -> f32 {
        median(self.within(zone).iter().map(measure))
    }

    pub fn most(&self, zone: Zone, measure: impl Fn(&Section) -> f32) -> f32 {
        largest(self.within(zone).iter().map(measure))
    }

    pub fn average(&self, zone: Zone, measure: impl Fn(&Section) -> f32) -> f32 {
        mean(self.within(zone).iter().map(measure))
    }

    /// The straight line that best follows the core through a zone.
    pub fn stretch(&self, zone: Zone) -> Stretch {
        let sections = self.within(zone);
        let middle = sections.iter().map(|section| section.centre).sum::<Vec3>() / sections.len() as f32;
        let trend: Vec3 =
            sections.iter().map(|section| (section.centre - middle) * (section.centre - middle).dot(self.along)).sum();
        let direction = trend.normalize_or(self.along);
        let half = direction * (zone.length() * self.length / 2.0 / direction.dot(self.along).max(0.5));
        Stretch { low: middle - half, high: middle + half }
    }

    /// The stretches of even section that begin near the start: where a handle may be.
    pub fn even_zones(&self) -> Vec<Zone> {
        let mut zones = Vec::new();
        for seed in (2..self.sections.len() * 2 / 5).step_by(2) {
            let zone = self.zone_like(seed);
            if zone.length() > 0.035 && !zones.contains(&zone) {
                zones.push(zone);
            }
        }
        zones
    }

    /// Grows from a section over those like it. A band or a groove is passed over, and a guard is not.
    fn zone_like(&self, seed: usize) -> Zone {
        /// By how much a handle's width or thickness varies, as a logarithm.
        const VARIATION: f32 = 0.36;
        let like = &self.sections[seed];
        let likeness = |index: usize| {
            let section = &self.sections[index];
            let unlike = |a: f32, b: f32| ((a / b).ln() / VARIATION).powi(2);
            1.0 - unlike(section.width, like.width).max(unlike(section.thickness, like.thickness)).powf(1.5)
        };
        let farthest = |indices: &mut dyn Iterator<Item = usize>| {
            let mut end = seed;
            let mut since_end = 0.0;
            for index in indices {
                since_end += likeness(index);
                if since_end > 0.0 {
                    end = index;
                    since_end = 0.0;
                } else if since_end < -8.0 {
                    break;
                }
            }
            end as f32
        };
        let count = self.sections.len();
        Zone::new(
            farthest(&mut (0..seed).rev()) / count as f32,
            (farthest(&mut (seed + 1..count)) + 1.0) / count as f32,
        )
    }
}

/// One run of each column, chosen so that the path is stout and does not jump.
fn cores(columns: &[Vec<Run>]) -> Vec<Option<&Run>> {
    struct Step {
        cost: f32,
        from: usize,
    }
    let filled: Vec<&Vec<Run>> = columns.iter().filter(|runs| !runs.is_empty()).collect();
    let mut steps: Vec<Vec<Step>> = Vec::new();
    for (column, runs) in filled.iter().enumerate() {
        let step_to = |run: &Run| {
            let own = -run.width.min(run.thickness).ln();
            let Some(before) = steps.last() else { return Step { cost: own, from: 0 } };
            let ways = filled[column - 1].iter().zip(before).enumerate().map(|(from, (last, step))| {
                let is_joined = last.rows.start <= run.rows.end && run.rows.start <= last.rows.end;
                Step { cost: step.cost + own + if is_joined { 0.0 } else { 10.0 }, from }
            });
            ways.min_by(|a, b| a.cost.total_cmp(&b.cost)).unwrap_or(Step { cost: own, from: 0 })
        };
        steps.push(runs.iter().map(step_to).collect());
    }
    let cheapest = |last: &Vec<Step>| (0..last.len()).min_by(|&a, &b| last[a].cost.total_cmp(&last[b].cost));
    let mut chosen = steps.last().and_then(cheapest).unwrap_or(0);
    let mut path = vec![None; columns.len()];
    for (core, runs) in path.iter_mut().zip(columns).rev().filter(|(_, runs)| !runs.is_empty()) {
        *core = runs.get(chosen);
        chosen = steps.pop().map_or(0, |step| step[chosen].from);
    }
    path
}
