//! Clips of the kinds `walk`, `idle`, `swing` and `row`.

use glam::{Quat, Vec3};

use super::planted::PlantedWalk;
use super::reader::Reader;
use super::rig::{LooseFoot, Rig};
use crate::anim::ik::Posing;
use crate::anim::procedural::{BodyPose, BodyState, Figure, LegPose, PaddlePose, stride_length};
use crate::asset::NodeId;
use crate::base::math::nearest_rotation;
use crate::body::anatomy::{Anatomy, Spot, Survey, SurveyedArm};
use crate::scene::document::procedural_keys::{Beats, Kind, Knob};
use crate::scene::document::{self, Document, vector};

const WALKING_SPEED: f64 = 1.2;
/// How many degrees the hips of a planted walk turn each way: on two legs, and on more.
const TWIST: [f64; 2] = [6.0, 2.0];
const SWING_TIME: f64 = 0.8;
const STROKE_TIME: f64 = 2.0;
/// The length of a walk that stands still.
const STANDING_TIME: f64 = 1.0;

#[derive(Debug)]
pub(crate) struct BodyClip {
    kind: Kind,
    pub figure: Figure,
    /// The state at the clip's start.
    state: BodyState,
    pub duration: f64,
    pub(super) speed: f64,
    rig: Rig,
    /// For each arm, the turn that lowers it from a T or an A.
    hangs: Vec<Quat>,
    /// For each arm of a rower, how it holds its paddle.
    holds: Vec<Hold>,
    planting: Option<Planting>,
}

/// What a walk with `plant` has besides.
#[derive(Debug)]
struct Planting {
    walk: PlantedWalk,
    twist: f32,
    /// How far a crouch lowers the body.
    offset: Vec3,
}

/// Working memory for [`BodyClip::apply`].
#[derive(Clone, Debug, Default)]
pub(in crate::scene) struct BodyScratch {
    pose: BodyPose,
    loose_feet: Vec<LooseFoot>,
}

#[derive(Clone, Copy, Debug)]
struct Hold {
    /// The point that is put on the grip.
    palm: Spot,
    /// With a socket: the direction that is laid along the shaft, in the frame of the palm's node.
    axis: Option<Vec3>,
}

impl BodyClip {
    pub(super) fn new(document: &Document, anatomy: &Anatomy, survey: &Survey, reader: &mut Reader) -> Option<Self> {
        let (rig, figure) = Rig::new(anatomy, survey, reader)?;
        let kind = reader.source.kind;
        let state = BodyState::default();
        let mut clip =
            Self { kind, figure, state, duration: 0.0, speed: 0.0, rig, hangs: vec![], holds: vec![], planting: None };
        clip.state.sitting = f32::from(kind == Kind::Row);
        let BodyState { look_yaw, look_pitch, crouching, sitting, .. } = &mut clip.state;
        reader.numbers([(Knob::LookYaw, look_yaw), (Knob::LookPitch, look_pitch)])?;
        reader.numbers([(Knob::Crouch, crouching), (Knob::Sit, sitting)])?;

        // An authored clip has its arms where it wants them.
        let easy = |arm: &SurveyedArm| survey.easy_spread(arm);
        let spread = reader.number_or(Knob::ArmSpread, clip.rig.arms.first().map_or(0.0, easy).into())? as f32;
        let hang = |arm: &SurveyedArm| match (reader.source.arm_spread, &reader.source.base) {
            (Some(_), _) => survey.hang(arm, spread),
            (None, None) => survey.hang(arm, easy(arm)),
            (None, Some(_)) => Quat::IDENTITY,
        };
        clip.hangs = clip.rig.arms.iter().map(hang).collect();

        clip.duration = match kind {
            Kind::Walk => {
                let duration = clip.read_walk(reader)?;
                clip.read_planting(anatomy, survey, reader)?.unwrap_or(duration)
            }
            Kind::Swing => clip.read_swing(reader)?,
            Kind::Row => clip.read_row(document, survey, reader)?,
            Kind::Idle | Kind::Hand | Kind::Range => {
                reader.number_or(Knob::Duration, clip.figure.breath_time.into())?
            }
        };
        // Only an idle clip is long enough for a whole breath, and part of one would not loop.
        clip.figure.breath_time = if kind == Kind::Idle { clip.duration as f32 } else { 0.0 };
        Some(clip)
    }

    fn read_walk(&mut self, reader: &mut Reader) -> Option<f64> {
        if self.rig.legs.is_empty() && reader.source.legs.is_none() {
            return reader.refuse("kind", "no legs were found", "name them: legs = [{ bone = \"NAME\", phase = 1 }]");
        }
        let gap = self.rig.foot_gap(&self.figure);
        let figure = &mut self.figure;
        if figure.leg_length <= 0.0 && reader.source.leg_length.is_none() {
            return reader.refuse("legs", "the legs' length could not be measured", "give `leg_length`");
        }
        let longest = figure.legs.iter().map(|leg| leg.hip.y).fold(0.0, f32::max);
        let (speed, stride) = reader.pace(WALKING_SPEED, &mut figure.leg_length, &mut figure.gait)?;
        reader.numbers([(Knob::MaxLegSwing, &mut figure.gait.max_leg_swing)])?;
        if gap.is_some() || reader.source.foot_gap.is_some() {
            // It is the real legs that must not meet, whatever length the stride is worked out from.
            let gap = reader.number_or(Knob::FootGap, gap.unwrap_or(0.0).into())? as f32;
            figure.gait.foot_gap = Some(if longest > 0.0 { gap * figure.leg_length / longest } else { gap });
        }
        reader.numbers([(Knob::ArmSwing, &mut figure.arm_swing), (Knob::KneeBend, &mut figure.knee_bend)])?;
        reader.numbers([(Knob::Bob, &mut figure.bob), (Knob::Sway, &mut figure.sway)])?;
        (self.speed, self.state.speed) = (speed, speed as f32);
        Some(stride.unwrap_or(STANDING_TIME))
    }

    pub(in crate::scene) fn is_planted(&self) -> bool {
        self.planting.is_some()
    }

    /// Gives the seconds of a stride if the walk is planted. One that stands or sits has nothing to plant.
    fn read_planting(&mut self, anatomy: &Anatomy, survey: &Survey, reader: &mut Reader) -> Option<Option<f64>> {
        let source = reader.source;
        let legs = self.rig.legs.len();
        let in_four_beats = source.beats == Some(Beats::Four);
        if in_four_beats && (!source.plant || legs != 4) {
            return reader.refuse(
                "beats",
                "four beats need four planted legs",
                "set `plant = true`, and name four `legs`",
            );
        }
        if !source.plant {
            return Some(None);
        }
        let twist = reader.number_or(Knob::Twist, TWIST[usize::from(legs > 2)])? as f32;
        let lift = reader.number_or(Knob::Lift, 1.0)? as f32;
        if self.speed == 0.0 || self.state.sitting > 0.0 {
            return Some(None);
        }
        let walk = PlantedWalk::new(anatomy, survey, &self.rig, &self.figure, self.state.speed, in_four_beats, lift);
        let Some(walk) = walk else {
            return reader.refuse("plant", "feet can be planted only by legs that have knees", "remove `plant`");
        };
        let offset = self.figure.animate_body(&BodyState { speed: 0.0, ..self.state }, 0.0).offset;
        self.duration = f64::from(walk.stride) / self.speed;
        // The body over the legs is the same in every stride, so how far it has to sink is worked out once.
        self.planting = Some(Planting { walk, twist, offset });
        let bodies = PlantedWalk::cycles().map(|cycle| {
            let mut pose = survey.standing.clone();
            let mut world = survey.world.clone();
            let mut posing = Posing { asset: survey.asset, pose: &mut pose, world: &mut world };
            self.pose_body(&mut posing, f64::from(cycle) * self.duration, &mut BodyScratch::default());
            world
        });
        let bodies: Vec<_> = bodies.collect();
        self.planting.as_mut()?.walk.measure(&bodies);
        Some(Some(self.duration))
    }

    fn read_swing(&mut self, reader: &mut Reader) -> Option<f64> {
        if self.rig.arms.is_empty() && self.rig.head.is_none() {
            return reader.refuse("kind", "no arm or head was found to swing", "name one: arms = [\"NAME\"]");
        }
        let duration = reader.number_or(Knob::Duration, SWING_TIME)?;
        reader.swing(&mut self.figure.swing)?;
        reader.numbers([(Knob::SwingAngle, &mut self.figure.swing_angle)])?;
        Some(duration)
    }

    fn read_row(&mut self, document: &Document, survey: &Survey, reader: &mut Reader) -> Option<f64> {
        let Some(mut paddle) = self.figure.fitted_paddle(self.state.sitting) else {
            return reader.refuse("kind", "no arms were found to row with", "name them: arms = [\"LEFT\", \"RIGHT\"]");
        };
        self.duration = reader.number_or(Knob::Duration, STROKE_TIME)?;
        paddle.oarlock = reader.source.oarlock.map(vector).map_or(paddle.oarlock, |lock| lock.with_x(-lock.x.abs()));
        reader.numbers([(Knob::Inboard, &mut paddle.inboard), (Knob::PaddleSweep, &mut paddle.sweep)])?;
        reader.numbers([(Knob::PaddleTilt, &mut paddle.tilt), (Knob::PaddleDip, &mut paddle.dip)])?;
        (self.figure.paddle, self.state.rowing) = (Some(paddle), 1.0);

        // A socket's Y axis is laid along the shaft, whichever way round bends the wrist less in mid-pull.
        let holds: Vec<Hold> = self.rig.arms.iter().map(|arm| Hold::new(document, survey, arm)).collect();
        self.holds = holds.iter().map(|&hold| Hold { axis: None, ..hold }).collect();
        let mut pose = survey.standing.clone();
        let mut world = survey.world.clone();
        self.apply(
            &mut Posing { asset: survey.asset, pose: &mut pose, world: &mut world },
            self.duration / 4.0,
            &mut BodyScratch::default(),
        );
        for ((hold, found), arm) in self.holds.iter_mut().zip(holds).zip(&self.rig.arms) {
            let agreement = |axis| world.nodes[found.palm.node].transform_vector3(axis).x * arm.side;
            hold.axis = found.axis.map(|axis| axis * agreement(axis).signum());
        }
        Some(self.duration)
    }

    /// The top bones of the legs, in the order of the figure's.
    pub fn hips(&self) -> impl Iterator<Item = NodeId> {
        self.rig.legs.iter().map(|leg| leg.hip)
    }

    pub fn shoulders(&self) -> impl Iterator<Item = NodeId> {
        self.rig.arms.iter().map(|arm| arm.shoulder)
    }

    pub fn head_and_tail(&self) -> [Option<NodeId>; 2] {
        [self.rig.head, self.rig.tail]
    }

    /// What the library gives at a time of the clip.
    pub fn pose(&self, time: f64) -> BodyPose {
        self.figure.animate_body(&self.state_at(time), time)
    }

    /// How far the state has come by a time: the distance walked, or the share of a swing or a stroke.
    pub fn progress(&self, time: f64) -> f64 {
        if self.kind == Kind::Walk { self.speed * time } else { time / self.duration }
    }

    fn state_at(&self, time: f64) -> BodyState {
        let mut state = self.state;
        let progress = self.progress(time) as f32;
        match self.kind {
            // A planted walk has a stride of its own, with which the library's arms have to keep time.
            Kind::Walk if self.planting.is_some() => {
                state.walked = (time / self.duration) as f32 * stride_length(self.figure.leg_length)
            }
            Kind::Walk => state.walked = progress,
            Kind::Swing => state.swing = progress,
            Kind::Row => state.stroke = progress,
            Kind::Idle | Kind::Hand | Kind::Range => {}
        }
        state
    }

    pub(super) fn apply(&self, posing: &mut Posing, time: f64, scratch: &mut BodyScratch) {
        self.pose_body(posing, time, scratch);
        if let Some(planting) = &self.planting {
            planting.walk.apply(posing, &self.rig, (time / self.duration) as f32);
        }
    }

    /// All but the legs of a planted walk.
    fn pose_body(&self, posing: &mut Posing, time: f64, BodyScratch { pose, loose_feet }: &mut BodyScratch) {
        self.figure.animate_body_into(&self.state_at(time), time, pose);
        if let Some(planting) = &self.planting {
            pose.legs.fill(LegPose::default());
            pose.offset = planting.offset;
            // The hip of the leading leg goes forward, the shoulders turn the other way, and the head keeps its aim.
            let left_phase = self.figure.legs.iter().find(|leg| leg.hip.x > 0.0).map_or(1.0, |leg| leg.phase);
            let twist = planting.twist * left_phase * (std::f64::consts::TAU * time / self.duration).sin() as f32;
            pose.body.y -= twist;
            pose.torso.y += 2.0 * twist;
            pose.head.y -= twist;
        }
        for (arm, &hang) in self.rig.arms.iter().zip(&self.hangs).filter(|(_, hang)| **hang != Quat::IDENTITY) {
            posing.turn(arm.shoulder, hang);
        }
        self.rig.apply(posing, pose, self.figure.hips(), loose_feet);
        for (arm, hold) in self.rig.arms.iter().zip(&self.holds) {
            if let Some(paddles) = pose.paddles {
                hold.apply(posing, arm, paddles[arm.place()]);
            }
        }
    }
}

impl Hold {
    /// By the arm's socket, preferring one that has a prop, or else by the middle of the hand.
    fn new(document: &Document, survey: &Survey, arm: &SurveyedArm) -> Self {
        let asset = survey.asset;
        let world = &survey.world;
        let end = arm.elbow.unwrap_or(arm.shoulder);
        let on_arm = |(name, socket): (&String, &document::Socket)| {
            let bone = asset.find_node(&socket.bone).ok().filter(|&bone| asset.is_within(bone, end))?;
            let turn = world.rotation(asset, &survey.standing, bone);
            let offset = vector(socket.translation);
            let offset = if socket.inherit_scale { world.nodes[bone].transform_vector3(offset) } else { turn * offset };
            let palm = Spot::new(world, bone, world.position(bone) + offset);
            let ahead = palm.position(world) + turn * document::rotation(socket.rotation) * Vec3::Y;
            let hold = Self { palm, axis: Some(Spot::new(world, bone, ahead).local - palm.local) };
            Some((document.props.values().any(|prop| prop.socket == *name), hold))
        };
        let sockets = document.sockets.iter().rev().filter_map(on_arm);
        sockets.max_by_key(|&(has_prop, _)| has_prop).map_or(Self { palm: arm.palm, axis: None }, |(_, hold)| hold)
    }

    /// The library aimed a straight, hanging arm. This makes up for how the real one differs.
    fn apply(&self, posing: &mut Posing, arm: &SurveyedArm, PaddlePose { grip, shaft }: PaddlePose) {
        let palm = |posing: &Posing| self.palm.position(posing.world);
        let axis =
            |posing: &Posing| posing.world.nodes[self.palm.node].transform_vector3(self.axis.unwrap_or_default());
        let arc = |from: Vec3, to: Vec3| {
            from.try_normalize().zip(to.try_normalize()).map_or(Quat::IDENTITY, |(a, b)| Quat::from_rotation_arc(a, b))
        };
        let shoulder = posing.world.position(arm.shoulder);
        let pole = Vec3::new(arm.side, -1.0, -0.5);
        match arm.elbow {
            Some(elbow) => posing.reach([arm.shoulder, elbow], palm, grip, pole),
            None => posing.turn(arm.shoulder, arc(palm(posing) - shoulder, grip - shoulder)),
        }
        let hand = arm.hand.filter(|&hand| posing.asset.is_within(self.palm.node, hand));
        match (hand, arm.elbow) {
            _ if self.axis.is_none() => {}
            (Some(hand), Some(elbow)) => {
                let turned = |posing: &Posing| nearest_rotation(posing.world.nodes[hand].matrix3).unwrap_or_default();
                posing.turn(hand, arc(axis(posing), shaft));
                let wanted = turned(posing);
                let wrist = grip + posing.world.position(hand) - palm(posing);
                posing.reach([arm.shoulder, elbow], |posing| posing.world.position(hand), wrist, pole);
                posing.turn(hand, wanted * turned(posing).conjugate());
            }
            // With no wrist, the last bone rolls about its length, which leaves the palm where it is.
            (_, elbow) => {
                let last = elbow.unwrap_or(arm.shoulder);
                let along = (palm(posing) - posing.world.position(last)).normalize_or(Vec3::Z);
                let [from, to] = [axis(posing), shaft].map(|direction| direction.reject_from(along));
                posing.turn(last, Quat::from_axis_angle(along, from.cross(to).dot(along).atan2(from.dot(to))));
            }
        }
    }
}
