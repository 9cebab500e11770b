//! Where the second hand goes on a gun: to a second grip, to a pump, or under the barrel.

use glam::Vec3;

use super::bars::Bar;
use super::{Gun, span, stoutest};
use crate::base::math::Stretch;
use crate::props::shape::features::median;
use crate::props::shape::relief::Run;

/// In depths of the grip: how far the hand's middle stays from what is behind it.
const HALF_A_HAND: f32 = 0.7;
/// In depths of the grip ahead of it: where the bare barrel behind a pump may begin, and where a pump ends at the latest.
const BARE: [f32; 2] = [1.5, 5.5];
const FARTHEST_PUMP: f32 = 10.0;
/// A pump is this many times as thick as the bare barrel.
const SWOLLEN: f32 = 1.15;
/// In depths of the grip: the shortest pump, and how far one hangs below the bare barrel. It does not stand above that.
const SHORTEST_PUMP: f32 = 1.3;
const HANGING: [f32; 2] = [0.05, 1.0];
/// A handguard is this many times as deep as the bare barrel.
const CLOTHED: f32 = 1.8;
/// In depths of the grip: how far below the bore a hand on one is at most, and how long it is at least.
const DEEPEST_HANDGUARD: f32 = 1.7;
const SHORTEST_HANDGUARD: f32 = 1.0;

impl Gun<'_> {
    /// A second grip: a round or square peg under the barrel, which hangs free. A magazine is flat, and a bipod thin.
    pub(super) fn foregrip(&self, grip: Bar, bars: &[Bar]) -> Option<Stretch> {
        let relief = self.view.relief;
        // No magazine leans as a pistol's grip does.
        let least_stoutness = |bar: &Bar| {
            if self.rake(*bar) > 14.0 { 0.35 } else { (0.85 * grip.thickness / grip.width).clamp(0.5, 0.62) }
        };
        let is_foregrip = |bar: &&Bar| {
            (bar.centre() - grip.centre()).dot(self.forward) > 2.2 * grip.width
                && self.rake(**bar).abs() < 40.0
                && (0.5..1.5).contains(&(bar.width / grip.width))
                && (least_stoutness(bar)..2.2).contains(&(bar.thickness / bar.width))
                && (0.7..3.6).contains(&(bar.length() / grip.width))
                && self.below_bore(bar.ends[1]) > 0.0
                && bar.hangs_free(relief)
        };
        let foremost =
            bars.iter().filter(is_foregrip).max_by(|a, b| self.place(a.centre()).total_cmp(&self.place(b.centre())))?;
        let [low, high] = [0.15, 0.85].map(|share| relief.inside(foremost.ends[0].lerp(foremost.ends[1], share)));
        Some(Stretch { low, high })
    }

    pub(super) fn fore_end(&self, grip: Bar) -> Stretch {
        self.pump(grip).unwrap_or_else(|| self.under_barrel(grip))
    }

    /// The place that lies some depths of a grip ahead of it.
    fn ahead_of(&self, grip: Bar, depths: f32) -> f32 {
        self.place(grip.ends[1]) + depths * grip.width / self.length()
    }

    /// The middle of a hand that lies under a column.
    fn underside(&self, grip: Bar, runs: &[Run]) -> Option<Vec3> {
        let body = stoutest(runs)?;
        let radius = body.width.min(body.thickness).min(1.2 * grip.width) / 2.0;
        Some(body.centre - self.up.extend(0.0) * (body.width / 2.0 - radius))
    }

    /// From the first of some points to the last, at the height that they mostly have.
    fn level_through(&self, points: &[Vec3]) -> Stretch {
        let height = self.muzzle.y - self.up.y * median(points.iter().map(|point| self.below_bore(point.truncate())));
        let end = |point: Option<&Vec3>| {
            self.view.relief.frame * Vec3::new(point.map_or(self.muzzle.x, |point| point.x), height, 0.0)
        };
        Stretch { low: end(points.first()), high: end(points.last()) }
    }

    /// The underside of the barrel, ahead of any magazine.
    fn under_barrel(&self, grip: Bar) -> Stretch {
        let grip_place = self.place(grip.ends[1]);
        let nearest = self.ahead_of(grip, 2.2).min(0.7);
        let farthest = (grip_place + 0.72 * (1.0 - grip_place)).max(nearest + 0.1);
        let points: Vec<Vec3> = self.between(nearest, farthest).filter_map(|runs| self.underside(grip, runs)).collect();
        let drop = |point: &Vec3| self.below_bore(point.truncate());
        let usual = median(points.iter().skip(points.len() / 3).map(drop));
        let is_clear = |point: &Vec3| drop(point) < usual + 0.4 * grip.width;
        let level = points.chunk_by(|a, b| is_clear(a) == is_clear(b));
        let clear = level.filter(|run| is_clear(&run[0])).max_by_key(|run| run.len());
        let stretch = self.level_through(clear.unwrap_or_default());
        let start = clear.and_then(<[Vec3]>::first).map_or(nearest, |point| self.place(point.truncate()));
        let stretch = self.handguard(grip, nearest, start).unwrap_or(stretch);
        stretch.part(margin(grip, stretch), 1.0)
    }

    /// The shallow part of the stock that ends between two places, if there is only bare barrel beyond them.
    fn handguard(&self, grip: Bar, from: f32, to: f32) -> Option<Stretch> {
        let beyond = median(self.between(to, to + 0.1).map(span));
        let is_guard = |runs: &[Run]| {
            let drop = self.underside(grip, runs).map(|point| self.below_bore(point.truncate()));
            span(runs) > CLOTHED * beyond && drop.is_some_and(|drop| drop < DEEPEST_HANDGUARD * grip.width)
        };
        let columns: Vec<&[Run]> = self.between(from, to).collect();
        let guard = columns.rsplit(|runs| !is_guard(runs)).find(|part| !part.is_empty())?;
        let points: Vec<Vec3> = guard.iter().filter_map(|runs| self.underside(grip, runs)).collect();
        let stretch = self.level_through(&points);
        (beyond < grip.width && stretch.length() > SHORTEST_HANDGUARD * grip.width).then_some(stretch)
    }

    /// A sleeve under the barrel, with bare barrel between it and the receiver. A silencer stands out above as well.
    fn pump(&self, grip: Bar) -> Option<Stretch> {
        let thickness = |runs: &[Run]| runs.iter().map(|run| run.thickness).fold(0.0, f32::max);
        let [nearest, last_bare] = BARE.map(|depths| self.ahead_of(grip, depths));
        let bare = self.between(nearest, last_bare).map(thickness).reduce(f32::min)?;
        let is_swollen = |runs: &[Run]| thickness(runs) > SWOLLEN * bare;
        let columns: Vec<&[Run]> = self.between(nearest, self.ahead_of(grip, FARTHEST_PUMP)).collect();
        let mut parts = columns.chunk_by(|a, b| is_swollen(a) == is_swollen(b)).skip_while(|part| is_swollen(part[0]));
        let [barrel, sleeve] = [parts.next()?, parts.next()?];

        // In depths of the grip: how far a part reaches down from the bore, or up.
        let reach = |part: &[&[Run]], downwards: f32| {
            let of_run = |run: &Run| self.below_bore(run.centre.truncate()) * downwards + run.width / 2.0;
            median(part.iter().filter_map(|runs| runs.iter().map(of_run).reduce(f32::max))) / grip.width
        };
        let [hanging, standing] = [1.0, -1.0].map(|downwards| reach(sleeve, downwards) - reach(barrel, downwards));
        let points: Vec<Vec3> = sleeve.iter().filter_map(|runs| self.underside(grip, runs)).collect();
        let stretch = self.level_through(&points);
        let is_pump = stretch.length() > SHORTEST_PUMP * grip.width
            && (HANGING[0]..HANGING[1]).contains(&hanging)
            && standing < hanging / 2.0;
        let margin = margin(grip, stretch);
        is_pump.then(|| stretch.part(margin, 1.0 - margin / 2.0))
    }
}

/// The share of a stretch that half a hand covers.
fn margin(grip: Bar, stretch: Stretch) -> f32 {
    (HALF_A_HAND * grip.width / stretch.length().max(1e-6)).min(0.5)
}
