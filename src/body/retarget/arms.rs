//! Letting the hands touch what the source's touch, and keeping the arms out of the body.

use glam::{Quat, Vec3, Vec4};

use super::floor::{Ground, Support};
use super::landing::Landing;
use crate::base::math::fade;
use crate::body::anatomy::{Bearer, Part, Side};
use crate::body::contacts::{self, Contact, Touch, Touched};
use crate::body::posture::{Physique, Posture};
use crate::body::solver::{Along, Anchor, Finish, Goal, Linkage, Obstacle, Rigging, bake, free_arms};

/// The weights of the goals.
const STAYS_OUT: f32 = 2500.0;
const TOUCHES: f32 = 500.0;
const AT_THE_LIKE_PLACE: f32 = 80.0;
const TOGETHER: f32 = 400.0;
const KEEPS_ITS_HOLD: f32 = 4.0;
/// The factor by which they are shifted for a hand that strains.
const STRAIN: f32 = 8.0;

/// In heights: how deep an arm may press into the body, since flesh and cloth give way.
const LEEWAY: f32 = 0.002;
/// In statures: hands that are nearer than the first keep their skins' distance, and beyond the second their palms'.
const SKIN_TO_SKIN: [f32; 2] = [0.02, 0.06];
/// In seconds on each side: how gradually a touch moves over the body.
const SLIDING: f32 = 0.1;
/// Hands that are more together than this hold one thing.
const HOLDING_ONE_THING: f32 = 0.5;
/// In seconds on each side: how far the solver smooths a correction.
const RETURNING: f32 = 0.3;

/// How the left palm lies against the right.
#[derive(Clone, Copy)]
struct Pairing {
    offset: Vec3,
    weight: f32,
}

/// How far a hand stayed from what it should touch, in each frame. Zero where it should touch nothing.
pub(super) type Misses = [Vec<f32>; 2];

/// How hard the hands try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    Least,
    /// Touching at all counts for more, and the very place and the hand's turn for less.
    Strained,
}

impl Effort {
    fn strain(self) -> f32 {
        if self == Self::Strained { STRAIN } else { 1.0 }
    }
}

/// What is asked of the two hands in one frame.
#[derive(Clone, Copy)]
struct Wish<'a> {
    landings: [Option<Landing<'a>>; 2],
    pairing: Pairing,
}

/// What the source's hands do in a clip, and the character that is to do the same.
#[derive(Clone, Copy)]
pub(super) struct Handwork<'a> {
    pub rigging: &'a Rigging<'a>,
    pub ground: &'a Ground<'a>,
    pub supports: &'a [Support],
    pub touches: &'a [Touch],
    pub clasps: &'a [Contact],
    /// For each frame: how much the hands are together, and how far apart their skins are.
    pub togetherness: &'a [f32],
    pub gaps: &'a [f32],
    /// How much deeper the arms may go into the solids, where those stand out from the skin.
    pub pressing: f32,
}

/// Turns an arm away from the body's middle, and the further out it is already the less; or by a negative angle towards it.
pub(super) fn spread(body: &Physique, posture: &mut Posture, side: Side, radians: f32) {
    let arm = body.arm(side);
    let shoulder = posture.places[arm.upper];
    let elbow = arm.lower.map_or(body.posed_wrist(posture, side), |lower| posture.places[lower]);
    let outwards = posture.turns[body.chest()] * Vec3::X * side.sign();
    let axis = (elbow - shoulder).normalize_or_zero().cross(outwards);
    let turn = Quat::from_scaled_axis(axis * radians);
    for bone in [Some(arm.upper), arm.lower, arm.end].into_iter().flatten() {
        posture.turns[bone] = turn * posture.turns[bone];
        posture.places[bone] = shoulder + turn * (posture.places[bone] - shoulder);
    }
}

impl<'a> Handwork<'a> {
    pub fn carry_over(&self, postures: &mut [Posture]) {
        let is_of_leg = |touch: &Touch| matches!(touch.contact.on, Touched::Body(Part::Thigh(_) | Part::Shin(_)));
        let leans = self.touches.iter().any(is_of_leg);
        let linkage = if leans { self.rigging.upper_body() } else { self.rigging.arms(&Side::BOTH) };
        let freed = self.correct(&linkage, &vec![true; postures.len()], Effort::Least, postures);
        // An arm that has something to touch comes back from outside, and so stops at the skin.
        let returning: Vec<bool> = (0..postures.len()).map(|frame| freed[frame] && self.has_a_place(frame)).collect();
        if returning.contains(&true) {
            self.correct(&linkage, &self.ground.timeline.widened(&returning, RETURNING), Effort::Least, postures);
        }
    }

    /// Meets the goals of the frames that are `chosen`. The others only ease into those. Says for each frame whether
    /// an arm had to be freed afterwards.
    pub fn correct(
        &self,
        linkage: &Linkage<'a>,
        chosen: &[bool],
        effort: Effort,
        postures: &mut [Posture],
    ) -> Vec<bool> {
        let timeline = self.ground.timeline;
        let wishes = self.wishes(chosen, postures);
        let finish = if effort == Effort::Strained { Finish::InPlace } else { Finish::Exact };
        bake(linkage, timeline, postures, finish, |frame, posture, goals| {
            if let Some(wish) = &wishes[frame] {
                self.add_goals(frame, posture, wish, effort, goals);
            }
        });
        self.free(&timeline.widened(chosen, RETURNING), postures)
    }

    /// Frees the arms where they are buried in the `suspect` frames, and says for each frame whether it was changed.
    pub fn free(&self, suspect: &[bool], postures: &mut [Posture]) -> Vec<bool> {
        free_arms(&self.rigging.arms(&Side::BOTH), self.ground.timeline, self.ground.levels, suspect, postures)
    }

    /// Whether a hand touches or holds something in a frame.
    fn has_a_place(&self, frame: usize) -> bool {
        let is_of_arm = |contact: &&Contact| matches!(contact.bearer, Bearer::Hand(_) | Bearer::Elbow(_));
        let of_arms = self.ground.contacts.iter().filter(is_of_arm);
        let mut contacts = self.touches.iter().map(|touch| &touch.contact).chain(of_arms);
        self.togetherness[frame] > HOLDING_ONE_THING || contacts.any(|contact| contact.frames.contains(&frame))
    }

    pub fn misses(&self, postures: &[Posture]) -> Misses {
        Side::BOTH.map(|side| {
            let miss = |(frame, posture): (usize, &Posture)| {
                self.landing(frame, posture, side).map_or(0.0, |landing| landing.miss(self.rigging.body, posture, side))
            };
            postures.iter().enumerate().map(miss).collect()
        })
    }

    /// Where a hand is to touch in a frame, if anywhere.
    pub fn landing(&self, frame: usize, posture: &Posture, side: Side) -> Option<Landing<'a>> {
        let is_now =
            |touch: &&Touch| touch.contact.bearer == Bearer::Hand(side) && touch.contact.frames.contains(&frame);
        let Touch { contact, places } = self.touches.iter().find(is_now)?;
        let Touched::Body(part) = contact.on else { return None };
        let place = &places[frame - contact.frames.start];
        Landing::like([self.ground.source, self.rigging.body], posture, side, part, place, contact.gap_at(frame)?)
    }

    fn wish(&self, frame: usize, posture: &Posture) -> Wish<'a> {
        Wish {
            landings: Side::BOTH.map(|side| self.landing(frame, posture, side)),
            pairing: self.pairing(posture, frame),
        }
    }

    fn wishes(&self, chosen: &[bool], postures: &[Posture]) -> Vec<Option<Wish<'a>>> {
        let wish = |frame: usize| chosen[frame].then(|| self.wish(frame, &postures[frame]));
        let mut wishes: Vec<Option<Wish>> = (0..postures.len()).map(wish).collect();
        // The way to a place is smoothed among the frames that have one.
        for side in 0..2 {
            let way = |wish: &Option<Wish>| Some(wish.as_ref()?.landings[side]?.way.extend(1.0));
            let ways: Vec<Vec4> = wishes.iter().map(|wish| way(wish).unwrap_or_default()).collect();
            for (wish, way) in wishes.iter_mut().zip(self.ground.timeline.smoothed(&ways, SLIDING)) {
                if let Some(landing) = wish.as_mut().and_then(|wish| wish.landings[side].as_mut()) {
                    landing.way = if way.w > 0.0 { way.truncate() / way.w } else { landing.way };
                }
            }
        }
        wishes
    }

    /// Those of one frame by itself.
    pub fn goals(&self, frame: usize, posture: &Posture, effort: Effort) -> Vec<Goal<'a>> {
        let mut goals = Vec::new();
        self.add_goals(frame, posture, &self.wish(frame, posture), effort, &mut goals);
        goals
    }

    fn add_goals(&self, frame: usize, posture: &Posture, wish: &Wish<'a>, effort: Effort, goals: &mut Vec<Goal<'a>>) {
        let Self { ground, rigging: &Rigging { body, .. }, .. } = *self;
        let support = &self.supports[frame];
        ground.limb_goals(body, frame, posture, support, goals);
        for side in Side::BOTH {
            let landing = wish.landings[side as usize];
            self.stay_out(posture, side, landing, effort, goals);
            if let Some(landing) = landing {
                touch(body, posture, side, Landing { gap: landing.gap - self.pressing, ..landing }, effort, goals);
            }
            let hold = if landing.is_some() { 1.0 } else { wish.pairing.weight };
            if let Some(bone) = body.arm(side).end.filter(|_| hold > 0.0) {
                let turn = support.hand_turns[side as usize];
                goals.push(Goal::Point { bone, turn, weight: KEEPS_ITS_HOLD * hold / effort.strain() });
            }
        }
        // A hand that lies on the floor or on the body is placed by that, unless the other lies on it too.
        let is_down = |side: Side| {
            let is_now = |contact: &Contact| contact.bearer == Bearer::Hand(side) && contact.frames.contains(&frame);
            ground.contacts.iter().any(is_now)
        };
        let is_placed = |side: Side| wish.landings[side as usize].is_some() || is_down(side);
        let is_clasp = self.gaps[frame] < SKIN_TO_SKIN[0] * ground.source.solids().stature;
        if !Side::BOTH.into_iter().all(is_placed) || is_clasp && !Side::BOTH.into_iter().all(is_down) {
            pair(body, posture, wish.pairing, effort, goals);
        }
    }

    fn stay_out(
        &self,
        posture: &Posture,
        side: Side,
        landing: Option<Landing<'a>>,
        effort: Effort,
        goals: &mut Vec<Goal<'a>>,
    ) {
        let body = self.rigging.body;
        let solids = body.solids();
        let leeway = LEEWAY * body.height() + self.pressing;
        for patch in solids.reaching_parts(side) {
            let middle = body.carried(posture, patch.bone, patch.centre);
            for solid in solids.all.iter().filter(|solid| solid.part.is_obstacle()) {
                let is_touched =
                    |landing: &Landing| landing.solid.part == solid.part && patch.bone == body.arm(side).last();
                let touched = landing.filter(is_touched);
                // Skin that draws back at one place may not at the next, so only a hand that strains relies on that.
                let outwards = || solid.face_at(body.uncarried(posture, solid.patch.bone, middle)).normal;
                let counts = |drift: &Vec3| effort == Effort::Strained || drift.dot(outwards()) > 0.0;
                let drift = match touched {
                    Some(landing) if std::ptr::eq(landing.solid, solid) => landing.drift,
                    _ => body.drift(posture, solid, middle, patch.loose_radius()).filter(counts).unwrap_or_default(),
                };
                let obstacle = Obstacle::Solid { solid, dent: touched.map(|landing| landing.skin), drift };
                goals.push(Goal::StayOut { patch, obstacle, leeway, weight: STAYS_OUT * effort.strain() });
            }
        }
    }

    fn pairing(&self, posture: &Posture, frame: usize) -> Pairing {
        let Self { ground, rigging: &Rigging { body, .. }, .. } = *self;
        let source = ground.source;
        let between =
            |body: &Physique, posture: &Posture| body.palm(posture, Side::Left) - body.palm(posture, Side::Right);
        let weight = self.togetherness[frame];
        if weight == 0.0 {
            return Pairing { offset: Vec3::ZERO, weight };
        }
        let of_source = between(source, &ground.source_postures[frame]);
        let direction = of_source.normalize_or(Vec3::X);
        let scale = body.arm_length / source.arm_length;
        let gap = self.gaps[frame];
        let touching = contacts::touching_span(body, posture, direction);
        // Fingers that are laced, or wrapped around the other hand, are as far into each other on any hands.
        let by_skins =
            if gap < 0.0 { touching * of_source.length() / (of_source.length() - gap) } else { touching + gap * scale };
        let closeness = fade(gap / source.solids().stature, SKIN_TO_SKIN[0], SKIN_TO_SKIN[1]);
        let by_palms = (of_source.length() * scale).max(touching);
        let offset = direction * (by_palms + (by_skins - by_palms) * closeness);
        Pairing { offset: between(body, posture).lerp(offset, weight), weight }
    }
}

fn touch<'a>(
    body: &'a Physique,
    posture: &Posture,
    side: Side,
    landing: Landing<'a>,
    effort: Effort,
    goals: &mut Vec<Goal<'a>>,
) {
    let Landing { solid, skin, point, way, gap, .. } = landing;
    let Some(patch) = body.solids().patch(Bearer::Hand(side)) else { return };
    let bone = solid.patch.bone;
    goals.push(Goal::Touch {
        patch,
        obstacle: landing.obstacle(),
        gap: gap - LEEWAY * body.height(),
        weight: TOUCHES * effort.strain(),
    });
    goals.push(Goal::meet(
        Anchor::on(patch.bone, point),
        Anchor::on(bone, point + way),
        Along::Across(posture.turns[bone] * skin.normal),
        AT_THE_LIKE_PLACE / effort.strain(),
    ));
}

fn pair(
    body: &Physique,
    posture: &Posture,
    Pairing { offset, weight }: Pairing,
    effort: Effort,
    goals: &mut Vec<Goal>,
) {
    if weight > 0.0 {
        let palm = |side: Side| Anchor::on(body.arm(side).last(), body.palm(posture, side));
        goals.push(Goal::Meet {
            point: palm(Side::Left),
            place: palm(Side::Right),
            offset,
            along: Along::All,
            weight: TOGETHER * effort.strain() * weight * weight,
        });
    }
}
