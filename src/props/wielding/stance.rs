//! Where a person has a weapon to aim it, to block with it and to carry it.
//!
//! Offsets are in arms from the shoulder: outwards, up and ahead. Bearings are in degrees: outwards and up.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::cue::Cue;
use super::rigid::{Rigid, bearing_of, facing, part_of, yaw_of};
use super::room::Room;
use super::still::Still;
use super::weapon::{Seating, Weapon};
use crate::base::math::arc;
use crate::body::posture::Physique;
use crate::props::shape::{Armament, Carried, hangs_from_its_grip};

/// Where the grip of a raised weapon is, if the clip does not say.
const PISTOL_AIMED: Vec3 = vec3(-0.22, 0.14, 1.02);
const PISTOL_UNDER_THE_CHIN: Vec3 = vec3(-0.1, -0.6, 0.7);
const LONG_GUN_AIMED: Vec3 = vec3(0.0, -0.3, 0.6);
const AT_THE_HIP: Vec3 = vec3(0.15, -0.5, 0.1);
const BOW_AIMED: Vec3 = vec3(-0.15, 0.15, 1.12);
/// How far the elbow's direction rises for the sine by which the hand on a shouldered gun tips down.
const ELBOW_LIFT: f32 = 0.4;
/// How far a shoulder gives way to a stock.
pub(super) const GIVE: f32 = 0.02;
/// A long gun is carried before the belly, with its muzzle down and to the other side.
const LONG_GUN_CARRIED: Vec3 = vec3(-0.12, -0.42, 0.16);
const LONG_GUN_BEARING: Vec2 = vec2(-52.0, -22.0);
const TOY_GUN_BEARING: Vec2 = vec2(-68.0, 0.0);
/// An arm of one piece carries a long gun or a shield by pointing this way.
const STIFF_ARM_BEARING: Vec2 = vec2(6.0, -18.0);
/// A blade is carried at this angle above the forearm, a little outwards, and no steeper than this.
const BLADE_ABOVE_FOREARM: f32 = 52.0;
const BLADE_OUTWARDS: f32 = 12.0;
const STEEPEST_BLADE: f32 = 50.0;
/// A toy has it beside its belly, and pointing past its head.
const TOY_BLADE_CARRIED: Vec3 = vec3(0.7, -0.5, 0.3);
const TOY_BLADE_BEARING: Vec2 = vec2(12.0, 15.0);
/// An arm with a weight in it swings by this share of what an empty one does.
const SWING: f32 = 0.5;
/// A pole leans forwards by this much.
const POLE_LEAN: f32 = 10.0;
/// In both hands, it goes from beside the hip to before the other shoulder.
const POLE_AT_THE_HIP: Vec3 = vec3(0.05, -0.72, 0.25);
const POLE_BEARING: Vec2 = vec2(-35.0, 30.0);
/// In heights: how far a pole's butt, a blade's point and a muzzle stay off the floor.
pub(super) const OFF_THE_FLOOR: f32 = 0.05;
/// A blocking shield is turned until it is within this of the front.
const FACING: f32 = 15.0_f32.to_radians();
/// The share of the twist of each step that a weapon does not follow, in one hand, and in both on a chest that is steadied itself.
const STEADIED_IN_ONE: f32 = 0.8;
const STEADIED_IN_BOTH: f32 = 0.15;
/// A carried weapon leans by this share of what the chest does.
const LEANING: f32 = 0.4;

/// Where a weapon is to be, and where its arm's elbow then points.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub frame: Rigid,
    pub elbow: Vec3,
}

/// A weapon in one frame, after the trunk has been turned.
pub(super) struct Situation<'a> {
    pub body: &'a Physique,
    pub weapon: &'a Weapon,
    pub still: &'a Still,
    pub cue: &'a Cue,
    pub target: Option<Vec3>,
}

/// The bearing along which a cue aims from a place.
pub(super) fn line_of_fire(cue: &Cue, target: Option<Vec3>, from: Vec3) -> Vec2 {
    let Some(target) = target else { return cue.bearing };
    let turn = bearing_of(target - from) - cue.bearing;
    cue.bearing + turn.with_x(super::rigid::wrapped(turn.x)) * cue.at_target
}

impl Situation<'_> {
    pub fn stance(&self) -> Stance {
        let Self { cue, .. } = *self;
        let animated = self.animated();
        let carried = if cue.carrying > 0.0 { animated.lerp(self.carried(), cue.carrying) } else { animated };
        let raised = match self.weapon.armament {
            _ if cue.raised == 0.0 => carried,
            Some(Armament::Shield) => self.blocking(),
            _ => self.aimed(),
        };
        let elbow = match self.weapon.armament {
            Some(Armament::Shield) => vec3(0.5, -1.0, 0.0),
            Some(Armament::Gun) if self.weapon.is_long_gun() => {
                // A hand that tips down along a straight stock takes its elbow up.
                let lift = ELBOW_LIFT * (-self.weapon.forearm(self.body).y).max(0.0);
                vec3(0.7, -1.0, -0.5).lerp(vec3(0.75, lift - 1.0, 0.0), cue.raised)
            }
            _ => vec3(0.35, -0.6, -1.0).lerp(vec3(0.6, -1.0, 0.0), cue.raised),
        };
        Stance { frame: carried.lerp(raised, cue.raised), elbow: self.heading() * self.sided(elbow) }
    }

    fn animated(&self) -> Rigid {
        self.weapon.frame.in_world(self.body, &self.still.world)
    }

    fn shoulder(&self) -> Vec3 {
        self.still.shoulder(self.body, self.weapon.side)
    }

    /// The way that the chest faces along the floor, without most of the twist of each step.
    fn heading(&self) -> Quat {
        let steadied = if self.weapon.is_long_gun() { STEADIED_IN_BOTH } else { STEADIED_IN_ONE };
        Quat::from_rotation_y(
            yaw_of(self.still.chest(self.body)) + steadied * self.cue.untwist * (1.0 - self.cue.raised),
        )
    }

    /// The heading with a share of the chest's lean.
    fn leaning(&self, share: f32) -> Quat {
        let chest = self.still.chest(self.body);
        self.heading() * part_of(Quat::from_rotation_y(-yaw_of(chest)) * chest, share)
    }

    fn sided(&self, offset: Vec3) -> Vec3 {
        offset.with_x(offset.x * self.weapon.side.sign())
    }

    fn turned(&self, degrees: Vec2) -> Quat {
        facing(vec2(degrees.x * self.weapon.side.sign(), degrees.y).map(f32::to_radians))
    }

    fn aimed(&self) -> Rigid {
        let Self { body, weapon, cue, still, target } = *self;
        let animated = self.animated().place;
        let mut frame = Rigid { place: animated, turn: facing(line_of_fire(cue, target, self.shoulder())) };
        // Each turn moves the gun a little, and so the line from it to the target.
        for _ in 0..if target.is_some() { 3 } else { 1 } {
            let line = facing(line_of_fire(cue, target, frame.point(weapon.breech())));
            let usual = match weapon.seating {
                Some(seating) => {
                    // The shoulder takes the recoil.
                    Weapon::with_point_at(seating.of_gun, self.pocket(seating, line), line).place
                        + line * cue.kick.with_z(cue.kick.z.max(-GIVE * body.arm_length))
                }
                None => self.shoulder() + line * (self.sided(self.usual_grip()) * body.arm_length + cue.kick),
            };
            frame = Rigid { place: animated.lerp(usual, cue.placed), turn: line };
            if !weapon.is_long_gun() || cue.placed > 0.0 {
                frame = Room { body, weapon, still }.made_for(frame);
            }
        }
        let swayed = Rigid { turn: frame.turn * cue.sway, ..frame };
        // A tube that kicks up would dip its rear into the shoulder.
        let is_tube = weapon.seating.is_some_and(|seating| seating.tube.is_some()) && cue.placed > 0.0;
        if is_tube { Room { body, weapon, still }.made_for(swayed) } else { swayed }
    }

    /// Where a gun rests on the body. A tube lies on whatever side of the shoulder is uppermost, also of one who stoops.
    fn pocket(&self, seating: Seating, line: Quat) -> Vec3 {
        let Self { body, weapon, still, .. } = *self;
        let arm = body.arm(weapon.side);
        if seating.tube.is_some() {
            return self.shoulder() + line * (seating.on_body - body.places[arm.upper]);
        }
        let posed = body.solids().world_from_upright(&still.world, arm.girdle.unwrap_or(body.chest()));
        posed.transform_point3(seating.on_body)
    }

    fn usual_grip(&self) -> Vec3 {
        match self.weapon.armament {
            Some(Armament::Bow) => BOW_AIMED,
            _ if self.weapon.is_long_gun() && hangs_from_its_grip(self.weapon.tip) => AT_THE_HIP,
            _ if self.weapon.is_long_gun() => LONG_GUN_AIMED,
            _ if self.body.is_cramped() && self.weapon.has_an_elbow() => PISTOL_UNDER_THE_CHIN,
            _ => PISTOL_AIMED,
        }
    }

    /// How far round from a shield's face its forearm runs: not at all behind a boss, and across it in straps.
    fn forearm_from_face(&self) -> f32 {
        bearing_of(self.weapon.forearm(self.body)).x
    }

    /// Where the grip is when the two parts of the arm point these ways.
    fn grip_with_arm(&self, upper: Vec3, forearm: Vec3) -> Vec3 {
        let Self { body, weapon, .. } = *self;
        let arm = body.arm(weapon.side);
        let elbow = body.elbow(weapon.side);
        let lengths = [body.places[arm.upper], weapon.frame.standing.place].map(|end| end.distance(elbow));
        self.shoulder() + upper.normalize() * lengths[0] + forearm * lengths[1]
    }

    fn blocking(&self) -> Rigid {
        let animated = self.animated();
        let front = Quat::from_rotation_y(self.cue.bearing.x);
        let to_front = arc(animated.heading(), front * Vec3::Z);
        let miss = animated.heading().angle_between(front * Vec3::Z);
        let turned = Rigid { turn: part_of(to_front, (1.0 - FACING / miss).max(0.0)) * animated.turn, ..animated };

        let across = self.forearm_from_face().sin().abs();
        let face = front * self.turned(vec2(20.0 * across - 5.0, 5.0));
        let upper = front * self.sided(vec3(-0.1, -0.75, 0.65).lerp(vec3(0.15, -0.35, 0.9), across));
        let forearm =
            face * Quat::from_rotation_y(self.forearm_from_face()) * self.turned(vec2(-25.0, 25.0) * (1.0 - across));
        let guard = Rigid { place: self.grip_with_arm(upper, forearm * Vec3::Z) + self.cue.kick, turn: face };
        turned.lerp(guard, self.cue.placed)
    }

    fn carried(&self) -> Rigid {
        match self.weapon.carried {
            Carried::Freely => self.animated(),
            Carried::Lowered | Carried::Upright if self.body.is_cramped() => self.held_out(),
            Carried::Lowered => self.lowered(),
            Carried::Upright => self.upright().lerp(self.levelled(), self.cue.levelled),
            Carried::Across if !self.weapon.has_an_elbow() => {
                Rigid { turn: self.heading() * self.turned(STIFF_ARM_BEARING), ..self.animated() }
            }
            Carried::Across => self.across(),
            Carried::OnEdge => self.on_edge(),
        }
    }

    /// A share of the hand's own swing.
    fn swing(&self, share: f32) -> Vec3 {
        (self.animated().place - self.shoulder() - self.cue.usual_hand) * share
    }

    /// How far a weapon may reach below a grip that is here. It is as little all through a stride, or the weapon would wag.
    fn room_below(&self, grip: Vec3) -> f32 {
        grip.y - self.cue.dip - OFF_THE_FLOOR * self.body.height()
    }

    fn across(&self) -> Rigid {
        let Self { body, weapon, .. } = *self;
        let shoulder = body.places[body.arm(weapon.side).upper];
        let offset = self.sided(LONG_GUN_CARRIED) * body.arm_length;
        let belly = body.belly(shoulder.y + offset.y);
        // One who stoops has the knees where the gun would be, and carries it higher and level.
        let uprightness = (self.still.chest(body) * Vec3::Y).y.max(0.0).powi(2);
        let grip = vec3(offset.x, offset.y * (0.5 + 0.5 * uprightness), belly.z - shoulder.z + offset.z);
        let bearing = if body.is_cramped() { TOY_GUN_BEARING } else { LONG_GUN_BEARING * vec2(1.0, uprightness) };
        Rigid { place: self.shoulder() + self.leaning(LEANING) * grip, turn: self.heading() * self.turned(bearing) }
    }

    fn lowered(&self) -> Rigid {
        let Self { body, weapon, cue, still, .. } = *self;
        let place = self.shoulder() + cue.usual_hand + self.swing(SWING);
        let [_, elbow, wrist] = body.arm(weapon.side).joints().map(|bone| still.world.position(bone));
        let forearm = self.heading().conjugate() * cue.usual_forearm.lerp((wrist - elbow).normalize_or_zero(), SWING);
        let easy = forearm.z.atan2(-forearm.y).to_degrees() - 90.0 + BLADE_ABOVE_FOREARM;
        let lowest = (-self.room_below(place) / weapon.bounds.max.z).clamp(-1.0, 0.5).asin();
        let pitch = easy.min(STEEPEST_BLADE).max(lowest.to_degrees()).max(-45.0);
        // The edge is on the side of the knuckles, which is down.
        Rigid { place, turn: self.heading() * self.turned(vec2(BLADE_OUTWARDS, pitch)) * Quat::from_rotation_z(PI) }
    }

    fn upright(&self) -> Rigid {
        let axes = self.leaning(LEANING);
        let forearm = axes * self.turned(vec2(15.0, -8.0)) * Vec3::Z;
        let place = self.grip_with_arm(axes * self.sided(vec3(0.25, -1.0, 0.0)), forearm) + self.swing(SWING / 3.0);
        let room = self.room_below(place) / (-self.weapon.bounds.min.z).max(1e-6);
        let lean = room.clamp(0.3, 1.0).acos().to_degrees().max(POLE_LEAN);
        Rigid { place, turn: axes * self.turned(vec2(15.0, 90.0 - lean)) * Quat::from_rotation_z(PI) }
    }

    fn held_out(&self) -> Rigid {
        let offset = self.leaning(LEANING) * self.sided(TOY_BLADE_CARRIED) * self.body.arm_length;
        let turn = self.heading() * self.turned(TOY_BLADE_BEARING) * Quat::from_rotation_z(PI);
        Rigid { place: self.shoulder() + offset + self.swing(SWING / 3.0), turn }
    }

    fn levelled(&self) -> Rigid {
        let place = self.shoulder() + self.leaning(LEANING) * self.sided(POLE_AT_THE_HIP) * self.body.arm_length;
        Rigid { place, turn: self.heading() * self.turned(POLE_BEARING) * Quat::from_rotation_z(PI) }
    }

    fn on_edge(&self) -> Rigid {
        let across = self.forearm_from_face().sin().abs();
        let axes = self.heading();
        let forearm = if self.weapon.has_an_elbow() { vec2(20.0 - 40.0 * across, -12.0) } else { STIFF_ARM_BEARING };
        let upper = axes * self.sided(vec3(0.3, -1.0, 0.05));
        let place = self.grip_with_arm(upper, axes * self.turned(forearm) * Vec3::Z) + self.swing(SWING / 3.0);
        let face = self.turned(forearm + vec2(15.0 * (1.0 - across), 12.0 * (1.0 - across)));
        Rigid { place, turn: axes * face * Quat::from_rotation_y(-self.forearm_from_face()) }
    }
}
