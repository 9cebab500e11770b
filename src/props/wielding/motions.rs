//! What a clip's motion says of its purpose. Lengths are in arms, and hands are measured from their shoulders.

use glam::Vec3;

use super::names::Named;
use super::purpose::{Action, Purpose};
use super::rigid::{Rider, Rigid, bearing_of};
use super::still::Still;
use crate::base::math::percentile;
use crate::body::anatomy::Side;
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;
use crate::props::shape::Armament;

/// A hand that is held out is this far ahead, no lower than this, and slower than this many arms a second.
const AHEAD: f32 = 0.3;
const LOWEST_HELD_OUT: f32 = -0.5;
const STEADY: f32 = 1.6;
/// In degrees: how far from ahead and from level the knuckles point when they aim.
const WIDEST_AIM: [f32; 2] = [35.0, 24.0];
/// A pose is what the clip is about if it is held for this share of it.
const MOSTLY: f32 = 0.4;
/// Hands this near to each other hold one thing, and an arm this long is stretched out.
const TOGETHER: f32 = 0.45;
const STRETCHED: f32 = 0.75;
/// In degrees a second: how fast a shot kicks the hand up.
const KICK: f32 = 90.0;
/// In arms a second: a blow.
const BLOW: f32 = 6.0;
/// The cosine of the lean up to which a body is on its feet, and in legs how far a foot swings in a step.
const UPRIGHT: f32 = 0.45;
const STRIDE: f32 = 0.35;

/// One hand in one frame.
#[derive(Clone, Copy)]
struct Glance {
    offset: Vec3,
    knuckles: Vec3,
    /// From the other hand.
    apart: f32,
    speed: f32,
    /// In degrees a second.
    rise: f32,
}

impl Glance {
    fn is_held_out(&self) -> bool {
        self.offset.z > AHEAD && self.offset.y > LOWEST_HELD_OUT && self.speed < STEADY
    }

    fn is_pointing(&self) -> bool {
        let bearing = bearing_of(self.knuckles).abs();
        let is_ahead = bearing.x.to_degrees() < WIDEST_AIM[0] && bearing.y.to_degrees() < WIDEST_AIM[1];
        // Both arms stretched along the barrel aim, however steeply.
        let is_along_both = self.apart < TOGETHER
            && self.offset.length() > STRETCHED
            && self.offset.normalize().dot(self.knuckles) > 0.85
            && self.offset.z > -0.1;
        self.is_held_out() && is_ahead || is_along_both && self.speed < STEADY
    }
}

struct Watched {
    hands: [Vec<Glance>; 2],
    is_on_its_feet: bool,
    is_stepping: bool,
}

/// The purpose of a clip whose name leaves room for doubt.
pub(crate) fn purpose_by_motion(body: &Physique, timeline: Timeline, stills: &[Still], named: Named) -> Purpose {
    let mut purpose = named.purpose;
    let Some(watched) = Watched::new(body, timeline, stills) else { return purpose };
    let allows = |armament: Armament| purpose.made_for.is_empty() || purpose.made_for.contains(&armament);
    let raised = [Armament::Bow, Armament::Gun, Armament::Shield]
        .into_iter()
        .filter(|&armament| allows(armament))
        .find_map(|armament| Some((watched.raising(armament)?, armament)));
    if let Some((action, armament)) = raised {
        purpose.action = action;
        if purpose.made_for.is_empty() {
            purpose.made_for.push(armament);
        }
    } else if !purpose.is_named {
        purpose.action = watched.otherwise();
    }
    purpose
}

fn share(glances: &[Glance], test: impl Fn(&Glance) -> bool) -> f32 {
    glances.iter().filter(|glance| test(glance)).count() as f32 / glances.len() as f32
}

impl Watched {
    fn new(body: &Physique, timeline: Timeline, stills: &[Still]) -> Option<Self> {
        let fists = |side: Side| {
            let fist = body.anatomy().fist(body.asset(), side)?;
            let rider = Rider { bone: fist.bone, standing: Rigid::of(body.upright_from_model * fist.frame) };
            let lean = glam::Quat::from_rotation_x(-fist.lean());
            let levelled = |still: &Still| rider.in_world(body, &still.world) * Rigid { place: Vec3::ZERO, turn: lean };
            Some(stills.iter().map(levelled).collect::<Vec<Rigid>>())
        };
        let fists = [fists(Side::Left)?, fists(Side::Right)?];
        let hands = Side::BOTH.map(|side| {
            let own = &fists[side as usize];
            let offset = |frame: usize| (own[frame].place - stills[frame].shoulder(body, side)) / body.arm_length;
            let pitch = |frame: usize| bearing_of(own[frame].heading()).y.to_degrees();
            let step = timeline.step().max(1e-6);
            let glance = |frame: usize| {
                let next = (frame + 1).min(stills.len() - 1);
                Glance {
                    offset: offset(frame),
                    knuckles: own[frame].heading(),
                    apart: fists[0][frame].place.distance(fists[1][frame].place) / body.arm_length,
                    speed: offset(next).distance(offset(frame)) / step,
                    rise: (pitch(next) - pitch(frame)) / step,
                }
            };
            (0..stills.len()).map(glance).collect()
        });
        let lead = |still: &Still| {
            let [left, right] = Side::BOTH.map(|side| still.world.position(body.leg(side).last()));
            (left - right).z / body.leg_length
        };
        let is_upright = |still: &Still| {
            let hips = still.world.position(body.hips).y;
            (still.chest(body) * Vec3::Y).y > UPRIGHT && hips > 0.35 * body.places[body.hips].y
        };
        let leads = || stills.iter().map(lead);
        Some(Self {
            hands,
            is_on_its_feet: stills.iter().all(is_upright),
            is_stepping: timeline.is_loop && leads().any(|lead| lead > STRIDE) && leads().any(|lead| lead < -STRIDE),
        })
    }

    fn hand(&self, side: Side) -> &[Glance] {
        &self.hands[side as usize]
    }

    /// What the clip does with such a weapon, if it holds one up.
    fn raising(&self, armament: Armament) -> Option<Action> {
        match armament {
            Armament::Bow => self.archery(),
            Armament::Gun => self.reloads().then_some(Action::Reload).or_else(|| self.gunnery()),
            Armament::Shield => self.guards().then_some(Action::Block),
            Armament::Melee => None,
        }
    }

    /// One arm is stretched ahead, and the other hand is drawn back to the height of the face.
    fn archery(&self) -> Option<Action> {
        let [bow, string] = [Side::Left, Side::Right].map(|side| self.hand(side));
        let is_drawn = |frame: usize| {
            let is_out = bow[frame].is_held_out() && bow[frame].offset.length() > STRETCHED;
            is_out
                && string[frame].offset.y > -0.2
                && bow[frame].apart > STRETCHED
                && bow[frame].offset.z > 0.5
                && string[frame].offset.z < 0.6 * bow[frame].offset.z
        };
        let drawn = (0..bow.len()).filter(|&frame| is_drawn(frame)).count() as f32 / bow.len() as f32;
        match (is_drawn(0), is_drawn(bow.len() - 1)) {
            (true, true) if drawn > MOSTLY => Some(Action::Aim),
            (false, true) if drawn > MOSTLY / 2.0 => Some(Action::Draw),
            (true, false) => Some(Action::Fire),
            _ => None,
        }
    }

    fn gunnery(&self) -> Option<Action> {
        let hand = self.hand(Side::Right);
        let kicks = hand.windows(2).any(|pair| pair[0].is_pointing() && pair[0].rise.max(pair[1].rise) > KICK);
        let least = if kicks { MOSTLY / 2.0 } else { MOSTLY };
        let is_kept_up = share(hand, |glance| glance.offset.z > AHEAD) > MOSTLY || !kicks;
        (share(hand, Glance::is_pointing) > least && is_kept_up).then_some(if kicks {
            Action::Fire
        } else {
            Action::Aim
        })
    }

    /// The gun stays before the body, while the other hand leaves it and comes back.
    fn reloads(&self) -> bool {
        let hand = self.hand(Side::Right);
        let ends = [hand[0], hand[hand.len() - 1]];
        let home = ends[0].apart.max(ends[1].apart);
        ends.iter().all(|end| end.offset.z > AHEAD && end.knuckles.z > 0.7)
            && home < STRETCHED
            && hand.iter().all(|glance| glance.offset.z > 0.0 && glance.speed < BLOW / 2.0)
            && hand.iter().any(|glance| glance.apart > home + TOGETHER)
    }

    /// The shield's arm is held up before the body, and the other is not as far ahead.
    fn guards(&self) -> bool {
        let pairs = self.hand(Side::Left).iter().zip(self.hand(Side::Right));
        let is_up = |(shield, other): &(&Glance, &Glance)| {
            shield.is_held_out() && shield.offset.x < 0.1 && other.offset.z < shield.offset.z - 0.15
        };
        pairs.filter(is_up).count() as f32 > 1.5 * MOSTLY * self.hand(Side::Left).len() as f32
    }

    fn otherwise(&self) -> Action {
        let all = || self.hands.iter().flatten();
        let fastest = |side: Side| self.hand(side).iter().map(|glance| glance.speed).fold(0.0, f32::max);
        let highest = percentile(all().map(|glance| glance.offset.y), 0.95).unwrap_or(0.0);
        let hang = all().all(|glance| glance.offset.y < LOWEST_HELD_OUT && glance.speed < BLOW);
        // A blow sweeps the hand around, where a punch drives it straight along the knuckles.
        let sweeps = self.hand(Side::Right).windows(2).any(|pair| {
            let way = (pair[1].offset - pair[0].offset).normalize_or_zero();
            pair[0].speed > BLOW && way.dot(pair[0].offset.normalize_or_zero()).abs() < 0.6
        });
        if self.is_on_its_feet && (hang || self.is_stepping && highest < 0.25) {
            Action::Move
        } else if sweeps && fastest(Side::Right) > 0.7 * fastest(Side::Left) && self.is_on_its_feet {
            Action::Strike
        } else {
            Action::Other
        }
    }
}
