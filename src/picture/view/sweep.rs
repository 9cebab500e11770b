//! The surface that a blade sweeps during each range of a clip, by which a hit window is judged.

use glam::Vec3;

use super::marks::tip;
use super::sketch::Sketch;
use super::{Look, Subject};
use crate::scene::{Event, Frame, PropId, Scene};

const COLOUR: [u8; 3] = [255, 96, 80];
/// The opacity of what the blade has swept by now, and of the rest.
const SWEPT: u8 = 90;
const UNSWEPT: u8 = 28;
/// Several strips for each frame make a fast swing an arc.
const STRIPS_PER_FRAME: usize = 4;
const MOST_STRIPS: usize = 480;

pub(super) fn draw(sketch: &mut Sketch, scene: &Scene, frame: &Frame, look: &Look, scratch: &mut Frame) {
    let Some(clip) = frame.moment.clip_id().map(|clip| &scene.clips[clip]) else { return };
    let props: Vec<PropId> = match look.subject {
        Some(Subject::Prop(prop)) => vec![prop],
        _ => scene.prop_ids().filter(|&prop| frame.props[prop].shown).collect(),
    };
    let [red, green, blue] = COLOUR;
    for Event { name, time, until, .. } in scene.events(frame.moment) {
        let Some(until) = until else { continue };
        let is_open = (time - 1e-6..=until + 1e-6).contains(&frame.moment.time);
        let strips = (((until - time) * clip.fps).round() as usize * STRIPS_PER_FRAME).clamp(1, MOST_STRIPS);
        let mut before: Vec<[Vec3; 2]> = Vec::new();
        for strip in 0..=strips {
            let at = time + (until - time) * strip as f64 / strips as f64;
            scene.evaluate_into(frame.moment.at(at), scratch);
            let edges: Vec<[Vec3; 2]> = props.iter().map(|&prop| edge(scene, scratch, prop)).collect();
            let opacity = if is_open && at <= frame.moment.time + 1e-6 { SWEPT } else { UNSWEPT };
            for (&[base, end], &[last_base, last_end]) in edges.iter().zip(&before) {
                sketch.polygon([last_base, last_end, end, base], [red, green, blue, opacity]);
                sketch.line(last_end, end, 1.6, [red, green, blue, opacity.saturating_mul(4)]);
            }
            if strip % STRIPS_PER_FRAME == 0 {
                for &[base, end] in &edges {
                    sketch.line(base, end, 1.0, [red, green, blue, opacity * 2]);
                }
            }
            before = edges;
        }
        if let Some(&[_, end]) = before.first() {
            sketch.label(end, &name, [red, green, blue, 255]);
        }
    }
}

/// The two points of a prop between which it cuts, in the world: those whose names end in `base` and `tip`, or else
/// its first two. A prop without points cuts from its pivot to its far end.
fn edge(scene: &Scene, frame: &Frame, prop: PropId) -> [Vec3; 2] {
    let placed = &frame.props[prop];
    let points = &scene.props[prop].points;
    let named = |ending: &str| points.iter().find(|point| point.name.ends_with(ending));
    match named("base").zip(named("tip")).or(points.first().zip(points.get(1))) {
        Some((base, end)) => [base, end].map(|point| point.world(frame, prop).translation.into()),
        None => [placed.pivot, tip(scene, prop)].map(|point| placed.world.transform_point3(point)),
    }
}
