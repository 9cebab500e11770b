//! One thing that `check` or `diff` has to say.

use std::fmt::Display;

use glam::Vec3;
use serde::Serialize;

use crate::base::diagnostic::counted;
use crate::base::redact;
use crate::picture::view::{Evidence, Highlight};
use crate::scene::document::check::{Exception, Rule, Severity};
use crate::scene::{Moment, Scene};

/// What does not apply to a finding is `None`, and null in JSON.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub code: String,
    pub severity: Severity,
    pub clip: Option<String>,
    /// When it is worst, in seconds from the clip's start.
    pub time: Option<f64>,
    /// The same as the animator's frame number.
    pub frame: Option<f64>,
    /// The times of the first and the last frame of the stretch around the worst one.
    pub span: Option<[f64; 2]>,
    #[serde(serialize_with = "redact::serialize")]
    pub subject: String,
    /// The prop in whose file the subject is, if that is not the character's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prop: Option<String>,
    pub metres: Option<f32>,
    pub degrees: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub square_metres: Option<f32>,
    /// Where in the world to look.
    pub place: Option<[f32; 3]>,
    #[serde(serialize_with = "redact::serialize")]
    pub message: String,
    /// The same fault in other clips, worst first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Finding>,
    /// What to evaluate to see it.
    #[serde(skip)]
    pub moment: Moment,
    #[serde(skip)]
    pub evidence: Evidence,
    /// What `code` names, unless this is a difference.
    #[serde(skip)]
    pub(crate) rule: Option<Rule>,
}

impl Finding {
    pub(crate) fn new(code: impl Display, severity: Severity, subject: &str, message: String) -> Self {
        Self {
            code: code.to_string(),
            severity,
            clip: None,
            time: None,
            frame: None,
            span: None,
            subject: subject.to_owned(),
            prop: None,
            metres: None,
            degrees: None,
            square_metres: None,
            place: None,
            message,
            also: Vec::new(),
            moment: Moment::default(),
            evidence: Evidence::None,
            rule: None,
        }
    }

    pub(crate) fn at(self, scene: &Scene, moment: Moment, place: Vec3) -> Self {
        let clip = moment.clip_id().map(|clip| &scene.clips[clip]);
        Self {
            clip: clip.map(|clip| clip.name.clone()),
            time: clip.map(|_| moment.time),
            frame: clip.map(|clip| (clip.frame_at(moment.time) * 100.0).round() / 100.0),
            place: Some(place.to_array()),
            moment,
            ..self
        }
    }

    /// This finding, and then the same fault in other clips.
    pub fn occurrences(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.also)
    }

    /// The message, with the number of other clips that have the fault.
    pub fn summary(&self) -> String {
        match self.also.len() {
            0 => self.message.clone(),
            count => format!("{}; also in {}", self.message, counted(count, "other clip")),
        }
    }

    /// The exception that accepts this finding, in every clip if it is in several.
    pub fn exception(&self) -> Exception {
        let is_of_weights = matches!(self.rule, Some(Rule::StrayWeights | Rule::BleedingWeights | Rule::UnevenWeights));
        let clip = self.clip.clone().filter(|_| self.also.is_empty() && !is_of_weights);
        Exception { code: self.rule, clip, subject: Some(self.subject.clone()) }
    }

    /// What a picture of its moment shows of it.
    pub fn highlight(&self) -> Option<Highlight> {
        Some(Highlight {
            place: self.place?.into(),
            caption: self.message.replace('`', ""),
            evidence: self.evidence.clone(),
        })
    }

    /// Whether it takes several frames to see it.
    pub fn is_about_motion(&self) -> bool {
        let is_changed_clip = self.rule.is_none() && self.severity == Severity::Error && self.time.is_some();
        is_changed_clip || matches!(self.evidence, Evidence::Skid(_) | Evidence::OtherPose(_))
    }

    pub(crate) fn size(&self) -> f32 {
        self.square_metres.or(self.metres).or(self.degrees).unwrap_or(0.0)
    }
}

/// A length in the unit that reads best.
pub(crate) fn length(metres: f32) -> String {
    match metres {
        ..0.01 => format!("{:.1} mm", metres * 1000.0),
        ..1.0 => format!("{:.0} mm", metres * 1000.0),
        _ => format!("{metres:.2} m"),
    }
}

pub(crate) fn vertices(count: usize) -> String {
    if count == 1 { "1 vertex".to_owned() } else { format!("{count} vertices") }
}
