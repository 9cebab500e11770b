//! What is wrong in one frame.

use glam::Vec3;

use super::Finding;
use super::rules::found;
use crate::picture::view::Evidence;
use crate::scene::document::check::Rule;
use crate::scene::{Moment, Scene};

/// A fault in one frame.
pub(super) struct Fault {
    pub rule: Rule,
    pub subject: String,
    /// Metres, or degrees for a flip.
    pub size: f32,
    pub place: Vec3,
    pub message: String,
    pub evidence: Evidence,
}

impl Fault {
    pub fn new(rule: Rule, subject: &str, size: f32, place: Vec3, message: String) -> Self {
        Self { rule, subject: subject.to_owned(), size, place, message, evidence: Evidence::None }
    }

    /// `span` is the stretch of time around the moment that has the fault.
    pub fn at(self, scene: &Scene, moment: Moment, span: [f64; 2]) -> Finding {
        let is_angle = self.rule == Rule::BoneFlip;
        Finding {
            metres: (!is_angle).then_some(self.size),
            degrees: is_angle.then_some(self.size),
            span: moment.clip_id().map(|_| span),
            evidence: self.evidence,
            ..found(self.rule, &self.subject, self.message).at(scene, moment, self.place)
        }
    }
}
