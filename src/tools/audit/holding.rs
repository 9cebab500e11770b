//! Whether each prop is really held, and has a size that the character could wield.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use super::Finding;
use super::finding::length;
use super::rules::found;
use crate::asset::NodeId;
use crate::base::math::{Ray, Stretch, inverse};
use crate::body::anatomy::{Fist, Hand, Side};
use crate::props::shape::{Hold, PropShape};
use crate::scene::document::check::{Rule, Severity};
use crate::scene::fit::Mismatch;
use crate::scene::{Frame, Moment, PropId, Scene};

/// In palms from the middle of the fist: a prop's skin may be this far away, and its handle's centre line that far.
const FLOATING: f32 = 0.65;
const OFF_HANDLE: f32 = 1.2;
/// In palms: a shield that is this near to the skin lies on it.
const ON_THE_SKIN: f32 = 0.1;
/// So does one that is no more than this many times as far from the middle of the fist as the knuckles are.
const ON_THE_KNUCKLES: f32 = 1.25;
/// How far beyond the lengths of real things a prop may go, as a factor.
const SIZE_LEEWAY: f32 = 1.6;
/// Anything at all in a hand is between these shares of the character's height.
const ANY_SIZE: [f32; 2] = [0.008, 2.0];
/// At how many moments of each clip an arm is tried against its shield.
const SHIELD_SAMPLES: usize = 8;

pub(super) fn findings(scene: &Scene, clips: &[Moment]) -> Vec<Finding> {
    let rest = scene.evaluate(Moment::default());
    let mut findings = stale_prop_files(scene);
    for prop in scene.prop_ids().filter(|&prop| scene.props[prop].carrier.is_none()) {
        if let Some(held) = HeldProp::new(scene, prop, &rest) {
            findings.extend(held.odd_size(&rest));
            findings.extend(held.not_held(&rest));
            findings.extend(held.through_shield(clips));
        }
        for frame in arrivals(scene, prop, clips).into_iter().map(|moment| scene.evaluate(moment)) {
            let held = HeldProp::new(scene, prop, &frame).filter(|_| frame.props[prop].shown);
            findings.extend(held.and_then(|held| held.not_held(&frame)));
        }
    }
    findings
}

/// A prop file that could follow its model into a new export is not at fault.
fn stale_prop_files(scene: &Scene) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (name, described) in &scene.outfit.fitted {
        let Some(mismatch) = described.mismatch.filter(|&mismatch| mismatch != Mismatch::Followed) else { continue };
        let severity = if mismatch.is_grave() { Severity::Error } else { Severity::Warning };
        let message = mismatch.message(name, &scene.document.props[name]);
        findings.push(Finding { severity, ..found(Rule::StalePropFile, name, message) });
    }
    findings
}

/// For each of a prop's moves, the first moment of these clips at which it is complete.
fn arrivals(scene: &Scene, prop: PropId, clips: &[Moment]) -> Vec<Moment> {
    let mut by_entry = BTreeMap::new();
    for moment in clips {
        for change in scene.props[prop].moves.of(moment.clip_id()) {
            let arrival = moment.mirrored(false).at((change.time + change.blend).max(0.0));
            by_entry.entry(change.entry).or_insert(arrival);
        }
    }
    // A move without an entry goes back to the prop's own socket.
    by_entry.remove(&None);
    by_entry.into_values().collect()
}

struct HeldProp<'a> {
    scene: &'a Scene,
    id: PropId,
    name: &'a str,
    shape: PropShape,
    hand: Option<&'a Hand>,
}

impl<'a> HeldProp<'a> {
    /// `None` for a prop without triangles, and for one that is neither in a hand nor said to be of some kind.
    fn new(scene: &'a Scene, id: PropId, frame: &Frame) -> Option<Self> {
        let prop = &scene.props[id];
        let hand = scene.anatomy().hand_of(scene.asset(), scene.sockets[frame.props[id].socket].bone);
        let kind = scene.written(id).kind;
        let shape = match scene.outfit.fitted.get(&prop.name) {
            Some(described) => described.shape.clone(),
            None if hand.is_none() && kind.is_none() => return None,
            None => prop.geometry.readings().ok()?.best(kind),
        };
        Some(Self { scene, id, name: &prop.name, shape, hand })
    }

    fn is_understood(&self) -> bool {
        self.shape.doubt.is_none() && self.shape.kind.is_familiar()
    }

    fn scale(&self, frame: &Frame) -> f32 {
        frame.props[self.id].world.matrix3.determinant().abs().cbrt()
    }

    fn odd_size(&self, rest: &Frame) -> Option<Finding> {
        let fitter = self.scene.fitter();
        let metres = self.shape.length * self.scale(rest);
        let height = self.scene.anatomy().height * fitter.metres;
        let believable = fitter.sizing(self.hand.map_or(Side::Right, |hand| hand.side)).believable(self.shape.kind);
        let (noun, [least, most]) = match self.is_understood() {
            true => {
                (self.shape.kind.noun(), [believable.start() / SIZE_LEEWAY.powi(2), believable.end() * SIZE_LEEWAY])
            }
            false => ("a prop", ANY_SIZE.map(|share| share * height)),
        };
        if (least..=most).contains(&metres) || height <= 0.0 {
            return None;
        }
        let message = format!(
            "`{}` is {} long, which is too {} for {noun} on a character of {}; `rigscope fit` sizes it",
            self.name,
            length(metres),
            if metres > most { "large" } else { "small" },
            length(height),
        );
        let place = rest.sockets[rest.props[self.id].socket].world.translation.into();
        Some(Finding { metres: Some(metres), ..found(Rule::OddSize, self.name, message) }.at(
            self.scene,
            rest.moment,
            place,
        ))
    }

    /// From the fist's axes to the prop's, in a frame that is not mirrored.
    fn prop_from_fist(&self, fist: &Fist, frame: &Frame) -> Option<Affine3A> {
        let standing = inverse(self.scene.anatomy().world.nodes[fist.bone])?;
        Some(inverse(frame.props[self.id].world)? * frame.nodes()[fist.bone] * standing * fist.frame)
    }

    fn not_held(&self, frame: &Frame) -> Option<Finding> {
        let fitter = self.scene.fitter();
        let fist = fitter.fist(self.hand?.side)?;
        let palm = fist.palm * fitter.metres;
        let prop_from_fist = self.prop_from_fist(&fist, frame)?;
        let in_prop = Vec3::from(prop_from_fist.translation);
        let surface = frame.prop_poses[self.id].surface();
        let gap = if surface.encloses(in_prop) { 0.0 } else { surface.distance(in_prop) * self.scale(frame) };
        let off_handle = self.handles().iter().map(|handle| handle.distance(in_prop)).fold(f32::MAX, f32::min);
        let off_handle = (off_handle - self.shape.girth / 2.0) * self.scale(frame);
        let is_touching = |&point: &Vec3| {
            surface.distance(prop_from_fist.transform_point3(point)) * self.scale(frame) < ON_THE_SKIN * palm
        };
        // The knuckles or the back of a thick hand may keep a shield far from its middle.
        let is_on_the_knuckles = gap < ON_THE_KNUCKLES * fist.extent(Vec3::Z) * fitter.metres;
        let lies_on_the_hand = || self.shape.is_shield() && (is_on_the_knuckles || fist.skin.iter().any(is_touching));
        let (metres, fault) = if gap > FLOATING * palm && !lies_on_the_hand() {
            (gap, format!("floats {} from the hand", length(gap)))
        } else if self.is_understood() && !self.shape.is_shield() && off_handle > OFF_HANDLE * palm {
            let part = if self.shape.kind.hold() == Hold::Hilt { "by its blade, " } else { "" };
            (off_handle, format!("is held {part}{} from its handle", length(off_handle)))
        } else {
            return None;
        };
        let remedy = match frame.moment.clip {
            Some(_) => "give its move a `pivot` and a `rotation`",
            None => "`rigscope fit` puts it in the hand",
        };
        let message = format!("`{}` {fault}; {remedy}", self.name);
        Some(Finding { metres: Some(metres), ..found(Rule::NotHeld, self.name, message) }.at(
            self.scene,
            frame.moment,
            frame.props[self.id].world.transform_point3(in_prop),
        ))
    }

    /// Everywhere that a hand could fairly be.
    fn handles(&self) -> Vec<Stretch> {
        let shape = &self.shape;
        let mut handles = vec![shape.handle, Stretch::around(shape.grip, Vec3::ZERO)];
        handles.extend(shape.second_hand);
        if shape.kind.hold() == Hold::Shaft {
            let butt = shape.grip - shape.thumb * 0.5 * shape.length;
            handles.extend([butt, shape.base.unwrap_or(shape.grip)].map(|end| Stretch { low: shape.grip, high: end }));
        }
        handles
    }

    /// The fingers or the forearm that stand out furthest before a shield's face.
    fn through_shield(&self, clips: &[Moment]) -> Option<Finding> {
        let scene = self.scene;
        let hand = self.hand.filter(|_| self.shape.is_shield())?;
        let threshold = 0.1 * scene.fitter().fist(hand.side)?.palm * scene.fitter().metres;
        let mut moments = vec![Moment::default()];
        for &moment in clips.iter().filter(|moment| !moment.mirror) {
            let duration = moment.clip_id().map_or(0.0, |clip| scene.clips[clip].duration);
            moments.extend((0..SHIELD_SAMPLES).map(|step| moment.at(duration * step as f64 / SHIELD_SAMPLES as f64)));
        }
        let mut frame = Frame::default();
        let mut worst: Option<Finding> = None;
        for moment in moments {
            scene.evaluate_into(moment, &mut frame);
            if !frame.props[self.id].shown || frame.props[self.id].socket != scene.props[self.id].socket {
                continue;
            }
            for (part, points) in self.arm_points(hand, &frame).into_iter().chain(self.other_hand(hand, &frame)) {
                let Some((place, depth)) = self.furthest_through(&frame, &points) else { continue };
                let metres = depth * self.scale(&frame);
                if metres > worst.as_ref().and_then(|worst| worst.metres).map_or(threshold, |known| 1.01 * known) {
                    let message = format!("the {part} goes {} through the face of `{}`", length(metres), self.name);
                    let finding = Finding { metres: Some(metres), ..found(Rule::PropClipping, self.name, message) };
                    worst = Some(finding.at(scene, moment, place));
                }
            }
        }
        worst
    }

    /// Points of the hand's skin, and of the forearm's centre line.
    fn arm_points(&self, hand: &Hand, frame: &Frame) -> [(&'static str, Vec<Vec3>); 2] {
        const MOST_PER_BONE: usize = 24;
        let anatomy = self.scene.anatomy();
        let fingers = hand.fingers.iter().flat_map(|finger| &finger.joints).copied();
        let skin = |bone: NodeId| {
            let moved = frame.nodes()[bone] * inverse(anatomy.world.nodes[bone]).unwrap_or_default();
            let points = anatomy.skin_points(bone);
            points.iter().step_by(points.len() / MOST_PER_BONE + 1).map(move |&point| moved.transform_point3(point))
        };
        let elbow = anatomy.arm(hand.side).and_then(|arm| arm.lower).map(|elbow| frame.world.position(elbow));
        let wrist = frame.world.position(hand.wrist.unwrap_or(hand.bone));
        let forearm =
            elbow.into_iter().flat_map(|elbow| [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| wrist.lerp(elbow, share)));
        [
            ("hand", fingers.chain(hand.wrist.map(|_| hand.bone)).flat_map(skin).collect()),
            ("forearm", forearm.collect()),
        ]
    }

    /// The points of the other hand's skin that its arm reaches through the prop. Any other may just lie before it.
    fn other_hand(&self, hand: &Hand, frame: &Frame) -> Option<(&'static str, Vec<Vec3>)> {
        let [(_, mut skin), (_, forearm)] = self.arm_points(self.scene.anatomy().hand(hand.side.other())?, frame);
        let [&wrist, &elbow] = [forearm.first()?, forearm.last()?];
        let prop_from_world = inverse(frame.props[self.id].world)?;
        let surface = frame.prop_poses[self.id].surface();
        let is_cut_off = |high: Vec3| surface.is_crossed_by(Stretch { low: wrist, high }.transformed(prop_from_world));
        if !is_cut_off(elbow) {
            skin.retain(|&point| is_cut_off(point));
        }
        Some(("other hand", skin))
    }

    /// The point that is furthest before the face, and by how much in the prop's units.
    fn furthest_through(&self, frame: &Frame, points: &[Vec3]) -> Option<(Vec3, f32)> {
        let prop_from_world = inverse(frame.props[self.id].world)?;
        let surface = frame.prop_poses[self.id].surface();
        let depth = |&point: &Vec3| {
            let origin = prop_from_world.transform_point3(point);
            let is_clear_ahead = surface.cast(Ray { origin, direction: self.shape.front }, 0.0).is_none();
            let behind = surface.cast(Ray { origin, direction: -self.shape.front }, 0.0).filter(|_| is_clear_ahead)?;
            Some((point, behind.distance))
        };
        points.iter().filter_map(depth).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
