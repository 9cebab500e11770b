//! Goals as rows: how far each is missed in a corrected posture, and how each joint would change that.

use glam::{Affine3A, Vec3, Vec3A};

use super::equations::{JointSet, members};
use super::goal::{Along, Anchor, Axis, Goal, Obstacle};
use super::linkage::{Displacement, Linkage, Motion};
use crate::asset::NodeId;
use crate::base::math::arc;
use crate::base::spatial::Cloud;
use crate::body::anatomy::Patch;
use crate::body::posture::Posture;

/// In heights: a point this near to an obstacle could be pushed into it by one step.
const MARGIN: f32 = 0.012;
/// How many points of a patch are kept out of one obstacle in one step.
const MOST_POINTS: usize = 4;
/// In heights: beyond this miss a goal pulls no harder, so that one that is out of reach does not wreck the pose.
const FULL_PULL: f32 = 0.02;

pub(super) struct Row {
    /// In heights, or in radians.
    pub error: f32,
    pub weight: f32,
    /// Whether only an error below zero costs.
    pub is_bound: bool,
    slopes: std::ops::Range<usize>,
}

/// A point of a patch against an obstacle, in the corrected posture.
#[derive(Clone, Copy)]
struct Approach {
    point: Vec3,
    normal: Vec3,
    distance: f32,
}

#[derive(Default)]
pub(super) struct Rows<'a> {
    pub all: Vec<Row>,
    slopes: Vec<(usize, Vec3A)>,
    /// The patches that were needed in this frame, and for each its points in the uncorrected posture.
    posed: Vec<&'a Patch>,
    clouds: Vec<Cloud>,
    approaches: Vec<Approach>,
}

/// A posture with its corrections so far.
#[derive(Clone, Copy)]
pub(super) struct Corrected<'a> {
    pub linkage: &'a Linkage<'a>,
    pub posture: &'a Posture,
    pub displacements: &'a [Displacement],
}

impl Corrected<'_> {
    fn displacement(&self, bone: Option<NodeId>) -> Displacement {
        self.linkage.joint_of(bone).map_or(Displacement::NONE, |joint| self.displacements[joint])
    }

    fn chain(&self, bone: Option<NodeId>) -> JointSet {
        self.linkage.chain(self.linkage.joint_of(bone))
    }

    fn position(&self, anchor: Anchor) -> Vec3 {
        self.displacement(anchor.bone).matrix.transform_point3(anchor.point)
    }
}

impl<'a> Rows<'a> {
    pub fn start_frame(&mut self) {
        self.posed.clear();
    }

    pub fn slopes(&self, row: &Row) -> &[(usize, Vec3A)] {
        &self.slopes[row.slopes.clone()]
    }

    pub fn measure(&mut self, corrected: Corrected, goals: &[Goal<'a>]) {
        self.all.clear();
        self.slopes.clear();
        let height = corrected.linkage.body.height();
        let capped = |weight: f32, miss: f32| weight * (FULL_PULL * height / miss.abs()).min(1.0);
        for &goal in goals {
            match goal {
                Goal::StayOut { patch, obstacle, leeway, weight } => {
                    self.approach(corrected, patch, obstacle, MARGIN * height - leeway, MOST_POINTS);
                    for place in 0..self.approaches.len() {
                        let Approach { point, normal, distance } = self.approaches[place];
                        let ends = [Anchor::on(patch.bone, point), Anchor { bone: obstacle.bone(), point }];
                        self.add_distance(corrected, ends, normal, distance + leeway, weight).is_bound = true;
                    }
                }
                Goal::Touch { patch, obstacle, gap, weight } => {
                    self.approach(corrected, patch, obstacle, f32::INFINITY, 1);
                    let Some(&Approach { point, normal, distance }) = self.approaches.first() else { continue };
                    let ends = [Anchor::on(patch.bone, point), Anchor { bone: obstacle.bone(), point }];
                    self.add_distance(corrected, ends, normal, distance - gap, capped(weight, distance - gap));
                }
                Goal::Meet { point, place, offset, along, weight } => {
                    let ends = [point, place].map(|anchor| Anchor { point: corrected.position(anchor), ..anchor });
                    let miss = ends[0].point - ends[1].point - offset;
                    let length = along.directions().map(|direction| miss.dot(direction).powi(2)).sum::<f32>().sqrt();
                    for direction in along.directions() {
                        self.add_distance(corrected, ends, direction, miss.dot(direction), capped(weight, length));
                    }
                }
                Goal::Point { bone, turn, weight } => {
                    let miss =
                        corrected.displacement(Some(bone)).turn * corrected.posture.turns[bone] * turn.conjugate();
                    let miss = if miss.w < 0.0 { -miss } else { miss }.to_scaled_axis();
                    let turns = |&joint: &usize| !matches!(corrected.linkage.joints[joint].motion, Motion::Shift);
                    for axis in Vec3::AXES {
                        let start = self.slopes.len();
                        self.slopes.extend(
                            members(corrected.chain(Some(bone))).filter(turns).map(|joint| (joint, axis.into())),
                        );
                        self.all.push(Row {
                            error: miss.dot(axis),
                            weight,
                            is_bound: false,
                            slopes: start..self.slopes.len(),
                        });
                    }
                }
                Goal::Align { axis, with, within, weight } => self.align(corrected, [axis, with], within, weight),
            }
        }
        self.all.retain(|row| !row.slopes.is_empty() && row.error.is_finite());
    }

    /// Two rows for how far one corrected direction has turned from another, or a bound if it may do so a little.
    fn align(&mut self, corrected: Corrected, axes: [Axis; 2], within: f32, weight: f32) {
        let [own, other] = axes.map(|axis| corrected.displacement(axis.bone).turn * axis.direction);
        let chains = axes.map(|axis| corrected.chain(axis.bone));
        let miss = arc(other, own).to_scaled_axis();
        let mut add = |about: Vec3, error: f32, is_bound: bool| {
            let start = self.slopes.len();
            for joint in members(chains[0] ^ chains[1]) {
                if !matches!(corrected.linkage.joints[joint].motion, Motion::Shift) {
                    self.slopes.push((joint, if chains[0] & 1 << joint != 0 { about } else { -about }.into()));
                }
            }
            self.all.push(Row { error, weight, is_bound, slopes: start..self.slopes.len() });
        };
        if within > 0.0 {
            add(-miss.normalize_or_zero(), within - miss.length(), true);
        } else {
            for about in Along::Across(other.normalize_or(Vec3::Y)).directions() {
                add(about, miss.dot(about), false);
            }
        }
    }

    /// A row for how far one corrected point is beyond another, in a direction.
    fn add_distance(
        &mut self,
        corrected: Corrected,
        ends: [Anchor; 2],
        direction: Vec3,
        miss: f32,
        weight: f32,
    ) -> &mut Row {
        let height = corrected.linkage.body.height();
        let chains = ends.map(|end| corrected.chain(end.bone));
        let start = self.slopes.len();
        // A joint that carries both points changes nothing between them.
        for place in members(chains[0] ^ chains[1]) {
            let joint = &corrected.linkage.joints[place];
            let (point, sign) = if chains[0] & 1 << place != 0 { (ends[0].point, 1.0) } else { (ends[1].point, -1.0) };
            let pivot = corrected.displacements[place].matrix.transform_point3(corrected.posture.places[joint.bone]);
            let slope = match joint.motion {
                Motion::Shift => direction,
                _ => (point - pivot).cross(direction) / height,
            };
            self.slopes.push((place, (slope * sign).into()));
        }
        self.all.push(Row { error: miss / height, weight, is_bound: false, slopes: start..self.slopes.len() });
        let last = self.all.len() - 1;
        &mut self.all[last]
    }

    /// Finds the `most` nearest points of a patch that are within `reach` of an obstacle, nearest first.
    fn approach(&mut self, corrected: Corrected, patch: &'a Patch, obstacle: Obstacle, reach: f32, most: usize) {
        self.approaches.clear();
        // No joint can do anything about two things that it carries both, or neither.
        if corrected.chain(Some(patch.bone)) == corrected.chain(obstacle.bone()) {
            return;
        }
        let body = corrected.linkage.body;
        let moved = corrected.displacement(Some(patch.bone)).matrix;
        let centre = moved.transform_point3(body.carried(corrected.posture, patch.bone, patch.centre));
        let is_far = match obstacle {
            Obstacle::Floor { height } => centre.y - height > patch.loose_radius() + reach,
            Obstacle::Solid { solid, .. } => {
                let Patch { bone, centre: middle, radius, .. } = solid.patch;
                let middle = corrected.position(Anchor::on(bone, body.carried(corrected.posture, bone, middle)));
                centre.distance(middle) > patch.loose_radius() + radius + reach
            }
        };
        if is_far {
            return;
        }
        let of_obstacle = obstacle.bone().map_or(Affine3A::IDENTITY, |bone| {
            corrected.displacement(Some(bone)).matrix * body.carrier(corrected.posture, bone)
        });
        let unturn = of_obstacle.matrix3.transpose();
        let unpose = Affine3A { matrix3: unturn, translation: -(unturn * of_obstacle.translation) };
        let to_obstacle = unpose * moved;
        let centre = unpose.transform_point3(centre);
        let screen = obstacle.face_at(centre);
        if screen.distance(centre) > patch.loose_radius() + reach {
            return;
        }
        let place = self.pose(corrected, patch);
        let cloud = &mut self.clouds[place];
        cloud.restart();
        let mut reach = reach;
        let mut face = screen;
        while let Some(point) = cloud.take_nearest(face.before(to_obstacle), reach) {
            let local = to_obstacle.transform_point3(point);
            face = obstacle.face_at(local);
            let distance = face.distance(local);
            if distance < reach {
                let approach = Approach {
                    point: moved.transform_point3(point),
                    normal: of_obstacle.transform_vector3(face.normal),
                    distance,
                };
                self.approaches.insert(self.approaches.partition_point(|other| other.distance < distance), approach);
                self.approaches.truncate(most);
                reach = self.approaches.get(most - 1).map_or(reach, |last| last.distance);
            }
        }
    }

    /// The place of a patch's points in `clouds`.
    fn pose(&mut self, corrected: Corrected, patch: &'a Patch) -> usize {
        if let Some(place) = self.posed.iter().position(|&other| std::ptr::eq(other, patch)) {
            return place;
        }
        let place = self.posed.len();
        self.posed.push(patch);
        self.clouds.resize_with(self.clouds.len().max(self.posed.len()), Cloud::default);
        self.clouds[place].fill(corrected.linkage.body.skin(corrected.posture, patch));
        place
    }
}
