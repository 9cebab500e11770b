//! Putting a body into a weapon's stance, one frame at a time. The solver then only has to make small corrections.

use glam::{Quat, Vec3, vec3};

use super::cue::Cue;
use super::rigid::{Rider, Rigid, bearing_of, facing, yaw_of};
use super::room::Room;
use super::stance::Situation;
use super::still::Still;
use super::weapon::Weapon;
use crate::anim::Pose;
use crate::anim::ik::Posing;
use crate::base::math::{Stretch, arc, fade};
use crate::body::posture::Physique;
use crate::body::solver::{Arm, Dodge, Elbow, Slide};
use crate::props::shape::Armament;

/// In arms: a free hand this near to a gun goes wherever that is moved, and from the second on it stays.
const NEAR_THE_GUN: [f32; 2] = [0.45, 0.9];
/// In arms: a hand this near to the arrow's line keeps its own turn and elbow, and from the second on it gets an archer's.
const ON_THE_ARROW: [f32; 2] = [0.12, 0.3];
const MOST_TURN_TO_HOLSTER: f32 = 60.0_f32.to_radians();
/// A stance takes over the arm by this weight. Below it the arm is eased, since it may never be quite straight.
const TAKING_OVER: f32 = 0.2;

/// How a frame came out, for the solver to keep.
#[derive(Clone, Copy)]
pub(super) struct Posed {
    pub frame: Rigid,
    /// The way that the upper arm of its own hand points.
    pub upper_arm: Vec3,
    /// How far the free hand goes with the weapon.
    pub nearness: f32,
    /// Where on the weapon the off hand holds on.
    pub second_place: Vec3,
}

pub(super) struct Poser<'a> {
    pub body: &'a Physique,
    pub weapon: &'a Weapon,
    pub cue: &'a Cue,
    pub target: Option<Vec3>,
    /// Whether the other hand has a prop of its own.
    pub is_other_hand_full: bool,
    /// The pose from which an arm goes to carry the weapon. From a frame's own, one that is flung overhead would come
    /// down by the front in one frame and by the back in the next.
    pub calmest: &'a Pose,
}

impl Poser<'_> {
    fn other_wrist(&self) -> Rider {
        Rider::wrist(self.body, self.weapon.side.other())
    }

    pub(super) fn nearness(&self, still: &Still) -> f32 {
        let Self { body, weapon, .. } = *self;
        if !weapon.is(Armament::Gun) || self.is_other_hand_full {
            return 0.0;
        }
        let [gun, hand] = [weapon.frame, self.other_wrist()].map(|rider| rider.in_world(body, &still.world).place);
        // A hand that hangs beside the gun's has nothing to do with it.
        let is_handling =
            if self.cue.authored == Vec3::ZERO && self.cue.at_target * self.cue.placed == 1.0 { 0.0 } else { 1.0 };
        is_handling * fade(gun.distance(hand) / body.arm_length, NEAR_THE_GUN[0], NEAR_THE_GUN[1])
    }

    /// Brings the weapon to its stance, and the other hand to the weapon.
    pub fn move_arms(&self, still: &mut Still, dodge: Dodge) -> Posed {
        let Self { body, weapon, cue, target, .. } = *self;
        let mut nearness = self.nearness(still);
        let before = weapon.frame.in_world(body, &still.world);
        let mut frame = before;
        if cue.posed() > 0.0 {
            let stance = Situation { body, weapon, still, cue, target }.stance();
            let elbow =
                Elbow { pole: stance.elbow, share: cue.carrying * (1.0 - cue.raised) + cue.raised * cue.placed };
            self.put(still, weapon.arm, weapon.frame, (&fixed(stance.frame), elbow), cue.posed() / TAKING_OVER);
            frame = Rigid { turn: stance.frame.turn, ..weapon.frame.in_world(body, &still.world) };
        }
        if cue.twist() > 0.0 {
            frame.turn *= cue.flourish * Quat::from_rotation_z(cue.roll);
            let elbow = Elbow { pole: Vec3::NEG_Y, share: 0.0 };
            self.put(still, weapon.arm, weapon.frame, (&fixed(frame), elbow), cue.twist() / TAKING_OVER);
        }
        if let Some(holster) = cue.holster.filter(|_| cue.nearing > 0.0) {
            frame = frame.lerp(at_holster(frame, holster.in_world(body, &still.world)), cue.nearing);
            let elbow = Elbow { pole: still.chest(body) * vec3(0.5 * weapon.side.sign(), -1.0, 0.5), share: 0.0 };
            self.put(still, weapon.arm, weapon.frame, (&fixed(frame), elbow), cue.nearing / TAKING_OVER);
        }
        if dodge != Dodge::default() {
            frame.turn = (still.dodge(body, weapon.side, dodge) * frame.turn).slerp(frame.turn, cue.raised);
        }

        let now = weapon.frame.in_world(body, &still.world);
        self.lay_cheek(still, now);
        let other_side = weapon.side.other();
        let hanging = Quat::from_rotation_y(yaw_of(still.chest(body))) * vec3(0.45 * other_side.sign(), -1.0, -0.1);
        let hanging = Elbow { pole: hanging, share: 0.0 };
        if nearness * cue.posed() > 0.0 && cue.off_hand < 1.0 {
            let wrist = self.other_wrist().in_world(body, &still.world);
            let slide = fixed(wrist.lerp(now * before.inverse() * wrist, nearness));
            let arm = Arm::new(body.asset(), body.arm(other_side));
            if arm.is_some() {
                self.put(still, arm, self.other_wrist(), (&slide, hanging), nearness * cue.posed() / TAKING_OVER);
            }
        }
        if weapon.is(Armament::Bow) && !self.is_other_hand_full && cue.raised > 0.0 {
            nearness = self.draw_string(still, now).unwrap_or(0.0);
        }
        let mut second_place = Vec3::ZERO;
        if let Some(second) = weapon.second.filter(|_| cue.off_hand > 0.0) {
            let Rigid { place: point, turn: rotation } = now * second.place;
            let stretch = second.stretch.transformed(now.matrix());
            let slide = Slide { point, rotation, stretch, roll: second.roll };
            self.put(
                still,
                Some(second.arm),
                second.palm,
                (&slide, Elbow { share: cue.posed(), ..hanging }),
                cue.off_hand,
            );
            if let Some(hand) = &weapon.supporting_hand {
                hand.curl(body, still, cue.off_hand);
            }
            second_place = second.stretch.nearest(now.inverse().point(second.palm.in_world(body, &still.world).place));
        }
        let upper_arm = body.turn(&still.world, body.arm(weapon.side).upper) * body.upper_arm(weapon.side);
        Posed { frame, upper_arm, nearness, second_place }
    }

    /// Brings the free hand to the arrow's line: as far back as the clip has it, or in a clip that was not made for a
    /// bow a little short of the face. Gives the weight with which it is there.
    fn draw_string(&self, still: &mut Still, bow: Rigid) -> Option<f32> {
        let Self { body, weapon, cue, .. } = *self;
        let side = weapon.side.other();
        let hand = weapon.drawing_hand.as_ref()?;
        let animated = hand.fist.in_world(body, &still.world);
        let own = bow.inverse().point(animated.place);
        let off_line = own.truncate().distance(weapon.tip.truncate()) / body.arm_length;
        let restaged = cue.placed.max(1.0 - fade(off_line, ON_THE_ARROW[0], ON_THE_ARROW[1]));
        let full_draw = Room { body, weapon, still }.longest_draw(bow);
        let on_line = |draw: f32| bow.point(weapon.tip.with_z(draw));
        let weight = cue.raised * if body.is_cramped() { cue.placed } else { cue.drawing.max(cue.placed) };
        let place = on_line(own.z.max(full_draw)).lerp(on_line(full_draw), cue.placed);
        let frame = Rigid { place, turn: animated.turn.slerp(bow.turn, restaged) };
        let elbow = Elbow { pole: facing(bearing_of(bow.heading())) * vec3(side.sign(), 0.3, -1.0), share: restaged };
        if weight > 0.0 {
            self.put(still, Some(hand.arm), hand.fist, (&fixed(frame), elbow), weight);
        }
        hand.curl(body, still, cue.raised * cue.drawing.max(cue.placed) * hand.openness(body, still));
        Some(weight)
    }

    /// Moves an arm until what it carries is on a slide, and keeps a share of that. An arm of one piece only turns.
    fn put(&self, still: &mut Still, arm: Option<Arm>, rider: Rider, (slide, elbow): (&Slide, Elbow), weight: f32) {
        let body = self.body;
        let palm = |posing: &Posing| rider.in_world(body, posing.world);
        still.change(body, |posing| {
            let Some(arm) = arm else {
                let turn = slide.rotation * palm(posing).turn.conjugate();
                return posing.turn(body.arm(self.weapon.side).upper, turn);
            };
            let before: Vec<_> = arm.bones().map(|bone| (bone, posing.pose.rotation(bone))).collect();
            let carrying = elbow.share.min(self.cue.carrying * (1.0 - self.cue.raised));
            if carrying > 0.0 {
                let calm: Vec<_> = arm.bones().map(|bone| (bone, self.calmest.rotation(bone))).collect();
                posing.ease(&calm, 1.0 - carrying);
            }
            arm.take_hold_with(posing, None, elbow, |posing| palm(posing).matrix(), slide);
            if weight < 1.0 {
                posing.ease(&before, weight);
            }
        });
    }
}

/// A weapon in a hand that has gone to its holster. It points the same way as that, but for what a wrist cannot do,
/// and is not rolled to it.
fn at_holster(in_hand: Rigid, holster: Rigid) -> Rigid {
    let turn = arc(in_hand.heading(), holster.heading()).to_scaled_axis().clamp_length_max(MOST_TURN_TO_HOLSTER);
    Rigid { place: holster.place, turn: Quat::from_scaled_axis(turn) * in_hand.turn }
}

fn fixed(frame: Rigid) -> Slide {
    Slide { point: frame.place, rotation: frame.turn, stretch: Stretch::around(frame.place, Vec3::ZERO), roll: 0.0 }
}
