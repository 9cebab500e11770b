//! Where on a prop the other hand goes.

use glam::{Mat3, Quat, Vec3};

use super::{Held, Seat, Style};
use crate::base::math::{Ray, Stretch, laid};
use crate::body::anatomy::{Fist, Side};
use crate::props::shape::{SecondHand, hangs_from_its_grip};

/// A hand under a barrel points forward by this angle, rather than straight across.
const CRADLE_ANGLE: f32 = 28.0_f32.to_radians();
/// A weapon of this share of the character's height takes both hands, if its handle has room for them.
const HEAVY: f32 = 0.55;
/// A second grip is taken if it is within this share of the character's height from the first.
const FOREGRIP_REACH: f32 = 0.25;
/// In the character's heights: the stretch ahead of its grip in which a gun is taken from above.
const ON_TOP: [f32; 2] = [0.1, 0.22];

/// A hand without fingers looks right however it is turned.
const ANY_ROLL: f32 = 90.0;

/// In the prop's model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SecondGrip {
    /// The handle's centre line, where the hand may be. `low` is nearer to the main hand.
    pub stretch: Stretch,
    /// Where on it the hand would rather be.
    pub centre: Vec3,
    /// From there to the middle of the fist.
    pub offset: Vec3,
    /// From the fist's axes to the prop's.
    pub rotation: Quat,
    /// How far the hand may turn about the handle, in degrees.
    pub roll: f32,
    pub style: Style,
}

impl SecondGrip {
    /// The places that a prop has for the hand `fist`, the usual one first. `height` is the character's.
    pub fn all(held: Held, seat: &Seat, fist: &Fist, height: f32) -> Vec<Self> {
        let shape = held.shape;
        let width = fist.width / seat.scale;
        let along =
            |from: f32, to: f32| Stretch { low: shape.grip + shape.thumb * from, high: shape.grip + shape.thumb * to };
        let [butt, _] = held.extent(shape.thumb);
        let lowest = (butt + 0.45 * width).clamp(-3.0 * width, -1.02 * width);
        // Two fists without fingers may merge, which lets a short arm reach.
        let highest = if fist.has_fingers { -width } else { 0.3 * width };
        let below = (-butt > 1.05 * width).then(|| along(highest, lowest));
        let next_to_hand = (highest + width) / (highest - lowest);
        let around = |stretch: Stretch, share: f32, roll: f32| {
            // A shaft may bend away from the line that it has at the main hand.
            let centred = |point: Vec3| centred(held, point, seat.rotation.conjugate());
            let stretch = Stretch { low: centred(stretch.low), high: centred(stretch.high) };
            Self {
                roll: if fist.has_fingers { roll } else { ANY_ROLL },
                ..Self::new(held, seat, fist, stretch, share, seat.rotation.conjugate())
            }
        };
        let is_heavy = shape.length * seat.scale > HEAVY * height;
        let is_in_reach = |foregrip: &Stretch| foregrip.distance(shape.grip) * seat.scale < FOREGRIP_REACH * height;
        if let Some(foregrip) = shape.foregrip.filter(is_in_reach) {
            let rotation = laid(Vec3::Y, Vec3::Z, foregrip.direction(), shape.front);
            // The hand goes as high as it can.
            let highest = (1.0 - 0.3 * width / foregrip.length()).max(0.4);
            let place = Self::new(held, seat, fist, foregrip.part(0.3, highest), 1.0, rotation);
            return vec![Self { roll: if fist.has_fingers { 60.0 } else { ANY_ROLL }, ..place }];
        }
        if let Some(on_top) = Self::on_top(held, seat, fist, height) {
            return vec![on_top];
        }
        match (shape.kind.traits().second_hand, shape.second_hand) {
            (SecondHand::UnderBarrel, Some(stretch)) => {
                let inwards = shape.front.cross(shape.top()) * if fist.side == Side::Left { 1.0 } else { -1.0 };
                let y = shape.front * CRADLE_ANGLE.cos() - inwards * CRADLE_ANGLE.sin();
                let z = inwards * CRADLE_ANGLE.cos() + shape.front * CRADLE_ANGLE.sin();
                let rotation = Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize();
                // A short arm may come back as far as the main hand.
                let behind = ((stretch.low - shape.grip).dot(shape.front) - 0.9 * width).max(0.0);
                let whole = Stretch { low: stretch.low - shape.front * behind, high: stretch.high };
                let share = (behind + 0.3 * stretch.length()) / whole.length().max(1e-9);
                vec![Self {
                    roll: if fist.has_fingers { 30.0 } else { ANY_ROLL },
                    style: Style::Cradle,
                    ..Self::new(held, seat, fist, whole, share, rotation)
                }]
            }
            (SecondHand::Apart, second) => {
                let far = second.map_or(3.0 * width, |stretch| (stretch.high - shape.grip).dot(shape.thumb));
                let above = around(along(1.05 * width, far.max(1.1 * width)), 0.5, 75.0);
                [above].into_iter().chain(below.map(|stretch| around(stretch, next_to_hand.max(0.4), 75.0))).collect()
            }
            (SecondHand::Below, second) if second.is_some() || (is_heavy && -butt > 1.25 * width) => {
                below.map(|stretch| around(stretch, next_to_hand, 50.0)).into_iter().collect()
            }
            (SecondHand::Beside, second) if second.is_some() || is_heavy => {
                let above = around(along(1.05 * width, 2.0 * width), 0.0, 60.0);
                below.map(|stretch| around(stretch, next_to_hand, 60.0)).into_iter().chain([above]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// On a gun that hangs from its grip: its carrying handle, or else its back.
    fn on_top(held: Held, seat: &Seat, fist: &Fist, height: f32) -> Option<Self> {
        const PLACES: usize = 12;
        let shape = held.shape;
        let top = shape.top();
        let muzzle = shape.tip.filter(|_| shape.kind.traits().second_hand == SecondHand::UnderBarrel)? - shape.grip;
        if !hangs_from_its_grip(Vec3::new(0.0, muzzle.dot(top), muzzle.dot(shape.front))) {
            return None;
        }
        // The top of the gun, and how thick that is there.
        let section = |place: usize| {
            let ahead = ON_TOP[0] + (ON_TOP[1] - ON_TOP[0]) * place as f32 / PLACES as f32;
            let origin = shape.grip + shape.front * ahead * height / seat.scale + top * shape.length;
            let ray = Ray { origin, direction: -top };
            let [first, second, ..] = held.surface.hits(ray)[..] else { return None };
            Some((ray.at(first.distance), second.distance - first.distance))
        };
        let sections: Vec<(Vec3, f32)> = (0..=PLACES).filter_map(section).collect();
        let mut bar = sections.clone();
        bar.retain(|&(_, thickness)| thickness * seat.scale < fist.thickest_handle());
        let (place, radius, style) = match bar.get(bar.len() / 2) {
            Some(&(place, thickness)) => (place, thickness / 2.0, Style::Loop),
            None => (sections.get(sections.len() / 2)?.0, fist.snug_radius() / seat.scale, Style::Cradle),
        };
        // The palm is down, and the fingers go across the gun.
        let inwards = shape.front.cross(top) * fist.side.sign();
        let knuckles = if style == Style::Loop { inwards - top } else { inwards };
        let rotation = laid(Vec3::Y, Vec3::Z, -shape.front, knuckles.normalize());
        let stretch = Stretch::around(place - top * radius, shape.front * 0.1 * fist.width / seat.scale);
        let roll = if fist.has_fingers { 45.0 } else { ANY_ROLL };
        Some(Self { stretch, centre: stretch.at(0.5), offset: Vec3::ZERO, rotation, roll, style })
    }

    /// For a prop that has no such place: right below the main hand.
    pub fn anyhow(held: Held, seat: &Seat, fist: &Fist) -> Self {
        let step = -held.shape.thumb * fist.width / seat.scale;
        let stretch = Stretch { low: held.shape.grip + 0.8 * step, high: held.shape.grip + step };
        Self { roll: 50.0, ..Self::new(held, seat, fist, stretch, 0.0, seat.rotation.conjugate()) }
    }

    /// `share` is how far along the stretch the hand would rather be.
    fn new(held: Held, seat: &Seat, fist: &Fist, stretch: Stretch, share: f32, rotation: Quat) -> Self {
        let centre = stretch.at(share);
        let towards_skin = rotation * -fist.facing();
        let excess = (held.radius(centre, towards_skin) * seat.scale - fist.snug_radius()).clamp(0.0, 0.3 * fist.palm);
        let offset = if fist.has_fingers { towards_skin * excess / seat.scale } else { Vec3::ZERO };
        Self { stretch, centre, offset, rotation, roll: 0.0, style: Style::Wrap }
    }
}

/// The middle of the shaft near a point, across the X and Z of `axes`.
fn centred(held: Held, point: Vec3, axes: Quat) -> Vec3 {
    let girth = held.shape.girth;
    let Some(nearest) = held.surface.nearest(point, 3.0 * girth) else { return point };
    let sideways = (nearest.point - point).reject_from_normalized(axes * Vec3::Y);
    let mut centre = if nearest.distance > 0.6 * girth || !held.surface.encloses(point) {
        point + sideways + sideways.normalize_or_zero() * 0.3 * girth
    } else {
        point
    };
    for direction in [axes * Vec3::Z, axes * Vec3::X] {
        centre += direction * (held.radius(centre, direction) - held.radius(centre, -direction)) / 2.0;
    }
    centre
}
