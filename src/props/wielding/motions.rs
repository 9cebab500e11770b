//! What a clip's motion says of its purpose. Lengths are in arms, and hands are measured from their shoulders.

use glam::{Quat, Vec3};

use super::archery;
use super::front::fronts;
use super::gait::Gait;
use super::names::Named;
use super::purpose::{Action, Purpose};
use super::rigid::{Rider, Rigid, bearing_of};
use super::still::Still;
use super::thrust::thrusts;
use crate::base::math::percentile;
use crate::body::anatomy::Side;
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;
use crate::props::shape::Armament;

/// A hand that is held up is no lower than this, and slower than this many arms a second. One that hangs is lower.
const HELD_UP: f32 = -0.4;
const STEADY: f32 = 1.6;
const HANGING: f32 = -0.55;
/// How far ahead a hand is on an arm that is held out, and how long an arm is that is stretched.
const HELD_OUT: f32 = 0.8;
const STRETCHED: f32 = 1.0;
/// In degrees: how far from ahead and from level the knuckles point when they aim.
const WIDEST_AIM: [f32; 2] = [35.0, 24.0];
/// A pose is what the clip is about if it is held for this share of it, and one that is only come to for half of that.
const MOSTLY: f32 = 0.4;
/// Hands this near to each other hold one thing. A hand on a fore-end is this much further from its shoulder.
const TOGETHER: f32 = 0.45;
const ON_THE_FORE_END: f32 = 0.15;
/// In degrees: a fore-end lies within the first of straight ahead of the trigger hand, whose knuckles point within the
/// second of it. The hands are between these distances apart.
const ALONG_THE_BARREL: [f32; 2] = [30.0, 45.0];
const LONG_GUN: [f32; 2] = [0.28, 0.9];
/// How far a hand goes for a magazine.
const FETCHING: f32 = 0.6;
/// A bow is drawn when one hand is this far ahead of the other, which is no lower than the next.
const DRAWN: f32 = 0.8;
const AT_THE_FACE: f32 = -0.15;
/// In seconds: an archer stays so for longer than this, and a boxer does not.
const AT_FULL_DRAW: f32 = 0.5;
/// In degrees a second: how fast a shot kicks the hand up.
const KICK: f32 = 90.0;
/// A gun at the shoulder may rise by only the first, if it is also driven back at the second, in arms a second.
const SHOULDERED_KICK: [f32; 2] = [30.0, 0.3];
/// In seconds: for how long it does both, which a capture's jitter does not.
const JOLT: f32 = 0.065;
/// In seconds: a shorter clip may be all recoil.
const ONE_SHOT: f32 = 0.4;
/// The length of a blade in the hand. In a blow its point goes this far from where it mostly is, and this fast.
const BLADE: f32 = 1.5;
const SWUNG: f32 = 1.6;
const BLOW: f32 = 22.0;
/// How far that point strays in a hand that is at rest, in one that is held up on the way, and in one that swings with the steps.
const AT_REST: f32 = 0.7;
const HELD_READY: f32 = 0.9;
const WITH_THE_STEPS: f32 = 1.3;
/// A body is on its feet while its hips are off the floor, and the cosine of its lean is above this.
const UPRIGHT: f32 = 0.2;

/// One hand in one frame, as if that faced the front.
#[derive(Clone, Copy)]
struct Glance {
    offset: Vec3,
    knuckles: Vec3,
    /// The point of a blade in it. This does turn with the body, since a spin is a blow.
    tip: Vec3,
    /// The other hand from its own shoulder, and from this hand.
    other: Vec3,
    to_other: Vec3,
    /// How fast it has come here, and in degrees a second how fast its knuckles go on to rise.
    speed: f32,
    rise: f32,
    /// Whether it goes on to do what a gun at the shoulder does in a shot.
    is_jolted: bool,
    /// Whether the arms are of one piece, and so cannot bring the hands together.
    is_stiff: bool,
}

impl Glance {
    fn is_held_up(&self) -> bool {
        self.offset.y > HELD_UP && self.speed < STEADY
    }

    /// Whether it is a right hand that aims a gun.
    fn is_pointing(&self) -> bool {
        let bearing = bearing_of(self.knuckles).abs();
        let is_ahead = bearing.x.to_degrees() < WIDEST_AIM[0] && bearing.y.to_degrees() < WIDEST_AIM[1];
        let are_together = self.to_other.length() < TOGETHER || self.is_stiff && self.other.z > HELD_OUT;
        let has_pistol = self.offset.z > HELD_OUT && (are_together || self.other.y < HANGING);
        let has_long_gun =
            self.other.z > self.offset.z + ON_THE_FORE_END && self.other.x < 0.0 && self.other.y > HANGING;
        // Both arms stretched along the barrel aim, however steeply.
        let is_along_both =
            are_together && self.offset.length() > STRETCHED && self.offset.normalize().dot(self.knuckles) > 0.85;
        self.is_held_up() && is_ahead && (has_pistol || has_long_gun) || is_along_both && self.speed < STEADY
    }

    /// Whether it is a right hand with a long gun at its shoulder, in whatever stance.
    fn is_shouldering(&self) -> bool {
        self.is_held_up() && self.has_a_long_gun()
    }

    /// Whether it is a right hand with a long gun at its hip.
    fn is_at_the_hip(&self) -> bool {
        self.offset.y <= HELD_UP && self.speed < STEADY && self.has_a_long_gun()
    }

    fn has_a_long_gun(&self) -> bool {
        let [to_front, to_knuckles] = [Vec3::Z, self.knuckles].map(|way| way.angle_between(self.to_other).to_degrees());
        self.offset.z > 0.0
            && (LONG_GUN[0]..LONG_GUN[1]).contains(&self.to_other.length())
            && to_front < ALONG_THE_BARREL[0]
            && to_knuckles < ALONG_THE_BARREL[1]
    }

    fn is_kicked(&self) -> bool {
        self.rise > KICK || self.speed < STEADY && self.has_a_long_gun() && self.is_jolted
    }

    /// Whether it is a left hand that holds a drawn bow.
    fn is_drawn(&self) -> bool {
        self.is_held_up() && self.offset.z > HELD_OUT && -self.to_other.z > DRAWN && self.other.y > AT_THE_FACE
    }

    /// Whether it is a left hand that holds a shield up: on a bent arm, while the other hangs back.
    fn is_guarding(&self) -> bool {
        self.is_held_up()
            && self.offset.z > HELD_OUT / 2.0
            && self.offset.length() < STRETCHED
            && self.other.y < HANGING
    }
}

struct Watched {
    left: Vec<Glance>,
    right: Vec<Glance>,
    step: f32,
    is_on_its_feet: bool,
    gait: Gait,
}

/// The purpose of a clip whose name leaves room for doubt.
pub(crate) fn purpose_by_motion(body: &Physique, timeline: Timeline, stills: &[Still], named: Named) -> Purpose {
    let mut purpose = named.purpose;
    if purpose.action == Action::Draw {
        let action = if archery::looses(body, timeline, stills) { Action::Fire } else { Action::Draw };
        return Purpose { action, ..purpose };
    }
    let Some(watched) = Watched::new(body, timeline, stills) else { return purpose };
    let allows = |armament: Armament| purpose.made_for.is_empty() || purpose.made_for.contains(&armament);
    // On the floor, and in a walk whose name has no weapon, only a gun at the shoulder is plain enough.
    let raised = if !watched.is_on_its_feet || purpose.is_named && purpose.made_for.is_empty() {
        watched.gunnery(Glance::is_shouldering).filter(|_| allows(Armament::Gun)).zip(Some(Armament::Gun))
    } else {
        let armaments = [Armament::Bow, Armament::Gun, Armament::Shield].into_iter();
        armaments.filter(|&armament| allows(armament)).find_map(|armament| Some((watched.raising(armament)?, armament)))
    };
    if !purpose.is_named && watched.is_on_its_feet && watched.gait.is_running && raised.is_none() {
        purpose.action = Action::Move;
    } else if !purpose.is_named && watched.is_on_its_feet && watched.strikes() {
        purpose.action = Action::Strike;
    } else if let Some((action, armament)) = raised {
        // What kicks a gun in a run is the steps.
        purpose.action = if purpose.is_named && action == Action::Fire { Action::Aim } else { action };
        if purpose.made_for.is_empty() {
            purpose.made_for.push(armament);
        }
    } else if !purpose.is_named && allows(Armament::Gun) && watched.fires_from_the_hip() {
        purpose.action = Action::Fire;
        purpose.made_for = vec![Armament::Gun];
        purpose.is_from_the_hip = true;
    } else if !purpose.is_named
        && watched.is_on_its_feet
        && !watched.gait.is_stepping
        && thrusts(body, timeline, stills)
    {
        purpose.action = Action::Strike;
    } else if watched.gait.is_off_the_floor && watched.only_moves() {
        purpose.action = Action::Move;
    }
    purpose
}

/// The times at which the right hand is kicked by a gun.
pub(crate) fn shots(body: &Physique, timeline: Timeline, stills: &[Still]) -> Vec<f32> {
    let Some(watched) = Watched::new(body, timeline, stills) else { return Vec::new() };
    let has_a_gun = |glance: &Glance| glance.is_pointing() || glance.is_shouldering() || glance.is_at_the_hip();
    let mut shots = Vec::new();
    let mut is_ready = true;
    for (glance, &time) in watched.right.iter().zip(timeline.times) {
        if is_ready && has_a_gun(glance) && glance.is_kicked() && glance.rise > SHOULDERED_KICK[0] {
            shots.push(time);
            is_ready = false;
        }
        is_ready |= glance.rise < 0.0;
    }
    shots
}

fn share(glances: &[Glance], test: impl Fn(&Glance) -> bool) -> f32 {
    glances.iter().filter(|glance| test(glance)).count() as f32 / glances.len() as f32
}

/// How far a blade's point gets from where it is on the whole.
fn excursion(glances: &[Glance]) -> f32 {
    let mean = glances.iter().map(|glance| glance.tip).sum::<Vec3>() / glances.len() as f32;
    glances.iter().map(|glance| glance.tip.distance(mean)).fold(0.0, f32::max)
}

impl Watched {
    fn new(body: &Physique, timeline: Timeline, stills: &[Still]) -> Option<Self> {
        let step = timeline.step().max(1e-6);
        let fists = |side: Side| {
            let rider = Rider::level_fist(body, side)?;
            Some(stills.iter().map(|still| rider.in_world(body, &still.world)).collect::<Vec<Rigid>>())
        };
        let fists = [fists(Side::Left)?, fists(Side::Right)?];
        let fist = |side: Side, frame: usize| fists[side as usize][frame.min(stills.len() - 1)];
        let offset =
            |side: Side, frame: usize| (fist(side, frame).place - stills[frame].shoulder(body, side)) / body.arm_length;
        let fronts = fronts(body, timeline, stills);
        let to_front = |frame: usize| Quat::from_rotation_y(-fronts[frame]);
        let [left, right] = Side::BOTH.map(|side| {
            let pitch = |frame: usize| bearing_of(fist(side, frame).heading()).y.to_degrees();
            let is_jolted = |frame: usize| {
                let steps = timeline.radius(JOLT).max(1) as usize;
                let later = (frame + steps).min(stills.len() - 1);
                let rise = pitch(later) - pitch(frame);
                let retreat = (to_front(frame) * (offset(side, frame) - offset(side, later))).z;
                let seconds = steps as f32 * step;
                rise > SHOULDERED_KICK[0] * seconds && retreat > SHOULDERED_KICK[1] * seconds
            };
            let glance = |frame: usize| Glance {
                offset: to_front(frame) * offset(side, frame),
                knuckles: to_front(frame) * fist(side, frame).heading(),
                tip: offset(side, frame) + fist(side, frame).turn * Vec3::Y * BLADE,
                other: to_front(frame) * offset(side.other(), frame),
                to_other: to_front(frame) * (fist(side.other(), frame).place - fist(side, frame).place)
                    / body.arm_length,
                speed: offset(side, frame).distance(offset(side, frame.saturating_sub(1))) / step,
                rise: (pitch(frame + 1) - pitch(frame)) / step,
                is_jolted: is_jolted(frame),
                is_stiff: body.arm(side).lower.is_none(),
            };
            (0..stills.len()).map(glance).collect()
        });
        let is_upright = |still: &Still| (still.chest(body) * Vec3::Y).y > UPRIGHT;
        let gait = Gait::of(body, timeline, stills);
        Some(Self { left, right, step, is_on_its_feet: gait.is_off_the_floor && stills.iter().all(is_upright), gait })
    }

    /// What the clip does with such a weapon, if it holds one up.
    fn raising(&self, armament: Armament) -> Option<Action> {
        match armament {
            Armament::Bow => self.archery(),
            Armament::Gun if self.reloads() => Some(Action::Reload),
            Armament::Gun => self.gunnery(|glance| glance.is_pointing() || glance.is_shouldering()),
            Armament::Shield => (share(&self.left, Glance::is_guarding) > MOSTLY).then_some(Action::Block),
            Armament::Melee => None,
        }
    }

    fn archery(&self) -> Option<Action> {
        let drawn = share(&self.left, Glance::is_drawn);
        match (self.left.first()?.is_drawn(), self.left.last()?.is_drawn()) {
            (true, true) if drawn > MOSTLY => Some(Action::Aim),
            (false, true) if drawn > MOSTLY / 2.0 => Some(Action::Draw),
            (true, false) => Some(Action::Fire),
            (false, false) if drawn * self.left.len() as f32 * self.step > AT_FULL_DRAW => Some(Action::Fire),
            _ => None,
        }
    }

    fn gunnery(&self, is_aiming: fn(&Glance) -> bool) -> Option<Action> {
        let kicks = self.right.iter().any(|glance| is_aiming(glance) && glance.is_kicked());
        let least = if kicks { MOSTLY / 2.0 } else { MOSTLY };
        let is_one_shot = kicks && (self.right.len() as f32) * self.step < ONE_SHOT;
        let aims = (is_one_shot || share(&self.right, is_aiming) > least) && self.fastest_blow() < BLOW;
        aims.then_some(if kicks { Action::Fire } else { Action::Aim })
    }

    /// Without a shot, hands that are there may as well hold a spear or a spade.
    fn fires_from_the_hip(&self) -> bool {
        self.is_on_its_feet && !self.gait.is_stepping && self.gunnery(Glance::is_at_the_hip) == Some(Action::Fire)
    }

    /// The gun stays before the body, while the other hand leaves it and comes back.
    fn reloads(&self) -> bool {
        let ends = [self.right[0], self.right[self.right.len() - 1]];
        let home = ends[0].to_other.length().max(ends[1].to_other.length());
        let has_left_home = |glance: &Glance| {
            glance.to_other.length() > home + TOGETHER
                || ends.iter().all(|end| end.is_shouldering() && end.to_other.distance(glance.to_other) > FETCHING)
        };
        ends.iter().all(|end| end.knuckles.z > 0.7 && end.offset.y > HANGING)
            && home < STRETCHED
            && self.right.iter().all(|glance| glance.offset.z > 0.0)
            && self.right.iter().any(has_left_home)
            && self.fastest_blow() < BLOW
    }

    fn fastest_blow(&self) -> f32 {
        self.right.windows(2).map(|pair| pair[0].tip.distance(pair[1].tip) / self.step).fold(0.0, f32::max)
    }

    fn strikes(&self) -> bool {
        excursion(&self.right) > SWUNG && self.fastest_blow() > BLOW
    }

    /// Both hands hang, or go along with the steps or a jump.
    fn only_moves(&self) -> bool {
        let is_under_way = self.gait.is_stepping || self.gait.is_jumping;
        [&self.left, &self.right].into_iter().all(|hand| {
            let usual = percentile(hand.iter().map(|glance| glance.offset.y), 0.5).unwrap_or(0.0);
            let farthest = match (is_under_way, usual) {
                (true, ..HELD_UP) => WITH_THE_STEPS,
                (true, _) => HELD_READY,
                (false, ..HANGING) => AT_REST,
                (false, _) => 0.0,
            };
            excursion(hand) < farthest
        })
    }
}
