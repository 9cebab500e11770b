//! Closing a hand on a prop.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};

use super::Held;
use crate::base::math::arc;
use crate::body::anatomy::{Digit, FingerChain, Fist, Phalanx, Turn};

const CLOSING_STEP: f32 = 0.025;
/// A finger starts closing from the first of these curls at which it is clear of the prop.
const OPENINGS: [f32; 4] = [-0.05, -0.2, -0.3, -0.45];
/// Where along each bone its clearance is measured.
const PROBES: [f32; 2] = [0.5, 1.0];
/// In radians: the steps by which a fingertip is brought to its place from each start, and then from the best. Without
/// the second, the rounding of a prop file would show in a thumb.
const ROUGH_STEPS: [f32; 10] = [0.3, 0.3, 0.15, 0.15, 0.15, 0.07, 0.07, 0.07, 0.03, 0.03];
const FINE_STEPS: [f32; 12] = [0.03, 0.03, 0.03, 0.03, 0.015, 0.015, 0.015, 0.015, 0.007, 0.007, 0.007, 0.007];
/// Fingers that are modelled spread lose this share of that as they close, up to this angle each.
const GATHERING: f32 = 0.8;
const MOST_GATHERING: f32 = 20.0_f32.to_radians();

/// What the thumb and the index finger do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    /// The thumb wraps the handle from the other side than the fingers.
    Wrap,
    /// The index finger goes to this point of the prop, and the thumb lies along the frame.
    Trigger(Vec3),
    /// As `Wrap`, on a handle that leaves little room: the fingers close whatever else is in their way.
    Loop,
    /// The thumb lies along the side of a barrel.
    Cradle,
}

/// A prop where a hand holds it.
struct Obstacle<'a> {
    held: Held<'a>,
    model_from_prop: Affine3A,
    prop_from_model: Affine3A,
    scale: f32,
    /// The handle as an oval tube about the Y of this frame. Unlike triangles, it has an inside.
    handle: Affine3A,
    radii: Vec2,
    half_length: f32,
    horizon: f32,
    /// How far from the handle, in its radii, the triangles count.
    surroundings: f32,
}

impl Obstacle<'_> {
    /// Negative within the handle.
    fn distance(&self, point: Vec3) -> f32 {
        let in_radii = |point: Vec3| (self.handle.inverse().transform_point3(point).xz() / self.radii).length();
        let local = self.handle.inverse().transform_point3(point);
        let out = in_radii(point);
        let from_tube = (out - 1.0) * local.xz().length().max(1e-9) / out.max(1e-9);
        if local.y.abs() < self.half_length && out < 1.0 {
            return from_tube;
        }
        let nearest =
            self.held.surface.nearest(self.prop_from_model.transform_point3(point), self.horizon / self.scale);
        match nearest {
            None => self.horizon,
            Some(nearest) if in_radii(self.model_from_prop.transform_point3(nearest.point)) > self.surroundings => {
                from_tube
            }
            Some(nearest) => nearest.distance * self.scale,
        }
    }

    /// Whether a finger shows before the face of a shield.
    fn is_pierced_by(&self, finger: &FingerChain, turns: &[Quat]) -> bool {
        let pierces = |([_, tail], joint): ([Vec3; 2], &Phalanx)| {
            let room = self.held.face_ahead(self.prop_from_model.transform_point3(tail));
            room.is_some_and(|room| room * self.scale < joint.radius)
        };
        self.held.shape.is_shield() && finger.posed(turns).into_iter().zip(&finger.joints).any(pierces)
    }

    /// The gap between each bone's skin and the prop.
    fn clearances(&self, finger: &FingerChain, turns: &[Quat]) -> Vec<f32> {
        let clearance = |([head, tail], joint): ([Vec3; 2], &Phalanx)| {
            PROBES.map(|share| self.distance(head.lerp(tail, share))).into_iter().fold(f32::MAX, f32::min)
                - joint.radius
        };
        finger.posed(turns).into_iter().zip(&finger.joints).map(clearance).collect()
    }
}

/// The turns that close `fingers` on a prop that `model_from_prop` places. `centre` and `axis` give the handle's
/// centre line in the prop's model.
pub(crate) fn close_fingers(
    fist: &Fist,
    fingers: &[FingerChain],
    held: Held,
    model_from_prop: Affine3A,
    [centre, axis]: [Vec3; 2],
    style: Style,
) -> Vec<Turn> {
    let scale = model_from_prop.matrix3.x_axis.length();
    let prop_from_model = model_from_prop.inverse();
    let own_axes = Quat::from_mat3a(&fist.frame.matrix3);
    let along = model_from_prop.transform_vector3(axis).normalize_or(own_axes * Vec3::Y);
    let along = along * along.dot(own_axes * Vec3::Y).signum();
    let axes = Quat::from_rotation_arc(own_axes * Vec3::Y, along) * own_axes;
    let radius = |local: Vec3| {
        let direction = prop_from_model.transform_vector3(axes * local).normalize_or_zero();
        (held.radius(centre, direction).min(held.radius(centre, -direction)) * scale).max(0.02 * fist.palm)
    };
    let obstacle = Obstacle {
        held,
        model_from_prop,
        prop_from_model,
        scale,
        handle: Affine3A::from_rotation_translation(axes, model_from_prop.transform_point3(centre)),
        radii: Vec2::new(radius(Vec3::X), radius(Vec3::Z)),
        half_length: 0.7 * fist.width,
        horizon: 0.45 * fist.palm,
        surroundings: match style {
            Style::Loop => 0.0,
            Style::Cradle => f32::INFINITY,
            // A guard does not keep a finger from closing.
            Style::Wrap | Style::Trigger(_) => 1.6,
        },
    };
    let others = || fingers.iter().filter(|finger| finger.digit != Digit::Thumb);
    let has_own_index = others().count() > 1;
    let hinge = others().map(|finger| finger.joints[0].axis).sum::<Vec3>().normalize_or(own_axes * Vec3::Y);
    let mut turns = Vec::new();
    for finger in fingers {
        let pose = match (finger.digit, style) {
            (Digit::Thumb, _) => reach(finger, &obstacle, thumb_rest(fist, finger, &obstacle, style), fist.palm),
            (Digit::Index, Style::Trigger(trigger)) if has_own_index => {
                let beside = fist.frame.transform_vector3(-fist.facing()) * 0.04 * fist.palm;
                reach(finger, &obstacle, model_from_prop.transform_point3(trigger) + beside, fist.palm)
            }
            _ => wrap(finger, &obstacle, hinge),
        };
        turns.extend(finger.joints.iter().zip(pose).map(|(joint, turn)| joint.turn(turn)));
    }
    turns
}

/// Where the tip of the thumb belongs.
fn thumb_rest(fist: &Fist, thumb: &FingerChain, obstacle: &Obstacle, style: Style) -> Vec3 {
    let thickness = thumb.joints[thumb.joints.len() - 1].radius;
    let [side, back] = (obstacle.radii + 1.1 * thickness).to_array();
    let local = match style {
        Style::Wrap | Style::Loop => {
            fist.facing() * (side + 0.4 * thickness) + Vec3::new(0.0, 0.3 * fist.width, -0.15 * back)
        }
        Style::Trigger(_) => fist.facing() * side + Vec3::new(0.0, 0.42 * fist.width, 0.25 * back),
        Style::Cradle => fist.facing() * 0.45 * side + Vec3::new(0.0, 0.75 * fist.width, -back),
    };
    obstacle.handle.transform_point3(local)
}

/// All joints curl together. When a bone touches, the joints above it stop and the rest go on. `hinge` is the axis
/// about which the hand's fingers curl on the whole.
fn wrap(finger: &FingerChain, obstacle: &Obstacle, hinge: Vec3) -> Vec<Quat> {
    let spread = arc(finger.joints[0].axis, hinge).to_scaled_axis();
    let gathering = Quat::from_scaled_axis((GATHERING * spread).clamp_length_max(MOST_GATHERING));
    let turns = |curls: &[f32]| {
        let curled = |(joint, curl): (&Phalanx, &f32)| Quat::from_axis_angle(joint.axis, joint.bend * curl);
        let mut turns: Vec<Quat> = finger.joints.iter().zip(curls).map(curled).collect();
        turns[0] = gathering * turns[0];
        turns
    };
    let clearances = |curls: &[f32]| obstacle.clearances(finger, &turns(curls));
    let count = finger.joints.len();
    let is_clear = |&curl: &f32| clearances(&vec![curl; count])[1..].iter().all(|&clearance| clearance > 0.0);
    let mut curls = vec![OPENINGS.into_iter().find(is_clear).unwrap_or(OPENINGS[0]); count];
    let mut before = clearances(&curls);
    let mut free = 0;
    while free < count && curls[free] < 1.0 {
        let mut trial = curls.clone();
        for curl in &mut trial[free..] {
            *curl += CLOSING_STEP;
        }
        let after = clearances(&trial);
        // Flesh gives a little, most at the root of a finger.
        let give = |bone: usize| finger.joints[bone].radius * if bone == 0 { 0.3 } else { 0.1 };
        match (free..count).rev().find(|&bone| after[bone] < -give(bone) && after[bone] < before[bone]) {
            Some(touching) => free = touching + 1,
            None => (curls, before) = (trial, after),
        }
    }
    // Fingers that a thick handle holds open would show on a shield's face. They sink into the handle instead.
    while obstacle.is_pierced_by(finger, &turns(&curls)) && curls.iter().any(|&curl| curl < 1.0) {
        for curl in &mut curls {
            *curl = (*curl + CLOSING_STEP).min(1.0);
        }
    }
    turns(&curls)
}

/// Brings a fingertip to a target around the prop. The first joint swings sideways too, and a thumb's rolls.
fn reach(finger: &FingerChain, obstacle: &Obstacle, target: Vec3, palm: f32) -> Vec<Quat> {
    let first = &finger.joints[0];
    let length = (first.tail - first.head).normalize_or_zero();
    let sideways = first.axis.cross(length);
    // In radians: the first joint's curl, swing and roll, and the curls of the other two.
    let limits = match finger.digit {
        Digit::Thumb => [[-0.8, 1.0], [-1.0, 1.0], [-0.7, 0.7], [-0.15, 0.95], [-0.15, 1.2]],
        _ => [[-0.3, 1.3], [-0.4, 0.4], [0.0, 0.0], [0.0, 1.6], [0.0, 1.1]],
    };
    let turns = |angles: &[f32; 5]| {
        let base = Quat::from_scaled_axis(first.axis * angles[0] + sideways * angles[1]);
        let outer = [angles[3], angles[4]].map(|angle| Quat::from_axis_angle(first.axis, angle));
        [base * Quat::from_scaled_axis(length * angles[2]), outer[0], outer[1]]
    };
    let cost = |angles: &[f32; 5]| {
        let turns = turns(angles);
        let tip = finger.posed(&turns).last().map_or(first.tail, |[_, tail]| *tail);
        let sinking: f32 = obstacle.clearances(finger, &turns).iter().map(|gap| (gap.min(0.0) / palm).powi(2)).sum();
        // A relaxed finger is a little bent at each joint, and its last joint follows the one before.
        let strain = angles[0].powi(2) + angles[1].powi(2) + 2.0 * angles[2].powi(2);
        let kink = (angles[3] - 0.45).powi(2) + 2.0 * (angles[4] - 0.85 * angles[3]).powi(2);
        (tip.distance(target) / palm).powi(2) + 6.0 * sinking + 0.012 * (strain + kink)
    };
    let descend = |mut angles: [f32; 5], steps: &[f32]| {
        let mut least = cost(&angles);
        for &step in steps {
            for (place, change) in (0..5).flat_map(|place| [(place, step), (place, -step)]) {
                let mut trial = angles;
                trial[place] = (trial[place] + change).clamp(limits[place][0], limits[place][1]);
                let tried = if trial == angles { least } else { cost(&trial) };
                if tried < least {
                    (angles, least) = (trial, tried);
                }
            }
        }
        (angles, least)
    };
    // The prop may be in the way from one start and not from another.
    let starts = [0.0, 0.6, -0.6].map(|swing: f32| [0.0, swing.clamp(limits[1][0], limits[1][1]), 0.0, 0.3, 0.3]);
    let best = starts.map(|start| descend(start, &ROUGH_STEPS)).into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
    turns(&best.map_or([0.0; 5], |(angles, _)| descend(angles, &FINE_STEPS).0))[..finger.joints.len()].to_vec()
}
