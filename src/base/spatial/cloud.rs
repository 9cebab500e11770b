//! Finding the few points of many that are near a convex thing.

use glam::{Vec3, Vec4};

use super::Plane;

/// No point is nearer to a convex thing than to the plane of any of its faces. So each face that one point is found to
/// lie against rules out many others, four at a time.
#[derive(Default)]
pub(crate) struct Cloud {
    groups: Vec<Group>,
    count: usize,
}

#[derive(Clone, Copy, Default)]
struct Group {
    x: Vec4,
    y: Vec4,
    z: Vec4,
    /// How far away each point is at least. It is infinite for one that has been taken.
    least: Vec4,
}

impl Cloud {
    pub fn of(points: impl Iterator<Item = Vec3>) -> Self {
        let mut cloud = Self::default();
        cloud.fill(points);
        cloud
    }

    /// Replaces its points.
    pub fn fill(&mut self, points: impl Iterator<Item = Vec3>) {
        self.groups.clear();
        self.groups.reserve(points.size_hint().0.div_ceil(4));
        self.count = 0;
        for point in points {
            let lane = self.count % 4;
            if lane == 0 {
                self.groups.push(Group::default());
            }
            let group = &mut self.groups[self.count / 4];
            group.x[lane] = point.x;
            group.y[lane] = point.y;
            group.z[lane] = point.z;
            self.count += 1;
        }
    }

    /// Starts a search against another thing.
    pub fn restart(&mut self) {
        let mut places = Vec4::new(0.0, 1.0, 2.0, 3.0);
        for group in &mut self.groups {
            let is_filled = places.cmplt(Vec4::splat(self.count as f32));
            group.least = Vec4::select(is_filled, Vec4::NEG_INFINITY, Vec4::INFINITY);
            places += 4.0;
        }
    }

    /// Learns of one more face, and takes the point that may then be nearest, unless none can be within `reach`.
    #[inline]
    pub fn take_nearest(&mut self, face: Plane, reach: f32) -> Option<Vec3> {
        let Plane { normal, offset } = face;
        let mut lowest = Vec4::INFINITY;
        for Group { x, y, z, least } in &mut self.groups {
            *least = least.max(*x * normal.x + *y * normal.y + *z * normal.z - offset);
            lowest = lowest.min(*least);
        }
        let lowest = Some(lowest.min_element()).filter(|&lowest| lowest < reach)?;
        let lanes = |group: &Group| group.least.cmpeq(Vec4::splat(lowest)).bitmask();
        let group = self.groups.iter_mut().find(|group| lanes(group) != 0)?;
        let lane = lanes(group).trailing_zeros() as usize;
        group.least[lane] = f32::INFINITY;
        Some(Vec3::new(group.x[lane], group.y[lane], group.z[lane]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_vector;

    #[test]
    fn every_point_near_a_ball_is_taken_once_and_most_others_are_not() {
        const REACH: f32 = 0.1;
        let mut random = fastrand::Rng::with_seed(1);
        let points: Vec<Vec3> = (0..203).map(|_| random_vector(&mut random) * 3.0).collect();
        let tangent = |point: Vec3| Plane { normal: point.normalize(), offset: 1.0 };
        let mut cloud = Cloud::of(points.iter().copied());
        cloud.restart();
        let mut taken = Vec::new();
        while let Some(point) = cloud.take_nearest(tangent(taken.last().copied().unwrap_or(Vec3::X)), REACH) {
            taken.push(point);
        }
        let near: Vec<&Vec3> = points.iter().filter(|point| point.length() < 1.0 + REACH).collect();
        assert!(!near.is_empty() && taken.len() < points.len() / 4, "{} of {}", taken.len(), near.len());
        assert!(near.iter().all(|&point| taken.iter().filter(|&other| other == point).count() == 1));
    }
}
