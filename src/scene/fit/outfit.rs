//! Fitting all that a document leaves open, and choosing a hand for each prop.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Described, Fitter};
use crate::base::diagnostic::WarningCode;
use crate::body::anatomy::Side;
use crate::props::shape::{Doubt, SecondHand};
use crate::scene::document::{Document, Prop, WhichHand};
use crate::scene::problem::Notes;
use crate::scene::{Library, Section};

/// A document in which every prop has all its keys.
#[derive(Clone, Debug)]
pub(crate) struct Outfit {
    pub document: Document,
    /// For each prop that was fitted, how it was understood.
    pub fitted: IndexMap<String, Arc<Described>>,
}

impl Fitter<'_> {
    /// A prop that cannot be fitted is left out, with a problem.
    pub(in crate::scene) fn outfit(&self, source: &Document, library: &mut Library, notes: &mut Notes) -> Outfit {
        let mut document = source.clone();
        let mut fitted = IndexMap::new();
        library.fits.follow_clips_of(source);
        for (name, prop) in &source.props {
            self.add_ready_made_sockets(&mut document, prop);
            if prop.source.is_none() {
                continue;
            }
            match notes.keep(Section::Props, &[name, "use"], Described::of(prop, library)) {
                Some(described) => drop(fitted.insert(name.clone(), Arc::new(described))),
                None => drop(document.props.shift_remove(name)),
            }
        }
        self.choose_hands(&mut document, &fitted, notes);
        // A prop that hangs from another's point only needs that prop's name, so the order does not matter.
        fitted.retain(|name, described| {
            let outcome = self.fit(&mut document, name, described, &mut library.fits);
            let is_fitted = notes.keep(Section::Props, &[name, "use"], outcome).is_some();
            if !is_fitted {
                document.props.shift_remove(name);
            }
            is_fitted
        });
        for (name, _) in source.props.iter().filter(|(_, prop)| prop.scabbard_of.is_some()) {
            let outcome = self.fit_scabbard(&mut document, name, &fitted, library);
            if notes.keep(Section::Props, &[name, "scabbard_of"], outcome).is_none() {
                document.props.shift_remove(name);
            }
        }
        for (name, prop) in source.props.iter().filter(|(name, _)| document.props.contains_key(*name)) {
            warn_of_doubts(name, prop, fitted.get(name).map(Arc::as_ref), notes);
        }
        let preferred = source.props.iter().filter(|(_, prop)| prop.equipped == Some(true));
        for rival in preferred.flat_map(|(name, _)| self.rivals(&document, name)).collect::<Vec<_>>() {
            document.props[&rival].equipped.get_or_insert(false);
        }
        Outfit { document, fitted }
    }

    /// Gives a hand to each fitted prop that names no place. One that finds its hand full is not equipped, unless
    /// it is one of a pair that leaves the other hand free.
    fn choose_hands(&self, document: &mut Document, fitted: &IndexMap<String, Arc<Described>>, notes: &mut Notes) {
        let is_open = |prop: &Prop| prop.socket.is_empty() && prop.source.is_some();
        let settled = document.props.values().filter(|prop| !is_open(prop) && prop.is_equipped());
        let mut full: Vec<Side> = settled.filter_map(|prop| self.side_of(document, &prop.socket)).collect();
        let equipped = || document.props.iter().filter(|(_, prop)| prop.is_equipped());
        let takes_both_hands = |(name, prop): (&String, &Prop)| {
            let kind = fitted.get(name).map(|described| described.shape.kind).or(prop.kind);
            kind.is_some_and(|kind| kind.traits().second_hand == SecondHand::UnderBarrel)
        };
        let is_pair = equipped().count() == 2 && !equipped().any(takes_both_hands);
        let has_preference = document.props.values().any(|prop| prop.equipped == Some(true));
        for (name, described) in fitted {
            let prop = &mut document.props[name];
            if !is_open(prop) {
                continue;
            }
            let traits = described.shape.kind.traits();
            let shot_with = traits.armament.filter(|_| traits.shoots);
            let usual_side = || shot_with.and_then(|armament| self.shooting_hand(armament)).unwrap_or(described.side());
            let stated = prop.hand.or(described.hand);
            let mut side = stated.map_or_else(usual_side, WhichHand::side);
            let may_swap = is_pair && stated.is_none() && traits.suits_either_hand;
            if self.anatomy().hand(side).is_none() || (full.contains(&side) && may_swap) {
                side = Some(side.other()).filter(|&other| self.anatomy().hand(other).is_some()).unwrap_or(side);
            }
            if prop.equipped.is_none() && full.contains(&side) {
                prop.set_equipped(false);
                let message = format!("prop `{name}` is not equipped, as its hand is full; `--equip {name}` shows it");
                if !has_preference {
                    notes.warnings.add(WarningCode::NotEquipped, message);
                }
            }
            full.extend(prop.is_equipped().then_some(side));
            prop.hand = Some(WhichHand::on(side));
        }
    }
}

fn warn_of_doubts(name: &str, prop: &Prop, described: Option<&Described>, notes: &mut Notes) {
    if let Some(mismatch) = described.and_then(|described| described.mismatch) {
        return notes.warnings.add(WarningCode::StalePropFile, mismatch.message(name, prop));
    }
    let of_the_fit = described.and_then(|described| described.shape.doubt).filter(|_| prop.pivot.is_none());
    if let Some(doubt) = of_the_fit.or((prop.sure == Some(false)).then_some(Doubt::Unconfirmed)) {
        notes.warnings.add(WarningCode::UnsureFit, format!("prop `{name}` may be held wrongly: {doubt}"));
    }
}
