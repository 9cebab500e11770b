//! Guns and crossbows: a barrel, and below it a grip that leans forward, with a trigger in front.

mod bars;
mod bore;
mod sights;

use std::cell::LazyCell;

use glam::{Vec2, Vec3};

use self::bars::Bar;
use super::evidence::{Evidence, Reading, largest, mean, median, vote, vote_on_ratio};
use super::relief::{Hole, Relief, Run};
use super::{Faces, Kind, PropShape};
use crate::base::math::Stretch;

/// A grip from front to back, in metres.
const GRIP_DEPTH: f32 = 0.05;

/// A grip that leans further than this, in degrees, is the wrist of a stock.
const WRIST_RAKE: f32 = 50.0;

/// A side view whose X follows the barrel.
struct SideView<'a> {
    relief: &'a Relief,
    holes: &'a [Hole],
}

/// One of the four ways in which a gun can lie in a side view.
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

/// For each way that it may lie, the likeliest grips.
pub(super) fn read(relief: &Relief, holes: &[Hole]) -> Vec<Reading> {
    let view = &SideView { relief, holes };
    let bars = LazyCell::new(|| bars::find(relief));
    let mut readings = Vec::new();
    let lopsidedness = view.relief.lopsidedness();
    for forward in [Vec2::X, Vec2::NEG_X] {
        for up in [Vec2::Y, Vec2::NEG_Y] {
            let gun = Gun::new(view, forward, up);
            let prod = gun.prod();
            let mut outline = gun.outline(prod);
            outline.always(vote(lopsidedness, 0.4, 0.15));
            if outline.is_hopeless() {
                continue;
            }
            let whole = bars.iter().map(|&bar| gun.upwards(bar));
            let pieces = whole.clone().filter(|&bar| gun.rake(bar) > WRIST_RAKE).flat_map(|bar| bar.pieces(relief));
            let mut grips: Vec<(Bar, Evidence)> =
                whole.chain(pieces).map(|bar| (bar, gun.grip(bar, prod, &outline))).collect();
            grips.sort_by(|a, b| b.1.score().total_cmp(&a.1.score()));
            readings.extend(grips.iter().take(6).map(|(bar, evidence)| Reading::new(gun.shape(*bar), evidence)));
        }
    }
    readings
}

/// Makes the line of a gun's barrel exact, and finds its sights. This takes too long to do for every reading.
pub(super) fn finish(shape: &mut PropShape, faces: &Faces) {
    bore::straighten(shape, &faces.triangles);
    sights::find(shape, faces);
}

impl<'a> Gun<'a> {
    fn new(view: &'a SideView<'a>, forward: Vec2, up: Vec2) -> Self {
        let relief = view.relief;
        let mut columns: Vec<Vec<Run>> = (0..relief.columns).map(|column| relief.runs(column)).collect();
        if forward.x < 0.0 {
            columns.reverse();
        }
        let front = columns.iter().rev().take(relief.columns / 30 + 1).filter_map(|runs| stoutest(runs));
        let height = median(front.map(|run| run.centre.y));
        let end = relief.min.x + if forward.x > 0.0 { relief.size.x } else { 0.0 };
        Self { view, forward, up, columns, muzzle: Vec2::new(end, height) }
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

    /// A vote on whether a bar is the wrist of a long gun: just behind it, a flat stock widens and drops to the butt.
    fn wrist(&self, bar: Bar) -> f32 {
        let place = self.place(bar.ends[0]);
        let butt = || self.between(0.02, 0.1).filter_map(stoutest);
        let behind = mean(self.between(place - 2.0 * bar.width / self.length(), place).map(span));
        let signs = [
            vote(self.rake(bar), WRIST_RAKE - 15.0, WRIST_RAKE),
            vote(place, 0.04, 0.12).min(vote(place, 0.5, 0.36)),
            vote_on_ratio(median(butt().map(|run| run.width)) / bar.width, 1.0, 1.5),
            vote_on_ratio(median(butt().map(|run| run.width / run.thickness)), 0.9, 1.4),
            vote_on_ratio(median(butt().map(|run| run.thickness)) / bar.thickness, 0.4, 0.75),
            vote(median(butt().map(|run| self.below_bore(run.centre.truncate()))) / bar.width, 0.0, 0.4),
            vote_on_ratio(behind / bar.width, 0.9, 1.3),
            vote_on_ratio(self.length() / bar.width, 6.0, 10.0),
            // It is the whole of the gun just there, and no strut of a wire stock or tube of a scope.
            vote(bar.width / mean(self.between(place, place + 0.02).map(span)), 0.25, 0.5),
            vote(self.below_bore(bar.centre()) / bar.width, -0.6, -0.1),
        ];
        signs.into_iter().fold(1.0, f32::min)
    }

    /// A vote on whether a crossbow's prod stands out to both sides of the front half.
    fn prod(&self) -> f32 {
        let plane = median(self.between(0.0, 0.3).flatten().map(|run| run.centre.z));
        let both_sides = |run: &Run| run.thickness - 2.0 * (run.centre.z - plane).abs();
        let spread = |from, to| largest(self.between(from, to).flatten().map(both_sides)) / self.length();
        let height = self.view.relief.size.y / self.length();
        // A pickaxe has the same plan, but is the same from above and below, and is only as tall as its haft.
        let stock = median(self.between(0.05, 0.7).map(span)) / self.length();
        let signs =
            [vote(spread(0.45, 1.0), 0.3, 0.5), vote(spread(0.0, 0.25), 0.35, 0.2), vote(height / stock, 1.15, 1.6)];
        signs.into_iter().fold(vote(self.unevenness(), 0.06, 0.18), f32::min)
    }

    /// How unlike its top and bottom are, from 0 to 1.
    fn unevenness(&self) -> f32 {
        let relief = self.view.relief;
        let about = |origin: Vec2, normal: Vec2| {
            let reflected = |point: Vec2| origin + (point - origin).reflect(normal);
            mean(relief.filled().map(|(point, _)| f32::from(relief.at(reflected(point)).is_none())))
        };
        let principal = relief.frame.row(0).truncate().normalize_or(Vec2::X);
        about(self.muzzle, Vec2::Y).min(about(Vec2::ZERO, principal.perp()))
    }

    /// What speaks for a gun that lies this way, wherever its grip is.
    fn outline(&self, prod: f32) -> Evidence {
        let relief = self.view.relief;
        let muzzle_height = mean(self.between(0.9, 1.0).map(span));
        let rear_height = largest(self.between(0.0, 0.2).map(span));
        let above = largest(relief.filled().map(|(point, _)| -self.below_bore(point)));
        let barrel = || self.between(0.6, 0.95).filter_map(stoutest);
        let mut evidence = Evidence::default();
        evidence.usually(1.5, vote_on_ratio(rear_height / muzzle_height, 0.7, 1.7).max(prod));
        evidence.usually(1.0, vote(above / relief.size.y, 0.7, 0.4).max(prod));
        // A barrel is neither flat nor pointed, as a blade is.
        evidence.always(vote_on_ratio(median(barrel().map(|run| run.thickness / run.width)), 0.15, 0.36));
        evidence.always(vote(self.unevenness(), 0.03, 0.14));
        evidence.tellingly(0.35, prod);
        // Its outline is open: a plate or a pot fills its box.
        evidence.always(vote(relief.area() / (relief.size.x * relief.size.y), 0.85, 0.72).max(vote(
            relief.size.y / self.length(),
            0.6,
            0.4,
        )));
        evidence.always(vote(relief.size.z / self.length(), 0.7, 0.4).max(prod));
        evidence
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

    /// The share of a small patch ahead of the grip that is much thinner than the grip, as a trigger is.
    fn thin_parts(&self, bar: Bar) -> f32 {
        let centre = bar.ends[1] + self.knuckles(bar) * bar.width;
        let patch = (0..121).map(|n| centre + (Vec2::new((n % 11) as f32, (n / 11) as f32) - 5.0) * 0.12 * bar.width);
        let is_thin = |point| self.view.relief.at(point).is_some_and(|depth| depth.thickness() < 0.55 * bar.thickness);
        mean(patch.map(|point| f32::from(is_thin(point))))
    }

    fn grip(&self, bar: Bar, prod: f32, outline: &Evidence) -> Evidence {
        let [bottom, top] = bar.ends;
        let rake = self.rake(bar);
        // These lie nearly level, and hardly below the bore.
        let is_level = self.wrist(bar).max(0.8 * prod);
        let has_guard = self.guard(bar, 1.0).is_some();
        let trigger = if has_guard { 1.0 } else { 0.2 + 0.3 * vote(self.thin_parts(bar), 0.0, 0.08) };
        // A magazine has the guard behind it.
        let is_magazine = self.guard(bar, -1.0).is_some() && !has_guard;
        let aspect = bar.length() / bar.width;
        let in_depths = self.length() / bar.width;

        let mut evidence = outline.clone();
        evidence.usually(3.0, if is_magazine { -1.0 } else { trigger.max(0.7 * prod) });
        evidence.tellingly(0.3, if has_guard { 1.0 } else { -1.0 });
        // Nothing but a gun has a stout prong that leans forward and hangs free.
        let hangs_free = vote(self.view.relief.reach(bottom, -bar.direction()) / bar.width, 1.0, 0.6);
        let leans = vote(rake, 0.0, 10.0).min(vote(rake, 55.0, 42.0));
        evidence.tellingly(0.2, hangs_free.min(leans).min(vote_on_ratio(bar.thickness / bar.width, 0.3, 0.5)));
        evidence.usually(2.0, vote(rake, -14.0, 10.0).min(vote(rake, 135.0, 45.0).max(0.6 * is_level)));
        evidence.usually(1.5, vote_on_ratio(bar.thickness / bar.width, 0.2, 0.55));
        evidence.usually(1.0, vote(aspect, 0.2, 1.5).min(vote(aspect, 7.0, 3.5)));
        evidence.usually(1.5, vote(self.place(bar.centre()), 0.7, 0.3));
        evidence.usually(1.0, vote(self.below_bore(bar.centre()) / bar.width, 0.0, 1.0).max(is_level));
        evidence.always(vote(self.below_bore(bottom) / bar.width, 0.0, 0.6).max(is_level));
        evidence.always(vote(self.place(top), 0.8, 0.58));
        evidence.always(vote(rake, -35.0, -8.0).min(vote(rake, 105.0, 86.0).max(is_level)));
        evidence.always(vote_on_ratio(bar.thickness / bar.width, 0.12, 0.3));
        evidence.always(vote_on_ratio(bar.thickness / bar.width, 3.5, 1.6));
        evidence.always(vote_on_ratio(in_depths, 1.8, 2.8).min(vote_on_ratio(in_depths, 60.0, 36.0)));
        // A crossbow is short, and its long trigger is no grip.
        evidence.always(vote_on_ratio(in_depths, 30.0, 18.0).max(-prod));
        // The top of a grip joins the body.
        evidence.always(vote(self.view.relief.reach(top, bar.direction()) / bar.width, 0.1, 0.6));
        // A long gun has a stock behind its grip. A long thing with a knob at its very end is a tool.
        let is_at_end = vote(self.place(top), 0.16, 0.08);
        evidence.always(-is_at_end.min(vote_on_ratio(in_depths, 9.0, 18.0)).min(vote(trigger, 0.6, 0.0)));
        // A rifle is stouter than a staff with a crook.
        evidence.always(vote(self.view.relief.area() / self.length().powi(2), 0.025, 0.05).max(prod));
        // A hammer's head goes right through its haft.
        evidence.always(vote(self.below_bore(top) / bar.width, -1.3, -0.5).max(prod));
        evidence
    }

    fn shape(&self, bar: Bar) -> PropShape {
        let relief = self.view.relief;
        let in_depths = self.length() / bar.width;
        let behind = self.place(bar.ends[0]).min(self.place(bar.ends[1])) * in_depths;
        let is_long = in_depths > 8.0 || (behind > 2.0 && in_depths > 6.5);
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
        let has_stock = behind > 2.0 && shoulder_rest.is_none();
        PropShape {
            grip: handle.at(1.0 - from_top),
            thumb: direction(bar.direction()),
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

    /// Where a launcher lies on the shoulder: under a stout round tube that goes on far behind the grip.
    fn shoulder_rest(&self, grip: Bar) -> Option<Vec3> {
        let place = self.place(grip.ends[1]);
        let width = grip.width / self.length();
        let rear = |measure: &dyn Fn(&Run) -> f32| median(self.between(0.01, 0.12).filter_map(stoutest).map(measure));
        let is_tube = (0.72..1.5).contains(&rear(&|run| run.thickness / run.width))
            && rear(&|run| run.thickness) > 1.15 * grip.width
            && rear(&|run| self.below_bore(run.centre.truncate()).abs() / run.width) < 0.4;
        let is_launcher = is_tube && place > (4.0 * width).max(0.3) && self.rake(grip) < WRIST_RAKE;
        let rest = (place - 5.0 * width).max(0.35 * place);
        let run = self.between(rest, rest).find_map(stoutest).filter(|_| is_launcher)?;
        Some(self.view.relief.frame * (run.centre - self.up.extend(0.0) * run.width / 2.0))
    }

    /// The underside of the barrel, ahead of any magazine.
    fn fore_end(&self, grip: Bar) -> Stretch {
        let grip_place = self.place(grip.ends[1]);
        let nearest = (grip_place + 2.2 * grip.width / self.length()).min(0.7);
        let farthest = (grip_place + 0.72 * (1.0 - grip_place)).max(nearest + 0.1);
        let underside = |runs: &[Run]| {
            let body = stoutest(runs)?;
            let radius = body.width.min(body.thickness).min(1.2 * grip.width) / 2.0;
            Some(body.centre - self.up.extend(0.0) * (body.width / 2.0 - radius))
        };
        let points: Vec<Vec3> = self.between(nearest, farthest).filter_map(underside).collect();
        let drop = |point: &Vec3| self.below_bore(point.truncate());
        let usual = median(points.iter().skip(points.len() / 3).map(drop));
        let level =
            points.chunk_by(|a, b| (drop(a) < usual + 0.4 * grip.width) == (drop(b) < usual + 0.4 * grip.width));
        let clear = level.filter(|run| drop(&run[0]) < usual + 0.4 * grip.width).max_by_key(|run| run.len());
        let clear = clear.unwrap_or_default();
        let height = self.muzzle.y - self.up.y * median(clear.iter().map(drop));
        let end = |point: Option<&Vec3>| {
            self.view.relief.frame * Vec3::new(point.map_or(self.muzzle.x, |point| point.x), height, 0.0)
        };
        let stretch = Stretch { low: end(clear.first()), high: end(clear.last()) };
        // The hand's middle stays half a hand clear of what is behind it.
        let margin = (0.7 * grip.width / stretch.length().max(1e-6)).min(0.5);
        stretch.part(margin, 1.0)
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
