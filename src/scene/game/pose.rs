//! Reading and changing a frame's local transforms.

use crate::asset::NodeId;
use crate::base::math::Transform;
use crate::scene::{Frame, Scene};

impl Frame {
    /// A node's transform relative to its parent, after the mirror, grips and IK. Panics if there is no such node.
    pub fn local(&self, node: usize) -> Transform {
        assert!(node < self.nodes().len(), "the frame has no node {node}");
        self.pose.get(NodeId::new(node))
    }
}

impl Scene {
    /// Replaces some local transforms in a frame of this scene. Its nodes, palette, sockets and props follow, but an
    /// off hand is not solved again. Panics if there is no such node.
    ///
    /// ```
    /// use rigscope::{Moment, Scene, glam::Quat};
    ///
    /// let scene = Scene::open("demo:hero")?;
    /// let head = scene.find_node("head")?;
    /// let mut frame = scene.evaluate(Moment::default());
    /// let mut looking_left = frame.local(head);
    /// looking_left.rotation *= Quat::from_rotation_y(90_f32.to_radians());
    /// scene.repose(&mut frame, [(head, looking_left)]);
    /// assert!(frame.nodes()[head].z_axis.x > 0.99);
    /// # Ok::<(), rigscope::Error>(())
    /// ```
    pub fn repose(&self, frame: &mut Frame, locals: impl IntoIterator<Item = (usize, Transform)>) {
        for (node, local) in locals {
            assert!(node < frame.nodes().len(), "the frame has no node {node}");
            frame.pose.set(NodeId::new(node), local);
        }
        frame.world.compose(self.asset(), &frame.pose, frame.world.root);
        self.finish(frame);
    }
}
