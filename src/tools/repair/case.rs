//! One clip under repair, and what a remedy proposes for it.

use glam::{Affine3A, Vec3};

use crate::asset::NodeId;
use crate::base::diagnostic::counted;
use crate::body::timeline::Timeline;
use crate::scene::document::check::Rule;
use crate::scene::document::{Document, Fix, FixKey, FrameNumber, Move};
use crate::scene::fixes::{Adjustment, Axes, Change, Curve, Fixing, bone_key};
use crate::scene::{ClipId, Frame, Moment, PropId, Scene, SceneClip, Staging};
use crate::tools::audit::{self, Finding, PointCloud};

/// Up to so many fixes of a proposal are named in its description, and more are counted.
const MOST_NAMED: usize = 4;

/// Keys for a document.
#[derive(Clone, Debug, Default)]
pub(super) struct Proposal {
    pub fixes: Vec<Fix>,
    /// Over how many frames the loop is closed.
    pub close_loop: Option<f64>,
    /// A prop, and its other offset in this clip.
    pub offset: Option<(String, Move)>,
}

impl Proposal {
    /// `None` if there are none.
    pub fn of(fixes: Vec<Fix>) -> Option<Self> {
        (!fixes.is_empty()).then_some(Self { fixes, ..Self::default() })
    }

    pub fn write(&self, clip: &str, document: &mut Document) {
        document.fixes.extend(self.fixes.iter().cloned());
        if let Some((prop, offset)) = &self.offset
            && let Some(prop) = document.props.get_mut(prop)
        {
            prop.moves.push(offset.clone());
        }
        if let Some(frames) = self.close_loop.map(FrameNumber) {
            match document.clips.get_mut(clip) {
                Some(cut) => cut.close_loop = Some(frames),
                None => document.clean.entry(clip.to_owned()).or_default().close_loop = Some(frames),
            }
        }
    }

    /// Such as "4 keys on `rightHand`".
    pub fn description(&self) -> String {
        let of_fix = |fix: &Fix| {
            let bone = fix.bone.as_ref().map_or("the body".to_owned(), |bone| format!("`{bone}`"));
            match &fix.pin {
                Some(anchor) => format!("a pin of {bone} to its {anchor}"),
                None if fix.bridge => format!("a bridge of {bone}"),
                None => format!("{} on {bone}", counted(fix.keys.len(), "key")),
            }
        };
        let closing = self.close_loop.map(|frames| format!("the loop closed over {frames} frames"));
        let mut parts: Vec<String> = match self.fixes.len() {
            ..=MOST_NAMED => self.fixes.iter().map(of_fix).collect(),
            count if self.fixes.iter().all(|fix| fix.bridge) => vec![format!("{count} bridges")],
            count => vec![format!("{count} fixes")],
        };
        parts.extend(closing);
        parts.extend(self.offset.iter().map(|(prop, _)| format!("a shift of `{prop}` in its hand")));
        parts.join(", ")
    }
}

pub(super) struct Case<'a> {
    pub scene: &'a Scene,
    pub body: &'a PointCloud,
    pub id: ClipId,
    /// Those that are to be cleared.
    pub findings: Vec<&'a Finding>,
    /// Of the frames that `check` looks at. Each is a step.
    pub times: Vec<f64>,
    rounded_times: Vec<f32>,
    is_loop: bool,
    /// A prop, and a shift in its model that it is posed with.
    reseated: Option<(PropId, Vec3)>,
}

impl<'a> Case<'a> {
    pub fn new(scene: &'a Scene, body: &'a PointCloud, id: ClipId, findings: Vec<&'a Finding>) -> Self {
        let times = scene.clips[id].frame_times();
        let rounded_times = times.iter().map(|&time| time as f32).collect();
        let is_loop = times.len() > 2 && audit::loops(scene, id);
        Self { scene, body, id, findings, times, rounded_times, is_loop, reseated: None }
    }

    /// The same clip with a prop shifted in its hand.
    pub fn with_shifted(&self, prop: PropId, shift: Vec3) -> Self {
        Self { reseated: Some((prop, shift)), ..Self::new(self.scene, self.body, self.id, self.findings.clone()) }
    }

    pub fn clip(&self) -> &'a SceneClip {
        &self.scene.clips[self.id]
    }

    pub fn timeline(&self) -> Timeline<'_> {
        Timeline { times: &self.rounded_times, is_loop: self.is_loop }
    }

    pub fn last(&self) -> usize {
        self.times.len() - 1
    }

    /// How many steps some seconds have, and at least one.
    pub fn steps_in(&self, seconds: f64) -> usize {
        ((seconds * self.clip().fps).round() as usize).max(1)
    }

    pub fn moment(&self, step: usize) -> Moment {
        Moment::during(self.id, self.times[step])
    }

    pub fn axes(&self, step: usize) -> Axes {
        self.scene.fix_axes(self.moment(step))
    }

    /// The animator's number of a step.
    pub fn frame_number(&self, step: usize) -> f64 {
        (self.clip().frame_at(self.times[step]) * 1e4).round() / 1e4
    }

    pub fn threshold(&self, rule: Rule) -> f32 {
        audit::threshold(self.scene, self.body, rule)
    }

    /// About how far from a bone the points lie that it moves.
    pub fn reach(&self, bone: NodeId) -> f32 {
        // A rigid mesh's reach is counted as its bone's.
        Some(self.body.reach[bone]).filter(|&reach| reach > 0.0).unwrap_or(self.body.size / 2.0)
    }

    /// Poses a step as it would be with some further fixes.
    pub fn pose(&self, step: usize, trials: &[Adjustment], frame: &mut Frame) {
        let staging = Staging { fixing: Fixing { trials, leaves_out_pins: false }, ..Staging::default() };
        self.scene.evaluate_staged(self.moment(step), staging, frame, |_, _| {});
        if let Some((prop, shift)) = self.reseated {
            frame.props[prop].world *= Affine3A::from_translation(shift);
        }
    }

    /// A fix of this clip.
    pub fn fix(&self, bone: Option<NodeId>, keys: Vec<FixKey>) -> Fix {
        let bone = bone.map(|bone| bone_key(&self.scene.character, bone));
        Fix { clips: vec![self.clip().name.clone()], bone, keys, ..Fix::default() }
    }

    /// The curve through keys at some rising steps.
    pub fn curve(&self, keys: &[(usize, Change)]) -> Curve {
        Curve::new(keys.iter().map(|&(step, change)| (self.frame_number(step), change)))
    }

    /// A fix with keys at some rising steps.
    pub fn keyed(&self, bone: NodeId, keys: &[(usize, Change)]) -> Fix {
        let is_whole = keys[0].0 == 0 && keys[keys.len() - 1].0 == self.last();
        let written = match is_whole && keys.iter().all(|key| key.1 == keys[0].1) {
            true => vec![keys[0].1.as_key(None)],
            false => keys.iter().map(|&(step, change)| change.as_key(Some(self.frame_number(step)))).collect(),
        };
        self.fix(Some(bone), written)
    }

    /// A fix with few keys that stays within `tolerance` metres of a change at each step, which is given in the world.
    /// `None` if they all change nothing.
    pub fn fitted(&self, bone: NodeId, changes: &[Change], tolerance: f32) -> Option<Fix> {
        let own = |(step, &change): (usize, &Change)| self.axes(step).to_own(change);
        let changes: Vec<Change> = changes.iter().enumerate().map(own).collect();
        let is_idle = |step: usize| changes.get(step).is_none_or(|&change| change == Change::NONE);
        let is_edge = |&step: &usize| match is_idle(step) {
            true => !is_idle(step.wrapping_sub(1)) || !is_idle(step + 1),
            false => step == 0 || step == self.last(),
        };
        let mut keys: Vec<(usize, Change)> =
            (0..changes.len()).filter(is_edge).map(|step| (step, changes[step])).collect();
        let reach = self.reach(bone);
        loop {
            let curve = self.curve(&keys);
            let miss = |step: usize| {
                let error = curve.at(self.frame_number(step)) - changes[step];
                error.shift.length() + error.turn.length() * reach
            };
            let worst_between = |pair: &[(usize, Change)]| {
                let worst = (pair[0].0 + 1..pair[1].0).max_by(|&a, &b| miss(a).total_cmp(&miss(b)))?;
                (miss(worst) > tolerance).then(|| (worst, changes[worst]))
            };
            let added: Vec<(usize, Change)> = keys.windows(2).filter_map(worst_between).collect();
            if added.is_empty() {
                return keys.iter().any(|key| key.1 != Change::NONE).then(|| self.keyed(bone, &keys));
            }
            keys.extend(added);
            keys.sort_by_key(|key| key.0);
        }
    }
}
