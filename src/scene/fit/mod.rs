//! Writing out what a document leaves to be fitted: the props that it `use`s, and the ready-made sockets that it names.
//!
//! `fit`, `--attach` and the window all come through here, which is why they agree.

mod described;
pub(crate) mod edits;
mod fitter;
mod habits;
mod numbers;
mod sockets;

use std::sync::Arc;

use indexmap::IndexMap;

pub(crate) use self::described::{Described, usual_points};
pub(crate) use self::fitter::{FitCache, Fitter};
pub(crate) use self::numbers::{METRES, angles, in_model, significant};
pub(crate) use self::sockets::{Place, READY_MADE};
use super::problem::Notes;
use super::{Library, Section};
use crate::base::diagnostic::{Error, Result, WarningCode};
use crate::body::anatomy::Side;
use crate::props::shape::Kind;
use crate::scene::document::{Document, Prop, WhichHand};

/// A document in which every prop has all its keys.
#[derive(Clone, Debug)]
pub(crate) struct Outfit {
    pub document: Document,
    /// For each prop that was fitted, how it was understood.
    pub fitted: IndexMap<String, Arc<Described>>,
}

impl Fitter<'_> {
    /// A prop that cannot be fitted is left out, with a problem.
    pub(super) fn outfit(&self, source: &Document, library: &mut Library, notes: &mut Notes) -> Outfit {
        let mut document = source.clone();
        let mut fitted = IndexMap::new();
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
            if let Some(doubt) = described.shape.doubt.filter(|_| is_fitted && source.props[name].pivot.is_none()) {
                notes.warnings.add(WarningCode::UnsureFit, format!("prop `{name}` may be held wrongly: {doubt}"));
            }
            is_fitted
        });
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
        let is_pair = document.props.values().filter(|prop| prop.is_equipped()).count() == 2;
        let has_preference = document.props.values().any(|prop| prop.equipped == Some(true));
        for (name, described) in fitted {
            let prop = &mut document.props[name];
            if !is_open(prop) {
                continue;
            }
            let mut side = prop.hand.map_or(described.side(), side);
            let may_swap = is_pair
                && prop.hand.or(described.hand).is_none()
                && !matches!(described.shape.kind, Kind::Bow | Kind::Shield | Kind::Rifle);
            if self.holder().anatomy.hand(side).is_none() || (full.contains(&side) && may_swap) {
                side = Some(other(side)).filter(|&other| self.holder().anatomy.hand(other).is_some()).unwrap_or(side);
            }
            if prop.equipped.is_none() && full.contains(&side) {
                prop.set_equipped(false);
                let message = format!("prop `{name}` is not equipped, as its hand is full; `--equip {name}` shows it");
                if !has_preference {
                    notes.warnings.add(WarningCode::NotEquipped, message);
                }
            }
            full.extend(prop.is_equipped().then_some(side));
            prop.hand = Some(which_hand(side));
        }
    }
}

pub(crate) fn side(hand: WhichHand) -> Side {
    if hand == WhichHand::Left { Side::Left } else { Side::Right }
}

pub(crate) fn which_hand(side: Side) -> WhichHand {
    if side == Side::Left { WhichHand::Left } else { WhichHand::Right }
}

fn other(side: Side) -> Side {
    if side == Side::Left { Side::Right } else { Side::Left }
}

fn no_hand<T>() -> Result<T> {
    let hint = "name a bone, as in `--attach PROP@BONE`, or say which bone is a hand under `[body]`";
    Err(Error::new("the character has no hand that could hold it").with_hint(hint))
}
