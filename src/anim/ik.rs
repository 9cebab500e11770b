//! Analytic two-bone inverse kinematics.

use glam::{DQuat, DVec3, Quat, Vec3};

use super::Pose;
use super::compose::World;
use crate::asset::{Asset, NodeId};
use crate::base::math::{nearest_rotation, slerp};

/// How to turn a limb so that its end reaches a target. Both turns are in the space of the given points.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TwoBoneSolution {
    /// Turn the lower bone by this about the elbow, first.
    pub elbow: Quat,
    /// Then turn the whole limb by this about the shoulder.
    pub shoulder: Quat,
    /// How far the end stays from the target. Bones never stretch.
    pub gap: f32,
}

/// Bends a limb of two bones until its `end` lies on `target`, or as near as it can.
///
/// The elbow keeps the side that it is on. A limb that is straight, or folded flat, has no side, and
/// bends its elbow towards the direction `pole`. All points are in one space, whichever that is.
///
/// ```
/// use rigscope::glam::Vec3;
///
/// let (shoulder, elbow, hand) = (Vec3::ZERO, Vec3::X, Vec3::X * 2.0);
/// let target = Vec3::new(1.0, 1.0, 0.0);
/// let turn = rigscope::solve_two_bone([shoulder, elbow, hand], target, Vec3::NEG_Z);
/// let reached = turn.shoulder * (elbow + turn.elbow * (hand - elbow));
/// assert!(reached.distance(target) < 1e-5 && turn.gap < 1e-5);
/// ```
pub fn solve_two_bone([shoulder, elbow, end]: [Vec3; 3], target: Vec3, pole: Vec3) -> TwoBoneSolution {
    let upper = (elbow - shoulder).as_dvec3();
    let lower = (end - elbow).as_dvec3();
    let normal = upper.cross(lower);
    let hinge = match normal.length() > 1e-4 * upper.length() * lower.length() {
        true => normal.normalize(),
        false => pole.as_dvec3().cross(upper).normalize_or(upper.normalize_or(DVec3::X).any_orthonormal_vector()),
    };
    solve_about_hinge([shoulder, elbow, end], target, hinge.as_vec3())
}

/// As [`solve_two_bone`], for an elbow that turns about the unit axis `hinge`, and ends up bent the positive way.
pub(crate) fn solve_about_hinge([shoulder, elbow, end]: [Vec3; 3], target: Vec3, hinge: Vec3) -> TwoBoneSolution {
    let upper = (elbow - shoulder).as_dvec3();
    let lower = (end - elbow).as_dvec3();
    let wanted = (target - shoulder).as_dvec3();
    let hinge = hinge.as_dvec3().normalize();
    // Turning changes only what lies across the hinge.
    let a = upper.reject_from_normalized(hinge);
    let b = lower.reject_from_normalized(hinge);
    let mut bend = DQuat::IDENTITY;
    if a.length().min(b.length()) > 1e-6 * a.length().max(b.length()) {
        let span_squared = wanted.length_squared() - (upper + lower).dot(hinge).powi(2);
        let cosine = (span_squared - a.length_squared() - b.length_squared()) / (2.0 * a.length() * b.length());
        let current = a.cross(b).dot(hinge).atan2(a.dot(b));
        bend = DQuat::from_axis_angle(hinge, cosine.clamp(-1.0, 1.0).acos() - current);
    }
    let bent = upper + bend * lower;
    let swing = shortest_turn(bent, wanted);
    TwoBoneSolution { elbow: bend.as_quat(), shoulder: swing.as_quat(), gap: (swing * bent).distance(wanted) as f32 }
}

fn shortest_turn(from: DVec3, to: DVec3) -> DQuat {
    let directions = from.try_normalize().zip(to.try_normalize());
    directions.map_or(DQuat::IDENTITY, |(from, to)| DQuat::from_rotation_arc(from, to))
}

/// A pose and its world matrices, kept in step while bones are turned.
pub(crate) struct Posing<'a> {
    pub asset: &'a Asset,
    pub pose: &'a mut Pose,
    pub world: &'a mut World,
}

impl Posing<'_> {
    /// Turns a node about its own origin by a rotation given in world space.
    pub fn turn(&mut self, node: NodeId, rotation: Quat) {
        let above = nearest_rotation(self.world.above(self.asset, node).matrix3).unwrap_or_default();
        self.pose.set_rotation(node, (above.conjugate() * rotation * above * self.pose.rotation(node)).normalize());
        self.world.recompose(self.asset, self.pose, node);
    }

    /// Bends `[shoulder, elbow]` until the point that `end` finds in the pose lies on `target`.
    pub fn reach(&mut self, [shoulder, elbow]: [NodeId; 2], end: impl Fn(&Self) -> Vec3, target: Vec3, pole: Vec3) {
        // One round is exact unless uneven scale distorts the limb as it turns.
        for _ in 0..12 {
            let limb = [self.world.position(shoulder), self.world.position(elbow), end(self)];
            let solution = solve_two_bone(limb, target, pole);
            self.turn(elbow, solution.elbow);
            self.turn(shoulder, solution.shoulder);
            if (end(self).distance(target) - solution.gap).abs() <= 1e-5 * limb[0].distance(limb[1]) {
                break;
            }
        }
    }

    /// Keeps only `weight` of how the given nodes have turned since they had the given rotations.
    pub fn ease(&mut self, before: &[(NodeId, Quat)], weight: f32) {
        for &(node, rotation) in before {
            self.pose.set_rotation(node, slerp(rotation, self.pose.rotation(node), weight));
            self.world.recompose(self.asset, self.pose, node);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Solves, applies the turns, and gives the new elbow and end and the reported gap.
    fn solved(elbow: Vec3, end: Vec3, target: Vec3) -> (Vec3, Vec3, f32) {
        let turn = solve_two_bone([Vec3::ZERO, elbow, end], target, Vec3::NEG_Z);
        (turn.shoulder * elbow, turn.shoulder * (elbow + turn.elbow * (end - elbow)), turn.gap)
    }

    #[test]
    fn a_straight_limb_bends_towards_the_pole() {
        let (elbow, end, gap) = solved(Vec3::X * 5.0, Vec3::X * 10.0, Vec3::X * 6.0);
        assert!(elbow.abs_diff_eq(Vec3::new(3.0, 0.0, -4.0), 1e-5), "{elbow}");
        assert!(end.abs_diff_eq(Vec3::X * 6.0, 1e-5) && gap < 1e-5);
    }

    #[test]
    fn a_bent_limb_keeps_its_side() {
        let (elbow, ..) = solved(Vec3::new(4.0, 3.0, 0.0), Vec3::X * 8.0, Vec3::X * 6.0);
        assert!(elbow.abs_diff_eq(Vec3::new(3.0, 4.0, 0.0), 1e-5), "{elbow}");
    }

    #[test]
    fn a_folded_limb_opens() {
        let (_, end, gap) = solved(Vec3::X, Vec3::ZERO, Vec3::new(0.0, 1.5, 0.2));
        assert!(end.abs_diff_eq(Vec3::new(0.0, 1.5, 0.2), 1e-5) && gap < 1e-5, "{end}");
    }

    #[test]
    fn targets_out_of_reach_leave_a_gap_and_stretch_nothing() {
        let (_, end, gap) = solved(Vec3::X, Vec3::new(1.0, 1.0, 0.0), Vec3::NEG_X * 5.0);
        assert!(end.abs_diff_eq(Vec3::NEG_X * 2.0, 1e-5) && (gap - 3.0).abs() < 1e-5, "{end}");
        let (_, end, gap) = solved(Vec3::X * 2.0, Vec3::new(2.0, 1.0, 0.0), Vec3::Y * 0.25);
        assert!(end.abs_diff_eq(Vec3::Y, 1e-5) && (gap - 0.75).abs() < 1e-5, "{end}");
    }

    #[test]
    fn bones_of_no_length_only_point() {
        for (elbow, end) in [(Vec3::ZERO, Vec3::X), (Vec3::X, Vec3::X)] {
            let (_, end, gap) = solved(elbow, end, Vec3::Y * 3.0);
            assert!(end.abs_diff_eq(Vec3::Y, 1e-5) && (gap - 2.0).abs() < 1e-5, "{end}");
        }
        assert_eq!(solved(Vec3::ZERO, Vec3::ZERO, Vec3::Y), (Vec3::ZERO, Vec3::ZERO, 1.0));
    }
}
