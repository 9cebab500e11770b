//! A prop in a hand, measured for using it.

use glam::{Quat, Vec3};

use super::cue::Cue;
use super::probes;
use super::rigid::{Rider, Rigid};
use crate::base::math::{Bounds, Stretch};
use crate::base::spatial::Triangle;
use crate::body::anatomy::{Part, Patch, Side};
use crate::body::posture::Physique;
use crate::body::solver::Arm;
use crate::props::shape::{Armament, Carried, Kind};

/// In heights: how far apart a weapon's probes are, and how large a group of them.
const PROBE_SPACING: f32 = 0.018;
const GROUP: f32 = 0.17;
/// In arms: the longest stock that leaves the hand on the grip, and how far behind the grip a missing one would end.
const LONGEST_STOCK: f32 = 0.85;
const USUAL_STOCK: f32 = 0.55;
/// A figure that is more of a toy than this has no room for a stock between its arm and its head.
const TOY: f32 = 0.6;
/// The hollow of the shoulder is this share of the way from the joint to the spine.
const POCKET_INWARDS: f32 = 0.25;

/// What is known of a prop's shape, in the frame of a [`Weapon`].
pub(crate) struct Outline {
    pub kind: Kind,
    pub triangles: Vec<Triangle>,
    /// The muzzle, the arrow's rest or the point.
    pub tip: Vec3,
    pub stock: Option<Vec3>,
    /// The underside of a launcher's tube.
    pub shoulder_rest: Option<Vec3>,
    pub has_edge: bool,
    /// Whether the scene lets it go to the shoulder.
    pub may_be_shouldered: bool,
}

/// Where the other hand takes a weapon, in the weapon's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SecondHold {
    pub arm: Arm,
    pub palm: Rider,
    pub place: Rigid,
    pub stretch: Stretch,
    pub roll: f32,
}

/// A point of a gun, and the place on the standing body where it rests.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seating {
    pub of_gun: Vec3,
    pub on_body: Vec3,
}

/// Its frame is at the grip. +Z is along the barrel, the arrow or the blade, or out of a shield's face, and +Y is
/// towards the sights, the edge or the top.
#[derive(Debug)]
pub(crate) struct Weapon {
    pub armament: Option<Armament>,
    pub side: Side,
    pub frame: Rider,
    pub tip: Vec3,
    pub second: Option<SecondHold>,
    pub(super) carried: Carried,
    /// `None` for an arm without an elbow or a wrist.
    pub(super) arm: Option<Arm>,
    pub(super) bounds: Bounds,
    pub(super) has_edge: bool,
    pub(super) may_be_shouldered: bool,
    pub(super) seating: Option<Seating>,
    pub(super) patches: Vec<Patch>,
}

/// A weapon with what it does in each frame of a clip.
pub(crate) struct Wielded<'a> {
    pub weapon: &'a Weapon,
    pub cues: Vec<Cue>,
    /// Whether its off hand gives up where it cannot reach.
    pub may_let_go: bool,
}

impl Weapon {
    pub fn new(body: &Physique, side: Side, frame: Rider, outline: &Outline, second: Option<SecondHold>) -> Self {
        let traits = outline.kind.traits();
        let points = probes::spread_over(&outline.triangles, PROBE_SPACING * body.height());
        let patch = |group: Vec<Vec3>| Patch::rigid(frame.bone, group.into_iter().map(|at| frame.standing.point(at)));
        let is_long_gun = traits.carried == Carried::Across;
        Self {
            armament: traits.armament,
            side,
            frame,
            tip: outline.tip,
            second,
            carried: traits.carried,
            arm: Arm::new(body.asset(), body.arm(side)),
            bounds: Bounds::of(points.iter().copied()),
            has_edge: outline.has_edge,
            may_be_shouldered: outline.may_be_shouldered,
            seating: seating(body, side, outline).filter(|_| is_long_gun && second.is_some()),
            patches: probes::grouped(&points, GROUP * body.height()).into_iter().filter_map(patch).collect(),
        }
    }

    pub fn shoots(&self) -> bool {
        matches!(self.armament, Some(Armament::Gun | Armament::Bow))
    }

    pub(super) fn is(&self, armament: Armament) -> bool {
        self.armament == Some(armament)
    }

    pub fn is_long_gun(&self) -> bool {
        self.carried == Carried::Across && self.second.is_some()
    }

    /// The point of the line of fire that is level with the grip. Turning the wrist hardly moves it.
    pub fn breech(&self) -> Vec3 {
        self.tip.with_z(0.0)
    }

    /// The way that a straight wrist has the forearm run, in the weapon's frame.
    pub(super) fn forearm(&self, body: &Physique) -> Vec3 {
        self.frame.standing.turn.conjugate() * standing_forearm(body, self.side)
    }

    /// The frame that has its origin at `place` and is turned by `turn`, but with its point `own` there.
    pub(super) fn with_point_at(own: Vec3, place: Vec3, turn: Quat) -> Rigid {
        Rigid { place: place - turn * own, turn }
    }
}

pub(super) fn standing_forearm(body: &Physique, side: Side) -> Vec3 {
    let arm = body.arm(side);
    (body.wrist(side) - body.places[arm.lower.unwrap_or(arm.upper)]).normalize_or(Vec3::X * side.sign())
}

pub(super) fn is_toy(body: &Physique) -> bool {
    body.solids().toy_share > TOY
}

/// A stock goes into the hollow of the shoulder, and a tube lies on top of it.
fn seating(body: &Physique, side: Side, outline: &Outline) -> Option<Seating> {
    if !outline.may_be_shouldered || is_toy(body) {
        return None;
    }
    let [joint, other] = [side, side.other()].map(|side| body.places[body.arm(side).upper]);
    if let Some(rest) = outline.shoulder_rest {
        let of_gun = rest.with_z(rest.z.clamp(-LONGEST_STOCK * body.arm_length, -0.4 * body.arm_length));
        return Some(Seating { of_gun, on_body: way_out(body, joint.lerp(other, 0.05), Vec3::Y) });
    }
    let stock = outline.stock.unwrap_or(outline.tip.with_z(-USUAL_STOCK * body.arm_length));
    let pocket = way_out(body, joint.lerp(other, POCKET_INWARDS / 2.0), Vec3::Z);
    // A stock that is too long to shoulder is tucked under the arm, as the clip has it.
    (-stock.z < LONGEST_STOCK * body.arm_length).then_some(Seating { of_gun: stock, on_body: pocket })
}

/// Where a line from inside the standing body leaves its trunk and its shoulders.
pub(super) fn way_out(body: &Physique, from: Vec3, direction: Vec3) -> Vec3 {
    const STEPS: usize = 200;
    let step = direction * 0.002 * body.height();
    let is_inside = |point: Vec3| {
        let mut solids = body.solids().all.iter().filter(|solid| matches!(solid.part, Part::Trunk | Part::UpperArm(_)));
        solids.any(|solid| solid.face_at(point).distance(point) < 0.0)
    };
    let last_inside = (0..STEPS).rfind(|&count| is_inside(from + step * count as f32));
    from + step * last_inside.map_or(0.0, |count| count as f32 + 1.0)
}
