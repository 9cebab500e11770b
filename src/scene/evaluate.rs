//! The one evaluation that the window and every command use, as a pipeline of stages:
//!
//! source, grips, mirror, wielding, compose, root motion, fixes, constraints, springs, bends, finish.
//!
//! Grips come before the mirror so that they change hands with it. Constraints come after it, so that they are exact
//! on a lopsided rig. Each stage reads the moment from the frame, and changes the frame's pose or world.

use glam::{Quat, Vec3, Vec3A};

use super::attachments::OffHand;
use super::fixes::{Fixing, Phase};
use super::frame::Reach;
use super::{Frame, Moment, Prop, PropId, Scene};
use crate::anim::ik::Posing;
use crate::anim::mirror::bind_pose;
use crate::anim::{Pose, skinning};
use crate::asset::NodeId;

/// The stages that can move a bone, as an observer is told of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Clip,
    Grip,
    Mirror,
    Wield,
    Fix,
    Ik,
    Spring,
}

/// A bone turned by hand, about its own axes, on top of whatever else poses it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bend {
    pub bone: NodeId,
    pub turn: Quat,
}

/// What a viewer adds to a moment, and no scene file saves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Staging<'a> {
    /// Moves the whole character, to its place in a crowd.
    pub shift: Vec3,
    pub bends: &'a [Bend],
    pub fixing: Fixing<'a>,
    /// Leaves the arms as the clip has them, whatever they wield.
    pub is_unwielded: bool,
}

impl Scene {
    /// Poses the scene. The same moment always gives the same frame. A clip that does not exist gives the rest pose.
    pub fn evaluate(&self, moment: Moment) -> Frame {
        let mut frame = Frame::default();
        self.evaluate_into(moment, &mut frame);
        frame
    }

    /// As [`Scene::evaluate`], reusing a frame's memory. What the frame held before makes no difference.
    pub fn evaluate_into(&self, moment: Moment, frame: &mut Frame) {
        self.evaluate_staged(moment, Staging::default(), frame, |_, _| {});
    }

    /// Runs the pipeline, and shows `observe` the pose after each stage that can move a bone.
    pub(crate) fn evaluate_staged(
        &self,
        moment: Moment,
        staging: Staging,
        frame: &mut Frame,
        mut observe: impl FnMut(Stage, &Pose),
    ) {
        frame.moment = Moment { clip: moment.clip.filter(|&clip| clip < self.clips.len()), ..moment };
        self.sample_source(frame);
        observe(Stage::Clip, &frame.pose);
        if !self.document.as_authored {
            self.apply_grips(frame);
        }
        observe(Stage::Grip, &frame.pose);
        self.apply_mirror(frame);
        observe(Stage::Mirror, &frame.pose);
        if !staging.is_unwielded {
            self.apply_wielding(frame);
        }
        observe(Stage::Wield, &frame.pose);
        self.compose(frame, staging.shift);
        self.apply_root_motion(frame);
        if !self.document.as_authored {
            self.apply_fixes(frame, staging.fixing, Phase::Body);
        }
        observe(Stage::Fix, &frame.pose);
        if !self.document.as_authored {
            self.apply_constraints(frame);
            self.apply_fixes(frame, staging.fixing, Phase::ShoulderedArm);
            self.apply_fixes(frame, staging.fixing, Phase::OffArm);
        }
        observe(Stage::Ik, &frame.pose);
        self.apply_springs(frame, staging.fixing);
        observe(Stage::Spring, &frame.pose);
        self.apply_bends(frame, staging.bends);
        self.finish(frame);
    }

    /// The clip's pose, or else the rest or the bind pose, with the morph weights that the scene fixes.
    #[inline]
    pub(super) fn sample_source(&self, frame: &mut Frame) {
        let moment = frame.moment;
        match moment.clip_id() {
            Some(clip) => {
                self.clips[clip].sample(self.asset(), &self.clips, moment.time, &mut frame.pose, &mut frame.scratch);
            }
            None => {
                let bound = if moment.bind_pose { bind_pose(self.asset()) } else { None };
                frame.pose.copy_from(bound.as_ref().unwrap_or(&self.model().rest_pose));
            }
        }
        for link in self.dressed.iter().flat_map(|dressed| &dressed.morph_links) {
            frame.pose.weights[link.follower] = frame.pose.weights[link.leader];
        }
        for morph in &self.morphs {
            frame.pose.weights[morph.place] = morph.weight;
        }
    }

    #[inline]
    pub(super) fn apply_mirror(&self, frame: &mut Frame) {
        if frame.moment.mirror {
            let mut original = frame.scratch.poses.pop().unwrap_or_default();
            original.copy_from(&frame.pose);
            self.mirror().apply(self.asset(), &original, &mut frame.pose);
            frame.scratch.poses.push(original);
        }
    }

    /// From local transforms to world matrices.
    #[inline]
    pub(super) fn compose(&self, frame: &mut Frame, shift: Vec3) {
        let mut root = self.placement;
        root.translation += Vec3A::from(shift - self.travelled(frame.moment, &mut frame.scratch));
        frame.world.compose(self.asset(), &frame.pose, root);
    }

    /// Whatever bends a limb to meet something in the world. Each constraint keeps the pose and the world in step.
    #[inline]
    fn apply_constraints(&self, frame: &mut Frame) {
        let mut posing = Posing { asset: self.asset(), pose: &mut frame.pose, world: &mut frame.world };
        for prop in self.props.iter().filter(|prop| prop.off_hand.as_ref().is_some_and(|off_hand| !off_hand.is_baked)) {
            if let Some((off_hand, weight)) = prop.off_hand_at(frame.moment) {
                self.hold(&mut posing, prop, off_hand, weight, frame.moment);
            }
        }
    }

    /// Bends come last, so that no constraint takes back what the user does.
    #[inline]
    fn apply_bends(&self, frame: &mut Frame, bends: &[Bend]) {
        for bend in bends {
            frame.pose.set_rotation(bend.bone, frame.pose.rotation(bend.bone) * bend.turn);
            frame.world.recompose(self.asset(), &frame.pose, bend.bone);
        }
    }

    /// Derives the palette, the sockets and the props from the frame's pose and world, however those were made.
    #[inline]
    pub(crate) fn finish(&self, frame: &mut Frame) {
        let moment = frame.moment;
        frame.world.skin(self.asset());
        frame.sockets.clear();
        for socket in &self.sockets {
            frame.sockets.push(self.place_socket(socket, &frame.pose, &frame.world, moment.mirror));
        }
        frame.props.clear();
        for (id, prop) in PropId::enumerate(&self.props) {
            let mut placed = self.place_prop(prop, moment, &|socket| frame.sockets[socket]);
            if let Some(swerve) = self.swerve(id, frame) {
                placed.world.translation += Vec3A::from(swerve);
            }
            // A hand that is still on its way, or letting go, is not expected on the prop.
            let holding = self
                .off_hand_at(id, moment)
                .filter(|(off_hand, weight)| *weight == off_hand.weight && !self.document.as_authored);
            placed.off_hand = holding.and_then(|(off_hand, _)| {
                let hand = Vec3::from(frame.sockets[off_hand.socket].world.translation);
                let target = match &off_hand.sliding {
                    Some(sliding) => sliding.nearest(prop, off_hand, &placed, hand),
                    None => placed.world.transform_point3(prop.as_seen(&placed, off_hand.point)),
                };
                let gap = target.distance(hand);
                let has_let_go = gap > super::IN_REACH && off_hand.sliding.is_some_and(|sliding| sliding.lets_go);
                (!has_let_go).then_some(Reach { target, gap })
            });
            frame.props.push(placed);
        }
        self.pose_props(frame);
    }

    /// The props that a second hand holds at a moment, each with the weight of that hold.
    pub(super) fn off_hands(&self, moment: Moment) -> impl Iterator<Item = (&Prop, &OffHand, f32)> {
        PropId::enumerate(&self.props).filter_map(move |(id, prop)| {
            self.off_hand_at(id, moment).map(|(off_hand, weight)| (prop, off_hand, weight))
        })
    }
}

impl Frame {
    /// The world positions of the character's shown meshes, as (node, primitive, positions).
    pub(crate) fn positions<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = (NodeId, usize, Vec<Vec3>)> + 'a {
        skinning::all_positions(scene.asset(), &self.pose, &self.world, |node| !scene.hidden[node])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bend_turns_a_bone_about_its_own_axis_and_carries_what_it_holds() {
        let scene = Scene::open("demo:hero").unwrap();
        let moment = Moment::during(scene.clip_named("bat_swing").unwrap(), 0.4);
        let bone = scene.asset().find_node("forearm.R").unwrap();
        let bend = Bend { bone, turn: Quat::from_rotation_x(0.7) };
        let plain = scene.evaluate(moment);
        let mut bent = Frame::default();
        scene.evaluate_staged(moment, Staging { bends: &[bend], ..Staging::default() }, &mut bent, |_, _| {});

        let own = plain.nodes()[bone];
        let movement = own * glam::Affine3A::from_quat(bend.turn) * own.inverse();
        assert!(bent.prop(0).abs_diff_eq(movement * plain.prop(0), 1e-4));
        for node in scene.asset().node_ids().filter(|&node| !scene.asset().is_within(node, bone)) {
            assert_eq!(bent.nodes()[node], plain.nodes()[node]);
        }
    }
}
