//! Fitted props that pass through each other. Those that were placed by hand may be meant to, as an arrow and its bow.

use glam::Vec3;

use crate::base::math::inverse;
use crate::base::spatial::{Penetration, Triangle};
use crate::scene::{Frame, PropId, Scene};

/// Another prop, whose surface crosses that of the one which was asked about.
pub(crate) struct Meeting<'a> {
    pub other: PropId,
    /// In the world.
    pub place: Vec3,
    penetration: Penetration<'a>,
    /// Metres for each unit of the space of `penetration`.
    scale: f32,
}

impl<'a> Meeting<'a> {
    /// The first prop that one in a hand is more than `least` deep in.
    pub fn find(scene: &Scene, frame: &'a Frame, prop: PropId, least: f32) -> Option<Self> {
        let bone = |prop: PropId| frame.sockets[frame.props[prop].socket].bone;
        let counts = |prop: PropId| {
            frame.props[prop].shown && scene.props[prop].is_wielded && scene.written(prop).scabbard_of.is_none()
        };
        let holder = |prop: PropId| scene.anatomy().hand_of(scene.asset(), bone(prop)).map(|hand| hand.side);
        let side = holder(prop).filter(|_| counts(prop))?;
        let world = frame.props[prop].world;
        let prop_from_world = inverse(world)?;
        let scale = world.matrix3.determinant().abs().cbrt();
        let surface = frame.prop_poses[prop].surface();
        let meeting = |other: PropId| {
            let into_prop = prop_from_world * frame.props[other].world;
            let theirs = frame.prop_poses[other].surface();
            let [own, bounds] = [surface.bounds(), theirs.bounds().transformed(into_prop)];
            if own.min.cmpgt(bounds.max).any() || bounds.min.cmpgt(own.max).any() {
                return None;
            }
            let placed = |triangle: &Triangle| triangle.map(|corner| into_prop.transform_point3(corner));
            let triangles: Vec<Triangle> = theirs.triangles().iter().map(placed).collect();
            let place = world.transform_point3(triangles.iter().find_map(|&triangle| surface.crossing(triangle))?);
            let mut penetration = Penetration::new(surface, triangles);
            (!penetration.clears(least / scale)).then_some(Self { other, place, penetration, scale })
        };
        scene.prop_ids().filter(|&other| counts(other) && holder(other) != Some(side)).find_map(meeting)
    }

    /// How deep the two are in each other, given the `least` that it was found with.
    pub(super) fn depth(&mut self, least: f32) -> f32 {
        self.penetration.depth_beyond(least / self.scale) * self.scale
    }
}
