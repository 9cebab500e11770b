//! Which hand a character's clips have a bow or a gun in.

use glam::Vec3;

use super::Fitter;
use super::habits::SAMPLES;
use crate::body::anatomy::Side;
use crate::props::shape::Armament;
use crate::props::wielding::{Named, Purpose};

/// In arms: a hand that is this much lower than the other hangs, and one that is this much further from the head is on a
/// fore-end.
const HANGING: f32 = 0.5;
const ON_THE_FORE_END: f32 = 0.15;
/// The least lead that tells: in arms for the hand with a bow, and as a share of the moments for the one with a gun.
const PLAIN: f32 = 0.2;

/// The two hands at one moment, in arms from the head.
struct Hands {
    /// How much higher the left is than the right, and how much further off along the floor.
    rise_of_left: f32,
    lead_of_left: f32,
}

impl Fitter<'_> {
    /// The hand that has such a weapon in most of the clips that shoot with one. `None` if they do not show it.
    pub(super) fn shooting_hand(&self, armament: Armament) -> Option<Side> {
        let anatomy = self.anatomy();
        let head = anatomy.trunk.head?;
        let bones = [anatomy.hand(Side::Left)?.bone, anatomy.hand(Side::Right)?.bone];
        let arm = anatomy.world.position(anatomy.arm(Side::Left)?.upper).distance(anatomy.world.position(bones[0]));
        let mut votes_for_left = Vec::new();
        for clip in self.clips {
            let purpose = Named::of(clip.telling_name()).purpose;
            let may_be_unsaid = armament == Armament::Gun && purpose.made_for.is_empty();
            if !purpose.action.aims() || !(may_be_unsaid || purpose.made_for.contains(&armament)) {
                continue;
            }
            self.watch(clip, SAMPLES, |posing| {
                let [left, right]: [Vec3; 2] =
                    bones.map(|hand| (posing.world.position(hand) - posing.world.position(head)) / arm);
                let hands = Hands {
                    rise_of_left: (left - right).dot(anatomy.up),
                    lead_of_left: left.reject_from(anatomy.up).length() - right.reject_from(anatomy.up).length(),
                };
                votes_for_left.push(match armament {
                    Armament::Bow => hands.lead_of_left,
                    _ => hands.gun_hand(&purpose).sign(),
                });
            });
        }
        let lead = votes_for_left.iter().sum::<f32>() / votes_for_left.len().max(1) as f32;
        (lead.abs() > PLAIN).then_some(if lead > 0.0 { Side::Left } else { Side::Right })
    }
}

impl Hands {
    /// The right, unless that plainly does something else.
    fn gun_hand(&self, purpose: &Purpose) -> Side {
        let is_left = match purpose.is_two_handed {
            Some(true) => self.lead_of_left < -ON_THE_FORE_END,
            _ => self.rise_of_left > HANGING,
        };
        if is_left { Side::Left } else { Side::Right }
    }
}
