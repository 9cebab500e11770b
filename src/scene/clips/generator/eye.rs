//! What the first-person camera sees of a frame.

use glam::{Affine3A, Vec3};

use super::viewpoint::Viewpoint;
use crate::base::math::nearest_rotation;
use crate::scene::{Frame, Scene};

/// The first-person camera, and what it does not see.
pub(crate) struct FirstPersonView {
    /// The camera looks along its own -Z, with +Y up.
    pub world_from_eye: Affine3A,
    /// Vertical, in degrees.
    pub fov: f32,
    pub near: f32,
    /// For each node, whether this view leaves its mesh out.
    pub hidden: Vec<bool>,
}

impl Scene {
    /// The first-person view of a frame, if the scene has one.
    pub(crate) fn first_person_view(&self, frame: &Frame) -> Option<FirstPersonView> {
        let viewpoint = self.viewpoint.as_ref()?;
        let mirrored = frame.moment.mirror;
        let mount = viewpoint.mounts[usize::from(frame.moment.clip_id().is_none())];
        let flip = Affine3A::from_scale(Vec3::new(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0));
        let mut root = frame.world.root;
        let mut carrier = mount.node.map(|node| frame.world.nodes[node]);
        if mirrored {
            let mirror = self.mirror();
            let plane = self.mirror().plane;
            root *= Affine3A { matrix3: plane.reflection(), translation: plane.reflect(Vec3::ZERO).into() };
            let image = mount.node.and_then(|node| mirror.image(self.asset(), &frame.pose, node));
            carrier = image.map(|(node, carry)| frame.world.nodes[node] * carry).or(carrier.map(|own| own * flip));
        }
        let placed = carrier.unwrap_or(root) * mount.node_from_eye * flip;
        let turned = mount.level.map_or(placed, |level| root * level * flip);
        let rotation = nearest_rotation(turned.matrix3).unwrap_or_default();
        let hidden = viewpoint.hidden[usize::from(mirrored)].iter().zip(&self.hidden);
        Some(FirstPersonView {
            world_from_eye: Affine3A::from_rotation_translation(rotation, placed.translation.into()),
            fov: viewpoint.fov,
            near: viewpoint.near,
            hidden: hidden.map(|(own, scene)| own | scene).collect(),
        })
    }

    pub(crate) fn viewpoint(&self) -> Option<&Viewpoint> {
        self.viewpoint.as_ref()
    }
}
