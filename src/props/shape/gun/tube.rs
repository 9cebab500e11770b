//! Launchers: a tube that lies on the shoulder, with a grip under it or with none.

use glam::Vec3;

use super::bars::Bar;
use super::{FOREMOST_GRIP, GRIP_DEPTH, Gun, WRIST_RAKE, span, stoutest};
use crate::props::shape::PropShape;
use crate::props::shape::features::{Candidate, Features, largest, mean, median};
use crate::props::shape::relief::Run;

/// In depths of the grip: what goes on further behind it than this is a launcher's tube, however slender.
const LONGEST_STOCK: f32 = 10.0;
/// A tube without a grip is taken to be this long in metres, and is held this far along.
const BARE_LENGTH: f32 = 1.0;
const UNDER_THE_SIGHTS: f32 = 0.6;
/// In depths of a grip: how far a fist reaches down from it.
const FIST: f32 = 1.8;

impl Gun<'_> {
    /// The gun as a tube that has no grip, with the fist under it.
    pub(super) fn as_bare_tube(&self, outline: &Features) -> Option<Candidate> {
        let width = self.length() * GRIP_DEPTH / BARE_LENGTH;
        let girth = median(self.between(0.1, 0.9).filter_map(stoutest).map(|run| run.width));
        let top = self.muzzle - self.forward * self.length() * (1.0 - UNDER_THE_SIGHTS) - self.up * girth / 2.0;
        let bar = Bar { ends: [top - self.up * FIST * width, top], width, thickness: 0.6 * width };
        self.shoulder_rest(bar)?;

        // In girths: how far it stands out from the bore between two places, downwards or upwards.
        let reaches = |from: f32, to: f32, downwards: f32| {
            let reach = move |run: &Run| (self.below_bore(run.centre.truncate()) * downwards + run.width / 2.0) / girth;
            self.between(from, to).map(move |runs| largest(runs.iter().map(reach)))
        };
        let mut features = Features { reader: "bare_tube", ..outline.clone() };
        features.ratio("girth", girth / self.length());
        features.add("hanging", largest(reaches(0.15, 0.9, 1.0)));
        features.ratio("breadth", self.view.relief.size.z / self.view.relief.size.y);
        features.add("hollowed", reaches(0.1, 0.95, 1.0).fold(1.0, f32::min));
        features.add("sights_ahead", largest(reaches(0.5, 0.93, -1.0)));
        features.add("sights_behind", largest(reaches(0.18, 0.42, -1.0)));
        features.ratio("muzzle", mean(self.between(0.97, 1.0).map(span)) / girth);
        Some(Candidate { shape: PropShape { trigger: None, ..self.shape(bar) }, features })
    }

    /// Where a launcher lies on the shoulder: under a round tube that goes on far behind the grip.
    pub(super) fn shoulder_rest(&self, grip: Bar) -> Option<Vec3> {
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
