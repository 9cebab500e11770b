//! `fit`, prop files, points and loadouts, through the binary.

mod arsenal;
mod holds;
mod parts;
mod reexports;
mod samples;
mod sizes;

use rigscope::glam::{Mat4, Vec3};
use serde_json::Value;

pub use self::holds::shipped_frame;
use crate::support::{node, origin, world};

/// A hand as its bones show it in a pose, which owes nothing to how rigscope finds a fist.
struct Hand {
    /// The middle of the ring that the closed middle and ring fingers make with the palm.
    centre: Vec3,
    /// From the little finger's knuckle to the index finger's.
    thumb: Vec3,
    /// From the wrist to the knuckles.
    ahead: Vec3,
    palm: f32,
}

impl Hand {
    /// `bone` gives the name of a finger's joint, counted from 1.
    fn new(pose: &Value, wrist: &str, bone: impl Fn(&str, usize) -> String) -> Self {
        let at = |finger: &str, joint: usize| origin(node(pose, &bone(finger, joint)));
        let ahead = at("middle", 1) - origin(node(pose, wrist));
        let ring = ["middle", "ring"].map(|finger| at(finger, 1) - 0.15 * ahead + at(finger, 3));
        let thumb = (at("index", 1) - at("pinky", 1)).reject_from(ahead).normalize();
        Self { centre: (ring[0] + ring[1]) / 4.0, thumb, ahead: ahead.normalize(), palm: ahead.length() }
    }

    fn of_hero(pose: &Value, side: &str) -> Self {
        Self::new(pose, &format!("hand.{side}"), |finger, joint| format!("{finger}_{joint}.{side}"))
    }

    /// What is wrong with how it holds a prop, by the measure that the manual gives.
    fn fault(&self, prop: Mat4, label: &Label) -> Option<String> {
        let [low, high] = label.handle.map(|end| prop.transform_point3(end));
        let along = (high - low).normalize();
        let nearest = low + along * (self.centre - low).dot(along).clamp(0.0, low.distance(high));
        let degrees = |own: Vec3, other: Vec3, either: bool| {
            let angle = own.angle_between(other).to_degrees();
            if either { angle.min(180.0 - angle) } else { angle }
        };
        let palms = nearest.distance(self.centre) / self.palm;
        let thumb = degrees(along, self.thumb, label.is_reversible);
        let front =
            label.front.map_or(0.0, |front| degrees(prop.transform_vector3(front), self.ahead, label.is_two_edged));
        (palms > 0.5 || thumb > 40.0 || front > 40.0)
            .then(|| format!("{palms:.2} palms off, thumb {thumb:.0}°, front {front:.0}°"))
    }
}

/// How a prop should be held, in its model.
#[derive(Clone, Copy)]
struct Label {
    handle: [Vec3; 2],
    front: Option<Vec3>,
    is_two_edged: bool,
    is_reversible: bool,
}

fn prop(pose: &Value, name: &str) -> Mat4 {
    world(&pose["props"][name])
}

fn demo_model(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/assets/demos/{name}.glb", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
