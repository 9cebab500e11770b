//! Putting a body into a weapon's stance, one frame at a time. The solver then only has to make small corrections.

use glam::{Quat, Vec2, Vec3, vec3};

use super::cue::Cue;
use super::rigid::{Rider, Rigid, bearing_of, facing, part_of, wrapped, yaw_of};
use super::room::Room;
use super::stance::{Situation, line_of_fire};
use super::still::Still;
use super::weapon::Weapon;
use crate::anim::Pose;
use crate::anim::ik::Posing;
use crate::asset::NodeId;
use crate::base::math::{Stretch, angle_between, arc, fade};
use crate::body::posture::Physique;
use crate::body::solver::{Arm, Dodge, Elbow, Slide};
use crate::props::shape::Armament;

/// How far the spine turns to a target, to the side and up or down. It takes this share of the pitch.
pub(super) const MOST_YAW: f32 = 70.0_f32.to_radians();
const MOST_PITCH: f32 = 35.0_f32.to_radians();
const SPINES_PITCH: f32 = 0.6;
const MOST_NOD: f32 = 40.0_f32.to_radians();
/// One who aims at a target straightens a stoop that is deeper than the first, by up to the second.
const EASY_STOOP: f32 = 30.0_f32.to_radians();
const MOST_STRAIGHTENING: f32 = 25.0_f32.to_radians();
/// In degrees: how far the chest is turned from the line of fire towards the weapon's side.
const BLADED_FOR_LONG_GUN: [f32; 2] = [30.0, 45.0];
/// For a fore-end that is further off than the first share of the arm, it turns up to the second.
const EASY_REACH: f32 = 0.85;
const MOST_BLADED: f32 = 50.0;
const BLADED_FOR_PISTOL: [f32; 2] = [-25.0, 10.0];
const BLADED_FOR_BOW: [f32; 2] = [-75.0, -55.0];
/// An arm of one piece has the gun along it, and so has to point past the chest.
const BLADED_WITHOUT_ELBOW: [f32; 2] = [-20.0, -8.0];
/// In arms: a free hand this near to a gun goes wherever that is moved, and from the second on it stays.
const NEAR_THE_GUN: [f32; 2] = [0.45, 0.9];
/// In arms: a hand this near to the arrow's line keeps its own turn and elbow, and from the second on it gets an archer's.
const ON_THE_ARROW: [f32; 2] = [0.12, 0.3];
/// Fingers whose joints are bent by less than the first on average are open, and from the second on curled.
const OPEN_FINGERS: [f32; 2] = [8.0_f32.to_radians(), 20.0_f32.to_radians()];
const MOST_TURN_TO_HOLSTER: f32 = 60.0_f32.to_radians();
/// A stance takes over the arm by this weight. Below it the arm is eased, since it may never be quite straight.
const TAKING_OVER: f32 = 0.2;

/// How a frame came out, for the solver to keep.
#[derive(Clone, Copy)]
pub(super) struct Posed {
    pub frame: Rigid,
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
    /// Turns the spine, the head and the shoulders to the line of fire. The hips have turned by `about_turn` already.
    pub fn turn_trunk(&self, still: &mut Still, about_turn: f32) {
        let Self { body, weapon, cue, .. } = *self;
        let line = line_of_fire(cue, self.target, still.shoulder(body, weapon.side));
        let own = cue.bearing + Vec2::X * about_turn;
        let wanted = Vec2::new(wrapped(line.x - own.x), line.y - own.y);
        let limit = Vec2::new(1.3 * MOST_YAW, MOST_PITCH);
        let taken = (wanted * Vec2::new(1.0, SPINES_PITCH)).clamp(-limit, limit);
        // A layer has lost the aim that its own clip had, by as much as the hips under it have turned.
        let authored = Quat::from_rotation_y(about_turn) * cue.authored;
        let restored = arc(weapon.frame.in_world(body, &still.world).heading(), authored);
        let to_line = facing(own + taken) * facing(own).conjugate() * restored;
        let blading = Quat::from_rotation_y(self.blading(wrapped(yaw_of(to_line * still.chest(body)) - line.x)));
        let rest = facing(line) * facing(own + taken).conjugate();

        let trunk = &body.anatomy().trunk;
        let carries_a_leg =
            |bone: NodeId| body.anatomy().legs.iter().any(|leg| body.asset().is_within(leg.limb.upper, bone));
        // A trunk of one piece turns as a whole, if the legs do not hang from it.
        let pieces = if trunk.spine.is_empty() { &[body.hips] } else { &trunk.spine[..] };
        let spine: Vec<NodeId> = pieces.iter().copied().filter(|&bone| !carries_a_leg(bone)).collect();
        // A clip that does not aim may stoop, and look anywhere.
        let restaged = cue.at_target * (1.0 - cue.authored.length()).max(0.0);
        let ahead = Quat::from_rotation_y(line.x);
        let stoop = (still.chest(body) * Vec3::Y).dot(Quat::from_rotation_y(own.x) * Vec3::Z).clamp(-1.0, 1.0).asin();
        let straightening = (stoop - EASY_STOOP).clamp(0.0, MOST_STRAIGHTENING) * restaged;
        let of_spine = blading * Quat::from_axis_angle(ahead * Vec3::X, -straightening) * to_line;
        let [of_arms, of_head] =
            if spine.is_empty() { [rest * to_line; 2] } else { [rest, rest * blading.conjugate()] };
        let neck: Vec<NodeId> = trunk.neck.first().into_iter().chain(&trunk.head).copied().collect();
        let under_neck = if spine.is_empty() { Quat::IDENTITY } else { of_spine };
        let look = |&head: &NodeId| arc(under_neck * body.turn(&still.world, head) * Vec3::Z, facing(line) * Vec3::Z);
        let of_head = neck.last().map_or(of_head, |head| of_head.slerp(look(head), restaged));
        let nod = part_of(of_head, (2.0 * MOST_NOD / of_head.to_scaled_axis().length()).min(1.0));
        let takes_both = weapon.is(Armament::Bow) || self.nearness(still) > 0.5;
        let sides = [Some(weapon.side), takes_both.then_some(weapon.side.other())];
        still.change(body, |posing| {
            for (bones, turn) in [(&spine, of_spine), (&neck, nod)] {
                for &bone in bones {
                    posing.turn(bone, part_of(turn, cue.raised / bones.len() as f32));
                }
            }
            for side in sides.into_iter().flatten() {
                posing.turn(body.arm(side).upper, part_of(of_arms, cue.raised));
            }
        });
    }

    /// How much further the chest has to turn for a stance that the clip was not made in.
    fn blading(&self, from_line: f32) -> f32 {
        let weapon = self.weapon;
        let range = match weapon.armament {
            Some(Armament::Bow) => BLADED_FOR_BOW,
            _ if !weapon.has_an_elbow() => BLADED_WITHOUT_ELBOW,
            _ if weapon.is_long_gun() => {
                let to_reach = self.blading_to_reach();
                BLADED_FOR_LONG_GUN.map(|usual| usual.max(to_reach))
            }
            _ => BLADED_FOR_PISTOL,
        };
        let outwards = from_line * weapon.side.sign();
        (outwards.clamp(range[0].to_radians(), range[1].to_radians()) - outwards) * weapon.side.sign() * self.cue.placed
    }

    /// In degrees: how far the chest has to turn for the other arm to reach a shouldered gun's fore-end with some bend.
    fn blading_to_reach(&self) -> f32 {
        let Self { body, weapon, .. } = *self;
        let Some((seating, second)) = weapon.seating.zip(weapon.second) else { return 0.0 };
        let shoulder = body.places[body.arm(weapon.side.other()).upper];
        let across = (seating.on_body.x - shoulder.x).abs();
        let ahead = second.place.place.z - seating.of_gun.z + seating.on_body.z - shoulder.z;
        let reach =
            EASY_REACH * (body.arm_length + body.wrist(weapon.side.other()).distance(second.palm.standing.place));
        let sine = (ahead.powi(2) + across.powi(2) - reach.powi(2)) / (2.0 * ahead * across).max(f32::EPSILON);
        sine.clamp(0.0, 1.0).asin().to_degrees().min(MOST_BLADED)
    }

    fn other_wrist(&self) -> Rider {
        Rider::wrist(self.body, self.weapon.side.other())
    }

    fn nearness(&self, still: &Still) -> f32 {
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
                Elbow { pole: stance.elbow, share: (cue.carrying * (1.0 - cue.raised)).max(cue.raised * cue.placed) };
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
            second_place = second.stretch.nearest(now.inverse().point(second.palm.in_world(body, &still.world).place));
        }
        Posed { frame, nearness, second_place }
    }

    /// Brings the free hand to the arrow's line: as far back as the clip has it, or in a clip that was not made for a
    /// bow a little short of the face. Gives the weight with which it is there.
    fn draw_string(&self, still: &mut Still, bow: Rigid) -> Option<f32> {
        let Self { body, weapon, cue, .. } = *self;
        let side = weapon.side.other();
        let arm = Arm::new(body.asset(), body.arm(side))?;
        let hand = weapon.drawing_hand?;
        let animated = hand.in_world(body, &still.world);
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
            self.put(still, Some(arm), hand, (&fixed(frame), elbow), weight);
        }
        self.hook_fingers(still, cue.raised * cue.drawing.max(cue.placed));
        Some(weight)
    }

    /// Fingers that the clip has curled already stay as they are.
    fn hook_fingers(&self, still: &mut Still, weight: f32) {
        let standing = &self.body.anatomy().standing;
        let bend = |&(bone, _): &(NodeId, Quat)| angle_between(still.pose.rotation(bone), standing.rotation(bone));
        let mean = self.weapon.hook.iter().map(bend).sum::<f32>() / self.weapon.hook.len().max(1) as f32;
        let weight = weight * fade(mean, OPEN_FINGERS[0], OPEN_FINGERS[1]);
        if weight > 0.0 {
            still.change(self.body, |posing| posing.ease(&self.weapon.hook, 1.0 - weight));
        }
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
