//! Finding the side on which a weapon passes the body.
//!
//! The solver only goes downhill, and a plate that a leg goes through is pushed from all sides alike. So where it has
//! failed, a few plain moves of the arm are tried in every frame, and the cheapest way through the clip is chosen.

use glam::{Affine3A, Quat, Vec3};

use super::clearance::leeway;
use super::cue::Cue;
use super::rigid::yaw_of;
use super::weapon::Weapon;
use crate::body::anatomy::{Part, Side};
use crate::body::posture::{Physique, Posture};
use crate::body::timeline::Timeline;

/// In degrees: the turns that are tried at the shoulder and at the wrist.
const AT_THE_SHOULDER: [f32; 3] = [12.0, 25.0, 40.0];
const AT_THE_WRIST: [f32; 3] = [20.0, 40.0, 65.0];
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
}

impl Dodge {
    fn all(side: Side) -> Vec<Self> {
        let axes = || Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let turns = |degrees: [f32; 3]| axes().flat_map(move |axis| degrees.map(|angle| axis * angle.to_radians()));
        let outwards = Vec3::Z * side.sign() * AT_THE_SHOULDER[1].to_radians();
        let mut all = vec![Self::default()];
        all.extend(turns(AT_THE_SHOULDER).map(|shoulder| Self { shoulder, wrist: Vec3::ZERO }));
        all.extend(turns(AT_THE_WRIST).map(|wrist| Self { shoulder: Vec3::ZERO, wrist }));
        all.extend(axes().map(|axis| Self { shoulder: outwards, wrist: axis * AT_THE_WRIST[1].to_radians() }));
        // The weapon goes aside, and points as it did.
        all.extend(turns(AT_THE_SHOULDER).map(|shoulder| Self { shoulder, wrist: -shoulder }));
        all
    }

    fn distance_squared(self, other: Self) -> f32 {
        self.shoulder.distance_squared(other.shoulder) + 0.6 * self.wrist.distance_squared(other.wrist)
    }

    /// The turns at the wrist and then at the shoulder, for a chest that is turned so.
    pub fn turns(self, chest: Quat) -> [Quat; 2] {
        let heading = Quat::from_rotation_y(yaw_of(chest));
        [self.wrist, self.shoulder].map(|turn| Quat::from_scaled_axis(heading * turn))
    }
}

/// A weapon in one frame.
pub(super) struct Passing<'a> {
    pub body: &'a Physique,
    pub weapon: &'a Weapon,
    pub posture: &'a Posture,
    pub cue: &'a Cue,
    pub floor: f32,
}

impl Passing<'_> {
    /// In heights: how deep the weapon is in the floor or the body after a move. Its own arm is left out.
    pub fn depth(&self, dodge: Dodge) -> f32 {
        let Self { body, weapon, posture, cue, floor } = *self;
        if !cue.is_in_hand || cue.handover > 0.5 {
            return 0.0;
        }
        let arm = body.arm(weapon.side);
        let about = |pivot: Vec3, turn: Quat| Affine3A::from_rotation_translation(turn, pivot - turn * pivot);
        let [wrist, shoulder] = dodge.turns(posture.turns[body.chest()]);
        let moved = about(posture.places[arm.upper], shoulder)
            * about(posture.places[arm.last()], wrist)
            * body.carrier(posture, weapon.frame.bone);
        let mut depth = 0.0_f32;
        for patch in &weapon.patches {
            let centre = moved.transform_point3(patch.centre);
            if centre.y - patch.radius < floor {
                let lowest =
                    patch.probes.iter().map(|probe| moved.transform_point3(probe.point).y).fold(f32::MAX, f32::min);
                depth = depth.max(floor - lowest);
            }
            for solid in &body.solids().all {
                let is_an_arm = matches!(solid.part, Part::UpperArm(_) | Part::Forearm(_));
                let Some(leeway) = leeway(weapon, cue, solid.part, true).filter(|_| !is_an_arm) else { continue };
                let own = body.uncarried(posture, solid.patch.bone, centre);
                if own.distance(solid.patch.centre) > patch.radius + solid.patch.radius
                    || solid.face_at(own).distance(own) > patch.radius
                {
                    continue;
                }
                let to_solid = body.carrier(posture, solid.patch.bone).inverse() * moved;
                for point in patch.probes.iter().map(|probe| to_solid.transform_point3(probe.point)) {
                    if point.distance(solid.patch.centre) < solid.patch.radius {
                        depth = depth.max(-solid.face_at(point).distance(point) - leeway * body.height());
                    }
                }
            }
        }
        depth / body.height()
    }
}

/// For each frame, the move that takes a weapon clear.
pub(super) fn dodges(timeline: Timeline, frames: &[Passing]) -> Vec<Dodge> {
    let Some(first) = frames.first() else { return Vec::new() };
    let moves = Dodge::all(first.weapon.side);
    let is_buried: Vec<f32> = frames.iter().map(|frame| f32::from(frame.depth(moves[0]) > SHALLOW)).collect();
    let near = timeline.smoothed(&is_buried, 3.0 * SMOOTHING);
    let own_costs = |(frame, &near): (&Passing, &f32)| -> Vec<f32> {
        let cost = |&dodge: &Dodge| {
            let size = dodge.distance_squared(Dodge::default());
            let turned = (dodge.shoulder + dodge.wrist).length_squared();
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
    let parts = smoothed(|dodge| dodge.shoulder).into_iter().zip(smoothed(|dodge| dodge.wrist));
    parts.map(|(shoulder, wrist)| Dodge { shoulder, wrist }).collect()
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
