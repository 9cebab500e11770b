//! The features of a gun's outline, and of each bar that might be its grip.

use glam::Vec2;

use super::bars::Bar;
use super::trigger::Peg;
use super::{Gun, LONGEST_PISTOL, WRIST_RAKE, span, stoutest};
use crate::props::shape::features::{Features, largest, mean, median};
use crate::props::shape::relief::{Hole, Run};

impl Gun<'_> {
    /// How far it stands out to both sides between two places, in lengths.
    fn spread(&self, from: f32, to: f32) -> f32 {
        let plane = median(self.between(0.0, 0.3).flatten().map(|run| run.centre.z));
        let both_sides = |run: &Run| run.thickness - 2.0 * (run.centre.z - plane).abs();
        largest(self.between(from, to).flatten().map(both_sides)) / self.length()
    }

    /// Whether its front half stands out to both sides, as a crossbow's does, or a bipod, or a pickaxe.
    pub(super) fn has_prod(&self) -> bool {
        self.spread(0.45, 1.0) > (2.0 * self.spread(0.0, 0.25)).max(0.3)
    }

    /// How thick its barrel is for its height.
    pub(super) fn roundness(&self) -> f32 {
        median(self.between(0.6, 0.95).filter_map(stoutest).map(|run| run.thickness / run.width))
    }

    /// This spares the search for bars on what is clearly a blade, a club, a plate or a pot.
    pub(super) fn may_be_firearm(&self, unevenness: f32) -> bool {
        let size = self.view.relief.size;
        let is_plate = self.view.area > 0.85 * size.x * size.y && size.y > 0.6 * size.x;
        unevenness > 0.04 && self.roundness() > 0.15 && size.z < 0.7 * size.x && !is_plate
    }

    pub(super) fn may_be_grip(&self, bar: Bar) -> bool {
        (-35.0..110.0).contains(&self.rake(bar))
            && self.place(bar.ends[1]) < 0.8
            && (1.8..50.0).contains(&(self.length() / bar.width))
            && (0.15..3.0).contains(&(bar.thickness / bar.width))
            && bar.length() < 7.0 * bar.width
            && (self.below_bore(bar.ends[0]) > -0.8 * bar.width
                || self.rake(bar) < WRIST_RAKE && self.is_at_the_rear(bar))
    }

    /// How stout its body is.
    pub(super) fn bulk(&self) -> f32 {
        median(self.between(0.15, 0.65).filter_map(stoutest).map(|run| (run.width * run.thickness).sqrt()))
    }

    /// How unlike its top and bottom are, from 0 to 1.
    pub(super) fn unevenness(&self) -> f32 {
        let relief = self.view.relief;
        let about = |origin: Vec2, normal: Vec2| {
            let reflected = |point: Vec2| origin + (point - origin).reflect(normal);
            mean(relief.filled().step_by(3).map(|(point, _)| f32::from(relief.at(reflected(point)).is_none())))
        };
        let principal = relief.frame.row(0).truncate().normalize_or(Vec2::X);
        about(self.muzzle, Vec2::Y).min(about(Vec2::ZERO, principal.perp()))
    }

    /// Of the gun as it lies, wherever its grip is.
    pub(super) fn outline(&self, unevenness: f32) -> Features {
        let size = self.view.relief.size;
        let top = self.view.relief.min.y + if self.up.y > 0.0 { size.y } else { 0.0 };
        let muzzle_height = mean(self.between(0.9, 1.0).map(span));
        let mut features = Features::of("gun");
        features.ratio("rear_over_muzzle", largest(self.between(0.0, 0.2).map(span)) / muzzle_height);
        // A rocket's head is pointed, and a launcher's rear flares.
        let height = |from: f32, to: f32| median(self.between(from, to).map(span));
        features.ratio("flare_of_rear", height(0.0, 0.03) / height(0.08, 0.2));
        features.ratio("flare_of_muzzle", height(0.97, 1.0) / height(0.8, 0.92));
        features.add("above_bore", (top - self.muzzle.y).abs() / size.y);
        features.ratio("barrel_roundness", self.roundness());
        features.add("unevenness", unevenness);
        features.add("lopsidedness", self.view.lopsidedness);
        features.ratio("area", self.view.area / self.length().powi(2));
        features.ratio("height", size.y / self.length());
        features
    }

    /// How far something hangs below a level bar between two places ahead of its front end, all in widths of the bar.
    fn hanging(&self, bar: Bar, from: f32, to: f32) -> f32 {
        let place = |widths: f32| (self.place(bar.ends[1]) + widths * bar.width / self.length()).max(0.0);
        let drop = |run: &Run| (bar.ends[1] - run.centre.truncate()).dot(self.up) + run.width / 2.0;
        largest(self.between(place(from), place(to)).flatten().map(drop)) / bar.width
    }

    /// Adds to the features of the outline.
    pub(super) fn grip(&self, bar: Bar, pegs: &[Peg], outline: &Features) -> Features {
        let relief = self.view.relief;
        let [bottom, top] = bar.ends;
        let guard = self.guard(bar, 1.0);
        let has_guard = guard.is_some();
        let place = self.place(bottom);
        let butt = |measure: fn(&Run) -> f32| median(self.between(0.02, 0.1).filter_map(stoutest).map(measure));
        let behind = mean(self.between((place - 2.0 * bar.width / self.length()).max(0.0), place).map(span));

        let mut features = outline.clone();
        features.add("rake", self.rake(bar));
        features.add("place", self.place(top));
        // What is as short as a pistol has its grip well back.
        features.flag("is_short_and_forward", self.length() < LONGEST_PISTOL * bar.width && self.place(top) > 0.55);
        features.ratio("length_in_depths", self.length() / bar.width);
        features.ratio("slenderness", bar.length() / bar.width);
        features.ratio("stoutness", bar.thickness / bar.width);
        features.add("top_below_bore", self.below_bore(top) / bar.width);
        features.add("bottom_below_bore", self.below_bore(bottom) / bar.width);
        features.ratio("goes_on_below", relief.reach(bottom, -bar.direction()) / bar.width);
        features.ratio("goes_on_above", relief.reach(top, bar.direction()) / bar.width);
        features.ratio("bulk", self.bulk() / bar.width);
        features.ratio("thickness_of_body", self.spread(0.15, 0.65) * self.length() / bar.thickness);
        features.add("off_plane", relief.at(bottom).map_or(0.0, |depth| depth.middle().abs()) / bar.width);
        features.flag("guard_ahead", has_guard);
        // A thumbhole is larger than a guard, and has the guard ahead of it.
        features.add("guard_size", guard.map_or(0.0, |hole| hole.area.sqrt() / bar.width));
        let is_beyond = |hole: &Hole| {
            let ahead = (hole.centre - guard.map_or(top, |guard| guard.centre)).dot(self.forward) / bar.width;
            (0.8..4.5).contains(&ahead) && self.below_bore(hole.centre) > 0.0 && hole.area.sqrt() > 0.15 * bar.width
        };
        features.flag("opening_further_ahead", self.view.holes.iter().any(is_beyond));
        // As a magazine has.
        features.flag("guard_behind", !has_guard && self.guard(bar, -1.0).is_some());
        self.add_triggers_and_pegs(bar, pegs, &mut features);
        features.add("thin_parts_ahead", self.thin_parts(bar));
        features.add("hanging_ahead", self.hanging(bar, 0.0, 1.3));
        features.add("hanging_behind", self.hanging(bar, -2.0, -0.5));
        // A wrist is the whole of the gun just there, and a flat stock widens behind it.
        features.add("share_of_section", bar.width / mean(self.between(place, place + 0.02).map(span)));
        features.ratio("widening_behind", behind / bar.width);
        features.ratio("butt_height", butt(|run| run.width) / bar.width);
        features.ratio("butt_thickness", butt(|run| run.thickness) / bar.thickness);
        features
    }

    /// Adds to the features of a grip.
    pub(super) fn as_crossbow(&self, bar: Bar, grip: &Features) -> Features {
        let size = self.view.relief.size;
        let sort = if self.rake(bar) > WRIST_RAKE { "tiller" } else { "crossbow_grip" };
        let mut features = Features { sort: Some(sort), ..grip.clone() };
        features.ratio("prod", size.z / self.length());
        // A pickaxe has the same plan, but is only as tall as its haft.
        features.ratio("height_over_stock", size.y / median(self.between(0.05, 0.7).map(span)));
        features.ratio("prod_over_grip", size.z / bar.thickness);
        features
    }
}
