//! Plays one clip frame by frame, and keeps the worst frame of each fault.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::Vec3;

use super::clipping::{Hold, Solid};
use super::fault::Fault;
use super::feet::{self, Footwork};
use super::finding::length;
use super::jumps::Steps;
use super::meeting::Meeting;
use super::point_cloud::PointCloud;
use super::rules::{floor_threshold, threshold};
use super::stray_weights::Stray;
use super::stretching::Edges;
use super::{Finding, clip_kinds, contacts, loop_pop};
use crate::asset::NodeId;
use crate::body::anatomy::Side;
use crate::body::contacts::Feet;
use crate::scene::document::check::Rule;
use crate::scene::{Frame, Moment, PropId, Reach, Scene};

/// A clip with more frames than this is played in wider steps.
const MOST_FRAMES: usize = 100_000;
/// In seconds: an arm that is in the body for less than this passes through unseen, as in many a fast swing.
pub(crate) const BRIEFEST_CLIPPING: f64 = 0.09;

/// A clip has one finding of a rule for each of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Culprit {
    Body,
    Arm(Side),
    Mesh(NodeId),
    Prop(PropId),
    /// A prop, and another that it meets.
    Pair(PropId),
}

/// The worst frame of one rule and culprit.
struct Worst {
    fault: Fault,
    step: usize,
    /// The unbroken stretches of frames that have the fault.
    stretches: Vec<RangeInclusive<usize>>,
}

#[derive(Default)]
struct Tally(BTreeMap<(Rule, Culprit), Worst>);

impl Tally {
    fn size(&self, rule: Rule, culprit: Culprit) -> f32 {
        self.0.get(&(rule, culprit)).map_or(0.0, |worst| worst.fault.size)
    }

    fn add(&mut self, step: usize, culprit: Culprit, fault: Option<Fault>) {
        let Some(fault) = fault else { return };
        let Some(worst) = self.0.get_mut(&(fault.rule, culprit)) else {
            self.0.insert((fault.rule, culprit), Worst { fault, step, stretches: vec![step..=step] });
            return;
        };
        match worst.stretches.last_mut() {
            Some(stretch) if *stretch.end() + 1 == step => *stretch = *stretch.start()..=step,
            _ => worst.stretches.push(step..=step),
        }
        if fault.size > worst.fault.size {
            worst.fault = fault;
            worst.step = step;
        }
    }

    fn findings(self, scene: &Scene, moment: Moment, times: &[f64]) -> Vec<Finding> {
        let finding = |Worst { fault, step, stretches }| {
            let around = stretches.into_iter().find(|stretch| stretch.contains(&step)).unwrap_or(step..=step);
            fault.at(scene, moment.at(times[step]), [times[*around.start()], times[*around.end()]])
        };
        let lasts = |stretch: &RangeInclusive<usize>| {
            times[*stretch.end()] - times[*stretch.start()] >= BRIEFEST_CLIPPING || *stretch.end() + 1 == times.len()
        };
        let shows = |worst: &Worst| worst.fault.rule != Rule::SelfClipping || worst.stretches.iter().any(lasts);
        self.0.into_values().filter(shows).map(finding).collect()
    }
}

/// What is worked out once for all of a scene's clips.
pub(super) struct Auditor<'a> {
    scene: &'a Scene,
    body: &'a PointCloud,
    feet: Feet,
    edges: Vec<Edges>,
}

impl<'a> Auditor<'a> {
    pub fn new(scene: &'a Scene, body: &'a PointCloud, strays: &[Stray]) -> Self {
        Self { scene, body, feet: feet::skin_of(scene, body), edges: Edges::of_each_mesh(scene, body, strays) }
    }

    pub fn clip(&self, moment: Moment) -> Vec<Finding> {
        let Self { scene, body, .. } = *self;
        let times: Vec<f64> = moment.clip_id().map(|clip| &scene.clips[clip]).map_or(vec![0.0], |clip| {
            let steps = (0..clip.steps()).step_by(clip.steps() / MOST_FRAMES + 1);
            steps.map(|step| clip.time_at_step(step)).chain([clip.duration]).collect()
        });
        let has_floor = scene.anatomy().arms_alone.is_none()
            && !moment.clip_id().is_some_and(|clip| clip_kinds::is_off_the_ground(scene, clip));
        let mut tally = Tally::default();
        let mut steps = Steps::new(scene, body);
        let mut footwork = Footwork::new(scene, body, &self.feet);
        let mut frame = Frame::default();
        for (step, &time) in times.iter().enumerate() {
            scene.evaluate_into(moment.at(time), &mut frame);
            let points = body.points(scene, &frame);
            tally.add(step, Culprit::Body, self.body_below_floor(&points).filter(|_| has_floor));
            for side in Side::BOTH {
                tally.add(
                    step,
                    Culprit::Arm(side),
                    contacts::self_clipping(scene, &frame, side, threshold(scene, body, Rule::SelfClipping)),
                );
            }
            for edges in &self.edges {
                tally.add(step, Culprit::Mesh(edges.mesh_node), edges.stretching(scene, body, &frame, &points));
            }
            for prop in scene.prop_ids().filter(|&prop| frame.props[prop].shown) {
                let culprit = Culprit::Prop(prop);
                tally.add(step, culprit, self.clipping(&frame, &points, prop, tally.size(Rule::PropClipping, culprit)));
                tally.add(step, Culprit::Pair(prop), self.meeting(&frame, prop));
                tally.add(step, culprit, self.gap(&frame, prop));
                tally.add(step, culprit, self.prop_below_floor(&frame, prop).filter(|_| has_floor));
            }
            steps.add(&frame);
            footwork.add(&frame, points);
        }
        let mut findings = tally.findings(scene, moment, &times);
        findings.extend(contacts::missed(scene, moment));
        findings.extend(footwork.slides(moment, &times));
        findings.extend(steps.jumps(moment, &times));
        findings.extend(loop_pop::find(scene, body, moment, &times));
        findings
    }

    fn below_floor(&self, subject: &str, lowest: Vec3, least: f32) -> Option<Fault> {
        let rule = Rule::ThroughFloor;
        let depth = self.body.floor - lowest.y;
        (depth > least && depth.is_finite()).then(|| {
            Fault::new(rule, subject, depth, lowest, format!("`{subject}` goes {} through the floor", length(depth)))
        })
    }

    fn body_below_floor(&self, points: &[Vec3]) -> Option<Fault> {
        let (index, &lowest) = points.iter().enumerate().min_by(|a, b| a.1.y.total_cmp(&b.1.y))?;
        let least = threshold(self.scene, self.body, Rule::ThroughFloor);
        self.below_floor(self.scene.asset().label(self.body.owners[index]), lowest, least)
    }

    fn prop_below_floor(&self, frame: &Frame, prop: PropId) -> Option<Fault> {
        let world = frame.props[prop].world;
        let own = self.scene.props[prop].geometry.parts().framed(&frame.prop_poses[prop]);
        let corners = own.map(|corner| world.transform_point3(corner));
        let lowest = corners.min_by(|a, b| a.y.total_cmp(&b.y))?;
        self.below_floor(&self.scene.props[prop].name, lowest, floor_threshold(self.scene, self.body, prop))
    }

    fn gap(&self, frame: &Frame, prop: PropId) -> Option<Fault> {
        let rule = Rule::OffHandGap;
        let source = &self.scene.props[prop];
        // A hand that is only partly led to the prop is not meant to arrive.
        let Reach { target, gap } =
            frame.props[prop].off_hand.filter(|_| source.off_hand.iter().all(|off| off.weight >= 1.0))?;
        (gap > threshold(self.scene, self.body, rule)).then(|| {
            let message = format!("the off hand stays {} short of `{}`", length(gap), source.name);
            Fault::new(rule, &source.name, gap, target, message)
        })
    }

    fn meeting(&self, frame: &Frame, prop: PropId) -> Option<Fault> {
        let Self { scene, body, .. } = *self;
        let rule = Rule::PropClipping;
        let least = Some(threshold(scene, body, rule)).filter(|least| least.is_finite())?;
        let mut meeting = Meeting::find(scene, frame, prop, least)?;
        // Of two props in two hands, the first is told of.
        if meeting.other < prop && Meeting::find(scene, frame, meeting.other, least).is_some() {
            return None;
        }
        let depth = meeting.depth(least);
        let [name, other] = [prop, meeting.other].map(|prop| &scene.props[prop].name);
        Some(Fault::new(rule, name, depth, meeting.place, format!("`{name}` passes {} into `{other}`", length(depth))))
    }

    /// `worst` is the depth that is known of already.
    fn clipping(&self, frame: &Frame, points: &[Vec3], prop: PropId, worst: f32) -> Option<Fault> {
        let Self { scene, body, .. } = *self;
        let rule = Rule::PropClipping;
        let least = Some(threshold(scene, body, rule)).filter(|least| least.is_finite())?;
        let hold = Hold::new(scene, body, frame, prop);
        let contact = Solid { surface: frame.prop_poses[prop].surface() }.contact(&hold, points, least, worst)?;
        let name = &scene.props[prop].name;
        let bone = scene.asset().label(contact.part.bone);
        let mesh = scene.asset().label(contact.part.mesh_node);
        let part = if bone == mesh { format!("`{bone}`") } else { format!("`{mesh}` at `{bone}`") };
        let message = match contact.is_buried {
            true => format!("`{name}` lies inside {part}, {} deep", length(contact.depth)),
            false => format!("`{name}` passes {} into {part}", length(contact.depth)),
        };
        Some(Fault::new(rule, name, contact.depth, contact.place, message))
    }
}
