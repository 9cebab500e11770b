//! Guns and crossbows: a barrel, and below it a grip that leans forward, with a trigger in front.

mod bars;
mod bore;
mod fore_end;
mod measures;
mod sights;
mod trigger;
mod tube;

use std::cell::LazyCell;

use glam::Vec2;

use self::bars::Bar;
use self::trigger::Peg;
use super::features::{Candidate, Features, median};
use super::relief::{Hole, Relief, Run};
use super::{Faces, Kind, PropShape};
use crate::base::math::Stretch;

/// A grip from front to back, in metres.
const GRIP_DEPTH: f32 = 0.05;

/// In those depths.
const LONGEST_PISTOL: f32 = 8.0;
/// The same: a short gun that has less than this behind its grip is held as a pistol, as an Uzi is.
const SHORTEST_STOCK: f32 = 2.8;

/// A grip that leans further than this, in degrees, is the wrist of a stock.
const WRIST_RAKE: f32 = 50.0;
/// A hand leans no further than this, even on a level tiller. That also keeps the thumb on the side of the sights.
const MOST_RAKE: f32 = 78.0;

/// A barrel lies ahead of the trigger, so only a launcher's main grip is further along the gun than this share.
const FOREMOST_GRIP: f32 = 2.0 / 3.0;

/// A grip within this share of the gun's length from its end may stand level with the bore or above it, as a minigun's does.
const REAR: f32 = 0.14;
/// A body that is this many times as stout as its grip is deep is a cannon's.
const DWARFED: f32 = 2.0;

/// The thinner of two prongs has this share of the other's width.
const LIKE_PRONGS: f32 = 0.6;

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
        let front = columns.iter().rev().take(relief.columns / 30 + 1);
        let height = median(front.filter_map(|runs| line_of_bore(runs)));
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
        let pegs: Vec<Peg> = grips.iter().filter_map(|&bar| self.peg(bar)).collect();
        let candidate = |bar: Bar| {
            let grip = self.grip(bar, &pegs, &outline);
            let sort = Some(self.sort_of(bar));
            let features = if is_crossbow { self.as_crossbow(bar, &grip) } else { Features { sort, ..grip } };
            let foregrip = self.foregrip(bar, &whole).filter(|_| !is_crossbow);
            Candidate { shape: PropShape { foregrip, ..self.shape(bar) }, features }
        };
        grips.retain(|&bar| self.place(bar.ends[1]) < FOREMOST_GRIP || self.shoulder_rest(bar).is_some());
        let mut candidates: Vec<Candidate> = grips.into_iter().map(candidate).collect();
        if !is_crossbow {
            candidates.extend(self.as_bare_tube(&outline));
        }
        candidates
    }

    /// What speaks for a grip depends on its sort, so each sort has curves of its own.
    fn sort_of(&self, bar: Bar) -> &'static str {
        if self.rake(bar) > WRIST_RAKE {
            "wrist"
        } else if self.below_bore(bar.centre()) < bar.width && self.is_at_the_rear(bar) {
            "spade_grip"
        } else if self.shoulder_rest(bar).is_some() && self.roundness() > 0.5 {
            "launcher_grip"
        } else if self.bulk() > DWARFED * bar.width {
            "dwarfed_grip"
        } else {
            "pistol_grip"
        }
    }

    fn is_at_the_rear(&self, bar: Bar) -> bool {
        self.place(bar.centre()) < REAR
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

    /// Across a grip, to the side where the fingers close.
    fn knuckles(&self, bar: Bar) -> Vec2 {
        let across = bar.direction().perp();
        across * across.dot(self.forward - 0.3 * self.up).signum()
    }

    fn shape(&self, bar: Bar) -> PropShape {
        let relief = self.view.relief;
        let in_depths = self.length() / bar.width;
        let behind = self.place(bar.ends[0]).min(self.place(bar.ends[1])) * in_depths;
        let is_long = in_depths > LONGEST_PISTOL || (behind > SHORTEST_STOCK && in_depths > 6.5);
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
}

fn stoutest(runs: &[Run]) -> Option<&Run> {
    runs.iter().max_by(|a, b| a.width.min(a.thickness).total_cmp(&b.width.min(b.thickness)))
}

/// The height of the bore in a column at the muzzle. A gun that ends in two prongs fires between them.
fn line_of_bore(runs: &[Run]) -> Option<f32> {
    match runs {
        [low, high] if (LIKE_PRONGS..LIKE_PRONGS.recip()).contains(&(low.width / high.width)) => {
            Some(low.centre.y.midpoint(high.centre.y))
        }
        _ => stoutest(runs).map(|run| run.centre.y),
    }
}

/// From the bottom of a column to its top.
fn span(runs: &[Run]) -> f32 {
    let outermost = runs.first().zip(runs.last());
    outermost.map_or(0.0, |(low, high)| high.centre.y - low.centre.y + low.width.midpoint(high.width))
}
