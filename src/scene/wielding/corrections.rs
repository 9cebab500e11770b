//! What is added to a clip's local transforms, at even steps of time.

use glam::{Quat, Vec3, Vec4};

use crate::anim::Pose;
use crate::asset::NodeId;
use crate::scene::SceneClip;

/// A smaller change of a quaternion's parts is rounding.
const NEGLIGIBLE: f32 = 2e-6;
/// In seconds: what a clip of no length counts as.
const SHORTEST: f64 = 1e-9;

/// Evenly spaced times from a clip's start to its end. Only the last step may be shorter.
#[derive(Clone, Copy, Debug)]
pub(in crate::scene) struct Steps {
    pub duration: f64,
    /// One less than there are times.
    pub count: usize,
    /// How many there are in a second.
    rate: f64,
}

impl Steps {
    /// All of one length.
    pub fn even(duration: f64, count: usize) -> Self {
        Self { duration, count, rate: count.max(1) as f64 / duration.max(SHORTEST) }
    }

    /// About as many, with one on each of a clip's frames, unless that makes more than `most`.
    pub fn on_frames_of(self, clip: &SceneClip, most: usize) -> Self {
        let in_a_frame = (self.rate / clip.fps).round().max(1.0);
        let whole = clip.steps().saturating_sub(1) as f64;
        let count = whole * in_a_frame + ((clip.duration * clip.fps - whole) * in_a_frame).round().max(1.0);
        let fits = self.count > 0 && count <= most as f64;
        if fits { Self { count: count as usize, rate: in_a_frame * clip.fps, ..self } } else { self }
    }

    pub fn times(self) -> impl Iterator<Item = f64> {
        (0..=self.count).map(move |step| self.time(step))
    }

    #[inline]
    fn time(self, step: usize) -> f64 {
        if step == self.count && step > 0 { self.duration } else { step as f64 / self.rate }
    }

    /// The steps on both sides of a time, and how far it is from the first to the second.
    #[inline]
    pub fn around(self, time: f64) -> (usize, usize, f32) {
        if self.count == 0 || time >= self.duration {
            return (self.count, self.count, 0.0);
        }
        let before = ((time * self.rate) as usize).min(self.count - 1);
        let [from, to] = [before, before + 1].map(|step| self.time(step));
        (before, before + 1, ((time - from) / (to - from)).clamp(0.0, 1.0) as f32)
    }
}

#[derive(Debug)]
pub(in crate::scene) struct Corrections {
    pub steps: Steps,
    /// The bones that are turned, and for each step the turn of each about its own axes.
    pub turned: Vec<NodeId>,
    turns: Vec<Quat>,
    /// The same for those that are moved, because they follow a bone that they do not hang from.
    shifted: Vec<NodeId>,
    shifts: Vec<Vec3>,
}

/// One step: for each of some bones, how it is turned and moved.
pub(super) fn changes(bones: &[NodeId], before: &Pose, after: &Pose) -> Vec<(Quat, Vec3)> {
    let change = |&bone: &NodeId| {
        let [before, after] = [before, after].map(|pose| pose.get(bone));
        let turn = before.rotation.conjugate() * after.rotation;
        (Quat::from_vec4(Vec4::from(turn).normalize_or(Vec4::W)), after.translation - before.translation)
    };
    bones.iter().map(change).collect()
}

impl Corrections {
    /// Keeps only the bones that change.
    pub fn new(steps: Steps, bones: &[NodeId], changes: &[Vec<(Quat, Vec3)>]) -> Self {
        let places = |differs: fn(&(Quat, Vec3)) -> bool| -> Vec<usize> {
            (0..bones.len()).filter(|&place| changes.iter().any(|step| differs(&step[place]))).collect()
        };
        let turned = places(|(turn, _)| turn.xyz().abs().max_element() > NEGLIGIBLE);
        let shifted = places(|(_, shift)| shift.is_finite() && *shift != Vec3::ZERO);
        let mut turns: Vec<Quat> = changes.iter().flat_map(|step| turned.iter().map(|&place| step[place].0)).collect();
        // Neighbours are blended by their parts, and so have to lie on the same side.
        for place in turned.len()..turns.len() {
            if turns[place].dot(turns[place - turned.len()]) < 0.0 {
                turns[place] = -turns[place];
            }
        }
        Self {
            steps,
            turns,
            shifts: changes.iter().flat_map(|step| shifted.iter().map(|&place| step[place].1)).collect(),
            turned: turned.into_iter().map(|place| bones[place]).collect(),
            shifted: shifted.into_iter().map(|place| bones[place]).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.turned.is_empty() && self.shifted.is_empty()
    }

    #[inline]
    pub fn apply(&self, time: f64, pose: &mut Pose) {
        let (before, after, amount) = self.steps.around(time);
        let [from, to] = [before, after].map(|step| &self.turns[step * self.turned.len()..]);
        for ((&bone, &from), &to) in self.turned.iter().zip(from).zip(to) {
            let turn = Quat::from_vec4(Vec4::from(from).lerp(to.into(), amount).normalize());
            pose.set_rotation(bone, pose.rotation(bone) * turn);
        }
        let [from, to] = [before, after].map(|step| &self.shifts[step * self.shifted.len()..]);
        for ((&bone, &from), &to) in self.shifted.iter().zip(from).zip(to) {
            let mut local = pose.get(bone);
            local.translation += from.lerp(to, amount);
            pose.set(bone, local);
        }
    }
}
