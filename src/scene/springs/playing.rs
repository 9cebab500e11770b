//! The springs' stage of the evaluation, and what the window and the export ask about them.

use super::chains::can_swing;
use crate::asset::{NodeId, SpringJoint};
use crate::base::diagnostic::Result;
use crate::scene::attachments::handling::kept;
use crate::scene::fixes::Fixing;
use crate::scene::{ClipId, Frame, Scene};

impl Scene {
    /// Multiplies the baked turns. Frames that serve to work out pins, grabs or the springs themselves go without.
    #[inline]
    pub(in crate::scene) fn apply_springs(&self, frame: &mut Frame, fixing: Fixing) {
        if let Some(springs) = &self.springs
            && let Some(clip) = frame.moment.clip_id()
            && !frame.is_probe
            && !fixing.leaves_out_pins
        {
            let mirror = frame.moment.mirror;
            let baked = kept(&springs.baked[clip][usize::from(mirror)], || springs.bake(self, clip, mirror));
            baked.apply(frame.moment.time, &mut frame.pose);
            for &top in &springs.tops {
                frame.world.recompose(self.asset(), &frame.pose, top);
            }
        }
    }

    /// Fails for a node that cannot be given springs, and says why.
    pub(crate) fn can_swing(&self, top: NodeId) -> Result<()> {
        can_swing(&self.character, top)
    }

    /// The bones that swing, in the order of their nodes.
    pub(crate) fn spring_joints(&self) -> &[SpringJoint] {
        self.springs.as_ref().map_or(&[], |springs| &springs.springs.joints)
    }

    /// The first bone of each chain that swings.
    pub(crate) fn spring_tops(&self) -> &[NodeId] {
        self.springs.as_ref().map_or(&[], |springs| &springs.tops)
    }

    /// The times of a clip at which its springs have keys.
    pub(crate) fn spring_times(&self, clip: ClipId) -> impl Iterator<Item = f64> {
        self.springs.iter().flat_map(move |springs| springs.steps(self.clips[clip].duration).times())
    }
}
