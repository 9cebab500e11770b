//! Named points on props, and props that hang from them.

use glam::Affine3A;

use super::Context;
use crate::base::diagnostic::{Result, unknown_name};
use crate::base::math::nearest_rotation;
use crate::scene::document::{self, rotation, vector};
use crate::scene::{Prop, PropId};

#[derive(Clone, Debug)]
pub(crate) struct Point {
    pub name: String,
    /// As `rifle.muzzle`.
    pub path: String,
    pub prop_from_point: Affine3A,
    pub has_trail: bool,
}

impl Point {
    pub(in crate::scene) fn all(prop_name: &str, prop: &document::Prop) -> Vec<Self> {
        let resolve = |(name, point): (&String, &document::Point)| Self {
            name: name.clone(),
            path: format!("{prop_name}.{name}"),
            prop_from_point: Affine3A::from_rotation_translation(rotation(point.rotation), vector(point.translation)),
            has_trail: point.trail,
        };
        prop.points.iter().map(resolve).collect()
    }

    /// Its frame without the prop's scale, so that what hangs from it keeps its own size.
    pub fn as_socket(&self, world_from_prop: Affine3A) -> Affine3A {
        let world = world_from_prop * self.prop_from_point;
        Affine3A::from_rotation_translation(
            nearest_rotation(world.matrix3).unwrap_or_default(),
            world.translation.into(),
        )
    }
}

/// The point that a prop hangs from. Its prop comes earlier in the scene.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carrier {
    pub prop: PropId,
    pub point: usize,
}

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
            crate::base::diagnostic::bail!("it hangs from `{name}`, which is disabled or hangs from it in turn");
        };
        let names = prop.points.iter().map(|point| point.name.as_str());
        let place =
            names.clone().position(|other| other == point).ok_or_else(|| unknown_name("point", point, names))?;
        Ok(Some(Carrier { prop: id, point: place }))
    }
}
