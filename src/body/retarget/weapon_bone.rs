//! A source's animation of its weapon bone, for a character whose hand has no such bone.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::{source, times};
use crate::asset::Clip;
use crate::base::math::{Transform, angle_between};
use crate::body::anatomy::Side;
use crate::body::character::Character;
use crate::body::posture::{Physique, Posture};

/// A bone that never turns by more than this many radians, or slides by this share of a leg, rests in its hand.
const LEAST_TURN: f32 = 0.01;
const LEAST_SLIDE: f32 = 0.002;
/// A weapon that turns by more than this in its hand is twirled.
const TWIRL: f32 = 100.0_f32.to_radians();

/// How what a hand holds moves in that hand, through one clip.
#[derive(Debug)]
pub(crate) struct WeaponMotion {
    times: Vec<f32>,
    /// Each a turn about `centre`, and a slide.
    keys: Vec<Transform>,
    /// The middle of the character's fist.
    centre: Vec3,
    /// Whether it turns further than a wrist could in its stead.
    pub is_twirl: bool,
}

impl WeaponMotion {
    /// `None` if the source has no such motion, or the character's hand has a bone of its own to play it.
    pub fn new(source: &Arc<Character>, target: &Arc<Character>, clip: &Arc<Clip>, side: Side) -> Option<Self> {
        let bone = source.anatomy().prop_bone(source.asset(), side)?;
        target.anatomy().hand(side).filter(|hand| hand.prop_bones.is_empty())?;
        let source = Physique::of_either(source)?;
        let target = Physique::of_either(target)?;
        let hand = source.anatomy().hand(side)?.bone;
        let from = source.anatomy().fist(source.asset(), side)?;
        let to = target.anatomy().fist(target.asset(), side)?;
        let axes = Quat::from_mat3a(&(to.frame.matrix3 * (source.upright_from_model * from.frame).matrix3.transpose()));
        // A bone that lies in the fist stands for its middle. That of a long gun may be anywhere.
        let held = if from.bone == bone { source.places[bone] } else { source.point(from.centre()) };
        let scale = target.leg_length / source.leg_length;

        let key = |posture: &Posture| {
            let into_hand = axes * posture.turns[hand].conjugate();
            let slide = source.carried(posture, bone, held) - source.carried(posture, hand, held);
            let rotation = (into_hand * posture.turns[bone] * axes.conjugate()).normalize();
            Transform { translation: into_hand * slide * scale, rotation, ..Transform::IDENTITY }
        };
        let times = times::of_keys(&source, &target, clip);
        let keys: Vec<Transform> = source::postures(&source, clip, &times).iter().map(key).collect();
        let moves = |key: &Transform| {
            angle_between(key.rotation, Quat::IDENTITY) > LEAST_TURN
                || key.translation.length() > LEAST_SLIDE * target.leg_length
        };
        let is_twirl = keys.iter().any(|key| angle_between(key.rotation, Quat::IDENTITY) > TWIRL);
        keys.iter().any(moves).then(|| Self { times, keys, centre: to.centre(), is_twirl })
    }

    /// What moves a prop in the standing character's hand, in the model's space.
    pub fn at(&self, time: f32) -> Affine3A {
        let next = self.times.partition_point(|&other| other < time).min(self.times.len() - 1);
        let before = next.saturating_sub(1);
        let span = self.times[next] - self.times[before];
        let share = if span > 0.0 { ((time - self.times[before]) / span).clamp(0.0, 1.0) } else { 0.0 };
        let key = self.keys[before].lerp(self.keys[next], share).to_affine();
        Affine3A::from_translation(self.centre) * key * Affine3A::from_translation(-self.centre)
    }
}
