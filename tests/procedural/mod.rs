//! Procedural animation: the library, the clips made with it, and the first-person view.

mod body;
mod clips;
mod curves;
mod errors;
mod first_person;
mod hand;
mod limbs;
mod real_rigs;

use rigscope::glam::Vec3;
use rigscope::{Moment, Scene};

use crate::support::Folder;

/// Evenly spaced numbers from `from` to `to`, both included.
fn steps(from: f32, to: f32, count: usize) -> impl Iterator<Item = f32> + Clone {
    (0..=count).map(move |step| from + (to - from) * step as f32 / count as f32)
}

/// Opens a scene of a model and some tables.
fn scene_of(model: impl AsRef<std::path::Path>, tables: &str) -> Scene {
    let folder = Folder::new();
    folder.write("scene.toml", format!("format = 1\nmodel = '{}'\n{tables}", model.as_ref().display()));
    Scene::open(folder.path("scene.toml")).unwrap_or_else(|error| panic!("{error}"))
}

fn duration(scene: &Scene, clip: &str) -> f64 {
    scene.clips().find(|(name, _)| *name == clip).unwrap().1
}

/// The moment at a share of a clip's length.
fn moment(scene: &Scene, clip: &str, share: f32) -> Moment {
    Moment::of(scene.find_clip(clip).unwrap(), f64::from(share) * duration(scene, clip))
}

/// Where a point that rides on a node, and is at `point` in the rest pose, is at a moment.
fn carried(scene: &Scene, moment: Moment, node: &str, point: impl Into<Vec3>) -> Vec3 {
    let node = scene.find_node(node).unwrap();
    let [rest, posed] = [Moment::default(), moment].map(|moment| scene.evaluate(moment).nodes()[node]);
    (posed * rest.inverse()).transform_point3(point.into())
}

fn place(scene: &Scene, moment: Moment, node: &str) -> Vec3 {
    scene.evaluate(moment).nodes()[scene.find_node(node).unwrap()].translation.into()
}

/// How far something that hangs from a node has swung forward, in degrees.
fn forward_swing(scene: &Scene, moment: Moment, node: &str) -> f32 {
    let limb = carried(scene, moment, node, Vec3::NEG_Y) - carried(scene, moment, node, Vec3::ZERO);
    limb.z.atan2(-limb.y).to_degrees()
}

#[track_caller]
fn assert_close(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
