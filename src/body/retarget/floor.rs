//! Letting the floor bear the whole body: what rests on it in the source rests on it and stays put, and nothing is under it.

use glam::{Quat, Vec3};

use crate::asset::NodeId;
use crate::base::math::{arc, fade};
use crate::body::anatomy::{Bearer, Part, Side, Sole, Solid};
use crate::body::contacts::{self, Contact};
use crate::body::posture::{Physique, Posture};
use crate::body::solver::{Along, Anchor, Finish, Goal, Obstacle, Rigging, bake};
use crate::body::timeline::Timeline;

/// The weights of the goals.
const STAYS_ABOVE: f32 = 5000.0;
const RESTS: f32 = 500.0;
const STAYS_PUT: f32 = 300.0;
const STANDS: f32 = 3000.0;
const LIES_FLAT: f32 = 12.0;
const KEEPS_ITS_TURN: f32 = 0.5;

/// In heights: how deep the skin may press into the floor.
const LEEWAY: f32 = 0.003;
/// In lengths of a leg: hips below the first height are borne by more than the feet, and above the second by those alone.
const LOW_HIPS: [f32; 2] = [0.55, 0.75];
/// In lengths of a leg: a body whose trunk, or both of whose feet, are under the floor by the first of these begins to
/// swim, hang or rise from the ground, and by the second has no floor.
const SUNK_TRUNK: [f32; 2] = [0.03, 0.13];
const SUNK_FEET: [f32; 2] = [0.15, 0.3];
/// In seconds on each side.
const SINKING: f32 = 0.2;
/// The sines of the slopes from which a hand with no fingers of its own is taken to be leant on, and fully so.
const STEEP_HAND: [f32; 2] = [0.2, 0.5];
/// In heights: whatever is still deeper than this in the end lifts the whole body, over these seconds on each side.
const DEEPEST: f32 = 0.006;
const LIFTING: f32 = 0.04;
/// In heights: of a part whose outline is lower than this, other skin may be under the floor.
const NEAR_FLOOR: f32 = 0.015;
/// In seconds: a contact that is briefer than this, as in a roll, pulls less.
const SETTLED: f32 = 0.3;
/// In seconds on each side: how gradually such a hand is laid flat.
const FLATTENING: f32 = 0.12;

/// What the floor has to do with one clip.
pub(super) struct Ground<'a> {
    pub timeline: Timeline<'a>,
    pub source: &'a Physique,
    pub source_postures: &'a [Posture],
    /// The character's lengths for one of the source's along the floor.
    pub scale: f32,
    /// The floor's height in each frame. It drops away under a body that swims or hangs.
    pub levels: &'a [f32],
    pub contacts: &'a [Contact],
    /// The character's.
    pub soles: &'a [Sole; 2],
}

/// A joint that is held in place.
#[derive(Clone, Copy)]
struct Pin {
    bone: NodeId,
    /// On the standing body.
    joint: Vec3,
    place: Vec3,
}

/// What is asked of the limbs in one frame.
#[derive(Clone)]
pub(super) struct Support {
    /// The ankles of the feet that are down.
    feet: [Option<Pin>; 2],
    foot_turns: [Quat; 2],
    pub hand_turns: [Quat; 2],
    /// Hands, elbows and knees.
    pins: Vec<Pin>,
    /// From 0 to 1, where the feet alone bear the body.
    standing: f32,
}

/// The joint that stays in place while a limb rests on the floor, and the bone that carries it.
fn pivot(body: &Physique, bearer: Bearer) -> Option<(NodeId, Vec3)> {
    match bearer {
        Bearer::Hand(side) => Some((body.arm(side).last(), body.wrist(side))),
        Bearer::Elbow(side) => body.arm(side).lower.map(|elbow| (elbow, body.places[elbow])),
        Bearer::Knee(side) => body.leg(side).lower.map(|knee| (knee, body.places[knee])),
        Bearer::Foot(_) | Bearer::Seat | Bearer::Back | Bearer::Head => None,
    }
}

/// The floor's height under the character in each frame: zero, but far down while the source is well under its own.
pub(super) fn levels(source: &Physique, postures: &[Posture], timeline: Timeline, floor: f32, height: f32) -> Vec<f32> {
    let sunk = |posture: &Posture| {
        let trunk = source.anatomy().trunk.head.into_iter().chain([source.chest()]).map(|bone| posture.places[bone].y);
        let trunk = trunk.fold(source.hip_centre(posture).y, f32::min);
        let ankles = Side::BOTH.map(|side| source.posed_ankle(posture, side).y);
        let above = |lowest: f32, [from, to]: [f32; 2]| fade((floor - lowest) / source.leg_length, from, to);
        1.0 - above(trunk, SUNK_TRUNK) * above(ankles[0].max(ankles[1]), SUNK_FEET)
    };
    let sunk: Vec<f32> = postures.iter().map(sunk).collect();
    timeline.envelope(&sunk, SINKING).into_iter().map(|share| 0.0 - share * height).collect()
}

/// How far the body has to be raised in each frame, because the solver could not turn its limbs in time.
pub(super) fn lifts(body: &Physique, timeline: Timeline, levels: &[f32], postures: &[Posture]) -> Vec<f32> {
    let depth = |(posture, &level): (&Posture, &f32)| {
        let deepest = level - DEEPEST * body.height();
        let near = level + NEAR_FLOOR * body.height();
        let lowest_of = |solid: &Solid| match body.lowest(posture, &solid.patch, near) {
            outline if outline > near || matches!(solid.part, Part::Foot(_)) => outline,
            _ => body.lowest(posture, &solid.whole, deepest),
        };
        let lowest = body.solids().all.iter().map(lowest_of);
        deepest - lowest.fold(deepest, f32::min)
    };
    let depths: Vec<f32> = postures.iter().zip(levels).map(depth).collect();
    timeline.envelope(&depths, LIFTING)
}

impl Ground<'_> {
    /// Corrects the whole body, and gives what it then rests on in each frame.
    pub fn bear(&self, rigging: &Rigging, postures: &mut [Posture]) -> Vec<Support> {
        let body = rigging.body;
        let linkage = rigging.whole_body();
        let mut supports = self.supports(body, postures);
        let correct = |postures: &mut [Posture], supports: &[Support], finish: Finish| {
            bake(&linkage, self.timeline, postures, finish, |frame, posture, goals| {
                self.body_goals(body, frame, posture, &supports[frame], goals);
            });
        };
        // Where a limb comes to lie is known only once the body is at the right height.
        if !self.contacts.is_empty() {
            let mut trial = postures.to_vec();
            correct(&mut trial, &supports, Finish::Rough);
            self.pin(body, &trial, &mut supports);
        }
        correct(postures, &supports, Finish::Exact);
        supports
    }

    fn supports(&self, body: &Physique, postures: &[Posture]) -> Vec<Support> {
        let hand_turns = Side::BOTH.map(|side| self.hand_turns(body, postures, side));
        let support = |(frame, posture): (usize, &Posture)| {
            let foot = |side: Side| {
                let bone = body.leg(side).last();
                let joint = body.ankle(side);
                let is_down = self.levels[frame] == 0.0
                    && contacts::is_down(&body.sole(posture, &self.soles[side as usize]), body.leg_length);
                let skins = body.solids().of(Part::Foot(side as usize));
                let depth = -skins.map(|solid| body.lowest(posture, &solid.patch, 0.0)).fold(0.0, f32::min);
                let rise = Vec3::Y * (depth - LEEWAY * body.height()).max(0.0);
                is_down.then(|| Pin { bone, joint, place: body.carried(posture, bone, joint) + rise })
            };
            let is_borne_otherwise = self.contacts.iter().any(|contact| contact.frames.contains(&frame));
            let low = fade(body.hip_centre(posture).y / body.leg_length, LOW_HIPS[0], LOW_HIPS[1]);
            Support {
                feet: Side::BOTH.map(foot),
                foot_turns: Side::BOTH.map(|side| posture.turns[body.leg(side).last()]),
                hand_turns: hand_turns.each_ref().map(|turns| turns[frame]),
                pins: Vec::new(),
                standing: if is_borne_otherwise { 1.0 - low } else { 1.0 },
            }
        };
        postures.iter().enumerate().map(support).collect()
    }

    /// A hand that is a ball is leant on at any angle. One with fingers is then laid flat, to point ahead.
    fn hand_turns(&self, body: &Physique, postures: &[Posture], side: Side) -> Vec<Quat> {
        let bone = body.arm(side).last();
        let hand = &body.anatomy().hands[side as usize];
        let needs_flattening = hand.wrist.is_some()
            && !hand.fingers.is_empty()
            && self.source.anatomy().hands[side as usize].fingers.is_empty();
        let mut is_down = vec![0.0; postures.len()];
        for contact in self.contacts.iter().filter(|contact| needs_flattening && contact.bearer == Bearer::Hand(side)) {
            is_down[contact.frames.clone()].fill(1.0);
        }
        let along = body.direction(hand.along).normalize_or(Vec3::X);
        let palm = body.direction(hand.facing);
        let turn = |(posture, is_down): (&Posture, f32)| {
            let own = posture.turns[bone];
            let share = is_down * (1.0 - fade(-(own * along).y, STEEP_HAND[0], STEEP_HAND[1]));
            if share == 0.0 {
                return own;
            }
            // Where the chest looks or, if that is at the floor, where the head is.
            let chest = posture.turns[body.chest()];
            let ahead = chest * Vec3::Z + chest * Vec3::Y * -(chest * Vec3::Z).y;
            let heading = (ahead + own * along - 0.5 * (own * palm)).with_y(0.0);
            let levelled = arc(own * along, heading) * own;
            let rolled = (levelled * palm).reject_from(heading);
            let roll = rolled.cross(Vec3::NEG_Y).dot(heading.normalize_or_zero()).atan2(-rolled.y);
            own.slerp(Quat::from_scaled_axis(heading.normalize_or_zero() * roll) * levelled, share)
        };
        postures.iter().zip(self.timeline.envelope(&is_down, FLATTENING)).map(turn).collect()
    }

    /// Within a contact a limb moves as the source's does, about the place where it lies on average.
    fn pin(&self, body: &Physique, postures: &[Posture], supports: &mut [Support]) {
        let mut bearers: Vec<Bearer> = self.contacts.iter().map(|contact| contact.bearer).collect();
        bearers.dedup();
        for bearer in bearers {
            let Some(((bone, joint), of_source)) = pivot(body, bearer).zip(pivot(self.source, bearer)) else {
                continue;
            };
            let path =
                |frame: usize| self.source.carried(&self.source_postures[frame], of_source.0, of_source.1) * self.scale;
            let mut offsets = vec![None; postures.len()];
            for frame in self
                .contacts
                .iter()
                .filter(|contact| contact.bearer == bearer)
                .flat_map(|contact| contact.frames.clone())
            {
                offsets[frame] = Some(body.carried(&postures[frame], bone, joint) - path(frame));
            }
            for (frame, offset) in self.timeline.means_of_runs(&offsets).into_iter().enumerate() {
                supports[frame].pins.extend(offset.map(|offset| Pin { bone, joint, place: path(frame) + offset }));
            }
        }
        for side in 0..2 {
            let drift = |(support, posture): (&Support, &Posture)| {
                support.feet[side].map(|pin| (body.carried(posture, pin.bone, pin.joint) - pin.place).with_y(0.0))
            };
            let drifts: Vec<Option<Vec3>> = supports.iter().zip(postures).map(drift).collect();
            for (support, drift) in supports.iter_mut().zip(self.timeline.means_of_runs(&drifts)) {
                support.feet[side] =
                    support.feet[side].zip(drift).map(|(pin, drift)| Pin { place: pin.place + drift, ..pin });
                support.standing = support.standing.max(STAYS_PUT / STANDS);
            }
        }
    }

    fn body_goals<'b>(
        &self,
        body: &'b Physique,
        frame: usize,
        posture: &Posture,
        support: &Support,
        goals: &mut Vec<Goal<'b>>,
    ) {
        self.limb_goals(body, frame, posture, support, goals);
        let floor = Obstacle::Floor { height: self.levels[frame] };
        for side in Side::BOTH {
            let leg = body.leg(side);
            let pin = support.feet[side as usize];
            if let Some(foot) = leg.end {
                let weight = if pin.is_some() { LIES_FLAT } else { KEEPS_ITS_TURN };
                goals.push(Goal::Point { bone: foot, turn: support.foot_turns[side as usize], weight });
            }
            let Some(Pin { bone, joint, place }) = pin else { continue };
            let point = Anchor::on(bone, body.carried(posture, bone, joint));
            let place = Anchor::fixed(place);
            if leg.lower.is_some() {
                goals.push(Goal::meet(point, place, Along::Only(Vec3::Y), RESTS.max(STANDS * support.standing)));
                goals.push(Goal::meet(point, place, Along::Across(Vec3::Y), STANDS * support.standing));
            } else if support.standing < 1.0 {
                // A leg of one piece cannot be held in place, and lies on whichever corner is lowest.
                let solids = body.solids().of(Part::Thigh(side as usize));
                goals.extend(solids.map(|solid| Goal::Touch {
                    patch: &solid.patch,
                    obstacle: floor,
                    gap: 0.0,
                    weight: STAYS_PUT,
                }));
            }
        }
    }

    /// All but the feet's own: staying above the floor, resting on it, and staying put.
    pub fn limb_goals<'b>(
        &self,
        body: &'b Physique,
        frame: usize,
        posture: &Posture,
        support: &Support,
        goals: &mut Vec<Goal<'b>>,
    ) {
        let floor = Obstacle::Floor { height: self.levels[frame] };
        let leeway = LEEWAY * body.height();
        for solid in &body.solids().all {
            goals.push(Goal::StayOut { patch: &solid.patch, obstacle: floor, leeway, weight: STAYS_ABOVE });
        }
        let mut hand_weights = [KEEPS_ITS_TURN; 2];
        for contact in self.contacts {
            let Some((gap, patch)) = contact.gap_at(frame).zip(body.solids().patch(contact.bearer)) else { continue };
            let gap = gap * body.solids().stature / self.source.solids().stature;
            let settled = contact.frames.len() as f32 * self.timeline.step() / SETTLED;
            // One at an end of the clip goes on in the next.
            let is_at_an_end = contact.frames.start == 0 || contact.frames.end == self.levels.len();
            let weight = RESTS * if is_at_an_end { 1.0 } else { settled.min(1.0).powi(2) };
            goals.push(Goal::Touch { patch, obstacle: floor, gap, weight });
            if let Bearer::Hand(side) = contact.bearer {
                hand_weights[side as usize] = LIES_FLAT;
            }
        }
        for &Pin { bone, joint, place } in &support.pins {
            let point = Anchor::on(bone, body.carried(posture, bone, joint));
            goals.push(Goal::meet(point, Anchor::fixed(place), Along::Across(Vec3::Y), STAYS_PUT));
        }
        for side in Side::BOTH {
            let turn = support.hand_turns[side as usize];
            goals.extend(body.arm(side).end.map(|bone| Goal::Point {
                bone,
                turn,
                weight: hand_weights[side as usize],
            }));
        }
    }
}
