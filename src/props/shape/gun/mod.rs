//! Guns and crossbows: a barrel, and below it a grip that leans forward, with a trigger in front.

mod bars;
mod bore;
mod fore_end;
mod measures;
mod sights;

use std::cell::LazyCell;

use glam::{Vec2, Vec3};

use self::bars::Bar;
use super::features::{Candidate, Features, median};
use super::relief::{Hole, Relief, Run};
use super::{Faces, Kind, PropShape};
use crate::base::math::Stretch;

/// A grip from front to back, in metres.
const GRIP_DEPTH: f32 = 0.05;

/// In those depths: a short gun that has less than this behind its grip is held as a pistol, as an Uzi is.
const SHORTEST_STOCK: f32 = 2.8;
/// The same: what goes on further behind the grip than this is a launcher's tube, however slender.
const LONGEST_STOCK: f32 = 10.0;

/// A grip that leans further than this, in degrees, is the wrist of a stock.
const WRIST_RAKE: f32 = 50.0;
/// A hand leans no further than this, even on a level tiller. That also keeps the thumb on the side of the sights.
const MOST_RAKE: f32 = 78.0;

/// A barrel lies ahead of the trigger, so only a launcher's main grip is further along the gun than this share.
const FOREMOST_GRIP: f32 = 2.0 / 3.0;

/// A view in which more of the material than this lies to one side is not a gun's side view.
const MOST_LOPSIDED: f32 = 0.6;

/// A side view whose X follows the barrel.
struct SideView<'a> {
    relief: &'a Relief,
    holes: &'a [Hole],
    area: f32,
    lopsidedness: f32,
}

/// One of the four ways in which a gun can lie in a side view.
#[derive(Clone)]
struct Gun<'a> {
    view: &'a SideView<'a>,
    forward: Vec2,
    up: Vec2,
    /// From the rear to the muzzle.
    columns: Vec<Vec<Run>>,
    muzzle: Vec2,
}

/// Whether a view is worth searching: it is not one from the end.
pub(super) fn may_show(relief: &Relief) -> bool {
    relief.size.x > 0.55 * relief.size.z && relief.size.x > 0.6 * relief.size.y
}

/// Each grip that it might have, in each way that it may lie.
pub(super) fn read(relief: &Relief, holes: &[Hole]) -> Vec<Candidate> {
    let view = &SideView { relief, holes, area: relief.area(), lopsidedness: relief.lopsidedness() };
    let bars = LazyCell::new(|| bars::find(relief));
    let mut candidates = Vec::new();
    for forward in [Vec2::X, Vec2::NEG_X].into_iter().filter(|_| view.lopsidedness < MOST_LOPSIDED) {
        let level = Gun::new(view, forward);
        let unevenness = level.unevenness();
        let is_possible =
            |&is_crossbow: &bool| if is_crossbow { level.has_prod() } else { level.may_be_firearm(unevenness) };
        for is_crossbow in [false, true].into_iter().filter(is_possible) {
            // A crossbow's front end is a stirrup, which may hang anywhere.
            let stock = || median(level.between(0.5, 0.85).filter_map(stoutest).map(|run| run.centre.y));
            let muzzle = if is_crossbow { level.muzzle.with_y(stock()) } else { level.muzzle };
            for up in [Vec2::Y, Vec2::NEG_Y] {
                candidates.extend(Gun { up, muzzle, ..level.clone() }.candidates(&bars, unevenness, is_crossbow));
            }
        }
    }
    candidates
}

/// Makes the line of a gun's barrel exact, and finds its sights. This takes too long to do for every reading.
pub(super) fn finish(shape: &mut PropShape, faces: &Faces) {
    bore::straighten(shape, &faces.triangles);
    sights::find(shape, faces);
}

impl<'a> Gun<'a> {
    fn new(view: &'a SideView<'a>, forward: Vec2) -> Self {
        let relief = view.relief;
        let mut columns: Vec<Vec<Run>> = (0..relief.columns).map(|column| relief.runs(column)).collect();
        if forward.x < 0.0 {
            columns.reverse();
        }
        let front = columns.iter().rev().take(relief.columns / 30 + 1).filter_map(|runs| stoutest(runs));
        let height = median(front.map(|run| run.centre.y));
        let end = relief.min.x + if forward.x > 0.0 { relief.size.x } else { 0.0 };
        Self { view, forward, up: Vec2::Y, columns, muzzle: Vec2::new(end, height) }
    }

    fn candidates(&self, bars: &[Bar], unevenness: f32, is_crossbow: bool) -> Vec<Candidate> {
        let whole: Vec<Bar> = bars.iter().map(|&bar| self.upwards(bar)).collect();
        let level = whole.iter().filter(|&&bar| self.rake(bar) > WRIST_RAKE);
        let pieces = level.flat_map(|bar| bar.pieces(self.view.relief));
        let mut grips: Vec<Bar> = Vec::new();
        for bar in whole.iter().copied().chain(pieces).filter(|&bar| self.may_be_grip(bar)) {
            if !grips.iter().any(|other| other.is_like(&bar)) {
                grips.push(bar);
            }
        }
        let outline = self.outline(unevenness);
        let candidate = |bar: Bar| {
            let grip = self.grip(bar, &outline);
            let reader = if self.rake(bar) > WRIST_RAKE { "wrist" } else { "pistol_grip" };
            let features = if is_crossbow { self.as_crossbow(bar, &grip) } else { Features { reader, ..grip } };
            let foregrip = self.foregrip(bar, &whole).filter(|_| !is_crossbow);
            Candidate { shape: PropShape { foregrip, ..self.shape(bar) }, features }
        };
        grips.retain(|&bar| self.place(bar.ends[1]) < FOREMOST_GRIP || self.shoulder_rest(bar).is_some());
        grips.into_iter().map(candidate).collect()
    }

    fn length(&self) -> f32 {
        self.view.relief.size.x
    }

    /// From 0 at the rear to 1 at the muzzle.
    fn place(&self, point: Vec2) -> f32 {
        1.0 + (point - self.muzzle).dot(self.forward) / self.length()
    }

    fn below_bore(&self, point: Vec2) -> f32 {
        (self.muzzle - point).dot(self.up)
    }

    fn between(&self, from: f32, to: f32) -> impl Iterator<Item = &[Run]> {
        let count = self.columns.len() as f32;
        let first = (from * count) as usize;
        self.columns.iter().take(((to * count) as usize).max(first + 1)).skip(first).map(Vec::as_slice)
    }

    /// A bar with its second end at the top or, if it is nearly level, at the front.
    fn upwards(&self, bar: Bar) -> Bar {
        if bar.direction().dot(self.up + 0.3 * self.forward) < 0.0 { bar.reversed() } else { bar }
    }

    /// How far a bar leans forward from the upright, in degrees.
    fn rake(&self, bar: Bar) -> f32 {
        bar.direction().dot(self.forward).atan2(bar.direction().dot(self.up)).to_degrees()
    }

    /// The guard around the trigger: a small opening just ahead of the top of the grip, below the bore.
    fn guard(&self, bar: Bar, side: f32) -> Option<&Hole> {
        let ahead = self.knuckles(bar) * side;
        let is_guard = |hole: &&Hole| {
            let offset = (hole.centre - bar.ends[1]) / bar.width;
            let size = hole.size / bar.width;
            let rim = self.view.relief.reach(hole.centre - self.up * (hole.size.y / 2.0), -self.up);
            (0.35..2.1).contains(&offset.dot(ahead))
                && (-1.3..1.8).contains(&offset.dot(bar.direction()))
                && (0.1..2.2).contains(&size.max_element())
                && size.x < 5.0 * size.y
                && rim < 0.7 * bar.width
                && self.below_bore(hole.centre) > 0.0
        };
        self.view.holes.iter().filter(is_guard).max_by(|a, b| a.area.total_cmp(&b.area))
    }

    /// Across a grip, to the side where the fingers close.
    fn knuckles(&self, bar: Bar) -> Vec2 {
        let across = bar.direction().perp();
        across * across.dot(self.forward - 0.3 * self.up).signum()
    }

    fn shape(&self, bar: Bar) -> PropShape {
        let relief = self.view.relief;
        let in_depths = self.length() / bar.width;
        let behind = self.place(bar.ends[0]).min(self.place(bar.ends[1])) * in_depths;
        let is_long = in_depths > 8.0 || (behind > SHORTEST_STOCK && in_depths > 6.5);
        let life_size = if is_long {
            (1.1 * GRIP_DEPTH * in_depths).clamp(0.62, 1.2)
        } else {
            (GRIP_DEPTH * in_depths).clamp(0.2, 0.4)
        };
        let direction = |flat: Vec2| relief.frame * flat.extend(0.0);
        let handle = Stretch { low: relief.inside(bar.ends[0]), high: relief.inside(bar.ends[1]) };
        // The hand goes as high as it can.
        let from_top = (0.9 * bar.width / bar.length()).min(0.5);
        let ahead = bar.ends[1] + self.knuckles(bar) * bar.width * 0.95;
        let trigger = self.guard(bar, 1.0).map_or(ahead, |hole| hole.centre);
        let butt = self.between(0.0, 0.02).flatten().max_by(|a, b| a.width.total_cmp(&b.width));
        let shoulder_rest = self.shoulder_rest(bar);
        let rake = self.rake(bar).min(MOST_RAKE).to_radians();
        let has_stock = behind > 2.0 && shoulder_rest.is_none();
        PropShape {
            grip: handle.at(1.0 - from_top),
            thumb: direction(self.up * rake.cos() + self.forward * rake.sin()),
            girth: (bar.width * bar.thickness).sqrt(),
            length: self.length(),
            life_size,
            second_hand: Some(self.fore_end(bar)),
            trigger: Some(relief.frame * trigger.extend(0.0)),
            tip: Some(relief.inside(self.muzzle - self.forward * relief.cell.x / 2.0)),
            stock: butt.filter(|_| has_stock).map(|run| relief.frame * run.centre),
            shoulder_rest,
            ..PropShape::held_by(if is_long { Kind::Rifle } else { Kind::Pistol }, handle, direction(self.forward))
        }
    }

    /// Where a launcher lies on the shoulder: under a round tube that goes on far behind the grip.
    fn shoulder_rest(&self, grip: Bar) -> Option<Vec3> {
        let place = self.place(grip.ends[1]);
        let width = grip.width / self.length();
        let rear = |measure: &dyn Fn(&Run) -> f32| median(self.between(0.01, 0.12).filter_map(stoutest).map(measure));
        let is_too_long_for_a_stock = (LONGEST_STOCK * width..FOREMOST_GRIP).contains(&place);
        let is_tube = (0.72..1.5).contains(&rear(&|run| run.thickness / run.width))
            && rear(&|run| run.thickness) > grip.width * if is_too_long_for_a_stock { 0.7 } else { 1.15 }
            && rear(&|run| self.below_bore(run.centre.truncate()).abs() / run.width) < 0.4;
        // A bullpup's stock is square, and no stouter than a hand.
        let is_round = self.between(0.06, 0.06).find_map(stoutest).is_some_and(|run| {
            let underside = run.centre.truncate() - self.up * 0.45 * run.width;
            self.view.relief.at(underside).is_some_and(|depth| depth.thickness() < 0.85 * run.thickness)
        });
        let is_stout = is_round || is_too_long_for_a_stock || rear(&|run| run.thickness) > 2.2 * grip.width;
        let is_launcher = is_tube && is_stout && place > (4.0 * width).max(0.3) && self.rake(grip) < WRIST_RAKE;
        let rest = (place - 5.0 * width).max(0.35 * place);
        let run = self.between(rest, rest).find_map(stoutest).filter(|_| is_launcher)?;
        Some(self.view.relief.frame * (run.centre - self.up.extend(0.0) * run.width / 2.0))
    }
}

fn stoutest(runs: &[Run]) -> Option<&Run> {
    runs.iter().max_by(|a, b| a.width.min(a.thickness).total_cmp(&b.width.min(b.thickness)))
}

/// From the bottom of a column to its top.
fn span(runs: &[Run]) -> f32 {
    let outermost = runs.first().zip(runs.last());
    outermost.map_or(0.0, |(low, high)| high.centre.y - low.centre.y + low.width.midpoint(high.width))
}
