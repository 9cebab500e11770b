//! Writes posed characters and their props into a draw list.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};

use super::Projector;
use crate::anim::model::{MeshPose, Model};
use crate::anim::skinning::DualQuaternion;
use crate::asset::NodeId;
use crate::base::math::handedness;
use crate::picture::render::{Batch, Colour, DrawList, Instance, Style, matrix_slot};
use crate::scene::{Frame, Prop, PropId, Scene};

/// What drawing needs of a frame. A large crowd of whole frames would be posed at the speed of memory.
#[derive(Debug, Default)]
pub(super) struct Actor {
    pub meshes: MeshPose,
    pub origin: Vec3,
    /// The matrix of each prop that is shown.
    props: Vec<Option<Affine3A>>,
    /// For each prop, its pose if that is not its rest. The memory is kept either way.
    prop_poses: Vec<(bool, MeshPose)>,
}

impl Actor {
    pub fn set(&mut self, scene: &Scene, frame: &Frame) {
        self.meshes.set(scene.model(), &frame.pose, &frame.world);
        self.origin = frame.world.root.translation.into();
        self.props.clear();
        self.props.extend(frame.props.iter().map(|placed| placed.shown.then_some(placed.world)));
        self.prop_poses.resize_with(scene.props.len(), Default::default);
        for ((has_moved, meshes), (prop, pose)) in
            self.prop_poses.iter_mut().zip(scene.props.iter().zip(&frame.prop_poses))
        {
            *has_moved = !Arc::ptr_eq(pose, &prop.rest);
            if *has_moved {
                meshes.copy_from(&pose.meshes);
            }
        }
    }
}

/// One copy of a model: its pose, and what lies above that, if anything.
type Placed<'a> = (&'a MeshPose, Option<Affine3A>);

#[derive(Clone, Copy)]
struct Paint {
    style: Style,
    tint: Colour,
    /// The node whose weights a heat map shows.
    heated: Option<NodeId>,
}

pub(super) struct MeshWriter<'a> {
    list: &'a mut DrawList,
    projector: &'a Projector,
}

impl<'a> MeshWriter<'a> {
    /// Empties the list's meshes.
    pub fn new(list: &'a mut DrawList, projector: &'a Projector) -> Self {
        list.slots.clear();
        list.instances.clear();
        list.batches.clear();
        Self { list, projector }
    }

    /// Adds the character and its props once for each actor. All copies of a primitive make one instanced draw.
    pub fn add(
        &mut self,
        scene: &Scene,
        actors: &[Actor],
        hidden: &[bool],
        style: Style,
        tint: Colour,
        heated: Option<NodeId>,
    ) {
        let copies = actors.iter().map(|actor| (&actor.meshes, None));
        self.add_model(scene.model(), copies, |node| !hidden[node], Paint { style, tint, heated });
        let style = if style == Style::Heat { Style::Clay } else { style };
        for (index, Prop { model, .. }) in PropId::enumerate(&scene.props) {
            let shown = actors.iter().filter_map(|actor| Some((&actor.prop_poses[index], actor.props[index]?)));
            let copies = shown.map(|((has_moved, meshes), world)| {
                (if *has_moved { meshes } else { &model.rest_meshes }, Some(world))
            });
            self.add_model(model, copies, |_| true, Paint { style, tint, heated: None });
        }
    }

    /// Draws all that has been added once more, in another style.
    pub fn repeat_as(&mut self, style: Style, tint: Colour) {
        let instances = self.list.instances.len();
        let batches = self.list.batches.len();
        self.list.instances.extend_from_within(..);
        for instance in &mut self.list.instances[instances..] {
            instance.tint = tint;
        }
        self.list.batches.extend_from_within(..);
        for batch in &mut self.list.batches[batches..] {
            (batch.style, batch.instances) =
                (style, batch.instances.start + instances as u32..batch.instances.end + instances as u32);
        }
    }

    fn add_model<'f>(
        &mut self,
        model: &Arc<Model>,
        copies: impl Iterator<Item = Placed<'f>> + Clone,
        shown: impl Fn(NodeId) -> bool,
        paint: Paint,
    ) {
        let asset = &model.asset;
        let list = &mut *self.list;
        let place = |above: Option<Affine3A>, matrix: &Affine3A| above.map_or(*matrix, |above| above * *matrix);
        let primitives = || asset.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let has_duals = primitives()
            .any(|primitive| primitive.influences.as_ref().is_some_and(|skin| !skin.dual_quaternion.is_empty()));
        let palettes = list.slots.len();
        let per_copy = asset.palette_len() * if has_duals { 2 } else { 1 };
        for (pose, above) in copies.clone() {
            list.slots.extend(pose.palette.iter().map(|matrix| matrix_slot(&place(above, matrix))));
            let duals =
                pose.palette.iter().filter(|_| has_duals).map(|matrix| DualQuaternion::new(place(above, matrix)));
            list.slots.extend(duals.map(|dual| [dual.real, dual.dual, dual.scale.extend(0.0)]));
        }
        for (number, (node, mesh)) in asset.mesh_nodes().enumerate().filter(|&(_, (node, _))| shown(node)) {
            // Each copy has the node's own matrix, and then its morph weights.
            let own = list.slots.len();
            let stride = 1 + mesh.target_count();
            for (pose, above) in copies.clone() {
                let first = list.slots.len() + 1;
                list.slots.push(matrix_slot(&place(above, &pose.nodes[number])));
                list.slots.resize(first + mesh.target_count(), [Vec4::ZERO; 3]);
                mesh.visit_targets(&pose.weights[asset.weight_range(node)], |target, weight| {
                    list.slots[first + target][0].x += weight
                });
            }
            for (index, primitive) in mesh.primitives.iter().enumerate() {
                let skin = asset.nodes[node].skin.zip(primitive.influences.as_ref());
                let first_joint = skin.map(|(skin, _)| asset.palette_range(skin).start);
                // A skinned primitive is placed, for sorting and winding, by the joint that moves its first vertex most.
                let matrix = |(pose, above): Placed| match first_joint.zip(skin) {
                    Some((first, (_, influences))) => {
                        place(above, &pose.palette[first + usize::from(influences.joints[0])])
                    }
                    None => place(above, &pose.nodes[number]),
                };
                let shown_joint = paint.heated.and_then(|bone| match skin {
                    Some((skin, _)) => asset.skins[skin].joints.iter().position(|&joint| joint == bone),
                    None => (node == bone || asset.lineage(node).find(|&above| asset.nodes[above].joint) == Some(bone))
                        .then_some(0),
                });
                for reflected in [false, true] {
                    let start = list.instances.len() as u32;
                    let mut depth = 0.0;
                    for (copy, matrix) in copies
                        .clone()
                        .map(matrix)
                        .enumerate()
                        .filter(|(_, matrix)| (handedness(matrix.matrix3) < 0.0) == reflected)
                    {
                        let matrices =
                            first_joint.map_or(own + copy * stride, |first| palettes + copy * per_copy + first) as u32;
                        list.instances.push(Instance {
                            matrices,
                            morphs: (own + copy * stride + 1) as u32,
                            duals: matrices + asset.palette_len() as u32,
                            shown_joint: shown_joint.map_or(u32::MAX, |joint| joint as u32),
                            tint: paint.tint,
                        });
                        depth = self.projector.depth(matrix.transform_point3(model.centre_of(node, index)));
                    }
                    let instances = start..list.instances.len() as u32;
                    if let Some(mesh) = asset.nodes[node].mesh.filter(|_| !instances.is_empty()) {
                        list.batches.push(Batch {
                            model: model.clone(),
                            mesh,
                            primitive: index,
                            skinned: skin.is_some(),
                            reflected,
                            style: paint.style,
                            instances,
                            depth,
                        });
                    }
                }
            }
        }
    }
}
