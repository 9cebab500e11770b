//! The poses of a whole clip in a reference, and the frame at which today's are farthest from them.
//!
//! Each bone is kept against its parent, so the bone that differs is the one that was changed.

use std::collections::HashSet;
use std::fmt;

use glam::{DQuat, DVec3, Vec3};
use indexmap::IndexMap;
use serde::Deserialize;
use toml_edit::Value;

use super::cause::{Cause, PartKind};
use super::curves;
use super::moves::{Change, MORPH_SLACK, PoseLimits, node_kind, off_arm};
use super::pose::{is_recorded, part_name, recorded_parts, section, shown_morphs};
use crate::asset::NodeId;
use crate::base::math::Transform;
use crate::scene::{Frame, Moment, PropId, Scene, SceneClip};

/// The steps in which values are kept: well inside the default limits.
const MILLIMETRE_STEP: f64 = 0.02;
const DEGREE_STEP: f64 = 0.01;
const SCALE_STEP: f64 = 1e-4;
const WEIGHT_STEP: f64 = 5e-4;
/// A move, a turn and a scale, each along three axes.
const PLACE_ROWS: usize = 9;
/// A clip with more frames than this is kept in wider steps.
const MOST_SAMPLES: usize = 20_000;
/// Frames are taken this many seconds late, since on a stepped key rounding would decide which pose shows.
const LATENESS: f64 = 1e-4;
/// Lengths that are closer than this, in seconds, differ by an exporter's rounding.
const SAME_LENGTH: f64 = 1e-3;

/// The `[whole_clip]` table of a reference.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(super) struct WholeClip {
    pub clip: String,
    seconds: f64,
    /// How many poses are kept for each second.
    rate: f64,
    /// As [`curves`] writes them. A bone that stays at rest is left out, and so is a weight that stays zero.
    #[serde(default)]
    bones: IndexMap<String, String>,
    #[serde(default)]
    props: IndexMap<String, String>,
    #[serde(default)]
    parts: IndexMap<String, String>,
    #[serde(default)]
    morphs: IndexMap<String, String>,
}

/// Something that a clip moves.
#[derive(Clone, Copy)]
enum Target {
    /// With the millimetres that one unit of its parent's space has.
    Bone(NodeId, f64),
    /// Against its socket.
    Prop(PropId),
    /// A node of a prop, with the millimetres that one unit of its parent's space has.
    Part(PropId, NodeId, f64),
    /// A place among a pose's weights.
    Morph(usize),
}

/// What a target does in today's clip.
struct Track {
    name: String,
    target: Target,
    rows: Vec<Vec<i32>>,
}

/// Where two versions of a clip differ most.
pub(super) struct Worst {
    pub cause: Cause,
    pub time: f64,
    /// Whether a moved socket or prop would explain it.
    pub follows_a_prop: bool,
    /// Whether the cause is the clip's length, from which all else follows.
    pub has_other_length: bool,
}

/// How one track differs.
struct Deviation<'a> {
    track: &'a Track,
    is_off_arm: bool,
    size: f64,
    what: String,
    worst: usize,
    first: usize,
    last: usize,
}

impl WholeClip {
    /// `None` for a shot that has no clip.
    pub fn of(scene: &Scene, moment: Moment) -> Option<Self> {
        let clip = &scene.clips[moment.clip_id()?];
        let mut whole = Self {
            clip: clip.name.clone(),
            seconds: (clip.duration * 1e5).round() / 1e5,
            rate: clip.fps / (clip.steps() / MOST_SAMPLES + 1) as f64,
            bones: IndexMap::new(),
            props: IndexMap::new(),
            parts: IndexMap::new(),
            morphs: IndexMap::new(),
        };
        let samples = whole.samples();
        for track in whole.play(scene, moment) {
            if track.target.at_rest(scene, samples).as_ref() == Some(&track.rows) {
                continue;
            }
            let table = match track.target {
                Target::Bone(..) => &mut whole.bones,
                Target::Prop(_) => &mut whole.props,
                Target::Part(..) => &mut whole.parts,
                Target::Morph(_) => &mut whole.morphs,
            };
            table.insert(track.name, curves::encode(&track.rows));
        }
        Some(whole)
    }

    fn samples(&self) -> usize {
        ((self.seconds * self.rate - 0.01).ceil() as usize).min(MOST_SAMPLES + 1) + 1
    }

    fn time(&self, sample: usize) -> f64 {
        (sample as f64 / self.rate).min(self.seconds)
    }

    /// Today's clip at this reference's times.
    fn play(&self, scene: &Scene, moment: Moment) -> Vec<Track> {
        let mut tracks = tracks(scene);
        let mut frame = Frame::default();
        for sample in 0..self.samples() {
            scene.evaluate_into(moment.at(self.time(sample) + LATENESS), &mut frame);
            for track in &mut tracks {
                for (row, value) in track.rows.iter_mut().zip(track.target.values(scene, &frame)) {
                    row.push(value);
                }
            }
        }
        tracks
    }

    /// How today's clip is unlike this one. The error names a part whose numbers are damaged.
    pub fn compare(&self, scene: &Scene, moment: Moment, limits: PoseLimits) -> Result<Option<Worst>, String> {
        let Some(clip) = moment.clip_id().map(|clip| &scene.clips[clip]) else { return Ok(None) };
        if (clip.duration - self.seconds).abs() > SAME_LENGTH {
            let lengths = format!(" lasts {:.3} s, and lasted {:.3} s", clip.duration, self.seconds);
            let cause = Cause::with_detail(format!("clip `{}`", clip.name), &lengths);
            return Ok(Some(Worst { cause, time: clip.duration, follows_a_prop: false, has_other_length: true }));
        }
        let off_arms: HashSet<NodeId> =
            scene.prop_ids().flat_map(|prop| off_arm(scene, moment, prop)).copied().collect();
        let tracks = self.play(scene, moment);
        let mut deviations = Vec::new();
        for track in &tracks {
            let kept = match track.target {
                Target::Bone(..) => &self.bones,
                Target::Prop(_) => &self.props,
                Target::Part(..) => &self.parts,
                Target::Morph(_) => &self.morphs,
            };
            let old = match kept.get(&track.name) {
                Some(text) => Some(curves::decode(text, track.rows.len(), self.samples()).ok_or(&track.name)?),
                None => track.target.at_rest(scene, self.samples()),
            };
            let is_off_arm = matches!(track.target, Target::Bone(bone, _) if off_arms.contains(&bone));
            deviations.extend(old.and_then(|old| track.deviation(&old, limits, is_off_arm)));
        }
        // An arm that holds on to a prop moves with whatever else did.
        let rank = |deviation: &Deviation| (!deviation.is_off_arm, deviation.size);
        let worst = deviations.into_iter().reduce(|worst, next| if rank(&next) > rank(&worst) { next } else { worst });
        Ok(worst.map(|worst| self.describe(scene, clip, &worst)))
    }

    fn describe(&self, scene: &Scene, clip: &SceneClip, deviation: &Deviation) -> Worst {
        let frame = |sample: usize| (clip.frame_at(self.time(sample)) * 10.0).round() / 10.0;
        let mut what = format!("{} at frame {} of clip `{}`", deviation.what, frame(deviation.worst), clip.name);
        if deviation.first < deviation.last {
            what += &format!(", and differs from frame {} to {}", frame(deviation.first), frame(deviation.last));
        }
        let name = &deviation.track.name;
        let cause = match deviation.track.target {
            Target::Bone(bone, _) => Cause::of_part(node_kind(scene.asset(), bone), name, &what),
            Target::Prop(_) => Cause::of_part(PartKind::Prop, name, &what),
            Target::Part(..) => Cause::of_part(PartKind::Part, name, &what),
            Target::Morph(_) => Cause::with_detail(format!("morph `{name}`"), &format!(" {what}")),
        };
        let follows_a_prop = deviation.is_off_arm || matches!(deviation.track.target, Target::Prop(_));
        Worst { cause, time: self.time(deviation.worst), follows_a_prop, has_other_length: false }
    }
}

fn tracks(scene: &Scene) -> Vec<Track> {
    let asset = scene.asset();
    let track = |name: &str, target, rows| Track { name: name.to_owned(), target, rows: vec![Vec::new(); rows] };
    let mut tracks = Vec::new();
    for &node in asset.order.iter().filter(|&&node| asset.nodes[node].helper || is_recorded(scene, node)) {
        let above = asset.nodes[node].parent.map(|parent| scene.model().rest.nodes[parent]).unwrap_or_default();
        let unit = Transform::from_affine(scene.placement * above).scale.abs().max_element();
        tracks.push(track(asset.label(node), Target::Bone(node, f64::from(unit) * 1000.0), PLACE_ROWS));
    }
    tracks.extend(PropId::enumerate(&scene.props).map(|(id, prop)| track(&prop.name, Target::Prop(id), PLACE_ROWS)));
    for (id, prop) in PropId::enumerate(&scene.props) {
        for node in recorded_parts(scene, id) {
            let above = prop.rest.world.above(&prop.model.asset, node);
            let unit = Transform::from_affine(prop.socket_from_pivot * above).scale.abs().max_element();
            tracks.push(track(
                &part_name(scene, id, node),
                Target::Part(id, node, f64::from(unit) * 1000.0),
                PLACE_ROWS,
            ));
        }
    }
    tracks.extend(shown_morphs(scene).into_iter().map(|(name, place)| track(&name, Target::Morph(place), 1)));
    tracks
}

impl Target {
    /// Its values in one frame, in steps. A morph uses only the first.
    fn values(self, scene: &Scene, frame: &Frame) -> [i32; PLACE_ROWS] {
        match self {
            Self::Bone(bone, unit) => bone_steps(frame.pose.get(bone), scene.asset().nodes[bone].rest, unit),
            Self::Prop(prop) => {
                let socket = Transform::from_affine(frame.sockets[scene.props[prop].socket].world);
                let own = Transform::from_affine(frame.props[prop].world);
                let to_socket = socket.rotation.conjugate();
                let place = Transform {
                    translation: to_socket * (own.translation - socket.translation),
                    rotation: to_socket * own.rotation,
                    scale: if frame.props[prop].shown { Vec3::ONE } else { Vec3::ZERO },
                };
                bone_steps(place, Transform::IDENTITY, 1000.0)
            }
            Self::Part(prop, node, unit) => {
                bone_steps(frame.prop_poses[prop].pose.get(node), scene.props[prop].rest.pose.get(node), unit)
            }
            Self::Morph(place) => [(f64::from(frame.pose.weights[place]) / WEIGHT_STEP).round() as i32; PLACE_ROWS],
        }
    }

    /// The rows that are left out of a reference. Those of a prop and its parts never are.
    fn at_rest(self, scene: &Scene, samples: usize) -> Option<Vec<Vec<i32>>> {
        match self {
            Self::Bone(bone, unit) => {
                let rest = scene.asset().nodes[bone].rest;
                Some(bone_steps(rest, rest, unit).map(|value| vec![value; samples]).to_vec())
            }
            Self::Prop(_) | Self::Part(..) => None,
            Self::Morph(_) => Some(vec![vec![0; samples]]),
        }
    }
}

/// The scale is kept as its share of the scale at rest, less one, so that it is as exact on a rig in centimetres.
fn bone_steps(local: Transform, rest: Transform, unit: f64) -> [i32; PLACE_ROWS] {
    let rotation = local.rotation.as_dquat().normalize();
    let turn = if rotation.w < 0.0 { -rotation } else { rotation }.to_scaled_axis().map(f64::to_degrees);
    let share = local.scale / rest.scale.map(|scale| if scale == 0.0 { 1.0 } else { scale });
    let steps = [
        local.translation.as_dvec3() * unit / MILLIMETRE_STEP,
        turn / DEGREE_STEP,
        (share.as_dvec3() - 1.0) / SCALE_STEP,
    ];
    std::array::from_fn(|row| steps[row / 3][row % 3].round() as i32)
}

impl Track {
    fn deviation(&self, old: &[Vec<i32>], limits: PoseLimits, is_off_arm: bool) -> Option<Deviation<'_>> {
        let mut found = None::<Deviation>;
        for sample in 0..old[0].len() {
            if old.iter().zip(&self.rows).all(|(old, new)| old[sample] == new[sample]) {
                continue;
            }
            let Some((size, what)) = self.difference(old, sample, limits) else { continue };
            let first = found.as_ref().map_or(sample, |found| found.first);
            match &mut found {
                // Of frames that are equal but for rounding, the first is named.
                Some(found) if size < found.size * 1.002 => found.last = sample,
                _ => {
                    found = Some(Deviation { track: self, is_off_arm, size, what, worst: sample, first, last: sample })
                }
            }
        }
        found
    }

    /// How large the difference in one frame is, and the words for it, if it is over the limits.
    fn difference(&self, old: &[Vec<i32>], sample: usize, limits: PoseLimits) -> Option<(f64, String)> {
        if let Target::Morph(_) = self.target {
            let [from, to] = [old, &self.rows].map(|rows| f64::from(rows[0][sample]) * WEIGHT_STEP);
            let size = (from - to).abs();
            return (size > MORPH_SLACK).then(|| (size, format!("went from {from:.3} to {to:.3}")));
        }
        let vectors = |first: usize, step: f64| {
            [old, &self.rows]
                .map(|rows| DVec3::from_array([0, 1, 2].map(|axis| f64::from(rows[first + axis][sample]) * step)))
        };
        let change = Change::between(
            vectors(0, MILLIMETRE_STEP),
            vectors(3, DEGREE_STEP).map(|turn| DQuat::from_scaled_axis(turn.map(f64::to_radians))),
            vectors(6, SCALE_STEP).map(|share| share + 1.0),
            limits,
        );
        change.is_some().then(|| (change.size(), change.describe()))
    }
}

impl fmt::Display for WholeClip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n[whole_clip]")?;
        writeln!(f, "clip = {}\nseconds = {}\nrate = {}", Value::from(&self.clip), self.seconds, self.rate)?;
        for (title, table) in
            [("bones", &self.bones), ("props", &self.props), ("parts", &self.parts), ("morphs", &self.morphs)]
        {
            section(f, &format!("whole_clip.{title}"), table.iter().map(|(name, text)| (name, Value::from(text))))?;
        }
        Ok(())
    }
}
