//! Animations, as stacks of one layer of curves.

use super::curves::{Angles, Curves, Instant, Timing, trace};
use super::objects::{Id, Objects};
use super::records::{Record, number, time};
use crate::asset::import::TAKE_PROPERTY;
use crate::asset::{NodeId, Property};
use crate::tools::export::assembly::{Animation, Assembly};
use crate::tools::export::keys::still;

/// The rate at which Unreal and others resample a take, whatever its own.
const USUAL_RATE: f64 = 30.0;
/// How far angles may stray between frames, in radians.
const BETWEEN_FRAMES: f32 = 1e-3;
/// The same where a frame rate was asked for. Only a turn past a pole then gets keys between frames.
const BETWEEN_CHOSEN_FRAMES: f32 = 1e-2;
/// A key's flags for a straight line to the next.
const LINEAR: i32 = 0x104;
/// A key's two slopes, its two weights of a third each, packed, and its speeds.
const KEY_DATA: [f32; 4] = [0.0, 0.0, f32::from_bits(0x0d05_0d05), 0.0];

/// How densely takes are keyed.
#[derive(Clone, Copy)]
pub(super) enum Density<'a> {
    /// Exact on each frame, and close between them.
    Faithful,
    /// On the frames of the rate that was asked for.
    Frames,
    /// As sparsely as the tracks, within so many radians for each node.
    Within(&'a [f32]),
}

/// What a node's curves are connected to.
pub(super) struct Target {
    pub model: Id,
    pub angles: Angles,
    /// One for each morph target.
    pub channels: Vec<Id>,
}

pub(super) struct Take<'a> {
    pub name: String,
    pub animation: &'a Animation,
    frames: Vec<Instant>,
    density: Density<'a>,
}

impl<'a> Take<'a> {
    pub fn new(name: String, animation: &'a Animation, file_rate: f64, density: Density<'a>) -> Self {
        let mut rates = vec![animation.fps, file_rate];
        rates.extend(matches!(density, Density::Faithful).then_some(USUAL_RATE));
        let mut frames: Vec<Instant> = Vec::new();
        for rate in rates {
            let known = frames.clone();
            // The end is a time in single precision, which has to be on its frame too.
            let whole =
                |time: f64| Some((time * rate).round() / rate).filter(|frame| (frame - time).abs() * rate < 0.02);
            let times = animation.frames(rate).map(|time| whole(time).filter(|_| known.is_empty()).unwrap_or(time));
            let is_new = |frame: &Instant| {
                let next = known.get(known.partition_point(|other| other.ticks < frame.ticks - NEAR));
                known.is_empty() || next.is_some_and(|next| next.ticks > frame.ticks + NEAR)
            };
            frames.extend(times.map(Instant::at).filter(is_new));
            frames.sort_by_key(|frame| frame.ticks);
        }
        Self { name, animation, frames, density }
    }

    pub fn end(&self) -> i64 {
        self.frames[self.frames.len() - 1].ticks
    }

    /// `keyed` has what any take of the export changes. Some players leave a bone as the last take had it.
    pub fn write(&self, assembly: &Assembly, keyed: &[(NodeId, Property)], targets: &[Target], objects: &mut Objects) {
        let stack = objects.add(["AnimationStack", "AnimStack", ""], &self.name, |record| {
            let spans = ["Local", "Reference"].into_iter();
            let spans =
                spans.flat_map(|span| [time(&format!("{span}Start"), 0), time(&format!("{span}Stop"), self.end())]);
            let extras = Record::property(TAKE_PROPERTY, "KString", "", "U").value(&*self.animation.extras.to_string());
            record.properties(spans.chain([extras]))
        });
        // Blender adds the layer's name to an action's unless the two are the same.
        let layer = objects.add(["AnimationLayer", "AnimLayer", ""], &self.name, |record| record);
        objects.connect(layer, stack);
        let own: std::collections::HashMap<_, _> =
            self.animation.tracks.iter().map(|track| ((track.node, track.property), track)).collect();
        for &(node, property) in keyed {
            let at_rest = || still(node, property, &assembly.rest_value(node, property));
            let track = own.get(&(node, property)).map_or_else(at_rest, |&track| track.clone());
            let target = &targets[node];
            let Curves { ticks, values } = trace(&track, &assembly.nodes[node], target.angles, &self.timing(node));
            let mut add = |names: [&str; 2], parts: &[&str], values: &[Vec<f32>], owner: Id| {
                let [name, property] = names;
                let curves = objects.add(["AnimationCurveNode", "AnimCurveNode", ""], name, |record| {
                    record.properties(parts.iter().zip(values).map(|(part, values)| number(part, values[0].into())))
                });
                objects.connect(curves, layer);
                objects.connect_to_property(curves, owner, property);
                for (part, values) in parts.iter().zip(values) {
                    let curve = write_curve(&ticks, values, objects);
                    objects.connect_to_property(curve, curves, part);
                }
            };
            const AXES: &[&str] = &["d|X", "d|Y", "d|Z"];
            match property {
                Property::Translation => add(["T", "Lcl Translation"], AXES, &values, target.model),
                Property::Rotation => add(["R", "Lcl Rotation"], AXES, &values, target.model),
                Property::Scale => add(["S", "Lcl Scaling"], AXES, &values, target.model),
                Property::Weights { .. } => {
                    for (values, &channel) in values.chunks(1).zip(&target.channels) {
                        add(["DeformPercent"; 2], &["d|DeformPercent"], values, channel);
                    }
                }
            }
        }
    }

    fn timing(&self, node: NodeId) -> Timing<'_> {
        let (is_dense, tolerance) = match self.density {
            Density::Faithful => (true, BETWEEN_FRAMES),
            Density::Frames => (true, BETWEEN_CHOSEN_FRAMES),
            Density::Within(radians) => (false, radians.get(node.index()).copied().unwrap_or(BETWEEN_FRAMES)),
        };
        Timing { frames: &self.frames, is_dense, tolerance }
    }
}

/// Frames of two rates that are this many ticks apart, a ten-thousandth of a second, are one.
const NEAR: i64 = 4_618_616;

fn write_curve(ticks: &[i64], values: &[f32], objects: &mut Objects) -> Id {
    // A key between two of its own value says nothing.
    let is_needed = |&key: &usize| {
        key == 0 || key + 1 == values.len() || values[key - 1] != values[key] || values[key + 1] != values[key]
    };
    let (ticks, values): (Vec<i64>, Vec<f32>) =
        (0..values.len()).filter(is_needed).map(|key| (ticks[key], values[key])).unzip();
    objects.add(["AnimationCurve", "AnimCurve", ""], "", |record| {
        record
            .with("Default", f64::from(values[0]))
            .with("KeyVer", 4009)
            .with("KeyTime", &ticks[..])
            .with("KeyValueFloat", &values[..])
            .with("KeyAttrFlags", &[LINEAR][..])
            .with("KeyAttrDataFloat", &KEY_DATA[..])
            .with("KeyAttrRefCount", &[ticks.len() as i32][..])
    })
}
