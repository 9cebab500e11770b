//! How deep a weapon is in the floor or in what hinders it, after any move of its arm.

use glam::{Affine3A, Quat, Vec3};

use super::cue::Cue;
use super::hindrances::{Hindrance, Surroundings};
use super::weapon::Weapon;
use crate::body::anatomy::{Part, Solid};
use crate::body::posture::{Physique, Posture};
use crate::body::solver::{Dodge, Passage};

/// In heights: what a radian counts as by which a shield is tipped too far towards its arm.
const TIPPED: f32 = 0.05;
/// In heights: the least depth that a limb counts as which goes right through a weapon. A thin wrist can lie between the
/// probes of a plate, and is pushed from all sides alike.
const PIERCED: f32 = 0.03;
/// How many times as much a move costs while the hand is at a holster, and a turn of a weapon while it is raised, or strikes or is carried.
const AT_A_HOLSTER: f32 = 100.0;
const OFF_THE_LINE: f32 = 10.0;
const OFF_THE_MARK: f32 = 1.5;

/// A weapon in one frame.
pub(super) struct Passing<'a> {
    body: &'a Physique,
    weapon: &'a Weapon,
    posture: &'a Posture,
    cue: &'a Cue,
    floor: f32,
    /// Each with what takes the posture to its standing solid.
    hindrances: Vec<(Hindrance<'a>, Affine3A)>,
}

impl<'a> Passing<'a> {
    pub fn new(weapon: &'a Weapon, cue: &'a Cue, around: Surroundings<'a>, posture: &'a Posture) -> Self {
        let body = around.body;
        let placed = |hindrance: Hindrance<'a>| (hindrance, body.uncarrier(posture, hindrance.solid.patch.bone));
        let hindrances = around.hindrances(weapon, posture).into_iter().map(placed).collect();
        Self { body, weapon, posture, cue, floor: around.floor, hindrances }
    }

    /// How far the off hand falls short of a hold that it is to keep. `carrier` moves the standing weapon.
    fn out_of_reach(&self, carrier: Affine3A) -> f32 {
        let Self { body, weapon, posture, cue, .. } = *self;
        let Some(second) = weapon.second.filter(|_| cue.off_hand == 1.0 && cue.is_repeated) else { return 0.0 };
        let stretch = second.stretch.transformed(carrier * weapon.frame.standing.matrix());
        (stretch.distance(posture.places[second.arm.shoulder]) - body.arm_length).max(0.0)
    }

    /// `to_solid` takes the standing weapon to the standing solid.
    fn depth_in(&self, solid: &Solid, to_solid: Affine3A, leeway: f32) -> f32 {
        let is_near = |point: Vec3, radius: f32| point.distance(solid.patch.centre) < solid.patch.radius + radius;
        let mut depth = 0.0_f32;
        let mut is_within_reach = false;
        for patch in self.weapon.patches_against(solid.part) {
            let centre = to_solid.transform_point3(patch.centre);
            if !is_near(centre, patch.radius - leeway.min(0.0)) {
                continue;
            }
            is_within_reach = true;
            let drift = self.body.drift_at(self.posture, solid, centre);
            let centre = centre - drift;
            let reach = patch.radius - leeway - depth;
            let screen = is_near(centre, reach).then(|| solid.face_at(centre));
            let Some(mut face) = screen.filter(|screen| screen.distance(centre) < reach) else { continue };
            for point in patch.probes.iter().map(|probe| to_solid.transform_point3(probe.point) - drift) {
                if face.distance(point) < (-leeway - depth).max(0.0) {
                    face = solid.face_at(point);
                    depth = depth.max(-face.distance(point) - leeway);
                }
            }
        }
        let pierced = PIERCED * self.body.height();
        if is_within_reach && depth < pierced && self.pierces(solid, to_solid) { pierced } else { depth }
    }

    /// Whether a limb goes right through the weapon, or that through a skin.
    fn pierces(&self, solid: &Solid, to_solid: Affine3A) -> bool {
        match solid.core() {
            Some(core) => self.weapon.surface.is_crossed_by(core.transformed(to_solid.inverse())),
            None => self.weapon.spokes.iter().any(|spoke| solid.is_skin_crossed_by(spoke.transformed(to_solid))),
        }
    }
}

impl Passage for Passing<'_> {
    fn depth(&self, dodge: Dodge) -> f32 {
        let Self { body, weapon, posture, cue, floor, .. } = *self;
        if !cue.is_in_hand || cue.handover > 0.5 {
            return 0.0;
        }
        let side = weapon.side;
        let arm = body.arm(side);
        let joints @ [shoulder, elbow, wrist] = arm.joints().map(|bone| posture.places[bone]);
        let turns = dodge.turns(posture.turns[body.chest()], side, joints);
        let about = |pivot: Vec3, turn: Quat| Affine3A::from_rotation_translation(turn, pivot - turn * pivot);
        let unmoved = body.carrier(posture, weapon.frame.bone);
        let on_forearm = about(wrist, turns.wrist) * unmoved;
        let on_upper_arm = about(elbow, turns.elbow) * on_forearm;
        let moved = about(shoulder, turns.shoulder) * on_upper_arm;
        let moved_wrist = (about(shoulder, turns.shoulder) * about(elbow, turns.elbow)).transform_point3(wrist);

        let mut depth = 0.0_f32;
        for patch in weapon.patches.iter().filter(|it| moved.transform_point3(it.centre).y - it.radius < floor) {
            depth =
                patch.probes.iter().map(|probe| floor - moved.transform_point3(probe.point).y).fold(depth, f32::max);
        }
        for &(Hindrance { solid, leeway, .. }, uncarrier) in &self.hindrances {
            let seen = match solid.part {
                Part::Forearm(own) if own == side => on_forearm,
                Part::UpperArm(own) if own == side => on_upper_arm,
                _ => moved,
            };
            depth = depth.max(self.depth_in(solid, uncarrier * seen, leeway));
        }
        // Nor may a move take the hand itself into the body.
        if dodge != Dodge::default() {
            for solid in body.solids().all.iter().filter(|solid| solid.part.is_obstacle()) {
                let under = |point: Vec3| {
                    let standing = body.uncarried(posture, solid.patch.bone, point);
                    let is_near = standing.distance(solid.patch.centre) < solid.patch.radius;
                    if is_near { (-solid.face_at(standing).distance(standing)).max(0.0) } else { 0.0 }
                };
                depth = depth.max(under(moved_wrist) - under(wrist));
            }
            depth = depth.max(self.out_of_reach(moved) - self.out_of_reach(unmoved));
        }
        (depth / body.height()).max(TIPPED * weapon.tipping(body, posture, [turns.wrist, turns.elbow]))
    }

    fn effort(&self, dodge: Dodge) -> f32 {
        let (of_arm, of_hand) = dodge.sizes();
        of_arm * (1.0 + AT_A_HOLSTER * self.cue.handover)
            + (OFF_THE_LINE * self.cue.raised + OFF_THE_MARK * self.cue.striking.max(self.cue.carrying)) * of_hand
    }
}
