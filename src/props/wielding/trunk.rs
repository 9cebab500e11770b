//! Turning the spine and the head for a weapon.

use glam::{Quat, Vec2, Vec3};

use super::posing::Poser;
use super::rigid::{facing, part_of, wrapped, yaw_of};
use super::stance::line_of_fire;
use super::still::Still;
use crate::anim::ik::Posing;
use crate::asset::NodeId;
use crate::base::math::arc;
use crate::body::posture::Physique;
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
/// A toy's second hand has to get around its belly.
const BLADED_FOR_TOY: [f32; 2] = [50.0, 55.0];
/// An arm of one piece has the gun along it, and so has to point past the chest.
const BLADED_WITHOUT_ELBOW: [f32; 2] = [-20.0, -8.0];
/// The share of the twist of each step that a chest loses while both hands carry a gun.
const STEADIED: f32 = 0.5;
/// A toy's gun lies across its belly, and so swings with that.
const STEADIED_OF_TOY: f32 = 0.75;

impl Poser<'_> {
    /// Arms that carry a long gun do not swing, and so the chest twists less. The head looks where it did.
    pub fn steady_chest(&self, still: &mut Still) {
        let Self { body, cue, .. } = *self;
        let steadied = if body.is_cramped() { STEADIED_OF_TOY } else { STEADIED };
        let turn = Quat::from_rotation_y(steadied * cue.untwist * cue.carrying * (1.0 - cue.raised));
        let [spine, neck] = spine_and_neck(body);
        if !spine.is_empty() {
            still.change(body, |posing| {
                share_out(posing, &spine, turn);
                share_out(posing, &neck, turn.conjugate());
            });
        }
    }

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
        let blading = self.blading(to_line * still.chest(body), line);
        let rest = facing(line) * facing(own + taken).conjugate();

        let [spine, neck] = spine_and_neck(body);
        // A clip that does not aim may stoop, and look anywhere.
        let restaged = cue.at_target * (1.0 - cue.authored.length()).max(0.0);
        let ahead = Quat::from_rotation_y(line.x);
        let stoop = (still.chest(body) * Vec3::Y).dot(Quat::from_rotation_y(own.x) * Vec3::Z).clamp(-1.0, 1.0).asin();
        let straightening = (stoop - EASY_STOOP).clamp(0.0, MOST_STRAIGHTENING) * restaged;
        let of_spine = blading * Quat::from_axis_angle(ahead * Vec3::X, -straightening) * to_line;
        let [of_arms, of_head] =
            if spine.is_empty() { [rest * to_line; 2] } else { [rest, rest * blading.conjugate()] };
        let under_neck = if spine.is_empty() { Quat::IDENTITY } else { of_spine };
        let look = |&head: &NodeId| arc(under_neck * body.turn(&still.world, head) * Vec3::Z, facing(line) * Vec3::Z);
        let of_head = neck.last().map_or(of_head, |head| of_head.slerp(look(head), restaged));
        let nod = part_of(of_head, (2.0 * MOST_NOD / of_head.to_scaled_axis().length()).min(1.0));
        let takes_both = weapon.is(Armament::Bow) || self.nearness(still) > 0.5;
        let sides = [Some(weapon.side), takes_both.then_some(weapon.side.other())];
        still.change(body, |posing| {
            share_out(posing, &spine, part_of(of_spine, cue.raised));
            share_out(posing, &neck, part_of(nod, cue.raised));
            for side in sides.into_iter().flatten() {
                posing.turn(body.arm(side).upper, part_of(of_arms, cue.raised));
            }
        });
    }

    /// How much further the chest has to turn for a stance that the clip was not made in.
    fn blading(&self, chest: Quat, line: Vec2) -> Quat {
        let weapon = self.weapon;
        // An arm of one piece lies along the line, so one that points up needs the chest to lean away from it.
        let (axis, from_line) = match weapon.has_an_elbow() {
            true => (Vec3::Y, wrapped(yaw_of(chest) - line.x)),
            false => (facing(line) * Vec3::Y, yaw_of(facing(line).conjugate() * chest)),
        };
        let range = match weapon.armament {
            Some(Armament::Bow) => BLADED_FOR_BOW,
            _ if !weapon.has_an_elbow() => BLADED_WITHOUT_ELBOW,
            _ if self.body.is_cramped() && (weapon.is_long_gun() || self.cue.authored != Vec3::ZERO) => BLADED_FOR_TOY,
            _ if weapon.is_long_gun() => {
                let to_reach = self.blading_to_reach();
                BLADED_FOR_LONG_GUN.map(|usual| usual.max(to_reach))
            }
            _ => BLADED_FOR_PISTOL,
        };
        let outwards = from_line * weapon.side.sign();
        let further = outwards.clamp(range[0].to_radians(), range[1].to_radians()) - outwards;
        Quat::from_axis_angle(axis, further * weapon.side.sign() * self.cue.placed)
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
}

/// The bones that turn the chest, and those that turn the head on it.
fn spine_and_neck(body: &Physique) -> [Vec<NodeId>; 2] {
    let trunk = &body.anatomy().trunk;
    let carries_a_leg =
        |bone: NodeId| body.anatomy().legs.iter().any(|leg| body.asset().is_within(leg.limb.upper, bone));
    // A trunk of one piece turns as a whole, if the legs do not hang from it.
    let pieces = if trunk.spine.is_empty() { &[body.hips] } else { &trunk.spine[..] };
    let spine = pieces.iter().copied().filter(|&bone| !carries_a_leg(bone)).collect();
    [spine, trunk.neck.first().into_iter().chain(&trunk.head).copied().collect()]
}

fn share_out(posing: &mut Posing, bones: &[NodeId], turn: Quat) {
    for &bone in bones {
        posing.turn(bone, part_of(turn, 1.0 / bones.len() as f32));
    }
}
