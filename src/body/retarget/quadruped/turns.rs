//! How each bone of the character turns, before the body is placed and the legs reach for the floor.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::build::Build;
use crate::asset::NodeId;
use crate::base::math::arc;
use crate::body::posture::Posture;

/// The share of a bend that is left in a back whose legs all hang from one bone.
const STIFF_BEND: f32 = 0.3;
/// The share of the way from its base to the floor that a tail has room to sink by.
const LOWEST_TAIL: f32 = 0.8;

/// A place between two bones of the source.
#[derive(Clone, Copy, Debug)]
struct Between {
    bones: [NodeId; 2],
    share: f32,
}

impl Between {
    fn at(bone: NodeId) -> Self {
        Self { bones: [bone; 2], share: 0.0 }
    }

    /// `stations` are bones with their places along something, in rising order. Past their ends, the ends hold.
    fn among(stations: &[(NodeId, f32)], place: f32) -> Option<Self> {
        let above = stations.partition_point(|&(_, other)| other < place).min(stations.len().checked_sub(1)?);
        let [(first, from), (second, to)] = [stations[above.saturating_sub(1)], stations[above]];
        let share = if to > from { ((place - from) / (to - from)).clamp(0.0, 1.0) } else { 1.0 };
        Some(Self { bones: [first, second], share })
    }

    fn turn(self, source: &Posture) -> Quat {
        source.turns[self.bones[0]].slerp(source.turns[self.bones[1]], self.share)
    }
}

#[derive(Clone, Copy, Debug)]
enum Drive {
    /// It goes with its leader.
    Carried,
    Copies(Between),
    /// A bone of a stiff back stays near the bearing of the whole trunk.
    Yields(Between),
    /// It turns against its leader as the source's bone does against `base`.
    Follows {
        bone: NodeId,
        base: NodeId,
    },
    /// It swings against the rump as a stretch of the source's tail does. Each has its direction as it stands.
    Wags {
        stretch: Between,
        direction: Vec3,
        own_direction: Vec3,
    },
}

#[derive(Debug)]
pub(super) struct Turns {
    /// By node.
    drives: Vec<Drive>,
    /// The bones that the source's tail and the character's hang from.
    rumps: Option<[NodeId; 2]>,
    /// The most of a droop of the source's tail that the character's takes, which may have less room above the floor.
    droop: f32,
}

impl Turns {
    /// Each bone copies its partner.
    pub fn of_kin(partners: &[Option<NodeId>], target: &Build) -> Self {
        let mut drives = vec![Drive::Carried; partners.len()];
        for node in target.led_by(target.backbone.spine[0].bone) {
            drives[node] = partners[node].map_or(Drive::Carried, |bone| Drive::Copies(Between::at(bone)));
        }
        Self { drives, rumps: None, droop: 1.0 }
    }

    /// Each bone takes the turn at the same place along the source's spine, neck or tail.
    pub fn new(source: &Build, target: &Build) -> Self {
        let rump = |build: &Build| build.leaders[*build.backbone.tail.first()?];
        let rumps = rump(source).zip(rump(target)).map(<[NodeId; 2]>::from);
        let droop = (room_under_tail(target) / room_under_tail(source).max(f32::MIN_POSITIVE)).min(1.0);
        let mut turns = Self { drives: vec![Drive::Carried; target.leaders.len()], rumps, droop };
        turns.spine(source, target);
        turns.neck(source, target);
        turns.tail(source, target);
        for (from, to) in source.legs.iter().zip(&target.legs) {
            if let Some(foot) = to.bones.foot {
                turns.drives[foot] = Drive::Copies(Between::at(from.last()));
            }
            for (place, &toe) in to.bones.toes.iter().enumerate() {
                let partner = from.bones.toes.get(place).or(from.bones.toes.last());
                turns.drives[toe] = partner.map_or(Drive::Carried, |&bone| Drive::Copies(Between::at(bone)));
            }
        }
        let (from, to) = (&source.backbone, &target.backbone);
        let ears = from.ears.iter().zip(&to.ears).flat_map(|(from, to)| from.iter().copied().zip(to.iter().copied()));
        for (bone, node) in ears.chain(from.jaw.zip(to.jaw)) {
            turns.drives[node] = source.leaders[bone].map_or(Drive::Carried, |base| Drive::Follows { bone, base });
        }
        turns
    }

    fn spine(&mut self, source: &Build, target: &Build) {
        let mut stations: Vec<(NodeId, f32)> =
            source.backbone.spine.iter().map(|vertebra| (vertebra.bone, vertebra.along)).collect();
        stations.sort_by(|a, b| a.1.total_cmp(&b.1));
        for vertebra in &target.backbone.spine {
            let drive = if target.is_stiff() { Drive::Yields } else { Drive::Copies };
            self.drives[vertebra.bone] = Between::among(&stations, vertebra.along).map_or(Drive::Carried, drive);
        }
    }

    /// From the chest, which is at 0, to the head, which is at 1.
    fn neck(&mut self, source: &Build, target: &Build) {
        let places = |build: &Build| {
            let neck = &build.backbone.neck;
            let mut places = middles(build, neck);
            if let Some(head) = places.last_mut() {
                *head = 1.0;
            }
            neck.iter().copied().zip(places).collect::<Vec<_>>()
        };
        let chest = source.backbone.neck.first().and_then(|&first| source.leaders[first]);
        let stations: Vec<(NodeId, f32)> = chest.map(|chest| (chest, 0.0)).into_iter().chain(places(source)).collect();
        for (bone, place) in places(target) {
            self.drives[bone] = Between::among(&stations, place).map_or(Drive::Carried, Drive::Copies);
        }
    }

    fn tail(&mut self, source: &Build, target: &Build) {
        let (from, to) = (&source.backbone.tail, &target.backbone.tail);
        let stations: Vec<(NodeId, f32)> = from.iter().copied().zip(middles(source, from)).collect();
        for (place, share) in middles(target, to).into_iter().enumerate() {
            let Some(stretch) = Between::among(&stations, share) else { return };
            let nearest = from.iter().position(|&bone| bone == stretch.bones[usize::from(stretch.share > 0.5)]);
            let direction = direction_in(source, from, nearest.unwrap_or(0));
            self.drives[to[place]] = Drive::Wags { stretch, direction, own_direction: direction_in(target, to, place) };
        }
    }

    /// The character with these turns. Its body is still where it stands. `bearing` is that of the source's trunk.
    pub fn pose(&self, target: &Build, source: &Posture, bearing: Quat) -> Posture {
        let mut posture =
            Posture { turns: vec![Quat::IDENTITY; self.drives.len()], places: target.body.places.clone() };
        for &node in &target.order {
            let carried = target.leaders[node].map_or(Quat::IDENTITY, |leader| posture.turns[leader]);
            posture.turns[node] = match (self.drives[node], self.rumps) {
                (Drive::Copies(place), _) => place.turn(source),
                (Drive::Yields(place), _) => bearing.slerp(place.turn(source), STIFF_BEND),
                (Drive::Follows { bone, base }, _) => carried * source.turns[base].conjugate() * source.turns[bone],
                (Drive::Wags { stretch, direction, own_direction }, Some([rump, own_rump])) => {
                    let swung = source.turns[rump].conjugate() * stretch.turn(source) * direction;
                    posture.turns[own_rump] * wag(direction, swung, own_direction, self.droop)
                }
                _ => carried,
            };
            target.attach(&mut posture, node);
        }
        posture
    }
}

/// The turn of a tail that stands along `own`, where another goes from `standing` to `swung`. It swings as far to the
/// side. It rises or sinks by no greater a share of the room that it has, so one that hangs stays out of the body.
fn wag(standing: Vec3, swung: Vec3, own: Vec3, droop: f32) -> Quat {
    let elevation = |direction: Vec3| direction.y.atan2(-direction.z);
    let sideways = swung.x.clamp(-1.0, 1.0).asin() - standing.x.clamp(-1.0, 1.0).asin();
    // A tail that points to the side has no elevation.
    let rise = arc(standing.with_x(0.0), swung.with_x(0.0)).to_scaled_axis().x * (1.0 - swung.x * swung.x);
    let room = |direction: Vec3| (FRAC_PI_2 - elevation(direction) * rise.signum()).max(0.0);
    let share = room(own) / room(standing).max(rise.abs()).max(f32::MIN_POSITIVE);
    let rise = rise * share.min(if rise < 0.0 { droop } else { 1.0 });
    Quat::from_rotation_x(rise) * Quat::from_scaled_axis(own.cross(Vec3::X).normalize_or_zero() * sideways)
}

/// The angle by which a tail can sink as one piece, until it hangs or comes near the floor.
fn room_under_tail(build: &Build) -> f32 {
    let tail = &build.backbone.tail;
    let [base, .., last] = tail[..] else { return FRAC_PI_2 };
    let base = build.body.places[base];
    // The last bone is taken to be as long as the others.
    let whole = (build.body.places[last] - base) * tail.len() as f32 / (tail.len() - 1) as f32;
    let lowest = -(LOWEST_TAIL * base.y / whole.length()).clamp(0.0, 1.0).asin();
    (whole.y.atan2(-whole.z) - lowest).max(0.0)
}

/// The way that a bone of a chain points. The last goes on as the one before it.
fn direction_in(build: &Build, chain: &[NodeId], place: usize) -> Vec3 {
    let places = &build.body.places;
    let step = |from: NodeId, to: NodeId| (places[to] - places[from]).try_normalize();
    let next = chain.get(place + 1).or(build.body.asset().children[chain[place]].first());
    let before = || step(chain[place.checked_sub(1)?], chain[place]);
    next.and_then(|&next| step(chain[place], next)).or_else(before).unwrap_or(Vec3::NEG_Z)
}

/// How far along a chain the middle of each bone lies, from 0 to 1. The last is taken to be as long as the others.
fn middles(build: &Build, chain: &[NodeId]) -> Vec<f32> {
    let places = &build.body.places;
    let mut lengths: Vec<f32> = chain.windows(2).map(|pair| places[pair[0]].distance(places[pair[1]])).collect();
    let usual = lengths.iter().sum::<f32>() / lengths.len() as f32;
    lengths.push(if usual.is_normal() { usual } else { 1.0 });
    let whole: f32 = lengths.iter().sum();
    let mut start = 0.0;
    let mut middles = Vec::new();
    for length in &lengths[..chain.len()] {
        middles.push((start + length / 2.0) / whole);
        start += length;
    }
    middles
}
