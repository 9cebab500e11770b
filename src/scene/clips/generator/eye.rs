//! What the first-person camera sees of a frame.

use glam::{Affine3A, Vec2, Vec3};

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

impl FirstPersonView {
    /// How far to the side and up it sees at a depth of one, on a screen of 16 by 9.
    pub fn slopes(&self) -> Vec2 {
        Vec2::new(16.0 / 9.0, 1.0) * (self.fov.to_radians() / 2.0).tan()
    }
}

impl Scene {
    /// The first-person view of a frame, if the scene has one.
    pub(crate) fn first_person_view(&self, frame: &Frame) -> Option<FirstPersonView> {
        let viewpoint = self.viewpoint()?;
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

    /// Arms alone, and whoever has a gun with sights, have a camera that the document need not ask for.
    pub(crate) fn viewpoint(&self) -> Option<&Viewpoint> {
        let implied = || {
            let has_use = self.anatomy().arms_alone.is_some() || self.props.iter().any(|prop| prop.sights.is_some());
            has_use.then(|| Viewpoint::unasked(&self.document, &self.character)).flatten()
        };
        self.viewpoint.get_or_init(implied).as_ref()
    }

    /// Whether the player sees this scene through the first-person camera.
    pub(crate) fn is_first_person(&self) -> bool {
        self.document.first_person.is_some() || self.anatomy().arms_alone.is_some()
    }
}
