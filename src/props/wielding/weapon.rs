//! A prop in a hand, measured for using it.

use glam::{Quat, Vec3};

use super::archery::drawn_string;
use super::cue::Cue;
use super::free_hand::FreeHand;
use super::probes;
use super::rigid::{Rider, Rigid};
use super::support;
use crate::asset::NodeId;
use crate::base::math::{Bounds, Stretch};
use crate::base::spatial::{Surface, Triangle};
use crate::body::anatomy::{Part, Patch, Side, Solid};
use crate::body::posture::{Physique, Posture};
use crate::body::solver::Arm;
use crate::props::shape::{Armament, Carried, Hold, Kind, SecondHand, hangs_from_its_grip};

/// In heights: how far apart a weapon's probes are, and how large a group of them.
const PROBE_SPACING: f32 = 0.011;
const GROUP: f32 = 0.17;
/// The same for those across an opening, which only have to stop a limb.
const WEB_SPACING: f32 = 0.025;
/// In heights: how much of each end may press into a skin without going through it.
const TIP: f32 = 0.02;
/// In arms: the longest stock that leaves the hand on the grip, and how far behind the grip a missing one would end.
const LONGEST_STOCK: f32 = 0.95;
const USUAL_STOCK: f32 = 0.55;
/// In heights: an axe or a hammer of this length is too heavy to hold out, and is carried as a pole is.
const HEAVY: f32 = 0.65;
/// A shield that is this many times as high as wide is tall.
const TALL: f32 = 1.2;
/// One is tapered if, within a share of its height, one end is so many times as wide as the other.
const END: f32 = 0.15;
const TAPERED: f32 = 1.4;
/// How far fingers are curled on a bow's string, where a fist is 1.
const HOOKED: f32 = 0.65;
/// How far a shield that is held by its boss may be tipped towards the forearm.
const ELBOW_BEHIND_A_BOSS: f32 = 60.0_f32.to_radians();
/// The same for one that reaches past the elbow, and the upper arm.
const SHOULDER_BEHIND_A_RIM: f32 = 100.0_f32.to_radians();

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

impl SecondHold {
    /// How far a palm is from holding a weapon.
    pub fn gap(&self, weapon: Rigid, palm: Rigid) -> f32 {
        self.stretch.distance(weapon.inverse().point(palm.place))
    }
}

/// A point of a gun, and the place on the standing body where it rests.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seating {
    pub of_gun: Vec3,
    pub on_body: Vec3,
    /// The radius of a launcher, which lies on the shoulder.
    pub tube: Option<f32>,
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
    /// Whether two hands hold it well apart.
    pub(super) is_pole: bool,
    pub(super) may_be_shouldered: bool,
    pub(super) seating: Option<Seating>,
    pub(super) patches: Vec<Patch>,
    /// On the standing body: its triangles, and the lines from its grip to near its two ends.
    pub(super) surface: Surface,
    pub(super) spokes: Vec<Stretch>,
    /// Across the opening of a bow, through which a leg could go.
    web: Vec<Patch>,
    /// Of a bow.
    pub(super) drawing_hand: Option<FreeHand>,
    /// Its string while that hand has it.
    pub(super) string: Option<Patch>,
    /// Of a pistol, or a hilt that is too short for two hands. Its `second` hold is then on the main hand.
    pub(super) supporting_hand: Option<FreeHand>,
    /// What another weapon stays out of.
    pub(super) solid: Option<Solid>,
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
        let is_gun = traits.armament == Some(Armament::Gun);
        let web = if is_gun { probes::web_of_crossbow(&outline.triangles) } else { Vec::new() };
        let points = probes::spread_over(&[&outline.triangles[..], &web].concat(), PROBE_SPACING * body.height());
        let patch = |group: Vec<Vec3>| Patch::rigid(frame.bone, group.into_iter().map(|at| frame.standing.point(at)));
        let patches =
            |points: &[Vec3]| probes::grouped(points, GROUP * body.height()).into_iter().filter_map(patch).collect();
        let is_long_gun = traits.carried == Carried::Across;
        let bounds = Bounds::of(points.iter().copied());
        let is_heavy = traits.hold == Hold::Shaft && bounds.size().z > HEAVY * body.height();
        let is_bow = traits.armament == Some(Armament::Bow);
        let opening = is_bow.then(|| probes::web_of_bow(&outline.triangles)).flatten();
        let drawing_hand = is_bow.then(|| FreeHand::new(body, side.other(), HOOKED)).flatten();
        let string = |([low, high, _], hand): (Triangle, &FreeHand)| drawn_string(body, frame, [low, high], hand.fist);
        let may_be_supported = !is_long_gun && second.is_none() && (outline.may_be_shouldered || !is_gun);
        let support = traits.armament.filter(|_| may_be_supported).and_then(|it| support::hold(body, side, frame, it));
        let (support, supporting_hand) = support.unzip();
        Self {
            armament: traits.armament,
            side,
            frame,
            tip: outline.tip,
            second: second.or(support),
            carried: if is_heavy { Carried::Upright } else { traits.carried },
            arm: Arm::new(body.asset(), body.arm(side)),
            solid: Solid::around(body.anatomy(), frame.bone, points.iter().map(|&at| frame.standing.point(at))),
            bounds,
            has_edge: outline.has_edge,
            is_pole: traits.second_hand == SecondHand::Apart,
            may_be_shouldered: outline.may_be_shouldered,
            seating: seating(body, side, outline).filter(|_| is_long_gun && second.is_some()),
            string: opening.zip(drawing_hand.as_ref()).and_then(string),
            drawing_hand,
            supporting_hand,
            patches: patches(&points),
            spokes: probes::spokes(&points, TIP * body.height())
                .map(|it| it.transformed(frame.standing.matrix()))
                .collect(),
            surface: Surface::new(outline.triangles.iter().map(|it| it.map(|at| frame.standing.point(at))).collect()),
            web: patches(&probes::spread_over(opening.as_slice(), WEB_SPACING * body.height())),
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

    /// Whether a second hand would go to the first, for want of a place of its own.
    pub fn is_for_a_supporting_hand(&self) -> bool {
        self.supporting_hand.is_some()
    }

    /// The second hold, if that is on the weapon itself.
    pub(super) fn own_second_hold(&self) -> Option<SecondHold> {
        self.second.filter(|_| !self.is_for_a_supporting_hand())
    }

    /// Of a shield.
    pub(super) fn is_tall(&self) -> bool {
        self.bounds.size().y > TALL * self.bounds.size().x
    }

    /// Whether a shield would be seen to lie on its side: it is tall, or much narrower at one end, as a heater is.
    pub(super) fn has_a_top(&self) -> bool {
        let Bounds { min, max } = self.bounds;
        let end = END * (max.y - min.y);
        let width = |edge: f32| Bounds::of(self.points().filter(|point| (point.y - edge).abs() < end)).size().x;
        let [bottom, top] = [min.y, max.y].map(width);
        self.is_tall() || top.max(bottom) > TAPERED * top.min(bottom)
    }

    /// Whether its arm can bring it to a place.
    pub fn has_an_elbow(&self) -> bool {
        self.arm.is_some()
    }

    /// What has to stay out of a part. An archer's own arms do lie within the bow.
    pub(super) fn patches_against(&self, part: Part) -> impl Iterator<Item = &Patch> {
        self.patches.iter().chain(self.web.iter().filter(move |_| part.arm().is_none()))
    }

    /// The points that stand for its surface, in its frame.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        let own = self.frame.standing.inverse();
        self.patches.iter().flat_map(|patch| &patch.probes).map(move |probe| own.point(probe.point))
    }

    /// The point of the line of fire that is level with the grip. Turning the wrist hardly moves it.
    pub fn breech(&self) -> Vec3 {
        self.tip.with_z(0.0)
    }

    /// The way that a straight wrist has the forearm run, in the weapon's frame.
    pub(super) fn forearm(&self, body: &Physique) -> Vec3 {
        self.frame.standing.turn.conjugate() * body.forearm(self.side)
    }

    /// The parts of its arm that a shield's rim could cut into, each as its bone, the direction from the trunk outwards
    /// that it has when standing, and the widest angle that this may make with the face.
    pub(super) fn arm_behind(&self, body: &Physique) -> impl Iterator<Item = (NodeId, Vec3, f32)> + use<> {
        let arm = body.arm(self.side);
        let elbow = body.elbow(self.side);
        let forearm = self.forearm(body);
        let lower = arm.lower.filter(|_| self.is(Armament::Shield));
        let of_forearm = forearm.angle_between(Vec3::Z).max(ELBOW_BEHIND_A_BOSS);
        let overhang = self.bounds.corners().into_iter().map(|corner| -corner.dot(forearm)).fold(0.0, f32::max);
        let covers_elbow = overhang > elbow.distance(self.frame.standing.place);
        let upper = body.upper_arm(self.side);
        let of_upper_arm = lower.filter(|_| covers_elbow).map(|_| (arm.upper, upper, SHOULDER_BEHIND_A_RIM));
        lower.map(|bone| (bone, body.forearm(self.side), of_forearm)).into_iter().chain(of_upper_arm)
    }

    /// In radians: how far a shield is tipped beyond those angles, if its wrist and its elbow are turned further.
    pub(super) fn tipping(&self, body: &Physique, posture: &Posture, [at_wrist, at_elbow]: [Quat; 2]) -> f32 {
        let face = at_wrist * self.frame.in_posture(body, posture).heading();
        let excess = |((bone, along, widest), face): ((NodeId, Vec3, f32), Vec3)| {
            face.angle_between(posture.turns[bone] * along) - widest
        };
        self.arm_behind(body).zip([face, at_elbow * face]).map(excess).fold(0.0, f32::max)
    }

    /// The frame that has its origin at `place` and is turned by `turn`, but with its point `own` there.
    pub(super) fn with_point_at(own: Vec3, place: Vec3, turn: Quat) -> Rigid {
        Rigid { place: place - turn * own, turn }
    }
}

/// A stock goes into the hollow of the shoulder, and a tube lies on top of it.
fn seating(body: &Physique, side: Side, outline: &Outline) -> Option<Seating> {
    if !outline.may_be_shouldered || body.is_cramped() || hangs_from_its_grip(outline.tip) {
        return None;
    }
    if let Some(rest) = outline.shoulder_rest {
        let of_gun = rest.with_z(rest.z.clamp(-LONGEST_STOCK * body.arm_length, -0.4 * body.arm_length));
        return Some(Seating { of_gun, on_body: body.top_of_shoulder(side), tube: Some(outline.tip.y - rest.y) });
    }
    let stock = outline.stock.unwrap_or(outline.tip.with_z(-USUAL_STOCK * body.arm_length));
    // A stock that is too long to shoulder is tucked under the arm, as the clip has it.
    (-stock.z < LONGEST_STOCK * body.arm_length).then(|| Seating {
        of_gun: stock,
        on_body: body.hollow_of_shoulder(side),
        tube: None,
    })
}
