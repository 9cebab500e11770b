//! How the sockets and props of two scenes differ. A prop that only moved shows in the poses.

use glam::Affine3A;

use super::geometry::Geometry;
use super::{Comparison, Fate, Kind, Versions, matching};
use crate::scene::{ClipId, Moment, Prop, PropId, SocketId};
use crate::tools::audit::Finding;
use crate::tools::audit::finding::length;

/// About a twentieth of a degree.
const SAME_AXES: f32 = 1e-3;

impl Comparison<'_> {
    pub(super) fn attachments(&self) -> Vec<Finding> {
        let sockets = self.scenes.map(|scene| scene.sockets.iter().map(|socket| &*socket.name).collect());
        let props = self.scenes.map(|scene| scene.props.iter().map(|prop| &*prop.name).collect());
        let mut findings = compare(Kind::Socket, sockets, |places| self.socket_change(places.map(SocketId::new)));
        findings.extend(compare(Kind::Prop, props, |places| self.prop_change(places.map(PropId::new))));
        findings
    }

    fn socket_change(&self, socket: Versions<SocketId>) -> Option<Finding> {
        let Versions { old, new } = self.scenes.with(socket, |scene, socket| &scene.sockets[socket]);
        let is_alike = old.bone_from_socket.abs_diff_eq(new.bone_from_socket, self.tolerance);
        let what = if self.partners[old.bone] != Some(new.bone) {
            format!("is now on `{}`", self.scenes.new.asset().label(new.bone))
        } else if !is_alike || old.inherit_scale != new.inherit_scale {
            "has another offset".to_owned()
        } else {
            return None;
        };
        let scene = self.scenes.old;
        let place = scene.evaluate(Moment::default()).sockets[socket.old].world.translation;
        Some(Kind::Socket.finding(Fate::Changed, &old.name, &what).at(scene, Moment::default(), place.into()))
    }

    fn prop_change(&self, prop: Versions<PropId>) -> Option<Finding> {
        let scene = self.scenes.old;
        let props = self.scenes.with(prop, |scene, prop| &scene.props[prop]);
        let Versions { old, new } = props;
        // Both are measured as the old one is held, so that sizes are those in the scene.
        let held = scene.evaluate(Moment::default()).props[prop.old].world;
        if let Some(change) = self.geometry_change(props.map(|prop| Geometry::of_model(&prop.model, held))) {
            let finding = Kind::Prop.finding(Fate::Changed, &old.name, &format!("has a model that {}", change.what));
            return Some(Finding { metres: change.metres, ..finding.at(scene, Moment::default(), change.place) });
        }
        if let Some(what) = self.point_change(props, held) {
            return Some(Kind::Prop.finding(Fate::Changed, &old.name, &what));
        }
        let (changed, clip) = ClipId::enumerate(&scene.clips).find(|(own, clip)| {
            let other = self.scenes.new.clip_named(&clip.name);
            other.is_ok_and(|other| old.is_shown(Some(*own)) != new.is_shown(Some(other)))
        })?;
        let now = if old.is_shown(Some(changed)) { "no longer" } else { "now" };
        Some(Kind::Prop.finding(Fate::Changed, &old.name, &format!("is {now} shown in `{}`", clip.name)))
    }

    /// The first point that came, went, moved or turned on a prop that `held` places.
    fn point_change(&self, props: Versions<&Prop>, held: Affine3A) -> Option<String> {
        let Versions { old, new } = props.map(|prop| &prop.points);
        let partners = matching::by_name(props.map(|prop| prop.points.iter().map(|point| &*point.name)));
        for (point, partner) in old.iter().zip(&partners) {
            let Some(other) = partner.map(|place| &new[place]) else {
                return Some(format!("lost its point `{}`", point.name));
            };
            let [from, to] = [point, other].map(|point| point.prop_from_point);
            let metres = (held * from).translation.distance((held * to).translation);
            if metres > self.tolerance {
                return Some(format!("has its point `{}` {} from where it was", point.name, length(metres)));
            }
            if !from.matrix3.abs_diff_eq(to.matrix3, SAME_AXES) {
                return Some(format!("has its point `{}` turned", point.name));
            }
        }
        let added = *matching::left_over(&partners, new.len()).first()?;
        Some(format!("gained the point `{}`", new[added].name))
    }
}

/// Matches two lists by name. `change` says how the things at two places differ.
fn compare(
    kind: Kind,
    names: Versions<Vec<&str>>,
    change: impl Fn(Versions<usize>) -> Option<Finding>,
) -> Vec<Finding> {
    let partners = matching::by_name(names.clone());
    let mut findings = Vec::new();
    for (old, partner) in partners.iter().enumerate() {
        match *partner {
            Some(new) => findings.extend(change(Versions { old, new })),
            None => findings.push(kind.came_or_went(Fate::Removed, names.old[old])),
        }
    }
    for new in matching::left_over(&partners, names.new.len()) {
        findings.push(kind.came_or_went(Fate::Added, names.new[new]));
    }
    findings
}
