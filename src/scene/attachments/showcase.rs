//! Choosing a moment that shows a prop in use.

use crate::base::words::Words;
use crate::props::shape::Kind;
use crate::scene::{Moment, Scene};

/// How far through a clip a blow is usually under way.
pub(crate) const TELLING_PHASE: f64 = 0.4;

impl Scene {
    /// A moment of one of these clips in which a prop is held: with both hands if it ever is. The rest pose if none
    /// of them shows it.
    pub(crate) fn showcase(&self, prop: &str, clips: &[Moment]) -> Moment {
        let kind = self.outfit.fitted.get(prop).map_or(Kind::Other, |described| described.shape.kind);
        let words = kind.traits().clip_words;
        let Ok(prop) = self.prop_named(prop) else { return Moment::default() };
        let mut candidates = Vec::new();
        for &start in clips {
            let Some(clip) = start.clip_id().map(|clip| &self.clips[clip]) else { continue };
            let moment = start.at(TELLING_PHASE * clip.duration);
            let placed = self.evaluate(moment).props[prop];
            let name = Words::of(&clip.name);
            let word = words.iter().position(|word| name.has_affix(&[word])).unwrap_or(words.len());
            if placed.shown {
                let is_in_hand = self.anatomy().hand_of(self.asset(), self.sockets[placed.socket].bone).is_some();
                let rank = (!is_in_hand, placed.off_hand.is_none(), word);
                candidates.push((rank, moment));
            }
        }
        candidates.into_iter().min_by_key(|&(rank, _)| rank).map_or(Moment::default(), |(_, moment)| moment)
    }
}
