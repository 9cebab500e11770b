//! Choosing which of a document's props are equipped.

use super::Document;
use crate::base::diagnostic::{Result, unknown_name};
use crate::base::io::text;

impl Document {
    /// A prop that was wielded in an earlier state stays so when it is adjusted, though its keys no longer imply it.
    pub fn keep_wielding(&mut self, earlier: &Self) {
        for (name, prop) in self.props.iter_mut().filter(|(_, prop)| prop.wield.is_none()) {
            if earlier.props.get(name).is_some_and(|was| was.wield.is_none() && was.is_wielded()) {
                prop.set_wielded(true);
            }
        }
    }

    /// Equips one prop, with what it hangs from and what hangs from it, and puts away all others.
    pub fn solo(&mut self, name: &str) {
        let hangs_from = |prop: &str, carrier: &str| {
            let socket = self.props.get(prop).map_or("", |prop| prop.socket.as_str());
            !self.sockets.contains_key(socket) && socket.strip_prefix(carrier).is_some_and(|rest| rest.starts_with('.'))
        };
        let stays = |other: &String| other == name || hangs_from(other, name) || hangs_from(name, other);
        let kept: Vec<bool> = self.props.keys().map(stays).collect();
        for (prop, is_kept) in self.props.values_mut().zip(kept) {
            prop.set_equipped(is_kept);
        }
    }

    /// `equip` and `solo` are names, and `unequip` patterns.
    pub fn choose_loadout(&mut self, equip: &[String], unequip: &[String], solo: Option<&str>) -> Result<()> {
        let names = || self.props.keys().map(String::as_str);
        let unknown = equip.iter().map(String::as_str).chain(solo).find(|name| !self.props.contains_key(*name));
        let unmatched = unequip.iter().find(|pattern| !names().any(|name| text::matches(pattern, name)));
        if let Some(name) = unknown.or(unmatched.map(String::as_str)) {
            return Err(unknown_name("prop", name, names()));
        }
        if let Some(name) = solo {
            self.solo(name);
        }
        for (name, prop) in &mut self.props {
            if equip.contains(name) {
                prop.equipped = Some(true);
            } else if unequip.iter().any(|pattern| text::matches(pattern, name)) {
                prop.equipped = Some(false);
            } else if !equip.is_empty() {
                // What the scene itself prefers gives way.
                prop.equipped.take_if(|&mut is_equipped| is_equipped);
            }
        }
        Ok(())
    }
}
