//! What a character wears and has stowed on it, which the weapons in its hands stay out of.

use crate::anim::compose::World;
use crate::base::math::inverse;
use crate::body::anatomy::Solid;
use crate::body::posture::Physique;
use crate::scene::{ClipId, Moment, Prop, PropId, Scene, SocketId};

impl Scene {
    pub(super) fn gear<'a>(&'a self, body: &'a Physique, clip: Option<ClipId>) -> Vec<&'a Solid> {
        let worn = body.solids().worn(body.asset(), body.anatomy()).iter().filter(|worn| !self.hidden[worn.mesh_node]);
        // A weapon that is drawn or put away passes through its holster.
        let has_handover = self.props.iter().any(|prop| !prop.moves.of(clip).is_empty());
        let stowed = self.stowed(body).iter().filter(|(prop, _)| !has_handover && self.props[*prop].is_shown(clip));
        worn.map(|worn| &worn.solid).chain(stowed.map(|(_, solid)| solid)).collect()
    }

    fn stowed(&self, body: &Physique) -> &[(PropId, Solid)] {
        self.wielding.stowed.get_or_init(|| {
            let Some(unplaced) = inverse(self.placement) else { return Vec::new() };
            let anatomy = self.anatomy();
            let mut world = World::default();
            world.compose(self.asset(), &anatomy.standing, self.placement);
            let socket = |socket: SocketId| self.place_socket(&self.sockets[socket], &anatomy.standing, &world, false);
            let solid = |(id, prop): (PropId, &Prop)| {
                let bone = self.sockets[prop.socket].bone;
                if anatomy.is_on_an_arm(self.asset(), bone) {
                    return None;
                }
                let placed =
                    body.upright_from_model * unplaced * self.place_prop(prop, Moment::default(), &socket).world;
                let corners = prop.geometry.parts().own.triangles().as_flattened();
                Some((id, Solid::around(anatomy, bone, corners.iter().map(|&at| placed.transform_point3(at)))?))
            };
            PropId::enumerate(&self.props).filter_map(solid).collect()
        })
    }
}
