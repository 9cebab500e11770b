//! How deep a prop is in the body.

use glam::{Affine3A, Vec3};

use super::point_cloud::{Part, PointCloud};
use crate::asset::NodeId;
use crate::base::math::{Bounds, Ray, inverse};
use crate::base::spatial::{self, Penetration, Surface, Triangle};
use crate::props::shape::Hold::{Gun, Shield};
use crate::scene::{Frame, PropId, Scene, SocketId};

/// A second hand this near to the prop's socket, in parts of the character's size, is taken to hold it too,
/// unless it is a shield.
const HOLDING_REACH: f32 = 0.2;
/// Around a hand that holds, out to this part of the character's size, lie hilts and straps, which are hard to see.
const HILT_REACH: f32 = 0.16;
/// How many times the threshold a prop may sink in there.
const HILT_LENIENCE: f32 = 3.0;
/// How many points of a prop tell whether it is buried, and how many of them may stick out.
const PROBES: usize = 12;
const MOST_OUTSIDE: usize = 3;
/// What encloses a prop from farther away than this part of the character's size is scenery.
const DEEPEST_BURIAL: f32 = 0.3;

/// How a prop is held in one frame.
pub(crate) struct Hold<'a> {
    world_from_prop: Affine3A,
    /// The parts that the prop should stay out of: all but those of the hands that hold it.
    avoided: Vec<&'a Part>,
    /// Where a hand holds it, if one does.
    grip: Option<Vec3>,
    /// The bone above that hand. A shield lies along it, so it counts as near the hand too.
    forearm: Option<NodeId>,
    /// The character's.
    size: f32,
}

impl<'a> Hold<'a> {
    pub fn new(scene: &Scene, body: &'a PointCloud, frame: &Frame, prop: PropId) -> Self {
        let asset = scene.asset();
        let wrists = || scene.anatomy().hands.iter().filter_map(|hand| hand.wrist);
        let hand_of = |bone: NodeId| {
            wrists().find(|&wrist| asset.is_within(bone, wrist)).or_else(|| holding_limb(scene, body, bone))
        };
        let holder = |socket: SocketId| hand_of(frame.sockets[socket].bone);
        let main = holder(frame.props[prop].socket);
        // A hand that is taking hold or letting go brushes the prop too.
        let off_hand = scene.off_hand_at(prop, frame.moment).map(|(off_hand, _)| off_hand);
        let off_hand = off_hand.filter(|off_hand| off_hand.is_baked || frame.props[prop].off_hand.is_some());
        let mut holding: Vec<NodeId> = main.into_iter().chain(off_hand.and_then(|off| holder(off.socket))).collect();
        let grip = Vec3::from(frame.sockets[frame.props[prop].socket].world.translation);
        let is_near = |&bone: &NodeId| frame.world.position(bone).distance(grip) < HOLDING_REACH * body.size;
        let hold = scene.written(prop).kind.map(|kind| kind.hold());
        holding.extend(wrists().filter(|&wrist| hold != Some(Shield) && asset.subtree(wrist).iter().any(is_near)));
        // So does one on its way to a string or a magazine.
        holding.extend(scene.hands_at_parts(prop, frame.moment).filter_map(hand_of));
        let forearm =
            main.filter(|&hand| wrists().any(|wrist| wrist == hand)).and_then(|hand| asset.nodes[hand].parent);
        // A stock or a shield's straps lie along the forearm, and so inside one that is stout.
        let arm = main.and_then(|hand| scene.anatomy().arms.iter().find(|arm| arm.end == Some(hand)));
        let lies_along = matches!(hold, Some(Gun | Shield));
        let elbow = arm.filter(|_| lies_along).and_then(|arm| arm.lower);
        holding.extend(elbow);
        // Some rigs hang fingers from the forearm, beside the wrist.
        let is_avoided = |part: &&Part| {
            !asset.lineage(part.bone).chain(scene.anatomy().carriers(asset, part.bone)).any(|it| holding.contains(&it))
        };
        Self {
            world_from_prop: frame.props[prop].world,
            avoided: body.parts.iter().filter(is_avoided).collect(),
            grip: main.map(|_| grip),
            forearm,
            size: body.size,
        }
    }

    pub fn avoided(&self) -> &[&'a Part] {
        &self.avoided
    }

    /// How many times the threshold the prop may sink into a part at some place.
    pub fn lenience(&self, part: &Part, place: Vec3) -> f32 {
        let is_near_grip = self.grip.is_some_and(|grip| place.distance(grip) < HILT_REACH * self.size);
        if is_near_grip || self.forearm == Some(part.bone) { HILT_LENIENCE } else { 1.0 }
    }
}

/// Without a hand, a forearm, a foot or the end of another limb holds a prop. A head, a chest or a thigh does not.
fn holding_limb(scene: &Scene, body: &PointCloud, bone: NodeId) -> Option<NodeId> {
    let asset = scene.asset();
    let anatomy = scene.anatomy();
    let carrier = asset.lineage(bone).find(|&above| body.carries[above])?;
    let holds = if let Some(leg) = anatomy.legs.iter().find(|leg| asset.is_within(carrier, leg.limb.upper)) {
        leg.limb.end.is_some_and(|foot| asset.is_within(carrier, foot))
    } else if let Some(arm) = anatomy.arms.iter().find(|arm| asset.is_within(carrier, arm.upper)) {
        asset.is_within(carrier, arm.lower.unwrap_or(arm.upper))
    } else {
        scene.mirror().partner(carrier) != Some(carrier)
    };
    holds.then_some(carrier)
}

pub(super) struct Contact<'a> {
    pub part: &'a Part,
    /// Exact where it is beyond the depth that was known, and else only a lower bound.
    pub depth: f32,
    pub place: Vec3,
    /// Whether the prop is inside the body, or nearly.
    pub is_buried: bool,
}

/// A prop's triangles in its model, as one frame poses them.
pub(super) struct Solid<'p> {
    pub surface: &'p Surface,
}

/// The body in one frame, in the space of a prop's model.
struct Surroundings<'a, 'b> {
    hold: &'b Hold<'a>,
    points: Vec<Vec3>,
    /// The box around each of the parts that the prop should stay out of.
    boxes: Vec<Bounds>,
    /// Metres for each unit of that space.
    scale: f32,
}

impl<'a, 'b> Surroundings<'a, 'b> {
    fn new(hold: &'b Hold<'a>, points: &[Vec3]) -> Option<Self> {
        let prop_from_world = inverse(hold.world_from_prop)?;
        let points: Vec<Vec3> = points.iter().map(|&point| prop_from_world.transform_point3(point)).collect();
        let around = |part: &&Part| {
            let mut bounds = Bounds::EMPTY;
            for &corner in part.triangles.as_flattened() {
                bounds.min = bounds.min.min(points[corner as usize]);
                bounds.max = bounds.max.max(points[corner as usize]);
            }
            bounds
        };
        let boxes = hold.avoided.iter().map(around).collect();
        Some(Self { hold, points, boxes, scale: hold.world_from_prop.matrix3.determinant().abs().cbrt() })
    }

    /// The parts whose boxes touch a box.
    fn near(&self, other: Bounds) -> impl Iterator<Item = &'a Part> {
        let touches = move |own: &Bounds| own.min.cmple(other.max).all() && other.min.cmple(own.max).all();
        self.hold.avoided.iter().zip(&self.boxes).filter(move |(_, own)| touches(own)).map(|(&part, _)| part)
    }

    fn triangles(&self, part: &Part) -> impl Iterator<Item = Triangle> {
        part.triangles.iter().map(|triangle| triangle.map(|corner| self.points[corner as usize]))
    }

    fn encloses(&self, point: Vec3) -> bool {
        let reach = self.hold.size / self.scale;
        self.near(Bounds { min: point, max: point }).next().is_some()
            && spatial::is_inside(point, |ray| {
                let parts = self.near(Bounds::of([point, ray.at(reach)]));
                let triangles = parts.flat_map(|part| self.triangles(part));
                triangles.filter(move |&triangle| spatial::hit(ray, triangle).is_some())
            })
    }
}

impl Solid<'_> {
    /// Points of its surface, spread evenly along its length.
    fn probes(&self) -> impl Iterator<Item = Vec3> {
        let bounds = self.surface.bounds();
        let axis = bounds.size().max_position();
        (0..PROBES).filter_map(move |index| {
            let along = bounds.size()[axis] * ((index as f32 + 0.5) / PROBES as f32 - 0.5);
            Some(self.surface.nearest(bounds.centre() + Vec3::AXES[axis] * along, f32::INFINITY)?.point)
        })
    }

    /// The part that the prop is deepest in, if that is over `least`. Depths up to `known` are not measured.
    pub fn contact<'a>(&self, hold: &Hold<'a>, points: &[Vec3], least: f32, known: f32) -> Option<Contact<'a>> {
        let around = Surroundings::new(hold, points)?;
        self.crossing(&around, least, known).or_else(|| self.burial(&around).filter(|contact| contact.depth > least))
    }

    /// The part whose surface the prop crosses most deeply.
    fn crossing<'a>(&self, around: &Surroundings<'a, '_>, least: f32, known: f32) -> Option<Contact<'a>> {
        let Surroundings { hold, scale, .. } = *around;
        let mut deepest = None::<Contact>;
        for part in around.near(self.surface.bounds()) {
            let Some(crossing) = around.triangles(part).find_map(|triangle| self.surface.crossing(triangle)) else {
                continue;
            };
            let place = hold.world_from_prop.transform_point3(crossing);
            let least = least * hold.lenience(part, place);
            let mut penetration = Penetration::new(self.surface, around.triangles(part).collect());
            if penetration.clears(least / scale) {
                continue;
            }
            let contact = |depth| Contact { part, depth, place, is_buried: false };
            let to_beat = deepest.get_or_insert(contact(least)).depth.max(least).max(known);
            if !penetration.clears(to_beat / scale) {
                deepest = Some(contact(penetration.depth_beyond(to_beat / scale) * scale));
            }
        }
        deepest
    }

    /// A prop that is swallowed crosses nothing, or only so little that it could be pushed clear inwards.
    /// Its middle alone does not tell, because a ring or a hat has the body there.
    fn burial<'a>(&self, around: &Surroundings<'a, '_>) -> Option<Contact<'a>> {
        let mut outside = self.probes().filter(|&probe| !around.encloses(probe));
        if self.surface.triangles().is_empty() || outside.nth(MOST_OUTSIDE).is_some() {
            return None;
        }
        // The way out is past the last surface, since a head has eyes and a neck inside it.
        let bounds = self.surface.bounds();
        let origin = bounds.centre();
        let way_out = |direction: Vec3| {
            let ray = Ray { origin, direction };
            let last = |&part: &&'a Part| {
                let hits = around.triangles(part).filter_map(|triangle| spatial::hit(ray, triangle));
                Some((hits.reduce(f32::max)?, part))
            };
            around.hold.avoided.iter().filter_map(last).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let ways = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter_map(way_out);
        let (distance, part) = ways.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let depth = (distance + 0.5 * bounds.size().min_element()) * around.scale;
        let place = around.hold.world_from_prop.transform_point3(origin);
        (distance * around.scale < DEEPEST_BURIAL * around.hold.size).then_some(Contact {
            part,
            depth,
            place,
            is_buried: true,
        })
    }
}
