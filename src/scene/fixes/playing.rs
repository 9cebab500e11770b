//! The stage of the evaluation that applies a clip's fixes.

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::adjustment::{Adjustment, Axes, Fixing, Phase};
use super::curve::{Change, Curve};
use super::fix::{Anchor, Fix};
use super::lists::{Applied, Link};
use crate::anim::ik::Posing;
use crate::asset::NodeId;
use crate::base::math::{nearest_rotation, short_way};
use crate::body::solver::{Control, Handling};
use crate::scene::{ClipId, Frame, Moment, Scene, Staging};

/// How often in a frame a pin is worked out, and how often at most in a clip.
const PIN_SAMPLES_A_FRAME: usize = 4;
const MOST_PIN_SAMPLES: usize = 80_000;

impl Scene {
    /// The axes on which a moment's fixes are written.
    pub(crate) fn fix_axes(&self, moment: Moment) -> Axes {
        let placed = self.placement.matrix3 * self.scale().recip();
        let mirror = if moment.mirror { self.mirror().plane.reflection() } else { Mat3A::IDENTITY };
        // A turn that is taken out of the clip is taken out of its fixes, so that they do the same to the body.
        let removed = moment.clip_id().map_or(0.0, |clip| self.removed_turn(clip, moment.time));
        let upright = self.anatomy().upright_from_model().matrix3;
        Axes(placed * mirror * Mat3A::from_axis_angle(self.anatomy().up, -removed) * upright.transpose())
    }

    /// What a fix that moves this bone does.
    pub(crate) fn control(&self, bone: NodeId) -> Control {
        self.fixes.controls(&self.character).control(bone)
    }

    /// A clip, and the cuts, blends and layers that play it, and so have its fixes.
    pub(crate) fn clips_made_of(&self, source: ClipId) -> Vec<ClipId> {
        let mut family = vec![source];
        for (id, clip) in ClipId::enumerate(&self.clips).skip(source.index() + 1) {
            if Link::all(clip).iter().any(|link| family.contains(&link.source())) {
                family.push(id);
            }
        }
        family
    }

    /// The bone that stands for another in a moment's pose, and the reverse.
    pub(crate) fn as_mirrored(&self, bone: NodeId, moment: Moment) -> NodeId {
        if moment.mirror { self.mirror().partner(bone).unwrap_or(bone) } else { bone }
    }

    #[inline]
    pub(in crate::scene) fn apply_fixes(&self, frame: &mut Frame, fixing: Fixing, phase: Phase) {
        if let Some(clip) = frame.moment.clip_id()
            && !(self.fixes.lists[clip].is_empty() && fixing.trials.is_empty())
        {
            self.adjust(frame, clip, fixing, phase);
        }
    }

    fn adjust(&self, frame: &mut Frame, clip: ClipId, fixing: Fixing, phase: Phase) {
        let Frame { moment, pose, world, scratch, .. } = frame;
        let moment = *moment;
        let time = moment.time.clamp(0.0, self.clips[clip].duration);
        let hands = self.two_hands(moment);
        if hands.is_none() && phase != Phase::Body {
            return;
        }
        let is_due = |bone: NodeId| hands.map_or(Phase::Body, |hands| hands.phase_of(self.asset(), bone)) == phase;
        let wrists = hands.filter(|_| phase != Phase::OffArm).and_then(|hands| hands.wrists(self, moment));
        let before = wrists.map(|wrists| wrists.map(|wrist| world.nodes[wrist]));
        let is_wanted = |applied: &&Applied| !(fixing.leaves_out_pins && applied.fix.pin.is_some());
        let adjustment = |applied: &Applied| Adjustment {
            bone: applied.fix.bone,
            change: self.change_along(applied, &applied.route, clip, time),
            is_of_whole_body: applied.fix.is_of_whole_body,
        };
        let own = self.fixes.lists[clip].iter().filter(is_wanted).filter(|applied| is_due(applied.fix.bone));
        let trials = fixing.trials.iter().copied().filter(|trial| is_due(trial.bone));
        let mut handling = Handling {
            controls: self.fixes.controls(&self.character),
            posing: Posing { asset: self.asset(), pose, world },
            before: &mut scratch.world.nodes,
        };
        let mut axes = None;
        for Adjustment { bone, change, is_of_whole_body } in own.map(adjustment).chain(trials) {
            if change.shift == Vec3::ZERO && change.turn == Vec3::ZERO {
                continue;
            }
            let change = axes.get_or_insert_with(|| self.fix_axes(moment)).to_world(change);
            let bone = self.as_mirrored(bone, moment);
            if is_of_whole_body {
                handling.displace(bone, change.shift, change.rotation());
            } else {
                handling.adjust(bone, change.shift, change.rotation());
            }
        }
        if let (Some(hands), Some(wrists), Some(before)) = (hands, wrists, before) {
            hands.keep_together(&mut handling, wrists, before);
        }
    }

    /// What a fix does at a time of a clip, from which `route` leads to the clip that the fix names.
    fn change_along(&self, applied: &Applied, route: &[Link], id: ClipId, time: f64) -> Change {
        let clip = &self.clips[id];
        let Some((&link, rest)) = route.split_first() else { return self.own_change(applied, id, time) };
        let source = &self.clips[link.source()];
        let at = |time: f64| self.change_along(applied, rest, link.source(), time.clamp(0.0, source.duration));
        match (link, clip.blend()) {
            (Link::Take(_), _) => {
                let at = |time: f64| at(source.time_of(clip.frame_at(time)));
                let closing = clip.closing_share(time);
                let seam = if closing > 0.0 { (at(0.0) - at(clip.duration)) * closing } else { Change::NONE };
                (at(time) + seam).turned(Quat::from_rotation_y(clip.heading(&self.clips)))
            }
            (Link::Base(_), Some(blend)) => {
                at(blend.base_time(&self.clips, time)) * blend.shares(&self.clips, applied.fix.bone, time)[0]
            }
            (Link::Second(_), Some(blend)) => {
                let neutral = if blend.is_additive() { at(0.0) } else { Change::NONE };
                (at(time - blend.start) - neutral) * blend.shares(&self.clips, applied.fix.bone, time)[1]
            }
            _ => at(source.repeated(time)),
        }
    }

    fn own_change(&self, applied: &Applied, id: ClipId, time: f64) -> Change {
        let clip = &self.clips[id];
        let frame = clip.frame_at(time);
        let keyed = applied.fix.at(clip, frame);
        match applied.fix.pin.filter(|_| keyed.hold > 0.0) {
            Some(anchor) => {
                let pinning = applied.pinning.get_or_init(|| self.pinning(&applied.fix, anchor, id));
                (pinning.at(frame) * keyed.hold.min(1.0)).then(keyed)
            }
            None => keyed,
        }
    }

    /// The changes that keep a bone where it is on its anchor when the pin takes hold.
    fn pinning(&self, fix: &Fix, anchor: Anchor, id: ClipId) -> Curve {
        if let Anchor::Footprints(leg) = anchor {
            return self.stepping(leg, id);
        }
        let clip = &self.clips[id];
        let start = Moment::during(id, 0.0);
        let floor_velocity = if self.travels(id) { Vec3::ZERO } else { self.treadmill(start) };
        let rigid = |matrix: Affine3A| {
            let rotation = nearest_rotation(matrix.matrix3).unwrap_or_default();
            Affine3A::from_rotation_translation(rotation, matrix.translation.into())
        };
        let mut frame = Frame::default();
        // The anchor and the bone, with the clip's other fixes.
        let mut places = |time: f64| {
            let staging = Staging { fixing: Fixing { trials: &[], leaves_out_pins: true }, ..Staging::default() };
            self.evaluate_staged(start.at(time), staging, &mut frame, |_, _| {});
            let anchor = match anchor {
                Anchor::Floor | Anchor::Footprints(_) => Affine3A::from_translation(floor_velocity * time as f32),
                Anchor::Bone(bone) => frame.nodes()[bone],
                Anchor::Prop(prop) => frame.props[prop].world,
            };
            [anchor, frame.nodes()[fix.bone]].map(rigid)
        };
        let [anchor, bone] = places(fix.pinned_at.map_or(0.0, |frame| clip.time_of(frame).min(clip.duration)));
        let anchor_from_bone = anchor.inverse() * bone;

        let steps = (clip.steps() * PIN_SAMPLES_A_FRAME).clamp(1, MOST_PIN_SAMPLES);
        let step = clip.duration / steps as f64;
        let holds = |time: f64| fix.at(clip, clip.frame_at(time)).hold > 0.0;
        let mut keys = Vec::new();
        for time in (0..=steps).map(|count| count as f64 * step) {
            let is_new = keys.last().is_none_or(|&(last, _)| last < clip.frame_at(time));
            if is_new && [time - step, time, time + step].into_iter().any(holds) {
                let [anchor, bone] = places(time);
                let wanted = anchor * anchor_from_bone;
                let turn = short_way(Quat::from_mat3a(&(wanted.matrix3 * bone.matrix3.transpose())));
                let change = Change { shift: (wanted.translation - bone.translation).into(), turn, hold: 0.0 };
                keys.push((clip.frame_at(time), self.fix_axes(start.at(time)).to_own(change)));
            }
        }
        Curve::new(keys)
    }

    /// How many metres a unit of the model has.
    pub(crate) fn scale(&self) -> f32 {
        self.placement.matrix3.x_axis.length()
    }
}
