//! What moved between a reference's pose and today's, told from the top of the hierarchy down.

use std::collections::HashSet;

use glam::{DQuat, DVec3};
use indexmap::IndexMap;

use super::cause::{Cause, PartKind};
use super::entry::Limits;
use super::pose::{Eye, Place, Pose, part_name, recorded_parts};
use crate::asset::{Asset, NodeId};
use crate::base::diagnostic::counted;
use crate::scene::{Frame, Moment, PropId, Scene, SocketId};

/// How much of a coordinate single precision may lose down a chain of bones.
const FLOAT_NOISE: f64 = 4e-6;
pub(super) const MORPH_SLACK: f64 = 0.002;
const TIME_SLACK: f64 = 1e-4;
/// The shifts along the clip, in frames, that are tried as the explanation of a changed pose.
const SHIFTS: [i32; 8] = [1, -1, 2, -2, 3, -3, 4, -4];
/// Turns and stretches are weighed against moves by what they do to a limb that is this many millimetres long.
const LIMB: f64 = 300.0;

/// How far anything may move or turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct PoseLimits {
    millimetres: f64,
    degrees: f64,
}

impl PoseLimits {
    pub fn of(given: Limits) -> Self {
        Self { millimetres: given.millimetres.unwrap_or(0.5), degrees: given.degrees.unwrap_or(0.1) }
    }
}

/// The parts of a change that are over the limits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Change {
    millimetres: Option<f64>,
    degrees: Option<f64>,
    ratio: Option<f64>,
}

impl Change {
    /// Each pair is the old value and then the new. Positions are in millimetres.
    pub fn between(positions: [DVec3; 2], rotations: [DQuat; 2], scales: [DVec3; 2], limits: PoseLimits) -> Self {
        let distance = positions[0].distance(positions[1]);
        let noise = FLOAT_NOISE * positions[0].length() + 1e-9;
        let turn = rotations[0].conjugate() * rotations[1];
        let angle = 2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees();
        let ratios = (scales[1] / scales[0]).to_array().into_iter().filter(|ratio| !ratio.is_nan());
        let ratio = ratios.max_by(|a, b| (a - 1.0).abs().total_cmp(&(b - 1.0).abs()));
        Self {
            millimetres: (distance > limits.millimetres + noise).then_some(distance),
            degrees: (angle > limits.degrees + 1e-9).then_some(angle),
            // A stretch is allowed where it moves a point no farther than the allowed turn does.
            ratio: ratio.filter(|ratio| (ratio - 1.0).abs() > limits.degrees.to_radians()),
        }
    }

    fn in_world(places: [Place; 2], limits: PoseLimits) -> Self {
        let rotations = places.map(|place| place.rotation());
        Self::between(places.map(|place| place.position), rotations, places.map(|place| place.scale), limits)
    }

    /// The change of a part's offset from what carries it.
    fn on_carrier(places: [Place; 2], carriers: [Place; 2], limits: PoseLimits) -> Self {
        let to_carrier = carriers.map(|carrier| carrier.rotation().conjugate());
        let positions = [0, 1].map(|side| to_carrier[side] * (places[side].position - carriers[side].position));
        let rotations = [0, 1].map(|side| to_carrier[side] * places[side].rotation());
        let millimetres = limits.millimetres + FLOAT_NOISE * places[0].position.length();
        Self::between(positions, rotations, places.map(|place| place.scale), PoseLimits { millimetres, ..limits })
    }

    pub fn is_some(self) -> bool {
        self != Self::default()
    }

    /// In millimetres, to rank changes by.
    pub fn size(self) -> f64 {
        let stretch = self.ratio.map_or(0.0, |ratio| (ratio - 1.0).abs().min(10.0));
        self.millimetres.unwrap_or(0.0) + LIMB * (self.degrees.unwrap_or(0.0).to_radians() + stretch)
    }

    pub fn describe(self) -> String {
        let scaled = |ratio: f64| match ratio.is_finite() {
            true => format!("was scaled by {}", (ratio * 1000.0).round() / 1000.0),
            false => "grew from nothing".to_owned(),
        };
        let parts = [
            self.millimetres.map(|distance| format!("moved {} mm", amount(distance))),
            self.degrees.map(|angle| format!("turned {}°", amount(angle))),
            self.ratio.map(scaled),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" and ")
    }
}

/// Two significant digits, or a whole number.
fn amount(number: f64) -> f64 {
    let unit = 10_f64.powf((1.0 - number.log10().floor()).clamp(0.0, 6.0));
    (number * unit).round() / unit
}

pub(super) fn node_kind(asset: &Asset, node: NodeId) -> PartKind {
    let own = &asset.nodes[node];
    match own.mesh {
        _ if own.joint || !asset.nodes.iter().any(|node| node.joint) => PartKind::Bone,
        Some(_) => PartKind::Mesh,
        None => PartKind::Node,
    }
}

/// The bones of the arm that holds on to a prop with the off hand, if one does.
pub(super) fn off_arm(scene: &Scene, moment: Moment, prop: PropId) -> &[NodeId] {
    let Some(off_hand) = &scene.props[prop].off_hand else { return &[] };
    let shoulder = off_hand.chain[0];
    scene.asset().subtree(scene.mirror().partner(shoulder).filter(|_| moment.mirror).unwrap_or(shoulder))
}

/// Anything that has a place in a pose.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Node(NodeId),
    Socket(SocketId),
    Prop(PropId),
    /// By its place among the prop's points.
    Point(PropId, usize),
    PropNode(PropId, NodeId),
}

/// A part that moved by itself.
struct Mover {
    change: Change,
    /// The prop, or else the bone, that it carried farthest, and how many millimetres.
    carried: Option<(Part, f64)>,
}

/// A reference's pose beside today's.
pub(super) struct Poses<'a> {
    pub scene: &'a Scene,
    /// Today's.
    pub frame: &'a Frame,
    pub old: &'a Pose,
    pub new: &'a Pose,
    pub limits: PoseLimits,
}

impl Poses<'_> {
    fn kind(&self, part: Part) -> PartKind {
        match part {
            Part::Node(node) => node_kind(self.scene.asset(), node),
            Part::Socket(_) => PartKind::Socket,
            Part::Prop(_) => PartKind::Prop,
            Part::Point(..) => PartKind::Point,
            Part::PropNode(..) => PartKind::Part,
        }
    }

    fn name(&self, part: Part) -> String {
        match part {
            Part::Node(node) => self.scene.asset().label(node).to_owned(),
            Part::Socket(socket) => self.scene.sockets[socket].name.clone(),
            Part::Prop(prop) => self.scene.props[prop].name.clone(),
            Part::Point(prop, point) => self.scene.props[prop].points[point].path.clone(),
            Part::PropNode(prop, node) => part_name(self.scene, prop, node),
        }
    }

    fn carrier(&self, part: Part) -> Option<Part> {
        match part {
            Part::Node(node) => self.scene.asset().nodes[node].parent.map(Part::Node),
            Part::Socket(socket) => Some(Part::Node(self.frame.sockets[socket].bone)),
            Part::Prop(prop) => Some(match self.scene.props[prop].carrier {
                Some(carrier) => Part::Point(carrier.prop, carrier.point),
                None => Part::Socket(self.scene.props[prop].socket),
            }),
            Part::Point(prop, point) => {
                let rider = self.scene.props[prop].points[point].rider;
                Some(rider.map_or(Part::Prop(prop), |rider| Part::PropNode(prop, rider.bone)))
            }
            Part::PropNode(prop, node) => {
                let parent = self.scene.props[prop].model.asset.nodes[node].parent;
                Some(parent.map_or(Part::Prop(prop), |parent| Part::PropNode(prop, parent)))
            }
        }
    }

    /// Where a part was and where it is, if both poses have it.
    fn places(&self, part: Part) -> Option<[Place; 2]> {
        let place = |pose: &Pose| {
            let places = match part {
                Part::Node(_) => &pose.bones,
                Part::Socket(_) => &pose.sockets,
                Part::Prop(_) => &pose.props,
                Part::Point(..) => &pose.points,
                Part::PropNode(..) => &pose.parts,
            };
            places.get(&self.name(part)).copied()
        };
        Some([place(self.old)?, place(self.new)?])
    }

    fn change(&self, part: Part) -> Change {
        let places = self.places(part).filter(|[old, new]| old != new);
        places.map(|places| Change::in_world(places, self.limits)).unwrap_or_default()
    }

    /// A socket's or a prop's own offset is news even on a bone that moved too.
    fn new_offset(&self, part: Part) -> Option<Change> {
        if let Part::Node(_) = part {
            return None;
        }
        let change = Change::on_carrier(self.places(part)?, self.places(self.carrier(part)?)?, self.limits);
        (change.millimetres.is_some() || change.degrees.is_some()).then_some(change)
    }

    /// The topmost things that moved.
    fn movers(&self) -> IndexMap<Part, Mover> {
        let scene = self.scene;
        let nodes = scene.asset().order.iter().copied().map(Part::Node);
        let with_points = |prop: PropId| {
            let points = (0..scene.props[prop].points.len()).map(move |point| Part::Point(prop, point));
            let nodes = recorded_parts(scene, prop).map(move |node| Part::PropNode(prop, node));
            [Part::Prop(prop)].into_iter().chain(nodes).chain(points)
        };
        let parts = nodes.chain(scene.socket_ids().map(Part::Socket)).chain(scene.prop_ids().flat_map(with_points));
        // For each part that moved or is carried by one that did, the topmost of those.
        let mut tops = IndexMap::<Part, Part>::new();
        let mut movers = IndexMap::<Part, Mover>::new();
        for part in parts {
            let change = self.change(part);
            let above = self.carrier(part).and_then(|carrier| tops.get(&carrier).copied());
            tops.extend(above.or(change.is_some().then_some(part)).map(|top| (part, top)));
            if !change.is_some() {
                continue;
            }
            let Some(above) = above else {
                movers.insert(part, Mover { change, carried: None });
                continue;
            };
            if let Some(change) = self.new_offset(part) {
                movers.insert(part, Mover { change, carried: None });
            } else if let Some(distance) = change.millimetres {
                let rank = |(part, distance): (Part, f64)| (matches!(part, Part::Prop(_)), distance);
                let carried = &mut movers[&above].carried;
                if carried.is_none_or(|other| rank((part, distance)) > rank(other)) {
                    *carried = Some((part, distance));
                }
            }
        }
        // An arm that only follows a prop that moved is not to blame.
        let is_pulling =
            |&prop: &PropId| self.frame.props[prop].off_hand.is_some() && self.change(Part::Prop(prop)).is_some();
        let arms = scene.prop_ids().filter(is_pulling).flat_map(|prop| off_arm(scene, self.frame.moment, prop));
        let mut followers: HashSet<Part> = arms.copied().map(Part::Node).collect();
        // Nor are the fingers and the socket that are fitted to it anew.
        let is_refitted = |&prop: &PropId| {
            movers.contains_key(&Part::Prop(prop)) && scene.outfit.fitted.contains_key(&scene.props[prop].name)
        };
        for prop in scene.prop_ids().filter(is_refitted) {
            let socket = scene.props[prop].socket;
            let anatomy = scene.anatomy();
            let hand = anatomy.hand_of(scene.asset(), self.frame.sockets[socket].bone);
            let fingers = hand.into_iter().flat_map(|hand| &hand.fingers).flat_map(|finger| &finger.joints);
            let collars =
                anatomy.arms.iter().filter_map(|arm| arm.girdle).filter(|_| self.frame.props[prop].off_hand.is_some());
            followers.extend(fingers.copied().chain(collars).map(Part::Node).chain([Part::Socket(socket)]));
        }
        if movers.keys().any(|part| !followers.contains(part)) {
            movers.retain(|part, _| !followers.contains(part));
        }
        movers
    }

    fn moves(&self) -> Vec<Cause> {
        let mut causes = Vec::new();
        for (part, Mover { change, carried }) in self.movers() {
            let mut what = change.describe();
            if let Some((carried, distance)) = carried
                && (matches!(carried, Part::Prop(_)) || amount(distance) > amount(change.millimetres.unwrap_or(0.0)))
            {
                what +=
                    &format!(", which moved {} `{}` {} mm", self.kind(carried), self.name(carried), amount(distance));
            }
            causes.push(Cause::of_part(self.kind(part), &self.name(part), &what));
        }
        let Self { old, new, .. } = self;
        for name in old.morphs.keys().chain(new.morphs.keys().filter(|name| !old.morphs.contains_key(*name))) {
            let [from, to] = [old, new].map(|pose| pose.morphs.get(name).copied().unwrap_or(0.0));
            if (from - to).abs() > MORPH_SLACK {
                causes.push(Cause::with_detail(format!("morph `{name}`"), &format!(" went from {from} to {to}")));
            }
        }
        if let (Some(old), Some(new)) = (old.eye, new.eye) {
            causes.extend(self.eye_changes(old, new));
        }
        causes
    }

    fn eye_changes(&self, old: Eye, new: Eye) -> Vec<Cause> {
        let mut changes = Vec::new();
        let change = Change::in_world([old.place, new.place], self.limits);
        if change.is_some() {
            changes.push(format!(" {}", change.describe()));
        }
        if (old.fov - new.fov).abs() > self.limits.degrees {
            changes.push(format!("'s `fov` went from {}° to {}°", old.fov, new.fov));
        }
        if (old.near - new.near).abs() > self.limits.millimetres {
            changes.push(format!("'s `near` went from {} mm to {} mm", old.near, new.near));
        }
        changes.iter().map(|change| Cause::with_detail("the first-person camera".to_owned(), change)).collect()
    }

    /// What only one of the poses has. `is_mesh` picks out the nodes that are told of as meshes instead.
    fn roll_call(&self, is_mesh: &dyn Fn(&str) -> bool) -> Vec<Cause> {
        let Self { old, new, .. } = self;
        let asset = self.scene.asset();
        let mut causes = Vec::new();
        for (kind, old, new) in [
            (PartKind::Prop, &old.props, &new.props),
            (PartKind::Point, &old.points, &new.points),
            (PartKind::Socket, &old.sockets, &new.sockets),
            (PartKind::Bone, &old.bones, &new.bones),
        ] {
            for (all, from, what) in [(old, new, "missing"), (new, old, "new")] {
                let is_holder = |name: &str| asset.find_node(name).is_ok_and(|node| asset.is_idle_holder(node));
                let is_absent = |name: &&String| {
                    !from.contains_key(*name) && (kind != PartKind::Bone || !(is_mesh(name) || is_holder(name)))
                };
                causes
                    .extend(all.keys().filter(is_absent).map(|name| Cause::new(format!("{kind} `{name}` is {what}"))));
            }
        }
        causes
    }

    /// How many frames early today's clip plays, if a shift explains the whole change.
    fn shift(&self) -> Option<i32> {
        let moment = self.frame.moment;
        let fps = self.scene.clips[moment.clip_id()?].fps;
        SHIFTS.into_iter().find(|&frames| {
            let frame = &self.scene.evaluate(moment.at((self.new.time - f64::from(frames) / fps).max(0.0)));
            let new = &Pose::of(self.scene, frame, None);
            Poses { frame, new, ..*self }.moves().is_empty()
        })
    }

    /// Why today's pose is not the reference's, the likeliest reason first. Empty if it is the same within the limits.
    pub fn causes(&self, is_mesh: &dyn Fn(&str) -> bool) -> Vec<Cause> {
        let Self { old, new, .. } = *self;
        if old == new {
            return Vec::new();
        }
        let moves = self.moves();
        let has_moved = !moves.is_empty();
        let title =
            |pose: &Pose| pose.clip.as_ref().map_or("the rest pose".to_owned(), |clip| format!("clip `{clip}`"));
        let reason = if old.clip != new.clip && has_moved {
            Some(format!("{} is shown instead of {}", title(new), title(old)))
        } else if old.mirror != new.mirror && has_moved {
            Some(format!("the pose is {} mirrored", if new.mirror { "now" } else { "no longer" }))
        } else if (old.time - new.time).abs() > TIME_SLACK {
            Some(format!("the time went from {:.3} s to {:.3} s", old.time, new.time))
        } else if has_moved && let Some(frames) = self.shift() {
            let way = if frames > 0 { "early" } else { "late" };
            Some(format!("{} plays {} {way}", title(new), counted(frames.unsigned_abs() as usize, "frame")))
        } else {
            None
        };
        reason.map(Cause::new).into_iter().chain(self.roll_call(is_mesh)).chain(moves).collect()
    }
}
