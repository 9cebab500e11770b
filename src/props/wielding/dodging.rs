//! Finding the side on which a weapon passes the body.
//!
//! The solver only goes downhill, and a plate that a leg goes through is pushed from all sides alike. So where it has
//! failed, a few plain moves of the arm are tried in every frame, and the cheapest way through the clip is chosen.

use glam::{Affine3A, Quat, Vec3};

use super::cue::Cue;
use super::hindrances::{Hindrance, Surroundings};
use super::rigid::yaw_of;
use super::weapon::Weapon;
use crate::base::math::arc;
use crate::body::anatomy::{Part, Side};
use crate::body::posture::{Physique, Posture};
use crate::body::timeline::Timeline;

/// In degrees: the turns that are tried at the shoulder and at the wrist.
const AT_THE_SHOULDER: [f32; 3] = [12.0, 25.0, 40.0];
const AT_THE_WRIST: [f32; 3] = [20.0, 40.0, 65.0];
/// In degrees: how far the arm is taken towards lying straight out to the side, where it is free in any pose.
const OPENINGS: [f32; 3] = [25.0, 50.0, 80.0];
/// In heights: what a radian counts as by which a shield is tipped too far towards its arm.
const TIPPED: f32 = 0.05;
/// The cost of a depth of one height, where a turn by one radian costs 1, and that of a radian's change in a second.
const DEPTH: f32 = 60.0;
const CHANGE: f32 = 0.12;
/// In heights: the solver can do the rest from this depth.
const SHALLOW: f32 = 0.004;
/// In seconds on each side.
const SMOOTHING: f32 = 0.1;

/// A move of an arm, as scaled axes on those of the way that the chest faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Dodge {
    pub shoulder: Vec3,
    pub wrist: Vec3,
    /// In radians: a further turn at the shoulder, out to the side.
    pub opening: f32,
}

impl Dodge {
    fn all() -> Vec<Self> {
        let axes = || Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let turns = |degrees: [f32; 3]| axes().flat_map(move |axis| degrees.map(|angle| axis * angle.to_radians()));
        let none = Self::default();
        let mut all = vec![none];
        all.extend(turns(AT_THE_SHOULDER).map(|shoulder| Self { shoulder, ..none }));
        all.extend(turns(AT_THE_WRIST).map(|wrist| Self { wrist, ..none }));
        // The weapon goes aside, and points as it did.
        all.extend(turns(AT_THE_SHOULDER).map(|shoulder| Self { shoulder, wrist: -shoulder, ..none }));
        for opening in OPENINGS.map(f32::to_radians) {
            let wrists = axes().map(|axis| axis * AT_THE_WRIST[1].to_radians()).chain([Vec3::ZERO]);
            all.extend(wrists.map(|wrist| Self { wrist, opening, ..none }));
        }
        all
    }

    fn distance_squared(self, other: Self) -> f32 {
        self.shoulder.distance_squared(other.shoulder)
            + 0.6 * self.wrist.distance_squared(other.wrist)
            + (self.opening - other.opening).powi(2)
    }

    /// The turns at the wrist and then at the shoulder, for a chest that is turned so. `reach` leads from that
    /// shoulder to its wrist.
    pub fn turns(self, chest: Quat, side: Side, reach: Vec3) -> [Quat; 2] {
        let heading = Quat::from_rotation_y(yaw_of(chest));
        let [wrist, shoulder] = [self.wrist, self.shoulder].map(|turn| Quat::from_scaled_axis(heading * turn));
        let whole_way = arc(reach, chest * Vec3::X * side.sign()).to_scaled_axis();
        [wrist, Quat::from_scaled_axis(whole_way.clamp_length_max(self.opening)) * shoulder]
    }
}

/// A weapon in one frame.
pub(super) struct Passing<'a> {
    body: &'a Physique,
    weapon: &'a Weapon,
    posture: &'a Posture,
    cue: &'a Cue,
    floor: f32,
    hindrances: Vec<Hindrance<'a>>,
}

impl<'a> Passing<'a> {
    pub fn new(weapon: &'a Weapon, cue: &'a Cue, around: Surroundings<'a>, posture: &'a Posture) -> Self {
        let hindrances = around.hindrances(weapon, posture);
        Self { body: around.body, weapon, posture, cue, floor: around.floor, hindrances }
    }

    /// In heights: how deep the weapon is in the floor or in what hinders it, after a move.
    pub fn depth(&self, dodge: Dodge) -> f32 {
        let Self { body, weapon, posture, cue, floor, .. } = *self;
        if !cue.is_in_hand || cue.handover > 0.5 {
            return 0.0;
        }
        let side = weapon.side;
        let arm = body.arm(side);
        let about = |pivot: Vec3, turn: Quat| Affine3A::from_rotation_translation(turn, pivot - turn * pivot);
        let reach = posture.places[arm.last()] - posture.places[arm.upper];
        let [wrist, shoulder] = dodge.turns(posture.turns[body.chest()], side, reach);
        let on_the_arm = about(posture.places[arm.last()], wrist) * body.carrier(posture, weapon.frame.bone);
        let moved = about(posture.places[arm.upper], shoulder) * on_the_arm;

        let mut depth = 0.0_f32;
        for patch in weapon.patches.iter().filter(|it| moved.transform_point3(it.centre).y - it.radius < floor) {
            depth =
                patch.probes.iter().map(|probe| floor - moved.transform_point3(probe.point).y).fold(depth, f32::max);
        }
        for &Hindrance { solid, leeway, .. } in &self.hindrances {
            let is_its_arm = [Part::UpperArm(side), Part::Forearm(side)].contains(&solid.part);
            let to_solid =
                body.carrier(posture, solid.patch.bone).inverse() * if is_its_arm { on_the_arm } else { moved };
            let is_near = |point: Vec3, radius: f32| point.distance(solid.patch.centre) < solid.patch.radius + radius;
            for patch in &weapon.patches {
                let centre = to_solid.transform_point3(patch.centre);
                let reach = patch.radius - leeway;
                if !is_near(centre, reach) || solid.face_at(centre).distance(centre) > reach {
                    continue;
                }
                let points = patch.probes.iter().map(|probe| to_solid.transform_point3(probe.point));
                for point in points.filter(|&point| is_near(point, -leeway)) {
                    depth = depth.max(-solid.face_at(point).distance(point) - leeway);
                }
            }
        }
        (depth / body.height()).max(TIPPED * weapon.tipping(body, posture, wrist))
    }
}

/// For each frame, the move that takes a weapon clear.
pub(super) fn dodges(timeline: Timeline, frames: &[Passing]) -> Vec<Dodge> {
    let moves = Dodge::all();
    let is_buried: Vec<f32> = frames.iter().map(|frame| f32::from(frame.depth(moves[0]) > SHALLOW)).collect();
    let near = timeline.smoothed(&is_buried, 3.0 * SMOOTHING);
    let own_costs = |(frame, &near): (&Passing, &f32)| -> Vec<f32> {
        let cost = |&dodge: &Dodge| {
            let size = dodge.distance_squared(Dodge::default());
            let turned = (dodge.shoulder + dodge.wrist).length_squared() + dodge.opening.powi(2);
            let depth = if near > 0.0 { (frame.depth(dodge) - SHALLOW).max(0.0) } else { 0.0 };
            size * (1.0 + 100.0 * frame.cue.handover) + 10.0 * frame.cue.raised * turned + DEPTH * depth
        };
        moves.iter().map(cost).collect()
    };
    let costs: Vec<Vec<f32>> = frames.iter().zip(&near).map(own_costs).collect();
    let chosen = cheapest_way(timeline, &moves, &costs);
    let smoothed = |part: fn(&Dodge) -> Vec3| {
        timeline.smoothed(&chosen.iter().map(|&place| part(&moves[place])).collect::<Vec<_>>(), SMOOTHING)
    };
    let shoulders = smoothed(|dodge| dodge.shoulder);
    let wrists = smoothed(|dodge| dodge.wrist);
    let openings = timeline.smoothed(&chosen.iter().map(|&place| moves[place].opening).collect::<Vec<_>>(), SMOOTHING);
    let dodge = |frame: usize| Dodge { shoulder: shoulders[frame], wrist: wrists[frame], opening: openings[frame] };
    (0..frames.len()).map(dodge).collect()
}

/// The place of a move for each frame. A loop is gone through with a run-up and a run-out, so that its ends agree.
fn cheapest_way(timeline: Timeline, moves: &[Dodge], costs: &[Vec<f32>]) -> Vec<usize> {
    let margin = if timeline.is_loop { timeline.radius(1.0) } else { 0 };
    let change = CHANGE / timeline.step().max(1e-3);
    let mut totals = vec![0.0; moves.len()];
    let mut origins: Vec<Vec<usize>> = Vec::new();
    for number in -margin..costs.len() as isize + margin {
        let best_before = |own: &Dodge| {
            let by_way_of =
                |(place, total): (usize, &f32)| (place, total + change * own.distance_squared(moves[place]));
            totals.iter().enumerate().map(by_way_of).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
        };
        let (places, sums): (Vec<usize>, Vec<f32>) = moves.iter().map(best_before).unzip();
        totals = sums.iter().zip(&costs[timeline.frame(number)]).map(|(sum, own)| sum + own).collect();
        origins.push(places);
    }
    let mut place = (0..moves.len()).min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
    let mut way = vec![0; origins.len()];
    for (chosen, before) in way.iter_mut().zip(&origins).rev() {
        *chosen = place;
        place = before[place];
    }
    way[margin as usize..margin as usize + costs.len()].to_vec()
}
