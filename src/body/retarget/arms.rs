//! Letting the hands touch what the source's touch, and keeping the arms out of the body.

use glam::{Quat, Vec3};

use super::floor::{Ground, Support};
use crate::base::math::fade;
use crate::base::spatial::Plane;
use crate::body::anatomy::{Bearer, Part, Side, Solid};
use crate::body::contacts::{self, Place, Touch, Touched};
use crate::body::posture::{Physique, Posture};
use crate::body::solver::{Along, Anchor, Finish, Goal, Obstacle, Rigging, bake, free_arms};

/// The weights of the goals.
const STAYS_OUT: f32 = 2500.0;
const TOUCHES: f32 = 500.0;
const AT_THE_LIKE_PLACE: f32 = 80.0;
const TOGETHER: f32 = 400.0;
const KEEPS_ITS_HOLD: f32 = 4.0;

/// In heights: how deep an arm may press into the body, since flesh and cloth give way.
const LEEWAY: f32 = 0.004;
/// In heights: a hand that touches this near to its place is there.
const SAME_PLACE: f32 = 0.015;
/// In statures: hands that are nearer than the first keep their skins' distance, and beyond the second their palms'.
const SKIN_TO_SKIN: [f32; 2] = [0.02, 0.06];
/// In seconds on each side: how gradually a touch moves over the body.
const SLIDING: f32 = 0.1;
/// The ray to a place on the trunk or a leg starts on its axis, at this share of the way to the place's height.
const RAY_START: f32 = 0.8;
/// Hands that are more together than this hold one thing.
const HOLDING_ONE_THING: f32 = 0.5;
/// In seconds on each side: how far the solver smooths a correction.
const RETURNING: f32 = 0.3;

/// Where a hand of the character goes in one frame.
#[derive(Clone, Copy)]
struct Landing<'a> {
    solid: &'a Solid,
    /// The skin there, on the standing body.
    skin: Plane,
    /// How far the pose has moved that skin away from its solid.
    drift: Vec3,
    place: Vec3,
    /// The point of the hand that touches, and the way from there to its place.
    point: Vec3,
    way: Vec3,
    gap: f32,
}

impl<'a> Landing<'a> {
    fn obstacle(self) -> Obstacle<'a> {
        Obstacle::Solid { solid: self.solid, dent: Some(self.skin), drift: self.drift }
    }
}

/// How the left palm lies against the right.
#[derive(Clone, Copy)]
struct Pairing {
    offset: Vec3,
    weight: f32,
}

/// How far a hand stayed from what it should touch, in each frame. Zero where it should touch nothing.
pub(super) type Misses = [Vec<f32>; 2];

/// What the source's hands do in a clip.
pub(super) struct Handwork<'a> {
    pub touches: &'a [Touch],
    /// For each frame: how much the hands are together, and how far apart their skins are.
    pub togetherness: &'a [f32],
    pub gaps: &'a [f32],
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

impl Handwork<'_> {
    pub fn carry_over(&self, rigging: &Rigging, ground: &Ground, supports: &[Support], postures: &mut [Posture]) {
        let arms = rigging.arms(false);
        let every_frame = vec![true; postures.len()];
        self.solve(rigging, ground, supports, &every_frame, postures);
        let freed = free_arms(&arms, ground.timeline, ground.levels, &every_frame, postures);
        // An arm that has something to touch comes back from outside, and so stops at the skin.
        let returning: Vec<bool> =
            (0..postures.len()).map(|frame| freed[frame] && self.has_a_place(ground, frame)).collect();
        if returning.contains(&true) {
            let near = ground.timeline.widened(&returning, RETURNING);
            self.solve(rigging, ground, supports, &near, postures);
            free_arms(&arms, ground.timeline, ground.levels, &ground.timeline.widened(&near, RETURNING), postures);
        }
    }

    /// Whether a hand touches or holds something in a frame.
    fn has_a_place(&self, ground: &Ground, frame: usize) -> bool {
        let of_arms =
            ground.contacts.iter().filter(|contact| matches!(contact.bearer, Bearer::Hand(_) | Bearer::Elbow(_)));
        let mut contacts = self.touches.iter().map(|touch| &touch.contact).chain(of_arms);
        self.togetherness[frame] > HOLDING_ONE_THING || contacts.any(|contact| contact.frames.contains(&frame))
    }

    pub fn misses(&self, body: &Physique, ground: &Ground, postures: &[Posture]) -> Misses {
        Side::BOTH.map(|side| {
            let miss = |(landing, posture): (Option<Landing>, &Posture)| {
                let Some((landing, hand)) = landing.zip(body.solids().patch(Bearer::Hand(side))) else { return 0.0 };
                let off_skin = landing.obstacle().distance(body, posture, hand);
                let place = body.carried(posture, landing.solid.patch.bone, landing.place);
                let off_place =
                    body.skin(posture, hand).map(|point| point.distance(place)).fold(f32::INFINITY, f32::min);
                off_skin.max(off_place - SAME_PLACE * body.height()) - landing.gap
            };
            self.landings(body, ground, postures, side).into_iter().zip(postures).map(miss).collect()
        })
    }

    /// Meets the goals of the frames that are `chosen`. The others only ease into those.
    fn solve(
        &self,
        rigging: &Rigging,
        ground: &Ground,
        supports: &[Support],
        chosen: &[bool],
        postures: &mut [Posture],
    ) {
        let body = rigging.body;
        let landings = Side::BOTH.map(|side| self.landings(body, ground, postures, side));
        let pairings: Vec<Pairing> =
            (0..postures.len()).map(|frame| self.pairing(body, ground, &postures[frame], frame)).collect();
        let leans =
            self.touches.iter().any(|touch| matches!(touch.contact.on, Touched::Body(Part::Thigh(_) | Part::Shin(_))));
        let linkage = rigging.arms(leans);
        bake(&linkage, ground.timeline, postures, Finish::Exact, |frame, posture, goals| {
            if !chosen[frame] {
                return;
            }
            ground.limb_goals(body, frame, posture, &supports[frame], goals);
            for side in Side::BOTH {
                let landing = landings[side as usize][frame];
                stay_out(body, posture, side, landing, goals);
                if let Some(landing) = landing {
                    touch(body, posture, side, landing, goals);
                }
                let hold = if landing.is_some() { 1.0 } else { pairings[frame].weight };
                if let Some(bone) = body.arm(side).end.filter(|_| hold > 0.0) {
                    let turn = supports[frame].hand_turns[side as usize];
                    goals.push(Goal::Point { bone, turn, weight: KEEPS_ITS_HOLD * hold });
                }
            }
            // A hand that lies on the floor or on the body is placed by that, unless the other lies on it too.
            let is_down = |side: Side| {
                let is_now = |contact: &contacts::Contact| {
                    contact.bearer == Bearer::Hand(side) && contact.frames.contains(&frame)
                };
                ground.contacts.iter().any(is_now)
            };
            let is_placed = |side: Side| landings[side as usize][frame].is_some() || is_down(side);
            let is_clasp = self.gaps[frame] < SKIN_TO_SKIN[0] * ground.source.solids().stature;
            if !Side::BOTH.into_iter().all(is_placed) || is_clasp && !Side::BOTH.into_iter().all(is_down) {
                pair(body, posture, pairings[frame], goals);
            }
        });
    }

    fn landings<'b>(
        &self,
        body: &'b Physique,
        ground: &Ground,
        postures: &[Posture],
        side: Side,
    ) -> Vec<Option<Landing<'b>>> {
        let mut landings = vec![None; postures.len()];
        let scale = body.solids().stature / ground.source.solids().stature;
        for Touch { contact, places } in self.touches.iter().filter(|touch| touch.contact.bearer == Bearer::Hand(side))
        {
            let Touched::Body(part) = contact.on else { continue };
            for ((frame, place), gap) in contact.frames.clone().zip(places).zip(&contact.gaps) {
                landings[frame] = landing(body, ground.source, &postures[frame], side, part, place, gap * scale);
            }
        }
        // The way is smoothed among the frames that have one.
        let ways: Vec<glam::Vec4> = landings
            .iter()
            .map(|landing| landing.map_or(glam::Vec4::ZERO, |landing| landing.way.extend(1.0)))
            .collect();
        for (landing, way) in landings.iter_mut().zip(ground.timeline.smoothed(&ways, SLIDING)) {
            if let Some(landing) = landing.as_mut().filter(|_| way.w > 0.0) {
                landing.way = way.truncate() / way.w;
            }
        }
        landings
    }

    fn pairing(&self, body: &Physique, ground: &Ground, posture: &Posture, frame: usize) -> Pairing {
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

/// The place on the character that is like the one which the source touches.
fn landing<'a>(
    body: &'a Physique,
    source: &Physique,
    posture: &Posture,
    side: Side,
    part: Part,
    place: &Place,
    gap: f32,
) -> Option<Landing<'a>> {
    let count = body.solids().of(part).count();
    let solid = body.solids().of(part).nth(place.solid * count / place.solids)?;
    let bone = solid.patch.bone;
    let mut in_halves = (posture.turns[bone] * solid.axes).conjugate() * place.from_middle;
    if count != place.solids {
        let share_of_part = (place.solid as f32 + (in_halves.y + 1.0) / 2.0) / place.solids as f32;
        in_halves.y = 2.0 * (share_of_part * count as f32 - (place.solid * count / place.solids) as f32) - 1.0;
    }
    let offset = in_halves * solid.half_size;
    let along =
        if part == Part::Head { 0.0 } else { RAY_START * offset.y.clamp(-solid.half_size.y, solid.half_size.y) };
    let (point, normal) =
        solid.skin_towards(solid.centre + solid.axes * Vec3::Y * along, solid.centre + solid.axes * offset);

    let hand_length = |body: &Physique| {
        body.solids().patch(Bearer::Hand(side)).map(|hand| hand.centre.distance(body.wrist(side)) + hand.radius)
    };
    let on_hand = body.posed_wrist(posture, side) + place.from_wrist * hand_length(body)? / hand_length(source)?;
    let drift = body.drift(posture, solid, body.carried(posture, bone, point), f32::INFINITY)?;
    Some(Landing {
        solid,
        drift,
        skin: Plane::through(point, normal),
        place: point + drift,
        point: on_hand,
        way: body.carried(posture, bone, point + drift) - on_hand,
        gap,
    })
}

fn stay_out<'a>(
    body: &'a Physique,
    posture: &Posture,
    side: Side,
    landing: Option<Landing<'a>>,
    goals: &mut Vec<Goal<'a>>,
) {
    let solids = body.solids();
    let leeway = LEEWAY * body.height();
    for patch in solids.reaching_parts(side) {
        let middle = body.carried(posture, patch.bone, patch.centre);
        for solid in solids.all.iter().filter(|solid| solid.part.is_obstacle()) {
            let is_touched =
                |landing: &Landing| landing.solid.part == solid.part && patch.bone == body.arm(side).last();
            let touched = landing.filter(is_touched);
            let comes_nearer =
                |drift: &Vec3| drift.dot(solid.face_at(body.uncarried(posture, solid.patch.bone, middle)).normal) > 0.0;
            let drift = match touched {
                Some(landing) if std::ptr::eq(landing.solid, solid) => landing.drift,
                // Skin that draws back at one place may not at the next.
                _ => body.drift(posture, solid, middle, patch.loose_radius()).filter(comes_nearer).unwrap_or_default(),
            };
            let obstacle = Obstacle::Solid { solid, dent: touched.map(|landing| landing.skin), drift };
            goals.push(Goal::StayOut { patch, obstacle, leeway, weight: STAYS_OUT });
        }
    }
}

fn touch<'a>(body: &'a Physique, posture: &Posture, side: Side, landing: Landing<'a>, goals: &mut Vec<Goal<'a>>) {
    let Landing { solid, skin, point, way, gap, .. } = landing;
    let Some(patch) = body.solids().patch(Bearer::Hand(side)) else { return };
    let bone = solid.patch.bone;
    goals.push(Goal::Touch { patch, obstacle: landing.obstacle(), gap: gap - LEEWAY * body.height(), weight: TOUCHES });
    goals.push(Goal::meet(
        Anchor::on(patch.bone, point),
        Anchor::on(bone, point + way),
        Along::Across(posture.turns[bone] * skin.normal),
        AT_THE_LIKE_PLACE,
    ));
}

fn pair(body: &Physique, posture: &Posture, Pairing { offset, weight }: Pairing, goals: &mut Vec<Goal>) {
    if weight > 0.0 {
        let palm = |side: Side| Anchor::on(body.arm(side).last(), body.palm(posture, side));
        goals.push(Goal::Meet {
            point: palm(Side::Left),
            place: palm(Side::Right),
            offset,
            along: Along::All,
            weight: TOGETHER * weight * weight,
        });
    }
}
