//! A humanoid's roles and measures.

use glam::Vec3;

use crate::asset::NodeId;
use crate::body::anatomy::{Anatomy, Role, Roles};
use crate::scene::Scene;

/// What a humanoid's bones are, whatever they are called. Measures are in the model's space, before any placement.
///
/// ```
/// let scene = rigscope::Scene::open("demo:hero")?;
/// let body = scene.body().expect("the hero is a humanoid");
/// assert_eq!(body.bone("leftHand"), Some(scene.find_node("hand.L")?));
/// assert!(rigscope::Scene::open("demo:creature")?.body().is_none());
/// # Ok::<(), rigscope::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    anatomy: &'a Anatomy,
    roles: &'a Roles,
}

impl Scene {
    /// The character's body, or `None` if it is no humanoid.
    pub fn body(&self) -> Option<Body<'_>> {
        let anatomy = self.anatomy();
        Some(Body { anatomy, roles: anatomy.roles.as_ref()? })
    }
}

impl Body<'_> {
    /// The unit direction in which it looks.
    pub fn facing(&self) -> Vec3 {
        self.anatomy.facing
    }

    /// Metres from the soles to the top of the head.
    pub fn height(&self) -> f32 {
        self.anatomy.height
    }

    /// The node that has a role of VRM 1.0, such as `hips` or `leftUpperArm`. `None` if no bone has it.
    pub fn bone(&self, role: &str) -> Option<usize> {
        self.roles.get(Role::named(role).ok()?).map(NodeId::index)
    }

    /// Each role that the rig has, with its node.
    pub fn bones(&self) -> impl Iterator<Item = (String, usize)> {
        self.roles.iter().map(|(role, bone)| (role.to_string(), bone.index()))
    }
}
