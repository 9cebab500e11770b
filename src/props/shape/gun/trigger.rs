//! What tells a gun's grip from its other pegs: the trigger before it, and the guard around that.

use std::ops::Range;

use glam::Vec2;

use super::bars::Bar;
use super::{Gun, WRIST_RAKE};
use crate::props::shape::features::{Features, mean};
use crate::props::shape::relief::Hole;

/// In widths of a grip: how far below its top a bare trigger is sought.
const SPUR_BELOW: [f32; 3] = [-0.2, 0.1, 0.4];
/// The steps ahead of its middle at which that is done, and how many of them make a width.
const SPUR_AHEAD: Range<u8> = 12..44;
const STEPS_TO_A_WIDTH: f32 = 20.0;
/// In lengths of the gun: pegs that are nearer than the first are one, and those beyond the second are not neighbours.
const SAME_PEG: f32 = 0.08;
const NEXT_PEG: f32 = 0.35;

/// What else might be the grip.
pub(super) struct Peg {
    /// From 0 at the rear to 1 at the muzzle.
    place: f32,
    has_trigger: bool,
}

impl Gun<'_> {
    /// The guard around the trigger: a small opening just ahead of the top of the grip, below the bore.
    pub(super) fn guard(&self, bar: Bar, side: f32) -> Option<&Hole> {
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

    /// The share of a small patch ahead of the grip that is much thinner than the grip, as a trigger is.
    pub(super) fn thin_parts(&self, bar: Bar) -> f32 {
        let centre = bar.ends[1] + self.knuckles(bar) * bar.width;
        let patch = (0..121).map(|n| centre + (Vec2::new((n % 11) as f32, (n / 11) as f32) - 5.0) * 0.12 * bar.width);
        let is_thin = |point| self.view.relief.at(point).is_some_and(|depth| depth.thickness() < 0.55 * bar.thickness);
        mean(patch.map(|point| f32::from(is_thin(point))))
    }

    /// Whether a guard, or a thin spur that hangs beside a bar, is to one side of it.
    fn has_trigger(&self, bar: Bar, side: f32) -> bool {
        let relief = self.view.relief;
        let across = self.knuckles(bar) * side;
        let is_spur = |point: Vec2| {
            relief.at(point).is_some_and(|depth| depth.thickness() < 0.7 * bar.thickness)
                && relief.reach(point, across) + relief.reach(point, -across) < 0.6 * bar.width
                && relief.reach(point, self.up) > 0.2 * bar.width
        };
        let has_spur = |below: f32| {
            let start = bar.ends[1] - bar.direction() * below * bar.width;
            SPUR_AHEAD.into_iter().any(|step| is_spur(start + across * bar.width * f32::from(step) / STEPS_TO_A_WIDTH))
        };
        self.guard(bar, side).is_some() || SPUR_BELOW.into_iter().any(has_spur)
    }

    /// A bar as a peg, if it hangs free under the gun, and is long and stout enough for a hand.
    pub(super) fn peg(&self, bar: Bar) -> Option<Peg> {
        let is_peg = self.rake(bar) < WRIST_RAKE
            && !self.is_at_the_rear(bar)
            && self.below_bore(bar.ends[1]) > 0.0
            && bar.length() > bar.width
            && bar.length() > 0.04 * self.length()
            && bar.hangs_free(self.view.relief);
        is_peg.then(|| Peg { place: self.place(bar.centre()), has_trigger: self.has_trigger(bar, 1.0) })
    }

    /// A butt, a tank and a magazine have another peg near them that has the trigger.
    pub(super) fn add_triggers_and_pegs(&self, bar: Bar, pegs: &[Peg], features: &mut Features) {
        let ahead = |peg: &Peg| peg.place - self.place(bar.centre());
        let triggers = || pegs.iter().filter(|peg| peg.has_trigger).map(ahead);
        features.flag("other_trigger_behind", triggers().any(|ahead| ahead < -SAME_PEG));
        features.flag("other_trigger_ahead", triggers().any(|ahead| ahead > SAME_PEG));
        let [before, after] = [1.0, -1.0].map(|side| self.has_trigger(bar, side));
        features.flag("trigger_ahead", before);
        features.flag("trigger_only_behind", after && !before);
        features.flag("peg_behind", pegs.iter().any(|peg| ahead(peg) < -SAME_PEG));
        features.flag("peg_ahead", pegs.iter().any(|peg| (SAME_PEG..NEXT_PEG).contains(&ahead(peg))));
    }
}
