//! How far weapons point from where they should, in whatever pose the scene gives them.

use glam::{Vec2, Vec3};

use crate::base::math::arc;
use crate::props::shape::Armament;
use crate::props::wielding::{Action, Cue, facing};
use crate::scene::{ClipId, Frame, Moment, PropId, Scene};

/// How far one weapon is off at one moment.
#[derive(Clone)]
pub(crate) struct Miss {
    pub prop: PropId,
    pub is_shield: bool,
    pub is_at_target: bool,
    pub degrees: f32,
    /// The turn in the world that would bring it onto its line, as a scaled axis.
    pub turn: Vec3,
    pub moment: Moment,
    /// The first and the last time at which it is judged.
    pub span: [f64; 2],
    /// The muzzle, or the middle of a shield.
    pub place: Vec3,
}

impl Scene {
    /// Whether a hand has something that a target would be of use to.
    pub(crate) fn can_aim(&self) -> bool {
        self.in_hands().iter().any(|held| held.weapon.shoots())
    }

    /// What a prop is used as, if a hand ever holds it.
    #[cfg(feature = "render")]
    pub(in crate::scene) fn armament_of(&self, prop: PropId) -> Option<Armament> {
        self.in_hands().iter().find(|held| held.prop == prop)?.weapon.armament
    }

    /// Where a clip aims the gun or the bow in its hand, if it does.
    pub(crate) fn bearing(&self, clip: ClipId) -> Option<Vec2> {
        let solved = self.wielding.of(Some(clip)).solved.get()?.as_ref()?;
        let of_guns = solved.cues.iter().filter(|(place, _)| self.in_hands()[*place].weapon.shoots());
        of_guns.flat_map(|(_, cues)| cues).find(|cue| cue.is_steady).map(|cue| cue.bearing)
    }

    /// Whether a prop would be in the hand in a clip: a sword would not in a reload, nor a rifle in a pistol's clip.
    pub(crate) fn suits(&self, prop: PropId, clip: ClipId) -> bool {
        let Some(held) = self.in_hands().iter().find(|held| held.prop == prop) else { return true };
        let purpose = self.purpose(clip);
        let weapon = &held.weapon;
        let hands_agree = match (purpose.is_two_handed, weapon.armament) {
            (Some(true), Some(Armament::Melee | Armament::Gun)) => weapon.second.is_some(),
            (Some(false), _) => !weapon.is_long_gun() || purpose.action != Action::Reload,
            _ => true,
        };
        let is_moved = !self.props[prop].moves.of(Some(clip)).is_empty();
        is_moved || purpose.suits(weapon.armament) && hands_agree
    }

    /// The worst moment for each gun or bow that a clip aims, and for each shield that it blocks with.
    pub(crate) fn misses(&self, start: Moment) -> Vec<Miss> {
        let worst = |own: &[Miss]| own.iter().rev().max_by(|a, b| a.degrees.total_cmp(&b.degrees)).cloned();
        self.misses_by_frame(start).chunk_by(|a, b| a.prop == b.prop).filter_map(worst).collect()
    }

    /// The same for every frame that is judged, weapon by weapon.
    pub(crate) fn misses_by_frame(&self, start: Moment) -> Vec<Miss> {
        let clip = start.clip_id();
        let is_judged = |held: &&super::state::InHand| {
            let prop = &self.props[held.prop];
            // What an unnamed shape is for is a guess, and no reason for a finding.
            let is_known = self.written(held.prop).kind.is_some() || prop.points.iter().any(|own| own.name == "muzzle");
            let is_pointed = held.weapon.armament.is_some_and(|armament| armament != Armament::Melee);
            prop.is_shown(clip) && is_pointed && (is_known || self.document.aim.is_some())
        };
        let Some(body) = self.physique().filter(|_| self.in_hands().iter().any(|held| is_judged(&held))) else {
            return Vec::new();
        };
        let footage = self.footage(body, clip, !self.document.as_authored);
        let world_from_upright = self.placement * body.upright_from_model.inverse();
        let mut frame = Frame::default();
        let mut misses = Vec::new();
        for held in self.in_hands().iter().filter(is_judged) {
            let cues = self.cues(body, held, &footage, self.document.aim.is_some());
            let is_steady = |(_, cue): &(f64, Cue)| cue.is_steady && cue.is_in_hand;
            let steady: Vec<(f64, Cue)> = footage.steps.times().zip(cues).filter(is_steady).collect();
            for &(time, cue) in &steady {
                self.evaluate_into(start.at(time), &mut frame);
                let weapon = frame.props[held.prop].world * held.prop_from_weapon;
                let place = weapon.transform_point3(held.weapon.tip);
                let own = facing(cue.bearing) * Vec3::Z * Vec3::new(if start.mirror { -1.0 } else { 1.0 }, 1.0, 1.0);
                let target = self.target().filter(|_| cue.at_target > 0.0);
                let wanted = |from: Vec3| target.map_or(world_from_upright.transform_vector3(own), |to| to - from);
                let heading = Vec3::from(weapon.z_axis);
                misses.push(Miss {
                    prop: held.prop,
                    is_shield: !held.weapon.shoots(),
                    is_at_target: target.is_some(),
                    degrees: heading.angle_between(wanted(place)).to_degrees(),
                    turn: arc(heading, wanted(weapon.transform_point3(held.weapon.breech()))).to_scaled_axis(),
                    moment: frame.moment,
                    span: [steady[0].0, steady[steady.len() - 1].0],
                    place,
                });
            }
        }
        misses
    }
}
