//! An assembly as a binary FBX.
//!
//! Autodesk's SDK, through which Unity, Unreal and Maya read it, is far stricter than ufbx and Blender, and says nothing
//! when it misreads a file. `tests/export/fbx_peers.rs` plays what is written here in all three.

mod binding;
mod curves;
mod document;
mod geometry;
mod hierarchy;
mod objects;
mod records;
mod surfaces;
mod takes;

use glam::{DAffine3, DVec3};
use indexmap::IndexSet;
use rayon::prelude::*;

use self::binding::Binding;
use self::curves::Angles;
pub(super) use self::document::EXPORT;
use self::geometry::Surface;
use self::objects::{Id, Objects, plain, user_properties};
use self::records::{Record, choice, double, flag, integer};
use self::surfaces::{Surfaces, uv_transform};
use self::takes::{Density, Take, Target};
use super::assembly::{Animation, Assembly};
use crate::asset::{FbxSpace, Levels, Node, NodeId, Property, RotationSpace, Track};
use crate::base::diagnostic::{Result, WarningCode, Warnings};
use crate::base::limits;
use crate::scene::document::unique_name;

/// How a node inherits its parent's scale: as a matrix does, or not at all.
const INHERIT_ALL: i32 = 1;
const IGNORE_SCALE: i32 = 2;
/// How thick a bone is drawn, as a share of the character's size.
const BONE_SIZE: f32 = 0.3;

pub(super) struct Settings {
    pub space: FbxSpace,
    /// Whether the tree is to be that of the character's own FBX, without the helpers that loading it added.
    pub folds_helpers: bool,
    pub has_chosen_rate: bool,
}

/// An assembly in the shape, the axes and the unit of the file. All files of one export share it.
pub(super) struct Prepared<'a> {
    pub assembly: Assembly<'a>,
    settings: Settings,
    binding: Binding,
    ignores_scale: Vec<bool>,
    /// What any animation changes.
    keyed: Vec<(NodeId, Property)>,
}

impl<'a> Prepared<'a> {
    pub fn new(mut assembly: Assembly<'a>, settings: Settings, warnings: &mut Warnings) -> Result<Self> {
        let mut ignores_scale = Vec::new();
        if settings.folds_helpers {
            ignores_scale = hierarchy::fold_scale_helpers(&mut assembly);
        }
        hierarchy::mark_bones(&mut assembly);
        hierarchy::separate_meshes(&mut assembly);
        hierarchy::convert(&mut assembly, &settings.space);
        let binding = binding::bind(&mut assembly, settings.space.length_scale.recip(), warnings);
        limits::NODES.check(assembly.nodes.len())?;
        ignores_scale.resize(assembly.nodes.len(), false);

        if assembly.tracks().any(overshoots) {
            warnings.add(WarningCode::LossyExport, "some importers clamp morph weights, and these go beyond 0 to 1");
        }

        let said = assembly.tracks().filter(|track| !assembly.is_idle(track));
        let mut keyed: IndexSet<_> = said.map(|track| (track.node, track.property)).collect();
        // Some importers take a morph target without keys to be off.
        for (id, node) in NodeId::enumerate(&assembly.nodes) {
            let weights = Property::Weights { first: 0, count: node.morph_weights.len() };
            keyed.extend(node.morph_weights.iter().any(|&weight| weight != 0.0).then_some((id, weights)));
        }
        // A take without keys has no length, and is dropped.
        if keyed.is_empty() {
            let first = assembly.node_ids().find(|&node| assembly.nodes[node].joint).unwrap_or(NodeId::new(0));
            keyed.insert((first, Property::Translation));
        }
        let mut keyed: Vec<_> = keyed.into_iter().collect();
        keyed.sort_by_key(|&(node, _)| node);
        Ok(Self { assembly, settings, binding, ignores_scale, keyed })
    }

    /// `animations` are some of the assembly's.
    pub fn write(&self, animations: &[Animation], warnings: &mut Warnings) -> Result<Vec<u8>> {
        let assembly = &self.assembly;
        let mut objects = Objects::section(0);
        let unit = DAffine3::from_scale(DVec3::splat(self.settings.space.length_scale.recip()));
        let mut meshes = Vec::new();
        for (&part, bound) in assembly.parts.iter().zip(&self.binding.parts) {
            let surface = Surface::new(part, bound.as_ref().map_or(unit, |bound| bound.reshape * unit), warnings);
            meshes.extend((!surface.is_empty()).then_some((part, surface, bound)));
        }
        let mut has_mesh = vec![false; assembly.nodes.len()];
        for (part, ..) in &meshes {
            has_mesh[part.node] = true;
        }
        let mut targets: Vec<Target> =
            assembly.node_ids().map(|node| self.write_model(node, has_mesh[node], &mut objects)).collect();
        for (node, target) in assembly.nodes.iter().zip(&targets) {
            objects.connect(target.model, node.parent.map_or(0, |parent| targets[parent].model));
        }
        let mut surfaces = Surfaces::default();
        for (part, surface, bound) in meshes {
            let model = targets[part.node].model;
            let geometry = surface.write(&mut objects, |material, set| uv_transform(part.asset, material, set))?;
            objects.connect(geometry, model);
            for &material in surface.materials.iter().filter(|_| surface.materials != [None]) {
                let material = surfaces.material(part.asset, material, &mut objects, warnings);
                objects.connect(material, model);
            }
            if let Some(bound) = bound {
                let skin =
                    surface.write_skin(&mut objects, bound, |bone| (targets[bone].model, self.binding.pose[bone]));
                objects.connect(skin, geometry);
            }
            let weights = &assembly.nodes[part.node].morph_weights;
            targets[part.node].channels = surface.write_shapes(&mut objects, geometry, weights);
        }
        self.write_bind_pose(&targets, &mut objects);

        let fps = super::assembly::shared_rate(animations).unwrap_or(assembly.fps);
        let density = match &assembly.slack[..] {
            [] if self.settings.has_chosen_rate => Density::Frames,
            [] => Density::Faithful,
            radians => Density::Within(radians),
        };
        let mut takes: Vec<Take> = Vec::new();
        for animation in animations {
            animation.check_room_for_keys(animation.fps.max(fps))?;
            // A take is looked up by its name.
            let wanted = if animation.name.is_empty() { "Take".to_owned() } else { plain(&animation.name) };
            let name = unique_name(&wanted, |name| takes.iter().any(|take| take.name == name));
            takes.push(Take::new(name, animation, fps, density));
        }
        let write_take = |(index, take): (usize, &Take)| {
            let mut own = Objects::section(index + 1);
            take.write(assembly, &self.keyed, &targets, &mut own);
            own
        };
        for own in takes.par_iter().enumerate().map(write_take).collect::<Vec<_>>() {
            objects.append(own);
        }
        document::file(assembly, &self.settings.space, fps, &takes, objects)
    }

    fn write_model(&self, id: NodeId, has_mesh: bool, objects: &mut Objects) -> Target {
        let node = &self.assembly.nodes[id];
        let kept = node.kept.as_deref();
        let space = kept.map(|kept| kept.rotation_space).unwrap_or_default();
        let angles = Angles::new(space);
        let local = |name: &str, value: DVec3| Record::property(name, name, "", "A").vector(value);
        let mut properties = rotation_properties(space);
        properties.extend([
            choice("InheritType", if self.ignores_scale[id] { IGNORE_SCALE } else { INHERIT_ALL }),
            integer("DefaultAttributeIndex", 0),
            local("Lcl Translation", node.rest.translation.as_dvec3()),
            local("Lcl Rotation", angles.degrees_at_rest(node)),
            local("Lcl Scaling", node.rest.scale.as_dvec3()),
        ]);
        properties.extend(user_properties(kept.and_then(|kept| kept.extras.as_ref())));
        let name = if node.name.is_empty() { format!("node{id}") } else { node.name.clone() };
        let attribute = (!has_mesh).then(|| self.write_attribute(node, &name, objects));
        let subtype = attribute.map_or("Mesh", |(_, subtype)| subtype);
        let model = objects.add(["Model", "Model", subtype], &name, |record| {
            record.with("Version", 232).properties(properties).with("Shading", true).with("Culling", "CullingOff")
        });
        if let Some((attribute, _)) = attribute {
            objects.connect(attribute, model);
        }
        Target { model, angles, channels: Vec::new() }
    }

    /// What a node without a mesh is: a bone, a group of levels of detail, or an empty. Gives its subtype too.
    fn write_attribute(&self, node: &Node, name: &str, objects: &mut Objects) -> (Id, &'static str) {
        let (subtype, flags, properties) = match node.kept.as_ref().and_then(|kept| kept.levels.as_ref()) {
            _ if node.joint => ("LimbNode", "Skeleton", vec![double("Size", (BONE_SIZE * self.assembly.size).into())]),
            Some(levels) => ("LodGroup", "", level_properties(levels)),
            None => ("Null", "Null", Vec::new()),
        };
        let id = objects.add(["NodeAttribute", "NodeAttribute", subtype], name, |record| {
            record.properties(properties).children((!flags.is_empty()).then(|| Record::new("TypeFlags").value(flags)))
        });
        (id, subtype)
    }

    /// Unreal wants every bone and skinned mesh in it, and the SDK all that is above them.
    fn write_bind_pose(&self, targets: &[Target], objects: &mut Objects) {
        let mut is_bound: Vec<bool> =
            self.assembly.nodes.iter().map(|node| node.joint || node.skin.is_some()).collect();
        self.assembly.mark_ancestors(&mut is_bound);
        let entry = |node: NodeId| {
            Record::new("PoseNode").with("Node", targets[node].model).with("Matrix", self.binding.pose[node])
        };
        let entries: Vec<Record> = self.assembly.node_ids().filter(|&node| is_bound[node]).map(entry).collect();
        if !entries.is_empty() {
            objects.add(["Pose", "Pose", "BindPose"], "BindPose", |record| {
                let record = record.with("Type", "BindPose").with("Version", 100);
                record.with("NbPoseNodes", entries.len() as i32).children(entries)
            });
        }
    }
}

/// Whether a track takes a morph weight beyond 0 to 1.
fn overshoots(track: &Track) -> bool {
    let mut values = (0..track.times.len()).flat_map(|key| track.value(key));
    matches!(track.property, Property::Weights { .. }) && values.any(|weight| !(-0.001..=1.001).contains(weight))
}

fn rotation_properties(space: RotationSpace) -> Vec<Record> {
    if space == RotationSpace::default() {
        return Vec::new();
    }
    let angles = |name: &str, degrees: DVec3| Record::property(name, "Vector3D", "Vector", "").vector(degrees);
    vec![
        choice("RotationOrder", space.order.into()),
        angles("PreRotation", space.before),
        angles("PostRotation", space.after),
        flag("RotationActive", true),
    ]
}

fn level_properties(levels: &Levels) -> Vec<Record> {
    let mut properties = vec![flag("ThresholdsUsedAsPercentage", levels.are_percentages)];
    properties.push(Record::property("Thresholds", "Compound", "", ""));
    for (level, &threshold) in levels.thresholds.iter().enumerate() {
        let name = format!("Thresholds|Level{level}");
        properties.push(match levels.are_percentages {
            true => double(&name, threshold),
            false => Record::property(&name, "Distance", "", "").value(threshold as f32).value("cm"),
        });
    }
    properties
}
