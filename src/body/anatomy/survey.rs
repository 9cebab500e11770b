//! A model measured as a figure: standing on y = 0, facing +Z, with its centre line at x = 0.

use glam::{Affine3A, Vec3};

use super::skin::VertexBones;
use crate::anim::Pose;
use crate::anim::compose::{World, model_world};
use crate::anim::mirror::sides::Side;
use crate::asset::{Asset, NodeId};
use crate::base::math::Bounds;

/// A pose is uneven if a bone is this share of the height above its partner.
const UNEVEN: f32 = 0.05;

pub(crate) struct Survey<'a> {
    pub asset: &'a Asset,
    pub standing: Pose,
    /// `standing` in the figure's space. Its root is the matrix from the model's space.
    pub world: World,
    pub is_bone: Vec<bool>,
    /// For each bone, the box around its vertices.
    pub skin_bounds: Vec<Bounds>,
    /// For each node, the box around the vertices at and below it, or around those bones if they have none.
    pub reach: Vec<Bounds>,
    pub height: f32,
    has_mesh: bool,
}

impl<'a> Survey<'a> {
    /// `facing` is a level direction in the model's space. `scale` takes the model's lengths to the figure's.
    pub fn new(asset: &'a Asset, vertex_bones: &VertexBones, standing: Pose, facing: Vec3, scale: f32) -> Self {
        let is_bone = vertex_bones.is_bone.clone();
        let mut world = model_world(asset, &standing);
        let turned = Affine3A::from_rotation_y(-facing.x.atan2(facing.z)) * Affine3A::from_scale(Vec3::splat(scale));
        let around = |points: Vec<Vec3>| Bounds::of(points.into_iter().map(|point| turned.transform_point3(point)));
        let mut skin_bounds: Vec<Bounds> =
            vertex_bones.points(asset, &standing, &world).into_iter().map(around).collect();

        let bones = asset.node_ids().filter(|&node| is_bone[node]);
        let places: Vec<Vec3> = bones.map(|node| turned.transform_point3(world.position(node))).collect();
        let meshes = skin_bounds.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let whole = if meshes.is_empty() { Bounds::of(places.iter().copied()) } else { meshes };
        // The bones say where the centre line is, since the meshes may include a weapon on one side.
        let centre_line = median(places.iter().map(|place| place.x));
        let floor = whole.centre().y - whole.size().y / 2.0;
        let centred = Affine3A::from_translation(-Vec3::new(centre_line, floor, 0.0));
        for bounds in &mut skin_bounds {
            *bounds = bounds.transformed(centred);
        }
        world.compose(asset, &standing, centred * turned);

        let reach = reach(asset, &world, &skin_bounds);
        Self {
            asset,
            standing,
            world,
            is_bone,
            skin_bounds,
            reach,
            height: whole.size().y,
            has_mesh: !meshes.is_empty(),
        }
    }

    pub fn position(&self, node: NodeId) -> Vec3 {
        self.world.position(node)
    }

    /// The side on which a node and what it carries lie.
    pub fn side(&self, node: NodeId) -> Side {
        if self.reach[node].centre().x < 0.0 { Side::Right } else { Side::Left }
    }

    /// Whether moving a node shows. In a model without meshes, every node does.
    pub fn shows(&self, node: NodeId) -> bool {
        !self.has_mesh || self.asset.subtree(node).iter().any(|&below| !self.skin_bounds[below].is_empty())
    }

    /// The bones, parents first.
    pub fn bones(&self) -> impl DoubleEndedIterator<Item = NodeId> + '_ {
        self.asset.order.iter().copied().filter(|&node| self.is_bone[node])
    }
}

/// Whether partners are far from level with each other in `rest`, and nearly level in `other`.
pub(super) fn is_more_level(asset: &Asset, other: &Pose, rest: &Pose, pairs: &[[NodeId; 2]], height: f32) -> bool {
    let unevenness = |pose: &Pose| {
        let world = model_world(asset, pose);
        pairs.iter().map(|&[left, right]| (world.position(left).y - world.position(right).y).abs()).fold(0.0, f32::max)
    };
    let at_rest = unevenness(rest);
    at_rest > UNEVEN * height && unevenness(other) < 0.2 * at_rest
}

fn reach(asset: &Asset, world: &World, skin_bounds: &[Bounds]) -> Vec<Bounds> {
    let mut reach = skin_bounds.to_vec();
    let mut origins: Vec<Bounds> = asset.node_ids().map(|node| Bounds::of([world.position(node)])).collect();
    for &node in asset.order.iter().rev() {
        if let Some(parent) = asset.nodes[node].parent {
            reach[parent] = reach[parent].union(reach[node]);
            origins[parent] = origins[parent].union(origins[node]);
        }
        if reach[node].is_empty() {
            reach[node] = origins[node];
        }
    }
    reach
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.filter(|value| value.is_finite()).collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).map_or(0.0, |upper| (upper + values[(values.len() - 1) / 2]) / 2.0)
}
