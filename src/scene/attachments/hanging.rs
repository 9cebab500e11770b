//! Props that hang from the points of others.

use super::points::Carrier;
use super::{Context, Prop};
use crate::base::diagnostic::{Result, bail, unknown_name};
use crate::scene::{PropId, document};

impl Context<'_> {
    /// The document's props, each after the one that it hangs from. Those that hang in a circle come last.
    pub(in crate::scene) fn carriers_first(&self) -> Vec<(&String, &document::Prop)> {
        let props = &self.document.props;
        let depth = |prop: &document::Prop| {
            let above = |prop: &&document::Prop| Some(&props[self.carrier_named(&prop.socket)?.0]);
            std::iter::successors(Some(prop), above).take(props.len() + 1).count()
        };
        let mut ordered: Vec<_> = props.iter().collect();
        ordered.sort_by_cached_key(|(_, prop)| depth(prop));
        ordered
    }

    /// The prop and the point that a socket's name such as `rifle.scope` stands for. A real socket goes first.
    fn carrier_named<'n>(&self, socket: &'n str) -> Option<(&'n str, &'n str)> {
        let mut splits = socket.rmatch_indices('.').map(|(at, _)| (&socket[..at], &socket[at + 1..]));
        splits.find(|(prop, _)| self.document.props.contains_key(*prop) && !self.document.sockets.contains_key(socket))
    }

    /// `None` if `socket` names no point of a prop. `earlier` are the props that have been resolved.
    pub(in crate::scene) fn carrier(&self, socket: &str, earlier: &[Prop]) -> Result<Option<Carrier>> {
        let Some((name, point)) = self.carrier_named(socket) else { return Ok(None) };
        let Some((id, prop)) = PropId::enumerate(earlier).find(|(_, prop)| prop.name == name) else {
            bail!("it hangs from `{name}`, which is disabled or hangs from it in turn");
        };
        let names = prop.points.iter().map(|point| point.name.as_str());
        let place =
            names.clone().position(|other| other == point).ok_or_else(|| unknown_name("point", point, names))?;
        Ok(Some(Carrier { prop: id, point: place }))
    }
}
