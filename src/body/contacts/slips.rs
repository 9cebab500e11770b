//! How the skin of feet that touch the floor moves along it, on a body with any number of legs.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::asset::NodeId;
use crate::base::math::Bounds;
use crate::body::anatomy::{Role, Side};
use crate::body::character::Character;

/// In parts of the character's size: how near to the floor a point touches it.
const CONTACT: f32 = 0.005;
/// In parts of the size: a foot that is higher than this at rest does not stand on the floor.
const HIGHEST_SOLE: f32 = 0.06;

/// Points of a character at rest.
pub(crate) struct RestingSkin<'a> {
    /// For each point, the bone that it follows most.
    pub bones: &'a [NodeId],
    pub points: &'a [Vec3],
    pub floor: f32,
    pub size: f32,
    /// Whether the points are joints, for want of a mesh.
    pub is_bare: bool,
}

/// Which of those points are of each foot.
pub(crate) struct Feet {
    all: BTreeMap<NodeId, Vec<usize>>,
    /// The height below which a point of a foot touches the floor.
    touching: f32,
}

/// How a foot that touches the floor has moved along it since the last frame.
#[derive(Clone, Copy)]
pub(crate) struct Slip {
    pub by: Vec3,
    pub to: Vec3,
}

impl Feet {
    pub fn new(character: &Character, skin: RestingSkin) -> Self {
        let anatomy = character.anatomy();
        let asset = character.asset();
        let mut by_bone = BTreeMap::<NodeId, Vec<usize>>::new();
        for (point, &bone) in skin.bones.iter().enumerate() {
            by_bone.entry(bone).or_default().push(point);
        }
        let lowest = |points: &[usize]| Bounds::of(points.iter().map(|&point| skin.points[point])).min.y;
        let mut all = BTreeMap::<NodeId, Vec<usize>>::new();
        // A humanoid's feet count even if its rest pose is a leap.
        let ankles = Side::BOTH.map(|side| anatomy.bone(Role::Foot(side)).filter(|_| !skin.is_bare));
        for (&bone, points) in &by_bone {
            let is_low = lowest(points) < skin.floor + HIGHEST_SOLE * skin.size;
            let is_below_ankle = ankles.iter().flatten().any(|&ankle| asset.is_within(bone, ankle));
            if let Some(foot) = anatomy.foot_of(asset, bone).filter(|_| is_low || is_below_ankle) {
                all.entry(foot).or_default().extend(points);
            }
        }
        // Bare bones have no soles, so they touch as low as the lowest of them is at rest.
        let bare = all.values().map(|points| lowest(points)).reduce(f32::min).filter(|_| skin.is_bare);
        Self { all, touching: bare.unwrap_or(skin.floor).max(skin.floor) + CONTACT * skin.size }
    }

    pub fn bones(&self) -> impl Iterator<Item = NodeId> {
        self.all.keys().copied()
    }

    /// For each foot, the middle of its posed points.
    pub fn middles(&self, points: &[Vec3]) -> Vec<Vec3> {
        let middle = |foot: &Vec<usize>| foot.iter().map(|&point| points[point]).sum::<Vec3>() / foot.len() as f32;
        self.all.values().map(middle).collect()
    }

    /// For each foot that touches in two frames, how it slips on a floor that has moved by `scroll` between them.
    pub fn slips(&self, before: &[Vec3], now: &[Vec3], scroll: Vec3) -> Vec<Option<Slip>> {
        let touches = |&&point: &&usize| before.get(point).is_some_and(|last| now[point].y.max(last.y) < self.touching);
        let slip = |&point: &usize| Slip { by: (now[point] - before[point] - scroll).with_y(0.0), to: now[point] };
        // A foot that rolls or pivots has one point that stays, so the slowest point of contact speaks for it.
        let slowest = |foot: &Vec<usize>| {
            foot.iter().filter(touches).map(slip).min_by(|a, b| a.by.length().total_cmp(&b.by.length()))
        };
        self.all.values().map(slowest).collect()
    }
}
