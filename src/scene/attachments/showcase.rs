//! Choosing a moment that shows a prop in use.

use crate::props::wielding::Action;
use crate::scene::{Moment, Scene};

/// How far through a clip a blow is usually under way.
pub(crate) const TELLING_PHASE: f64 = 0.4;

impl Scene {
    /// A moment of one of these clips in which a prop is used for what it is made for. The rest pose if none
    /// of them shows it.
    pub(crate) fn showcase(&self, prop: &str, clips: &[Moment]) -> Moment {
        let Ok(prop) = self.prop_named(prop) else { return Moment::default() };
        let mut candidates = Vec::new();
        for &start in clips {
            let Some(id) = start.clip_id() else { continue };
            let clip = &self.clips[id];
            let moment = start.at(TELLING_PHASE * clip.duration);
            let placed = self.evaluate(moment).props[prop];
            let purpose = self.purpose(id);
            let telling = Action::most_telling(self.armament_of(prop));
            let action = telling.iter().position(|&action| action == purpose.action).unwrap_or(telling.len());
            if placed.shown {
                let is_in_hand = self.anatomy().hand_of(self.asset(), self.sockets[placed.socket].bone).is_some();
                let rank = (!is_in_hand, !self.suits(prop, id), action, placed.off_hand.is_none());
                candidates.push((rank, moment));
            }
        }
        candidates.into_iter().min_by_key(|&(rank, _)| rank).map_or(Moment::default(), |(_, moment)| moment)
    }
}
