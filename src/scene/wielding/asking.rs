//! What evaluation, the window and the exports ask about a clip that is corrected for its weapons.

use rayon::prelude::*;

use super::state::{Baked, InHand};
use crate::props::shape::Armament;
use crate::scene::attachments::OffHand;
use crate::scene::{ClipId, Frame, Moment, Prop, PropId, Scene, SocketId};

impl Scene {
    /// The corrections of what a moment plays, which are worked out when they are first needed.
    #[inline]
    fn baked(&self, moment: Moment) -> Option<&Baked> {
        if !self.may_wield || moment.bind_pose {
            return None;
        }
        let state = self.wielding.of(moment.clip_id());
        let has_target = self.document.aim.is_some();
        let start = Moment { time: 0.0, in_place: moment.in_place && has_target, ..moment };
        let bake = || {
            let body = self.physique().filter(|_| !state.stated.is_left_alone)?;
            if has_target {
                return Some(self.baked_from(body, &self.solve(start)?, start));
            }
            Some(self.baked_from(body, state.solved.get_or_init(|| self.solve(start.mirrored(false))).as_ref()?, start))
        };
        state.baked[usize::from(start.mirror) + 2 * usize::from(start.in_place)].get_or_init(bake).as_ref()
    }

    /// A stage of the evaluation.
    #[inline]
    pub(in crate::scene) fn apply_wielding(&self, frame: &mut Frame) {
        if let Some(baked) = self.baked(frame.moment) {
            baked.corrections.apply(frame.moment.time, &mut frame.pose);
        }
    }

    /// Whether a clip plays otherwise because this prop is in a hand.
    pub(crate) fn is_wielded_in(&self, prop: PropId, clip: ClipId) -> bool {
        let is_corrected = self.baked(Moment::during(clip, 0.0)).is_some_and(|baked| !baked.corrections.is_empty());
        is_corrected && self.in_hands().iter().any(|held| held.prop == prop && self.corrects_for(held, Some(clip)))
    }

    /// Whether a prop stays in the fist while the clip's own weapon moves in its hand. One that is wielded does, unless
    /// it is twirled, need not point anywhere and is not carried.
    pub(in crate::scene) fn stays_in_the_fist(&self, prop: &Prop, clip: ClipId, is_twirled: bool) -> bool {
        let stays = |held: &InHand| {
            let is_pointed = held.weapon.armament.is_some_and(|armament| armament != Armament::Melee);
            self.props[held.prop].name == prop.name
                && (is_pointed || !is_twirled || self.purpose(clip).is_empty_handed())
                && self.corrects_for(held, Some(clip))
        };
        self.may_wield && !self.wielding.of(Some(clip)).stated.is_left_alone && self.in_hands().iter().any(stays)
    }

    /// A prop's off hand and its weight, while it holds on.
    #[inline]
    pub(crate) fn off_hand_at(&self, prop: PropId, moment: Moment) -> Option<(&OffHand, f32)> {
        let off = self.props[prop].off_hand.as_ref()?;
        if !off.is_baked {
            return self.props[prop].off_hand_at(moment);
        }
        let baked = self.baked(moment)?;
        let (_, weights) = baked.off_hands.iter().find(|(other, _)| *other == prop)?;
        let (before, after, amount) = baked.steps.around(moment.time);
        let weight = weights[before] + (weights[after] - weights[before]) * amount;
        (weight > 0.0).then_some((off, weight))
    }

    /// The clips in which a prop's off hand holds on for some time.
    pub(crate) fn two_handed_clips(&self, prop: PropId) -> Vec<ClipId> {
        let candidates: Vec<ClipId> = self.clip_ids().filter(|&clip| self.may_hold(prop, clip)).collect();
        candidates.into_par_iter().filter(|&clip| !self.off_hand_ranges(prop, clip).is_empty()).collect()
    }

    /// Whether a second hand on a prop is part of a clip's corrections, and so has ranges that the scene can state.
    pub(crate) fn finds_off_hand(&self, prop: PropId, clip: ClipId) -> bool {
        match &self.props[prop].off_hand {
            Some(off) => off.is_baked,
            None => self.in_hands().iter().any(|held| held.prop == prop && self.may_support(held, clip)),
        }
    }

    /// Whether a weapon is one for a supporting hand, and that has no prop of its own at any time in a clip.
    pub(super) fn may_support(&self, held: &InHand, clip: ClipId) -> bool {
        let is_of_other_hand = |socket: SocketId| {
            let hand = self.anatomy().hand_of(self.asset(), self.sockets[socket].bone);
            hand.is_some_and(|hand| hand.side != held.weapon.side)
        };
        held.weapon.is_for_a_supporting_hand()
            && self.props[held.prop].is_wielded
            && !self.props.iter().any(|prop| prop.is_ever_in(clip, is_of_other_hand))
    }

    /// When a prop's off hand holds on in a clip, in seconds. It takes a moment more to get there, and to leave.
    pub(crate) fn off_hand_ranges(&self, prop: PropId, clip: ClipId) -> Vec<[f64; 2]> {
        let start = Moment::during(clip, 0.0);
        let frames: Vec<(f64, bool)> = match &self.props[prop].off_hand {
            _ if self.finds_off_hand(prop, clip) => {
                let Some(baked) = self.baked(start) else { return Vec::new() };
                let own = baked.off_hands.iter().filter(|(other, _)| *other == prop);
                baked.steps.times().zip(own.flat_map(|(_, weights)| weights).map(|&weight| weight == 1.0)).collect()
            }
            Some(off) => {
                let clip = &self.clips[clip];
                let holds =
                    |time| self.props[prop].off_hand_at(start.at(time)).is_some_and(|(_, own)| own == off.weight);
                (0..=clip.steps()).map(|step| clip.time_at_step(step)).map(|time| (time, holds(time))).collect()
            }
            None => return Vec::new(),
        };
        let runs = frames.split(|&(_, holds)| !holds);
        runs.filter_map(|run| Some([run.first()?.0, run.last()?.0])).collect()
    }
}
